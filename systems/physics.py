"""Bodies move."""

from ._base import System


class PhysicsSystem(System):
    """Moves bodies, parents first, each passing its real movement to its riders; then sets contacts."""

    def advance(self) -> None:
        self.simulation.physics.run()
        self.simulation.characters.finish()
        self.pilots.finish()
