"""What bodies do with default options: without weight, with attachments, when they bounce and in water."""

from itertools import pairwise

import pytest
from cast import crate, field, only, place, platform
from copies import restored_elsewhere

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Boid,
    Character,
    Collided,
    Contacts,
    Controls,
    Flock,
    Kinematic,
    Mount,
    Position,
    Rigid,
    Tile,
    TileMap,
    Velocity,
    Walk,
    WalkFinished,
    World,
    Zone,
)
from ecs_platforms.testing import check_laws


def character(x, y, *extras, **options):
    return [Position(x, y), AABB(12, 16), Character(**options), *extras]


@pytest.mark.parametrize("why", ["world", "scale", "zone", "switched off"])
@pytest.mark.parametrize("mover", ["body", "platform", "belt"])
def test_what_has_no_weight_is_not_dragged(why, mover, stage):
    world = World(gravity=0 if why == "world" else 900)
    if why == "zone":
        world.spawn(Position(-100, -100), AABB(400, 400), Zone(gravity_scale=0))
    movers = {
        "body": crate(0, 16, Velocity(), gravity_scale=0),
        "platform": platform(0, 16),
        "belt": platform(0, 16),
    }
    below, above = stage(world, movers[mover], crate(0, 0, gravity_scale=0 if why == "scale" else 1))
    world.step()
    world.gravity *= why != "switched off"
    if mover == "belt":
        world.get(below, Kinematic).conveyor = 60
    else:
        world.get(below, Velocity).x = 60
    check_laws(world, 10)
    assert (place(world, above), world.get(above, Mount).parent) == ((0, 0), None)


@pytest.mark.parametrize("how", ["move", "velocity", "character"])
def test_a_body_with_a_gravity_of_its_own_rides(how):
    world = World(gravity=0 if how == "character" else 900)
    lift = world.spawn(*platform(0, 16, 48, 8))
    rider = world.spawn(
        *(character(8, 0, time_to_peak=0.3) if how == "character" else crate(8, 0, gravity_scale=0))
    )
    if how == "move":
        world.add_system(lambda: world.move(rider, 0, 0.25))
    elif how == "velocity":
        world.add_system(lambda: setattr(world.get(rider, Velocity), "y", 15))
    world.step(2)
    world.add(lift, Velocity(60, 120))
    check_laws(world, 10)
    assert place(world, rider) == (18, 20)


def test_a_shield_does_not_stop_its_bearer_but_pushes_others():
    world = field()
    knight, box = world.spawn(*character(20, 144, Controls(x=1))), world.spawn(*crate(60, 144))
    arm = world.spawn(Attach(knight, 8, 0))
    world.spawn(Attach(arm, 2, 0), AABB(6, 16), Kinematic())  # partly inside the knight
    assert [one.sweep(knight, 20, 0) for one in (world, restored_elsewhere(world))] == [None, None]
    check_laws(world, 30)
    assert place(world, box)[0] == place(world, knight)[0] + 16 > 90
    assert not world.get(knight, Contacts).right


def test_a_platform_that_is_let_go_is_solid_again():
    world = field()
    knight = world.spawn(*character(20, 144))
    shield = world.spawn(Attach(knight, 10, 0), AABB(4, 16), Kinematic())
    world.step()
    world.remove(shield, Attach)
    check_laws(world, 1)
    assert (place(world, knight), world.get(knight, Contacts).right) == ((18, 144), True)


def test_a_shield_that_changes_sides_puts_a_body_out_in_that_tick():
    world = field()
    knight, box = world.spawn(*character(60, 144)), world.spawn(*crate(40, 144))
    world.spawn(Attach(knight, 12, 0, mirror=True), AABB(8, 16), Kinematic())
    world.get(knight, Controls).x = -1
    check_laws(world, 1)
    assert place(world, box)[0] < 40


def test_a_load_on_a_tray_does_not_shorten_a_jump():
    heights = []
    for loaded in False, True:
        world = field()
        waiter = world.spawn(*character(60, 144))
        if loaded:
            world.spawn(Attach(waiter, -4, -2), AABB(20, 2), Kinematic())
            load = world.spawn(*crate(58, 126))
        world.step(2)
        world.get(waiter, Controls).jump = True
        heights.append([check_laws(world, 1) is None or place(world, waiter)[1] for _ in range(50)])
    assert heights[0] == heights[1]
    assert place(world, load) == (58, 126)


@pytest.mark.parametrize("kind", ["boid", "item", "walker", "planner"])
def test_nothing_else_is_blocked_by_its_own_attachment(kind):
    ends = []
    for attached in False, True:
        world = field(gravity=900 if kind == "planner" else 0)
        parts = {
            "boid": lambda: [Boid(world.spawn(Flock(20, 60))), Velocity(60, 0)],  # noqa: B023
            "item": lambda: [Rigid(), Velocity(60, 0)],
            "walker": lambda: [Walk((9, 4), 60, avoid=True)],
            "planner": lambda: [Character(), Walk((9, 9), 1)],
        }
        bearer = world.spawn(Position(18, 144 if kind == "planner" else 64), AABB(12, 16), *parts[kind]())
        if attached:
            world.spawn(
                Attach(bearer, 10, -60 * (kind == "planner")),
                AABB(8, 76 if kind == "planner" else 16),
                Kinematic(),
            )
        ends.append((only(WalkFinished, world.step(140)), place(world, bearer)))
    assert ends[0] == ends[1]
    assert ends[0][1][0] > 130


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("pushable", [False, True])
@pytest.mark.parametrize("gap", range(30, 35))
def test_two_balls_that_meet_both_bounce(top_down, axis, pushable, gap, stage):
    def ball(start, speed, bounce):
        place, velocity = ((start, 0), (speed, 0)) if axis == 0 else ((0, start), (0, speed))
        return [
            Position(*place),
            AABB(8, 8),
            Body(bounce=bounce, report=True, pushable=pushable),
            Velocity(*velocity),
        ]

    world = World(top_down=top_down, gravity=0)
    balls = stage(world, ball(0, 180, 1), ball(8 + gap, -120, 0.5))
    hits = only(Collided, check_laws(world, 20))
    assert sorted((hit.entity, hit.speed) for hit in hits) == [(one, 300) for one in sorted(balls)]
    assert [world.get(one, Velocity).x + world.get(one, Velocity).y for one in balls] == [-180, 60]


@pytest.mark.parametrize("bounce", [0, 0.5, 1])
@pytest.mark.parametrize("speed", [-100, 0, 100])
def test_a_ball_that_bounces_off_a_body_from_below_does_not_drag_it_down(bounce, speed, stage):
    for gap in range(12, 20):
        world = World()
        upper, lower, free = stage(
            world,
            [Position(0, 0), AABB(8, 8), Body(bounce=bounce), Velocity(0, speed)],
            [Position(0, 8 + gap), AABB(8, 8), Body(bounce=1), Velocity(0, -400)],
            [Position(50, 0), AABB(8, 8), Body(), Velocity(0, speed)],
        )
        for _ in range(12):
            check_laws(world, 1)
            assert place(world, upper)[1] <= place(world, free)[1]
        assert place(world, lower)[1] - place(world, upper)[1] > 40


@pytest.mark.parametrize("height", [20, 45, 70, 110])
def test_two_balls_in_one_column_keep_bouncing(height, stage):
    world = field()
    balls = stage(world, *([Position(20, y), AABB(8, 8), Body(bounce=1)] for y in (0, height)))
    world.step(1200)
    assert min(world.step() is None or place(world, balls[1])[1] for _ in range(300)) < 145


@pytest.mark.parametrize("top_down", [False, True])
def test_a_character_runs_only_while_it_is_steered(top_down):
    ice = Tile(solid=() if top_down else Tile.SOLID.solid, friction=0.05)
    world = World(TileMap.from_rows([[ice if top_down else Tile.EMPTY] * 40, [ice] * 40]), top_down=top_down)
    skater = world.spawn(*character(20, 0, Controls(x=1)))
    world.step(60)
    assert world.get(skater, Character).state == "run"
    world.add(skater, Controls())
    world.step()
    assert (world.get(skater, Velocity).x > 30, world.get(skater, Character).state) == (True, "idle")
    world.spawn(Position(0, 0), AABB(640, 32), Zone(push_x=200))
    world.step(90)
    assert (world.get(skater, Velocity).x > 30, world.get(skater, Character).state) == (True, "idle")


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize(
    ("water", "parts"),
    [
        ({"gravity_scale": -0.5, "drag": 3}, lambda: [Body()]),
        ({"gravity_scale": -3, "drag": 1.5}, lambda: [Body(gravity_scale=2)]),
        ({"push_y": -1200, "drag": 2}, lambda: [Body()]),
        ({"push_y": -1200, "drag": 2, "swim": True}, lambda: [Character(), Controls(y=-1)]),
        ({"gravity_scale": -0.2, "drag": 2, "swim": True}, lambda: [Character()]),
        ({"gravity_scale": 0.3, "drag": 3, "swim": True}, lambda: [Character(), Controls(y=-1)]),
    ],
)
def test_things_rest_at_the_top_of_the_water(water, parts, rate):
    world = World(tick_rate=rate)
    for top in 100, 140:  # the seam between the two is no surface
        world.spawn(Position(0, top), AABB(100, 40), Zone(**water))
    thing = world.spawn(Position(40, 150), AABB(12, 16), *parts())
    world.step(12 * rate)
    assert {world.step() is None or place(world, thing) for _ in range(rate)} == {(40, 92)}
    assert world.get(thing, Velocity).y == pytest.approx(0, abs=1e-6)
    assert not world.has(thing, Character) or world.get(thing, Character).state == "swim"


def test_a_swimmer_that_treads_water_can_dive_and_jump_out():
    world = World()
    world.spawn(Position(0, 100), AABB(100, 80), Zone(gravity_scale=-0.3, drag=3, swim=True))
    swimmer = world.spawn(*character(40, 120))
    heights = []
    for controls in Controls(y=-1), Controls(y=1), Controls(y=-1), Controls(jump=True):
        world.add(swimmer, controls)
        heights.append(
            [world.step() is None or place(world, swimmer)[1] for _ in range(70 if controls.y < 0 else 50)]
        )
    assert all(a >= b for a, b in pairwise(heights[0]))
    assert (max(heights[1]) > 130, heights[2][-1], min(heights[3]) < 50) == (True, 92, True)
