"""A falling crusher and an eased loop, with a player and crates that ride them.

The crusher waits, falls as if dropped, rests a moment and climbs back slowly. The lift waits at
its first node, rises evenly, swoops to the third node and glides to the fourth.
"""

from pathlib import Path
from typing import Any

import esper

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Controls,
    Easing,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Respawn,
    Sprite,
    TileMap,
    World,
)

from ._widgets import caption, display, run

LEVEL = r"""
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #......................................#
    #####.............####.................#
    ####...............##..................#
    ##.....................................#
    #.....---..............................#
    #......................................#
    #...---................................#
    #......................................#
    #.---..................................#
    #................/##\................/##
    #.............../####\............../###
    ########################....############
    ########################################
    ########################################
"""
ABOUT = "A crusher and a lift follow eased paths, and carry whatever stands on them. Push the crates aboard."

# Relative to `world.scenery.folder`, so that the digest is the same wherever this is installed.
SHEET = "platforms.png"
HERO, CRATE, CRUSHER, LIFT = (0, 0, 14, 16), (16, 0, 14, 14), (32, 0, 48, 32), (80, 0, 64, 16)


class FacingSystem(esper.Processor):
    """Turns a sprite the way that its controls point."""

    def process(self, dt: float) -> None:
        for _, (controls, sprite) in esper.get_components(Controls, Sprite):
            if controls.x:
                sprite.flip_x = controls.x < 0


def build() -> World:
    world = World(TileMap.from_text(LEVEL, tile_size=16))
    world.scenery.folder = Path(__file__).parent / "assets"
    world.add_system(FacingSystem())
    world.spawn(Position(320, 224), Sprite(image="hills.png", z=-2))

    drop = [
        PathNode(176, 144, delay=1.5, easing=Easing.QUADRATIC, duration_scale=0.25),
        PathNode(176, 272, delay=0.3),
    ]
    follow = PathFollow(drop, speed=50, repeat=Repeat.PING_PONG)
    world.spawn(Position(176, 144), AABB(48, 32), Kinematic(), follow, Sprite(image=SHEET, area=CRUSHER))

    loop = [
        PathNode(384, 304, delay=1.5),
        PathNode(384, 144, easing=Easing.QUADRATIC),
        PathNode(512, 96, easing=Easing.COSINE),
        PathNode(512, 224),
        PathNode(384, 256),
    ]
    follow = PathFollow(loop, speed=60, repeat=Repeat.LOOP)
    world.spawn(Position(384, 304), AABB(64, 16), Kinematic(), follow, Sprite(image=SHEET, area=LIFT))

    for x, y in ((204, 130), (426, 290), (428, 276), (120, 290), (304, 130)):
        crate = Sprite(image=SHEET, area=CRATE)
        world.spawn(Position(x, y), AABB(14, 14), Body(pushable=True), Respawn(x, 32), crate)

    hero = Sprite(image=SHEET, area=HERO, z=1)
    world.spawn(Position(56, 288), AABB(12, 16), Character(), Respawn(56, 288), hero)
    return world


def play(world: World, **options: Any) -> None:
    def explain(frame: display.Frame) -> None:
        caption(frame, ABOUT, "Arrows or WASD: run   Space: jump   Down: drop through")

    run(world, options, title="Platforms", on_frame=explain)
