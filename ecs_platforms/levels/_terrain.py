"""Turning the layers and objects that have a role into one tile map."""

import math
from collections.abc import Iterator, Sequence

from ..components.tile import Tile
from ..components.tilemap import TileMap
from ._errors import within
from ._geometry import area, bands, bounds, cell_box, clipped, corners, flipped, mapped, placed
from ._model import CellSheet, Layout, Outline, Stamp, Thing, ThingSheet, check_cell_count
from ._roles import HAZARD, LADDER, ONE_WAY, SOLID, TERRAIN, Roles, marked_role

Cell = tuple[int, int]
Piece = tuple[str, Outline]  # a role, and a polygon in a unit cell

_UNIT = corners((0.0, 0.0, 1.0, 1.0))
_SNAP = 1 / 16  # of a tile: a corner drawn this near to an edge was meant to be on it
_LINE_THICKNESS = 1 / 4  # of a tile
_SLIVER = 1e-6  # of a cell's area


def build_terrain(layout: Layout, roles: Roles) -> "Terrain":
    terrain = Terrain(layout)
    for sheet in layout.sheets:
        with within(f"layer {sheet.name!r}"):
            if isinstance(sheet, CellSheet):
                terrain.add_cells(sheet, roles.of_tiles(sheet))
            elif isinstance(sheet, ThingSheet):
                for thing in sheet.things:
                    if (role := roles.of_thing(sheet, thing)) and role in TERRAIN:
                        terrain.add_thing(thing, role)
    return terrain


def thing_outlines(thing: Thing, tile_height: int) -> list[Outline]:
    if thing.stamp:
        return [mapped(outline, thing.outline) for _, outline in _shapes(thing.stamp, SOLID)]
    if thing.form == "polyline" or not area(thing.outline):
        return bands(thing.outline, tile_height * _LINE_THICKNESS)
    return [thing.outline]


class Terrain:
    """Gathers the pieces in each cell, since layers, large tiles and objects may share one."""

    def __init__(self, layout: Layout) -> None:
        self._size = layout.tile_size
        self._cells: dict[Cell, tuple[int, ...]] = {}
        self._pieces: dict[Piece, int] = {}
        self._extent = [(0, 0), (layout.columns, layout.rows)] if layout.bounded else []

    def add_cells(self, sheet: CellSheet, roles: dict[int, str]) -> None:
        if sheet.cells:
            self._extent += [sheet.origin, (sheet.origin[0] + sheet.columns, sheet.origin[1] + sheet.rows)]
        if not roles:
            return
        patterns: dict[int, list[tuple[Cell, int]]] = {}
        for key, role in roles.items():
            frame = placed(corners(cell_box(sheet.stamps[key], self._size)), *sheet.offset)
            shapes = _shapes(sheet.stamps[key], role)
            patterns[key] = [
                part for own, outline in shapes for part in self._cut(own, mapped(outline, frame))
            ]
        for column, row, key in sheet.filled():
            for (right, down), piece in patterns.get(key, ()):
                self._put((column + right, row + down), piece)

    def add_thing(self, thing: Thing, role: str) -> None:
        for outline in thing_outlines(thing, self._size[1]):
            for cell, piece in self._cut(role, outline):
                self._put(cell, piece)

    def tile_map(self) -> TileMap:
        """Return a new map each time, because a world may change its own."""
        extent = list(self._extent)
        if self._cells:
            xs, ys = [x for x, _ in self._cells], [y for _, y in self._cells]
            extent += [(min(xs), min(ys)), (max(xs) + 1, max(ys) + 1)]
        left, top, columns, rows = map(int, bounds(tuple(extent) or ((0, 0),)))
        check_cell_count(columns, rows)
        pieces = list(self._pieces)
        tiles = {mix: _tile([pieces[index] for index in mix]) for mix in set(self._cells.values())}
        grid = [[Tile.EMPTY] * columns for _ in range(rows)]
        for (column, row), mix in self._cells.items():
            grid[row - top][column - left] = tiles[mix]
        return TileMap.from_rows(grid, self._size, origin=(left, top))

    def _put(self, cell: Cell, piece: int) -> None:
        self._cells[cell] = (*self._cells.get(cell, ()), piece)

    def _cut(self, role: str, outline: Outline) -> Iterator[tuple[Cell, int]]:
        outline = tuple((x / self._size[0], y / self._size[1]) for x, y in outline)
        x, y, width, height = bounds(outline)
        check_cell_count(math.ceil(width), math.ceil(height))
        for column in range(math.floor(x), math.ceil(x + width)):
            strip = clipped(outline, 0, column, column + 1)
            for row in range(math.floor(y), math.ceil(y + height)):
                part = tuple(
                    (round(u - column, 9), round(v - row, 9)) for u, v in clipped(strip, 1, row, row + 1)
                )
                if (covered := area(part)) > _SLIVER:
                    piece = role, _UNIT if covered > 1 - _SLIVER else part
                    if role != ONE_WAY or not _continues_above(strip, part, row):
                        yield (column, row), self._pieces.setdefault(piece, len(self._pieces))


def _continues_above(strip: Outline, part: Outline, row: int) -> bool:
    """Tell whether a part only lies under more of its shape, where a one-way floor must not form."""
    top = [u for u, v in part if v == 0]
    above = clipped(strip, 1, row - 1, row)
    return bool(top) and max(top) - min(top) >= bounds(part)[2] - _SLIVER and area(above) > _SLIVER


def _shapes(stamp: Stamp, role: str) -> list[Piece]:
    """Return a tile's collision shapes in a unit square, or else its whole box."""
    width, height = max(stamp.tile.size[0], 1), max(stamp.tile.size[1], 1)
    result: list[Piece] = []
    for shape in stamp.tile.shapes:
        if shape.form in ("point", "text"):
            continue
        unit = tuple((x / width, y / height) for x, y in shape.outline)
        snapped = tuple((_snap(u), _snap(v)) for u, v in unit)
        outline = flipped(
            snapped if area(snapped) >= area(unit) / 2 else unit, stamp
        )  # thin ones would vanish
        own = marked_role(shape) or role
        if shape.form == "polyline" and (len(outline) < 4 or outline[0] != outline[-1]):
            line = tuple((u * width, v * height) for u, v in outline)
            for band in bands(line, height * _LINE_THICKNESS):
                result.append((own, tuple((x / width, y / height) for x, y in band)))
        else:
            result.append((own, outline))
    return result or [(role, _UNIT)]


def _snap(value: float) -> float:
    return next((edge for edge in (0.0, 1.0) if abs(value - edge) <= _SNAP), value)


def _tile(pieces: Sequence[Piece]) -> Tile:
    def of(role: str) -> Sequence[Outline]:
        outlines = sorted({outline for own, outline in pieces if own == role})
        return [_UNIT] if _UNIT in outlines else outlines

    one_way = Tile.ONE_WAY.one_way if of(ONE_WAY) == [_UNIT] else of(ONE_WAY)
    return Tile(solid=of(SOLID), one_way=one_way, hazard=of(HAZARD), ladder=bool(of(LADDER)))
