"""What shapes say against names: what is only drawn like ground, what is one-way, and where the goal is."""

from collections.abc import Collection

from .._geometry import Outline, area, encloses, middle
from .._model import CellLayer, Layout, MapLayer, MapObject, Reference
from .._values import flag
from .assignment import Roles
from .cover import Cover, sample, sample_cells, share
from .ground import LIKELIEST, GroundFinder, buries_start, depicts, is_floor
from .options import Options
from .words import (
    ACTORS,
    BESIDE_GROUND,
    COLLIDERS,
    EXITS,
    GOAL,
    LOCKS,
    LOOKS,
    ONE_WAY,
    SOLID,
    UNKNOWN,
    Decision,
    Evidence,
    flags_of,
    kind_of,
    properties_of,
    words,
    words_of,
)

_MOST_TRIED = 64  # layers, polygons or values
_FIRM = COLLIDERS | {"ground", "wall", "terrain", "moving"}
_FLOOR = Decision(None, "it is named as ground, which from above is floor")
_ONLY_EXIT = Decision(GOAL, "it is the level's only way out", Evidence.SHAPE)


def assign_roles(layout: Layout, options: Options, custom: Collection[MapObject]) -> Roles:
    """The evidence counts in this order: options and properties, then names, then shapes."""
    roles = Roles(layout, options.overrides, custom)
    if SOLID not in roles.replaced and options.top_down:
        _drop_floor_layers(roles)
        _drop_art(roles)
        _sort_top_down_tiles(roles)
        GroundFinder(roles, top_down=True).find()
    elif SOLID not in roles.replaced:
        _drop_art(roles)
        GroundFinder(roles, top_down=False).find()
        _find_slopes(roles)
        if ONE_WAY not in roles.replaced:
            _find_thin_platforms(roles)
    _find_borders(roles)
    if GOAL not in roles.replaced:
        _find_goal(roles)
    return roles


def _is_named_solid(decision: Decision) -> bool:
    return decision.role == SOLID and decision.evidence == Evidence.NAME


def _drop_floor_layers(roles: Roles) -> None:
    for layer, decision in list(roles.of_layer.items()):
        if _is_named_solid(decision) and is_floor(*layer.labels):
            roles.overrule(layer, _FLOOR)


def _sort_top_down_tiles(roles: Roles) -> None:
    """An IntGrid value may be named as floor, and a tile that has a collision shape is a wall."""
    for layer in roles.layout.cell_layers:
        decisions = roles.of_tiles(layer)
        for key, tile in layer.tiles.items():
            if layer.is_int_grid and (_is_named_solid(decisions[key]) or decisions[key] == UNKNOWN):
                if is_floor(tile) and not words_of(layer) & COLLIDERS:
                    decisions[key] = _FLOOR
            elif tile.shapes and decisions[key] in (UNKNOWN, _FLOOR) and not roles.is_art(layer):
                decisions[key] = Decision(SOLID, "its tile has a collision shape", Evidence.PROPERTY)


def _drop_art(roles: Roles) -> None:
    """Make decoration of the layers that are only named as ground, where other ground does their job."""
    named = [layer for layer in roles.layout.cell_layers if _is_only_named(roles, layer)][:_MOST_TRIED]
    if not named or len(_ground_layers(roles)) < 2:
        return
    colliders = roles.ground(_is_collider)
    for layer in named:
        if (reason := _why_art(roles, layer, colliders)) and _ground_layers(roles) - {layer}:
            roles.overrule(layer, Decision(None, reason, Evidence.SHAPE))


def _ground_layers(roles: Roles) -> set[MapLayer]:
    painted = {layer for layer in roles.layout.cell_layers if roles.tiles(layer, SOLID, ONE_WAY)}
    return {obj.layer for obj in roles.objects(SOLID, ONE_WAY)}.union(painted)


def _is_collider(layer: MapLayer, decision: Decision) -> bool:
    """Whether some ground was made to collide rather than to be seen."""
    if decision.evidence != Evidence.NAME:
        return decision.evidence == Evidence.PROPERTY
    is_painted = isinstance(layer, CellLayer) and not layer.is_int_grid and layer.visible
    return not (is_painted or any(obj.tile for obj in layer.objects[:1])) or bool(words_of(layer) & COLLIDERS)


def _is_only_named(roles: Roles, layer: CellLayer) -> bool:
    if not _is_named_solid(roles.of_layer[layer]) or _is_collider(layer, roles.of_layer[layer]):
        return False
    return {one.evidence for one in roles.of_tiles(layer).values() if one.role == SOLID} == {Evidence.NAME}


def _why_art(roles: Roles, layer: CellLayer, colliders: Cover) -> str | None:
    if layer.has_parallax:
        return "it scrolls at another speed than the ground"
    if words_of(layer) & LOOKS:
        return "it is named as a picture of ground, beside other ground"
    if buries_start(roles, layer):
        return "it would wall the start in"
    if len(layer.cells) >= roles.layout.columns * roles.layout.rows and 0 not in layer.cells:
        return "it fills the whole level"
    return "a layer of colliders lies on its art" if depicts(layer, colliders) else None


def _find_slopes(roles: Roles) -> None:
    """An IntGrid value has no shape, and authors disagree on what a "left" slope is. Its place tells."""
    for layer in [one for one in roles.layout.cell_layers if one.is_int_grid and not roles.is_art(one)]:
        decisions = roles.of_tiles(layer)
        named = [key for key, tile in layer.tiles.items() if words_of(tile) & {"slope", "ramp"}]
        ground = roles.tiles(layer, SOLID).keys() - named
        for key in named[:_MOST_TRIED]:
            is_guess = decisions[key].role == SOLID and decisions[key].evidence < Evidence.PROPERTY
            if (is_guess or decisions[key] == UNKNOWN) and (triangle := _half_toward(layer, key, ground)):
                decisions[key] = Decision(SOLID, "it is named as a slope, and leans on other ground")
                roles.slopes[layer.tiles[key]] = triangle


def _half_toward(layer: CellLayer, key: int, ground: set[int]) -> Outline:
    """Return the half of a cell that lies toward the ground."""
    cells = sample_cells(layer, {key})

    def beside(right: int, down: int) -> int:
        return sum(layer.key_at(column + right, row + down) in ground for column, row in cells)

    if beside(1, 0) == beside(-1, 0):
        return ()
    x, y = float(beside(1, 0) > beside(-1, 0)), float(beside(0, 1) >= beside(0, -1))
    return (x, y), (1 - x, y), (x, 1 - y)


def _find_thin_platforms(roles: Roles) -> None:
    """Make one-way what is only called a platform, where something else is the ground."""

    def is_platform(layer: MapLayer, decision: Decision, named: frozenset[str]) -> bool:
        if "platform" not in named and roles.of_layer[layer].role:
            named |= words_of(layer)
        is_guess = decision.evidence == Evidence.NAME or decision is LIKELIEST
        return is_guess and "platform" in named and not named & _FIRM

    tiles = {
        (layer, key): is_platform(layer, decision, words_of(tile).union(*map(words, flags_of(tile))))
        for layer in roles.layout.cell_layers
        for key, tile in layer.tiles.items()
        if (decision := roles.of_tiles(layer)[key]).role == SOLID
    }
    objects = {
        obj: is_platform(obj.layer, roles.of_object[obj], words_of(*obj.labels) | words(kind_of(obj)))
        for obj in roles.objects(SOLID)
    }
    if {*tiles.values(), *objects.values()} != {True, False}:
        return
    for layer in roles.layout.cell_layers:
        keys = {key for key in layer.tiles if tiles.get((layer, key))}
        if keys and ((layer.is_int_grid and not roles.of_layer[layer].role) or _is_thin(layer, keys)):
            roles.of_tiles(layer).update(dict.fromkeys(keys, BESIDE_GROUND))
    for holder in roles.layout.layers:
        group = [obj for obj in holder.objects if objects.get(obj)]
        if share(_is_slab(obj, roles.layout.tile_size[1]) for obj in sample(group)) >= 0.6:
            roles.of_object.update(dict.fromkeys(group, BESIDE_GROUND))


def _is_thin(layer: CellLayer, keys: set[int]) -> bool:
    """Platforms that are mostly several tiles thick are the ground itself."""
    return share(layer.key_at(column, row - 1) in keys for column, row in sample_cells(layer, keys)) < 0.4


def _is_slab(obj: MapObject, tile_height: int) -> bool:
    _, _, width, height = obj.box
    is_flat = height <= max(1.25 * tile_height, width / 3)
    return is_flat and flag(properties_of(*obj.labels).get("oneway", True))


def _find_borders(roles: Roles) -> None:
    """A polygon that fills most of the level, with the start or other ground inside, is only its border."""
    solids, half = list(roles.objects(SOLID)), roles.layout.width * roles.layout.height / 2
    for border in [obj for obj in solids if obj.form == "polygon" and area(obj.outline) > half][:_MOST_TRIED]:
        others = [middle(obj.box) for obj in sample(solids, 12) if obj is not border]
        points = [roles.start] if roles.start else others
        if points and all(encloses(border.outline, point) for point in points):
            roles.hollow.add(border)


def _find_goal(roles: Roles) -> None:
    """With no goal by name, take the only way out. In a world of rooms, a door just leads on."""
    of_tiles = (one for layer in roles.layout.cell_layers for one in roles.of_tiles(layer).values())
    decisions = [*roles.of_object.values(), *of_tiles]
    if any(one.role == GOAL and one.evidence < Evidence.OPTION for one in decisions):
        return
    found = exits(roles)
    if roles.layout.is_room:
        found = [obj for obj in found if "flag" in (words(kind_of(obj)) or words_of(obj.layer))]
    doors = [obj for obj in found if "checkpoint" not in words(kind_of(obj)) | words_of(obj.layer)]
    found = list(filter(_leads_on, found)) or doors or (found if roles.marker else [])
    if len(found) == 1 and not _is_shut(roles, found[0]):
        roles.of_object[found[0]] = _ONLY_EXIT
    elif not found and not roles.layout.is_room and len(painted := painted_exits(roles)) == 1:
        columns = [column for column, _ in sample_cells(painted[0])]
        is_one_thing = columns and max(columns) - min(columns) < 4
        if is_one_thing and not (roles.start and painted[0].key_under(*roles.start)):
            roles.overrule(painted[0], _ONLY_EXIT)


def exits(roles: Roles) -> list[MapObject]:
    """Return the objects without a role that could be the goal."""
    found = []
    for (layer, name), group in roles.unassigned().items():
        said = words(name) or words_of(layer)
        if not words_of(layer) & ACTORS:
            is_exit = said & (EXITS | {"checkpoint"}) and not said & {"path", "patrol", "platform"}
            found += [obj for obj in group if is_exit or _leads_on(obj)]
    return found


def painted_exits(roles: Roles) -> list[CellLayer]:
    return [s for s in roles.layout.cell_layers if roles.of_layer[s] == UNKNOWN and words_of(s) & EXITS]


def _leads_on(obj: MapObject) -> bool:
    stated = properties_of(*obj.labels)
    texts = (text for text in (obj.name, *stated.values()) if isinstance(text, str))
    names_a_map = any(text.lower().endswith((".tmx", ".tmj")) for text in texts)
    return names_a_map or any(stated.get(name) for name in ("nextlevel", "nextmap", "tolevel", "targetlevel"))


def _is_shut(roles: Roles, obj: MapObject) -> bool:
    """A door that something opens is in the way, and one at the start is the way in."""
    (x, y, width, height), start, reach = obj.box, roles.start, 2 * roles.layout.tile_size[0]
    if start and x - reach <= start[0] <= x + width + reach and y - reach <= start[1] <= y + height + reach:
        return True
    is_locked = words_of(*obj.labels).union(*map(words, obj.properties)) & LOCKS
    values = (value for other in roles.layout.objects for value in other.properties.values())
    listed = (one for value in values for one in (value if isinstance(value, list) else [value]))
    is_worked = any(isinstance(one, Reference) and one == obj.id for one in listed)  # as by a lever
    return bool(is_locked or is_worked) and not _leads_on(obj)
