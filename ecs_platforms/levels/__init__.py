"""Levels made in an editor: a file is read into one model, given its meaning, and built into worlds."""

from ._level import Level, load_level
from ._rooms import Rooms
from ._values import LevelError
from .assembly.cells import LevelCell
from .assembly.objects import LevelObject

__all__ = ["Level", "LevelCell", "LevelError", "LevelObject", "Rooms", "load_level"]
