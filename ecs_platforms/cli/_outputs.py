"""The files that commands write. A bad name is refused before the run rather than after it."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

import click

from ._errors import Refusal


def output_option(*names: str, help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(*names, type=kind, callback=_check_folder, help=help)


def check_apart(level: Path, **outputs: Path | None) -> None:
    """Refuse outputs, named by their options, that would replace the level or one another."""
    given = {f"--{option}": path for option, path in outputs.items() if path is not None}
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
