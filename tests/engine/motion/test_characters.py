import pytest
from cast import crate, field, hero, only, place, platform
from copies import reloaded

from ecs_platforms import (
    AABB,
    Body,
    Character,
    CharacterState,
    Contacts,
    Controls,
    Crushed,
    Inherit,
    Mount,
    Position,
    Tile,
    TileMap,
    Velocity,
    World,
)


def play(world, player, ticks, **controls):
    """Hold some controls, and return the places that the player went through."""
    world.add(player, Controls(**controls))
    trail = []
    for _ in range(ticks):
        assert not only(Crushed, world.step())
        trail.append(place(world, player))
    return trail


def highest(trail):
    return min(y for _, y in trail)


def wall(column, rows):
    return {(column, row): Tile.SOLID for row in rows}


@pytest.mark.parametrize("size", [8, 16, 128])
@pytest.mark.parametrize(("height", "cleared"), [(3, True), (4, False)])
def test_it_clears_three_tiles_and_not_four(size, height, cleared):
    rows = ["." * 5 + "#" * (row >= 6 - height) for row in range(6)] + ["#" * 60]
    world = World(TileMap.from_text("\n".join(rows), size))
    character = Character() if size == 16 else Character.for_tiles(size)
    player = world.spawn(Position(size, 5 * size), AABB(size * 3 // 4, size), character)
    for _ in range(4):
        play(world, player, 45, x=1, jump=True)
        play(world, player, 5, x=1)
    assert (place(world, player)[0] > 6 * size) == cleared


@pytest.mark.parametrize(("height", "seconds"), [(20, 0.2), (90, 0.5)])
def test_a_jump_has_the_height_and_the_time_that_were_asked_for(height, seconds):
    world = field()
    player = world.spawn(*hero(16, 144), Character(jump_height=height, time_to_peak=seconds))
    trail = play(world, player, 90, jump=True)
    assert highest(trail) == trail[round(seconds * 60) - 1][1] == 144 - height
    assert trail[-15:] == [(16, 144)] * 15  # a button that is still held does not jump again


def test_a_tap_is_a_short_hop():
    world = field()
    player = world.spawn(*hero(16, 144), Character())
    assert 14 <= 144 - highest(play(world, player, 1, jump=True) + play(world, player, 60)) <= 22


def test_it_speeds_up_slows_down_and_says_what_it_is_doing():
    world = field()
    character = Character(time_to_run=0.5)
    player = world.spawn(*hero(300, 144), character)
    for ticks, controls, speed, state in [
        (15, {"x": -1}, -60, "run"),
        (30, {"x": -7}, -120, "run"),
        (30, {}, 0, "idle"),
        (5, {"jump": 1}, 0, "jump"),
        (20, {"jump": 1}, 0, "fall"),
    ]:
        play(world, player, ticks, **controls)
        assert (world.get(player, Velocity).x, character.state, character.facing) == (speed, state, -1)


@pytest.mark.parametrize(("late", "jumps"), [(0, True), (5, True), (6, False)])
def test_coyote_time(late, jumps):
    world = field(2)
    player = world.spawn(*hero(16, 144), Character())
    while play(world, player, 1, x=1) and world.get(player, Contacts).bottom:
        pass
    play(world, player, late)
    assert (highest(play(world, player, 20, jump=True)) < 120) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(1, True), (6, True), (8, False)])
def test_jump_buffer(early, jumps):
    world = field()
    player = world.spawn(*hero(16, 100), Character())
    play(world, player, 19 - early)
    assert not world.get(player, Contacts).bottom
    assert (highest(play(world, player, 40, jump=True)) < 100) == jumps


@pytest.mark.parametrize(("x", "ends"), [(24, 20), (25, 25), (44, 48)])
@pytest.mark.parametrize("entity", [False, True])
def test_it_slips_round_a_corner_that_its_head_clips(x, ends, entity):
    world = field(cells={} if entity else wall(2, [7]))
    if entity:
        world.spawn(*platform(32, 112, 16, 16))
    trail = play(world, world.spawn(*hero(x, 144), Character()), 20, jump=True)
    assert (trail[-1][0], highest(trail)) == (ends, 128 if ends == x else 88)


@pytest.mark.parametrize("jump", [False, True])
def test_down_drops_through_one_floor(jump):
    world = field(cells={(1, 6): Tile.ONE_WAY, (1, 8): Tile.ONE_WAY})
    player = world.spawn(*hero(16, 80), Character())
    trail = play(world, player, 60, y=1, jump=jump)
    assert (highest(trail), trail[-1]) == (81, (16, 112))


def test_a_ladder_is_climbed_stood_on_and_jumped_from():
    world = field(cells={(1, row): Tile.LADDER for row in range(4, 10)})
    character = Character()
    player = world.spawn(*hero(18, 144), character)
    assert play(world, player, 30, y=-1)[-1] == (18, 109)
    assert (play(world, player, 30)[-1], character.state) == ((18, 109), CharacterState.CLIMB)
    trail = play(world, player, 90, y=-1)
    assert (trail[-1], character.state) == ((18, 48), CharacterState.IDLE)
    assert highest(trail) >= 47
    assert play(world, player, 120, y=1)[-1] == (18, 144)
    play(world, player, 30, y=-1)
    assert play(world, player, 60, x=1, jump=True)[-1][1] == 144


@pytest.mark.parametrize(
    ("inherit", "lift", "launch"),
    [
        (Inherit.NOT_DOWNWARD, 200, -240),
        (Inherit.NOT_DOWNWARD, -100, -340),
        (Inherit.ALL, 200, -40),
        (Inherit.NONE, -100, -240),
    ],
)
def test_a_jump_inherits_once(stage, inherit, lift, launch):
    world = World()
    _, player = stage(
        world, platform(0, 160, vy=lift), hero(16, 144, Character(jump_height=32, inherit=inherit))
    )
    play(world, player, 5)
    for tick in (1, 2):
        play(world, player, 1, jump=True)
        assert world.get(player, Velocity).y == pytest.approx(launch + 15 * (tick - 0.5))


@pytest.mark.parametrize("speed", [30, 120, -700])
@pytest.mark.parametrize("wait", [5, 6])
def test_a_jump_lands_on_the_same_spot_of_a_moving_platform(stage, speed, wait):
    world = World()
    lift, player = stage(world, platform(0, 160, vx=speed), hero(16, 144, Character()))
    play(world, player, wait)
    play(world, player, 2, jump=True)
    assert world.get(player, Velocity).x == pytest.approx(speed)
    play(world, player, 70, jump=True)
    assert abs(place(world, player)[0] - place(world, lift)[0] - 16) <= 1


@pytest.mark.parametrize("extra", [0, 1, 2])
def test_extra_jumps(extra):
    world = field()
    player = world.spawn(*hero(16, 144), Character(extra_jumps=extra))
    trail = []
    for _ in range(4):
        trail += play(world, player, 21, jump=True) + play(world, player, 1)
    assert 144 - highest(trail) == pytest.approx(56 * (extra + 1), abs=2)


def test_wall_slide_and_wall_jump():
    world = field(cells=wall(4, range(10)))
    character = Character(wall_slide_speed=30, wall_jump=True)
    player, plain = (
        world.spawn(*hero(52, 20), character),
        world.spawn(*hero(80, 20), Character(), Controls(-1)),
    )
    assert (play(world, player, 60, x=1)[-1], character.state) == ((52, 50), "slide")
    assert place(world, plain) == (80, 144)
    assert play(world, player, 9, x=1, jump=True)[-1] == (34, 13)


@pytest.mark.parametrize(("vx", "vy"), [(0, 0), (45, 0), (-45, 0), (0, -70), (100, 130)])
def test_a_ledge_holds_and_carries(stage, vx, vy):
    world = World()
    character = Character(ledge_grab=True)
    ledge, player = stage(world, platform(64, 100, 48, 32), hero(52, 90, character))
    play(world, player, 20, x=1)
    world.add(ledge, Velocity(vx, vy))
    for _ in range(60):
        ((x, y),) = play(world, player, 1)
        assert ((x + 12, y), character.state) == (place(world, ledge), "hang")
    play(world, player, 30, x=1, jump=True)
    play(world, player, 42, x=vy > 0)  # one that sinks and flees has to be chased all the way down
    assert (world.get(player, Mount).parent, world.get(player, Contacts).bottom) == (ledge, True)
    assert place(world, player)[1] + 16 == place(world, ledge)[1]


def test_a_ledge_of_tiles_is_caught_at_speed_and_let_go_with_down():
    world = field(cells=wall(4, range(5, 10)))
    player = world.spawn(Position(52, -900), AABB(12, 16), Body(), Character(ledge_grab=True, air_control=0))
    assert play(world, player, 120, x=1)[-1] == (52, 80)
    assert play(world, player, 60, y=1)[-1] == (52, 144)


def test_resizing_never_puts_a_body_inside_anything():
    world = field(cells=wall(0, [9]) | wall(1, [7]))
    body = world.spawn(*hero(16, 144))
    assert world.resize(body, 16, 32)
    assert place(world, body) == (16, 128)
    assert not world.resize(body, 16, 33)
    world.get(body, AABB).height = 200
    world.step()
    assert (place(world, body), world.get(body, AABB)) == ((16, 128), AABB(16, 32))
    assert world.resize(body, 4, 4)
    assert place(world, body) == (22, 156)
    world.get(body, AABB).height = 10
    world.step()
    assert place(world, body) == (22, 150)


def test_a_character_pushes_a_crate_at_full_speed():
    world = field()
    player, box = (
        world.spawn(*hero(16, 144), Character(time_to_run=0)),
        world.spawn(*crate(28, 144, pushable=True)),
    )
    play(world, player, 30, x=1)
    assert place(world, box) == (88, 144)


@pytest.mark.parametrize("x", [11, 25])
def test_a_climber_gets_through_a_hole_from_off_center(x):
    world = field(cells={(1, row): Tile.LADDER for row in range(6, 10)} | wall(0, [6]) | wall(2, [6]))
    assert play(world, world.spawn(*hero(x, 144), Character()), 90, y=-1)[-1] == (18, 80)


def test_a_hanging_character_that_is_crushed_and_freed_goes_on_alike_after_a_load():
    world = World()
    world.spawn(*platform(64, 100, 48, 32))
    player = world.spawn(*hero(52, 90, Character(ledge_grab=True)))
    play(world, player, 20, x=1)
    press = world.spawn(*platform(40, 100, 8, 16, vx=180))
    assert only(Crushed, world.step(3))
    world.despawn(press)
    loaded = reloaded(world)
    assert loaded.step() == world.step()
    assert loaded.diff(world) == []
