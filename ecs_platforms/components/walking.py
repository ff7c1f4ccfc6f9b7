"""Walking from cell to cell."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from . import _checks
from ._types import Cell, Loose
from .choices import Blocked


class Progress:
    """What one way of walking remembers from tick to tick. It belongs to one `Walk`."""

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""

    def _check_counts(self, names: list[str], most: int) -> None:
        for name in names:
            if not 0 <= getattr(self, name) <= most:
                raise ValueError(f"a Walk's {name} must be from 0 to {most}, got {getattr(self, name)!r}")


@dataclass(slots=True)
class RouteProgress(Progress):
    """The cells that a walker goes through, and how far it has got."""

    given: tuple[Any, ...] = ()  # a path not yet begun
    goal: Any = None  # that `cells` are for
    cells: tuple[Any, ...] = ()
    next: int = 0  # the cell that it is heading for
    open: int = 0  # how many of the cells can be reached
    stalled: int = 0  # ticks for which a chaser has been held up beside its target
    # Where this step began, how far along it the entity is, and where that put its center.
    from_x: float = 0.0
    from_y: float = 0.0
    along: float = 0.0
    x: float = 0.0
    y: float = 0.0

    def _check_progress(self) -> None:
        _check_cells(self.given + self.cells, self.goal)
        self._check_counts(["next", "open", "stalled"], 1 << 30)
        if 0 < len(self.cells) < max(self.open, self.next):
            raise ValueError(f"a Walk's next must be within its route, got {self.next!r}")
        for name in ("from_x", "from_y", "along", "x", "y"):
            _checks.coordinate(f"a Walk's {name}", getattr(self, name) / 4.0)


@dataclass(slots=True)
class CrowdProgress(Progress):
    """How a walker is getting on among others."""

    stance: int = 0
    guide: int = 0
    span: int = 0  # the side of the square of cells that it holds; 0 while it is out of the crowd
    seen: int = 0  # the last tick in which it took part
    rank: int = 0  # where two steps cross, the lower rank goes first
    left: float = 0.0  # the cost of the rest of its way
    best: float = 0.0  # the least that this has been
    progressed: int = 0  # when it, or one in its way, last beat its best
    idle: int = 0  # ticks lost since then
    enclosed: int = 0  # ticks lost while obstacles have shut it in
    waited: int = 0  # ticks since it last moved
    opposed: int = 0  # when it last heard of one coming the other way
    demoted: int = 0  # how often it has given up its right of way

    def _check_progress(self) -> None:
        self._check_counts(["stance", "guide"], 2)
        counts = ["span", "seen", "rank", "progressed", "idle", "enclosed", "waited", "opposed"]
        self._check_counts(counts, _checks.SMALL)
        _checks.coordinate("a Walk's demoted", self.demoted)
        _checks.finite("a Walk's left", self.left)
        _checks.finite("a Walk's best", self.best)


@dataclass(slots=True)
class PlanProgress(Progress):
    """A character's plan of runs and jumps, and the search for its next one."""

    goal: Any = None  # that the plan is for
    moves: tuple[Any, ...] = ()  # (move, x, y) for each tick
    next: int = 0  # among those
    cells: tuple[Any, ...] = ()  # the one that it was last seen in
    tiles: Any = None  # a hash of the map that was planned on
    origin: tuple[Any, ...] = ()  # the state that the search under way began from
    lead: int = 0  # ticks from then until its plan begins
    steps: int = 0  # that it has done
    given_up: bool = False
    setback: int = 0  # when it was last put off its course
    best: float = 0.0  # the fewest moves that were left at such a time
    idle: int = 0  # ticks lost since then

    def _check_progress(self) -> None:
        _check_cells(self.cells, self.goal)
        for move, x, y in self.moves:
            for number in (move, x, y):
                if type(number) is not int or abs(number) > 4 * _checks.LIMIT:
                    raise ValueError(f"Walk.plan must hold whole numbers, got {number!r}")
        for name, most in (("next", 1 << 30), ("lead", 1 << 10), ("steps", 1 << 21)):
            self._check_counts([name], most)
        self._check_counts(["setback", "idle"], _checks.SMALL)
        _checks.finite("a Walk's best", self.best)


@dataclass(slots=True)
class Walk:
    """Walks the entity's center from cell center to cell center, and is removed on finishing.

    Its fields may change at any time. Remove it to cancel. On a `Character` it plans a route of
    runs, jumps and rides to one cell, at the character's own speeds.
    """

    goal: Loose[Cell | Collection[Cell] | int]  # a cell, the nearest of several, or an entity to chase
    speed: float  # px/s
    diagonal: Loose[bool] = field(default=True, kw_only=True)
    size: float = field(default=1.0, kw_only=True)  # in cells; they name its top-left
    nearest: Loose[bool] = field(default=False, kw_only=True)  # with no way there, go as near as possible
    max_climb: float = field(default=math.inf, kw_only=True)
    when_blocked: Blocked = field(default=Blocked.REPLAN, kw_only=True)
    # Go straight wherever its box has a clear line.
    any_angle: Loose[bool] = field(default=False, kw_only=True)
    avoid: Loose[bool] = field(default=False, kw_only=True)  # be of the crowd at once, even without a body
    patience: float = field(default=10.0, kw_only=True)  # s for which it bears being held up

    current_speed: float = field(default=0.0, init=False)  # px/s in the last tick; 0 while it waits

    _route: RouteProgress = field(default_factory=RouteProgress, init=False, repr=False)
    _crowd: CrowdProgress | None = field(default=None, init=False, repr=False)
    _plan: PlanProgress | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()

    @staticmethod
    def along(path: Loose[Iterable[Cell] | None], speed: float, **options: Any) -> "Walk":
        """Return a walk through these neighboring cells. From elsewhere, it finds its way to the first."""
        cells = [_checks.cell("path", cell) for cell in (() if path is None else path)]
        if not cells:
            raise ValueError(f"path must hold at least one (column, row), got {path!r}")
        given = [cells[0]]
        for last, cell in pairwise(cells):
            if max(abs(cell[0] - last[0]), abs(cell[1] - last[1])) > 1:
                raise ValueError(f"path must go between neighboring cells, but jumps from {last} to {cell}")
            if cell != last:
                given.append(cell)
        walk = Walk(given[-1], speed, **options)
        walk._route.given = tuple(given)
        return walk

    @property
    def route(self) -> list[tuple[int, int]]:
        """The cells that it has yet to visit."""
        return list(self._route.cells[max(self._route.next, 1) :])

    @property
    def plan(self) -> list[tuple[int, int]]:
        """On a character: the `Position` that it expects after each of the coming ticks."""
        return [] if self._plan is None else [(x, y) for _, x, y in self._plan.moves[self._plan.next :]]

    def _check(self) -> None:
        self.goal = _checked_goal(self.goal)
        _checks.positive("Walk.speed", self.speed)
        _checks.whole("Walk.size", self.size, 1)
        _checks.speed_limit("Walk.max_climb", self.max_climb)
        _checks.member("Walk.when_blocked", self.when_blocked, Blocked)
        _checks.speed_limit("Walk.patience", self.patience)

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        _checks.instance("Walk._route", self._route, RouteProgress)
        for part, kind in [(self._crowd, CrowdProgress), (self._plan, PlanProgress)]:
            if part is not None:
                _checks.instance("a Walk's progress", part, kind)

    def _crowd_progress(self) -> CrowdProgress:
        if self._crowd is None:
            self._crowd = CrowdProgress()
        return self._crowd

    def _plan_progress(self) -> PlanProgress:
        if self._plan is None:
            self._plan = PlanProgress()
        return self._plan

    def __copy__(self) -> "Walk":
        """A copy goes its own way, so it shares no progress."""
        walk = replace(self)
        walk.current_speed, walk._route = self.current_speed, replace(self._route)
        walk._crowd = None if self._crowd is None else replace(self._crowd)
        walk._plan = None if self._plan is None else replace(self._plan)
        return walk


def _check_cells(cells: tuple[Any, ...], goal: Any) -> None:
    for cell in cells + (() if goal is None else goal if is_several(goal) else (goal,)):
        if type(cell) is not tuple or [type(part) for part in cell] != [int, int]:
            raise ValueError(f"Walk.route must hold (column, row) cells, got {cell!r}")
        _checks.cell("Walk.route", cell)


def is_several(goal: Any) -> bool:
    """Whether a checked goal is a tuple of cells."""
    return type(goal) is tuple and len(goal) > 0 and type(goal[0]) is tuple


def _checked_goal(goal: Any) -> Any:
    """Return a cell, a tuple of several cells, or an entity's id."""
    if hasattr(goal, "__index__") and not hasattr(goal, "__len__"):
        return _checks.entity_id("Walk.goal", goal)
    if hasattr(goal, "__len__") and not isinstance(goal, str):
        parts = list(goal)
        if len(parts) == 0:
            raise ValueError(f"Walk.goal must hold at least one (column, row), got {goal!r}")
        if hasattr(parts[0], "__len__") and not isinstance(parts[0], str):
            cells = sorted({_checks.cell("Walk.goal", part) for part in parts})  # a set's order is no state
            several = tuple(cells)
            return cells[0] if len(cells) == 1 else several
    return _checks.cell("Walk.goal", goal)


@dataclass(slots=True)
class Facing:
    """The way that an entity last walked, as -1, 0 or 1 on each axis. Add it to have it kept."""

    x: float = 1.0
    y: float = 0.0


@dataclass(slots=True)
class Elevation:
    """The height of the ground under an entity's center, in px. Add it to have it kept, and drawn."""

    height: float = 0.0
