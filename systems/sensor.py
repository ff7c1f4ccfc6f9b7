"""Triggers report."""

from ._base import System


class SensorSystem(System):
    """Reports who entered or left a `Sensor`, touched a hazard, or fell out of the map."""

    def advance(self) -> None:
        self.simulation.sensing.run()
