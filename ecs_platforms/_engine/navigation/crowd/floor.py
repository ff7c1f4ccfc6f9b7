"""Who and what is on each cell.

A walker holds the cells that it stands on or is stepping to. The cells that it is leaving or cutting across
are free to be taken, so a queue moves as one: whoever takes them keeps out of the rest of the earlier step.
Nobody waits for a later step, so such waits never form a ring.
"""

from typing import Final, final

from mypy_extensions import i64

from ....components._grid import Grid
from ...collision.box import Box, collide
from ...core.numbers import floored
from ...core.roster import Record, Roster
from ..cells import step_x, step_y
from ..walker import SLACK
from .members import LOOSE, MOVING, Member, meet

# What hinders a step.
FREE: Final[i64] = 0
SLOWED: Final[i64] = 1  # it may be taken, behind a slower walker
WALKER: Final[i64] = 2
OBSTACLE: Final[i64] = 3

SLOWER: Final = 0.8  # a walker is worth passing if it has less than this share of one's speed


@final
class Obstacle(Record):
    """A body or a platform that is not of the crowd, and the cells on which the floor lists it."""

    def __init__(self, box: Box) -> None:
        self.entity = box.entity
        self.box: Final = box
        self.room = (0.0, 0.0, 0.0, 0.0)
        self.cells: tuple[i64, i64, i64, i64] = (0, 0, 0, 0)

    def stops(self, member: Member) -> bool:
        box = self.box
        if box.one_way or box.kin == member.entity:
            return False
        if member.box is None:  # it counts as having a `Body`'s usual layer and mask
            return box.mask & 1 != 0 and box.layer != 0
        return collide(member.box, box)


NO_OBSTACLES: Final[list[Obstacle]] = []  # shared by the many cells that have none; never written


@final
class Spot:
    """One cell. The order of its lists depends on history, so no result may."""

    def __init__(self) -> None:
        self.holder: Member | None = None
        self.users: Final[list[Member]] = []  # all whose place or step is on it
        self.obstacles: list[Obstacle] = NO_OBSTACLES
        self.lane: i64 = 0  # the last lane that was marked on it
        self.wanted: i64 = 0  # the last run in which a large walker waited for it
        self.wanted_for: Member | None = None
        self.wanted_by: Member | None = None  # with whose right of way


BARE: Final = Spot()  # stands for the cells that nobody has been on; never written


@final
class Floor:
    def __init__(self, grid: Grid) -> None:
        self.grid: Final = grid
        self.columns: Final = grid.columns
        self.tile_width: Final = float(grid.tile_width)
        self.tile_height: Final = float(grid.tile_height)
        self.spots: Final[list[Spot]] = [BARE] * len(grid.cells)
        self.obstacles: Final[Roster[Obstacle]] = Roster()
        self.run: i64 = 1  # counts the ticks that it has seen
        self.blocker: Member | None = None  # whom the last question found in the way

    def spot(self, index: i64) -> Spot:
        """Return a cell, to be written."""
        spot = self.spots[index]
        if spot is BARE:
            spot = self.spots[index] = Spot()
        return spot

    def center(self, member: Member, column: i64, row: i64) -> tuple[float, float]:
        half = float(member.span) / 2.0
        x = (float(column + self.grid.first_column) + half) * self.tile_width
        return x, (float(row + self.grid.first_row) + half) * self.tile_height

    def cells_under(self, room: tuple[float, float, float, float]) -> tuple[i64, i64, i64, i64]:
        """Return the half-open range of the map's cells that a rectangle is on."""
        grid = self.grid
        left = i64(floored((room[0] + SLACK) / self.tile_width)) - grid.first_column
        top = i64(floored((room[1] + SLACK) / self.tile_height)) - grid.first_row
        right = i64(floored((room[2] - SLACK) / self.tile_width)) + 1 - grid.first_column
        bottom = i64(floored((room[3] - SLACK) / self.tile_height)) + 1 - grid.first_row
        return max(left, i64(0)), max(top, i64(0)), min(right, grid.columns), min(bottom, grid.rows)

    def cells_of_step(self, member: Member, node: i64, heading: i64) -> tuple[i64, i64, i64, i64]:
        cell, dx, dy = member.graph.cells[node], step_x(heading), step_y(heading)
        left, top = cell.x + min(dx, i64(0)), cell.y + min(dy, i64(0))
        return left, top, cell.x + member.span + max(dx, i64(0)), cell.y + member.span + max(dy, i64(0))

    # Keeping the lists.

    def file(self, member: Member) -> None:
        """List a member on the cells that its walk says it is on."""
        self.unfile(member)
        route, state, loose = member.route, member.state, member.state.stance == LOOSE
        if loose:
            left, top, right, bottom = self.cells_under(member.room())
        else:
            left, top = member.node % self.columns, member.node // self.columns
            right, bottom = left + member.span, top + member.span
            for row in range(top, bottom):
                for column in range(left, right):
                    self.spot(row * self.columns + column).holder = member
            if state.stance == MOVING:
                x, y = route.from_x, route.from_y
                across, down = (
                    float(member.span) * self.tile_width / 2.0,
                    float(member.span) * self.tile_height / 2.0,
                )
                origin = self.cells_under((x - across, y - down, x + across, y + down))
                left, top = min(left, origin[0]), min(top, origin[1])
                right, bottom = max(right, origin[2]), max(bottom, origin[3])
        member.left, member.top, member.right, member.bottom = left, top, right, bottom
        member.filed, member.unhindered = True, False
        for row in range(top, bottom):
            for column in range(left, right):
                users = self.spot(row * self.columns + column).users
                for other in users:
                    if loose or other.state.rank > state.rank:
                        other.unhindered = False
                users.append(member)

    def unfile(self, member: Member) -> None:
        if not member.filed:
            return
        member.filed = False
        for row in range(member.top, member.bottom):
            for column in range(member.left, member.right):
                spot = self.spots[row * self.columns + column]
                if spot.holder is member:
                    spot.holder = None
                users = spot.users
                last = users.pop()
                for place in range(i64(len(users))):
                    if users[place] is member:
                        users[place] = last

    def reserve(self, member: Member, heading: i64, root: Member) -> None:
        """Keep others from taking each cell as it comes free, or a large walker would never have them all."""
        left, top, right, bottom = self.cells_of_step(member, member.node, heading)
        for row in range(top, bottom):
            for column in range(left, right):
                spot = self.spot(row * self.columns + column)
                if spot.wanted != self.run:
                    spot.wanted, spot.wanted_for, spot.wanted_by = self.run, member, root

    def add_obstacle(self, box: Box) -> None:
        self.drop_obstacle(int(box.entity))
        self.obstacles.put(Obstacle(box))

    def drop_obstacle(self, entity: int) -> None:
        obstacle = self.obstacles.drop(entity)
        if obstacle is not None:
            self._list_obstacle(obstacle, (0, 0, 0, 0))

    def look_at_obstacles(self) -> None:
        for obstacle in self.obstacles.items:
            box = obstacle.box
            x, y = box.synced_x, box.synced_y
            obstacle.room = (x, y, x + float(box.width), y + float(box.height))
            cells, old = self.cells_under(obstacle.room), obstacle.cells
            if cells[0] != old[0] or cells[1] != old[1] or cells[2] != old[2] or cells[3] != old[3]:
                self._list_obstacle(obstacle, cells)

    def _list_obstacle(self, obstacle: Obstacle, cells: tuple[i64, i64, i64, i64]) -> None:
        left, top, right, bottom = obstacle.cells
        for row in range(top, bottom):
            for column in range(left, right):
                self.spots[row * self.columns + column].obstacles.remove(obstacle)
        left, top, right, bottom = obstacle.cells = cells
        for row in range(top, bottom):
            for column in range(left, right):
                spot = self.spot(row * self.columns + column)
                spot.obstacles = [*spot.obstacles, obstacle]
                for member in spot.users:
                    member.unhindered = False

    # Questions.

    def holder_at(self, member: Member, node: i64) -> Member | None:
        """Return another that holds some of the square that a member would have at a node."""
        for row in range(member.span):
            for column in range(member.span):
                holder = self.spots[node + row * self.columns + column].holder
                if holder is not None and holder is not member:
                    return holder
        return None

    def hindrance(self, member: Member, node: i64, heading: i64, root: Member | None) -> i64:
        """Return the worst that hinders a step which the tiles allow. For a `WALKER`, set `blocker`.

        Cells that a large walker is waiting for hinder it too, unless `root` has the right of way or is None.
        """
        left, top, right, bottom = self.cells_of_step(member, node, heading)
        blocker: Member | None = None
        slowed = has_obstacles = False
        for row in range(top, bottom):
            for column in range(left, right):
                spot = self.spots[row * self.columns + column]
                has_obstacles = has_obstacles or len(spot.obstacles) > 0
                if spot.holder is member:
                    continue
                if spot.holder is not None:
                    blocker = spot.holder if blocker is None else blocker
                    continue
                for other in spot.users:
                    if other.state.stance == LOOSE:
                        blocker = other if blocker is None or _is_looser(other, blocker) else blocker
                    elif other.walk.speed < SLOWER * member.walk.speed:
                        slowed = True
                if spot.wanted == self.run and blocker is None:
                    blocker = self._waiter_for(spot, member, root)
        if blocker is None and member.span > 1:  # nor may it stay on such cells as it moves
            blocker = self.waiter_at(member, node + member.graph.stride(heading), root)
        if has_obstacles and self.is_walled(member, node, heading):
            return OBSTACLE
        self.blocker = blocker
        return WALKER if blocker is not None else SLOWED if slowed else FREE

    def waiter_at(self, member: Member, node: i64, root: Member | None) -> Member | None:
        """Return a large walker that waits for some of the square that a member would have at a node."""
        for row in range(member.span):
            for column in range(member.span):
                waiter = self._waiter_for(self.spots[node + row * self.columns + column], member, root)
                if waiter is not None:
                    return waiter
        return None

    def _waiter_for(self, spot: Spot, member: Member, root: Member | None) -> Member | None:
        wanted_by = spot.wanted_by
        if spot.wanted != self.run or spot.wanted_for is member or root is None or wanted_by is None:
            return None
        return None if root.outranks(wanted_by) else spot.wanted_for

    def holders_ahead(self, member: Member, heading: i64) -> list[Member]:
        """Return the others that hold cells of a step."""
        holders: list[Member] = []
        left, top, right, bottom = self.cells_of_step(member, member.node, heading)
        for row in range(top, bottom):
            for column in range(left, right):
                holder = self.spots[row * self.columns + column].holder
                if holder is not None and holder is not member and holder not in holders:
                    holders.append(holder)
        return holders

    def is_walled(self, member: Member, node: i64, heading: i64) -> bool:
        """Whether a thing is in the way of a step."""
        if len(self.obstacles.items) == 0:
            return False
        left, top, right, bottom = self.cells_of_step(member, node, heading)
        for row in range(top, bottom):
            for column in range(left, right):
                for obstacle in self.spots[row * self.columns + column].obstacles:
                    swept = self._room_within(member, left, top, right, bottom)
                    if (
                        meet(swept, obstacle.room)
                        and obstacle.stops(member)
                        and not meet(member.room(), obstacle.room)
                    ):
                        return True
        return False

    def is_covered(self, member: Member, node: i64) -> bool:
        """Whether a thing is where a member would stand."""
        left, top = node % self.columns, node // self.columns
        room = self._room_within(member, left, top, left + member.span, top + member.span)
        for row in range(member.span):
            for column in range(member.span):
                for obstacle in self.spots[node + row * self.columns + column].obstacles:
                    if meet(room, obstacle.room) and obstacle.stops(member):
                        return True
        return False

    def _room_within(
        self, member: Member, left: i64, top: i64, right: i64, bottom: i64
    ) -> tuple[float, float, float, float]:
        """Return the room that a member takes as it goes between the corners of a range of cells."""
        x, y = self.center(member, left, top)
        far_x, far_y = self.center(member, right - member.span, bottom - member.span)
        return (
            member.x_at(x) - member.pad_x,
            member.y_at(y) - member.pad_y,
            member.x_at(far_x) - member.pad_x + member.width,
            member.y_at(far_y) - member.pad_y + member.height,
        )

    def holdup(self, member: Member, x: float, y: float) -> i64:
        """Return what keeps a member from going on to a point of its step.

        That is a `WALKER` whose step came first, or a `OBSTACLE`, as which a loose walker counts.
        """
        room, swept = member.room(), member.sweep_to(x, y)
        found, unhindered = FREE, True
        for row in range(member.top, member.bottom):
            for column in range(member.left, member.right):
                spot = self.spots[row * self.columns + column]
                for other in spot.users:
                    loose = other.state.stance == LOOSE
                    if loose or other.state.rank < member.state.rank:
                        unhindered = False
                        if meet(swept, other.claim()) and not meet(room, other.room()):
                            found = max(found, OBSTACLE if loose or other.state.stance != MOVING else WALKER)
                for obstacle in spot.obstacles:
                    unhindered = False
                    if (
                        meet(swept, obstacle.room)
                        and obstacle.stops(member)
                        and not meet(room, obstacle.room)
                    ):
                        found = OBSTACLE
        member.unhindered = unhindered
        return found

    def last_rank(self, member: Member) -> int:
        """Return the highest rank among the others on a member's cells."""
        rank = 0
        for row in range(member.top, member.bottom):
            for column in range(member.left, member.right):
                for other in self.spots[row * self.columns + column].users:
                    if other is not member:
                        rank = max(rank, other.state.rank)
        return rank

    def progress_within(self, cells: tuple[i64, i64, i64, i64]) -> int:
        """Return the latest progress that anyone on a range of cells knows of."""
        tick = 0
        for row in range(cells[1], cells[3]):
            for column in range(cells[0], cells[2]):
                for other in self.spots[row * self.columns + column].users:
                    tick = max(tick, other.state.progressed)
        return tick


def _is_looser(a: Member, b: Member) -> bool:
    """Whether to name a loose member as the blocker in place of another, whatever the lists' order."""
    return b.state.stance != LOOSE or a.entity < b.entity
