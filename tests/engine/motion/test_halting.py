import pytest
from cast import crate, field, hero, only, place, platform

from ecs_platforms import (
    AABB,
    Crushed,
    Easing,
    Halted,
    Kinematic,
    NodeArrived,
    PathFollow,
    PathNode,
    Repeat,
    Tile,
    World,
)
from ecs_platforms.testing import check_laws


def door(start, end, speed=60, size=(16, 16), **options):
    nodes = [PathNode(*start, **options), PathNode(*end)]
    return [AABB(*size), Kinematic(halt=True), PathFollow(nodes, speed, Repeat.ONCE)]


@pytest.mark.parametrize("speed", [20, 60, 133, 6000])
def test_a_door_waits_for_a_body_and_its_time_waits_too(speed, stage):
    world = field()
    gate, victim = stage(world, door((0, 100), (0, 144), speed), hero(2, 144))
    events = check_laws(world, 120)
    assert [(type(event), event.by) for event in events if hasattr(event, "by")] == [(Halted, victim)]
    assert (place(world, gate), place(world, victim)) == ((0, 128), (2, 144))
    world.despawn(victim)
    [arrival] = only(NodeArrived, check_laws(world, 60))
    assert arrival.tick - 120 == pytest.approx(16 * 60 / speed, abs=1.6)


def test_a_wall_pushes_a_row_over_a_slope_until_it_fits_exactly(stage):
    hill = {(4, 9): Tile.SLOPE_UP, **{(column, 9): Tile.SOLID for column in range(5, 9)}, (8, 8): Tile.SOLID}
    world = field(cells=hill)
    wall, *row = stage(world, door((0, 60), (200, 60), 400, (8, 100)), hero(20, 144), hero(40, 144))
    assert only(Crushed, check_laws(world, 40)) == []
    assert [place(world, one) for one in (wall, *row)] == [(96, 60), (104, 128), (116, 128)]


def test_a_lift_stops_under_a_ceiling_with_all_its_riders_on_it():
    world = field(cells={(0, 2): Tile.SOLID})
    lift = world.spawn(*platform(0, 140, 48, 8, 0, -700, halt=True))
    riders = [world.spawn(*crate(x, y)) for x, y in ((0, 124), (0, 108), (30, 124))]
    assert len(only(Halted, check_laws(world, 20))) == 1
    assert [place(world, one)[1] for one in (lift, *riders)] == [80, 64, 48, 64]


def test_a_cabin_of_halting_parts_does_not_stop_itself(stage):
    world = World()
    floor, _, rider = stage(
        world, platform(0, 16, vy=-200, halt=True), platform(0, -8, vy=-200, halt=True), crate(0, 0)
    )
    assert check_laws(world, 30) == []
    assert (place(world, floor), place(world, rider)) == ((0, -84), (0, -100))


@pytest.mark.parametrize("options", [{}, {"easing": Easing.CUBIC}, {"arc": 60}])
def test_a_handler_can_turn_a_door_back(options):
    world = field()
    gate, _ = world.spawn(*door((0, 80), (6, 144), 90, **options)), world.spawn(*crate(4, 144))
    world.on(Halted, lambda event: world.get(event.entity, PathFollow).turn_back())
    heights = [(check_laws(world, 1), place(world, gate)[1])[1] for _ in range(120)]
    assert max(heights) == 128
    assert max(abs(a - b) for a, b in zip(heights, heights[1:], strict=False)) <= 5  # noqa: RUF007
    assert (place(world, gate), world.get(gate, PathFollow).finished) == ((0, 80), True)


@pytest.mark.parametrize("velocity", [(120, 240), (-240, 120), (60, -180), (0, 300)])
def test_a_rider_on_two_parts_of_a_lift_moves_once_with_both(velocity, stage):
    world = field()
    left, _, rider = stage(
        world,
        platform(100, 60, 24, 8, *velocity, halt=True),
        platform(124, 60, 24, 12, *velocity, halt=True),
        hero(116, 44),
    )
    check_laws(world, 10)
    assert place(world, rider) == (place(world, left)[0] + 16, place(world, left)[1] - 16)


def test_of_two_doors_that_make_the_same_move_only_the_blocked_one_waits(stage):
    world = field()
    blocked, free, _ = stage(world, door((0, 100), (0, 144)), door((16, 100), (16, 144)), hero(2, 144))
    assert [event.entity for event in only(Halted, check_laws(world, 60))] == [blocked]
    assert (place(world, blocked), place(world, free)) == ((0, 128), (16, 144))
