"""What the renderer remembers of each entity, and which entities a frame must look at."""

import math
from bisect import bisect_left
from typing import Any, Final, cast, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body, Kinematic
from ...components.items import Rigid, plain_shape
from ...components.motion import AABB, Attach, Position, Velocity
from ...components.sprites import Sprite, plain_color
from ...components.walking import Elevation
from ..collision.box import FAR, Box
from ..collision.space import Space
from ..collision.spatial_hash import Proxy, SpatialHash, pixel
from ..core.changes import Entry
from ..core.checks import named
from ..core.roster import Record, Watchlist
from .art import FACING_LEFT, TURNED, UPSIDE_DOWN, Art, Look, View, snapped
from .playback import Playback

_UNREAD: Final = object()
_FRAME_SLACK: Final = 256.0  # world pixels by which a frame's file may be larger than the one before
_FINE: Final = 1024.0  # parts of a pixel: coarser than the rounding errors of interpolation


@final
class Drawable(Record):
    """An entity with a position, and where it was a tick ago."""

    def __init__(self, entity: i64, position: Position, sprite: Sprite, shortlist: "Shortlist") -> None:
        self.entity = entity
        # What every frame reads comes first, so that it lies in as little memory as can be.
        self.position = position
        self.box: Box | None = None
        self.attach: Attach | None = None
        self.elevation: Elevation | None = None
        self.flight: Velocity | None = None  # a boid's
        self.art: Art | None = None
        self.settled = False  # `art` stays right, and the sprite need not be read, until the next notice
        self.jumped = True  # there is no earlier place to come from
        self.restless = False  # as the latest tick began
        self.listed = False  # on the shortlist
        self.y_sorted = False
        self.z = 0.0
        self.parallax = 1.0
        self.slack = 0.0  # world pixels beyond `art` that a turn or another frame may cover
        self.had_fraction = False  # in its box's `Position`, as the latest tick began
        self.last_x = position.x
        self.last_y = position.y
        self.x = position.x  # where `locate` put it
        self.y = position.y
        self.sprite = sprite
        self.size: AABB | None = None
        self.body: Body | None = None  # where one can be upside down
        self.kinematic: Kinematic | None = None
        self.playback: Playback | None = None
        self.rigid: Rigid | None = None
        self.carrier: Drawable | None = None  # what it was last seen to ride, or to be attached to
        self.last_height = 0.0
        self.painter: i64 = 0  # the number of the painter that made `art`
        # The values that `art` was made from. Comparing identities is all that a frame can afford.
        self.read_image: object = _UNREAD
        self.read_area: object = _UNREAD
        self.read_size: object = _UNREAD
        self.read_flip_x: object = _UNREAD
        self.read_flip_y: object = _UNREAD
        self.read_color: object = _UNREAD
        self.read_offset: object = _UNREAD
        self.read_frame_size: object = _UNREAD
        self.read_shape: object = _UNREAD
        self.shape: object = None  # `read_shape`, checked
        self.read_turn = 0.0
        self.read_angle = 0.0
        self.read_width = 0.0
        self.read_height = 0.0
        self.read_frame: object = None
        self.read_mirror: i64 = 0
        self.read_scale: object = _UNREAD
        self.read_tint: object = _UNREAD
        self.read_flash: object = None
        self.read_alpha = 1.0
        self.has_sprite = False
        self.entry: Entry | None = None
        self.proxy: Final = Proxy(self)
        self.shortlist: Final = shortlist

    def notice(self) -> None:
        self.settled = False
        if not (self.awake and self.listed):
            self.shortlist.recall(self)

    def is_restless(self) -> bool:
        return self.elevation is not None or self.entry is None or self.entry.is_restless()

    def is_still(self) -> bool:
        """Whether it covers the same pixels until further notice."""
        if self.sprite.parallax != 1.0 or self.is_restless() or not self.same_bounds():
            return False
        return self.jumped or not self.has_moved()

    def has_moved(self) -> bool:
        x, y = self.place()
        return x != self.last_x or y != self.last_y

    def place(self) -> tuple[float, float]:
        """A body or a platform is drawn on the whole pixel on which it collides."""
        box = self.box
        if box is not None and box.has_fraction():
            return box.written_pixel()
        return self.position.x, self.position.y

    def same_bounds(self) -> bool:
        """Whether nothing has changed that decides which pixels `art` covers."""
        size, rigid = self.size, self.rigid
        if size is not None and (size.width != self.read_width or size.height != self.read_height):
            return False
        if self.flips() != self.read_mirror & ~FACING_LEFT:
            return False
        if self.attach is not None and self.attach.angle != self.read_turn:
            return False
        if rigid is not None:
            same_angle = abs(rigid.angle - self.read_turn) <= 0.5
            if not same_angle or rigid.shape is not self.read_shape:
                return False
        # Compiled, `is None` is the one test of identity that counts no references.
        return (
            (self.sprite.image is None if self.read_image is None else self.sprite.image is self.read_image)
            and (self.sprite.area is None if self.read_area is None else self.sprite.area is self.read_area)
            and (self.sprite.size is None if self.read_size is None else self.sprite.size is self.read_size)
            and self.sprite.offset is self.read_offset
            and self.sprite.angle == self.read_angle
            and self.sprite.scale is self.read_scale
            and (self.playback is None or self.playback.animation.frame_size is self.read_frame_size)
        )

    def same_look(self, space: Space) -> bool:
        """Whether nothing else has changed that `art` was made from."""
        if self.playback is not None:
            if self.playback.frame() != self.read_frame:
                return False
        elif len(self.sprite._reel) > 0 and self.reel_frame(space) != self.read_frame:
            return False
        return (
            self.sprite.color is self.read_color
            and self.sprite.flip_x is self.read_flip_x
            and self.sprite.flip_y is self.read_flip_y
            and self.sprite.tint is self.read_tint
            and self.sprite.alpha == self.read_alpha
            and self.flash(space) is self.read_flash
            and self.mirror() == self.read_mirror
        )

    def gives_notice(self) -> bool:
        """Whether its look, which is as it was read, can change only by a write."""
        is_timed = len(self.sprite._flash) > 0 or len(self.sprite._reel) > 0
        return self.playback is None and self.rigid is None and not is_timed

    def reel_frame(self, space: Space) -> Any:
        """Return what a sprite that a level animates shows now."""
        return self.sprite._still(int(float(space.clock() - 1) * 1000.0 / space.tick_rate))

    def mirror(self) -> i64:
        """Its clip's frame must have been asked for."""
        mirrored = self.playback is not None and self.playback.is_mirrored
        return self.flips() | (FACING_LEFT if mirrored else i64(0))

    def flips(self) -> i64:
        """Return the ways of mirroring of which there is notice."""
        attach = self.attach
        if attach is not None:
            turned = TURNED if attach.facing < 0 else i64(0)
            return turned | (UPSIDE_DOWN if attach._upside_down else i64(0))
        return UPSIDE_DOWN if self.body is not None and self.body.upside_down else i64(0)

    def flash(self, space: Space) -> object:
        flash = self.sprite._flash
        return flash if len(flash) > 0 and flash[1] <= space.now - 1 < flash[2] else None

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
        self.read_scale = sprite.scale if isinstance(sprite.scale, (float, int, tuple)) else _UNREAD
        self.read_tint = _if_immutable(sprite.tint)
        self.read_alpha = sprite.alpha
        self.read_flash = self.flash(space)
        self.read_frame = None if playback is None else playback.frame()
        self.read_mirror = self.mirror()
        self.read_width = 0.0 if size is None else float(_checks.whole("AABB.width", size.width, 1))
        self.read_height = 0.0 if size is None else float(_checks.whole("AABB.height", size.height, 1))
        self._read_rigid()
        look = Look(sprite, self.read_mirror)
        look.width, look.height, look.shape = self.read_width, self.read_height, self.shape
        look.shadowed, look.flying = self.elevation is not None, self.flight is not None
        look.centered = self.attach is not None and bool(self.attach.turn)
        is_its_box = look.centered and look.image is None and look.size is None and playback is None
        look.exact_angle += 0.0 if is_its_box else self.read_turn
        if self.read_flash is not None:
            look.flash = plain_color(sprite._flash[0], "a flash's color")
        self.slack = 0.0
        if playback is not None:
            self.read_frame_size = _if_immutable(playback.animation.frame_size)
            look.show(self.read_frame, playback.animation.frame_size)
            if playback.character is not None or playback.facing is not None:
                self.slack = 2.0 * abs(float(look.offset[0])) * look.scale_x + 1.0
            if look.frame_size is None:
                self.slack += _FRAME_SLACK * max(look.scale_x, look.scale_y)
        elif len(sprite._reel) > 0:
            frame = self.reel_frame(space)
            self.read_frame = frame
            if frame is not None:
                look.show((frame[0], frame[1]), None)
        return look

    def _read_rigid(self) -> None:
        rigid = self.rigid
        if rigid is None:
            self.read_turn = 0.0 if self.attach is None else self.attach.angle
            self.read_shape, self.shape = _UNREAD, None
            return
        self.read_turn = float(round(_checks.finite("Rigid.angle", rigid.angle)))
        if rigid.shape is not self.read_shape:
            self.shape = plain_shape(rigid.shape)
            self.read_shape = _if_immutable(rigid.shape)

    def locate(self, alpha: float) -> None:
        """Set `x` and `y` to the place at fraction `alpha` of the latest tick, raised by its elevation."""
        x, y = self.place()
        # Whether its position has been written since the tick.
        written = self.box is not None and (x != self.box.synced_x or y != self.box.synced_y)
        if self.jumped or written:
            self.x, self.y = x, y
        else:
            self.x = x - (x - self.last_x) * (1.0 - alpha)
            self.y = y - (y - self.last_y) * (1.0 - alpha)
        if self.elevation is not None:
            self.y -= self.elevation.height
            if not (self.jumped or written):
                self.y += (self.elevation.height - self.last_height) * (1.0 - alpha)

    def ground_y(self, alpha: float) -> float:
        """Once located, return its `y` as it would be without an elevation."""
        if self.elevation is None:
            return self.y
        _, y = self.place()
        return y - (0.0 if self.jumped else (y - self.last_y) * (1.0 - alpha))

    def ride(self, carrier: "Drawable", alpha: float, zoom: float) -> None:
        """Once located, round its place as two parts, so that it stays on one pixel of its carrier."""
        carrier.locate(alpha)
        if self.jumped and self.attach is not None:  # it is new, or has changed sides, as its parent moves
            self.x += carrier.x - carrier.position.x
            self.y += carrier.ground_y(alpha) - carrier.position.y
        self.x = _beside(self.x, carrier.x, zoom)
        self.y = _beside(self.y, carrier.y, zoom)


@final
class Shortlist:
    """The sprites that a frame must look at: those near the view, and those that move.

    All others are put away in a spatial hash, until the view comes near them or they are written.
    """

    def __init__(self) -> None:
        self.sprites: list[Drawable] = []  # by z, then id
        self.moving: Final[Watchlist[Drawable]] = Watchlist()  # whose last place each tick must note
        self._away: Final = SpatialHash()
        self._region: Final = Proxy(Record(0))  # around the view: nothing in it is put away

    def recall(self, drawable: Drawable) -> None:
        self.moving.wake(drawable)
        if drawable.has_sprite and not drawable.listed:
            self._enlist(drawable)
            self.sprites.insert(self._place(drawable), drawable)

    def remove(self, drawable: Drawable) -> None:
        drawable.proxy.leave()
        if drawable.listed:
            drawable.listed = False
            self.sprites.pop(self._place(drawable))

    def recall_all(self) -> None:
        self._recall_within(-FAR * 8, -FAR * 8, FAR * 8, FAR * 8)
        self._region.right = self._region.left

    def look_at(self, view: View) -> None:
        left, top = pixel(float(view.left) / view.zoom) - 1, pixel(float(view.top) / view.zoom) - 1
        width, height = pixel(float(view.width) / view.zoom) + 3, pixel(float(view.height) / view.zoom) + 3
        region = self._region
        if not region.encloses(left, top, left + width, top + height):
            region.left, region.right = left - (width >> 2) - 1, left + width + (width >> 2) + 1
            region.top, region.bottom = top - (height >> 2) - 1, top + height + (height >> 2) + 1
            self._recall_within(region.left, region.top, region.right, region.bottom)

    def is_near(self, drawable: Drawable, art: Art, zoom: float) -> bool:
        left, top, right, bottom = _bounds(drawable, art, zoom)
        return self._region.meets(left, top, right, bottom)

    def put_away(self, idle: list[Drawable], zoom: float) -> None:
        if len(idle) == 0:
            return
        for drawable in idle:
            drawable.listed = False
            art = drawable.art
            if art is not None and drawable.sprite.visible:
                left, top, right, bottom = _bounds(drawable, art, zoom)
                self._away.put(drawable.proxy, left, top, right, bottom)
        self.sprites = [drawable for drawable in self.sprites if drawable.listed]

    def sort(self) -> None:
        try:
            for drawable in self.sprites:
                if drawable.sprite.z != drawable.z:
                    drawable.z = _checks.finite(named(drawable.entity, "Sprite.z"), drawable.sprite.z)
        finally:  # `_place` relies on the order, even after a bad value
            self.sprites.sort(key=_depth)

    def _recall_within(self, left: i64, top: i64, right: i64, bottom: i64) -> None:
        found: list[Proxy] = []
        self._away.collect(left, top, right, bottom, found)
        for proxy in found:
            drawable = cast(Drawable, proxy.owner)
            self._enlist(drawable)
            self.sprites.append(drawable)
        if len(found) > 0:
            self.sprites.sort(key=_depth)

    def _enlist(self, drawable: Drawable) -> None:
        drawable.proxy.leave()
        drawable.listed = True
        drawable.z = 0.0 if math.isnan(drawable.sprite.z) else drawable.sprite.z  # the next frame reports it

    def _place(self, drawable: Drawable) -> int:
        return bisect_left(self.sprites, _depth(drawable), key=_depth)


def _bounds(drawable: Drawable, art: Art, zoom: float) -> tuple[i64, i64, i64, i64]:
    """Return the world pixels that a sprite may cover, however it is rounded."""
    x, y = drawable.position.x + (art.left - 1.0) / zoom, drawable.position.y + (art.top - 1.0) / zoom
    slack = drawable.slack
    return (
        pixel(x - slack) - 1,
        pixel(y - slack) - 1,
        pixel(x + slack + (art.width + 2.0) / zoom) + 1,
        pixel(y + slack + (art.height + 2.0) / zoom) + 1,
    )


def _depth(drawable: Drawable) -> tuple[float, int]:
    return drawable.z, int(drawable.entity)


def _beside(place: float, base: float, zoom: float) -> float:
    return (snapped(base * zoom) + snapped(snapped((place - base) * _FINE) / _FINE * zoom)) / zoom


def _if_immutable(value: object) -> object:
    """A list, a `Rect` or a `Color` may be edited in place, so it is read anew on every frame."""
    return value if value is None or isinstance(value, (str, tuple)) else _UNREAD
