"""Where a box of one size has room, and can stand, on a tile map."""

from .footing import Footing as Placement

__all__ = ["Placement"]
