"""`python art/exploring_pictures.py` makes the pictures of the pages on exploring, planning and testing."""

import sys
from functools import partial
from pathlib import Path

from ecs_platforms import AABB, Body, Kinematic, Position, Sensor, Sprite, TileMap, Velocity, World
from ecs_platforms.display._overlays import save_route
from ecs_platforms.headless import solve
from ecs_platforms.systems import CrushSystem
from ecs_platforms.testing import LawBroken, check_laws, explore

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "benchmarks"))

from small_games import lifts  # noqa: E402


def with_a_coin_out_of_reach():
    world = lifts.build("cellar")
    world.spawn(Position(196, 18), AABB(8, 12), Sensor(), Sprite(color="gold"))
    return world


def draw_route(path):
    build, goal = partial(lifts.build, None), (424, 40)
    save_route(build(), path, goal, solve(build(), goal).trail, [])


def draw_broken_law(path):
    world = World(TileMap.from_text("........\n" * 3 + "########"))
    world.spawn(Position(56, 32), AABB(16, 16), Body(), Sprite(color="tan"))
    world.spawn(Position(40, 0), AABB(48, 16), Kinematic(), Velocity(0, 60), Sprite(color="gray"))
    world.remove_system(CrushSystem)
    try:
        check_laws(world, 60)
    except LawBroken as broken:
        broken.draw(path)


if __name__ == "__main__":
    explore(with_a_coin_out_of_reach, goal=lifts.won, budget=150_000).draw(ROOT / "docs" / "exploring.png")
    draw_route(ROOT / "docs" / "planning.png")
    draw_broken_law(ROOT / "docs" / "testing.png")
