"""What platforms are made of, and report."""

from typing import Final

from ...components.bodies import Contacts
from ...components.events import Crushed, Halted
from ...components.motion import AABB, Position, Velocity
from ...components.platforms import FloorBelow, Kinematic, WallFollow
from ..core.stage import Feature

PLATFORMS: Final = Feature(
    components=(Kinematic, WallFollow, FloorBelow),
    events=(Crushed, Halted),
    brings={WallFollow: (Kinematic, Velocity), Kinematic: (Contacts,)},
    needs={Kinematic: (Position, AABB)},
    personal=(WallFollow,),
)
