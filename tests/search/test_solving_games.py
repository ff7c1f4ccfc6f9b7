"""`solve` and `assert_reachable`, in worlds that have rules of their own."""

import pytest
from corridors import DOOR, Pocket, after, locked, pocket, won
from small_games import dash

from ecs_platforms import (
    AABB,
    Character,
    Controls,
    Entered,
    Event,
    Position,
    Sensor,
    Tile,
    TileMap,
    Velocity,
    World,
)
from ecs_platforms.headless import Collector, solve, trace
from ecs_platforms.testing import assert_reachable

END = (168, 24)


def corridor():
    world = World(TileMap.from_text("############\n#..........#\n############"))
    world.spawn(Position(18, 18), AABB(12, 14), Character())
    world.spawn(Position(48, 16), AABB(8, 16), Sensor())
    return world


def shut(world):
    world.on(Entered, lambda event: world.tiles.__setitem__((7, 1), Tile.SOLID))


def send_back(world):
    world.on(Entered, lambda event: world.teleport(1, 18, 18))


def remove(world):
    world.on(Entered, lambda event: world.despawn(1))


def crash(world):
    world.on(Entered, lambda event: 1 / 0)


def blow(world):
    world.add_system(lambda: world.get(1, Position).x > 90 and setattr(world.get(1, Velocity), "x", -300))


@pytest.mark.parametrize(
    ("rule", "why"),
    [
        (shut, "fell short"),
        (send_back, "fell short"),
        (blow, "fell short"),
        (remove, "came to harm"),
        (crash, "raised Zero"),
    ],
)
def test_a_route_that_fails_under_the_worlds_rules_is_no_proof(rule, why):
    world = corridor()
    rule(world)
    before = world.digest()
    with pytest.raises(AssertionError, match=f"in the real world it {why}"):
        assert_reachable(world, END, budget=12_000)
    assert world.digest() == before


def test_it_opens_a_door_and_leaves_no_trace():
    world = locked()
    key, before = world.get(2, Position), world.digest()
    solution = solve(world, (152, 24), budget=300_000)
    assert solution.solved
    assert (world.digest(), world.tiles[DOOR, 1], pocket(world)) == (before, Tile.SOLID, Pocket())
    assert world.get(2, Position) is key
    assert won(after(world, solution.controls))


def test_each_try_gets_a_new_build_whose_closures_are_fresh():
    def build():
        world, lives = corridor(), [1]
        world.on(Entered, lambda event: lives.pop())  # which a second try of one world would find empty
        return world

    solution = solve(build, END)
    assert solution.solved
    assert assert_reachable(build, END).controls == solution.controls


def test_what_a_game_does_about_a_win_is_no_part_of_the_way():
    world = corridor()
    world.on(Entered, lambda event: world.close())
    assert solve(world, (48, 16, 8, 16)).solved
    assert world.exists(1)


def test_from_a_handler_it_warns_that_the_rules_are_not_tried():
    world, found = corridor(), []
    world.on(Entered, lambda event: found.append(solve(world, END).solved))
    world.teleport(1, 48, 18)
    with pytest.warns(RuntimeWarning, match="own rules"):
        world.step()
    assert found == [True]


def test_trial_ticks_reach_no_trace_and_no_collector(tmp_path):
    def watched(solving):
        world, path = corridor(), tmp_path / "trace.csv"
        with trace(world, path), Collector(world, Position, events=Event, every=7) as data:
            assert not solving or solve(world, END).solved
            world.step(10)
        return path.read_text(), data.series("entities"), data.series("events")

    assert watched(True) == watched(False)


def test_a_player_that_a_system_of_the_games_moves_with_an_action():
    def build():
        world = dash.build()
        world.get(1, dash.Runner).has_boots = True
        return world

    solution = assert_reachable(build, (26 * 16, 7 * 16 + 8))
    assert any("dash" in controls.held for controls in solution.controls)
    assert after(build(), solution.controls).center(1) == solution.trail[-1]


def test_a_player_that_is_only_a_point():
    def steer():
        controls, place = world.get(1, Controls), world.get(1, Position)
        place.xy = place.x + 2 * controls.x, place.y + 2 * controls.y

    world = World()
    world.spawn(Position(0, 0), Controls())
    with pytest.raises(ValueError, match="has no Character, and no system moves it"):
        solve(world, (90, -60, 12, 12))
    world.add_system(steer)
    x, y = after(world, solve(world, (90, -60, 12, 12)).controls).get(1, Position)
    assert (90 <= x < 102, -60 <= y < -48) == (True, True)
