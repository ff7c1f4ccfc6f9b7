"""A batch on two local workers beside the same on one, with the workers' start included."""

import scenes
from timing import Row, race, report, timed

from ecs_platforms.headless import run_batch


def simulate(seed):
    world = scenes.rooms(300)[0]
    for _ in range(6000):
        world.step()
    return {"digest": world.digest()}


def rows():
    contenders = [timed(lambda n=n: run_batch(simulate, seeds=range(24), workers=n)) for n in (2, 1)]
    two, one = race(*contenders, calls=1, rounds=3)
    yield Row("24 runs on two workers", two / 1000, "one worker", one / 1000, round(1 / 1.7, 3), "s")


if __name__ == "__main__":
    report(rows())
