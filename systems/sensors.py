"""Sensors, hazards and the ground report."""

from ._base import System


class SensorSystem(System):
    """Reports on sensors, hazards and falls out of the map, sets each `Elevation`, and reports on clips.

    Reads: Sensor, Position, AABB, Respawn, Animation, the tiles.
    Writes: Sensor, Elevation, Animation, and all that a respawn does.
    """

    _step = "sensor"
