"""A property test finds a faulty system: a gust that writes positions, and so ignores walls.

`check_laws` steps a copy of the world until a law breaks, and the window shows its verdict.
"""

from typing import Any

import esper

from ecs_platforms import AABB, Body, Character, Position, Sprite, TileMap, World
from ecs_platforms.testing import LawBroken, check_laws

LEVEL = """
    #..................#
    #..................#
    #..................#
    #.............#....#
    #.............#....#
    ####################
"""
ABOUT = "A faulty system blows the crate into the wall. The property test that caught it reports above."


class Gust(esper.Processor):
    """The fault. Adding to each `Velocity` would be lawful."""

    def process(self, dt: float) -> None:
        for _, (body, position) in esper.get_components(Body, Position):
            if body.pushable:
                position.x += 1


def build() -> World:
    world = World(TileMap.from_text(LEVEL))
    world.spawn(Position(24, 64), AABB(12, 16), Character(), Sprite(color="tomato"))
    world.spawn(Position(64, 66), AABB(14, 14), Body(pushable=True), Sprite(color="tan"))
    world.add_system(Gust())
    return world


def verdict() -> str:
    try:
        check_laws(build(), 600)
    except LawBroken as broken:
        return str(broken)
    return "Every law holds."


def play(world: World, **options: Any) -> None:
    from ecs_platforms import display

    from ._widgets import caption

    text = verdict()

    def show(frame: display.Frame) -> None:
        frame.write(text, 16, 16)
        caption(frame, ABOUT, "Arrows: run   Space: jump   Backspace: rewind")

    usual: dict[str, Any] = {
        "title": "Laws",
        "debug": True,
        "rewind": True,
        "on_frame": show,
    }
    display.run(world, **{**usual, **options})
