"""`solve` and `assert_reachable`: the planner's routes, tried under a world's own rules."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from .._engine.episodes.deaths import DEATHS
from .._engine.planning.heuristic import Goal
from .._engine.planning.origins import capture
from .._engine.planning.rollout import PlanningSimulation
from .._engine.planning.search import EXHAUSTED, FOUND, BestFirstSearch
from ..components import _checks
from ..components.characters import Character, Controls
from ..components.motion import Position
from ..components.walking import Walk
from ..levels import Level
from ..world import World
from ..world._players import Move, Players, find_player, on_trial, play
from ..world._schedule import Run
from ..world._world import internals
from .actions import Actions, given_names
from .driver import WIN, Driver
from .game import Builder, Game, goal_of
from .go_explore import GoExplore
from .jumps import planned_input
from .moves import moves_of
from .places import Edges, Point, edges_of, has_reached, middle_of
from .session import Session
from .tree import MEMORY

BUDGET = 10_000_000
STEPS_A_REPORT = 50_000
WORLD_TICK_COST = 10  # steps that a whole world's tick counts as, and one more for each entity
FIRST_SHARE, GAME_SHARE = 0.1, 0.7  # of the budget, at which a search of the game itself begins and ends
MOST_REFUSALS = 8  # of the planner's routes, before that
LULL = 20_000  # ticks without a new state, after which that search has run out of them

Outcome = Literal["solved", "out of states", "out of budget"]


@dataclass(frozen=True)
class Solution:
    """What a search came to. Running out of states or of budget does not prove that there is no way."""

    outcome: Outcome
    steps: int  # ticks that were simulated
    controls: list[Controls] = field(repr=False)  # one for each tick
    trail: list[tuple[float, float]] = field(repr=False)  # the player's center after each of them
    explored: list[tuple[int, int]] = field(repr=False)  # centers that the search got to
    _remarks: str = field(default="", repr=False, compare=False, kw_only=True)  # on a failure

    @property
    def solved(self) -> bool:
        return self.outcome == "solved"

    def _why_not(self) -> str:
        ran = f"the search ran {self.outcome} after {self.steps:,} steps"
        return f"No route was found: {ran}. {self._remarks}"


def solve(
    world: World | Callable[[], World],
    to: Sequence[float],
    *,
    player: int | None = None,
    budget: int = BUDGET,
    progress: Callable[[int], object] | None = None,
    actions: Iterable[str] | None = None,
) -> Solution:
    """Search for controls that bring a player's box onto a point, or an (x, y, width, height).

    A route counts only if it works under the world's own systems and handlers. Give a function that builds
    the world, and each route is tried in a fresh build; a world itself is played and then restored.
    `player` is by default the first entity with `Controls` and no `Walk`. `budget` counts simulated ticks,
    and `progress` is called now and then with how many are spent. `actions` are as for `explore`.
    """
    build, world = (world, world()) if callable(world) else (None, world)
    if not isinstance(world, World):
        raise TypeError(f"solve() takes a World, or a function that returns a new one, got {world!r:.80}")
    goal, budget = edges_of("to", to), _checks.whole("budget", budget, 1)
    player = find_player(world, player)
    names = None if actions is None else given_names(actions)
    solver = _Solver(world, build, player, goal, progress or (lambda steps: None), names)
    if not world.has(player, Character):  # which is all that the planner knows how to move
        if not solver.has_rules:
            raise ValueError(f"the player, entity {player}, has no Character, and no system moves it")
        return solver.search(budget) or solver.failure()
    found = None
    if solver.has_rules:  # which may open a way, or shut the one that the planner insists on
        found = solver.plan(int(budget * FIRST_SHARE), MOST_REFUSALS) or solver.search(
            int(budget * GAME_SHARE)
        )
    return found or solver.plan(budget) or solver.failure()


def assert_reachable(
    world: World | Callable[[], World] | Level,
    to: Sequence[float] | None = None,
    *,
    player: int | None = None,
    budget: int = BUDGET,
    actions: Iterable[str] | None = None,
) -> Solution:
    """Return a route to a point or an (x, y, width, height), or raise `AssertionError`.

    It takes what `solve` does, or a `Level`, for which `to` is by default its goal.
    """
    __tracebackhide__ = True
    if not (isinstance(world, World | Level) or callable(world)):
        raise TypeError(
            f"expected a World, a function that builds one, or a Level from load_level, got {world!r}"
        )
    if (to := goal_of(world, to)) is None:
        whose = world.path if isinstance(world, Level) else "a world"
        raise ValueError(f"{whose} has no goal: say where to go with `to`")
    subject = world.build if isinstance(world, Level) else world
    solution = solve(subject, to, player=player, budget=budget, actions=actions)
    if not solution.solved:
        raise AssertionError(f"{tuple(to)} was not reached. {solution._why_not()}")
    return solution


class _Solver:
    def __init__(
        self,
        world: World,
        build: Callable[[], World] | None,
        player: int,
        goal: Edges,
        progress: Callable[[int], object],
        names: tuple[str, ...] | None,
    ) -> None:
        self._world, self._build, self._player, self._goal = world, build, player, goal
        parts, self._progress = internals(world), progress
        self.has_rules = bool(parts.events.handlers or parts.schedule.users_systems())
        if self.has_rules and parts.schedule.stepping:
            message = (
                "solve() was called during a tick, so its route is not tried under the world's own rules"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=3)
            self.has_rules = False
        self._start = parts.history.state()
        self._names, self._actions = names, Actions(names or ())
        self._entities, self._steps = len(parts.context.entities), 0
        self._planner: BestFirstSearch | None = None
        self._explored: list[tuple[int, int]] = []  # by the search of the game
        self._problem = self._refusal = ""  # with the latest route, and with the planner's latest
        self._exhausted = True  # the planner, if it has been asked
        self._cut_short = False  # the search of the game

    def plan(self, until: int, refusals: float = math.inf) -> Solution | None:
        planner = self._planner = self._planner or self._new_planner()
        state = planner.run(0)
        while state != EXHAUSTED and refusals > 0:
            if state == FOUND:
                if solution := self._tried([(planned_input(move),) for move in planner.take_route()]):
                    return solution
                refusals, self._refusal = refusals - 1, self._problem
            if self._steps >= until:
                break
            self._progress(self._steps)
            before = self._rollouts.steps
            state = planner.run(before + min(STEPS_A_REPORT, until - self._steps))
            self._steps += self._rollouts.steps - before
        self._exhausted = state == EXHAUSTED
        return None

    def _new_planner(self) -> BestFirstSearch:
        self._copy = self._bare_copy()  # which the planner reads
        simulation = internals(self._copy).simulation
        simulation.take_in()
        space, player = simulation.space, self._player
        self._rollouts = PlanningSimulation(space, self._copy.gravity, capture(space, player), player)
        return BestFirstSearch(self._rollouts, Goal(*self._goal, False))

    def search(self, until: int) -> Solution | None:
        """Search the game itself, as `explore` does."""
        cost, began = WORLD_TICK_COST + self._entities // 8, self._steps
        most = (until - began) // cost
        if self._names is None:
            with self._borrowed() as world:
                self._actions = Actions.learnt_from(world, (self._player,))
        with self._borrowed() as world:
            game = Game(Builder(lambda: world), (self._player,), self._actions, self._goal, mortal=True)
            driver = Driver(game)
            session = Session(driver, MEMORY, lambda ticks: self._progress(began + ticks * cost))
            with session:
                search = GoExplore(session, session.cache.root, "solve")
                search.run(lambda: session.is_won() or driver.ticks >= min(most, 2 * search.last_new + LULL))
        centers = sorted({driver.locator.middle(place) for place in search.archive.reached})
        self._explored = [(int(x), int(y)) for x, y in centers]
        self._steps += driver.ticks * cost
        self._cut_short = driver.ticks >= most
        return self._tried(list(moves_of(session.candidates[WIN].node.route()))) if session.is_won() else None

    def failure(self) -> Solution:
        outcome: Outcome = "out of states" if self._exhausted and not self._cut_short else "out of budget"
        remarks = self._refusal and f"The planner had a route, but in the real world it {self._refusal}. "
        remarks += "There may still be a way."
        remarks += f" {self._actions.report()}" if self.has_rules else ""
        return Solution(outcome, self._steps, [], [], self._places(), _remarks=remarks)

    def _places(self) -> list[tuple[int, int]]:
        return [*(self._planner.places.values() if self._planner else ()), *self._explored]

    def _tried(self, moves: list[Move]) -> Solution | None:
        trail: list[Point] = []
        with self._borrowed() as world:
            try:
                self._problem = self._follow(world, moves, trail)
            except Exception as error:
                if not self.has_rules:
                    raise
                self._problem = f"raised {error!r}"
        if self._problem:
            self._steps += len(moves) * (WORLD_TICK_COST + self._entities)
            return None
        controls = [one.controls() for (one,) in moves[: len(trail)]]
        return Solution("solved", self._steps, controls, trail, self._places())

    def _follow(self, world: World, moves: list[Move], trail: list[Point]) -> str:
        """Fill in the trail as far as the goal, and return what went wrong, if anything."""
        player, parts = self._player, internals(world)
        harmed, arrived = False, has_reached(world, player, self._goal)

        def judge(run_systems: Run) -> None:
            """What the game does about a win, such as loading the next level, is no part of the way."""
            nonlocal harmed, arrived
            run_systems()
            harmed = any(isinstance(one, DEATHS) and one.entity == player for one in parts.events.queue)
            arrived = has_reached(world, player, self._goal)
            if harmed or arrived:
                parts.events.queue = []

        parts.ticker.around_systems = judge
        for _ in play(world, Players(world, (player,)), [] if arrived else moves):
            if harmed or not world.has(player, Position):
                return f"came to harm at tick {len(trail) + 1}"
            place = world.get(player, Position)
            trail.append(middle_of(parts.context.entities[player], place.x, place.y))
            if arrived or has_reached(world, player, self._goal):
                return ""
        return "" if arrived else "fell short"

    def _bare_copy(self) -> World:
        copy = World()
        internals(copy).history.restore(self._start)
        return copy

    @contextmanager
    def _borrowed(self) -> Iterator[World]:
        """Yield a world to play: a copy if there are no rules, or a fresh build, or else the caller's own."""
        world = self._bare_copy() if not self.has_rules else self._build() if self._build else self._world
        parts = internals(world)
        code, around, parts.ticker.around_systems = parts.schedule.code(), parts.ticker.around_systems, None
        try:
            if world.has(self._player, Walk):
                world.remove(self._player, Walk)
            with on_trial(world):
                yield world
        finally:
            if world is self._world and not parts.entities.closed:
                parts.ticker.around_systems = around
                parts.schedule.put_back(code)
                parts.history.restore(self._start)
