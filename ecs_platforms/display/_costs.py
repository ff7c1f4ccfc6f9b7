"""The panel that shows what each system costs."""

from ..world import World
from ._frame import Frame

PERIOD = 30  # ticks averaged, so that the figures can be read
WIDTH, ROW, MARGIN = 330, 20, 10


class Costs:
    def __init__(self, world: World) -> None:
        self._world = world
        self._shown = False
        self._since = world.tick
        self._seconds: dict[str, float] = {}

    def toggle(self) -> None:
        self._shown = not self._shown
        self._world._timings = {} if self._shown else None
        self._since, self._seconds = self._world.tick, {}

    def hide(self) -> None:
        if self._shown:
            self.toggle()

    def draw(self, frame: Frame, drawing_seconds: float) -> None:
        world = self._world
        if not self._shown or world._timings is None:
            return
        ticks = world.tick - self._since
        if ticks >= (PERIOD if self._seconds else 1):
            self._seconds = {name: seconds / ticks for name, seconds in world._timings.items()}
            self._seconds |= {"whole tick": sum(self._seconds.values()), "drawing": drawing_seconds}
            self._since, world._timings = world.tick, {}
        rows = [(name, f"{seconds * 1000:.3f}") for name, seconds in self._seconds.items()]
        left = frame.surface.width - WIDTH
        frame.surface.fill("#14121f", (left, 0, WIDTH, (len(rows) + 1) * ROW + 2 * MARGIN))
        for number, (name, cost) in enumerate([("cost", "ms"), *rows]):
            frame.write(name, left + MARGIN, MARGIN + number * ROW)
            frame.write(cost, left + WIDTH - 80, MARGIN + number * ROW, color="#ffe600")
