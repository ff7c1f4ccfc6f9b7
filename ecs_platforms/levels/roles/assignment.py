"""The role that choices, properties and names give to each layer, tile and object."""

from collections.abc import Collection, Sequence

from .._model import CellLayer, ImageLayer, Labeled, Layer, Layout, MapObject, ObjectLayer, Outline, TileKind
from .._values import flag
from .choices import Choice, match
from .names import (
    BESIDE_GROUND,
    BY_ITS_TILES,
    hint,
    is_for_others,
    layer_verdict,
    marking,
    moves,
    stating,
    tile_hint,
    tile_solid,
)
from .starts import find_marker
from .verdicts import UNKNOWN, Verdict, Weight
from .words import (
    AREAS,
    ART,
    COIN,
    FLUIDS,
    GOAL,
    GROUND,
    HAZARD,
    MATERIALS,
    MOVING,
    NONE,
    ONE_WAY,
    PRIZES,
    SOLID,
    SPAWN,
    WAYS_IN,
    is_remark,
    is_spawn,
    marked_role,
    settings,
    sources,
    stated_role,
    stated_solid,
    title,
)

_START = Verdict(None, "it is named as a start")


class Roles:
    """The verdict on each part of one layout. `weighing.py` then overrules some by their shapes."""

    def __init__(self, layout: Layout, choices: Sequence[Choice], claimed: Collection[MapObject]) -> None:
        self.layout = layout
        self.chosen = match(layout, choices)
        self.replaced = self.chosen.replaced
        self.claimed = claimed  # the game gives these their meaning
        self._objects = layout.objects()
        layers = [layer for layer in layout.layers if not isinstance(layer, ImageLayer)]
        has_terrain = any("terrain" in title(s) and layer_verdict(s, False).role == SOLID for s in layers)
        self.of_layer: dict[Layer, Verdict] = {}
        for layer in layers:
            guess = (
                Verdict(None, "the editor drew it") if layer.derived else layer_verdict(layer, has_terrain)
            )
            given = self.chosen.layers.get(layer, UNKNOWN if guess.role in self.replaced else guess)
            self.of_layer[layer] = given._replace(role=None) if given.role == NONE else given
        # The layers that look like ground, even if another collides in their place.
        self.drawn_ground = {s for s, verdict in self.of_layer.items() if verdict.role in (SOLID, ONE_WAY)}
        # Where an author gives bodies to the pictures that are ground, the others are decoration.
        self._with_bodies = {
            s for s, t in self._objects if t.placed_tile and "bodytype" in settings(t) and stated_solid(t)
        }
        self.of_object: dict[MapObject, Verdict] = {}
        self._of_tiles: dict[CellLayer, dict[int, Verdict]] = {}
        for layer in layers:
            self._judge_objects(layer)
        self.marker = find_marker(self._objects, self._given if SPAWN in self.replaced else None)
        self.hollow: set[MapObject] = set()  # polygons that collide only along their edges
        self.slopes: dict[TileKind, Outline] = {}  # in a unit square
        # What weighing left open, with the option and the name for the other way.
        self.doubts: list[tuple[str, str, str]] = []

    def overrule(self, layer: Layer, verdict: Verdict) -> None:
        self.of_layer[layer] = verdict
        if verdict.role == SOLID:
            self.drawn_ground.add(layer)
        if isinstance(layer, CellLayer):
            self._of_tiles.pop(layer, None)
        self._judge_objects(layer)

    def tiles(self, layer: CellLayer) -> dict[int, Verdict]:
        """Return the verdict on each of a layer's placed tiles, by its key."""
        if layer not in self._of_tiles:
            self._of_tiles[layer] = self._judge_tiles(layer)
        return self._of_tiles[layer]

    def of_tiles(self, layer: CellLayer, among: Collection[str]) -> dict[int, str]:
        """Return the role of each of a layer's placed tiles that has one of these."""
        return {key: role for key, (role, _, _) in self.tiles(layer).items() if role and role in among}

    def objects(self, among: Collection[str]) -> list[tuple[ObjectLayer, MapObject, str]]:
        """Return the objects that have one of these roles, back to front."""
        found = ((layer, obj, self.of_object[obj].role) for layer, obj in self._objects)
        return [(layer, obj, role) for layer, obj, role in found if role and role in among]

    def cell_layers(self) -> list[CellLayer]:
        return [layer for layer in self.of_layer if isinstance(layer, CellLayer)]

    def spawn_cell(self) -> tuple[CellLayer, int, int] | None:
        """Some authors paint the start: as an IntGrid value, a marked tile, or a layer of its own."""
        for layer in self.cell_layers():
            if not layer.derived:
                whole = is_spawn(layer) and not self.of_layer[layer].role and len(layer.placed_tiles) == 1
                keys = {key for key, placed in layer.placed_tiles.items() if whole or is_spawn(placed.tile)}
                for column, row, _ in layer.places(keys):
                    return layer, column, row
        return None

    def is_art(self, layer: Layer) -> bool:
        """Whether nothing in a layer can have a role, whatever it is called."""
        if layer in self.chosen.layers:
            return self.chosen.layers[layer].role == NONE
        return layer.derived or stated_role(layer, *layer.groups) == NONE

    def _given(self, *labels: Labeled) -> Verdict | None:
        """Return the role that a choice names, or else a `role` property."""
        for label in labels:
            if label in self.chosen.labels:
                return self.chosen.labels[label]
        stated = stated_role(*labels)
        if stated is None or (stated in self.replaced and stated != SOLID):
            return None
        return Verdict(stated, "its role property says so", Weight.MARK)

    def _mark(self, *labels: Labeled) -> Verdict | None:
        marked = marked_role(*labels)
        if marked in PRIZES and stated_solid(*labels) and marked not in settings(*labels):
            return None  # such as a block of gems
        return None if marked is None or marked in self.replaced else marking(marked, *labels)

    def _judge_tiles(self, layer: CellLayer) -> dict[int, Verdict]:
        inherited, placed_tiles = self.of_layer[layer], layer.placed_tiles
        if self.is_art(layer):
            picked = self.chosen.labels if layer.derived else {}  # by their ids or tags
            return {key: picked.get(placed.tile, inherited) for key, placed in placed_tiles.items()}
        tiles = {placed.tile for placed in placed_tiles.values()}
        # Where an author marks the tiles that collide, the unmarked ones are decoration.
        opt_in = layer not in self.chosen.layers and any(flag(settings(one).get("collides")) for one in tiles)
        if (opt_in and inherited.role == SOLID) or inherited == BY_ITS_TILES:
            unmarked = Verdict(None, "other tiles of its layer are marked to collide", Weight.MARK)
        else:
            unmarked = inherited
        found = {}
        for tile in tiles:
            is_plain = not (tile.name or tile.kind or tile.properties or tile in self.chosen.labels)
            verdict = None if is_plain else self._tile_verdict(layer, tile)
            found[tile] = _settled(verdict or unmarked)
        return {key: found[placed.tile] for key, placed in placed_tiles.items()}

    def _tile_verdict(self, layer: CellLayer, tile: TileKind) -> Verdict | None:
        inherited = self.of_layer[layer].role
        if given := self._given(tile):
            return given
        if marked := self._mark(tile):
            if marked.role == ONE_WAY and not (inherited or layer.named_values):
                return Verdict(None, "it is one-way, but its layer is not ground")
            return marked
        if is_spawn(tile):
            return _START
        may_hint = layer not in self.chosen.layers and not title(layer, *layer.groups) & ART
        if may_hint and (hinted := tile_hint(tile, inherited)) and hinted.role not in self.replaced:
            return hinted
        if layer.named_values and (verdict := self._value_verdict(layer, tile)):
            return verdict
        stated = tile_solid(tile, inherited)
        if stated is not None and (inherited == SOLID or (stated and not inherited)):
            return stating(stated)
        return None

    def _value_verdict(self, layer: CellLayer, value: TileKind) -> Verdict | None:
        """An IntGrid value's name says more than its layer's."""
        named, inherited = title(value), self.of_layer[layer].role
        if "water" in named:
            return Verdict(None, "it is water, which the player swims in with --materials")
        if named & (FLUIDS | ART) or marked_role(value):
            return Verdict(None, "its name is not that of ground")
        if inherited not in (None, SOLID) or title(layer) & ART:
            return None
        others = (title(placed.tile) for placed in layer.placed_tiles.values())
        if "platform" in named and ONE_WAY not in self.replaced and any(one & MATERIALS for one in others):
            return BESIDE_GROUND
        if named & (MATERIALS | {"platform"}) and SOLID not in self.replaced:
            return Verdict(SOLID, "its name is that of ground")
        return None

    def _judge_objects(self, layer: Layer) -> None:
        known: dict[tuple[object, ...], Verdict] = {}  # most objects are copies, apart from their place
        for obj in layer.objects if isinstance(layer, ObjectLayer) else ():
            assert isinstance(layer, ObjectLayer)
            if obj in self.claimed or layer.derived:
                self.of_object[obj] = Verdict(None, "your code makes it", Weight.CHOICE)
                continue
            tile = obj.placed_tile.tile if obj.placed_tile else None
            picked = self.chosen.labels.get(obj)
            look = obj.name, obj.kind, repr(obj.properties), obj.form, tile, bool(obj.route), picked
            if look not in known:
                verdict = _settled(self._object_verdict(layer, obj))
                is_spot = obj.form in ("point", "text") and verdict.role not in (None, *PRIZES)
                known[look] = Verdict(None, "it has no area") if is_spot else verdict
            self.of_object[obj] = known[look]

    def _object_verdict(self, layer: ObjectLayer, obj: MapObject) -> Verdict:
        labels, inherited = sources(obj), self.of_layer[layer]
        chosen = layer in self.chosen.layers
        if given := self._given(*labels):
            return given
        if self.is_art(layer):
            return inherited
        if is_spawn(*labels):
            return _START
        if obj.form == "text":
            return Verdict(None, "it is text")
        may_move = MOVING not in self.replaced or (inherited.role == MOVING and chosen)
        if may_move and moves(layer, obj, inherited.role):
            return (
                inherited
                if inherited.role == MOVING
                else Verdict(MOVING, "it is a platform with a way to go")
            )
        marked = self._mark(*labels)
        if marked and (marked.weight > Weight.NAME or not is_remark(layer)):
            has_speed = not obj.placed_tile and not obj.route and flag(settings(obj).get("speed"))
            if marked.role == HAZARD and has_speed:  # a moving saw is not everywhere along its way
                return Verdict(None, "it has a speed, so its box is a range", Weight.MARK)
            return marked
        stated = stated_solid(obj)
        if stated is None and obj.placed_tile:
            stated = tile_solid(obj.placed_tile.tile, inherited.role)
        if stated is not None:
            return stating(stated, ONE_WAY if inherited.role == ONE_WAY else SOLID)
        if is_remark(*labels) and not chosen and inherited.weight < Weight.MARK:
            return Verdict(None, "it is named as a text, a sign or an effect")
        if inherited.role is None:
            hinted = None if title(layer, *layer.groups) & ART or is_remark(layer) else hint(obj)
            if hinted == SOLID and not obj.kind and is_for_others(title(layer)):
                return inherited
            return (
                Verdict(hinted, "its name or class says so")
                if hinted not in (None, *self.replaced)
                else inherited
            )
        return self._in_layer(layer, obj, chosen)

    def _in_layer(self, layer: ObjectLayer, obj: MapObject, chosen: bool) -> Verdict:
        """Return the verdict on an object that has no mark, in a layer that has a role."""
        inherited, named = self.of_layer[layer], title(*sources(obj))
        if inherited.role == SOLID and obj.form == "polyline" and "platform" in title(obj):
            return BESIDE_GROUND
        is_guess = inherited.role in (SOLID, ONE_WAY, COIN) and not chosen
        if is_guess and named and not named & GROUND and hint(obj) == GOAL and GOAL not in self.replaced:
            return Verdict(GOAL, "its name or class says so")
        if is_guess and inherited.role != COIN:
            if (named & AREAS or is_for_others(named)) and not named & (GROUND | {"platform"}):
                return Verdict(None, "it is named as an area or an actor")
            if inherited.role == SOLID and obj.placed_tile and layer in self._with_bodies:
                return Verdict(None, "other pictures of its layer have bodies, and it has not", Weight.MARK)
        if inherited.role == GOAL and named & WAYS_IN and not chosen:
            return Verdict(None, "it is named as the way in")
        if inherited.role == MOVING and obj.form != "polyline":
            return Verdict(SOLID, "it is in a layer of platforms, with nowhere to go", Weight.MARK)
        return inherited


def _settled(verdict: Verdict) -> Verdict:
    return verdict._replace(role=None) if verdict.role in (NONE, SPAWN) else verdict
