"""What a path is made of."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from . import _checks
from .actions import Action, chains_of
from .choices import Easing


class Repeat(Enum):
    """What a follower does at the end of its path."""

    ONCE = "once"
    PING_PONG = "ping_pong"
    LOOP = "loop"


@dataclass(frozen=True, slots=True)
class PathNode:
    """A stop on a path: arrive, wait `delay` seconds, leave.

    The node being left gives the leg its easing and its time: length / speed * `duration_scale`.
    """

    x: float
    y: float
    _: KW_ONLY
    delay: float = 0.0  # seconds to wait here
    easing: Easing = Easing.LINEAR  # of the leg that leaves here
    duration_scale: float = 1.0  # multiplies that leg's time
    arc: float = 0.0  # degrees clockwise through which the way to the next node in the list turns
    on_arrive: Sequence[Action] | Sequence[Sequence[Action]] = ()  # one chain, or several side by side
    on_leave: Sequence[Action] | Sequence[Sequence[Action]] = ()

    def __post_init__(self) -> None:
        _checks.coordinate("PathNode.x", self.x)
        _checks.coordinate("PathNode.y", self.y)
        _checks.not_negative("PathNode.delay", self.delay)
        _checks.positive("PathNode.duration_scale", self.duration_scale)
        if not -360.0 < _checks.number("PathNode.arc", self.arc) < 360.0:
            raise ValueError(f"PathNode.arc must be between -360 and 360 degrees, got {self.arc!r}")
        _checks.member("PathNode.easing", self.easing, Easing)
        for field in ("on_arrive", "on_leave"):
            object.__setattr__(self, field, chains_of(f"PathNode.{field}", getattr(self, field)))
