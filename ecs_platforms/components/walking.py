"""Walking from cell to cell."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from . import _checks
from .choices import Blocked


@dataclass(slots=True)
class Walk:
    """Walks the entity's center from cell center to cell center, and is removed on finishing.

    Its fields may change at any time. Remove it to cancel. On a `Character` it plans a route of
    runs, jumps and rides to one cell, at the character's own speeds.
    """

    goal: Any  # a (column, row); several, of which the nearest wins; or an entity to chase
    speed: float  # px/s
    diagonal: Any = field(default=True, kw_only=True)
    size: float = field(default=1.0, kw_only=True)  # in cells; they name its top-left
    nearest: Any = field(default=False, kw_only=True)  # with no way there, go as near as possible
    max_climb: float = field(default=math.inf, kw_only=True)
    when_blocked: Blocked = field(default=Blocked.REPLAN, kw_only=True)
    any_angle: Any = field(default=False, kw_only=True)  # go straight wherever its box has a clear line
    avoid: Any = field(default=False, kw_only=True)  # be of the crowd at once, even without a body
    patience: float = field(default=10.0, kw_only=True)  # s for which it bears being held up

    current_speed: float = field(default=0.0, init=False)  # px/s in the last tick; 0 while it waits

    _given: tuple[Any, ...] = field(default=(), init=False, repr=False)  # a path not yet begun
    _planned: Any = field(default=None, init=False, repr=False)  # the goal that `_cells` is for
    _cells: tuple[Any, ...] = field(default=(), init=False, repr=False)
    _next: int = field(default=0, init=False, repr=False)  # the cell that it is heading for
    _open: int = field(default=0, init=False, repr=False)  # how many of the cells can be reached
    # Where this step began, how far along it the entity is, and where that put its center.
    _from_x: float = field(default=0.0, init=False, repr=False)
    _from_y: float = field(default=0.0, init=False, repr=False)
    _along: float = field(default=0.0, init=False, repr=False)
    _x: float = field(default=0.0, init=False, repr=False)
    _y: float = field(default=0.0, init=False, repr=False)
    # On a character, where `_next` counts through `_moves`; see _engine/planning/route_followers.py.
    _moves: tuple[Any, ...] = field(default=(), init=False, repr=False)  # (move, x, y) for each tick
    _origin: tuple[Any, ...] = field(default=(), init=False, repr=False)  # of the search under way
    _lead: int = field(default=0, init=False, repr=False)
    _steps: int = field(default=0, init=False, repr=False)
    _tiles: Any = field(default=None, init=False, repr=False)  # a hash of the map that was planned on
    _given_up: bool = field(default=False, init=False, repr=False)
    # In a crowd; see _engine/walking/crowd/members.py.
    _stance: int = field(default=0, init=False, repr=False)
    _guide: int = field(default=0, init=False, repr=False)
    _span: int = field(default=0, init=False, repr=False)  # the side of the square of cells that it holds
    _seen: int = field(default=0, init=False, repr=False)  # the last tick in which it took part
    _rank: int = field(default=0, init=False, repr=False)  # where two steps cross, the lower rank goes first
    _left: float = field(default=0.0, init=False, repr=False)  # the cost of the rest of its way
    _best: float = field(default=0.0, init=False, repr=False)  # the least that this has been
    _hope: int = field(default=0, init=False, repr=False)  # when it, or one in its way, last beat its best
    _idle: int = field(default=0, init=False, repr=False)  # ticks lost since then
    _shut: int = field(default=0, init=False, repr=False)  # ticks lost while things have shut it in
    _waited: int = field(default=0, init=False, repr=False)  # ticks since it last moved
    _met: int = field(default=0, init=False, repr=False)  # when it last heard of one coming the other way
    _demoted: int = field(default=0, init=False, repr=False)  # how often it has given up its right of way

    def __post_init__(self) -> None:
        self._check()

    @staticmethod
    def along(path: Any, speed: float, **options: Any) -> "Walk":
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
        walk._given = tuple(given)
        return walk

    @property
    def route(self) -> list[tuple[int, int]]:
        """The cells that it has yet to visit."""
        return list(self._cells[max(self._next, 1) :])

    @property
    def plan(self) -> list[tuple[int, int]]:
        """On a character: the `Position` that it expects after each of the coming ticks."""
        return [(x, y) for _, x, y in self._moves[self._next :]]

    def _check(self) -> None:
        self.goal = _checked_goal(self.goal)
        _checks.positive("Walk.speed", self.speed)
        _checks.whole("Walk.size", self.size, 1)
        _checks.speed_limit("Walk.max_climb", self.max_climb)
        _checks.member("Walk.when_blocked", self.when_blocked, Blocked)
        _checks.speed_limit("Walk.patience", self.patience)

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        planned = self._planned
        goals = () if planned is None else planned if is_several(planned) else (planned,)
        for cell in self._given + self._cells + goals:
            if type(cell) is not tuple or [type(part) for part in cell] != [int, int]:
                raise ValueError(f"Walk.route must hold (column, row) cells, got {cell!r}")
            _checks.cell("Walk.route", cell)
        for move, x, y in self._moves:
            for number in (move, x, y):
                if type(number) is not int or abs(number) > 4 * _checks.LIMIT:
                    raise ValueError(f"Walk.plan must hold whole numbers, got {number!r}")
        for name, most in (("_next", 1 << 30), ("_open", 1 << 30), ("_lead", 1 << 10), ("_steps", 1 << 21)):
            if not 0 <= getattr(self, name) <= most:
                raise ValueError(f"Walk.{name} must be from 0 to {most}, got {getattr(self, name)!r}")
        if self._lead == 0 and 0 < len(self._cells) < max(self._open, self._next):
            raise ValueError(f"Walk._next must be within its route, got {self._next!r}")
        for name in ("_from_x", "_from_y", "_along", "_x", "_y"):
            _checks.coordinate(f"Walk.{name}", getattr(self, name) / 4.0)
        self._check_crowd_progress()

    def _check_crowd_progress(self) -> None:
        counts = ["_span", "_seen", "_rank", "_hope", "_idle", "_shut", "_waited", "_met"]
        for name in ["_stance", "_guide", *counts]:
            most = 2 if name in ("_stance", "_guide") else _checks.SMALL
            if not 0 <= getattr(self, name) <= most:
                raise ValueError(f"Walk.{name} must be from 0 to {most}, got {getattr(self, name)!r}")
        _checks.coordinate("Walk._demoted", self._demoted)
        _checks.finite("Walk._left", self._left)
        _checks.finite("Walk._best", self._best)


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
