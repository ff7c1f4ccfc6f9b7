import math

import oracle
import pytest
from cast import crate, field, hero, only, place, platform
from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Entered,
    Exited,
    FellOut,
    HazardTouched,
    Hit,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Respawn,
    Sensor,
    Tile,
    Velocity,
    World,
)
from ecs_platforms.testing import _plans, strategies


def sensor(x, y, width=16, height=16, *extras, **options):
    return [Position(x, y), AABB(width, height), Sensor(**options), *extras]


def test_entering_and_leaving_are_reported_once(stage):
    world = field()
    zone, walker = stage(world, sensor(40, 144), hero(18, 144, Velocity(60, 0)))
    assert world.step(20) == [Entered(zone, walker, tick=11)]
    assert world.get(zone, Sensor).inside == (walker,)
    assert world.step(40) == [Exited(zone, walker, tick=38)]


@pytest.mark.parametrize("mover", ["body", "bullet", "rider", "sensor"])
@pytest.mark.parametrize(("y", "met"), [(500, True), (560, False)])
def test_nothing_fast_skips_a_sensor(stage, mover, y, met):
    world = World(gravity=900 if mover == "rider" else 0)
    fast = Velocity(60_000, 60_000)
    zone, thing = stage(
        world,
        sensor(500, y, 1, 1, *[Velocity(-60_000, -60_000)] * (mover == "sensor")),
        [Position(-4, -4), AABB(8, 8), fast]
        if mover == "bullet"
        else hero(-4, -4, *[fast] * (mover == "body")),
    )
    if mover == "rider":
        world.spawn(*platform(-4, 12, 12, 4, 60_000, 60_000))
    assert world.step(2) == [Entered(zone, thing, tick=1), Exited(zone, thing, tick=1)] * met


def test_a_body_that_slides_along_the_floor_is_sensed_there():
    world = field()
    zone, thrown = world.spawn(*sensor(200, 156, 4, 4)), world.spawn(*hero(0, 44, Velocity(30_000, 30_000)))
    assert only(Entered, world.step()) == [Entered(zone, thrown, tick=1)]


def test_teleports_are_not_swept_and_a_despawn_is_an_exit():
    world = World(gravity=0)
    zone, body = world.spawn(*sensor(100, 0)), world.spawn(*hero(0, 0))
    world.spawn(*hero(100, 10, layer=2, mask=0))
    world.get(zone, Sensor).mask = 1
    world.step()
    world.teleport(body, 200, 0)
    assert world.step() == []
    world.get(zone, Position).x = 300
    assert world.step() == []
    world.get(body, Position).x = 300
    assert world.step() == [Entered(zone, body, tick=4)]
    world.despawn(body)
    assert world.step() == [Exited(zone, body, tick=5)]


def test_a_sensor_that_travels_with_a_rider_never_meets_it():
    world = World()
    world.spawn(*platform(0, 160, vx=6000))
    world.spawn(*hero(0, 144))
    world.spawn(AABB(8, 8), Sensor(), PathFollow([PathNode(20, 150), PathNode(9020, 150)], 6000))
    assert not only(Entered, world.step(30))


def test_a_body_may_be_a_sensor_too(stage):
    world = field()
    enemy, player = stage(world, crate(60, 144, Sensor(), layer=2, mask=2), hero(16, 144, Velocity(600, 0)))
    assert [type(event) for event in world.step(10)] == [Entered, Exited]
    world.despawn(enemy)
    assert (world.step(10), place(world, player)) == ([], (216, 144))


@pytest.mark.parametrize("speed", [60, 12_000])
@pytest.mark.parametrize(
    "cell", [((4, 9), Tile.HAZARD), ((4, 10), Tile(solid=Tile.SOLID.solid, hazard=Tile.SOLID.solid))]
)
def test_a_hazard_is_reported_once_at_any_speed(speed, cell):
    world = field(cells=[cell])
    walker = world.spawn(*hero(16, 144, Velocity(speed, 0)))
    assert world.step(12_000 // speed) == [HazardTouched(walker, tick=37 if speed == 60 else 1)]


def test_respawning_after_a_hazard_is_an_option():
    world = field(cells={(4, 9): Tile.HAZARD})
    walker = world.spawn(*hero(16, 144, Velocity(60, 0), Respawn(0, 144, on_hazard=True)))
    world.step(60)
    assert place(world, walker) == (0, 144)


@pytest.mark.parametrize("respawns", [False, True])
def test_falling_out(respawns):
    world = field(2)
    faller = world.spawn(*hero(100, 100, Respawn(0, 144, on_fall=respawns)))
    assert only(FellOut, world.step(200)) == [FellOut(faller, tick=25)]
    assert (place(world, faller) == (0, 144)) == respawns


def test_conveyors_move_stacks_and_can_be_reversed():
    belt = Tile(solid=Tile.SOLID.solid, conveyor=30)
    world = field(cells={(column, 10): belt for column in range(4)})
    _, top = world.spawn(*crate(0, 144)), world.spawn(*crate(0, 128))
    deck, parcel = world.spawn(*platform(200, 100, 200, 8, 60, conveyor=-20)), world.spawn(*crate(300, 84))
    world.step(60)
    assert (place(world, top), place(world, parcel)) == ((30, 128), (340, 84))
    world.get(deck, Kinematic).conveyor = 20
    world.step(120)
    assert (place(world, top), place(world, parcel)) == ((57, 128), (500, 84))


def test_overlapping_is_half_open_and_current():
    world = World()
    body, zone = world.spawn(*hero(0, 0)), world.spawn(*sensor(12, 0))
    assert [world.overlapping(x, 0, 1, 1) for x in (-1, 11, 11.5, 12)] == [[], [body], [body, zone], [zone]]
    world.get(zone, Position).x = 100
    world.despawn(body)
    assert world.overlapping(0, 0, 101, 1) == [zone]


def test_raycast():
    world = field(cells={(1, 5): Tile.ONE_WAY})
    player, lift = world.spawn(*hero(0, 144)), world.spawn(*platform(100, 140, layer=2))
    assert world.raycast((20, 0), (20, 400)) == Hit(20, 80, 80, (0, -1), None, (1, 5))
    assert world.raycast((20, 150), (20, 0)) is None
    assert world.raycast((6, 145), (300, 145)) == Hit(100, 145, 94, (-1, 0), lift, None)
    assert world.raycast((6, 145), (300, 145), mask=1) is None
    assert world.raycast((6, 0), (6, 400), ignore=[player]).cell == (0, 10)
    assert world.raycast((32, 0), (32, 400)).cell == (2, 10)  # along a seam
    with pytest.raises(ValueError, match=r"end .* nan"):
        world.raycast((0, 0), (math.nan, 0))


points = st.tuples(st.integers(-200, 1300), st.integers(-200, 1000)).map(
    lambda p: (p[0] / 10 + 0.013, p[1] / 10 + 0.037)
)


@given(strategies.tile_maps(tiles=_plans.SOLID_TILES), points, points)
def test_a_ray_stops_at_the_first_solid_pixel(tiles, start, end):
    world = World(tiles)
    solid = oracle.solid_pixels(world.tiles)
    hit, total = world.raycast(start, end), math.dist(start, end)

    def pixel_at(distance):
        return tuple(
            math.floor(a + (b - a) * distance / (total or 1)) for a, b in zip(start, end, strict=True)
        )

    clear = total if hit is None else hit.distance
    assert not any(pixel_at(tenths / 10) in solid for tenths in range(int(clear * 10)))
    assert hit is None or pixel_at(hit.distance + 1e-7) in solid
