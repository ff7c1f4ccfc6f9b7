"""Characters act on their controls."""

from ._base import System


class ControlSystem(System):
    """Sets each `Character`'s velocity from its `Controls`, which a `Walk` fills in first."""

    def advance(self) -> None:
        self.pilots.run()
        self.simulation.characters.run()
