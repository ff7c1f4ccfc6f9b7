"""What looks wrong with a level as it was understood, each with the flag that would mend it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ...components.tilemap import TileMap
from .._model import CellLayer, Layer, MapObject, ObjectLayer
from ..roles.assignment import Roles
from ..roles.choices import AN_OPTION
from ..roles.cover import Cover, center, key_under, share, some_cells
from ..roles.goals import lone_things, painted_ways, ways_out
from ..roles.unclaimed import AREA_FORMS, Groups, may_be_solid, unclaimed_groups
from ..roles.verdicts import UNKNOWN, Weight
from ..roles.weighing import solid_cover
from ..roles.words import GOAL, MOVING, ONE_WAY, SOLID, called, stated_solid, words
from .floor_space import FloorSpace
from .footing import Footing

_MOST_NAMED = 6
_MOST_WEIGHED = 64  # layers
_FEW_KINDS = 4  # of tile
_CRAMPED = 4  # cells
_WAYS = {"amplitude", "distance", "range", "offset", "target", "direction", "path", "travel", "dx", "dy"}


def flag(option: str, name: str) -> str:
    """Return an option as it is typed, in quotes that any shell takes."""
    is_plain = re.fullmatch(r"[\w+:/.,-]+", name)
    return f"--{option} {name}" if is_plain else '--{} "{}"'.format(option, re.sub(r'["$`\\!%]', " ", name))


def find_doubts(
    roles: Roles, footing: Footing, start: tuple[int, int], has_goal: bool, has_lifts: bool
) -> list[str]:
    groups = unclaimed_groups(roles)
    found = [
        f"{source} names {name!r}, which this level does not have."
        for source, name in roles.chosen.unmatched
        if source != AN_OPTION
    ]
    found += [f"{text} If that is wrong, use {flag(option, name)}." for text, option, name in roles.doubts]
    if not solid_cover(roles) and isinstance(footing, FloorSpace):
        found.append(
            f"The level has no walls. If it should have some, name them with {flag('solid', 'NAME')}."
        )
    elif not solid_cover(roles) and not has_lifts:
        found.append(_no_ground(roles))
    else:
        found += _bad_start(roles, footing, *start, has_lifts)
        found += [
            *_unused_objects(groups),
            *_unused_tiles(roles),
            *_odd_ground(roles),
            *_unread_ways(roles),
            *_other_start(roles, groups),
        ]
    if not has_goal and GOAL not in roles.replaced and not roles.layout.is_room:
        found.append(_no_goal(roles))
    return list(dict.fromkeys(found))


def _no_ground(roles: Roles) -> str:
    layout = roles.layout
    filled = [s for s in roles.of_layer if getattr(s, "placed_tiles", None) or getattr(s, "objects", None)]
    likeliest = sorted(filled, key=lambda layer: (not may_be_solid(layer), not isinstance(layer, CellLayer)))
    mends = [f"name its ground with {flag('solid', likeliest[0].name if likeliest else 'LAYER')}"]
    if others := [name for name in layout.levels if name != layout.name]:
        mends.insert(len(filled), f"choose another with {flag('level', others[0])}")
    return f"The level has no ground, so the player falls for ever: {', or '.join(mends)}."


def _bad_start(roles: Roles, footing: Footing, x: int, y: int, has_lifts: bool) -> Iterator[str]:
    width, height = footing.size
    if y < footing.tiles.bounds[1] and roles.marker is None and footing.leftmost_ground() == (x, y):
        yield "The start is on top of the level. Use --top-down if it is seen from above, or --spawn X,Y."
        return
    if footing.hits(x, y, "solid") or _is_cramped(footing.tiles, x + width / 2, y + height / 2):
        trouble = "is walled in"
    elif footing.hits(x, y, "hazard"):
        trouble = "is in a hazard"
    elif not (has_lifts or roles.layout.neighbors or footing.has_floor_under(x, y)):
        trouble = "has no ground under it"
    else:
        return
    safe = footing.leftmost_ground()
    mends = [
        flag("spawn", f"{safe[0] + width // 2},{safe[1] + height}" if safe and safe != (x, y) else "X,Y")
    ]
    for layer in roles.cell_layers():
        if key_under(roles.layout, layer, x + width / 2, y + height / 2) in roles.of_tiles(layer, (SOLID,)):
            mends.append(f"or, if that layer is only art, {flag('decoration', layer.name)}")
    yield f"The start at {x}, {y} {trouble}. Use {' '.join(mends[:2])}."


def _other_start(roles: Roles, groups: Groups) -> Iterator[str]:
    for name in [name for _, name in groups if words(name) & {"checkpoint", "entrance", "respawn"}][:1]:
        if roles.marker is None and roles.spawn_cell() is None:
            yield f"Nothing marks the start. If it is at {name!r}, use {flag('spawn', name)}."


def _unread_ways(roles: Roles) -> Iterator[str]:
    """A game may say where a platform goes in words of its own."""
    for layer, obj, _ in roles.objects((MOVING,)):
        if unread := [name for name in obj.properties if words(name) & _WAYS and not obj.route]:
            name = called(obj) or layer.name
            mend = flag("solid", f"+{name}")
            yield f"{name!r} moves by its shape, as {unread[0]!r} is not read. To hold it still, add {mend}."


def _is_cramped(tiles: TileMap, x: float, y: float) -> bool:
    reached = [tiles.cell_at(x, y)]
    for column, row in reached:  # grows as it goes
        around = (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)
        reached += [cell for cell in around if cell not in reached and not Footing.is_wall(tiles[cell])]
        if len(reached) > _CRAMPED:
            return False
    return True


def _no_goal(roles: Roles) -> str:
    for layer, obj in (ways_out(roles) or lone_things(roles))[:1]:
        name = called(obj) or layer.name
        is_alone = (
            sum((called(other) or holder.name) == name for holder, other in roles.layout.objects()) == 1
        )
        mend = flag("goal", name if is_alone else f"object:{obj.id}")
        return f"The level has no goal. If {name!r} is the way out, use {mend}."
    for name in [one.name for one in painted_ways(roles) if one.filled][:1]:
        return f"The level has no goal. If {name!r} is the way out, use {flag('goal', name)}."
    return "The level has no goal. If it should have one, name an object or a layer with --goal NAME."


def _unused_objects(groups: Groups) -> Iterator[str]:
    things = []
    for (layer, name), group in groups.items():
        areas = [obj for obj in group if obj.form in AREA_FORMS or obj.placed_tile]
        if not areas or not may_be_solid(layer, name):
            continue
        if name:
            things.append(name)
            continue
        what = (
            "tile objects"
            if areas[0].placed_tile
            else "rectangles"
            if areas[0].form == "rectangle"
            else "shapes"
        )
        mend = _adding(layer, areas)
        yield f"The {what} of the layer {layer.name!r} have no role. If they are ground, add {mend}."
    if things := list(dict.fromkeys(things)):
        yield _without_role("objects", things)


def _without_role(what: str, names: Sequence[str]) -> str:
    listed = ", ".join(map(repr, names[:_MOST_NAMED])) + " and more" * (len(names) > _MOST_NAMED)
    example = flag("solid", f"+{names[0]}")
    return f"These {what} have no role: {listed}. Add {example}, or likewise --hazard, --coin or --goal."


def _adding(layer: ObjectLayer, group: Sequence[MapObject]) -> str:
    if layer.name and (len(group) == len(layer.objects) or len(group) > _MOST_NAMED):
        return flag("solid", f"+{layer.name}")
    return " ".join(flag("solid", f"+object:{obj.id}") for obj in group[:_MOST_NAMED])


def _unused_tiles(roles: Roles) -> Iterator[str]:
    layers = roles.cell_layers()
    ground = {s.placed_tiles[key].tile for s in layers for key in roles.of_tiles(s, (SOLID, ONE_WAY))}
    cover, pieces = solid_cover(roles), []
    for layer in [s for s in layers if _is_open(roles, s)][:_MOST_WEIGHED]:
        unknown = {
            key: layer.placed_tiles[key].tile for key, one in roles.tiles(layer).items() if one == UNKNOWN
        }
        if layer.named_values:
            for value in list(unknown.values())[:_MOST_NAMED]:
                name = f"{layer.name}/{value.name}"
                mend = flag("solid", f"+{name}")
                yield f"The IntGrid value {name!r} has no role. If it is ground, add {mend}."
            continue
        cells = some_cells(layer)
        alike = {key for key, tile in unknown.items() if tile in ground or tile.shapes or stated_solid(tile)}
        is_alike = share(layer.key_at(*cell) in alike for cell in cells) >= 0.5 or not layer.visible
        if (
            unknown
            and is_alike
            and share(center(roles.layout, layer, *cell) in cover for cell in cells) < 0.5
        ):
            mend = flag("solid", f"+{layer.name}")
            yield f"The layer {layer.name!r} looks like ground, but has no role. If it is ground, add {mend}."
        elif unknown and layer.name and _is_pieces(roles, layer, cover):
            pieces.append(layer.name)
    if pieces:
        yield _without_role("layers", list(dict.fromkeys(pieces)))


def _is_pieces(roles: Roles, layer: CellLayer, ground: Cover) -> bool:
    """A few kinds of tile, set about in the open, are more often a game's pieces than its scenery."""
    cells = some_cells(layer)
    is_few = len({placed.tile for placed in layer.placed_tiles.values()}) <= _FEW_KINDS
    is_sparse = 10 * layer.filled < roles.layout.columns * roles.layout.rows
    return (
        is_few and is_sparse and share(center(roles.layout, layer, *cell) in ground for cell in cells) < 0.5
    )


def _odd_ground(roles: Roles) -> Iterator[str]:
    """Some ground is solid only for its layer's name, and is unlike the rest."""
    guessed = [s for s in roles.cell_layers() if _is_guessed_ground(roles, s)][:_MOST_WEIGHED]
    main = max(guessed, key=lambda layer: layer.filled, default=None)
    for layer in guessed:
        verdicts, odd = roles.tiles(layer), []
        if layer.named_values:
            commonest = [key for key, _ in Counter(filter(None, layer.cells)).most_common()]
            solid = [key for key in commonest if verdicts[key].role == SOLID]
            lesser = [key for key in solid[1:] if verdicts[key] is roles.of_layer[layer]]
            odd = [f"{layer.name}/{layer.placed_tiles[key].tile.name}" for key in lesser]
        elif main and layer is not main and _is_strewn(roles, layer, main):
            odd = [layer.name]
        for name in odd[:_MOST_NAMED]:
            mend = f"{flag('hazard', f'+{name}')} or {flag('decoration', name)}"
            yield f"{name!r} is solid, but is unlike the other ground. If that is wrong, add {mend}."


def _is_guessed_ground(roles: Roles, layer: CellLayer) -> bool:
    role, _, weight = roles.of_layer[layer]
    return role == SOLID and weight < Weight.MARK and bool(layer.placed_tiles)


def _is_strewn(roles: Roles, layer: CellLayer, main: CellLayer) -> bool:
    """Whether a layer's tiles are its own, and lie low on the ground, as spikes do."""
    own, others = ({placed.tile for placed in one.placed_tiles.values()} for one in (layer, main))
    ground = Cover(roles.layout, [(main, main.placed_tiles)])
    points = [center(roles.layout, layer, *cell) for cell in some_cells(layer)]
    return not own & others and share(at not in ground and ground.holds(at, 2) for at in points) >= 0.4


def _is_open(roles: Roles, layer: Layer) -> bool:
    return roles.of_layer[layer] == UNKNOWN and may_be_solid(layer)
