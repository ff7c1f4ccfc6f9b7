"""The order of a tick. Each step is one public system, and the planner runs parts of the same list."""

from typing import Final

from .attachments.stages import AimingAttachments, Attachments, LastAttachments
from .bodies.drifting import Drifting
from .bodies.physics import Physics
from .bodies.surfaces import Friction, Springs
from .characters.control import Characters, CharacterStates, CharacterWrites
from .characters.top_down import Runners, RunnerStates
from .controls.pressing import Pressing
from .episodes.feature import EPISODES
from .flocks.flocking import BoidEviction, Flocks
from .items.tumbling import Items
from .paths.following import Following
from .paths.waiting import HaltedClocks
from .planning.route_followers import RouteFollowers, RouteReports
from .platforms.carrying import Carrying
from .platforms.crushing import Crushing
from .platforms.halting import Halting
from .platforms.steering import Platforms
from .sensors.sensing import Sensing
from .simulation import Order
from .sprites.playback import Animating
from .timers.counting import Timers
from .walking.elevations import Elevations
from .walking.walkers import Walking
from .zones.forces import Forces, Zones

ORDER: Final = Order(
    {
        "control": (Pressing, RouteFollowers, Zones, Characters, Runners),  # a route fills in the controls
        "path": (Following, Timers),
        "walk": (Walking,),
        "flock": (Flocks,),
        "kinematic": (Platforms, AimingAttachments),
        # After all that aims platforms, so that a rider moves in the same tick as its platform.
        "mount": (Carrying, Halting, HaltedClocks, BoidEviction),
        "crush": (Crushing,),  # once every platform has moved and every way out has been tried
        # A body's own move comes on top of its carry.
        "physics": (
            Drifting,
            CharacterWrites,
            Forces,
            Friction,
            Physics,
            Springs,
            CharacterStates,
            RunnerStates,
            RouteReports,
        ),
        "sensor": (
            Attachments,
            Sensing,
            Elevations,
            Animating,
        ),  # on where everything ended up, and how it got there
        "rigid": (Items, LastAttachments),  # items move nothing else, and need the platforms' whole move
    },
    (EPISODES,),  # which an environment plays between ticks
)
