"""`ecs-platforms sweep`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from ..headless._batch import Simulate, run_batch
from ..headless._tables import TableFormat
from ..headless._trials import PARAMETERS, game_trial, trial_of
from ..headless._workers import dask_executor
from ..testing._exploring.actions import actions_in
from ._errors import Refusal, reporting
from ._games import is_game, open_game
from ._options import level_options, open_level
from ._outputs import output_option


def _read_seeds(context: click.Context, option: click.Parameter, text: str) -> range:
    try:
        seeds = range(*map(int, text.split(":", 1)))
    except ValueError:
        seeds = range(0)
    if not seeds:
        raise click.BadParameter(f"expected a count such as 10, or a range such as 10:20, got {text!r}")
    return seeds


def _read_grid(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    grid = {}
    for text in texts:
        name, _, listed = text.partition("=")
        if name not in PARAMETERS:
            raise click.BadParameter(f"there is no parameter {name!r}; choose from {', '.join(PARAMETERS)}")
        if name in grid:
            raise click.BadParameter(f"{name} is given twice")
        try:
            grid[name] = [_read_value(value) for value in listed.split(",")]
        except ValueError:
            raise click.BadParameter(f"expected {name}=A,B,... in numbers, true, false or null") from None
    return grid


def _read_value(text: str) -> float | None:
    word = text.strip().lower()
    if word in ("true", "false", "null") or word.isdecimal():
        value: float | None = json.loads(word)
        return value
    return float(word)


def _trial_for(source: dict[str, Any], ticks: int) -> Simulate:
    if not is_game(source["level"]):
        return trial_of(open_level(**source).build(), ticks)
    game = open_game(source)
    return game_trial(game.seeded(), ticks, actions_in(game.build()))


@click.command()
@level_options
@click.option("--seeds", default="10", metavar="N|A:B", callback=_read_seeds, help="Seeds from 0 or A (10).")
@click.option(
    "--set",
    "grid",
    multiple=True,
    metavar="NAME=A,B",
    callback=_read_grid,
    help="Try each value. Repeatable.",
)
@click.option("--ticks", type=click.IntRange(min=0), default=600, metavar="N", help="Ticks a run (600).")
@output_option("--out", help="Write, or resume, a .csv or .jsonl table.")
@click.option("--workers", type=click.IntRange(min=0), metavar="N", help="Use N processes (one a core).")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def sweep(
    seeds: range,
    grid: dict[str, Any],
    ticks: int,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    **source: Any,
) -> None:
    """Play LEVEL or MODULE:FUNCTION with random controls, for many seeds and settings, into one table."""
    if scheduler and workers is not None:
        raise Refusal("give either --scheduler or --workers, not both")
    try:
        with reporting(ImportError, OSError, ValueError):
            trial = _trial_for(source, ticks)
            with dask_executor(scheduler) if scheduler else nullcontext() as executor:
                rows = run_batch(trial, seeds=seeds, grid=grid, executor=executor, workers=workers, out=out)
    except KeyboardInterrupt:
        click.echo(f"Stopped. The same command resumes from {out}." if out else "Stopped.", err=True)
        raise SystemExit(130) from None
    if out is None:
        table, columns = TableFormat("table.csv"), list(rows[0])
        click.echo(table.header(columns) + b"".join(table.line(columns, row) for row in rows), nl=False)
    errors = [row["error"] for row in rows if row["error"]]
    click.echo(f"{len(rows)} runs, {len(errors)} failed" + (f", in {out}" if out else ""), err=True)
    if errors:
        click.echo(f"The first error: {errors[0]}", err=True)
        raise SystemExit(1)
