"""Sound, on SDL's dummy audio driver."""

import warnings
import wave

import pygame
import pytest

from ecs_platforms import AABB, Controls, Event, Position, Pressed, World, display
from ecs_platforms.display import _window as window_module
from ecs_platforms.world._world import internals

TICK = 1 / 60


@pytest.fixture
def folder(tmp_path):
    for name in ("a", "b"):
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(8000 * 2 * 20))
    (tmp_path / "broken.wav").write_text("not a sound")
    return tmp_path


@pytest.fixture
def window(monkeypatch, folder):
    """One that counts as seen."""
    monkeypatch.setattr(window_module, "is_seen", lambda: True)
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")  # importing Gymnasium or PettingZoo changes it
    with display.Window(size=(200, 100), keys={"attack": "x"}) as window:
        window.audio.folder = folder
        yield window


@pytest.fixture
def heard(monkeypatch):
    """The loudness in each ear of every effect that is played. pygame cannot be asked for that."""
    ears = []

    class Channel:
        def play(self, sound):
            assert isinstance(sound, pygame.mixer.Sound)

        def set_volume(self, left, right):
            ears.append((round(left, 2), round(right, 2)))

    monkeypatch.setattr(pygame.mixer, "find_channel", lambda force: Channel())
    return ears


def shown(window, **options):
    world = World()
    window.show(world, camera=display.Camera(zoom=1, center=(100, 50)), **options)
    window.frame(seconds=0)
    return world


@pytest.mark.parametrize(
    ("x", "ears"),
    [(100, [(0.5, 0.5)]), (0, [(0.5, 0.15)]), (200, [(0.15, 0.5)]), (-100, [(0.25, 0.08)]), (400, [])],
)
def test_an_effect_comes_from_its_entity_though_a_handler_despawns_that(window, heard, x, ears):
    world = shown(window)
    world.on(Event, lambda event: world.despawn(event.entity))
    window.audio.on(Event, "a.wav", having=AABB, volume=0.5)
    world.emit(Event(world.spawn(Position(x - 4, 46), AABB(8, 8))))
    window.frame(seconds=TICK)
    assert heard == ears
    assert len(internals(world).events.handlers) == 1


def test_cues_are_chosen_play_once_a_tick_and_outlast_a_world(window, heard):
    window.audio.on(Pressed, "a.wav", when=lambda event: event.action == "attack")
    window.audio.on(Pressed, "b.wav", having=Position)
    window.audio.volume = 0.25
    for action in ("attack", "use", "attack"):
        world, twin = shown(window, players=[]), World()
        for one in (world, world, twin, twin):
            one.spawn(Controls(held=[action]))
        window.frame(seconds=TICK)
        twin.step()
        assert world.digest() == twin.digest()
    window.audio.off(Pressed)
    world.emit(Pressed(1, "attack"))
    window.frame(seconds=TICK)
    assert heard == [(0.25, 0.25)] * 2


def test_rewinding_is_silent(window, keyboard):
    shown(window, rewind=True)
    window.audio.music("b.wav")
    window.audio.play("a.wav")
    window.frame(seconds=5 * TICK)
    assert (pygame.mixer.get_busy(), pygame.mixer.music.get_busy()) == (True, True)
    keyboard("+backspace")
    window.frame(seconds=TICK)
    window.audio.play("a.wav")
    assert (pygame.mixer.get_busy(), pygame.mixer.music.get_busy()) == (False, False)
    keyboard("-backspace")
    window.frame(seconds=TICK)
    assert pygame.mixer.music.get_busy()


def test_music_fades_out_and_in_and_the_same_piece_plays_on(window, monkeypatch):
    loaded, load = [], pygame.mixer.music.load
    monkeypatch.setattr(pygame.mixer.music, "load", lambda file: (loaded.append(file.name), load(file)))

    def volumes(count):
        return [window.frame(seconds=0.5) and pygame.mixer.music.get_volume() for _ in range(count)]

    window.audio.music("a.wav", fade=1)
    assert volumes(2) == [0.5, 1]
    window.audio.music("a.wav")
    window.audio.music("b.wav", fade=2, volume=0.5)
    assert volumes(4) == [0.5, 0, 0.25, 0.5]
    window.audio.music_volume = 0.5
    assert (volumes(1), loaded) == ([0.25], ["a.wav", "b.wav"])
    window.audio.music(None)
    assert not pygame.mixer.music.get_busy()


@pytest.mark.parametrize("first", ["play", "music"])
@pytest.mark.parametrize("file", ["lost.wav", "broken.wav", "."])
def test_a_bad_file_gives_one_warning(window, file, first):
    with pytest.warns(UserWarning, match="going on without the sound") as caught:  # noqa: PT031
        for use in (first, "play", "music"):
            getattr(window.audio, use)(file)
            window.frame(seconds=TICK)
    assert len(caught) == 1


def test_no_audio_device_gives_one_warning(window, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    world = shown(window)
    with warnings.catch_warnings(record=True, action="always") as caught:
        window.audio.on(Event, "a.wav")
        window.audio.music("b.wav")
        world.emit(Event(1))
        window.frame(seconds=TICK)
    assert ([str(one.message)[:22] for one in caught], world.tick) == (["going on without sound"], 1)


def test_a_window_that_nobody_sees_opens_no_device(folder):
    with display.Window(size=(8, 8)) as window:
        window.audio.play(folder / "a.wav")
        window.audio.music(folder / "b.wav")
        window.frame(seconds=TICK)
        assert pygame.mixer.get_init() is None
