"""The cells behind a `TileMap`, laid out for the engine."""

from hashlib import blake2b
from typing import Final, final

from mypy_extensions import i64

from ._shapes import Shape
from .tile import Tile

LOG_LENGTH: Final = 1024  # a reader that is further behind than this starts afresh


@final
class Grid:
    """Shapes in row order, and a log of the latest changes for whoever keeps a cache."""

    def __init__(
        self, columns: i64, rows: i64, tile_width: i64, tile_height: i64, first_column: i64, first_row: i64
    ) -> None:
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
        self.empty = Shape(Tile.EMPTY, tile_width, tile_height)
        self.shapes: dict[Tile, Shape] = {Tile.EMPTY: self.empty}
        self.cells: list[Shape] = [self.empty] * int(columns * rows)
        # Once true these stay true; they only spare work.
        self.has_hazards = False
        self.has_conveyors = False
        self.version: i64 = 0
        self.log: list[int] = []
        self.searches: object = None  # what path search keeps, from its first use
        self._row_hashes: list[bytes | None] = [None] * int(rows)
        self._hash: bytes | None = None

    def shape_of(self, tile: Tile) -> Shape:
        shape = self.shapes.get(tile)
        if shape is None:
            shape = self.shapes[tile] = Shape(tile, self.tile_width, self.tile_height)
            self.has_hazards = self.has_hazards or len(shape.hazard) > 0
            self.has_conveyors = self.has_conveyors or shape.conveyor != 0.0
        return shape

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
            self.cells[index] = shape

    def index_of(self, column: i64, row: i64) -> i64:
        """Return a cell's place in `cells`, or -1 outside the map."""
        column -= self.first_column
        row -= self.first_row
        if 0 <= column < self.columns and 0 <= row < self.rows:
            return row * self.columns + column
        return -1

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
        self.cells[index] = shape
        self._hash = self._row_hashes[index // self.columns] = None
        self.version += 1
        self.log.append(int(index))
        if len(self.log) > 2 * LOG_LENGTH:
            del self.log[:LOG_LENGTH]

    def changes_since(self, version: i64) -> list[int] | None:
        """Return the cells changed after `version`, or None where the log does not reach that far."""
        start: i64 = len(self.log) - (self.version - version)
        return self.log[start:] if start >= 0 and version >= 0 else None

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
