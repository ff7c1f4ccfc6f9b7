"""What the function keys do: the overlay, pausing, slow motion and the systems' costs."""

from ...world import World
from .._frame import Frame
from ..debug.costs import Costs

SLOW_MOTION = 0.2


class Tools:
    """Each stays on from one world to the next."""

    def __init__(self) -> None:
        self.other_debug = False  # the overlay is the other way from what the scene asked for
        self.paused = False
        self.drawing_seconds = 0.0
        self._slow = self._timing = False
        self._world: World | None = None
        self._costs: Costs | None = None

    @property
    def speed(self) -> float:
        return 0.0 if self.paused else SLOW_MOTION if self._slow else 1.0

    def watch(self, world: World | None) -> None:
        if self._costs is not None:
            self._costs.close()
        self._world, self._costs = world, Costs(world) if world is not None and self._timing else None

    def obey(self, action: str) -> None:
        match action:
            case "debug":
                self.other_debug = not self.other_debug
            case "pause":
                self.paused = not self.paused
            case "slow":
                self._slow = not self._slow
            case "costs":
                self._timing = not self._timing
                self.watch(self._world)

    def count_tick(self) -> None:
        if self._costs is not None:
            self._costs.count_tick()

    def draw(self, frame: Frame) -> None:
        if self._costs is not None:
            self._costs.draw(frame, self.drawing_seconds)
        if self._world is not None and (self.paused or self._slow):
            note = f"{'paused' if self.paused else 'slow motion'}, tick {self._world.tick}"
            frame.write(note, frame.surface.width // 2 - 100, frame.surface.height - 28, color="#ffe600")
