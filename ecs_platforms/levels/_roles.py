"""What an author meant: the roles that names, classes and properties give to layers, tiles and objects."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from ._model import CellSheet, ImageSheet, Labeled, Layout, Sheet, Thing, ThingSheet, TileKind
from ._values import flag

SOLID, ONE_WAY, LADDER, HAZARD, MOVING = "solid", "one_way", "ladder", "hazard", "moving_platform"
TERRAIN = (SOLID, ONE_WAY, LADDER, HAZARD)

_WORDS = {  # the first role to match wins
    LADDER: {"ladder", "climbable"},
    HAZARD: {"hazard", "spike", "lava", "lethal", "deadly", "death", "kill", "killzone", "donttouch"},
    ONE_WAY: {"oneway", "semisolid", "jumpthrough", "jumpthru", "passthrough", "dropthrough"},
}
_GROUND = {"ground", "terrain", "collision", "collider", "solid", "wall", "floor"}
_ART = {"background", "backdrop", "bg", "decor", "decoration", "deco", "detail", "parallax", "shadow"}
_SPAWN = {"player", "spawn", "start", "hero", "spawnpoint", "playerstart", "playerspawn"}
_NOT_SPAWN = {"enemy", "enemie", "monster", "npc", "boss", "item", "coin", "zone", "camera", "platform"}
_MOVING = {"moving", "movingplatform", "lift", "elevator"}
_SOLID_FLAGS = ("solid", "issolid", "collides", "collide", "collidable", "collision")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def plain(text: str) -> str:
    """Drop case and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    """Return the singular words in a name, and each pair of neighbors joined, as in "one-way"."""
    parts = [part.lower() for part in _WORD.findall(text.replace("'", ""))]
    return frozenset(word.removesuffix("s") for word in (*parts, *map("".join, pairwise(parts)), plain(text)))


def settings(*sources: Labeled) -> dict[str, object]:
    """Return properties by their plain names. Earlier sources win."""
    return {plain(name): value for source in reversed(sources) for name, value in source.properties.items()}


def sources(thing: Thing) -> list[Labeled]:
    """A tile object inherits its tile's class and properties."""
    return [thing, thing.stamp.tile] if thing.stamp else [thing]


def title(*labels: Labeled) -> frozenset[str]:
    return frozenset(word for label in labels for word in words(label.name) | words(label.kind))


def marked_role(*labels: Labeled) -> str | None:
    """Return the role, other than solid, that a name, a class or a true property gives."""
    marks = set(title(*labels))
    for label in labels:
        for name, value in label.properties.items():
            if plain(name) in ("type", "class", "role") and isinstance(value, str):
                marks |= words(value)
            elif value == {} or str(value).lower() in ("true", "1"):
                marks |= words(name)
    return next((role for role, known in _WORDS.items() if marks & known), None)


def stated_solid(*labels: Labeled) -> bool | None:
    """Return what the properties say outright, if anything."""
    stated = settings(*labels)
    if "bodytype" in stated:
        return plain(str(stated["bodytype"])) == "static"
    return next((flag(stated[name]) for name in _SOLID_FLAGS if name in stated), None)


class Roles:
    """The role of each layer, tile and object of one layout."""

    def __init__(
        self, layout: Layout, chosen: Mapping[str, Sequence[str]], claimed: Collection[Thing]
    ) -> None:
        self._layout = layout
        self._claimed = claimed  # the game gives these their meaning
        sheets = [sheet for sheet in layout.sheets if not isinstance(sheet, ImageSheet)]
        has_terrain = any("terrain" in title(sheet) and _guess(sheet, False) == SOLID for sheet in sheets)
        self.of_sheet = {sheet: _guess(sheet, has_terrain) for sheet in sheets}
        self._chosen: set[Sheet] = set()
        for role in chosen:
            self.of_sheet.update({sheet: None for sheet in sheets if self.of_sheet[sheet] == role})
        for role, names in chosen.items():
            for name in names:
                self._choose(role, name)
        if SOLID not in chosen and not self._has_ground():
            self._fall_back()

    def of_tiles(self, sheet: CellSheet) -> dict[int, str]:
        """Return the role of each of a layer's stamps that has one."""
        role = self.of_sheet[sheet]
        tiles = [stamp.tile for stamp in sheet.stamps.values()]
        # Where an author marks the tiles that collide, the unmarked ones are decoration.
        opt_in = sheet not in self._chosen and any(flag(settings(tile).get("collides")) for tile in tiles)
        roles = {key: _tile_role(stamp.tile, role, opt_in) for key, stamp in sheet.stamps.items()}
        return {key: role for key, role in roles.items() if role}

    def of_thing(self, sheet: ThingSheet, thing: Thing) -> str | None:
        labels, inherited = sources(thing), self.of_sheet[sheet]
        if thing in self._claimed or thing.form in ("point", "text") or _is_spawn(title(*labels)):
            return None
        if _moves(sheet, thing, inherited):
            return MOVING
        if marked := marked_role(*labels):
            return marked
        stated = stated_solid(thing)
        if stated is None and thing.stamp:
            stated = _tile_solid(thing.stamp.tile, inherited)
        if stated is not None:
            return (ONE_WAY if inherited == ONE_WAY else SOLID) if stated else None
        if inherited == SOLID and thing.form == "polyline" and "platform" in title(thing):
            return ONE_WAY
        if inherited is None and thing.stamp is None and words(thing.kind) & _GROUND:
            return SOLID
        return SOLID if inherited == MOVING and thing.form != "polyline" else inherited

    def spawn(self) -> tuple[ThingSheet, Thing] | None:
        things = list(self._things())
        named = [pair for pair in things if _is_spawn(title(*sources(pair[1])))]
        named.sort(key=lambda pair: (not title(pair[1]) & {"player", "hero"}, pair[1].id))
        unnamed = (pair for pair in things if not title(pair[1]) - {""} and _is_spawn(title(pair[0])))
        return named[0] if named else next(unnamed, None)

    def _things(self) -> Iterable[tuple[ThingSheet, Thing]]:
        sheets = (sheet for sheet in self._layout.sheets if isinstance(sheet, ThingSheet))
        return ((sheet, thing) for sheet in sheets for thing in sheet.things)

    def _choose(self, role: str, name: str) -> None:
        found = [s for s in self.of_sheet if any(plain(one.name) == plain(name) for one in (s, *s.groups))]
        if not found:
            known = ", ".join(repr(sheet.name) for sheet in self.of_sheet)
            raise ValueError(f"{role}: no layer is named {name!r}; the layers are {known}")
        self.of_sheet.update(dict.fromkeys(found, role))
        self._chosen.update(found)

    def _has_ground(self) -> bool:
        roles = {*self.of_sheet.values(), *(self.of_thing(*pair) for pair in self._things())}
        return SOLID in roles or ONE_WAY in roles

    def _fall_back(self) -> None:
        """With no telling name, take the layers with colliding tiles, or else the fullest plain one."""
        free = [s for s, role in self.of_sheet.items() if isinstance(s, CellSheet) and s.stamps and not role]
        free = [sheet for sheet in free if stated_solid(sheet, *sheet.groups) is None]
        free = [sheet for sheet in free if not title(sheet, *sheet.groups) & _ART]
        marked = [s for s in free if any(stated_solid(stamp.tile) for stamp in s.stamps.values())]
        partial = [sheet for sheet in free if 0 in sheet.cells]  # a full one leaves no room to play
        fullest = sorted(partial, key=lambda sheet: sheet.cells.count(0) - len(sheet.cells))[:1]
        self.of_sheet.update(dict.fromkeys(marked or fullest, SOLID))


def _guess(sheet: Sheet, has_terrain: bool) -> str | None:
    for label in (sheet, *sheet.groups):
        named, stated = title(label), stated_solid(label)
        if stated is None and named & _ART:
            return None
        if (marked := marked_role(label)) and not (stated is False and marked == ONE_WAY):
            return marked
        if stated is not None:
            return SOLID if stated else None
        if named & _MOVING and isinstance(sheet, ThingSheet) and not named & {"object", "enemie", "enemy"}:
            return MOVING
        if named & _GROUND and "nocollision" not in named:
            return SOLID
        if "platform" in named:
            return ONE_WAY if has_terrain else SOLID
    return None


def _tile_role(tile: TileKind, inherited: str | None, opt_in: bool) -> str | None:
    if marked := marked_role(tile):
        return marked if inherited or marked != ONE_WAY else None
    stated = _tile_solid(tile, inherited)
    if inherited == SOLID:
        return SOLID if stated or (stated is None and not opt_in) else None
    return inherited or (SOLID if stated else None)


def _tile_solid(tile: TileKind, inherited: str | None) -> bool | None:
    """A tile's `collides` counts only in a solid layer, since the same tile also serves as decoration."""
    counts = inherited == SOLID or settings(tile).keys() & {"solid", "bodytype"}
    return stated_solid(tile) if counts else None


def _is_spawn(named: frozenset[str]) -> bool:
    return bool(named & _SPAWN) and not named & (_NOT_SPAWN | _WORDS[HAZARD])


def _moves(sheet: ThingSheet, thing: Thing, inherited: str | None) -> bool:
    labels = sources(thing)
    stated, named = settings(*labels), title(*labels)
    if marked_role(*labels) == HAZARD or not flag(stated.get("platform", True)):
        return False
    is_platform = flag(stated.get("platform")) or "platform" in named | title(sheet) or inherited == SOLID
    is_mover = inherited == MOVING or bool(named & _MOVING and not named & {"enemy", "saw"})
    if "changex" in stated or "changey" in stated:
        return is_platform or is_mover
    if thing.form == "tile":
        return False
    return (
        is_mover
        or (is_platform and "speed" in stated)
        or (thing.form == "rectangle" and inherited is None and flag(stated.get("platform")))
    )
