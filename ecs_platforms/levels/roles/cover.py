"""Asking what lies at a point of a layout, on samples, so that no question costs more than reading it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress, count, islice, product
from typing import TypeVar

from .._geometry import area, bands, bounds, encloses
from .._model import Box, CellLayer, Layout, MapObject, ObjectLayer, Outline, Point
from .words import ART, title

T = TypeVar("T")
Shape = tuple[Box, Outline]  # the outline is empty where the box says enough

_SAMPLES = 120
_BUCKET = 8  # tiles a side
_MOST_BUCKETS = 64  # a box that spans more is tried at every point
_MOST_TRIED = 64  # boxes, or layers, at one point
_MOST_CORNERS = 4096  # in all: further shapes count as their boxes
_BACKDROP_SHARE = 0.3  # of the level's cells: a tile that fills as many is sky


def sample(items: Sequence[T], most: int = _SAMPLES) -> Sequence[T]:
    return items[:: len(items) // most + 1]


def share(answers: Iterable[object]) -> float:
    """Return the share of the answers that are true, or 0 if there are none."""
    listed = list(answers)
    return sum(map(bool, listed)) / len(listed) if listed else 0.0


def some_cells(layer: CellLayer, keys: Collection[int] | None = None) -> list[tuple[int, int]]:
    """Return a spread of the cells that hold one of these keys, or by default any tile."""
    filled = layer.cells if keys is None else map(keys.__contains__, layer.cells)
    total = layer.filled if keys is None else sum(map(keys.__contains__, layer.cells))
    indexes = islice(compress(count(), filled), 0, None, total // _SAMPLES + 1)
    return [(layer.origin[0] + at % layer.columns, layer.origin[1] + at // layer.columns) for at in indexes]


def center(layout: Layout, layer: CellLayer, column: int, row: int) -> Point:
    width, height = layout.grid_of(layer)
    return layer.offset[0] + (column + 0.5) * width, layer.offset[1] + (row + 0.5) * height


def key_under(layout: Layout, layer: CellLayer, x: float, y: float) -> int:
    width, height = layout.grid_of(layer)
    return layer.key_at(int((x - layer.offset[0]) // width), int((y - layer.offset[1]) // height))


def spots(box: Box) -> Iterator[Point]:
    """Yield nine points spread over a box."""
    x, y, width, height = box
    return ((x + width * u, y + height * v) for u, v in product((1 / 6, 1 / 2, 5 / 6), repeat=2))


class Cover:
    """The part of a level that some tiles and some objects cover."""

    def __init__(
        self,
        layout: Layout,
        tiles: Iterable[tuple[CellLayer, Collection[int]]],
        objects: Iterable[MapObject] = (),
    ) -> None:
        self._layout = layout
        self._tiles = [(layer, keys) for layer, keys in tiles if keys][-_MOST_TRIED:]
        self._side = _BUCKET * max(layout.tile_size)
        self._buckets: defaultdict[tuple[int, int], list[Shape]] = defaultdict(list)
        self._large: list[Shape] = []
        corners = _MOST_CORNERS
        for obj in objects:
            if obj.form not in ("polygon", "polyline") or len(obj.outline) > corners:
                self._add(bounds(obj.outline), ())
                continue
            corners -= len(obj.outline)
            for part in [obj.outline] if obj.form == "polygon" else bands(obj.outline, layout.tile_size[1]):
                self._add(bounds(part), part)

    def __bool__(self) -> bool:
        return bool(self._tiles or self._buckets or self._large)

    def __contains__(self, point: Point) -> bool:
        x, y = point
        if any(key_under(self._layout, layer, x, y) in keys for layer, keys in self._tiles):
            return True
        near = self._buckets.get((int(x // self._side), int(y // self._side)), [])
        return any(
            u <= x <= u + width and v <= y <= v + height and (not outline or encloses(outline, point))
            for (u, v, width, height), outline in near + self._large
        )

    def covers(self, box: Box, least: float = 0.6) -> bool:
        return share(spot in self for spot in spots(box)) >= least

    def meets(self, box: Box) -> bool:
        """Whether a box stands on this, hangs from it or leans on it."""
        x, y, width, height = box
        reach = min(self._layout.tile_size) / 4
        below = ((x + width * u, y + height + reach) for u in (0.1, 0.5, 0.9))
        around = (x - reach, y + height / 2), (x + width + reach, y + height / 2), (x + width / 2, y - reach)
        return any(point in self for point in (*below, *around))

    def holds(self, point: Point, depth: int) -> bool:
        """Whether some of this lies under a point, within so many tiles."""
        step = self._layout.tile_size[1] / 2
        return any((point[0], point[1] + step * down) in self for down in range(1, 2 * depth + 1))

    def _add(self, box: Box, outline: Outline) -> None:
        x, y, width, height = box
        columns = range(int(x // self._side), int((x + width) // self._side) + 1)
        rows = range(int(y // self._side), int((y + height) // self._side) + 1)
        large = len(columns) * len(rows) > _MOST_BUCKETS
        for boxes in [self._large] if large else (self._buckets[key] for key in product(columns, rows)):
            if len(boxes) < _MOST_TRIED:
                boxes.append((box, outline))


def art_cover(layout: Layout) -> Cover:
    """Return where something is drawn that stands out from the backdrop."""
    layers = [layer for layer in layout.layers if layer.visible and tuple(layer.parallax) == (1, 1)]
    painted = [layer for layer in layers if isinstance(layer, CellLayer) and layer.placed_tiles]
    tiles = []
    for layer in painted:
        drawn = {key for key, placed in layer.placed_tiles.items() if placed.tile.image or placed.tile.fill}
        if not _is_full(layout, layer):
            tiles.append((layer, drawn))
        elif layer is painted[-1] or (
            not title(layer) & ART and len(drawn) > 1
        ):  # it holds sky and ground alike
            counts = Counter(sample(layer.cells, 1999))
            sky = {key for key, number in counts.items() if number >= _BACKDROP_SHARE * counts.total()}
            tiles.append((layer, drawn - sky))
    placed = (obj for s in layers if isinstance(s, ObjectLayer) and not s.derived for obj in s.objects)
    level = layout.columns * layout.rows * layout.tile_size[0] * layout.tile_size[1]
    pictures = [obj for obj in placed if obj.placed_tile and obj.visible and area(obj.outline) < level / 8]
    return Cover(layout, tiles, pictures)


def _is_full(layout: Layout, layer: CellLayer) -> bool:
    width, height = layout.grid_of(layer)
    cells = layout.columns * layout.rows * layout.tile_size[0] * layout.tile_size[1] / (width * height)
    return layer.filled >= 0.9 * cells
