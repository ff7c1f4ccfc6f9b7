"""The built-in systems. Name them in `World.add_system` to place your own."""

from ecs_platforms._engine.tick import ORDER as _ORDER

from ._base import System as _System
from .bodies import PhysicsSystem
from .characters import ControlSystem
from .flocks import FlockSystem
from .items import RigidSystem
from .paths import PathSystem
from .platforms import CrushSystem, KinematicSystem, MountSystem
from .sensors import SensorSystem
from .walking import WalkSystem

__all__ = [
    "TICK",
    "ControlSystem",
    "CrushSystem",
    "FlockSystem",
    "KinematicSystem",
    "MountSystem",
    "PathSystem",
    "PhysicsSystem",
    "RigidSystem",
    "SensorSystem",
    "WalkSystem",
]

_BY_STEP = {system._step: system for system in _System.__subclasses__()}
TICK = tuple(_BY_STEP[step] for step in _ORDER.steps)
"""The built-in systems, in the order of a tick."""
