"""The window's loop, on pygame's dummy driver and a clock that the test turns."""

import itertools
import os
import subprocess
import sys

import esper
import pygame
import pytest

from ecs_platforms import AABB, Character, Controls, Position, World, demos, display
from ecs_platforms.display import _window


class EachTick(esper.Processor):
    def __init__(self, action):
        self.action = action

    def process(self, dt):
        self.action()


def down(key):
    return pygame.Event(pygame.KEYDOWN, key=key)


def up(key):
    return pygame.Event(pygame.KEYUP, key=key)


@pytest.fixture
def play(monkeypatch):
    """Run a world at `rate` frames a second, with `events` by frame, and return the number of frames."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(_window, "FRAME_RATE_MARGIN", 0)

    def play(world, rate=60, events=None, **options):
        frames = itertools.count(1)
        now = [0.0]

        def next_frame():
            frame = next(frames)
            now[0] = frame / rate
            return (events or {}).get(frame, [])

        monkeypatch.setattr(pygame.event, "get", next_frame)
        monkeypatch.setattr(_window, "perf_counter", lambda: now[0])
        display.run(world, size=(64, 36), **options)
        return next(frames) - 1

    return play


def recorded_player():
    world = World()
    controls = world.get(world.spawn(Position(0, 0), AABB(8, 8), Character()), Controls)
    seen = []
    world.add_system(EachTick(lambda: seen.append((controls.x, controls.jump))))
    return world, seen


def test_every_tick_is_the_same_at_any_frame_rate(play):
    def digests(rate):
        world, seen = demos.load("platforms").build(), []
        world.add_system(EachTick(lambda: seen.append(world.digest())))
        assert play(world, rate, {1: [down(pygame.K_d)]}, ticks=240) == 4 * rate
        return seen

    assert digests(30) == digests(60) == digests(144)


def test_a_tap_between_two_ticks_lasts_one_tick(play):
    world, seen = recorded_player()
    play(world, 600, {2: [down(pygame.K_SPACE)], 3: [up(pygame.K_SPACE)]}, ticks=2)
    assert seen == [(0, True), (0, False)]


def test_a_quick_second_press_is_seen_as_one(play):
    world, seen = recorded_player()
    play(world, 60, {1: [down(pygame.K_SPACE)], 2: [up(pygame.K_SPACE), down(pygame.K_SPACE)]}, ticks=3)
    assert [jump for _, jump in seen] == [True, False, True]


def test_an_action_is_held_while_any_of_its_keys_is(play):
    world, seen = recorded_player()
    events = {1: [down(pygame.K_a)], 2: [down(pygame.K_LEFT), up(pygame.K_a)], 3: [up(pygame.K_LEFT)]}
    play(world, 60, events, ticks=3)
    assert [x for x, _ in seen] == [-1, -1, 0]


def test_a_long_stall_is_not_caught_up_with(play):
    world = World()
    play(world, 0.01, {2: [down(pygame.K_ESCAPE)]})
    assert world.tick == 15


def test_the_player_may_be_despawned(play):
    world, _ = recorded_player()
    [(player, _)] = world.query(Controls)
    world.add_system(EachTick(lambda: world.despawn(player)))
    play(world, player=player, ticks=5)
    assert world.tick == 5


def test_f1_shows_boxes_in_the_screenshot(play, tmp_path):
    for name, events in (("plain", {}), ("debug", {1: [down(pygame.K_F1)]})):
        play(recorded_player()[0], events=events, ticks=1, screenshot=tmp_path / name)
    assert (tmp_path / "plain").read_bytes() != (tmp_path / "debug").read_bytes()


def test_a_driver_that_refuses_vsync_still_plays(play, monkeypatch):
    set_mode = pygame.display.set_mode

    def refusing(size, flags, vsync=0):
        if vsync:
            raise pygame.error("no vsync")
        return set_mode(size, flags)

    monkeypatch.setattr(pygame.display, "set_mode", refusing)
    assert play(World(), ticks=2) == 2


def test_no_video_driver_is_a_display_error(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "absent")
    assert not display.has_display()
    with pytest.raises(display.DisplayError, match="cannot open a window"):
        display.run(World(), ticks=1)


def test_the_dummy_driver_runs_quietly_and_is_no_display():
    code = "import ecs_platforms as e; e.display.run(e.World(), ticks=3); print(e.display.has_display())"
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy"}
    environment.pop("PYGAME_HIDE_SUPPORT_PROMPT", None)
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("False\n", "")
