"""A flock's rules, read once a tick into native fields."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components import rules
from ..search.field import Field
from .table import Table

OWN: Final[i64] = 0  # a user's rule
COHESION: Final[i64] = 1
ALIGNMENT: Final[i64] = 2
SEPARATION: Final[i64] = 3
OBSTACLES: Final[i64] = 4
SEEK: Final[i64] = 5
ARRIVE: Final[i64] = 6
FLEE: Final[i64] = 7
WANDER: Final[i64] = 8
BOUNDS: Final[i64] = 9
FIELD: Final[i64] = 10
STRANGERS: Final[i64] = 11
WHOLE_FLOCK: Final[i64] = -1  # a user's rule that answers for every boid at once

KINDS: Final[dict[type, int]] = {
    rules.Cohesion: COHESION,
    rules.Alignment: ALIGNMENT,
    rules.Separation: SEPARATION,
    rules.AvoidObstacles: OBSTACLES,
    rules.Seek: SEEK,
    rules.Arrive: ARRIVE,
    rules.Flee: FLEE,
    rules.Wander: WANDER,
    rules.StayWithin: BOUNDS,
    rules.FollowField: FIELD,
    rules.AvoidFlock: STRANGERS,
}


@final
class CompiledRule:
    """One rule. Each kind uses the fields that it has a meaning for."""

    def __init__(self, rule: Any, interval: float) -> None:
        self.source = rule
        self.kind: i64 = _kind_of(type(rule))
        self.weight = float(rule.weight)
        self.radius = 0.0
        self.amount = 0.0  # a distance ahead, a jitter or a margin
        self.x = 0.0  # a target, or an area
        self.y = 0.0
        self.width = 0.0
        self.height = 0.0
        self.smooth = False
        self.stiffness = 0.0
        self.damping = 0.0
        self.field: Field | None = None
        self.strangers: Table | None = None
        self.answers = vec[float]()  # an x and a y for each bird
        if self.kind == COHESION and float(rule.smooth_time) >= 1e-9:
            # A critically damped spring, stepped implicitly so that it is stable for any interval.
            pace = 2.0 * interval / float(rule.smooth_time)
            self.smooth, self.stiffness, self.damping = True, pace * pace, 1.0 / ((1.0 + pace) * (1.0 + pace))
        elif self.kind == OBSTACLES:
            self.amount, self.radius = float(rule.distance), float(rule.radius)
        elif self.kind in (ARRIVE, FLEE, STRANGERS):
            self.radius = float(rule.radius)
        elif self.kind == WANDER:
            self.amount = float(rule.jitter)
        elif self.kind == BOUNDS:
            self.x, self.y, self.width, self.height = rules.check_area("area", rule.area)
            self.amount = float(rule.margin)


def _kind_of(kind: Any) -> i64:
    """A subclass of one of ours is that rule, unless it steers by itself."""
    if hasattr(kind, "_steer_columns"):
        return WHOLE_FLOCK
    if kind.steer is rules.Rule.steer:
        for base in kind.__mro__:
            if base in KINDS:
                return KINDS[base]
    return OWN
