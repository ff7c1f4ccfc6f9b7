"""Things that carry and push bodies."""

from dataclasses import dataclass, field

from . import _checks
from ._notices import Watched
from ._types import Loose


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
        self._check()

    def _check(self) -> None:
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
        if not 0 <= self._turns <= 3:
            raise ValueError(f"WallFollow._turns must be from 0 to 3, got {self._turns!r}")
