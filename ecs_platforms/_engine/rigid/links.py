"""The per-item loops: noticing users' writes, showing the solver's results, and keeping items out of tiles.

pymunk lets items sink into tiles when they are pressed or very fast. For that an item is judged by its
*core*, the widest circle in its largest piece.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components import _checks
from ...components._checks import LIMIT
from ...components._grid import NOTHING, Grid
from ...components._numbers import length
from ...components.items import REST_TICKS, Grab, Rigid
from ...components.motion import AABB, Position, Vector, Velocity
from ..collision.box import APART, offset
from ..collision.rays import Ray
from ..collision.spatial_hash import pixel
from ..collision.terrain import SOLIDS, contents, solid_parts
from ..core.stage import Components

STILL_SPEED: Final = 2.0  # px/s
SLACK: Final = 16.0  # px that an item goes before more tiles are loaded
DEGREES: Final = 57.29577951308232

Motion = tuple[float, float, float, float, float, float]
Starts = dict[int, tuple[float, float]]  # where the boxes that push items began this tick
ItemBuild = tuple[float, float, float, float, float, bool, int]

SUNK: Final = 1.25  # px; an item at rest is in by less, even on the stairs of pixels that stand for a slope


@mypyc_attr(allow_interpreted_subclasses=True)
class PymunkLink:
    """An item's components, and the values on which they and the solver last agreed."""

    def __init__(self, entity: int, components: Components) -> None:
        self.entity = entity
        self.take(components)
        self.forget()

    def take(self, components: Components) -> None:
        self.rigid: Rigid = components[Rigid]
        self.position: Vector = components[Position]
        self.velocity: Vector = components[Velocity]
        self.size: AABB = components[AABB]
        self.grab: Grab | None = components.get(Grab)

    def forget(self) -> None:
        self.shape: Any = None  # the very object that was checked
        self.built_shape: Any = None
        self.built_from: ItemBuild = (0.0, 0.0, 0.0, 0.0, 0.0, False, 0)
        self.shown: Motion = (math.inf, 0.0, 0.0, 0.0, 0.0, 0.0)
        self.half_width = self.half_height = self.radius = self.stride = 0.0
        self.core_x = self.core_y = self.core_radius = 0.0  # from its center, unturned
        self.last_x = self.last_y = math.inf  # where its core last was
        self.covered_x = self.covered_y = math.inf  # where the tiles around it were last loaded
        self.moving = False  # whether its shapes have that collision type


@final
class Influence:
    """What acts on one item in one tick, beyond the world's gravity."""

    def __init__(self, item: PymunkLink) -> None:
        self.item: Final = item
        self.push_x = 0.0  # px/s²
        self.push_y = 0.0
        self.drag = 0.0
        self.carry_x = 0.0  # px
        self.carry_y = 0.0


def build_of(item: PymunkLink) -> ItemBuild:
    """Return all but its outline that an item's shapes are built from."""
    rigid, size, layers = item.rigid, item.size, pushed_as(item.rigid)
    return size.width, size.height, rigid.density, rigid.friction, rigid.bounce, rigid._ghost, layers


def pushed_as(rigid: Rigid) -> int:
    """Return the layers as which bodies meet an item; 0 if they pass through it."""
    return _checks.bits("Rigid.layer", rigid.layer) if rigid.pushable and not rigid._ghost else 0


def motion_of(item: PymunkLink) -> Motion:
    position, velocity, rigid = item.position, item.velocity, item.rigid
    return position.x, position.y, velocity.x, velocity.y, rigid.angle, rigid.spin


def is_written(item: PymunkLink) -> bool:
    reshaped = item.rigid.shape is not item.shape
    return reshaped or motion_of(item) != item.shown or build_of(item) != item.built_from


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
        item.shown = motion_of(item)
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


def core_of(item: PymunkLink) -> tuple[float, float]:
    x, y = item.position.x + item.half_width, item.position.y + item.half_height
    if item.core_x == 0.0 and item.core_y == 0.0:
        return x, y
    angle = math.radians(item.rigid.angle)
    cos, sin = math.cos(angle), math.sin(angle)
    return x + item.core_x * cos - item.core_y * sin, y + item.core_x * sin + item.core_y * cos


def keep_out(grid: Grid, items: dict[int, PymunkLink]) -> list[tuple[PymunkLink, float, float]]:
    """Put back each item whose core has entered a tile. Return those that are sunk, with their ways out."""
    sunk: list[tuple[PymunkLink, float, float]] = []
    for item in items.values():
        x, y = core_of(item)
        if abs(x - item.last_x) + abs(y - item.last_y) > 0.05:
            x, y = _stop_at_walls(grid, item, x, y)
            item.last_x, item.last_y = x, y
            out_x, out_y = way_out(grid, item)
            if out_x != 0.0 or out_y != 0.0:
                sunk.append((item, out_x, out_y))
    return sunk


def way_out(grid: Grid, item: PymunkLink) -> tuple[float, float]:
    """Return the direction out of the tile that an item is sunk in, or (0, 0)."""
    x, y, least = item.last_x, item.last_y, item.core_radius - SUNK
    out_x = out_y = 0.0
    left, top, right, bottom = pixel(x - least), pixel(y - least), pixel(x + least), pixel(y + least)
    for part in solid_parts(grid, left, top, right + 1, bottom + 1):
        dx = x - max(float(part.left), min(x, float(part.right)))
        dy = y - max(float(part.top), min(y, float(part.bottom)))
        distance = length(dx, dy)
        if 0.0 < distance < least:
            least, out_x, out_y = distance, dx / distance, dy / distance
    return out_x, out_y


def _stop_at_walls(grid: Grid, item: PymunkLink, x: float, y: float) -> tuple[float, float]:
    from_x, from_y = item.last_x, item.last_y
    left, top, right, bottom = min(x, from_x), min(y, from_y), max(x, from_x), max(y, from_y)
    short = right - left + bottom - top < 256.0
    if short and contents(grid, pixel(left), pixel(top), pixel(right) + 1, pixel(bottom) + 1) == NOTHING:
        return x, y
    ray = Ray(grid, from_x, from_y, x - from_x, y - from_y)
    ray.floors = SOLIDS
    ray.cast_at_tiles()
    hit = ray.first
    if hit is None or hit.way == APART or not (item.core_radius >= 1.0 or grid.cells[hit.cell].full):
        return x, y  # one that was put inside a tile is on its way out
    share = max(hit.time - item.core_radius / length(ray.dx, ray.dy), 0.0)
    to_x, to_y = from_x + ray.dx * share, from_y + ray.dy * share
    item.position.x += to_x - x
    item.position.y += to_y - y
    across, down = offset(hit.way, i64(1))
    velocity = item.velocity
    lost = max(velocity.x * float(across) + velocity.y * float(down), 0.0) * (1.0 + item.rigid.bounce)
    velocity.x -= lost * float(across)
    velocity.y -= lost * float(down)
    item.position._changed()  # which the solver takes as a write
    return to_x, to_y
