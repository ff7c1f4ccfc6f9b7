"""What the renderer remembers of one entity: where it was, and what its picture was made from."""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ..components import _checks
from ..components._outlines import plain_shape
from ..components.appearance import (
    Sprite,
    plain_area,
    plain_color,
    plain_frame_size,
    plain_offset,
    plain_path,
    plain_size,
)
from ..components.motion import AABB, Position, Velocity
from ..components.rigid import Rigid
from ..components.walking import Elevation
from .animating import Playback
from .box import Box
from .roster import Record
from .space import Space

UNREAD: Final = object()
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


@final
class Figure(Record):
    """An entity with a position, and where it was a tick ago."""

    def __init__(self, entity: i64, position: Position, sprite: Sprite) -> None:
        self.entity = entity
        self.position = position
        self.sprite = sprite
        self.size: AABB | None = None
        self.box: Box | None = None
        self.playback: Playback | None = None
        self.elevation: Elevation | None = None
        self.flight: Velocity | None = None  # a boid's
        self.rigid: Rigid | None = None
        self.last_height = 0.0
        self.last_x = position.x
        self.last_y = position.y
        self.jumped = True  # there is no earlier place to come from
        self.x = position.x  # where `locate` put it
        self.y = position.y
        self.listed = False
        self.z = 0.0
        self.art: Art | None = None
        self.screen_x = 0.0  # of the top-left of `art`, in the latest frame that showed it
        self.screen_y = 0.0
        self.painter: i64 = 0  # the number of the painter that made `art`
        # The values that `art` was made from. Comparing identities is all that a frame can afford.
        self.read_image: object = UNREAD
        self.read_area: object = UNREAD
        self.read_size: object = UNREAD
        self.read_flip_x: object = UNREAD
        self.read_flip_y: object = UNREAD
        self.read_color: object = UNREAD
        self.read_offset: object = UNREAD
        self.read_frame_size: object = UNREAD
        self.read_shape: object = UNREAD
        self.shape: object = None  # `read_shape`, checked
        self.read_turn = 0.0
        self.read_angle = 0.0
        self.read_width = 0.0
        self.read_height = 0.0
        self.read_frame: i64 = 0
        self.read_mirrored = False

    def same_outline(self) -> bool:
        """Whether nothing has changed that decides which pixels `art` covers."""
        if self.size is not None and (
            self.size.width != self.read_width or self.size.height != self.read_height
        ):
            return False
        if self.rigid is not None and not (
            self.rigid.shape is self.read_shape and abs(self.rigid.angle - self.read_turn) <= 0.5
        ):
            return False
        # Compiled, `is None` is the one test of identity that counts no references.
        return (
            (self.sprite.image is None if self.read_image is None else self.sprite.image is self.read_image)
            and (self.sprite.area is None if self.read_area is None else self.sprite.area is self.read_area)
            and (self.sprite.size is None if self.read_size is None else self.sprite.size is self.read_size)
            and self.sprite.offset is self.read_offset
            and self.sprite.angle == self.read_angle
            and (self.playback is None or self.playback.animation.frame_size is self.read_frame_size)
        )

    def same_face(self, space: Space) -> bool:
        """Whether nothing else has changed that `art` was made from."""
        if self.playback is not None and (
            self.playback.frame(space.now - 1, space.tick_rate) != self.read_frame
            or self.playback.mirrored() != self.read_mirrored
        ):
            return False
        return (
            self.sprite.color is self.read_color
            and self.sprite.flip_x is self.read_flip_x
            and self.sprite.flip_y is self.read_flip_y
        )

    def blit(self) -> object:
        art, x, y = self.art, self.screen_x, self.screen_y
        assert art is not None
        if x < 0.0:
            x = min(x + art.slack_x, 0.0)
        if y < 0.0:
            y = min(y + art.slack_y, 0.0)
        return (art if self.flight is None else art.along(self.flight)).at(x, y)

    def shadow_blit(self) -> object:
        art = self.art
        assert art is not None
        shadow = art.shadow
        assert shadow is not None
        return shadow.at(self.screen_x - art.left + shadow.left, self.screen_y - art.top + shadow.top)

    def read_look(self, space: Space) -> Look:
        sprite, size, playback = self.sprite, self.size, self.playback
        self.art = None
        self.read_image = sprite.image
        self.read_area = _if_immutable(sprite.area)
        self.read_size = _if_immutable(sprite.size)
        self.read_offset = _if_immutable(sprite.offset)
        self.read_color = _if_immutable(sprite.color)
        self.read_flip_x = sprite.flip_x
        self.read_flip_y = sprite.flip_y
        self.read_angle = sprite.angle
        self.read_width = 0.0 if size is None else float(_checks.whole("AABB.width", size.width, 1))
        self.read_height = 0.0 if size is None else float(_checks.whole("AABB.height", size.height, 1))
        self._read_rigid()
        frame_size: Any = None
        self.read_frame = 0
        self.read_mirrored = False
        if playback is not None:
            frame_size = playback.animation.frame_size
            self.read_frame_size = _if_immutable(frame_size)
            self.read_frame = playback.frame(space.now - 1, space.tick_rate)
            self.read_mirrored = playback.mirrored()
        return Look(
            sprite,
            self.read_width,
            self.read_height,
            frame_size,
            self.read_frame,
            self.read_mirrored,
            shadowed=self.elevation is not None,
            flying=self.flight is not None,
            turn=self.read_turn,
            shape=self.shape,
        )

    def _read_rigid(self) -> None:
        rigid = self.rigid
        if rigid is None:
            self.read_turn, self.read_shape, self.shape = 0.0, UNREAD, None
            return
        self.read_turn = float(round(_checks.finite("Rigid.angle", rigid.angle)))
        if rigid.shape is not self.read_shape:
            self.shape = plain_shape(rigid.shape)
            self.read_shape = _if_immutable(rigid.shape)

    def locate(self, alpha: float) -> None:
        """Set `x` and `y` to the place at fraction `alpha` of the latest tick, raised by its elevation."""
        x = self.position.x
        y = self.position.y
        # Whether its position has been written since the tick.
        written = self.box is not None and (x != self.box.shown_x or y != self.box.shown_y)
        if self.jumped or written:
            self.x, self.y = x, y
        else:
            self.x = x - (x - self.last_x) * (1.0 - alpha)
            self.y = y - (y - self.last_y) * (1.0 - alpha)
        if self.elevation is not None:
            self.y -= self.elevation.height
            if not (self.jumped or written):
                self.y += (self.elevation.height - self.last_height) * (1.0 - alpha)


def _if_immutable(value: object) -> object:
    """A list, a `Rect` or a `Color` may be edited in place, so it is read anew on every frame."""
    return value if value is None or isinstance(value, (str, tuple)) else UNREAD
