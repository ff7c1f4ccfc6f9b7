"""Finding ground and a goal among the parts that no name or property has spoken for."""

from collections import defaultdict
from functools import cached_property

from .._geometry import bounds
from .._model import CellLayer, Layer, MapObject, ObjectLayer, Reference
from .assignment import Roles
from .cover import Cover, art_cover, center, key_under, sample, share, some_cells
from .verdicts import UNKNOWN, Verdict, Weight
from .weighing import is_backed, solid_cover, start_point, walls_in
from .words import (
    ACTORS,
    ART,
    COLLIDERS,
    GOAL,
    LOCKS,
    LOOKS,
    MATERIALS,
    OBSTACLES,
    ONE_WAY,
    SOLID,
    UNSOLID,
    WAYS_OUT,
    called,
    is_remark,
    is_spawn,
    settings,
    sources,
    stated_role,
    stated_solid,
    title,
    words,
)

Groups = dict[tuple[ObjectLayer, str], list[MapObject]]

AREA_FORMS = ("rectangle", "polygon", "polyline", "ellipse")
_MOST_WEIGHED = 256  # groups, or layers
_SAMPLES = 12  # of a group


def unclaimed_groups(roles: Roles) -> Groups:
    """Return the objects that nothing is known of, by their layer and what they are called."""
    groups: Groups = defaultdict(list)
    marker = roles.marker and roles.marker[1]
    for layer, obj in roles.layout.objects():
        if roles.of_object[obj] == UNKNOWN and obj is not marker:
            groups[layer, called(obj)].append(obj)
    return groups


def may_be_solid(layer: Layer, name: str = "") -> bool:
    """Whether no word stands against it."""
    named = title(layer, *layer.groups) | words(name)
    in_view = tuple(layer.parallax) == (1, 1) and "foreground" not in named
    return in_view and not (named & (UNSOLID | ART | LOOKS | WAYS_OUT) or is_remark(layer) or is_spawn(layer))


class Solids:
    """Looks for ground that has no telling name."""

    def __init__(self, roles: Roles) -> None:
        self._roles, self._layout = roles, roles.layout
        self._groups = [pair for pair in unclaimed_groups(roles).items() if may_be_solid(*pair[0])]
        del self._groups[_MOST_WEIGHED:]

    @cached_property
    def _art(self) -> Cover:
        return art_cover(self._layout)

    def find(self) -> None:
        if not self._has_ground():
            self._fall_back()
        self._add_layers()
        if self._groups:
            self._add_groups()

    def _has_ground(self) -> bool:
        """Ground that a choice adds does not stand in for the guess."""
        roles = self._roles
        for layer, (role, _, weight) in roles.of_layer.items():
            if weight < Weight.CHOICE and (role == SOLID or (role == ONE_WAY and "platform" in title(layer))):
                return True
            values = (
                roles.tiles(layer).values() if isinstance(layer, CellLayer) and layer.named_values else ()
            )
            if any(one.role == SOLID and one.weight < Weight.CHOICE for one in values):
                return True
        loose = [obj for _, obj, _ in roles.objects((SOLID,)) if roles.of_object[obj].weight < Weight.CHOICE]
        span = sum(bounds(obj.outline)[2] for obj in loose)
        return bool(loose) and span >= self._layout.columns * self._layout.tile_size[0] / 3

    def _fall_back(self) -> None:
        """Take the layers with colliding tiles, or else shapes drawn over art, or else the fullest layer."""
        roles = self._roles
        free = [s for s in roles.cell_layers() if s.placed_tiles and not roles.of_layer[s].role]
        free = [s for s in free if stated_solid(s, *s.groups) is None and not stated_role(s, *s.groups)]
        free = [
            s
            for s in free
            if not title(s, *s.groups) & ART and not s.derived and s not in roles.chosen.layers
        ]
        free = [layer for layer in free if layer.named_values] or free
        if marked := [s for s in free if any(stated_solid(one.tile) for one in s.placed_tiles.values())]:
            for layer in marked:
                roles.overrule(layer, Verdict(SOLID, "its tiles have a property that says so", Weight.MARK))
        elif named := [layer for layer in free if title(layer) & COLLIDERS and may_be_solid(layer)]:
            for layer in named:
                roles.overrule(layer, Verdict(SOLID, "its name is that of ground"))
        elif not self._take_outlines():
            self._take_fullest(free)

    def _take_outlines(self) -> bool:
        """Take the layer whose bare shapes are the widest, if they could be a floor."""
        spans = {
            layer: sum(
                bounds(obj.outline)[2] for obj in group if obj.form in AREA_FORMS and not self._is_room(obj)
            )
            for (layer, name), group in self._groups
            if not name
        }
        widest = max(spans, key=spans.__getitem__, default=None)
        if widest is None or spans[widest] < self._layout.columns * self._layout.tile_size[0] / 2:
            return False
        shapes = sample([obj for obj in widest.objects if obj.form in AREA_FORMS], _SAMPLES)
        is_drawn = any(isinstance(layer, CellLayer) and layer.visible for layer in self._layout.layers)
        if is_drawn and share(self._art.covers(bounds(obj.outline), 0.3) for obj in shapes) < 0.5:
            return False
        self._roles.overrule(widest, Verdict(SOLID, "its shapes span the level, like a floor", Weight.SHAPE))
        return True

    def _take_fullest(self, free: list[CellLayer]) -> None:
        roles, area = self._roles, self._layout.columns * self._layout.rows
        partial = [s for s in free if 0 in s.cells or (s.cell_size and len(s.cells) < area)]  # room to play

        def rank(layer: CellLayer) -> tuple[bool, bool, bool, int]:
            has_shapes = any(placed.tile.shapes for placed in layer.placed_tiles.values())
            far = tuple(layer.parallax) != (1, 1) or bool(title(layer) & {"sky", "cloud", "back"})
            return far, walls_in(roles, layer), not has_shapes, layer.cells.count(0) - len(layer.cells)

        for best in sorted(partial, key=rank)[:1]:
            if (known := solid_cover(roles)) and is_backed(roles, best, known):
                return
            roles.overrule(
                best, Verdict(SOLID, "nothing is named as ground, and it is the likeliest", Weight.SHAPE)
            )
            if others := [layer.name for layer in partial if layer.name != best.name]:
                doubt = f"No layer is named as ground, so {best.name!r} was taken rather than"
                roles.doubts.append((f"{doubt} {', '.join(map(repr, others[:5]))}.", "solid", others[0]))

    def _add_layers(self) -> None:
        """Add the layers and the IntGrid values that stand beside the ground as obstacles."""
        roles = self._roles
        for layer in roles.cell_layers()[:_MOST_WEIGHED]:
            if roles.of_layer[layer] != UNKNOWN or not may_be_solid(layer):
                continue
            if layer.named_values:
                self._add_values(layer)
            elif title(layer) & (OBSTACLES | COLLIDERS) and layer.placed_tiles and not walls_in(roles, layer):
                cells = [center(self._layout, layer, *cell) for cell in some_cells(layer)]
                ground = solid_cover(roles)
                is_sparse = 4 * layer.cells.count(0) > 3 * len(layer.cells) or layer.cell_size
                if is_sparse and share(point in ground for point in cells) < 0.3:
                    roles.overrule(
                        layer, Verdict(SOLID, "it is named as obstacles, which nothing else covers")
                    )

    def _add_values(self, layer: CellLayer) -> None:
        drawn = [s for s in self._roles.cell_layers() if s.derived and s.name == layer.name]
        marked = [(s, {key for key, one in s.placed_tiles.items() if stated_solid(one.tile)}) for s in drawn]
        if not (cover := Cover(self._layout, marked)):
            return
        verdicts = self._roles.tiles(layer)
        for key in [key for key, verdict in verdicts.items() if verdict == UNKNOWN][:_MOST_WEIGHED]:
            if share(center(self._layout, layer, *cell) in cover for cell in some_cells(layer, {key})) >= 0.6:
                verdicts[key] = Verdict(SOLID, "the tiles that depict it are tagged solid", Weight.MARK)

    def _add_groups(self) -> None:
        roles, ground = self._roles, solid_cover(self._roles)
        bricks = {
            layer.placed_tiles[key].tile
            for layer in roles.cell_layers()
            for key in roles.of_tiles(layer, (SOLID,))
        }
        start = start_point(roles)
        for (layer, name), group in self._groups:
            group = [obj for obj in group if roles.of_object[obj] == UNKNOWN and not self._is_room(obj)]
            shapes = [obj for obj in group if obj.form in AREA_FORMS]
            if (
                not name
                and not title(layer) & (OBSTACLES | MATERIALS)
                and 2 * len(shapes) < len(layer.objects)
            ):
                shapes = []  # a stray shape among things of other kinds is no layer of ground
            tiles = [obj for obj in group if obj.placed_tile]
            said = words(name) or title(layer)
            found = [(shapes, self._why_solid(shapes, ground, said, bool(name)))]
            if said & OBSTACLES:
                found.append((tiles, self._why_solid(tiles, ground, said, True)))
            if not name or said & MATERIALS:
                alike = [obj for obj in tiles if obj.placed_tile and obj.placed_tile.tile in bricks]
                found.append((alike, "it is made of the ground's own tile"))
            for objects, reason in found:
                if reason and not (start and start in Cover(self._layout, (), objects)):
                    roles.of_object.update(dict.fromkeys(objects, Verdict(SOLID, reason, Weight.SHAPE)))
                    if objects and not said & (OBSTACLES | MATERIALS | COLLIDERS):
                        roles.doubts.append(
                            (f"{layer.name!r} was taken as ground: {reason}.", "decoration", layer.name)
                        )

    def _why_solid(self, group: list[MapObject], ground: Cover, said: frozenset[str], named: bool) -> str:
        """An object with a name of its own is some game's thing, and solid only if that name agrees."""
        is_obstacle = bool(said & (OBSTACLES if named else OBSTACLES | MATERIALS | COLLIDERS))
        boxes = [bounds(obj.outline) for obj in sample(group, _SAMPLES)]
        if not boxes or (named and not is_obstacle) or share(map(ground.covers, boxes)) >= 0.5:
            return ""
        covers_art, meets = (
            share(map(self._art.covers, boxes)) >= 0.75,
            share(map(ground.meets, boxes)) >= 0.5,
        )
        if is_obstacle and (covers_art or meets):
            return f"it is named as an obstacle, and {'covers art' if covers_art else 'meets the ground'}"
        return "it covers art and meets the ground" if covers_art and meets else ""

    def _is_room(self, obj: MapObject) -> bool:
        """A box around much of the level holds the camera, or names a place."""
        _, _, width, height = bounds(obj.outline)
        across, down = self._layout.tile_size
        is_wide = width >= min(self._layout.columns / 2, 10) * across
        return obj.form == "rectangle" and is_wide and height >= 0.75 * self._layout.rows * down


def ways_out(roles: Roles) -> list[tuple[ObjectLayer, MapObject]]:
    """Return the objects that could be the goal, the farthest from the start first."""
    found = []
    for (layer, name), group in unclaimed_groups(roles).items():
        said = words(name) or title(layer)
        if not title(layer) & ACTORS:
            is_way = said & (WAYS_OUT | {"checkpoint"}) and not said & {"path", "patrol", "platform"}
            found += [(layer, obj) for obj in group if is_way or _leads_on(obj)]
    start_x, start_y = start_point(roles) or (0.0, 0.0)
    return sorted(
        found, key=lambda pair: -abs(pair[1].outline[0][0] - start_x) - abs(pair[1].outline[0][1] - start_y)
    )


def _leads_on(obj: MapObject) -> bool:
    stated = settings(*sources(obj))
    return any(stated.get(name) for name in ("nextlevel", "nextmap", "tolevel", "targetlevel"))


def find_goal(roles: Roles) -> None:
    """With no goal by name, take the only way out. In a world of rooms, a door just leads on."""
    verdicts = [
        *roles.of_object.values(),
        *(one for s in roles.cell_layers() for one in roles.tiles(s).values()),
    ]
    if any(one.role == GOAL and one.weight < Weight.CHOICE for one in verdicts):
        return
    ways = ways_out(roles)
    if roles.layout.neighbors:
        ways = [(layer, obj) for layer, obj in ways if "flag" in (words(called(obj)) or title(layer))]
    doors = [(layer, obj) for layer, obj in ways if "checkpoint" not in words(called(obj)) | title(layer)]
    ways = [pair for pair in ways if _leads_on(pair[1])] or doors or (ways if roles.marker else [])
    if len(ways) == 1 and not _is_shut(roles, ways[0][1]):
        roles.of_object[ways[0][1]] = Verdict(GOAL, "it is the level's only way out", Weight.SHAPE)
    elif not ways and not roles.layout.neighbors:
        painted = [s for s in roles.cell_layers() if roles.of_layer[s] == UNKNOWN and title(s) & WAYS_OUT]
        if len(painted) == 1 and _is_one_thing(roles, painted[0]):
            roles.overrule(painted[0], Verdict(GOAL, "it is the level's only way out", Weight.SHAPE))


def _is_shut(roles: Roles, obj: MapObject) -> bool:
    """A door that something opens is in the way, and one at the start is the way in."""
    said = title(*sources(obj)).union(*(words(name) for name in obj.properties))
    x, y, width, height = bounds(obj.outline)
    start, reach = start_point(roles), 2 * roles.layout.tile_size[0]
    near = (
        start and x - reach <= start[0] <= x + width + reach and y - reach <= start[1] <= y + height + reach
    )
    values = (value for _, other in roles.layout.objects() for value in other.properties.values())
    listed = (one for value in values for one in (value if isinstance(value, list) else [value]))
    is_worked = any(isinstance(one, Reference) and one == obj.id for one in listed)  # as by a lever
    return bool(near or ((said & LOCKS or is_worked) and not _leads_on(obj)))


def _is_one_thing(roles: Roles, layer: CellLayer) -> bool:
    columns = [column for column, _ in some_cells(layer)]
    start = start_point(roles)
    at_start = start and key_under(roles.layout, layer, *start)
    return bool(columns) and max(columns) - min(columns) < 4 and not at_start
