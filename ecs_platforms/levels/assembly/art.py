"""A layout's pictures: its scenery, and sprites for what becomes an entity."""

import math
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from itertools import product
from typing import Any

from ...components.scenery import Decal, DecalLayer, Layer, Picture, Scenery, TileLayer
from ...components.sprites import Sprite
from .._geometry import Box, Cell, Point, bounds, direction, in_pixels, placed
from .._model import NO_LAYER, CellLayer, ImageLayer, Layout, MapLayer, MapObject, PlacedTile
from ..roles.assignment import Roles
from ..roles.cover import art_cover, sample
from ..roles.words import HAZARD, LADDER, ONE_WAY, SOLID, TERRAIN, Evidence, kind_of, words_of

_IN_FRONT = {"foreground", "fg", "front", "above", "overlay"}
_LAYER_FIELDS = "name", "z", "opacity", "parallax", "parallax_origin", "tint", "scale"
_FAINT = 0.15  # the opacity of placeholders that are not ground, so that the ground stands out


def set_depths(roles: Roles) -> None:
    """Give each layer its z. The player, at 0, is behind only a foreground that is above all ground."""
    layers = [layer for layer in roles.layout.layers if not layer.shares_depth]
    ground = [i for i, s in enumerate(layers) if isinstance(s, CellLayer) and s in roles.drawn_ground]
    later = range(max(ground, default=-1) + 1, len(layers))
    front = next((i for i in later if words_of(*layers[i].labels) & _IN_FRONT), len(layers))
    index = -1
    for layer in roles.layout.layers:
        index += not layer.shares_depth
        layer.z = float(index - front + (index >= front))


def scenery_of(roles: Roles, entities: Collection[object], surfaces: Container[MapObject]) -> Scenery:
    """`entities` holds the objects, and the pairs of a layer and a tile's key, that are not scenery."""
    layout, hidden = roles.layout, set(entities)
    for layer in layout.cell_layers:
        if layer.is_int_grid:  # a value that is not terrain is a marker
            hidden.update((layer, key) for key in layer.tiles.keys() - roles.tiles(layer, *TERRAIN))
    ground = {layer.name for layer in layout.cell_layers if roles.tiles(layer, *TERRAIN)}
    art = art_layers(layout, hidden, ground)
    blanks = {  # for the pictures that game code puts in cells
        layer.name: TileLayer(**_common(layout, layer), columns=0, rows=0, cells=(), pictures={})
        for layer in layout.cell_layers
        if layer.visible
    }
    shapes = _without_art(roles, surfaces) if art else {}
    return Scenery(layout.folder, layout.background, art, shapes, blanks)


def art_layers(layout: Layout, hidden: Container[object] = (), ground: Collection[str] = ()) -> list[Layer]:
    art: list[Layer] = []
    for layer in (layer for layer in layout.layers if layer.visible):
        common = _common(layout, layer)
        if isinstance(layer, CellLayer):
            if ground and layer.name not in ground and all(tile.missing for tile in layer.tiles.values()):
                common["opacity"] *= _FAINT
            if tiles := _tile_layer(layer, hidden, common):
                art.append(tiles)
        elif isinstance(layer, ImageLayer) and layer.image and layer.size:
            decal = Decal(Picture(layer.image, None, layer.size, color_key=layer.color_key), *layer.offset)
            art.append(DecalLayer(**common, decals=[decal], repeat=layer.repeat))
        elif decals := [decal for obj in layer.objects if obj not in hidden for decal in _decals(obj)]:
            art.append(DecalLayer(**common, decals=decals))
    # With no layers the ground is drawn as plain shapes, which say more than flat colors.
    is_flat = (isinstance(one, TileLayer) and all(p.fill for p in one.pictures.values()) for one in art)
    return [] if all(is_flat) else art


def _common(layout: Layout, layer: MapLayer) -> dict[str, Any]:
    common = {name: getattr(layer, name) for name in _LAYER_FIELDS}
    if isinstance(layer, CellLayer):
        common |= {"offset": layer.offset, "origin": layer.origin, "tile_size": layer.cell_size}
        common["backward"] = layout.backward
    return common


def _tile_layer(layer: CellLayer, hidden: Container[object], common: Mapping[str, Any]) -> TileLayer | None:
    shown = ((key, one) for key, one in layer.placed_tiles.items() if (layer, key) not in hidden)
    pictures = {key: p for key, one in shown if (p := picture_of(one, one.box_in(layer.cell_size)))}
    if not pictures:
        return None
    complete = len(pictures) == len(layer.tiles)
    cells = layer.cells if complete else [key if key in pictures else 0 for key in layer.cells]
    return TileLayer(**common, columns=layer.columns, rows=layer.rows, cells=cells, pictures=pictures)


def _decals(obj: MapObject) -> list[Decal]:
    if not (obj.visible and obj.placed_tile):
        return []
    parts = obj.pictures or [(obj.placed_tile, (*obj.outline[0], *_sides(obj)))]
    pictures = ((picture_of(tile, (0, 0, width, height)), x, y) for tile, (x, y, width, height) in parts)
    return [Decal(picture, x, y, obj.angle) for picture, x, y in pictures if picture]


def _sides(obj: MapObject) -> Point:
    """Return a tile object's width and height before it was turned."""
    return bounds(placed(obj.outline, 0, 0, -obj.angle))[2:]


def picture_of(placed_tile: PlacedTile, box: Box) -> Picture | None:
    tile, size = placed_tile.tile, in_pixels(*box[2:])
    if tile.image is None:
        return Picture("", None, size, fill=tile.fill) if tile.fill else None
    flips = placed_tile.flip_diagonal, placed_tile.flip_x, placed_tile.flip_y
    return Picture(tile.image, tile.area, size, box[:2], *flips, tile.color_key, tile.animation)


def _without_art(roles: Roles, surfaces: Container[MapObject]) -> dict[Cell, frozenset[str]]:
    """Return the roles to draw as plain shapes in each cell, where a player must see what has no art."""
    layout = roles.layout
    terrain = roles.objects(*TERRAIN)
    objects = {obj: role for obj, role in terrain.items() if not (obj.tile and obj.tile.image)}
    unseen = {s: roles.tiles(s, HAZARD) for s in layout.cell_layers if not s.visible or s.is_int_grid}
    if not (objects or any(unseen.values())):
        return {}
    art, found = art_cover(layout), defaultdict(set)
    floors = sample([obj for obj, role in objects.items() if role in (SOLID, ONE_WAY)])
    has_images = any(getattr(s, "image", None) or (s.derived and s.objects) for s in layout.layers)
    has_tiles = any(roles.tiles(layer, SOLID) for layer in layout.cell_layers)
    is_sketch = not (has_images or has_tiles or any(art.covers(obj.box, 0.1) for obj in floors))
    for obj, role in objects.items():
        # An unseen wall that was named as one is meant to be unseen.
        is_guess = kind_of(obj) and roles.of_object[obj].evidence == Evidence.SHAPE
        must_show = role in (HAZARD, LADDER) or is_sketch or is_guess or obj in surfaces
        if must_show and not art.covers(obj.box, 0.5):
            for cell in _cells_under(layout, obj.box):
                found[cell].add(role)
    for layer, keys in unseen.items():
        for x, y in (layer.center(column, row) for column, row, _ in layer.places(keys)):
            if (x, y) not in art:
                found[int(x // layout.tile_size[0]), int(y // layout.tile_size[1])].add(HAZARD)
    return {cell: frozenset(kinds) for cell, kinds in found.items()}


def _cells_under(layout: Layout, box: Box) -> Iterator[Cell]:
    """What lies outside the level, such as a plane that kills what falls, is not drawn."""

    def span(start: float, length: float, side: int, count: int) -> range:
        first = math.floor(start / side)
        end = max(math.ceil((start + length) / side), first + 1)
        if layout.bounded:
            return range(max(first, 0), min(end, count))
        return range(first, min(end, first + 256))

    (x, y, width, height), (across, down) = box, layout.tile_size
    return product(span(x, width, across, layout.columns), span(y, height, down, layout.rows))


def object_sprite(obj: MapObject, visible: bool) -> Sprite | None:
    if len(obj.pictures) != 1:
        return sprite_of(obj.layer, obj.placed_tile, _sides(obj), obj.angle, visible)
    [(placed_tile, (x, y, width, height))], (left, top, across, down) = obj.pictures, obj.box
    if sprite := sprite_of(obj.layer, placed_tile, (width, height), 0.0, visible):
        sprite.offset = float(round(x + width / 2 - left - across / 2)), float(round(y + height - top - down))
    return sprite


def sprite_of(
    layer: MapLayer, placed_tile: PlacedTile | None, size: Point, angle: float = 0.0, visible: bool = True
) -> Sprite | None:
    """Return a tile's picture at `size` before it is turned by `angle`, or None if it has no image."""
    if placed_tile is None or placed_tile.tile.image is None:
        return None
    flip_x, flip_y = placed_tile.flip_x, placed_tile.flip_y
    if placed_tile.flip_diagonal:  # which is a vertical flip and then a quarter turn
        flip_x, flip_y, angle, size = flip_y, not flip_x, angle + 90, size[::-1]
    cos, sin = direction(angle)
    turned_height = abs(size[0] * sin) + abs(size[1] * cos)
    sprite = Sprite(
        image=placed_tile.tile.image,
        area=placed_tile.tile.area,
        size=in_pixels(*size),
        flip_x=flip_x,
        flip_y=flip_y,
        angle=angle,
        offset=(0, round((size[1] - turned_height) / 2)),  # a sprite stands on its box before it is turned
        visible=visible,
        z=layer.z,
        tint=None if layer.tint == NO_LAYER.tint else layer.tint,
    )
    sprite._animate(placed_tile.tile.animation)
    return sprite
