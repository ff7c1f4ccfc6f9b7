"""Particles."""

from screens import BLACK, extent, pixel, stage

from ecs_platforms import AABB, Position, Sprite, Velocity, World
from ecs_platforms.display import Emitter
from ecs_platforms.display._emitter import particles_of


def speck(**options):
    return Emitter(Sprite(color="red", size=(2, 2)), **{"spread": 0, "fade": False, **options})


def test_a_particle_flies_falls_and_dies():
    world, renderer = stage()
    emitter = speck(speed=60, direction=0, gravity=200, life=0.6)
    emitter.burst(world, 10, 10, 1)
    assert extent(renderer, alpha=0) == (9, 9, 2, 2)
    world.step(30)
    assert extent(renderer) == extent(renderer) == (39, 34, 2, 2)
    world.step(7)
    assert (extent(renderer), emitter.count(world)) == (None, 0)


def test_particles_fade_shrink_and_keep_their_depth():
    world, renderer = stage()
    Emitter(Sprite(color="red", size=(16, 16)), speed=0, life=1, shrink=True).burst(world, 50, 50, 1)
    world.step(30)
    assert extent(renderer) == (46, 46, 8, 8)
    world.step(15)
    assert pixel(renderer, 50, 50) == (128, 0, 0)
    world.spawn(Position(50, 50), Sprite(color="black", z=1))
    assert pixel(renderer, 50, 50) == BLACK


def test_particles_are_no_state_and_a_stream_ends_with_its_entity():
    (world, renderer), twin, emitter = stage(), World(gravity=0), speck(speed=0, life=1)
    for one in (world, twin):
        one.spawn(Position(10, 10), AABB(4, 4), Velocity(30, 0))
    emitter.stream(world, 1, 20)
    assert world.step(30) == twin.step(30)
    assert (emitter.count(world), emitter.count(twin), world.digest()) == (10, 0, twin.digest())
    assert extent(renderer) == (12, 11, 16, 2)
    world.restore(world.snapshot())
    assert extent(renderer) is None
    world.step(3)
    world.despawn(1)
    assert emitter.count(world) == 1
    world.step(80)
    assert particles_of(world).sprays == {}
