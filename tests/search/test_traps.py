"""Soft locks: which states `explore` reports as traps, and which it leaves alone."""

import re
from functools import partial

import pytest
from corridors import DOOR, PIT, Bag, after, bombing, long_corridor, pit, spiked_pit, won

from ecs_platforms import (
    AABB,
    Character,
    Entered,
    HazardTouched,
    Position,
    Respawn,
    Sensor,
    Tile,
    TileMap,
    Timer,
    TimerFinished,
    World,
    testing,
)

explore = partial(testing.explore, budget=6000, escape=600)
BEYOND_THE_WALL = 11 * 16, 72
NOWHERE = 900, 20


def kinds(result):
    return [finding.kind for finding in result.findings]


def test_a_pit_that_restarts_the_player_or_ends_the_game_is_fair():
    result = explore(spiked_pit, goal=won)
    assert (result.solved, result.findings) == (True, [])
    assert {x for x, _ in result.deaths} == {72}
    result = explore(pit, goal=won, lost=lambda world: world.get(1, Position).y > 100)
    assert (result.solved, result.findings) == (True, [])


def test_a_trap_that_opens_in_time_is_fair():
    def build():
        world = World(TileMap.from_text(PIT))
        world.spawn(Position(40, 34), AABB(12, 14), Character())
        world.spawn(Position(66, 112), AABB(12, 16), Sensor())
        world.tiles[DOOR, 2] = Tile.EMPTY
        world.on(Entered, lambda event: world.has(2, Timer) or world.add(2, Timer(30)))
        world.on(TimerFinished, lambda event: world.teleport(1, 100, 34))
        return world

    result = explore(build, goal=won)
    assert (result.solved, result.findings) == (True, [])


def test_a_wasted_bomb_is_a_trap_that_took_far_more_search_than_the_win():
    result = explore(partial(bombing, 12), goal=BEYOND_THE_WALL)
    [finding] = result.findings
    assert (result.solved, finding.kind) == (True, "soft_lock")
    assert len(finding.controls) < 10
    assert after(bombing(12), finding.controls).get(1, Bag).bombs == 0
    spent = re.search(r"([\d,]+) ticks of search.* sound: Bag.bombs is 0", finding.message)[1]
    assert int(spent.replace(",", "")) >= 4 * result.solved_at


def test_a_trap_is_reported_where_no_feat_can_save_it():
    def build():
        world = bombing(12)
        world.get(1, Bag).bombs = 3
        return world

    [finding] = explore(build, goal=BEYOND_THE_WALL, budget=12_000).findings
    assert after(build(), finding.controls).get(1, Bag).bombs == 0


def test_coins_that_are_only_counted_make_no_trap():
    def build():
        def take(event):
            world.despawn(event.entity)
            world.get(1, Bag).bombs += 1

        def blow():  # as good as a jump that the search cannot repeat
            if world.get(1, Bag).bombs > 1 and world.get(1, Position).x > 100:
                world.teleport(1, 20, 66)

        world = long_corridor(12)
        world.spawn(Position(18, 20), AABB(8, 8), Sensor())
        world.on(Entered, take)
        world.add_system(blow)
        return world

    result = explore(build, goal=BEYOND_THE_WALL)
    assert (result.solved, result.unreached, result.findings) == (True, [], [])


def test_a_death_that_gives_nothing_back_is_no_way_out():
    def build(refills):
        world = bombing(12)
        world.tiles[1, 4] = Tile.HAZARD
        world.teleport(1, 60, 66)
        world.add(1, Respawn(60, 66, on_hazard=True))
        if refills:
            world.on(HazardTouched, lambda event: world.add(1, Bag()))
        return world

    assert kinds(explore(partial(build, False), goal=BEYOND_THE_WALL)) == ["soft_lock"]
    assert kinds(explore(partial(build, True), goal=BEYOND_THE_WALL)) == []


@pytest.mark.parametrize("goal", [None, NOWHERE])
def test_traps_are_found_without_a_win(goal):
    [fall] = explore(pit, goal=goal).findings
    assert (fall.kind, after(pit(), fall.controls).get(1, Position).y) == ("soft_lock", 114)
    [waste] = explore(partial(bombing, 12), goal=goal).findings
    assert "where other play has got to" in waste.message
    assert after(bombing(12), waste.controls).tiles[10, 4] == Tile.SOLID


@pytest.mark.parametrize("goal", [None, NOWHERE])
def test_without_a_win_a_drop_into_the_rest_of_the_game_is_no_trap(goal):
    def build():
        world = pit()
        world.spawn(Position(66, 112), AABB(12, 16), Bag())  # an exit, for all that the search knows
        return world

    assert explore(build, goal=goal).findings == []


def test_a_player_who_is_gone_for_good_is_told_of_lost():
    def build():
        world = pit()
        world.spawn(Position(66, 112), AABB(12, 16), Sensor())
        world.on(Entered, lambda event: event.entity == 3 and world.despawn(1))
        return world

    [finding] = explore(build, goal=(150, 40)).findings
    assert "say so with `lost`" in finding.message
