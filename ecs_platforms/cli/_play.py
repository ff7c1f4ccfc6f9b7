"""`ecs-platforms play`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..headless import Recording
from ..levels import LevelError, Rooms
from ..levels._rooms import OneRoom
from ..levels.assembly.doubts import flag
from ._errors import Refusal, drawing, reporting
from ._game_runs import play_game
from ._games import is_game
from ._options import level_options, overrides_of, screenshot_option, seed_option, ticks_option
from ._outputs import check_apart, output_option
from ._stepping import HEADLESS_TICKS, run_headless
from ._watch import Watcher


@click.command()
@level_options
@ticks_option
@screenshot_option
@seed_option
@output_option("--record", help="Write a recording, for `replay`.")
@click.option("--watch", is_flag=True, help="Reload the level whenever it is saved.")
def play(
    watch: bool, ticks: int | None, screenshot: Path | None, seed: int, record: Path | None, **source: Any
) -> None:
    """Play LEVEL, a Tiled map or world or an LDtk project, in a window. Backspace rewinds."""
    if is_game(source["level"]):
        check_apart(source["level"], screenshot=screenshot, record=record)
        return play_game(source, seed, ticks, screenshot, record, watch)
    if watch and record:
        raise Refusal("--watch cannot be combined with --record: a recording is of one level")
    check_apart(source["level"], screenshot=screenshot, record=record)
    reopen = partial(_open_rooms, source, seed, alone=record is not None)
    watcher = Watcher(source["level"], reopen) if watch else None
    rooms = reopen()
    with drawing():
        from .. import display
        from ._playing import Game

        windowed = display.has_display()
        if not windowed and ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        if not windowed and watch:
            raise Refusal("--watch needs a display to play on")
        with _recorded(rooms, record, overrides_of(source)) as step:
            if windowed:
                Game(rooms, step, watcher).play(source["level"].name, ticks, screenshot)
                return
            click.echo("There is no display, so the level runs headless.")
            _play_headless(
                rooms, step or rooms.step, HEADLESS_TICKS if ticks is None else ticks, screenshot, seed
            )


def _open_rooms(source: dict[str, Any], seed: int, alone: bool) -> Rooms:
    """Open the level with those around it, and say what looks wrong."""
    options = overrides_of(source)
    path = source["level"]
    with reporting(LevelError):
        try:
            rooms = (OneRoom if alone else Rooms)(path, seed=seed, **options)
        except LevelError as error:
            rooms = OneRoom(path, seed=seed, **options)
            click.echo(f"Warning: only {rooms.name} can be played: {error}", err=True)
        if alone and rooms.level.neighbors:
            click.echo(f"A recording is of one level, so the player keeps to {rooms.name}.", err=True)
        if "level" not in options and rooms.name != rooms.names[0] and path.suffix.lower() != ".ldtkl":
            click.echo(
                f"{rooms.names[0]} is empty, so this is {rooms.name}. --level chooses another.", err=True
            )
        doubts = rooms.level._doubts()
        is_unmarked = rooms.level._roles.marker is None and not options.keys() & {"level", "spawn"}
        if is_unmarked and (other := rooms._atlas.with_start()) and other.name != rooms.name:
            doubts.append(
                f"The player's start is in another level. To begin there, use {flag('level', other.name)}."
            )
        for doubt in doubts:
            click.echo(f"Warning: {doubt}", err=True)
    return rooms


def _play_headless(
    rooms: Rooms, step: Callable[[], object], ticks: int, screenshot: Path | None, seed: int
) -> None:
    twin = rooms.level.build(seed) if screenshot and screenshot.suffix.lower() == ".gif" else None
    for _ in range(ticks):
        name = rooms.name
        step()
        if rooms.name != name:
            click.echo(f"Entered {rooms.name}")
    if screenshot:  # an animation does its own stepping
        run_headless(twin or rooms.world, ticks if twin else 0, screenshot)
        click.echo(f"Wrote {screenshot.absolute()}")


@contextmanager
def _recorded(
    rooms: Rooms, path: Path | None, options: dict[str, Any]
) -> Iterator[Callable[[], object] | None]:
    """With a `path`, yield what records a tick. They are written there, after Ctrl-C or a crash too."""
    if path is None:
        yield None
        return
    world = rooms.world
    recording = Recording(world, level=rooms.level.path, options=options)
    try:
        yield partial(recording.record, world)
        recording.cut(world)  # it may have ended on a rewind
    finally:
        recording.save(path)
        click.echo(f"Wrote {path.absolute()}")
