import math

import pytest
from copies import COPIES
from crowds import assert_apart, every_world

from ecs_platforms import AABB, Body, Boid, Flock, Position, TileMap, Velocity, World, spawn_boids, steering
from ecs_platforms.testing import check_laws

PEN = TileMap.from_text("\n".join(["#" * 14, *["#" + "." * 12 + "#"] * 10, "#" * 14]))


def flock_of(world, count, **settings):
    flock = world.spawn(Flock(radius=40, max_speed=90, **settings))
    return spawn_boids(world, flock, count, seed=1, components=lambda: [AABB(8, 8), Body()])


def velocities(world):
    return [complex(velocity.x, velocity.y) for _, (_, velocity) in world.query(Boid, Velocity)]


@every_world
def test_they_line_up_as_a_flock_on_a_torus_and_never_overlap(make):
    world = make(None)
    flock_of(world, 20, wrap=(160, 160))
    assert_apart(world)
    for _ in range(240):
        world.step()
        assert_apart(world)
    check_laws(world, 40)
    assert abs(sum(velocities(world))) > 0.8 * 20 * 90
    assert all(-8 < at.x < 168 and -8 < at.y < 168 for _, (at,) in world.query(Position))


@every_world
@pytest.mark.parametrize("copy", COPIES)
def test_pressed_together_they_keep_the_laws_and_a_copy_keeps_pace(make, copy):
    world = make(PEN)
    flock_of(world, 16, rules=[steering.Seek(5)], target=(100, 100))
    world.step(50)
    twin = copy(world)
    assert check_laws(world, 15, repeatable=False) == twin.step(15)
    assert world.diff(twin) == []
    assert all(math.dist((at.x, at.y), (96, 96)) < 60 for _, (at,) in world.query(Position))


@pytest.mark.parametrize("crate", [False, True])
def test_one_that_nothing_steers_bounces_off_a_wall_or_a_crate(crate):
    world = World(PEN, gravity=0)
    if crate:
        world.spawn(Position(190, 40), AABB(16, 32), Body())
    flock = world.spawn(Flock(20, 90, rules=[]))
    world.spawn(Position(160, 50), AABB(8, 8), Body(), Velocity(60, 0), Boid(flock))
    world.step(60)
    assert velocities(world) == [-60]


def test_they_are_spawned_clear_of_other_bodies():
    world = World(PEN, top_down=True)
    world.spawn(Position(-1000, 16), AABB(1120, 160), Body())
    flock_of(world, 40)
    assert_apart(world)
