"""Property tests for your own worlds. `testing.strategies` needs Hypothesis; the rest does not."""

from .._laws.checker import LawBroken
from ..search.exploring import explore
from ..search.fuzzing import fuzz
from ..search.results import Exploration, Finding
from ..search.solving import assert_reachable
from ._checks import check_laws, check_repeatable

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
