"""The Last Ember is played by its controls alone, and copied and rewound on the way."""

import copy

import pygame
import pytest
from copies import reloaded

from ecs_platforms import (
    Character,
    Choice,
    Controls,
    Panel,
    Signal,
    Text,
    Tile,
    Tint,
    Walk,
    display,
    find_path,
)
from ecs_platforms.demos import village
from ecs_platforms.demos.village.parts import CLASSES, Ghost, Health, Hero, Pickup, Villager
from ecs_platforms.headless import Recording
from ecs_platforms.testing import check_laws, check_repeatable


def wait(ticks):
    yield from (Controls() for _ in range(ticks))


def press(**pressed):
    yield Controls(**pressed)
    yield from wait(3)


def walk(world, target, near):
    """Go toward an entity, and strike at what is in reach."""
    player, tiles = world.single(Hero), copy.copy(world.tiles)
    for villager, _ in world.query(Villager):
        tiles[tiles.cell_at(*world.center(villager))] = Tile.EMPTY if villager == target else Tile.SOLID
    while world.exists(target) and world.distance(player, target) > near and not world.paused:
        route = find_path(tiles, *(world.tiles.cell_at(*world.center(one)) for one in (player, target)))
        goal = [16 * part + 8 for part in route[min(1, len(route) - 1)]]
        foe = world.nearest(*world.center(player), within=14, having=Health)
        x, y = world.direction(player, goal if foe is None else foe)
        yield Controls(x, y, held=["attack"] * (foe is not None and world.tick % 4 == 0))
        while world.paused and not world.query(Text, Panel):  # after a hit
            yield Controls()


def read_on(world):
    """Press through the lines, as far as a choice or the end."""
    yield from wait(5)
    while world.paused and not world.query(Choice):
        yield from wait(12)
        yield from press(jump=True)


def talk(world, name):
    yield from walk(world, next(one for one, (who,) in world.query(Villager) if who.name == name), 18)
    yield from press(jump=True)
    yield from read_on(world)


def choose(world, word):
    while word not in (choice := world.get(world.single(Choice), Choice)).options[choice.selected]:
        yield from press(y=1)
    yield from press(jump=True)
    yield from read_on(world)


def walkthrough(world):
    coins = [one for one, (pickup,) in world.query(Pickup) if pickup.name == "coin"]
    yield from talk(world, "elder")
    yield from choose(world, "Not yet")
    yield from talk(world, "elder")
    yield from choose(world, "I will")
    while world.get(1, Character).locked:
        yield Controls(x=1)
    for coin in coins[::-2]:
        yield from walk(world, coin, 0)
    yield from talk(world, "smith")
    for word in ("Sword", "Sling", "Goodbye"):
        yield from choose(world, word)
    yield from press(held=["throw"], aim=(300, 100))
    yield from walk(world, next(one for one, (it,) in world.query(Pickup) if it.name == "ember"), 0)
    yield from read_on(world)
    yield from talk(world, "elder")
    yield from wait(200)


@pytest.fixture(scope="module")
def moves():
    world, played = village.build(), []
    for controls in walkthrough(world):
        played.append(Controls(controls.x, controls.y, controls.jump, held=controls.held, aim=controls.aim))
        world.add(1, controls)
        world.step()
        assert world.tick < 6000
    return played


def test_it_can_be_won_and_its_recording_replays(moves, tmp_path):
    Recording(village.build(), moves).save(tmp_path / "run.json")
    recording = Recording.load(tmp_path / "run.json")
    world, signals, chased = village.with_rules(recording.build(components=CLASSES)), set(), []
    world.on(Signal, lambda event: signals.add(event.name))
    world.add_system(lambda: chased.extend(world.query(Ghost, Walk)))
    assert recording.replay(world) is None
    hero = world.get(1, Hero)
    assert (hero.errand, hero.bag, world.get(world.single(Tint), Tint).strength) == (
        "done",
        ["Sword", "Sling", "ember"],
        0,
    )
    assert chased
    assert {"night", "hit", "dawn", "win"} <= signals


def test_a_save_from_any_part_of_it_keeps_pace(moves):
    world, met = village.build(), set()
    for start in range(0, len(moves), 23):
        twin = village.with_rules(reloaded(world, CLASSES))
        assert check_laws(world, 23, controls=moves[start:]) == check_laws(twin, 23, controls=moves[start:])
        assert twin.digest() == world.digest()
        met.add((world.paused, bool(world.query(Choice)), bool(world.get(1, Character).locked)))
    assert {(True, True, False), (True, False, False), (False, False, True)} <= met


def test_every_tick_of_it_can_be_rewound(moves):
    check_repeatable(village.build, len(moves), controls=moves)


def test_the_keys_talk_and_backspace_takes_it_back():
    world = village.build()
    world.teleport(1, 232, 162)
    with display.Window(size=(320, 180), keys=village.KEYS) as window:
        window.show(world, rewind=True)
        for key, talking in ((pygame.K_SPACE, True), (pygame.K_BACKSPACE, False)):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
            window.frame(seconds=0.25)
            assert world.paused == talking
    assert world.tick == 0


def test_the_menu_saves_and_loads_in_the_middle_of_a_talk(tmp_path):
    world = village.build()
    world.teleport(1, 232, 162)
    world.add(1, Controls(jump=True))
    world.step(20)
    with display.Window(size=(320, 180)) as window:
        village.show(window, world, tmp_path / "ember.json")
        for key in ("escape", "down", "return", "escape", "down", "down", "return"):
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(key)))
        window.frame(seconds=0)
        assert (window.world is not world, window.world.paused, window.world.digest()) == (
            True,
            True,
            world.digest(),
        )
