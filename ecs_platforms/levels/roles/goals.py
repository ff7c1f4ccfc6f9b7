"""Finding a goal among the parts that no name or property has spoken for."""

from .._geometry import bounds
from .._model import CellLayer, MapObject, ObjectLayer, Reference
from .assignment import Roles
from .cover import key_under, some_cells
from .unclaimed import may_be_solid, unclaimed_groups
from .verdicts import UNKNOWN, Verdict, Weight
from .weighing import start_point
from .words import (
    ACTORS,
    COIN,
    GOAL,
    LOCKS,
    WAYS_OUT,
    called,
    marked_role,
    settings,
    sources,
    title,
    words,
)


def ways_out(roles: Roles) -> list[tuple[ObjectLayer, MapObject]]:
    """Return the objects that could be the goal, the farthest from the start first."""
    found = []
    for (layer, name), group in unclaimed_groups(roles).items():
        said = words(name) or title(layer)
        if not title(layer) & ACTORS:
            is_way = said & (WAYS_OUT | {"checkpoint"}) and not said & {"path", "patrol", "platform"}
            found += [(layer, obj) for obj in group if is_way or _leads_on(obj)]
    return _farthest_first(roles, found)


def painted_ways(roles: Roles) -> list[CellLayer]:
    return [s for s in roles.cell_layers() if roles.of_layer[s] == UNKNOWN and title(s) & WAYS_OUT]


def lone_things(roles: Roles) -> list[tuple[ObjectLayer, MapObject]]:
    """Return the coins and the things without a role that are the only ones of their kind."""
    groups = unclaimed_groups(roles)
    for layer, obj, _ in roles.objects((COIN,)):
        groups.setdefault((layer, called(obj)), []).append(obj)
    lone = [(s, group[0]) for (s, name), group in groups.items() if len(group) == 1 and may_be_solid(s, name)]
    return _farthest_first(
        roles, [(layer, obj) for layer, obj in lone if called(obj) and not marked_role(obj)]
    )


def _farthest_first(
    roles: Roles, found: list[tuple[ObjectLayer, MapObject]]
) -> list[tuple[ObjectLayer, MapObject]]:
    start_x, start_y = start_point(roles) or (0.0, 0.0)
    return sorted(
        found, key=lambda pair: -abs(pair[1].outline[0][0] - start_x) - abs(pair[1].outline[0][1] - start_y)
    )


def _leads_on(obj: MapObject) -> bool:
    stated = settings(*sources(obj))
    texts = (text for text in (obj.name, *stated.values()) if isinstance(text, str))
    names_a_map = any(text.lower().endswith((".tmx", ".tmj")) for text in texts)
    return names_a_map or any(stated.get(name) for name in ("nextlevel", "nextmap", "tolevel", "targetlevel"))


def find_goal(roles: Roles) -> None:
    """With no goal by name, take the only way out. In a world of rooms, a door just leads on."""
    verdicts = [
        *roles.of_object.values(),
        *(one for s in roles.cell_layers() for one in roles.tiles(s).values()),
    ]
    if any(one.role == GOAL and one.weight < Weight.CHOICE for one in verdicts):
        return
    ways = ways_out(roles)
    if roles.layout.is_room:
        ways = [(layer, obj) for layer, obj in ways if "flag" in (words(called(obj)) or title(layer))]
    doors = [(layer, obj) for layer, obj in ways if "checkpoint" not in words(called(obj)) | title(layer)]
    ways = [pair for pair in ways if _leads_on(pair[1])] or doors or (ways if roles.marker else [])
    if len(ways) == 1 and not _is_shut(roles, ways[0][1]):
        roles.of_object[ways[0][1]] = Verdict(GOAL, "it is the level's only way out", Weight.SHAPE)
    elif not ways and not roles.layout.is_room:
        painted = painted_ways(roles)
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
