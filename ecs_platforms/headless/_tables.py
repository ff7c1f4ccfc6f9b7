"""Tables as files: CSV, JSON Lines and Parquet."""

import csv
import dataclasses
import datetime
import enum
import io
import json
import math
import os
import re
import tempfile
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePath
from typing import Any, BinaryIO
from uuid import UUID

from .._extras import need
from .._files import put_in_place

Row = dict[str, Any]
Columns = list[Any]  # each a list, or a NumPy array of numbers

EXACT = 1 << 53  # the largest whole number that a float is sure to hold
_NUMBERS = {float, int, bool, type(None)}
SCALARS = {*_NUMBERS, str}
_AS_TEXT = (str, complex, Decimal, Fraction, PurePath, datetime.date, datetime.time, datetime.timedelta, UUID)
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")  # which is no formula


class TableFormat:
    """The text format that a file's name asks for."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        suffix = Path(path).suffix.lower()
        if suffix not in (".csv", ".jsonl", ".ndjson"):
            raise ValueError(f"{os.fspath(path)}: the name must end in .csv or .jsonl")
        self.is_csv = suffix == ".csv"

    def header(self, names: Sequence[str]) -> bytes:
        return self.lines(names, [[name] for name in names]) if self.is_csv else b""

    def line(self, names: Sequence[str], row: Mapping[str, Any]) -> bytes:
        return self.lines(names, [[row.get(name)] for name in names])

    def lines(self, names: Sequence[str], columns: Columns) -> bytes:
        cells = list(map(as_list, columns))
        if not self.is_csv:
            rows = (dict(zip(names, map(_finite, row), strict=True)) for row in zip(*cells, strict=True))
            return "".join(json.dumps(row) + "\n" for row in rows).encode()
        text = io.StringIO()
        safe = [one if set(map(type, one)) <= _NUMBERS else map(_cell, one) for one in cells]
        csv.writer(text).writerows(zip(*safe, strict=True))
        return text.getvalue().encode(errors="backslashreplace")


def as_list(column: Any) -> list[Any]:
    return column if isinstance(column, list) else column.tolist()


def _finite(value: Any) -> Any:
    """JSON has no infinity and no NaN."""
    if isinstance(value, dict):
        return {name: _finite(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def as_data(value: Any, otherwise: Callable[[Any], Any] | None = None) -> Any:
    """Return a value in the types that JSON has. Any other is refused, unless `otherwise` takes it."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, enum.Enum):
        return str(value.value if value.name is None else value.name)
    if isinstance(value, Mapping) or (hasattr(value, "axes") and hasattr(value, "items")):  # or of pandas
        pairs = list(value.items())
        keys = [as_data(key, otherwise) for key, _ in pairs]
        names = [key if isinstance(key, str) else json.dumps(key) for key in keys]
        members = [as_data(member, otherwise) for _, member in pairs]
        if not isinstance(value, Mapping) and keys == list(range(len(keys))):
            return members
        if len(set(names)) < len(names):  # such as 1 and "1"
            return [list(pair) for pair in zip(keys, members, strict=True)]
        return dict(zip(names, members, strict=True))
    if isinstance(value, set | frozenset):
        return sorted((as_data(member, otherwise) for member in value), key=repr)
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        exact = getattr(value.dtype, "char", "") not in ("g", "G", "m", "M")  # long numbers, and times
        return as_data((value if exact else value.astype(str)).tolist(), otherwise)
    if isinstance(value, _AS_TEXT):
        return str(value)
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [one.name for one in dataclasses.fields(value) if not one.name.startswith("_") or one.repr]
        return {name: as_data(getattr(value, name), otherwise) for name in names}
    of_pygame = type(value).__module__.startswith("pygame.")
    if isinstance(value, Collection) or (of_pygame and hasattr(value, "__len__")):
        return [as_data(member, otherwise) for member in value]
    if otherwise is None:
        raise TypeError(f"a file cannot hold a {type(value).__name__}: give numbers, text, lists or dicts")
    return otherwise(value)


def _cell(value: Any) -> Any:
    """A text that a spreadsheet would run as a formula gets a quote, as does one that starts with one."""
    if isinstance(value, dict | list | tuple):
        return json.dumps(_finite(value))
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    guarded = value[:1] in ("\t", "\r", "'") or value.lstrip()[:1] in ("=", "+", "-", "@")
    return f"'{value}" if guarded else value


class TableFile:
    """Rows go to a partial file beside `path`, which a run that is killed leaves behind."""

    def __init__(self, path: str | os.PathLike[str], names: list[str]) -> None:
        self._path, self._names = Path(path).absolute(), names
        self._partial: Path | None = None
        self.stream = self._open()

    def encode(self, columns: Columns) -> bytes:
        """Return some rows as what to write to `stream`."""
        return TableFormat(self._path).lines(self._names, columns)

    def finish(self, whole: bool) -> None:
        """The rows of a run that was cut short never replace an older file."""
        with self._complete() as file:
            if self._partial is None:
                return
            file.flush()
            os.fsync(file.fileno())
        if whole or not self._path.exists():
            put_in_place(self._partial, self._path)
        else:
            warnings.warn(
                f"{self._path} is left as it was: the rows so far are in {self._partial}", stacklevel=2
            )

    def abandon(self) -> None:
        self.stream.close()
        if self._partial is not None:
            self._partial.unlink()

    def _open(self) -> BinaryIO:
        file = self._open_partial()
        file.write(TableFormat(self._path).header(self._names))
        return file

    def _complete(self) -> BinaryIO:
        """Return the partial file, with all rows written to it."""
        return self.stream

    def _open_partial(self) -> BinaryIO:
        target = self._path.resolve()  # through a link, so that the link survives
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            return target.open("wb")
        number = 0
        while True:
            self._partial = target.with_name(f"{self._path.stem}.partial{number or ''}{self._path.suffix}")
            with suppress(FileExistsError):  # it holds an earlier run's rows
                return self._partial.open("xb")
            number += 1


class ParquetFile(TableFile):
    """Parquet fixes each column's type before the first row, but a function may give None for a long time.

    So the rows wait on disk, in batches with types of their own, until all have been seen.
    """

    def _open(self) -> BinaryIO:
        self._arrow = need("pyarrow", "a Parquet file")
        self._parquet = need("pyarrow.parquet", "a Parquet file")
        self._types = [self._arrow.null()] * len(self._names)
        self._inexact: set[int] = set()  # the columns with whole numbers that no float could stand for
        # Beside the file, since the usual folder for temporary ones may be kept in memory.
        return tempfile.TemporaryFile(dir=self._path.parent)

    def encode(self, columns: Columns) -> bytes:
        arrow = self._arrow
        batch = arrow.record_batch([_array(arrow, column) for column in columns], self._names)
        widening = [arrow.null(), arrow.bool_(), arrow.int64(), arrow.float64(), arrow.string()]
        pairs = zip(self._types, batch.schema.types, strict=True)
        self._types = [max(pair, key=widening.index) for pair in pairs]
        self._inexact |= {at for at, one in enumerate(columns) if isinstance(one, list) and _is_inexact(one)}
        sink = arrow.BufferOutputStream()
        with arrow.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_batch(batch)
        return bytes(sink.getvalue())

    def _complete(self) -> BinaryIO:
        arrow, file = self._arrow, self._open_partial()
        types = [
            arrow.string() if kind == arrow.float64() and index in self._inexact else kind
            for index, kind in enumerate(self._types)
        ]
        schema = arrow.schema(list(zip(self._names, types, strict=True)))
        with self.stream as waiting, self._parquet.ParquetWriter(file, schema) as writer:
            end = waiting.tell()
            waiting.seek(0)
            while waiting.tell() < end:
                writer.write_table(arrow.ipc.open_stream(waiting).read_all().cast(schema, safe=False))
        return file


def open_table(path: str | os.PathLike[str], names: list[str]) -> TableFile:
    folder, suffix = Path(path).absolute().parent, Path(path).suffix.lower()
    if suffix not in (".csv", ".jsonl", ".ndjson", ".parquet"):
        raise ValueError(f"{os.fspath(path)}: the name must end in .csv, .jsonl or .parquet")
    if not folder.is_dir():
        raise FileNotFoundError(f"cannot write {os.fspath(path)}: the folder {folder} does not exist")
    return (ParquetFile if suffix == ".parquet" else TableFile)(path, names)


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
