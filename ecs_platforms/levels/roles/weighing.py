"""Weighing names against shapes: which layer is the real ground, and what is only drawn like it."""

from collections.abc import Callable

from .._geometry import bounds
from .._model import CellLayer, Layer, MapObject, ObjectLayer, Point, TileKind
from .._values import flag
from .assignment import Roles
from .cover import Cover, center, key_under, sample, share, some_cells
from .names import BESIDE_GROUND, LIKELIEST
from .verdicts import Verdict, Weight
from .words import COLLIDERS, LOOKS, ONE_WAY, SOLID, called, settings, sources, switches, title, words

_FRINGE = 3  # cells by which art may reach above or below what collides for it
_MOST_WEIGHED = 64  # layers


def solid_cover(roles: Roles, wanted: Callable[[Layer, Verdict], bool] = lambda *_: True) -> Cover:
    """Return the ground, or the part of it whose layer and verdict are `wanted`."""
    floors = SOLID, ONE_WAY
    tiles = [
        (layer, {key for key, one in roles.tiles(layer).items() if one.role in floors and wanted(layer, one)})
        for layer in roles.cell_layers()
    ]
    objects = [obj for layer, obj, _ in roles.objects(floors) if wanted(layer, roles.of_object[obj])]
    return Cover(roles.layout, tiles, objects)


def start_point(roles: Roles) -> Point | None:
    """Return a point within the player, where an object starts it."""
    if roles.marker is None:
        return None
    x, y, width, height = bounds(roles.marker[1].outline)
    return x + width / 2, y + min(height / 2, height - roles.layout.tile_size[1] / 2)


def walls_in(roles: Roles, layer: CellLayer) -> bool:
    """Whether a layer's tiles lie on the start and all around it."""
    if (start := start_point(roles)) is None:
        return False
    (x, y), (width, height) = start, roles.layout.tile_size
    around = (x, y), (x - width, y), (x + width, y), (x, y - height)
    return all(key_under(roles.layout, layer, *point) for point in around)


def drop_art(roles: Roles) -> None:
    """Make decoration of the layers that are only named as ground, where other ground does their job."""
    named = [layer for layer in roles.cell_layers() if _is_only_named(roles, layer)][:_MOST_WEIGHED]
    if not named or sum(bool(_holds_ground(roles, layer)) for layer in roles.of_layer) < 2:
        return
    colliders = solid_cover(roles, _is_collider)
    for layer in named:
        if not any(other is not layer and _holds_ground(roles, other) for other in roles.of_layer):
            return
        if reason := _why_art(roles, layer, colliders):
            roles.overrule(layer, Verdict(None, reason, Weight.SHAPE))


def _holds_ground(roles: Roles, layer: Layer) -> bool:
    if isinstance(layer, CellLayer):
        return bool(roles.of_tiles(layer, (SOLID, ONE_WAY)))
    objects = layer.objects if isinstance(layer, ObjectLayer) else ()
    return any(roles.of_object[obj].role in (SOLID, ONE_WAY) for obj in objects)


def _is_collider(layer: Layer, verdict: Verdict) -> bool:
    """Whether some ground was made to collide rather than to be seen."""
    if verdict.weight != Weight.NAME:
        return verdict.weight == Weight.MARK
    drawn = isinstance(layer, CellLayer) and not layer.named_values and layer.visible
    if isinstance(layer, ObjectLayer):
        drawn = any(obj.placed_tile for obj in layer.objects[:1])
    return not drawn or bool(title(layer) & COLLIDERS)


def _is_only_named(roles: Roles, layer: CellLayer) -> bool:
    verdict = roles.of_layer[layer]
    if verdict.role != SOLID or verdict.weight != Weight.NAME or _is_collider(layer, verdict):
        return False
    floors = [one for one in roles.tiles(layer).values() if one.role == SOLID]
    return bool(floors) and all(one.weight == Weight.NAME for one in floors)


def _why_art(roles: Roles, layer: CellLayer, colliders: Cover) -> str | None:
    if tuple(layer.parallax) != (1, 1):
        return "it scrolls at another speed than the ground"
    if title(layer) & LOOKS:
        return "it is named as a picture of ground, beside other ground"
    if walls_in(roles, layer):
        return "it would wall the start in"
    if len(layer.cells) >= roles.layout.columns * roles.layout.rows and 0 not in layer.cells:
        return "it fills the whole level"
    if colliders and is_backed(roles, layer, colliders):
        return "a layer of colliders lies on its art"
    return None


def is_backed(roles: Roles, layer: CellLayer, ground: Cover) -> bool:
    """Whether most of a layer's art is a picture of some ground, give or take a fringe."""

    def backed(column: int, row: int) -> bool:
        for step in (-1, 1):
            for near in range(row, row + step * (_FRINGE + 1), step):
                if not layer.key_at(column, near):
                    break
                x, y = center(roles.layout, layer, column, near)
                if (x, y) in ground or (x, y - roles.layout.grid_of(layer)[1] * 0.45) in ground:
                    return True
        return False

    return share(backed(*cell) for cell in some_cells(layer)) >= 0.6


def thin_platforms(roles: Roles) -> None:
    """Make one-way what is only called a platform, where something else is the ground."""

    def is_platform(layer: Layer, verdict: Verdict, named: frozenset[str]) -> bool:
        named = named if "platform" in named or roles.of_layer[layer].role is None else named | title(layer)
        is_guess = verdict.weight == Weight.NAME or verdict is LIKELIEST
        return is_guess and "platform" in named and not named & (COLLIDERS | _FIRM)

    tiles = {
        (layer, key): is_platform(layer, verdict, _said(layer.placed_tiles[key].tile))
        for layer in roles.cell_layers()
        for key, verdict in roles.tiles(layer).items()
        if verdict.role == SOLID
    }
    objects = {
        obj: is_platform(layer, roles.of_object[obj], title(*sources(obj)) | words(called(obj)))
        for layer, obj, _ in roles.objects((SOLID,))
    }
    if set(tiles.values()) | set(objects.values()) != {True, False}:
        return
    for layer in roles.cell_layers():
        keys = {key for key in layer.placed_tiles if tiles.get((layer, key))}
        if keys and (_is_side_value(roles, layer) or _is_thin(layer, keys)):
            roles.tiles(layer).update(dict.fromkeys(keys, BESIDE_GROUND))
    for holder in (one for one in roles.of_layer if isinstance(one, ObjectLayer)):
        group = [obj for obj in holder.objects if objects.get(obj)]
        if share(_is_slab(roles, obj) for obj in sample(group)) >= 0.6:
            roles.of_object.update(dict.fromkeys(group, BESIDE_GROUND))


_FIRM = frozenset({"ground", "wall", "terrain", "moving"})


def _said(tile: TileKind) -> frozenset[str]:
    return title(tile).union(*map(words, switches(tile)))


def _is_side_value(roles: Roles, layer: CellLayer) -> bool:
    return layer.named_values and roles.of_layer[layer].role is None


def _is_thin(layer: CellLayer, keys: set[int]) -> bool:
    """Platforms that are mostly several tiles thick are the ground itself."""
    return share(layer.key_at(column, row - 1) in keys for column, row in some_cells(layer, keys)) < 0.4


def _is_slab(roles: Roles, obj: MapObject) -> bool:
    _, _, width, height = bounds(obj.outline)
    is_flat = height <= 1.25 * roles.layout.tile_size[1] or height <= width / 3
    return is_flat and flag(settings(*sources(obj)).get("oneway", True))
