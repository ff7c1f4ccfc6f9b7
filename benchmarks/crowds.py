"""How well avoiding walkers get on: 500 with random goals on each of the Moving AI maps.

They leave as they arrive. With `--stay` they remain as obstacles, which takes much longer to run.
"""

import math
import random
import statistics
import sys

import movingai
from crowd_scenes import TILE, finish, leave_on_arrival, walker
from timing import LEVELS

from ecs_platforms import World, find_path, reachable

WALKERS = 500
SPEED = 240  # px/s: a cell in four ticks


def trial(tiles, starts, goals, leaving):
    """Return the share that arrive, and their mean delay as a share of the time that each takes alone."""
    world, alone = World(tiles, top_down=True), {}
    for start, goal in zip(starts, goals, strict=True):
        ticks = math.ceil(find_path(tiles, start, goal).cost * TILE / SPEED * 60)
        alone[walker(world, start, goal, SPEED)] = ticks
    if leaving:
        leave_on_arrival(world)
    ends = finish(world, 10 * max(alone.values()) + 36_000)
    assert len(ends) == WALKERS, "some neither arrived nor gave up"
    arrived = [end for end in ends.values() if end.reached]
    delay = statistics.mean(end.tick for end in arrived) / statistics.mean(
        alone[end.entity] for end in arrived
    )
    return f"{len(arrived) / WALKERS:.1%} | {delay - 1:.1%}"


def rows():
    for path in sorted(LEVELS.glob("movingai/*.map")):
        tiles = movingai.tile_map(movingai.read_costs(path))
        area = sorted(reachable(tiles, movingai.read_scenarios(path)[-1][0], math.inf))
        cells = random.Random(0).sample(area, 2 * WALKERS)
        result = trial(tiles, cells[:WALKERS], cells[WALKERS:], "--stay" not in sys.argv)
        yield f"| {path.stem} | {len(area):,} | {result} |"


if __name__ == "__main__":
    if not LEVELS.is_dir():
        sys.exit("This needs the Moving AI maps: set ECS_PLATFORMS_LEVELS to their folder.")
    print("| Map | Free cells | Arrive | Delay |")
    print("|---|---|---|---|")
    for row in rows():
        print(row, flush=True)
