"""Items among zones, belts, seams and walls."""

import pytest
from cast import place, platform

from ecs_platforms import AABB, Character, Controls, Position, Rigid, Tile, TileMap, Velocity, World, Zone

LEGEND = {"a": Tile(solid=Tile.SOLID.solid, friction=0.9), "h": Tile.HALF}
any_shape = pytest.mark.parametrize("shape", ["circle", "box"])
any_floor = pytest.mark.parametrize(
    ("floor", "top"), [("##", 48), ("#a", 48), ("#-", 48), ("--", 48), ("hh", 56)]
)


def on(floor):
    return World(TileMap.from_text(("." * 40 + "\n") * 3 + floor * 20, legend=LEGEND))


def walled(**options):
    return World(TileMap.from_text("#" * 12 + "\n" + "#..........#\n" * 6 + "#" * 12), **options)


def trail(world, item, ticks):
    return [world.step() is None or place(world, item) for _ in range(ticks)]


@pytest.mark.parametrize("top_down", [False, True])
def test_wind_and_drag_act_on_the_layers_that_they_name(top_down):
    world = World(gravity=0, top_down=top_down)
    world.spawn(Position(0, 0), AABB(900, 90), Zone(push_x=300, drag=4, mask=1))
    blown, spared = (
        world.spawn(Position(10, 20 * layer), AABB(8, 8), Rigid(layer=layer)) for layer in (1, 2)
    )
    world.step(120)
    assert world.get(blown, Velocity).x == pytest.approx(300 / 4, rel=0.07)
    assert place(world, spared) == (10, 40)


def test_an_item_hangs_in_a_zone_without_gravity():
    world = World()
    world.spawn(Position(0, 0), AABB(90, 90), Zone(gravity_scale=0))
    item = world.spawn(Position(40, 40), AABB(8, 8), Rigid(density=7))
    world.step(60)
    assert place(world, item) == pytest.approx((40, 40))


@any_shape
def test_an_item_floats_at_rest(shape):
    world = World()
    world.spawn(Position(0, 100), AABB(90, 90), Zone(gravity_scale=-1, drag=4))
    item = world.spawn(Position(40, 60), AABB(12, 12), Rigid(shape=shape))
    world.step(600)
    assert world.get(item, Rigid).resting
    assert place(world, item) == pytest.approx((40, 94), abs=0.2)


@pytest.mark.parametrize(("rate", "thickness"), [(30, 5), (60, 3)])
def test_so_does_a_thin_plank(rate, thickness):
    world = World(tick_rate=rate)
    world.spawn(Position(0, 100), AABB(90, 200), Zone(gravity_scale=-2, drag=2))
    plank = world.spawn(Position(40, 20), AABB(16, thickness), Rigid())
    world.step(15 * rate)
    assert world.get(plank, Rigid).resting


def test_a_box_slides_from_tiles_over_platforms_and_back():
    world = World(TileMap.from_text("............\n###......###"))
    for x in 48, 96:
        world.spawn(*platform(x, 16, 48, 16))
    box = world.spawn(Position(4, 4), AABB(12, 12), Rigid(friction=0))
    world.step(30)
    world.get(box, Velocity).x = 100
    world.step(95)
    assert world.get(box, Velocity).x == pytest.approx(100, rel=0.02)


def test_adding_to_its_position_does_not_take_an_item_through_a_wall():
    world = walled()
    item = world.spawn(Position(150, 108), AABB(4, 4), Rigid())
    for _ in range(90):
        world.get(item, Position).x += 1
        world.step()
    assert place(world, item)[0] < 175


def test_from_above_rafts_and_belts_carry_items():
    world = World(TileMap.from_rows([[Tile(conveyor=30)] * 8] + [[Tile.EMPTY] * 8] * 4), top_down=True)
    world.spawn(*platform(0, 40, 32, 32, 45, 0, one_way=True))
    belted, ferried = (world.spawn(Position(12, y), AABB(8, 8), Rigid()) for y in (4, 50))
    world.step(60)
    assert (*place(world, belted), *place(world, ferried)) == pytest.approx((42, 4, 57, 50))


@any_floor
@pytest.mark.parametrize("x", [57, 59, 60, 61.5, 63])
def test_a_ball_that_drops_by_a_seam_bounces_straight_up(floor, top, x):
    world = on(floor)
    places = trail(world, world.spawn(Position(x, 0), AABB(8, 8), Rigid(shape="circle", bounce=0.8)), 60)
    assert all(abs(left - x) < 0.5 and y < top - 6 for left, y in places)


@any_floor
@any_shape
@pytest.mark.parametrize("speed", [60, -400])
def test_an_item_slides_over_seams_without_a_hop(floor, top, shape, speed):
    world = on(floor)
    item = world.spawn(Position(500, top - 12), AABB(12, 12), Rigid(shape=shape, friction=0))
    world.step(30)
    world.get(item, Velocity).x = speed
    assert all(abs(y - top + 12) < 0.5 for _, y in trail(world, item, 60))
    assert world.get(item, Velocity).x == pytest.approx(speed, rel=0.02)


def test_a_ball_still_rolls_over_the_brow_of_a_hill():
    world = World(TileMap.from_text("......\n##\\...\n######"))
    ball = world.spawn(Position(8, 4), AABB(12, 12), Rigid(shape="circle", friction=0), Velocity(20, 0))
    for x, y in trail(world, ball, 100):
        assert x + 6 > 40 or (x + 6 - 32) ** 2 + (y + 6 - 16) ** 2 > 5.5**2
    assert place(world, ball)[0] > 48


@any_shape
@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("pusher", ["character", "halting", "fast"])
@pytest.mark.parametrize("count", [1, 3])
def test_items_that_are_pressed_against_a_wall_stay_in_the_room(shape, top_down, pusher, count):
    world = walled(top_down=top_down)
    items = [
        world.spawn(Position(150 - 11 * n, 102), AABB(10, 10), Rigid(shape=shape, pushable=True))
        for n in range(count)
    ]
    if pusher == "character":
        world.spawn(Position(90, 96), AABB(12, 16), Character(), Controls(x=1))
    else:
        world.spawn(*platform(90, 80, 16, 32, 1500 if pusher == "fast" else 90, 0, halt=pusher == "halting"))
    for _ in range(100):
        world.step()
        assert all(16 < x + 5 < 176 and 16 < y + 5 < 112 for x, y in (place(world, item) for item in items))
    assert all(place(world, item)[0] < 167.5 for item in items)


def test_a_press_leaves_an_item_on_the_floor():
    world = walled()
    item = world.spawn(Position(80, 102), AABB(10, 10), Rigid())
    world.spawn(*platform(60, 60, 50, 20, 0, 120))
    world.step(90)
    assert place(world, item) == pytest.approx((80, 102), abs=1.5)


@any_shape
def test_neither_speed_nor_weight_takes_an_item_through_tiles(shape):
    world = walled()
    shot = world.spawn(Position(30, 30), AABB(3, 3), Rigid(shape=shape, bounce=0.9), Velocity(90_000, 20_000))
    pea = world.spawn(Position(90, 106), AABB(6, 6), Rigid(shape=shape, density=1e-3))
    world.spawn(Position(78, 60), AABB(30, 30), Rigid(density=1e4))
    for _ in range(90):
        world.step()
        assert all(13 < x < 176 and 13 < y < 112 for x, y in (place(world, shot), place(world, pea)))


def test_a_fast_platform_does_not_pass_through_an_item():
    world = World(gravity=0)
    item = world.spawn(Position(100, 0), AABB(10, 10), Rigid())
    bat = world.spawn(*platform(0, -20, 4, 50, 4000, 0))
    world.step(4)
    assert place(world, item)[0] >= place(world, bat)[0]
