"""Running worlds without a window."""

from .._recording import Recording
from ..search.solving import Solution, solve
from ._batch import run_batch
from ._collector import Collector, series_frame, trace

__all__ = ["Collector", "Recording", "Solution", "run_batch", "series_frame", "solve", "trace"]
