import math
from dataclasses import dataclass

import crowded
import pytest
from cast import crate, field, hero, only, place, platform

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Collided,
    Contacts,
    Controls,
    Entered,
    Exited,
    Hazard,
    HazardTouched,
    Hit,
    Kinematic,
    Landed,
    Mount,
    Position,
    Respawn,
    Sensor,
    Tile,
    TileMap,
    Velocity,
    Walk,
    World,
)
from ecs_platforms.systems import PhysicsSystem
from ecs_platforms.testing import check_laws, check_repeatable

HALF_ROOT = math.sqrt(0.5)


@dataclass
class Enemy:
    pass


def test_a_landing_reports_the_cell_and_the_speed_before_the_stop():
    world = field()
    body = world.spawn(*hero(2, 100, report=True))
    speeds, events = [], []
    while not events:
        speeds.append(world.get(body, Velocity).y)
        events = world.step()
    assert only(Collided, events) == [
        Collided(body, None, (0, 10), (0, -1), min(speeds[-1] + 15, 300), tick=world.tick)
    ]
    assert world.step(30) == []


def test_only_those_that_ask_report_and_being_placed_is_no_collision():
    world = field()
    world.spawn(*hero(0, 100))
    body = world.spawn(*hero(34, 144, report=True))
    assert only(Collided, world.step(40)) == []
    world.teleport(body, 98, 144)
    world.tiles[6, 8] = Tile.SOLID
    assert only(Collided, world.step(2)) == []


def test_both_of_two_bodies_hear_of_it(stage):
    world = World(gravity=0)
    left, right = stage(
        world, crate(0, 0, Velocity(100, 0), report=True), crate(40, 0, Velocity(-50, 0), report=True)
    )
    events = {event.entity: (event.other, event.normal, event.speed) for event in world.step(30)}
    assert events == {left: (right, (-1, 0), 150), right: (left, (1, 0), 150)}


def test_a_platform_that_meets_a_sleeper_is_reported_once_and_so_is_the_wall_that_it_pushes_it_to():
    world = field(cells={(6, 9): Tile.SOLID})
    wall = world.spawn(*platform(0, 140, 8, 16, 30))
    body = world.spawn(*crate(64, 144, report=True))
    events = [event for event in only(Collided, world.step(144)) if event.normal[0]]
    assert [(e.other, e.cell, e.normal) for e in events] == [(wall, None, (1, 0)), (None, (6, 9), (-1, 0))]
    assert [event.speed for event in events] == pytest.approx([30, 30])
    assert place(world, body) == (80, 144)


def test_a_glancing_blow_is_reported_though_the_body_slides_past():
    world = World(gravity=0)
    post = world.spawn(*platform(20, 0, 4, 20))
    world.spawn(*crate(0, 0, Velocity(3000, 6000), report=True))
    assert [(event.other, event.speed) for event in world.step()] == [(post, 3000)]


def test_slopes_give_their_true_normals():
    world = field(cells={(2, 9): Tile.SLOPE_UP, (5, 9): Tile(solid=[[(0, 0.5), (1, 1), (0, 1)]])})
    bodies = [world.spawn(Position(x, 100), AABB(4, 4), Body(report=True)) for x in (38, 86, 120)]
    assert world.slope_under(bodies[0]) is None
    first = only(Collided, world.step(40))[0]
    assert first.normal == (0, -1)
    assert first.true_normal == pytest.approx((-HALF_ROOT, -HALF_ROOT))
    assert [world.slope_under(body) for body in bodies] == pytest.approx([1, -0.5, 0])
    assert world.raycast((20, 150), (60, 150), mask=0).true_normal == pytest.approx((-HALF_ROOT, -HALF_ROOT))
    assert world.raycast((60, 150), (20, 150), mask=0).true_normal == (1, 0)


def test_touching_lists_the_boxes_and_cells_on_a_side():
    world = field()
    body, neighbor = world.spawn(*crate(4, 144)), world.spawn(*crate(20, 144))
    for _ in range(2):  # before the first tick too
        assert [hit.cell for hit in world.touching(body, "bottom")] == [(0, 10), (1, 10)]
        assert [hit.entity for hit in world.touching(body, "right")] == [neighbor]
        assert world.touching(body, "top") == []
        assert len(world.touching(body)) == 3
        world.step()
    with pytest.raises(ValueError, match="side must be"):
        world.touching(body, "down")


def test_a_sweep_names_what_it_would_meet():
    world = field(cells={(0, 5): Tile.ONE_WAY})
    body, ghost = world.spawn(*hero(0, 20)), world.spawn(*crate(30, 20, mask=0))
    block = world.spawn(*platform(60, 0, 8, 40))
    assert world.sweep(body, 100, 0) == Hit(48, 20, 48, (-1, 0), block, None)
    assert world.sweep(body, 48, 0) is None
    assert world.sweep(body, 0, 1e9) == Hit(0, 64, 44, (0, -1), None, (0, 5))
    assert world.sweep(ghost, 100, 0) is None
    world.teleport(body, 0, 120)
    assert world.sweep(body, 0, -100) is None
    with pytest.raises(ValueError, match="dx"):
        world.sweep(body, math.nan, 0)


def test_a_move_slides_shoves_carries_and_leaves_the_velocity():
    world = field(cells={(6, 9): Tile.SOLID})
    body, rider = world.spawn(*crate(0, 130, Velocity(1, 2))), world.spawn(*hero(0, 114))
    box = world.spawn(*crate(40, 144, pushable=True))
    hits = world.move(body, 200, 200)
    assert [(hit.entity, hit.normal) for hit in hits] == [(None, (0, -1)), (box, (-1, 0))]
    assert [place(world, one) for one in (body, rider, box)] == [(64, 144), (64, 128), (80, 144)]
    assert world.get(body, Velocity) == Velocity(1, 2)
    assert world.get(body, Contacts).bottom
    assert world.overlapping(90, 150, 1, 1) == [box]
    assert Landed(body, tick=1) in check_laws(world, 1)


def test_small_moves_add_up_and_follow_slopes():
    world = field(cells={(2, 9): Tile.SLOPE_UP, (3, 9): Tile.SOLID})
    body = world.spawn(*hero(0, 144))
    assert [hit for _ in range(200) for hit in world.move(body, 0.25, 0)] == []
    assert place(world, body) == (50, 128)


def test_a_move_skips_no_sensor_or_hazard():
    world = World(gravity=0)
    coin, saw = (
        world.spawn(Position(50, 0), AABB(2, 16), Sensor()),
        world.spawn(Position(0, 50), AABB(16, 2), Hazard()),
    )
    body = world.spawn(*crate(0, 0, Respawn(-50, 0, on_hazard=True)))
    world.move(body, 100, 0)
    world.move(body, -100, 0)
    world.move(body, 0, 100)
    assert place(world, body) == (-50, 0)
    assert world.step() == [
        Entered(coin, body, tick=1),
        HazardTouched(body, tick=1, by=saw),
        Exited(coin, body, tick=1),
    ]


@dataclass
class Own:
    fall: float = 0.0


def test_a_controller_of_ones_own_keeps_the_laws():
    def drive(world, dt):
        for entity, (own,) in world.query(Own):
            own.fall += 900 * dt
            if any(hit.normal[1] for hit in world.move(entity, 20 * dt, own.fall * dt)):
                own.fall = 0

    def build():
        world = field()
        world.spawn(*platform(0, 120, 200, vx=15, vy=-10))
        world.spawn(*hero(10, 40, Own(), gravity_scale=0, report=True))
        world.add_system(drive, before=PhysicsSystem)
        return world

    world = build()
    assert len(only(Collided, check_laws(world, 60))) == 1
    assert world.get(2, Mount).parent == 1
    check_repeatable(build, 40)


def test_queries_filter_by_layer_and_component():
    world = World()
    wall, foe = world.spawn(*platform(10, 0, 4, 16, layer=2)), world.spawn(*crate(30, 0, Enemy()))
    wisp, spark = world.spawn(Position(60, 0), AABB(8, 8), Enemy()), world.spawn(Position(0, 30), Enemy())
    assert world.overlapping(0, 0, 100, 100, mask=2) == [wall]
    assert world.overlapping(0, 0, 100, 100, having=Enemy) == [foe, wisp]
    assert world.raycast((0, 4), (100, 4), having=Enemy).entity == foe
    assert [hit.entity for hit in world.raycast_all((100, 4), (0, 4))] == [foe, wall]
    assert [hit.entity for hit in world.raycast_all((100, 4), (0, 4), having=Enemy)] == [wisp, foe]
    assert (world.at_point(30, 0), world.at_point(46, 0)) == ([foe], [])
    assert (world.in_circle(0, 0, 30), world.in_circle(0, 0, 29.9)) == ([wall, foe, spark], [wall])
    assert world.nearest(0, 0) == wall
    assert world.nearest(0, 1, having=Enemy) == spark
    assert world.nearest(1e8, 0, ignore=[wisp]) == foe
    assert world.nearest(0, 0, within=5) is None
    assert world.nearest(0, 0, having=Character) is None


def test_all_hits_of_a_ray_count_each_cell_once():
    world = World(TileMap.from_text("./.#"))
    assert [(hit.cell, hit.x) for hit in world.raycast_all((0, 12.5), (99, 12.5))] == [
        ((1, 0), 19),
        ((3, 0), 48),
    ]
    assert world.raycast((0, 12), (99, 12), tiles=False) is None


@pytest.mark.parametrize("flip", [1, -1])
def test_sight_does_not_leak_between_two_corners(flip):
    world = World(TileMap.from_text("....\n..#.\n.#..\n...."))
    hit = world.raycast(*[(24, 24), (40, 40)][::flip])
    assert (hit.x, hit.y) == (32, 32)
    world.tiles[1, 2] = Tile.EMPTY
    assert world.raycast(*[(24, 24), (40, 40)][::flip]) is None


@pytest.mark.parametrize(("dx", "dy"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_ray_that_meets_a_seam_gets_the_normal_of_the_whole_face(dx, dy):
    world = World(TileMap.from_text("######\n" + "#....#\n" * 4 + "######"))
    assert world.raycast((48 + 24 * dx, 48 - 8 * dy), (48 + 40 * dx, 48 + 8 * dy)).normal == (-dx, 0)
    assert world.raycast((48 - 8 * dx, 48 + 24 * dy), (48 + 8 * dx, 48 + 40 * dy)).normal == (0, -dy)


def test_it_is_not_safe_for_ever_on_spikes():
    world = field(cells={(2, 9): Tile.HAZARD})
    player = world.spawn(*hero(0, 144, Character(), Controls(x=1), Respawn(100, 144)))
    assert len(only(HazardTouched, world.step(18))) == 1
    world.get(player, Controls).x = 0
    world.step(30)
    assert world.get(player, Contacts).hazard
    world.get(player, Respawn).on_hazard = True
    world.step()
    assert place(world, player) == (100, 144)
    assert not world.get(player, Contacts).hazard


@pytest.mark.parametrize("speed", [60, 60_000])
def test_a_moving_hazard_harms_a_sleeper(speed):
    world = field()
    victim, _ = world.spawn(*crate(64, 144)), world.spawn(*crate(90, 144, layer=2))
    saw = world.spawn(Position(0, 150), AABB(8, 8), Hazard(mask=1), Velocity())
    world.step(5)
    world.get(saw, Velocity).x = speed
    assert [(event.entity, event.by) for event in check_laws(world, 120)] == [(victim, saw)]


def test_a_solid_hazard_harms_by_touch_and_is_forgotten_when_it_goes():
    world = World()
    spikes, body = world.spawn(*platform(0, 20, 48, 8, 0, 0, Hazard())), world.spawn(*crate(0, 0))
    assert [event.by for event in only(HazardTouched, world.step(30))] == [spikes]
    world.remove(spikes, Hazard)
    twin = World()
    twin.restore(world.snapshot())
    for one in world, twin:
        one.step()
        assert not one.get(body, Contacts).hazard


def test_sensors_can_notice_platforms_and_sensors():
    world = World()
    plain = world.spawn(Position(50, 0), AABB(4, 4), Sensor())
    curious = world.spawn(Position(50, 0), AABB(4, 4), Sensor(platforms=True, sensors=True))
    assert world.step(5) == [Entered(curious, plain, tick=1)]
    lift = world.spawn(*platform(0, 0, 8, 8, 6000))
    shot = world.spawn(Position(0, 0), AABB(2, 2), Velocity(6000, 0), Sensor())
    assert world.step(5) == [kind(curious, one, tick=6) for kind in (Entered, Exited) for one in (lift, shot)]
    world.get(plain, Sensor).layer = 0
    assert world.step() == [Exited(curious, plain, tick=11)]


@pytest.mark.parametrize("to_spare", [0, 1, 2])
def test_a_speed_does_not_depend_on_whose_contacts_are_worked_out_first(to_spare, stage):
    """A body lands at 180 px/s on one that slides off a rising lift in the same tick."""
    world = World()
    _, slider, _ = stage(
        world,
        [Position(0, 0), AABB(16, 8), Kinematic(), Velocity(0, -60)],
        [Position(14, -8), AABB(8, 8), Body(), Velocity(120, 0)],
        [Position(16, to_spare - 20), AABB(8, 8), Body(report=True), Velocity(0, 165)],
    )
    assert [(hit.other, hit.speed) for hit in only(Collided, check_laws(world, 1))] == [(slider, 180 + 60)]
    assert world.get(slider, Mount).parent is None


@pytest.mark.parametrize("avoid", [False, True])
def test_a_walker_meets_things_at_its_walking_speed(avoid):
    world = World(TileMap.from_text("....#"), top_down=True)
    walker = world.spawn(Position(0, 0), AABB(16, 16), Body(report=True), Walk((3, 0), 45, avoid=avoid))
    assert [(hit.cell, hit.speed) for hit in only(Collided, check_laws(world, 90))] == [((4, 0), 45)]
    assert world.get(walker, Velocity) == Velocity(0, 0)


def test_a_fast_lift_does_not_report_meeting_the_load_of_its_rider():
    world = World()
    lift = world.spawn(*platform(0, 32))
    world.spawn(*crate(0, 16))
    load = world.spawn(*crate(0, 0, report=True))
    world.step(3)
    world.get(lift, Velocity).y = -1200
    assert only(Collided, world.step(3)) == []
    assert place(world, load) == (0, -60)


def test_two_small_bodies_that_change_places_do_not_hang_a_tick():
    world = crowded.horde(35)
    world.step(70)
    assert world.tick == 70
