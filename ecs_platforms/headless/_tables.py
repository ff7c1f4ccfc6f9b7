"""Rows as lines of CSV or JSON Lines."""

import csv
import io
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]
_NUMBERS = {float, int, bool, type(None)}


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
        return json.dumps({name: _finite(row.get(name)) for name in columns}, default=str).encode() + b"\n"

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


def _csv_line(values: Iterable[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(map(_cell, values))
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return json.dumps(_finite(value), default=str)
    if isinstance(value, str) and (value[:1] in ("\t", "\r") or value.lstrip()[:1] in ("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return value
