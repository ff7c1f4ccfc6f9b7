"""A layout's pictures: scenery layers, and sprites for what becomes an entity."""

from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import Any

from ...components.scenery import Decal, DecalLayer, Picture, TileLayer
from ...components.scenery import Layer as SceneryLayer
from ...components.sprites import Sprite
from .._geometry import bounds, cell_box, direction, in_pixels, side_lengths
from .._model import Box, CellLayer, ImageLayer, Layer, Layout, MapObject, ObjectLayer, PlacedTile
from ..roles.assignment import Roles
from ..roles.words import title

_IN_FRONT = {"foreground", "fg", "front", "above", "overlay"}
_FAINT = 0.15  # the opacity of placeholders that are not ground, so that the ground stands out
_UNTINTED = 255, 255, 255, 255


def depths(layout: Layout, roles: Roles) -> dict[Layer, float]:
    """Return each layer's z. The player, at 0, is behind only a foreground that is above all ground."""
    layers = [layer for layer in layout.layers if not layer.shares_depth]
    ground = [i for i, s in enumerate(layers) if isinstance(s, CellLayer) and s in roles.drawn_ground]
    later = range(max(ground, default=-1) + 1, len(layers))
    front = next((i for i in later if title(layers[i], *layers[i].groups) & _IN_FRONT), len(layers))
    indexes = accumulate(not layer.shares_depth for layer in layout.layers)
    return {
        layer: float(n - 1 - front + (n > front)) for layer, n in zip(layout.layers, indexes, strict=True)
    }


def art_layers(
    layout: Layout, z: Mapping[Layer, float], entities: Collection[object], ground: Collection[Layer] = ()
) -> list[SceneryLayer]:
    """Return what there is to draw, less the objects and (layer, tile) pairs that became `entities`."""
    art: list[SceneryLayer] = []
    for layer in layout.layers:
        if not layer.visible:
            continue
        common = _common(layout, layer, z)
        if isinstance(layer, CellLayer):
            if ground and layer not in ground and all(one.tile.lost for one in layer.placed_tiles.values()):
                common["opacity"] *= _FAINT
            if tiles := _tile_layer(layer, layout, entities, common):
                art.append(tiles)
        elif decals := _decals(layer, entities):
            repeat = layer.repeat if isinstance(layer, ImageLayer) else (False, False)
            art.append(DecalLayer(**common, decals=decals, repeat=repeat))
    # With no layers the ground is drawn as plain shapes, which say more than flat colors.
    return [] if all(map(_is_flat, art)) else art


def blank_layers(layout: Layout, z: Mapping[Layer, float]) -> dict[str, TileLayer]:
    """Return each tile layer without its tiles, for the pictures that game code puts there."""
    return {
        layer.name: TileLayer(
            **_common(layout, layer, z), **_placing(layout, layer), columns=0, rows=0, cells=(), pictures={}
        )
        for layer in layout.layers
        if isinstance(layer, CellLayer) and layer.visible
    }


def _common(layout: Layout, layer: Layer, z: Mapping[Layer, float]) -> dict[str, Any]:
    return {
        "name": layer.name,
        "z": z[layer],
        "opacity": layer.opacity,
        "parallax": layer.parallax,
        "parallax_origin": layer.parallax_origin or layout.parallax_origin,
        "tint": layer.tint,
        "scale": layer.scale,
    }


def _placing(layout: Layout, layer: CellLayer) -> dict[str, Any]:
    grid = layout.grid_of(layer)
    return {"offset": layer.offset, "backward": layout.backward, "origin": layer.origin, "tile_size": grid}


def _is_flat(layer: SceneryLayer) -> bool:
    return isinstance(layer, TileLayer) and all(picture.fill for picture in layer.pictures.values())


def object_sprite(layer: Layer, obj: MapObject, z: float, visible: bool) -> Sprite | None:
    if len(obj.pictures) != 1:
        return sprite_of(layer, obj.placed_tile, side_lengths(obj), z, obj.angle, visible)
    [(placed_tile, (x, y, width, height))], (left, top, across, down) = obj.pictures, bounds(obj.outline)
    if sprite := sprite_of(layer, placed_tile, (width, height), z, 0.0, visible):
        sprite.offset = float(round(x + width / 2 - left - across / 2)), float(round(y + height - top - down))
    return sprite


def sprite_of(
    layer: Layer,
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
    sprite = Sprite(
        image=placed_tile.tile.image,
        area=placed_tile.tile.area,
        size=in_pixels(*size),
        flip_x=flip_x,
        flip_y=flip_y,
        angle=angle,
        offset=(0, round((size[1] - turned_height) / 2)),  # a sprite stands on its box before it is turned
        visible=visible,
        z=z,
        tint=None if tuple(layer.tint) == _UNTINTED else layer.tint,
    )
    sprite._animate(placed_tile.tile.animation)
    return sprite


def _tile_layer(
    layer: CellLayer, layout: Layout, entities: Collection[object], common: Mapping[str, Any]
) -> TileLayer | None:
    grid = layout.grid_of(layer)
    pictures = {
        key: picture
        for key, placed_tile in layer.placed_tiles.items()
        if (layer, placed_tile) not in entities
        and (picture := picture_of(placed_tile, cell_box(placed_tile, grid)))
    }
    if not pictures:
        return None
    complete = len(pictures) == len(layer.placed_tiles)
    return TileLayer(
        **common,
        **_placing(layout, layer),
        columns=layer.columns,
        rows=layer.rows,
        cells=layer.cells if complete else [key if key in pictures else 0 for key in layer.cells],
        pictures=pictures,
    )


def _decals(layer: Layer, entities: Collection[object]) -> list[Decal]:
    if isinstance(layer, ImageLayer) and layer.image and layer.size:
        return [Decal(Picture(layer.image, None, layer.size, color_key=layer.color_key), *layer.offset)]
    decals = []
    for obj in layer.objects if isinstance(layer, ObjectLayer) else ():
        shown = obj.visible and obj not in entities
        if shown and obj.pictures:
            parts = ((picture_of(placed_tile, (0, 0, *box[2:])), box) for placed_tile, box in obj.pictures)
            decals += [Decal(part, *box[:2]) for part, box in parts if part]
        elif (
            shown and obj.placed_tile and (picture := picture_of(obj.placed_tile, (0, 0, *side_lengths(obj))))
        ):
            decals.append(Decal(picture, *obj.outline[0], obj.angle))
    return decals


def picture_of(placed_tile: PlacedTile, box: Box) -> Picture | None:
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
