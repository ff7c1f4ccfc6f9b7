"""A table that grows by runs of rows: kept in memory, or passed on to a file."""

import copy
import enum
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._extras import need
from .._files import open_atomically
from ._parquet import open_parquet
from ._tables import TableFormat

Columns = list[Any]  # each a list, or a NumPy array of numbers
Write = Callable[[Columns], None]

HELD_CELLS = 1 << 18  # before a file gets them
HELD_RUNS = 1024  # each costs memory of its own
_SCALARS = {float, int, bool, str, type(None)}


class Series:
    def __init__(self, names: Sequence[str]) -> None:
        for name in names:
            if not isinstance(name, str):
                raise TypeError(f"a column's name must be a string, got {name!r}")
            if names.count(name) > 1:
                raise ValueError(f"two columns are named {name!r}")
        self.names = list(names)
        self.write: Write | None = None
        self._runs: list[Columns] = []
        self._cells = 0

    def add(self, columns: Columns) -> None:
        if len(columns[0]):
            self._runs.append(columns)
            self._cells += len(columns[0]) * len(columns)
        if self.write is not None and (self._cells >= HELD_CELLS or len(self._runs) >= HELD_RUNS):
            self.flush()

    def add_row(self, row: list[Any]) -> None:
        if not self._runs:
            self.add([[value] for value in row])
            return
        for column, value in zip(self._runs[-1], row, strict=True):
            column.append(value)
        self._cells += len(row)
        if self.write is not None and self._cells >= HELD_CELLS // 16:  # a value may be a long list
            self.flush()

    def flush(self) -> None:
        if self.write is not None and self._runs:
            self.write(self.columns())
            self._runs, self._cells = [], 0

    def columns(self) -> Columns:
        return [_joined([run[index] for run in self._runs]) for index in range(len(self.names))]


def _joined(pieces: list[Any]) -> Any:
    if pieces and not any(isinstance(piece, list) for piece in pieces):
        return need("numpy", "collecting entities").concatenate(pieces)
    return list(itertools.chain.from_iterable(map(as_list, pieces)))


def as_list(column: Any) -> list[Any]:
    return column if isinstance(column, list) else column.tolist()


def kept(value: Any) -> Any:
    """Return a value as it is now, whatever later becomes of it."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, set | frozenset):
        return sorted(map(kept, value), key=repr)
    return value.tolist() if hasattr(value, "tolist") else copy.deepcopy(value)


def kept_column(np: Any, values: list[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds == {float}:
        return np.array(values)
    return values if kinds <= _SCALARS else list(map(kept, values))


@contextmanager
def open_table(path: str | os.PathLike[str], names: list[str]) -> Iterator[Write]:
    """Yield a function that adds rows to a file, which appears if the block ends well."""
    suffix = Path(path).suffix.lower()
    if suffix == ".parquet":
        with open_parquet(path, names) as write:
            yield write
        return
    if suffix not in (".csv", ".jsonl", ".ndjson"):
        raise ValueError(f"{os.fspath(path)}: the name must end in .csv, .jsonl or .parquet")
    table = TableFormat(path)
    with open_atomically(path) as file:

        def write_lines(columns: Columns) -> None:
            file.write(table.lines(names, columns))

        file.write(table.header(names))
        yield write_lines
