"""A layout's pictures: scenery layers, and sprites for what becomes an entity."""

from collections.abc import Collection, Mapping
from typing import Any

from ...components.appearance import Sprite
from ...components.scenery import Decal, DecalLayer, Layer, Picture, TileLayer
from .._geometry import cell_box, direction, in_pixels, side_lengths
from .._model import Box, CellSheet, ImageSheet, Layout, Sheet, Stamp, ThingSheet
from ..roles.assignment import Roles
from ..roles.words import ONE_WAY, SOLID, title

_IN_FRONT = {"foreground", "fg", "front", "above", "overlay"}


def depths(layout: Layout, roles: Roles) -> dict[Sheet, float]:
    """Return each layer's z. The player, at 0, is behind only a foreground that is above all ground."""
    sheets = layout.sheets
    ground = [
        i for i, s in enumerate(sheets) if isinstance(s, CellSheet) and roles.of_sheet[s] in (SOLID, ONE_WAY)
    ]
    later = range(max(ground, default=-1) + 1, len(sheets))
    front = next((i for i in later if title(sheets[i], *sheets[i].groups) & _IN_FRONT), len(sheets))
    return {sheet: float(index - front + (index >= front)) for index, sheet in enumerate(sheets)}


def art_layers(layout: Layout, z: Mapping[Sheet, float], entities: Collection[object]) -> list[Layer]:
    """Return what there is to draw, less the things and (sheet, stamp) pairs that became `entities`."""
    layers: list[Layer] = []
    for sheet in layout.sheets:
        if not sheet.visible:
            continue
        common: dict[str, Any] = {
            "name": sheet.name,
            "z": z[sheet],
            "opacity": sheet.opacity,
            "parallax": sheet.parallax,
            "parallax_origin": layout.parallax_origin,
            "tint": sheet.tint,
        }
        if isinstance(sheet, CellSheet):
            if layer := _tile_layer(sheet, layout, entities, common):
                layers.append(layer)
        elif decals := _decals(sheet, entities):
            repeat = sheet.repeat if isinstance(sheet, ImageSheet) else (False, False)
            layers.append(DecalLayer(**common, decals=decals, repeat=repeat))
    # With no layers the ground is drawn as plain shapes, which say more than flat colors.
    return [] if all(map(_is_flat, layers)) else layers


def _is_flat(layer: Layer) -> bool:
    return isinstance(layer, TileLayer) and all(picture.fill for picture in layer.pictures.values())


def sprite_of(
    stamp: Stamp | None, size: tuple[float, float], z: float, angle: float = 0.0, visible: bool = True
) -> Sprite | None:
    """Return a tile's picture at `size` before it is turned by `angle`, or None if it has no image."""
    if stamp is None or stamp.tile.image is None:
        return None
    flip_x, flip_y = stamp.flip_x, stamp.flip_y
    if stamp.flip_diagonal:  # which is a vertical flip and then a quarter turn
        flip_x, flip_y, angle, size = flip_y, not flip_x, angle + 90, size[::-1]
    cos, sin = direction(angle)
    turned_height = abs(size[0] * sin) + abs(size[1] * cos)
    return Sprite(
        image=stamp.tile.image,
        area=stamp.tile.area,
        size=in_pixels(*size),
        flip_x=flip_x,
        flip_y=flip_y,
        angle=angle,
        offset=(0, round((size[1] - turned_height) / 2)),  # a sprite stands on its box before it is turned
        visible=visible,
        z=z,
    )


def _tile_layer(
    sheet: CellSheet, layout: Layout, entities: Collection[object], common: Mapping[str, Any]
) -> TileLayer | None:
    grid = layout.grid_of(sheet)
    pictures = {
        key: picture
        for key, stamp in sheet.stamps.items()
        if (sheet, stamp) not in entities and (picture := _picture(stamp, cell_box(stamp, grid)))
    }
    if not pictures:
        return None
    complete = len(pictures) == len(sheet.stamps)
    return TileLayer(
        **common,
        offset=sheet.offset,
        backward=layout.backward,
        columns=sheet.columns,
        rows=sheet.rows,
        origin=sheet.origin,
        tile_size=grid,
        cells=sheet.cells if complete else [key if key in pictures else 0 for key in sheet.cells],
        pictures=pictures,
    )


def _decals(sheet: Sheet, entities: Collection[object]) -> list[Decal]:
    if isinstance(sheet, ImageSheet) and sheet.image and sheet.size:
        return [Decal(Picture(sheet.image, None, sheet.size, color_key=sheet.color_key), *sheet.offset)]
    decals = []
    for thing in sheet.things if isinstance(sheet, ThingSheet) else ():
        shown = thing.visible and thing not in entities
        if shown and thing.stamp and (picture := _picture(thing.stamp, (0, 0, *side_lengths(thing)))):
            decals.append(Decal(picture, *thing.outline[0], thing.angle))
    return decals


def _picture(stamp: Stamp, box: Box) -> Picture | None:
    if stamp.tile.image is None:
        return Picture("", None, in_pixels(*box[2:]), fill=stamp.tile.fill) if stamp.tile.fill else None
    return Picture(
        stamp.tile.image,
        stamp.tile.area,
        in_pixels(*box[2:]),
        box[:2],
        stamp.flip_diagonal,
        stamp.flip_x,
        stamp.flip_y,
        stamp.tile.color_key,
        stamp.tile.animation,
    )
