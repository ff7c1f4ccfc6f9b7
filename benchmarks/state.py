"""A snapshot and a restore beside a tick, and memory over a long run and over many worlds."""

import gc
import sys

import scenes
from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Position, Tile, TileMap, World


def round_trip(world, drive):
    """Take a snapshot, and restore the one from a tick earlier, so that there is something to undo."""
    earlier = []

    def prepare():
        earlier[:] = [world.snapshot()]
        drive()
        world.step()

    return timed(lambda: (world.snapshot(), world.restore(earlier[0])), prepare)


def edited_map(side):
    world = World(TileMap(side, side))
    for index in range(100):
        world.spawn(Position(index * 20, 0), AABB(8, 8), Body())
    return round_trip(world, lambda: world.tiles.__setitem__((5, 5), Tile.SOLID))


def blocks_in_use():
    gc.collect()
    return sys.getallocatedblocks()


def rows():
    for bodies in (100, 10_000):
        (world, drive), (twin, drive_twin) = our_rooms(bodies), our_rooms(bodies)
        for _ in range(60):
            drive()
            world.step()
        ours, tick = race(
            round_trip(world, drive), timed(twin.step, drive_twin), calls=10 if bodies > 100 else 200
        )
        yield Row(f"Snapshot and restore, {bodies:,} bodies", ours, "a tick", tick, 5)
    del world, twin, drive, drive_twin
    world, hashed, twin = scenes.game(), scenes.game(), scenes.game()
    ours, digest, tick = race(
        round_trip(world, lambda: None), timed(hashed.digest, hashed.step), timed(twin.step), calls=200
    )
    yield Row("Snapshot and restore, a game of 200 entities", ours, "its tick", tick, 6)
    yield Row("Its `digest()` after each tick", digest, "its tick", tick, 12)
    del world, hashed, twin
    large, small = race(edited_map(2000), edited_map(20), calls=200)
    yield Row("Snapshot and restore on an edited 2,000 by 2,000 map", large, "20 by 20", small, 1.1)

    world, drive = our_rooms(10)
    marks = []
    for ticks in (10_000, 990_000):
        for _ in range(ticks):
            drive()
            world.step()
        marks.append(blocks_in_use() / 1000)
    yield Row("Memory after 1,000,000 ticks", marks[1], "after 10,000", marks[0], 1.01, "k blocks")
    marks = []
    for count in (100, 9_900):
        for _ in range(count):
            scenes.rooms(10)[0].step()
        marks.append(blocks_in_use() / 1000)
    yield Row("Memory after 10,000 worlds", marks[1], "after 100", marks[0], 1.01, "k blocks")


if __name__ == "__main__":
    report(rows())
