"""The enumerations of characters, walkers and easings."""

from enum import Enum, StrEnum

from . import _checks
from ._curve import Curve


class CharacterState(StrEnum):
    """What a character is doing. The values are the names of its animation clips."""

    IDLE = "idle"
    RUN = "run"
    JUMP = "jump"
    FALL = "fall"
    CLIMB = "climb"
    SLIDE = "slide"
    HANG = "hang"
    SWIM = "swim"
    DASH = "dash"
    KNOCKED = "knocked"


class Inherit(Enum):
    """How much of a platform's velocity a jump from it keeps."""

    ALL = "all"
    NOT_DOWNWARD = "not_downward"  # so that a jump from a sinking lift is as high as any
    NONE = "none"


class Blocked(Enum):
    """What a walker does when the map closes its route."""

    REPLAN = "replan"  # and gives up if there is no other way
    WAIT = "wait"  # in front of the obstacle, until it opens
    STOP = "stop"


class Easing(Enum):
    """How time maps to progress. Plain names start slowly; `_OUT` ones end slowly."""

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

    def __call__(self, time: float) -> float:
        """Return the share of the way after a share of the time. It is 0 up to 0, and 1 from 1 on."""
        return CURVES[self].at(_checks.finite("time", time))


CURVES = {easing: Curve(easing.value) for easing in Easing}
