"""The built-in systems, and the order of a tick. Name them in `World.add_system` to place your own."""

from .control import ControlSystem
from .crush import CrushSystem
from .flock import FlockSystem
from .kinematic import KinematicSystem
from .mount import MountSystem
from .path import PathSystem
from .physics import PhysicsSystem
from .rigid import RigidSystem
from .sensor import SensorSystem
from .walk import WalkSystem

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

TICK = (
    ControlSystem,
    PathSystem,
    WalkSystem,
    FlockSystem,
    KinematicSystem,
    MountSystem,  # after all that aims platforms, so that a rider moves in the same tick as its platform
    CrushSystem,  # once every platform has moved and every way out has been tried
    PhysicsSystem,  # a body's own move comes on top of its carry
    SensorSystem,  # on where everything ended up, and how it got there
    RigidSystem,  # items move nothing else, and need the platforms' whole move
)
