import math
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from ecs_platforms import Tile, TileMap
from ecs_platforms._engine.navigation.graph import can_step, graph_of
from ecs_platforms.pathfinding import DistanceField, find_path, reachable


def test_corners_are_never_cut():
    tiles = TileMap.from_text(".#\n..")
    path = find_path(tiles, (0, 0), (1, 1))
    assert (path, path.cost, path.partial) == ([(0, 0), (0, 1), (1, 1)], 2, False)
    tiles[0, 1] = Tile.SOLID
    assert find_path(tiles, (0, 0), (1, 1)) is None


def test_start_is_the_goal_and_then_solid():
    tiles = TileMap(5, 5)
    path = find_path(tiles, (3, 3), (3, 3))
    assert (path, path.cost) == ([(3, 3)], 0)
    tiles[3, 3] = Tile.SOLID
    assert find_path(tiles, (3, 3), (3, 3)) is None
    assert find_path(tiles, (3, 3), (0, 0), nearest=True) is None


@pytest.mark.parametrize("outside", [(-1, 0), (0, -1), (5, 0), (0, 5)])
def test_a_cell_outside_never_wraps_round(outside):
    tiles = TileMap(5, 5)
    assert find_path(tiles, outside, (2, 2)) is None
    assert find_path(tiles, (2, 2), outside) is None
    assert reachable(tiles, outside, 9) == {}
    assert DistanceField(tiles, outside).distance((2, 2)) == math.inf
    field = DistanceField(tiles, (2, 2))
    assert (field.distance(outside), field.next_cell(outside), field.path(outside)) == (math.inf, None, None)


def test_an_empty_map_and_an_agent_larger_than_the_map_have_no_path():
    assert find_path(TileMap(0, 0), (0, 0), (0, 0), nearest=True) is None
    assert find_path(TileMap(3, 3), (0, 0), (0, 0), size=2**30) is None


def test_nearest_takes_the_cheapest_of_equally_close_cells():
    tiles = TileMap(9, 9)
    tiles[4, 4] = Tile.SOLID
    assert find_path(tiles, (0, 4), (4, 4), diagonal=False) is None
    path = find_path(tiles, (0, 4), (4, 4), diagonal=False, nearest=True)
    assert (path[-1], path.cost, path.partial) == ((3, 4), 3, True)
    assert find_path(tiles, (0, 4), (2**30, -(2**30)), nearest=True)[-1] == (8, 0)


def test_large_agents_take_only_the_gaps_they_fit():
    tiles = TileMap(11, 10)
    for row in set(range(10)) - {1, 6, 7}:
        tiles[5, row] = Tile.SOLID
    assert (5, 1) in find_path(tiles, (1, 1), (8, 1))
    assert (5, 6) in find_path(tiles, (1, 1), (8, 1), size=2)
    assert find_path(tiles, (1, 1), (8, 1), size=3) is None


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("corner", [Tile.EMPTY, Tile(cost=3)], ids=["even", "uneven"])
def test_routes_over_open_ground_bend_at_most_once(diagonal, corner):
    tiles = TileMap(41, 41)
    tiles[40, 40] = corner
    for goal in [(x, y) for x in (0, 13, 20, 37) for y in (2, 20, 25, 39)]:
        path = find_path(tiles, (20, 20), goal, diagonal=diagonal)
        steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
        assert sum(a != b for a, b in pairwise(steps)) <= (0 if 20 in goal else 1)


def test_a_cheap_road_is_worth_a_detour():
    tiles = TileMap.from_text("........\n........\nrrrrrrrr", legend={"r": Tile(cost=0.1)})
    assert (4, 2) in find_path(tiles, (0, 0), (7, 0))


def test_only_solid_pixels_and_infinite_costs_block():
    assert len(find_path(TileMap.from_text(".-H^."), (0, 0), (4, 0))) == 5
    for tile in (Tile.HALF, Tile.SLOPE_UP, Tile(cost=math.inf)):
        assert find_path(TileMap.from_text(".x.", legend={"x": tile}), (0, 0), (2, 0)) is None


def test_a_ramp_joins_two_levels():
    tiles = TileMap.from_text(
        "..8\n.r8", (16, 8), legend={"8": Tile(height=8), "r": Tile(height=4, ramp=(8, 0))}
    )
    assert find_path(tiles, (1, 0), (2, 0), max_climb=0) == [(1, 0), (0, 0), (1, 1), (2, 1), (2, 0)]
    assert find_path(tiles, (2, 0), (1, 0), max_climb=8) == [(2, 0), (1, 0)]
    assert [tiles.height_at(x, 12) for x in (-1, 16, 20, 24, 32, 48)] == [0, 0, 2, 4, 8, 0]


def test_a_budget_that_is_met_exactly_is_enough():
    tiles = TileMap.from_rows([[Tile(cost=0.1)] * 6])
    assert list(reachable(tiles, (0, 0), 0.3)) == [(0, 0), (1, 0), (2, 0), (3, 0)]


def test_a_field_follows_edits():
    tiles = TileMap(3, 2, origin=(-1, -1))
    field = DistanceField(tiles, (1, -1))
    assert (field.next_cell((-1, -1)), field.next_cell((1, -1))) == ((0, -1), None)
    tiles[0, -1] = Tile.SOLID
    assert (field.next_cell((-1, -1)), field.distance((-1, -1))) == ((-1, 0), 4)


def test_an_unreachable_goal_is_searched_for_once_and_edits_keep_the_graph():
    tiles = TileMap.from_text("...#..\n...#..\n...#..")
    assert tiles._grid.searches is None
    assert find_path(tiles, (0, 0), (5, 0)) is None
    graph = graph_of(tiles._grid, True, 1, math.inf)
    for tile in (Tile.SOLID, Tile.EMPTY):
        tiles[1, 1] = tile
        assert find_path(tiles, (0, 2), (5, 1)) is None
    assert graph.frontier.search == 1
    tiles[3, 2] = Tile.EMPTY
    assert (3, 2) in find_path(tiles, (0, 0), (5, 0))
    assert graph_of(tiles._grid, True, 1, math.inf) is graph


def test_more_edits_than_the_map_remembers():
    tiles = TileMap(3, 2)
    assert find_path(tiles, (0, 0), (2, 0)).cost == 2
    tiles[1, 0] = Tile.SOLID
    for tile in [Tile.SOLID, Tile.EMPTY] * 2000:
        tiles[0, 1] = tile
    assert find_path(tiles, (0, 0), (2, 0)).cost == 4


def test_threads_can_search_one_map():
    chance = random.Random(3)
    tiles = TileMap.from_rows([chance.choices([Tile.EMPTY, Tile.SOLID], [4, 1], k=30) for _ in range(30)])
    goals = [(chance.randrange(30), chance.randrange(30)) for _ in range(100)]
    tiles[0, 0] = tiles[0, 1] = tiles[1, 0] = Tile.EMPTY
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda goal: find_path(tiles, (0, 0), goal), goals))
    finally:
        sys.setswitchinterval(interval)
    assert any(together)
    assert together == [find_path(tiles, (0, 0), goal) for goal in goals]


def test_a_walker_can_step_out_of_a_wall_but_not_stay_in_it():
    grid = TileMap.from_text(".#\n..")._grid
    assert [can_step(grid, 1, cell, 1, math.inf) for cell in range(4)] == [True, False, True, True]


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("tiles", lambda tiles: find_path([[0]], (0, 0), (0, 0))),
        ("start", lambda tiles: find_path(tiles, (0.5, 0), (0, 0))),
        ("goal", lambda tiles: DistanceField(tiles, 3)),
        ("size", lambda tiles: find_path(tiles, (0, 0), (0, 0), size=0)),
        ("max_climb", lambda tiles: find_path(tiles, (0, 0), (0, 0), max_climb=math.nan)),
        ("budget", lambda tiles: reachable(tiles, (0, 0), -1)),
        ("Tile.cost", lambda tiles: Tile(cost=0)),
        ("Tile.cost", lambda tiles: Tile(cost=math.nan)),
        ("Tile.height", lambda tiles: Tile(height=math.inf)),
        ("Tile.ramp", lambda tiles: Tile(ramp=4)),
    ],
)
def test_bad_input_is_named(name, call):
    with pytest.raises((TypeError, ValueError), match=name):
        call(TileMap(2, 2))
