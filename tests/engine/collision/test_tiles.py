import itertools

import pytest
from cast import crate, field, hero, only, place, platform

from ecs_platforms import AABB, Body, Contacts, Landed, Position, Stuck, Tile, TileMap, Velocity, World

ONE_WAY_ROW = {(column, 8): Tile.ONE_WAY for column in range(8)}


def hill(slope=Tile.SLOPE_UP, fill=Tile.SOLID):
    """Flat at y = 160, four slopes from x = 160 up to y = 96, then flat."""
    cells = {(10 + step, 9 - step): slope for step in range(4)}
    cells |= {(column, row): fill for row in range(6, 10) for column in range(20 - row, 40)}
    return cells | {(column, 6): Tile.SOLID for column in range(14, 40)}


@pytest.mark.parametrize("speed", [37, 90, 600, -37, -90, -600])
@pytest.mark.parametrize("boxes", [False, True])
def test_seams_are_no_walls(speed, boxes):
    world = World() if boxes else field(100)
    for column in range(100 * boxes):
        world.spawn(*platform(16 * column, 160, 16, 16))
    walker = world.spawn(*hero(800, 144, Velocity(speed, 0)))
    for _ in range(75):
        assert not only(Landed, world.step())
        contacts = world.get(walker, Contacts)
        assert (place(world, walker)[1], world.get(walker, Velocity).x) == (144, speed)
        assert (contacts.bottom, contacts.left, contacts.right) == (True, False, False)


@pytest.mark.parametrize(("peak", "rest"), [(129, 160), (128, 128)])
@pytest.mark.parametrize("push", [0, 90])
def test_a_jump_that_falls_short_is_not_popped_on_top(peak, rest, push):
    world = field(cells=ONE_WAY_ROW | {(2, row): Tile.SOLID for row in range(5, 10)})
    jumper = world.spawn(*hero(20, peak - 16 + 2, Velocity(0, -75)))  # rises 2.5 px, which rounds to 2
    highest = 999
    for _ in range(60):
        world.get(jumper, Velocity).x = push
        world.step()
        highest = min(highest, place(world, jumper)[1] + 16)
    assert (highest, place(world, jumper)[1] + 16) == (peak, rest)


def test_dropping_through_is_for_one_body_and_one_floor():
    world = field(
        cells=ONE_WAY_ROW | {(column, 9): Tile.ONE_WAY for column in range(8)} | {(6, 8): Tile.SOLID}
    )
    dropper, box, straddler = (world.spawn(*one) for one in (hero(16, 112), crate(48, 112), hero(85, 112)))
    world.drop_through(dropper)
    world.drop_through(straddler)
    world.step(60)
    assert [place(world, one)[1] + 16 for one in (dropper, box, straddler)] == [144, 128, 128]


@pytest.mark.parametrize("start", [100, 10])
def test_left_is_as_fast_as_right(start):
    world = World(gravity=0)
    left, right = (world.spawn(*hero(start, y, Velocity(speed, 0))) for y, speed in ((0, -30), (50, 30)))
    for _ in range(60):
        world.step()
        assert start - place(world, left)[0] == place(world, right)[0] - start
    assert place(world, right)[0] == start + 30


def test_overlapping_spawns_part_without_gaining_speed():
    world = field()
    first, second, sunk = (world.spawn(*one) for one in (crate(32, 144), crate(32, 144), hero(100, 147)))
    cornered = field(cells={(0, row): Tile.SOLID for row in range(10)})
    wedged = cornered.spawn(*hero(14, 147))
    assert world.step(5) + cornered.step(5) == []
    assert [place(world, one) for one in (first, second, sunk)] == [(32, 144), (32, 128), (100, 144)]
    assert place(cornered, wedged) == (16, 144)
    assert all(velocity == Velocity() for _, (velocity,) in world.query(Velocity))


def test_a_buried_body_is_stuck_until_it_is_dug_out():
    world = World(TileMap.from_text("\n".join(["#" * 10] * 10)))
    buried = world.spawn(*hero(80, 80))
    assert world.step(30) == [Stuck(buried, tick=1)]
    assert (place(world, buried), world.get(buried, Contacts).stuck) == ((80, 80), True)
    world.tiles[5, 4] = Tile.EMPTY
    world.step()
    assert (place(world, buried), world.get(buried, Contacts).stuck) == ((80, 64), False)


def test_changed_cells_count_at_once():
    world = field()
    sleeper, walker = world.spawn(*hero(18, 144)), world.spawn(*hero(100, 144, Velocity(60, 0)))
    world.step(5)
    world.tiles[1, 10] = Tile.EMPTY
    world.tiles[9, 9] = Tile.SOLID
    world.step(60)
    assert place(world, sleeper)[1] > 176
    assert place(world, walker) == (132, 144)


@pytest.mark.parametrize("speed", [60, 180, 480, -60, -180, -480])
@pytest.mark.parametrize("one_way", [False, True])
def test_runners_keep_to_a_slope(speed, one_way):
    world = field(cells=hill(Tile(one_way=Tile.SLOPE_UP.solid), Tile.EMPTY) if one_way else hill())
    runner = world.spawn(*(hero(100, 144) if speed > 0 else hero(260, 80)), Velocity(speed, 0))
    for _ in range(168 * 60 // abs(speed)):
        assert world.step() == []
        contacts = world.get(runner, Contacts)
        assert (contacts.bottom, contacts.left, contacts.right) == (True, False, False)
    assert place(world, runner) == ((268, 80) if speed > 0 else (92, 144))


def test_a_jump_leaves_a_slope_and_a_cliff_is_a_fall():
    world = field(cells=hill() | {(0, 9): Tile.SOLID})
    jumper = world.spawn(*hero(180, 112, Velocity(60, -240)))
    faller = world.spawn(*hero(15, 128, Velocity(60, 0)))
    world.step(2)
    assert not world.get(jumper, Contacts).bottom
    assert world.get(jumper, Velocity).x == 60
    assert place(world, faller) == (17, 128)


@pytest.mark.parametrize(
    "ramp", [[(0, 1), (1, 0), (1, 1)], [(0, 1), (1, 0.5), (1, 1)], [(0, 0.5), (1, 1), (0, 1)]]
)
def test_nothing_creeps_down_a_slope(ramp):
    world = field(cells={(2, 9): Tile(solid=[ramp])})
    idler = world.spawn(*hero(33, 70))
    world.step(60)
    rest = place(world, idler)
    assert world.step(600) == []
    assert place(world, idler) == rest == (33, rest[1])


@pytest.mark.parametrize(("launch", "on_top"), [(-170, False), (-330, True)])
def test_a_one_way_slope_holds_only_feet_that_clear_it(launch, on_top):
    world = field(cells=hill(Tile(one_way=Tile.SLOPE_UP.solid), Tile.EMPTY))
    jumper = world.spawn(*hero(170, 144, Velocity(0, launch)))
    world.step(90)
    assert place(world, jumper) == (170, 122 if on_top else 144)


def test_a_ceiling_slope_stops_a_walker():
    world = field(cells={(4, 9): Tile.CEILING_DOWN})
    walker = world.spawn(Position(16, 152), AABB(8, 8), Body(), Velocity(300, 0))
    world.step(30)
    assert place(world, walker) == (64, 152)


def test_nothing_tunnels():
    world = field(cells={(10, 5): Tile.SOLID}, gravity=0)
    bullet = world.spawn(Position(0, 85), AABB(2, 2), Body(), Velocity(6000, 0))
    blade, victim = world.spawn(*platform(0, 0, 4, 16, 3000)), world.spawn(*hero(20, 0))
    world.step()
    assert (place(world, blade)[0], place(world, victim)[0]) == (50, 54)
    world.step()
    assert place(world, bullet) == (158, 85)


@pytest.mark.parametrize(("sx", "sy"), list(itertools.product((1, -1), repeat=2)))
def test_a_diagonal_move_into_a_corner_is_caught(sx, sy):
    world = World(TileMap.from_text(".....\n.....\n..#..\n....."), gravity=0)
    box = world.spawn(Position(36 - 20 * sx, 36 - 20 * sy), AABB(8, 8), Body(), Velocity(720 * sx, 720 * sy))
    world.step()
    x, y = place(world, box)
    contacts = world.get(box, Contacts)
    assert not (24 < x < 48 and 24 < y < 48)
    assert contacts.left or contacts.right or contacts.top or contacts.bottom


def test_a_map_may_start_left_of_zero():
    tiles = TileMap.from_rows([[Tile.EMPTY] * 2, [Tile.SOLID] * 2], (8, 20), origin=(-16, -3))
    world = World(tiles)
    faller = world.spawn(*hero(-126, -200))
    world.step(60)
    assert place(world, faller) == (-126, -56)
    assert (tiles.cell_at(-1, -1), tiles[-16, -2], tiles[-1, -1]) == ((-1, -1), Tile.SOLID, Tile.EMPTY)


def test_text_maps_ignore_indentation_and_name_a_bad_character():
    tiles = TileMap.from_text("\r\n   #-H\r\n   /\\^o\r\n  ", legend={"o": Tile.HALF})
    assert (tiles.columns, tiles.rows, tiles[3, 0], tiles[3, 1]) == (4, 2, Tile.EMPTY, Tile.HALF)
    with pytest.raises(ValueError, match="'x' at column 1, row 1"):
        TileMap.from_text("..\n.x")
    with pytest.raises(IndexError, match=r"\(-1, 0\) is outside"):
        tiles[-1, 0] = Tile.SOLID
