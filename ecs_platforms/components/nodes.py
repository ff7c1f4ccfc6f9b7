"""What a path is made of."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum

from . import _checks


class Repeat(Enum):
    """What a follower does at the end of its path."""

    ONCE = "once"
    PING_PONG = "ping_pong"
    LOOP = "loop"


class Easing(Enum):
    """How a leg's time maps to distance. Plain names start slowly; `_OUT` ones end slowly."""

    LINEAR = "linear"
    COSINE = "cosine"  # slow at both ends
    SMOOTHSTEP = "smoothstep"  # slow at both ends
    SINE = "sine"
    SINE_OUT = "sine_out"
    QUADRATIC = "quadratic"
    QUADRATIC_OUT = "quadratic_out"
    QUADRATIC_IN_OUT = "quadratic_in_out"
    CUBIC = "cubic"
    CUBIC_OUT = "cubic_out"
    CUBIC_IN_OUT = "cubic_in_out"
    QUARTIC = "quartic"
    QUARTIC_OUT = "quartic_out"
    QUARTIC_IN_OUT = "quartic_in_out"
    CIRCULAR = "circular"
    CIRCULAR_OUT = "circular_out"
    CIRCULAR_IN_OUT = "circular_in_out"
    EXPONENTIAL = "exponential"
    EXPONENTIAL_OUT = "exponential_out"
    EXPONENTIAL_IN_OUT = "exponential_in_out"
    BACK = "back"  # these last three families leave the leg or turn round on it
    BACK_OUT = "back_out"
    BACK_IN_OUT = "back_in_out"
    ELASTIC = "elastic"
    ELASTIC_OUT = "elastic_out"
    ELASTIC_IN_OUT = "elastic_in_out"
    BOUNCE = "bounce"
    BOUNCE_OUT = "bounce_out"
    BOUNCE_IN_OUT = "bounce_in_out"


@dataclass(frozen=True, slots=True)
class PathNode:
    """A stop on a path: arrive, wait `delay` seconds, leave.

    The node being left gives the leg its easing and its time: length / speed * `duration_scale`.
    """

    x: float
    y: float
    _: KW_ONLY
    delay: float = 0.0
    easing: Easing = Easing.LINEAR
    duration_scale: float = 1.0

    def __post_init__(self) -> None:
        _checks.coordinate("PathNode.x", self.x)
        _checks.coordinate("PathNode.y", self.y)
        _checks.not_negative("PathNode.delay", self.delay)
        _checks.positive("PathNode.duration_scale", self.duration_scale)
        if not isinstance(self.easing, Easing):
            raise ValueError(f"PathNode.easing must be an Easing, such as Easing.COSINE, got {self.easing!r}")
