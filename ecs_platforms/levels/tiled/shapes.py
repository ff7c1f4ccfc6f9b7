"""Where Tiled puts an object's outline, and a tile that is fitted to the grid."""

from dataclasses import replace

from .._geometry import bounds, corners, in_pixels, oval
from .._limits import check_picture
from .._model import Box, Form, Outline, PlacedTile, Point, Size
from .._values import Record
from .records import point_of

SHAPES = ("polygon", "polyline", "point", "ellipse", "capsule", "text")


def anchor_of(alignment: str) -> Point:
    if alignment == "unspecified":
        return 0.0, 1.0
    x = 0.0 if "left" in alignment else 1.0 if "right" in alignment else 0.5
    return x, 0.0 if "top" in alignment else 1.0 if "bottom" in alignment else 0.5


def outline_of(record: Record, placed_tile: PlacedTile | None, keep_aspect: bool) -> tuple[Form, Outline]:
    """Return an object's shape about the point that places it."""
    width, height = point_of(record, "width", "height")
    if placed_tile:
        tile = placed_tile.tile
        width, height = width or tile.size[0], height or tile.size[1]
        check_picture(width, height)
        x, y, across, down = _filling(placed_tile, width, height, keep_aspect)
        return "tile", corners((x - width * tile.anchor[0], y - height * tile.anchor[1], across, down))
    if record.get("polygon"):
        return "polygon", tuple(map(point_of, record["polygon"]))
    if record.get("polyline"):
        return "polyline", tuple(map(point_of, record["polyline"]))
    if record.get("point") or not (width or height):
        return "point", ((0.0, 0.0),)
    box = bounds(((0.0, 0.0), (width, height)))
    if record.get("ellipse"):
        return "ellipse", oval(box)
    if record.get("capsule"):
        return "ellipse", _capsule(box)
    return "text" if record.get("text") else "rectangle", corners(box)


def fitted(placed_tile: PlacedTile, cell: Size, keep_aspect: bool) -> PlacedTile:
    """Return a placed tile with the size and the offset at which it fills a cell."""
    tile = placed_tile.tile
    x, y, width, height = _filling(placed_tile, *cell, keep_aspect)
    across, down = width / tile.size[0], height / tile.size[1]
    spare_x, spare_y = (cell[0] - width) / 2, (cell[1] - height) / 2
    left, below = (spare_y, spare_x) if placed_tile.flip_diagonal else (spare_x, spare_y)
    shapes = [replace(s, outline=tuple((u * across, v * down) for u, v in s.outline)) for s in tile.shapes]
    offset = x - spare_x + left, y - spare_y - below
    return replace(
        placed_tile, tile=replace(tile, size=in_pixels(width, height), offset=offset, shapes=shapes)
    )


def _filling(placed_tile: PlacedTile, width: float, height: float, keep_aspect: bool) -> Box:
    """Return where a tile lies in a box that it fills. Its offset is scaled with it."""
    size, offset = placed_tile.tile.size, placed_tile.tile.offset
    across, down = width / size[0], height / size[1]
    wide, tall = width, height
    if keep_aspect:
        across = down = min(across, down)
        wide, tall = size[0] * across, size[1] * down
    return (width - wide) / 2 + offset[0] * across, (height - tall) / 2 + offset[1] * down, wide, tall


def _capsule(box: Box) -> Outline:
    """Pull a circle's halves apart."""
    x, y, width, height = box
    side = min(width, height)
    rim, right, down = oval((x, y, side, side)), width - side, height - side
    quarter = len(rim) // 4
    shifts = (right, down), (0, down), (0, 0), (right, 0)
    points = (
        (u + dx, v + dy)
        for turn, (dx, dy) in enumerate(shifts)
        for u, v in (rim * 2)[turn * quarter : (turn + 1) * quarter + 1]
    )
    return tuple(dict.fromkeys(points))
