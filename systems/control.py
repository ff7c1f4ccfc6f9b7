"""Characters act on their controls."""

from ._base import System


class ControlSystem(System):
    """Sets each `Character`'s velocity from its `Controls`, which a `Walk` fills in first."""

    def process(self, dt: float) -> None:
        self._pilots.run()
        self._simulation.characters.run()
