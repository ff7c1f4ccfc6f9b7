"""One esper world: its tick, its events and its state."""

from ._places import Hit
from ._world import World

__all__ = ["Hit", "World"]
