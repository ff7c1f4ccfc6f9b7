"""Running a world without a window, and reporting how it ends."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from .. import AABB, Contacts, Event, Position, World
from ._errors import drawing

HEADLESS_TICKS = 120


def run_headless(world: World, ticks: int, screenshot: Path | None) -> Counter[str]:
    """Step the world, write the screenshot if one is wanted, and count the events."""
    if screenshot and screenshot.suffix.lower() == ".gif":
        with drawing():
            from ..display import save_animation

            return count_by_name(save_animation(world, screenshot, ticks=ticks))
    events = count_by_name(event for _ in range(ticks) for event in world.step())
    if screenshot:
        with drawing():
            from ..display import save_picture

            save_picture(world, screenshot)
    return events


def count_by_name(events: Iterable[Event]) -> Counter[str]:
    return Counter(type(event).__name__ for event in events)


def report(world: World, player: int | None, events: Counter[str], as_json: bool, **more: object) -> None:
    """A game may have no player, or may have lost it."""
    state = None
    if player is not None and world.has(player, AABB):
        place, box = world.get(player, Position), world.get(player, AABB)
        grounded = world.has(player, Contacts) and world.get(player, Contacts).bottom
        state = {"x": place.x, "y": place.y, "width": box.width, "height": box.height, "grounded": grounded}
    if as_json:
        facts = {"ticks": world.tick, "digest": world.digest(), "events": events, "player": state}
        click.echo(json.dumps(facts | more))
        return
    click.echo(f"ticks   {world.tick}\ndigest  {world.digest()}")
    click.echo(f"events  {', '.join(f'{name} {count}' for name, count in events.items()) or 'none'}")
    if state is not None:
        click.echo(f"player  {state['x']:.0f}, {state['y']:.0f}, {'grounded' if grounded else 'in the air'}")
