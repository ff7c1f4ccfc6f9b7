"""What an author meant: the roles that names, classes and properties give to layers, tiles and objects."""

from collections.abc import Collection, Mapping, Sequence

from .._model import CellLayer, ImageLayer, Labeled, Layer, Layout, MapObject, ObjectLayer, TileKind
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
        self, layout: Layout, chosen: Mapping[str, Sequence[str]], claimed: Collection[MapObject]
    ) -> None:
        self._layout = layout
        self._objects = layout.objects()
        self._claimed = claimed  # the game gives these their meaning
        self._replaced = set(chosen)  # roles that are no longer guessed
        layers = [layer for layer in layout.layers if not isinstance(layer, ImageLayer)]
        has_terrain = any("terrain" in title(layer) and _guess(layer, False) == SOLID for layer in layers)
        self.of_layer = {layer: None if layer.derived else _guess(layer, has_terrain) for layer in layers}
        self.of_layer.update({layer: None for layer in layers if self.of_layer[layer] in chosen})
        self._chosen: set[Layer] = set()  # layers that an argument names
        self._named: dict[str, str] = {}  # roles chosen for objects, tiles and IntGrid values
        for role, names in chosen.items():
            for name in names:
                self._choose(role, name)
        # Where an author gives bodies to the pictures that are ground, the others are decoration.
        self._with_bodies = {
            s for s, t in self._objects if t.placed_tile and "bodytype" in settings(t) and stated_solid(t)
        }
        self._of_object = self._object_roles()
        self._of_tiles: dict[tuple[CellLayer, str | None], dict[int, str | None]] = {}
        if SOLID not in chosen and not self._has_ground():
            self._fall_back()

    def of_tiles(self, layer: CellLayer, among: Collection[str]) -> dict[int, str]:
        """Return the role of each of a layer's placed tiles that has one of these."""
        cached = layer, self.of_layer[layer]  # falling back changes a layer's role
        if cached not in self._of_tiles:
            self._of_tiles[cached] = self._tile_roles(layer)
        return {key: role for key, role in self._of_tiles[cached].items() if role and role in among}

    def objects(self, among: Collection[str]) -> list[tuple[ObjectLayer, MapObject, str]]:
        """Return the objects that have one of these roles, back to front."""
        found = ((layer, obj, self._of_object[obj]) for layer, obj in self._objects)
        return [(layer, obj, role) for layer, obj, role in found if role and role in among]

    def _is_art(self, layer: Layer) -> bool:
        return (layer.derived or stated_role(layer, *layer.groups) == NONE) and layer not in self._chosen

    def _tile_roles(self, layer: CellLayer) -> dict[int, str | None]:
        if self._is_art(layer):
            return {}
        inherited, chosen = self.of_layer[layer], layer in self._chosen
        tiles = {placed_tile.tile for placed_tile in layer.placed_tiles.values()}
        # Where an author marks the tiles that collide, the unmarked ones are decoration.
        opt_in = not chosen and any(flag(settings(tile).get("collides")) for tile in tiles)
        found = {}
        for tile in tiles:
            role = self._given(tile) or self._mark(tile)
            if role == ONE_WAY and not (inherited or layer.named_values or self._given(tile)):
                role = NONE
            elif not role and layer.named_values:
                role = self._value_role(layer, tile)
            elif not role and is_spawn(tile):
                role = NONE
            found[tile] = role or _tile_role(tile, inherited, opt_in)
        return {key: found[placed_tile.tile] for key, placed_tile in layer.placed_tiles.items()}

    def spawn(self) -> tuple[ObjectLayer, MapObject] | None:
        def rank(pair: tuple[ObjectLayer, MapObject]) -> tuple[bool, bool, int]:
            labels = sources(pair[1])
            stated = stated_role(*labels) == SPAWN or settings(*labels).get("spawn") is True
            return not stated, not title(*labels) & {"player", "hero"}, pair[1].id

        objects = [pair for pair in self._objects if pair[1].form != "text"]
        if SPAWN in self._replaced:
            return next((pair for pair in objects if self._given(*sources(pair[1])) == SPAWN), None)
        named = [pair for pair in objects if is_spawn(*sources(pair[1]))]
        unnamed = (pair for pair in objects if not title(pair[1]) and is_spawn(pair[0]))
        return min(named, key=rank) if named else next(unnamed, None)

    def spawn_cell(self) -> tuple[CellLayer, int, int] | None:
        """Some authors paint the start: as an IntGrid value, a marked tile, or a layer of its own."""
        for layer in self.of_layer:
            if isinstance(layer, CellLayer) and not layer.derived:
                whole = is_spawn(layer) and self.of_layer[layer] is None and len(layer.placed_tiles) == 1
                keys = {
                    key
                    for key, placed_tile in layer.placed_tiles.items()
                    if whole or is_spawn(placed_tile.tile)
                }
                for column, row, _ in layer.places(keys):
                    return layer, column, row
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

    def _value_role(self, layer: CellLayer, value: TileKind) -> str | None:
        """An IntGrid value's name says more than its layer's."""
        named, inherited = title(value), self.of_layer[layer]
        if named & (FLUIDS | ART) or is_spawn(value) or marked_role(value):
            return NONE
        if inherited not in (None, SOLID) or title(layer) & ART:
            return None
        others = (title(placed_tile.tile) for placed_tile in layer.placed_tiles.values())
        if "platform" in named and ONE_WAY not in self._replaced and any(one & MATERIALS for one in others):
            return ONE_WAY
        return SOLID if named & (MATERIALS | {"platform"}) and SOLID not in self._replaced else None

    def _object_roles(self) -> dict[MapObject, str | None]:
        roles: dict[MapObject, str | None] = {}
        known: dict[tuple[object, ...], str | None] = {}  # most objects are copies, apart from their place
        for layer, obj in self._objects:
            if obj in self._claimed or layer.derived:
                roles[obj] = None
                continue
            tile = obj.placed_tile.tile if obj.placed_tile else None
            look = layer, obj.name, obj.kind, repr(obj.properties), obj.form, tile, bool(obj.route)
            if look not in known:
                role = self._object_role(layer, obj)
                is_spot = obj.form in ("point", "text") and role not in PRIZES
                known[look] = None if is_spot or role in (NONE, SPAWN) else role
            roles[obj] = known[look]
        return roles

    def _object_role(self, layer: ObjectLayer, obj: MapObject) -> str | None:
        labels, inherited = sources(obj), self.of_layer[layer]
        if given := self._given(*labels):
            return given
        if self._is_art(layer) or is_spawn(*labels) or obj.form == "text":
            return None
        may_move = MOVING not in self._replaced or (inherited == MOVING and layer in self._chosen)
        if may_move and _moves(layer, obj, inherited):
            return MOVING
        if marked := self._mark(*labels):
            is_range = (
                marked == HAZARD
                and not obj.placed_tile
                and not obj.route
                and flag(settings(obj).get("speed"))
            )
            return None if is_range else marked  # a moving saw is not everywhere along its way
        stated = stated_solid(obj)
        if stated is None and obj.placed_tile:
            stated = _tile_solid(obj.placed_tile.tile, inherited)
        if stated is not None:
            return (ONE_WAY if inherited == ONE_WAY else SOLID) if stated else None
        if inherited == SOLID and obj.form == "polyline" and "platform" in title(obj):
            return ONE_WAY
        if (
            inherited == SOLID
            and obj.placed_tile
            and layer in self._with_bodies
            and layer not in self._chosen
        ):
            return None
        if inherited is None:
            hinted = None if title(layer, *layer.groups) & ART else _hint(obj)
            return None if hinted in self._replaced else hinted
        return SOLID if inherited == MOVING and obj.form != "polyline" else inherited

    def _choose(self, role: str, name: str) -> None:
        key = plain(name)
        found = [s for s in self.of_layer if any(plain(one.name) == key for one in (s, *s.groups))]
        if found and role != SPAWN:
            found = [layer for layer in found if not layer.derived] or found
            self.of_layer.update(dict.fromkeys(found, role))
            self._chosen.update(found)
            return
        labels = [label for _, obj in self._objects for label in sources(obj)]
        if role != SPAWN:
            labels += [
                one.tile for s in self.of_layer if isinstance(s, CellLayer) for one in s.placed_tiles.values()
            ]
        if key and any(key in (plain(label.name), plain(label.kind)) for label in labels):
            self._named[key] = role
        elif role == SPAWN:
            raise ValueError(f"spawn must be X,Y in pixels or an object's name or class, got {name!r}")
        else:
            known = ", ".join(dict.fromkeys(repr(layer.name) for layer in self.of_layer))
            raise ValueError(f"{role}: no layer is named {name!r}; the layers are {known}")

    def _has_ground(self) -> bool:
        for layer, role in self.of_layer.items():
            if role == SOLID or (role == ONE_WAY and "platform" in title(layer)):
                return True
            if isinstance(layer, CellLayer) and layer.named_values and self.of_tiles(layer, (SOLID,)):
                return True
        return SOLID in self._of_object.values()

    def _fall_back(self) -> None:
        """With no telling name, take the layers with colliding tiles, or else the fullest plain one."""
        free = [
            s for s, role in self.of_layer.items() if isinstance(s, CellLayer) and s.placed_tiles and not role
        ]
        free = [s for s in free if stated_solid(s, *s.groups) is None and not stated_role(s, *s.groups)]
        free = [s for s in free if not title(s, *s.groups) & ART and not s.derived and s not in self._chosen]
        free = [layer for layer in free if layer.named_values] or free
        marked = [
            s for s in free if any(stated_solid(placed_tile.tile) for placed_tile in s.placed_tiles.values())
        ]
        # A full one leaves no room to play.
        area = self._layout.columns * self._layout.rows
        partial = [s for s in free if 0 in s.cells or (s.cell_size and len(s.cells) < area)]
        fullest = sorted(partial, key=lambda layer: layer.cells.count(0) - len(layer.cells))[:1]
        self.of_layer.update(dict.fromkeys(marked or fullest, SOLID))


def _guess(layer: Layer, has_terrain: bool) -> str | None:
    for label in (layer, *layer.groups):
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
        if named & MOVERS and isinstance(layer, ObjectLayer) and not named & {"object", "enemie", "enemy"}:
            return MOVING
        ground = named & (GROUND - {"ground"} if "foreground" in named else GROUND)
        if ground and not named & {"nocollision", "nonsolid", "backwall"}:
            return SOLID
        if "platform" in named:
            return ONE_WAY if has_terrain else SOLID
    return None


def _hint(obj: MapObject) -> str | None:
    """Return what an object's name suggests, where its layer has no role."""
    labels = sources(obj)
    named, stated = title(*labels), settings(*labels)
    if named & ART:
        return None
    if words(obj.kind) & GROUND and obj.placed_tile is None:
        return SOLID
    if plain(obj.kind) == "platform" and obj.form in ("rectangle", "tile") and "platform" not in stated:
        return SOLID
    if ("trigger" in named and "to" in stated) or plain(obj.name or obj.kind) in ("end", "win"):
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


def _moves(layer: ObjectLayer, obj: MapObject, inherited: str | None) -> bool:
    labels = sources(obj)
    stated, named = settings(*labels), title(*labels)
    if marked_role(*labels) in (HAZARD, *PRIZES) or not flag(stated.get("platform", True)):
        return False
    is_platform = flag(stated.get("platform")) or "platform" in named | title(layer) or inherited == SOLID
    is_mover = inherited == MOVING or bool(named & MOVERS and not named & {"enemy", "saw"})
    if "changex" in stated or "changey" in stated or obj.route:
        return is_platform or is_mover
    if obj.form == "tile":
        return False
    return (
        is_mover
        or (is_platform and "speed" in stated)
        or (obj.form == "rectangle" and inherited is None and flag(stated.get("platform")))
    )
