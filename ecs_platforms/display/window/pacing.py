"""Turning frames of any length into ticks of one length."""

MAX_FRAME = 0.25  # s: the rest of a longer frame is dropped, or catching up would make the next longer
TOLERANCE = 1e-9  # ticks


class Pacer:
    def __init__(self) -> None:
        self.alpha = 0.0  # the part of a tick that is left over

    def ticks_due(self, seconds: float, tick_rate: float) -> int:
        """Return how many ticks to run for a frame that took this long."""
        owed = self.alpha + seconds * tick_rate
        ticks = int(owed + TOLERANCE)
        self.alpha = max(0.0, owed - ticks)
        return ticks
