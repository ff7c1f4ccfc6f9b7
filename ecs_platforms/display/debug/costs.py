"""The panel that shows what each system costs."""

import time
from collections import defaultdict
from collections.abc import Callable

from ...world import World
from ...world._world import internals
from .._frame import Frame

PERIOD = 30  # ticks averaged, so that the figures can be read
WIDTH, ROW, MARGIN = 330, 20, 10


class Costs:
    def __init__(self, world: World) -> None:
        self._observers = internals(world).schedule.observers
        self._ticks = 0  # since the figures were last worked out
        self._totals: defaultdict[str, float] = defaultdict(float)  # seconds by system, in those ticks
        self._seconds: dict[str, float] = {}
        self._observers.append(self._time)

    def close(self) -> None:
        self._observers.remove(self._time)

    def _time(self, system: object, run: Callable[[], None]) -> None:
        start = time.perf_counter()
        run()
        self._totals[type(system).__name__] += time.perf_counter() - start

    def count_tick(self) -> None:
        self._ticks += 1

    def draw(self, frame: Frame, drawing_seconds: float) -> None:
        if self._ticks >= (PERIOD if self._seconds else 1):
            self._seconds = {name: seconds / self._ticks for name, seconds in self._totals.items()}
            self._seconds |= {"whole tick": sum(self._seconds.values()), "drawing": drawing_seconds}
            self._ticks = 0
            self._totals.clear()
        rows = [(name, f"{seconds * 1000:.3f}") for name, seconds in self._seconds.items()]
        left = frame.surface.width - WIDTH
        frame.surface.fill("#14121f", (left, 0, WIDTH, (len(rows) + 1) * ROW + 2 * MARGIN))
        for number, (name, cost) in enumerate([("cost", "ms"), *rows]):
            frame.write(name, left + MARGIN, MARGIN + number * ROW)
            frame.write(cost, left + WIDTH - 80, MARGIN + number * ROW, color="#ffe600")
