"""Bodies move."""

from ._base import System


class PhysicsSystem(System):
    """Moves all that has a velocity, parents first, and then works out what touches and rides what.

    Reads: Body, Velocity, the tiles.
    Writes: Position, Velocity, Contacts, Mount, a Character's state and its Walk.
    """

    _step = "physics"
