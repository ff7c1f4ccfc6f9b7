"""The per-item loops of rigid items: noticing users' writes, and showing the solver's results."""

import math
from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from ...components import _checks
from ...components._checks import LIMIT
from ...components.items import REST_TICKS, Grab, Rigid
from ...components.motion import AABB, Position, Vector, Velocity
from ..core.stage import Components

STILL_SPEED: Final = 2.0  # px/s
SLACK: Final = 16.0  # px that an item goes before more tiles are loaded
DEGREES: Final = 57.29577951308232

Motion = tuple[float, float, float, float, float, float]
MakeUp = tuple[float, float, float, float, float, bool, int]


@mypyc_attr(allow_interpreted_subclasses=True)
class PymunkLink:
    """An item's components, and the values on which they and the solver last agreed."""

    def __init__(self, entity: int, components: Components) -> None:
        self.entity = entity
        self.take(components)
        self.forget()

    def take(self, components: dict[type, Any]) -> None:
        self.rigid: Rigid = components[Rigid]
        self.position: Vector = components[Position]
        self.velocity: Vector = components[Velocity]
        self.size: AABB = components[AABB]
        self.grab: Grab | None = components.get(Grab)

    def forget(self) -> None:
        self.shape: Any = None  # the very object that was checked
        self.built_shape: Any = None
        self.built_from: MakeUp = (0.0, 0.0, 0.0, 0.0, 0.0, False, 0)
        self.shown: Motion = (math.inf, 0.0, 0.0, 0.0, 0.0, 0.0)
        self.half_width = self.half_height = self.radius = self.stride = 0.0
        self.core_x = self.core_y = self.core_radius = 0.0  # from its center, unturned: see walls.py
        self.last_x = self.last_y = math.inf  # where its core last was
        self.covered_x = self.covered_y = math.inf  # where the tiles around it were last loaded
        self.moving = False  # whether its shapes have that collision type

    def make_up(self) -> MakeUp:
        return _make_up(self)

    def motion(self) -> Motion:
        return _motion(self)


def _make_up(item: PymunkLink) -> MakeUp:
    rigid, size = item.rigid, item.size
    return (
        size.width,
        size.height,
        rigid.density,
        rigid.friction,
        rigid.bounce,
        rigid._ghost,
        pushed_as(rigid),
    )


def pushed_as(rigid: Rigid) -> int:
    """Return the layers as which bodies meet an item; 0 if they pass through it."""
    return _checks.bits("Rigid.layer", rigid.layer) if rigid.pushable and not rigid._ghost else 0


def _motion(item: PymunkLink) -> Motion:
    position, velocity, rigid = item.position, item.velocity, item.rigid
    return position.x, position.y, velocity.x, velocity.y, rigid.angle, rigid.spin


def is_written(item: PymunkLink) -> bool:
    return (
        item.rigid.shape is not item.shape or _motion(item) != item.shown or _make_up(item) != item.built_from
    )


def show(
    items: dict[int, Any], keys: list[Any], numbers: list[float], tick_rate: float, steps: float
) -> list[tuple[Any, float, float, float, bool]]:
    """Write six numbers a body to the components.

    Return (item, x, y, speed, moving) for those that start, stop, go fast or near unloaded tiles.
    """
    notable: list[tuple[Any, float, float, float, bool]] = []
    for index in range(i64(len(keys))):
        item: PymunkLink | None = items.get(keys[index])
        if item is None:
            continue
        rigid, at = item.rigid, 6 * index
        x, y, spin = numbers[at + 1], numbers[at + 2], numbers[at + 5]
        item.position.x, item.position.y = x - item.half_width, y - item.half_height
        item.velocity.x, item.velocity.y = numbers[at + 3], numbers[at + 4]
        rigid.angle, rigid.spin = numbers[at] * DEGREES, spin * DEGREES
        item.shown = _motion(item)
        speed = abs(item.velocity.x) + abs(item.velocity.y) + abs(spin) * item.radius
        moving = speed > STILL_SPEED or (item.moving and rigid._still < REST_TICKS)
        still = 0 if speed > STILL_SPEED else min(rigid._still + 1, REST_TICKS)
        if still != rigid._still:
            rigid._still = still
        if abs(item.position.x) > LIMIT or abs(item.position.y) > LIMIT:
            _stop_at_the_edge(item)
        travel = speed / tick_rate
        astray = abs(x - item.covered_x) + abs(y - item.covered_y) + travel > SLACK
        if moving != item.moving or astray or travel > item.stride * steps:
            notable.append((item, x, y, speed, moving))
    return notable


def _stop_at_the_edge(item: PymunkLink) -> None:
    """A fall ends where coordinates do, or the world could no longer be saved. This counts as a write."""
    position = item.position
    position.x, position.y = max(-LIMIT, min(position.x, LIMIT)), max(-LIMIT, min(position.y, LIMIT))
    item.velocity.x = item.velocity.y = 0.0
    position._changed()
