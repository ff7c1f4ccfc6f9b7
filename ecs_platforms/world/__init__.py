"""One esper world: its tick, its events and its state."""

from ._world import World

__all__ = ["World"]
