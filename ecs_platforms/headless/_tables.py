"""Rows as lines of CSV or JSON Lines."""

import csv
import dataclasses
import datetime
import enum
import io
import json
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePath
from typing import Any
from uuid import UUID

Row = dict[str, Any]
_NUMBERS = {float, int, bool, type(None)}
SCALARS = {*_NUMBERS, str}
_AS_TEXT = (str, complex, Decimal, Fraction, PurePath, datetime.date, datetime.time, datetime.timedelta, UUID)
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")  # which is no formula


class TableFormat:
    """The format that a file's name asks for."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        suffix = Path(path).suffix.lower()
        if suffix not in (".csv", ".jsonl", ".ndjson"):
            raise ValueError(f"{os.fspath(path)}: the name must end in .csv or .jsonl")
        self.is_csv = suffix == ".csv"

    def header(self, columns: Sequence[str]) -> bytes:
        return _csv_line(columns) if self.is_csv else b""

    def line(self, columns: Sequence[str], row: Mapping[str, Any]) -> bytes:
        if self.is_csv:
            return _csv_line(row.get(name) for name in columns)
        return json.dumps({name: _finite(row.get(name)) for name in columns}).encode() + b"\n"

    def lines(self, names: Sequence[str], columns: Sequence[Any]) -> bytes:
        """Many rows, from columns that are lists, or NumPy arrays of numbers."""
        cells = [one if isinstance(one, list) else one.tolist() for one in columns]
        if not self.is_csv:
            return b"".join(
                self.line(names, dict(zip(names, row, strict=True))) for row in zip(*cells, strict=True)
            )
        text = io.StringIO()
        safe = [one if set(map(type, one)) <= _NUMBERS else map(_cell, one) for one in cells]
        csv.writer(text).writerows(zip(*safe, strict=True))
        return text.getvalue().encode(errors="backslashreplace")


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


def _csv_line(values: Iterable[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, values))
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: Any) -> Any:
    """A text that a spreadsheet would run as a formula gets a quote, as does one that starts with one."""
    if isinstance(value, dict | list | tuple):
        return json.dumps(_finite(value))
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    guarded = value[:1] in ("\t", "\r", "'") or value.lstrip()[:1] in ("=", "+", "-", "@")
    return f"'{value}" if guarded else value
