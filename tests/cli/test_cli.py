import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image, ImageSequence

import ecs_platforms
from ecs_platforms.cli import main

HILL = str(Path(__file__).parents[1] / "data" / "hill.tmx")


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


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--screenshot", "hill.tmx"], "--screenshot would replace the level"),
        (["run", "--trails", "./hill.tmx"], "--trails would replace the level"),
        (["play", "--screenshot", "hill.tmx"], "--screenshot would replace the level"),
        (["play", "--ticks", "1", "--record", "hill.tmx"], "--record would replace the level"),
        (["solve", "--to", "9,9", "--out", "hill.tmx"], "--out would replace the level"),
        (["run", "--screenshot", "a.png", "--trails", "a.png"], "--screenshot and --trails both name"),
        (["play", "--screenshot", "a", "--record", "a"], "--screenshot and --record both name"),
    ],
)
def test_no_output_replaces_the_level_or_another_output(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(shutil.copytree(Path(HILL).parent, tmp_path / "level"))
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    result = CliRunner().invoke(main, [*arguments, "hill.tmx"])
    assert result.exit_code == 2
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_a_warning_is_one_plain_line(command, tmp_path):
    for name in ("hill.tmx", "ground.tsx"):
        shutil.copy(Path(HILL).with_name(name), tmp_path)
    [line] = command("info", "hill.tmx").stderr.splitlines()
    assert line.startswith("Warning: ")
    assert "ground.png" in line


def test_plain_pygame_is_reported_without_a_traceback(command, tmp_path):
    (tmp_path / "pygame.py").write_text("")
    result = command("demo")
    assert result.returncode == 2
    assert result.stderr.startswith("Error: plain pygame")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_a_sweep_and_says_how_to_resume(tmp_path):
    out = tmp_path / "a.csv"
    # A test run in the background inherits a SIGINT that is ignored.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += "from ecs_platforms.cli import main; main()"
    line = [sys.executable, "-c", code, "sweep", HILL, "--seeds", "20000", "--workers", "1", "--out", out]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (out.exists() and out.read_text().count("\n") > 1):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == f"Stopped. The same command resumes from {out}.\n"
    assert process.returncode == 130
    assert out.read_text().splitlines()[1].startswith("0,")


@pytest.mark.skipif(os.name != "posix", reason="opens a terminal")
def test_a_sweep_shows_its_progress_on_a_terminal_only(command):
    import termios

    words = ["sweep", HILL, "--seeds", "3", "--ticks", "5", "--workers", "0"]
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    line, shown = [sys.executable, "-m", "ecs_platforms", *words], b""
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=terminal, text=True) as process:
        os.close(terminal)
        with os.fdopen(screen, "rb", buffering=0) as stream, suppress(OSError):  # how Linux ends a terminal
            while text := stream.read(1024):
                shown += text
        table = process.stdout.read()
    assert b"3/3" in shown
    piped = command(*words)
    assert (piped.stdout, piped.stderr) == (table, "3 runs, 0 failed\n")
