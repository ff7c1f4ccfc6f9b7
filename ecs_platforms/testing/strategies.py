"""Hypothesis strategies: for your own game, and for one walled room of 14 by 10 tiles of 8 px."""

from collections.abc import Sequence

try:
    from hypothesis import note
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    raise ImportError("strategies need Hypothesis: pip install 'ecs-platforms[testing]'") from error

from .. import Controls, PathFollow, Repeat, Tile, TileMap, World
from . import _plans, _top_down_plans
from ._exploring.deep_states import GameMachine, reachable_states
from ._plans import Plan

__all__ = [
    "GameMachine",
    "Plan",
    "bodies",
    "control_sequences",
    "paths",
    "plans",
    "reachable_states",
    "tile_maps",
    "worlds",
]


def tile_maps(*, tiles: Sequence[Tile] = tuple(_plans.ALL_TILES)) -> st.SearchStrategy[TileMap]:
    """The room, with up to 16 of `tiles` in it."""
    return _plans.cells(tiles).map(_plans.room)


def paths() -> st.SearchStrategy[PathFollow]:
    return st.builds(PathFollow, _plans.routes, _plans.path_speeds, st.sampled_from(Repeat))


def bodies() -> st.SearchStrategy[list[object]]:
    """The components of a body, for `world.spawn(*body)`."""
    return _plans.bodies.map(_plans.body_components)


def plans(*, top_down: bool = False) -> st.SearchStrategy[Plan]:
    """Worlds as plain data, which `plan.build()` makes as often as you like."""
    return _top_down_plans.plans if top_down else _plans.plans


@st.composite
def worlds(draw: st.DrawFn, *, top_down: bool = False) -> World:
    """The room, with bodies, platforms, walkers, and maybe systems. A failure prints its plan."""
    plan = draw(plans(top_down=top_down))
    note(repr(plan))
    return plan.add_systems(plan.build())


def control_sequences(*, max_ticks: int = 120) -> st.SearchStrategy[list[Controls]]:
    """Controls for each tick, held for a while as a player would."""
    axis = st.sampled_from([0, 1, -1])
    holds = st.lists(st.tuples(axis, axis, st.booleans(), st.integers(1, 40)), max_size=max_ticks)
    return holds.map(
        lambda held: [Controls(x, y, jump) for x, y, jump, ticks in held for _ in range(ticks)][:max_ticks]
    )
