"""Walkers go from cell to cell."""

from ._base import System


class WalkSystem(System):
    """Plans and advances each `Walk`; a platform goes there at the coming carry."""

    def process(self, dt: float) -> None:
        self._simulation.walking.run()
