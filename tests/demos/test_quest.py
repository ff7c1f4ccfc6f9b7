"""The rules of Three Lights, without a window."""

import gzip
from pathlib import Path

import pytest
from copies import old_digest
from quest_walkthrough import walkthrough

from ecs_platforms import Character, Controls, Position, Velocity, Zone, demos
from ecs_platforms.demos import quest
from ecs_platforms.demos.quest import levels
from ecs_platforms.demos.quest.parts import (
    Crate,
    Enemy,
    Gate,
    Happened,
    Health,
    King,
    Lantern,
    Patrol,
    Pickup,
    Spring,
    Sword,
    heroes_of,
    quest_of,
)
from ecs_platforms.headless import Recording
from ecs_platforms.testing import check_repeatable

pytestmark = pytest.mark.filterwarnings("error")


def beside(world, entity, right, down):
    """Put the first hero's middle at an offset from an entity's, at rest."""
    hero, (x, y) = heroes_of(world)[0], world.center(entity)
    world.teleport(hero, round(x + right - 5), round(y + down - 7))
    world.get(hero, Velocity).y = 0
    return hero


def happenings(world, ticks):
    return [event.what for event in world.step(ticks) if isinstance(event, Happened)]


def walker(world, spiky):
    return next(entity for entity, (enemy, _) in world.query(Enemy, Patrol) if enemy.spiky == spiky)


def test_it_is_the_default_demo():
    assert demos.NAMES[0] == "quest"


@pytest.mark.parametrize("level", range(3))
def test_every_level_can_be_won(level):
    world = quest.build(level)
    for _ in walkthrough(world):
        world.step()
        assert quest_of(world).hearts
        assert world.tick < 3600
    assert quest_of(world).lit


def test_a_stomp_defeats_a_slime_and_bounces():
    world = quest.build()
    slime = walker(world, spiky=False)
    hero = beside(world, slime, -3, -24)
    assert "defeat" in happenings(world, 14)
    assert not world.exists(slime)
    assert world.get(hero, Velocity).y < 0
    assert quest_of(world).hearts == 3


@pytest.mark.parametrize(("spiky", "offset"), [(True, (-4, -24)), (False, (-14, -2))], ids=["spikes", "side"])
def test_any_other_touch_costs_one_heart(spiky, offset):
    world = quest.build()
    enemy = walker(world, spiky)
    beside(world, enemy, *offset)
    assert happenings(world, 40).count("hurt") == 1
    assert world.exists(enemy)
    assert quest_of(world).hearts == 2


@pytest.mark.parametrize("facing", [1, -1])
def test_a_sword_strikes_only_in_front(facing):
    world = quest.build()
    hedgehog = walker(world, spiky=True)
    hero = beside(world, hedgehog, -28, -2)
    world.get(hero, Character).facing = facing
    world.get(hero, Controls).held = ("attack",)
    world.step(18)
    assert world.exists(hedgehog) == (facing == -1)
    assert not world.query(Sword)


def test_crates_break_into_coins():
    world = quest.build()
    coins, (lower, _) = len(world.query(Pickup)), world.query(Crate)[1]
    hero = beside(world, lower, -20, 1)
    world.get(hero, Controls).held = ("attack",)
    world.step(5)
    assert not world.query(Crate)
    assert len(world.query(Pickup)) == coins + 2


def test_a_spring_throws_higher_than_a_jump():
    world = quest.build()
    spring = world.single(Spring)
    hero = beside(world, spring, 0, -14)
    assert "spring" in happenings(world, 34)
    assert world.center(spring)[1] - world.center(hero)[1] > 110


def test_a_hero_swims_in_water():
    world = quest.build()
    hero = beside(world, world.single(Zone), -80, -24)
    assert "swim" in happenings(world, 20)
    assert world.get(hero, Character).state == "swim"


def test_a_fall_costs_a_heart_and_ends_at_the_latest_lantern():
    world = quest.build()
    lantern, _ = world.query(Lantern)[0]
    hero = beside(world, lantern, 0, 30)
    assert "lantern" in happenings(world, 2)
    world.teleport(hero, 200, 400)
    world.step(5)
    assert world.center(hero)[0] == world.center(lantern)[0]
    assert quest_of(world).hearts == 2


@pytest.mark.parametrize(("before", "after"), [(1, 2), (3, 3)])
def test_a_heart_heals_up_to_the_most(before, after):
    world = quest.build()
    quest_of(world).hearts = before
    beside(world, next(entity for entity, (pickup,) in world.query(Pickup) if pickup.hearts), 0, 0)
    world.step()
    assert quest_of(world).hearts == after


@pytest.mark.parametrize("points", [1, 2])
def test_the_gate_opens_with_the_king_s_last_point(points):
    world = quest.build(2)
    king = world.single(King)
    world.get(king, Health).points = points
    beside(world, king, 0, -22)
    world.step(12)
    assert bool(world.query(Gate)) == world.exists(king) == (points == 2)


def test_a_player_who_is_left_behind_catches_up():
    world = quest.build(players=2)
    first, second = heroes_of(world)
    beside(world, world.query(Lantern)[0][0], 0, 40)
    world.step(10)
    assert world.get(second, Position) == world.get(first, Position)
    assert quest_of(world).hearts == 6


def test_a_saved_game_goes_on_as_the_original_does(tmp_path):
    world = quest.build(1, players=2)
    controls = world.get(heroes_of(world)[0], Controls)
    controls.x, controls.held = 1, ("attack",)
    world.step(3)  # in mid-swing
    world.save(tmp_path / "save.json")
    loaded = levels.load(tmp_path / "save.json")
    assert loaded.step(70) == world.step(70)
    assert loaded.digest() == world.digest()


def test_all_of_the_state_is_in_the_world():
    check_repeatable(quest.build, 16, controls=[Controls(1, jump=True, held=("attack",))] * 16)


@pytest.mark.parametrize("options", [{"level": 3}, {"level": -1}, {"players": 3}])
def test_a_wrong_level_or_number_of_players_is_refused(options):
    with pytest.raises(ValueError, match="level must be 0, 1 or 2 and players 1 or 2"):
        quest.build(**options)


def unpacked(name, folder):
    (folder / name).write_bytes(
        gzip.decompress((Path(__file__).parents[1] / "data" / f"{name}.gz").read_bytes())
    )
    return folder / name


def test_a_save_of_the_second_release_opens(tmp_path):
    world = levels.load(unpacked("quest-save-2.json", tmp_path))
    world.step(50)
    assert (world.tick, old_digest(world)) == (451, "43f219667d931aee4934be96f9a19b3d")


def test_a_recording_of_the_second_release_is_checked_against_its_own_digests(tmp_path):
    recording = Recording.load(unpacked("quest-recording-2.json", tmp_path))
    recording.save(tmp_path / "again.json")
    for one in recording, Recording.load(tmp_path / "again.json"):
        levels.add_rules(world := one.build(components=levels.CLASSES))
        assert (one.replay(world), world.tick) == (None, 230)
    assert recording.replay(recording.build(components=levels.CLASSES)) is not None  # without the rules
