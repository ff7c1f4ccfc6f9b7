"""Finding ground, by its shape, among the parts that no name or property has spoken for."""

from functools import cached_property

from .._model import CellLayer, Labeled, MapLayer, MapObject
from .assignment import BY_ITS_TILES, Roles
from .cover import Cover, art_cover, sample, sample_cells, share
from .words import (
    ART,
    COIN,
    COLLIDERS,
    EXITS,
    LOOKS,
    MATERIALS,
    NOTES,
    OBSTACLES,
    ONE_WAY,
    SOLID,
    UNKNOWN,
    UNSOLID,
    Decision,
    Evidence,
    is_note,
    is_spawn,
    kind_of,
    last_word,
    role_property,
    solid_property,
    words,
    words_of,
)

LIKELIEST = Decision(SOLID, "it is the likeliest ground, though not named as such", Evidence.SHAPE)
_BY_ITS_ART = Decision(SOLID, "the tiles that depict it are tagged solid", Evidence.PROPERTY)
AREA_FORMS = ("rectangle", "polygon", "polyline", "ellipse")

_SOLIDS = OBSTACLES | MATERIALS | COLLIDERS
_WALLS = COLLIDERS | OBSTACLES | {"wall"}
_FLOORS = {"ground", "floor", "terrain", "platform", "dirt", "earth", "grass", "sand", "path", "road"}
_MOST_TRIED = 256  # groups, or layers
_SAMPLES = 12  # of a group
_DROP = 4  # tiles by which a start may float over its floor
_MOST_DEPTH = 256  # tiles
_FRINGE = 3  # cells by which art may reach above or below what collides for it
_MOST_FILLED = 0.6  # of a layer that is taken as walls, seen from above, by its shape alone


def may_be_solid(layer: MapLayer, name: str = "") -> bool:
    """Whether no word stands against it."""
    own = words(name) - {"item"} if last_word(name) in OBSTACLES else words(name)  # as in "item block"
    named = words_of(*layer.labels) | own
    in_view = not layer.has_parallax and "foreground" not in named
    return in_view and not (named & (UNSOLID | ART | LOOKS | EXITS) or is_note(layer) or is_spawn(layer))


def is_floor(*labels: Labeled) -> bool:
    """Whether something that is seen from above is walked on. The first label that speaks of it decides."""
    named = next((one for one in map(words_of, labels) if one & (_FLOORS | _WALLS)), None)
    return named is not None and not named & _WALLS


def buries_start(roles: Roles, layer: CellLayer) -> bool:
    """Whether a layer's tiles lie on the start and all around it."""
    if roles.start is None:
        return False
    (x, y), (width, height) = roles.start, roles.layout.tile_size
    return all(layer.key_under(*point) for point in ((x, y), (x - width, y), (x + width, y), (x, y - height)))


def depicts(layer: CellLayer, ground: Cover) -> bool:
    """Whether most of a layer's art is a picture of some ground, give or take a fringe."""

    def is_near(column: int, row: int) -> bool:
        for step in (-1, 1):
            for near in range(row, row + step * (_FRINGE + 1), step):
                if not layer.key_at(column, near):
                    break
                x, y = layer.center(column, near)
                if (x, y) in ground or (x, y - layer.cell_size[1] * 0.45) in ground:
                    return True
        return False

    return bool(ground) and share(is_near(*cell) for cell in sample_cells(layer)) >= 0.6


class GroundFinder:
    def __init__(self, roles: Roles, top_down: bool) -> None:
        self._roles, self._layout, self._top_down = roles, roles.layout, top_down
        self._groups = [pair for pair in roles.unassigned().items() if may_be_solid(*pair[0])][:_MOST_TRIED]

    @cached_property
    def _art(self) -> Cover:
        return art_cover(self._layout)

    def find(self) -> None:
        if not self._has_ground():
            self._fall_back()
        if not self._top_down:  # from above, nothing falls
            self._add_floor()
        self._add_layers()
        if self._groups:
            self._add_groups()
            if not self._top_down:  # and nobody jumps at a block from below
                self._add_coin_blocks()

    def _has_ground(self) -> bool:
        """Ground that an option adds does not stand in for the guess."""
        roles = self._roles
        if self._top_down:
            return bool(roles.ground(lambda _, decision: decision.evidence < Evidence.OPTION))
        for layer, (role, _, evidence) in roles.of_layer.items():
            is_ground = role == SOLID or (role == ONE_WAY and "platform" in words_of(layer))
            if is_ground and evidence < Evidence.OPTION and not layer.is_empty:
                return True
        for grid in (layer for layer in self._layout.cell_layers if layer.is_int_grid):
            if any(roles.of_tiles(grid)[key].evidence < Evidence.OPTION for key in roles.tiles(grid, SOLID)):
                return True
        loose = [obj for obj in roles.objects(SOLID) if roles.of_object[obj].evidence < Evidence.OPTION]
        if not loose or sum(obj.box[2] for obj in loose) < self._layout.width / 3:
            return False
        return self._lie_on_art(loose) or any(roles.of_object[o].evidence == Evidence.PROPERTY for o in loose)

    def _lie_on_art(self, shapes: list[MapObject]) -> bool:
        """Whether shapes lie on the level's tiles, if it shows any."""
        if not (any(layer.visible for layer in self._layout.cell_layers) and self._art):
            return True
        return share(self._art.covers(obj.box, 0.3) for obj in sample(shapes, _SAMPLES)) >= 0.5

    def _free_layers(self) -> list[CellLayer]:
        """Return the layers that nothing speaks for or against."""
        roles = self._roles
        free = [s for s in self._layout.cell_layers if s.tiles and not roles.of_layer[s].role]
        free = [s for s in free if solid_property(*s.labels) is None and not role_property(*s.labels)]
        free = [s for s in free if not (words_of(*s.labels) & ART or s.derived or s in roles.overridden)]
        return [layer for layer in free if layer.is_int_grid] or free

    def _fall_back(self) -> None:
        """Take the layers with colliding tiles, or else shapes drawn over art, or else the fullest layer."""
        roles, free = self._roles, self._free_layers()
        if marked := [layer for layer in free if any(map(solid_property, layer.tiles.values()))]:
            for layer in marked:
                roles.overrule(layer, BY_ITS_TILES)
        elif named := [layer for layer in free if words_of(layer) & COLLIDERS and may_be_solid(layer)]:
            for layer in named:
                roles.overrule(layer, Decision(SOLID, "its name is that of ground"))
        elif not self._take_outlines():
            self._take_fullest(free)

    def _take_outlines(self) -> bool:
        """Take the widest group of shapes, if they could be a floor. Other things may share their layer."""

        def span(shapes: list[MapObject]) -> float:
            return sum(obj.box[2] for obj in shapes if not self._is_region(obj))

        groups = [group for (_, name), group in self._groups if not name or words(name) & _SOLIDS]
        widest = max(([obj for obj in one if obj.form in AREA_FORMS] for one in groups), key=span, default=[])
        if span(widest) < self._layout.width / 2 or not self._lie_on_art(widest):
            return False
        decision = Decision(SOLID, "its shapes span the level, like a floor", Evidence.SHAPE)
        self._roles.of_object.update(dict.fromkeys(widest, decision))
        return True

    def _take_fullest(self, free: list[CellLayer]) -> None:
        roles, area = self._roles, self._layout.columns * self._layout.rows
        free = [s for s in free if 0 in s.cells or (s.own_grid and len(s.cells) < area)]  # room to play
        if self._top_down:
            free = [s for s in free if s.filled <= _MOST_FILLED * area and not is_floor(*s.labels)]

        def rank(layer: CellLayer) -> tuple[bool, bool, bool, int]:
            is_far = layer.has_parallax or bool(words_of(layer) & {"sky", "cloud", "back"})
            has_shapes = any(tile.shapes for tile in layer.tiles.values())
            return is_far, buries_start(roles, layer), not has_shapes, -layer.filled

        best = min(free, key=rank, default=None)
        if best is None or depicts(best, roles.ground()):
            return
        roles.overrule(best, LIKELIEST)
        if rivals := [s.name for s in free if 4 * s.filled >= best.filled and s.name != best.name]:
            taken = f"{best.name!r} was taken rather than {', '.join(map(repr, rivals[:5]))}"
            roles.warn(f"No layer is named as ground, so {taken}", "solid", rivals[0])

    def _add_floor(self) -> None:
        """Where the start has no ground under it, take the layer that it stands on."""
        roles, start = self._roles, self._roles.start
        if start is None or roles.ground().holds(start, _MOST_DEPTH):
            return
        for layer in reversed(self._free_layers()[:_MOST_TRIED]):
            tiles = Cover(self._layout, {layer: layer.tiles})
            if may_be_solid(layer) and start not in tiles and tiles.holds(start, _DROP):
                roles.overrule(layer, LIKELIEST)
                self._warn(layer, "the start stands on it")
                return

    def _add_layers(self) -> None:
        """Add the layers and the IntGrid values that stand beside the ground as obstacles."""
        roles = self._roles
        for layer in self._layout.cell_layers[:_MOST_TRIED]:
            if roles.of_layer[layer] != UNKNOWN or not may_be_solid(layer):
                continue
            if layer.is_int_grid:
                self._add_values(layer)
            elif words_of(layer) & (OBSTACLES | COLLIDERS) and layer.tiles and not buries_start(roles, layer):
                is_sparse = layer.own_grid or 4 * layer.filled < len(layer.cells)
                if is_sparse and roles.ground().share_of(layer) < 0.3:
                    reason = "it is named as obstacles, which nothing else covers"
                    roles.overrule(layer, Decision(SOLID, reason))

    def _add_values(self, layer: CellLayer) -> None:
        drawn = [s for s in self._layout.cell_layers if s.derived and s.name == layer.name]
        tagged = {s: {key for key, tile in s.tiles.items() if solid_property(tile)} for s in drawn}
        if not (cover := Cover(self._layout, tagged)):
            return
        decisions = self._roles.of_tiles(layer)
        for key in [key for key, decision in decisions.items() if decision == UNKNOWN][:_MOST_TRIED]:
            if cover.share_of(layer, {key}) >= 0.6:
                decisions[key] = _BY_ITS_ART

    def _add_groups(self) -> None:
        roles, ground = self._roles, self._roles.ground()
        bricks = {s.tiles[key] for s in self._layout.cell_layers for key in roles.tiles(s, SOLID)}
        for (layer, name), group in self._groups:
            group = [obj for obj in group if roles.of_object[obj] == UNKNOWN and not self._is_region(obj)]
            shapes = [obj for obj in group if obj.form in AREA_FORMS]
            tiles = [obj for obj in group if obj.tile]
            said = words(name) or words_of(layer)
            if not name and not said & (OBSTACLES | MATERIALS) and 2 * len(shapes) < len(layer.objects):
                shapes = []  # a stray shape among things of other kinds is no layer of ground
            found = [(shapes, self._why_solid(shapes, ground, said, name))]
            if said & OBSTACLES:
                found.append((tiles, self._why_solid(tiles, ground, said, name or layer.name)))
            if not name or said & MATERIALS:
                alike = [obj for obj in tiles if obj.tile in bricks]
                found.append((alike, "it is made of the ground's own tile"))
            collide = all(obj.tile and solid_property(obj.tile) for obj in tiles)
            if collide and share(ground.holds(obj.outline[2], _DROP // 2) for obj in sample(tiles)) < 0.5:
                found.append((tiles, "it is in the air, with a tile that is marked to collide"))
            for objects, reason in found:
                if objects and reason and not self._hold_start(objects):
                    roles.of_object.update(dict.fromkeys(objects, Decision(SOLID, reason, Evidence.SHAPE)))
                    if not said & _SOLIDS:
                        self._warn(layer, reason)

    def _why_solid(self, group: list[MapObject], ground: Cover, said: frozenset[str], name: str) -> str:
        """An object with a name of its own is some game's thing, and solid only if that name agrees."""
        is_obstacle = bool(said & (OBSTACLES if name else _SOLIDS))
        boxes = [obj.box for obj in sample(group, _SAMPLES)]
        if not boxes or (name and not is_obstacle) or share(map(ground.covers, boxes)) >= 0.5:
            return ""
        covers_art = share(map(self._art.covers, boxes)) >= 0.75
        meets = share(map(ground.meets, boxes)) >= 0.5
        if is_obstacle and (covers_art or meets):
            return f"it is named as an obstacle, and {'covers art' if covers_art else 'meets the ground'}"
        if last_word(name) in OBSTACLES and all(map(kind_of, group)) and not words(name) & NOTES:
            return "it is named as an obstacle"
        return "it covers art and meets the ground" if covers_art and meets else ""

    def _add_coin_blocks(self) -> None:
        """Nameless rectangles over art, in a row with bricks, are blocks that hold coins."""
        roles = self._roles
        bricks = roles.ground(lambda _, decision: decision.evidence == Evidence.SHAPE)
        for layer, (role, _, evidence) in list(roles.of_layer.items())[:_MOST_TRIED]:
            if (role, evidence) == (COIN, Evidence.NAME):
                coins = sample(layer.objects, _SAMPLES)
                boxes = [obj.box for obj in coins if obj.form == "rectangle" and not kind_of(obj)]
                ends = (((x - 2, y + tall / 2), (x + wide + 2, y + tall / 2)) for x, y, wide, tall in boxes)
                in_line = share(left in bricks or right in bricks for left, right in ends) >= 0.25
                if in_line and len(boxes) == len(coins) and share(map(self._art.covers, boxes)) >= 0.75:
                    reason = "its rectangles cover art, in line with other blocks"
                    roles.overrule(layer, Decision(SOLID, reason, Evidence.SHAPE))
                    self._warn(layer, reason, "coin")

    def _hold_start(self, objects: list[MapObject]) -> bool:
        return self._roles.start is not None and self._roles.start in Cover(self._layout, {}, objects)

    def _is_region(self, obj: MapObject) -> bool:
        """A box around much of the level holds the camera, or names a place."""
        _, _, width, height = obj.box
        is_wide = width >= min(self._layout.width / 2, 10 * self._layout.tile_size[0])
        return obj.form == "rectangle" and is_wide and height >= 0.75 * self._layout.height

    def _warn(self, layer: MapLayer, reason: str, option: str = "decoration") -> None:
        self._roles.warn(f"{layer.name!r} was taken as ground: {reason}", option, layer.name)
