"""The options that commands have in common, and turning errors and warnings into one line each."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from .._workers import dask_executor

HEADLESS_TICKS = 120


class Refusal(click.ClickException):
    exit_code = 2


@contextmanager
def reporting(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise Refusal(str(error)) from None


@contextmanager
def drawing() -> Iterator[None]:
    """Load the display, and report what it refuses."""
    with reporting(ImportError, RuntimeError):  # over plain pygame, the import raises `DisplayError` itself
        from ..display import DisplayError

    with reporting(DisplayError, OSError, ValueError):
        yield


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Leave out the line of our source that Python would quote."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
        yield


def output_option(*names: str, help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """An option that names a file to write. A bad name is refused before the run rather than after it."""
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(*names, type=kind, callback=_check_folder, help=help)


def check_outputs(level: Path) -> None:
    """Refuse the running command's outputs if they would replace the level or one another."""
    context = click.get_current_context()
    outputs = [one for one in context.command.params if one.callback is _check_folder]
    given = {one.opts[0]: path for one in outputs if (path := context.params[str(one.name)])}
    for option, path in given.items():
        if _same_file(path, level):
            raise Refusal(f"{option} would replace the level itself, {level}")
    for one, other in combinations(given, 2):
        if _same_file(given[one], given[other]):
            raise Refusal(f"{one} and {other} both name {given[one]}")


def _check_folder(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None and not path.parent.is_dir():
        raise click.BadParameter(f"the folder {str(path.parent)!r} does not exist")
    return path


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def read_point(
    context: click.Context, option: click.Parameter, text: str | None
) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter(f"expected X,Y in pixels, got {text!r}") from None
    return x, y


def _read_actions(context: click.Context, option: click.Parameter, names: tuple[str, ...]) -> object:
    return tuple(filter(None, names)) if names else None


def cluster_at(scheduler: str | None) -> AbstractContextManager[Executor | None]:
    return dask_executor(scheduler) if scheduler else nullcontext()


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option("--seed", type=int, default=0, help="Seed the world's random generator.")
ticks_option = click.option("--ticks", type=click.IntRange(min=0), metavar="N", help="Stop after N ticks.")
screenshot_option = output_option(
    "--screenshot", help="Write a PNG of the last tick or, to a .gif, an animation."
)
action_option = click.option(
    "--action",
    "actions",
    multiple=True,
    metavar="NAME",
    callback=_read_actions,
    help="One of the game's own actions, in place of those that are learnt. Repeatable.",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
