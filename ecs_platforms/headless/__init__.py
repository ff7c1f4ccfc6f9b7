"""Running worlds without a window."""

from ._batch import run_batch
from ._recording import Recording
from ._trace import trace

__all__ = ["Recording", "run_batch", "trace"]
