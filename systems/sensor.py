"""Triggers report."""

from ._base import System


class SensorSystem(System):
    """Reports on sensors, hazards and falls out of the map, and sets each `Elevation`."""

    def process(self, dt: float) -> None:
        self._simulation.sensing.run()
        self._simulation.walking.elevate()
