"""How a tick's cost depends on rest, number, map size, distance, and the length of stacks and rows."""

import gc
import tracemalloc

import scenes
from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Kinematic, Position, TileMap, Velocity, World


def platforms(speed):
    world = World()
    for index in range(1000):
        world.spawn(Position(0, 100 * index), AABB(48, 8), Kinematic(), Velocity(speed, 0))
    return timed(world.step)


def drifting(side, spacing):
    world = World(TileMap(side, side), gravity=0)
    for index in range(1000):
        world.spawn(
            Position(index % 32 * spacing, index // 32 * spacing), AABB(14, 24), Body(), Velocity(9, 0)
        )
    return timed(world.step)


def stack(height):
    world = World()
    world.spawn(Position(0, 0), AABB(16, 8), Kinematic(), Velocity(60, -60))
    for level in range(1, height + 1):
        world.spawn(Position(0, -16 * level), AABB(16, 16), Body())
    return timed(world.step)


def row(length):
    world = World(TileMap.from_text("." * (length + 100) + "\n" + "#" * (length + 100)))
    world.spawn(Position(0, 0), AABB(16, 16), Body(), Velocity(60, 0))
    for index in range(1, length + 1):
        world.spawn(Position(16 * index, 0), AABB(16, 16), Body(pushable=True))
    return timed(world.step)


def jam(length):
    world = World()
    world.spawn(Position(0, 16), AABB(16 * length, 8), Kinematic(conveyor=60))
    world.spawn(Position(16 * length, 0), AABB(16, 16), Kinematic())
    for index in range(length):
        world.spawn(Position(16 * index, 0), AABB(16, 16), Body(pushable=True))
    return timed(world.step)


def busy(bodies):
    world, drive = our_rooms(bodies)
    return timed(world.step, drive)


def bytes_a_body(make):
    tracemalloc.start()
    world = make(100_000)
    world.step(10)
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return size / 100_000


def crowd(bodies):
    world = World()
    for index in range(bodies):
        world.spawn(Position(index % 300 * 28, index // 300 * 128), AABB(*scenes.BOX), Body())
    return world


def rows():
    idle, _ = scenes.rooms(1000)
    for platform, _ in idle.query(Kinematic):
        idle.despawn(platform)
    resting, moving, still, gliding = race(
        timed(idle.step), busy(1000), platforms(0), platforms(60), calls=50
    )
    yield Row("1,000 bodies at rest", resting, "moving", moving, 0.1)
    yield Row("1,000 platforms that stand still", still, "moving", gliding, 0.1)
    small, large, far = race(drifting(200, 80), drifting(3000, 80), drifting(200, 1_000_000), calls=50)
    yield Row("On a map of 9,000,000 cells", large, "40,000", small)
    yield Row("1,000,000 px apart", far, "80 px apart", small)
    lines = {"A stack of 1,000 on a lift": stack, "A pushed row of 1,000": row, "A jammed row of 1,000": jam}
    for name, make in lines.items():
        long, short = race(make(1000), make(100), calls=20)
        yield Row(name, long, "ten times that of 100", 10 * short)
    many, half, few = race(busy(100_000), busy(50_000), busy(10_000), calls=10, rounds=3)
    yield Row("100,000 bodies", many, "twice 50,000", 2 * half)
    yield Row("100,000 bodies", many, "ten times 10,000", 10 * few)
    yield Row("Memory for each of 100,000 bodies", bytes_a_body(crowd), "the limit", 1600, 1, "B")
    housed = bytes_a_body(lambda bodies: scenes.rooms(bodies)[0])
    yield Row("With its share of a room's map and platform", housed, "the limit", 1600, 1, "B")


if __name__ == "__main__":
    report(rows())
