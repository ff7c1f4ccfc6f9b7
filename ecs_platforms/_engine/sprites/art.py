"""A sprite's pixels, and all that decides them."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.motion import Velocity
from ...components.sprites import (
    Sprite,
    plain_area,
    plain_color,
    plain_frame_size,
    plain_offset,
    plain_path,
    plain_size,
)

HEADINGS: Final[i64] = 32  # that an arrowhead is painted in; a power of two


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

    def __init__(
        self,
        sprite: Sprite,
        width: float,
        height: float,
        frame_size: Any,
        frame: i64,
        mirrored: bool,
        shadowed: bool,
        flying: bool,
        turn: float,
        shape: Any,
    ) -> None:
        self.image: Any = plain_path(sprite.image)
        self.area: Any = plain_area(sprite.area)
        self.size: Any = plain_size(sprite.size)
        self.flip_x = bool(sprite.flip_x) != mirrored
        self.flip_y = bool(sprite.flip_y)
        self.color: Any = plain_color(sprite.color)
        # Whole degrees, so that a spinning sprite comes back to looks that are painted already.
        self.angle = round(_checks.finite("Sprite.angle", sprite.angle) + turn) % 360
        self.shape = shape  # an item's; None for all else
        self.offset: Any = plain_offset(sprite.offset)
        self.frame_size: Any = None if frame_size is None else plain_frame_size(frame_size)
        self.frame = frame
        self.width = width  # of the box; 0 without one
        self.height = height
        self.shadowed = shadowed
        self.flying = flying
        self.key: object = (
            self.image,
            self.area,
            self.size,
            self.flip_x,
            self.flip_y,
            self.color,
            self.angle,
            self.offset,
            self.frame_size,
            frame,
            width,
            height,
            shadowed,
            flying,
            shape,
        )
