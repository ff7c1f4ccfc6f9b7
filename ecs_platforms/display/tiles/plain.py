"""Drawing tiles that have no images, from their collision shapes."""

from collections.abc import Container, Mapping

from ..._engine.sprites.view import snap
from .chunks import CHUNK, Blit, ChunkedLayer, cells_between
from .edits import Edits
from .painter import TilePainter

VARIANTS = 5  # of the earth's speckles


class PlainTiles(ChunkedLayer):
    """Every tile or, over scenery, only those that were edited or have no art."""

    def __init__(
        self,
        edits: Edits,
        zoom: float,
        *,
        only_edited: bool,
        from_above: bool,
        bare: Mapping[tuple[int, int], frozenset[str]],
    ) -> None:
        super().__init__(0.0, zoom)
        self.replaced: Container[tuple[int, int]] = ()  # the cells that game code gave a picture
        self._grid, self._bare = edits.grid, bare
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
                if shape is grid.empty or (column, row) in self.replaced:
                    continue
                if self._only is None or (column, row) in self._only:
                    above = grid.cells[index - grid.columns] if row > grid.first_row else grid.empty
                    variant = (column * 7 + row * 13 + column * row) % VARIANTS
                    image = self._painter.paint(shape, above, variant)
                elif (column, row) in self._bare:
                    image = self._painter.paint_only(shape.tile, self._bare[column, row])
                else:
                    continue
                pieces.append((image, (snap(column * width) - left, snap(row * height) - top)))
        return pieces

    def forget(self, left: float, top: float, right: float, bottom: float) -> None:
        super().forget(left, top, right, bottom + int(self._grid.tile_height))  # the grass below changes too
