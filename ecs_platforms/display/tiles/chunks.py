"""Art that stands still, painted in squares as they come into view."""

from abc import ABC, abstractmethod

from ..._engine.sprites.view import View
from .._pygame import pygame
from .._surfaces import transparent, used_area

CHUNK = 256  # screen pixels
VIEWS_KEPT = 3  # memory is bounded by the surface's size, not the map's

Blit = tuple[pygame.Surface, tuple[int, int]]


class ChunkedLayer(ABC):
    """One layer at one zoom. Its coordinates are world pixels times that zoom."""

    blend = 0  # pygame's flags, for its pieces and its chunks

    def __init__(self, z: float, zoom: float) -> None:
        self.z = z
        self.zoom = zoom
        self._chunks: dict[tuple[int, int], Blit | None] = {}  # the longest unseen first

    @abstractmethod
    def pieces(self, left: int, top: int) -> list[Blit]:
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

    def forget(self, left: float, top: float, right: float, bottom: float) -> None:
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
        pieces = self.pieces(column * CHUNK, row * CHUNK)
        if not pieces:
            return None
        image = transparent(CHUNK, CHUNK)
        image.fblits(pieces, self.blend)
        used = used_area(image)
        image = image.subsurface(used)
        return image, (column * CHUNK + used.x, row * CHUNK + used.y)


def _touched(start: int, end: int) -> range:
    return range(start // CHUNK, (end - 1) // CHUNK + 1)


def cells_between(start: float, end: float, size: float, first: int, count: int) -> range:
    """Return the cells of a line of `count`, numbered from `first`, that touch a span."""
    return range(max(first, int((start - 1) // size)), min(first + count, int((end + 1) // size) + 1))
