"""How LDtk fits a picture to an entity's box, or repeats it over a level."""

import math
from dataclasses import replace
from itertools import product

from .._limits import Allowance
from .._model import Box, PlacedTile, Point, TileKind

Pictures = list[tuple[PlacedTile, Box]]
Run = tuple[int, int, float, float]  # along one axis: the first pixel, the pixels, the start and the length

_MOST_COPIES = 4096  # of one picture


def fitted(
    tile: TileKind, box: Box, pivot: Point, definition: dict[str, object], copies: Allowance
) -> Pictures:
    """Return what is drawn for an entity, or nothing if its tile is just stretched over it."""
    mode, (x, y, width, height) = definition.get("tileRenderMode"), box
    if (width, height) == tile.size:
        return []
    if mode == "Repeat":
        return repeated(tile, box, (0.0, 0.0), copies)
    if mode == "NineSlice" and isinstance(borders := definition.get("nineSliceBorders"), list) and borders:
        up, right, down, left = map(int, borders)
        return _parts(
            tile, _sliced(tile.size[0], x, width, left, right), _sliced(tile.size[1], y, height, up, down)
        )
    factors = width / tile.size[0], height / tile.size[1]
    scales = {"FitInside": min(factors), "Cover": max(factors), "FullSizeCropped": 1, "FullSizeUncropped": 1}
    if not isinstance(mode, str) or mode not in scales:
        return []
    runs = []
    for pixels, start, room, share in zip(tile.size, (x, y), (width, height), pivot, strict=True):
        whole = pixels * scales[mode]
        length = whole if mode == "FullSizeUncropped" else min(whole, room)
        shown = max(1, round(length / scales[mode]))
        runs.append(
            [(max(0, round((pixels - shown) * share)), shown, start + (room - length) * share, length)]
        )
    return _parts(tile, *runs)


def repeated(tile: TileKind, box: Box, pivot: Point, copies: Allowance) -> Pictures:
    """Return copies that fill a box, or nothing if they would be too many."""
    count = math.ceil(box[2] / tile.size[0] + 1) * math.ceil(box[3] / tile.size[1] + 1)
    if count > min(_MOST_COPIES, copies.left):
        return []
    copies.spend(count)
    runs = []
    for pixels, start, room, share in zip(tile.size, box[:2], map(round, box[2:]), pivot, strict=True):
        edges = range(round((room - pixels) * share) % -pixels, room, pixels)
        spans = ((edge, max(edge, 0), min(edge + pixels, room)) for edge in edges)
        runs.append([(low - edge, high - low, start + low, float(high - low)) for edge, low, high in spans])
    return _parts(tile, *runs)


def _sliced(pixels: int, start: float, room: float, near: int, far: int) -> list[Run]:
    """The borders keep their size, and the middle takes up the rest."""
    if min(near, far) < 0 or near + far >= min(pixels, room):
        return [(0, pixels, start, room)]
    middle = near, pixels - near - far, start + near, room - near - far
    return [
        run
        for run in ((0, near, start, near), middle, (pixels - far, far, start + room - far, far))
        if run[1]
    ]


def _parts(tile: TileKind, columns: list[Run], rows: list[Run]) -> Pictures:
    left, top = tile.area[:2] if tile.area else (0, 0)
    return [
        (
            PlacedTile(replace(tile, area=(left + u, top + v, across, down), size=(across, down))),
            (x, y, width, height),
        )
        for (v, down, y, height), (u, across, x, width) in product(rows, columns)
    ]
