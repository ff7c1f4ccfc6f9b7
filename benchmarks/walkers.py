"""10,000 walkers crossing an open map, beside the 10,000 bodies of the rooms."""

import random

from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import Position, TileMap, Walk, World


def rows():
    rng = random.Random(0)
    world = World(TileMap(128, 128))
    for _ in range(10_000):
        start = Position(8 + 16 * rng.randrange(32), 8 + 16 * rng.randrange(128))
        world.spawn(start, Walk((96 + rng.randrange(32), rng.randrange(128)), rng.uniform(40, 90)))
    bodies, drive = our_rooms(10_000)
    ours, peer = race(timed(world.step), timed(bodies.step, drive), calls=30)
    assert len(world.query(Walk)) == 10_000, "some walkers had finished"
    yield Row("10,000 walkers", ours, "10,000 bodies", peer, 1)


if __name__ == "__main__":
    report(rows())
