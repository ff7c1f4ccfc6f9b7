"""What a walker's body meets: a throw, something in its way, and a gap that is too narrow.

A body walks by itself while its way is clear, and then joins the crowd for the rest of the walk.
"""

from typing import Final

from mypy_extensions import i64

from ...components.characters import Character
from ..collision.box import Box, collide, overlaps, swept
from ..collision.space import Space
from ..collision.terrain import solid_parts
from ..core.geometry import entry_time
from ..core.numbers import length, nearest
from .itinerary import cell_under
from .legs import center_of
from .placed import Walker

BRAKING: Final = 900.0  # px/s² at which a plain body gets back on its feet, as a friction of 1 would


def is_thrown(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body goes by its velocity in this tick, as that is faster than its walk. If so, it brakes."""
    velocity, braking = box.velocity, BRAKING
    if box.steered:
        character: Character = space.entities[int(box.entity)][Character]
        if len(character._move) > 0:
            return True
        braking = character.run_speed / max(character.time_to_run, 1e-9) or BRAKING
    if velocity.x == 0.0 and velocity.y == 0.0:
        return False
    speed = length(velocity.x, velocity.y)
    slower = speed - braking / space.tick_rate
    if slower <= walker.walk.speed:
        return False
    velocity.x, velocity.y = velocity.x * slower / speed, velocity.y * slower / speed
    return True


def has_company(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a box is in the way of the coming step, or another walker is about to be."""
    grid = space.grid
    # On a long leg it looks only as far as a step would take it.
    share = min(
        float(max(grid.tile_width, grid.tile_height)) * 1.5 / max(walker.length - walker.walk._along, 1.0),
        1.0,
    )
    dx = nearest((walker.to_x - walker.walk._x) * share)
    dy = nearest((walker.to_y - walker.walk._y) * share)
    left, top, right, bottom = swept(box, dx, dy)
    across, down = grid.tile_width, grid.tile_height
    space.broad.cover(box, left - across, top - down, right + across, bottom + down)
    for other in box.near:
        if other.one_way or other.parent is box or not collide(box, other):
            continue
        if walker.chases and other.entity == walker.walk.goal:
            continue
        if other.is_body and other.driven:
            if overlaps(other, left - across, top - down, right + across, bottom + down):
                return True
        elif not other.pushable and _runs_into(box, dx, dy, other):
            return True
    return False


def _runs_into(box: Box, dx: i64, dy: i64, other: Box) -> bool:
    left, top = float(other.x - box.x - box.width), float(other.y - box.y - box.height)
    right, bottom = float(other.x + other.width - box.x), float(other.y + other.height - box.y)
    return entry_time(0.0, 0.0, float(dx), float(dy), left, top, right, bottom) < 1.0


def is_large(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body is larger than the cells that its route allows for."""
    size = i64(walker.walk.size)
    return box.width > size * space.grid.tile_width or box.height > size * space.grid.tile_height


def is_beside_quarry(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a chaser has come as near as the crowd would bring it."""
    grid, quarry = space.grid, walker.quarry
    span = max(
        i64(walker.walk.size), max(-(-box.width // grid.tile_width), -(-box.height // grid.tile_height))
    )
    return quarry is not None and quarry.is_beside(cell_under(grid, walker.walk, float(span)), span)


def fits_route(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body clears the tiles at each of its cells."""
    for cell in walker.walk._cells if is_large(space, walker, box) else ():
        x, y = center_of(space.grid, walker.walk.size, cell)
        left, top = nearest(x - walker.half_width()), nearest(y - walker.half_height())
        if len(solid_parts(space.grid, left, top, left + box.width, top + box.height)) > 0:
            return False
    return True
