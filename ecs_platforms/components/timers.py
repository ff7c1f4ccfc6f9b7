"""Counting time."""

from dataclasses import dataclass, field

from . import _checks
from ._types import Loose


@dataclass(slots=True)
class Timer:
    """Counts up to `duration` seconds, or down from it, and then reports `TimerFinished`."""

    duration: float  # seconds
    down: Loose[bool] = field(default=False, kw_only=True)  # whether `time` counts down
    running: Loose[bool] = field(default=True, kw_only=True)  # false pauses it; cleared as it finishes

    _elapsed: float = field(default=0.0, init=False, repr=False)
    _ticks: float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        _checks.not_negative("Timer.duration", self.duration)

    def _check_progress(self) -> None:
        _checks.not_negative("Timer._ticks", self._ticks)
        _checks.not_negative("Timer._elapsed", self._elapsed)

    @property
    def time(self) -> float:
        """The seconds gone or, counting down, left."""
        gone = min(self._elapsed, self.duration)
        return self.duration - gone if self.down else gone

    @property
    def ratio(self) -> float:
        """`time` as a share of `duration`."""
        if self.duration == 0.0:
            return 0.0 if self.down else 1.0
        return self.time / self.duration

    def reset(self) -> None:
        """Start again from the beginning."""
        self._elapsed = self._ticks = 0.0
        self.running = True
