"""Turning the layers and objects that have a role into one tile map."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise, product, repeat

from ...components.tile import Tile
from ...components.tilemap import TileMap
from .._geometry import UNIT, Box, Cell, Outline, Size, area, bands, between, bounds, corners, mapped, placed
from .._model import CellLayer, Layout, MapObject, PlacedTile, TileKind
from .._values import MAX_COVERED, MAX_CUTS, MAX_OFF_GRID, Quota, cell_count, within
from ..roles.assignment import Roles
from ..roles.words import HAZARD, LADDER, ONE_WAY, SOLID, TERRAIN, keyword_role
from .materials import Materials

Piece = tuple[str, Outline]  # a role, or a material as JSON, and a polygon in a unit cell
Pattern = list[tuple[Cell, int]]  # the pieces of one tile, each in a cell counted from the tile's own
Mix = frozenset[int]  # the pieces in one cell

_NOTHING: Mix = frozenset()
_CROWDED = 16  # pieces in one cell, past which adding another counts as cuts
_MARGIN = 16  # cells of a huge object that are kept around the level
_MAX_GROWTH = 1 << 19  # cells that outlying objects may add to the level
_SNAP = 1 / 16  # of a tile: a corner drawn this near to an edge was meant to be on it
_LINE_THICKNESS = 1 / 4  # of a tile
_SLIVER = 1e-6  # of a cell's area


@dataclass(frozen=True, slots=True)
class Terrain:
    """The pieces in each cell. Turning them into pixels waits for a build."""

    rows: list[list[Mix]]
    pieces: list[Piece]
    origin: Cell
    tile_size: Size

    def tile_map(self) -> TileMap:
        """Return a new map each time, because a world may change its own."""

        @cache
        def tile(mix: Mix) -> Tile:
            return _tile([self.pieces[index] for index in mix]) if mix else Tile.EMPTY

        rows = [list(map(tile, row)) for row in self.rows]
        return TileMap.from_rows(rows, self.tile_size, origin=self.origin)


def build_terrain(roles: Roles, materials: Materials) -> Terrain:
    """A material is cut into cells as if it were one more role."""
    layout = roles.layout
    gatherer = _Gatherer(layout, roles.slopes)
    for layer in layout.cell_layers:
        with within(f"layer {layer.name!r}"):
            gatherer.add_cells(layer, roles.tiles(layer, *TERRAIN))
            if made_of := materials.tiles.get(layer):
                gatherer.add_cells(layer, {key: json.dumps(one) for key, one in made_of.items()})
    shapes: list[tuple[MapObject, str, Outline]] = []
    for obj, role in roles.objects(*TERRAIN).items():
        with within(obj):
            kinds = [role, json.dumps(materials.objects[obj])] if obj in materials.objects else [role]
            shapes += product([obj], kinds, collision_outlines(obj, layout.tile_size[1], obj in roles.hollow))
    gatherer.add_shapes(shapes)
    return gatherer.merge()


def collision_outlines(obj: MapObject, tile_height: int, hollow: bool = False) -> list[Outline]:
    if hollow:
        return bands(obj.outline + obj.outline[:1], tile_height * _LINE_THICKNESS)
    if obj.placed_tile:
        return [mapped(outline, obj.outline) for _, outline in _tile_pieces(obj.placed_tile, SOLID)]
    if obj.form == "polyline" or not area(obj.outline):
        return bands(obj.outline, tile_height * _LINE_THICKNESS)
    return [obj.outline]


def _tile_pieces(placed_tile: PlacedTile, role: str) -> list[Piece]:
    """Return a tile's collision shapes in a unit square, or else its whole box."""
    width, height = max(placed_tile.tile.size[0], 1), max(placed_tile.tile.size[1], 1)
    result: list[Piece] = []
    for shape in placed_tile.tile.shapes:
        if shape.form in ("point", "text"):
            continue
        unit = tuple((x / width, y / height) for x, y in shape.outline)
        snapped = tuple((_snap(u), _snap(v)) for u, v in unit)
        vanishes = area(snapped) < area(unit) / 2
        outline = placed_tile.flipped(unit if vanishes else snapped)
        own = marked if (marked := keyword_role(shape)) and marked in TERRAIN else role
        if shape.form == "polyline" and (len(outline) < 4 or outline[0] != outline[-1]):
            line = tuple((u * width, v * height) for u, v in outline)
            for band in bands(line, height * _LINE_THICKNESS):
                result.append((own, tuple((x / width, y / height) for x, y in band)))
        else:
            result.append((own, outline))
    return result or [(role, UNIT)]


def _snap(value: float) -> float:
    return 0.0 if abs(value) <= _SNAP else 1.0 if abs(value - 1) <= _SNAP else value


class _Gatherer:
    """Gathers the pieces in each cell, since layers, large tiles and objects may share one."""

    def __init__(self, layout: Layout, slopes: Mapping[TileKind, Outline]) -> None:
        self._size, self._slopes = layout.tile_size, slopes
        self._extent = [(0, 0), (layout.columns, layout.rows)] if layout.bounded else []
        self._layers: list[tuple[CellLayer, dict[int, Mix]]] = []  # with the tiles that keep to their cells
        self._loose: defaultdict[int, dict[int, Mix]] = defaultdict(dict)  # all else, by row and column
        self._pieces: dict[Piece, int] = {}
        self._patterns: dict[tuple[object, ...], Pattern] = {}
        self._mixes: dict[tuple[Mix, int], Mix] = {}  # so that equal cells share one
        self._covered = Quota(MAX_COVERED, "cells covered by objects and large tiles")
        self._off_grid = Quota(MAX_OFF_GRID, "cells touched by tiles that are off the grid")
        self._cuts = Quota(MAX_CUTS, "cuts in the ground's shapes")

    def add_cells(self, layer: CellLayer, roles: Mapping[int, str]) -> None:
        if layer.cells and not layer.own_grid:
            self._extent += [layer.origin, (layer.origin[0] + layer.columns, layer.origin[1] + layer.rows)]
        patterns = {key: self._pattern(layer, key, role, 0, 0) for key, role in roles.items()}
        mixes: dict[int, Mix] = {}
        if self._is_on_grid(layer):
            for key, pattern in patterns.items():
                if len(pattern) <= _CROWDED and all(cell == (0, 0) for cell, _ in pattern):
                    mixes[key] = frozenset(piece for _, piece in pattern)
        if mixes:
            self._layers.append((layer, mixes))
        if others := {key: role for key, role in roles.items() if key not in mixes}:
            counts = Counter(islice(filter(others.__contains__, layer.cells), MAX_OFF_GRID + 1))
            self._off_grid.spend(sum(count * max(len(patterns[key]), 1) for key, count in counts.items()))
            self._scatter(layer, others)

    def add_shapes(self, shapes: Sequence[tuple[MapObject, str, Outline]]) -> None:
        """Add each object's role and outline, less what lies far beyond the level."""
        shapes = [(obj, role, self._in_cells(outline)) for obj, role, outline in shapes if outline]
        if not shapes:
            return
        x, y, width, height = _window(tuple(self._extent), [outline for _, _, outline in shapes])
        kept = []
        for obj, role, outline in shapes:
            if inside := between(between(outline, 0, x, x + width), 1, y, y + height):
                with within(obj):
                    self._covered.spend(_cells_in(bounds(inside)))
                kept.append((obj, role, inside))
        for obj, role, outline in kept:
            with within(obj):
                for (column, row), piece in self._cut(role, outline):
                    self._put(column, row, piece)

    def merge(self) -> Terrain:
        """Lay all that was added on one grid. This is the last step that can refuse a level."""
        extent = list(self._extent)
        for row, mixes in self._loose.items():
            extent += [(min(mixes), row), (max(mixes) + 1, row + 1)]
        left, top, columns, rows = map(int, bounds(tuple(extent) or ((0, 0),)))
        cell_count(columns, rows)
        origin = TileMap(0, 0, self._size, origin=(left, top)).origin  # refuses one too far out
        terrain = Terrain([[_NOTHING] * columns for _ in range(rows)], list(self._pieces), origin, self._size)
        for row, mixes in self._loose.items():
            for column, mix in mixes.items():
                terrain.rows[row - top][column - left] = mix
        for layer, mixes in self._layers:
            self._merge_layer(terrain, layer, mixes)
        return terrain

    def _merge_layer(self, terrain: Terrain, layer: CellLayer, mixes: Mapping[int, Mix]) -> None:
        @cache  # few pairs differ, so whole rows are merged without running any Python
        def joined(mix: Mix, key: int) -> Mix:
            return self._union(mix, mixes[key]) if key in mixes else mix

        left, top = layer.origin[0] - terrain.origin[0], layer.origin[1] - terrain.origin[1]
        span = slice(left, left + layer.columns)
        for index, row in enumerate(terrain.rows[top : top + layer.rows]):
            keys = layer.cells[index * layer.columns : (index + 1) * layer.columns]
            row[span] = map(joined, row[span], keys)

    def _is_on_grid(self, layer: CellLayer) -> bool:
        """Tell whether a layer's cells are the level's own, and lie within it."""
        if not layer.own_grid:
            return True  # it is part of the extent
        level = tuple(self._extent[:2])
        end = layer.origin[0] + layer.columns, layer.origin[1] + layer.rows
        inside = bool(level) and bounds((*level, layer.origin, end)) == bounds(level)
        return inside and layer.cell_size == self._size

    def _scatter(self, layer: CellLayer, roles: Mapping[int, str]) -> None:
        """Add tiles one by one. On another grid, they start at several places within our cells."""

        @cache
        def pattern(key: int, x: int, y: int) -> Pattern:
            return self._pattern(layer, key, roles[key], x, y)

        for across, down, key in layer.places(roles):
            column, x = divmod(across * layer.cell_size[0], self._size[0])
            row, y = divmod(down * layer.cell_size[1], self._size[1])
            for (right, below), piece in pattern(key, x, y):
                self._put(column + right, row + below, piece)

    def _pattern(self, layer: CellLayer, key: int, role: str, x: int, y: int) -> Pattern:
        placed_tile = layer.placed_tiles[key]
        box, own = placed_tile.box_in(layer.cell_size), _tile_pieces(placed_tile, role)
        if placed_tile.tile in self._slopes:
            own = [(role, self._slopes[placed_tile.tile])]
        look = (box, layer.offset, x, y, *own)  # most tiles are the same full box
        if look not in self._patterns:
            frame = placed(corners(box), layer.offset[0] + x, layer.offset[1] + y)
            shapes = [(kind, self._in_cells(mapped(one, frame))) for kind, one in own]
            self._covered.spend(sum(_cells_in(bounds(outline)) for _, outline in shapes))
            self._patterns[look] = [part for shape in shapes for part in self._cut(*shape)]
        return self._patterns[look]

    def _cut(self, role: str, outline: Outline) -> Iterator[tuple[Cell, int]]:
        """Yield each cell that an outline, measured in cells, reaches, with the piece that lies in it."""
        for columns in _alike(outline, 0, self._cuts):
            strip = between(outline, 0, columns.start, columns.start + 1)
            for rows in _alike(strip, 1, self._cuts) if strip else ():
                column, row = columns.start, rows.start
                cut = between(strip, 1, row, row + 1)
                part = tuple([(round(u - column, 9), round(v - row, 9)) for u, v in cut])
                covered = area(part)
                if covered > _SLIVER and not (role == ONE_WAY and _continues_above(strip, part, row)):
                    piece = role, UNIT if covered > 1 - _SLIVER else part
                    index = self._pieces.setdefault(piece, len(self._pieces))
                    yield from zip(product(columns, rows), repeat(index))

    def _put(self, column: int, row: int, piece: int) -> None:
        key = self._loose[row].get(column, _NOTHING), piece
        if key not in self._mixes:
            self._mixes[key] = self._union(key[0], frozenset((piece,)))
        self._loose[row][column] = self._mixes[key]

    def _union(self, mix: Mix, more: Mix) -> Mix:
        if len(mix) > _CROWDED:
            self._cuts.spend(len(mix))
        return mix | more

    def _in_cells(self, outline: Outline) -> Outline:
        width, height = self._size
        return tuple([(x / width, y / height) for x, y in outline])


def _alike(outline: Outline, axis: int, cuts: Quota) -> list[range]:
    """Split the cells that an outline spans along an axis: between its turns and slopes, all are alike."""
    along = [point[axis] for point in outline]
    first, end = math.floor(min(along)), math.ceil(max(along))
    if end - first <= 1:
        cuts.spend(len(outline))
        return [range(first, end)] if end > first else []
    starts = {first, end}
    for a, b in pairwise(outline + outline[:1]):
        low, high = (a[axis], a[axis]) if a[1 - axis] == b[1 - axis] else sorted((a[axis], b[axis]))
        changing = range(math.floor(low), min(math.floor(high) + 2, end))
        cuts.spend(len(changing))
        starts.update(changing)
    cuts.spend((len(starts) - 1) * len(outline))
    return [range(*pair) for pair in pairwise(sorted(starts))]


def _continues_above(strip: Outline, part: Outline, row: int) -> bool:
    """Tell whether a part only lies under more of its shape, where a one-way floor must not form."""
    top = [u for u, v in part if v == 0]
    above = between(strip, 1, row - 1, row)
    return bool(top) and max(top) - min(top) >= bounds(part)[2] - _SLIVER and area(above) > _SLIVER


def _cells_in(box: Box) -> int:
    return math.ceil(box[2]) * math.ceil(box[3])


def _window(extent: Outline, outlines: Sequence[Outline]) -> Box:
    """Return the cells worth keeping: the level's own, and as many outlying objects' as are affordable."""

    def around(points: Outline) -> Box:
        x, y, width, height = bounds(points)
        left, top = math.floor(x) - _MARGIN, math.floor(y) - _MARGIN
        return left, top, math.ceil(x + width) + _MARGIN - left, math.ceil(y + height) + _MARGIN - top

    kept = extent or ((0, 0),)
    most = _cells_in(around(kept)) + _MAX_GROWTH
    everything = around((*kept, *(point for outline in outlines for point in outline)))
    if _cells_in(everything) <= most:
        return everything
    start = corners(bounds(kept))
    for box in sorted(map(bounds, outlines), key=lambda box: _cells_in(around(start + corners(box)))):
        if _cells_in(around(kept + corners(box))) <= most:
            kept = corners(bounds(kept + corners(box)))
    return around(kept)


def _tile(pieces: Sequence[Piece]) -> Tile:
    def of(role: str) -> Sequence[Outline]:
        outlines = sorted({outline for own, outline in pieces if own == role})
        return [UNIT] if UNIT in outlines else outlines

    one_way = Tile.ONE_WAY.one_way if of(ONE_WAY) == [UNIT] else of(ONE_WAY)
    materials = sorted({role for role, _ in pieces if role not in TERRAIN})
    made_of = {name: value for material in materials for name, value in json.loads(material).items()}
    return Tile(solid=of(SOLID), one_way=one_way, hazard=of(HAZARD), ladder=bool(of(LADDER)), **made_of)
