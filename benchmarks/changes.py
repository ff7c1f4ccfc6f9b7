"""Cost follows what changes: things at rest, calls about one entity, and crowds that cannot meet."""

import random
import time

import esper
import pygame
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Kinematic, Position, Sensor, Sprite, TileMap, Velocity, World
from ecs_platforms.display import RenderSystem

STILL = {
    "bodies at rest": lambda: [Body()],
    "still platforms": lambda: [Kinematic()],
    "still sensors": lambda: [Sensor()],
    "sprites off screen": lambda: [Sprite()],
}


class Tag:
    pass


def still_tick(count, make):
    """Things on shelves, 100 to a shelf, beyond what a renderer shows."""
    world = World(TileMap.from_text("\n".join(["." * 300, "#" * 300] * 100)))
    for index in range(count):
        world.spawn(Position(1000 + index % 100 * 32, index // 100 * 32), AABB(12, 16), *make())
    renderer = RenderSystem(world, pygame.Surface((64, 64)))
    world.step(5)
    renderer.process()
    return timed(world.step)


def add_tag(world, entity):
    with world:
        esper.add_component(world.spawn(Position(32 * entity, -99)), Tag())


CALLS = {
    "`resize`": lambda world, entity: world.resize(entity, 12, 10),
    "`teleport` with riders": lambda world, entity: world.teleport(entity, 32 * entity, 0, riders=True),
    "A short ray": lambda world, entity: world.raycast((32 * entity, 0), (32 * entity + 16, 0)),
    "A spawn and a plain esper add": add_tag,
}


def call_on_each(count, call):
    def contender():
        world = World()
        entities = [world.spawn(Position(32 * index, 0), AABB(12, 16), Body()) for index in range(count)]
        world.step()
        start = time.perf_counter()
        for entity in entities:
            call(world, entity)
        return time.perf_counter() - start

    return contender


def debris(count):
    world, chance = World(), random.Random(1)
    for _ in range(count):
        speed = Velocity(chance.uniform(-100, 100), chance.uniform(-200, 0))
        world.spawn(Position(0, 0), AABB(2, 2), Body(mask=0), speed)
    return world


def bullets(count):
    world, chance = World(), random.Random(1)
    for _ in range(count):
        speed = Velocity(chance.uniform(-200, 200), chance.uniform(-200, 200))
        world.spawn(Position(chance.uniform(0, 640), chance.uniform(0, 360)), AABB(4, 4), speed)
    world.spawn(Position(300, 300), AABB(8, 8), Sensor())
    return world


def first_ticks(make, count):
    worlds = []
    return timed(lambda: worlds.pop().step(20), lambda: worlds.append(make(count)))


def rows():
    for name, make in STILL.items():
        many, few = race(still_tick(10_000, make), still_tick(100, make), calls=200)
        yield Row(f"A tick of 10,000 {name}", many, "100", few, 2)
    for name, call in CALLS.items():
        many, few = race(call_on_each(3000, call), call_on_each(300, call), calls=1)
        yield Row(f"{name}, for each of 3,000", many, "ten times that for 300", 10 * few)
    for name, make in {"pieces of debris from one spot": debris, "bullets and a sensor": bullets}.items():
        many, few = race(first_ticks(make, 5000), first_ticks(make, 500), calls=1)
        yield Row(f"20 ticks of 5,000 {name}", many, "ten times 500", 10 * few)


if __name__ == "__main__":
    report(rows())
