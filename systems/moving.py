"""The systems that move platforms, bodies and items, and report what came of it."""

from ecs_platforms._engine.drawing.playback import Animating
from ecs_platforms._engine.episodes.deaths import DeathWatch
from ecs_platforms._engine.flocks.flocking import BoidEviction
from ecs_platforms._engine.motion.attachments import Attachments, LastAttachments
from ecs_platforms._engine.motion.carrying import Carrying, LateCarrying
from ecs_platforms._engine.motion.characters import CharacterStates, CharacterWrites
from ecs_platforms._engine.motion.crushing import Crushing
from ecs_platforms._engine.motion.halting import Halting
from ecs_platforms._engine.motion.physics import Drifting, LateContacts, Physics
from ecs_platforms._engine.motion.surfaces import Friction, Springs
from ecs_platforms._engine.motion.zones import Forces
from ecs_platforms._engine.navigation.walking import Elevations
from ecs_platforms._engine.planning.route_followers import RouteReports
from ecs_platforms._engine.rigid.items import Items
from ecs_platforms._engine.scripts.following import HaltedClocks
from ecs_platforms._engine.triggers.sensing import Sensing

from ._base import System


class MountSystem(System):
    """Moves all platforms together, carrying their riders and pushing bodies and boids out of the way.

    Reads: the platforms' Position, Kinematic, Mount, the tiles.
    Writes: Position, the Velocity of what is struck, and the PathFollow of a platform with `halt`.
    """

    stages = (
        Carrying,
        Halting,  # after the other platforms, on whose places its room depends
        HaltedClocks,  # a path's clock runs for the share of the tick that there was room for
        BoidEviction,
    )
    late_stages = (LateCarrying, Halting, BoidEviction)


class CrushSystem(System):
    """Reports the bodies that were pushed further than there is room, and respawns them.

    Reads: Respawn, the tiles.
    Writes: Contacts, Velocity, Position.
    """

    stages = late_stages = (
        DeathWatch,  # an environment shows a player where it died, so that is noted before a respawn
        Crushing,
    )


class PhysicsSystem(System):
    """Moves all that has a velocity, parents first, and then works out what touches and rides what.

    Reads: Body, Velocity, Zone, Kinematic, the tiles.
    Writes: Position, Velocity, Contacts, Mount, and a Character's state and Walk.
    """

    stages = (
        Drifting,  # what has a velocity and no box
        CharacterWrites,  # before the forces, to tell what users' systems have added to a jump
        Forces,
        Friction,
        Physics,
        Springs,  # after the move, so that a body is thrown in the tick in which it lands
        CharacterStates,
        RouteReports,
    )
    late_stages = (LateContacts,)


class SensorSystem(System):
    """Places attachments, reports on sensors, hazards, falls and clips, and sets each `Elevation`.

    Reads: Attach, Sensor, Hazard, Position, AABB, Respawn, Animation, the tiles.
    Writes: Attach, Sensor, Contacts, Mount, Elevation, Animation, Position, the Velocity of what respawns.
    """

    stages = (
        DeathWatch,
        Attachments,  # before the sensors, many of which are attached
        Sensing,
        Elevations,  # after any respawn
        Animating,
    )
    late_stages = (DeathWatch, Attachments, Sensing, Elevations)


class RigidSystem(System):
    """Moves each `Rigid`, first the pile and then what is held, and places attachments once more.

    Reads: Rigid, Grab, Zone, Attach, the platforms and the tiles.
    Writes: Rigid, Attach, Position, Velocity.
    """

    stages = (
        Items,
        LastAttachments,  # for the parents that have respawned or tumbled since the sensors looked
    )
    late_stages = (LastAttachments,)
