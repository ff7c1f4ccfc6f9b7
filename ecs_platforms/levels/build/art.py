"""A layout's pictures: scenery layers, and sprites for what becomes an entity."""

from collections.abc import Collection, Mapping
from typing import Any

from ...components.scenery import Decal, DecalLayer, Picture, TileLayer
from ...components.scenery import Layer as SceneryLayer
from ...components.sprites import Sprite
from .._geometry import cell_box, direction, in_pixels, side_lengths
from .._model import Box, CellLayer, ImageLayer, Layer, Layout, ObjectLayer, PlacedTile
from ..roles.assignment import Roles
from ..roles.words import ONE_WAY, SOLID, title

_IN_FRONT = {"foreground", "fg", "front", "above", "overlay"}


def depths(layout: Layout, roles: Roles) -> dict[Layer, float]:
    """Return each layer's z. The player, at 0, is behind only a foreground that is above all ground."""
    layers = layout.layers
    ground = [
        i for i, s in enumerate(layers) if isinstance(s, CellLayer) and roles.of_layer[s] in (SOLID, ONE_WAY)
    ]
    later = range(max(ground, default=-1) + 1, len(layers))
    front = next((i for i in later if title(layers[i], *layers[i].groups) & _IN_FRONT), len(layers))
    return {layer: float(index - front + (index >= front)) for index, layer in enumerate(layers)}


def art_layers(layout: Layout, z: Mapping[Layer, float], entities: Collection[object]) -> list[SceneryLayer]:
    """Return what there is to draw, less the objects and (layer, tile) pairs that became `entities`."""
    art: list[SceneryLayer] = []
    for layer in layout.layers:
        if not layer.visible:
            continue
        common: dict[str, Any] = {
            "name": layer.name,
            "z": z[layer],
            "opacity": layer.opacity,
            "parallax": layer.parallax,
            "parallax_origin": layout.parallax_origin,
            "tint": layer.tint,
        }
        if isinstance(layer, CellLayer):
            if tiles := _tile_layer(layer, layout, entities, common):
                art.append(tiles)
        elif decals := _decals(layer, entities):
            repeat = layer.repeat if isinstance(layer, ImageLayer) else (False, False)
            art.append(DecalLayer(**common, decals=decals, repeat=repeat))
    # With no layers the ground is drawn as plain shapes, which say more than flat colors.
    return [] if all(map(_is_flat, art)) else art


def _is_flat(layer: SceneryLayer) -> bool:
    return isinstance(layer, TileLayer) and all(picture.fill for picture in layer.pictures.values())


def sprite_of(
    placed_tile: PlacedTile | None,
    size: tuple[float, float],
    z: float,
    angle: float = 0.0,
    visible: bool = True,
) -> Sprite | None:
    """Return a tile's picture at `size` before it is turned by `angle`, or None if it has no image."""
    if placed_tile is None or placed_tile.tile.image is None:
        return None
    flip_x, flip_y = placed_tile.flip_x, placed_tile.flip_y
    if placed_tile.flip_diagonal:  # which is a vertical flip and then a quarter turn
        flip_x, flip_y, angle, size = flip_y, not flip_x, angle + 90, size[::-1]
    cos, sin = direction(angle)
    turned_height = abs(size[0] * sin) + abs(size[1] * cos)
    return Sprite(
        image=placed_tile.tile.image,
        area=placed_tile.tile.area,
        size=in_pixels(*size),
        flip_x=flip_x,
        flip_y=flip_y,
        angle=angle,
        offset=(0, round((size[1] - turned_height) / 2)),  # a sprite stands on its box before it is turned
        visible=visible,
        z=z,
    )


def _tile_layer(
    layer: CellLayer, layout: Layout, entities: Collection[object], common: Mapping[str, Any]
) -> TileLayer | None:
    grid = layout.grid_of(layer)
    pictures = {
        key: picture
        for key, placed_tile in layer.placed_tiles.items()
        if (layer, placed_tile) not in entities
        and (picture := _picture(placed_tile, cell_box(placed_tile, grid)))
    }
    if not pictures:
        return None
    complete = len(pictures) == len(layer.placed_tiles)
    return TileLayer(
        **common,
        offset=layer.offset,
        backward=layout.backward,
        columns=layer.columns,
        rows=layer.rows,
        origin=layer.origin,
        tile_size=grid,
        cells=layer.cells if complete else [key if key in pictures else 0 for key in layer.cells],
        pictures=pictures,
    )


def _decals(layer: Layer, entities: Collection[object]) -> list[Decal]:
    if isinstance(layer, ImageLayer) and layer.image and layer.size:
        return [Decal(Picture(layer.image, None, layer.size, color_key=layer.color_key), *layer.offset)]
    decals = []
    for obj in layer.objects if isinstance(layer, ObjectLayer) else ():
        shown = obj.visible and obj not in entities
        if shown and obj.placed_tile and (picture := _picture(obj.placed_tile, (0, 0, *side_lengths(obj)))):
            decals.append(Decal(picture, *obj.outline[0], obj.angle))
    return decals


def _picture(placed_tile: PlacedTile, box: Box) -> Picture | None:
    if placed_tile.tile.image is None:
        return (
            Picture("", None, in_pixels(*box[2:]), fill=placed_tile.tile.fill)
            if placed_tile.tile.fill
            else None
        )
    return Picture(
        placed_tile.tile.image,
        placed_tile.tile.area,
        in_pixels(*box[2:]),
        box[:2],
        placed_tile.flip_diagonal,
        placed_tile.flip_x,
        placed_tile.flip_y,
        placed_tile.tile.color_key,
        placed_tile.tile.animation,
    )
