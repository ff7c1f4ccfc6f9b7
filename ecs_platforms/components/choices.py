"""The enumerations of characters and walkers."""

from enum import Enum, StrEnum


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
