"""Legs at any angle, several goals, and chasing."""

import math
import random

import numpy as np
import pytest
from cast import only, place
from copies import COPIES
from crowd_scenes import finish, largest_area, random_rooms, walker

from ecs_platforms import (
    AABB,
    Blocked,
    Body,
    Facing,
    Position,
    Tile,
    TileMap,
    TileVisited,
    Velocity,
    Walk,
    WalkFinished,
    World,
)

avoiding_or_not = pytest.mark.parametrize("avoid", [False, True])


def cell_of(world, entity):
    x, y = place(world, entity)
    return world.tiles.cell_at(x + 6, y + 6)


def test_in_the_open_a_walk_at_any_angle_is_one_straight_line():
    world = World(TileMap(20, 8))
    entity = world.spawn(Position(8, 8), Walk((19, 5), 120, any_angle=True), Facing())
    world.step(50)
    x, y = place(world, entity)
    assert (y - 8) / (x - 8) == pytest.approx(5 / 19)
    assert world.get(entity, Facing) == Facing(1, 0)
    ticks = math.ceil(16 * math.hypot(19, 5) / 2)
    assert world.step(150) == [
        TileVisited(entity, (19, 5), tick=ticks),
        WalkFinished(entity, True, tick=ticks),
    ]


def test_in_a_crowd_legs_keep_close_to_the_straight_line():
    world = World(TileMap(20, 8))
    entity = world.spawn(Position(8, 8), Walk((19, 5), 120, any_angle=True, avoid=True))
    while world.has(entity, Walk):
        world.step()
        x, y = place(world, entity)
        assert abs(y - 8 - (x - 8) * 5 / 19) <= 8
    assert world.tick < 1.01 * 16 * math.hypot(19, 5) / 2 + 1


@avoiding_or_not
@pytest.mark.parametrize("body", [False, True])
def test_legs_are_never_longer_than_steps_and_keep_the_box_off_the_walls(body, avoid):
    saved = 0
    for seed in range(8):
        rng = random.Random(seed)
        tiles = random_rooms(rng, door=2)
        (start, goal), side, ticks = rng.sample(largest_area(tiles), 2), rng.choice([4, 12, 16]), []
        for any_angle in (False, True):
            world = World(tiles, gravity=0)
            entity = walker(world, start, goal, 200, side=side, body=body, avoid=avoid, any_angle=any_angle)
            while world.has(entity, Walk):
                assert world.tick < 400
                world.step()
                x, y = place(world, entity)
                corners = [(x + dx, y + dy) for dx in (0.01, side - 0.01) for dy in (0.01, side - 0.01)]
                assert not any(tiles[tiles.cell_at(*corner)].solid for corner in corners)
            assert tiles.cell_at(x + 1, y + 1) == goal
            ticks.append(world.tick)
        assert ticks[1] <= ticks[0]
        saved += ticks[0] - ticks[1]
    assert saved > 0


@pytest.mark.parametrize(("patch", "options"), [(Tile(cost=9), {}), (Tile(height=20), {"max_climb": 4})])
def test_a_leg_takes_no_short_cut_over_ground_that_the_route_went_round(patch, options):
    world = World(TileMap.from_text(".......\n..~~~..\n..~~~..", legend={"~": patch}))
    entity = world.spawn(Position(8, 40), Walk((6, 2), 120, any_angle=True, **options))
    while world.has(entity, Walk):
        world.step()
        assert world.tiles[world.tiles.cell_at(*place(world, entity))] != patch


@pytest.mark.parametrize(
    ("choice", "ends"), [(Blocked.REPLAN, [True]), (Blocked.STOP, [False]), (Blocked.WAIT, [])]
)
def test_a_wall_across_a_leg(choice, ends):
    world = World(TileMap(12, 5))
    entity = world.spawn(Position(8, 8), Walk((11, 2), 120, any_angle=True, when_blocked=choice))
    world.step(20)
    for row in range(4):
        world.tiles[6, row] = Tile.SOLID
    assert [end.reached for end in only(WalkFinished, world.step(150))] == ends
    assert (place(world, entity)[0] > 96) == (choice is Blocked.REPLAN)


@avoiding_or_not
@pytest.mark.parametrize("container", [list, set, np.array])
def test_the_goal_that_is_nearest_by_the_way_wins(avoid, container):
    world = World(TileMap.from_text(".#......\n.#......\n.#......\n........"), gravity=0)
    entity = walker(world, (2, 0), container([(0, 0), (7, 0), (1, 1), (99, 99)]), 300, avoid=avoid)
    assert finish(world, 60)[entity].reached
    assert cell_of(world, entity) == (7, 0)


@avoiding_or_not
def test_another_goal_wins_when_the_first_is_cut_off(avoid):
    world = World(TileMap(12, 1), gravity=0)
    entity = walker(world, (4, 0), [(0, 0), (11, 0)], 300, avoid=avoid)
    world.step(2)
    world.tiles[1, 0] = Tile.SOLID
    assert finish(world, 60)[entity].reached
    assert cell_of(world, entity) == (11, 0)


def test_walkers_that_stay_fill_their_goals_one_each():
    world, seats = World(TileMap(8, 8), gravity=0), [(7, row) for row in range(0, 8, 2)]
    guests = [walker(world, (0, row), seats, 300) for row in range(4)]
    assert [end.reached for end in finish(world, 400).values()] == [True] * 4
    assert sorted(cell_of(world, guest) for guest in guests) == seats


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("options", [{"avoid": False}, {"avoid": False, "any_angle": True}, {"avoid": True}])
def test_a_chaser_catches_what_moves_and_survives_a_copy(options, copy):
    world = World(
        TileMap.from_text("............\n...#........\n...#........\n" + "............\n" * 5), gravity=0
    )
    prey = world.spawn(Position(100, 2), AABB(12, 12), Body(), Velocity(20, 40))
    hunter = walker(world, (0, 2), prey, 130, **options)
    world.step(21)
    twin = copy(world)
    while not (ends := only(WalkFinished, world.step())):
        assert world.tick < 120
    assert ends[0].reached
    assert math.dist(place(world, hunter), place(world, prey)) < 36
    assert place(world, prey)[1] > 30
    twin.step(world.tick - twin.tick)
    assert twin.diff(world) == []


@avoiding_or_not
def test_a_chase_fails_when_its_quarry_is_gone(avoid):
    world = World(TileMap(12, 1), gravity=0)
    prey = world.spawn(Position(180, 8))
    hunter = walker(world, (0, 0), prey, avoid=avoid)
    world.step(5)
    world.despawn(prey)
    assert world.step() == [WalkFinished(hunter, False, tick=6)]


@pytest.mark.parametrize("goal", [[], [(1, 1), 3], [(1, 1.5)], True, 0, 2.5, "ab", None])
def test_a_bad_goal_is_named(goal):
    with pytest.raises((ValueError, TypeError), match=r"Walk\.goal"):
        Walk(goal, 1)


def test_a_walker_that_grows_too_wide_for_its_leg_plans_again_as_a_restored_one_does():
    world, twin = World(TileMap(12, 3)), World()
    world.tiles[6, 2] = Tile.SOLID
    entity = world.spawn(Position(6, 22), AABB(4, 4), Walk((11, 1), 60, any_angle=True))
    world.step(10)
    world.get(entity, AABB).height += 16
    world.get(entity, Position).y -= 8  # about its middle
    twin.restore(world.snapshot())
    assert world.step(30) == twin.step(30)
    assert world.diff(twin) == []
