"""What attachments are made of."""

from typing import Final

from ...components.attachments import Attach
from ...components.bodies import Body
from ...components.flocks import Boid
from ...components.items import Rigid
from ...components.motion import Position
from ...components.paths import PathFollow
from ...components.platforms import WallFollow
from ...components.walking import Walk
from ..core.stage import Feature

ATTACHMENTS: Final = Feature(
    components=(Attach,),
    brings={Attach: (Position,)},
    excludes={Attach: (Body, PathFollow, Walk, Boid, Rigid, WallFollow)},
    tags=(Attach,),
    drivers=(Attach,),
)
