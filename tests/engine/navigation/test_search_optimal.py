"""Every kind of search against a plain Dijkstra that knows only the public map."""

import heapq
import math
import random
from itertools import pairwise, product

import movingai
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms import Tile, TileMap
from ecs_platforms._engine.navigation.graph import can_step
from ecs_platforms.pathfinding import DistanceField, find_path, reachable

GROUNDS = [
    [Tile.EMPTY],
    [Tile(cost=0.3)],
    [Tile.EMPTY] * 30 + [Tile(cost=0.25), Tile(height=9)],
    [Tile.EMPTY, Tile.LADDER, Tile(cost=0.1), Tile(cost=2.5), Tile(cost=7)],
    [Tile.EMPTY, Tile(height=4), Tile(height=8), Tile(height=4, ramp=(8, 0)), Tile(height=2, ramp=(0, -4))],
]
WALLS = [Tile.SOLID, Tile.SLOPE_UP, Tile(cost=math.inf)]


def footprint(cell, size):
    return [(cell[0] + x, cell[1] + y) for x in range(size) for y in range(size)]


def free_cells(tiles, size):
    left, top = tiles.origin
    cells = product(range(left, left + tiles.columns), range(top, top + tiles.rows))
    ground = {cell for cell in cells if tiles[cell] not in WALLS}
    return {cell for cell in ground if ground.issuperset(footprint(cell, size))}


def ledge(tiles, cell, dx, dy):
    x, y = cell[0] + dx / 2, cell[1] + dy / 2
    heights = [
        tiles[c, r].height + tiles[c, r].ramp[0] * (x - c) + tiles[c, r].ramp[1] * (y - r)
        for c, r in product({cell[0], cell[0] + dx}, {cell[1], cell[1] + dy})
    ]
    return max(heights) - min(heights)


def all_steps(tiles, diagonal, size, max_climb):
    free = free_cells(tiles, size)
    steps = {cell: {} for cell in free}
    for (x, y), dx, dy in product(free, (-1, 0, 1), (-1, 0, 1)):
        if abs(dx) + abs(dy) not in ((1, 2) if diagonal else (1,)):
            continue
        if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= free and (
            max_climb == math.inf
            or all(ledge(tiles, part, dx, dy) <= max_climb for part in footprint((x, y), size))
        ):
            steps[x, y][x + dx, y + dy] = math.hypot(dx, dy) * tiles[x + dx, y + dy].cost
    return steps


def dijkstra(steps, start):
    costs, queue = {}, [(0.0, start)] if start in steps else []
    while queue:
        cost, cell = heapq.heappop(queue)
        if cell not in costs:
            costs[cell] = cost
            for other, step in steps[cell].items():
                heapq.heappush(queue, (cost + step, other))
    return costs


def check_route(route, steps, start, goal, cost):
    if cost is None:
        assert route is None
    else:
        assert (route[0], route[-1]) == (start, goal)
        assert sum(steps[a][b] for a, b in pairwise(route)) == pytest.approx(cost)
        assert route.cost == pytest.approx(cost)


def copy_of(tiles):
    left, top = tiles.origin
    rows = [[tiles[left + x, top + y] for x in range(tiles.columns)] for y in range(tiles.rows)]
    return TileMap.from_rows(rows, origin=tiles.origin)


@given(
    seed=st.integers(0, 1 << 32),
    ground=st.sampled_from(GROUNDS),
    diagonal=st.booleans(),
    size=st.sampled_from([1, 1, 2, 3]),
    max_climb=st.sampled_from([math.inf, 0, 4]),
)
def test_every_mode_matches_dijkstra_as_the_map_changes(seed, ground, diagonal, size, max_climb):
    chance = random.Random(seed)
    columns, rows, walls = chance.randint(1, 12), chance.randint(1, 12), chance.random() * 0.45 / size**2
    left, top = chance.randint(-5, 5), chance.randint(-5, 5)
    options = {"diagonal": diagonal, "size": size, "max_climb": max_climb}

    def any_tile():
        return chance.choice(WALLS if chance.random() < walls else ground)

    def any_cell(margin=0):
        x, y = chance.randrange(-margin, columns + margin), chance.randrange(-margin, rows + margin)
        return left + x, top + y

    cells = [[any_tile() for _ in range(columns)] for _ in range(rows)]
    tiles = TileMap.from_rows(cells, (16, 8), origin=(left, top))
    home = any_cell()
    field = DistanceField(tiles, home, **options)
    for _ in range(5):
        steps, fresh = all_steps(tiles, **options), copy_of(tiles)
        for margin in (0, 0, 0, 4):
            start, goal = any_cell(), any_cell(margin)
            costs = dijkstra(steps, start)
            closest = find_path(tiles, start, goal, nearest=True, **options)
            assert closest == find_path(fresh, start, goal, nearest=True, **options)
            if costs:
                gaps = {cell: (cell[0] - goal[0]) ** 2 + (cell[1] - goal[1]) ** 2 for cell in costs}
                gap, cost = min((gaps[cell], costs[cell]) for cell in costs)
                check_route(closest, steps, start, closest[-1], cost)
                assert (gaps[closest[-1]], closest.partial) == (gap, gap > 0)
            else:
                assert closest is None
            check_route(find_path(tiles, start, goal, **options), steps, start, goal, costs.get(goal))
            check_route(field.path(start), steps, start, home, costs.get(home))
            budget = chance.random() * 8
            within = {cell: cost for cell, cost in costs.items() if cost <= budget}
            assert reachable(tiles, start, budget, **options) == pytest.approx(within)
            if diagonal and costs:
                grid, here = tiles._grid, tiles._grid.index_of(*start)
                for other in footprint((start[0] - 1, start[1] - 1), 3):
                    allowed = can_step(grid, here, grid.index_of(*other), size, float(max_climb))
                    assert allowed == (other == start or other in steps[start])
        for _ in range(chance.randint(1, 6)):
            tiles[any_cell()] = any_tile()


@pytest.mark.parametrize("walls", [0.03, 0.1, 0.2, 0.3, 0.4])
def test_jumping_is_optimal_among_scattered_walls_that_move(walls):
    chance = random.Random(7)
    tiles = TileMap(31, 26)
    cells = list(product(range(31), range(26)))
    for turn in range(12):
        for cell in chance.sample(cells, 25) if turn else cells:
            tiles[cell] = Tile.SOLID if chance.random() < walls else Tile.EMPTY
        steps = all_steps(tiles, True, 1, math.inf)
        start = chance.choice(sorted(steps))
        costs = dijkstra(steps, start)
        for goal in chance.sample(cells, 60):
            check_route(find_path(tiles, start, goal), steps, start, goal, costs.get(goal))


@pytest.mark.parametrize("name", ["den312d", "AR0011SR", "Berlin_0_256", "32room_000", "maze512-32-0"])
def test_lengths_match_the_published_scenarios(levels, name):
    path = levels / "movingai" / f"{name}.map"
    tiles, scenarios = movingai.tile_map(movingai.read_costs(path)), movingai.read_scenarios(path)
    for start, goal, length in scenarios[:: len(scenarios) // 15]:
        assert find_path(tiles, start, goal).cost == pytest.approx(length, abs=movingai.TOLERANCE)
