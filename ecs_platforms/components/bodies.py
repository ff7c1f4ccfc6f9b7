"""The kinds of box: bodies, platforms, sensors, hazards and zones, and what the library reports of them."""

import math
from dataclasses import dataclass, field
from typing import Any

from mypy_extensions import mypyc_attr

from . import _checks
from ._notices import Linked, Watched
from ._types import Loose


@mypyc_attr(acyclic=True)
@dataclass(slots=True, kw_only=True)
class Body(Watched):
    """Falls, and collides with tiles, and with boxes where each one's layer meets the other's mask."""

    gravity_scale: float = 1.0  # multiplies the world's gravity
    max_fall_speed: float = math.inf  # px/s at which gravity stops adding speed
    step_height: float = 4.0  # px of rise or drop that it follows for each pixel traveled
    pushable: Loose[bool] = False  # whether other bodies shove it; platforms always do
    layer: Loose[int] = 1  # bits that say what it is
    mask: Loose[int] = -1  # the layers that it collides with; -1 is all
    report: Loose[bool] = False  # whether it reports `Collided`
    bounce: float = 0.0  # the share of its speed that a collision gives back
    friction: float = 0.0  # on the ground, it slows by this many times gravity
    upside_down: Loose[bool] = False  # it falls upward, and stands on ceilings

    def __post_init__(self) -> None:
        _checks.share("Body.bounce", self.bounce)
        _checks.amount("Body.friction", self.friction)
        _checks.finite("Body.gravity_scale", self.gravity_scale)
        _checks.speed_limit("Body.max_fall_speed", self.max_fall_speed)
        _checks.not_negative("Body.step_height", self.step_height)
        _checks.bits("Body.layer", self.layer)
        _checks.bits("Body.mask", self.mask)


@mypyc_attr(acyclic=True)
class ContactFlags(Linked):
    """`Contacts` as the engine knows it: its own writes give no notice."""

    left: bool
    right: bool
    top: bool
    bottom: bool
    left_tile: bool
    right_tile: bool
    top_tile: bool
    bottom_tile: bool
    left_entity: bool
    right_entity: bool
    top_entity: bool
    bottom_entity: bool
    crushed: bool
    stuck: bool
    hazard: bool
    _shown: int = -1  # the engine's bits that the flags stand for, unless someone else has written them


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Contacts(ContactFlags):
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
    hazard: bool = field(default=False, kw_only=True)

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        if name[0] != "_":
            flags: ContactFlags = self
            flags._shown = -1
        self._written(name)


@mypyc_attr(acyclic=True)
@dataclass(slots=True)
class Mount(Watched):
    """The platform or body under most of a body's feet; `None` on tiles or in the air."""

    parent: int | None = None


@dataclass(slots=True)
class Respawn(Watched):
    """Where a crushed body reappears, at rest."""

    x: float
    y: float
    on_fall: Loose[bool] = field(default=True, kw_only=True)  # also after falling out of the map
    on_hazard: Loose[bool] = field(default=False, kw_only=True)  # also after touching a hazard

    def __post_init__(self) -> None:
        _checks.coordinate("Respawn.x", self.x)
        _checks.coordinate("Respawn.y", self.y)


@dataclass(slots=True, kw_only=True)
class Kinematic(Watched):
    """A platform: it carries and pushes bodies, and they cannot move it."""

    one_way: Loose[bool] = False  # only its top is there, and only for what comes from above
    conveyor: float = 0.0  # px/s at which its top moves what stands on it, rightward
    layer: Loose[int] = 1  # bits that say what it is
    mask: Loose[int] = -1  # the layers that it collides with; -1 is all
    halt: Loose[bool] = False  # it stops where room runs out, instead of crushing
    bounce: float = 0.0  # the share of its speed that a body gets back from it, at the least
    friction: float = 1.0  # its grip: about 0.1 for ice, and 3 for mud
    spring: float = 0.0  # px/s at which it throws what stands on it
    conveyor_y: float = 0.0  # as `conveyor`, but downward; only in a top-down world

    def __post_init__(self) -> None:
        _checks.share("Kinematic.bounce", self.bounce)
        _checks.amount("Kinematic.friction", self.friction)
        _checks.amount("Kinematic.spring", self.spring)
        _checks.coordinate("Kinematic.conveyor", self.conveyor)
        _checks.coordinate("Kinematic.conveyor_y", self.conveyor_y)
        _checks.bits("Kinematic.layer", self.layer)
        _checks.bits("Kinematic.mask", self.mask)


@dataclass(slots=True)
class FloorBelow:
    """Marks a platform that `Rooms` keeps in the place of a floor that lies in the room below."""


@dataclass(slots=True)
class WallFollow:
    """A platform that sets off to the right and turns clockwise at each tile in its way."""

    speed: float = 60.0  # px/s
    _turns: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        _checks.positive("WallFollow.speed", self.speed)

    def _check_progress(self) -> None:
        _checks.within("WallFollow._turns", self._turns, 0.0, 3.0)


@dataclass(slots=True, kw_only=True)
class Sensor(Watched):
    """A box that stops nothing, and reports who enters and leaves it."""

    mask: Loose[int] = -1  # the layers that it notices
    platforms: Loose[bool] = False  # whether it notices platforms too
    sensors: Loose[bool] = False  # and other sensors
    layer: Loose[int] = 1  # as which such sensors, and queries, see this one
    inside: tuple[int, ...] = field(default=(), init=False)  # who is in it now, in id order

    def __post_init__(self) -> None:
        _checks.bits("Sensor.mask", self.mask)
        _checks.bits("Sensor.layer", self.layer)

    def _check_progress(self) -> None:
        for entity in self.inside:
            if type(entity) is not int or not 0 < entity < _checks.SMALL:
                raise ValueError(f"Sensor.inside must hold entities' ids, got {entity!r}")


@dataclass(slots=True, kw_only=True)
class Hazard(Watched):
    """A box that harms bodies as a hazard tile does, and can move."""

    mask: Loose[int] = -1  # the layers that it harms

    def __post_init__(self) -> None:
        _checks.bits("Hazard.mask", self.mask)


@dataclass(slots=True, kw_only=True)
class Zone(Watched):
    """A box of water, wind or other gravity. It acts on the bodies and the items that are in it."""

    gravity_scale: float = 1.0  # multiplies gravity; below 0, things float up
    drag: float = 0.0  # 1/s: a body loses about two thirds of its speed in 1 / `drag` seconds
    push_x: float = 0.0  # px/s²
    push_y: float = 0.0
    swim: Loose[bool] = False  # whether characters swim in it
    mask: Loose[int] = -1  # the layers that it acts on

    def __post_init__(self) -> None:
        _checks.coordinate("Zone.gravity_scale", self.gravity_scale)
        _checks.amount("Zone.drag", self.drag)
        _checks.coordinate("Zone.push_x", self.push_x)
        _checks.coordinate("Zone.push_y", self.push_y)
        _checks.bits("Zone.mask", self.mask)
