import math
import random
from itertools import combinations

import pytest
from cast import only, place
from copies import COPIES, restored_elsewhere
from crowd_scenes import SIDES, finish, leave_on_arrival, meddle, random_crowd, room_with_a_door, walker
from crowds import assert_apart, every_world

from ecs_platforms import (
    AABB,
    COMPILED,
    Blocked,
    Body,
    Character,
    Facing,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Tile,
    TileMap,
    TileVisited,
    Velocity,
    Walk,
    WalkFinished,
    World,
)
from ecs_platforms.testing import check_laws
from ecs_platforms.world._world import internals

with_and_without_bodies = pytest.mark.parametrize("body", [True, False], ids=["bodies", "boxes"])

TWO_DOORS = """
    #########
    #...#...#
    #.......#
    #...#...#
    #...#...#
    #.......#
    #########
    """


def flat(text):
    return World(TileMap.from_text(text), gravity=0)


def corridor(bay=None):
    top = "".join("." if column == bay else "#" for column in range(13))
    return TileMap.from_text(f"{'#' * 13}\n{top}\n#{'.' * 11}#\n{'#' * 13}")


def watch(world, ticks):
    """Step until no walk is left, checking each tick, and return whether each walker arrived."""
    ends = {}
    while world.query(Walk):
        assert world.tick < ticks, "some are still on their way"
        ends |= {event.entity: event.reached for event in only(WalkFinished, world.step())}
        assert_apart(world)
    internals(world).simulation.validate()
    return ends


@pytest.mark.parametrize("extra", [[], [Body], [Kinematic]])
@pytest.mark.parametrize("speed", [60, 70, 1e6])
def test_alone_it_walks_just_as_one_that_does_not_avoid(speed, extra):
    results = []
    for avoid in (False, True):
        world = flat(TWO_DOORS)
        extras = [Facing(), *[kind() for kind in extra]]
        entity = walker(world, (1, 4), (7, 1), speed, body=False, avoid=avoid, extras=extras)
        events = [event for event in world.step(160) if isinstance(event, TileVisited | WalkFinished)]
        results.append((events, place(world, entity), world.get(entity, Facing)))
    assert results[0] == results[1]
    assert results[1][0][-1].reached


@every_world
@with_and_without_bodies
@pytest.mark.parametrize("bay", [2, 6, 9])
@pytest.mark.parametrize("speeds", [(200, 200), (90, 400)])
def test_two_pass_in_a_corridor_with_one_bay(make, body, bay, speeds):
    world = make(corridor(bay))
    east = walker(world, (1, 2), (11, 2), speeds[0], side=16, body=body)
    west = walker(world, (11, 2), (1, 2), speeds[1], side=11, body=body)
    assert watch(world, 400) == {east: True, west: True}
    assert (place(world, east), place(world, west)) == ((176, 32), (18, 34) if body else (18.5, 34.5))


@pytest.mark.parametrize(("each_way", "bay"), [(2, 3), (2, 6), (3, 6)])
def test_files_pass_each_other_by_one_bay(each_way, bay):
    world = World(corridor(bay), gravity=0)
    leave_on_arrival(world)
    for number in range(each_way):
        walker(world, (1 + number, 2), (11, 2), 120)
        walker(world, (11 - number, 2), (1, 2), 170)
    assert list(watch(world, 900).values()) == [True] * 2 * each_way


def test_a_small_walker_steps_into_a_bay_that_a_large_one_does_not_fit():
    world = flat("############\n########.###\n#..........#\n#..........#\n############")
    large = walker(world, (9, 2), (1, 2), 150, side=30)
    small = walker(world, (1, 3), (10, 3), 150)
    assert watch(world, 600) == {large: True, small: True}


@with_and_without_bodies
def test_with_no_way_past_both_say_so_when_their_patience_runs_out(body):
    world = World(corridor(), gravity=0)
    for start, goal in ((1, 11), (11, 1)):
        walker(world, (start, 2), (goal, 2), 300, body=body, patience=2)
    ends = finish(world, 600).values()
    assert len(ends) == 2
    assert not next(iter(ends)).reached
    assert all(120 < end.tick < 300 for end in ends)


@every_world
def test_of_many_with_one_goal_the_first_arrives_and_the_others_say_so_in_time(make):
    world = make(TileMap(9, 9))
    for cell in [(column, row) for column in (0, 8) for row in range(0, 9, 2)]:
        walker(world, cell, (4, 4), 240, patience=1)
    first, *others = sorted(finish(world, 300).values(), key=lambda end: end.tick)
    assert first.reached
    assert [end.reached for end in others] == [False] * 9
    assert others[0].tick >= 60
    assert others[-1].tick < first.tick + 120


def shut_room(goal, sides=(12,), patience=1):
    """Return a world with a crowd behind a door that a platform shuts, and that platform."""
    world = World(
        TileMap.from_text("\n".join(["......#...."] * 3 + ["." * 11] + ["......#...."] * 2)), gravity=0
    )
    door = world.spawn(Position(96, 48), AABB(16, 16), Kinematic())
    quarry = world.spawn(Position(146, 2), AABB(12, 12), Body())
    for number in range(24):
        column, row = divmod(number, 6)
        goals = {
            "own": (7 + column, 1 + row % 5),
            "list": [(10, 4), (10, 5)],
            "chase": quarry,
            "taken": (9, 0),
        }
        walker(world, (column, row), goals[goal], 240, side=sides[number % len(sides)], patience=patience)
    world.on(WalkFinished, lambda event: world.despawn(event.entity))
    return world, door


@pytest.mark.parametrize(
    ("goal", "sides"), [("own", [12]), ("own", [8, 11, 14]), ("list", [12]), ("chase", [12]), ("taken", [12])]
)
def test_a_crowd_that_obstacles_shut_in_says_so_in_time(goal, sides):
    world, door = shut_room(goal, sides)
    if goal == "taken":
        world.despawn(door)
    ends = finish(world, 180).values()
    assert [end.reached for end in ends] == [False] * 24
    assert min(end.tick for end in ends) >= 55


@pytest.mark.parametrize("shut", [37, 45])  # it closes on walkers, who must then get back onto the cells
def test_a_door_that_opens_now_and_then_restores_the_patience_of_a_whole_crowd(shut):
    world, door = shut_room("list", patience=1.5)
    ends = []
    for _ in range(20):
        world.get(door, Kinematic).layer = 1
        ends += only(WalkFinished, world.step(shut))
        world.get(door, Kinematic).layer = 0
        ends += only(WalkFinished, world.step(15))
    assert [end.reached for end in ends] == [True] * 24


def test_a_queue_for_a_goal_that_each_holds_for_a_while_outlasts_its_patience():
    world, ends = World(TileMap(10, 1), gravity=0), []
    for column in range(9):
        walker(world, (column, 0), (9, 0), 960, patience=1)
    while world.query(Walk):
        ends += only(WalkFinished, world.step())
        if ends and world.tick == ends[-1].tick + 29:
            world.despawn(ends[-1].entity)
    assert [end.reached for end in ends] == [True] * 9


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_a_crowd_that_is_shut_in_gives_up_in_step(copy):
    world, _ = shut_room("own", [8, 14])
    world.step(50)
    twin = copy(world)
    twin.on(WalkFinished, lambda event: twin.despawn(event.entity))
    assert twin.step(130) == world.step(130)
    assert world.diff(twin) == []


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_made_on_a_way_round_one_obstacle_takes_the_same_way_round_the_next(copy):
    world = World(TileMap(9, 9), gravity=0)
    world.spawn(Position(48, 32), AABB(16, 80), Kinematic())
    walk = world.get(walker(world, (2, 4), [(8, 4), (8, 5)], 240), Walk)
    world.step(2)
    assert walk.route[:2] == [(2, 5), (2, 6)]
    world.spawn(Position(0, 96), AABB(48, 16), Kinematic())
    twin = copy(world)
    for _ in range(60):
        assert twin.step() == world.step()
        assert world.diff(twin) == []
    assert not world.query(Walk)


def test_a_long_queue_outlasts_its_patience():
    world = room_with_a_door(40, 1, room=7, speed=240, patience=0.5)
    ends = finish(world, 600).values()
    assert [end.reached for end in ends] == [True] * 40
    assert world.tick > 150


def test_the_flow_through_a_door_rises_with_its_width_on_every_side():
    def ticks(width, side):
        world = room_with_a_door(48, width, side, room=8, speed=320)
        ends = finish(world, 600).values()
        assert [end.reached for end in ends] == [True] * 48
        return max(end.tick for end in ends)

    narrow, middling, wide = [[ticks(width, side) for side in SIDES] for width in (1, 2, 4)]
    assert min(narrow) > max(middling)
    assert min(middling) > max(wide)
    assert all(max(times) < 1.2 * min(times) for times in (narrow, middling, wide))


@every_world
@pytest.mark.parametrize("large", [False, True], ids=["small", "mixed sizes"])
def test_in_random_rooms_all_arrive_and_none_overlap(make, large):
    for seed in range(40 if COMPILED else 2):
        world = random_crowd(seed, 0.1 if large else 0.2, large=large, make=make)
        count = len(world.query(Walk))
        assert list(watch(world, 6000).values()) == [True] * count, f"seed {seed}"


@every_world
def test_a_copy_made_at_any_tick_keeps_pace_whatever_is_done_to_the_crowd(make):
    for seed in range(12 if COMPILED else 1):
        world, rng = random_crowd(seed, 0.12, large=seed % 2, make=make), random.Random(seed)
        while world.query(Walk) and world.tick < 100:
            meddle(world, rng)
            world.step(rng.randrange(2))
            twin = rng.choice(COPIES)(world)
            leave_on_arrival(twin)
            ticks = rng.randrange(1, 8)
            assert check_laws(world, ticks, repeatable=False) == twin.step(ticks)
            assert world.diff(twin) == []
            internals(world).simulation.validate()


def test_going_back_in_time_gives_the_same_again():
    world = random_crowd(3, 0.15)
    world.step(25)
    snapshot, events, digest = world.snapshot(), world.step(60), world.digest()
    world.restore(snapshot)
    assert (world.step(60), world.digest()) == (events, digest)


@with_and_without_bodies
@pytest.mark.parametrize("obstacle", [Body, Kinematic, lambda: Body(pushable=True)])
@pytest.mark.parametrize("count", [1, 8], ids=["a route", "a shared field"])
def test_they_take_the_other_door_when_something_stands_in_the_first(body, obstacle, count):
    world = flat(TWO_DOORS)
    leave_on_arrival(world)
    crate = world.spawn(Position(67, 35), AABB(10, 10), obstacle())
    for number in range(count):
        walker(world, (1 + number % 3, 1 + number // 3), (7, 2), 300, body=body)
    assert list(watch(world, 600).values()) == [True] * count
    assert place(world, crate) == (67, 35)


def test_a_body_on_another_layer_is_no_obstacle():
    world = World(corridor(), gravity=0)
    world.spawn(Position(98, 34), AABB(12, 12), Body(layer=2, mask=2))
    entity = walker(world, (1, 2), (11, 2), 600)
    assert finish(world, 100)[entity] == WalkFinished(entity, True, tick=16)


@every_world
@with_and_without_bodies
def test_it_waits_for_a_player_who_steps_into_its_way_and_out_again(make, body):
    world = make(corridor(6))
    player = world.spawn(Position(98, 18), AABB(12, 12), Body(), Velocity(0, 60))
    entity = walker(world, (4, 2), (11, 2), 120, body=body)
    for _ in range(90):
        world.step()
        assert_apart(world)
    assert world.get(entity, Position).x < 98
    world.get(player, Velocity).y = -120
    assert watch(world, 250) == {entity: True}


@pytest.mark.parametrize("belt", [Tile(conveyor=30), Tile(conveyor=-30), Tile(conveyor_y=20)])
def test_a_character_that_avoids_crosses_a_belt(belt):
    world = World(TileMap.from_text("..~~~~..\n" * 5, legend={"~": belt}), top_down=True)
    entity = walker(world, (0, 2), (7, 2), 90, extras=[Character()])
    assert watch(world, 200) == {entity: True}


def test_a_walker_tows_no_body_that_it_touches():
    world = World(TileMap(9, 3), gravity=0)
    bystander = world.spawn(Position(0, 0), AABB(16, 16), Body())
    entity = walker(world, (0, 1), (8, 1), 240, side=16)
    assert watch(world, 60) == {entity: True}
    assert place(world, bystander) == (0, 0)


def test_a_fast_walker_overtakes_a_slow_one():
    world = World(TileMap(20, 2), gravity=0)
    walker(world, (2, 0), (19, 0), 20)
    fast = walker(world, (0, 0), (18, 0), 120)
    assert only(WalkFinished, world.step(190))[0].entity == fast


@with_and_without_bodies
def test_walkers_packed_between_the_cells_sort_themselves_out(body):
    world = flat(TWO_DOORS)
    leave_on_arrival(world)
    for column, row in [(column, row) for column in range(4) for row in range(4)]:
        parts = [Position(17 + 11 * column, 20 + 11 * row), AABB(10, 10), Walk((7, 3), 300, avoid=True)]
        world.spawn(*parts, *[Body()] * body)
    assert list(watch(world, 400).values()) == [True] * 16


def test_points_spawned_on_one_spot_part_and_stay_apart():
    world = World(TileMap(12, 5))
    leave_on_arrival(world)
    for _ in range(12):
        world.spawn(Position(24, 40), Walk((11, 2), 240, avoid=True))
    world.step(30)
    while points := [(at.x, at.y) for _, (at, _) in world.query(Position, Walk)]:
        assert all(math.dist(a, b) > 7.9 for a, b in combinations(points, 2))
        assert all(end.reached for end in only(WalkFinished, world.step()))


@pytest.mark.parametrize("count", [1, 8], ids=["a route", "a shared field"])
@pytest.mark.parametrize("choice", Blocked)
def test_when_the_doors_shut(choice, count):
    world = flat(TWO_DOORS)
    leave_on_arrival(world)
    for number in range(count):
        walker(world, (1 + number % 2, 1 + number // 2), (7, 2), 120, when_blocked=choice, patience=1)
    world.step(2)
    world.tiles[4, 2] = world.tiles[4, 5] = Tile.SOLID
    ends = [end.reached for end in only(WalkFinished, world.step(90))]
    assert ends == ([] if choice is Blocked.WAIT else [False] * count)
    world.tiles[4, 5] = Tile.EMPTY
    assert list(watch(world, 400).values()) == [True] * (count - len(ends))


def test_a_walk_that_is_paused_finds_its_cells_taken():
    world = World(TileMap(8, 3), gravity=0)
    first = walker(world, (0, 1), (7, 1), 120)
    world.step(10)
    walk = world.get(first, Walk)
    world.remove(first, Walk)
    second = walker(world, (3, 1), (0, 1), 120)
    world.step(2)
    world.add(first, walk)
    twin = restored_elsewhere(world)
    assert watch(world, 200) == watch(twin, 200) == {first: True, second: True}
    assert world.digest() == twin.digest()


def test_a_given_path_is_kept():
    world, path = World(TileMap(3, 3)), [(0, 0), (1, 0), (2, 1), (1, 2), (0, 1), (0, 0)]
    world.spawn(Position(8, 8), Walk.along(path, 600, avoid=True))
    assert [event.cell for event in only(TileVisited, world.step(20))] == path[1:]


def test_bad_values_are_named():
    with pytest.raises(ValueError, match=r"Walk\.patience"):
        Walk((0, 0), 1, patience=-1)
    with pytest.raises(ValueError, match="Character's Walk goes to one"):
        World(TileMap(4, 4)).spawn(Position(0, 0), AABB(8, 8), Character(), Walk((1, 1), 1, avoid=True))


@with_and_without_bodies
def test_oblong_tiles_on_a_map_that_begins_left_of_zero(body):
    world = World(TileMap(7, 3, (24, 10), origin=(-4, -2)), top_down=True)
    leave_on_arrival(world)
    for row in (-2, -1, 0):
        for start, goal in ((-4, 2), (2, -4)):
            parts = [Position(24 * start + 3, 10 * row), AABB(19, 9), Walk((goal, -1), 200, avoid=True)]
            world.spawn(*parts, *[Body()] * body)
    assert list(watch(world, 300).values()) == [True] * 6


@every_world
def test_they_get_across_the_track_of_a_platform_that_shoves_them(make):
    world = make(TileMap(14, 12))
    leave_on_arrival(world)
    world.spawn(AABB(20, 40), Kinematic(), PathFollow([PathNode(100, 30), PathNode(100, 120)], 50))
    for row in range(2, 10):
        walker(world, (1, row), (13, row), 120)
    assert list(watch(world, 400).values()) == [True] * 8


def test_a_handler_can_keep_a_crowd_walking():
    world, arrivals = flat(TWO_DOORS), []

    def turn_round(event):
        arrivals.append(event.reached)
        x, y = place(world, event.entity)
        world.add(event.entity, Walk((8 - int(x // 16), int(y // 16)), 300, avoid=True))

    world.on(WalkFinished, turn_round)
    for row in range(1, 6):
        walker(world, (1, row), (7, row), 300)
    for _ in range(200):
        world.step()
        assert_apart(world)
    assert len(arrivals) > 15
    assert all(arrivals)
