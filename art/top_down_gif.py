"""`python art/top_down_gif.py` films the page on top-down worlds."""

from pathlib import Path

from ecs_platforms import (
    AABB,
    Animation,
    Body,
    Character,
    Clip,
    Controls,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Sprite,
    TileMap,
    World,
    display,
)

ROOT = Path(__file__).parent.parent
MAP = """
    ##################
    #...#....^^^^....#
    #...#....^^^^....#
    #........^^^^....#
    #...#....^^^^....#
    #...#....^^^^....#
    ##################
"""
# The tick at which each of the player's moves begins.
SCRIPT = {15: (1, 0), 70: (0, 0), 78: (0, -1), 93: (1, 0), 122: (0, 0), 190: (1, 0), 212: (0, 0)}

world = World(TileMap.from_text(MAP), top_down=True)
world.scenery.folder = ROOT / "demos" / "assets"
crossing = PathFollow(
    [PathNode(144, 20, delay=0.2), PathNode(184, 20)], 50, Repeat.ONCE, start_when_ridden=True
)
world.spawn(AABB(24, 24), Kinematic(one_way=True), crossing, Sprite(color="burlywood", z=1))
belt = Kinematic(one_way=True, conveyor_y=45)
world.spawn(Position(212, 20), AABB(24, 56), belt, Sprite(color="slategray", z=1))
world.spawn(Position(84, 48), AABB(14, 14), Body(pushable=True), Sprite(image="crate.png", z=2))
legs = Animation((16, 16), {"idle": Clip([0, 1], fps=2), "run": Clip([3, 4, 5], fps=12)})
hero = world.spawn(
    Position(22, 45), AABB(10, 10), Character(run_speed=90), Sprite(image="hero.png", z=2), legs
)


def play(dt):
    if world.tick in SCRIPT:
        world.add(hero, Controls(*SCRIPT[world.tick]))


if __name__ == "__main__":
    world.add_system(play)
    camera = display.Camera(zoom=2, center=(144, 56))
    display.save_animation(world, ROOT / "docs" / "top-down.gif", ticks=310, size=(576, 224), camera=camera)
