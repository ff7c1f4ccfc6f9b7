"""A walker's body: moving it, and what it meets, such as a throw, a belt, traffic or a narrow gap.

A body walks by itself while its way is clear, and then joins the crowd for the rest of the walk.
"""

from typing import Final

from mypy_extensions import i64

from ...components._numbers import entry_time, length, magnitude, nearest, share
from ...components.characters import Character
from ..collision.box import CRUSHED, STUCK, Box, collide, overlaps, swept, way_across, way_down
from ..collision.push_group import SHOVE, WALK, PushGroup
from ..collision.space import ALONE, Space, slices_for
from ..collision.terrain import SOLIDS, solid_parts
from ..collision.unobstructed import move_unobstructed
from .routing import cell_under, center_of
from .walker import Walker

_BRAKING: Final = 900.0  # px/s² at which a plain body gets back on its feet, as a friction of 1 would
_STRONGEST_DRIFT: Final = 0.9  # of its speed; against more it might creep for ever, so its patience counts


def shove_body(group: PushGroup, box: Box, dx: i64, dy: i64) -> bool:
    """Move a lone walker's body, and whatever that can push. Return whether it went all the way."""
    if not _take_over(box):
        return False
    box.put(box.x, box.y)  # its walk has a fraction of its own
    goal_x, goal_y = box.x + dx, box.y + dy
    box.grounded = False  # what touches its lower side is a wall, not ground to follow
    box.mark_stale()
    slices = slices_for(dx, dy)
    y_first = box.top_down and magnitude(dy) > magnitude(dx)
    for part in range(slices):
        if y_first:
            group.move(box, way_down(dy), magnitude(share(dy, part, slices)), SHOVE)
        if dx != 0:
            group.move(box, way_across(dx), magnitude(share(dx, part, slices)), SHOVE)
        if dy != 0 and not y_first:
            group.move(box, way_down(dy), magnitude(share(dy, part, slices)), SHOVE)
    return box.x == goal_x and box.y == goal_y


def slide_body(group: PushGroup, box: Box, x: float, y: float) -> bool:
    """Move a body of the crowd, which pushes nothing, to a whole pixel. Return whether it got there."""
    if not _take_over(box):
        return False
    box.position.x, box.position.y = box.synced_x, box.synced_y  # its walk has a fraction of its own
    across, down = x - box.synced_x, y - box.synced_y
    if len(box.riders) == 0 and not box.grounded and move_unobstructed(group.space, box, across, down):
        return True
    # All that lies between the two places is the walker's, so the order of the axes does not matter.
    dx, dy = i64(across), i64(down)
    went_across = _slide(group, box, way_across(dx), magnitude(dx))
    return went_across and _slide(group, box, way_down(dy), magnitude(dy))


def _take_over(box: Box) -> bool:
    """Stop a body's own motion, and return whether it can be moved."""
    box.wake()
    box.velocity.x = box.velocity.y = 0.0
    return box.touch & (CRUSHED | STUCK) == 0


def _slide(group: PushGroup, box: Box, way: i64, distance: i64) -> bool:
    if distance == 0:
        return True
    if len(box.riders) > 0:
        box.grounded = False
        box.mark_stale()
        return group.move(box, way, distance, WALK) == distance
    free = group.space.room(box, way, distance, SOLIDS, ALONE)
    if free > 0:
        group.space.shift(box, way, free)
    return free == distance


def is_thrown(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body goes by its velocity in this tick, as that is faster than its walk. If so, it brakes."""
    if space.old_rules is not None:
        return False
    velocity, braking = box.velocity, _BRAKING
    if box.steered:
        character: Character = space.entities[int(box.entity)][Character]
        if len(character._move) > 0:
            return True
        braking = character.run_speed / max(character.time_to_run, 1e-9) or _BRAKING
    if velocity.x == 0.0 and velocity.y == 0.0:
        return False
    speed = length(velocity.x, velocity.y)
    slower = speed - braking / space.tick_rate
    if slower <= walker.walk.speed:
        return False
    velocity.x, velocity.y = velocity.x * slower / speed, velocity.y * slower / speed
    return True


def read_drift(space: Space, walker: Walker, box: Box) -> bool:
    """Note the drift of a belt or a raft that a body can walk against. Return whether it is swept away."""
    x, y, raft = box.belt, box.belt_y, box.parent
    if raft is not None:
        x, y = x + raft.true_vx, y + raft.true_vy
    walker.drift_x = walker.drift_y = 0.0
    if space.old_rules is not None:
        return False
    if x != 0.0 or y != 0.0:
        if not box.top_down or length(x, y) > walker.walk.speed * _STRONGEST_DRIFT:
            return True
        walker.drift_x, walker.drift_y = x, y
    box.move.braced = space.reports.round  # also for a belt that this step takes it onto
    return False


def meets_traffic(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a box is in the way of the coming step, or another walker is about to be."""
    # A large body would take more room in the crowd than it needs, so it waits until it is held up.
    if not box.is_body or space.old_rules is not None or _is_large(space, walker, box):
        return False
    route, across, down = walker.route, space.grid.tile_width, space.grid.tile_height
    # On a long leg it looks only as far as a step would take it.
    part = min(float(max(across, down)) * 1.5 / max(walker.length - route.along, 1.0), 1.0)
    dx, dy = nearest((walker.to_x - route.x) * part), nearest((walker.to_y - route.y) * part)
    left, top, right, bottom = swept(box, dx, dy)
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
    """Whether a chaser that is beside its target would touch it before any other box."""
    target = walker.target
    if target is None:
        return False
    to_x, to_y = center_of(space.grid, walker.walk.size, target.cell)
    x, y = nearest(center_x - walker.half_x), nearest(center_y - walker.half_y)
    dx, dy = nearest(to_x - center_x), nearest(to_y - center_y)
    left, top = x + min(dx, i64(0)), y + min(dy, i64(0))
    right, bottom = left + box.width + magnitude(dx), top + box.height + magnitude(dy)
    caught, blocked = 1.0, 1.0
    for other in space.broad.boxes_in(left, top, right, bottom):
        if other.entity == walker.walk.goal:
            caught = min(caught, _time_to_meet(box, x, y, dx, dy, other))
        elif not (other.one_way or other.pushable) and collide(box, other):
            blocked = min(blocked, _time_to_meet(box, x, y, dx, dy, other))
    return caught <= blocked


def _is_large(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body is larger than the cells that its route allows for."""
    size = i64(walker.walk.size)
    return box.width > size * space.grid.tile_width or box.height > size * space.grid.tile_height


def is_beside_target(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a chaser has come as near as the crowd would bring it."""
    grid, target = space.grid, walker.target
    columns, rows = -(-box.width // grid.tile_width), -(-box.height // grid.tile_height)
    span = max(i64(walker.walk.size), max(columns, rows))
    if target is None or not target.is_beside(cell_under(grid, walker.route, float(span)), span):
        return False
    return can_close_in(space, walker, box, box.synced_x + walker.half_x, box.synced_y + walker.half_y)


def fits_route(space: Space, walker: Walker, box: Box) -> bool:
    """Whether a body clears the tiles at each of its cells."""
    for cell in walker.route.cells if _is_large(space, walker, box) else ():
        x, y = center_of(space.grid, walker.walk.size, cell)
        left, top = nearest(x - walker.half_x), nearest(y - walker.half_y)
        if len(solid_parts(space.grid, left, top, left + box.width, top + box.height)) > 0:
            return False
    return True
