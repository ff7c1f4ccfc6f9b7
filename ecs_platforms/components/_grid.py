"""The cells behind a `TileMap`, laid out for the engine."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from ._shapes import Shape
from .tile import Tile

# What a cell holds. For a block of cells, these are combined by `|`.
NOTHING: Final[i64] = 1
WALL: Final[i64] = 2
MIXED: Final[i64] = 3

LOG_LENGTH: Final = 1024  # a reader that is further behind than this starts afresh


@final
class Cells:
    """A grid's contents at one time: a base that many copies share, and the edits made since."""

    def __init__(
        self, identity: object, layout: tuple[int, ...], base: list[Shape], edits: dict[int, Shape]
    ) -> None:
        self.identity = identity  # of the map
        self.layout = layout
        self.base = base
        self.edits = edits
        self.hash: bytes | None = None  # once a digest has worked it out

    def at(self, index: int) -> Shape:
        return self.base[index] if len(self.edits) == 0 else self.edits.get(index, self.base[index])

    def suspects(self, base: list[Shape] | None, edits: dict[int, Shape]) -> Sequence[int]:
        """Return the cells in which other contents of the same layout may differ."""
        return sorted({**self.edits, **edits}) if base is self.base else range(len(self.base))


@final
class Grid:
    """Shapes in row order, and a log of the latest changes for whoever keeps a cache."""

    def __init__(
        self, columns: i64, rows: i64, tile_width: i64, tile_height: i64, first_column: i64, first_row: i64
    ) -> None:
        self.identity = object()
        self.version: i64 = 0
        self.columns = columns
        self.rows = rows
        self.tile_width = tile_width
        self.tile_height = tile_height
        self.first_column = first_column
        self.first_row = first_row
        self.left: i64 = first_column * tile_width
        self.top: i64 = first_row * tile_height
        self.width: i64 = columns * tile_width
        self.height: i64 = rows * tile_height
        self.bottom: i64 = self.top + self.height if rows > 0 else 1 << 62  # nothing falls out of no map
        self.ceiling: i64 = self.top if rows > 0 else -(1 << 62)
        self.empty = Shape(Tile.EMPTY, tile_width, tile_height)
        self.shapes: dict[Tile, Shape] = {Tile.EMPTY: self.empty}
        self.cells: list[Shape] = [self.empty] * int(columns * rows)
        fills: list[Any] = [NOTHING] * int(columns * rows)
        self.fills = vec[u8](fills)  # quicker to scan than `cells`
        # Once true these stay true; they only spare work.
        self.has_hazards = False
        self.has_conveyors = False
        self.has_materials = False
        self.has_own_tiles = False  # of users' subclasses
        # The cells with a one-way slope. `World.move` goes another way among them, so this must be exact.
        self.ramps: i64 = 0
        self._base: list[Shape] | None = None  # kept, with the edits since, from the first copy on
        self._edits: dict[int, Shape] = {}
        self._copy: Cells | None = None
        self._equal: Cells | None = None  # a copy that this one was last found to match
        self.log: list[int] = []
        self.searches: object = None  # what path search keeps, from its first use
        self._row_hashes: list[bytes | None] = [None] * int(rows)
        self._hash: bytes | None = None

    def shape_of(self, tile: Tile) -> Shape:
        shape = self.shapes.get(tile)
        if shape is None:
            shape = Shape(tile, self.tile_width, self.tile_height)
            self.adopt(shape)
        return shape

    def adopt(self, shape: Shape) -> None:
        self.shapes[shape.tile] = shape
        self.has_hazards = self.has_hazards or len(shape.hazard) > 0
        self.has_conveyors = self.has_conveyors or shape.conveyor != 0.0 or shape.conveyor_y != 0.0
        self.has_materials = self.has_materials or not shape.material.is_plain()
        self.has_own_tiles = self.has_own_tiles or type(shape.tile) is not Tile
        if shape.is_like(self.empty):
            self.empty = shape

    def fill(self, tiles: list[Tile]) -> None:
        """Set every cell of a new grid."""
        seen: dict[int, Shape] = {}  # by identity, because hashing a tile walks its polygons
        previous = Tile.EMPTY
        shape = self.empty
        for index, tile in enumerate(tiles):
            if tile is not previous:
                if id(tile) not in seen:
                    seen[id(tile)] = self.shape_of(tile)
                previous, shape = tile, seen[id(tile)]
            self.cells[index], self.fills[index] = shape, _fill_of(shape)
            self.ramps += _ramps_in(shape)

    def index_of(self, column: i64, row: i64) -> i64:
        """Return a cell's place in `cells`, or -1 outside the map."""
        column -= self.first_column
        row -= self.first_row
        if 0 <= column < self.columns and 0 <= row < self.rows:
            return row * self.columns + column
        return -1

    def cell_of(self, index: i64) -> tuple[int, int]:
        return int(index % self.columns + self.first_column), int(index // self.columns + self.first_row)

    def cell_rect(self, index: i64) -> tuple[i64, i64, i64, i64]:
        left = self.left + index % self.columns * self.tile_width
        top = self.top + index // self.columns * self.tile_height
        return left, top, left + self.tile_width, top + self.tile_height

    def height_at(self, x: float, y: float) -> float:
        """Return the ground's height under a point, or 0 outside the map."""
        across = (x - float(self.left)) / float(self.tile_width)
        down = (y - float(self.top)) / float(self.tile_height)
        if not (0.0 <= across < float(self.columns) and 0.0 <= down < float(self.rows)):
            return 0.0
        column, row = i64(across), i64(down)
        shape = self.cells[row * self.columns + column]
        return shape.height_at(across - float(column) - 0.5, down - float(row) - 0.5)

    def put(self, index: i64, shape: Shape) -> None:
        if self.cells[index] is shape:
            return
        self.ramps += _ramps_in(shape) - _ramps_in(self.cells[index])
        self.cells[index], self.fills[index] = shape, _fill_of(shape)
        self._hash = self._row_hashes[index // self.columns] = None
        self._copy = self._equal = None
        if self._base is not None:
            if self._base[index] is shape:
                del self._edits[int(index)]
            else:
                self._edits[int(index)] = shape
        self.version += 1
        self.log.append(int(index))
        if len(self.log) > 2 * LOG_LENGTH:
            del self.log[:LOG_LENGTH]

    def changes_since(self, version: i64) -> list[int] | None:
        """Return the cells changed after `version`, or None where the log does not reach that far."""
        start: i64 = len(self.log) - (self.version - version)
        return self.log[start:] if start >= 0 and version >= 0 else None

    def layout(self) -> tuple[int, ...]:
        size, tile = [self.columns, self.rows], [self.tile_width, self.tile_height]
        return tuple([int(one) for one in [*size, *tile, self.first_column, self.first_row]])

    def copy_cells(self) -> Cells:
        """Return the contents, at a cost that depends on the edits and not on the map's size."""
        cells = self._copy
        if cells is None:
            base = self._base
            if base is None or len(self._edits) > LOG_LENGTH + len(base) // 64:
                base = self._base = list(self.cells)
                self._edits = {}
            cells = self._copy = Cells(self.identity, self.layout(), base, dict(self._edits))
        return cells

    def paste_cells(self, cells: Cells) -> None:
        """Go back to a copy of this same map."""
        if cells is self._copy:
            return
        for index in cells.suspects(self._base, self._edits):
            shape = cells.at(index)
            if not shape.is_like(self.cells[index]):
                self.put(index, self.shape_of(shape.tile))

    def holds(self, cells: Cells) -> bool:
        """Whether a copy, of this map or of another, has just what this one has."""
        if cells is self._copy:
            return True
        if self._equal is not cells and cells.layout == self.layout():
            for index in cells.suspects(self._base, self._edits):
                if not self.cells[index].is_like(cells.at(index)):
                    return False
            self._equal = cells
        return self._equal is cells

    def content_hash(self) -> bytes:
        """Hash the cells, reading only the rows that changed since the last time."""
        if self._hash is None:
            whole = blake2b(digest_size=16)
            for row in range(self.rows):
                row_hash = self._row_hashes[row]
                if row_hash is None:
                    shapes = self.cells[row * self.columns : (row + 1) * self.columns]
                    row_hash = self._row_hashes[row] = blake2b(b"".join([one.key for one in shapes])).digest()
                whole.update(row_hash)
            self._hash = whole.digest()
        return self._hash


def _ramps_in(shape: Shape) -> i64:
    return i64(shape.sloped or shape.sloped_below)


def _fill_of(shape: Shape) -> u8:
    return u8(WALL if shape.full else MIXED if shape.holds else NOTHING)


def grid_of(cells: Cells) -> Grid:
    """Make a grid of a copy. It is the same map to later restores, though nobody else holds it."""
    grid = Grid(*cells.layout)
    grid.identity = cells.identity
    # Shapes never change, so the two can share them, and the base too.
    for shape in {id(one): one for one in cells.base + list(cells.edits.values())}.values():
        grid.adopt(shape)
    grid.cells = list(cells.base)
    for index, shape in enumerate(grid.cells):
        grid.fills[index] = _fill_of(shape)
        grid.ramps += _ramps_in(shape)
    grid._base = cells.base
    grid.paste_cells(cells)
    return grid


def no_grid() -> Grid:
    """Stands in for the map of a world that has none."""
    return Grid(0, 0, 16, 16, 0, 0)
