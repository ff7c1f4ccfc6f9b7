"""The options that commands have in common, and the level that they name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..levels import Level, LevelError, load_level
from ._errors import reporting
from ._outputs import output_option

_LAYER_ROLES = ("solid", "one-way", "ladder", "hazard", "coin", "goal", "moving-platform")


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


def _read_point_or_name(context: click.Context, option: click.Parameter, text: str | None) -> object:
    return read_point(context, option, text) if text and "," in text else text


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option("--seed", type=int, default=0, help="Seed the world's random generator.")
ticks_option = click.option("--ticks", type=click.IntRange(min=0), metavar="N", help="Stop after N ticks.")
screenshot_option = output_option(
    "--screenshot", help="Write a PNG of the last tick or, to a .gif, an animation."
)


def level_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add LEVEL and its overrides, which the command hands to `open_level`."""
    command = click.option(
        "--player-scale", type=float, metavar="N", help="Multiply the player's size and speeds."
    )(command)
    command = click.option(
        "--spawn",
        metavar="X,Y",
        callback=_read_point_or_name,
        help="Put the player's feet here, or at a named object.",
    )(command)
    command = click.option(
        "--top-down", is_flag=True, default=None, help="See the level from above, with no gravity."
    )(command)
    command = click.option(
        "--materials",
        is_flag=True,
        default=None,
        help="Have water, ice, mud and springs act as they are named.",
    )(command)
    command = click.option(
        "--decoration", metavar="NAME", multiple=True, help="Name what has no role, whatever the guess."
    )(command)
    for role in reversed(_LAYER_ROLES):
        text = f"Name a {role} layer, object, value or tile:ID, in place of the guess; +NAME adds to it."
        command = click.option(f"--{role}", metavar="NAME", multiple=True, help=text)(command)
    command = click.option(
        "--level", "level_name", metavar="NAME", help="Choose a level of an LDtk project or a Tiled world."
    )(command)
    return click.argument("level", type=click.Path(path_type=Path))(command)


def open_level(level: Path, **overrides: Any) -> Level:
    with reporting(LevelError):
        return load_level(level, **overrides_of(overrides))


def overrides_of(source: dict[str, Any]) -> dict[str, Any]:
    """Return what `open_level` hands to `load_level` beside the path."""
    options = {**source, "level": source.get("level_name"), "level_name": None}
    return {name: value for name, value in options.items() if value not in (None, ())}
