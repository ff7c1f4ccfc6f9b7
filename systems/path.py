"""Followers advance along their paths."""

from ._base import System


class PathSystem(System):
    """Puts each `PathFollow` where its time says, and runs node actions and timers."""

    def process(self, dt: float) -> None:
        self._simulation.following.run()
        self._simulation.timers.run()
