"""The map of tiles, and a route over its cells."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from . import _checks
from ._grid import Grid
from .tile import Tile

MAX_CELLS = 1 << 26
MAX_TILE_SIZE = 1 << 14

_LEGEND = {
    "#": Tile.SOLID,
    ".": Tile.EMPTY,
    " ": Tile.EMPTY,
    "-": Tile.ONE_WAY,
    "/": Tile.SLOPE_UP,
    "\\": Tile.SLOPE_DOWN,
    "H": Tile.LADDER,
    "^": Tile.HAZARD,
}


class TileMap:
    """A grid of `Tile`s, read and written as `tiles[column, row]` at any time. Outside it is empty.

    `tile_size` is in pixels: one number, or (width, height). `origin` is the (column, row) of the
    top-left cell, for maps that reach left of or above (0, 0).
    """

    __slots__ = ("_grid",)

    def __init__(
        self, columns: int, rows: int, tile_size: int | Sequence[int] = 16, *, origin: Sequence[int] = (0, 0)
    ) -> None:
        columns, rows = _checks.whole("columns", columns, 0), _checks.whole("rows", rows, 0)
        if columns * rows > MAX_CELLS:
            raise ValueError(f"a map may have at most {MAX_CELLS:,} cells, got {columns} by {rows}")
        width, height = checked_tile_size(tile_size)
        self._grid = Grid(columns, rows, width, height, *_checks.cell("origin", origin))

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Sequence[Tile]],
        tile_size: int | Sequence[int] = 16,
        *,
        origin: Sequence[int] = (0, 0),
    ) -> Self:
        """Make a map from rows of tiles, top first. Short rows are filled with empty cells."""
        columns = max(map(len, rows), default=0)
        tiles = cls(columns, len(rows), tile_size, origin=origin)
        cells: list[Tile] = []
        for row in rows:
            cells += row
            cells += [Tile.EMPTY] * (columns - len(row))
        for kind in set(map(type, cells)):
            if not issubclass(kind, Tile):
                raise TypeError(f"rows must hold Tile values, got a {kind.__name__}")
        tiles._grid.fill(cells)
        return tiles

    @classmethod
    def from_text(
        cls, text: str, tile_size: int | Sequence[int] = 16, *, legend: Mapping[str, Tile] | None = None
    ) -> Self:
        r"""Read `#` solid, `.` empty, `-` one-way, `/` and `\` slopes, `H` ladder and `^` hazard.

        `legend` adds or replaces characters. Common indentation and blank first and last lines
        are ignored.
        """
        known, lines = {**_LEGEND, **(legend or {})}, lines_of(text)
        for row, line in enumerate(lines):
            if unknown := set(line) - known.keys():
                column = min(map(line.index, unknown))
                raise ValueError(
                    f"unknown tile {line[column]!r} at column {column}, row {row}: "
                    f"use one of {' '.join(sorted(known)).strip()} or name it in `legend`"
                )
        return cls.from_rows([[known[mark] for mark in line] for line in lines], tile_size)

    @property
    def columns(self) -> int:
        return self._grid.columns

    @property
    def rows(self) -> int:
        return self._grid.rows

    @property
    def tile_width(self) -> int:
        return self._grid.tile_width

    @property
    def tile_height(self) -> int:
        return self._grid.tile_height

    @property
    def origin(self) -> tuple[int, int]:
        """The (column, row) of the top-left cell."""
        return self._grid.first_column, self._grid.first_row

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        """The map's (x, y, width, height) in pixels."""
        return self._grid.left, self._grid.top, self._grid.width, self._grid.height

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Return the (column, row) that holds a point, inside the map or not."""
        x, y = _checks.finite("x", x), _checks.finite("y", y)
        return int(x // self.tile_width), int(y // self.tile_height)

    def height_at(self, x: float, y: float) -> float:
        """Return the ground's height under a point, in pixels; 0 outside the map."""
        return self._grid.height_at(_checks.finite("x", x), _checks.finite("y", y))

    def __contains__(self, cell: Sequence[int]) -> bool:
        return self._index(cell) >= 0

    def __getitem__(self, cell: Sequence[int]) -> Tile:
        index = self._index(cell)
        return self._grid.cells[index].tile if index >= 0 else Tile.EMPTY

    def __setitem__(self, cell: Sequence[int], tile: Tile) -> None:
        if not isinstance(tile, Tile):
            raise TypeError(f"a cell takes a Tile, such as Tile.SOLID, got {tile!r}")
        index = self._index(cell)
        if index < 0:
            raise IndexError(f"cell {tuple(cell)} is outside the {self.columns} by {self.rows} map")
        self._grid.put(index, self._grid.shape_of(tile))

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle by the tiles, which works in the compiled build too."""
        grid = self._grid
        cells = [shape.tile for shape in grid.cells]
        return _rebuilt, (self.columns, self.rows, (self.tile_width, self.tile_height), self.origin, cells)

    def __repr__(self) -> str:
        return f"TileMap({self.columns}, {self.rows}, ({self.tile_width}, {self.tile_height}))"

    def _index(self, cell: Sequence[int]) -> int:
        return self._grid.index_of(*_checks.cell("cell", cell))


def checked_tile_size(tile_size: Any) -> tuple[int, int]:
    sizes = _checks.pair("tile_size", tile_size) if hasattr(tile_size, "__len__") else (tile_size,) * 2
    width, height = (_checks.whole("tile_size", size, 1) for size in sizes)
    if max(width, height) > MAX_TILE_SIZE:
        raise ValueError(f"tile_size must be at most {MAX_TILE_SIZE}, got {tile_size!r}")
    return width, height


def lines_of(text: str) -> list[str]:
    if not isinstance(text, str):
        raise TypeError(f"text must be one string with a line for each row, got a {type(text).__name__}")
    plain = "\n".join(line.rstrip() for line in text.splitlines())
    return textwrap.dedent(plain).strip("\n").splitlines()


def _rebuilt(
    columns: int, rows: int, size: Sequence[int], origin: Sequence[int], cells: list[Tile]
) -> TileMap:
    tiles = TileMap(columns, rows, size, origin=origin)
    tiles._grid.fill(cells)
    return tiles


def map_of(grid: Grid) -> TileMap:
    tiles = TileMap.__new__(TileMap)
    tiles._grid = grid
    return tiles


class Route(list[tuple[int, int]]):
    """A list of cells, both ends included, with its `cost`. A `partial` one ends short of the goal."""

    __slots__ = ("cost", "partial")

    cost: float
    partial: bool

    @classmethod
    def _of(cls, cells: Iterable[tuple[int, int]], cost: float, partial: bool) -> Self:
        route = cls(cells)
        route.cost, route.partial = cost, partial
        return route
