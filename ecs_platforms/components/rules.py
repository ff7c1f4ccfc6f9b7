"""The rules that steer boids. Each asks for a direction, and counts for at most its weight."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NamedTuple

from . import _checks

Target = int | Sequence[float]  # an entity, or a point
Checks = dict[str, Callable[[str, Any], object]]  # by the name of their field


def check_target(field: str, target: Any) -> None:
    if hasattr(target, "__len__"):
        for part in _checks.pair(field, target):
            _checks.coordinate(field, part)
    elif target is not None:
        _checks.entity_id(field, target)


def check_area(field: str, area: Any) -> tuple[float, float, float, float]:
    if not hasattr(area, "__len__") or len(area) != 4:
        raise ValueError(f"{field} must be (x, y, width, height), got {area!r}")
    x, y, width, height = (_checks.coordinate(field, part) for part in area)
    return x, y, _checks.positive(f"{field}'s width", width), _checks.positive(f"{field}'s height", height)


class Neighbor(NamedTuple):
    """A boid as it was when the tick began. On a torus, a neighbor's place is the nearest of its copies."""

    entity: int
    x: float
    y: float
    vx: float
    vy: float


@dataclass
class Rule:
    """Subclass this as a dataclass, and write `steer`, for a rule of your own."""

    weight: float = 1.0

    _CHECKS: ClassVar[Checks] = {"weight": _checks.amount}

    def __post_init__(self) -> None:
        self._check()

    def steer(self, boid: Neighbor, neighbors: list[Neighbor]) -> Sequence[float]:
        """Return the (x, y) to accelerate along. A length of 1 or more counts with the whole weight."""
        raise NotImplementedError(f"{type(self).__name__} must define steer(boid, neighbors)")

    def _check(self) -> None:
        for name, check in self._CHECKS.items():
            check(f"{type(self).__name__}.{name}", getattr(self, name))


@dataclass
class Cohesion(Rule):
    """Toward the middle of its neighbors, smoothed over about `smooth_time` seconds."""

    _: KW_ONLY
    smooth_time: float = 0.25
    _CHECKS = Rule._CHECKS | {"smooth_time": _checks.not_negative}


@dataclass
class Alignment(Rule):
    """Along its neighbors' mean heading."""


@dataclass
class Separation(Rule):
    """Away from the neighbors within half the flock's radius, the nearer the harder."""

    weight: float = 2.0


@dataclass
class AvoidObstacles(Rule):
    """Toward the nearest heading on which a circle of `radius` can go `distance` px."""

    weight: float = 4.0
    _: KW_ONLY
    distance: float = 40.0
    radius: float = 3.0
    _CHECKS = Rule._CHECKS | {"distance": _checks.length, "radius": _checks.length}


@dataclass
class _Aimed(Rule):
    _: KW_ONLY
    target: Target | None = None  # by default the flock's
    _CHECKS = Rule._CHECKS | {"target": check_target}


@dataclass
class _Ranged(_Aimed):
    _: KW_ONLY
    radius: float = 64.0
    _CHECKS = _Aimed._CHECKS | {"radius": _checks.positive}


@dataclass
class Seek(_Aimed):
    """Toward `target` at full speed."""


@dataclass
class Arrive(_Ranged):
    """Toward `target`, slowing within `radius` of it to stop there."""


@dataclass
class Flee(_Ranged):
    """Away from `target` while within `radius` of it."""


@dataclass
class Wander(Rule):
    """Along a direction that drifts at random, by up to about `jitter` degrees in a second."""

    _: KW_ONLY
    jitter: float = 180.0
    _CHECKS = Rule._CHECKS | {"jitter": _checks.amount}


@dataclass
class StayWithin(Rule):
    """Back toward the inside of `area`, an (x, y, width, height), from `margin` px short of its edges."""

    weight: float = 3.0
    _: KW_ONLY
    area: Sequence[float]
    margin: float = 32.0
    _CHECKS = Rule._CHECKS | {"area": check_area, "margin": _checks.positive}


@dataclass
class FollowField(Rule):
    """Along the cheapest way through the map to the cell `goal`."""

    weight: float = 2.0
    _: KW_ONLY
    goal: Sequence[int]
    _CHECKS = Rule._CHECKS | {"goal": _checks.cell}


@dataclass
class AvoidFlock(Rule):
    """Away from the boids of another `flock` that are within `radius`."""

    weight: float = 3.0
    _: KW_ONLY
    flock: int
    radius: float = 32.0
    _CHECKS = Rule._CHECKS | {"flock": _checks.entity_id, "radius": _checks.length}
