"""Three Lights in a window, played by its keys."""

import pygame
import pytest

from ecs_platforms import Controls, Position, display
from ecs_platforms.demos import quest
from ecs_platforms.demos.quest import levels, scenes
from ecs_platforms.demos.quest.parts import Lighthouse, Sword, heroes_of, quest_of
from ecs_platforms.demos.quest.scenes import WINDOW, Game

pytestmark = pytest.mark.filterwarnings("error")  # a missing picture or sound is a warning


@pytest.fixture
def game(tmp_path):
    with display.Window(**WINDOW, size=(426, 240)) as window:
        game = Game(window, quest.build(), tmp_path / "save.json")
        game.show_title(fade=0)
        yield game


def press(game, *keys):
    """Tap each key, and let any fade pass."""
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(key)))
        game.window.frame(seconds=0)
        game.window.frame(seconds=0.26 if key == "return" else 1 / 60)


def title_of(game):
    return getattr(game.window.scene, "_title", None)


def test_each_lighthouse_leads_on_and_the_last_to_the_ending(game):
    press(game, "return")
    for level in range(3):
        world = game.window.world
        assert (quest_of(world).level, quest_of(world).coins) == (level, 2 * level)
        quest_of(world).coins += 2
        world.teleport(heroes_of(world)[0], *world.center(world.single(Lighthouse)))
        game.window.frame(seconds=2.6)
        game.window.frame(seconds=0.26)
    assert title_of(game) == "YOU WIN!"
    assert quest_of(levels.load(game.save_file)).level == 2


def test_each_of_two_players_has_keys_of_their_own(game):
    press(game, "down", "return")
    world = game.window.world
    red, blue = heroes_of(world)
    press(game, "right shift")
    assert [sword.hero for _, (sword,) in world.query(Sword)] == [blue]
    press(game, "x")
    assert [sword.hero for _, (sword,) in world.query(Sword)] == [blue, red]
    press(game, "left")
    assert (world.get(red, Controls).x, world.get(blue, Controls).x) == (0, -1)


def test_the_pause_menu_stops_the_game_and_saves_it(game):
    press(game, "return", "right", "escape")
    world = game.window.world
    paused = world.digest()
    press(game, "down", "down", "return")
    assert title_of(game) == "THREE LIGHTS"
    assert levels.load(game.save_file).digest() == world.digest() == paused
    press(game, "return")
    [hero] = heroes_of(world)
    assert game.window.world is not world
    assert game.window.world.get(hero, Position).x == pytest.approx(world.get(hero, Position).x, abs=2)
    assert title_of(game) is None


def test_losing_the_last_heart_offers_another_try(game):
    press(game, "return")
    world = game.window.world
    quest_of(world).hearts = 1
    world.teleport(heroes_of(world)[0], 200, 400)
    game.window.frame(seconds=0.1)
    assert title_of(game) == "Game over"
    press(game, "return")
    assert title_of(game) is None
    assert quest_of(world).hearts == 3


def test_a_damaged_save_is_reported_and_kept(game):
    game.save_file.write_text("{")
    game.show_title(fade=0)
    press(game, "return")
    assert title_of(game) == "Cannot continue"
    assert game.save_file.read_text() == "{"


def test_a_save_that_fails_is_reported_and_the_game_goes_on(game, tmp_path):
    game.save_file = tmp_path / "missing" / "save.json"
    press(game, "return", "escape", "down", "down", "return")
    assert title_of(game) == "Cannot save"
    press(game, "escape", "escape")
    assert title_of(game) is None


def test_only_a_game_that_someone_sees_uses_their_data_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(pygame.system, "get_pref_path", lambda *names: str(tmp_path))
    assert scenes.usual_file() is None
    monkeypatch.setattr(display, "has_display", lambda: True)
    assert scenes.usual_file() == tmp_path / "save.json"
