"""Turning the layers and objects that have a role into one tile map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from ..components.tile import Tile
from ..components.tilemap import TileMap
from ._errors import within
from ._geometry import area, bands, bounds, cell_box, clipped, corners, flipped, mapped, placed
from ._model import Box, CellSheet, Layout, Outline, Stamp, Thing, ThingSheet, check_cell_count
from ._roles import Roles
from ._words import HAZARD, LADDER, ONE_WAY, SOLID, TERRAIN, marked_role

Cell = tuple[int, int]
Piece = tuple[str, Outline]  # a role, and a polygon in a unit cell
Pattern = list[tuple[Cell, int]]  # the pieces of one tile, each in a cell counted from the tile's own
Mix = frozenset[int]  # the pieces in one cell

_UNIT = corners((0.0, 0.0, 1.0, 1.0))
_SNAP = 1 / 16  # of a tile: a corner drawn this near to an edge was meant to be on it
_LINE_THICKNESS = 1 / 4  # of a tile
_SLIVER = 1e-6  # of a cell's area
_MARGIN = 16  # cells of a huge object that are kept around the level
_MAX_GROWTH = 1 << 19  # cells that outlying objects may add to the level
_MAX_COVERED = 1 << 20  # cells under objects and oversized tiles
_MAX_CUTS = 1 << 20  # corners handled while cutting them into cells


def build_terrain(layout: Layout, roles: Roles) -> "Terrain":
    terrain = Terrain(layout)
    shapes: list[tuple[str, str, Outline]] = []
    for sheet in layout.sheets:
        with within(f"layer {sheet.name!r}"):
            if isinstance(sheet, CellSheet):
                terrain.add_cells(
                    sheet, {k: role for k, role in roles.of_tiles(sheet).items() if role in TERRAIN}
                )
            elif isinstance(sheet, ThingSheet):
                for thing in sheet.things:
                    if (role := roles.of_thing(sheet, thing)) and role in TERRAIN:
                        place = f"layer {sheet.name!r}: object {thing.id}"
                        shapes += [(place, role, one) for one in thing_outlines(thing, layout.tile_size[1])]
    terrain.add_shapes(shapes)
    terrain.merge()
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
        self._sheets: list[tuple[CellSheet, dict[int, Mix]]] = []  # with the tiles that keep to their cells
        self._pieces: dict[Piece, int] = {}
        self._patterns: dict[tuple[object, ...], Pattern] = {}
        self._origin = 0, 0
        self._rows: list[list[Mix]] = []
        self._extent = [(0, 0), (layout.columns, layout.rows)] if layout.bounded else []
        self._covered = self._cuts = 0

    def add_cells(self, sheet: CellSheet, roles: dict[int, str]) -> None:
        if sheet.cells and sheet.cell_size is None:
            self._extent += [sheet.origin, (sheet.origin[0] + sheet.columns, sheet.origin[1] + sheet.rows)]
        if not roles:
            return
        size = sheet.cell_size or self._size
        patterns: dict[tuple[int, int, int], Pattern] = {}
        mixes: dict[int, Mix] = {}
        if size == self._size and self._encloses(sheet):
            for key, role in roles.items():
                pattern = patterns[key, 0, 0] = self._pattern(sheet, key, role, 0, 0)
                if len(pattern) <= _MARGIN and all(cell == (0, 0) for cell, _ in pattern):
                    mixes[key] = frozenset(piece for _, piece in pattern)
        if mixes:
            self._sheets.append((sheet, mixes))
        others = roles.keys() - mixes.keys()
        for column, row, key in sheet.filled() if others else ():
            if key not in others:
                continue
            x = y = 0
            if size != self._size:  # then its cells start at several places within ours
                column, x = divmod(column * size[0], self._size[0])
                row, y = divmod(row * size[1], self._size[1])
            if (key, x, y) not in patterns:
                patterns[key, x, y] = self._pattern(sheet, key, roles[key], x, y)
            pattern = patterns[key, x, y]
            if len(pattern) > _MARGIN:
                self._cover(len(pattern))
            for (right, down), piece in pattern:
                self._put((column + right, row + down), piece)

    def add_shapes(self, shapes: Sequence[tuple[str, str, Outline]]) -> None:
        """Add each place's role and outline, less what lies far beyond the level."""
        if not shapes:
            return
        outlines = [self._in_cells(outline) for _, _, outline in shapes]
        x, y, width, height = _window(tuple(self._extent), [bounds(one) for one in outlines if one])
        outlines = [clipped(clipped(one, 0, x, x + width), 1, y, y + height) for one in outlines]
        kept = [(place, role, one) for (place, role, _), one in zip(shapes, outlines, strict=True) if one]
        for place, _, outline in kept:
            with within(place):
                self._cover(_cell_count(bounds(outline)))
        for place, role, outline in kept:
            with within(place):
                for cell, piece in self._cut(role, outline):
                    self._put(cell, piece)

    def merge(self) -> None:
        """Lay all that was added on one grid. This is the last step that can refuse a level."""
        extent = list(self._extent)
        if self._cells:
            xs, ys = zip(*self._cells, strict=True)
            extent += [(min(xs), min(ys)), (max(xs) + 1, max(ys) + 1)]
        left, top, columns, rows = map(int, bounds(tuple(extent) or ((0, 0),)))
        check_cell_count(columns, rows)
        self._origin = TileMap(0, 0, self._size, origin=(left, top)).origin  # refuses one too far out
        self._rows = [[frozenset()] * columns for _ in range(rows)]
        shared = cache(frozenset[int])
        for (column, row), mix in self._cells.items():
            self._rows[row - top][column - left] = shared(mix)
        for sheet, mixes in self._sheets:
            self._merge_sheet(sheet, mixes)

    def tile_map(self) -> TileMap:
        """Return a new map each time, because a world may change its own."""
        pieces = list(self._pieces)

        @cache
        def tile(mix: Mix) -> Tile:
            return _tile([pieces[index] for index in mix]) if mix else Tile.EMPTY

        return TileMap.from_rows(
            [list(map(tile, row)) for row in self._rows], self._size, origin=self._origin
        )

    def _merge_sheet(self, sheet: CellSheet, mixes: Mapping[int, Mix]) -> None:
        @cache  # few pairs differ, so whole rows are merged without running any Python
        def joined(mix: Mix, key: int) -> Mix:
            if len(mix) > _MARGIN:
                self._count_cuts(len(mix))
            return mix | mixes[key] if key in mixes else mix

        left, top = sheet.origin[0] - self._origin[0], sheet.origin[1] - self._origin[1]
        span = slice(left, left + sheet.columns)
        for index, row in enumerate(self._rows[top : top + sheet.rows]):
            keys = sheet.cells[index * sheet.columns : (index + 1) * sheet.columns]
            row[span] = map(joined, row[span], keys)

    def _encloses(self, sheet: CellSheet) -> bool:
        if sheet.cell_size is None:
            return bool(sheet.cells)  # it is part of the extent
        level = tuple(self._extent[:2])
        end = sheet.origin[0] + sheet.columns, sheet.origin[1] + sheet.rows
        return bool(level) and bounds((*level, sheet.origin, end)) == bounds(level)

    def _pattern(self, sheet: CellSheet, key: int, role: str, x: int, y: int) -> Pattern:
        stamp = sheet.stamps[key]
        box, own = cell_box(stamp, sheet.cell_size or self._size), _shapes(stamp, role)
        look = (box, sheet.offset, x, y, *own)  # most tiles are the same full box
        if look not in self._patterns:
            frame = placed(corners(box), sheet.offset[0] + x, sheet.offset[1] + y)
            shapes = [(kind, self._in_cells(mapped(one, frame))) for kind, one in own]
            self._cover(sum(_cell_count(bounds(outline)) for _, outline in shapes))
            self._patterns[look] = [part for shape in shapes for part in self._cut(*shape)]
        return self._patterns[look]

    def _put(self, cell: Cell, piece: int) -> None:
        mix = self._cells.get(cell, ())
        if piece not in mix:
            self._cells[cell] = (*mix, piece)
            if len(mix) > _MARGIN:
                self._count_cuts(len(mix))

    def _in_cells(self, outline: Outline) -> Outline:
        return tuple((x / self._size[0], y / self._size[1]) for x, y in outline)

    def _cover(self, cells: int) -> None:
        self._covered += cells
        if self._covered > _MAX_COVERED:
            raise ValueError(f"objects and large tiles cover more than the limit of {_MAX_COVERED:,} cells")

    def _count_cuts(self, cuts: int) -> None:
        self._cuts += cuts
        if self._cuts > _MAX_CUTS:
            raise ValueError(f"the ground's shapes need more than the limit of {_MAX_CUTS:,} cuts")

    def _cut(self, role: str, outline: Outline) -> Iterator[tuple[Cell, int]]:
        x, _, width, _ = bounds(outline)
        columns = range(math.floor(x), math.ceil(x + width))
        self._count_cuts(len(columns) * len(outline))
        for column in columns:
            if not (strip := clipped(outline, 0, column, column + 1)):
                continue
            changing = _changing_rows(strip)
            self._count_cuts(len(changing) * len(strip))
            _, y, _, height = bounds(strip)
            piece = None
            for row in range(math.floor(y), math.ceil(y + height)):
                if row in changing:
                    piece = self._piece(role, strip, column, row)
                if piece is not None:
                    yield (column, row), piece

    def _piece(self, role: str, strip: Outline, column: int, row: int) -> int | None:
        part = tuple((round(u - column, 9), round(v - row, 9)) for u, v in clipped(strip, 1, row, row + 1))
        covered = area(part)
        if covered <= _SLIVER or (role == ONE_WAY and _continues_above(strip, part, row)):
            return None
        return self._pieces.setdefault((role, _UNIT if covered > 1 - _SLIVER else part), len(self._pieces))


def _changing_rows(strip: Outline) -> set[int]:
    """Return the rows that may differ from the one above: between upright edges, all are alike."""
    rows: set[int] = set()
    for (x0, y0), (x1, y1) in pairwise(strip + strip[:1]):
        low, high = (y0, y0) if x0 == x1 else sorted((y0, y1))
        rows.update(range(math.floor(low), math.floor(high) + 2))
    return rows


def _cell_count(box: Box) -> int:
    return math.ceil(box[2]) * math.ceil(box[3])


def _window(extent: Outline, boxes: Sequence[Box]) -> Box:
    """Return the cells worth keeping: the level's own, and as many outlying objects' as are affordable."""

    def around(points: Outline) -> Box:
        x, y, width, height = bounds(points)
        left, top = math.floor(x) - _MARGIN, math.floor(y) - _MARGIN
        return left, top, math.ceil(x + width) + _MARGIN - left, math.ceil(y + height) + _MARGIN - top

    kept = extent or ((0, 0),)
    most = _cell_count(around(kept)) + _MAX_GROWTH
    start = corners(bounds(kept))
    for box in sorted(boxes, key=lambda box: _cell_count(around(start + corners(box)))):
        if _cell_count(around(kept + corners(box))) <= most:
            kept = corners(bounds(kept + corners(box)))
    return around(kept)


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
        own = marked if (marked := marked_role(shape)) and marked in TERRAIN else role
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
