"""`Walk` on a `Character`: planning a little in each tick, and playing the plan into its controls.

A plan starts some ticks ahead, from where the present one will have left the character. If the search
is not done by then, it starts again with twice the lead. The search itself is no state: it follows from
its origin and its count of steps, and is redone from those after a restore.
"""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components.character import Character, Controls
from ...components.choices import Blocked
from ...components.events import TileVisited, WalkFinished
from ...components.walking import Walk
from ..box import DOWN, Box
from ..roster import Record, Roster, Watcher
from ..simulation import Simulation
from ..terrain import LADDER_TOPS, ONE_WAYS, SOLIDS, sweep
from ..walking import check_walk
from .guide import Goal
from .origins import capture
from .rehearsal import Rehearsal, press
from .search import EXHAUSTED, FOUND, Search

STEPS_A_TICK: Final[i64] = 1500  # shared by all that are planning
FIRST_LEAD: Final = 4  # ticks
LAST_LEAD: Final = 512


@final
class Pilot(Record):
    def __init__(self, box: Box, walk: Walk, controls: Controls) -> None:
        self.entity = box.entity
        self.box = box
        self.walk = walk
        self.controls = controls
        self.search: Search | None = None
        self.origin: Any = None  # what that search began from


@final
class Pilots(Watcher):
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.space = simulation.space
        self.pilots: Roster[Pilot] = Roster()

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        box, known = self.space.bodies.get(entity), self.pilots.get(entity)
        if box is None or Walk not in components or Character not in components:
            if known is not None and Controls in components:
                press(components[Controls], 0)  # or a cancelled walk would run on for ever
            self.pilots.drop(entity)
        elif known is not None and known.walk is components[Walk]:
            known.controls = components[Controls]
        else:
            self.pilots.put(Pilot(box, components[Walk], components[Controls]))

    def unbind(self, entity: int) -> None:
        self.pilots.drop(entity)

    def restored(self) -> None:
        for pilot in self.pilots.items:
            pilot.search = None

    def before_tick(self) -> None:
        for pilot in self.pilots.items:
            check_walk(pilot.entity, pilot.walk)

    def run(self) -> None:
        """Before the characters act: plan, and set their controls."""
        if len(self.pilots.items) == 0:
            return
        tiles = self.space.grid.content_hash()
        pilots = self.pilots.items
        # Setting a search up is dear, so one starts in a tick. They take turns to be asked first.
        first = self.space.now % len(pilots)
        started = False
        for pilot in pilots[first:] + pilots[:first]:
            if pilot.walk._tiles != tiles:
                _forget(pilot.walk)
                pilot.walk._tiles = tiles
            started = started or self._decide(pilot)
        planning = [one for one in pilots if len(one.walk._origin) > 0 and one.walk._next < one.walk._lead]
        for pilot in planning:
            self._think(pilot, max(STEPS_A_TICK // len(planning), 1))
        for pilot in self.pilots.items:
            walk = pilot.walk
            press(pilot.controls, walk._moves[walk._next][0] if walk._next < len(walk._moves) else 0)

    def finish(self) -> None:
        """After they have moved: report, and notice who is off course."""
        grid = self.space.grid
        for pilot in self.pilots.items:
            box, walk = pilot.box, pilot.walk
            cell = (
                int((box.x + (box.width >> 1)) // grid.tile_width),
                int((box.y + (box.height >> 1)) // grid.tile_height),
            )
            if len(walk._cells) > 0 and cell != walk._cells[0]:
                self.space.emit(TileVisited, pilot.entity).cell = cell
            walk._cells = (cell,)
            walk.current_speed = abs(box.velocity.x)
            if walk._next < len(walk._moves):
                _, x, y = walk._moves[walk._next]
                walk._next += 1
                if x != box.x or y != box.y:
                    _forget(walk)
            reached = self._goal(walk.goal).holds(box)
            if reached or walk._given_up:
                _forget(walk)
                walk._cells, walk._given_up, walk.current_speed = (), False, 0.0
                self.space.emit(WalkFinished, pilot.entity).reached = reached
                self.space.spent.append((int(pilot.entity), walk))

    def _decide(self, pilot: Pilot) -> bool:
        """Start a search if one is due, and return whether it was."""
        walk = pilot.walk
        # A new goal waits for the search under way, or one that keeps moving would starve it.
        if len(walk._origin) > 0:
            if walk._next < walk._lead:
                return False
            self._fail(pilot, walk._lead < LAST_LEAD)
        elif walk.goal != walk._planned or walk._next >= len(walk._moves):
            self._begin(pilot, FIRST_LEAD)
        else:
            return False
        return True

    def _fail(self, pilot: Pilot, retry: bool) -> None:
        walk = pilot.walk
        if retry:
            self._begin(pilot, 2 * walk._lead)
        elif walk.goal != walk._planned:
            self._begin(pilot, FIRST_LEAD)
        elif walk.when_blocked is Blocked.WAIT:
            walk._origin = ()
            walk._moves, walk._next = tuple([(0, int(pilot.box.x), int(pilot.box.y))] * LAST_LEAD), 0
        else:
            walk._origin, walk._given_up = (), True

    def _begin(self, pilot: Pilot, lead: int) -> None:
        walk = pilot.walk
        walk._origin = (self.space.gravity, capture(self.simulation, int(pilot.entity)))
        walk._planned, walk._lead, walk._steps = walk.goal, lead, 0
        walk._moves, walk._next = walk._moves[walk._next :], 0
        pilot.search = None

    def _think(self, pilot: Pilot, steps: i64) -> None:
        walk, search = pilot.walk, pilot.search
        if search is None or pilot.origin is not walk._origin:
            gravity, origin = walk._origin
            rehearsal = Rehearsal(self.space.grid, gravity, self.space.tick_rate, origin, int(pilot.entity))
            moves = [move for move, _, _ in walk._moves[: walk._lead]]
            lead_in = _rehearse(rehearsal, moves + [0] * (walk._lead - len(moves)))
            walk._moves = lead_in + walk._moves[walk._lead :]
            search = pilot.search = Search(rehearsal, self._goal(walk._planned))
            pilot.origin = walk._origin
        walk._steps += int(steps)
        outcome = search.run(walk._steps)
        if outcome == FOUND:
            route = search.take_route()
            search.rehearsal.go_back(search.root)
            walk._moves = walk._moves[: walk._lead] + _rehearse(search.rehearsal, route)
            walk._origin, pilot.search = (), None
        elif outcome == EXHAUSTED:
            pilot.search = None
            # From the air, or on the move, there may be no way that there is once it stands.
            self._fail(
                pilot, walk._lead < LAST_LEAD and (len(walk._moves) > walk._lead or not pilot.box.grounded)
            )

    def _goal(self, cell: Any) -> Goal:
        """The middle of a cell; where that has a floor, to stand on it."""
        grid = self.space.grid
        column: i64 = cell[0]
        row: i64 = cell[1]
        x, top = column * grid.tile_width + (grid.tile_width >> 1), row * grid.tile_height
        drop = sweep(grid, x, top, x + 1, top + 1, DOWN, grid.tile_height, SOLIDS | ONE_WAYS | LADDER_TOPS)
        return Goal(x - 1, top, x + 1, top + grid.tile_height, drop < grid.tile_height)


def _forget(walk: Walk) -> None:
    walk._moves = walk._origin = ()
    walk._next = 0


def _rehearse(rehearsal: Rehearsal, moves: list[int]) -> tuple[Any, ...]:
    """Return each move with the place that it should leave the character in."""
    steps = []
    for move in moves:
        rehearsal.play(move, 1, None)
        steps.append((move, int(rehearsal.box.x), int(rehearsal.box.y)))
    return tuple(steps)
