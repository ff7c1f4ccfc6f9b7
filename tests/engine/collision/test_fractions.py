"""Writing fractions of a pixel to bodies and platforms, and the pixels that a diagonal steps on."""

import math
from itertools import pairwise, product

import pytest
from cast import crate, field, hero, only, place, platform
from copies import COPIES

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Character,
    Contacts,
    Controls,
    Kinematic,
    Landed,
    Mount,
    Position,
    Sensor,
    TileMap,
    Velocity,
    Walk,
    World,
)
from ecs_platforms.systems import TICK
from ecs_platforms.testing import check_laws

anywhere = pytest.mark.parametrize("before", [*TICK, None])
any_box = pytest.mark.parametrize("kind", [Body, Kinematic, lambda: Kinematic(halt=True)])


def adding(world, entity, dx, dy=0, before=None):
    def add(dt):
        position = world.get(entity, Position)
        position.x += dx * dt
        position.y += dy * dt

    world.add_system(add, before=before)
    return world


def places(world, entity, ticks):
    return [check_laws(world, 1) is None or place(world, entity) for _ in range(ticks)]


@anywhere
@any_box
@pytest.mark.parametrize("speed", [7, 30, -80, 1000])
def test_adding_gives_the_speed_on_top_of_a_velocity(kind, speed, before):
    world = World(gravity=0)
    box = world.spawn(Position(0, 0), AABB(12, 16), kind(), Velocity(0, 20))
    check_laws(adding(world, box, speed, before=before), 60)
    assert place(world, box)[0] == pytest.approx(speed)
    assert place(world, box)[1] == pytest.approx(20, abs=1) or speed == 1000


@anywhere
@any_box
@pytest.mark.parametrize("speed", [20, 60])
def test_adding_and_a_velocity_on_one_axis_add_up(kind, speed, before):
    world = World(gravity=0)
    box = world.spawn(Position(0, 0), AABB(12, 16), kind(), Velocity(25, 0))
    adding(world, box, speed, before=before).step(120)
    assert place(world, box)[0] == pytest.approx(2 * (speed + 25), abs=1)


@any_box
def test_adding_between_ticks_by_a_new_component_or_by_teleports_is_the_same(kind):
    world = World(gravity=0)
    first, second, third = (world.spawn(Position(0, y), AABB(8, 8), kind()) for y in (0, 20, 40))
    for _ in range(60):
        world.get(first, Position).x += 0.3
        world.add(second, Position(place(world, second)[0] + 0.3, 20))
        world.teleport(third, place(world, third)[0] + 0.3, 40)
        world.step()
    assert place(world, first)[0] == place(world, second)[0] == place(world, third)[0] == pytest.approx(18)


@anywhere
@any_box
@pytest.mark.parametrize("x", [10.4, 10.5, -100.7])
def test_the_same_place_on_every_tick_stays_still(kind, x, before):
    world = World(gravity=0)
    box = world.spawn(Position(0, 0), AABB(12, 16), kind())
    world.add_system(lambda: setattr(world.get(box, Position), "x", x), before=before)
    assert set(places(world, box, 10)) == {(x, 0)}


@anywhere
def test_a_rider_on_a_sine_wave_turns_only_when_the_wave_does(before):
    world = World()
    lift, rider = world.spawn(*platform(0, 100)), world.spawn(*hero(8, 84))

    def sway():
        world.get(lift, Position).y = 100 + 6 * math.sin(world.tick / 30)

    world.add_system(sway, before=before)
    heights = [y for _, y in places(world, rider, 189)]
    rises = [b < a for a, b in pairwise(heights) if a != b]
    assert (sum(a != b for a, b in pairwise(rises)), min(heights), max(heights)) == (2, 78, 90)
    assert world.get(rider, Mount).parent == lift


def test_a_body_that_is_nudged_lands_and_then_rests_flush_with_a_wall():
    world = field()
    body, _ = world.spawn(*hero(0, 100)), world.spawn(*platform(40, 100, 8, 60))
    assert len(only(Landed, check_laws(adding(world, body, 25), 80))) == 1
    assert set(places(world, body, 20)) == {(28, 144)}
    assert world.get(body, Contacts).right


def test_a_nudge_does_not_end_a_dash():
    world = field()
    runner = world.spawn(Position(0, 144), AABB(12, 16), Character())
    world.get(runner, Character).dash(120, time=0.5)
    adding(world, runner, 40).step(30)
    assert place(world, runner)[0] == pytest.approx(80)


def test_queries_and_collisions_go_by_whole_pixels():
    world = field()
    body, other = world.spawn(*crate(0, 144)), world.spawn(*crate(20, 144))
    label = world.spawn(Attach(body, 2, -8), AABB(4, 4), Sensor())
    world.get(body, Position).x = 0.4
    world.step()
    assert (place(world, body), place(world, label)) == ((0.4, 144), (2.4, 136))
    assert (world.at_point(16.2, 150), world.at_point(0.1, 150)) == ([], [body])
    hit = world.sweep(body, 10, 0)
    assert (hit.entity, hit.x) == (other, 4)


@any_box
@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_keeps_the_fraction(kind, copy):
    world = World(gravity=0)
    box = world.spawn(Position(0, 0), AABB(12, 16), kind(), Velocity(0, 13))
    adding(world, box, 23).step(7)
    twin = adding(copy(world), box, 23)
    assert (twin.step(20), twin.digest()) == (world.step(20), world.digest())


@pytest.mark.parametrize("how", ["controls", "velocity", "no gravity", "move", "platform"])
@pytest.mark.parametrize("lead", range(4))
@pytest.mark.parametrize("down", [1, -1])
def test_a_diagonal_steps_on_both_axes_at_once_and_loses_nothing(how, lead, down):
    world = World(gravity=0, top_down=how != "no gravity")
    part = {"controls": Character(run_speed=37 * math.sqrt(2), time_to_run=0), "platform": Kinematic()}
    box = world.spawn(Position(0, 0), AABB(10, 10), part.get(how, Body()))
    trail = []
    for x, y in [(1, 0)] * lead + [(1, down)] * 60:
        if how == "move":
            world.move(box, x * 37 / 60, y * 37 / 60)
        else:
            world.add(box, Controls(x, y) if how == "controls" else Velocity(37 * x, 37 * y))
        trail += places(world, box, 1)
    assert len({x - down * y for x, y in trail[lead:]}) == 1
    assert trail[-1][1] == pytest.approx(37 * down, abs=1)


@pytest.mark.parametrize("size", [(8, 8), (9, 9), (8, 9), (11, 14)])
@pytest.mark.parametrize("tile", [16, 15])
@pytest.mark.parametrize("kind", [Body, Kinematic])
@pytest.mark.parametrize("options", [{}, {"avoid": True}, {"any_angle": True}])
def test_a_walker_of_any_size_keeps_to_its_diagonal(size, tile, kind, options):
    for right, down, speed in product([1, -1], [1, -1], [40, 30 * math.sqrt(2), 170]):
        world = World(TileMap(9, 9, tile), top_down=True)
        start = Position(*((9 * tile - side) // 2 for side in size))
        walk = Walk((4 + 4 * right, 4 + 4 * down), speed=speed, **options)
        walker = world.spawn(start, AABB(*size), kind(), walk)
        trail = [world.step() is None or place(world, walker) for _ in range(140)]
        assert all((b[0] - a[0]) * right >= 0 <= (b[1] - a[1]) * down for a, b in pairwise(trail))
        # An odd side cannot be centered, so one axis may have a pixel further to go.
        offsets = [x * right - y * down for x, y in trail]
        assert sum(a != b for a, b in pairwise(offsets)) <= 1
        ends = [(cell + 0.5) * tile - side / 2 for cell, side in zip(walk.goal, size, strict=True)]
        assert list(trail[-1]) == pytest.approx(ends, abs=0.5)
