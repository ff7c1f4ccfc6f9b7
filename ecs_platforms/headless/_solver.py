"""Finding controls that finish a level, and proving them by playing them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .._engine.planning.guide import Goal
from .._engine.planning.origins import capture
from .._engine.planning.search import EXHAUSTED, FOUND, Search
from .._engine.planning.trial import PlanningSimulation
from ..components import _checks
from ..components.characters import Character, Controls
from ..search.goals import edges_of
from ..search.jumps import controls_for
from ..world import World
from ..world._world import internals
from ._rehearsing import Rehearsal

BUDGET = 10_000_000
_STEPS_A_REPORT = 50_000
_WORLD_TICK_COST = 10  # steps that a whole world's tick counts as, and one more for each entity
_FIRST_SHARE, _GAME_SHARE = 0.1, 0.7  # of the budget, at which a search of the game itself begins and ends
_MOST_REFUSALS = 8  # of the planner's routes, before that

Outcome = Literal["solved", "out of states", "out of budget"]


@dataclass(frozen=True)
class Solution:
    """What a search came to. Running out of states or of budget does not prove that there is no way."""

    outcome: Outcome
    steps: int  # ticks that were simulated
    controls: list[Controls] = field(repr=False)  # one for each tick
    trail: list[tuple[float, float]] = field(repr=False)  # the player's center after each of them
    explored: list[tuple[int, int]] = field(repr=False)  # centers that the search got to
    _refusal: str = field(default="", repr=False, compare=False, kw_only=True)  # why a route failed

    @property
    def solved(self) -> bool:
        return self.outcome == "solved"


def solve(
    world: World | Callable[[], World],
    to: Sequence[float],
    *,
    player: int | None = None,
    budget: int = BUDGET,
    progress: Callable[[int], object] | None = None,
) -> Solution:
    """Search for controls that bring a character's box onto a point, or an (x, y, width, height).

    A route counts only if it works under the world's own systems and handlers. Give a function that builds
    the world, and each route is tried in a fresh build; a world itself is played and then restored.
    `player` is by default the first `Character`. `budget` counts simulated ticks, and `progress` is called
    now and then with how many are spent.
    """
    build, world = (world, world()) if callable(world) else (None, world)
    if not isinstance(world, World):
        raise TypeError(f"solve() takes a World, or a function that returns a new one, got {world!r:.80}")
    edges = edges_of("to", to)
    budget = _checks.whole("budget", budget, 1)
    if player is None:
        player = next((entity for entity, _ in world.query(Character)), None)
        if player is None:
            raise ValueError("the world has no entity with a Character to plan for")
    world.get(player, Character)  # raises if it has none
    solver = _Solver(
        world, int(player), Goal(*edges, False), Rehearsal(world, build, int(player), to), progress
    )
    if solver.rehearsal.has_rules:  # which may open a way, or shut the one that the planner insists on
        found = solver.plan(int(budget * _FIRST_SHARE), _MOST_REFUSALS) or solver.search(
            int(budget * _GAME_SHARE)
        )
        return found or solver.plan(budget) or solver.failure()
    return solver.plan(budget) or solver.failure()


def describe_failure(solution: Solution) -> str:
    refusal = f" The planner had a route, but in the real world it {solution._refusal}." * bool(
        solution._refusal
    )
    return (
        f"No route was found: the search ran {solution.outcome} after {solution.steps:,} steps.{refusal}"
        " There may still be a way."
    )


class _Solver:
    def __init__(
        self,
        world: World,
        player: int,
        goal: Goal,
        rehearsal: Rehearsal,
        progress: Callable[[int], object] | None,
    ) -> None:
        self.rehearsal, self._progress = rehearsal, progress
        self._copy = World()
        internals(self._copy).history.restore(internals(world).history.state())
        simulation = internals(self._copy).simulation
        simulation.take_in()
        space = simulation.space
        self._trial = PlanningSimulation(space, self._copy.gravity, capture(space, player), player)
        self._search = Search(self._trial, goal)
        self._entities = len(space.entities)
        self._explored: list[tuple[int, int]] = []  # by the search of the game
        self._refusal = ""
        self._exhausted = False  # the planner
        self._cut_short = False  # the search of the game

    def plan(self, until: int, refusals: float = math.inf) -> Solution | None:
        trial, search = self._trial, self._search
        state = search.run(0)
        while state != EXHAUSTED and refusals > 0:
            if state == FOUND:
                if solution := self._tried([controls_for(move) for move in search.take_route()]):
                    return solution
                refusals, self._refusal = refusals - 1, self.rehearsal.problem
            if trial.steps >= until:
                break
            self._report(trial.steps)
            state = search.run(min(trial.steps + _STEPS_A_REPORT, until))
        self._exhausted = state == EXHAUSTED
        return None

    def search(self, until: int) -> Solution | None:
        cost, began = _WORLD_TICK_COST + self._entities // 8, self._trial.steps
        most = (until - began) // cost
        route, ticks, self._explored = self.rehearsal.search(
            most, lambda done: self._report(began + done * cost)
        )
        self._trial.steps += ticks * cost
        self._cut_short = ticks >= most
        return None if route is None else self._tried(route)

    def failure(self) -> Solution:
        outcome: Outcome = "out of states" if self._exhausted and not self._cut_short else "out of budget"
        return Solution(outcome, self._trial.steps, [], [], self._places(), _refusal=self._refusal)

    def _tried(self, route: list[Controls]) -> Solution | None:
        trail = self.rehearsal.play(route)
        if trail is not None:
            return Solution("solved", self._trial.steps, route[: len(trail)], trail, self._places())
        self._trial.steps += len(route) * (_WORLD_TICK_COST + self._entities)
        return None

    def _places(self) -> list[tuple[int, int]]:
        return [*self._search.places.values(), *self._explored]

    def _report(self, steps: int) -> None:
        if self._progress is not None:
            self._progress(steps)
