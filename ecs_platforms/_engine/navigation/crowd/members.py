"""A walker that avoids others. All that outlasts a tick is in its `Walk`, so the rest can be made anew."""

from typing import Any, Final, final

from mypy_extensions import i64

from ....components._grid import Grid, no_grid
from ....components.walking import CrowdProgress, is_several
from ...collision.box import Box
from ...core.numbers import rounded
from ..graph import Graph
from ..search import Field
from ..walker import SLACK, Walker

# `CrowdProgress.stance`. A node is the top-left cell of the square that a walker holds.
LOOSE: Final = 0  # it holds no cells: it is new, or something has moved or stopped it between them
STANDING: Final = 1  # on `cells[next - 1]`
MOVING: Final = 2  # to `cells[next]`

# `CrowdProgress.guide`: what it goes by once its cells run out.
ROUTE: Final = 0  # nothing, for its walk ends there
FIELD: Final = 1  # its party's distance field
LOST: Final = 2  # the tiles leave it no way

NO_PROGRESS: Final = CrowdProgress()  # never written
NO_GRAPH: Final = Graph(no_grid(), True, 1, 0.0)


@final
class Party:
    """The walkers that have one goal and the same rules. The field is only filled in if it is asked."""

    def __init__(self, key: Any, field: Field) -> None:
        self.key: Final = key
        self.field: Final = field
        self.count: i64 = 0


NO_PARTY: Final = Party(None, Field(no_grid(), [], True, 1, 0.0))


@final
class Member(Walker):
    def __init__(self, entity: i64, components: dict[type, Any], box: Box | None) -> None:
        super().__init__(entity, components, box)
        self.state: CrowdProgress = NO_PROGRESS  # its walk's, from its first tick on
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
        self.half_x = 0.0  # from its `Position` to its center
        self.half_y = 0.0

        self.node: i64 = -1
        self.span: i64 = 0
        self.graph: Graph = NO_GRAPH
        self.party: Party = NO_PARTY
        self.fitted: Any = None  # its goal, if its box is larger than the cells that the goal is meant for
        # The half-open range of cells on which the floor lists it.
        self.filed = False
        self.left: i64 = 0
        self.top: i64 = 0
        self.right: i64 = 0
        self.bottom: i64 = 0

        # Notes of a round of giving way.
        self.pressed: i64 = 0
        self.shoved: i64 = 0
        self.outcome: i64 = 0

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

    def x_at(self, center: float) -> float:
        """Return its `Position.x` for a center. A body or a platform keeps to whole pixels."""
        return center - self.half_x if self.box is None else rounded(center - self.half_x)

    def y_at(self, center: float) -> float:
        return center - self.half_y if self.box is None else rounded(center - self.half_y)

    def _lead(self, off: float, way: float) -> float:
        return 0.5 if off * way > 0.0 else -0.5  # it rests on the same pixel from whichever side it came

    def room(self) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom of the room that it takes."""
        left, top = self.position.x - self.pad_x, self.position.y - self.pad_y
        return left, top, left + self.width, top + self.height

    def sweep_to(self, center_x: float, center_y: float) -> tuple[float, float, float, float]:
        """Return the bounds of all the room that it takes on the way to a point."""
        x, y, to_x, to_y = self.position.x, self.position.y, self.x_at(center_x), self.y_at(center_y)
        left, top = min(x, to_x) - self.pad_x, min(y, to_y) - self.pad_y
        return left, top, max(x, to_x) - self.pad_x + self.width, max(y, to_y) - self.pad_y + self.height

    def claim(self) -> tuple[float, float, float, float]:
        """Return the room that later steps must keep out of."""
        return self.sweep_to(self.to_x, self.to_y) if self.state.stance == MOVING else self.room()

    def place_in_route(self) -> int:
        """Return where its node is in its cells."""
        return self.route.next - 1 if self.state.stance == STANDING else self.route.next

    def outranks(self, other: "Member") -> bool:
        """Whether it has the right of way.

        Of equals, that goes to the one that has been nearest to its goal. It keeps the right as it goes on,
        and nobody shoves those who are ahead in a queue.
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


def meet(a: tuple[float, float, float, float], b: tuple[float, float, float, float]) -> bool:
    return a[0] < b[2] - SLACK and b[0] < a[2] - SLACK and a[1] < b[3] - SLACK and b[1] < a[3] - SLACK


def by_right_of_way(members: list[Member]) -> list[Member]:
    """Return them sorted. This merge sort compares in compiled code, where `list.sort` would box each key."""
    count: i64 = len(members)
    source, target = members, members.copy()
    run: i64 = 1
    while run < count:
        start: i64 = 0
        while start < count:
            middle, end = min(start + run, count), min(start + 2 * run, count)
            left, right = start, middle
            for place in range(start, end):
                if right == end or (left < middle and not source[right].outranks(source[left])):
                    target[place] = source[left]
                    left += 1
                else:
                    target[place] = source[right]
                    right += 1
            start = end
        source, target = target, source
        run *= 2
    return source
