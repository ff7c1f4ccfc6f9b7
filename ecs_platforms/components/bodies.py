"""Things that fall and collide, and what the library reports about them."""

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
