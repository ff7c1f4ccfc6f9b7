"""Platforms are aimed, move with their riders, and crush."""

from ._base import System


class KinematicSystem(System):
    """Steers each `WallFollow`, and sweeps each `Kinematic` that has a `Velocity` against the tiles.

    Reads: WallFollow, Velocity, the tiles.
    Writes: WallFollow, Velocity, Position. A platform only goes there at the coming carry.
    """

    _step = "kinematic"


class MountSystem(System):
    """Moves all platforms together, carrying their riders and pushing bodies and boids out of the way.

    Reads: the platforms' Position, Mount, the tiles.
    Writes: Position.
    """

    _step = "mount"


class CrushSystem(System):
    """Reports the bodies that were pushed further than there is room, and respawns them.

    Reads: Respawn, the tiles.
    Writes: Contacts, Velocity, Position.
    """

    _step = "crush"
