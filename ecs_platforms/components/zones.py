"""Places where bodies move differently."""

from dataclasses import dataclass

from . import _checks
from ._notices import Watched
from ._types import Loose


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
        self._check()

    def _check(self) -> None:
        _checks.coordinate("Zone.gravity_scale", self.gravity_scale)
        _checks.amount("Zone.drag", self.drag)
        _checks.coordinate("Zone.push_x", self.push_x)
        _checks.coordinate("Zone.push_y", self.push_y)
        _checks.bits("Zone.mask", self.mask)
