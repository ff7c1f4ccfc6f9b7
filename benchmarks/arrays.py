"""What arrays, NumPy rules and collecting add to a tick of 10,000 boids with about 10 neighbors each."""

import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from timing import Row, race, report, timed

from ecs_platforms import Boid, Flock, Position, Velocity, World, steering
from ecs_platforms.headless import Collector

COUNT, RADIUS, SPEED = 10_000, 24.0, 90.0
SIDE = RADIUS * math.sqrt(math.pi * COUNT / 10)
TICKS = 5  # in a round; flocks cluster as they run, so each round starts from the same scatter


@dataclass
class Lonely(steering.ArrayRule):
    """The manual's rule: a boid with few neighbors heads for the middle."""

    def steer_all(self, flock):
        return (SIDE / 2 - flock.positions) * (flock.counts < 3)[:, None]


@dataclass
class MatchSpeed(steering.ArrayRule):
    """It reads every pair of neighbors."""

    def steer_all(self, flock):
        pairs = flock.pairs
        total = pairs.total(flock.velocities.take(pairs.second, axis=0))
        return (total / np.maximum(flock.counts, 1)[:, None] - flock.velocities) / SPEED


def flock(*rules):
    rng, world = np.random.default_rng(1), World()
    usual = [steering.Cohesion(), steering.Alignment(), steering.Separation()]
    group = world.spawn(Flock(RADIUS, SPEED, rules=[*usual, *rules], wrap=(SIDE, SIDE)))
    angles = rng.random(COUNT) * math.tau
    velocities = np.column_stack([np.cos(angles), np.sin(angles)]) * SPEED / 2
    world.spawn_many((Position, rng.random((COUNT, 2)) * SIDE), (Velocity, velocities), Boid(group))
    return world


def ticks(world, before_each=lambda world: None):
    ids, places, velocities = world.arrays(Position, Velocity)

    def restart():
        world.assign(ids, Position, places)
        world.assign(ids, Velocity, velocities)
        world.step()

    def work():
        for _ in range(TICKS):
            before_each(world)
            world.step()

    return timed(work, restart)


def read_and_write(world):
    ids, _, velocities = world.arrays(Position, Velocity)
    world.assign(ids, Velocity, velocities)


def rows():
    kept, streamed = flock(), flock()
    with (
        tempfile.TemporaryDirectory() as folder,
        Collector(kept, Position),
        Collector(streamed, Position, out=Path(folder, "run.parquet")),
    ):
        cases = {
            "A tick with a NumPy rule": (ticks(flock(Lonely())), 2),
            "A tick with a NumPy rule that reads every pair of neighbors": (ticks(flock(MatchSpeed())), 2),
            "A tick that collects positions": (ticks(kept), 1.5),
            "A tick that streams them toward a Parquet file, which is written on closing": (
                ticks(streamed),
                None,
            ),
        }
        others = [contender for contender, _ in cases.values()]
        plain, copying, *times = race(
            ticks(flock()), ticks(flock(), read_and_write), *others, calls=2, rounds=15
        )
    plain, copying = plain / TICKS, copying / TICKS
    yield Row(
        "What reading positions and velocities, and writing one back, adds",
        copying - plain,
        "a tick",
        plain,
        0.25,
    )
    for (what, (_, target)), time in zip(cases.items(), times, strict=True):
        yield Row(what, time / TICKS, "a plain tick", plain, target)


if __name__ == "__main__":
    report(rows())
