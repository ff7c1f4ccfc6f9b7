"""Bodies move."""

from ._base import System


class PhysicsSystem(System):
    """Moves bodies, parents first, each passing its real movement to its riders; then sets contacts."""

    def process(self, dt: float) -> None:
        self._simulation.physics.run()
        self._simulation.characters.finish()
        self._pilots.finish()
