"""Exact, repeatable 2D simulation on esper: moving platforms, riders and crushes."""

from pathlib import Path as _Path
from typing import TYPE_CHECKING as _TYPE_CHECKING

# In a checkout, `systems` and `demos` stand beside this package; a wheel has them inside it.
if not (_Path(__file__).parent / "systems").is_dir():
    __path__.append(str(_Path(__file__).parent.parent))

from ._engine import box as _box
from .components.appearance import Sprite
from .components.bodies import Body, Contacts, Kinematic, Mount, Respawn, WallFollow
from .components.character import Character, Controls
from .components.events import (
    Crushed,
    Dismounted,
    Event,
    Landed,
    Mounted,
    NodeArrived,
    NodeLeft,
    PathFinished,
    Stuck,
)
from .components.motion import AABB, Position, Velocity
from .components.nodes import Easing, PathNode, Repeat
from .components.paths import PathFollow
from .components.tile import Tile
from .components.tilemap import TileMap
from .world import World

if _TYPE_CHECKING:
    from . import display as display
    from .levels import Level, LevelError, load_level

__version__ = "0.1.0"

COMPILED = not str(_box.__file__).endswith(".py")
"""Whether the compiled engine is running, rather than the same source interpreted."""

__all__ = [
    "AABB",
    "COMPILED",
    "Body",
    "Character",
    "Contacts",
    "Controls",
    "Crushed",
    "Dismounted",
    "Easing",
    "Event",
    "Kinematic",
    "Landed",
    "Level",
    "LevelError",
    "Mount",
    "Mounted",
    "NodeArrived",
    "NodeLeft",
    "PathFinished",
    "PathFollow",
    "PathNode",
    "Position",
    "Repeat",
    "Respawn",
    "Sprite",
    "Stuck",
    "Tile",
    "TileMap",
    "Velocity",
    "WallFollow",
    "World",
    "load_level",
]

if not _TYPE_CHECKING:  # a type checker would take any misspelled name for one of these

    def __getattr__(name: str) -> object:
        """Load the level readers and pygame only for programs that ask for them."""
        import importlib

        if name == "display":
            return importlib.import_module(".display", __name__)
        if name in ("Level", "LevelError", "load_level"):
            return getattr(importlib.import_module(".levels", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
