"""What `describe` says of a level: its contents, the reason for each role, and what looks wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ._model import CellLayer, Layout, MapLayer, MapObject
from .assembly.entities import Pickup
from .assembly.placement import Place, Placement, TopDownPlacement
from .roles.assignment import Roles
from .roles.cover import Cover, sample_cells, share
from .roles.ground import AREA_FORMS, may_be_solid
from .roles.options import SETTINGS_FILE, as_flag
from .roles.shapes import exits, painted_exits
from .roles.words import (
    COIN,
    GOAL,
    MOVING,
    ONE_WAY,
    PICKUPS,
    SOLID,
    SPAWN,
    TERRAIN,
    UNKNOWN,
    Decision,
    Evidence,
    keyword_role,
    kind_of,
    solid_property,
    words,
)

_LISTED = (*TERRAIN, *PICKUPS)
_MOST_NAMED = 6
_MOST_TRIED = 64  # layers
_FEW_KINDS = 4  # of tile
_WAYS = {"amplitude", "distance", "range", "offset", "target", "direction", "path", "travel", "dx", "dy"}


def describe_contents(layout: Layout) -> dict[str, Any]:
    filled: dict[str, int] = {}
    auto_tiles = _auto_tiles(layout)
    for layer in layout.cell_layers:
        if layer not in auto_tiles:
            filled[layer.name] = filled.get(layer.name, 0) + layer.filled
    return {
        **({"level": layout.name, "levels": list(layout.levels)} if layout.levels else {}),
        "width": layout.columns,
        "height": layout.rows,
        "tile_width": layout.tile_size[0],
        "tile_height": layout.tile_size[1],
        "layers": filled,
        "objects": sum(not obj.layer.derived for obj in layout.objects),
    }


def _auto_tiles(layout: Layout) -> set[MapLayer]:
    """An IntGrid is described by its values, and not by the tiles that depict them."""
    grids = {layer.name for layer in layout.cell_layers if layer.is_int_grid}
    return {layer for layer in layout.layers if layer.derived and layer.name in grids}


def describe_roles(roles: Roles, pickups: Sequence[Pickup]) -> dict[str, Any]:
    held = {(obj.layer, role) for obj, role in roles.objects(*_LISTED).items()}
    held |= {(s, role) for s in roles.layout.cell_layers for role in roles.tiles(s, *_LISTED).values()}
    counts: Counter[tuple[str, str | None, str]] = Counter()  # of cells or objects
    auto_tiles = _auto_tiles(roles.layout)
    for layer in roles.of_layer:
        for name, (role, reason, _), count in _members(roles, layer):
            if role or layer not in auto_tiles:
                counts[f"{layer.name}/{name}" if name else layer.name, role, reason] += count
    facts: dict[str, Any] = {}
    for role in _LISTED:
        facts[role] = list(dict.fromkeys(layer.name for layer in roles.of_layer if (layer, role) in held))
    for grid in (layer for layer in roles.layout.cell_layers if layer.is_int_grid):
        values, found = facts.setdefault("values", {}), roles.tiles(grid, *_LISTED)
        values.update({f"{grid.name}/{grid.tiles[key].name}": found.get(key) for key in sorted(grid.tiles)})
    goals = [(one.box, one.obj.path if one.obj else one.layer.name) for one in pickups if one.role == GOAL]
    parts = [
        {"part": part, "count": count, "role": role, "reason": reason or "nothing says what it is for"}
        for (part, role, reason), count in counts.items()
    ]
    return facts | {
        "coins": len(pickups) - len(goals),
        "goals": [{"x": x, "y": y, "width": w, "height": h, "source": name} for (x, y, w, h), name in goals],
        "reasons": [part for part in parts if part["role"]],
        "unused": [part for part in parts if not part["role"]],
    }


def _members(roles: Roles, layer: MapLayer) -> Iterator[tuple[str, Decision, int]]:
    """Yield the name, the decision and the number of each of a layer's objects and kinds of tile."""
    if layer.is_empty:
        yield "", Decision(None, "it is empty"), 0
    yield from ((kind_of(obj), roles.of_object[obj], 1) for obj in layer.objects if obj is not roles.marker)
    if roles.marker and roles.marker.layer is layer:
        yield kind_of(roles.marker), Decision(SPAWN, "it is named or marked as the player's start"), 1
    if isinstance(layer, CellLayer):
        counts = Counter(layer.cells)
        for key, decision in roles.of_tiles(layer).items():
            yield layer.tiles[key].name or layer.tiles[key].kind, decision, counts[key]


def find_warnings(roles: Roles, placement: Placement, start: Place, has_goal: bool) -> list[str]:
    """Each comes with the flag that would mend it."""
    lacked = [name for source, name in roles.unmatched if source == SETTINGS_FILE]
    found = [f"{SETTINGS_FILE} names {name!r}, which this level does not have." for name in lacked]
    found += roles.warnings
    ground = roles.ground()
    if not ground and isinstance(placement, TopDownPlacement):
        found.append("The level has no walls. If it should have some, name them with --solid NAME.")
    elif not ground and not roles.objects(MOVING):
        found.append(_no_ground(roles))
    else:
        found += _bad_start(roles, placement, *start)
        found += [*_unused_objects(roles), *_unused_tiles(roles, ground), *_odd_ground(roles)]
        found += [*_unread_ways(roles), *_other_start(roles)]
    if not has_goal and GOAL not in roles.replaced and not roles.layout.is_room:
        found.append(_no_goal(roles))
    return list(dict.fromkeys(found))


def _add_solid(name: str) -> str:
    return as_flag("solid", f"+{name}")


def _no_ground(roles: Roles) -> str:
    filled = [layer for layer in roles.of_layer if not layer.is_empty]
    likeliest = sorted(filled, key=lambda layer: (not may_be_solid(layer), not isinstance(layer, CellLayer)))
    mends = [f"name its ground with {as_flag('solid', likeliest[0].name if likeliest else 'LAYER')}"]
    if others := [name for name in roles.layout.levels if name != roles.layout.name]:
        mends.insert(len(filled), f"choose another with {as_flag('level', others[0])}")
    return f"The level has no ground, so the player falls for ever: {', or '.join(mends)}."


def _bad_start(roles: Roles, placement: Placement, x: int, y: int) -> Iterator[str]:
    width, height = placement.size
    if y < placement.tiles.bounds[1] and roles.marker is None and placement.default_start() == (x, y):
        yield "The start is on top of the level. Use --top-down if it is seen from above, or --spawn X,Y."
        return
    if placement.is_walled_in(x, y):
        trouble = "is walled in"
    elif placement.hits(x, y, "hazard"):
        trouble = "is in a hazard"
    elif not (roles.objects(MOVING) or roles.layout.neighbors or placement.has_floor_under(x, y)):
        trouble = "has no ground under it"
    else:
        return
    safe = placement.default_start()
    feet = f"{safe[0] + width // 2},{safe[1] + height}" if safe and safe != (x, y) else "X,Y"
    mend = as_flag("spawn", feet)
    for layer in roles.layout.cell_layers:
        if layer.key_under(x + width / 2, y + height / 2) in roles.tiles(layer, SOLID):
            mend += f" or, if that layer is only art, {as_flag('decoration', layer.name)}"
            break
    yield f"The start at {x}, {y} {trouble}. Use {mend}."


def _other_start(roles: Roles) -> Iterator[str]:
    names = [name for _, name in roles.unassigned() if words(name) & {"checkpoint", "entrance", "respawn"}]
    if names and roles.marker is None and roles.spawn_cell() is None:
        yield f"Nothing marks the start. If it is at {names[0]!r}, use {as_flag('spawn', names[0])}."


def _unread_ways(roles: Roles) -> Iterator[str]:
    """A game may say where a platform goes in words of its own."""
    for obj in roles.objects(MOVING):
        if unread := [name for name in obj.properties if words(name) & _WAYS and not obj.route]:
            name = kind_of(obj) or obj.layer.name
            mend = _add_solid(name)
            yield f"{name!r} moves by its shape, as {unread[0]!r} is not read. To hold it still, add {mend}."


def _no_goal(roles: Roles) -> str:
    if candidates := exits(roles) or _one_of_a_kind(roles):
        x, y = roles.start or (0.0, 0.0)
        obj = max(candidates, key=lambda obj: abs(obj.outline[0][0] - x) + abs(obj.outline[0][1] - y))
        name = kind_of(obj) or obj.layer.name
        is_alone = sum((kind_of(other) or other.layer.name) == name for other in roles.layout.objects) == 1
        mend = as_flag("goal", name if is_alone else f"object:{obj.id}")
    elif painted := [layer.name for layer in painted_exits(roles) if layer.filled]:
        name, mend = painted[0], as_flag("goal", painted[0])
    else:
        return "The level has no goal. If it should have one, name an object or a layer with --goal NAME."
    return f"The level has no goal. If {name!r} is the way out, use {mend}."


def _one_of_a_kind(roles: Roles) -> list[MapObject]:
    """Return the coins and the objects without a role that are the only ones of their kind."""
    groups = roles.unassigned()
    for obj in roles.objects(COIN):
        groups.setdefault((obj.layer, kind_of(obj)), []).append(obj)
    lone = [group[0] for key, group in groups.items() if len(group) == 1 and may_be_solid(*key)]
    return [obj for obj in lone if kind_of(obj) and not keyword_role(obj)]


def _unused_objects(roles: Roles) -> Iterator[str]:
    names = []
    for (layer, name), group in roles.unassigned().items():
        areas = [obj for obj in group if obj.form in AREA_FORMS or obj.tile]
        if not areas or not may_be_solid(layer, name):
            continue
        if name:
            names.append(name)
            continue
        what = {"tile": "tile objects", "rectangle": "rectangles"}.get(areas[0].form, "shapes")
        if layer.name and (len(areas) == len(layer.objects) or len(areas) > _MOST_NAMED):
            mend = _add_solid(layer.name)
        else:
            mend = " ".join(_add_solid(f"object:{obj.id}") for obj in areas[:_MOST_NAMED])
        yield f"The {what} of the layer {layer.name!r} have no role. If they are ground, add {mend}."
    yield from _without_role("objects", names)


def _without_role(what: str, names: list[str]) -> Iterator[str]:
    if names := list(dict.fromkeys(names)):
        listed = ", ".join(map(repr, names[:_MOST_NAMED])) + " and more" * (len(names) > _MOST_NAMED)
        mend = _add_solid(names[0])
        yield f"These {what} have no role: {listed}. Add {mend}, or likewise --hazard, --coin or --goal."


def _unused_tiles(roles: Roles, ground: Cover) -> Iterator[str]:
    layout, layers, pieces = roles.layout, roles.layout.cell_layers, []
    bricks = {layer.tiles[key] for layer in layers for key in roles.tiles(layer, SOLID, ONE_WAY)}
    for layer in [s for s in layers if roles.of_layer[s] == UNKNOWN and may_be_solid(s)][:_MOST_TRIED]:
        unknown = {key: layer.tiles[key] for key, one in roles.of_tiles(layer).items() if one == UNKNOWN}
        if layer.is_int_grid:
            for name in [f"{layer.name}/{value.name}" for value in unknown.values()][:_MOST_NAMED]:
                yield f"The IntGrid value {name!r} has no role. If it is ground, add {_add_solid(name)}."
            continue
        if not unknown or ground.share_of(layer) >= 0.5:
            continue
        alike = {key for key, one in unknown.items() if one in bricks or one.shapes or solid_property(one)}
        is_few = len(set(layer.tiles.values())) <= _FEW_KINDS
        if not layer.visible or share(layer.key_at(*cell) in alike for cell in sample_cells(layer)) >= 0.5:
            mend = _add_solid(layer.name)
            yield f"The layer {layer.name!r} looks like ground, but has no role. If it is ground, add {mend}."
        elif layer.name and is_few and 10 * layer.filled < layout.columns * layout.rows:
            # A few kinds of tile, set about in the open, are more often a game's pieces than its scenery.
            pieces.append(layer.name)
    yield from _without_role("layers", pieces)


def _odd_ground(roles: Roles) -> Iterator[str]:
    """Some ground is solid only for its layer's name, and is unlike the rest."""
    solid = [s for s in roles.layout.cell_layers if s.tiles and roles.of_layer[s].role == SOLID]
    guessed = [layer for layer in solid if roles.of_layer[layer].evidence < Evidence.PROPERTY][:_MOST_TRIED]
    main = max(guessed, key=lambda layer: layer.filled, default=None)
    for layer in guessed:
        decisions, odd = roles.of_tiles(layer), []
        if layer.is_int_grid:
            commonest = [key for key, _ in Counter(filter(None, layer.cells)).most_common()]
            lesser = [key for key in commonest if decisions[key].role == SOLID][1:]
            lesser = [key for key in lesser if decisions[key] is roles.of_layer[layer]]
            odd = [f"{layer.name}/{layer.tiles[key].name}" for key in lesser]
        elif main and layer is not main and _is_strewn(roles.layout, layer, main):
            odd = [layer.name]
        for name in odd[:_MOST_NAMED]:
            mend = f"{as_flag('hazard', f'+{name}')} or {as_flag('decoration', name)}"
            yield f"{name!r} is solid, but is unlike the other ground. If that is wrong, add {mend}."


def _is_strewn(layout: Layout, layer: CellLayer, main: CellLayer) -> bool:
    """Whether a layer's tiles are its own, and lie low on the ground, as spikes do."""
    ground, points = Cover(layout, {main: main.tiles}), [layer.center(*cell) for cell in sample_cells(layer)]
    is_own = set(layer.tiles.values()).isdisjoint(main.tiles.values())
    return is_own and share(point not in ground and ground.holds(point, 2) for point in points) >= 0.4
