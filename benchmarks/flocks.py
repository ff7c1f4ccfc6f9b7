"""A whole tick of boids with about 10 neighbors each, beside SciPy, numba and Mesa.

Flocks cluster as they run, so every round of every contender starts from the same even scatter.
"""

import itertools
import math

import numpy as np
from flock_peers import ALIGNMENT, COHESION, DT, MAX_SPEED, RADIUS, SEPARATION, numba_step, numpy_step
from mesa.examples.basic.boid_flockers.model import BoidFlockers
from timing import Row, race, report, timed

from ecs_platforms import Boid, Flock, Position, TileMap, Velocity, World, steering

NEIGHBORS = 10
TICKS = 5  # in a round
TILE, MARGIN = 16, 128  # px; the margin keeps every cast short of the walls


def side_for(count):
    return RADIUS * math.sqrt(math.pi * count / NEIGHBORS)


def scatter(count, side=None):
    """Return seeded places in a square, and velocities."""
    rng = np.random.default_rng(1)
    places, angles = rng.random((count, 2)) * (side or side_for(count)), rng.random(count) * math.tau
    return places, np.column_stack([np.cos(angles), np.sin(angles)]) * MAX_SPEED / 2


def in_rounds(step, restart, ticks=TICKS):
    calls = itertools.count()
    return timed(step, lambda: next(calls) % ticks or restart())


def our_flock(places, velocities, *, tiles=None, more_rules=(), wrap=None, ticks=TICKS):
    rules = [steering.Cohesion(COHESION), steering.Alignment(ALIGNMENT), steering.Separation(SEPARATION)]
    world = World(tiles)
    flock = world.spawn(Flock(RADIUS, MAX_SPEED, rules=[*rules, *more_rules], wrap=wrap))
    parts = [(Position(0, 0), Velocity()) for _ in places]
    for position, velocity in parts:
        world.spawn(position, velocity, Boid(flock))

    def restart():
        for (position, velocity), state in zip(parts, np.hstack([places, velocities]).tolist(), strict=True):
            position.x, position.y, velocity.x, velocity.y = state

    return in_rounds(world.step, restart, ticks)


def our_torus(count):
    return our_flock(*scatter(count), wrap=(side_for(count), side_for(count)))


def our_hall(count, *more_rules):
    places, velocities = scatter(count)
    across = math.ceil((side_for(count) + 2 * MARGIN) / TILE)
    lines = ["#" * across, *["#" + "." * (across - 2) + "#"] * (across - 2), "#" * across]
    tiles = TileMap.from_text("\n".join(lines), tile_size=TILE)
    return our_flock(places + MARGIN, velocities, tiles=tiles, more_rules=more_rules)


def our_bunch(count):
    return our_flock(*scatter(count, side=1), ticks=1)


def array_torus(step, count):
    start, state = scatter(count), scatter(count)

    def restart():
        state[0][:], state[1][:] = start

    return in_rounds(lambda: step(*state, side_for(count)), restart)


def mesa_torus(count):
    side = side_for(count)
    model = BoidFlockers(count, side, side, MAX_SPEED * DT, RADIUS, RADIUS / 2, seed=1)
    agents = list(model.agents)

    def restart():
        for agent, place, velocity in zip(agents, *scatter(count), strict=True):
            agent.position, agent.direction = place, velocity / np.linalg.norm(velocity)

    return in_rounds(model.step, restart)


def check_that_all_steer_alike(count=500):
    side, (places, velocities) = side_for(count), scatter(count)
    rules = [
        steering.Cohesion(COHESION, smooth_time=0),
        steering.Alignment(ALIGNMENT),
        steering.Separation(SEPARATION),
    ]
    world = World()
    flock = world.spawn(Flock(RADIUS, MAX_SPEED, rules=rules, wrap=(side, side), max_turn=math.inf))
    ours = [Velocity(*velocity) for velocity in velocities.tolist()]
    for place, velocity in zip(places.tolist(), ours, strict=True):
        world.spawn(Position(*place), velocity, Boid(flock))
    world.step()
    for step in (numpy_step, numba_step):
        theirs = velocities.copy()
        step(places.copy(), theirs, side)
        np.testing.assert_allclose(theirs, [(velocity.x, velocity.y) for velocity in ours], atol=0.05)


def rows():
    check_that_all_steer_alike()
    usual = our_torus(10_000)
    peers = array_torus(numpy_step, 10_000), array_torus(numba_step, 10_000)
    ours, scipy, kernel = race(usual, *peers, calls=TICKS, rounds=15)
    yield Row("A tick, 10,000 boids", ours, "NumPy and cKDTree", scipy, 0.4)
    yield Row("A tick, 10,000 boids", ours, "a numba grid kernel", kernel, 1)
    many, few = race(our_torus(100_000), usual, calls=TICKS, rounds=5)
    yield Row("A tick, 100,000 boids", many, "10,000 boids", few, 13)
    avoiding, blind = race(our_hall(10_000, steering.AvoidObstacles()), our_hall(10_000), calls=TICKS)
    yield Row("Avoiding obstacles in open space, 10,000 boids", avoiding, "without that rule", blind, 2)
    many, few = race(our_bunch(10_000), our_bunch(2_500), calls=TICKS)
    yield Row("10,000 boids on one spot (quadratic is 16x)", many, "2,500 on one spot", few)
    ours, mesa = race(our_torus(1_000), mesa_torus(1_000), calls=TICKS, rounds=3)
    yield Row("A tick, 1,000 boids", ours, "Mesa's boids example", mesa)


if __name__ == "__main__":
    report(rows())
