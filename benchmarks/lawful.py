"""Run `check_laws` on many worlds from `testing.strategies`, and print the plan of each that fails.

python benchmarks/lawful.py SEED WORLDS
"""

import sys

from hypothesis import HealthCheck, Phase, given, seed, settings

from ecs_platforms.testing import LawBroken, check_laws, strategies

TICKS, BATCH = 20, 1000  # Hypothesis slows down as it remembers more examples


def failures_among(number, count):
    failures = []

    @seed(number)
    @settings(
        max_examples=count,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.plans() | strategies.plans(top_down=True))
    def lawful(plan):
        world = plan.add_systems(plan.build())
        try:
            for _ in range(TICKS):
                plan.poke(world)
                check_laws(world, 1)
        except LawBroken as failure:
            failures.append(failure)
            print(failure, plan, sep="\n", flush=True)

    lawful()
    return len(failures)


if __name__ == "__main__":
    first, total = map(int, sys.argv[1:3])
    broken = 0
    for done in range(0, total, BATCH):
        broken += failures_among(first + done, min(BATCH, total - done))
        print(f"{min(done + BATCH, total):,} worlds, {broken} broke a law", flush=True)
    sys.exit(bool(broken))
