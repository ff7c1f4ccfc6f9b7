"""A layout's pictures, as scenery layers."""

from collections.abc import Collection, Mapping

from ..components.scenery import Decal, DecalLayer, Layer, Picture, TileLayer
from ._geometry import cell_box, side_lengths
from ._model import Box, CellSheet, ImageSheet, Layout, Sheet, Stamp, Thing, ThingSheet
from ._roles import ONE_WAY, SOLID, Roles, title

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


def art_layers(layout: Layout, z: Mapping[Sheet, float], entities: Collection[Thing]) -> list[Layer]:
    """Return what there is to draw, without the objects that became `entities`."""
    layers: list[Layer] = []
    for sheet in layout.sheets:
        if not sheet.visible:
            continue
        if isinstance(sheet, CellSheet):
            if layer := _tile_layer(sheet, z[sheet], layout):
                layers.append(layer)
        elif decals := _decals(sheet, entities):
            repeat = sheet.repeat if isinstance(sheet, ImageSheet) else (False, False)
            layers.append(
                DecalLayer(
                    name=sheet.name,
                    z=z[sheet],
                    opacity=sheet.opacity,
                    parallax=sheet.parallax,
                    parallax_origin=layout.parallax_origin,
                    tint=sheet.tint,
                    decals=decals,
                    repeat=repeat,
                )
            )
    return layers


def _tile_layer(sheet: CellSheet, z: float, layout: Layout) -> TileLayer | None:
    tile_size = layout.tile_size
    pictures = {
        key: picture
        for key, stamp in sheet.stamps.items()
        if (picture := _picture(stamp, cell_box(stamp, tile_size)))
    }
    if not pictures:
        return None
    complete = len(pictures) == len(sheet.stamps)
    return TileLayer(
        name=sheet.name,
        z=z,
        offset=sheet.offset,
        opacity=sheet.opacity,
        parallax=sheet.parallax,
        parallax_origin=layout.parallax_origin,
        tint=sheet.tint,
        backward=layout.backward,
        columns=sheet.columns,
        rows=sheet.rows,
        origin=sheet.origin,
        tile_size=tile_size,
        cells=sheet.cells if complete else [key if key in pictures else 0 for key in sheet.cells],
        pictures=pictures,
    )


def _decals(sheet: Sheet, entities: Collection[Thing]) -> list[Decal]:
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
        return None
    size = max(1, round(box[2])), max(1, round(box[3]))
    return Picture(
        stamp.tile.image,
        stamp.tile.area,
        size,
        box[:2],
        stamp.flip_diagonal,
        stamp.flip_x,
        stamp.flip_y,
        stamp.tile.color_key,
        stamp.tile.animation,
    )
