"""Boids steer and fly."""

from ._base import System


class FlockSystem(System):
    """Steers every `Boid` from the same earlier state, and then moves them all."""

    def process(self, dt: float) -> None:
        self._simulation.flocks.run()
