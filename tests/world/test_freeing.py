import gc
import os
import subprocess
import sys
import weakref

import pygame
import pytest
from cast import crate, field, platform

import ecs_platforms as ecs
from ecs_platforms import AABB, Position, Sprite, Velocity, World
from ecs_platforms.display import RenderSystem

CHAIN = """
from ecs_platforms import AABB, Body, Position, World

world, chain = World(), None
world.spawn(Position(0, 0), AABB(4, 4), Body())
for _ in range(500):
    world.step()
    chain = [world.snapshot(), chain]
del chain
print("freed")
"""


def test_a_long_chain_of_snapshots_is_freed_without_harm_to_memory():
    checking = {**os.environ, "PYTHONMALLOC": "debug"}
    result = subprocess.run(
        [sys.executable, "-c", CHAIN], env=checking, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout) == (0, "freed\n"), result.stderr


class Mine:
    pass


def flying(*more):
    return [Position(40, 140), AABB(4, 4), Velocity(300, 0), *more]


KINDS = {
    "shot": lambda host: flying(ecs.Sensor(), ecs.Timer(1)),
    "hazard": lambda host: flying(ecs.Hazard(), ecs.Zone(drag=1)),
    "body": lambda host: crate(36, 128, report=True),
    "character": lambda host: crate(20, 144, ecs.Character(), ecs.Animation((4, 4), {"idle": ecs.Clip([0])})),
    "platform": lambda host: platform(30, 100, 48, 8, 60),
    "path": lambda host: [ecs.PathFollow([ecs.PathNode(0, 0), ecs.PathNode(99, 0)], 30), ecs.Text("hello")],
    "walker": lambda host: [Position(8, 8), ecs.Walk((9, 2), 30), ecs.Elevation()],
    "walker of a crowd": lambda host: crate(0, 16, ecs.Walk((9, 2), 30, avoid=True), gravity_scale=0),
    "runner": lambda host: crate(20, 144, ecs.Character(), ecs.Walk((9, 9), 30)),
    "attachment": lambda host: [ecs.Attach(host), AABB(4, 4), ecs.Sensor()],
    "boid": lambda host: flying(ecs.Boid(host)),
    "item": lambda host: flying(ecs.Rigid()),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_despawned_entity_is_freed_without_the_garbage_collector(kind):
    world = field()
    host = world.spawn(*crate(40, 144, ecs.Flock(30, 80)))
    renderer = RenderSystem(world, pygame.Surface((200, 200)))

    def live_and_die():
        entity = world.spawn(*KINDS[kind](host), Sprite(), Mine())
        own = weakref.ref(world.get(entity, Mine))
        for _ in range(2):
            world.step()
            world.move(host, 0, 0)
            world.nearest(0, 0), world.query(Mine, Position), world.arrays(Position)
            renderer.process()
        world.despawn(entity)
        return own()

    live_and_die()
    gc.collect()
    gc.disable()
    try:
        assert [live_and_die() for _ in range(20)] == [None] * 20
        assert gc.collect() == 0 or kind == "item"  # each of pymunk's bodies refers to itself
    finally:
        gc.enable()


def test_entities_that_come_and_go_between_two_ticks_do_not_pile_up():
    world = World()
    host = world.spawn(*crate(0, 0))

    def churn():
        for _ in range(500):
            world.despawn(world.spawn(*crate(40, 0), ecs.Sensor()))
            world.despawn(world.spawn(ecs.Attach(host)))
        gc.collect()
        return sys.getallocatedblocks()

    assert -churn() + churn() < 1000
