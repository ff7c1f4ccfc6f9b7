"""A room to try things in: make clones and platforms, paint tiles, and change your size.

Whoever is crushed reappears in the middle of the room.
"""

from typing import Any

from ecs_platforms import AABB, Character, Position, Respawn, Sprite, TileMap, World

from ._sandbox_pieces import MIDDLE, add_clone, add_platform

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
# Space and the arrows have other work here.
KEYS = {"left": "a", "right": "d", "down": "s", "up": (), "jump": ("w", "button 0")}


def build() -> World:
    world = World(TileMap.from_text(LEVEL, tile_size=16))
    world.spawn(Position(64, 264), AABB(14, 24), Character(), Respawn(*MIDDLE), Sprite(color="tomato", z=1))
    add_platform(world, 272, 192)
    add_clone(world, 288, 168, AABB(14, 24))
    return world


def play(world: World, **options: Any) -> None:
    from ecs_platforms import display

    from ._sandbox_tools import Tools

    [(player, _)] = world.query(Character)
    camera = display.Camera(player, bounds=(0, -42, 640, 360))  # with room for the panel and the caption
    usual = {"title": "Sandbox", "camera": camera, "keys": KEYS, "on_frame": Tools(world, player).update}
    display.run(world, **{**usual, **options})
