"""The role that options, properties and names give to each layer, tile and object, before shapes count."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from .._geometry import Outline, Point
from .._model import CellLayer, ImageLayer, Labeled, Layout, MapLayer, MapObject, TileKind
from .._values import flag
from .cover import Cover
from .options import Matches, Override, as_flag
from .words import (
    AREAS,
    ART,
    BESIDE_GROUND,
    BY_NAME,
    COIN,
    ENTRANCES,
    FLUIDS,
    GOAL,
    GROUND,
    HAZARD,
    MATERIALS,
    MOVING,
    NONE,
    OBSTACLES,
    ONE_WAY,
    PICKUPS,
    SOLID,
    SPAWN,
    UNKNOWN,
    Decision,
    Evidence,
    by_keyword,
    by_solid_property,
    find_start_marker,
    is_for_others,
    is_note,
    is_spawn,
    keyword_role,
    kind_of,
    last_word,
    layer_decision,
    moves,
    object_hint,
    properties_of,
    role_property,
    solid_property,
    tile_collides,
    tile_hint,
    words_of,
)

BY_ITS_TILES = Decision(SOLID, "its tiles have a property that says so", Evidence.PROPERTY)
_START = Decision(None, "it is named as a start")

Groups = dict[tuple[MapLayer, str], list[MapObject]]  # objects, by their layer and their kind


class Roles:
    """The decision on each part of one layout. The rules in `shapes.py` then overrule some."""

    def __init__(self, layout: Layout, overrides: Sequence[Override], custom: Collection[MapObject]) -> None:
        matches = Matches(layout, overrides)
        self.layout = layout
        self.overridden, self.replaced, self.unmatched = matches.parts, matches.replaced, matches.unmatched
        self._custom = custom  # the game gives these their meaning
        self.of_layer: dict[MapLayer, Decision] = {}
        self.of_object: dict[MapObject, Decision] = {}
        self._of_tiles: dict[CellLayer, dict[int, Decision]] = {}
        layers = [layer for layer in layout.layers if not isinstance(layer, ImageLayer)]
        terrains = (layer for layer in layers if "terrain" in words_of(layer))
        has_terrain = any(layer_decision(layer, False).role == SOLID for layer in terrains)
        for layer in layers:
            guess = layer_decision(layer, has_terrain)
            decision = self.overridden.get(layer, UNKNOWN if guess.role in self.replaced else guess)
            self.of_layer[layer] = decision.final()
        # The layers that look like ground, even if another collides in their place.
        self.drawn_ground = {layer for layer, one in self.of_layer.items() if one.role in (SOLID, ONE_WAY)}
        # Where an author gives bodies to the pictures that are ground, the others are decoration.
        with_type = (obj for obj in layout.objects if obj.tile and "bodytype" in properties_of(obj))
        self._with_bodies = {obj.layer for obj in with_type if solid_property(obj)}
        for layer in layers:
            self._decide_objects(layer)
        self.marker = self._find_marker()  # the object that starts the player
        self.start: Point | None = None  # a point within the player there
        if self.marker:
            x, y, width, height = self.marker.box
            self.start = x + width / 2, y + min(height / 2, height - layout.tile_size[1] / 2)
        self.hollow: set[MapObject] = set()  # polygons that collide only along their edges
        self.slopes: dict[TileKind, Outline] = {}  # in a unit square
        self.warnings: list[str] = []  # of what was decided by shapes, and could well be wrong

    def overrule(self, layer: MapLayer, decision: Decision) -> None:
        self.of_layer[layer] = decision
        if decision.role == SOLID:
            self.drawn_ground.add(layer)
        if isinstance(layer, CellLayer):
            self._of_tiles.pop(layer, None)
        self._decide_objects(layer)

    def warn(self, text: str, option: str, name: str) -> None:
        self.warnings.append(f"{text}. If that is wrong, use {as_flag(option, name)}.")

    def of_tiles(self, layer: CellLayer) -> dict[int, Decision]:
        """Return the decision on each of a layer's tiles, by its key. Writing to it overrules one."""
        if layer not in self._of_tiles:
            self._of_tiles[layer] = self._decide_tiles(layer)
        return self._of_tiles[layer]

    def tiles(self, layer: CellLayer, *among: str) -> dict[int, str]:
        """Return the keys of a layer's tiles that have one of these roles, each with its role."""
        return {key: role for key, (role, _, _) in self.of_tiles(layer).items() if role and role in among}

    def objects(self, *among: str) -> dict[MapObject, str]:
        """Return the objects that have one of these roles, back to front, each with its role."""
        return {obj: role for obj, (role, _, _) in self.of_object.items() if role and role in among}

    def unassigned(self) -> Groups:
        """Return the objects that nothing is known of."""
        groups: Groups = defaultdict(list)
        for obj, decision in self.of_object.items():
            if decision == UNKNOWN and obj is not self.marker:
                groups[obj.layer, obj.name if last_word(obj.name) in OBSTACLES else kind_of(obj)].append(obj)
        return groups

    def ground(self, wanted: Callable[[MapLayer, Decision], bool] = lambda *_: True) -> Cover:
        """Return the ground, or the part of it whose layer and decision are `wanted`."""
        tiles = {}
        for layer in self.layout.cell_layers:
            decisions = self.of_tiles(layer)
            tiles[layer] = {key for key in self.tiles(layer, SOLID, ONE_WAY) if wanted(layer, decisions[key])}
        objects = [obj for obj in self.objects(SOLID, ONE_WAY) if wanted(obj.layer, self.of_object[obj])]
        return Cover(self.layout, tiles, objects)

    def spawn_cell(self) -> tuple[CellLayer, int, int] | None:
        """Some authors paint the start: as an IntGrid value, a marked tile, or a layer of its own."""
        for layer in self.layout.cell_layers:
            if not layer.derived:
                whole = is_spawn(layer) and not self.of_layer[layer].role and len(layer.tiles) == 1
                keys = {key for key, tile in layer.tiles.items() if whole or is_spawn(tile)}
                for column, row, _ in layer.places(keys):
                    return layer, column, row
        return None

    def is_art(self, layer: MapLayer) -> bool:
        """Whether nothing in a layer can have a role, whatever it is called."""
        if layer in self.overridden:
            return self.overridden[layer].role == NONE
        return layer.derived or role_property(*layer.labels) == NONE

    def _given(self, *labels: Labeled) -> Decision | None:
        """Return the role that an option names, or else a `role` property."""
        for label in labels:
            if label in self.overridden:
                return self.overridden[label]
        stated = role_property(*labels)
        if stated is None or (stated in self.replaced and stated != SOLID):
            return None
        return Decision(stated, "its role property says so", Evidence.PROPERTY)

    def _keyword(self, *labels: Labeled) -> Decision | None:
        role = keyword_role(*labels)
        if role in PICKUPS and solid_property(*labels) and role not in properties_of(*labels):
            return None  # such as a block of gems
        return None if role is None or role in self.replaced else by_keyword(role, *labels)

    # Tiles

    def _decide_tiles(self, layer: CellLayer) -> dict[int, Decision]:
        inherited, tiles = self.of_layer[layer], set(layer.tiles.values())
        if self.is_art(layer):
            picked = self.overridden if layer.derived else {}  # by their ids or tags
            return {key: picked.get(tile, inherited) for key, tile in layer.tiles.items()}
        # Where an author marks the tiles that collide, the unmarked ones are decoration.
        opt_in = any(flag(properties_of(tile).get("collides")) for tile in tiles)
        if (opt_in and inherited.role == SOLID and layer not in self.overridden) or inherited == BY_ITS_TILES:
            inherited = Decision(None, "other tiles of its layer are marked to collide", Evidence.PROPERTY)
        labeled = (one for one in tiles if one.name or one.kind or one.properties or one in self.overridden)
        own = {tile: self._tile_decision(layer, tile) for tile in labeled}
        return {key: (own.get(tile) or inherited).final() for key, tile in layer.tiles.items()}

    def _tile_decision(self, layer: CellLayer, tile: TileKind) -> Decision | None:
        inherited = self.of_layer[layer].role
        if given := self._given(tile):
            return given
        if marked := self._keyword(tile):
            if marked.role == ONE_WAY and not (inherited or layer.is_int_grid):
                return Decision(None, "it is one-way, but its layer is not ground")
            return marked
        if is_spawn(tile):
            return _START
        may_hint = layer not in self.overridden and not words_of(*layer.labels) & ART
        if may_hint and (hinted := tile_hint(tile, inherited)) and hinted.role not in self.replaced:
            return hinted
        if layer.is_int_grid and (decision := self._value_decision(layer, tile)):
            return decision
        stated = tile_collides(tile, inherited)
        if stated is not None and (inherited == SOLID or (stated and not inherited)):
            return by_solid_property(stated)
        return None

    def _value_decision(self, layer: CellLayer, value: TileKind) -> Decision | None:
        """An IntGrid value's name says more than its layer's."""
        named, inherited = words_of(value), self.of_layer[layer].role
        if "water" in named:
            return Decision(None, "it is water, which the player swims in with --materials")
        if named & (FLUIDS | ART) or keyword_role(value):
            return Decision(None, "its name is not that of ground")
        if inherited not in (None, SOLID) or words_of(layer) & ART:
            return None
        is_platform = "platform" in named and ONE_WAY not in self.replaced
        if is_platform and words_of(*layer.tiles.values()) & MATERIALS:
            return BESIDE_GROUND
        if named & (MATERIALS | {"platform"}) and SOLID not in self.replaced:
            return Decision(SOLID, "its name is that of ground")
        return None

    # Objects

    def _decide_objects(self, layer: MapLayer) -> None:
        known: dict[tuple[object, ...], Decision] = {}  # most objects are copies, apart from their place
        for obj in layer.objects:
            if obj in self._custom or layer.derived:
                self.of_object[obj] = Decision(None, "your code makes it", Evidence.OPTION)
                continue
            picked = self.overridden.get(obj)
            look = obj.name, obj.kind, repr(obj.properties), obj.form, obj.tile, bool(obj.route), picked
            if look not in known:
                decision = self._object_decision(obj).final()
                is_spot = obj.form in ("point", "text") and decision.role not in (None, *PICKUPS)
                known[look] = Decision(None, "it has no area") if is_spot else decision
            self.of_object[obj] = known[look]

    def _object_decision(self, obj: MapObject) -> Decision:
        labels, layer = obj.labels, obj.layer
        inherited, is_chosen = self.of_layer[layer], layer in self.overridden
        if given := self._given(*labels):
            return given
        if self.is_art(layer):
            return inherited
        if is_spawn(*labels):
            return _START
        if obj.form == "text":
            return Decision(None, "it is text")
        if inherited.role == MOVING and moves(obj, MOVING) and (is_chosen or MOVING not in self.replaced):
            return inherited
        if MOVING not in self.replaced and moves(obj, inherited.role):
            return Decision(MOVING, "it is a platform with a way to go")
        marked = self._keyword(*labels)
        if marked and (marked.evidence > Evidence.NAME or not is_note(layer)):
            has_speed = not obj.tile and not obj.route and flag(properties_of(obj).get("speed"))
            if marked.role == HAZARD and has_speed:  # a moving saw is not everywhere along its way
                return Decision(None, "it has a speed, so its box is a range", Evidence.PROPERTY)
            return marked
        stated = solid_property(obj)
        if stated is None and obj.tile:
            stated = tile_collides(obj.tile, inherited.role)
        if stated is not None:
            return by_solid_property(stated, ONE_WAY if inherited.role == ONE_WAY else SOLID)
        if is_note(*labels) and not is_chosen and inherited.evidence < Evidence.PROPERTY:
            return Decision(None, "it is named as a text, a sign or an effect")
        if inherited.role:
            return self._exception_in_layer(obj, inherited.role, is_chosen) or inherited
        hinted = None if words_of(*layer.labels) & ART or is_note(layer) else object_hint(obj)
        if hinted == SOLID and not obj.kind and is_for_others(words_of(layer)):
            return inherited
        return inherited if hinted in (None, *self.replaced) else Decision(hinted, BY_NAME)

    def _exception_in_layer(self, obj: MapObject, role: str, is_chosen: bool) -> Decision | None:
        """Return why an object that has no mark does not take the role of its layer, if it does not."""
        named = words_of(*obj.labels)
        if role == SOLID and obj.form == "polyline" and "platform" in words_of(obj):
            return BESIDE_GROUND
        is_guess = role in (SOLID, ONE_WAY, COIN) and not is_chosen
        may_be_goal = is_guess and named and not named & GROUND and GOAL not in self.replaced
        if may_be_goal and object_hint(obj) == GOAL:
            return Decision(GOAL, BY_NAME)
        if is_guess and role != COIN:
            if (named & AREAS or is_for_others(named)) and not named & (GROUND | {"platform"}):
                return Decision(None, "it is named as an area or an actor")
            if role == SOLID and obj.tile and obj.layer in self._with_bodies:
                reason = "other pictures of its layer have bodies, and it has not"
                return Decision(None, reason, Evidence.PROPERTY)
        if role == GOAL and named & ENTRANCES and not is_chosen:
            return Decision(None, "it is named as the way in")
        if role == MOVING and obj.form != "polyline":
            return Decision(SOLID, "it is in a layer of platforms, with nowhere to go", Evidence.PROPERTY)
        return None

    def _find_marker(self) -> MapObject | None:
        objects = [obj for obj in self.layout.objects if obj.form != "text"]
        if SPAWN in self.replaced:
            return next((obj for obj in objects if (self._given(*obj.labels) or UNKNOWN).role == SPAWN), None)
        return find_start_marker(objects)
