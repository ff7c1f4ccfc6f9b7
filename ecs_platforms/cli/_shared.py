"""The options and the error reporting that commands have in common."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ..levels import Level, LevelError, load_level
from ..world import World

_LAYER_ROLES = ("solid", "one-way", "ladder", "hazard", "coin", "goal", "moving-platform")
HEADLESS_TICKS = 120


class Refusal(click.ClickException):
    exit_code = 2


def _read_point(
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
    return _read_point(context, option, text) if text and "," in text else text


def _check_folder(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse before the run rather than after it."""
    if path is not None and not path.parent.is_dir():
        raise click.BadParameter(f"the folder {str(path.parent)!r} does not exist")
    return path


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option("--seed", type=int, default=0, help="Seed the world's random generator.")
ticks_option = click.option("--ticks", type=click.IntRange(min=0), metavar="N", help="Stop after N ticks.")
screenshot_option = click.option(
    "--screenshot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_folder,
    help="Write a PNG of the last tick or, to a .gif, an animation.",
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
    for role in reversed(_LAYER_ROLES):
        text = f"Name a {role} layer, object or value, in place of the guess. Repeatable."
        command = click.option(f"--{role}", metavar="NAME", multiple=True, help=text)(command)
    command = click.option(
        "--level", "level_name", metavar="NAME", help="Choose a level of an LDtk project."
    )(command)
    return click.argument("level", type=click.Path(path_type=Path))(command)


def open_level(level: Path, **overrides: Any) -> Level:
    with reporting(LevelError):
        return load_level(level, **overrides_of(overrides))


def overrides_of(source: dict[str, Any]) -> dict[str, Any]:
    """Return what `open_level` hands to `load_level` beside the path."""
    options = {**source, "level": source.get("level_name"), "level_name": None}
    return {name: value for name, value in options.items() if value not in (None, ())}


def step_and_record(
    world: World, ticks: int, picture: Path | None, player: int | None = None
) -> Counter[str]:
    """Run without a window, write the picture if one is wanted, and count the events by name."""
    if picture and picture.suffix.lower() == ".gif":
        with drawing():
            from ..display import save_animation

            return Counter(
                type(event).__name__ for event in save_animation(world, picture, ticks=ticks, player=player)
            )
    events = Counter(type(event).__name__ for _ in range(ticks) for event in world.step())
    if picture:
        with drawing():
            from ..display import save_picture

            save_picture(world, picture, player=player)
    return events


@contextmanager
def reporting(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise Refusal(str(error)) from None


@contextmanager
def drawing() -> Iterator[None]:
    """Load pygame without its greeting, which would spoil JSON, and report what the display refuses."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    with reporting(ImportError):
        from ..display import DisplayError

    with reporting(DisplayError, OSError, ValueError):
        yield
