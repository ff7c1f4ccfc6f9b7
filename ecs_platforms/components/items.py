"""Items that tumble, and holding them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from . import _checks
from ._notices import Watched
from ._outlines import plain_shape
from ._types import Loose

REST_TICKS: Final = 20  # longer than a thrown or rocking item pauses at its turning point


@dataclass(slots=True)
class Rigid(Watched):
    """An item with mass, turned by `angle` about the center of its `AABB`. All fields may be written."""

    angle: float = field(default=0.0, kw_only=True)  # degrees clockwise
    spin: float = field(default=0.0, kw_only=True)  # degrees a second
    # "box", "circle", or points in the box's unit square.
    shape: Loose[str | Sequence[Sequence[float]]] = field(default="box", kw_only=True)
    density: float = field(default=1.0, kw_only=True)  # mass for each square pixel
    friction: float = field(default=0.8, kw_only=True)
    bounce: float = field(default=0.0, kw_only=True)  # the share of its speed that it keeps
    pushable: Loose[bool] = field(default=False, kw_only=True)  # whether bodies hit and push it
    layer: Loose[int] = field(default=1, kw_only=True)  # as which sensors, queries and bodies see it

    _still: int = field(default=0, init=False, repr=False)  # ticks, up to REST_TICKS
    _ghost: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()

    @property
    def resting(self) -> bool:
        """Whether it has lain still for a while. A ghost never rests."""
        return self._still >= REST_TICKS

    @property
    def ghost(self) -> bool:
        """Whether the pile ignores it: it is held, or was let go and is not yet clear."""
        return self._ghost

    def _check(self) -> None:
        _checks.finite("Rigid.angle", self.angle)
        _checks.coordinate("Rigid.spin", self.spin)
        _within("Rigid.density", self.density, 1e-6, 1e6)
        _within("Rigid.friction", self.friction, 0.0, 100.0)
        _within("Rigid.bounce", self.bounce, 0.0, 1.0)
        _checks.bits("Rigid.layer", self.layer)
        shape = plain_shape(self.shape)
        if not isinstance(self.shape, (str, tuple)) or shape != self.shape:
            self.shape = shape


@dataclass(slots=True)
class Grab(Watched):
    """Holds a `Rigid` and pulls its center to this point. Removing it drops the item."""

    x: float
    y: float
    # Degrees to turn it to, as far as there is room.
    angle: Loose[float | None] = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        self._check()

    def _check(self) -> None:
        _checks.coordinate("Grab.x", self.x)
        _checks.coordinate("Grab.y", self.y)
        if self.angle is not None:
            _checks.finite("Grab.angle", self.angle)


def _within(name: str, value: float, least: float, most: float) -> None:
    if not least <= _checks.number(name, value) <= most:
        raise ValueError(f"{name} must be from {least:g} to {most:g}, got {value!r}")
