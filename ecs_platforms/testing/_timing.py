"""On time: a tick adds exactly one tick to each follower's clock, which decides its events and its place."""

from collections.abc import Iterator, Sequence

from .._engine.collision.box import HALTED, Box, overlaps
from .._engine.collision.fractions import is_rewritten
from .._engine.collision.space import Space
from .._engine.laws.survey import Breach
from .._engine.platforms.aiming import halts
from ..components.events import Event, NodeArrived, NodeLeft
from ..components.motion import Position
from ..components.paths import PathFollow
from ..components.platforms import Kinematic
from ..world import World
from ..world._world import internals
from ._legs import eased, leg_of

Clocks = dict[int, tuple[PathFollow, float, float]]  # the ticks spent in a wait or leg, and its length


def clocks(world: World, halting: bool) -> Clocks:
    """A platform that may halt has its clock run once it has moved, and so is judged apart."""
    return {
        entity: (one, one._ticks + one._left_over, one._span)
        for entity, (one,) in world.query(PathFollow)
        if _runs(one) and _halts(world, entity) == halting and not (halting and _is_overruled(world, entity))
    }


def _halts(world: World, entity: int) -> bool:
    box = internals(world).space.platforms.get(entity)
    return box is not None and halts(box)


def _is_overruled(world: World, entity: int) -> bool:
    """Whether a user's system has sent a platform elsewhere since its path aimed it."""
    box = internals(world).space.platforms.get(entity)
    return box is not None and (not box.active or is_rewritten(box))


def on_time(world: World, before: Clocks, events: Sequence[Event]) -> Iterator[Breach]:
    passed: dict[int, list[NodeArrived | NodeLeft]] = {entity: [] for entity in before}
    for event in events:
        if isinstance(event, NodeArrived | NodeLeft) and event.entity in passed:
            passed[event.entity].append(event)
    for entity, (follow, spent, span) in before.items():
        if _runs(follow) and (fault := _fault(world, entity, follow, spent + 1, span, passed[entity])):
            yield Breach("On time", [entity], fault)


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
