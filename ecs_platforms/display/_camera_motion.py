"""What a camera remembers from frame to frame. It runs on the world's time, and so pauses with it."""

import math

from .._engine.sprites.view import snap

LEAD_TIME = 0.4  # seconds in which the look-ahead follows a change of speed
STEADYING = 0.2  # seconds over which speeds are judged, for keeping a target steady
ZOOM_STEPS = 16  # between one zoom and its double. Each new zoom repaints the art.
SHAKE_RATES = (71.0, 89.0)  # radians a second: unequal, so that it does not shake along a line

Point = tuple[float, float]


class Steadier:
    """One axis of a view that moves smoothly after a target that moves in whole pixels.

    Rounded by itself, the view would make the target shiver. So it keeps the target on the same pixel of the
    screen, for as long as that is within some play of the true one.
    """

    def __init__(self) -> None:
        self._last: tuple[float, float, float] | None = None  # the view's middle, the target, and the zoom
        self._offset = 0  # the pixels from the target to the middle
        self._speeds = [0.0, 0.0]  # of the two, in world pixels a second

    def pixel(self, middle: float, target: float, zoom: float, most_play: float, passed: float) -> int:
        last, self._last = self._last, (middle, target, zoom)
        if last is None or last[2] != zoom or not most_play:
            self._speeds = [0.0, 0.0]
        elif passed:
            for index, step in enumerate((middle - last[0], target - last[1])):
                speed = step / passed
                self._speeds[index] = speed + (self._speeds[index] - speed) * math.exp(-passed / STEADYING)
        # The play ends as either comes to rest, so a still view is exact, and stays still.
        play, at = min(min(map(abs, self._speeds)) * STEADYING, most_play), int(snap(target * zoom))
        if play * zoom < 0.1:
            self._offset = int(snap(middle * zoom)) - at
        else:
            true, slack = (middle - target) * zoom, play * zoom + 0.5
            self._offset = max(math.ceil(true - slack), min(self._offset, math.floor(true + slack)))
        return at + self._offset


class Motion:
    def __init__(self) -> None:
        self._world: object = None  # stands for the one that it last showed
        self._now = self._passed = 0.0
        self._shakes: list[tuple[float, float, float]] = []  # pixels, seconds, and the seconds gone
        self._new_shakes: list[tuple[float, float, float]] = []
        self.cut()

    def cut(self) -> None:
        self._middle: Point | None = None
        self._subject: tuple[object, Point] | None = None
        self._lead = (0.0, 0.0)
        self._zoom: float | None = None
        self._step = 0.0
        self._axes = Steadier(), Steadier()

    def advance(self, world: object, now: float) -> None:
        """Begin a frame. Time counts in both directions, so that the camera also follows a rewind."""
        if world is not self._world:
            self._world, self._now, self._shakes = world, now, []
            self.cut()
        self._now, self._passed = now, abs(now - self._now)
        aged = [(pixels, seconds, gone + self._passed) for pixels, seconds, gone in self._shakes]
        self._shakes = [shake for shake in aged if shake[2] < shake[1]] + self._new_shakes
        self._new_shakes = []

    def add_shake(self, pixels: float, seconds: float) -> None:
        if seconds > 0:
            # Without frames, as in a run without a window, only the few strongest are worth keeping.
            self._new_shakes = sorted([*self._new_shakes, (pixels, seconds, 0.0)])[-8:]

    def shake(self) -> Point:
        """Return the world pixels by which the strongest shake moves the view."""
        pixels, gone = max(
            ((pixels * (1 - gone / seconds), gone) for pixels, seconds, gone in self._shakes), default=(0, 0)
        )
        return pixels * math.cos(gone * SHAKE_RATES[0]), pixels * math.sin(gone * SHAKE_RATES[1])

    def lead(self, subject: object, place: Point, jumped: bool, seconds: Point, most: Point) -> Point:
        """Return how far ahead of its subject the view looks."""
        before, self._subject = self._subject, (subject, place)
        if before is not None and before[0] == subject and self._passed > 0 and not jumped:
            x, y = ((place[axis] - before[1][axis]) / self._passed * seconds[axis] for axis in (0, 1))
            goal = max(-most[0], min(x, most[0])), max(-most[1], min(y, most[1]))
            self._lead = self._eased(self._lead, goal, LEAD_TIME)
        return self._lead

    def follow(self, goal: Point, smoothing: float) -> Point:
        """Return the view's middle, on its way to `goal`."""
        self._middle = goal if self._middle is None else self._eased(self._middle, goal, smoothing)
        return self._middle

    def steady(self, middle: Point, target: Point, zoom: float, play: float) -> tuple[int, int]:
        """Return the pixel of the view's middle, up to `play` world pixels off to steady its target."""
        x, y = (
            self._axes[axis].pixel(middle[axis], target[axis], zoom, play, self._passed) for axis in (0, 1)
        )
        return x, y

    def zoom(self, wanted: float, least: float, most: float, smoothing: float) -> float:
        """Return a zoom on its way to `wanted`: one of a few steps, which it does not flicker between."""
        self._zoom = wanted if self._zoom is None else self._nearer(self._zoom, wanted, smoothing)
        step = 2.0 ** math.floor(math.log2(self._zoom)) / ZOOM_STEPS
        if not self._step <= self._zoom * 1.001 < self._step + 1.5 * step:
            self._step = math.floor(self._zoom * 1.001 / step) * step
        return max(least, min(self._step, most))

    def _eased(self, point: Point, goal: Point, seconds: float) -> Point:
        return self._nearer(point[0], goal[0], seconds), self._nearer(point[1], goal[1], seconds)

    def _nearer(self, value: float, goal: float, seconds: float) -> float:
        """Close the same share of the gap in the same time, whatever the frame rate."""
        return goal + (value - goal) * math.exp(-self._passed / seconds) if seconds else goal
