"""The commands, given `module:function` in place of a level."""

import json
import shlex
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from ecs_platforms.cli import main

GAME = """
from corridors import *
from ecs_platforms import Pressed

def build():
    return locked()

def broken():
    return {}["level"]

def prized(seed):
    return locked(on_key=lambda world: setattr(pocket(world), "ticks", seed))

def armed():
    world = locked()
    world.on(Pressed, lambda event: event.action == "fire" and world.despawn(2))
    return world

def tabled():
    world = locked()
    world.on(Pressed, lambda event: {"fire": list}[event.action]())
    return world

def crashing():
    return locked(on_key=lambda world: 1 / 0)
"""
QUICK = ["--budget", "2000", "--escape", "500"]


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_game.py").write_text(GAME)
    yield lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)
    sys.modules.pop("my_game", None)


def facts(result, status=0):
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_explore_wins_and_the_recording_replays_only_under_the_games_rules(command):
    found = facts(command("explore", "my_game:build", "--goal", "won", *QUICK, "--json"))
    assert (found["solved"], found["findings"], Image.open(found["picture"]).format) == (True, [], "PNG")
    replayed = facts(command("replay", found["recording"], "--game", "my_game:build", "--json"))
    assert (replayed["differs_at"], replayed["ticks"]) == (None, found["ticks"])
    assert replayed["player"]["x"] > 140

    del sys.modules["my_game"]
    refused = command("replay", found["recording"])
    assert (refused.exit_code, "--game" in refused.stderr, "my_game" in sys.modules) == (2, True, False)


def test_explore_prints_a_command_that_shows_each_finding(command):
    result = command("explore", "my_game.py:build", "--invariant", "empty_handed", *QUICK, "--gif")
    assert result.exit_code == 1
    _, *arguments, window = shlex.split(result.stdout.split("Watch it with: ")[1].splitlines()[0])
    assert (window, command(*arguments).exit_code) == ("--window", 0)
    assert Image.open(Path(arguments[1]).with_suffix(".gif")).n_frames > 1


@pytest.mark.parametrize("goal", [("--goal", "won"), ("--to", "152,24")])
def test_solve_opens_the_door(command, goal):
    found = facts(command("solve", "my_game:build", *goal, "--picture", "route.png", "--json"))
    replayed = facts(command("replay", found["recording"], "--game", "my_game:build", "--json"))
    assert replayed["player"]["x"] > 140


def test_fuzz_is_told_when_the_game_is_over(command):
    options = (
        "fuzz",
        "my_game:build",
        "--runs",
        "3",
        "--ticks",
        "200",
        "--invariant",
        "empty_handed",
        "--json",
    )
    assert facts(command(*options), 1)["findings"][0]["kind"] == "invariant"
    assert facts(command(*options, "--lost", "empty_handed"))["findings"] == []


def test_fuzz_finds_a_crash_and_a_pit(command, monkeypatch):
    monkeypatch.setattr("ecs_platforms.search.traps.LONGEST_WAIT", 1)
    for function, kind in (("crashing", "error"), ("pit", "soft_lock")):
        found = facts(command("fuzz", f"my_game:{function}", "--runs", "5", "--ticks", "80", "--json"), 1)
        assert [finding["kind"] for finding in found["findings"]] == [kind]


def test_run_and_sweep_give_the_seed_to_a_function_that_takes_one(command):
    run = lambda *arguments: facts(command("run", *arguments, "--ticks", "3", "--json"))["digest"]  # noqa: E731
    assert (
        run("my_game:seeded", "--seed", "1") != run("my_game:seeded") == run("my_game:build", "--seed", "1")
    )
    options = ["--seeds", "2", "--ticks", "60", "--set", "run_speed=60,120", "--workers", "1"]
    assert command("sweep", "my_game:seeded", *options, "--out", "table.jsonl").exit_code == 0
    rows = [json.loads(line) for line in Path("table.jsonl").read_text().splitlines()]
    assert len({row["digest"] for row in rows}) == 4


def test_play_records_a_game(command, monkeypatch):
    monkeypatch.setattr("ecs_platforms.display.has_display", lambda: False)
    assert command("play", "my_game:build", "--ticks", "5", "--record", "run.json").exit_code == 0
    assert facts(command("replay", "run.json", "--game", "my_game:build", "--json"))["ticks"] == 5


@pytest.fixture
def windowed(monkeypatch):
    monkeypatch.setattr("ecs_platforms.display.has_display", lambda: True)


def test_play_binds_the_actions_that_it_learns_and_the_probe_is_no_part_of_the_run(command, windowed):
    result = command("play", "my_game:armed", "--ticks", "5", "--record", "run.json")
    assert result.stdout.startswith("X: fire\n")
    ran = facts(command("run", "my_game:armed", "--ticks", "5", "--json"))
    assert facts(command("replay", "run.json", "--game", "my_game:armed", "--json")) == ran | {
        "differs_at": None
    }


@pytest.mark.parametrize(
    "words",
    [
        ["play", "--ticks", "1"],
        ["sweep", "--seeds", "1", "--ticks", "5", "--workers", "0"],
        ["explore", "--budget", "50"],
        ["fuzz", "--runs", "1", "--ticks", "5"],
        ["solve", "--goal", "empty_handed"],
    ],
)
def test_actions_that_cannot_be_learnt_must_be_named(command, windowed, words):
    refused = command(*words, "my_game:tabled")
    assert (refused.exit_code, "--action" in refused.stderr) == (2, True)
    assert [command(*words, "my_game:tabled", "--action", name).exit_code for name in ("fire", "")] == [0, 0]


def test_sweep_presses_the_actions_that_it_learns(command):
    sweep = partial(command, "sweep", "my_game:armed", "--seeds", "3", "--ticks", "60", "--workers", "0")
    assert sweep().stdout == sweep("--action", "fire").stdout != sweep("--action", "").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "no_such_game:build"], "no module named no_such_game"),
        (["run", "no_such_game.py:build"], "no file no_such_game.py"),
        (["run", "my_game:biuld"], "no function named biuld"),
        (["run", "my_game:broken"], "KeyError: 'level'"),
        (["run", "my_game:Pocket"], "must return a World"),
        (["run", "my_game:build", "--solid", "Walls"], "--solid is for a level"),
        (["play", "my_game:build", "--watch"], "cannot reload"),
        (["solve", "my_game:build"], "has no goal"),
        (["explore", "my_game:build", "--goal", "victory"], "no function named victory"),
        (["explore", "my_game:build", "--picture", "a.jpg"], "must end in .png"),
    ],
)
def test_mistakes_are_named(command, arguments, cause):
    result = command(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_printed_command_builds_the_game_with_the_same_seed(command):
    result = command("explore", "my_game:prized", "--goal", "won", "--seed", "3", *QUICK)
    _, *arguments, _ = shlex.split(result.stdout.split("Watch it with: ")[1].splitlines()[0])
    assert command(*arguments).exit_code == 0
