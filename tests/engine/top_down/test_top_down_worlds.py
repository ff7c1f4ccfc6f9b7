"""A top-down world: how bodies move in it, what things mean from above, and its state."""

import math

import pytest

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Controls,
    Crushed,
    Dismounted,
    Facing,
    FellOut,
    HazardTouched,
    Kinematic,
    Mount,
    Mounted,
    Position,
    Respawn,
    Tile,
    TileMap,
    Velocity,
    World,
)

WAYS = [(1, 0), (-1, 0), (0, 1), (0, -1)]
OPEN = "\n".join(["." * 12] * 12)
each_way = pytest.mark.parametrize(("x", "y"), WAYS)


def field():
    """An open map of 192 px. Its center is at (96, 96)."""
    return World(TileMap.from_text(OPEN), top_down=True)


def box(world, x, y, *parts, size=10):
    """Spawn a square by its center's offset from the map's."""
    return world.spawn(Position(96 + x - size / 2, 96 + y - size / 2), AABB(size, size), *parts)


def center(world, entity):
    place, size = world.get(entity, Position), world.get(entity, AABB)
    return place.x + size.width / 2 - 96, place.y + size.height / 2 - 96


def ahead(world, x, y, tile, distance=2):
    """Fill the two cells that lie across the way from the center, so many cells out."""
    for aside in (-0.5, 0.5):
        out = distance + 0.5
        world.tiles[math.floor(6 + x * out + y * aside), math.floor(6 + y * out + x * aside)] = tile


def kinds(events):
    return [type(event) for event in events]


@each_way
def test_a_body_neither_tows_nor_lands_on_another(x, y):
    world = field()
    still = box(world, 0, 0, Body())
    leaving = box(world, 10 * x, 10 * y, Body(), Velocity(60 * x, 60 * y))
    coming = box(world, -30 * x, -30 * y, Body(), Velocity(60 * x, 60 * y))
    assert world.step(40) == []
    assert [center(world, one) for one in (still, leaving, coming)] == [
        (0, 0),
        (50 * x, 50 * y),
        (-10 * x, -10 * y),
    ]


@each_way
def test_a_row_of_bodies_keeps_together_whichever_was_made_first(x, y):
    world = field()
    row = [box(world, 10 * i * x, 10 * i * y, Body(), Velocity(180 * x, 180 * y)) for i in (-2, 0, -3, -1)]
    world.step(10)
    assert [center(world, one) for one in row] == [(d * x, d * y) for d in (10, 30, 0, 20)]


@each_way
@pytest.mark.parametrize("other", [Body, Kinematic])
def test_a_body_slides_along_what_is_in_its_way(x, y, other):
    world = field()
    box(world, 35 * x, 35 * y, other(), size=60)
    body = box(world, 0, 0, Body(), Velocity(90 * x + 60 * y, 90 * y + 60 * x))
    world.step(20)
    assert center(world, body) == (20 * y, 20 * x)


@each_way
@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("overlap", "slip", "passes"), [(4, 4, True), (5, 4, False), (1, 0, False)])
def test_a_body_slips_round_a_corner_at_no_gain_in_speed(x, y, side, overlap, slip, passes):
    world = field()
    ahead(world, x, y, Tile.SOLID)
    aside = (21 - overlap) * side
    body = box(world, aside * y, aside * x, Body(step_height=slip), Velocity(60 * x, 60 * y))
    world.step(60)
    out, aside = (60 - overlap, 21 * side) if passes else (27, aside)
    assert center(world, body) == (out * x + aside * y, out * y + aside * x)


def test_a_body_slides_along_a_slanted_wall():
    world = field()
    for step in range(12):
        world.tiles[step, 11 - step] = Tile.SLOPE_UP
    body = world.spawn(Position(60, 112), AABB(10, 10), Body(), Velocity(120, 0))
    world.step(30)
    assert world.get(body, Position) == Position(90, 82)


@each_way
def test_a_raft_carries_what_is_on_it_and_blocks_nothing(x, y):
    world = field()
    raft = box(world, 0, 0, Kinematic(one_way=True), Velocity(60 * x, 60 * y), size=30)
    rider, bystander = box(world, 0, 0, Body()), box(world, 40 * x + 19 * y, 40 * y + 19 * x, Body())
    world.step(60)
    assert center(world, rider) == center(world, raft) == (60 * x, 60 * y)
    assert world.get(rider, Mount).parent == raft
    assert center(world, bystander) == (40 * x + 19 * y, 40 * y + 19 * x)
    world.add(rider, Velocity(-120 * x, -120 * y))
    assert kinds(world.step(10)) == [Dismounted]


@each_way
@pytest.mark.parametrize("tiled", [True, False])
def test_a_belt_moves_a_body_to_its_end(x, y, tiled):
    world = field()
    if tiled:
        for cell in [(5, 5), (5, 6), (6, 5), (6, 6)]:
            world.tiles[cell] = Tile(conveyor=60 * x, conveyor_y=60 * y)
    else:
        box(world, 0, 0, Kinematic(one_way=True, conveyor=60 * x, conveyor_y=60 * y), size=32)
    body = box(world, 0, 0, Body())
    world.step(10)
    assert center(world, body) == (10 * x, 10 * y)
    world.step(30)
    assert center(world, body) == (17 * x, 17 * y)


@each_way
@pytest.mark.parametrize("tile", [Tile.ONE_WAY, Tile.LADDER])
def test_one_way_tiles_and_ladders_are_plain_floor(x, y, tile):
    world = field()
    ahead(world, x, y, tile)
    body = box(world, 0, 0, Character(run_speed=60, time_to_run=0), Controls(x, y))
    assert world.step(70) == []
    assert center(world, body) == (70 * x, 70 * y)


@each_way
def test_a_body_falls_out_at_any_edge(x, y):
    world = field()
    body = box(world, 0, 0, Body(), Velocity(60 * x, 60 * y), Respawn(91, 91))
    assert world.step(100) == []
    assert kinds(world.step()) == [FellOut]
    assert center(world, body) == (0, 0)


@each_way
@pytest.mark.parametrize("bridged", [True, False])
def test_a_raft_keeps_a_body_out_of_a_hazard(x, y, bridged):
    world = field()
    ahead(world, x, y, Tile.HAZARD)
    if bridged:
        box(world, 40 * x, 40 * y, Kinematic(one_way=True), size=16)
    box(world, 5 * y, 5 * x, Body(), Velocity(180 * x, 180 * y))
    assert kinds(world.step(25)) == ([Mounted, Dismounted] if bridged else [HazardTouched])


@each_way
@pytest.mark.parametrize(("material", "speed"), [({"bounce": 0.5}, 30), ({"spring": 200}, 200)])
def test_walls_bounce_and_spring(x, y, material, speed):
    world = field()
    ahead(world, x, y, Tile(solid=Tile.SOLID.solid, **material))
    body = box(world, 0, 0, Body(), Velocity(60 * x, 60 * y))
    world.step(30)
    assert world.get(body, Velocity) == Velocity(-speed * x, -speed * y)


def test_friction_keeps_a_body_on_its_line():
    world = field()
    body = box(world, 0, 0, Body(friction=0.1), Velocity(54, -72))
    world.step(30)
    velocity = world.get(body, Velocity)
    assert (velocity.x, velocity.y) == pytest.approx((27, -36))
    world.step(31)
    assert velocity == Velocity(0, 0)


@each_way
def test_a_platform_pushes_a_row_and_crushes_it_when_room_runs_out(x, y):
    world = field()
    ahead(world, x, y, Tile.SOLID)
    box(world, -20 * x, -20 * y, Kinematic(), Velocity(60 * x, 60 * y))
    row = [box(world, d * x, d * y, Body()) for d in (0, 12)]
    assert world.step(27) == []
    assert [(type(event), event.entity) for event in world.step()] == [(Crushed, one) for one in row]


@each_way
def test_a_body_shoves_crates(x, y):
    world = field()
    ahead(world, x, y, Tile.SOLID)
    row = [box(world, d * x, d * y, Body(pushable=True)) for d in (0, 12)]
    row.append(box(world, -20 * x, -20 * y, Body(), Velocity(120 * x, 120 * y)))
    world.step(30)
    assert [center(world, one) for one in row] == [(d * x, d * y) for d in (17, 27, 7)]


def test_a_body_is_resized_about_its_center():
    world = field()
    body = box(world, 0, 0, Body())
    assert world.resize(body, 20, 4)
    assert center(world, body) == (0, 0)


def test_there_is_no_gravity():
    world = field()
    assert (world.top_down, world.gravity, World().top_down) == (True, 0, False)
    with pytest.raises(ValueError, match="top-down world has no gravity"):
        world.gravity = 900


def busy(top_down):
    world = World(TileMap.from_text(OPEN + "\n" + "#" * 12), gravity=0, top_down=top_down)
    box(world, 0, 0, Kinematic(one_way=True, conveyor_y=9), Velocity(7, 13), size=40)
    box(world, 0, 0, Character(), Controls(0.1, 0.2), Facing())
    box(world, 30, 0, Body(), Velocity(0, 200))
    box(world, 30, -10, Body(upside_down=True))
    world.step(5)
    return world


def test_the_view_is_state(tmp_path):
    above, beside = World(top_down=True), World(gravity=0)
    assert above.digest() != beside.digest()
    assert [difference.field for difference in above.diff(beside)] == ["top_down"]
    for world in (above, beside):
        world.save(tmp_path / "save.json")
        assert World.load(tmp_path / "save.json").top_down == world.top_down


@pytest.mark.parametrize("top_down", [True, False])
def test_a_restore_changes_the_view_of_a_world_in_use(top_down):
    world, other = busy(top_down), busy(not top_down)
    other.restore(world.snapshot())
    assert other.top_down == top_down
    for _ in range(60):
        assert other.step() == world.step()
        assert other.diff(world) == []
