"""`ecs-platforms run`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from .. import Controls, World
from ..headless._trace import each_tick, trace
from ..world._players import find_player
from ._errors import drawing, reporting
from ._games import is_game, open_game
from ._options import json_option, level_options, open_level, screenshot_option, seed_option
from ._outputs import check_apart, output_option
from ._stepping import report, run_headless


@click.command()
@level_options
@click.option("--ticks", type=click.IntRange(min=0), default=600, metavar="N", help="Run N ticks (600).")
@screenshot_option
@output_option("--trace", "trace_file", help="Write positions and events to a .csv or .jsonl file.")
@output_option("--trails", help="Write a PNG of the paths over the level.")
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
    """Simulate LEVEL or MODULE:FUNCTION without a window, and report how it ends."""
    check_apart(source["level"], screenshot=screenshot, trace=trace_file, trails=trails)
    with reporting(OSError, ValueError), ExitStack() as outputs:
        world = (open_game(source) if is_game(source["level"]) else open_level(**source)).build(seed)
        player = find_player(world) if world.query(Controls) else None
        if trails:
            outputs.enter_context(_drawing_trails(world, trails))
        if trace_file:
            outputs.enter_context(trace(world, trace_file))
        events = run_headless(world, ticks, screenshot)
    report(world, player, events, as_json)


@contextmanager
def _drawing_trails(world: World, path: Path) -> Iterator[None]:
    with drawing():
        from ..display.pictures.overlays import Trails

        trails = Trails(world)
        with each_tick(world, lambda tick: trails.note()):
            yield
        trails.save(path)
