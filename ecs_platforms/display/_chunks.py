"""Art that stands still, painted in squares as they come into view, and again where the map is edited."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import pairwise, product

from .._engine.drawing.art import View
from ..components._grid import Grid
from ..components._shapes import Shape
from ..components.scenery import TileLayer
from ._images import LONGEST_SCALED, scaled, transparent, used_area
from ._pygame import pygame

CHUNK = 256  # screen pixels
LARGE = 1 << 21  # screen pixels: just over 1920 by 1080
SPARE = 16  # pixels
VIEWS_KEPT = 3  # memory is bounded by the surface's size, not the map's
SAMPLES, TERRAIN_SHARE = 500, 0.8  # a layer shows the terrain if this share of so many cells lies on it

Cell = tuple[int, int]
Blit = tuple[pygame.Surface, tuple[int, int]]
Finish = Callable[[pygame.Surface], pygame.Surface]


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
        surface.fblits(self.seen_from(*self.corner(view), int(view.width), int(view.height)), self.blend)

    def seen_from(self, left: int, top: int, width: int, height: int) -> list[Blit]:
        """Return the chunks that lie in a rectangle, relative to it."""
        columns, rows = _touched(left, left + width), _touched(top, top + height)
        chunks, seen = self._chunks, []
        for row in rows:
            for column in columns:
                key = column, row
                chunk = chunks[key] = chunks.pop(key) if key in chunks else self._paint(column, row)
                if chunk is not None:
                    image, (x, y) = chunk
                    seen.append((image, (x - left, y - top)))
        while len(chunks) > VIEWS_KEPT * len(columns) * len(rows):
            del chunks[next(iter(chunks))]
        return seen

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


class LargePicture(ChunkedLayer):
    """An image at a size of which a view shows only a part. `finish` colors each part once it is scaled."""

    def __init__(self, image: pygame.Surface, width: int, height: int, finish: Finish) -> None:
        super().__init__(0.0, 1.0)
        self._image, self._size, self._finish = image, (width, height), finish

    def blits(self, left: int, top: int) -> list[Blit]:
        return [(self._finish(part), at) for part, at in scaled_parts(self._image, -left, -top, *self._size)]


def is_large(width: int, height: int) -> bool:
    """Whether a picture of this many screen pixels is better scaled a chunk at a time."""
    return width * height > LARGE or max(width, height) > LONGEST_SCALED


def scaled_parts(image: pygame.Surface, x: int, y: int, width: int, height: int) -> list[Blit]:
    """Return what lies in a chunk of an image that is stretched over a rectangle, relative to that chunk."""
    spans = product(_in_chunk(x, width, image.width), _in_chunk(y, height, image.height))
    return [
        (scaled(image.subsurface(u, v, across, down), wide, tall), (left, top))
        for (u, across, left, wide), (v, down, top, tall) in spans
    ]


def _in_chunk(start: int, length: int, pixels: int) -> list[tuple[int, int, int, int]]:
    """Return the runs of a stretched line that lie in a chunk: first pixel, pixels, start and length."""
    first = max(0, -start * pixels // length)
    end = min(pixels, (CHUNK - 1 - start) * pixels // length + 1)
    if first >= end:
        return []
    if length <= CHUNK * pixels:
        # A little more is scaled, from and to where the two grids of pixels best agree.
        spare = min(SPARE * pixels // length, SPARE)
        first = min(range(first, max(first - spare, 0) - 1, -1), key=lambda edge: edge * length % pixels)
        end = min(range(end, min(end + spare, pixels) + 1), key=lambda edge: -edge * length % pixels)
        low, high = start + first * length // pixels, start - (-end * length // pixels)
        return [(first, end - first, low, high - low)]
    edges = (max(0, min(start + edge * length // pixels, CHUNK)) for edge in range(first, end + 1))
    return [(pixel, 1, low, high - low) for pixel, (low, high) in enumerate(pairwise(edges), first)]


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
