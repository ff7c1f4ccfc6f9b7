"""The built-in systems. Name them in `World.add_system` to place your own."""

from .moving import CrushSystem, MountSystem, PhysicsSystem, RigidSystem, SensorSystem
from .steering import ControlSystem, FlockSystem, KinematicSystem, PathSystem, ScriptSystem, WalkSystem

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
    "ScriptSystem",
    "SensorSystem",
    "WalkSystem",
]

TICK = (
    ControlSystem,
    PathSystem,
    ScriptSystem,  # before the carry, so that a platform which it moves takes its riders along
    WalkSystem,
    FlockSystem,
    KinematicSystem,
    MountSystem,  # after all that aims platforms, so that a rider moves in the same tick as its platform
    CrushSystem,  # once every platform has moved and every way out has been tried
    PhysicsSystem,  # a body's own move comes on top of its carry
    SensorSystem,  # on where everything ended up, and how it got there
    RigidSystem,  # items move nothing else, and need the platforms' whole move
)
"""The built-in systems, in the order of a tick."""
