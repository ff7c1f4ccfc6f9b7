"""Keeping items out of the tiles, which pymunk lets them sink into when they are pressed or very fast.

An item is judged by its *core*, the widest circle in its largest piece.
"""

import math
from typing import Final

from mypy_extensions import i64

from ...components._grid import Grid
from ..collision.box import APART, offset
from ..collision.free_rectangle import NOTHING, contents
from ..collision.rays import Ray
from ..collision.spatial_hash import pixel
from ..collision.terrain import SOLIDS, solid_parts
from ..core.numbers import length
from .links import PymunkLink

SUNK: Final = 1.25  # px; an item at rest is in by less, even on the stairs of pixels that stand for a slope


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
    for part in solid_parts(
        grid, pixel(x - least), pixel(y - least), pixel(x + least) + 1, pixel(y + least) + 1
    ):
        dx = x - max(float(part.left), min(x, float(part.right)))
        dy = y - max(float(part.top), min(y, float(part.bottom)))
        distance = length(dx, dy)
        if 0.0 < distance < least:
            least, out_x, out_y = distance, dx / distance, dy / distance
    return out_x, out_y


def _stop_at_walls(grid: Grid, item: PymunkLink, x: float, y: float) -> tuple[float, float]:
    from_x, from_y = item.last_x, item.last_y
    left, top, right, bottom = min(x, from_x), min(y, from_y), max(x, from_x), max(y, from_y)
    if (
        right - left + bottom - top < 256.0
        and contents(grid, pixel(left), pixel(top), pixel(right) + 1, pixel(bottom) + 1) == NOTHING
    ):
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
