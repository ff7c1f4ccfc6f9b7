"""`ecs-platforms run`."""

import json
from pathlib import Path
from typing import Any

import click

from .. import AABB, Character, Contacts, Position, World
from ._shared import (
    json_option,
    level_options,
    open_level,
    reporting,
    screenshot_option,
    seed_option,
    step_and_record,
)


@click.command()
@level_options
@click.option("--ticks", type=click.IntRange(min=0), default=600, metavar="N", help="Run N ticks (600).")
@screenshot_option
@seed_option
@json_option
def run(ticks: int, screenshot: Path | None, seed: int, as_json: bool, **source: Any) -> None:
    """Simulate LEVEL without a window, and report how it ends."""
    with reporting(ValueError):
        world = open_level(**source).build(seed)
        player = world.query(Character)[0][0]
        events = step_and_record(world, ticks, screenshot, player)
    state = _player_state(world, player)
    if as_json:
        click.echo(
            json.dumps({"ticks": world.tick, "digest": world.digest(), "events": events, "player": state})
        )
        return
    click.echo(f"ticks   {world.tick}\ndigest  {world.digest()}")
    click.echo(f"events  {', '.join(f'{name} {count}' for name, count in events.items()) or 'none'}")
    click.echo(
        f"player  {state['x']:.0f}, {state['y']:.0f}, {'grounded' if state['grounded'] else 'in the air'}"
    )


def _player_state(world: World, player: int) -> dict[str, float]:
    place, box = world.get(player, Position), world.get(player, AABB)
    grounded = world.get(player, Contacts).bottom
    return {"x": place.x, "y": place.y, "width": box.width, "height": box.height, "grounded": grounded}
