"""Choosing what part of a world a surface shows."""

import math
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from .._engine.drawing.art import View, snap
from .._engine.drawing.drawables import Drawable
from .._engine.drawing.listing import Drawables
from ..components import _checks
from ..components.tilemap import TileMap
from ..world import World

COLUMNS_IN_VIEW = 24
ROWS_IN_VIEW = 16
SMALLEST_FIT = 0.6  # of the usual zoom: a map that fits whole at this or more is shown whole
ZOOM_RANGE = (1 / 1024, 64.0)
FARTHEST_LEAD = 1 / 3  # of the view
LEAD_TIME = 0.4  # seconds in which the look-ahead follows a change of speed
STEADYING = 0.2  # seconds over which speeds are judged, for keeping a target steady
ZOOM_STEPS = 16  # between one zoom and its double. Each new zoom repaints the art.
SHAKE_RATES = (71.0, 89.0)  # radians a second: unequal, so that it does not shake along a line

Point = tuple[float, float]
Pixels = tuple[int, int]
Box = tuple[float, float, float, float]


class JitterFilter:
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


class CameraMotion:
    """What a camera remembers from frame to frame. It runs on the world's time, and so pauses with it."""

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
        self._axes = JitterFilter(), JitterFilter()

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

    def steady_corner(self, middle: Point, target: Drawable, size: Pixels, zoom: float) -> Pixels:
        """Return the top-left of a view near this middle in which a target does not shiver."""
        moves_by_pixels = target.box is not None or target.attach is not None
        play = 0.0 if target.jumped else 1.0 if moves_by_pixels else 0.25 / zoom
        x = self._axes[0].pixel(middle[0], target.x, zoom, play, self._passed)
        y = self._axes[1].pixel(middle[1], target.y, zoom, play, self._passed)
        return x - size[0] // 2, y - size[1] // 2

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


@dataclass(slots=True)
class Camera:
    """Keeps the entity `target` in the middle, as far as the map's edges allow.

    With no target, or once it is gone, the camera stays on `center`, a world point that starts as
    the middle of the map. `zoom` is screen pixels for each world pixel; `None` suits it to the
    tile size and the surface. The target roams a `dead_zone` of (width, height) before the view
    follows, and `bounds`, as (x, y, width, height), stand in for the map's edges.

    The view lags `smoothing` seconds behind, and looks `look_ahead` seconds of the target's motion
    ahead. With a list of targets it zooms out, as far as `min_zoom`, to show all with a `margin`.
    """

    target: int | Sequence[int] | None = None
    _: KW_ONLY
    zoom: float | None = None
    center: Sequence[float] | None = None
    dead_zone: Sequence[float] = (0.0, 0.0)  # px that the target may roam before the view follows
    bounds: Sequence[float] | None = None  # (x, y, width, height), in place of the map's edges
    smoothing: float = 0.0  # seconds by which the view lags
    look_ahead: float | Sequence[float] = 0.0  # seconds of the target's motion to lead by
    margin: float = 32.0  # px to show around several targets
    min_zoom: float | None = None  # how far to zoom out for several targets
    _motion: CameraMotion = field(default_factory=CameraMotion, init=False, repr=False, compare=False)
    _view: View | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._check()

    def to_screen(self, x: float, y: float) -> tuple[int, int]:
        """Return the pixel at which the latest frame showed a world point."""
        return self._shown().to_screen(_checks.coordinate("x", x), _checks.coordinate("y", y))

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """Return the world point that the latest frame showed at a pixel."""
        view = self._shown()
        return (x + int(view.left)) / view.zoom, (y + int(view.top)) / view.zoom

    def shake(self, pixels: float = 4.0, seconds: float = 0.3) -> None:
        """Shake the view by up to this many world pixels, dying away over this much of the world's time."""
        self._motion.add_shake(_checks.amount("pixels", pixels), _checks.amount("seconds", seconds))

    def cut(self) -> None:
        """Show the target at once in the next frame, with no smoothing on the way there."""
        self._motion.cut()

    def _shown(self) -> View:
        if self._view is None:
            raise RuntimeError("this camera has not drawn a frame yet")
        return self._view

    def _targets(self) -> list[int]:
        given: Any = self.target
        several = isinstance(given, Collection) and not isinstance(given, str | bytes)
        targets = [] if given is None else list(given) if several else [given]
        for target in targets:
            if not hasattr(target, "__index__"):
                kind = type(target).__name__
                raise TypeError(f"Camera.target must be an entity's id or a list of ids, got a {kind}")
            _checks.not_a_flag("Camera.target", target)
        return [int(target) for target in targets]

    def _lead_seconds(self, top_down: bool) -> Point:
        """Seen from the side, one number leads only sideways, or each jump would toss the view."""
        given = self.look_ahead
        x, y = given, given if top_down else 0.0
        if hasattr(given, "__len__"):
            x, y = _checks.pair("Camera.look_ahead", given)
        return _checks.amount("Camera.look_ahead", x), _checks.amount("Camera.look_ahead", y)

    def _check(self) -> None:
        self._targets()
        self._lead_seconds(False)
        _checks.amount("Camera.smoothing", self.smoothing)
        _checks.amount("Camera.margin", self.margin)
        least, most = ZOOM_RANGE
        for name, zoom in (("Camera.zoom", self.zoom), ("Camera.min_zoom", self.min_zoom)):
            if zoom is not None and not least <= _checks.number(name, zoom) <= most:
                raise ValueError(f"{name} must be from 1/1024 to 64, got {zoom!r}")
        if self.center is not None:
            for value in _checks.pair("Camera.center", self.center):
                _checks.coordinate("Camera.center", value)
        for value in _checks.pair("Camera.dead_zone", self.dead_zone):
            _checks.not_negative("Camera.dead_zone", value)
        if self.bounds is not None:
            if not hasattr(self.bounds, "__len__") or len(self.bounds) != 4:
                raise ValueError(f"Camera.bounds must be (x, y, width, height), got {self.bounds!r}")
            if min([_checks.coordinate("Camera.bounds", value) for value in self.bounds][2:]) <= 0:
                raise ValueError(f"Camera.bounds must have a positive width and height, got {self.bounds!r}")

    def _update(
        self, world: World, drawables: Drawables, alpha: float, size: Pixels, overhang: Point
    ) -> View:
        """Return the view on a surface of this size. The map's art may `overhang` it above and below."""
        self._check()
        (width, height), tiles, top_down = size, world.tiles, world.top_down
        zoom, bounds = float(self.zoom or 1.0), self.bounds
        if tiles is not None and tiles.columns and tiles.rows:
            zoom = float(self.zoom or _suitable_zoom(tiles, width, height))
            if bounds is None:
                x, y, across, down = tiles.bounds
                bounds = x, y - overhang[0], across, down + sum(overhang)
        motion, space, entities = self._motion, drawables.space, self._targets()
        motion.advance(space.changes.inbox, (space.now + alpha) / space.tick_rate)
        targets = _located(drawables, entities, alpha, zoom)
        if len(entities) > 1 and targets:
            zoom = self._zoom_for(_around(targets), size, zoom)
            targets = _located(drawables, entities, alpha, zoom)
        room = None if bounds is None else [int(snap(value * zoom)) for value in bounds]

        # Where the view wants to be,
        left = top = 0
        if targets:
            left, top = self._aim(targets, size, zoom, top_down)
        elif self.center is not None:
            left, top = _corner(self.center, size, zoom)
        elif room is not None:
            left, top = room[0] + (room[2] - width) // 2, room[1] + (room[3] - height) // 2
        left, top = _kept_inside((left, top), size, room, top_down)
        # and how far it has come on its way there.
        goal = (int(left) + width // 2) / zoom, (int(top) + height // 2) / zoom
        middle = motion.follow(goal, self.smoothing)
        left, top = _corner(middle, size, zoom)
        if targets and (self.smoothing or any(self._lead_seconds(top_down))):
            x, y = motion.steady_corner(middle, targets[0], size, zoom)
            inside = _kept_inside((x, y), size, room, top_down)
            left, top = x if inside[0] == x else left, y if inside[1] == y else top
        x, y = motion.shake()
        self._view = View(left + snap(x * zoom), top + snap(y * zoom), width, height, zoom)
        return self._view

    def _zoom_for(self, box: Box, size: Pixels, usual: float) -> float:
        least = max(ZOOM_RANGE[0], min(usual, self.min_zoom or usual / 2))
        fit = min(size[axis] / max(box[2 + axis] + 2 * self.margin, 1.0) for axis in (0, 1))
        return self._motion.zoom(max(least, min(fit, usual * 1.1)), least, usual, self.smoothing)

    def _aim(self, targets: list[Drawable], size: Pixels, zoom: float, top_down: bool) -> Pixels:
        """Return the top-left of the view that the targets call for."""
        box, first = _around(targets), _around(targets[:1])
        (x, center_x), (y, center_y) = (self._follow(axis, box[axis], box[2 + axis], zoom) for axis in (0, 1))
        self.center = (center_x, center_y)
        lead = self._motion.lead(
            [int(target.entity) for target in targets],
            (box[0] + box[2] / 2, box[1] + box[3] / 2),
            any(target.jumped for target in targets),
            self._lead_seconds(top_down),
            (size[0] / zoom * FARTHEST_LEAD, size[1] / zoom * FARTHEST_LEAD),
        )
        corner = [x + snap(lead[0] * zoom) - size[0] // 2, y + snap(lead[1] * zoom) - size[1] // 2]
        if len(targets) > 1:  # all stay in view if they fit, and the first in any case
            for kept in (box, first):
                for axis in (0, 1):
                    start, length = kept[axis] - self.margin, kept[2 + axis] + 2 * self.margin
                    corner[axis] = _showing(corner[axis], size[axis], snap(start * zoom), snap(length * zoom))
        return corner[0], corner[1]

    def _follow(self, axis: int, start: float, side: float, zoom: float) -> tuple[int, float]:
        """Return the view's middle on one axis, in zoomed pixels and in the world's."""
        # Rounded in the same two parts as its sprite, which would otherwise shiver by a pixel.
        aim = snap(start * zoom) + snap(side / 2 * zoom)
        slack = int(self.dead_zone[axis] * zoom / 2)
        if self.center is None or not slack:
            return aim, start + side / 2
        middle = max(aim - slack, min(int(snap(self.center[axis] * zoom)), aim + slack))
        return middle, float(middle) / zoom


def check_camera(camera: Camera | None) -> None:
    if camera is not None and not isinstance(camera, Camera):
        raise TypeError(f"camera must be a Camera, such as Camera(player), got {camera!r}")


def _located(drawables: Drawables, entities: list[int], alpha: float, zoom: float) -> list[Drawable]:
    found = [target for entity in entities if (target := drawables.roster.get(entity)) is not None]
    for target in found:
        drawables.locate(target, alpha, zoom)
    return [target for target in found if abs(target.x) + abs(target.y) <= 2 * _checks.LIMIT]


def _around(targets: list[Drawable]) -> Box:
    sizes = [(one.size.width, one.size.height) if one.size else (0.0, 0.0) for one in targets]
    return bounding_box([(one.x, one.y, *size) for one, size in zip(targets, sizes, strict=True)])


def bounding_box(boxes: Sequence[Sequence[float]]) -> Box:
    """Return the least (x, y, width, height) that holds some others."""
    boxes = boxes or [(0, 0, 16, 16)]
    x, y = min(box[0] for box in boxes), min(box[1] for box in boxes)
    return x, y, max(box[0] - x + box[2] for box in boxes), max(box[1] - y + box[3] for box in boxes)


def _showing(start: int, length: int, first: int, extent: int) -> int:
    """Return where a view starts on one axis so that it holds a span, or else is centered on it."""
    if extent > length:
        return first + (extent - length) // 2
    return max(first + extent - length, min(start, first))


def _corner(middle: Sequence[float], size: Pixels, zoom: float) -> Pixels:
    return int(snap(middle[0] * zoom)) - size[0] // 2, int(snap(middle[1] * zoom)) - size[1] // 2


def _kept_inside(corner: Pixels, size: Pixels, room: list[int] | None, top_down: bool) -> Pixels:
    if room is None:
        return corner
    (left, top), (width, height), (x, y, across, down) = corner, size, room
    # Seen from the side, a low map stands on the bottom, under more sky.
    top = _kept_within(top, height, y, down) if top_down else min(max(y, top), y + down - height)
    return _kept_within(left, width, x, across), top


def _kept_within(start: int, length: int, first: int, room: int) -> int:
    """Return where a view starts on one axis: inside the room, or around it if that is smaller."""
    return first + (room - length) // 2 if room < length else max(first, min(start, first + room - length))


def _suitable_zoom(tiles: TileMap, width: int, height: int) -> float:
    """Whole when enlarging, to keep pixel art even; else such that a tile is whole pixels high."""
    usual = min(width / (COLUMNS_IN_VIEW * tiles.tile_width), height / (ROWS_IN_VIEW * tiles.tile_height))
    fit = min(width / tiles.bounds[2], height / tiles.bounds[3], 2 * usual)
    zoom = math.floor(fit) if fit >= 1 else math.floor(fit * tiles.tile_height) / tiles.tile_height
    if zoom < SMALLEST_FIT * usual:
        zoom = round(usual) if usual >= 1 else round(usual * tiles.tile_height) / tiles.tile_height
    return min(max(zoom, 1 / tiles.tile_height), ZOOM_RANGE[1])
