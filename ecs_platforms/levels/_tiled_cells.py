"""Decoding the cells of a Tiled tile layer."""

import base64
import struct
import zlib
from collections.abc import Sequence

from ._model import check_cell_count
from ._tiled_files import Record
from ._values import whole

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def read_cells(layer: Record, infinite: bool) -> tuple[tuple[int, int], int, int, Sequence[int]]:
    """Return a layer's origin, columns, rows and global tile ids, with its chunks joined."""
    if not infinite and not layer.get("chunks"):
        columns, rows = _size(layer)
        return (0, 0), columns, rows, _decode(layer, layer["data"], columns * rows)
    chunks = layer.get("chunks", [])
    boxes = [(whole("x", chunk["x"]), whole("y", chunk["y"]), *_size(chunk)) for chunk in chunks]
    if not boxes:
        return (0, 0), 0, 0, []
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    columns = max(x + width for x, _, width, _ in boxes) - left
    rows = max(y + height for _, y, _, height in boxes) - top
    check_cell_count(columns, rows)
    cells = [0] * (columns * rows)
    for chunk, (x, y, width, height) in zip(chunks, boxes, strict=True):
        ids = _decode(layer, chunk["data"], width * height)
        for row in range(height):
            start = (y - top + row) * columns + x - left
            cells[start : start + width] = ids[row * width : (row + 1) * width]
    return (left, top), columns, rows, cells


def _size(record: Record) -> tuple[int, int]:
    columns, rows = whole("width", record["width"], 0), whole("height", record["height"], 0)
    check_cell_count(columns, rows)
    return columns, rows


def _decode(layer: Record, data: str | list[int] | list[str], count: int) -> Sequence[int]:
    if isinstance(data, str) and layer.get("encoding") == "base64":
        try:
            packed = base64.b64decode(data)
        except ValueError as error:
            raise ValueError(f"invalid base64 data ({error})") from None
        raw = _decompress(packed, layer.get("compression"), 4 * count)
        if len(raw) != 4 * count:
            raise ValueError(
                f"expected {count} cells, found {'more' if len(raw) > 4 * count else len(raw) // 4}"
            )
        return struct.unpack(f"<{count}I", raw)
    if layer.get("encoding") not in (None, "", "csv", "base64"):
        raise ValueError(f"unknown encoding {layer['encoding']!r}")
    entries = data.replace(",", " ").split() if isinstance(data, str) else data
    if len(entries) != count:
        raise ValueError(f"expected {count} cells, found {len(entries)}")
    try:
        return [int(entry) for entry in entries]
    except ValueError as error:
        raise ValueError(f"cells must be whole numbers ({error})") from None


def _decompress(packed: bytes, method: str | None, size: int) -> bytes:
    if not method:
        return packed
    if method not in ("zlib", "gzip"):
        raise ValueError(f"{method} compression is not supported: save the map with CSV, zlib or gzip")
    try:
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, size + 1)  # never more than is due
    except zlib.error as error:
        raise ValueError(f"damaged {method} data ({error})") from None
