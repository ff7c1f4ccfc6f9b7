import copy
import math

import pytest
from cast import hero, only, place
from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Blocked,
    Body,
    Elevation,
    Facing,
    Kinematic,
    Position,
    Tile,
    TileMap,
    TileVisited,
    Velocity,
    Walk,
    WalkFinished,
    World,
)

KINDS = {"point": lambda: [], "platform": lambda: [Kinematic()], "body": lambda: [Body(gravity_scale=0)]}


def walker(world, walk, *extras, cell=(0, 0)):
    return world.spawn(Position(16 * cell[0] + 2, 16 * cell[1] + 2), AABB(12, 12), walk, *extras)


def visits(events):
    return [event.cell for event in only(TileVisited, events)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("speed", "ticks"), [(60, 144), (70, 124), (1e6, 1)])
def test_every_cell_is_visited_in_order_with_no_time_lost(kind, speed, ticks):
    world = World(TileMap(10, 3))
    entity = walker(world, Walk((9, 0), speed), Velocity(), *KINDS[kind]())
    events = world.step(200)
    assert visits(events) == [(column, 0) for column in range(1, 10)]
    assert events[-1] == WalkFinished(entity, True, tick=ticks)
    assert (place(world, entity), world.has(entity, Walk)) == ((146, 2), False)


def test_speed_is_even_round_corners_and_is_shown_with_the_facing():
    world = World(TileMap(5, 5))
    walk = Walk.along([(0, 0), (1, 1), (1, 1), (1, 2), (0, 2)], 50)
    entity = world.spawn(Position(8, 8), walk, Facing())
    world.step(5)
    assert (walk.current_speed, walk.route, world.get(entity, Facing)) == (
        50,
        [(1, 1), (1, 2), (0, 2)],
        Facing(1, 1),
    )
    assert world.step(100)[-1].tick == math.ceil((32 + 16 * math.sqrt(2)) / 50 * 60)
    assert (walk.current_speed, world.get(entity, Facing)) == (0, Facing(-1, 0))


@pytest.mark.parametrize(
    ("goal", "solid", "reached"), [((0, 0), None, True), ((0, 0), (0, 0), False), ((-1, 0), None, False)]
)
def test_a_walk_that_goes_nowhere_finishes_once(goal, solid, reached):
    world = World(TileMap(4, 4))
    if solid:
        world.tiles[solid] = Tile.SOLID
    entity = walker(world, Walk(goal, 60))
    assert world.step(10) == [WalkFinished(entity, reached, tick=1)]


def test_a_handler_may_begin_the_next_walk():
    world = World(TileMap(4, 4))
    goals = [(0, 0), (2, 2)]
    world.on(WalkFinished, lambda event: goals and world.add(event.entity, Walk(goals.pop(), 960)))
    walker(world, Walk((2, 0), 960))
    assert visits(world.step(20)) == [(1, 0), (2, 0), (2, 1), (2, 2), (1, 1), (0, 0)]


def test_cancelling_and_retargeting_mid_step_never_jump():
    world = World(TileMap(10, 10))
    entity = walker(world, Walk((9, 0), 60))
    events = []
    changes = {
        20: lambda: setattr(world.get(entity, Walk), "goal", [2, 5]),
        50: lambda: world.remove(entity, Walk),
        60: lambda: world.add(entity, Walk((2, 3), 30)),
    }
    for tick in range(150):
        changes.get(tick, list)()
        before = place(world, entity)
        events += world.step()
        assert math.dist(before, place(world, entity)) <= 1 + 1e-9
    assert visits(events) == [(1, 0), (2, 0), (2, 1), (2, 2), (2, 3)]
    assert only(WalkFinished, events) == [WalkFinished(entity, True, tick=120)]


@pytest.mark.parametrize("tick", [20, 65])
@pytest.mark.parametrize(
    ("rows", "policy", "reached", "late"),
    [
        (3, Blocked.REPLAN, True, False),
        (1, Blocked.REPLAN, False, False),
        (3, Blocked.STOP, False, False),
        (1, Blocked.WAIT, True, True),
    ],
)
def test_the_map_changes_during_the_walk(tick, rows, policy, reached, late):
    world = World(TileMap(10, rows))
    entity = walker(world, Walk((9, 0), 60, when_blocked=policy))
    events = world.step(tick)
    world.tiles[5, 0] = Tile.SOLID
    while world.tick < 200:
        events += world.step()
        assert world.overlapping(80, 0, 16, 16) == []
    world.tiles[5, 0] = Tile.EMPTY
    events += world.step(200)
    (finish,) = only(WalkFinished, events)
    assert (finish.reached, finish.tick > 200) == (reached, late)
    assert len(set(visits(events))) == len(visits(events))
    assert (place(world, entity)[0] - 2) % 16 == 0


def test_waiting_for_a_way_that_was_never_open_and_going_as_near_as_possible():
    world = World(TileMap.from_text("..#.."))
    patient = walker(world, Walk((4, 0), 600, when_blocked=Blocked.WAIT))
    content = walker(world, Walk((4, 0), 600, nearest=True))
    assert only(WalkFinished, world.step(50)) == [WalkFinished(content, False, tick=2)]
    world.tiles[2, 0] = Tile.EMPTY
    assert only(WalkFinished, world.step(50)) == [WalkFinished(patient, True, tick=57)]


cells = st.tuples(st.integers(0, 5), st.integers(0, 5))


@given(
    cells,
    st.lists(st.tuples(cells, st.booleans()), max_size=40),
    st.sampled_from(Blocked),
    st.sampled_from([100, 700]),
)
def test_a_walker_never_enters_a_blocked_cell(goal, edits, policy, speed):
    world = World(TileMap(6, 6))
    entity = world.spawn(Position(8, 8), Walk(goal, speed, when_blocked=policy))
    visited = [(0, 0)]
    for cell, solid in edits:
        world.tiles[cell] = Tile.SOLID if solid else Tile.EMPTY
        before = world.tiles.cell_at(*place(world, entity))
        for new in visits(world.step(2)):
            assert world.tiles[new] == Tile.EMPTY
            assert max(abs(new[0] - visited[-1][0]), abs(new[1] - visited[-1][1])) == 1
            visited.append(new)
        after = world.tiles.cell_at(*place(world, entity))
        assert after == before or world.tiles[after] == Tile.EMPTY


def test_a_walking_platform_carries_its_rider(stage):
    world = World(TileMap(10, 10))
    _, rider = stage(world, [Position(0, 128), AABB(16, 16), Kinematic(), Walk((6, 2), 97)], hero(2, 112))
    world.step(200)
    assert place(world, rider) == (98, 16)


def test_a_walking_body_waits_for_what_is_in_its_way():
    world = World(TileMap(10, 1), gravity=0)
    entity, obstacle = walker(world, Walk((9, 0), 60), Body()), world.spawn(*hero(60, 0))
    assert visits(world.step(200)) == [(1, 0), (2, 0)]
    assert (place(world, entity), world.get(entity, Walk).current_speed) == ((34, 2), 0)
    world.despawn(obstacle)
    assert world.step(200)[-1].reached


def test_a_teleported_walker_goes_on_from_there():
    world = World(TileMap(10, 10))
    entity = walker(world, Walk((9, 0), 60))
    world.step(10)
    world.teleport(entity, 146, 34)
    assert visits(world.step(100)) == [(9, 1), (9, 0)]


def test_elevation_is_that_of_this_ticks_place():
    world = World(TileMap.from_text(".r^", legend={"r": Tile(height=4, ramp=(8, 0)), "^": Tile(height=8)}))
    entity = walker(world, Walk((2, 0), 60, max_climb=0), Elevation())
    for tick in range(1, 33):
        world.step()
        assert world.get(entity, Elevation).height == min(max(tick - 8, 0) / 2, 8)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: [Walk((1, 1), 60), Body()], "gravity_scale=0"),
        (lambda: [Walk((1, 1), 0)], "speed must be positive"),
        (lambda: [Walk((1.5, 1), 60)], "whole"),
        (lambda: [Walk.along(None, 60)], "at least one"),
        (lambda: [Walk.along([(0, 0), (2, 0)], 60)], "jumps from"),
    ],
)
def test_bad_walks_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        walker(World(TileMap(4, 4)), *make())


@pytest.mark.parametrize("avoid", [False, True])
def test_a_shallow_copy_of_a_walk_goes_its_own_way(avoid):
    world = World(TileMap(12, 3, 16), gravity=0)
    first = world.spawn(Position(8, 8), Walk((11, 0), 60, avoid=avoid))
    world.step(30)
    walk = copy.copy(world.get(first, Walk))
    route = walk.route
    world.step(60)
    assert walk.route == route != world.get(first, Walk).route
