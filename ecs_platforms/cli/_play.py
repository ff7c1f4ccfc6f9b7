"""`ecs-platforms play`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from ..headless import Recording
from ._shared import (
    HEADLESS_TICKS,
    Refusal,
    _check_folder,
    drawing,
    level_options,
    open_level,
    overrides_of,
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
@click.option(
    "--record",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_folder,
    help="Write a recording, for `replay`.",
)
def play(ticks: int | None, screenshot: Path | None, seed: int, record: Path | None, **source: Any) -> None:
    """Play LEVEL, a Tiled map, in a window. Backspace rewinds."""
    level = open_level(**source)
    if record and record.exists() and record.samefile(level.path):
        raise Refusal(f"--record would overwrite the level, {record}")
    with drawing():
        from .. import display

        world = level.build(seed)
        if not display.has_display() and ticks is None and screenshot is None:
            raise Refusal("there is no display to play on; give --ticks or --screenshot to run headless")
        recording = Recording(world, level=level.path, options=overrides_of(source))
        try:
            if display.has_display():
                step = partial(recording.record, world) if record else None
                display.run(
                    world, title=level.path.name, ticks=ticks, screenshot=screenshot, rewind=True, step=step
                )
                if record:
                    recording.cut(world)  # it may have ended on a rewind
                return
            click.echo("There is no display, so the level runs headless.")
            ticks = HEADLESS_TICKS if ticks is None else ticks
            for _ in range(ticks if record else 0):
                recording.record(world)
            if screenshot or not record:
                step_and_record(level.build(seed) if record else world, ticks, screenshot)
            if screenshot:
                click.echo(f"Wrote {screenshot.absolute()}")
        finally:  # also after Ctrl-C or a crash
            if record:
                recording.save(record)
                click.echo(f"Wrote {record.absolute()}")
