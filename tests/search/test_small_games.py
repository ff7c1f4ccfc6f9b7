"""Whole games, with the options that a user gets by default."""

from functools import partial

import lamplighter
import pytest
from corridors import after
from small_games import GAMES

from ecs_platforms import COMPILED, Controls
from ecs_platforms.demos import quest, village
from ecs_platforms.demos.quest.parts import quest_of
from ecs_platforms.testing import explore

pytestmark = pytest.mark.skipif(not COMPILED, reason="each takes minutes in the interpreted build")
TRAPS = [
    (name, flaw) for name, game in GAMES.items() for flaw, kind in game.FLAWS.items() if kind == "soft_lock"
]


def explored(name, flaw=None, **options):
    game = GAMES[name]
    return explore(
        partial(game.build, flaw), goal=game.won, invariant=getattr(game, "sound", None), **options
    )


@pytest.mark.parametrize("name", GAMES)
def test_each_fair_game_is_won_and_has_no_finding(name):
    result = explored(name)
    assert (result.solved, result.findings) == (True, [])
    assert GAMES[name].won(after(GAMES[name].build(), result.controls))


@pytest.mark.parametrize(("name", "flaw"), [*TRAPS, ("guard", "second pull"), ("maze", "fourth rune")])
def test_a_planted_fault_is_found(name, flaw):
    assert {finding.kind for finding in explored(name, flaw).findings} == {GAMES[name].FLAWS[flaw]}


def test_a_timed_door_is_no_trap_until_it_has_shut():
    race = GAMES["race"]
    world = after(race.build("works once"), explored("race", "works once").findings[0].controls)
    assert world.get(world.single(race.Switch), race.Switch).left <= 0


def test_a_larger_budget_adds_no_false_finding():
    assert explored("shop", budget=1_000_000).findings == []


def errand_is_done(world):
    return world.get(world.single(village.Hero), village.Hero).errand == "done"


def lit(world):
    return quest_of(world).lit


@pytest.mark.parametrize(
    ("build", "goal", "lost"),
    [
        (lamplighter.build, lamplighter.won, None),
        (village.build, errand_is_done, None),
        *((partial(quest.build, level), lit, lambda world: not quest_of(world).hearts) for level in range(3)),
    ],
    ids=["lamplighter", "village", *(f"quest {level}" for level in range(3))],
)
def test_a_whole_game_is_won(build, goal, lost):
    result = explore(build, goal=goal, lost=lost, thorough=False)
    result.check()
    world = build()
    assert goal(after(world, result.controls, world.single(Controls)))
