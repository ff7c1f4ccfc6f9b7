"""Finding controls that finish a level, and proving them by playing them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .._engine.planning.guide import Goal
from .._engine.planning.origins import capture
from .._engine.planning.search import EXHAUSTED, FOUND, Search
from .._engine.planning.trial import PlanningSimulation, press
from ..components import _checks
from ..components.characters import Character, Controls
from ..components.events import Crushed, FellOut, HazardTouched
from ..components.motion import AABB, Position
from ..components.rules import check_area
from ..components.walking import Walk
from ..world import Snapshot, World
from ..world._world import internals
from ._recording import steer

BUDGET = 10_000_000
_STEPS_A_REPORT = 50_000
_WORLD_TICK_COST = 10  # steps that a whole world's tick counts as, and one more for each entity

DEATHS = (Crushed, FellOut, HazardTouched)


@dataclass(frozen=True)
class Solution:
    """What a search came to. Running out of states or of budget does not prove that there is no way."""

    outcome: Literal["solved", "out of states", "out of budget"]
    steps: int  # ticks that were simulated
    controls: list[Controls] = field(repr=False)  # one for each tick
    trail: list[tuple[float, float]] = field(repr=False)  # the player's center after each of them
    explored: list[tuple[int, int]] = field(repr=False)  # centers that the search got to

    @property
    def solved(self) -> bool:
        return self.outcome == "solved"


def solve(
    world: World,
    to: Sequence[float],
    *,
    player: int | None = None,
    budget: int = BUDGET,
    progress: Callable[[int], object] | None = None,
) -> Solution:
    """Search for controls that bring a character's box onto a point, or an (x, y, width, height).

    The world is left as it is. `player` is by default the first `Character`. `budget` counts simulated
    ticks, and `progress` is called now and then with how many are spent.
    """
    goal = _goal(to)
    budget = _checks.whole("budget", budget, 1)
    if player is None:
        player = next((entity for entity, _ in world.query(Character)), None)
        if player is None:
            raise ValueError("the world has no entity with a Character to plan for")
    world.get(player, Character)  # raises if it has none
    player = int(player)
    start = internals(world).history.peek()
    copy = World()
    copy.restore(start)
    simulation = internals(copy).simulation
    simulation.take_in()
    trial = PlanningSimulation(simulation.space, copy.gravity, capture(simulation.space, player), player)
    search = Search(trial, goal)

    state = search.run(0)
    while state != EXHAUSTED:
        if state == FOUND:
            controls = [_controls(move) for move in search.take_route()]
            trail = _play(start, player, controls, goal)
            if trail is not None:
                return Solution("solved", trial.steps, controls, trail, list(search.places.values()))
            trial.steps += len(controls) * (_WORLD_TICK_COST + len(simulation.space.entities))
        if trial.steps >= budget:
            return Solution("out of budget", trial.steps, [], [], list(search.places.values()))
        if progress is not None:
            progress(trial.steps)
        state = search.run(min(trial.steps + _STEPS_A_REPORT, budget))
    return Solution("out of states", trial.steps, [], [], list(search.places.values()))


def describe_failure(solution: Solution) -> str:
    return (
        f"No route was found: the search ran {solution.outcome} after {solution.steps:,} steps."
        " There may still be a way."
    )


def _goal(to: Sequence[float]) -> Goal:
    if hasattr(to, "__len__") and len(to) == 4:
        x, y, width, height = check_area("to", to)
        return Goal(math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height), False)
    left, top = (math.floor(_checks.coordinate("to", part)) for part in _checks.pair("to", to))
    return Goal(left, top, left + 1, top + 1, False)


def _controls(move: int) -> Controls:
    controls = Controls()
    press(controls, move)
    return controls


def _play(
    start: Snapshot, player: int, route: list[Controls], goal: Goal
) -> list[tuple[float, float]] | None:
    """Return the trail of a route in a copy of the whole world; None if it comes to harm or falls short."""
    world = World()
    world.restore(start)
    if world.has(player, Walk):
        world.remove(player, Walk)
    position, size = world.get(player, Position), world.get(player, AABB)
    trail = []
    for controls in route:
        steer(world, player, controls)
        for event in world.step():
            if event.entity == player and isinstance(event, DEATHS):
                return None
        trail.append((position.x + size.width / 2, position.y + size.height / 2))
    box = internals(world).space.box_of(player)
    return trail if box is not None and goal.holds(box) else None
