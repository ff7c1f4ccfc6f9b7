"""What flocks are made of."""

from typing import Final

from ...components.characters import Character
from ...components.flocks import Boid, Flock
from ...components.motion import Position, Velocity
from ...components.paths import PathFollow
from ...components.platforms import Kinematic
from ...components.rules import Neighbor, Rule
from ...components.walking import Walk
from ..core.stage import Feature
from .compiled_rules import KINDS

FLOCKS: Final = Feature(
    components=(Flock, Boid),
    values=(Rule, Neighbor, *KINDS),
    brings={Boid: (Velocity,)},
    needs={Boid: (Position,)},
    excludes={Boid: (Character, Kinematic, PathFollow, Walk)},
    tags=(Boid,),
    drivers=(Boid,),
)
