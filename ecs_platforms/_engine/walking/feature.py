"""What walkers are made of, and report."""

from typing import Final

from ...components.choices import Blocked
from ...components.events import TileVisited, WalkFinished
from ...components.motion import Position
from ...components.paths import PathFollow
from ...components.walking import Elevation, Facing, Walk
from ..core.stage import Feature

WALKING: Final = Feature(
    components=(Walk, Facing, Elevation),
    events=(TileVisited, WalkFinished),
    values=(Blocked,),
    needs={Walk: (Position,), Elevation: (Position,)},
    excludes={Walk: (PathFollow,)},
    personal=(Walk,),
    drivers=(Walk,),
)
