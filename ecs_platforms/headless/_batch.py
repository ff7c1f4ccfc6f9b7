"""Many runs of one function, over seeds and a grid of parameters."""

import itertools
import json
import math
import operator
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from .._workers import run_jobs
from ..components import _checks
from ._collector import Collector
from ._identity import BatchIdentity
from ._results import ResultFile, tidy
from ._tables import Row

Simulate = Callable[..., Mapping[str, Any]]

MAX_RUNS = 2_000_000  # every row is held in memory
_DIED = {"error": "WorkerDied: the process that ran this ended abruptly"}
_ONE_AT_A_TIME = threading.RLock()  # esper's current world is global, so threads must take turns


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
    file = None if out is None else ResultFile(out, BatchIdentity(simulate, points), inputs)
    rows = {} if file is None else file.rows
    jobs = {i: partial(_run, simulate, point) for i, point in enumerate(points) if i not in rows}
    with ExitStack() as stack:
        if file is not None:
            stack.callback(file.batch.note_changes)
            stack.callback(file.rewrite)  # in order, after Ctrl-C too
        hidden = None if progress else True  # None leaves it to whether there is a terminal
        bar = stack.enter_context(tqdm(total=len(points), initial=len(rows), unit="run", disable=hidden))
        for index, result in stack.enter_context(closing(run_jobs(jobs, executor, workers))):
            row = {name: _plain(name, value) for name, value in points[index].items()} | (result or _DIED)
            if file is None:
                rows[index] = row
            else:
                file.add(index, row)
            bar.update()
    return tidy(rows, inputs)[1]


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
