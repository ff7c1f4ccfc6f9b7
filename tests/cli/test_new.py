import runpy
import subprocess
import sys
from pathlib import Path

import pygame
import pytest
from click.testing import CliRunner

from ecs_platforms import Position, display
from ecs_platforms.cli import main


def new(folder):
    return CliRunner().invoke(main, ["new", str(folder)])


def test_the_new_games_tests_pass(tmp_path):
    folder = tmp_path / "games" / "my gäme"
    assert new(folder).exit_code == 0
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert "3 passed" in result.stdout, result.stdout


@pytest.mark.filterwarnings("error")
def test_the_new_game_goes_from_its_title_to_its_ending_and_back(tmp_path, monkeypatch):
    new(tmp_path)
    game, seen = runpy.run_path(tmp_path / "game.py"), []

    def play(window):
        def press(*keys):
            for key in keys:
                for kind in (pygame.KEYDOWN, pygame.KEYUP):
                    pygame.event.post(pygame.Event(kind, key=key))
            for _ in range(2):
                window.frame(seconds=0.25)
            seen.append((type(window.scene).__name__, window.world is not None, window.running))

        press(pygame.K_RETURN)
        world = window.world
        flag = world.get(world.single(game["Flag"]), Position)
        world.teleport(world.single(game["Purse"]), flag.x, flag.y)
        press()
        press(pygame.K_ESCAPE)
        press(pygame.K_DOWN, pygame.K_RETURN)

    monkeypatch.setattr(display.Window, "play", play)
    game["main"]()
    assert seen == [
        ("Scene", True, True),
        ("Menu", True, True),
        ("Menu", False, True),
        ("Menu", False, False),
    ]


@pytest.mark.parametrize("make", [lambda path: path.write_text("mine"), Path.mkdir])
def test_nothing_is_written_beside_a_file_of_the_same_name(tmp_path, make):
    make(tmp_path / "level.tmx")
    before = (tmp_path / "level.tmx").stat()
    result = new(tmp_path)
    assert (result.exit_code, "already has level.tmx" in result.output) == (2, True)
    assert [(path.name, path.stat()) for path in tmp_path.iterdir()] == [("level.tmx", before)]


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "a").write_text("mine")
    assert new(tmp_path / "a").exit_code == new(tmp_path / "a" / "b").exit_code == 2


def test_a_failure_leaves_no_half_of_a_game(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    read = Path.read_bytes

    def failing(path):
        if path.name == "level.tmx":
            raise OSError("the disk is full")
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", failing)
    result = new(tmp_path)
    assert (result.exit_code, "disk is full" in result.output) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
