"""A room to try things in: make clones and platforms, paint tiles, and change your size.

Whoever is crushed reappears in the middle of the room.
"""

from typing import Any

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Kinematic,
    Position,
    Respawn,
    Sprite,
    TileMap,
    WallFollow,
    World,
)

LEVEL = r"""
    ########################################
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #.........................#............#
    #......................................#
    #......................................#
    #......................................#
    #####..........................#########
    #......................................#
    #......................................#
    #..----.................#....----......#
    #......................................#
    #......................................#
    #.....----...............----..........#
    #................................./#####
    #............/##\................/######
    ########################################
"""
MIDDLE = (312, 128)
CLONE_COLORS = ("#ffd166", "#8be0c8", "#c9a7ff", "#ff9ecb")
# Space and the arrows have other work here.
KEYS = {"left": "a", "right": "d", "down": "s", "up": (), "jump": ("w", "button 0")}


def build() -> World:
    world = World(TileMap.from_text(LEVEL, tile_size=16))
    world.spawn(Position(64, 264), AABB(14, 24), Character(), Respawn(*MIDDLE), Sprite(color="tomato", z=1))
    add_platform(world, 272, 192)
    add_clone(world, 288, 168, AABB(14, 24))
    return world


def add_clone(world: World, x: float, y: float, size: AABB) -> int:
    return world.spawn(
        Position(x, y),
        AABB(size.width, size.height),
        Body(pushable=True),
        Respawn(*MIDDLE),
        Sprite(color=CLONE_COLORS[len(world.query(Body)) % len(CLONE_COLORS)]),
    )


def add_platform(world: World, x: float, y: float) -> int:
    return world.spawn(Position(x, y), AABB(48, 8), Kinematic(), WallFollow(50), Sprite(color="#e2b276"))


def play(world: World, **options: Any) -> None:
    from ecs_platforms import display

    from ._sandbox_tools import Tools

    [(player, _)] = world.query(Character)
    usual = {"title": "Sandbox", "keys": KEYS, "on_frame": Tools(world, player).update}
    display.run(world, **{**usual, **options})
