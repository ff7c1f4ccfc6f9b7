"""`ecs-platforms run`."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from .. import AABB, Character, Contacts, Position, World
from ..headless._trace import each_tick, trace
from ._shared import (
    _check_folder,
    drawing,
    json_option,
    level_options,
    open_level,
    reporting,
    screenshot_option,
    seed_option,
    step_and_record,
)

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@level_options
@click.option("--ticks", type=click.IntRange(min=0), default=600, metavar="N", help="Run N ticks (600).")
@screenshot_option
@click.option(
    "--trace",
    "trace_file",
    type=_FILE,
    callback=_check_folder,
    help="Write positions and events to a .csv or .jsonl file.",
)
@click.option("--trails", type=_FILE, callback=_check_folder, help="Write a PNG of the paths over the level.")
@seed_option
@json_option
def run(
    ticks: int,
    screenshot: Path | None,
    trace_file: Path | None,
    trails: Path | None,
    seed: int,
    as_json: bool,
    **source: Any,
) -> None:
    """Simulate LEVEL without a window, and report how it ends."""
    with reporting(OSError, ValueError), ExitStack() as outputs:
        world = open_level(**source).build(seed)
        player = world.query(Character)[0][0]
        if trails:
            outputs.enter_context(_drawing_trails(world, trails))
        if trace_file:
            outputs.enter_context(trace(world, trace_file))
        events = step_and_record(world, ticks, screenshot, player)
    report(world, player, events, as_json)


def report(world: World, player: int, events: dict[str, int], as_json: bool, **more: object) -> None:
    state = _player_state(world, player)
    if as_json:
        facts = {"ticks": world.tick, "digest": world.digest(), "events": events, "player": state}
        click.echo(json.dumps(facts | more))
        return
    click.echo(f"ticks   {world.tick}\ndigest  {world.digest()}")
    click.echo(f"events  {', '.join(f'{name} {count}' for name, count in events.items()) or 'none'}")
    click.echo(
        f"player  {state['x']:.0f}, {state['y']:.0f}, {'grounded' if state['grounded'] else 'in the air'}"
    )


@contextmanager
def _drawing_trails(world: World, path: Path) -> Iterator[None]:
    with drawing():
        from ..display._trails import Trails

        trails = Trails(world)
        with each_tick(world, lambda tick: trails.note()):
            yield
        trails.save(path)


def _player_state(world: World, player: int) -> dict[str, float]:
    place, box = world.get(player, Position), world.get(player, AABB)
    grounded = world.get(player, Contacts).bottom
    return {"x": place.x, "y": place.y, "width": box.width, "height": box.height, "grounded": grounded}
