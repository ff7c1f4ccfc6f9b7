import pytest
from cast import crate, field, hero, only, place, platform

from ecs_platforms import (
    AABB,
    Body,
    Contacts,
    Crushed,
    Dismounted,
    Easing,
    Kinematic,
    Landed,
    Mount,
    Mounted,
    NodeLeft,
    PathFollow,
    PathNode,
    Position,
    Tile,
    Velocity,
    WallFollow,
    World,
)


def test_rider_is_never_late(stage):
    world = World()
    lift, rider = stage(world, platform(0, 160, vx=180), hero(16, 144))
    for tick in range(1, 100):
        world.step()
        assert (place(world, lift), place(world, rider)) == ((3 * tick, 160), (16 + 3 * tick, 144))


@pytest.mark.parametrize("easing", [Easing.LINEAR, Easing.COSINE])
def test_rider_never_slips(stage, easing):
    world = World()
    path = PathFollow([PathNode(0, 160, easing=easing), PathNode(64, 160, easing=easing)], speed=100)
    lift, rider = stage(world, [AABB(48, 8), Kinematic(), path], hero(16, 144))
    lift_at, rider_at = world.get(lift, Position), world.get(rider, Position)
    for _ in range(36_000):
        world.step()
        assert rider_at.x - lift_at.x == 16


@pytest.mark.parametrize("speed", [20, 120, 360, -20, -360])
@pytest.mark.parametrize("one_way", [False, True])
def test_rider_keeps_contact_on_a_lift(stage, speed, one_way):
    world = World()
    lift, rider = stage(world, platform(0, 160, vy=speed, one_way=one_way), hero(16, 144))
    for _ in range(120):
        assert world.step() == []
        assert place(world, rider)[1] + 16 == place(world, lift)[1]
        assert world.get(rider, Contacts).bottom_entity
        assert world.get(lift, Contacts).top_entity


def test_two_platforms_carry_once(stage):
    world = World()
    *_, rider = stage(world, platform(0, 160, 16, 16, 60), platform(16, 160, 16, 16, 60), hero(10, 144))
    world.step(60)
    assert place(world, rider) == (70, 144)


def test_a_tie_takes_the_lowest_id_and_then_keeps_its_support(stage):
    world = World()
    left, right, rider = stage(world, platform(0, 160, 16, 16), platform(16, 160, 16, 16), hero(10, 144))
    world.step()
    assert world.get(rider, Mount).parent == min(left, right)
    for toward, support in ((60, right), (-60, left)):
        world.add(rider, Velocity(toward, 0))
        world.step()
        world.add(rider, Velocity(-toward, 0))
        world.step()
        assert (place(world, rider)[0], world.get(rider, Mount).parent) == (10, support)


def test_a_rising_platform_takes_over_from_a_sinking_one(stage):
    world = World()
    _, rising, rider = stage(
        world, platform(0, 160, 16, 16, 0, 60), platform(16, 160, 16, 16, 0, -60), hero(8, 144)
    )
    assert not only(Crushed, world.step(10))
    assert (place(world, rider), world.get(rider, Mount).parent) == ((8, 134), rising)


def test_a_wall_stops_a_carry_without_harm(stage):
    world = World()
    _, _, rider = stage(world, platform(0, 160, vx=60), platform(64, 128, 16, 32), hero(16, 144))
    for tick in range(1, 65):
        assert not only(Crushed, world.step())
        assert place(world, rider) == (min(16 + tick, 52), 144)
    world.step(10)
    assert place(world, rider)[1] > 144


def test_a_deleted_platform_drops_its_rider(stage):
    world = World()
    lift, rider = stage(world, platform(0, 160, vx=180), hero(16, 144))
    world.step(10)
    world.despawn(lift)
    assert world.step() == [Dismounted(rider, lift, tick=11)]
    assert world.get(rider, Mount).parent is None
    assert world.get(rider, Velocity).y > 0
    assert world.step(20) == []


def test_a_handler_may_delete_the_platform(stage):
    world = World()
    path = PathFollow([PathNode(0, 160, delay=1 / 6), PathNode(99, 160)], speed=60)
    lift, rider = stage(world, [AABB(48, 8), Kinematic(), path], hero(16, 144))
    world.on(NodeLeft, lambda event: world.despawn(event.entity))
    assert only(Dismounted, world.step(30)) == [Dismounted(rider, lift, tick=11)]


@pytest.mark.parametrize(("riders", "expected"), [(False, 216), (True, 16)])
def test_a_teleport_neither_carries_nor_sweeps_unless_asked(stage, riders, expected):
    world = field()
    lift, rider, bystander = stage(world, platform(200, 148), hero(216, 132), hero(100, 144))
    world.step()
    world.teleport(lift, 0, 148, riders=riders)
    world.step(20)
    assert place(world, rider) == (expected, 132 if riders else 144)
    assert place(world, bystander) == (100, 144)


def test_writing_a_platforms_position_carries(stage):
    world = World()
    lift, rider = stage(world, platform(0, 160), hero(16, 144))
    world.get(lift, Position).x = 500.2
    world.get(lift, Position).y = -70
    world.step()
    assert (place(world, lift), place(world, rider)) == ((500.2, -70), (516, -86))


def test_a_body_carries_its_rider_by_its_real_movement(stage):
    world = field(cells={(6, 9): Tile.SOLID})
    _, rider = stage(world, crate(16, 144, Velocity(420, 0)), hero(18, 128))
    world.step(30)
    assert place(world, rider) == (82, 128)


def test_a_stack_keeps_together_over_a_hill(stage):
    world = field(cells={(4, 9): Tile.SLOPE_UP, (5, 9): Tile.SOLID, (6, 9): Tile.SLOPE_DOWN})
    stack = stage(world, crate(16, 144, Velocity(200, 0)), crate(3, 128), crate(-9, 112))
    for _ in range(50):
        assert world.step() == []
        (x, y), second, third = (place(world, one) for one in stack)
        assert (second, third) == ((x - 13, y - 16), (x - 25, y - 32))
    assert x > 150


def test_a_jumping_body_lifts_its_rider_until_the_ceiling(stage):
    world = field(cells={(1, 6): Tile.SOLID})
    jumper, rider = stage(world, crate(16, 144, Velocity(0, -600)), crate(16, 128))
    assert not only(Crushed, world.step(2))
    assert (place(world, jumper), place(world, rider)) == ((16, 128), (16, 112))


def test_a_tall_stack_rides_without_recursion():
    world = World()
    world.spawn(*platform(0, 0, vx=120, vy=-120))
    top = [world.spawn(*crate(0, -16 * level)) for level in range(1500, 0, -1)][0]  # noqa: RUF015
    world.step(3)
    assert place(world, top) == (6, -24006)


def test_bodies_in_a_row_walk_together(stage):
    world = field()
    row = stage(world, *(crate(16 * index, 144, Velocity(120, 0)) for index in range(6)))
    world.step(10)
    assert [place(world, one)[0] for one in row] == [16 * index + 20 for index in range(6)]


@pytest.mark.parametrize(("pushable", "expected"), [(False, 40), (True, 88)])
def test_a_walker_shoves_only_pushable_bodies(stage, pushable, expected):
    world = field()
    _, box = stage(world, hero(16, 144, Velocity(60, 0)), crate(40, 144, pushable=pushable))
    world.step(60)
    assert place(world, box) == (expected, 144)


def test_layers_must_meet_both_ways(stage):
    world = field()
    ghost, *_ = stage(
        world, hero(16, 144, Velocity(60, 0), layer=2), crate(40, 144, mask=1), platform(70, 140, mask=~2)
    )
    world.step(120)
    assert place(world, ghost) == (136, 144)


def test_landing_on_a_platform_reports_once():
    world = World()
    lift, rider = world.spawn(*platform(0, 160)), world.spawn(*hero(16, 100))
    events = world.step(60)
    assert events == [Landed(rider, tick=events[0].tick), Mounted(rider, lift, tick=events[0].tick)]


@pytest.mark.parametrize("speed", [-60, 0, 400])
def test_dropping_through_a_moving_platform(speed):
    world = World()
    world.spawn(*platform(0, 160, vy=speed, one_way=True))
    rider, box = world.spawn(Position(0, 144), AABB(12, 16), Body()), world.spawn(*crate(30, 144))
    world.step()
    world.drop_through(rider)
    world.step(90)
    assert place(world, rider)[1] > place(world, box)[1] + 16
    assert world.get(box, Contacts).bottom


def test_a_velocity_platform_is_stopped_by_tiles_and_slopes():
    world = field(cells={(8, 9): Tile.SLOPE_UP})
    lift = world.spawn(*platform(0, 152, vx=9000))
    world.step(2)
    assert place(world, lift) == (80, 152)
    assert world.get(lift, Contacts).right_tile
    assert world.get(lift, Velocity).x == 0


def test_wall_follow_goes_round_clockwise():
    walls = {
        (column, row): Tile.SOLID
        for column in range(8)
        for row in range(4, 10)
        if column in (0, 7) or row == 4
    }
    world = field(cells=walls)
    lift = world.spawn(Position(16, 80), AABB(32, 8), WallFollow(120))
    visited = []
    for _ in range(140):
        world.step()
        visited.append(place(world, lift))
    corners = [(80, 80), (80, 152), (16, 152), (16, 80)]
    assert [spot for spot in visited if spot in corners] == corners


def test_a_rider_that_a_lower_neighbor_lifts_first_is_not_carried_twice(stage):
    world = World()
    short = [Position(0, 146), AABB(10, 14), Body()]
    *_, rider = stage(world, platform(0, 160, vy=-240), short, crate(10, 144), crate(6, 128))
    world.step()
    assert place(world, rider) == (6, 124)


def test_a_one_way_platform_that_sinks_past_a_riders_feet_does_not_catch_it(stage):
    world = World()
    *_, rider = stage(world, platform(0, 0, vy=360), platform(0, -3, vy=360, one_way=True), hero(8, -16))
    world.step(5)
    assert place(world, rider) == (8, 14)
