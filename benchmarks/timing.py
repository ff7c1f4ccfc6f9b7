"""Timing contenders side by side, and printing the ratios."""

import os
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import ecs_platforms

LEVELS = Path(os.environ.get("ECS_PLATFORMS_LEVELS", "third-party-levels"))  # they are not shipped


@dataclass
class Row:
    what: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None  # the ratio to stay within
    unit: str = "ms"

    def __str__(self):
        ratio = self.ours / self.peer
        target = (
            "" if self.target is None else f"{self.target:.3g}x{'' if ratio <= self.target else ', missed'}"
        )
        ours, peer = self._figure(self.ours), self._figure(self.peer)
        close = self.target is not None and abs(ratio / self.target - 1) < 0.05
        shown = f"{ratio:.{3 if close else 2}g}x"
        return f"| {self.what} | {ours} | {self.peer_name} | {peer} | {shown} | {target} |"

    def _figure(self, value):
        return f"{value:,.0f} {self.unit}" if value >= 1000 else f"{value:.3g} {self.unit}"


def timed(work, prepare=None):
    """Return a contender: it runs `prepare` off the clock, then `work`, and returns the seconds."""

    def contender():
        if prepare is not None:
            prepare()
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return contender


def race(*contenders, calls=20, rounds=9):
    """Return each contender's ms a call: the median of rounds that take turns, after one to warm up."""
    means = [[] for _ in contenders]
    for _ in range(rounds + 1):
        for contender, results in zip(contenders, means, strict=True):
            results.append(sum(contender() for _ in range(calls)) / calls * 1000)
    return [statistics.median(results[1:]) for results in means]


def report(rows):
    if not ecs_platforms.COMPILED:
        sys.exit("The benchmarks measure the compiled build: install it with `pip install '.[bench]'`.")
    print("| Case | Ours | Peer | Peer's | Ratio | Target |\n|---|---|---|---|---|---|")
    for row in rows:
        print(row, flush=True)
