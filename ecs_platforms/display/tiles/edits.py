"""Following changes to the tile map."""

from ...components._grid import Grid
from ...components._shapes import Shape
from ...components.scenery import TileLayer

SAMPLES = 500
TERRAIN_SHARE = 0.8


class Edits:
    """Knows which cells differ from the map that the scenery was made for."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.cells: set[tuple[int, int]] = set()
        self._version = grid.version
        self._original: list[Shape | None] = list(grid.cells)
        for index in grid.log:  # changed before the first frame, from who knows what
            self._original[index] = None
            self.cells.add(self._cell(index))

    def catch_up(self) -> list[tuple[int, int]] | None:
        """Return the cells that changed since the last call, or None if any may have."""
        grid = self.grid
        changes = grid.changes_since(self._version)
        self._version = grid.version
        for index in range(len(grid.cells)) if changes is None else changes:
            if grid.cells[index] is not self._original[index]:
                self.cells.add(self._cell(index))
            elif self.cells:
                self.cells.discard(self._cell(index))
        return None if changes is None else [self._cell(index) for index in set(changes)]

    def depicts_tiles(self, layer: TileLayer) -> bool:
        """Whether a layer's art lies on the map's tiles, as walls do and a backdrop does not."""
        grid = self.grid
        if tuple(layer.tile_size) != (grid.tile_width, grid.tile_height):
            return False
        filled = [place for place, key in enumerate(layer.cells) if key]
        sample = filled[:: len(filled) // SAMPLES + 1]
        hits = 0
        for place in sample:
            row, column = divmod(place, layer.columns)
            index = grid.index_of(layer.origin[0] + column, layer.origin[1] + row)
            hits += index >= 0 and self._original[index] is not grid.empty
        return hits >= TERRAIN_SHARE * len(sample)

    def _cell(self, index: int) -> tuple[int, int]:
        row, column = divmod(index, self.grid.columns)
        return self.grid.first_column + column, self.grid.first_row + row
