"""Flocks and their boids."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _checks
from ._types import Loose
from .rules import Alignment, AvoidObstacles, Cohesion, Rule, Seek, Separation, check_target


def _usual_rules() -> list[Rule]:
    return [Cohesion(), Alignment(), Separation(), AvoidObstacles(), Seek()]


@dataclass(slots=True)
class Flock:
    """The settings that a flock's boids share. All of them may change while it runs."""

    radius: float  # px within which a boid has neighbors
    max_speed: float  # px/s
    rules: Sequence[Rule] = field(default_factory=_usual_rules, kw_only=True)
    partitions: float = field(default=1.0, kw_only=True)  # each boid steers once in this many ticks
    # An entity or a point, for rules that name none.
    target: Loose[int | Sequence[float] | None] = field(default=None, kw_only=True)
    wrap: Loose[Sequence[float] | None] = field(default=None, kw_only=True)  # (width, height) of a torus
    drive: float = field(default=3.0, kw_only=True)  # top speeds a second gained for each unit of weight
    max_turn: float = field(default=540.0, kw_only=True)  # degrees a second
    field_of_view: float = field(default=360.0, kw_only=True)  # degrees
    max_crowd: float = field(default=32.0, kw_only=True)  # boids that are noticed in each square of `radius`

    def __post_init__(self) -> None:
        self._check()

    def _check(self) -> None:
        _checks.length("Flock.radius", self.radius)
        _checks.length("Flock.max_speed", self.max_speed)
        _checks.whole("Flock.partitions", self.partitions, 1)
        _checks.whole("Flock.max_crowd", self.max_crowd, 1)
        _checks.amount("Flock.drive", self.drive)
        _checks.speed_limit("Flock.max_turn", self.max_turn)
        _checks.positive("Flock.field_of_view", self.field_of_view)
        check_target("Flock.target", self.target)
        if self.wrap is not None:
            for side in _checks.pair("Flock.wrap", self.wrap):
                _checks.length("Flock.wrap", side)
        rules: Any = self.rules
        for rule in rules:
            if not isinstance(rule, Rule):
                raise TypeError(f"Flock.rules must hold rules, such as steering.Cohesion(), got {rule!r}")
            rule._check()


@dataclass(slots=True)
class Boid:
    """Steers by the rules of the entity `flock`. If that is despawned, it flies straight on."""

    flock: Loose[int]

    _joined: int = field(default=0, init=False, repr=False)  # the flock that was last found to exist
    _stuck: bool = field(default=False, init=False, repr=False)
    # Cohesion's smoothed pull, and how fast that is changing.
    _pull_x: float = field(default=0.0, init=False, repr=False)
    _pull_y: float = field(default=0.0, init=False, repr=False)
    _rate_x: float = field(default=0.0, init=False, repr=False)
    _rate_y: float = field(default=0.0, init=False, repr=False)
    _wander: float = field(default=0.0, init=False, repr=False)  # radians off its heading

    def __post_init__(self) -> None:
        self.flock = _checks.entity_id("Boid.flock", self.flock)

    def _check_progress(self) -> None:
        _checks.whole("Boid._joined", self._joined, 0)
        _checks.each(_checks.coordinate, self, "_pull_x", "_pull_y", "_rate_x", "_rate_y", "_wander")
