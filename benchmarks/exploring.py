"""`testing.explore`: its speed and, with `games` or `fair`, what it finds in the small games.

`python benchmarks/exploring.py` takes under a minute. `... games [NAME ...]` prints the table of
docs/exploring.md, and `... fair` counts false findings in 100 runs. Each of those two takes many minutes.
"""

import itertools
import resource
import statistics
import sys
import time
from functools import partial

import lamplighter
from small_games import GAMES, SET_ASIDE
from timing import Row, report

from ecs_platforms import AABB, Character, Controls, Position, TileMap, World
from ecs_platforms.demos import quest
from ecs_platforms.demos.quest.parts import quest_of
from ecs_platforms.headless import run_batch
from ecs_platforms.testing import explore

SEEDS = 10
WIN_SECONDS, FAULT_SECONDS = 10, 20
FAIR_RUNS, FAIR_BUDGETS = 100, (30_000, 100_000, None, 1_000_000, 1_000_000)
WORKER_BUDGET = 400_000
CORRIDOR = 250  # tiles


def timed_exploring(build, **options):
    start = time.perf_counter()
    result = explore(build, progress=False, **options)
    return time.perf_counter() - start, result


def seconds_a_bare_tick(build, controls):
    """Time a plain loop that plays the win: the median of five."""
    inputs, times = [(one.x, one.y, one.jump, one.held, one.aim, one.row) for one in controls], []
    for _ in range(5):
        world = build()
        live, start = world.get(world.single(Controls), Controls), time.perf_counter()
        for live.x, live.y, live.jump, live.held, live.aim, live.row in inputs:
            world.step()
        times.append((time.perf_counter() - start) / len(inputs))
    return statistics.median(times)


def corridor():
    world = World(TileMap.from_text(("#" + "." * CORRIDOR + "#\n") * 5 + "#" * (CORRIDOR + 2)))
    world.spawn(Position(20, 66), AABB(12, 14), Character())
    return world


def crossing():
    world, far = corridor(), (CORRIDOR - 1) * 16
    world.get(1, Controls).x = 1
    while world.get(1, Position).x <= far:
        world.step()
    search = partial(explore, corridor, goal=lambda one: one.get(1, Position).x > far, thorough=False)
    worst = max(search(seed=seed, progress=False).solved_at for seed in range(SEEDS))
    return Row(
        "Crossing an empty corridor, on the worst of ten seeds", worst, "walking", world.tick, 3, "ticks"
    )


def seconds_a_tick(workers):
    """With a goal that is never met, the whole budget goes to the search. Starting the workers counts."""
    options = {"goal": (0, -500), "budget": WORKER_BUDGET, "escape": 0, "workers": workers}
    seconds, result = timed_exploring(lamplighter.build, **options)
    return seconds / result.ticks


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def speed():
    subjects = {
        "Lamplighter": (lamplighter.build, lamplighter.won),
        "Three Lights": (quest.build, lambda world: quest_of(world).lit),
        "the shop, a tiny game": (GAMES["shop"].build, GAMES["shop"].won),
    }
    for name, (build, goal) in subjects.items():
        seconds, result = timed_exploring(build, goal=goal)
        if name == "Lamplighter":
            yield Row("Exploring Lamplighter, with default options", seconds, "the limit", 15, 1, "s")
            yield Row("Its peak memory", megabytes(), "the limit", 500, 1, "MB")
        bare = seconds_a_bare_tick(build, result.controls) * 1e6
        yield Row(
            f"A tick of search in {name}", seconds / result.ticks * 1e6, "a plain loop", bare, 4 / 3, "µs"
        )
    yield crossing()
    one, two = (seconds_a_tick(workers) * 1e6 for workers in (None, 2))
    yield Row("A tick of search, with two workers", two, "one", one, 1 / 1.6, "µs")


def one_run(seed, name, flaw, budget=None):
    game = GAMES[name]
    options = {"goal": game.won, "invariant": getattr(game, "sound", None), "budget": budget}
    seconds, result = timed_exploring(partial(game.build, flaw), seed=seed, **options)
    return {"seconds": seconds, "won": result.solved, "kinds": " ".join(one.kind for one in result.findings)}


def games(names):
    print("| Game | Version | Sought | Seeds that find it in time | Median | Longest | Other findings |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        for flaw, kind in {None: "win", **GAMES[name].FLAWS}.items():
            runs = run_batch(partial(one_run, name=name, flaw=flaw), seeds=range(SEEDS), progress=False)
            found = sum(
                kind in run["kinds"] and run["seconds"] < FAULT_SECONDS
                if flaw
                else run["won"] and run["seconds"] < WIN_SECONDS
                for run in runs
            )
            times = [run["seconds"] for run in runs]
            others = (
                ", ".join(sorted({one for run in runs for one in run["kinds"].split()} - {kind})) or "none"
            )
            seconds = f"{statistics.median(times):.1f} s | {max(times):.1f} s"
            title = name + ", set aside" * (name in SET_ASIDE)
            print(f"| {title} | {flaw or 'fair'} | {kind} | {found} | {seconds} | {others} |", flush=True)


def fair_run(seed):
    name, budget = next(
        itertools.islice(zip(itertools.cycle(GAMES), itertools.cycle(FAIR_BUDGETS)), seed, None)
    )
    return {"name": name, "budget": budget, **one_run(100 + seed, name, None, budget)}


def fair():
    runs = run_batch(fair_run, seeds=range(FAIR_RUNS))
    print(f"Of {len(runs)} runs, {sum(run['won'] for run in runs)} won. These have findings:")
    print([run for run in runs if run["kinds"]])


if __name__ == "__main__":
    if sys.argv[1:2] == ["games"]:
        games(sys.argv[2:] or GAMES)
    elif sys.argv[1:] == ["fair"]:
        fair()
    else:
        report(speed())
