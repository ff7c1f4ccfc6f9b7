"""Exact, repeatable 2D simulation on esper: moving platforms, riders and crushes."""

from pathlib import Path as _Path
from typing import TYPE_CHECKING as _TYPE_CHECKING

# In a checkout, `systems` and `demos` stand beside this package; a wheel has them inside it.
if not (_Path(__file__).parent / "systems").is_dir():
    __path__.append(str(_Path(__file__).parent.parent))

from . import steering
from ._documents import SaveError
from ._orbits import circle_path, pendulum_path
from .components._notices import INTERPRETED as _INTERPRETED
from .components.actions import Action, Script
from .components.animations import Animation, Clip
from .components.bodies import Body, Contacts, Hazard, Kinematic, Mount, Respawn, Sensor, WallFollow, Zone
from .components.characters import Character, Controls
from .components.choices import Blocked, CharacterState, Easing, Inherit
from .components.events import (
    Chosen,
    ClipFinished,
    Collided,
    Crushed,
    Dismounted,
    Entered,
    Event,
    Exited,
    FellOut,
    Halted,
    HazardTouched,
    Landed,
    Mounted,
    NodeArrived,
    NodeLeft,
    PathFinished,
    Pressed,
    Released,
    Signal,
    Stuck,
    TileVisited,
    TimerFinished,
    WalkFinished,
)
from .components.flocks import Boid, Flock
from .components.interface import Anchor, Bar, Choice, Icon, Panel, Text
from .components.items import Grab, Rigid
from .components.motion import AABB, Attach, Position, Velocity
from .components.nodes import PathNode, Repeat
from .components.paths import PathFollow, Timer, Unpausable
from .components.sprites import Light, Sprite, Tint
from .components.tile import Tile
from .components.tilemap import Route, TileMap
from .components.walking import Elevation, Facing, Walk
from .pathfinding import DistanceField, find_path, reachable
from .steering import spawn_boids
from .world import Difference, Hit, Pairs, Snapshot, World, load_components, save_components

if _TYPE_CHECKING:
    from . import display as display
    from .levels import Level, LevelError, LevelObject, Rooms, load_level

__version__ = "0.2.0"

COMPILED = not _INTERPRETED
"""Whether the compiled engine is running, rather than the same source interpreted."""

__all__ = [
    "AABB",
    "COMPILED",
    "Action",
    "Anchor",
    "Animation",
    "Attach",
    "Bar",
    "Blocked",
    "Body",
    "Boid",
    "Character",
    "CharacterState",
    "Choice",
    "Chosen",
    "Clip",
    "ClipFinished",
    "Collided",
    "Contacts",
    "Controls",
    "Crushed",
    "Difference",
    "Dismounted",
    "DistanceField",
    "Easing",
    "Elevation",
    "Entered",
    "Event",
    "Exited",
    "Facing",
    "FellOut",
    "Flock",
    "Grab",
    "Halted",
    "Hazard",
    "HazardTouched",
    "Hit",
    "Icon",
    "Inherit",
    "Kinematic",
    "Landed",
    "Level",
    "LevelError",
    "LevelObject",
    "Light",
    "Mount",
    "Mounted",
    "NodeArrived",
    "NodeLeft",
    "Pairs",
    "Panel",
    "PathFinished",
    "PathFollow",
    "PathNode",
    "Position",
    "Pressed",
    "Released",
    "Repeat",
    "Respawn",
    "Rigid",
    "Rooms",
    "Route",
    "SaveError",
    "Script",
    "Sensor",
    "Signal",
    "Snapshot",
    "Sprite",
    "Stuck",
    "Text",
    "Tile",
    "TileMap",
    "TileVisited",
    "Timer",
    "TimerFinished",
    "Tint",
    "Unpausable",
    "Velocity",
    "Walk",
    "WalkFinished",
    "WallFollow",
    "World",
    "Zone",
    "circle_path",
    "find_path",
    "load_components",
    "load_level",
    "pendulum_path",
    "reachable",
    "save_components",
    "spawn_boids",
    "steering",
]

if not _TYPE_CHECKING:  # a type checker would take any misspelled name for one of these

    def __getattr__(name: str) -> object:
        """Load the level readers and pygame only for programs that ask for them."""
        import importlib

        if name == "display":
            return importlib.import_module(".display", __name__)
        if name in ("Level", "LevelError", "LevelObject", "Rooms", "load_level"):
            return getattr(importlib.import_module(".levels", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
