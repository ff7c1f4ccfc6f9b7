"""Sensors, hazards and the ground report."""

from ._base import System


class SensorSystem(System):
    """Reports on sensors, hazards and falls out of the map, and then sets each `Elevation`.

    Reads: Sensor, Position, AABB, Respawn, the tiles.
    Writes: Sensor, Elevation, and all that a respawn does.
    """

    _step = "sensor"
