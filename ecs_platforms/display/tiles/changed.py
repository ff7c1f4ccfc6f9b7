"""Drawing the cells whose pictures game code has changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ..._engine.sprites.view import snap
from ...components.scenery import CellPictures, Picture, TileLayer
from ...world import World
from .._images import Images
from .chunks import CHUNK, Blit, ChunkedLayer
from .plain import PlainTiles
from .scenery import PictureLayer, TileImages

Cell = tuple[int, int]


class ChangedCells(PictureLayer):
    """The new pictures of one layer."""

    def __init__(self, blank: TileLayer, images: Images, zoom: float) -> None:
        super().__init__(blank, images, zoom)
        self.pictures: dict[Cell, Picture | None] = {}
        self._blank = blank

    def put(self, cell: Cell, picture: Picture | None, remove: bool) -> None:
        for shown in filter(None, (self.pictures.pop(cell, None), picture)):
            x, y = self._corner(cell, shown)
            self.forget(x, y, x + shown.size[0], y + shown.size[1])
        if not remove:
            self.pictures[cell] = picture

    def pieces(self, left: int, top: int) -> list[Blit]:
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


class Changes:
    """Follows a world's `CellPictures`, which a restore may change as well as game code."""

    def __init__(self, world: World, layers: Sequence[ChunkedLayer], images: Images, zoom: float) -> None:
        self._world, self._layers, self._images, self._zoom = world, layers, images, zoom
        self._shown: dict[tuple[str, int, int], Any] = {}
        self._changed: dict[str, ChangedCells] = {}
        self._in_layers: defaultdict[Cell, set[str]] = defaultdict(set)

    def catch_up(self) -> list[ChangedCells]:
        """Return the layers of new pictures, and have the others leave out the old ones."""
        blanks = self._world.scenery._blanks
        found = self._world.query(CellPictures) if blanks else []
        wanted = found[0][1][0].cells if found else {}
        if wanted != self._shown:
            for key in {key for key, _ in wanted.items() ^ self._shown.items() if key[0] in blanks}:
                self._change(blanks[key[0]], key[1:], wanted.get(key), key not in wanted)
            self._shown = dict(wanted)
        return list(self._changed.values())

    def _change(self, blank: TileLayer, cell: Cell, fields: Any, remove: bool) -> None:
        if blank.name not in self._changed:
            self._changed[blank.name] = ChangedCells(blank, self._images, self._zoom)
        changed = self._changed[blank.name]
        changed.put(cell, None if fields is None else Picture(*fields), remove)
        self._in_layers[cell].discard(blank.name)
        if fields is not None:
            self._in_layers[cell].add(blank.name)
        if not self._in_layers[cell]:
            del self._in_layers[cell]
        (column, row), (width, height) = cell, blank.tile_size
        for layer in self._layers:
            if isinstance(layer, PlainTiles):
                layer.replaced = self._in_layers
            elif isinstance(layer, TileImages) and layer.name == blank.name:
                layer.replaced = changed.pictures
            else:
                continue
            layer.forget(column * width, row * height, (column + 1) * width, (row + 1) * height)
