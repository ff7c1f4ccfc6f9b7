"""The window's loop, on pygame's dummy driver and a clock that the test turns."""

import itertools
import os
import subprocess
import sys

import esper
import pygame
import pytest
from PIL import Image, ImageSequence

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Controls,
    Flock,
    Grab,
    Position,
    Rigid,
    Tile,
    WallFollow,
    World,
    demos,
    display,
)
from ecs_platforms.demos import cave, sandbox, stacking
from ecs_platforms.display import _window
from ecs_platforms.world._world import internals


class EachTick(esper.Processor):
    def __init__(self, action):
        self.action = action

    def process(self, dt):
        self.action()


def down(key):
    return pygame.Event(pygame.KEYDOWN, key=key)


def up(key):
    return pygame.Event(pygame.KEYUP, key=key)


def mouse(kind, x, y, button=0):
    return pygame.Event(kind, pos=(x, y), button=button)


@pytest.fixture
def play(monkeypatch):
    """Run a world at `rate` frames a second, with `events` by frame, and return the number of frames."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(_window, "FRAME_RATE_MARGIN", 0)

    def play(world, rate=60, events=None, run=display.run, **options):
        frames = itertools.count(1)
        now = [0.0]

        def next_frame():
            frame = next(frames)
            now[0] = frame / rate
            return (events or {}).get(frame, [])

        monkeypatch.setattr(pygame.event, "get", next_frame)
        monkeypatch.setattr(_window, "perf_counter", lambda: now[0])
        run(world, **{"size": (64, 36), **options})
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


@pytest.mark.parametrize("camera", [None, display.Camera()])
@pytest.mark.parametrize(
    "show",
    [
        lambda world, path, **options: display.run(world, ticks=1, screenshot=path, **options),
        lambda world, path, **options: display.save_animation(world, path, ticks=1, **options),
        display.save_picture,
    ],
)
def test_a_player_that_never_was_is_refused_and_a_despawned_one_is_not(tmp_path, show, camera):
    world, path = World(), tmp_path / "a.gif"
    gone = world.spawn(Position(0, 0))
    world.despawn(gone)
    for unknown in (gone + 1, 0, -1):
        with pytest.raises(ValueError, match=f"player.* {unknown}$"):
            show(world, path, player=unknown, camera=camera)
    with pytest.raises(TypeError, match="World, got a str"):
        show("level.tmx", path, camera=camera)
    assert (world.tick, path.exists()) == (0, False)
    show(world, path, player=gone, camera=camera, size=(8, 8))
    assert (path.exists(), world.spawn()) == (True, gone + 1)


def gif_length(path):
    with Image.open(path) as gif:
        return sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif))


def test_a_gif_runs_on_while_the_world_is_restored_or_rewound(play, tmp_path):
    world = World()
    start, ticks = world.snapshot(), []

    def on_frame(frame):
        if len(ticks) == 20:
            world.restore(start)
        ticks.append(world.tick)
        frame.surface.fill((len(ticks), 0, 0))

    events = {31: [down(pygame.K_BACKSPACE)], 36: [up(pygame.K_BACKSPACE)], 59: [down(pygame.K_ESCAPE)]}
    play(world, 60, events, on_frame=on_frame, rewind=True, screenshot=tmp_path / "a.gif")
    assert [ticks[frame] for frame in (19, 20, 30, 35, 36)] == [19, 0, 10, 5, 6]
    assert gif_length(tmp_path / "a.gif") == 1000


@pytest.mark.parametrize("tick_rate", [10, 60])
def test_a_gif_of_a_window_keeps_the_last_20_seconds(play, tmp_path, tick_rate):
    world = World(tick_rate=tick_rate)

    def on_frame(frame):
        frame.surface.fill((world.tick // 7, 0, 0))

    play(world, 10, on_frame=on_frame, ticks=25 * tick_rate, screenshot=tmp_path / "a.gif")
    assert gif_length(tmp_path / "a.gif") == 20_000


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


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland's complaint")
def test_having_no_display_is_found_out_quietly():
    hints = ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hints}
    code = "import ecs_platforms as e; e.display.has_display()"
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_rebound_key_loses_its_usual_action(play):
    world, seen = recorded_player()
    play(world, 60, {1: [down(pygame.K_SPACE)], 2: [down(pygame.K_a)]}, keys={"jump": "a"}, ticks=2)
    assert seen == [(0, False), (0, True)]


@pytest.mark.parametrize(("keys", "cause"), [({"jmup": "f"}, "'jmup'"), ({"jump": "spacebar"}, "'spacebar'")])
def test_a_bad_binding_is_named(play, keys, cause):
    with pytest.raises(ValueError, match=cause):
        play(World(), keys=keys, ticks=1)


def test_an_unplugged_gamepad_lets_go_of_everything(play):
    def pad(kind, **details):
        return pygame.Event(kind, instance_id=7, **details)

    world, seen = recorded_player()
    events = {
        1: [
            pygame.Event(pygame.JOYDEVICEADDED, device_index=99),
            pad(pygame.JOYAXISMOTION, axis=0, value=0.1),
        ],
        2: [pad(pygame.JOYAXISMOTION, axis=0, value=1.0), pad(pygame.JOYBUTTONDOWN, button=0)],
        3: [pad(pygame.JOYHATMOTION, value=(-1, 0))],
        4: [pad(pygame.JOYDEVICEREMOVED)],
    }
    play(world, 60, events, ticks=4)
    assert seen == [(0, False), (1, True), (-1, True), (0, False)]


def test_pausing_stepping_and_slowing(play):
    world, ticks = World(), []
    keys = {3: pygame.K_F2, 5: pygame.K_F3, 7: pygame.K_F4, 8: pygame.K_F2, 18: pygame.K_ESCAPE}
    events = {frame: [down(key)] for frame, key in keys.items()}
    play(world, 60, events, on_frame=lambda frame: ticks.append(world.tick))
    assert ticks[:8] == [0, 1, 2, 2, 2, 3, 3, 3]
    assert world.tick == 5


def test_f5_shows_costs_and_stops_timing_afterwards(play, tmp_path):
    for name, events in (("plain", {}), ("costs", {1: [down(pygame.K_F5)]})):
        world = World()
        play(world, events=events, ticks=2, screenshot=tmp_path / name)
    assert (tmp_path / "plain").read_bytes() != (tmp_path / "costs").read_bytes()
    assert internals(world).ticker.observers == []


def test_on_frame_sees_each_event_once_draws_and_quits(play, tmp_path):
    world, seen = World(), []

    def on_frame(frame):
        seen.extend(event.key for event in frame.events)
        frame.surface.fill("red")
        assert frame.mouse == (100 - 16, 50 - 9)
        if world.tick == 3:
            frame.quit()

    camera = display.Camera(zoom=2, center=(100, 50))
    play(world, 60, {3: [down(pygame.K_q)]}, on_frame=on_frame, camera=camera, screenshot=tmp_path / "a.gif")
    assert (seen, world.tick) == ([pygame.K_q], 3)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.convert("RGB").getpixel((5, 5)) == (255, 0, 0)


def test_a_screenshot_that_cannot_be_written_is_refused_before_the_game(play, tmp_path):
    world = World()
    with pytest.raises(FileNotFoundError, match="lost"):
        play(world, ticks=5, screenshot=tmp_path / "lost" / "a.gif")
    with pytest.raises(IsADirectoryError, match="is a folder"):
        play(world, ticks=5, screenshot=tmp_path)
    assert world.tick == 0


def test_the_sandbox_answers_its_keys_and_mouse(play):
    world = sandbox.build()
    press, release = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
    events = {
        1: [
            down(pygame.K_SPACE),
            down(pygame.K_p),
            down(pygame.K_RIGHT),
            pygame.Event(pygame.MOUSEWHEEL, y=-1),
        ],
        2: [mouse(press, 200, 196, 3), mouse(pygame.MOUSEMOTION, 0, 196, 0), mouse(release, 0, 196, 3)],
        3: [mouse(press, 200, 22, 1), mouse(pygame.MOUSEMOTION, 900, 22, 0), mouse(release, 900, 22, 1)],
    }
    play(world, 60, events, run=sandbox.play, size=(1280, 720), ticks=4)
    [(_, (_, size))] = world.query(Character, AABB)
    assert (len(world.query(Body)), len(world.query(WallFollow)), size.width) == (3, 2, 64)
    assert [world.tiles[column, 3] for column in range(8)] == [Tile.SOLID, *[Tile.ONE_WAY] * 6, Tile.EMPTY]


def test_the_stacking_game_turns_an_item_lets_it_go_and_takes_the_next(play):
    world = stacking.build()
    [(first, _)] = world.query(Grab)
    events = {1: [pygame.Event(pygame.MOUSEWHEEL, y=2)], 40: [mouse(pygame.MOUSEBUTTONDOWN, 0, 0, 1)]}
    play(world, 60, events, run=stacking.play, ticks=41)
    [(second, _)] = world.query(Grab)
    assert second != first
    assert world.get(first, Rigid).angle == pytest.approx(2 * stacking.NOTCH)


def test_the_cave_has_sliders_and_shows_a_boids_senses(play, tmp_path):
    def shot(*events):
        world = cave.build(20)
        play(world, 60, {1: events}, run=cave.play, size=(1280, 720), ticks=2, screenshot=tmp_path / "a.png")
        return world.query(Flock)[0][1][0], (tmp_path / "a.png").read_bytes()

    assert shot()[1] == shot()[1] != shot(mouse(pygame.MOUSEBUTTONDOWN, 0, 0, 3))[1]
    assert shot(mouse(pygame.MOUSEBUTTONDOWN, 224, 20, 1))[0].rules[0].weight == 4
