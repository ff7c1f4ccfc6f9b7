"""Reading Moving AI's maps and scenarios (Sturtevant, "Benchmarks for Grid-Based Pathfinding", 2012)."""

import math

from ecs_platforms import Tile, TileMap

TOLERANCE = 0.006  # the published lengths are rounded


def read_costs(path):
    """Return rows of costs, with infinity for a wall."""
    return [[1.0 if mark in ".GS" else math.inf for mark in row] for row in path.read_text().splitlines()[4:]]


def read_scenarios(path):
    """Return the (start, goal, length) of each scenario of a map."""
    records = [line.split() for line in path.with_suffix(".map.scen").read_text().splitlines()[1:] if line]
    return [((int(x0), int(y0)), (int(x1), int(y1)), float(length)) for *_, x0, y0, x1, y1, length in records]


def tile_map(costs):
    tiles = {cost: Tile(cost=cost) for cost in set().union(*costs)} | {math.inf: Tile.SOLID}
    return TileMap.from_rows([[tiles[cost] for cost in row] for row in costs])
