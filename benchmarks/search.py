"""`find_path` beside w9-pathfinding's A*, in C++, on the same maps and queries."""

import math
import random
import statistics
import sys
from collections import deque
from itertools import pairwise

import movingai
from timing import LEVELS, Row, race, report, timed
from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar

from ecs_platforms import Tile
from ecs_platforms.pathfinding import find_path, reachable

PEER = "w9-pathfinding A*"
QUERIES = 40  # timed on each map
ROUNDS = 3


def peer_for(costs, diagonal=True):
    grid = Grid(
        [[-1 if cost == math.inf else cost for cost in row] for row in costs],
        diagonal_movement=DiagonalMovement.only_when_no_obstacle if diagonal else DiagonalMovement.never,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    return AStar(grid)


def compare(what, costs, queries, target, diagonal=True):
    """Time both on the queries, once they agree on every cost."""
    tiles, peer = movingai.tile_map(costs), peer_for(costs, diagonal)
    for start, goal in queries:
        ours, theirs = find_path(tiles, start, goal, diagonal=diagonal), peer.find_path(start, goal)
        cost = sum(math.dist(a, b) * costs[b[1]][b[0]] for a, b in pairwise(theirs))
        if bool(ours) != bool(theirs) or (ours and not math.isclose(ours.cost, cost)):
            sys.exit(f"{what}: the two disagree from {start} to {goal}")
    times = race(
        timed(lambda: [find_path(tiles, start, goal, diagonal=diagonal) for start, goal in queries]),
        timed(lambda: [peer.find_path(start, goal) for start, goal in queries]),
        calls=1,
        rounds=ROUNDS,
    )
    return Row(what, times[0] / len(queries), PEER, times[1] / len(queries), target)


def random_costs(side, walls, ground=(1.0,)):
    chance = random.Random(1)
    return [
        [math.inf if chance.random() < walls else chance.choice(ground) for _ in range(side)]
        for _ in range(side)
    ]


def connected_queries(costs):
    """Return random pairs from an area that covers much of the map."""
    tiles, chance, side = movingai.tile_map(costs), random.Random(2), len(costs)
    area = []
    while len(area) < side * side / 4:
        area = sorted(reachable(tiles, (chance.randrange(side), chance.randrange(side)), math.inf))
    return [chance.sample(area, 2) for _ in range(QUERIES)]


def published_rows():
    paths = sorted(LEVELS.glob("movingai/*.map"))
    if not paths:
        print("The Moving AI maps are skipped: set ECS_PLATFORMS_LEVELS to their folder.", file=sys.stderr)
    for path in paths:
        costs, scenarios = movingai.read_costs(path), movingai.read_scenarios(path)
        tiles = movingai.tile_map(costs)
        for start, goal, length in scenarios:
            found = find_path(tiles, start, goal)
            if found is None or abs(found.cost - length) > movingai.TOLERANCE:
                sys.exit(f"{path.name}: the path from {start} to {goal} is not {length} long")
        queries = [(start, goal) for start, goal, _ in scenarios[:: max(1, len(scenarios) // QUERIES)]]
        yield compare(f"{path.stem} (all {len(scenarios):,} lengths match)", costs, queries, 1)


def scattered_rows():
    for walls in (0.1, 0.25, 0.35):
        costs = random_costs(256, walls)
        yield compare(f"256x256, {walls:.0%} scattered walls", costs, connected_queries(costs), 1)


def edit_rows():
    costs = random_costs(256, 0.1)
    for x, y in ((199, 200), (201, 200), (200, 199), (200, 201)):
        costs[y][x] = math.inf
    costs[200][200] = costs[10][10] = costs[14][18] = 1.0
    yield compare("A walled-in goal, asked again", costs, [((10, 10), (200, 200))] * 5, 1)
    yield compare("A path of 9 cells", costs, [((10, 10), (18, 14))] * 2000, 1)

    tiles = movingai.tile_map(costs)

    def toggle_and_search():
        tiles[100, 100] = Tile.EMPTY if tiles[100, 100] == Tile.SOLID else Tile.SOLID
        find_path(tiles, (10, 10), (18, 14))

    fresh = deque(maxlen=1)
    first_search = timed(
        lambda: find_path(fresh[0], (10, 10), (18, 14)),
        prepare=lambda: fresh.append(movingai.tile_map(costs)),
    )
    repair, build = race(timed(toggle_and_search), first_search, calls=4, rounds=ROUNDS)
    yield Row("An edit, then a short path", repair, "our first search of the map", build)


def rows():
    even = []
    for source in (published_rows, scattered_rows):
        for row in source():
            even.append(row)
            yield row
    ours = statistics.geometric_mean(row.ours for row in even)
    theirs = statistics.geometric_mean(row.peer for row in even)
    yield Row(f"Geometric mean of those {len(even)} maps", ours, PEER, theirs, 0.2)
    for what, ground, diagonal, target in (
        ("costs of 1 to 5", (1.0, 2.0, 3.0, 5.0), True, 1.5),
        ("costs of 0.5 to 1.3", (0.5, 1.0, 1.3), True, 1.5),
        ("costs of 1 to 5, four directions", (1.0, 2.0, 3.0, 5.0), False, 1.5),
        ("even costs, four directions", (1.0,), False, 1),
    ):
        costs = random_costs(256, 0.1, ground)
        yield compare(f"256x256, {what}", costs, connected_queries(costs), target, diagonal)
    yield from edit_rows()


if __name__ == "__main__":
    report(rows())
