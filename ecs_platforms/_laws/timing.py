"""On time: a tick adds exactly one tick to each follower's clock, which decides its events and its place."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from .._engine.collision.box import HALTED, Box, overlaps
from .._engine.collision.fractions import is_rewritten
from .._engine.collision.space import Space
from .._engine.laws.survey import Violation
from .._engine.motion.platforms import halts
from ..components.bodies import Kinematic
from ..components.choices import Easing
from ..components.events import Event, NodeArrived, NodeLeft
from ..components.motion import Position
from ..components.nodes import Repeat
from ..components.paths import PathFollow
from ..world import World
from ..world._world import internals

Clocks = dict[int, tuple[PathFollow, float, float]]  # the ticks spent in a wait or leg, and its length


def clocks(world: World, halting: bool) -> Clocks:
    """A platform that may halt has its clock run once it has moved, and so is judged apart."""
    return {
        entity: (one, one._ticks + one._left_over, one._span)
        for entity, (one,) in world.query(PathFollow)
        if _runs(one) and not internals(world).space.waits(entity)
        if _halts(world, entity) == halting and not (halting and _is_overruled(world, entity))
    }


def _halts(world: World, entity: int) -> bool:
    box = internals(world).space.platforms.get(entity)
    return box is not None and halts(box)


def _is_overruled(world: World, entity: int) -> bool:
    """Whether a user's system has sent a platform elsewhere since its path aimed it."""
    box = internals(world).space.platforms.get(entity)
    return box is not None and (not box.active or is_rewritten(box))


def on_time(world: World, before: Clocks, events: Sequence[Event]) -> Iterator[Violation]:
    passed: dict[int, list[NodeArrived | NodeLeft]] = {entity: [] for entity in before}
    for event in events:
        if isinstance(event, NodeArrived | NodeLeft) and event.entity in passed:
            passed[event.entity].append(event)
    for entity, (follow, spent, span) in before.items():
        if _runs(follow) and (fault := _fault(world, entity, follow, spent + 1, span, passed[entity])):
            yield Violation("On time", [entity], fault)


def _runs(follow: PathFollow) -> bool:
    return follow._started and follow._goal == -1 and not (follow.stopped or follow.finished)


def _fault(
    world: World,
    entity: int,
    follow: PathFollow,
    spent: float,
    span: float,
    events: list[NodeArrived | NodeLeft],
) -> str | None:
    rate, nodes = world.tick_rate, follow.nodes
    slack = 1e-6 + 2e-9 * rate
    box = internals(world).space.platforms.get(entity)
    waited = 1.0 if box is not None and box.touch & HALTED and halts(box) else 0.0  # at the most
    for number, event in enumerate(events, 1):
        spent -= span
        if spent < -slack:
            return f"{event} came {-spent:g} ticks early"
        node = nodes[event.index]
        span = node.delay * rate
        if isinstance(event, NodeLeft):
            goal = events[number].index if number < len(events) else follow._next
            leg = leg_of(follow, event.index, goal)
            span = leg.length / follow.speed * node.duration_scale * rate
            slack += span * leg.error
    if spent - waited > span + slack:
        return f"its next event is {spent - span:g} ticks late"
    if not -slack <= (lost := spent - follow._ticks - follow._left_over) <= waited + slack:
        return f"its clock lost {lost:g} ticks"
    start, error = nodes[follow.node], 1e-3
    due = float(start.x), float(start.y)
    if follow._next != -1:
        leg = leg_of(follow, follow.node, follow._next)
        ticks = leg.length / follow.speed * start.duration_scale * rate
        if abs(follow._span - ticks) > ticks * leg.error + slack and ticks < 1e15:
            return f"its leg takes {follow._span:g} ticks, though its length and speed make {ticks:g}"
        time = (follow._ticks + follow._left_over) / follow._span if follow._span > 0 else 0.0
        point = leg.at(eased(start.easing, time))
        due, error = (point.real, point.imag), error + leg.length * leg.error
    place = world.get(entity, Position)
    rounding = 0.5 if world.has(entity, Kinematic) else 0.0
    if max(abs(place.x - due[0]), abs(place.y - due[1])) > rounding + error:
        hemmed_in = waited and box is not None and _has_body_toward(internals(world).space, box, *due)
        return None if hemmed_in else f"it is at {place.x, place.y}, but its time says {due}"
    return None


def _has_body_toward(space: Space, box: Box, x: float, y: float) -> bool:
    """Whether a body keeps a platform that has halted beside its path from getting back onto it."""
    left = box.x + (x > box.synced_x + 0.5) - (x < box.synced_x - 0.5)
    top = box.y + (y > box.synced_y + 0.5) - (y < box.synced_y - 0.5)
    area = min(left, box.x), min(top, box.y), max(left, box.x) + box.width, max(top, box.y) + box.height
    return any(overlaps(body, *area) for body in space.broad.bodies_in(*area))


# Easings and curves once more, by other means than the engine's, so that the check can fail.
# Points are complex numbers, x + yj.

CHORDS = 1024  # by which a smooth curve is measured


class Leg(NamedTuple):
    length: float
    at: Callable[[float], complex]  # the place after a share of that
    error: float = 0.0  # as a share of the length


def _bounce(t: float) -> float:
    time = 2.75 * (1 - t)
    arcs = (0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)  # a peak's time, and the root of its height
    return max(root**2 - (time - peak) ** 2 for peak, root in arcs)


_STARTS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "cosine": lambda t: (1 - math.cos(math.pi * t)) / 2,
    "smoothstep": lambda t: 3 * t**2 - 2 * t**3,
    "sine": lambda t: 1 - math.cos(math.pi * t / 2),
    "quadratic": lambda t: t**2,
    "cubic": lambda t: t**3,
    "quartic": lambda t: t**4,
    "circular": lambda t: 1 - math.sqrt(1 - t**2),
    "exponential": lambda t: (1024**t - 1) / 1023,
    "back": lambda t: 2.70158 * t**3 - 1.70158 * t**2,
    "elastic": lambda t: (1024**t - 1) / 1023 * math.sin(6.5 * math.pi * t),
    "bounce": _bounce,
}


def eased(easing: Easing, time: float) -> float:
    family, _, form = easing.value.partition("_")
    start, t = _STARTS[family], max(0.0, min(time, 1.0))
    if form == "in_out":
        return start(2 * t) / 2 if t < 0.5 else 1 - start(2 - 2 * t) / 2
    return 1 - start(1 - t) if form else start(t)


def leg_of(follow: PathFollow, start: int, end: int) -> Leg:
    """Return the way between two neighboring nodes, in the direction in which a follower takes it."""
    count, loops = len(follow.nodes), follow.repeat is Repeat.LOOP
    backward = end != (start + 1) % count if count != 2 else follow._backward if loops else start == 1
    if not backward:
        return _leg_from(follow, start, end)
    leg = _leg_from(follow, end, start)
    return leg._replace(at=lambda share: leg.at(1 - share))


def _leg_from(follow: PathFollow, start: int, end: int) -> Leg:
    nodes, loops = follow.nodes, follow.repeat is Repeat.LOOP

    def point(index: int) -> complex:
        return complex(nodes[index % len(nodes)].x, nodes[index % len(nodes)].y)

    a, b, turn = point(start), point(end), math.radians(nodes[start].arc)
    if abs(turn) > 1e-7:
        radius = (b - a) / (cmath.exp(1j * turn) - 1)  # from the center to `a`
        return Leg(abs(radius * turn), lambda share: a + radius * (cmath.exp(1j * turn * share) - 1), 1e-8)
    if follow.smooth:
        before = point(start - 1) if loops or start > 0 else a
        return _smooth(before, a, b, point(start + 2) if loops or start + 2 < len(nodes) else b)
    return Leg(abs(b - a), lambda share: a + (b - a) * share)


@lru_cache(maxsize=256)
def _smooth(before: complex, a: complex, b: complex, after: complex) -> Leg:
    """A Bézier curve whose handles are a third of its chord, and halve the angles at its ends."""
    reach = abs(b - a) / 3
    p, q = (
        a + reach * _unit(_unit(a - before) + _unit(b - a)),
        b - reach * _unit(_unit(b - a) + _unit(after - b)),
    )
    times = [chord / CHORDS for chord in range(CHORDS + 1)]
    points = [(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * p + t * q) + t**3 * b for t in times]
    lengths = list(accumulate((abs(far - near) for near, far in pairwise(points)), initial=0.0))

    def at(share: float) -> complex:
        within = max(0.0, min(share, 1.0))
        index = max(bisect_left(lengths, within * lengths[-1]), 1)
        back = (lengths[index] - within * lengths[-1]) * _unit(points[index - 1] - points[index])
        return points[index] + back + (share - within) * (b - a)  # an easing may overshoot

    return Leg(lengths[-1], at, 1e-3)


def _unit(way: complex) -> complex:
    return way / abs(way) if abs(way) > 1e-9 else 0j
