"""Swept, for bodies that are seen from above. They may slip round corners, so fewer routes are certain."""

from mypy_extensions import i64

from ...components.bodies import Body
from ...components.characters import Character
from ..collision.space import Space
from ..core.numbers import magnitude
from .lines import cuts
from .survey import Breach, Extent, Sighting, has_floors, solids


def judge_from_above(space: Space, body: Sighting, end: Sighting, near: list[Sighting]) -> list[Breach]:
    """Judge a body that no other body can have got in the way of, but by standing there."""
    dx, dy = end.rect.left - body.rect.left, end.rect.top - body.rect.top
    area = body.rect.joined(end.rect).grown(1)
    as_fast = abs(float(dx) - end.vx - body.drift_x) <= 1.0 and abs(float(dy) - end.vy - body.drift_y) <= 1.0
    if not near and not as_fast and not has_floors(space, area):
        detail = f"in the open it moved {int(dx), int(dy)}, though its velocity makes {end.vx, end.vy}"
        return [Breach("Swept", [body.id], detail)]
    if body.in_zone:
        return []  # which has changed its velocity since it was noted
    owners = [one for one in near if one.blocks(body)]
    obstacles = [one.rect for one in owners] + solids(space, area)
    vx, vy, slip = body.vx + body.drift_x, body.vy + body.drift_y, _slip_of(space, body.id)
    unchecked = as_fast and end.vx == body.vx and end.vy == body.vy
    # Sidesteps come out of its move, so this is as far as it can have gone out of its way.
    detour = i64((abs(vx) + abs(vy) + 2.0 - float(magnitude(dx) + magnitude(dy))) / 2.0)
    for index, rect in enumerate(obstacles):
        through = (vx == 0.0 or vy == 0.0) and _ran_through(
            body.rect, end.rect, vy == 0.0, rect, obstacles, slip
        )
        if not through and cuts(body.rect, dx, dy, rect):
            alone = slip == 0 or len(obstacles) == 1
            through = (unchecked and alone and cuts(body.rect, dx, dy, rect, slip)) or any(
                _is_walled_off(body.rect, end.rect, across, rect, obstacles, detour)
                for across in (True, False)
            )
        if through:
            owner = [one.id for one in owners[index : index + 1]]
            what = f"entity {owner[0]}" if owner else f"a tile at {rect.corner()}"
            detail = f"going from {body.rect.corner()} to {end.rect.corner()}, it passed through {what}"
            return [Breach("Swept", [body.id, *owner], detail)]
    return []


def _slip_of(space: Space, entity: int) -> i64:
    parts = space.entities[entity]
    reach: float = parts[Character].corner_correction if Character in parts else parts[Body].step_height
    return i64(reach)


def _span(rect: Extent, across: bool) -> tuple[int, int]:
    return (int(rect.left), int(rect.right)) if across else (int(rect.top), int(rect.bottom))


def _ran_through(
    start: Extent, end: Extent, across: bool, wall: Extent, obstacles: list[Extent], slip: i64
) -> bool:
    """Whether the first thing in the way of a straight move was too wide to slip round, and it went on."""
    (low, high), (wall_low, wall_high) = _span(start, not across), _span(wall, not across)
    if min(high - wall_low, wall_high - low) <= int(slip):
        return False
    (back, front), (near, far) = _span(start, across), _span(wall, across)
    went = _span(end, across)[0] - back
    room = near - front if went > 0 else back - far
    if not 0 <= room < abs(went) or _span(end, not across)[0] != low:
        return False
    room = room if went > 0 else -room
    approach = start.joined(start.moved(room, 0) if across else start.moved(0, room))
    return not any(one.overlaps(approach) for one in obstacles)


def _is_walled_off(
    start: Extent, end: Extent, across: bool, wall: Extent, obstacles: list[Extent], detour: i64
) -> bool:
    """Whether a move crossed a line on which there was no gap for it, as far out as it can have gone."""
    (back, front), line = _span(start, across), _span(wall, across)[0]
    if not min(back, _span(end, across)[0]) <= line <= max(back, _span(end, across)[0]):
        return False
    low, high = _span(start, not across)
    breadth = high - low
    free, last = _span(start.joined(end).grown(detour), not across)
    blocking = [
        one
        for one in obstacles
        if _span(one, across)[0] < line + front - back and line < _span(one, across)[1]
    ]
    for first, past in sorted([_span(one, not across) for one in blocking]):
        if first < free + breadth:
            free = max(free, past)
    return free + breadth > last
