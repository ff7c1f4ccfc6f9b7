"""What a walker's body meets: a throw, something in its way, and a gap that is too narrow.

A body walks by itself while its way is clear, and then joins the crowd for the rest of the walk.
"""

from typing import Final

from mypy_extensions import i64

from ...components.characters import Character
from ..collision.box import Box, collide, overlaps, swept
from ..collision.space import Space
from ..collision.terrain import solid_parts
from ..core.numbers import entry_time, length, magnitude, nearest
from .itinerary import cell_under, center_of
from .walker import Walker

BRAKING: Final = 900.0  # px/s² at which a plain body gets back on its feet, as a friction of 1 would
STRONGEST_DRIFT: Final = 0.9  # of its speed; against more it might creep for ever, so its patience counts


def is_thrown(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body goes by its velocity in this tick, as that is faster than its walk. If so, it brakes."""
    if space.old_rules is not None:
        return False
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


def feel_ground(space: Space, walker: Walker, box: Box) -> bool:
    """Note the drift of a belt or a raft that a body can walk against. Return whether it is swept away."""
    x, y, raft = box.belt, box.belt_y, box.parent
    if raft is not None:
        x, y = x + raft.true_vx, y + raft.true_vy
    walker.drift_x = walker.drift_y = 0.0
    if space.old_rules is not None:
        return False
    if x != 0.0 or y != 0.0:
        if not box.top_down or length(x, y) > walker.walk.speed * STRONGEST_DRIFT:
            return True
        walker.drift_x, walker.drift_y = x, y
    box.move.braced = space.reports.round  # also for a belt that this step takes it onto
    return False


def has_company(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a box is in the way of the coming step, or another walker is about to be."""
    grid = space.grid
    # On a long leg it looks only as far as a step would take it.
    share = min(
        float(max(grid.tile_width, grid.tile_height)) * 1.5 / max(walker.length - walker.route.along, 1.0),
        1.0,
    )
    dx = nearest((walker.to_x - walker.route.x) * share)
    dy = nearest((walker.to_y - walker.route.y) * share)
    left, top, right, bottom = swept(box, dx, dy)
    across, down = grid.tile_width, grid.tile_height
    space.broad.cover(box, left - across, top - down, right + across, bottom + down)
    for other in box.near:
        if other.one_way or other.parent is box or not collide(box, other):
            continue
        if walker.chases and other.entity == walker.walk.goal:
            continue
        if other.is_body and other.driven:
            ahead = (2 * (other.x - box.x) + other.width - box.width) * dx
            ahead += (2 * (other.y - box.y) + other.height - box.height) * dy
            if ahead > 0 and overlaps(other, left - across, top - down, right + across, bottom + down):
                return True
        elif not other.pushable and _time_to_meet(box, box.x, box.y, dx, dy, other) < 1.0:
            return True
    return False


def _time_to_meet(box: Box, x: i64, y: i64, dx: i64, dy: i64, other: Box) -> float:
    """Return the share of a move from (x, y) after which a box would run into another."""
    left, top = float(other.x - x - box.width), float(other.y - y - box.height)
    right, bottom = float(other.x + other.width - x), float(other.y + other.height - y)
    return entry_time(0.0, 0.0, float(dx), float(dy), left, top, right, bottom)


def can_close_in(space: Space, walker: Walker, box: Box, center_x: float, center_y: float) -> bool:
    """Whether a chaser that is beside its quarry would touch it before any other box."""
    quarry = walker.quarry
    if quarry is None:
        return False
    to_x, to_y = center_of(space.grid, walker.walk.size, quarry.cell)
    x, y = nearest(center_x - walker.half_width()), nearest(center_y - walker.half_height())
    dx, dy = nearest(to_x - center_x), nearest(to_y - center_y)
    left, top = x + min(dx, i64(0)), y + min(dy, i64(0))
    caught, blocked = 1.0, 1.0
    for other in space.broad.boxes_in(
        left, top, left + box.width + magnitude(dx), top + box.height + magnitude(dy)
    ):
        if other.entity == walker.walk.goal:
            caught = min(caught, _time_to_meet(box, x, y, dx, dy, other))
        elif not (other.one_way or other.pushable) and collide(box, other):
            blocked = min(blocked, _time_to_meet(box, x, y, dx, dy, other))
    return caught <= blocked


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
    if quarry is None or not quarry.is_beside(cell_under(grid, walker.route, float(span)), span):
        return False
    return can_close_in(
        space, walker, box, box.synced_x + walker.half_width(), box.synced_y + walker.half_height()
    )


def fits_route(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body clears the tiles at each of its cells."""
    for cell in walker.route.cells if is_large(space, walker, box) else ():
        x, y = center_of(space.grid, walker.walk.size, cell)
        left, top = nearest(x - walker.half_width()), nearest(y - walker.half_height())
        if len(solid_parts(space.grid, left, top, left + box.width, top + box.height)) > 0:
            return False
    return True
