"""Walking from cell to cell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from . import _checks
from .choices import Blocked


@dataclass(slots=True)
class Walk:
    """Walks the entity's center from cell center to cell center, and is removed on finishing.

    `goal` and `speed` may change at any time. Remove it to cancel. On a `Character` it plans a
    route of runs, jumps and rides, at the character's own speeds.
    """

    goal: Sequence[Any]  # (column, row)
    speed: float  # px/s
    diagonal: Any = field(default=True, kw_only=True)
    size: float = field(default=1.0, kw_only=True)  # in cells; they name its top-left
    nearest: Any = field(default=False, kw_only=True)  # with no way there, go as near as possible
    max_climb: float = field(default=math.inf, kw_only=True)
    when_blocked: Blocked = field(default=Blocked.REPLAN, kw_only=True)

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
        self.goal = _checks.cell("Walk.goal", self.goal)
        _checks.positive("Walk.speed", self.speed)
        _checks.whole("Walk.size", self.size, 1)
        _checks.speed_limit("Walk.max_climb", self.max_climb)
        _checks.member("Walk.when_blocked", self.when_blocked, Blocked)

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        for cell in self._given + self._cells + (() if self._planned is None else (self._planned,)):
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


@dataclass(slots=True)
class Facing:
    """The way that an entity last walked, as -1, 0 or 1 on each axis. Add it to have it kept."""

    x: float = 1.0
    y: float = 0.0


@dataclass(slots=True)
class Elevation:
    """The height of the ground under an entity's center, in px. Add it to have it kept, and drawn."""

    height: float = 0.0
