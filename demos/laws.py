"""A property test finds a faulty system: a gust that counts the ticks itself, where no snapshot can see them.

`check_repeatable` runs copies of the game until one falls out of step, and the window shows its verdict.
"""

import textwrap
from typing import Any

import esper

from ecs_platforms import AABB, Body, Character, Position, Sprite, TileMap, World
from ecs_platforms.testing import LawBroken, check_repeatable

from ._widgets import caption, display, run

LEVEL = """
    #..................#
    #..................#
    #..................#
    #.............#....#
    #.............#....#
    ####################
"""
ABOUT = "The gust keeps a count that a rewind does not undo. The test that caught it reports above."


class Gust(esper.Processor):
    """The fault. Going by `world.tick`, or counting in a component, would be lawful."""

    ticks = 0

    def process(self, dt: float) -> None:
        self.ticks += 1
        for _, (body, position) in esper.get_components(Body, Position):
            if body.pushable:
                position.x += (40 if self.ticks % 240 < 120 else -40) * dt


def build() -> World:
    world = World(TileMap.from_text(LEVEL))
    world.spawn(Position(24, 64), AABB(12, 16), Character(), Sprite(color="tomato"))
    world.spawn(Position(64, 66), AABB(14, 14), Body(pushable=True), Sprite(color="tan"))
    world.add_system(Gust())
    return world


def verdict() -> str:
    try:
        check_repeatable(build, 300)
    except LawBroken as broken:
        return "\n".join(textwrap.fill(line, 90) for line in str(broken).splitlines())
    return "Every law holds."


def play(world: World, **options: Any) -> None:
    text = verdict()

    def show(frame: display.Frame) -> None:
        frame.write(text, 16, 16)
        caption(frame, ABOUT, "Arrows: run   Space: jump   Backspace: rewind")

    run(world, options, title="Laws", debug=True, rewind=True, on_frame=show)
