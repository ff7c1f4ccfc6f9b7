"""The game's tests. They need no window. Run them with `python -m pytest`."""

from game import Coin, Flag, Purse, Won, build

from ecs_platforms import Character, Controls, Position, Velocity
from ecs_platforms.testing import assert_reachable


def test_the_level_can_be_won():
    world = build()
    flag = world.get(world.single(Flag), Position)
    route = assert_reachable(build, (flag.x + 8, flag.y + 8))
    events = []
    for controls in route.controls:
        world.add(world.single(Character), controls)
        events += world.step()
    assert any(isinstance(event, Won) for event in events)


def test_a_coin_goes_into_the_purse():
    world = build()
    player = world.single(Character)
    coin, (_, place) = world.query(Coin, Position)[0]
    world.teleport(player, place.x, place.y)
    world.step()
    assert world.get(player, Purse).coins == 1
    world.step(20)  # it fades away
    assert not world.exists(coin)


def test_a_pound_ends_a_jump():
    world = build()
    player = world.single(Character)
    world.get(player, Controls).jump = True
    world.step(10)
    assert world.get(player, Velocity).y < 0
    world.get(player, Controls).held = ("pound",)
    world.step()
    assert world.get(player, Velocity).y > 0
