"""A role, with the evidence for it."""

from enum import IntEnum
from typing import NamedTuple


class Weight(IntEnum):
    """How much a piece of evidence counts."""

    SHAPE = 0
    NAME = 1
    MARK = 2  # a property that the author set
    CHOICE = 3  # an option, or the file of choices


class Verdict(NamedTuple):
    role: str | None
    reason: str = ""
    weight: Weight = Weight.NAME


UNKNOWN = Verdict(None)
