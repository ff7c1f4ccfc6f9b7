"""Asking what lies at a point of a layout, on samples, so that no question costs more than reading it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress, count, islice, product
from typing import TypeVar

from .._geometry import Box, Cell, Outline, Point, area, bands, bounds, encloses
from .._model import CellLayer, Layout, MapObject
from .words import ART, words_of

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


def sample_cells(layer: CellLayer, keys: Collection[int] | None = None) -> list[Cell]:
    """Return a spread of the cells that hold one of these keys, or by default any tile."""
    filled = layer.cells if keys is None else map(keys.__contains__, layer.cells)
    total = layer.filled if keys is None else sum(map(keys.__contains__, layer.cells))
    indexes = islice(compress(count(), filled), 0, None, total // _SAMPLES + 1)
    return [(layer.origin[0] + at % layer.columns, layer.origin[1] + at // layer.columns) for at in indexes]


class Cover:
    """The part of a level that some tiles and some objects cover."""

    def __init__(
        self, layout: Layout, tiles: Mapping[CellLayer, Collection[int]], objects: Iterable[MapObject] = ()
    ) -> None:
        self._tile_size = layout.tile_size
        self._tiles = [(layer, keys) for layer, keys in tiles.items() if keys][-_MOST_TRIED:]
        self._side = _BUCKET * max(layout.tile_size)
        self._buckets: defaultdict[Cell, list[Shape]] = defaultdict(list)
        self._large: list[Shape] = []
        corners = _MOST_CORNERS
        for obj in objects:
            if obj.form not in ("polygon", "polyline") or len(obj.outline) > corners:
                self._add(obj.box, ())
                continue
            corners -= len(obj.outline)
            for part in [obj.outline] if obj.form == "polygon" else bands(obj.outline, layout.tile_size[1]):
                self._add(bounds(part), part)

    def __bool__(self) -> bool:
        return bool(self._tiles or self._buckets or self._large)

    def __contains__(self, point: Point) -> bool:
        x, y = point
        if any(layer.key_under(x, y) in keys for layer, keys in self._tiles):
            return True
        near = self._buckets.get((int(x // self._side), int(y // self._side)), [])
        return any(
            u <= x <= u + width and v <= y <= v + height and (not outline or encloses(outline, point))
            for (u, v, width, height), outline in near + self._large
        )

    def covers(self, box: Box, least: float = 0.6) -> bool:
        """Whether this share of nine points, spread over a box, are in this."""
        (x, y, width, height), spread = box, (1 / 6, 1 / 2, 5 / 6)
        return share((x + width * u, y + height * v) in self for u in spread for v in spread) >= least

    def share_of(self, layer: CellLayer, keys: Collection[int] | None = None) -> float:
        """Return the share of a layer's filled cells that are in this."""
        return share(layer.center(*cell) in self for cell in sample_cells(layer, keys))

    def meets(self, box: Box) -> bool:
        """Whether a box stands on this, hangs from it or leans on it."""
        x, y, width, height = box
        reach = min(self._tile_size) / 4
        below = ((x + width * u, y + height + reach) for u in (0.1, 0.5, 0.9))
        around = (x - reach, y + height / 2), (x + width + reach, y + height / 2), (x + width / 2, y - reach)
        return any(point in self for point in (*below, *around))

    def holds(self, point: Point, depth: int) -> bool:
        """Whether some of this lies under a point, within so many tiles."""
        step = self._tile_size[1] / 2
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
    layers = [layer for layer in layout.layers if layer.visible and not layer.has_parallax]
    painted = [layer for layer in layers if isinstance(layer, CellLayer) and layer.tiles]
    level, tiles = layout.width * layout.height, {}
    for layer in painted:
        drawn = {key for key, tile in layer.tiles.items() if tile.image or tile.fill}
        if layer.filled < 0.9 * (level / (layer.cell_size[0] * layer.cell_size[1])):
            tiles[layer] = drawn
        elif layer is painted[-1] or (not words_of(layer) & ART and len(drawn) > 1):
            counts = Counter(sample(layer.cells, 1999))  # it holds sky and ground alike
            sky = {key for key, number in counts.items() if number >= _BACKDROP_SHARE * counts.total()}
            tiles[layer] = drawn - sky
    placed = (obj for layer in layers if not layer.derived for obj in layer.objects if obj.tile)
    return Cover(layout, tiles, [obj for obj in placed if obj.visible and area(obj.outline) < level / 8])
