"""Rays, sweeps, platforms with a velocity and rigid items know no direction from above."""

import pytest
from turns import SAME, TURNS

from ecs_platforms import AABB, Body, Kinematic, Position, Rigid, Tile, TileMap, Velocity, World


def spawn(world, turn, rect, *parts):
    x, y, width, height = turn.rect(*rect)
    return world.spawn(Position(x, y), AABB(width, height), *parts)


@pytest.mark.parametrize("turn", [SAME, *TURNS])
@pytest.mark.parametrize("part", [Body, Kinematic, Rigid])
def test_all_pass_over_rafts_and_one_way_tiles(turn, part):
    world = World(TileMap(8, 8, origin=(-4, -4)), top_down=True)
    world.tiles[turn.rect(2, 0, 1, 1)[:2]] = Tile.ONE_WAY
    spawn(world, turn, (16, 0, 8, 16), Kinematic(one_way=True))
    mover = spawn(world, turn, (0, 1, 10, 14), part(), Velocity(*turn.vector(60, 0)))
    assert world.raycast(turn.vector(12, 2), turn.vector(60, 2)) is None
    assert world.sweep(mover, *turn.vector(50, 0)) is None
    world.step(50)
    place = world.get(mover, Position)
    assert (place.x, place.y) == pytest.approx(turn.rect(50, 1, 10, 14)[:2], abs=1)


@pytest.mark.parametrize("turn", [SAME, *TURNS])
def test_a_platform_passes_a_corner_along_its_longer_axis(turn):
    world = World(TileMap(8, 8, origin=(-4, -4)), top_down=True)
    world.tiles[turn.rect(1, 1, 1, 1)[:2]] = Tile.SOLID
    platform = spawn(world, turn, (6, 6, 10, 10), Kinematic(), Velocity(*turn.vector(120, 60)))
    world.step(3)
    assert world.get(platform, Position) == Position(*turn.rect(12, 6, 10, 10)[:2])
