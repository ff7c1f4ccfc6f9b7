"""Running worlds without a window."""

from ._batch import run_batch
from ._recording import Recording
from ._solver import Solution, solve
from ._trace import trace

__all__ = ["Recording", "Solution", "run_batch", "solve", "trace"]
