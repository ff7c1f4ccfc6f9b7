"""`ecs-platforms demo`."""

import os
from pathlib import Path

import click

from .. import demos
from ._errors import drawing, reporting
from ._options import screenshot_option, ticks_option
from ._stepping import HEADLESS_TICKS


@click.command()
@click.argument("name", required=False)
@click.option("--list", "only_list", is_flag=True, help="List the demos.")
@ticks_option
@screenshot_option
def demo(name: str | None, only_list: bool, ticks: int | None, screenshot: Path | None) -> None:
    """Start a demo. Without a display, write a picture of it."""
    if only_list:
        for known in demos.NAMES:
            summary = (demos.load(known).__doc__ or "").partition("\n")[0]
            click.echo(f"{known:<14}{summary}")
        return
    name = name or demos.NAMES[0]
    with reporting(ValueError):
        module = demos.load(name)
    with drawing():
        from .. import display
        from ..display.window.running import unattended

        world = module.build()
        if display.has_display():
            module.play(world, ticks=ticks, screenshot=screenshot)
            return
        click.echo("There is no display, so the demo runs headless.")
        picture = screenshot or Path(f"ecs-platforms-{name}.png")
        os.environ["SDL_VIDEODRIVER"] = "dummy"  # always there, unlike the one asked for
        with unattended():  # through the demo's own `play`, for its camera and whatever it draws
            module.play(world, ticks=HEADLESS_TICKS if ticks is None else ticks, screenshot=picture)
        click.echo(f"Wrote {picture.absolute()}")
