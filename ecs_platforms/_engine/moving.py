"""`World.move`: a body's move with all that a tick would do for it, but without its velocity."""

from typing import Any, Final, final

from mypy_extensions import i64

from ..components._numbers import length
from .collision.box import APART, DOWN, LEFT, RIGHT, UP, Box, collide, lead_of, stack_on
from .collision.box_parts import NOBODY
from .collision.contacts import update_contacts
from .collision.fractions import straightened, whole_move
from .collision.impacts import cell_met, end_move, report_stop
from .collision.push_group import SHOVE, PushGroup
from .collision.rays import Ray, hit_fields
from .collision.reporting import after_moves, before_moves, finish_moves, stale_boxes
from .collision.space import Space, leg, slices_for
from .collision.trails import note_obstacle
from .triggers.sensing import Sensing


@final
class Mover:
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.group: Final[PushGroup] = space.part(PushGroup)
        self.sensing: Final[Sensing] = space.part(Sensing)
        self._hits: list[tuple[Any, ...]] = []
        self._from_x = 0.0
        self._from_y = 0.0

    def move(self, body: Box, dx: float, dy: float, mid_tick: bool) -> list[tuple[Any, ...]]:
        """Return the fields of a `Hit` for each axis on which it was stopped."""
        space = self.space
        self._hits, self._from_x, self._from_y = [], body.synced_x, body.synced_y
        if body.is_trapped():
            return self._hits
        stack = stack_on(body)
        harmed = self._end_trails(stack, space.agenda.keeps_trails)
        if not mid_tick:
            space.reports.round += 1
        before_moves(space)
        velocity = body.velocity
        own_x, own_y = velocity.x, velocity.y
        velocity.x, velocity.y = dx * space.tick_rate, dy * space.tick_rate  # what a collision reports
        self._travel(body, dx, dy)
        moved = stale_boxes(space)
        after_moves(space, moved)
        velocity.x, velocity.y = own_x, own_y
        for box in moved:
            box.position._changed()  # queries must see it before the next stage has run
        finish_moves(space)
        harmed += self._end_trails(stack, True)
        if len(harmed) > 0:
            self.sensing.harming.respawning.after_harm(harmed, [])
            update_contacts(space)
        return self._hits

    def _end_trails(self, stack: list[Box], begun: bool) -> list[Box]:
        """Report what each box has crossed, if its trail has `begun`, and return those that came to harm."""
        harmed: list[Box] = []
        for box in stack:
            box.wake()
            if not begun:
                box.begin_trail()
            elif self.sensing.report_crossings(box):
                harmed.append(box)
        return harmed

    def _travel(self, body: Box, dx: float, dy: float) -> None:
        move, (whole_x, whole_y) = body.move, whole_move(body, dx, dy)
        if self.space.old_rules is None:
            whole_x, whole_y = straightened(body, dx, dy, whole_x, whole_y)
        move.due_x, move.due_y, body.bearing_down = i64(whole_x), i64(whole_y), dy * body.sign >= 0.0
        body.mark_stale()
        if float(move.due_y) * body.sign < 0.0:
            body.grounded = False
        lead = lead_of(move.due_x, move.due_y, dx, dy)
        alone = len(body.riders) == 0 and len(body.presses) == 0
        if move.due_x != 0 and move.due_y != 0 and alone and (body.top_down or self.space.grid.ramps == 0):
            self._go_straight(body, lead)
        across, down = move.due_x, move.due_y
        slices, y_first = slices_for(across, down), lead < 0 if body.top_down else body.due(body.down ^ 1) > 0
        for index in range(2 * slices):  # in the order that a tick takes them
            way, distance = leg(across, down, y_first, index, slices)
            self._leg(body, way, distance)
        self.group.finish_carry()

    def _go_straight(self, body: Box, lead: i64) -> None:
        """Go as far as `World.sweep` says there is room, as a move by axes may catch on what that clears."""
        space, move = self.space, body.move
        space.broad.cover_move(body, move.due_x, move.due_y)
        ray = Ray(space.grid, body.synced_x, body.synced_y, float(move.due_x), float(move.due_y))
        ray.width, ray.height, ray.floors = float(body.width), float(body.height), space.floors(body)
        ray.cast_at_tiles()
        for other in body.near:
            if collide(body, other) and other.entity != body.dropped_from:
                x, y = other.synced_x, other.synced_y
                ray_hit = ray.meet(x, y, x + float(other.width), y + float(other.height), other.one_way)
                if ray_hit is not None and ray_hit.way != APART:
                    ray_hit.entity = other.entity
                    ray.take(ray_hit)
        dx, dy = move.due_x, move.due_y
        if ray.first is not None:
            x, y = ray.stop_at(ray.first)
            dx, dy = i64(x) - body.x, i64(y) - body.y
        space.shift_by(body, dx, dy)
        move.due_x -= dx
        move.due_y -= dy
        body.grounded = body.grounded and dx == 0 and dy == 0
        note_obstacle(body)
        if ray.first is not None:  # or the slide might take it round what it has only just met
            across, down = RIGHT if ray.dx > 0.0 else LEFT, DOWN if ray.dy > 0.0 else UP
            way = across if body.top_down and ray.first.at_corner and lead >= 0 else ray.first.way
            self._leg(body, way, 1)
            if ray.first.at_corner:
                self._leg(body, across if way == down else down, 1)

    def _leg(self, body: Box, way: i64, distance: i64) -> None:
        if distance == 0 or body.due(way) == 0:
            return
        moved = self.group.travel(body, way, distance, SHOVE)
        body.spend(way, moved)
        if moved < distance:
            note_obstacle(body)
            report_stop(self.space, body, way)
            self._note_hit(body, way)
            end_move(body, way)
            body.grounded = body.grounded or way == body.down

    def _note_hit(self, body: Box, way: i64) -> None:
        space = self.space
        cell, entity, most = cell_met(space, body, way), NOBODY, i64(0)
        if cell >= 0:
            most = _shared(body, space.grid.cell_rect(cell), way)
        for other in body.near:
            if space.stops(other, body, way):
                shared = _shared(body, (other.x, other.y, other.edge(RIGHT), other.edge(DOWN)), way)
                if shared > most:
                    cell, entity, most = -1, other.entity, shared
        if most > 0:  # else it is being pressed from that side
            x, y = body.synced_x, body.synced_y
            distance = length(x - self._from_x, y - self._from_y)
            rect = x, y, float(body.width), float(body.height)
            self._hits.append(hit_fields(space.grid, rect, distance, way, entity, cell))


def _shared(body: Box, rect: tuple[i64, i64, i64, i64], way: i64) -> i64:
    """Return the length along which a body touches a rectangle."""
    left, top, right, bottom = rect
    if way < DOWN:
        return min(bottom, body.y + body.height) - max(top, body.y)
    return min(right, body.x + body.width) - max(left, body.x)
