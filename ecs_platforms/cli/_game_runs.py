"""`play` and `replay`, for a game that is named as `module:function`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from .._engine.core.checks import is_ours
from .._engine.state.forms import form_of
from ..headless import Recording
from ..testing._exploring.actions import actions_in
from ..world import World
from ..world._world import internals
from ._errors import Refusal, drawing, reporting
from ._games import NamedGame, open_game
from ._stepping import HEADLESS_TICKS, run_headless

ACTION_KEYS = "xcvbnm"  # for a game's own actions, unless its module has `KEYS`


def play_game(
    source: dict[str, Any],
    seed: int,
    ticks: int | None,
    screenshot: Path | None,
    record: Path | None,
    watch: bool,
) -> None:
    if watch:
        raise Refusal("--watch reloads a level's file, and cannot reload a function")
    game = open_game(source)
    world = game.build(seed)
    with drawing():
        from .. import display

        windowed = display.has_display()
        if not windowed and ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        recording = None if record is None else Recording(world)
        step = world.step if recording is None else partial(recording.record, world)
        try:
            if windowed:
                keys = _keys(game, world)
                display.run(
                    world,
                    title=game.name,
                    ticks=ticks,
                    screenshot=screenshot,
                    keys=keys,
                    rewind=True,
                    step=step,
                )
            else:
                click.echo("There is no display, so the game runs headless.")
                ticks = HEADLESS_TICKS if ticks is None else ticks
                for _ in range(ticks if record or not screenshot else 0):
                    step()
                if screenshot:  # of a twin, because an animation does its own stepping
                    run_headless(game.build(seed), ticks, screenshot)
                    click.echo(f"Wrote {screenshot.absolute()}")
            if recording is not None:
                recording.cut(world)  # it may have ended on a rewind
        finally:
            if recording is not None and record is not None:
                recording.save(record)
                click.echo(f"Wrote {record.absolute()}")


def start_of(recording: Recording, name: str | None, seed: int) -> World:
    """Return a recording's first state: given a game's name, in a world that has its systems and handlers."""
    if name is None:
        try:
            return recording.build()
        except ValueError as error:
            if "components=" not in str(error):
                raise
            raise Refusal(
                f"{error}\nIf it is of your own game, name that with --game MODULE:FUNCTION."
            ) from None
    game = NamedGame.open(name)
    world = game.build(seed)
    parts = internals(world)
    named = [one for one in vars(game.module).values() if isinstance(one, type)]
    classes = [one for one in (*parts.context.members, *named) if not is_ours(one)]
    with reporting(TypeError):
        start = recording.build(components=[one for one in classes if form_of(one).storable])
        parts.history.restore(internals(start).history.state(), own_map=True)
    return world


def _keys(game: NamedGame, world: World) -> Any:
    keys = getattr(game.module, "KEYS", None)
    if keys is None:
        keys = dict(zip(actions_in(world), ACTION_KEYS, strict=False))
        for action, key in keys.items():
            click.echo(f"{key.upper()}: {action}")
    return keys
