"""Apart and Crushed."""

from typing import Any

from mypy_extensions import i64

from ...components import _checks
from ...components.events import Crushed, Event
from ..collision.box import Press, in_line, offset
from ..collision.space import Space
from ..collision.spatial_hash import pixel
from .survey import Breach, Extent, Index, Survey, solids, take_survey


def apart(space: Space) -> list[Breach]:
    found = []
    things, index = take_survey(space), Index()
    for box in space.platforms.items + space.bodies.items:
        thing, (x, y) = things[int(box.entity)], box.written_pixel()  # where users see it
        thing.rect = thing.rect.moved(pixel(x) - box.x, pixel(y) - box.y)
        if box.proxy.home is None:  # the engine has yet to read it
            own: Any = box.body if box.is_body else box.kinematic
            thing.layer, thing.mask = _checks.bits("layer", own.layer), _checks.bits("mask", own.mask)
            thing.one_way = bool(box.kinematic.one_way)
        index.add(thing, thing.rect)
    for entity, body in things.items():
        if not body.is_body or body.excused:
            continue
        if solids(space, body.rect):
            found.append(Breach("Apart", [entity], f"the body at {body.rect.corner()} is in a solid tile"))
        for other in index.within(body.rect):
            if other != entity and things[other].blocks(body) and not things[other].excused:
                found.append(Breach("Apart", [entity, other], f"they overlap at {body.rect.corner()}"))
    return found


def crushed(space: Space, before: Survey, events: list[Event]) -> list[Breach]:
    """Each crush is reported, and is a solid platform's doing. One that is missed breaks Apart."""
    found = []
    by = {event.entity: event.by for event in events if isinstance(event, Crushed)}
    for entity, platform in by.items():
        if before[platform].is_body or before[platform].one_way:
            found.append(Breach("Crushed", [entity, platform], "only a solid platform can crush"))
        box = space.platforms.get(platform)
        if box is not None and box.kinematic.halt and not before[entity].pressed:
            found.append(Breach("Crushed", [entity, platform], "a platform that halts must not crush"))
    still_there = 0  # the others have respawned
    for box in space.bodies.items:
        entity = int(box.entity)
        still_there += box.contacts.crushed and entity in by
        if box.contacts.crushed and not before[entity].excused and entity not in by:
            found.append(Breach("Crushed", [entity], "a crush began without a Crushed event"))
    presses = [press for box in space.pressed for press in box.presses]
    if by and len({(int(press.platform.entity), int(press.way)) for press in presses}) == 1:
        detail = _fault(space, presses, list(by), still_there == len(by))
        if detail:
            found.append(Breach("Crushed", [*by, int(presses[0].platform.entity)], detail))
    return found


def _fault(space: Space, presses: list[Press], row: list[int], all_there: bool) -> str:
    """Say what is wrong with a crush that one platform made, if anything plainly is."""
    press, things = presses[0], take_survey(space)
    platform, (dx, dy) = int(press.platform.entity), offset(press.way, 1)
    alone = len(presses) == 1 and row == [int(press.body.entity)]
    if alone and press.depth() <= 0:
        return "an exact fit is no crush"
    if not all(in_line(one.platform, one.body, one.way) for one in presses):
        return ""  # it cut through on a long diagonal, and whatever jammed the body may have moved since
    if alone:
        body = things[row[0]]
        ahead = body.rect.moved(dx, dy)
        others = [
            one for one in things.values() if one.id != platform and one is not body and one.blocks(body)
        ]
        if not solids(space, ahead) and not any(one.rect.overlaps(ahead) for one in others):
            return "it was crushed with room ahead of it"
    if space.top_down:
        return (
            "the row had room to go on"
            if all_there and _has_room(space, things, row, platform, dx, dy)
            else ""
        )
    if dx != 0 and all_there and _can_go_on(space, things, row, platform, dx):
        return "the row had room to step up and go on"
    return ""


def _has_room(space: Space, things: Survey, row: list[int], platform: int, dx: i64, dy: i64) -> bool:
    """Whether these bodies, seen from above, and all that they would shove, could go one pixel further."""
    index = Index()
    for thing in things.values():
        if thing.id != platform:
            index.add(thing, thing.rect)
    for entity in row:  # grows as it goes
        body = things[entity]
        ahead = body.rect.moved(dx, dy)
        if not body.is_body or body.stuck or solids(space, ahead):
            return False
        row.extend(
            [other for other in index.within(ahead) if other not in row and things[other].blocks(body)]
        )
    return True


def _can_go_on(space: Space, things: Survey, row: list[int], platform: int, dx: i64) -> bool:
    """Whether these bodies, and all that are near them, have plain room to go one pixel further."""
    index = Index()
    headroom: i64 = 1
    for thing in things.values():
        headroom = max(headroom, 1 + 2 * thing.step)
        if thing.id != platform:
            index.add(thing, thing.rect)
    for entity in row:  # grows as it goes
        body = things[entity]
        rect = body.rect
        above = Extent(rect.left - 1, rect.top - headroom, rect.right + 1, rect.top)
        if body.down < 0:
            above = above.moved(0, headroom + rect.bottom - rect.top)
        if not body.is_body or body.stuck or body.down != things[row[0]].down or solids(space, above):
            return False
        highest = body.step if solids(space, rect.moved(0, body.down)) else i64(0)
        if all(solids(space, rect.moved(dx, -rise * body.down)) for rise in range(int(highest) + 1)):
            return False
        row.extend([other for other in index.within(rect.grown(1).joined(above)) if other not in row])
    return True
