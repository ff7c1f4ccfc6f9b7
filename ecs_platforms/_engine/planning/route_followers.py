"""`Walk` on a `Character`: planning a little in each tick, and playing the plan into its controls.

A plan starts some ticks ahead, from where the present one will have left the character. If the search
is not done by then, it starts again with twice the lead. The search itself is no state: it follows from
its origin and its count of steps, and is redone from those after a restore.
"""

from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components._checks import LIMIT
from ...components.characters import Character, Controls
from ...components.choices import Blocked
from ...components.events import TileVisited
from ...components.walking import PlanProgress, Walk
from ..collision.box import DOWN, Box
from ..collision.space import Space
from ..collision.terrain import LADDER_TOPS, ONE_WAYS, SOLIDS, sweep
from ..core.checks import check_named
from ..core.roster import Record, Roster
from ..core.stage import Kinds, Stage
from ..navigation.walker import check_for_character, finish
from .heuristic import Goal
from .origins import capture
from .rollout import PlanningSimulation, press
from .search import EXHAUSTED, FOUND, BestFirstSearch

_STEPS_A_TICK: Final[i64] = 1500  # shared by all that are planning
_FIRST_LEAD: Final = 4  # ticks
_LAST_LEAD: Final = 512
_LONGEST_SETBACK: Final = 2.0  # s of patience that being put off its course can cost at one time


@final
class RouteFollower(Record):
    def __init__(self, box: Box, walk: Walk, controls: Controls) -> None:
        self.entity = box.entity
        self.box = box
        self.walk = walk
        self.controls = controls
        self.search: BestFirstSearch | None = None
        self.origin: Any = None  # what that search began from

    @property
    def plan(self) -> PlanProgress:
        return self.walk._plan_progress()


@final
class RouteFollowers(Stage):
    concerns: ClassVar[Kinds] = (Walk,)

    def __init__(self, space: Space) -> None:
        self.space = space
        self.followers: Roster[RouteFollower] = Roster()
        self._rollouts: Final[list[PlanningSimulation]] = []  # in use or not

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        box, known = self.space.bodies.get(entity), self.followers.get(entity)
        if box is None or Walk not in components or Character not in components or self.space.top_down:
            if known is not None and Controls in components:
                press(components[Controls], 0)  # or a canceled walk would run on for ever
            self.followers.drop(entity)
        elif known is not None and known.walk is components[Walk]:
            known.controls = components[Controls]
        else:
            self.followers.put(RouteFollower(box, components[Walk], components[Controls]))

    def restored(self) -> None:
        for follower in self.followers.items:
            follower.search = None

    def before_tick(self) -> None:
        for follower in self.followers.items:
            check_named(follower.entity, follower.walk)
            check_for_character(follower.entity, follower.walk)

    def run(self) -> None:
        """Before the characters act: plan, and set their controls."""
        followers = self._going()
        if len(followers) == 0:
            return
        tiles = self.space.grid.content_hash()
        # Setting a search up is dear, so one starts in a tick. They take turns to be asked first.
        first = self.space.clock() % len(followers)
        started = False
        for follower in followers[first:] + followers[:first]:
            if follower.plan.tiles != tiles:
                _forget(follower.plan)
                follower.plan.tiles = tiles
            started = started or self._decide(follower)
        planning = [one for one in followers if len(one.plan.origin) > 0 and one.plan.next < one.plan.lead]
        for follower in planning:
            self._search(follower, max(_STEPS_A_TICK // len(planning), 1))
        for follower in followers:
            plan = follower.plan
            press(follower.controls, plan.moves[plan.next][0] if plan.next < len(plan.moves) else 0)

    def _going(self) -> list[RouteFollower]:
        followers = self.followers.items
        return (
            [one for one in followers if not self.space.waits(one.entity)] if self.space.paused else followers
        )

    def report(self) -> None:
        """After they have moved: report, and notice who is off course."""
        grid = self.space.grid
        for follower in self._going():
            box, walk, plan = follower.box, follower.walk, follower.plan
            x, y = box.x + (box.width >> 1), box.y + (box.height >> 1)
            cell = int(x // grid.tile_width), int(y // grid.tile_height)
            if len(plan.cells) > 0 and cell != plan.cells[0]:
                self.space.emit(TileVisited, follower.entity).cell = cell
            plan.cells = (cell,)
            walk.current_speed = abs(box.velocity.x)
            if plan.next < len(plan.moves):
                _, planned_x, planned_y = plan.moves[plan.next]
                plan.next += 1
                if planned_x != box.x or planned_y != box.y:
                    self._lose_time(plan, walk.patience)
                    _forget(plan)
            reached = self._goal(walk.goal).holds(box)
            if reached or plan.given_up:
                _forget(plan)
                plan.cells, plan.given_up, plan.setback = (), False, 0
                finish(self.space, follower.entity, walk, reached)

    def _lose_time(self, plan: PlanProgress, patience: float) -> None:
        """Use up the patience of one that is put off its course again and again, no nearer to its goal."""
        now, second, left = self.space.clock(), self.space.tick_rate, float(len(plan.moves) - plan.next)
        if self.space.old_rules is not None:
            return
        if len(plan.origin) > 0:  # it has no whole plan to measure by
            left = plan.best if plan.setback > 0 else LIMIT
        if plan.setback == 0 or left < plan.best - second / 2.0:
            plan.best, plan.idle = left, 0
        else:
            plan.idle += min(now - plan.setback, int(_LONGEST_SETBACK * second) + 1)
            plan.given_up = float(plan.idle) >= patience * second
        plan.setback = now

    def _decide(self, follower: RouteFollower) -> bool:
        """Start a search if one is due, and return whether it was."""
        walk, plan = follower.walk, follower.plan
        # A new goal waits for the search under way, or one that keeps moving would starve it.
        if len(plan.origin) > 0:
            if plan.next < plan.lead:
                return False
            self._fail(follower, plan.lead < _LAST_LEAD)
        elif walk.goal != plan.goal or plan.next >= len(plan.moves):
            self._begin(follower, _FIRST_LEAD)
        else:
            return False
        return True

    def _fail(self, follower: RouteFollower, retry: bool) -> None:
        walk, plan = follower.walk, follower.plan
        if retry:
            self._begin(follower, 2 * plan.lead)
        elif walk.goal != plan.goal:
            self._begin(follower, _FIRST_LEAD)
        elif walk.when_blocked is Blocked.WAIT:
            plan.origin = ()
            plan.moves, plan.next = tuple([(0, int(follower.box.x), int(follower.box.y))] * _LAST_LEAD), 0
        else:
            plan.origin, plan.given_up = (), True

    def _begin(self, follower: RouteFollower, lead: int) -> None:
        walk, plan = follower.walk, follower.plan
        plan.origin = (self.space.gravity, capture(self.space, int(follower.entity)))
        if walk.goal != plan.goal:
            plan.setback = 0
        plan.goal, plan.lead, plan.steps = walk.goal, lead, 0
        plan.moves, plan.next = plan.moves[plan.next :], 0
        follower.search = None

    def _search(self, follower: RouteFollower, steps: i64) -> None:
        plan, search = follower.plan, follower.search
        if search is None or follower.origin is not plan.origin:
            gravity, origin = plan.origin
            follower.search = None
            used = self._take_used()
            rollout = PlanningSimulation(self.space, gravity, origin, int(follower.entity), used)
            self._rollouts.append(rollout)
            moves = [move for move, _, _ in plan.moves[: plan.lead]]
            lead_in = _roll_out(rollout, moves + [0] * (plan.lead - len(moves)))
            plan.moves = lead_in + plan.moves[plan.lead :]
            search = follower.search = BestFirstSearch(rollout, self._goal(plan.goal))
            follower.origin = plan.origin
        plan.steps += int(steps)
        outcome = search.run(plan.steps)
        if outcome == FOUND:
            route = search.take_route()
            search.rollout.restore(search.root)
            plan.moves = plan.moves[: plan.lead] + _roll_out(search.rollout, route)
            plan.origin, follower.search = (), None
        elif outcome == EXHAUSTED:
            follower.search = None
            # From the air, or on the move, there may be no way that there is once it stands.
            unsettled = len(plan.moves) > plan.lead or not follower.box.grounded
            self._fail(follower, unsettled and plan.lead < _LAST_LEAD)

    def _take_used(self) -> PlanningSimulation | None:
        busy = {one.search.rollout for one in self.followers.items if one.search is not None}
        for index, rollout in enumerate(self._rollouts):
            if rollout not in busy:
                return self._rollouts.pop(index)
        return None

    def _goal(self, cell: Any) -> Goal:
        """The middle of a cell; where that has a floor, to stand on it."""
        grid = self.space.grid
        column: i64 = cell[0]
        row: i64 = cell[1]
        x, top = column * grid.tile_width + (grid.tile_width >> 1), row * grid.tile_height
        drop = sweep(grid, x, top, x + 1, top + 1, DOWN, grid.tile_height, SOLIDS | ONE_WAYS | LADDER_TOPS)
        return Goal(x - 1, top, x + 1, top + grid.tile_height, drop < grid.tile_height)


@final
class RouteReports(Stage):
    concerns: ClassVar[Kinds] = (Walk,)

    def __init__(self, space: Space) -> None:
        self.followers: Final[RouteFollowers] = space.part(RouteFollowers)

    def run(self) -> None:
        self.followers.report()


def _forget(plan: PlanProgress) -> None:
    plan.moves = plan.origin = ()
    plan.next = 0


def _roll_out(rollout: PlanningSimulation, moves: list[int]) -> tuple[Any, ...]:
    """Return each move with the place that it should leave the character in."""
    steps = []
    for move in moves:
        rollout.play(move, 1, None)
        steps.append((move, int(rollout.box.x), int(rollout.box.y)))
    return tuple(steps)
