"""What an author meant: the roles that names, classes and properties give to layers, tiles and objects."""

from collections.abc import Collection, Mapping, Sequence

from .._model import CellSheet, ImageSheet, Labeled, Layout, Sheet, Thing, ThingSheet, TileKind
from .._values import flag
from .words import (
    ART,
    COIN,
    FLUIDS,
    GOAL,
    GROUND,
    HAZARD,
    HINTS,
    MATERIALS,
    MOVERS,
    MOVING,
    NONE,
    ONE_WAY,
    PRIZES,
    SOLID,
    SPAWN,
    is_spawn,
    marked_role,
    plain,
    settings,
    sources,
    stated_role,
    stated_solid,
    title,
    words,
)


class Roles:
    """The role of each layer, tile and object of one layout."""

    def __init__(
        self, layout: Layout, chosen: Mapping[str, Sequence[str]], claimed: Collection[Thing]
    ) -> None:
        self._layout = layout
        self._things = layout.things()
        self._claimed = claimed  # the game gives these their meaning
        self._replaced = set(chosen)  # roles that are no longer guessed
        sheets = [sheet for sheet in layout.sheets if not isinstance(sheet, ImageSheet)]
        has_terrain = any("terrain" in title(sheet) and _guess(sheet, False) == SOLID for sheet in sheets)
        self.of_sheet = {sheet: None if sheet.derived else _guess(sheet, has_terrain) for sheet in sheets}
        self.of_sheet.update({sheet: None for sheet in sheets if self.of_sheet[sheet] in chosen})
        self._chosen: set[Sheet] = set()  # layers that an argument names
        self._named: dict[str, str] = {}  # roles chosen for objects, tiles and IntGrid values
        for role, names in chosen.items():
            for name in names:
                self._choose(role, name)
        # Where an author gives bodies to the pictures that are ground, the others are decoration.
        self._with_bodies = {
            s for s, t in self._things if t.stamp and "bodytype" in settings(t) and stated_solid(t)
        }
        self._of_thing = self._thing_roles()
        self._of_tiles: dict[tuple[CellSheet, str | None], dict[int, str | None]] = {}
        if SOLID not in chosen and not self._has_ground():
            self._fall_back()

    def of_tiles(self, sheet: CellSheet, among: Collection[str]) -> dict[int, str]:
        """Return the role of each of a layer's stamps that has one of these."""
        cached = sheet, self.of_sheet[sheet]  # falling back changes a layer's role
        if cached not in self._of_tiles:
            self._of_tiles[cached] = self._tile_roles(sheet)
        return {key: role for key, role in self._of_tiles[cached].items() if role and role in among}

    def things(self, among: Collection[str]) -> list[tuple[ThingSheet, Thing, str]]:
        """Return the objects that have one of these roles, back to front."""
        found = ((sheet, thing, self._of_thing[thing]) for sheet, thing in self._things)
        return [(sheet, thing, role) for sheet, thing, role in found if role and role in among]

    def _is_art(self, sheet: Sheet) -> bool:
        return (sheet.derived or stated_role(sheet, *sheet.groups) == NONE) and sheet not in self._chosen

    def _tile_roles(self, sheet: CellSheet) -> dict[int, str | None]:
        if self._is_art(sheet):
            return {}
        inherited, chosen = self.of_sheet[sheet], sheet in self._chosen
        tiles = {stamp.tile for stamp in sheet.stamps.values()}
        # Where an author marks the tiles that collide, the unmarked ones are decoration.
        opt_in = not chosen and any(flag(settings(tile).get("collides")) for tile in tiles)
        found = {}
        for tile in tiles:
            role = self._given(tile) or self._mark(tile)
            if role == ONE_WAY and not (inherited or sheet.named_values or self._given(tile)):
                role = NONE
            elif not role and sheet.named_values:
                role = self._value_role(sheet, tile)
            elif not role and is_spawn(tile):
                role = NONE
            found[tile] = role or _tile_role(tile, inherited, opt_in)
        return {key: found[stamp.tile] for key, stamp in sheet.stamps.items()}

    def spawn(self) -> tuple[ThingSheet, Thing] | None:
        def rank(pair: tuple[ThingSheet, Thing]) -> tuple[bool, bool, int]:
            labels = sources(pair[1])
            stated = stated_role(*labels) == SPAWN or settings(*labels).get("spawn") is True
            return not stated, not title(*labels) & {"player", "hero"}, pair[1].id

        things = [pair for pair in self._things if pair[1].form != "text"]
        if SPAWN in self._replaced:
            return next((pair for pair in things if self._given(*sources(pair[1])) == SPAWN), None)
        named = [pair for pair in things if is_spawn(*sources(pair[1]))]
        unnamed = (pair for pair in things if not title(pair[1]) and is_spawn(pair[0]))
        return min(named, key=rank) if named else next(unnamed, None)

    def spawn_cell(self) -> tuple[CellSheet, int, int] | None:
        """Some authors paint the start: as an IntGrid value, a marked tile, or a layer of its own."""
        for sheet in self.of_sheet:
            if isinstance(sheet, CellSheet) and not sheet.derived:
                whole = is_spawn(sheet) and self.of_sheet[sheet] is None and len(sheet.stamps) == 1
                keys = {key for key, stamp in sheet.stamps.items() if whole or is_spawn(stamp.tile)}
                for column, row, _ in sheet.places(keys):
                    return sheet, column, row
        return None

    def _given(self, *labels: Labeled) -> str | None:
        """Return the role that an argument names, or else a `role` property."""
        for label in labels if self._named else ():
            if role := self._named.get(plain(label.name)) or self._named.get(plain(label.kind)):
                return role
        stated = stated_role(*labels)
        return None if stated in self._replaced and stated != SOLID else stated

    def _mark(self, *labels: Labeled) -> str | None:
        marked = marked_role(*labels)
        if marked in PRIZES and stated_solid(*labels) and marked not in settings(*labels):
            return None  # such as a block of gems
        return None if marked in self._replaced else marked

    def _value_role(self, sheet: CellSheet, value: TileKind) -> str | None:
        """An IntGrid value's name says more than its layer's."""
        named, inherited = title(value), self.of_sheet[sheet]
        if named & (FLUIDS | ART) or is_spawn(value) or marked_role(value):
            return NONE
        if inherited not in (None, SOLID) or title(sheet) & ART:
            return None
        others = (title(stamp.tile) for stamp in sheet.stamps.values())
        if "platform" in named and ONE_WAY not in self._replaced and any(one & MATERIALS for one in others):
            return ONE_WAY
        return SOLID if named & (MATERIALS | {"platform"}) and SOLID not in self._replaced else None

    def _thing_roles(self) -> dict[Thing, str | None]:
        roles: dict[Thing, str | None] = {}
        known: dict[tuple[object, ...], str | None] = {}  # most objects are copies, apart from their place
        for sheet, thing in self._things:
            if thing in self._claimed or sheet.derived:
                roles[thing] = None
                continue
            tile = thing.stamp.tile if thing.stamp else None
            look = sheet, thing.name, thing.kind, repr(thing.properties), thing.form, tile, bool(thing.route)
            if look not in known:
                role = self._thing_role(sheet, thing)
                is_spot = thing.form in ("point", "text") and role not in PRIZES
                known[look] = None if is_spot or role in (NONE, SPAWN) else role
            roles[thing] = known[look]
        return roles

    def _thing_role(self, sheet: ThingSheet, thing: Thing) -> str | None:
        labels, inherited = sources(thing), self.of_sheet[sheet]
        if given := self._given(*labels):
            return given
        if self._is_art(sheet) or is_spawn(*labels) or thing.form == "text":
            return None
        may_move = MOVING not in self._replaced or (inherited == MOVING and sheet in self._chosen)
        if may_move and _moves(sheet, thing, inherited):
            return MOVING
        if marked := self._mark(*labels):
            is_range = (
                marked == HAZARD
                and not thing.stamp
                and not thing.route
                and flag(settings(thing).get("speed"))
            )
            return None if is_range else marked  # a moving saw is not everywhere along its way
        stated = stated_solid(thing)
        if stated is None and thing.stamp:
            stated = _tile_solid(thing.stamp.tile, inherited)
        if stated is not None:
            return (ONE_WAY if inherited == ONE_WAY else SOLID) if stated else None
        if inherited == SOLID and thing.form == "polyline" and "platform" in title(thing):
            return ONE_WAY
        if inherited == SOLID and thing.stamp and sheet in self._with_bodies and sheet not in self._chosen:
            return None
        if inherited is None:
            hinted = None if title(sheet, *sheet.groups) & ART else _hint(thing)
            return None if hinted in self._replaced else hinted
        return SOLID if inherited == MOVING and thing.form != "polyline" else inherited

    def _choose(self, role: str, name: str) -> None:
        key = plain(name)
        found = [s for s in self.of_sheet if any(plain(one.name) == key for one in (s, *s.groups))]
        if found and role != SPAWN:
            found = [sheet for sheet in found if not sheet.derived] or found
            self.of_sheet.update(dict.fromkeys(found, role))
            self._chosen.update(found)
            return
        labels = [label for _, thing in self._things for label in sources(thing)]
        if role != SPAWN:
            labels += [
                one.tile for s in self.of_sheet if isinstance(s, CellSheet) for one in s.stamps.values()
            ]
        if key and any(key in (plain(label.name), plain(label.kind)) for label in labels):
            self._named[key] = role
        elif role == SPAWN:
            raise ValueError(f"spawn must be X,Y in pixels or an object's name or class, got {name!r}")
        else:
            known = ", ".join(dict.fromkeys(repr(sheet.name) for sheet in self.of_sheet))
            raise ValueError(f"{role}: no layer is named {name!r}; the layers are {known}")

    def _has_ground(self) -> bool:
        for sheet, role in self.of_sheet.items():
            if role == SOLID or (role == ONE_WAY and "platform" in title(sheet)):
                return True
            if isinstance(sheet, CellSheet) and sheet.named_values and self.of_tiles(sheet, (SOLID,)):
                return True
        return SOLID in self._of_thing.values()

    def _fall_back(self) -> None:
        """With no telling name, take the layers with colliding tiles, or else the fullest plain one."""
        free = [s for s, role in self.of_sheet.items() if isinstance(s, CellSheet) and s.stamps and not role]
        free = [s for s in free if stated_solid(s, *s.groups) is None and not stated_role(s, *s.groups)]
        free = [s for s in free if not title(s, *s.groups) & ART and not s.derived and s not in self._chosen]
        free = [sheet for sheet in free if sheet.named_values] or free
        marked = [s for s in free if any(stated_solid(stamp.tile) for stamp in s.stamps.values())]
        # A full one leaves no room to play.
        area = self._layout.columns * self._layout.rows
        partial = [s for s in free if 0 in s.cells or (s.cell_size and len(s.cells) < area)]
        fullest = sorted(partial, key=lambda sheet: sheet.cells.count(0) - len(sheet.cells))[:1]
        self.of_sheet.update(dict.fromkeys(marked or fullest, SOLID))


def _guess(sheet: Sheet, has_terrain: bool) -> str | None:
    for label in (sheet, *sheet.groups):
        named, stated = title(label), stated_solid(label)
        if role := stated_role(label):
            return None if role in (NONE, SPAWN) else role
        if stated is None and named & ART:
            return None
        marked = marked_role(label)
        if marked and not (stated is False and marked == ONE_WAY) and not (stated and marked in PRIZES):
            return marked
        if stated is not None:
            return SOLID if stated else None
        if named & MOVERS and isinstance(sheet, ThingSheet) and not named & {"object", "enemie", "enemy"}:
            return MOVING
        ground = named & (GROUND - {"ground"} if "foreground" in named else GROUND)
        if ground and not named & {"nocollision", "nonsolid", "backwall"}:
            return SOLID
        if "platform" in named:
            return ONE_WAY if has_terrain else SOLID
    return None


def _hint(thing: Thing) -> str | None:
    """Return what an object's name suggests, where its layer has no role."""
    labels = sources(thing)
    named, stated = title(*labels), settings(*labels)
    if named & ART:
        return None
    if words(thing.kind) & GROUND and thing.stamp is None:
        return SOLID
    if plain(thing.kind) == "platform" and thing.form in ("rectangle", "tile") and "platform" not in stated:
        return SOLID
    if ("trigger" in named and "to" in stated) or plain(thing.name or thing.kind) in ("end", "win"):
        return GOAL if flag(stated.get(GOAL, True)) else None  # the first is melonJS's way to the next level
    hinted = marked_role(*labels, marks=HINTS)
    return None if hinted == COIN and named & {"key", "door"} else hinted


def _tile_role(tile: TileKind, inherited: str | None, opt_in: bool) -> str | None:
    stated = _tile_solid(tile, inherited)
    if inherited == SOLID:
        return SOLID if stated or (stated is None and not opt_in) else None
    return inherited or (SOLID if stated else None)


def _tile_solid(tile: TileKind, inherited: str | None) -> bool | None:
    """A tile's `collides` counts only in a solid layer, since the same tile also serves as decoration."""
    counts = inherited == SOLID or settings(tile).keys() & {"solid", "bodytype"}
    return stated_solid(tile) if counts else None


def _moves(sheet: ThingSheet, thing: Thing, inherited: str | None) -> bool:
    labels = sources(thing)
    stated, named = settings(*labels), title(*labels)
    if marked_role(*labels) in (HAZARD, *PRIZES) or not flag(stated.get("platform", True)):
        return False
    is_platform = flag(stated.get("platform")) or "platform" in named | title(sheet) or inherited == SOLID
    is_mover = inherited == MOVING or bool(named & MOVERS and not named & {"enemy", "saw"})
    if "changex" in stated or "changey" in stated or thing.route:
        return is_platform or is_mover
    if thing.form == "tile":
        return False
    return (
        is_mover
        or (is_platform and "speed" in stated)
        or (thing.form == "rectangle" and inherited is None and flag(stated.get("platform")))
    )
