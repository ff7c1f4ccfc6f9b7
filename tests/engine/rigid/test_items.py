import copy
import math
import subprocess
import sys

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Body,
    Entered,
    Exited,
    Grab,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Rigid,
    Sensor,
    Sprite,
    Tile,
    TileMap,
    Velocity,
    World,
    demos,
    display,
)

FLOOR = 304
ELL = [(0, 0), (0.4, 0), (0.4, 0.6), (1, 0.6), (1, 1), (0, 1)]
CUP = [(0, 0), (0.2, 0), (0.2, 0.7), (0.8, 0.7), (0.8, 0), (1, 0), (1, 1), (0, 1)]


def room():
    return World(TileMap.from_text("\n".join(["#" * 30] + ["#" + "." * 28 + "#"] * 18 + ["#" * 30])))


def crate(world, x, y, *others, **options):
    return world.spawn(Position(x, y), AABB(16, 16), Rigid(**options), *others)


def tower(world, count, order=list):
    return [crate(world, 200, FLOOR - 16 * (level + 1)) for level in order(range(count))]


def state(world, entities):
    return [copy.deepcopy([world.get(e, kind) for kind in (Position, Velocity, Rigid)]) for e in entities]


def place(world, entity):
    position = world.get(entity, Position)
    return position.x, position.y


@pytest.mark.parametrize("order", [list, reversed])
def test_a_tower_stands_for_a_minute_and_falls_without_its_foot(order):
    world = room()
    crates = sorted(tower(world, 10, order), key=lambda e: place(world, e)[1])
    world.step(300)
    assert all(world.get(e, Rigid).resting for e in crates)
    world.step(3300)
    assert max(abs(place(world, e)[0] - 200) for e in crates) < 1
    world.despawn(crates.pop())
    world.step(5)
    assert not world.get(crates[0], Rigid).resting
    world.step(120)
    assert place(world, crates[0])[1] > FLOOR - 145


def test_a_ball_falls_into_a_concave_cup():
    world = room()
    world.spawn(Position(100, FLOOR - 40), AABB(40, 40), Rigid(shape=CUP))
    ball = crate(world, 112, 200, shape="circle")
    world.step(120)
    assert place(world, ball)[1] == pytest.approx(FLOOR - 12 - 16, abs=0.5)


def test_bounce_returns_its_share_of_the_speed():
    world = room()
    world.gravity = 0
    ball = crate(world, 100, 250, Velocity(0, 200), shape="circle", bounce=0.5)
    world.step(30)
    assert world.get(ball, Velocity).y == pytest.approx(-100)


@pytest.mark.parametrize("speed", [7, 30, 133, 400])
def test_sliding_catches_on_no_seam(speed):
    world = room()
    box = crate(world, 30, FLOOR - 16, friction=0)
    world.step(60)
    world.get(box, Velocity).x = speed
    world.step(55)
    assert world.get(box, Velocity).x == pytest.approx(speed, rel=0.01)
    assert abs(world.get(box, Rigid).angle) < 1


def test_a_box_slides_down_a_slope_unhindered():
    world = World(TileMap.from_text("\n".join("#" * row + "\\" + "." * (11 - row) for row in range(12))))
    box = crate(world, 16 - 8 + 5.66, 16 - 8 - 5.66, angle=45, friction=0)
    world.step(40)
    assert world.get(box, Velocity).x == pytest.approx(450 * 40 / 60, rel=0.03)


def test_changed_cells_are_honored():
    world = room()
    box = crate(world, 80, 200)
    world.step()
    world.tiles[5, 15] = Tile.SOLID
    world.step(90)
    assert place(world, box)[1] == pytest.approx(224, abs=0.5)
    world.tiles[5, 15] = Tile.EMPTY
    world.step(90)
    assert place(world, box)[1] == pytest.approx(FLOOR - 16, abs=0.5)


def test_a_one_way_floor_holds_only_from_above():
    world = room()
    for column in range(3, 9):
        world.tiles[column, 15] = Tile.ONE_WAY
    box = crate(world, 88, 280, Velocity(0, -400))
    world.step(120)
    assert place(world, box)[1] == pytest.approx(224, abs=0.5)


def test_a_fast_item_stays_in_the_room():
    world = room()
    box = crate(world, 100, 100, Velocity(0, 15_000))
    world.step(60)
    assert 0 < place(world, box)[1] < FLOOR


@pytest.mark.parametrize(("across", "up"), [(200, 0), (0, 200), (150, 100)])
@pytest.mark.parametrize("speed", [20, 45])
def test_platforms_carry_items(across, up, speed):
    world = World()
    path = PathFollow([PathNode(0, 0), PathNode(across, -up)], speed)
    lift = world.spawn(AABB(64, 8), Kinematic(), path)
    box = crate(world, 24, -16)
    world.step(200)
    x, y = place(world, lift)
    assert place(world, box) == pytest.approx((x + 24, y - 16), abs=2)


@pytest.mark.parametrize("take_away", [World.despawn, lambda world, shelf: world.teleport(shelf, 300, 200)])
def test_an_item_falls_when_its_platform_is_taken_away(take_away):
    world = room()
    shelf = world.spawn(Position(90, 200), AABB(64, 8), Kinematic())
    box = crate(world, 100, 184)
    world.step(60)
    assert place(world, box) == pytest.approx((100, 184), abs=0.5)
    take_away(world, shelf)
    world.step(60)
    assert place(world, box) == pytest.approx((100, FLOOR - 16), abs=0.5)


def test_an_item_falls_through_a_sensor_and_a_platform_of_another_layer():
    world = room()
    world.spawn(Position(90, 150), AABB(64, 8), Kinematic(mask=2))
    world.spawn(Position(90, 200), AABB(64, 8), Sensor())
    box = crate(world, 100, 100)
    assert [(type(event), event.other) for event in world.step(90)] == [(Entered, box), (Exited, box)]


def test_an_entity_may_stop_being_an_item_and_start_again():
    world = room()
    box = crate(world, 100, FLOOR - 16)
    world.step(30)
    world.remove(box, Rigid)
    other = crate(world, 100, 250)
    world.step(60)
    assert place(world, other)[1] == pytest.approx(FLOOR - 16, abs=0.5)
    world.teleport(box, 100, 250)
    world.add(box, Rigid())
    world.step(60)
    assert place(world, box)[1] == pytest.approx(FLOOR - 32, abs=0.5)


def test_a_conveyor_moves_items():
    world = World()
    world.spawn(Position(0, 16), AABB(400, 8), Kinematic(conveyor=40))
    box = crate(world, 24, 0)
    world.step(60)
    assert world.get(box, Velocity).x == pytest.approx(40, abs=1)


def test_a_held_item_reaches_the_pointer_and_turns():
    world = room()
    box = crate(world, 100, 100, Grab(408, 208), angle=20)
    world.step(30)
    assert math.dist(place(world, box), (400, 200)) < 1
    assert world.get(box, Rigid).angle == 20
    world.get(box, Grab).angle = 90
    world.step(30)
    assert world.get(box, Rigid).angle == pytest.approx(90)


def test_pressed_on_the_floor_it_lies_still_and_slides_and_is_not_launched():
    world = room()
    box = crate(world, 100, 100, Grab(108, FLOOR + 500))
    heights = [world.step() or place(world, box)[1] for _ in range(120)]
    assert max(heights) < FLOOR - 15
    assert max(heights[30:]) - min(heights[30:]) < 0.1
    world.get(box, Grab).x = 308
    world.step(40)
    assert place(world, box) == pytest.approx((300, FLOOR - 16), abs=1)
    world.remove(box, Grab)
    world.step(60)
    assert place(world, box) == pytest.approx((300, FLOOR - 16), abs=1)
    assert world.get(box, Rigid).resting


def test_the_touch_is_gentle():
    world = room()
    box = crate(world, 100, 30, Grab(108, 5000))
    speeds = []
    while place(world, box)[1] < FLOOR - 16.1 and len(speeds) < 60:
        speeds.append(world.get(box, Velocity).y)
        world.step()
    assert max(speeds) > 1400
    assert speeds[-1] < 200


POINTS = st.tuples(st.floats(-2000, 2000), st.floats(-2000, 2000), st.floats(0, 360), st.integers(1, 25))


@settings(max_examples=25, deadline=None)
@given(st.lists(POINTS, min_size=1, max_size=6), st.sampled_from(["box", "circle", ELL]))
def test_no_drag_leaves_the_room_or_changes_the_pile(path, shape):
    dragged, alone = room(), room()
    for world in (dragged, alone):
        pile = [*tower(world, 3), crate(world, 206, 150, angle=30), crate(world, 190, 90, shape="circle")]
    held = crate(dragged, 150, 280, Grab(158, 288), shape=shape)
    for x, y, angle, ticks in path:
        dragged.add(held, Grab(x, y, angle=angle))
        for _ in range(ticks):
            dragged.step()
            alone.step()
            left, top = place(dragged, held)
            assert 9 < left < 455
            assert 9 < top < FLOOR - 9
        assert state(dragged, pile) == state(alone, pile)


def test_the_pile_and_other_held_items_stop_a_held_one():
    world = room()
    tower(world, 3)
    first = crate(world, 100, 270, Grab(400, 278))
    second = crate(world, 40, 270, Grab(400, 278))
    world.step(60)
    assert [place(world, e)[0] for e in (first, second)] == pytest.approx([184, 168], abs=1)
    world.despawn(first)
    world.step(30)
    assert place(world, second)[0] == pytest.approx(184, abs=1)


def test_picking_from_under_a_tower_lets_it_down():
    world = room()
    foot, *rest = tower(world, 4)
    world.step(60)
    world.add(foot, Grab(208, FLOOR - 8))
    for _ in range(60):
        world.step()
        assert place(world, foot)[1] < FLOOR - 15
    assert place(world, rest[0])[1] == pytest.approx(FLOOR - 16, abs=1)
    world.get(foot, Grab).x = 108
    world.step(60)
    assert place(world, foot)[0] == pytest.approx(100, abs=1)


def test_let_go_inside_the_pile_it_is_harmless_until_clear():
    world, alone = room(), room()
    for one in (world, alone):
        big = one.spawn(Position(160, FLOOR - 64), AABB(96, 64), Rigid())
    box = crate(world, 200, FLOOR - 40, Grab(208, FLOOR - 32))
    world.remove(box, Grab)
    while world.get(box, Rigid).ghost and world.tick < 100:
        world.step()
        alone.step()
        assert state(world, [big]) == state(alone, [big])
    assert 5 < world.tick < 100
    world.step(60)
    assert place(world, box) == pytest.approx((200, FLOOR - 80), abs=1)


def test_a_copy_of_the_components_agrees_tick_for_tick():
    def scene():
        world = room()
        world.spawn(Position(300, 200), AABB(64, 8), Kinematic())
        return world

    original, twin = scene(), scene()
    items = [crate(original, 290 + 7 * i, 170 - 20 * i, angle=17 * i, shape=ELL) for i in range(7)]
    items += [crate(original, 100, 100, Grab(330, 400, angle=200)), *tower(original, 10)]
    original.step(25)
    original.snapshot()
    for entity in items:
        kinds = [kind for kind in (Position, AABB, Velocity, Rigid, Grab) if original.has(entity, kind)]
        twin.spawn(*(copy.deepcopy(original.get(entity, kind)) for kind in kinds))
    for _ in range(200):
        original.step()
        twin.step()
        assert state(original, items) == state(twin, items)


def test_a_tower_survives_being_copied_every_second():
    world = room()
    crates = tower(world, 10)
    for _ in range(20):
        world.step(60)
        digest = world.digest()
        world.snapshot()
        assert world.digest() == digest
    world.step(300)
    assert max(abs(place(world, e)[0] - 200) for e in crates) < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": [(0, 0), (1, 1), (1, 0), (0, 1)]}, "cross"),
        ({"shape": [(0, 0), (0.5, 0.5), (1, 1)]}, "area"),
        ({"shape": [(0, 0), (1, 0), (1, 0), (0, 1)]}, "repeat"),
        ({"shape": [(0, 0), (16, 0), (0, 16)]}, "within"),
        ({"shape": "star"}, "circle"),
        ({"density": 0}, "density"),
        ({"friction": -1}, "friction"),
        ({"bounce": 2}, "bounce"),
        ({"angle": math.nan}, "angle"),
    ],
)
def test_a_bad_value_is_named_before_anything_moves(options, message):
    with pytest.raises(ValueError, match=message):
        Rigid(**options)
    world = room()
    box, other = crate(world, 50, 50), crate(world, 100, 50)
    world.step()
    before = place(world, box)
    [(name, value)] = options.items()
    setattr(world.get(other, Rigid), name, value)
    with pytest.raises(ValueError, match=f"entity {other}.*{message}"):
        world.step()
    assert (world.tick, place(world, box)) == (1, before)
    world.add(other, Rigid())
    world.step()
    assert place(world, box) > before


def test_what_cannot_go_together():
    with pytest.raises(ValueError, match="Rigid cannot go together with Body"):
        crate(room(), 0, 0, Body())
    with pytest.raises(ValueError, match="Grab needs Rigid"):
        room().spawn(Grab(0, 0))


def test_only_an_item_loads_pymunk():
    code = "import sys, ecs_platforms; ecs_platforms.World().step(); print(*sys.modules)"
    assert "pymunk" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_an_item_is_drawn_turned():
    world = World()
    item = world.spawn(Position(-20, -20), AABB(40, 40), Rigid(shape=ELL), Sprite(color="red"))
    renderer = display.RenderSystem(world, camera=display.Camera(zoom=1, center=(0, 0)))
    surface = pygame.Surface((100, 100))
    for angle, notch in ((0, (62, 38)), (90, (62, 62)), (180, (38, 62))):
        world.get(item, Rigid).angle = angle
        renderer.draw(surface, 1.0)
        corners = [(x, y) for x in (38, 62) for y in (38, 62)]
        assert [corner for corner in corners if surface.get_at(corner) != pygame.Color("red")] == [notch]


def test_the_demo_scores_only_a_settled_pile():
    stacking = demos.load("stacking")
    world = stacking.build()
    plank = world.spawn(Position(170, -50), AABB(40, 20), Rigid(angle=90))
    assert stacking.settled_height(world) is None
    world.step(90)
    assert world.get(plank, Rigid).resting
    assert stacking.settled_height(world) == pytest.approx(40, abs=0.5)
