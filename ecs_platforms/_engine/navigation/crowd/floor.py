"""The crowd's reservation table: who and what is on each cell.

A member holds the cells that it stands on or is stepping to. The cells that it is leaving or cutting across
are free to be taken, so a queue moves as one: whoever takes them keeps out of the rest of the earlier step.
Nobody waits for a later step, so such waits never form a ring.
"""

from typing import Final, final

from mypy_extensions import i64

from ....components._grid import Grid
from ....components._numbers import floored
from ...collision.box import Box
from ...core.roster import Roster
from ...core.stage import require
from ..cells import Cell, step_x, step_y
from ..walker import SLACK
from .records import MOVING, OFF_GRID, Bounds, CellRange, FloorCell, Member, Obstacle

# What hinders a step.
FREE: Final[i64] = 0
SLOWED: Final[i64] = 1  # it may be taken, behind a slower walker
WALKER: Final[i64] = 2
OBSTACLE: Final[i64] = 3

_SLOWER: Final = 0.8  # a walker is worth passing if it has less than this share of one's speed
_UNUSED: Final = FloorCell()  # stands for the cells that nobody has been near; never written


@final
class Floor:
    """The questions that are asked most often loop over `cells` themselves, as `cells_in` makes a list."""

    def __init__(self, grid: Grid) -> None:
        self.grid: Final = grid
        self.columns: Final = grid.columns
        self.tile_width: Final = float(grid.tile_width)
        self.tile_height: Final = float(grid.tile_height)
        self.cells: Final[list[FloorCell]] = [_UNUSED] * len(grid.cells)
        self.obstacles: Final[Roster[Obstacle]] = Roster()
        self.tick: i64 = 1  # counts those that it has seen, which a restore does not set back
        self.blocker: Member | None = None  # whom `hindrance` last found in the way

    # Geometry.

    def center(self, member: Member, node: i64) -> tuple[float, float]:
        cell = member.graph.cells[node]
        return self._center_at(member, cell.x, cell.y)

    def _center_at(self, member: Member, column: i64, row: i64) -> tuple[float, float]:
        half = float(member.span) / 2.0
        x = (float(column + self.grid.first_column) + half) * self.tile_width
        return x, (float(row + self.grid.first_row) + half) * self.tile_height

    def _sweep_within(self, member: Member, area: CellRange) -> Bounds:
        """Return the room that a member takes as it goes between the corners of a range of cells."""
        x, y = self._center_at(member, area[0], area[1])
        far_x, far_y = self._center_at(member, area[2] - member.span, area[3] - member.span)
        return member.sweep(member.x_at(x), member.y_at(y), member.x_at(far_x), member.y_at(far_y))

    def area_under(self, bounds: Bounds) -> CellRange:
        grid = self.grid
        left = i64(floored((bounds[0] + SLACK) / self.tile_width)) - grid.first_column
        top = i64(floored((bounds[1] + SLACK) / self.tile_height)) - grid.first_row
        right = i64(floored((bounds[2] - SLACK) / self.tile_width)) + 1 - grid.first_column
        bottom = i64(floored((bounds[3] - SLACK) / self.tile_height)) + 1 - grid.first_row
        return max(left, i64(0)), max(top, i64(0)), min(right, grid.columns), min(bottom, grid.rows)

    def cell_at(self, index: i64) -> FloorCell:
        """Return a cell that may be written."""
        cell = self.cells[index]
        if cell is _UNUSED:
            cell = self.cells[index] = FloorCell()
        return cell

    def cells_in(self, area: CellRange) -> list[FloorCell]:
        left, top, right, bottom = area
        return [self.cell_at(y * self.columns + x) for y in range(top, bottom) for x in range(left, right)]

    # Keeping the table.

    def register(self, member: Member) -> None:
        """List a member on the cells that its walk says it is on."""
        self.unregister(member)
        off_grid, rank = member.state.stance == OFF_GRID, member.state.rank
        member.footprint = self.cells_in(self._area_of(member))
        member.unhindered = False
        for cell in member.footprint:
            for other in cell.users:
                if off_grid or other.state.rank > rank:
                    other.unhindered = False
            cell.users.append(member)
        for row in range(i64(0) if off_grid else member.span):
            for column in range(member.span):
                self.cells[member.node + row * self.columns + column].holder = member

    def _area_of(self, member: Member) -> CellRange:
        if member.state.stance == OFF_GRID:
            return self.area_under(member.bounds())
        left, top = member.node % self.columns, member.node // self.columns
        right, bottom = left + member.span, top + member.span
        if member.state.stance != MOVING:
            return left, top, right, bottom
        x, y, span = member.route.from_x, member.route.from_y, float(member.span)
        across, down = span * self.tile_width / 2.0, span * self.tile_height / 2.0
        start = self.area_under((x - across, y - down, x + across, y + down))
        return min(left, start[0]), min(top, start[1]), max(right, start[2]), max(bottom, start[3])

    def unregister(self, member: Member) -> None:
        for cell in member.footprint:
            if cell.holder is member:
                cell.holder = None
            users = cell.users
            last = users.pop()
            for place in range(i64(len(users))):
                if users[place] is member:
                    users[place] = last
        member.footprint.clear()

    def reserve(self, member: Member, heading: i64, root: Member) -> None:
        """Keep others from taking each cell as it comes free, or a large member would never have them all."""
        for cell in self.cells_in(area_of_step(member, member.node, heading)):
            if cell.reserved != self.tick:
                cell.reserved, cell.reserved_for, cell.reserved_by = self.tick, member, root

    def add_obstacle(self, box: Box) -> None:
        self.drop_obstacle(int(box.entity))
        self.obstacles.put(Obstacle(box))

    def drop_obstacle(self, entity: int) -> None:
        obstacle = self.obstacles.drop(entity)
        if obstacle is not None:
            self._move_obstacle(obstacle, (0, 0, 0, 0))

    def begin_tick(self) -> None:
        self.tick += 1
        for obstacle in self.obstacles.items:
            box = obstacle.box
            x, y = box.synced_x, box.synced_y
            obstacle.bounds = (x, y, x + float(box.width), y + float(box.height))
            area, old = self.area_under(obstacle.bounds), obstacle.area
            if area[0] != old[0] or area[1] != old[1] or area[2] != old[2] or area[3] != old[3]:
                self._move_obstacle(obstacle, area)

    def _move_obstacle(self, obstacle: Obstacle, area: CellRange) -> None:
        for cell in self.cells_in(obstacle.area):
            cell.obstacles.remove(obstacle)
        obstacle.area = area
        for cell in self.cells_in(area):
            cell.obstacles = [*cell.obstacles, obstacle]
            for member in cell.users:
                member.unhindered = False

    def validate(self, members: list[Member]) -> None:
        for member in members:
            for cell in member.footprint:
                require(member in cell.users, member.entity, "a cell that it is on does not list it")
            if len(member.footprint) > 0 and member.state.stance != OFF_GRID:
                require(self.holder_at(member, member.node) is None, member.entity, "another holds its cells")
        listed = sum([len(cell.users) for cell in self.cells])
        present = sum([len(member.footprint) for member in members])
        require(listed == present, 0, "the floor lists a walker that is not there")

    # Questions about the square that a member would have at a node.

    def holder_at(self, member: Member, node: i64) -> Member | None:
        """Return another that holds some of it."""
        for row in range(member.span):
            for column in range(member.span):
                holder = self.cells[node + row * self.columns + column].holder
                if holder is not None and holder is not member:
                    return holder
        return None

    def waiter_at(self, member: Member, node: i64, root: Member | None) -> Member | None:
        """Return a large member that has reserved some of it."""
        for row in range(member.span):
            for column in range(member.span):
                waiter = self._waiter_for(self.cells[node + row * self.columns + column], member, root)
                if waiter is not None:
                    return waiter
        return None

    def _waiter_for(self, cell: FloorCell, member: Member, root: Member | None) -> Member | None:
        reserved_by = cell.reserved_by
        if cell.reserved != self.tick or cell.reserved_for is member or root is None or reserved_by is None:
            return None
        return None if root.outranks(reserved_by) else cell.reserved_for

    def is_covered(self, member: Member, node: i64) -> bool:
        """Whether an obstacle is where the member would stand."""
        left, top = node % self.columns, node // self.columns
        area = left, top, left + member.span, top + member.span
        room = self._sweep_within(member, area)
        return any(one.covers(member, room) for cell in self.cells_in(area) for one in cell.obstacles)

    # Questions about a step.

    def hindrance(self, member: Member, node: i64, heading: i64, root: Member | None) -> i64:
        """Return the worst that hinders a step which the tiles allow. For a `WALKER`, set `blocker`.

        Reserved cells hinder it too, unless `root` has the right of way or is None.
        """
        left, top, right, bottom = area_of_step(member, node, heading)
        blocker: Member | None = None
        slowed = has_obstacles = False
        for row in range(top, bottom):
            for column in range(left, right):
                cell = self.cells[row * self.columns + column]
                has_obstacles = has_obstacles or len(cell.obstacles) > 0
                if cell.holder is member:
                    continue
                if cell.holder is not None:
                    blocker = cell.holder if blocker is None else blocker
                    continue
                for other in cell.users:
                    if other.state.stance != OFF_GRID:
                        slowed = slowed or other.walk.speed < _SLOWER * member.walk.speed
                    elif blocker is None or blocker.state.stance != OFF_GRID or other.entity < blocker.entity:
                        blocker = other  # the lowest id, whatever the lists' order
                if cell.reserved == self.tick and blocker is None:
                    blocker = self._waiter_for(cell, member, root)
        if blocker is None and member.span > 1:  # nor may it stay on reserved cells as it moves
            blocker = self.waiter_at(member, node + member.graph.stride(heading), root)
        if has_obstacles and self.is_walled(member, node, heading):
            return OBSTACLE
        self.blocker = blocker
        return WALKER if blocker is not None else SLOWED if slowed else FREE

    def is_walled(self, member: Member, node: i64, heading: i64) -> bool:
        """Whether an obstacle is in the way of a step."""
        if len(self.obstacles.items) == 0:
            return False
        area = area_of_step(member, node, heading)
        for row in range(area[1], area[3]):
            for column in range(area[0], area[2]):
                for obstacle in self.cells[row * self.columns + column].obstacles:
                    if obstacle.blocks(member, self._sweep_within(member, area)):
                        return True
        return False

    def is_open(self, member: Member, node: i64, heading: i64) -> bool:
        """Whether the tiles and the obstacles allow a step."""
        return member.graph.cells[node].leads(heading) and not self.is_walled(member, node, heading)

    def holders_ahead(self, member: Member, heading: i64) -> list[Member]:
        """Return the others that hold cells of a step."""
        holders: list[Member] = []
        left, top, right, bottom = area_of_step(member, member.node, heading)
        for row in range(top, bottom):
            for column in range(left, right):
                holder = self.cells[row * self.columns + column].holder
                if holder is not None and holder is not member and holder not in holders:
                    holders.append(holder)
        return holders

    def holdup(self, member: Member, x: float, y: float) -> i64:
        """Return what keeps a member from going on to a point of the step that it is on.

        That is a `WALKER` whose step came first, or an `OBSTACLE`, as which one that is not moving counts.
        """
        swept, found, unhindered = member.sweep_to(x, y), FREE, True
        for cell in member.footprint:
            for other in cell.users:
                if other.state.stance == OFF_GRID or other.state.rank < member.state.rank:
                    unhindered = False
                    if other.blocks(member, swept):
                        found = max(found, WALKER if other.state.stance == MOVING else OBSTACLE)
            for obstacle in cell.obstacles:
                unhindered = False
                if obstacle.blocks(member, swept):
                    found = OBSTACLE
        member.unhindered = unhindered
        return found

    def share_progress(self, member: Member, area: CellRange) -> None:
        """Tell a member of the latest progress that anyone on a range of cells knows of."""
        for row in range(area[1], area[3]):
            for column in range(area[0], area[2]):
                for other in self.cells[row * self.columns + column].users:
                    member.note_progress(other.state.progressed)


def area_of_step(member: Member, node: i64, heading: i64) -> CellRange:
    cell, dx, dy = member.graph.cells[node], step_x(heading), step_y(heading)
    left, top = cell.x + min(dx, i64(0)), cell.y + min(dy, i64(0))
    return left, top, cell.x + member.span + max(dx, i64(0)), cell.y + member.span + max(dy, i64(0))


def area_between(member: Member, a: Cell, b: Cell) -> CellRange:
    return min(a.x, b.x), min(a.y, b.y), max(a.x, b.x) + member.span, max(a.y, b.y) + member.span
