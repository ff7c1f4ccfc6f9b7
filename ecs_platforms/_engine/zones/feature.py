"""What zones are made of."""

from typing import Final

from ...components.motion import AABB, Position
from ...components.zones import Zone
from ..core.stage import Feature

ZONES: Final = Feature(components=(Zone,), needs={Zone: (Position, AABB)})
