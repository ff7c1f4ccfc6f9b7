"""Snapshots, digests and saves beside pickle and json, and memory over a long run and over many worlds."""

import collections
import dataclasses
import gc
import json
import pickle
import sys
import tempfile
from pathlib import Path

import esper
import pygame
import scenes
from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Controls, Position, Tile, TileMap, Velocity, World, display
from ecs_platforms.demos import quest


@dataclasses.dataclass
class Plain:
    x: float
    y: float


def components_of(world):
    with world:
        return [esper.components_for_entity(entity) for entity, _ in world.query()]


def pickled(world):
    """Pickle and unpickle as many plain dataclasses as the world has components."""
    plain = [Plain(index / 3, 1.0) for index in range(sum(map(len, components_of(world))))]
    return timed(lambda: pickle.loads(pickle.dumps(plain)))


def demo():
    world = quest.build()
    world.get(world.single(Controls), Controls).x = 1
    return world


GAMES = {
    "the demo": demo,
    "a platformer": scenes.game,
    "a dungeon with clips": scenes.dungeon,
    "a shooter": scenes.shooter,
}


def copies():
    for name, build in GAMES.items():
        world, hashed = build(), build()
        world.step(60), hashed.step(60)
        ours, digest, peer = race(
            round_trip(world), timed(hashed.digest, hashed.step), pickled(world), calls=100
        )
        size = f"{len(world.query())} entities"
        yield Row(f"Snapshot and restore: {name}, {size}", ours, "pickle", peer, 0.06)
        yield Row(f"A digest after each tick: {name}", digest, "pickle", peer, 0.06)


def rolled_back():
    """Time one frame of the demo as rollback netcode would run it."""
    world, recent = demo(), collections.deque(maxlen=8)
    camera = display.Camera(world.single(Controls), zoom=3)
    renderer = display.RenderSystem(world, pygame.Surface((1280, 720)), camera=camera)

    def advance():
        recent.append(world.snapshot())
        world.step()

    def frame():
        world.restore(recent[0])
        for _ in range(9):
            advance()
        renderer.process()

    for _ in range(8):
        advance()
    [ours] = race(timed(frame), calls=60)
    return Row("A frame of the demo, rolled back 8 ticks", ours, "a frame at 60 a second", 1000 / 60, 1)


def saves(path):
    world, classes = (
        World(TileMap.from_text("\n".join(["." * 4000] * 3 + ["#" * 4000]))),
        [scenes.Health, scenes.Loot],
    )
    for index in range(3000):
        speed, own = Velocity(world.random.uniform(-50, 50), 0), (scenes.Health(index), scenes.Loot())
        world.spawn(Position(20 * index, index % 30), AABB(12, 12), Body(), speed, *own)
    world.step(10)
    values = [list(map(dataclasses.astuple, components)) for components in components_of(world)]
    ours, peer = race(
        timed(lambda: (world.save(path), World.load(path, components=classes)), world.step),
        timed(lambda: json.loads(json.dumps(values))),
        calls=1,
    )
    yield Row("Saving and loading 3,000 bodies", ours, "json", peer, 8)
    yield Row("Saved for each of them", path.stat().st_size / 3000, "the limit", 400, 1, "B")


def round_trip(world, drive=lambda: None):
    """Take a snapshot and restore the one from a tick earlier, in a world that goes on between times."""
    earlier = []

    def prepare():
        world.step()
        earlier[:] = [world.snapshot()]
        drive()
        world.step()

    return timed(lambda: (world.snapshot(), world.restore(earlier[0])), prepare)


def elsewhere(world):
    """Restore a snapshot into a second world, which is one tick behind."""
    twin, taken = World(), []

    def prepare():
        world.step()
        taken[:] = [world.snapshot()]

    return timed(lambda: twin.restore(taken[0]), prepare)


def edited_map(side):
    world = World(TileMap(side, side))
    for index in range(100):
        world.spawn(Position(index * 20, 0), AABB(8, 8), Body())
    return round_trip(world, lambda: world.tiles.__setitem__((5, 5), Tile.SOLID))


def blocks_in_use():
    gc.collect()
    return sys.getallocatedblocks()


def rows():
    yield from copies()
    ours, peer = race(elsewhere(scenes.game()), pickled(scenes.game()), calls=100)
    yield Row("Restoring the platformer into a second world", ours, "pickle", peer)
    yield rolled_back()
    with tempfile.TemporaryDirectory() as folder:
        yield from saves(Path(folder, "save.json"))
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
