"""Crushes are judged."""

from ._base import System


class CrushSystem(System):
    """Reports the bodies that were pushed further than there is room, and respawns them."""

    def process(self, dt: float) -> None:
        self._simulation.crushing.run()
