"""Characters act on their controls."""

from ._base import System


class ControlSystem(System):
    """Sets each `Character`'s velocity from its `Controls`, which a `Walk` fills in first."""

    def process(self, dt: float) -> None:
        if not self._simulation.begun:
            raise RuntimeError("esper.process() cannot run a World's systems: call world.step()")
        self._simulation.begun = False
        self._pilots.run()
        self._simulation.characters.run()
