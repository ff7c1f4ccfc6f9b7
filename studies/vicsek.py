"""The Vicsek model's fall of order with noise. `python studies/vicsek.py` writes docs/vicsek.png."""

import math
from pathlib import Path

import numpy as np

from ecs_platforms import Position, Velocity, World
from ecs_platforms.headless import Collector, run_batch, series_frame

SPEED, RADIUS = 0.03, 1.0
SIDES = {40: 3.1, 100: 5.0, 400: 10.0}  # of the torus for each number of particles: about 4 to a unit square

# Figure 2a of Vicsek and others, Physical Review Letters 75, 1226 (1995). The values are model-labelled:
# they were read off a reprint of the plot, to about 0.01.
NOISES = [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 4.9]
PUBLISHED = {
    40: [0.99, 0.94, 0.87, 0.77, 0.66, 0.52, 0.38, 0.26, 0.20, 0.17],
    100: [0.98, 0.93, 0.85, 0.74, 0.62, 0.46, 0.28, 0.16, 0.12, 0.10],
    400: [0.98, 0.92, 0.83, 0.71, 0.57, 0.38, 0.13, 0.08, 0.06, 0.05],
}


def heading(angles):
    return SPEED * np.column_stack([np.cos(angles), np.sin(angles)])


def build(seed, count, noise):
    world, side, rng = World(tick_rate=1, seed=seed), SIDES[count], np.random.default_rng(seed)
    world.spawn_many(
        (Position, rng.random((count, 2)) * side), (Velocity, heading(rng.random(count) * math.tau))
    )

    def align():
        """Each takes the mean direction of itself and its neighbors, and a random turn."""
        ids, velocities = world.arrays(Velocity)
        pairs = world.pairs(RADIUS, wrap=(side, side))
        x, y = (velocities + pairs.total(velocities[pairs.second])).T
        chance = np.random.default_rng(world.random.getrandbits(64))  # so that a snapshot holds its state
        world.assign(ids, Velocity, heading(np.arctan2(y, x) + noise * (chance.random(count) - 0.5)))

    world.add_system(align)
    return world


def order(world):
    """1 if all go the same way, and near 0 if each goes its own."""
    return np.linalg.norm(world.arrays(Velocity)[1].mean(axis=0)) / SPEED


def simulate(seed, count, noise, ticks):
    world = build(seed, count, noise)
    world.step(ticks // 3)  # to forget the start
    with Collector(world, measures={"order": order}, every=10) as data:
        world.step(ticks - ticks // 3)
    return {"series": data}


def study(counts=tuple(SIDES), noises=NOISES, ticks=1800, seeds=1, workers=0):
    """Return the mean order, with a row for each noise and a column for each number of particles."""
    grid = {"count": counts, "noise": noises, "ticks": [ticks]}
    frame = series_frame(run_batch(simulate, seeds=range(seeds), grid=grid, workers=workers), "series")
    return frame.pivot_table("order", index="noise", columns="count")


def plot(table, path):
    from matplotlib.figure import Figure

    figure = Figure((6, 3.8), layout="constrained")
    axes = figure.subplots()
    for count in table:
        (line,) = axes.plot(table[count], label=f"{count} particles")
        axes.plot(NOISES, PUBLISHED[count], "o", color=line.get_color(), fillstyle="none")
    axes.set(xlabel="Noise, in radians", ylabel="Order", xlim=(0, 5), ylim=(0, 1.02))
    axes.legend(title="Lines: this engine\nCircles: Vicsek and others, 1995")
    figure.savefig(path)


if __name__ == "__main__":
    orders = study()
    plot(orders, Path(__file__).parents[1] / "docs" / "vicsek.png")
    print(orders.round(3))
    for particles, published in PUBLISHED.items():
        gaps = abs(orders[particles] - published)
        print(
            f"{particles} particles differ from the paper by {gaps.mean():.3f}, and at most {gaps.max():.3f}"
        )
