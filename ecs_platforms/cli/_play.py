"""`ecs-platforms play`."""

from pathlib import Path
from typing import Any

import click

from ._shared import (
    HEADLESS_TICKS,
    Refusal,
    drawing,
    level_options,
    open_level,
    screenshot_option,
    seed_option,
    step_and_record,
    ticks_option,
)


@click.command()
@level_options
@ticks_option
@screenshot_option
@seed_option
def play(ticks: int | None, screenshot: Path | None, seed: int, **source: Any) -> None:
    """Play LEVEL, a Tiled map, in a window."""
    level = open_level(**source)
    with drawing():
        from .. import display

        world = level.build(seed)
        if display.has_display():
            display.run(world, title=level.path.name, ticks=ticks, screenshot=screenshot)
            return
        if ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        click.echo("There is no display, so the level runs headless.")
        step_and_record(world, HEADLESS_TICKS if ticks is None else ticks, screenshot)
        if screenshot:
            click.echo(f"Wrote {screenshot.absolute()}")
