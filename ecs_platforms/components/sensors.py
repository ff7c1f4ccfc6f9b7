"""Boxes that report, or harm, what enters them."""

from dataclasses import dataclass, field

from . import _checks
from ._notices import Watched
from ._types import Loose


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
