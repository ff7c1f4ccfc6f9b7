"""Characters act on their controls."""

from ._base import System


class ControlSystem(System):
    """Sets each `Character`'s velocity from its `Controls`."""

    def advance(self) -> None:
        self.simulation.characters.run()
