"""What the renderer remembers of one entity: where it was, and what its picture was made from."""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body, Kinematic
from ...components.items import Rigid, plain_shape
from ...components.motion import AABB, Attach, Position, Velocity
from ...components.sprites import Sprite, plain_color
from ...components.walking import Elevation
from ..collision.box import Box
from ..collision.space import Space
from ..collision.spatial_hash import Proxy
from ..core.changes import Entry
from ..core.roster import Record
from .art import FACING_LEFT, TURNED, UPSIDE_DOWN, Art, Look, snapped
from .playback import Playback

UNREAD: Final = object()
FRAME_SLACK: Final = 256.0  # world pixels by which a frame's file may be larger than the one before
FINE: Final = 1024.0  # parts of a pixel: coarser than the rounding errors of interpolation


class Lists:
    """What a drawable tells when it gets notice."""

    def recall(self, drawable: "Drawable") -> None:
        raise NotImplementedError


@final
class Drawable(Record):
    """An entity with a position, and where it was a tick ago."""

    def __init__(self, entity: i64, position: Position, sprite: Sprite, lists: Lists) -> None:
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
        self.read_frame: object = None
        self.read_mirror: i64 = 0
        self.read_scale: object = UNREAD
        self.read_tint: object = UNREAD
        self.read_flash: object = None
        self.read_alpha = 1.0
        self.has_sprite = False
        self.entry: Entry | None = None
        self.proxy: Final = Proxy(self)
        self.lists: Final = lists

    def notice(self) -> None:
        self.settled = False
        if not (self.awake and self.listed):
            self.lists.recall(self)

    def is_restless(self) -> bool:
        return self.elevation is not None or self.entry is None or self.entry.is_restless()

    def is_still(self) -> bool:
        """Whether it covers the same pixels until further notice."""
        if self.sprite.parallax != 1.0 or self.is_restless() or not self.same_outline():
            return False
        return self.jumped or not self.has_moved()

    def has_moved(self) -> bool:
        x, y = self.place()
        return x != self.last_x or y != self.last_y

    def place(self) -> tuple[float, float]:
        """A body or a platform is drawn on the whole pixel on which it collides."""
        box = self.box
        return (
            box.written_pixel()
            if box is not None and box.has_fraction()
            else (self.position.x, self.position.y)
        )

    def same_outline(self) -> bool:
        """Whether nothing has changed that decides which pixels `art` covers."""
        if self.size is not None and (
            self.size.width != self.read_width or self.size.height != self.read_height
        ):
            return False
        if self.posture() != self.read_mirror & ~FACING_LEFT:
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
            and self.sprite.scale is self.read_scale
            and (self.playback is None or self.playback.animation.frame_size is self.read_frame_size)
        )

    def same_face(self, space: Space) -> bool:
        """Whether nothing else has changed that `art` was made from."""
        if self.playback is not None and self.playback.frame() != self.read_frame:
            return False
        if self.playback is None and len(self.sprite._reel) > 0 and self.still(space) != self.read_frame:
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

    def still(self, space: Space) -> Any:
        return self.sprite._still(int(float(space.now - 1) * 1000.0 / space.tick_rate))

    def mirror(self) -> i64:
        character = None if self.playback is None else self.playback.character
        return self.posture() | (FACING_LEFT if character is not None and character.facing < 0 else i64(0))

    def posture(self) -> i64:
        """Return the ways of mirroring of which there is notice."""
        attach = self.attach
        if attach is not None:
            return (TURNED if attach.facing < 0 else i64(0)) | (
                UPSIDE_DOWN if attach._upside_down else i64(0)
            )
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
        self.read_scale = sprite.scale if isinstance(sprite.scale, (float, int, tuple)) else UNREAD
        self.read_tint = _if_immutable(sprite.tint)
        self.read_alpha = sprite.alpha
        self.read_flash = self.flash(space)
        self.read_mirror = self.mirror()
        self.read_width = 0.0 if size is None else float(_checks.whole("AABB.width", size.width, 1))
        self.read_height = 0.0 if size is None else float(_checks.whole("AABB.height", size.height, 1))
        self._read_rigid()
        look = Look(sprite, self.read_mirror)
        look.width, look.height, look.shape = self.read_width, self.read_height, self.shape
        look.shadowed, look.flying = self.elevation is not None, self.flight is not None
        look.exact_angle += self.read_turn
        if self.read_flash is not None:
            look.flash = plain_color(sprite._flash[0], "a flash's color")
        self.slack = 0.0
        if playback is not None:
            self.read_frame_size = _if_immutable(playback.animation.frame_size)
            self.read_frame = playback.frame()
            look.show(self.read_frame, playback.animation.frame_size)
            if playback.character is not None:
                self.slack = 2.0 * abs(float(look.offset[0])) * look.scale_x + 1.0
            if look.frame_size is None:
                self.slack += FRAME_SLACK * max(look.scale_x, look.scale_y)
        elif len(sprite._reel) > 0:
            still = self.still(space)
            self.read_frame = still
            if still is not None:
                look.show((still[0], still[1]), None)
        return look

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
        if (
            self.jumped and self.attach is not None
        ):  # it is new, or has changed sides, while its parent moves on
            self.x += carrier.x - carrier.position.x
            self.y += carrier.ground_y(alpha) - carrier.position.y
        self.x = _beside(self.x, carrier.x, zoom)
        self.y = _beside(self.y, carrier.y, zoom)


def _beside(place: float, base: float, zoom: float) -> float:
    return (snapped(base * zoom) + snapped(snapped((place - base) * FINE) / FINE * zoom)) / zoom


def _if_immutable(value: object) -> object:
    """A list, a `Rect` or a `Color` may be edited in place, so it is read anew on every frame."""
    return value if value is None or isinstance(value, (str, tuple)) else UNREAD
