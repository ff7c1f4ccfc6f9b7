import math
from dataclasses import dataclass

import pytest
from cast import crate, field, hero, only, place, platform

from ecs_platforms import (
    AABB,
    Body,
    Character,
    CharacterState,
    Contacts,
    Controls,
    Entered,
    Hazard,
    HazardTouched,
    Kinematic,
    Landed,
    PathFollow,
    PathNode,
    Position,
    Rigid,
    Sensor,
    Tile,
    Velocity,
    World,
    Zone,
)
from ecs_platforms.headless import solve
from ecs_platforms.systems import PhysicsSystem
from ecs_platforms.testing import check_laws


def ball(x, y, vx=0, vy=0, **options):
    return [Position(x, y), AABB(8, 8), Body(**options), Velocity(vx, vy)]


def player(world, x=32, y=144, **tuning):
    entity = world.spawn(Position(x, y), AABB(12, 16), Character(**tuning))
    return entity, world.get(entity, Controls), world.get(entity, Velocity)


def heights(world, entity, ticks):
    return [(world.step(), world.get(entity, Position).y)[1] for _ in range(ticks)]


def floor_of(**material):
    return field(cells={(column, 10): Tile(solid=Tile.SOLID.solid, **material) for column in range(40)})


@pytest.mark.parametrize("height", [7, 50, 123])
def test_a_full_bounce_keeps_its_height(height):
    world = field()
    body = world.spawn(*ball(8, 152 - height, bounce=1))
    world.step(600)
    assert min(heights(world, body, 100)) == pytest.approx(152 - height, abs=1)


@pytest.mark.parametrize("bounce", [0.2, 0.5, 0.9])
def test_a_weaker_bounce_comes_to_rest(bounce):
    world = floor_of(bounce=bounce)
    body = world.spawn(*ball(8, 52))
    world.step(28)
    assert min(heights(world, body, 50)[1:]) == pytest.approx(152 - 100 * bounce**2, abs=1.5)
    world.step(600)
    assert (world.step(10), place(world, body), world.get(body, Velocity)) == ([], (8, 152), Velocity())


def test_walls_slopes_and_bats_give_back_their_share():
    world = field(cells={(3, 2): Tile.SOLID, (3, 5): Tile.SLOPE_UP}, gravity=0)
    straight, glancing = (
        world.spawn(*ball(0, 36, 200, 1, bounce=0.5)),
        world.spawn(*ball(0, 82, 200, bounce=1)),
    )
    world.spawn(*platform(200, 0, 8, 8, 120))
    struck = world.spawn(*ball(220, 0, bounce=0.5))
    check_laws(world, 20)
    assert world.get(straight, Velocity) == Velocity(-100, 1)
    assert (world.get(glancing, Velocity).x, world.get(glancing, Velocity).y) == pytest.approx(
        (0, -200), abs=1e-9
    )
    assert world.get(struck, Velocity).x == pytest.approx(180)


@pytest.mark.parametrize(
    ("own", "ground", "slide"), [(0.5, 1, 25), (0.5, 0.1, 250), (0, 3, 6.25), (0, 1, 600)]
)
def test_friction_slows_a_body(own, ground, slide):
    world = floor_of(friction=ground)
    body = world.spawn(*ball(0, 152, 150, friction=own))
    world.step(240)
    assert place(world, body)[0] == pytest.approx(slide, abs=2)


def test_a_character_slips_on_ice_and_wades_in_mud():
    speeds = {}
    for friction in 0.1, 1, 3:
        world = World()
        world.spawn(*platform(0, 160, 900, friction=friction))
        _, controls, velocity = player(world)
        controls.x = 1
        speeds[friction] = [(world.step(ticks), velocity.x)[1] for ticks in (10, 60)]
    assert speeds == {0.1: pytest.approx([25, 120]), 1: [120, 120], 3: [40, 40]}


@pytest.mark.parametrize("jump", [False, True])
@pytest.mark.parametrize("kind", ["tile", "platform"])
def test_a_spring_throws_as_high_whatever_the_controls(kind, jump):
    world = floor_of(spring=600) if kind == "tile" else World()
    if kind == "platform":
        world.spawn(*platform(0, 160, 99, one_way=True, spring=600))
    entity, controls, _ = player(world, y=140)
    tops = []
    for tick in range(90):
        controls.jump = jump and tick % 4 < 2
        tops += heights(world, entity, 1)
    assert 144 - min(tops) == 195


@pytest.mark.parametrize("release", [5, 25, 99])
def test_the_short_hop_does_not_eat_a_spring_in_a_handler(release):
    world = field()
    entity, controls, velocity = player(world)
    world.on(Landed, lambda event: setattr(velocity, "y", -600))
    controls.jump = True
    tops = heights(world, entity, release)
    controls.jump = False
    assert 144 - min(tops + heights(world, entity, 90)) == 195


@pytest.mark.parametrize("speed", [-600, -280, -200])
def test_nor_one_in_mid_air_even_after_a_restore(speed):
    world = field()
    entity, controls, velocity = player(world)
    world.spawn(Position(32, 120), AABB(12, 4), Sensor())
    world.on(Entered, lambda event: setattr(velocity, "y", speed))
    controls.jump = True
    while not only(Entered, world.step()):
        pass
    twin, start = World(), place(world, entity)[1]
    twin.restore(world.snapshot())
    twin.step(2)
    twin.get(entity, Controls).jump = False
    assert start - min(heights(twin, entity, 60)) == pytest.approx(speed**2 / 1800 + speed / 120, abs=1)


def test_a_force_of_ones_own_leaves_the_short_hop():
    def rise(ticks):
        world = field()
        entity, controls, velocity = player(world)
        world.add_system(lambda: setattr(velocity, "y", velocity.y + 2), before=PhysicsSystem)
        controls.jump = True
        tops = heights(world, entity, ticks)
        controls.jump = False
        return 144 - min(tops + heights(world, entity, 30))

    assert rise(3) < rise(30) * 0.6


def test_a_ladder_does_not_swallow_a_throw():
    world = field(cells={(2, row): Tile.LADDER for row in range(10)})
    entity, controls, velocity = player(world, 34)
    controls.y = -1
    world.step(10)
    velocity.y = -400
    assert place(world, entity)[1] - min(heights(world, entity, 20)) > 75


def test_knockback_lasts_and_a_dash_goes_its_distance():
    world = field()
    entity, controls, velocity = player(world, 100)
    character = world.get(entity, Character)
    controls.x, controls.jump = 1, True
    character.knock_back(-180, time=0.2)
    check_laws(world, 12)
    assert (place(world, entity), character.state, character.facing) == ((64, 144), CharacterState.KNOCKED, 1)
    world.step(20)
    assert velocity.x == 120
    world.teleport(entity, 100, 40)
    character.dash(-600, time=0.1)
    check_laws(world, 6)
    assert (place(world, entity), character.state, character.facing) == ((40, 40), CharacterState.DASH, -1)
    world.step()
    assert -120 <= velocity.x < 0
    with pytest.raises(ValueError, match="dash: time"):
        character.dash(1, time=-1)


def test_a_character_sinks_swims_and_jumps_out():
    world = field(cells={(8, row): Tile.SOLID for row in range(4, 10)})
    world.spawn(Position(0, 72), AABB(128, 88), Zone(gravity_scale=0.3, drag=3, swim=True))
    entity, controls, velocity = player(world, y=80)
    check_laws(world, 30)
    assert world.get(entity, Character).state == "swim"
    assert 0 < velocity.y < 90
    controls.x, controls.y = 1, -1
    world.step(20)
    assert (velocity.x, velocity.y) == pytest.approx((72 / 1.05, -72 / 1.05))
    controls.jump = True
    assert any(world.step() and place(world, entity)[1] == 48 for _ in range(200))


def test_zones_lift_sleepers_blow_characters_and_mind_their_masks():
    world = field()
    lifted, ignored = world.spawn(*crate(0, 144)), world.spawn(*crate(20, 144, layer=2))
    entity, *_ = player(world, 100)
    world.step(5)
    world.spawn(Position(0, 0), AABB(48, 160), Zone(gravity_scale=-1, mask=1))
    world.spawn(Position(64, 0), AABB(200, 160), Zone(push_x=240))
    check_laws(world, 30)
    assert place(world, lifted)[1] < 60
    assert place(world, ignored) == (20, 144)
    assert place(world, entity) == (pytest.approx(130, abs=3), 144)


def test_a_character_can_be_turned_over_in_play():
    world = field(cells={(column, 2): Tile.SOLID for column in range(8)})
    entity, controls, _ = player(world)
    world.step(2)
    world.get(entity, Body).upside_down = True
    assert len(only(Landed, check_laws(world, 40))) == 1
    assert world.get(entity, Contacts).top
    controls.jump = True
    assert max(heights(world, entity, 40)) == 48 + 56


@pytest.mark.parametrize("hold", [1, 4, 30])
@pytest.mark.parametrize("start", [20, 26, 33])
def test_a_jump_on_a_one_way_ramp_lands_on_it(hold, start):
    world = field(cells={(3 + step, 9 - step): Tile(one_way=Tile.SLOPE_UP.solid) for step in range(10)})
    entity, controls, _ = player(world, 0)
    controls.x = 1
    for tick in range(85):
        controls.jump = start <= tick < start + hold
        check_laws(world, 1, repeatable=False)
        x, y = place(world, entity)
        assert y + 16 <= 160 - (x + 12 - 48)
    assert world.get(entity, Contacts).bottom


@pytest.mark.parametrize("thickness", [1, 4, 8])
def test_thin_ledges_are_caught_from_any_height(thickness):
    for fall in [*range(20, 200, 7), 1500]:
        world = World()
        world.spawn(*platform(44, 0, 40, thickness))
        entity, controls, velocity = player(world, 32, -fall, ledge_grab=True)
        while place(world, entity)[1] < 40 and world.get(entity, Character).state != "hang":
            controls.x = float(place(world, entity)[1] + 16 + max(velocity.y / 60 - 16, 0) > 0)
            world.step()
        assert place(world, entity) == (32, 0), fall


@pytest.mark.parametrize("size", [(12, 28), (20, 16), (6, 8)])
@pytest.mark.parametrize("how", ["resize", "write"])
def test_it_holds_on_when_it_is_resized(size, how):
    world = field(cells={(3, row): Tile.SOLID for row in range(4, 10)})
    entity, controls, _ = player(world, 36, 50, ledge_grab=True)
    controls.x = 1
    world.step(20)
    if how == "resize":
        assert world.resize(entity, *size)
    else:
        world.get(entity, AABB).width, world.get(entity, AABB).height = size
    world.step(20)
    assert (place(world, entity), world.get(entity, Character).state) == ((48 - size[0], 64), "hang")


@pytest.mark.parametrize("pushable", [False, True])
def test_a_body_pushes_an_item_that_asks_for_it(pushable):
    world = field()
    item = world.spawn(Position(60, 148), AABB(12, 12), Rigid(pushable=pushable, layer=2))
    goal = world.spawn(Position(120, 140), AABB(8, 20), Sensor(mask=2))
    walker = world.spawn(*hero(0, 144, Velocity(120, 0)))
    events = world.step(60)
    assert place(world, walker) == (120, 144)
    assert (place(world, item)[0] > 130) == pushable
    assert [event.entity for event in only(Entered, events)] == [goal] * pushable


@pytest.mark.parametrize(
    ("kind", "field_name", "value"),
    [(Body, "bounce", 1.5), (Body, "friction", -1), (Kinematic, "spring", math.nan), (Zone, "drag", -1)],
)
def test_a_bad_value_names_its_entity_and_field(kind, field_name, value):
    with pytest.raises(ValueError, match=f"{kind.__name__}.{field_name}"):
        kind(**{field_name: value})
    world = World()
    entity = world.spawn(Position(0, 0), AABB(8, 8), kind())
    world.step(3)
    setattr(world.get(entity, kind), field_name, value)
    with pytest.raises(ValueError, match=f"entity {entity}: {kind.__name__}.{field_name}"):
        world.step()


def test_the_planner_foresees_springs_water_and_saws():
    cells = {
        (8, 9): Tile(solid=Tile.HALF.solid, spring=450),
        **{(10, row): Tile.SOLID for row in range(4, 10)},
    }
    world = field(20, cells)
    entity, *_ = player(world, 0)
    world.spawn(AABB(16, 16), Hazard(), PathFollow([PathNode(64, 144), PathNode(64, 40)], 100))
    world.spawn(Position(176, 100), AABB(144, 60), Zone(gravity_scale=0.3, drag=3, swim=True))
    solution = solve(world, (260, 150))
    assert solution.solved
    for controls in solution.controls:
        world.add(entity, Controls(controls.x, controls.y, controls.jump))
        assert only(HazardTouched, world.step()) == []
    assert entity in world.in_circle(260, 150, 1)


def test_a_tile_subclass_may_give_a_material_a_default():
    @dataclass(frozen=True, kw_only=True)
    class Trampoline(Tile):
        spring: float = 300.0

    world = field(cells={(0, 10): Trampoline(solid=Tile.SOLID.solid)})
    body = world.spawn(*crate(0, 144))
    world.step(5)
    assert place(world, body)[1] < 130
    with pytest.raises(TypeError, match=r"Tile\.spring must be a number"):
        Trampoline(spring="coiled")
