"""Where every body and platform is at one moment, and judging Apart and Crushed from that."""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._grid import NOTHING
from ...components._numbers import entry_time
from ...components.events import Crushed, Event
from ..collision.box import DOWN, HALTED, RIGHT, Box, Press, in_line, leads_with_y, offset
from ..collision.box_parts import NOBODY
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash, pixel
from ..collision.terrain import contents, solid_parts
from ..core.roster import Record
from ..motion.platforms import halts


@final
class Violation:
    def __init__(self, law: str, entities: list[int], detail: str) -> None:
        self.law: Final = law
        self.entities: Final = entities
        self.detail: Final = detail


@final
class Extent:
    """A half-open rectangle of pixels."""

    def __init__(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        self.left: Final = left
        self.top: Final = top
        self.right: Final = right
        self.bottom: Final = bottom

    def corner(self) -> str:
        return f"({self.left}, {self.top})"

    def moved(self, dx: i64, dy: i64) -> "Extent":
        return Extent(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, by: i64) -> "Extent":
        return Extent(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def joined(self, other: "Extent") -> "Extent":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Extent(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def overlaps(self, other: "Extent") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def edge(self, way: i64) -> i64:
        """Return how far along `way` its leading edge is."""
        if way < DOWN:
            return self.right if way == RIGHT else -self.left
        return self.bottom if way == DOWN else -self.top

    def shared(self, other: "Extent", rows: bool) -> i64:
        if rows:
            return min(self.bottom, other.bottom) - max(self.top, other.top)
        return min(self.right, other.right) - max(self.left, other.left)

    def runs_into(self, dx: i64, dy: i64, other: "Extent", stray: i64) -> bool:
        """Whether it comes to overlap another along a line, even if a diagonal is `stray` px off that."""
        slack = stray if dx != 0 and dy != 0 else i64(0)
        left, right = other.left - self.right + slack, other.right - self.left - slack
        top, bottom = other.top - self.bottom + slack, other.bottom - self.top - slack
        if left >= right or top >= bottom or self.overlaps(other):
            return False
        time = entry_time(
            0.0, 0.0, float(dx), float(dy), float(left), float(top), float(right), float(bottom)
        )
        return time < 1.0


def extent_of(box: Box) -> Extent:
    return Extent(box.x, box.y, box.x + box.width, box.y + box.height)


@final
class BoxView(Record):
    """One box at one moment."""

    def __init__(self, box: Box, tick_rate: float) -> None:
        self.entity = box.entity
        self.id: Final = int(box.entity)
        self.rect = extent_of(box)
        self.is_body: Final = box.is_body
        self.one_way = box.one_way
        self.halts: Final = halts(box)
        self.halted: Final = box.touch & HALTED != 0
        self.y_first: Final = leads_with_y(box)
        self.layer = box.layer
        self.mask = box.mask
        self.collision_group: Final = box.collision_group
        self.stuck: Final = box.contacts.stuck
        self.excused: Final = box.contacts.crushed or box.contacts.stuck
        self.pressed: Final = len(box.presses) > 0
        self.parent: Final = None if box.parent is None else int(box.parent.entity)
        self.step: Final = box.step
        self.down: Final = i64(-1) if box.upside_down else i64(1)  # along y
        self.feet_matter: Final = not box.top_down and box.grip == NOBODY
        # The engine may give it a move that its velocity does not show, before or after.
        falls = not (box.grounded or box.top_down)
        self.driven: Final = box.steered or box.driven or box.move.medium is not None or falls
        self.drift_x: Final = box.belt / tick_rate  # px a tick, as are the rest
        self.drift_y: Final = box.belt_y / tick_rate
        self.vx: Final = box.velocity.x / tick_rate
        self.vy: Final = box.velocity.y / tick_rate

    def is_restless(self) -> bool:
        return self.vx != 0.0 or self.vy != 0.0 or self.drift_x != 0.0 or self.drift_y != 0.0

    def is_on(self, parent: "BoxView") -> bool:
        stands = self.rect.moved(0, self.down).overlaps(parent.rect) and not self.rect.overlaps(parent.rect)
        return stands or not self.feet_matter

    def keeps_step(self, other: "BoxView") -> bool:
        """Whether two platforms that make the same move make it at the same time."""
        alike = self.halts == other.halts and self.y_first == other.y_first
        return alike and not (self.halted or other.halted)

    def blocks(self, other: "BoxView") -> bool:
        meets = self.layer & other.mask != 0 and other.layer & self.mask != 0
        return meets and self.collision_group != other.collision_group and not self.one_way


Survey = dict[int, BoxView]


def take_survey(space: Space) -> Survey:
    return {
        int(box.entity): BoxView(box, space.tick_rate) for box in space.platforms.items + space.bodies.items
    }


def solids(space: Space, area: Extent) -> list[Extent]:
    parts = solid_parts(space.grid, area.left, area.top, area.right, area.bottom)
    return [Extent(one.left, one.top, one.right, one.bottom) for one in parts]


def has_floors(space: Space, area: Extent) -> bool:
    """Whether any cell in an area could hold a body."""
    return contents(space.grid, area.left, area.top, area.right, area.bottom) != NOTHING


@final
class BoxIndex:
    """Finds the entities whose rectangles overlap an area. It is made anew, and so relies on no cache."""

    def __init__(self, things: Survey, without: int) -> None:
        self._hash: Final = SpatialHash()
        for thing in things.values():
            if thing.id != without:
                rect = thing.rect
                self._hash.put(Proxy(thing), rect.left, rect.top, rect.right, rect.bottom)

    def within(self, area: Extent) -> list[int]:
        found: list[Proxy] = []
        self._hash.collect(area.left, area.top, area.right, area.bottom, found)
        return sorted([int(proxy.owner.entity) for proxy in found])


def apart(space: Space) -> list[Violation]:
    found = []
    things = take_survey(space)
    for box in space.platforms.items + space.bodies.items:
        thing, (x, y) = things[int(box.entity)], box.written_pixel()  # where users see it
        thing.rect = thing.rect.moved(pixel(x) - box.x, pixel(y) - box.y)
        if box.proxy.home is None:  # the engine has yet to read it
            own: Any = box.body if box.is_body else box.kinematic
            thing.layer, thing.mask = _checks.bits("layer", own.layer), _checks.bits("mask", own.mask)
            thing.one_way = bool(box.kinematic.one_way)
    index = BoxIndex(things, int(NOBODY))
    for entity, body in things.items():
        if not body.is_body or body.excused:
            continue
        if solids(space, body.rect):
            found.append(Violation("Apart", [entity], f"the body at {body.rect.corner()} is in a solid tile"))
        for other in index.within(body.rect):
            if other != entity and things[other].blocks(body) and not things[other].excused:
                found.append(Violation("Apart", [entity, other], f"they overlap at {body.rect.corner()}"))
    return found


def crushed(space: Space, before: Survey, events: list[Event]) -> list[Violation]:
    """Each crush is reported, and is a solid platform's doing. One that is missed breaks Apart."""
    found = []
    by = {event.entity: event.by for event in events if isinstance(event, Crushed)}
    for entity, platform in by.items():
        if before[platform].is_body or before[platform].one_way:
            found.append(Violation("Crushed", [entity, platform], "only a solid platform can crush"))
        box = space.platforms.get(platform)
        if box is not None and box.kinematic.halt and not before[entity].pressed:
            found.append(Violation("Crushed", [entity, platform], "a platform that halts must not crush"))
    still_there = 0  # the others have respawned
    for box in space.bodies.items:
        entity = int(box.entity)
        still_there += box.contacts.crushed and entity in by
        if box.contacts.crushed and not before[entity].excused and entity not in by:
            found.append(Violation("Crushed", [entity], "a crush began without a Crushed event"))
    presses = [press for box in space.pressed for press in box.presses]
    if by and len({(int(press.platform.entity), int(press.way)) for press in presses}) == 1:
        detail = _fault(space, presses, list(by), still_there == len(by))
        if detail:
            found.append(Violation("Crushed", [*by, int(presses[0].platform.entity)], detail))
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
        others = [one for one in things.values() if one.id != platform and one is not body]
        walled = any(one.blocks(body) and one.rect.overlaps(ahead) for one in others)
        if not walled and not solids(space, ahead):
            return "it was crushed with room ahead of it"
    if all_there and space.top_down and _has_room(space, things, row, platform, dx, dy):
        return "the row had room to go on"
    if all_there and not space.top_down and dx != 0 and _can_go_on(space, things, row, platform, dx):
        return "the row had room to step up and go on"
    return ""


def _has_room(space: Space, things: Survey, row: list[int], platform: int, dx: i64, dy: i64) -> bool:
    """Whether these bodies, seen from above, and all that they would shove, could go one pixel further."""
    index = BoxIndex(things, platform)
    for entity in row:  # grows as it goes
        body = things[entity]
        ahead = body.rect.moved(dx, dy)
        if not body.is_body or body.stuck or solids(space, ahead):
            return False
        row += [other for other in index.within(ahead) if other not in row and things[other].blocks(body)]
    return True


def _can_go_on(space: Space, things: Survey, row: list[int], platform: int, dx: i64) -> bool:
    """Whether these bodies, and all that are near them, have plain room to go one pixel further."""
    index = BoxIndex(things, platform)
    headroom: i64 = 1
    for thing in things.values():
        headroom = max(headroom, 1 + 2 * thing.step)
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
