"""What the crowd keeps about its members, obstacles and cells.

All that outlasts a tick is in a member's `Walk`, so these records can be made anew.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from ....components._grid import Grid, no_grid
from ....components._numbers import rounded
from ....components.walking import CrowdProgress, is_several
from ...collision.box import Box, collide
from ...core.roster import Record
from ..graph import Graph
from ..search import FlowField
from ..walker import SLACK, Walker

Bounds = tuple[float, float, float, float]  # left, top, right and bottom, in px
CellRange = tuple[i64, i64, i64, i64]  # the same in cells from the map's top-left, half-open

# `CrowdProgress.stance`
OFF_GRID: Final = 0  # it holds no cells: it is new, or something has moved or stopped it between them
STANDING: Final = 1  # on `cells[next - 1]`
MOVING: Final = 2  # to `cells[next]`

# `CrowdProgress.guide`: what it goes by once its cells run out.
ROUTE: Final = 0  # nothing, for its walk ends there
FIELD: Final = 1  # its group's flow field
LOST: Final = 2  # the tiles leave it no way


@final
class GoalGroup:
    """The members that have one goal and the same rules. The field is only filled in if it is asked."""

    def __init__(self, key: Any, field: FlowField) -> None:
        self.key: Final = key
        self.field: Final = field
        self.count: i64 = 0


# These stand in for None, which would cost a test at each use. They are never written.
_NO_PROGRESS: Final = CrowdProgress()
_NO_GRAPH: Final = Graph(no_grid(), True, 1, 0.0)
NO_GROUP: Final = GoalGroup(None, FlowField(no_grid(), [], True, 1, 0.0))


@final
class Member(Walker):
    """A walker that avoids others."""

    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        super().__init__(entity, components, box)
        self.state: CrowdProgress = _NO_PROGRESS  # its walk's, from its first tick on
        self.budget = 0.0  # px that it may yet go in this tick
        self.unhindered = False  # nothing that it must wait for is on the cells of its step
        self.thrown = False  # it goes by its velocity in this tick
        self.nudged = False  # since its last step, something has moved it by less than a cell
        self.done = False  # its walk ended in this tick
        # The room that it takes, in px. A point gets some too, which begins `pad` before it.
        self.width = 0.0
        self.height = 0.0
        self.pad_x = 0.0
        self.pad_y = 0.0

        self.node: i64 = -1
        self.span: i64 = 0  # the side of its square
        self.graph: Graph = _NO_GRAPH
        self.group: GoalGroup = NO_GROUP
        self.fitted: Any = None  # its goal, if its box is larger than the cells that the goal is meant for
        self.footprint: list[FloorCell] = []  # the cells that list it

        # The last rounds of giving way in which it was asked to go on, and pushed.
        self.asked: i64 = 0
        self.pushed: i64 = 0
        self.outcome: i64 = 0  # of being asked

    def goal(self) -> Any:
        return super().goal() if self.fitted is None else self.fitted

    def fit_goal(self, grid: Grid) -> None:
        """A goal names the top-left of its square. With no room there, any square that covers it will do."""
        self.fitted, spare = None, int(self.span) - int(self.walk.size)
        if spare > 0 and not self.chases:
            shifts = sorted([(x + y, x, y) for x in range(spare + 1) for y in range(spare + 1)])
            goal: Any = self.walk.goal
            cells = []
            for column, row in goal if is_several(goal) else (goal,):
                squares = [(column - x, row - y) for _, x, y in shifts]
                free = [one for one in squares if self.graph.is_free(grid.index_of(one[0], one[1]))]
                cells.append((free or squares)[0])
            self.fitted = tuple(cells) if is_several(goal) else cells[0]

    def drop_route(self) -> None:
        self.state.stance, self.route.cells, self.route.next = OFF_GRID, (), 0

    def place_in_route(self) -> int:
        """Return where its node is in its cells."""
        return self.route.next - 1 if self.state.stance == STANDING else self.route.next

    def has_route(self) -> bool:
        """Whether its cells go on beyond its node."""
        return self.place_in_route() + 1 < len(self.route.cells)

    def x_at(self, center: float) -> float:
        """Return its `Position.x` for a center. A body or a platform keeps to whole pixels."""
        return center - self.half_x if self.box is None else rounded(center - self.half_x)

    def y_at(self, center: float) -> float:
        return center - self.half_y if self.box is None else rounded(center - self.half_y)

    def _lead(self, off: float, way: float) -> float:
        return 0.5 if off * way > 0.0 else -0.5  # it rests on the same pixel from whichever side it came

    def bounds(self) -> Bounds:
        left, top = self.position.x - self.pad_x, self.position.y - self.pad_y
        return left, top, left + self.width, top + self.height

    def sweep(self, x: float, y: float, to_x: float, to_y: float) -> Bounds:
        """Return all the room that it takes between two values of its `Position`."""
        left, top = min(x, to_x) - self.pad_x, min(y, to_y) - self.pad_y
        return left, top, max(x, to_x) - self.pad_x + self.width, max(y, to_y) - self.pad_y + self.height

    def sweep_to(self, center_x: float, center_y: float) -> Bounds:
        return self.sweep(self.position.x, self.position.y, self.x_at(center_x), self.y_at(center_y))

    def blocks(self, other: "Member", swept: Bounds) -> bool:
        """Whether it, or the rest of its step, is in the way of another that does not overlap it already."""
        claim = self.sweep_to(self.to_x, self.to_y) if self.state.stance == MOVING else self.bounds()
        return _meet(swept, claim) and not _meet(other.bounds(), self.bounds())

    def outranks(self, other: "Member") -> bool:
        """Whether it has the right of way.

        Of equals, that goes to the one that has been nearest to its goal. It keeps the right as it goes on,
        and nobody pushes those who are ahead in a queue.
        """
        mine, theirs = self.state, other.state
        if (mine.guide == LOST) != (theirs.guide == LOST):
            return theirs.guide == LOST
        if mine.demoted != theirs.demoted:
            return mine.demoted < theirs.demoted
        if self.span != other.span:
            return self.span > other.span
        return mine.best < theirs.best if mine.best != theirs.best else self.entity < other.entity

    def note_progress(self, tick: int) -> None:
        """Learn of progress, its own or that of one in its way. As a time, it cannot go round in circles."""
        if tick > self.state.progressed:
            self.state.progressed, self.state.idle = tick, 0


@final
class Obstacle(Record):
    """A body or a platform that is not of the crowd."""

    def __init__(self, box: Box) -> None:
        self.entity = box.entity
        self.box: Final = box
        self.bounds: Bounds = (0.0, 0.0, 0.0, 0.0)
        self.area: CellRange = (0, 0, 0, 0)  # the cells that list it

    def covers(self, member: Member, room: Bounds) -> bool:
        """Whether it is on some room that a member would take, and is solid to that member."""
        box = self.box
        if not _meet(room, self.bounds) or box.one_way or box.collision_group == member.entity:
            return False
        if member.box is None:  # it counts as having a `Body`'s usual layer and mask
            return box.mask & 1 != 0 and box.layer != 0
        return collide(member.box, box)

    def blocks(self, member: Member, swept: Bounds) -> bool:
        """Whether it is in the way of a member that does not overlap it already."""
        return self.covers(member, swept) and not _meet(member.bounds(), self.bounds)


_NO_OBSTACLES: Final[list[Obstacle]] = []  # shared by the many cells that have none; never written


@final
class FloorCell:
    """Who and what is on one cell. The order of its lists depends on history, so no result may."""

    def __init__(self) -> None:
        self.holder: Member | None = None
        self.users: Final[list[Member]] = []  # all whose place or step is on it
        self.obstacles: list[Obstacle] = _NO_OBSTACLES
        self.lane: i64 = 0  # the last lane that was marked on it
        self.reserved: i64 = 0  # the last tick in which a large member waited for it
        self.reserved_for: Member | None = None
        self.reserved_by: Member | None = None  # with whose right of way


def _meet(a: Bounds, b: Bounds) -> bool:
    return a[0] < b[2] - SLACK and b[0] < a[2] - SLACK and a[1] < b[3] - SLACK and b[1] < a[3] - SLACK
