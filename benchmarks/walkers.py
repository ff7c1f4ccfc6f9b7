"""Walkers with bodies that avoid each other, beside as many plain bodies that cross the same map."""

import math
import random

from crowd_scenes import TILE, room_with_a_door, walker
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Position, TileMap, Velocity, Walk, World

DENSITY = 0.1  # the share of the cells that have someone on them
TRIP = 40  # cells to each goal


def trips(count):
    """Return an open map, and a start, a goal and a speed for each traveler."""
    rng, side = random.Random(0), round(math.sqrt(count / DENSITY))
    found = []
    for index in rng.sample(range(side * side), count):
        start, goal = (index % side, index // side), (-1, -1)
        while not (0 <= min(goal) <= max(goal) < side):
            angle = rng.uniform(0, math.tau)
            goal = round(start[0] + TRIP * math.cos(angle)), round(start[1] + TRIP * math.sin(angle))
        found.append((start, goal, rng.uniform(40, 90)))
    return TileMap(side, side), found


def avoiding(count):
    tiles, travelers = trips(count)
    world = World(tiles, top_down=True)
    for trip in travelers:
        walker(world, *trip)
    return world


def plain(count):
    """The same bodies head straight for their goals. Those that stop are set going again, off the clock."""
    tiles, travelers = trips(count)
    world, urges = World(tiles, top_down=True), []
    for (x, y), (goal_x, goal_y), speed in travelers:
        velocity = Velocity()
        world.spawn(Position(x * TILE + 2, y * TILE + 2), AABB(12, 12), Body(), velocity)
        urges.append((velocity, (goal_x - x) * speed / TRIP, (goal_y - y) * speed / TRIP))

    def drive():
        for velocity, x, y in urges:
            velocity.x, velocity.y = x, y

    return timed(world.step, drive)


def rows():
    many, few = avoiding(10_000), avoiding(1_000)
    jam = room_with_a_door(10_000, 8, room=128)
    contenders = timed(many.step), plain(10_000), timed(few.step), plain(1_000), timed(jam.step)
    ours, bodies, tenth, few_bodies, queued = race(*contenders, calls=25, rounds=5)
    assert len(many.query(Walk)) == 10_000, "some walkers had finished"
    yield Row(
        "10,000 avoiding walkers with bodies, each with its own goal", ours, "10,000 plain bodies", bodies, 3
    )
    yield Row("The same walkers", ours, "1,000 at that density", tenth, 13)
    yield Row("10,000 plain bodies", bodies, "1,000 at that density", few_bodies)
    yield Row("10,000 avoiding walkers that crowd toward one door", queued, "10,000 plain bodies", bodies, 3)


if __name__ == "__main__":
    report(rows())
