"""What the tests of walkers and of boids with bodies share."""

from itertools import combinations

import pytest
from crowd_scenes import top_down

from ecs_platforms import AABB, Body, Kinematic, Position, Walk, World

WORLDS = {"top-down": top_down, "no gravity": lambda tiles: World(tiles, gravity=0)}
every_world = pytest.mark.parametrize("make", WORLDS.values(), ids=WORLDS)


def assert_apart(world):
    boxes = [
        (entity, at.x, at.y, size.width, size.height)
        for entity, (at, size) in world.query(Position, AABB)
        if world.has(entity, Walk) or world.has(entity, Body) or world.has(entity, Kinematic)
    ]
    for (a, x, y, width, height), (b, left, top, across, down) in combinations(boxes, 2):
        depth = min(x + width - left, left + across - x, y + height - top, top + down - y)
        assert depth < 1e-5, f"{a} and {b} overlap in tick {world.tick}"
