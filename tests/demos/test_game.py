import re
from pathlib import Path

import pytest
from walkthrough import Pilot, walkthrough

import ecs_platforms
from ecs_platforms import Body, Character, Crushed, HazardTouched, Position, Respawn, Stuck, Text, demos
from ecs_platforms.demos import game

ROOT = Path(__file__).parents[2]


def play(world, moves):
    return [event for _ in moves for event in world.step()]


def start_at(column, row):
    world = game.build()
    [(player, _)] = world.query(Character)
    world.teleport(player, column * 16, row * 16 - 14)
    world.step(2)
    return world, player, Pilot(world)


def texts(world):
    return [text.text for _, (text,) in world.query(Text)]


def test_the_walkthrough_collects_every_coin_and_wins_unharmed():
    world = game.build()
    events = play(world, walkthrough(world))
    assert game.score(world) == game.Score(coins=24, total=24, mishaps=0, won=True)
    assert {"24/24", "THE LIGHT IS LIT!"} <= set(texts(world))
    assert not [event for event in events if isinstance(event, Stuck)]


def test_the_fireworks_go_on_without_piling_up():
    world, _, pilot = start_at(88, 8)
    play(world, pilot.run(89.5))
    world.step(600)
    assert 2 <= len(world.query(ecs_platforms.Timer)) <= 5


def test_the_door_is_shut_until_the_switch_is_thrown():
    world, player, pilot = start_at(64.2, 12)
    pilot.controls.x = 1
    world.step(120)
    assert pilot.column < 65
    world.teleport(player, 57 * 16, 82)
    world.step(2)
    world.teleport(player, 64.2 * 16, 178)
    play(world, pilot.run(68))
    assert pilot.row == 12


def test_the_wall_is_too_high_without_the_crate():
    world, _, pilot = start_at(42, 16)
    for tick in range(300):
        pilot.controls.x, pilot.controls.jump = 1, tick % 50 < 45
        world.step()
    assert pilot.column < 44


@pytest.mark.parametrize(
    ("column", "row", "cause"), [(19, 16, HazardTouched), (28, 17, HazardTouched), (50.5, 12, Crushed)]
)
def test_a_mishap_returns_the_player_to_the_latest_lantern(column, row, cause):
    world, player, pilot = start_at(34, 16)
    world.teleport(player, column * 16, row * 16 - 14)
    assert [event.entity for event in world.step(180) if isinstance(event, cause)] == [player]
    assert (round(pilot.column, 1), pilot.row, game.score(world).mishaps) == (34.5, 16, 1)


def test_a_crate_takes_no_coin_and_comes_back_from_the_water():
    world = game.build()
    crates = [(e, parts) for e, parts in world.query(Position, Respawn, Body) if parts[2].pushable]
    crate, (position, home, _) = crates[0]
    world.teleport(crate, 28.5 * 16, 14 * 16)
    world.step(120)
    assert (position.x, position.y) == (home.x, home.y)
    assert game.score(world) == game.Score(total=24)


def test_it_keeps_its_name():
    assert demos.load("game") is game


def test_the_tutorial_s_game_fits_in_40_lines_and_can_be_won():
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    code = re.search(r"## The whole game.*?```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(code.splitlines()) <= 40
    names = {"__name__": "game"}
    exec(code, names)
    world = names["build"]()
    pilot = Pilot(world)

    def moves():
        yield from pilot.run(4.5)
        yield from pilot.jump(5.8)
        yield from pilot.run(7.8)
        yield from pilot.hold(lambda: pilot.contacts.bottom and pilot.row > 2, x=1)
        yield from pilot.run(12.2)
        yield from pilot.run(15)
        yield from pilot.await_platform(16, node=1)
        yield from pilot.await_platform(16, node=0)
        yield from pilot.run(17)
        yield from pilot.await_platform(16, node=1)
        yield from pilot.run(27.2)
        yield from pilot.hold(lambda: pilot.row <= 1, y=-1)
        yield from pilot.run(24)

    play(world, moves())
    assert texts(world) == ["You win!"]


@pytest.mark.skipif(not ecs_platforms.COMPILED, reason="the search takes most of a minute when interpreted")
def test_the_tutorial_s_own_tests_pass(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8").partition("## The whole game")[2]
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "game"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    names["test_running_without_jumping_ends_on_the_spikes"]()
    names["test_the_game_can_be_won"]()
    assert (tmp_path / "win.gif").read_bytes().startswith(b"GIF")
