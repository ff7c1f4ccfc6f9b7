"""Turning the layers and objects that have a role into one tile map."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product, repeat

from ...components.tile import Tile
from ...components.tilemap import TileMap
from .._errors import within
from .._geometry import UNIT, between, bounds, cell_box, corners, mapped, placed
from .._limits import MAX_COVERED, MAX_CUTS, MAX_OFF_GRID, Allowance, check_cell_count
from .._model import Box, CellLayer, Layout, Outline, Size, TileKind
from ..roles.assignment import Roles
from ..roles.materials import Material
from ..roles.words import HAZARD, LADDER, ONE_WAY, SOLID, TERRAIN
from .collision import Piece, object_outlines, tile_pieces
from .cutting import cut
from .materials import Materials

Cell = tuple[int, int]
Pattern = list[tuple[Cell, int]]  # the pieces of one tile, each in a cell counted from the tile's own
Mix = frozenset[int]  # the pieces in one cell

_NOTHING: Mix = frozenset()
_CROWDED = 16  # pieces in one cell, past which adding another counts as cuts
_MARGIN = 16  # cells of a huge object that are kept around the level
_MAX_GROWTH = 1 << 19  # cells that outlying objects may add to the level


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

        return TileMap.from_rows(
            [list(map(tile, row)) for row in self.rows], self.tile_size, origin=self.origin
        )


def build_terrain(layout: Layout, roles: Roles, materials: Materials) -> Terrain:
    gatherer = _Gatherer(layout, roles.slopes)
    for layer in layout.layers:
        if isinstance(layer, CellLayer):
            with within(f"layer {layer.name!r}"):
                gatherer.add_cells(layer, roles.of_tiles(layer, TERRAIN))
                if made_of := materials.tiles.get(layer):
                    gatherer.add_cells(layer, {key: _as_role(one) for key, one in made_of.items()})
    shapes: list[tuple[str, str, Outline]] = []
    for layer, obj, role in roles.objects(TERRAIN):
        place = f"layer {layer.name!r}: object {obj.id}"
        with within(place):
            kinds = [role, _as_role(materials.objects[obj])] if obj in materials.objects else [role]
            shapes += product([place], kinds, object_outlines(obj, layout.tile_size[1], obj in roles.hollow))
    gatherer.add_shapes(shapes)
    return gatherer.merge()


def _as_role(material: Material) -> str:
    """A material is cut into cells as if it were one more role."""
    return json.dumps(dict(material))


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
        self._covered = Allowance(MAX_COVERED, "cells covered by objects and large tiles")
        self._off_grid = Allowance(MAX_OFF_GRID, "cells touched by tiles that are off the grid")
        self._cuts = Allowance(MAX_CUTS, "cuts in the ground's shapes")

    def add_cells(self, layer: CellLayer, roles: Mapping[int, str]) -> None:
        if layer.cells and layer.cell_size is None:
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

    def add_shapes(self, shapes: Sequence[tuple[str, str, Outline]]) -> None:
        """Add each place's role and outline, less what lies far beyond the level."""
        shapes = [(place, role, self._in_cells(outline)) for place, role, outline in shapes if outline]
        if not shapes:
            return
        x, y, width, height = _window(tuple(self._extent), [outline for _, _, outline in shapes])
        kept = []
        for place, role, outline in shapes:
            if inside := between(between(outline, 0, x, x + width), 1, y, y + height):
                with within(place):
                    self._covered.spend(_cell_count(bounds(inside)))
                kept.append((place, role, inside))
        for place, role, outline in kept:
            with within(place):
                for (column, row), piece in self._cut(role, outline):
                    self._put(column, row, piece)

    def merge(self) -> Terrain:
        """Lay all that was added on one grid. This is the last step that can refuse a level."""
        extent = list(self._extent)
        for row, mixes in self._loose.items():
            extent += [(min(mixes), row), (max(mixes) + 1, row + 1)]
        left, top, columns, rows = map(int, bounds(tuple(extent) or ((0, 0),)))
        check_cell_count(columns, rows)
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
        if layer.cell_size is None:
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

        width, height = layer.cell_size or self._size
        for across, down, key in layer.places(roles):
            (column, x), (row, y) = (
                divmod(across * width, self._size[0]),
                divmod(down * height, self._size[1]),
            )
            for (right, below), piece in pattern(key, x, y):
                self._put(column + right, row + below, piece)

    def _pattern(self, layer: CellLayer, key: int, role: str, x: int, y: int) -> Pattern:
        placed_tile = layer.placed_tiles[key]
        box, own = cell_box(placed_tile, layer.cell_size or self._size), tile_pieces(placed_tile, role)
        if placed_tile.tile in self._slopes:
            own = [(role, self._slopes[placed_tile.tile])]
        look = (box, layer.offset, x, y, *own)  # most tiles are the same full box
        if look not in self._patterns:
            frame = placed(corners(box), layer.offset[0] + x, layer.offset[1] + y)
            shapes = [(kind, self._in_cells(mapped(one, frame))) for kind, one in own]
            self._covered.spend(sum(_cell_count(bounds(outline)) for _, outline in shapes))
            self._patterns[look] = [part for shape in shapes for part in self._cut(*shape)]
        return self._patterns[look]

    def _cut(self, role: str, outline: Outline) -> Iterator[tuple[Cell, int]]:
        for columns, rows, part in cut(outline, role == ONE_WAY, self._cuts):
            piece = self._pieces.setdefault((role, part), len(self._pieces))
            yield from zip(product(columns, rows), repeat(piece))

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


def _cell_count(box: Box) -> int:
    return math.ceil(box[2]) * math.ceil(box[3])


def _window(extent: Outline, outlines: Sequence[Outline]) -> Box:
    """Return the cells worth keeping: the level's own, and as many outlying objects' as are affordable."""

    def around(points: Outline) -> Box:
        x, y, width, height = bounds(points)
        left, top = math.floor(x) - _MARGIN, math.floor(y) - _MARGIN
        return left, top, math.ceil(x + width) + _MARGIN - left, math.ceil(y + height) + _MARGIN - top

    kept = extent or ((0, 0),)
    most = _cell_count(around(kept)) + _MAX_GROWTH
    everything = around((*kept, *(point for outline in outlines for point in outline)))
    if _cell_count(everything) <= most:
        return everything
    start = corners(bounds(kept))
    for box in sorted(map(bounds, outlines), key=lambda box: _cell_count(around(start + corners(box)))):
        if _cell_count(around(kept + corners(box))) <= most:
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
