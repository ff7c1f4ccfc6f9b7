"""The rules that steer boids, and helpers for flocks."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ._engine.collision.spatial_hash import Proxy, SpatialHash
from ._engine.core.roster import Record
from ._engine.flocks.flocking import Flocks
from ._engine.flocks.obstacles import Obstacles
from .components import _checks
from .components._numbers import PI, cosine, sine
from .components.bodies import Body
from .components.flocks import Boid, Flock
from .components.motion import AABB, Position, Velocity
from .components.rules import (
    Alignment,
    Arrive,
    AvoidFlock,
    AvoidObstacles,
    Cohesion,
    Flee,
    FollowField,
    Neighbor,
    Rule,
    Seek,
    Separation,
    StayWithin,
    Wander,
    check_area,
)
from .world import World
from .world._array_rules import ArrayRule, FlockArrays
from .world._world import internals

__all__ = [
    "Alignment",
    "ArrayRule",
    "Arrive",
    "AvoidFlock",
    "AvoidObstacles",
    "Cohesion",
    "Flee",
    "FlockArrays",
    "FollowField",
    "Neighbor",
    "Rule",
    "Seek",
    "Senses",
    "Separation",
    "StayWithin",
    "Wander",
    "senses",
    "spawn_boids",
]

_TRIES = 2000  # for each boid


class Senses(NamedTuple):
    """What a boid perceives: its neighbors' ids, and for each cast its end's x and y and whether it hit."""

    neighbors: list[int]
    casts: list[tuple[float, float, bool]]


def senses(world: World, boid: int) -> Senses:
    """Return what a boid would steer by now, for a debug view."""
    world.get(boid, Boid)
    internals(world).entities.sync()
    flocks: Flocks = internals(world).space.part(Flocks)
    flocks.check()
    return Senses(*flocks.senses(int(boid)))


def spawn_boids(
    world: World,
    flock: int,
    count: int,
    *,
    area: Sequence[float] | None = None,
    seed: int | None = None,
    components: Callable[[], Iterable[object]] = tuple,
) -> list[int]:
    """Spawn boids with random headings in the free part of `area`, and return their ids.

    `area` is (x, y, width, height): by default the flock's torus, else the map, else a square that
    gives each about ten neighbors. Without a `seed` it draws from `world.random`. `components` makes
    what else each boid gets. Those that get a `Body` are placed clear of other bodies.
    """
    if isinstance(flock, Flock):
        raise TypeError("flock must be an entity's id: write flock = world.spawn(Flock(...))")
    if not callable(components):
        raise TypeError("components must be a function that makes new ones, such as lambda: [Sprite()]")
    settings = world.get(flock, Flock)
    count = _checks.whole("count", count, 0)
    area = check_area("area", _usual_area(world, settings, count) if area is None else area)
    rng = world.random if seed is None else random.Random(seed)
    internals(world).entities.sync()
    extras = [list(components()) for _ in range(count)]
    boids = []
    for place, parts in zip(_free_places(world, area, extras, rng), extras, strict=True):
        angle, speed = rng.random() * 2 * PI, settings.max_speed / 2
        velocity = Velocity(speed * cosine(angle), speed * sine(angle))
        boids.append(world.spawn(place, velocity, Boid(flock), *parts))
    return boids


def _free_places(
    world: World, area: Sequence[float], extras: list[list[object]], rng: random.Random
) -> list[Position]:
    """Return a random place for each boid, clear of solids and, if it has a `Body`, of other bodies."""
    sizes = [next((part for part in parts if isinstance(part, AABB)), AABB(1, 1)) for parts in extras]
    bodied = [any(isinstance(part, Body) for part in parts) for parts in extras]
    obstacles, bodies = Obstacles(internals(world).space), SpatialHash()
    obstacles.prepare(max((max(size.width, size.height) for size in sizes), default=0.0))

    def occupy(x: float, y: float, size: AABB) -> None:
        right, bottom = math.ceil(x + size.width), math.ceil(y + size.height)
        bodies.put(Proxy(Record(bodies.count)), math.floor(x), math.floor(y), right, bottom)

    def free_place(size: AABB, is_body: bool) -> Position:
        for _ in range(_TRIES):
            x, y = area[0] + rng.random() * area[2], area[1] + rng.random() * area[3]
            left, top = math.floor(x), math.floor(y)
            right, bottom = left + int(size.width), top + int(size.height)
            if obstacles.is_free(left, top, right + 1, bottom + 1):
                if not is_body:
                    return Position(x, y)
                met: list[Proxy] = []
                bodies.collect(left, top, right, bottom, met)
                if not met:
                    occupy(left, top, size)
                    return Position(left, top)
        raise ValueError(f"found no free space for a boid in the area {area}")

    for _, (_, place, size) in world.query(Body, Position, AABB) if any(bodied) else ():
        occupy(place.x, place.y, size)
    return list(map(free_place, sizes, bodied))


def _usual_area(world: World, flock: Flock, count: int) -> Sequence[float]:
    if flock.wrap is not None:
        return (0, 0, *flock.wrap)
    if world.tiles is not None:
        return world.tiles.bounds
    side = flock.radius * math.sqrt(PI * max(count, 1) / 10)
    return 0, 0, side, side
