"""A companion that was spawned before the hero is never taken for the player."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from ecs_platforms import AABB, Character, Controls, Position, TileMap, Walk, World, display
from ecs_platforms.cli import main
from ecs_platforms.headless import Recording, solve
from ecs_platforms.testing import assert_reachable, check_laws, check_repeatable, explore, fuzz
from ecs_platforms.testing.strategies import GameMachine

HERO, END = 2, (136, 24)
GAME = f"{__file__}:build"


def build():
    """The companion is walled in on the left, so only the hero can get to the end."""
    world = World(TileMap.from_text("##########\n#..#.....#\n##########"))
    world.spawn(Position(18, 18), AABB(12, 14), Character(), Walk((2, 1), speed=1))
    world.spawn(Position(70, 18), AABB(12, 14), Character())
    return world


@pytest.mark.parametrize(
    "search", [solve, assert_reachable, lambda build, to: explore(build, goal=to, budget=500)]
)
def test_searches_steer_the_hero(search):
    assert search(build, END).solved


def test_fuzz_steers_the_hero():
    [finding] = fuzz(build, runs=1, ticks=60, invariant=lambda world: world.get(HERO, Position).x < 80)
    assert finding.controls_of(HERO) == finding.controls


def test_checks_and_recordings_steer_the_hero():
    world, built = build(), []
    check_laws(world, 10, controls=[Controls(x=1)])
    check_repeatable(lambda: built.append(build()) or built[-1], 10, controls=[Controls(x=1)])
    assert world.get(HERO, Position).x == built[0].get(HERO, Position).x > 70
    assert Recording(build()).players == (HERO,)


def test_a_state_machine_steers_the_hero():
    class Playing(GameMachine):
        budget = 50

        @invariant()
        def has_the_hero(self):
            assert self.players == (HERO,)

    Playing.build = build
    run_state_machine_as_test(
        Playing, settings=settings(max_examples=1, stateful_step_count=1, deadline=None)
    )


def test_commands_steer_the_hero(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(display, "has_display", lambda: True)

    def command(name, *words):
        return CliRunner().invoke(main, [name, GAME, *words], catch_exceptions=False).stdout

    assert json.loads(command("run", "--ticks", "1", "--json"))["player"]["x"] == 70
    for name, words in (("solve", []), ("explore", ["--budget", "500"])):
        found = json.loads(command(name, "--to", "136,24", *words, "--json"))
        assert Recording.load(found["recording"]).players == (HERO,)
    command("play", "--ticks", "1", "--record", "play.json")
    assert Recording.load("play.json").players == (HERO,)
    command("sweep", "--seeds", "1", "--ticks", "1", "--workers", "0", "--out", "table.jsonl")
    assert json.loads((tmp_path / "table.jsonl").read_text())["max_x"] >= 70
