import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

import ecs_platforms

HILL = str(Path(__file__).parent / "data" / "hill.tmx")


@pytest.fixture
def command(tmp_path):
    def command(*arguments, flags=()):
        line = [sys.executable, *flags, "-m", "ecs_platforms", *arguments]
        return subprocess.run(line, capture_output=True, text=True, cwd=tmp_path, timeout=120)

    return command


def test_version_names_the_build(command):
    assert ("(compiled)" if ecs_platforms.COMPILED else "(interpreted)") in command("--version").stdout


def test_info_prints_only_json(command):
    facts = json.loads(command("info", HILL, "--json").stdout)
    assert facts.pop("roles")["solid"] == ["Ground"]
    size = {"width": 10, "height": 5, "tile_width": 32, "tile_height": 32}
    assert facts == {**size, "layers": {"Ground": 20}, "objects": 1}


def test_run_prints_only_json_even_when_it_draws(command, tmp_path):
    report = json.loads(command("run", HILL, "--ticks", "30", "--json", "--screenshot", "end.png").stdout)
    assert list(report) == ["ticks", "digest", "events", "player"]
    assert report["player"] == {"x": 6, "y": 100, "width": 20, "height": 28, "grounded": True}
    assert (tmp_path / "end.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["run", "info"])
def test_headless_commands_never_load_pygame(command, name):
    result = command(name, HILL, flags=["-X", "importtime"])
    assert result.returncode == 0
    assert "pygame" not in result.stderr


def test_demo_without_a_display_writes_a_picture(command, tmp_path):
    result = command("demo", "--ticks", "5")
    [picture] = tmp_path.glob("*.png")
    assert "no display" in result.stdout
    assert picture.name in result.stdout


def test_play_runs_headless_when_given_an_end(command):
    assert command("play", HILL, "--ticks", "5").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["info", "lost.tmx"], "lost.tmx"),
        (["run", HILL, "--ticks", "-1"], "--ticks"),
        (["run", HILL, "--solid", "Rock"], "'Rock'"),
        (["run", HILL, "--spawn", "here"], "X,Y"),
        (["run", HILL, "--screenshot", "lost/end.png"], "'lost'"),
        (["play", HILL], "no display"),
        (["demo", "lost"], "'lost'"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(command, arguments, cause):
    result = command(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("arguments", [["demo", "platforms"], ["run", HILL], ["play", HILL]])
def test_a_gif_lasts_as_long_as_the_run(command, tmp_path, arguments):
    assert command(*arguments, "--ticks", "10", "--screenshot", "run.gif").returncode == 0
    with Image.open(tmp_path / "run.gif") as gif:
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) == 200
