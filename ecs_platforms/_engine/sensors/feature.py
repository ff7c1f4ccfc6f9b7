"""What sensors are made of, and what they and hazards report."""

from typing import Final

from ...components.events import Entered, Exited, FellOut, HazardTouched
from ...components.motion import AABB, Position
from ...components.sensors import Hazard, Sensor
from ..core.stage import Feature

SENSORS: Final = Feature(
    components=(Sensor, Hazard),
    events=(Entered, Exited, HazardTouched, FellOut),
    needs={Sensor: (Position, AABB), Hazard: (Position, AABB)},
    tags=(Sensor,),
)
