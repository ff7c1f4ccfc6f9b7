"""Finding what each reporting body has begun to touch, and how hard it hit.

Only moves count. So what it touches is noted in silence before each stage that moves things, and compared
afterward.
"""

from typing import Final

from mypy_extensions import i64

from ..core.roster import BY_ID
from .box import APART, ENTITY, TILE, TILES, Box, collide, is_flush, side
from .box_parts import Things, Touches
from .contacts import sides_touched, update_contacts
from .impacts import cells_met, report, speed_along
from .space import Space, blocks

ENTITIES: Final[i64] = ENTITY * TILES


def before_moves(space: Space) -> None:
    """Note in silence what each reporting body touches now."""
    if space.reports.wanted:
        outdated, space.reports.outdated = space.reports.outdated, []
        for body in outdated + stale_boxes(space):
            touches = body.touches
            if touches is not None and not body.gone and _may_differ(space, body, touches):
                _list_touched(space, body, touches.known)
                touches.outdated, touches.x, touches.y = False, body.x, body.y


def after_moves(space: Space, moved: list[Box] | None = None) -> None:
    """Report the new touches of the bodies that are awake, or only of those that have `moved`."""
    if space.reports.wanted:
        for body in space.agenda.bodies.ordered() if moved is None else moved:
            touches = body.touches
            if touches is not None and not body.gone and _may_differ(space, body, touches):
                _compare(space, body, touches)


def stale_boxes(space: Space) -> list[Box]:
    return space.agenda.stale[: space.agenda.stale_count]


def finish_moves(space: Space) -> None:
    """After moves that were no body's own: bring contacts up to date, and deliver the collisions."""
    update_contacts(space)
    deliver_reports(space)


def deliver_reports(space: Space) -> None:
    events = space.reports.events
    if len(events) > 0:
        events.sort(key=BY_ID)
        space.events += events
        events.clear()


def is_current(space: Space, body: Box) -> bool:
    """Whether a body's `Touches` are right, or known to need another look."""
    touches = body.touches
    if touches is None or _may_differ(space, body, touches):
        return True
    _list_touched(space, body, space.reports.spare)
    return touches.known.equals(space.reports.spare)


def _may_differ(space: Space, body: Box, touches: Touches) -> bool:
    if touches.outdated or body.stale:
        return True
    if body.touch & TILES == 0:
        return False
    # It has not gone stale, so at most it has slid along whole cells.
    across = _changes_cells(touches.x, body.x, body.width, space.grid.tile_width)
    return across or _changes_cells(touches.y, body.y, body.height, space.grid.tile_height)


def _changes_cells(old: i64, new: i64, size: i64, tile: i64) -> bool:
    return old != new and (old // tile != new // tile or (old + size - 1) // tile != (new + size - 1) // tile)


def _compare(space: Space, body: Box, touches: Touches) -> None:
    reports, now = space.reports, space.reports.spare
    _list_touched(space, body, now)
    if not now.equals(touches.known):
        for index in range(now.count):
            key, way = now.key(index), now.way(index)
            if touches.is_news(key, reports.round):
                report(space, body, key, way, _closing_speed(body, space.box_of(int(key)), way))
        touches.remember(reports.round)
        touches.known, reports.spare = now, touches.known
    touches.outdated, touches.x, touches.y = False, body.x, body.y


def _list_touched(space: Space, body: Box, found: Things) -> None:
    """List each box and cell that counts in a body's contacts."""
    found.count = 0
    touch = sides_touched(space, body) if body.stale else body.touch
    for turn in range(i64(4) * i64(touch & TILES != 0)):
        way = (body.down & 3) ^ turn  # the feet first, so that a slope counts as ground
        if touch & (TILE << way):
            for cell in cells_met(space, body, way):
                found.add(-1 - cell, way)
    if touch & ENTITIES:
        floors = space.floors_touched(body)
        for other in body.near:
            way = side(body, other, 0, 0)
            if way != APART and blocks(other, body, way, floors):
                found.add(other.entity, way)


def _closing_speed(box: Box, other: Box | None, way: i64) -> float:
    """Return how fast a body and the box or tile that is along `way` from it come together."""
    if other is None:
        return _pace(box, way)
    return max(_pace(box, way) - speed_along(other, way), _pace(other, way ^ 1) - speed_along(box, way ^ 1))


def _pace(box: Box, way: i64) -> float:
    """Return a box's speed along `way`, or that of what pushes it from behind."""
    speed = speed_along(box, way)
    if not box.is_body or not _has_box_behind(box, way):
        return speed
    row, members = [(box, box.pushable)], {int(box.entity)}
    for front, pushable in row:  # grows as it goes
        for other in front.near:
            if is_flush(other, front, way) and collide(other, front) and int(other.entity) not in members:
                if pushable if other.is_body else not other.one_way:
                    speed = max(speed, speed_along(other, way))
                if other.is_body:
                    members.add(int(other.entity))
                    row.append((other, pushable and other.pushable))
    return speed


def _has_box_behind(box: Box, way: i64) -> bool:
    for other in box.near:  # noqa: SIM110 - a generator would cost an allocation
        if is_flush(other, box, way):
            return True
    return False
