"""`find_path` beside w9-pathfinding's A*, in C++, on the same maps and queries.

On even costs ours is jump point search, on a map that its first search has prepared. So there are also rows
for that first search, and for our A* on the same maps.
"""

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

JUMPING = "jump point search on a prepared map"
PEER = "w9-pathfinding A*"
QUERIES = 40  # timed on each map
ROUNDS = 3


def peer_grid(costs, diagonal=True):
    return Grid(
        [[-1 if cost == math.inf else cost for cost in row] for row in costs],
        diagonal_movement=DiagonalMovement.only_when_no_obstacle if diagonal else DiagonalMovement.never,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )


def compare(what, costs, queries, target, diagonal=True, rounds=ROUNDS):
    """Time both on the queries, once they agree on every cost."""
    tiles, peer = movingai.tile_map(costs), AStar(peer_grid(costs, diagonal))
    for start, goal in queries:
        ours, theirs = find_path(tiles, start, goal, diagonal=diagonal), peer.find_path(start, goal)
        cost = sum(math.dist(a, b) * costs[b[1]][b[0]] for a, b in pairwise(theirs))
        if bool(ours) != bool(theirs) or (ours and not math.isclose(ours.cost, cost)):
            sys.exit(f"{what}: the two disagree from {start} to {goal}")
    times = race(
        timed(lambda: [find_path(tiles, start, goal, diagonal=diagonal) for start, goal in queries]),
        timed(lambda: [peer.find_path(start, goal) for start, goal in queries]),
        calls=1,
        rounds=rounds,
    )
    return Row(what, times[0] / len(queries), PEER, times[1] / len(queries), target)


def first_search(costs, query):
    """Time one search of a map that neither has seen, with all that each must build for it."""
    fresh = deque(maxlen=1)
    return race(
        timed(lambda: find_path(fresh[0], *query), lambda: fresh.append(movingai.tile_map(costs))),
        timed(lambda: AStar(fresh[0]).find_path(*query), lambda: fresh.append(peer_grid(costs))),
        calls=1,
        rounds=1,
    )


def without_jumps(costs):
    """Return the map with one more row, whose walled-in dear cell rules jump point search out."""
    walls = [math.inf] * len(costs[0])
    return [*costs, walls, [2.0, *walls[1:]]]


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


def published_maps():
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
        yield f"{path.stem} (all {len(scenarios):,} lengths match)", costs, queries


def scattered_maps():
    for walls in (0.1, 0.25, 0.35):
        costs = random_costs(256, walls)
        yield f"256x256, {walls:.0%} scattered walls", costs, connected_queries(costs)


def edit_rows():
    costs = random_costs(256, 0.1)
    for x, y in ((199, 200), (201, 200), (200, 199), (200, 201)):
        costs[y][x] = math.inf
    costs[200][200] = costs[10][10] = costs[14][18] = 1.0
    yield compare("A walled-in goal, which we remember", costs, [((10, 10), (200, 200))] * 5, 1)
    yield compare("A path of 9 cells, on a prepared map", costs, [((10, 10), (18, 14))] * 2000, 1)

    tiles = movingai.tile_map(costs)

    def toggle_and_search():
        tiles[100, 100] = Tile.EMPTY if tiles[100, 100] == Tile.SOLID else Tile.SOLID
        find_path(tiles, (10, 10), (18, 14))

    fresh = deque(maxlen=1)
    from_scratch = timed(
        lambda: find_path(fresh[0], (10, 10), (18, 14)),
        prepare=lambda: fresh.append(movingai.tile_map(costs)),
    )
    repair, build = race(timed(toggle_and_search), from_scratch, calls=4, rounds=ROUNDS)
    yield Row("An edit, then a short path", repair, "our first search of the map", build)


def rows():
    prepared, first, stepping = [], [], []
    for what, costs, queries in (*published_maps(), *scattered_maps()):
        row = compare(what, costs, queries, 1, rounds=2)
        yield row
        prepared.append((row.ours, row.peer))
        first.append(first_search(costs, queries[len(queries) // 2]))
        row = compare(what, without_jumps(costs), queries[2::4], 1, rounds=2)
        stepping.append((row.ours, row.peer))
    for what, times, target in (
        (JUMPING, prepared, 0.2),
        ("the first search, with its preparing", first, None),
        ("A* against A*", stepping, 1),
    ):
        ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
        yield Row(f"Geometric mean of those {len(times)} maps: {what}", ours, PEER, theirs, target)
    for what, ground, diagonal, target in (
        ("costs of 1 to 5", (1.0, 2.0, 3.0, 5.0), True, 1),
        ("costs of 0.5 to 1.3", (0.5, 1.0, 1.3), True, 1),
        ("costs of 1 to 5, four directions", (1.0, 2.0, 3.0, 5.0), False, 1),
        ("even costs, four directions", (1.0,), False, 1),
    ):
        costs = random_costs(256, 0.1, ground)
        yield compare(f"256x256, {what}", costs, connected_queries(costs), target, diagonal)
    yield from edit_rows()


if __name__ == "__main__":
    report(rows())
