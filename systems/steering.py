"""The systems that decide where things go. A platform is only aimed here, and moves in `MountSystem`."""

from ecs_platforms._engine.flocks.flocking import Flocks
from ecs_platforms._engine.motion.attachments import AimingAttachments
from ecs_platforms._engine.motion.characters import Characters
from ecs_platforms._engine.motion.platforms import Platforms
from ecs_platforms._engine.motion.zones import Zones
from ecs_platforms._engine.navigation.walking import Walking
from ecs_platforms._engine.planning.route_followers import RouteFollowers
from ecs_platforms._engine.scripts.following import Following, Timers
from ecs_platforms._engine.scripts.scripting import Scripting
from ecs_platforms._engine.triggers.choosing import Choosing, Typing
from ecs_platforms._engine.triggers.pressing import Pressing

from ._base import System


class ControlSystem(System):
    """Reports presses, works each `Choice`, and has each `Character` act on its `Controls`.

    Reads: Controls, Choice, Character, Walk, Zone, Contacts, the tiles.
    Writes: Velocity, Character, Choice, Controls and Walk, and Position at a ladder, a ledge or a corner.
    """

    stages = (
        Pressing,
        Choosing,  # before the characters, since a press that chooses is no jump
        RouteFollowers,  # a character's `Walk` fills in its controls, so it comes before they are read
        Zones,  # before the characters, who swim in them
        Characters,
    )


class PathSystem(System):
    """Puts each `PathFollow` where its time says, and counts each `Timer`.

    Reads: PathFollow, Timer, Mount.
    Writes: PathFollow, Timer, Position.
    """

    stages = (Following, Timers)


class ScriptSystem(System):
    """Runs the chains of each `Script` and of the paths' nodes, and types each `Text`.

    Reads: Script, PathFollow, Text, Animation.
    Writes: Script, PathFollow, Text, and whatever an action names.
    """

    stages = (
        Typing,  # before the scripts, so that a line which one sets is typed from the next tick
        Scripting,
    )


class WalkSystem(System):
    """Plans and advances each `Walk`, except on a `Character` that is seen from the side.

    Reads: Walk, Position, AABB, Velocity, the tiles, and where other entities are.
    Writes: Walk, Facing, Velocity, and the Position of the walker and of what it shoves or carries.
    """

    stages = (Walking,)


class FlockSystem(System):
    """Steers every `Boid` from the same earlier state, and then moves them all.

    Reads: Flock, Boid, Position, Velocity, the platforms and the tiles.
    Writes: Boid, Position, Velocity.
    """

    stages = (Flocks,)


class KinematicSystem(System):
    """Steers each `WallFollow`, and aims the platforms that have a `Velocity` or an `Attach`.

    Reads: WallFollow, Velocity, Attach, the tiles.
    Writes: WallFollow, Velocity, Attach, Position.
    """

    stages = (
        Platforms,
        AimingAttachments,  # last, so that an attached platform moves together with its parent
    )
