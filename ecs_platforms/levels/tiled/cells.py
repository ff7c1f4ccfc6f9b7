"""Decoding the cells of a Tiled tile layer."""

import base64
import sys
import zlib
from array import array
from collections.abc import Sequence
from typing import Any

from .._errors import within
from .._limits import check_cell_count
from .._values import Record, whole

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS

Span = tuple[int, int, int, int]  # column, row, columns, rows


def cells_needed(layer: Record, infinite: bool) -> int:
    """Return how many cells reading a layer would make, without making them."""
    spans = [span for span, _ in _chunks(layer, infinite)]
    _, _, columns, rows = _extent(spans)
    return max(columns * rows, sum(width * height for _, _, width, height in spans))


def read_cells(layer: Record, infinite: bool) -> tuple[tuple[int, int], int, int, Sequence[int]]:
    """Return a layer's origin, columns, rows and global tile ids, with its chunks joined."""
    chunks = _chunks(layer, infinite)
    left, top, columns, rows = _extent([span for span, _ in chunks])
    if chunks and not layer.get("chunks"):
        return (left, top), columns, rows, _decode(layer, layer["data"], columns * rows)
    cells = array("I", [0]) * (columns * rows)
    for (x, y, width, height), data in chunks:
        with within(f"chunk at column {x}, row {y}"):
            ids = _decode(layer, data, width * height)
        for row in range(height):
            start = (y - top + row) * columns + x - left
            cells[start : start + width] = ids[row * width : (row + 1) * width]
    return (left, top), columns, rows, cells


def _chunks(layer: Record, infinite: bool) -> list[tuple[Span, Any]]:
    if chunks := layer.get("chunks"):
        found = [((whole("x", c["x"]), whole("y", c["y"]), *_size(c)), c["data"]) for c in chunks]
        return [(span, data) for span, data in found if span[2] and span[3]]
    data = layer.get("data")
    if infinite and (not data or (isinstance(data, str) and data.isspace())):
        return []
    return [((0, 0, *_size(layer)), layer["data"])]


def _extent(spans: Sequence[Span]) -> Span:
    if not spans:
        return 0, 0, 0, 0
    left, top = min(span[0] for span in spans), min(span[1] for span in spans)
    columns = max(x + width for x, _, width, _ in spans) - left
    rows = max(y + height for _, y, _, height in spans) - top
    check_cell_count(columns, rows)
    return left, top, columns, rows


def _size(record: Record) -> tuple[int, int]:
    return whole("width", record["width"], 0), whole("height", record["height"], 0)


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
