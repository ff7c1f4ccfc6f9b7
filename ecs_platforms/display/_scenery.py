"""Drawing a level's tile images and decals."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import product

from .._engine.drawing.art import View, snap
from ..components.scenery import Decal, DecalLayer, Layer, Picture, TileLayer, still_at
from ._chunks import CHUNK, Blit, Cell, ChunkedLayer, MapEdits, cells_between, is_large, scaled_parts
from ._images import Cache, Images, covering, pixels_in, turned
from ._pygame import pygame

MAX_CHUNKS_INDEXED = 256  # a decal that covers more is tried on every chunk


class PictureLayer(ChunkedLayer):
    """What layers of pictures share: parallax, tint, opacity and animation."""

    blend = pygame.BLEND_PREMULTIPLIED  # the plain blend is wrong where translucent pictures overlap

    def __init__(self, layer: Layer, images: Images, zoom: float) -> None:
        super().__init__(layer.z, zoom * layer.scale)
        self.name, self._scale = layer.name, layer.scale
        self._images = images
        self._parallax, self._origin = layer.parallax, layer.parallax_origin
        self._tint = (*layer.tint[:3], max(0, min(round(layer.tint[3] * layer.opacity), 255)))
        self._surfaces = Cache(pixels_in)
        self._milliseconds = 0
        # For each animated picture in a painted chunk: the still that it shows, and in which chunks.
        self._playing: dict[Picture, tuple[int, set[tuple[int, int]]]] = {}

    def animate(self, milliseconds: int) -> None:
        self._milliseconds = milliseconds
        for picture, (shown, chunks) in list(self._playing.items()):
            if still_at(picture.animation, milliseconds) != shown:
                del self._playing[picture]
                for chunk in chunks:
                    self._chunks.pop(chunk, None)

    def corner(self, view: View) -> tuple[int, int]:
        x, y = int(view.left) * self._parallax[0], int(view.top) * self._parallax[1]
        if self._origin is not None:
            x += (1 - self._parallax[0]) * (self._origin[0] * self.zoom / self._scale - int(view.width) / 2)
            y += (1 - self._parallax[1]) * (self._origin[1] * self.zoom / self._scale - int(view.height) / 2)
        return math.floor(x + 0.5), math.floor(y + 0.5)

    def surface(
        self, picture: Picture, left: int, top: int, angle: float = 0.0, *, scale: bool = True
    ) -> pygame.Surface:
        """Return a picture as it looks now, for the chunk with this top-left."""
        still = 0
        if picture.animation:
            still = still_at(picture.animation, self._milliseconds)
            self._playing.setdefault(picture, (still, set()))[1].add((left // CHUNK, top // CHUNK))
        key, cache = (picture, still, angle, self._tint), self._surfaces if scale else self._images.unscaled
        return cache.fetch(key, lambda: self._render(picture, still, angle, scale))

    def _render(self, picture: Picture, still: int, angle: float, scale: bool) -> pygame.Surface:
        if picture.animation:
            picture = replace(picture, path=picture.animation[still][0], area=picture.animation[still][1])
        try:
            image = self._images.render(picture, self._size_of(picture) if scale else None)
            if min(self._tint) < 255:
                image.fill(self._tint, special_flags=pygame.BLEND_RGBA_MULT)
            return turned(image.premul_alpha(), angle)
        except ValueError as error:
            raise ValueError(f"the image {picture.path}: {error}") from None

    def _size_of(self, picture: Picture) -> tuple[int, int]:
        return covering(picture.size[0] * self.zoom), covering(picture.size[1] * self.zoom)


class ReplacedCells(PictureLayer):
    """The pictures that game code has given to some cells of one layer. None leaves a cell empty."""

    def __init__(self, blank: TileLayer, images: Images, zoom: float) -> None:
        super().__init__(blank, images, zoom)
        self.pictures: dict[Cell, Picture | None] = {}
        self._blank = blank

    def put(self, cell: Cell, picture: Picture | None) -> None:
        self.pictures[cell] = picture
        self._invalidate_picture(cell, picture)

    def remove(self, cell: Cell) -> None:
        self._invalidate_picture(cell, self.pictures.pop(cell, None))

    def blits(self, left: int, top: int) -> list[Blit]:
        near = []
        for cell, picture in self.pictures.items():
            if picture is not None:
                x, y = (snap(one * self.zoom) for one in self._corner(cell, picture))
                width, height = self._size_of(picture)
                if left - width < x < left + CHUNK and top - height < y < top + CHUNK:
                    near.append((cell[::-1], picture, (x - left, y - top)))
        near.sort(key=lambda one: one[0])
        return [(self.surface(picture, left, top), place) for _, picture, place in near]

    def _corner(self, cell: Cell, picture: Picture) -> tuple[float, float]:
        (width, height), (x, y) = self._blank.tile_size, self._blank.offset
        return cell[0] * width + x + picture.offset[0], cell[1] * height + y + picture.offset[1]

    def _invalidate_picture(self, cell: Cell, picture: Picture | None) -> None:
        if picture is not None:
            x, y = self._corner(cell, picture)
            self.invalidate(x, y, x + picture.size[0], y + picture.size[1])


class TileImages(PictureLayer):
    """A layer of a level's tiles, but for the cells that were edited or given another picture."""

    def __init__(
        self,
        layer: TileLayer,
        images: Images,
        zoom: float,
        edits: MapEdits,
        replaced: Mapping[str, ReplacedCells],
    ) -> None:
        super().__init__(layer, images, zoom)
        self._layer, self._edits, self._replaced = layer, edits, replaced
        # How far any picture reaches from its cell's top-left.
        art = layer.pictures.values()
        self._near = [min((one.offset[axis] for one in art), default=0.0) for axis in (0, 1)]
        self._far = [max((one.offset[axis] + one.size[axis] for one in art), default=0.0) for axis in (0, 1)]

    def blits(self, left: int, top: int) -> list[Blit]:
        layer, zoom = self._layer, self.zoom
        hidden = self._edits.cells if self._edits.cells and self._depicts_tiles else ()
        replaced = self._replaced[self.name].pictures if self.name in self._replaced else ()
        columns = self._reaching(left, 0, layer.columns)
        rendered: dict[int, pygame.Surface] = {}
        blits: list[Blit] = []
        for row in self._reaching(top, 1, layer.rows):
            start = (row - layer.origin[1]) * layer.columns - layer.origin[0]
            for column in columns:
                key = layer.cells[start + column]
                if key and (column, row) not in hidden and (column, row) not in replaced:
                    picture = layer.pictures[key]
                    if key not in rendered:
                        rendered[key] = self.surface(picture, left, top)
                    x = column * layer.tile_size[0] + layer.offset[0] + picture.offset[0]
                    y = row * layer.tile_size[1] + layer.offset[1] + picture.offset[1]
                    blits.append((rendered[key], (snap(x * zoom) - left, snap(y * zoom) - top)))
        return blits

    def invalidate(self, left: float, top: float, right: float, bottom: float) -> None:
        (x, y), near, far = self._layer.offset, self._near, self._far
        super().invalidate(left + x + near[0], top + y + near[1], right + x + far[0], bottom + y + far[1])

    @cached_property
    def _depicts_tiles(self) -> bool:
        layer = self._layer
        return (
            tuple(layer.parallax) == (1, 1) and not layer.follows_edits and self._edits.depicts_tiles(layer)
        )

    def _reaching(self, start: int, axis: int, count: int) -> range:
        layer = self._layer
        low = (start - 1) / self.zoom - layer.offset[axis] - self._far[axis]
        high = (start + CHUNK) / self.zoom - layer.offset[axis] - self._near[axis]
        cells = cells_between(low, high, layer.tile_size[axis], layer.origin[axis], count)
        return cells[::-1] if layer.backward[axis] else cells


class Decals(PictureLayer):
    """Pictures at any place and angle, indexed by the chunks that they may touch."""

    def __init__(self, layer: DecalLayer, images: Images, zoom: float) -> None:
        super().__init__(layer, images, zoom)
        self._layer = layer
        self._by_chunk: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._large: list[int] = []
        for index, decal in enumerate(layer.decals):
            x, y = self._center(decal)
            reach = math.hypot(*decal.picture.size) * self.zoom / 2  # at any angle
            columns = range(int((x - reach - 2) // CHUNK), int((x + reach + 2) // CHUNK) + 1)
            rows = range(int((y - reach - 2) // CHUNK), int((y + reach + 2) // CHUNK) + 1)
            if any(layer.repeat) or len(columns) * len(rows) > MAX_CHUNKS_INDEXED:
                self._large.append(index)
                continue
            for chunk in product(columns, rows):
                self._by_chunk[chunk].append(index)

    def blits(self, left: int, top: int) -> list[Blit]:
        blits: list[Blit] = []
        for index in sorted(self._by_chunk.get((left // CHUNK, top // CHUNK), []) + self._large):
            decal = self._layer.decals[index]
            width, height = self._size_of(decal.picture)
            if is_large(width, height) and not decal.angle:
                blits += self._parts(decal, width, height, left, top)
                continue
            image = self.surface(decal.picture, left, top, decal.angle)
            x, y = self._center(decal)
            columns = self._copies(decal, 0, x - image.width / 2, image.width, left)
            rows = self._copies(decal, 1, y - image.height / 2, image.height, top)
            blits += [(image, (column, row)) for row in rows for column in columns]
        return blits

    def _parts(self, decal: Decal, width: int, height: int, left: int, top: int) -> list[Blit]:
        """Scale only what lies in one chunk."""
        image = self.surface(decal.picture, left, top, scale=False)
        x, y = self._center(decal)
        parts: list[Blit] = []
        for row in self._copies(decal, 1, y - height / 2, height, top):
            for column in self._copies(decal, 0, x - width / 2, width, left):
                parts += scaled_parts(image, column, row, width, height)
        return parts

    def _copies(self, decal: Decal, axis: int, start: float, length: int, chunk: int) -> list[int]:
        """Return where along one axis a decal's copies begin, from the chunk's edge."""
        if not self._layer.repeat[axis]:
            return [snap(start) - chunk]
        period = max(1.0, decal.picture.size[axis] * self.zoom)
        first, last = int((chunk - length - start) // period), int((chunk + CHUNK - start) // period)
        return [snap(start + copy * period) - chunk for copy in range(first, last + 2)]

    def _center(self, decal: Decal) -> tuple[float, float]:
        picture, (x, y) = decal.picture, self._layer.offset
        arm = (pygame.Vector2(picture.offset) + pygame.Vector2(picture.size) / 2).rotate(decal.angle)
        return (x + decal.x + arm.x) * self.zoom, (y + decal.y + arm.y) * self.zoom
