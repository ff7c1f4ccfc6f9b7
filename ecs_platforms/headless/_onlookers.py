"""It has moved to `world/_players.py`."""

from ..world._players import is_real

__all__ = ["is_real"]
