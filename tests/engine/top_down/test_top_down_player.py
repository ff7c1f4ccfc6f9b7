"""A `Character` is the player of a top-down world too, and the tools take it for one."""

import math

import pytest

from ecs_platforms import (
    AABB,
    Character,
    CharacterState,
    Controls,
    Facing,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Tile,
    TileMap,
    Velocity,
    Walk,
    WalkFinished,
    World,
    Zone,
    headless,
    testing,
)
from ecs_platforms.testing import fuzz

EIGHT = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
MAZE = """
    #######
    #...#.#
    #.#.#.#
    #.#...#
    #######
"""


def hero(tiles=None, at=(0, 0), **tuning):
    world = World(tiles, top_down=True)
    return world, world.spawn(Position(*at), AABB(10, 10), Character(**tuning), Facing())


def maze():
    return hero(TileMap.from_text(MAZE), (19, 51))[0]


def speed(world, entity):
    velocity = world.get(entity, Velocity)
    return math.hypot(velocity.x, velocity.y)


@pytest.mark.parametrize(("x", "y"), EIGHT)
def test_it_speeds_up_runs_and_stops_alike_in_every_direction(x, y):
    world, player = hero(run_speed=120, time_to_run=0.1)
    world.add(player, Controls(x, y, jump=True))
    speeds = [(world.step(), speed(world, player))[1] for _ in range(8)]
    assert speeds == pytest.approx([20, 40, 60, 80, 100, 120, 120, 120])
    assert world.get(player, Character).state is CharacterState.RUN
    world.add(player, Controls())
    world.step(7)
    place = world.get(player, Position)
    assert (place.x, place.y) == ((11 * x, 11 * y) if x and y else (16 * x, 16 * y))
    assert world.get(player, Character).state is CharacterState.IDLE
    assert world.get(player, Facing) == Facing(x, y)


def test_a_stick_that_is_half_tilted_gives_half_the_speed_and_the_nearest_facing():
    world, player = hero()
    world.add(player, Controls(-0.14, 0.48))
    world.step(10)
    assert speed(world, player) == pytest.approx(60)
    assert world.get(player, Facing) == Facing(0, 1)


@pytest.mark.parametrize(("friction", "after_one", "top"), [(0.25, 5, 120), (3, 20, 40)])
def test_ice_slows_its_start_and_mud_its_run(friction, after_one, top):
    world, player = hero(TileMap.from_rows([[Tile(friction=friction)]] * 9), time_to_run=0.1)
    world.add(player, Controls(0, 1))
    world.step()
    assert speed(world, player) == pytest.approx(after_one)
    world.step(30)
    assert speed(world, player) == pytest.approx(top)


def test_it_swims_in_water():
    world, player = hero(swim_speed=30)
    world.spawn(Position(-50, -50), AABB(100, 100), Zone(swim=True))
    world.add(player, Controls(1, -1))
    world.step(10)
    assert (speed(world, player), world.get(player, Character).state) == (pytest.approx(30), "swim")


@pytest.mark.parametrize(("x", "y"), EIGHT)
@pytest.mark.parametrize(("move", "state"), [("dash", "dash"), ("knock_back", "knocked")])
def test_a_dash_and_a_knockback_override_the_controls(x, y, move, state):
    world, player = hero()
    world.add(player, Controls(-x, -y))
    getattr(world.get(player, Character), move)(300 * x, 300 * y, time=0.1)
    world.step(6)
    assert world.get(player, Position) == Position(30 * x, 30 * y)
    assert world.get(player, Character).state == state
    world.step(30)
    assert speed(world, player) == pytest.approx(120)


def test_it_slips_into_a_door_that_it_nearly_missed():
    world, player = hero(TileMap.from_text("...\n#.#\n...\n..."), (12, 0))
    world.add(player, Controls(0, 1))
    world.step(25)
    assert world.get(player, Position).x == 16
    assert world.get(player, Position).y > 32


def test_it_walks_a_route_and_then_obeys_its_controls_again():
    world = maze()
    world.add(1, Walk((5, 1), 120))
    world.step(5)
    assert world.get(1, Character).state is CharacterState.RUN
    assert [event.reached for event in world.step(120) if isinstance(event, WalkFinished)] == [True]
    assert world.get(1, Position) == Position(83, 19)
    world.add(1, Controls(0, 1))
    world.step(60)
    assert world.get(1, Position) == Position(83, 54)


def test_a_solved_route_is_recorded_and_replays(tmp_path):
    solution = headless.solve(maze(), (88, 20))
    assert solution.solved
    headless.Recording(maze(), solution.controls).save(tmp_path / "route.json")
    recording = headless.Recording.load(tmp_path / "route.json")
    world = recording.build()
    assert recording.replay(world) is None
    assert world.top_down
    assert 1 in world.overlapping(88, 20, 1, 1)


def test_the_solver_takes_a_ferry():
    rows = [
        [Tile.SOLID, tile, Tile.SOLID] for tile in [Tile.EMPTY] * 2 + [Tile.HAZARD] * 6 + [Tile.EMPTY] * 2
    ]
    world, _ = hero(TileMap.from_rows(rows), (19, 3))
    assert not headless.solve(world, (24, 152)).solved
    ferry = PathFollow([PathNode(16, 112, delay=0.3), PathNode(16, 32, delay=0.3)], 60)
    world.spawn(AABB(16, 16), Kinematic(one_way=True), ferry)
    assert headless.solve(world, (24, 152)).solved


def test_explore_finds_the_way():
    assert testing.explore(maze, goal=lambda world: 1 in world.overlapping(88, 20, 1, 1)).solved


@pytest.mark.parametrize(("text", "kinds"), [("###\n#.#\n###", []), ("#.#\n#.#\n###", ["fall"])])
def test_the_fuzzer_finds_a_gap_at_the_top(text, kinds):
    def build():
        return hero(TileMap.from_text(text), (19, 19))[0]

    assert [finding.kind for finding in fuzz(build, runs=4, ticks=60)] == kinds
