"""Things that collide: bodies, platforms, and what the library reports about them."""

import math
from dataclasses import dataclass, field
from typing import Any

from mypy_extensions import mypyc_attr

from . import _checks

# Flags and bit sets are `Any`, because a compiled `bool` refuses 0 and an `int` refuses NumPy's.


@mypyc_attr(acyclic=True)
@dataclass(slots=True, kw_only=True)
class Body:
    """Falls, and collides with tiles, and with boxes where each one's layer meets the other's mask."""

    gravity_scale: float = 1.0
    max_fall_speed: float = math.inf  # px/s at which gravity stops adding speed
    step_height: float = 4.0  # px of rise or drop that it follows for each pixel traveled
    pushable: Any = False  # whether other bodies shove it; platforms always do
    layer: Any = 1
    mask: Any = -1

    def __post_init__(self) -> None:
        _checks.finite("Body.gravity_scale", self.gravity_scale)
        _checks.speed_limit("Body.max_fall_speed", self.max_fall_speed)
        _checks.not_negative("Body.step_height", self.step_height)
        _checks.bits("Body.layer", self.layer)
        _checks.bits("Body.mask", self.mask)


@dataclass(slots=True, kw_only=True)
class Kinematic:
    """A platform: it carries and pushes bodies, and they cannot move it."""

    one_way: Any = False  # only its top is there, and only for what comes from above
    conveyor: float = 0.0  # px/s at which its top moves what stands on it, rightward
    layer: Any = 1
    mask: Any = -1

    def __post_init__(self) -> None:
        _checks.coordinate("Kinematic.conveyor", self.conveyor)
        _checks.bits("Kinematic.layer", self.layer)
        _checks.bits("Kinematic.mask", self.mask)


@dataclass(slots=True)
class WallFollow:
    """A platform that sets off to the right and turns clockwise at each tile in its way."""

    speed: float = 60.0  # px/s
    _turns: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        _checks.positive("WallFollow.speed", self.speed)


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Contacts:
    """What a box touches after the tick, moving or not. Kept by the library."""

    left: bool = False
    right: bool = False
    top: bool = False
    bottom: bool = False
    left_tile: bool = False
    right_tile: bool = False
    top_tile: bool = False
    bottom_tile: bool = False
    left_entity: bool = False
    right_entity: bool = False
    top_entity: bool = False
    bottom_entity: bool = False
    crushed: bool = False
    stuck: bool = False


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Mount:
    """The platform or body under most of a body's feet; `None` on tiles or in the air."""

    parent: int | None = None


@dataclass(slots=True)
class Respawn:
    """Where a crushed body reappears, at rest."""

    x: float
    y: float
    on_fall: Any = field(default=True, kw_only=True)  # also after falling out of the map
    on_hazard: Any = field(default=False, kw_only=True)  # also after touching a hazard tile

    def __post_init__(self) -> None:
        _checks.coordinate("Respawn.x", self.x)
        _checks.coordinate("Respawn.y", self.y)
