"""Whole games, with the options that a user gets by default."""

from functools import partial

import lamplighter
import pytest
from corridors import after
from small_games import GAMES

from ecs_platforms import COMPILED, Controls
from ecs_platforms.testing import explore

pytestmark = pytest.mark.skipif(not COMPILED, reason="each takes minutes in the interpreted build")


@pytest.mark.parametrize("name", GAMES)
def test_each_fair_game_is_won_and_has_no_finding(name):
    module = GAMES[name]
    result = explore(module.build, goal=module.won, invariant=module.sound)
    assert (result.solved, result.findings) == (True, [])
    assert module.won(after(module.build(), result.controls))


@pytest.mark.parametrize(
    ("name", "flaw"), [("keys", "spare door"), ("guard", "second pull"), ("maze", "fourth rune")]
)
def test_a_planted_fault_is_found(name, flaw):
    module = GAMES[name]
    result = explore(partial(module.build, flaw), goal=module.won, invariant=module.sound)
    assert [finding.kind for finding in result.findings] == [module.FLAWS[flaw]]


def test_lamplighter_can_be_won():
    result = explore(lamplighter.build, goal=lamplighter.won, thorough=False)
    result.check()
    world = lamplighter.build()
    assert lamplighter.won(after(world, result.controls, world.single(Controls)))
