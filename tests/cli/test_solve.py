import json
from pathlib import Path

import pytest
import skills
from click.testing import CliRunner
from PIL import Image

from ecs_platforms import load_level
from ecs_platforms.cli import main
from ecs_platforms.testing import assert_reachable

HILL = str(Path(__file__).parents[1] / "data" / "hill.tmx")
IN_THE_HILL = "140,120"


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


def colors(path):
    return {color for _, color in Image.open(path).convert("RGB").getcolors(1 << 24)}


def test_the_recording_replays_to_the_point(command):
    result = command("solve", HILL, "--to", "270,110", "--out", "run.json", "--picture", "run.png", "--json")
    facts = json.loads(result.stdout)
    assert (result.exit_code, result.stderr, facts["solved"]) == (0, "", True)
    replayed = json.loads(command("replay", "run.json", "--json").stdout)
    assert (replayed["ticks"], replayed["differs_at"]) == (facts["ticks"], None)
    box = replayed["player"]
    assert 0 <= 270 - box["x"] < box["width"]
    assert 0 <= 110 - box["y"] < box["height"]
    assert (255, 215, 0) in colors("run.png")


def test_it_goes_to_the_levels_goal_and_films_it(command, tmp_path):
    assert command("solve", str(skills.hill_with_goal(tmp_path)), "--picture", "run.gif").exit_code == 0
    assert json.loads(command("replay", "hill-route.json", "--json").stdout)["events"]["Entered"] == 1
    with Image.open("run.gif") as film:
        assert film.n_frames > 20  # equal frames are merged, so the player moved


@pytest.mark.parametrize(("options", "outcome"), [(("--budget", "300"), "budget"), ((), "states")])
def test_a_failure_says_why_and_draws_where_it_got_to(command, tmp_path, options, outcome):
    (tmp_path / "hill-route.json").write_text("an older route")
    small = skills.hill_with_goal(tmp_path)
    small.write_text(small.read_text().replace("0,0,0,0,0,0,0,0,0,0,", "1,1,1,1,1,1,1,1,1,1,"))
    result = command("solve", str(small), "--to", IN_THE_HILL, *options)
    assert result.exit_code == 1
    assert f"ran out of {outcome}" in result.stdout
    assert (0, 255, 255) in colors("hill-explored.png")
    assert (tmp_path / "hill-route.json").read_text() == "an older route"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "has no goal"),
        (("--to", "1"), "X,Y"),
        (("--to", "nan,1"), "nan"),
        (("--to", "1,1", "--picture", "a.jpg"), ".png or .gif"),
        (("--to", "1,1", "--out", "nowhere/a.json"), "does not exist"),
        (("--to", "1,1", "--out", "copy.tmx"), "the level itself"),
    ],
)
def test_bad_options_are_refused(command, tmp_path, options, cause):
    skills.hill_with_goal(tmp_path)
    (tmp_path / "copy.tmx").write_text(Path(HILL).read_text())
    result = command("solve", "copy.tmx", *options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_assert_reachable_takes_a_level_or_a_world(tmp_path):
    assert assert_reachable(load_level(skills.hill_with_goal(tmp_path))).trail[-1][0] > 240
    world, _, goal = skills.drop(means=False)
    with pytest.raises(AssertionError, match=r"\(24, 72\) was not reached.*out of states"):
        assert_reachable(world, skills.center(goal))
    for aimless in (world, load_level(HILL)):
        with pytest.raises(ValueError, match="has no goal"):
            assert_reachable(aimless)
