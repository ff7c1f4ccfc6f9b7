"""Platforms move, with their riders."""

from ._base import System


class MountSystem(System):
    """Moves all platforms together, carrying their riders and pushing what is in the way."""

    def process(self, dt: float) -> None:
        self._simulation.move_platforms()
