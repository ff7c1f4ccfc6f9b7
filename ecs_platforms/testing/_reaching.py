"""Checking that a level can be finished."""

from collections.abc import Callable, Sequence

from ..headless._solver import BUDGET, Solution, describe_failure, solve
from ..levels import Level
from ..world import World


def assert_reachable(
    world: World | Callable[[], World] | Level,
    to: Sequence[float] | None = None,
    *,
    player: int | None = None,
    budget: int = BUDGET,
) -> Solution:
    """Return a route to a point or an (x, y, width, height), or raise `AssertionError`.

    It takes what `solve` does, or a `Level`, for which `to` is by default its goal.
    """
    __tracebackhide__ = True
    if isinstance(world, Level):
        to = world.goal if to is None else to
        if to is None:
            raise ValueError(f"{world.path} has no goal: say where to go with `to`")
        world = world.build
    elif not (isinstance(world, World) or callable(world)):
        raise TypeError(
            f"expected a World, a function that builds one, or a Level from load_level, got {world!r}"
        )
    elif to is None:
        raise ValueError("a world has no goal: say where to go with `to`")
    solution = solve(world, to, player=player, budget=budget)
    if not solution.solved:
        raise AssertionError(f"{tuple(to)} was not reached. {describe_failure(solution)}")
    return solution
