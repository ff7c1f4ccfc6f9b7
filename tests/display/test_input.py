"""Keys and gamepads, as a world sees them."""

import ctypes
import sys
from pathlib import Path

import pygame
import pytest

from ecs_platforms import (
    AABB,
    Character,
    Controls,
    Position,
    Pressed,
    Released,
    Sprite,
    TileMap,
    Walk,
    World,
    display,
)
from ecs_platforms.headless import Recording

TICK = 1 / 60


def seat(window, count=1, **options):
    """Show a world with some players, and return a call that runs a tick and lists their controls."""
    world = World()
    players = [world.spawn(Controls()) for _ in range(count)]
    window.show(world, players=players, **options)

    def tick():
        window.frame(seconds=TICK)
        return [world.get(one, Controls) for one in players]

    return tick


def test_an_action_is_pressed_recorded_and_rewound(window, keyboard):
    world, seen = World(), []
    hero = world.spawn(Controls(held=["aim"]))
    world.on(Pressed, seen.append)
    world.on(Released, seen.append)
    recording = Recording(world)
    window.show(world, rewind=True, step=lambda: recording.record(world))
    keyboard("x")
    assert window.frame(seconds=2 * TICK).pressed == {"attack"}
    assert seen == [
        Pressed(hero, "aim", tick=1),
        Pressed(hero, "attack", tick=1),
        Released(hero, "attack", tick=2),
    ]
    keyboard("backspace")
    window.frame(seconds=2 * TICK)
    assert seen[3:] == [Released(hero, "attack", tick=2)]
    assert [one.held for one in recording.controls] == [("aim", "attack"), ("aim",)]


@pytest.mark.parametrize(
    "frames",
    [
        [["f2"], ["+space", "x"], ["-space", "+left"], ["f2"]],
        [["f2", "space", "x", "+left", "f2"]],
        [["space", "f2"], ["+left", "f3"]],
        [["+backspace"], ["space", "x", "+left"], ["-backspace"]],
    ],
)
def test_a_tap_in_a_pause_or_a_rewind_does_not_fire_later(window, keyboard, frames):
    tick = seat(window, rewind=True)
    for strokes in frames:
        keyboard(*strokes)
        controls = tick()
    assert controls == [Controls(-1)]


@pytest.mark.parametrize(
    ("label", "place", "expected"),
    [
        (pygame.K_q, pygame.KSCAN_A, Controls(-1)),
        (pygame.K_z, pygame.KSCAN_W, Controls(0, -1)),
        (pygame.K_a, pygame.KSCAN_Q, Controls()),
        (ord("\N{CYRILLIC SMALL LETTER VE}"), pygame.KSCAN_D, Controls(1)),
        (pygame.K_m, pygame.KSCAN_SEMICOLON, Controls(held=["map"])),
        (pygame.K_w, pygame.KSCAN_Z, Controls(held=["dash"])),
        (pygame.K_o, pygame.KSCAN_S, Controls(held=["open"])),
    ],
)
def test_movement_goes_by_position_and_named_keys_by_label(window, label, place, expected):
    window.rebind({"map": "m", "dash": "position z", "open": pygame.K_o})
    tick = seat(window)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=label, scancode=place))
    assert tick() == [expected]
    pygame.event.post(pygame.Event(pygame.KEYUP, key=pygame.K_1, scancode=place))  # the layout has changed
    assert tick() == [Controls()]


def test_four_players_share_a_keyboard(window, keyboard):
    window.rebind([{"attack": "f"}, {"attack": "d"}])
    tick = seat(window, 4)
    keyboard("+f", "+d", "+left", "+return", "+k", "+[6]")
    assert tick() == [
        Controls(held=["attack"]),
        Controls(-1, 0, True, held=["attack"]),
        Controls(0, 1),
        Controls(1),
    ]
    assert seat(window)() == [Controls(0, held=["attack"])]  # alone, D and Left cancel out


def test_an_action_that_loses_its_keys_is_released(window, keyboard):
    tick = seat(window)
    keyboard("+x")
    assert tick() == [Controls(held=["attack"])]
    window.rebind(None)
    [controls] = tick()
    assert controls == Controls()
    controls.held = ("attack",)
    assert tick() == [Controls(held=["attack"])]


def test_a_rewind_gives_the_keys_back_to_a_player_who_was_replaced(window, keyboard):
    world = World()
    first, second = world.spawn(Controls()), world.spawn(Controls())
    camera = window.show(world, rewind=True).camera
    window.frame(seconds=TICK)
    world.despawn(first)
    window.frame(seconds=TICK)
    keyboard("+backspace")
    window.frame(seconds=2 * TICK)
    keyboard("-backspace", "+right")
    window.frame(seconds=TICK)
    assert (world.get(first, Controls).x, world.get(second, Controls).x, camera.target) == (1, 0, first)


@pytest.mark.parametrize(
    ("keys", "action"), [(None, "fullscreen"), ([{}, {}], "fullscreen"), ({"map": "f11"}, "map")]
)
def test_run_binds_f11_as_a_window_does(keyboard, keys, action):
    seen = []

    def on_frame(frame):
        seen.append(frame.pressed)
        keyboard("f11")

    display.run(World(), size=(32, 32), keys=keys, on_frame=on_frame, ticks=1)
    assert set().union(*seen) == {action}


def test_the_default_player_is_not_a_companion_that_was_spawned_first(window, keyboard, tmp_path):
    world = World(TileMap.from_text("." * 200 + "\n" + "#" * 200))
    companion = world.spawn(Position(16, 0), AABB(12, 16), Character(), Walk((1, 0), 1))
    hero = world.spawn(Position(2000, 0), AABB(12, 16), Character(), Sprite(color="red"))
    for name, player in (("default", None), ("hero", hero), ("companion", companion)):
        display.save_picture(world, tmp_path / name, player=player, size=(64, 36))
    default, of_hero, of_companion = (
        (tmp_path / name).read_bytes() for name in ("default", "hero", "companion")
    )
    assert default == of_hero != of_companion
    camera = window.show(world).camera
    keyboard("+right")
    window.frame(seconds=TICK)
    assert (world.get(hero, Controls).x, world.get(companion, Controls).x, camera.target) == (1, 0, hero)


def test_a_mouse_button_holds_an_action(window):
    window.rebind({"fire": "mouse left"})
    tick = seat(window)
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(0, 0), button=1))
    assert tick() == [Controls(held=["fire"])]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"Jump": "z"}, "misspelling of 'jump'"),
        ({"fire": "pad z"}, "choose from pad a"),
        ({"fire": "position ?"}, "is not a key"),
        ({3: "z"}, "must be a string"),
        ([{}] * 5, "4 players at most"),
        ("z", "must map actions"),
    ],
)
def test_bad_keys_are_named(window, keys, message):
    with pytest.raises((TypeError, ValueError), match=message):
        window.rebind(keys)


class VirtualPad:
    """One of SDL's own, with no hat: as on a PlayStation's, the D-pad is buttons 11 to 14."""

    def __init__(self):
        maps = Path("/proc/self/maps").read_text().splitlines()
        self.sdl = ctypes.CDLL(next(line.split()[-1] for line in maps if "libSDL2-2" in line))
        self.sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.index = self.sdl.SDL_JoystickAttachVirtual(1, 6, 16, 0)
        self.handle = ctypes.c_void_p(self.sdl.SDL_JoystickOpen(self.index))

    def press(self, button, down=True):
        self.sdl.SDL_JoystickSetVirtualButton(self.handle, button, int(down))

    def lean(self, axis, value):
        self.sdl.SDL_JoystickSetVirtualAxis(self.handle, axis, value)

    def unplug(self):
        self.sdl.SDL_JoystickDetachVirtual(self.index)


needs_virtual_pads = pytest.mark.skipif(sys.platform != "linux", reason="finds SDL through /proc")


@needs_virtual_pads
def test_each_player_has_a_pad_and_keeps_it(window):
    tick = seat(window, 2)
    first, second = VirtualPad(), VirtualPad()
    tick()
    first.press(14)
    first.press(0)
    second.press(2)
    second.lean(0, -32768)
    assert tick() == [Controls(1, 0, True), Controls(-1, held=["attack"])]
    tick = seat(window, 2)
    assert tick() == [Controls(1, 0, True), Controls(-1, held=["attack"])]
    first.unplug()
    assert tick() == [Controls(), Controls(-1, held=["attack"])]


@needs_virtual_pads
def test_a_numbered_button_keeps_its_meaning_and_a_trigger_is_a_button(window):
    window.rebind({"dash": "button 0", "fire": "pad righttrigger"})
    tick, pad = seat(window), VirtualPad()
    tick()
    pad.lean(5, -32768)
    pad.press(0)
    assert tick() == [Controls(held=["dash"])]
    pad.lean(5, 32767)
    pad.press(0, False)
    assert tick() == [Controls(held=["fire"])]
