"""A table that grows by runs of rows: kept in memory, or passed on to a file."""

import copy
import enum
import itertools
import os
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._extras import need
from .._files import put_in_place
from ._parquet import ParquetRows
from ._tables import SCALARS, TableFormat, as_data

Columns = list[Any]  # each a list, or a NumPy array of numbers

HELD_CELLS = 1 << 18  # before a file gets them
HELD_RUNS = 1024  # each costs memory of its own
HELD_SECONDS = 2.0  # of a run that is killed, no more than this is lost


class Series:
    def __init__(self, names: Sequence[str]) -> None:
        for name in names:
            if not isinstance(name, str):
                raise TypeError(f"a column's name must be a string, got {name!r}")
            if names.count(name) > 1:
                raise ValueError(f"two columns are named {name!r}")
        self.names = list(names)
        self.file: TableFile | None = None
        self._runs: list[Columns] = []
        self._rows: list[list[Any]] = []  # a table has either these or runs
        self._cells = 0
        self._due = 0.0

    def keep(self, name: str, value: Any) -> Any:
        """Return a copy of a value as it is now. A file refuses here what it cannot hold."""
        if type(value) in SCALARS:
            return value
        if self.file is None:
            return _copied(value)
        try:
            return as_data(value)
        except (RecursionError, TypeError) as error:
            raise TypeError(f"column {name!r}: {error}") from None

    def keep_column(self, np: Any, name: str, values: list[Any]) -> Any:
        kinds = set(map(type, values))
        if kinds == {float}:
            return np.array(values)
        return values if kinds <= SCALARS else [self.keep(name, value) for value in values]

    def add(self, columns: Columns) -> None:
        if len(columns[0]):
            self._runs.append(columns)
            self._grown(len(columns[0]) * len(columns))

    def add_row(self, row: list[Any]) -> None:
        self._rows.append(row)
        self._grown(16 * len(row))  # a value may be a long list

    def _grown(self, cells: int) -> None:
        self._cells += cells
        full = self._cells >= HELD_CELLS or len(self._runs) >= HELD_RUNS
        if self.file is not None and (full or time.monotonic() >= self._due):
            self.flush()

    def flush(self) -> None:
        if self.file is not None and (self._runs or self._rows):
            data, write = self.file.encode(self.columns()), self.file.rows.write
            self._runs, self._rows, self._cells = [], [], 0  # just before the write, so Ctrl-C parts neither
            write(data)
            self.file.rows.flush()
            self._due = time.monotonic() + HELD_SECONDS

    def columns(self) -> Columns:
        if self._rows:
            return list(map(list, zip(*self._rows, strict=True)))
        return [_joined([run[index] for run in self._runs]) for index in range(len(self.names))]


def _joined(pieces: list[Any]) -> Any:
    if pieces and not any(isinstance(piece, list) for piece in pieces):
        return need("numpy", "collecting entities").concatenate(pieces)
    return list(itertools.chain.from_iterable(map(as_list, pieces)))


def as_list(column: Any) -> list[Any]:
    return column if isinstance(column, list) else column.tolist()


def _copied(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, set | frozenset):
        return sorted(map(_copied, value), key=repr)
    return value.tolist() if hasattr(value, "tolist") else copy.deepcopy(value)


class TableFile:
    """Rows go to a partial file beside `path`, which a run that is killed leaves behind."""

    def __init__(self, path: str | os.PathLike[str], names: list[str]) -> None:
        self.path, self._names, suffix = Path(path).absolute(), names, Path(path).suffix.lower()
        if suffix not in (".csv", ".jsonl", ".ndjson", ".parquet"):
            raise ValueError(f"{os.fspath(path)}: the name must end in .csv, .jsonl or .parquet")
        if not self.path.parent.is_dir():
            raise FileNotFoundError(
                f"cannot write {os.fspath(path)}: the folder {self.path.parent} does not exist"
            )
        self._parquet = ParquetRows(self.path, names) if suffix == ".parquet" else None
        self._partial: Path | None = None
        if self._parquet is None:
            self.rows = self._begin()
            self.rows.write(TableFormat(path).header(names))
        else:
            self.rows = self._parquet.waiting

    def encode(self, columns: Columns) -> bytes:
        return (
            self._parquet.encode(columns)
            if self._parquet
            else TableFormat(self.path).lines(self._names, columns)
        )

    def finish(self, whole: bool) -> None:
        """The rows of a run that was cut short never replace an older file."""
        with self.rows, self.rows if self._parquet is None else self._begin() as file:
            if self._parquet is not None:
                self._parquet.write(file)
            if self._partial is not None:
                file.flush()
                os.fsync(file.fileno())
        if self._partial is None:
            return
        if whole or not self.path.exists():
            put_in_place(self._partial, self.path)
        else:
            warnings.warn(
                f"{self.path} is left as it was: the rows so far are in {self._partial}", stacklevel=2
            )

    def abandon(self) -> None:
        self.rows.close()
        if self._partial is not None:
            self._partial.unlink()

    def _begin(self) -> Any:
        target = self.path.resolve()  # through a link, so that the link survives
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            return target.open("wb")
        for number in itertools.count():
            self._partial = target.with_name(f"{self.path.stem}.partial{number or ''}{self.path.suffix}")
            with suppress(FileExistsError):  # it holds an earlier run's rows
                return self._partial.open("xb")
