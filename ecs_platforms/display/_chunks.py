"""Art that stands still, painted in squares as they come into view, and again where the map is edited."""

from abc import ABC, abstractmethod

from .._engine.drawing.art import View
from ..components._grid import Grid
from ..components._shapes import Shape
from ..components.scenery import TileLayer
from ._images import transparent, used_area
from ._pygame import pygame

CHUNK = 256  # screen pixels
VIEWS_KEPT = 3  # memory is bounded by the surface's size, not the map's
SAMPLES, TERRAIN_SHARE = 500, 0.8  # a layer shows the terrain if this share of so many cells lies on it

Cell = tuple[int, int]
Blit = tuple[pygame.Surface, tuple[int, int]]


class ChunkedLayer(ABC):
    """One layer at one zoom. Its coordinates are world pixels times that zoom."""

    blend = 0  # pygame's flags, for its blits and its chunks

    def __init__(self, z: float, zoom: float) -> None:
        self.z = z
        self.zoom = zoom
        self._chunks: dict[tuple[int, int], Blit | None] = {}  # the longest unseen first

    @abstractmethod
    def blits(self, left: int, top: int) -> list[Blit]:
        """Return what may touch the chunk with this top-left, in drawing order and relative to it."""

    def corner(self, view: View) -> tuple[int, int]:
        """Return the point of the layer that lies at the view's top-left."""
        return int(view.left), int(view.top)

    def draw(self, surface: pygame.Surface, view: View) -> None:
        left, top = self.corner(view)
        columns = _touched(left, left + view.width)
        rows = _touched(top, top + view.height)
        chunks = self._chunks
        for row in rows:
            for column in columns:
                key = column, row
                chunk = chunks[key] = chunks.pop(key) if key in chunks else self._paint(column, row)
                if chunk is not None:
                    image, (x, y) = chunk
                    surface.blit(image, (x - int(left), y - int(top)), None, self.blend)
        while len(chunks) > VIEWS_KEPT * len(columns) * len(rows):
            del chunks[next(iter(chunks))]

    def invalidate_cell(self, cell: Cell, size: tuple[int, int]) -> None:
        (column, row), (width, height) = cell, size
        self.invalidate(column * width, row * height, (column + 1) * width, (row + 1) * height)

    def invalidate(self, left: float, top: float, right: float, bottom: float) -> None:
        """Have the art in this part of the world painted anew."""
        rows = _touched(int(top * self.zoom) - 2, int(bottom * self.zoom) + 2)
        columns = _touched(int(left * self.zoom) - 2, int(right * self.zoom) + 2)
        if len(rows) > len(self._chunks):  # beside a mountain, most were never painted
            self._chunks = {key: chunk for key, chunk in self._chunks.items() if key[0] not in columns}
            return
        for row in rows:
            for column in columns:
                self._chunks.pop((column, row), None)

    def _paint(self, column: int, row: int) -> Blit | None:
        blits = self.blits(column * CHUNK, row * CHUNK)
        if not blits:
            return None
        image = transparent(CHUNK, CHUNK)
        image.fblits(blits, self.blend)
        used = used_area(image)
        image = image.subsurface(used)
        return image, (column * CHUNK + used.x, row * CHUNK + used.y)


def _touched(start: int, end: int) -> range:
    return range(start // CHUNK, (end - 1) // CHUNK + 1)


def cells_between(start: float, end: float, size: float, first: int, count: int) -> range:
    """Return the cells of a line of `count`, numbered from `first`, that touch a span."""
    return range(max(first, int((start - 1) // size)), min(first + count, int((end + 1) // size) + 1))


class MapEdits:
    """Knows which cells differ from the map that the scenery was made for."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.cells: set[Cell] = set()
        self._version = grid.version
        self._original: list[Shape | None] = list(grid.cells)
        for index in grid.log:  # changed before the first frame, from who knows what
            self._original[index] = None
            self.cells.add(self._cell(index))

    def update(self) -> list[Cell] | None:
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

    def _cell(self, index: int) -> Cell:
        row, column = divmod(index, self.grid.columns)
        return self.grid.first_column + column, self.grid.first_row + row
