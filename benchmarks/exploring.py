"""`testing.explore`: its speed on Lamplighter and, with `faults`, what it finds beside random play.

`python benchmarks/exploring.py` takes under half a minute. `... seeds` wins it on ten seeds, and
`... faults [SEEDS]` prints the table of docs/exploring.md. Those two take minutes.
"""

import random
import resource
import statistics
import sys
import time
from functools import partial

import lamplighter
from small_games import GAMES
from timing import Row, report

from ecs_platforms.search.driver import WIN, Driver
from ecs_platforms.search.game import Game
from ecs_platforms.search.moves import RandomPlayer
from ecs_platforms.testing import explore
from ecs_platforms.world._schedule import Schedule

EPISODE = 3600  # ticks of random play, before it starts again
FAULT_BUDGET = 100_000
WORKER_BUDGET = 400_000


def seconds_of(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def win_lamplighter(seed):
    """Return the seconds that the whole call takes. Without a win, that is for ever."""
    seconds, result = seconds_of(
        partial(explore, lamplighter.build, goal=lamplighter.won, seed=seed, progress=False)
    )
    return seconds if result.solved else float("inf")


def win_lamplighter_timing_ticks():
    """Also return the seconds that are spent inside `step`."""
    step, inside, clock = Schedule.step, [0.0], time.perf_counter

    def timed_step(schedule, ticks):
        start = clock()
        try:
            return step(schedule, ticks)
        finally:
            inside[0] += clock() - start

    Schedule.step = timed_step
    try:
        return win_lamplighter(0), inside[0]
    finally:
        Schedule.step = step


def seconds_a_tick(workers):
    """With a goal that is never met, the whole budget goes to the search. Starting the workers counts."""
    seconds, result = seconds_of(
        partial(
            explore, lamplighter.build, goal=(0, -500), budget=WORKER_BUDGET, workers=workers, progress=False
        )
    )
    return seconds / result.ticks


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def speed():
    seconds, in_ticks = win_lamplighter_timing_ticks()
    yield Row("Exploring Lamplighter, with default options", seconds, "the limit", 15, 1, "s")
    yield Row("Its peak memory", megabytes(), "the limit", 500, 1, "MB")
    yield Row("Its time outside ticks", seconds - in_ticks, "in ticks", in_ticks, 1, "s")
    keys = GAMES["keys"]
    seconds, _ = seconds_of(partial(explore, partial(keys.build, "pit"), goal=keys.won, progress=False))
    yield Row("Exploring a small game that has a trap", seconds, "the limit", 20, 1, "s")
    one, two = (seconds_a_tick(workers) * 1e6 for workers in (None, 2))
    yield Row("A tick of search, with two workers", two, "one", one, 1 / 1.6, "µs")


def seeds():
    times = sorted(win_lamplighter(seed) for seed in range(10))
    yield Row("Exploring Lamplighter, on the ninth best of ten seeds", times[8], "the limit", 15, 1, "s")
    yield Row("Their peak memory", megabytes(), "the limit", 500, 1, "MB")


def by_exploring(module, flaw, seed, wanted):
    """Return the tick at which each kind of result was first met."""
    effort = {} if wanted in (WIN, "soft_lock") else {"budget": FAULT_BUDGET, "escape": 0}
    build = partial(module.build, flaw)
    result = explore(build, goal=module.won, invariant=module.sound, seed=seed, progress=False, **effort)
    found = {finding.kind: finding.found_at for finding in reversed(result.findings)}
    return found | ({WIN: result.solved_at} if result.solved else {})


def by_random_play(module, flaw, seed, wanted):
    """It has the same inputs and checks, but goes back only to the start."""
    driver = Driver(Game.of(partial(module.build, flaw), goal=module.won, invariant=module.sound, laws=True))
    player, found = RandomPlayer(random.Random(seed), driver.side_on(), driver.game.actions), {}
    while driver.ticks < FAULT_BUDGET and wanted not in found:
        driver.go_back(driver.start)
        end = driver.ticks + EPISODE
        while driver.ticks < end and not driver.over:
            for hold, _ in zip(player.run(), range(12), strict=False):
                driver.hold(*hold)
                for verdict in driver.verdicts:
                    found.setdefault(verdict.kind, driver.ticks)
    return found


def how_soon(runs, kind):
    ticks = [run[kind] for run in runs if kind in run]
    return f"{len(ticks)} of {len(runs)}" + (f", after {statistics.median(ticks):,.0f}" if ticks else "")


def faults(count, names):
    print("| Game | Version | Sought | `explore` | Random play | Other findings |\n|---|---|---|---|---|---|")
    for name in names:
        module = GAMES[name]
        for flaw, kind in {None: WIN, **module.FLAWS}.items():
            ours = [by_exploring(module, flaw, seed, kind) for seed in range(count)]
            if kind == "soft_lock":
                theirs = "cannot tell"
            else:
                theirs = how_soon([by_random_play(module, flaw, seed, kind) for seed in range(count)], kind)
            others = ", ".join(sorted({one for run in ours for one in run} - {kind, WIN})) or "none"
            print(
                f"| {name} | {flaw or 'fair'} | {kind} | {how_soon(ours, kind)} | {theirs} | {others} |",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["faults"]:
        faults(int(sys.argv[2]) if sys.argv[2:] else 1, sys.argv[3:] or GAMES)
    else:
        report(seeds() if sys.argv[1:] == ["seeds"] else speed())
