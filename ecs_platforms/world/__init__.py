"""One esper world: its tick, its events and its state."""

from ._differences import Difference
from ._places import Hit
from ._snapshots import Snapshot
from ._world import World
from .arrays.pairs import Pairs

__all__ = ["Difference", "Hit", "Pairs", "Snapshot", "World"]
