"""Streaming rows to a Parquet file.

Parquet fixes each column's type before the first row, but a user's function may give None or whole numbers
for a long time. So the rows wait on disk, each run with its own types, until all have been seen.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._extras import need
from .._files import open_atomically


@contextmanager
def open_parquet(path: str | os.PathLike[str], names: list[str]) -> Iterator[Callable[[list[Any]], None]]:
    arrow, parquet = need("pyarrow", "a Parquet file"), need("pyarrow.parquet", "a Parquet file")
    types = [arrow.null()] * len(names)
    # Beside the file, since the usual folder for temporary ones may be kept in memory.
    with open_atomically(path) as file, tempfile.TemporaryFile(dir=Path(path).parent) as waiting:

        def write(columns: list[Any]) -> None:
            batch = arrow.record_batch([_array(arrow, column) for column in columns], names)
            types[:] = [_wider(arrow, *pair) for pair in zip(types, batch.schema.types, strict=True)]
            for part in (batch.schema.serialize(), batch.serialize()):
                waiting.write(part.size.to_bytes(8, "little"))
                waiting.write(part)

        def read() -> Any:
            return arrow.py_buffer(waiting.read(int.from_bytes(waiting.read(8), "little")))

        yield write
        waiting.seek(0)
        schema = arrow.schema(list(zip(names, types, strict=True)))
        with parquet.ParquetWriter(file, schema) as writer:
            while (head := read()).size:
                batch = arrow.ipc.read_record_batch(read(), arrow.ipc.read_schema(head))
                writer.write_table(arrow.Table.from_batches([batch]).cast(schema, safe=False))


def _array(arrow: Any, column: Any) -> Any:
    """Whatever is no plain number or text becomes JSON text, as in a CSV file."""
    kinds = set(map(type, column)) - {type(None)} if isinstance(column, list) else set()
    try:
        if len(kinds) <= 1 and kinds <= {bool, int, float, str}:
            return arrow.array(column)
        if kinds <= {bool, int, float}:
            return arrow.array([None if value is None else float(value) for value in column])
    except OverflowError:  # an integer of more than 64 bits
        pass
    texts = [one if one is None or isinstance(one, str) else json.dumps(one, default=str) for one in column]
    return arrow.array(texts, arrow.string())


def _wider(arrow: Any, one: Any, other: Any) -> Any:
    order = [arrow.null(), arrow.bool_(), arrow.int64(), arrow.float64(), arrow.string()]
    return max(one, other, key=order.index)
