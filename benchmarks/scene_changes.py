"""A change of scene beside the length of a frame, and memory over many changes."""

import gc
import itertools
import os
import sys
import time

os.environ["SDL_VIDEODRIVER"] = "dummy"

import lamplighter
from timing import Row, race, report

from ecs_platforms import Sprite, load_level
from ecs_platforms.cli._basics import TEMPLATE
from ecs_platforms.display import Menu, Window

FRAME = 1 / 60
SMALL = load_level(TEMPLATE / "level.tmx")


def change(window, make):
    """Return a contender: from the call of `show` until the new world has run a tick and is drawn."""

    def contender():
        scene = make()
        start = time.perf_counter()
        window.show(scene)
        window.frame(seconds=FRAME)
        return time.perf_counter() - start

    return contender


def changes(what, **options):
    with Window(**options) as window:
        rooms = itertools.cycle([lamplighter.build(), lamplighter.build()])
        cases = {
            "a small level for the first time": SMALL.build,
            "Lamplighter for the first time": lamplighter.build,
            "it after `prepare`": lambda: window.prepare(lamplighter.build()),
            "it again": lambda: next(rooms),
        }
        for case, make in cases.items():
            [ours] = race(change(window, make), calls=2, rounds=5)
            yield Row(f"Showing {case}, {what}", ours, "a frame at 60 Hz", 1000 * FRAME, 1)


def megabytes():
    """Resident memory, which counts pygame's surfaces as Python's own tools do not."""
    with open("/proc/self/statm") as file:  # noqa: PTH123
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def memory():
    """Each change is to a new world that refers to itself, through a fade, and on to a pause menu."""
    peaks, blocks = [], []
    with Window(resolution=(320, 180), size=(320, 180)) as window:
        for count in (200, 1000):
            peak = 0.0
            for _ in range(count):
                world = SMALL.build()
                world.add_system(lambda world=world: world.query(Sprite))
                window.show(world, fade=FRAME)
                window.frame(seconds=FRAME)
                window.push(Menu("Paused", {"Go on": window.pop}))
                window.frame(seconds=FRAME)
                peak = max(peak, megabytes())
            gc.collect()
            peaks.append(peak)
            blocks.append(sys.getallocatedblocks() / 1000)
    yield Row("Peak memory in 1,000 more changes", peaks[1], "in the first 200", peaks[0], 1.05, "MB")
    yield Row(
        "Python's allocations after them", blocks[1], "after the first 200", blocks[0], 1.01, "thousand"
    )


def rows():
    yield from memory()  # first, while the heap has no room to spare
    yield from changes("1280 x 720")
    yield from changes("320 x 180 enlarged to that", resolution=(320, 180))


if __name__ == "__main__":
    report(rows())
