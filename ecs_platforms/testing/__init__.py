"""Property tests for your own worlds. `testing.strategies` needs Hypothesis; the rest does not."""

from ._checking import check_laws
from ._failure import LawBroken

__all__ = ["LawBroken", "check_laws"]
