"""What bodies are made of, and report."""

from typing import Final

from ...components.bodies import Body, Contacts, Mount, Respawn
from ...components.events import Collided, Dismounted, Landed, Mounted, Stuck
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.platforms import Kinematic
from ..core.stage import Feature

BODIES: Final = Feature(
    components=(Body, Contacts, Mount, Respawn),
    events=(Landed, Mounted, Dismounted, Stuck, Collided),
    brings={Body: (Velocity, Contacts, Mount)},
    needs={Body: (Position, AABB)},
    excludes={Body: (PathFollow, Kinematic)},
)
