"""A batch's rows, kept on disk as they finish.

The journal is what a resumed batch trusts, as a CSV forgets types. The table is made from it.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from .._files import write_atomically
from ._identity import BatchIdentity
from ._tables import Row, TableFormat

_HEADER = {"format": "ecs-platforms batch", "version": 1}


def tidy(rows: dict[int, Row], inputs: Sequence[str]) -> tuple[list[str], list[Row]]:
    """Return the columns, and the rows in the batch's order, each with every column."""
    ordered = [rows[index] for index in sorted(rows)]
    names = dict.fromkeys([*inputs, *(name for row in ordered for name in row if name != "error"), "error"])
    return list(names), [{name: row.get(name) for name in names} for row in ordered]


class ResultFile:
    def __init__(self, path: str | os.PathLike[str], batch: BatchIdentity, inputs: Sequence[str]) -> None:
        self._format, self._path, self._inputs = TableFormat(path), Path(path), inputs
        self._journal = self._path.with_name(f"{self._path.name}.journal")
        self.rows: dict[int, Row] = {}
        self.batch = batch
        if self._path.exists() and (self._journal.exists() or self._path.stat().st_size):
            self._resume()
        elif not self._path.parent.is_dir():
            raise FileNotFoundError(f"cannot write {path}: the folder {self._path.parent} does not exist")
        else:
            write_atomically(self._journal, self._header() + b"\n")
        self.rewrite()

    def add(self, index: int, row: Row) -> None:
        with self._journal.open("ab") as file:
            file.write(json.dumps([index, row]).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.rows[index] = row
        if row.keys() - self._columns:
            self.rewrite()
        else:
            with self._path.open("ab") as file:
                file.write(self._format.line(self._columns, row))

    def rewrite(self) -> None:
        self._columns, rows = tidy(self.rows, self._inputs)
        lines = (self._format.line(self._columns, row) for row in rows)
        write_atomically(self._path, self._format.header(self._columns) + b"".join(lines))

    def _header(self) -> bytes:
        return json.dumps({**_HEADER, "batch": self.batch.key}).encode()

    def _is_ours(self, line: bytes) -> bool:
        try:
            header = json.loads(line)
            key = header["batch"]
        except (KeyError, TypeError, ValueError):
            return False
        return header == {**_HEADER, "batch": key} and self.batch.claim(key)

    def _resume(self) -> None:
        advice = "choose another name, or delete it to start again"
        if not self._journal.exists():
            raise ValueError(f"{self._path} exists, and has no {self._journal.name} to resume from: {advice}")
        data = self._journal.read_bytes()
        *lines, unfinished = data.split(b"\n")
        if not (lines and self._is_ours(lines[0])):
            causes = "the function's code, a value that it uses, the seeds or the grid"
            raise ValueError(f"{self._path} is from a different sweep ({causes}): {advice}")
        for number, line in enumerate(lines[1:], 2):
            try:
                index, row = json.loads(line)
                self.rows[int(index)] = dict(row)
            except (TypeError, ValueError):
                raise ValueError(f"{self._journal}: line {number} is corrupt: delete that line") from None
        if lines[0] != self._header():  # the older kind of key, which would not notice an edit
            write_atomically(self._journal, b"\n".join([self._header(), *lines[1:], b""]))
        elif unfinished:
            os.truncate(self._journal, len(data) - len(unfinished))
