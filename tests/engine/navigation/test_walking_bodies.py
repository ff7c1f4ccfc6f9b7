"""A `Walk` with default options on something that collides."""

import random

import pytest
from cast import only, place, platform
from copies import COPIES
from crowds import assert_apart, every_world

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Contacts,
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
from ecs_platforms.testing import check_laws


def walker(world, cell, walk, size=12, part=Body):
    return world.spawn(Position(16 * cell[0] + 2, 16 * cell[1] + 2), AABB(size, size), part(), walk)


def ends(world, ticks):
    found = {}
    while world.query(Walk) and world.tick < ticks:
        found |= {end.entity: end for end in only(WalkFinished, check_laws(world, 1, repeatable=False))}
        assert_apart(world)
    assert not world.query(Walk)
    return found


@every_world
@pytest.mark.parametrize("any_angle", [False, True])
@pytest.mark.parametrize("obstacle", [Body, Kinematic, "walker"])
def test_it_gets_past_what_is_in_its_way(make, obstacle, any_angle):
    world = make(TileMap(10, 5))
    entity = walker(world, (0, 2), Walk((9, 2), 120, any_angle=any_angle))
    if obstacle == "walker":
        walker(world, (9, 2), Walk((0, 2), 90, any_angle=any_angle))
    else:
        world.spawn(Position(80, 25), AABB(16, 30), obstacle())
    assert all(end.reached for end in ends(world, 200).values())
    assert place(world, entity) == (146, 34)


def test_it_shoves_a_crate_until_that_jams_and_then_goes_round():
    world = World(TileMap.from_text("......\n......\n......"), top_down=True)
    entity = walker(world, (0, 1), Walk((5, 1), 120))
    box = world.spawn(Position(24, 18), AABB(12, 12), Body(pushable=True))
    world.spawn(Position(60, 16), AABB(4, 16), Kinematic())
    assert ends(world, 200)[entity].reached
    assert 44 < place(world, box)[0] <= 48


@pytest.mark.parametrize("seed", range(3))
def test_a_room_of_them_leaves_by_one_door(seed):
    world = World(
        TileMap.from_text("\n".join(["......#..."] * 3 + ["." * 10] + ["......#..."] * 3)), top_down=True
    )
    chance = random.Random(seed)
    for cell in chance.sample([(x, y) for x in range(6) for y in range(7)], 20):
        walker(world, cell, Walk((9, 3), chance.choice([120, 180])), chance.choice([6, 12, 13]))
    world.on(WalkFinished, lambda event: world.despawn(event.entity))
    assert [end.reached for end in ends(world, 600).values()] == [True] * 20


@pytest.mark.parametrize(("goal", "corner"), [((8, 2), (132, 36)), ((9, 6), (132, 84))])
def test_a_large_one_takes_the_gap_that_it_fits(goal, corner):
    rows = ".....#....", ".....#....", "..........", ".....#....", "..........", "..........", ".........."
    world = World(TileMap.from_text("\n".join(rows)), top_down=True)
    world.tiles[5, 6] = Tile.SOLID
    entity = walker(world, (1, 1), Walk(goal, 120), 24)
    assert ends(world, 120)[entity].reached
    assert place(world, entity) == corner


def test_a_tall_one_that_fits_its_route_keeps_to_it():
    world = World(TileMap.from_text("#.#\n" * 6), top_down=True)
    entity = world.spawn(Position(18, 14), AABB(12, 20), Body(), Walk((1, 4), 120))
    assert ends(world, 30)[entity].reached
    assert place(world, entity) == (18, 62)


@pytest.mark.parametrize("cause", ["crate", "throw"])
def test_a_given_path_is_taken_up_again(cause):
    world = World(TileMap(6, 6), top_down=True)
    loop = [(x, 1) for x in range(6)] + [(5, 2), (5, 3), (5, 4)] + [(x, 5) for x in range(5, -1, -1)]
    entity = walker(world, (0, 1), Walk.along(loop, 120))
    world.step(2)
    if cause == "crate":
        world.spawn(Position(34, 18), AABB(12, 12), Body())
    else:
        world.get(entity, Velocity).y = 250
    events = check_laws(world, 150)
    assert [visit.cell for visit in only(TileVisited, events)][-7:] == loop[-7:]


def test_each_chaser_touches_its_quarry_though_they_meet_on_the_way():
    world = World(TileMap(12, 7), top_down=True)
    quarry = world.spawn(Position(146, 50), AABB(12, 12), Character())
    chasers = [walker(world, (0, row), Walk(quarry, 120)) for row in (2, 3, 4)]
    assert [end.reached for end in ends(world, 300).values()] == [True] * 3
    assert all([hit.entity for hit in world.touching(one)].count(quarry) for one in chasers)


@pytest.mark.parametrize("cause", ["crate", "stuck", "belt", "halting", "same goal"])
def test_none_waits_in_silence(cause):
    world = World(TileMap(12, 1), top_down=True)
    part = (lambda: Kinematic(halt=True)) if cause == "halting" else Body
    entity = walker(world, (1, 0), Walk((10, 0), 60, patience=1), part=part)
    if cause == "stuck":
        world.spawn(*platform(-40, -40, 120, 120))
    elif cause == "belt":
        world.tiles[4, 0] = world.tiles[5, 0] = Tile(conveyor=-900)
    elif cause == "same goal":
        walker(world, (8, 0), Walk((10, 0), 60))
    else:
        world.spawn(Position(66, 2), AABB(12, 12), Body())
        world.spawn(*platform(78, 0, 4, 16))
    found = {end.entity: end.reached for end in only(WalkFinished, world.step(330))}
    assert found[entity] is False


@pytest.mark.parametrize("avoid", [False, True])
@pytest.mark.parametrize("raft", [False, True])
@pytest.mark.parametrize("drift", [20, -20])
def test_a_belt_or_a_raft_adds_its_speed(drift, raft, avoid):
    world = World(TileMap.from_rows([[Tile(conveyor=0 if raft else drift)] * 12]), top_down=True)
    if raft:
        world.spawn(Position(-200, 0), AABB(600, 16), Kinematic(one_way=True), Velocity(drift, 0))
    walker(world, (0, 0), Walk((10, 0), 60, avoid=avoid))
    [end] = only(WalkFinished, check_laws(world, 260))
    assert (end.reached, end.tick / 60) == (True, pytest.approx(160 / (60 + drift), abs=0.1))


@pytest.mark.parametrize("avoid", [False, True])
@pytest.mark.parametrize("any_angle", [False, True])
@pytest.mark.parametrize("raft", [False, True])
def test_it_holds_its_line_across_a_belt_or_a_raft_and_so_fits_a_door(raft, any_angle, avoid):
    ground = Tile(conveyor=0 if raft else 30)
    world = World(TileMap.from_rows([[Tile.SOLID, ground, Tile.SOLID]] + [[ground] * 3] * 5), top_down=True)
    if raft:
        world.spawn(Position(-200, 0), AABB(300, 96), Kinematic(one_way=True), Velocity(30, 0))
    entity = world.spawn(Position(17, 81), AABB(14, 14), Body(), Walk((1, 0), 50, avoid=avoid))
    world.get(entity, Walk).any_angle = any_angle
    across, events = set(), []
    while world.has(entity, Walk) and world.tick < 200:
        events += check_laws(world, 1)
        across.add(place(world, entity)[0])
    [end] = only(WalkFinished, events)
    assert (end.reached, end.tick) == (True, pytest.approx(120, abs=2))  # 80 px at 40 px/s
    assert across == ({17, 18} if raft else {17})  # a raft carries it after its step, as it does any rider


def _blow(world):
    for _, (position, _) in world.query(Position, Walk):
        position.x += 0.4


def test_one_that_goes_at_any_angle_arrives_in_a_wind():
    world = World(TileMap(12, 1), top_down=True)
    entity = walker(world, (0, 0), Walk((10, 0), 60, any_angle=True, avoid=True))
    world.add_system(_blow)
    assert ends(world, 200)[entity].reached


@pytest.mark.parametrize("any_angle", [False, True])
def test_it_gives_up_on_a_door_that_a_belt_sweeps_it_past(any_angle):
    belt = Tile(conveyor=-90, conveyor_y=45)
    world = World(TileMap.from_rows([[belt] * 6 for _ in range(4)]), top_down=True)
    world.tiles[0, 3] = world.tiles[1, 2] = Tile.SOLID
    walk = Walk((2, 3), 110, any_angle=any_angle, patience=1)
    entity = world.spawn(Position(1, 17), AABB(12, 9), Body(), walk)
    assert not ends(world, 240)[entity].reached


@pytest.mark.parametrize("avoid", [False, True])
def test_a_knock_back_throws_it_as_far_as_it_would_a_bystander(avoid):
    world = World(TileMap(30, 7), top_down=True)
    entity, bystander = (world.spawn(Position(162, y), AABB(12, 12), Character()) for y in (18, 82))
    world.add(entity, Walk((25, 1), 60, avoid=avoid))
    world.step(10)
    for one in entity, bystander:
        world.get(one, Character).knock_back(-300, 0, time=0.2)
    check_laws(world, 12)
    assert (place(world, entity)[0], place(world, bystander)[0]) == (172 - 60, 162 - 60)
    assert ends(world, 400)[entity].reached


@pytest.mark.parametrize("avoid", [False, True])
def test_a_velocity_throws_a_plain_body_which_then_walks_on(avoid):
    world = World(TileMap(30, 3), top_down=True)
    entity = walker(world, (10, 1), Walk((12, 1), 60, avoid=avoid))
    world.step(10)
    world.get(entity, Velocity).x = -300
    trail = [check_laws(world, 1) is None or place(world, entity)[0] for _ in range(20)]
    assert min(trail) == pytest.approx(172 - 45, abs=1)
    assert ends(world, 200)[entity].reached


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("doors", [False, True])
def test_files_that_cannot_pass_give_up_within_their_patience(count, doors):
    world = World(TileMap(24, 1), top_down=True)
    for x in (1, 22) * doors:
        world.spawn(*platform(16 * x, 0, 16, 16))
    for place_in_file in range(count):
        walker(world, (2 + place_in_file, 0), Walk((23, 0), 120, patience=3))
        walker(world, (21 - place_in_file, 0), Walk((0, 0), 120, patience=3))
    met = 60 * 10 * 16 // 120
    assert [end.reached for end in ends(world, met + 3 * 60 + 15).values()] == [False] * 2 * count


def test_one_that_is_in_the_crowd_carries_its_rider():
    world = World(TileMap(10, 4))
    entity = world.spawn(Position(2, 34), AABB(12, 12), Body(gravity_scale=0), Walk((5, 2), 120, avoid=True))
    rider = world.spawn(Position(4, 28), AABB(6, 6), Body())
    assert ends(world, 60)[entity].reached
    assert place(world, rider) == (84, 28)


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_joins_the_crowd_at_the_same_tick(copy):
    world = World(TileMap(8, 3), top_down=True)
    walker(world, (0, 1), Walk((7, 1), 240))
    walker(world, (7, 1), Walk((0, 1), 240))
    start = world.snapshot()
    digests = []
    for _ in range(35):
        twin = copy(world)
        assert (twin.step(), twin.digest()) == (world.step(), world.digest())
        digests.append(world.digest())
    world.restore(start)
    assert [world.step() is None or world.digest() for _ in range(35)] == digests


@pytest.mark.parametrize("other", ["stands", "comes"])
@pytest.mark.parametrize("headroom", [5, 1])
def test_under_gravity_it_jumps_over_another_or_says_that_it_cannot(other, headroom):
    world = World(TileMap.from_text("#" * 14 + "\n" + ("#" + "." * 12 + "#\n") * headroom + "#" * 14))
    entity, second = (
        world.spawn(Position(x, 16 * headroom + 2), AABB(12, 14), Character()) for x in (18, 130)
    )
    world.add(entity, Walk((12, headroom), 1, patience=2))
    if other == "comes":
        world.add(second, Walk((1, headroom), 1, patience=2))
    found = ends(world, 500)
    assert [end.reached for end in found.values()] == [headroom > 1] * (1 + (other == "comes"))
    assert world.get(entity, Contacts).bottom


def test_under_gravity_it_steps_off_another_characters_head():
    world = World(TileMap.from_text("..........\n" * 4 + "#" * 10))
    world.spawn(Position(50, 48), AABB(12, 16), Character())
    entity = world.spawn(Position(52, 32), AABB(12, 16), Character(), Walk((8, 3), 1))
    assert ends(world, 120)[entity].reached


def test_a_chase_does_not_succeed_through_a_shut_door():
    world = World(TileMap(8, 1), top_down=True)
    quarry = world.spawn(Position(84, 2), AABB(12, 12), Body())
    world.spawn(*platform(79, 0, 4, 16))
    entity = walker(world, (0, 0), Walk(quarry, 120, patience=1))
    assert not ends(world, 120)[entity].reached


@pytest.mark.parametrize("tile", [16, 64])
def test_a_chaser_goes_round_a_pebble_that_lies_beside_its_quarry(tile):
    world = World(TileMap(8, 3, tile), top_down=True)
    quarry = world.spawn(Position(5.5 * tile - 4, 1.5 * tile - 4), AABB(8, 8), Body())
    world.spawn(Position(5 * tile, 1.5 * tile - 1), AABB(2, 2), Kinematic())
    entity = world.spawn(Position(4, 1.5 * tile - 4), AABB(8, 8), Body(), Walk(quarry, 15 * tile))
    assert ends(world, 120)[entity].reached


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_a_large_chaser_by_a_wall_keeps_pace(copy):
    world = World(TileMap.from_text("......#\n" * 3), top_down=True)
    quarry = world.spawn(Position(94, 24))
    walker(world, (1, 1), Walk(quarry, 30), 18)
    while world.query(Walk):
        twin = copy(world)
        assert (twin.step(4), twin.digest()) == (world.step(4), world.digest())


def test_one_that_follows_does_not_stop_the_first_from_shoving():
    world = World(TileMap(12, 1), top_down=True)
    walker(world, (0, 0), Walk((7, 0), 120))
    walker(world, (1, 0), Walk((9, 0), 120))
    world.spawn(Position(50, 2), AABB(12, 12), Body(pushable=True))
    assert [end.reached for end in ends(world, 120).values()] == [True, True]
