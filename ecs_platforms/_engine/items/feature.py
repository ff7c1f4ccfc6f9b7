"""What rigid items are made of."""

from typing import Final

from ...components.bodies import Body
from ...components.flocks import Boid
from ...components.items import Grab, Rigid
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.platforms import Kinematic
from ...components.walking import Walk
from ..core.stage import Feature

ITEMS: Final = Feature(
    components=(Rigid, Grab),
    brings={Rigid: (Velocity,)},
    needs={Rigid: (Position, AABB), Grab: (Rigid,)},
    excludes={Rigid: (Body, Kinematic, PathFollow, Walk, Boid)},
    personal=(Rigid,),
    drivers=(Rigid,),
)
