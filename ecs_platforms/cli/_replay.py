"""`ecs-platforms replay`."""

from collections import Counter
from pathlib import Path

import click

from .. import AABB, Contacts, World
from ..headless import Recording
from ..levels import load_level
from ..world._differences import listed
from ._errors import Refusal, drawing, reporting
from ._game_runs import start_of
from ._options import json_option
from ._stepping import count_by_name, report


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--game", metavar="MODULE:FUNCTION", help="Replay it under the rules of the game that this builds."
)
@click.option("--seed", type=int, default=0, help="Build that game with this seed.")
@click.option("--window", is_flag=True, help="Watch it. Backspace rewinds.")
@json_option
def replay(file: Path, game: str | None, seed: int, window: bool, as_json: bool) -> None:
    """Run the recording in FILE again, and report the first tick at which it differs."""
    with reporting(OSError, ValueError):
        recording = Recording.load(file)
        world = start_of(recording, game, seed)
        if not game and not (world.has(recording.player, AABB) and world.has(recording.player, Contacts)):
            raise Refusal(f"{file}: its player, entity {recording.player}, is not a body")
    events: Counter[str] = Counter()
    differs_at: int | None = None
    compared_at: int | None = None
    furthest = 0

    def step() -> None:
        nonlocal differs_at, compared_at, furthest
        happened, same = recording._play(world)
        if recording._done > furthest:  # else it was counted before a rewind
            furthest = recording._done
            events.update(count_by_name(happened))
        if not same and differs_at is None:
            differs_at = world.tick
        if recording.differences and compared_at is None:
            compared_at = world.tick

    if window:
        with drawing():
            from .. import display
            from ..display.input.bindings import MAX_PLAYERS

            if not display.has_display():
                raise Refusal("there is no display to watch on; leave out --window to run headless")
            _add_art(world, recording)
            display.run(
                world,
                players=recording.players[:MAX_PLAYERS],
                title=file.name,
                ticks=len(recording),
                rewind=True,
                step=step,
            )
    else:
        with reporting(ValueError):
            for _ in range(len(recording)):
                step()
    report(world, recording.player, events, as_json, differs_at=differs_at)
    if differs_at is not None:
        click.echo(f"The replay first differs from the recording at tick {differs_at}.", err=True)
        if recording.differences:
            click.echo(f"At tick {compared_at}, the replay's value comes first:", err=True)
            click.echo(listed(recording.differences), err=True)
        raise SystemExit(1)


def _add_art(world: World, recording: Recording) -> None:
    if recording.level is not None:
        try:
            world.scenery = load_level(recording.level, **recording.options).build().scenery
        except (OSError, TypeError, ValueError) as error:
            click.echo(f"Drawing plain tiles, without the level's art: {error}", err=True)
