"""One esper world: its tick, its events and its state."""

from ._arrays import Pairs
from ._places import Hit
from ._snapshots import Difference, Snapshot
from ._world import World
from .saving.components import load_components, save_components

__all__ = ["Difference", "Hit", "Pairs", "Snapshot", "World", "load_components", "save_components"]
