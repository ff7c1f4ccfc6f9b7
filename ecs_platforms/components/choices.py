"""The enumerations of a character."""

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


class Inherit(Enum):
    """How much of a platform's velocity a jump from it keeps."""

    ALL = "all"
    NOT_DOWNWARD = "not_downward"  # so that a jump from a sinking lift is as high as any
    NONE = "none"
