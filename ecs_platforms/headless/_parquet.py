"""Streaming rows to a Parquet file.

Parquet fixes each column's type before the first row, but a user's function may give None or whole numbers
for a long time. So the rows wait on disk, each run with its own types, until all have been seen.
"""

import json
import tempfile
from pathlib import Path
from typing import Any, BinaryIO

from .._extras import need

EXACT = 1 << 53  # the largest whole number that a float is sure to hold


class ParquetRows:
    def __init__(self, path: Path, names: list[str]) -> None:
        self._arrow, self._parquet = (
            need("pyarrow", "a Parquet file"),
            need("pyarrow.parquet", "a Parquet file"),
        )
        self._names, self._types = names, [self._arrow.null()] * len(names)
        self._inexact: set[int] = set()  # the columns with whole numbers that no float could stand for
        # Beside the file, since the usual folder for temporary ones may be kept in memory.
        self.waiting = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115 - it is closed with the table

    def encode(self, columns: list[Any]) -> bytes:
        arrow = self._arrow
        batch = arrow.record_batch([_array(arrow, column) for column in columns], self._names)
        self._types = [_wider(arrow, *pair) for pair in zip(self._types, batch.schema.types, strict=True)]
        self._inexact |= {
            index for index, one in enumerate(columns) if isinstance(one, list) and _is_inexact(one)
        }
        parts = batch.schema.serialize(), batch.serialize()
        return b"".join(piece for part in parts for piece in (part.size.to_bytes(8, "little"), part))

    def write(self, file: BinaryIO) -> None:
        arrow, waiting = self._arrow, self.waiting

        def read() -> Any:
            return arrow.py_buffer(waiting.read(int.from_bytes(waiting.read(8), "little")))

        waiting.seek(0)
        types = [
            arrow.string() if kind == arrow.float64() and index in self._inexact else kind
            for index, kind in enumerate(self._types)
        ]
        schema = arrow.schema(list(zip(self._names, types, strict=True)))
        with self._parquet.ParquetWriter(file, schema) as writer:
            while (head := read()).size:
                batch = arrow.ipc.read_record_batch(read(), arrow.ipc.read_schema(head))
                writer.write_table(arrow.Table.from_batches([batch]).cast(schema, safe=False))


def _is_inexact(column: list[Any]) -> bool:
    return any(type(value) is int and abs(value) > EXACT for value in column)


def _array(arrow: Any, column: Any) -> Any:
    """Whatever is no plain number or text becomes JSON text, as in a CSV file."""
    kinds = set(map(type, column)) - {type(None)} if isinstance(column, list) else set()
    try:
        if len(kinds) <= 1 and kinds <= {bool, int, float, str}:
            return arrow.array(column)
        if kinds <= {bool, int, float} and not _is_inexact(column):
            return arrow.array([None if value is None else float(value) for value in column])
    except OverflowError:  # an integer of more than 64 bits
        pass
    texts = [one if one is None or isinstance(one, str) else json.dumps(one) for one in column]
    return arrow.array(texts, arrow.string())


def _wider(arrow: Any, one: Any, other: Any) -> Any:
    order = [arrow.null(), arrow.bool_(), arrow.int64(), arrow.float64(), arrow.string()]
    return max(one, other, key=order.index)
