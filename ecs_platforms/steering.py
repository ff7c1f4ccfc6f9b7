"""The rules that steer boids, and helpers for flocks."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from ._engine.core.numbers import PI, cosine, sine
from ._engine.flocks.flocking import Flocks
from ._engine.flocks.obstacles import Obstacles
from .components import _checks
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
    left, top, width, height = check_area(
        "area", _usual_area(world, settings, count) if area is None else area
    )
    rng = world.random if seed is None else random.Random(seed)
    internals(world).entities.sync()
    obstacles = Obstacles(internals(world).space)
    extras = [list(components()) for _ in range(count)]
    sizes = [next((part for part in parts if isinstance(part, AABB)), AABB(1, 1)) for parts in extras]
    obstacles.prepare(max((max(size.width, size.height) for size in sizes), default=0.0))

    bodied = [any(isinstance(part, Body) for part in parts) for parts in extras]
    taken = _Taken(max((max(size.width, size.height) for size in sizes), default=1.0))
    if any(bodied):
        for _, (_, place, size) in world.query(Body, Position, AABB):
            taken.add(place.x, place.y, size)

    def free_place(size: AABB, is_body: bool) -> Position:
        for _ in range(_TRIES):
            x, y = left + rng.random() * width, top + rng.random() * height
            column, row = int(x // 1), int(y // 1)
            if obstacles.is_free(column, row, column + int(size.width) + 1, row + int(size.height) + 1):
                if not is_body:
                    return Position(x, y)
                if taken.is_free(column, row, size):
                    taken.add(column, row, size)
                    return Position(column, row)
        raise ValueError(f"found no free space for a boid in the area {(left, top, width, height)}")

    boids = []
    for place, parts in zip(list(map(free_place, sizes, bodied)), extras, strict=True):
        angle, speed = rng.random() * 2 * PI, settings.max_speed / 2
        boids.append(
            world.spawn(place, Velocity(speed * cosine(angle), speed * sine(angle)), Boid(flock), *parts)
        )
    return boids


class _Taken:
    """Boxes, listed in the squares that they reach into."""

    def __init__(self, side: float) -> None:
        self._side = max(side, 32.0)
        self._giants: list[tuple[float, float, AABB]] = []  # which would be in too many
        self._squares: dict[tuple[int, int], list[tuple[float, float, AABB]]] = {}

    def add(self, x: float, y: float, size: AABB) -> None:
        if max(size.width, size.height) > 8 * self._side:
            self._giants.append((x, y, size))
            return
        for square in self._squares_under(x, y, size):
            self._squares.setdefault(square, []).append((x, y, size))

    def is_free(self, x: float, y: float, size: AABB) -> bool:
        return not any(
            -size.width < x - left < other.width and -size.height < y - top < other.height
            for square in self._squares_under(x, y, size)
            for left, top, other in self._squares.get(square, []) + self._giants
        )

    def _squares_under(self, x: float, y: float, size: AABB) -> Iterable[tuple[int, int]]:
        side = self._side
        return product(
            range(int(x // side), int((x + size.width) // side) + 1),
            range(int(y // side), int((y + size.height) // side) + 1),
        )


def _usual_area(world: World, flock: Flock, count: int) -> Sequence[float]:
    if flock.wrap is not None:
        return (0, 0, *flock.wrap)
    if world.tiles is not None:
        return world.tiles.bounds
    side = flock.radius * math.sqrt(PI * max(count, 1) / 10)
    return 0, 0, side, side
