"""Thousands of people leave a building, by the doors that the mouse opens and shuts.

Each is a body with a `Walk` that avoids the others and has all the exits as its goals.
"""

from typing import Any

from ecs_platforms import (
    AABB,
    Position,
    Sprite,
    WalkFinished,
    World,
)

from ._evacuation_building import EXITS, INNER_DOORS, PEOPLE, TILE, Door, fill, floor_plan, set_door


def build(people: int = PEOPLE) -> World:
    world = World(floor_plan(), top_down=True, seed=1)
    world.scenery.background = (22, 24, 38, 255)
    for column, row, width, height in EXITS + INNER_DOORS:
        place, size = Position(column * TILE, row * TILE), AABB(width * TILE, height * TILE)
        set_door(world, world.spawn(place, size, Door(), Sprite(y_sort=False)), True)
    fill(world, people)
    world.on(WalkFinished, lambda event: world.despawn(event.entity))
    return world


def play(world: World, **options: Any) -> None:
    from ecs_platforms import display

    from ._evacuation_tools import VIEW, Tools

    usual = {
        "title": "Evacuation",
        "camera": display.Camera(zoom=1, bounds=(0, -6, *VIEW)),
        "on_frame": Tools(world).update,
    }
    display.run(world, **{**usual, **options})
