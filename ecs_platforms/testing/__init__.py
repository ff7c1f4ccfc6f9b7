"""Property tests for your own worlds. `testing.strategies` needs Hypothesis; the rest does not."""

from ._checking import check_laws
from ._exploring.api import explore
from ._exploring.results import Exploration, Finding
from ._failure import LawBroken
from ._fuzzing import fuzz
from ._reaching import assert_reachable
from ._repeating import check_repeatable

__all__ = [
    "Exploration",
    "Finding",
    "LawBroken",
    "assert_reachable",
    "check_laws",
    "check_repeatable",
    "explore",
    "fuzz",
]
