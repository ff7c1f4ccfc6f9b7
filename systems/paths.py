"""Followers and timers keep time."""

from ._base import System


class PathSystem(System):
    """Puts each `PathFollow` where its time says, and then runs node actions and timers.

    Reads: PathFollow, Timer.
    Writes: PathFollow, Timer, Position. A platform only goes there at the coming carry.
    """

    _step = "path"
