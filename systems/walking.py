"""Walkers go from cell to cell."""

from ._base import System


class WalkSystem(System):
    """Plans and advances each `Walk`.

    Reads: Walk, Position, AABB, the tiles and, for bodies and chasers, where other entities are.
    Writes: Walk, Facing, Position, a body's Velocity. A platform only goes there at the coming carry.
    """

    _step = "walk"
