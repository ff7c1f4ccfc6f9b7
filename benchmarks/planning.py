"""Routes under gravity. No other engine plans them, so each figure stands beside its limit."""

import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from timing import LEVELS, Row, race, report, timed

from ecs_platforms import AABB, Character, Position, Walk, demos, load_level
from ecs_platforms.headless import solve

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
import skills

ARCADE, FLAG = "arcade/tiled_maps/map_with_ladders.json", (1344, 2020)
PLATFORMERS = [
    "arcade/tiled_maps/level_1.json",
    "arcade/tiled_maps/map2_level_1.json",
    "arcade/tiled_maps/pymunk_test_map.json",
    "bevy-ecs-tiled/demo_platformer/demo.tmx",
    "melonjs/map/map1.tmx",
    "melonjs/map/map2.json",
    "phaser-hadley/post-2/assets/tilemaps/platformer.tmx",
    "phaser-hadley/post-5/assets/tilemaps/level.json",
    "sticker-knight/sandbox.tmx",
    "sticker-knight/sandbox2.tmx",
    "super-pirate-world/data/levels/1.tmx",
    "super-pirate-world/data/levels/omni.tmx",
    "tiled-examples/forest/forest.tmx",
]
FAR_END = 3  # columns
ERRANDS = [(37, 5), (2, 6), (34, 18), (17, 6), (19, 15), (33, 11), (1, 13)]  # in the companion demo


def must_solve(world, to):
    assert solve(world, to).solved


def attempt(name, to):
    """Return where it went, the solution, its seconds, and the process's peak MB."""
    start = time.perf_counter()
    level = load_level(LEVELS / "tiled" / name)
    world = level.build()
    left, top, width, height = world.tiles.bounds
    strip = FAR_END * world.tiles.tile_width
    solution = solve(world, to or level.goal or (left + width - strip, top, strip, height))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return "goal" if level.goal else "right end", solution, time.perf_counter() - start, peak


def attempt_alone(name, to=None):
    """In a new process, so that the peak is this search's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(attempt, name, to).result()


def tick_times(planning, ticks=1200):
    """Ten companions in the demo's level, who all get new goals at once every two seconds."""
    demo = demos.load("companion")
    world = demo.build()
    [(first, _)] = world.query(Character)
    world.despawn(first)
    crowd = [world.spawn(Position(4 + 12 * place, 288), AABB(12, 16), Character()) for place in range(10)]
    times = []
    for tick in range(ticks):
        if planning and tick % 120 == 0:
            for place, companion in enumerate(crowd):
                demo.send(world, companion, ERRANDS[(place + tick // 120) % len(ERRANDS)])
        times.append(timed(world.step)() * 1000)
    assert bool(world.query(Walk)) == planning
    return times


def added_times(rounds=5):
    """Return the ms added to each tick of each round."""
    idle = statistics.mean(tick_times(False))
    return [[ms - idle for ms in tick_times(True)] for _ in range(rounds)]


def rows():
    for skill in skills.SKILLS:
        world, _, goal = skill()
        [ms] = race(timed(lambda w=world, g=goal: must_solve(w, skills.center(g))), calls=1, rounds=3)
        yield Row(f"Solving a one-skill level: {skill.__name__}", ms, "the limit", 1000, 1)
    rounds = added_times()
    # A tick does the same work in every round, but Python's garbage collector strikes in different ones.
    usual = [statistics.median(tick) for tick in zip(*rounds, strict=True)]
    for what, ms in (
        ("on average", statistics.median(map(statistics.mean, rounds))),
        ("in the tick with the most work", max(usual)),
        ("in the worst tick, with garbage collection", statistics.median(map(max, rounds))),
    ):
        yield Row(f"Ten planning companions add, {what}", ms, "the limit", 4, 1)
    if not LEVELS.is_dir():
        print("The Tiled levels are skipped: set ECS_PLATFORMS_LEVELS to their folder.", file=sys.stderr)
        return
    _, solution, seconds, peak = attempt_alone(ARCADE, FLAG)
    assert solution.solved
    yield Row("Arcade's flag under the hill", seconds, "the limit", 10, 1, "s")
    yield Row("Its peak memory", peak, "the limit", 500, 1, "MB")


def report_far_ends():
    print("\n| Level | To | Outcome | Ticks | Steps | Time | Peak memory |\n|---|---|---|---|---|---|---|")
    for name in PLATFORMERS:
        where, solution, seconds, peak = attempt_alone(name)
        cells = name, where, solution.outcome, len(solution.controls) or "", f"{solution.steps:,}"
        print("|", *(f"{cell} |" for cell in cells), f"{seconds:.2f} s | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    report(rows())
    if LEVELS.is_dir():
        report_far_ends()
