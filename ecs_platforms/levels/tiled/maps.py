"""Reading a Tiled map into a `Layout`, by itself or as one of a world's."""

import base64
import re
import sys
import zlib
from array import array
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import Any

from .._files import ImageFinder, locate, parse_json, read_bytes, use
from .._geometry import placed
from .._model import NO_LAYER, Atlas, CellLayer, ImageLayer, Layout, MapLayer, ObjectLayer, PlacedTile, Room
from .._values import (
    MAX_FILE_BYTES,
    MAX_NESTING,
    MAX_ROOMS,
    Quota,
    Quotas,
    Record,
    cell_count,
    cell_side,
    check_picture,
    flag,
    fraction,
    number,
    point_of,
    printable,
    size_of,
    whole,
    within,
)
from .records import color_of, expect, parse_record
from .tilesets import ID_BITS, ObjectReader, fit_to_cell, look_up, stated_size

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_REPEATED_GROUP = re.compile(r"(?<!\\)\)[*+{]")  # which can take for ever to fail

Span = tuple[int, int, int, int]  # column, row, columns, rows


class LoneMap(Atlas):
    def __init__(self, path: Path, record: Record) -> None:
        _check_map(record, Quotas())
        self._folder, self._record, self.rooms = path.parent, record, [Room(path.name)]

    def choose(self, wanted: str | int | None) -> Room:
        if wanted not in (None, self.rooms[0].name):
            cause = "chooses from a project or a world, but a Tiled map is one level"
            raise ValueError(f"level={wanted!r} {cause}")
        return self.rooms[0]

    def read(self, room: Room) -> Layout:
        return _MapReader(self._record, self._folder, ImageFinder(self._folder)).layout()


class TiledWorld(Atlas):
    """A .world file. Every map is parsed at once, because only a map knows its true size."""

    def __init__(self, path: Path) -> None:
        places = _places(parse_json(read_bytes(path)), path.parent)
        self._images = ImageFinder(path.parent)
        self._paths = {name: use(locate(path.parent, name)) for name in places}
        self._records: dict[str, Record] = {}
        size, quotas = Quota(MAX_FILE_BYTES, "bytes in all of a world's maps"), Quotas()
        for name, file in self._paths.items():
            with within(f"map {name!r}"):
                size.spend(file.stat().st_size)
        self.rooms = [self._open(name, *place, quotas) for name, place in places.items()]

    def read(self, room: Room) -> Layout:
        with within(f"map {room.name!r}"):
            folder = self._paths[room.name].parent
            layout = _MapReader(self._records[room.name], folder, self._images).layout()
        self._place(layout, room)
        return layout

    def _open(self, name: str, x: int, y: int, quotas: Quotas) -> Room:
        with within(f"map {name!r}"):
            record = self._records[name] = parse_record(read_bytes(self._paths[name]))
            _check_map(record, quotas)
            (columns, rows), (across, down) = size_of(record), size_of(record, "tilewidth", "tileheight", 1)
        file = PurePosixPath(name)
        return Room(name, (file.name, file.stem), x, y, columns * across, rows * down, plane=0)


def _places(world: Record, folder: Path) -> dict[str, tuple[int, int]]:
    """Return where each of a world's maps lies."""
    count, places = Quota(MAX_ROOMS, "rooms"), {}
    count.spend(len(world.get("maps") or ()))
    for entry in world.get("maps") or ():
        name = printable(entry["fileName"]).replace("\\", "/")
        places[name] = whole("x", entry.get("x", 0)), whole("y", entry.get("y", 0))
    patterns = world.get("patterns") or []
    Quota(64, "patterns").spend(len(patterns))
    names = sorted(path.name for path in use(folder).iterdir() if path.is_file()) if patterns else []
    for pattern in patterns:
        with within(f"pattern {pattern['regexp']!r:.60}"):
            found = sorted(_matches(pattern, names))  # in reading order
        for y, x, name in found:
            count.spend(name not in places)
            places.setdefault(name, (x, y))
    if not places:
        raise ValueError("the world has no maps, and no file beside it fits its patterns")
    return places


def _matches(pattern: Record, names: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield the y, the x and the name of each file whose name holds its column and row."""
    text = pattern["regexp"]
    try:
        expression = re.compile(text)
    except re.error as error:
        raise ValueError(f"invalid regular expression ({error})") from None
    if expression.groups != 2:
        raise ValueError(f"it must capture two numbers, x and y, but has {expression.groups} groups")
    if _REPEATED_GROUP.search(text) or len(re.findall(r"[*+{]", text)) > 4:
        raise ValueError("it may have at most four repeats, and none of a whole group")
    for match in filter(None, map(expression.search, names)):
        x, y = (
            whole(axis, digits) * whole(f"multiplier{axis}", pattern.get(f"multiplier{axis}", 1))
            + whole(f"offset{axis}", pattern.get(f"offset{axis}", 0))
            for axis, digits in zip("XY", match.groups(), strict=True)
        )
        yield y, x, match.string


def _check_map(record: Record, quotas: Quotas) -> None:
    """Refuse a map that is of another kind, or past the limits, before any layer is read."""
    orientation = printable(expect(record, "map").get("orientation") or "orthogonal").strip().lower()
    if orientation != "orthogonal":
        raise ValueError(f"{orientation:.60} maps are not supported, only orthogonal ones")
    if "layers" not in record:
        raise ValueError("not a Tiled map: it has no layers")
    infinite, size = flag(record.get("infinite")), size_of(record)
    if not infinite:
        quotas.area.spend(cell_count(*size))
    _check_layers(record, infinite, quotas, 0)


def _check_layers(parent: Record, infinite: bool, quotas: Quotas, depth: int) -> None:
    for record in parent.get("layers", []):
        quotas.layers.spend(1)
        if record.get("type") == "group":
            if depth == MAX_NESTING:
                raise ValueError(f"group {record.get('name', '')!r} is nested more than {MAX_NESTING} deep")
            _check_layers(record, infinite, quotas, depth + 1)
            continue
        with within(f"layer {record.get('name', '')!r}"):
            quotas.objects.spend(len(record.get("objects", ())))
            if record.get("type") == "tilelayer":
                (_, _, columns, rows), chunks = _chunks(record, infinite)
                decoded = sum(width * height for (_, _, width, height), _ in chunks)
                quotas.cells.spend(max(cell_count(columns, rows), decoded))


class _MapReader:
    def __init__(self, record: Record, folder: Path, images: ImageFinder) -> None:
        self._record, self._folder, self._images = record, folder, images
        self._infinite = flag(record.get("infinite"))
        across, down = (cell_side(key, record[key]) for key in ("tilewidth", "tileheight"))
        self._grid = across, down
        self._objects = ObjectReader(folder, images, self._grid)
        tilesets = [self._objects.tileset(entry, folder) for entry in record.get("tilesets", [])]
        self._tilesets = sorted(tilesets, key=itemgetter(0))
        self._placed_tiles: dict[int, PlacedTile] = {}

    def layout(self) -> Layout:
        record, properties = self._record, self._objects.properties
        (columns, rows), order = size_of(record), record.get("renderorder") or "right-down"
        return Layout(
            **properties.labels(record, self._folder, "map"),
            columns=columns,
            rows=rows,
            tile_size=self._grid,
            bounded=not self._infinite,
            background=color_of(record, "backgroundcolor"),
            layers=list(self._layers(record, NO_LAYER)),
            backward=(order.startswith("left"), order.endswith("up")),
            folder=self._images.folder.absolute(),
            tilesets=[tileset for _, tileset in self._tilesets],
            defined=list(properties.classes),
        )

    def _layers(self, parent: Record, group: MapLayer) -> Iterator[MapLayer]:
        origin = point_of(self._record, "parallaxoriginx", "parallaxoriginy")
        for record in parent.get("layers", []):
            with within(f"layer {record.get('name', '')!r}"):
                common = self._objects.properties.labels(record, self._folder, "layer")
                common |= _inherited(record, group) | {"parallax_origin": origin}
                if record["type"] == "group":
                    yield from self._layers(record, MapLayer(**common))
                elif record["type"] == "tilelayer":
                    yield self._cell_layer(record, common)
                elif record["type"] == "objectgroup":
                    yield self._object_layer(record, common)
                elif record["type"] == "imagelayer":
                    yield self._image_layer(record, common)

    def _cell_layer(self, record: Record, common: dict[str, Any]) -> CellLayer:
        (left, top, columns, rows), cells = _read_cells(record, self._infinite)
        placed_tiles, keys = {}, set(cells) - {0}
        if blanks := {key for key in keys if not key & ID_BITS}:  # flips of no tile
            cells = [0 if key in blanks else key for key in cells]
        for key in sorted(keys - blanks):
            try:
                placed_tiles[key] = self._placed_tile(key)
            except ValueError as error:
                row, column = divmod(cells.index(key), columns)
                raise ValueError(f"column {left + column}, row {top + row}: {error}") from None
        common |= {"columns": columns, "rows": rows, "origin": (left, top), "cell_size": self._grid}
        return CellLayer(**common, cells=cells, placed_tiles=placed_tiles)

    def _placed_tile(self, key: int) -> PlacedTile:
        if key not in self._placed_tiles:
            placed_tile, tileset = look_up(key, self._tilesets)
            if tileset.fits_grid:
                placed_tile = fit_to_cell(placed_tile, self._grid, tileset.keeps_aspect)
            self._placed_tiles[key] = placed_tile
        return self._placed_tiles[key]

    def _object_layer(self, record: Record, common: dict[str, Any]) -> ObjectLayer:
        entries = record.get("objects", [])
        objects = [self._objects.read(one, self._folder, common["offset"], self._tilesets) for one in entries]
        if record.get("draworder", "topdown") == "topdown":
            order = sorted(range(len(objects)), key=lambda index: float(entries[index].get("y", 0)))
            objects = [objects[index] for index in order]
        return ObjectLayer(**common, objects=objects)

    def _image_layer(self, record: Record, common: dict[str, Any]) -> ImageLayer:
        image, size = self._images.find(record.get("image"), self._folder), None
        if image:
            size = self._images.size(image) or stated_size(record) or self._grid
            check_picture(*size)
        if "offsetx" not in record and "offsety" not in record:  # as early maps place an image
            common["offset"] = placed((common["offset"],), *point_of(record))[0]
        repeat = flag(record.get("repeatx")), flag(record.get("repeaty"))
        key = color_of(record, "transparentcolor")
        return ImageLayer(**common, image=image, size=size, repeat=repeat, color_key=key)


def _inherited(record: Record, group: MapLayer) -> dict[str, Any]:
    """Return what every layer has, combined with its group's."""
    x, y = point_of(record, "offsetx", "offsety")
    across, down = point_of(record, "parallaxx", "parallaxy", 1)
    parallax = number("parallax", group.parallax[0] * across), number("parallax", group.parallax[1] * down)
    tint = color_of(record, "tintcolor") or NO_LAYER.tint
    return {
        "groups": () if group is NO_LAYER else group.labels,
        "offset": (group.offset[0] + x, group.offset[1] + y),
        "opacity": group.opacity * fraction("opacity", record.get("opacity", 1)),
        "parallax": parallax,
        "tint": tuple(round(a * b / 255) for a, b in zip(group.tint, tint, strict=True)),
        "visible": group.visible and flag(record.get("visible", True)),
    }


def _chunks(layer: Record, infinite: bool) -> tuple[Span, list[tuple[Span, Any]]]:
    """Return a tile layer's extent, and each part of it with its encoded cells."""
    data = layer.get("data")
    if layer.get("chunks"):
        found = [((whole("x", c["x"]), whole("y", c["y"]), *size_of(c)), c["data"]) for c in layer["chunks"]]
        chunks = [(span, data) for span, data in found if span[2] and span[3]]
    elif infinite and (not data or (isinstance(data, str) and data.isspace())):
        chunks = []
    else:
        chunks = [((0, 0, *size_of(layer)), layer["data"])]
    spans = [span for span, _ in chunks] or [(0, 0, 0, 0)]
    left, top = min(span[0] for span in spans), min(span[1] for span in spans)
    right, bottom = max(x + width for x, _, width, _ in spans), max(y + height for _, y, _, height in spans)
    return (left, top, right - left, bottom - top), chunks


def _read_cells(layer: Record, infinite: bool) -> tuple[Span, Sequence[int]]:
    """Return a tile layer's extent and its global tile ids, with its chunks joined."""
    extent, chunks = _chunks(layer, infinite)
    left, top, columns, rows = extent
    if chunks and not layer.get("chunks"):
        return extent, _decode(layer, layer["data"], columns * rows)
    cells = array("I", [0]) * (columns * rows)
    for (x, y, width, height), data in chunks:
        with within(f"chunk at column {x}, row {y}"):
            ids = _decode(layer, data, width * height)
        for row in range(height):
            start = (y - top + row) * columns + x - left
            cells[start : start + width] = ids[row * width : (row + 1) * width]
    return extent, cells


def _decode(layer: Record, data: str | list[int] | list[str], count: int) -> "array[int]":
    if layer.get("encoding") not in (None, "", "csv", "base64"):
        raise ValueError(f"unknown encoding {layer['encoding']!r:.60}")
    if isinstance(data, str) and layer.get("encoding") == "base64":
        return _unpack(data, layer.get("compression"), count)
    entries = data.replace(",", " ").split(maxsplit=count) if isinstance(data, str) else data
    if len(entries) != count:
        raise ValueError(f"expected {count} cells, found {'more' if len(entries) > count else len(entries)}")
    ids = {entry: _tile_id(entry) for entry in dict.fromkeys(entries)}  # few differ
    return array("I", map(ids.__getitem__, entries))


def _tile_id(entry: Any) -> int:
    try:
        value = float(entry)
    except (TypeError, ValueError, OverflowError):
        value = -1.0
    if not (value.is_integer() and 0 <= value < 1 << 32):
        raise ValueError(f"cells must be whole numbers from 0 to 2^32 - 1, got {entry!r:.60}")
    return int(value)


def _unpack(text: str, method: str | None, count: int) -> "array[int]":
    try:
        raw = base64.b64decode(text)
    except ValueError as error:
        raise ValueError(f"invalid base64 data ({error})") from None
    if method:
        raw = _decompress(raw, method, 4 * count)
    if len(raw) != 4 * count:
        raise ValueError(f"expected {count} cells, found {'more' if len(raw) > 4 * count else len(raw) // 4}")
    cells = array("I", raw)
    if sys.byteorder == "big":
        cells.byteswap()
    return cells


def _decompress(packed: bytes, method: str, size: int) -> bytes:
    if method not in ("zlib", "gzip", "zstd"):
        raise ValueError(f"unknown compression {method!r:.60}")
    stream = zstd.ZstdDecompressor() if method == "zstd" else zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        raw = stream.decompress(packed, size + 1)  # never more than is due
    except (zlib.error, zstd.ZstdError) as error:
        raise ValueError(f"damaged {method} data ({error})") from None
    if len(raw) <= size and not stream.eof:
        raise ValueError(f"damaged {method} data (it is cut short)")
    return raw
