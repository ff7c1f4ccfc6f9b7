"""Drawing tiles that have no images, from their collision shapes."""

from ..._engine.sprites.view import snap
from .chunks import CHUNK, Blit, ChunkedLayer, cells_between
from .edits import Edits
from .painter import TilePainter

VARIANTS = 5  # of the earth's speckles


class PlainTiles(ChunkedLayer):
    """Every tile or, over scenery, only those that were edited."""

    def __init__(self, edits: Edits, zoom: float, *, only_edited: bool, from_above: bool) -> None:
        super().__init__(0.0, zoom)
        self._grid = edits.grid
        self._only = edits.cells if only_edited else None
        self._painter = TilePainter(edits.grid, zoom, from_above=from_above)

    def pieces(self, left: int, top: int) -> list[Blit]:
        grid = self._grid
        width, height = int(grid.tile_width) * self.zoom, int(grid.tile_height) * self.zoom
        columns = cells_between(left, left + CHUNK, width, grid.first_column, grid.columns)
        pieces: list[Blit] = []
        for row in cells_between(top, top + CHUNK, height, grid.first_row, grid.rows):
            for column in columns:
                index = grid.index_of(column, row)
                shape = grid.cells[index]
                if shape is grid.empty or (self._only is not None and (column, row) not in self._only):
                    continue
                above = grid.cells[index - grid.columns] if row > grid.first_row else grid.empty
                image = self._painter.paint(shape, above, (column * 7 + row * 13 + column * row) % VARIANTS)
                pieces.append((image, (snap(column * width) - left, snap(row * height) - top)))
        return pieces

    def forget(self, left: float, top: float, right: float, bottom: float) -> None:
        super().forget(left, top, right, bottom + int(self._grid.tile_height))  # the grass below changes too
