import esper
import pytest
from cast import crate, field, hero, only, place, platform

from ecs_platforms import (
    AABB,
    Body,
    Contacts,
    Crushed,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Respawn,
    Stuck,
    Tile,
    Velocity,
    World,
)
from ecs_platforms.testing import check_laws


def piston(start, end, size, speed=60, **options):
    return [AABB(*size), Kinematic(**options), PathFollow([PathNode(*start), PathNode(*end)], speed)]


@pytest.mark.parametrize(("slot", "rest"), [(11, 112), (12, 144)])
def test_a_narrow_gap_is_no_crush(stage, slot, rest):
    world = field(cells={(4, 8): Tile.SOLID, (4, 9): Tile.SOLID})
    _, victim = stage(world, platform(32 - slot, 128, 32, 32), hero(52, 60))
    assert not only(Crushed, world.step(90))
    assert place(world, victim) == (52, rest)


@pytest.mark.parametrize("floor", ["tiles", "platform"])
def test_an_exact_fit_is_no_crush_and_one_pixel_more_is(stage, floor):
    world = field() if floor == "tiles" else World()
    press, victim, _ = stage(
        world, piston((0, 104), (0, 150), (48, 16)), hero(16, 144), platform(0, 160 + 99 * (floor == "tiles"))
    )
    assert not only(Crushed, world.step(24))
    contacts = world.get(victim, Contacts)
    assert (contacts.top, contacts.bottom, contacts.crushed) == (True, True, False)
    assert only(Crushed, world.step(43)) == [Crushed(victim, press, tick=25)]
    assert (place(world, victim), contacts.crushed) == ((16, 144), True)
    world.step()
    assert not contacts.crushed


def test_a_jammed_row_is_crushed_whole_and_moves_on_when_there_is_room(stage):
    world = field(cells={(5, 9): Tile.SOLID})
    press, *row, rider = stage(
        world, platform(0, 146, 16, 12, 60), hero(20, 144), crate(40, 144), crate(60, 144), crate(64, 128)
    )
    assert only(Crushed, world.step(24)) == [Crushed(one, press, tick=21) for one in sorted(row)]
    assert [place(world, one)[0] for one in row] == [36, 48, 64]
    world.tiles[5, 9] = Tile.EMPTY
    world.step()
    assert [place(world, one)[0] for one in (*row, rider)] == [41, 53, 69, 73]
    assert not any(world.get(one, Contacts).crushed for one in row)


@pytest.mark.parametrize("speed", [60, 60_000])
@pytest.mark.parametrize("one_way", [False, True])
def test_a_solid_lift_crushes_at_the_ceiling_and_a_one_way_one_leaves_its_rider(stage, speed, one_way):
    world = field(cells={(1, 5): Tile.SOLID})
    _, rider = stage(world, piston((0, 130), (0, -2000), (48, 8), speed, one_way=one_way), hero(18, 114))
    assert len(only(Crushed, world.step(100))) == (not one_way)
    assert place(world, rider) == (18, 144)


def test_a_press_pushes_through_a_one_way_floor(stage):
    world = field(cells={(1, 6): Tile.ONE_WAY})
    _, victim = stage(world, piston((0, 60), (0, 90), (48, 8)), hero(18, 80))
    assert not only(Crushed, world.step(60))
    assert place(world, victim) == (18, 144)


@pytest.mark.parametrize("speed", [60, 500])
def test_a_platform_pushes_up_a_slope(stage, speed):
    world = field(cells={(4, 9): Tile.SLOPE_UP} | {(column, 9): Tile.SOLID for column in range(5, 30)})
    press, box = stage(world, piston((0, 100), (400, 100), (8, 60), speed), crate(20, 144))
    assert not only(Crushed, world.step(6000 // speed))
    assert place(world, box) == (place(world, press)[0] + 8, 128)


def test_a_crush_is_judged_after_every_platform_has_moved(stage):
    world = World(gravity=0)
    *_, victim = stage(world, platform(0, 0, 16, 16, 120), platform(28, 15, 16, 16, 0, 60), hero(16, 0))
    assert not only(Crushed, world.step())
    assert place(world, victim) == (18, 0)


def test_respawn_puts_the_victim_there_at_rest(stage):
    world = field()
    _, victim = stage(
        world, piston((0, 104), (0, 150), (48, 16)), hero(0, 144, Velocity(20, 0), Respawn(200, 40))
    )
    assert len(only(Crushed, world.step(25))) == 1
    assert (place(world, victim), world.get(victim, Velocity)) == ((200, 40), Velocity())
    assert not only(Crushed, world.step(60))
    assert place(world, victim) == (200, 144)


def test_handlers_may_delete_the_victims_and_the_press(stage):
    world = field()
    press, *_ = stage(world, piston((0, 104), (0, 150), (48, 16)), hero(0, 144), hero(14, 144), hero(28, 144))
    world.on(Crushed, lambda event: (world.despawn(event.entity), esper.delete_entity(event.by)))
    assert len(only(Crushed, world.step(26))) == 3
    world.despawn(press)
    with world:
        esper.delete_entity(press)
    assert world.step(5) == world.query(AABB) == []


def test_a_long_row_is_pushed_without_recursion():
    world = field(1600)
    world.spawn(*platform(-16, 144, 16, 16, 120))
    last = [world.spawn(*crate(16 * index, 144)) for index in range(1500)][-1]
    world.step(3)
    assert place(world, last) == (16 * 1499 + 6, 144)


def test_a_platform_that_cuts_through_a_jammed_body_has_crushed_it_though_the_jam_then_eases():
    def scene():
        world = World(gravity=0)
        world.spawn(*platform(-16, 0, 16, 16, -60))
        world.spawn(*platform(12, 0, 40, 8, -6000, 6000))
        return world, world.spawn(*hero(0, 0))

    world, victim = scene()
    assert only(Crushed, world.step()) == [Crushed(victim, 2, tick=1)]
    check_laws(scene()[0], 3)


def test_a_stuck_body_that_has_a_way_out_by_now_crushes_nobody():
    world = field()
    world.spawn(*platform(96, 134, 26, 19, -2700, -540))  # it pins the middle one, and then leaves
    world.spawn(*platform(96, 80, 4, 80, 900))
    sizes = [(100, 154, 7, 6), (107, 149, 9, 11), (116, 153, 15, 7)]
    world.spawn(*platform(96, 112, 16, 16))
    row = [world.spawn(Position(x, y), AABB(width, height), Body()) for x, y, width, height in sizes]
    events = check_laws(world, 1)
    assert only(Stuck, events) == [Stuck(row[1], tick=1)]
    assert only(Crushed, events) == []


def test_a_fast_platform_is_no_ceiling_to_the_row_that_it_pushes():
    world = field(cells={(4, 9): Tile.SLOPE_UP, **{(column, 9): Tile.SOLID for column in range(5, 12)}})
    world.spawn(*platform(20, 134, 16, 10, 2700))
    tall = world.spawn(Position(36, 130), AABB(8, 30), Body())
    short = world.spawn(Position(44, 148), AABB(10, 12), Body())
    assert only(Crushed, check_laws(world, 1)) == []
    assert (place(world, tall), place(world, short)) == ((81, 114), (89, 132))


def test_a_thin_platform_that_leaps_over_a_jammed_body_on_a_diagonal_has_crushed_it():
    world = World(gravity=0)
    world.spawn(*platform(36, -10, 8, 18))
    blade = world.spawn(*platform(0, 0, 4, 18, 12000, 1200))
    victim = world.spawn(Position(30, -10), AABB(6, 18), Body())
    assert only(Crushed, check_laws(world, 1)) == [Crushed(victim, blade, tick=1)]
