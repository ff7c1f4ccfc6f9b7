"""A sprite's pixels and all that decides them, and the view that places them."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._numbers import floored
from ...components.animations import plain_frame, plain_frame_size
from ...components.motion import Velocity
from ...components.sprites import (
    Sprite,
    plain_area,
    plain_color,
    plain_offset,
    plain_path,
    plain_scale,
    plain_size,
)

HEADINGS: Final[i64] = 32  # that an arrowhead is painted in; a power of two

# The ways in which an entity mirrors its sprite, as bits.
FACING_LEFT: Final[i64] = 1  # a character: all but its angle, by which games lean it into its run
TURNED: Final[i64] = 2  # an attachment, with its parent
UPSIDE_DOWN: Final[i64] = 4


@final
class View:
    """What a surface shows. World point (x, y) is at pixel (x * zoom - left, y * zoom - top)."""

    def __init__(self, left: i64, top: i64, width: i64, height: i64, zoom: float) -> None:
        self.left = left
        self.top = top
        self.width = width
        self.height = height
        self.zoom = zoom

    def to_screen(self, x: float, y: float) -> tuple[int, int]:
        return int(snap(x * self.zoom) - self.left), int(snap(y * self.zoom) - self.top)


def snap(value: float) -> i64:
    """Round halves up on both sides of zero, so that scrolling changes no distance."""
    return i64(snapped(value))


def snapped(value: float) -> float:
    return floored(float(value) + 0.5)  # interpreted, it may be one of NumPy's narrower floats


@final
class Art:
    """A surface ready to blit, and the screen pixels that it covers, from its entity's position."""

    def __init__(self, surface: Any, left: i64, top: i64, width: i64, height: i64) -> None:
        self.surface = surface
        self.left = float(left)
        self.top = float(top)
        self.width = float(width)
        self.height = float(height)
        # A plain shape larger than the view has a smaller surface, which slides this far to cover it.
        self.slack_x: float = self.width - float(surface.get_width())
        self.slack_y: float = self.height - float(surface.get_height())
        # One pair serves every blit, because making thousands a frame wakes the garbage collector.
        self._corner: Final = [0.0, 0.0]
        self._blit: Final[object] = (surface, self._corner)
        self.shadow: Art | None = None
        self.headings: list[Art] | None = None  # an arrowhead's, clockwise from the right, all of one size
        self.parts: Any = None

    def show_in_parts(self, parts: Any) -> None:
        """Have a call list the blits that are in view, given where the top-left is, in place of `surface`."""
        self.parts, self.slack_x, self.slack_y = parts, 0.0, 0.0

    def at(self, x: float, y: float) -> object:
        """Return a blit that holds until the next call. Floats are quicker to make than ints."""
        self._corner[0] = x
        self._corner[1] = y
        return self._blit

    def along(self, velocity: Velocity) -> "Art":
        """Return the art that points the nearest way."""
        headings = self.headings
        if headings is None:
            return self
        angle = math.atan2(velocity.y, velocity.x)
        if math.isnan(angle):
            return self
        return headings[i64(int((angle / math.tau + 1.0) * float(HEADINGS) + 0.5)) & (HEADINGS - 1)]


@final
class Look:
    """All that decides a sprite's pixels. Sprites with equal keys share their art."""

    def __init__(self, sprite: Sprite, mirror: i64) -> None:
        self.image: Any = plain_path(sprite.image)
        self.area: Any = plain_area(sprite.area)
        self.canvas: Any = None  # for a trimmed frame: its (x, y) in the whole, and that's width and height
        self.frame_size: Any = None
        self.frame = 0
        self.size: Any = plain_size(sprite.size)
        scale = plain_scale(sprite.scale)
        self.scale_x: float = scale[0] if isinstance(scale, tuple) else scale
        self.scale_y: float = scale[1] if isinstance(scale, tuple) else scale
        self.mirrored = mirror & (FACING_LEFT | TURNED) != 0
        self.upside_down = mirror & UPSIDE_DOWN != 0
        self.flip_x = bool(sprite.flip_x) != self.mirrored
        self.flip_y = bool(sprite.flip_y) != self.upside_down
        self.color: Any = plain_color(sprite.color)
        self.tint: Any = None if sprite.tint is None else plain_color(sprite.tint, "Sprite.tint")
        self.flash: Any = None
        # A fade may overshoot its ends.
        self.opacity = round(255.0 * max(0.0, min(_checks.finite("Sprite.alpha", sprite.alpha), 1.0)))
        angle = _checks.finite("Sprite.angle", sprite.angle)
        self.exact_angle = -angle if (mirror & TURNED != 0) != self.upside_down else angle
        self.offset: Any = plain_offset(sprite.offset)
        self.shape: Any = None  # an item's
        self.centered = False  # on its box, as it turns with that
        self.width = 0.0  # of the box; 0 without one
        self.height = 0.0
        self.shadowed = False
        self.flying = False

    @property
    def angle(self) -> int:
        """Whole degrees, so that a spinning sprite comes back to looks that are painted already."""
        return round(self.exact_angle) % 360

    def show(self, frame: Any, frame_size: Any) -> None:
        """Take the picture from one of a clip's frames."""
        frame = plain_frame(frame)
        if isinstance(frame, int):
            self.frame, self.frame_size = frame, plain_frame_size(frame_size)
        elif isinstance(frame, str):
            self.image, self.area = frame, None
        else:
            self.image, self.area, self.canvas = frame[0], frame[1], frame[2] if len(frame) > 2 else None

    def key(self) -> object:
        return (
            self.image,
            self.area,
            self.canvas,
            self.frame_size,
            self.frame,
            self.size,
            self.scale_x,
            self.scale_y,
            self.mirrored,
            self.upside_down,
            self.flip_x,
            self.flip_y,
            self.color,
            self.tint,
            self.flash,
            self.opacity,
            self.angle,
            self.offset,
            self.shape,
            self.centered,
            self.width,
            self.height,
            self.shadowed,
            self.flying,
        )
