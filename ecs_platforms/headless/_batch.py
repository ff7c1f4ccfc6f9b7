"""Many runs of one function, over seeds and a grid of parameters, and the file that they resume from."""

import itertools
import json
import math
import operator
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from .._files import write_atomically
from .._workers import run_jobs
from ..components import _checks
from ..world.saving.migrations.batches import is_same_batch
from ._collector import Collector
from ._identity import Identity
from ._tables import Row, TableFormat

Simulate = Callable[..., Mapping[str, Any]]

MAX_RUNS = 2_000_000  # every row is held in memory
_DIED = {"error": "WorkerDied: the process that ran this ended abruptly"}
_ONE_AT_A_TIME = threading.RLock()  # esper's current world is global, so threads must take turns
_FORMAT, _VERSION = "ecs-platforms batch", 2  # of a journal
# Runs in this process may fill a cache or a list that their function holds. It is the same batch still.
_KEYS_BEFORE_RUNS: dict[str, str] = {}


def run_batch(
    simulate: Simulate,
    *,
    seeds: Iterable[int] = (0,),
    grid: Mapping[str, Iterable[Any]] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> list[Row]:
    """Call `simulate(seed, **parameters)` for each point of `grid` and each seed, and return a row for each.

    A row has the `seed`, the parameters, the dict that `simulate` returned, and an `error` or `None`.
    Runs go to `executor`, or else to `workers` local processes: by default one a core, and with 0
    this process. Rows are written to `out`, a .csv or .jsonl file, as they finish, and the same call
    resumes from it. `progress` shows a bar if standard error is a terminal.
    """
    from tqdm import tqdm

    if not callable(simulate):
        raise TypeError(f"simulate must be a function(seed, **parameters), got {simulate!r}")
    if workers is not None:
        workers = _checks.whole("workers", workers, 0)
        if executor is not None:
            raise ValueError("give either executor or workers, not both")
    points = _points(seeds, grid or {})
    inputs = ["seed", *(grid or {})]
    file = None if out is None else ResultFile(out, simulate, points, inputs)
    rows = {} if file is None else file.rows
    jobs = {i: partial(_run, simulate, point) for i, point in enumerate(points) if i not in rows}
    with ExitStack() as stack:
        if file is not None:
            stack.callback(file.close)  # after Ctrl-C too
        hidden = None if progress else True  # None leaves it to whether there is a terminal
        bar = stack.enter_context(tqdm(total=len(points), initial=len(rows), unit="run", disable=hidden))
        for index, result in stack.enter_context(closing(run_jobs(jobs, executor, workers))):
            row = {name: _plain(name, value) for name, value in points[index].items()} | (result or _DIED)
            if file is None:
                rows[index] = row
            else:
                file.add(index, row)
            bar.update()
    return _tidy(rows, inputs)[1]


def _points(seeds: Iterable[int], grid: Mapping[str, Iterable[Any]]) -> list[Row]:
    try:
        numbers = [operator.index(seed) for seed in itertools.islice(seeds, MAX_RUNS + 1)]
    except TypeError:
        raise TypeError(f"seeds must be integers, such as range(10), got {seeds!r}") from None
    axes = []
    for name, values in grid.items():
        if not isinstance(name, str) or name in ("seed", "error"):
            raise ValueError(f"a parameter cannot be named {name!r}")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values, got {values!r}")
        axes.append(list(itertools.islice(values, MAX_RUNS + 1)))
        if not axes[-1]:
            raise ValueError(f"grid[{name!r}] has no values")
        _plain(name, axes[-1])
    if len(numbers) * math.prod(map(len, axes)) > MAX_RUNS:
        raise ValueError(f"the seeds and the grid make more than {MAX_RUNS:,} runs, the most in one batch")
    return [
        {"seed": seed, **dict(zip(grid, values, strict=True))}
        for values in itertools.product(*axes)
        for seed in numbers
    ]


def _run(simulate: Simulate, point: Row) -> Row:
    parameters = dict(point)
    try:
        with _ONE_AT_A_TIME:
            result = simulate(parameters.pop("seed"), **parameters)
        if not isinstance(result, Mapping):
            raise TypeError(f"simulate must return a dict of results, got {type(result).__name__}")
        if taken := result.keys() & {*point, "error"}:
            raise ValueError(f"a result cannot be named {min(taken)!r}, as that column is taken")
        return {**{str(name): _plain(name, value) for name, value in result.items()}, "error": None}
    except (Exception, SystemExit) as error:
        return {"error": f"{type(error).__name__}: {error}"}


def _plain(name: str, value: Any) -> Any:
    """Return a value as the journal gives it back, so that resumed rows equal fresh ones."""
    if isinstance(value, Collector):
        value = value.series()  # whose refusal says more than ours
    try:
        return json.loads(json.dumps(value, default=_as_data))
    except (AttributeError, TypeError, ValueError):
        raise TypeError(f"{name!r} must hold numbers, text, None or lists of them, got {value!r}") from None


def _as_data(value: Any) -> Any:
    if isinstance(value, Collector):
        return value.series()
    if hasattr(value, "columns"):  # a pandas frame, whose index is data too if it has a name
        return (value.reset_index() if any(value.index.names) else value).to_dict("list")
    return value.tolist()


def _tidy(rows: dict[int, Row], inputs: Sequence[str]) -> tuple[list[str], list[Row]]:
    """Return the columns, and the rows in the batch's order, each with every column."""
    ordered = [rows[index] for index in sorted(rows)]
    names = dict.fromkeys([*inputs, *(name for row in ordered for name in row if name != "error"), "error"])
    return list(names), [{name: row.get(name) for name in names} for row in ordered]


class ResultFile:
    """A batch's rows, kept on disk as they finish.

    The journal is what a resumed batch trusts, as a CSV forgets types. The table is made from it.
    """

    def __init__(
        self, path: str | os.PathLike[str], simulate: Simulate, points: list[Row], inputs: Sequence[str]
    ) -> None:
        self._format, self._path, self._inputs = TableFormat(path), Path(path), inputs
        self._journal = self._path.with_name(f"{self._path.name}.journal")
        self._simulate, self._points = simulate, points
        identity = self._identity()
        self._header: Row = {
            "format": _FORMAT,
            "version": _VERSION,
            "batch": identity.key,
            "files": identity.files,
        }
        self._stale = False  # whether the journal has an older header, or ends in half a line
        self.rows: dict[int, Row] = {}
        if self._path.exists() and (self._journal.exists() or self._path.stat().st_size):
            self._resume()
        elif not self._path.parent.is_dir():
            raise FileNotFoundError(f"cannot write {path}: the folder {self._path.parent} does not exist")
        else:
            self._write_journal()
        self._write_table()

    def add(self, index: int, row: Row) -> None:
        if self._stale:  # not sooner, so that a mistaken call that runs nothing leaves it as it is
            self._write_journal()
        with self._journal.open("ab") as file:
            file.write(json.dumps([index, row]).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.rows[index] = row
        if row.keys() - self._columns:
            self._write_table()
        else:
            with self._path.open("ab") as file:
                file.write(self._format.line(self._columns, row))

    def close(self) -> None:
        """Put the rows in order, and note what the runs have made of their function."""
        self._write_table()
        if (key := self._identity().key) != self._header["batch"]:
            _KEYS_BEFORE_RUNS[key] = self._header["batch"]

    def _identity(self) -> Identity:
        return Identity((self._simulate, json.dumps(self._points, default=_as_data)))

    def _write_journal(self) -> None:
        lines = (json.dumps(line) + "\n" for line in (self._header, *self.rows.items()))
        write_atomically(self._journal, "".join(lines).encode())
        self._stale = False

    def _write_table(self) -> None:
        self._columns, rows = _tidy(self.rows, self._inputs)
        columns = [[row[name] for row in rows] for name in self._columns]
        data = self._format.header(self._columns) + self._format.lines(self._columns, columns)
        write_atomically(self._path, data)

    def _resume(self) -> None:
        advice = "choose another name, or delete it to start again"
        if not self._journal.exists():
            raise ValueError(f"{self._path} exists, and has no {self._journal.name} to resume from: {advice}")
        *lines, unfinished = self._journal.read_bytes().split(b"\n")
        try:
            header = dict(json.loads(lines[0]))
        except (IndexError, TypeError, ValueError):
            header = {}
        if header.get("format") != _FORMAT or header.get("version") not in (1, _VERSION):
            raise ValueError(f"{self._journal} is not a journal that this release can read: {advice}")
        for number, line in enumerate(lines[1:], 2):
            try:
                index, row = json.loads(line)
                self.rows[int(index)] = dict(row)
            except (TypeError, ValueError):
                raise ValueError(f"{self._journal}: line {number} is corrupt: delete that line") from None
        same, doubt = self._compare(header)
        if same is False:
            causes = "the function's code, a value that it uses, the seeds or the grid"
            raise ValueError(f"{self._path} is from a different sweep ({causes}): {advice}")
        if same is None and self.rows:
            remedy = "If the function would now give other results, delete the file and start again"
            warnings.warn(f"{self._path} is resumed, but {doubt}. {remedy}.", stacklevel=4)
        self._stale = header != self._header or bool(unfinished)

    def _compare(self, stored: Row) -> tuple[bool | None, str]:
        """Tell whether a journal is of this batch, or else return None and why that is not known."""
        if stored["version"] == 1:
            same = is_same_batch(stored.get("batch"), self.rows, self._simulate, self._points)
            return same, "it is from an older release, so its function cannot be compared with this one"
        if stored.get("batch") == _KEYS_BEFORE_RUNS.get(self._header["batch"], ""):
            self._header["batch"] = stored["batch"]
        if stored.get("batch") != self._header["batch"]:
            return False, ""
        if self._header["files"] is None:
            return (
                None,
                "its function cannot be compared: it has no file, or is one of a line's lambdas",
            )
        if stored.get("files") != self._header["files"]:
            return None, "other code has changed, in its file or one that it uses"
        return True, ""
