"""What to draw."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _checks
from ._notices import Watched, latest_inbox
from ._types import Color, FilePath, Loose
from .scenery import still_at

_NO_OFFSET: Any = (0.0, 0.0)  # shared, so that a frame has one object less to fetch for each sprite


@dataclass(slots=True, kw_only=True)
class Sprite(Watched):
    """An image, or a plain shape in `color`, drawn at the entity. Never a pygame object."""

    image: Loose[FilePath | None] = None  # a file's path
    # The (x, y, width, height) to take from the image; None for all of it.
    area: Loose[Sequence[float] | None] = None
    size: Loose[Sequence[float] | None] = None  # the (width, height) to draw the image at; None for its own
    flip_x: Loose[bool] = False
    flip_y: Loose[bool] = False
    color: Loose[Color] = "white"  # a name, "#rrggbb" or (red, green, blue[, alpha])
    z: float = 0.0  # greater is in front
    angle: float = 0.0  # degrees clockwise, about the picture's center
    offset: Loose[Sequence[float]] = (0.0, 0.0)  # world pixels to shift the picture by
    parallax: float = 1.0  # the share of the camera's scrolling that it follows
    visible: Loose[bool] = True
    tint: Loose[Color | None] = None  # a color to multiply the picture by
    alpha: float = 1.0  # from 0, unseen, to 1
    scale: Loose[float | Sequence[float]] = 1.0  # a factor, or one for each axis
    # Whether lower on the screen is in front; None: only in a top-down world.
    y_sort: Loose[bool | None] = None

    # (color, first tick, last tick).
    _flash: Any = field(default=(), init=False, repr=False, compare=False)
    # (image, area, stills): a level's tile plays its stills for as long as the sprite has that picture.
    _reel: Any = field(default=(), init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.image = plain_path(self.image)
        self.area = plain_area(self.area)
        self.size = plain_size(self.size)
        self.color = plain_color(self.color)
        self.z = _checks.finite("Sprite.z", self.z)
        self.angle = _checks.finite("Sprite.angle", self.angle)
        self.offset = plain_offset(self.offset)
        self.parallax = _checks.finite("Sprite.parallax", self.parallax)
        if self.tint is not None:
            self.tint = plain_color(self.tint, "Sprite.tint")
        self.alpha = plain_alpha(self.alpha)
        self.scale = plain_scale(self.scale)

    def flash(self, color: Loose[Color] = "white", seconds: float = 0.1) -> None:
        """Draw the picture's shape in one color for a moment of its world's time."""
        color, seconds = plain_color(color, "a flash's color"), _checks.amount("a flash's seconds", seconds)
        inbox = latest_inbox(self)
        if inbox is not None:
            self._flash = (color, inbox.tick, inbox.tick + seconds * inbox.tick_rate - 1e-9)

    def _animate(self, stills: Any) -> None:
        self._reel = (self.image, self.area, tuple(stills)) if stills else ()

    def _still(self, milliseconds: int) -> Any:
        """Return the (path, area, duration) that its tile shows then, or None."""
        reel = self._reel
        if len(reel) == 0 or reel[0] != self.image or reel[1] != self.area:
            return None
        return reel[2][still_at(reel[2], milliseconds)]

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        reel, flash = self._reel, self._flash
        _checks.sound(self, "_reel", type(reel) is tuple and (not reel or (len(reel) == 3 and bool(reel[2]))))
        for path, area, duration in reel[2] if reel else ():
            plain_path(path)
            plain_area(area)
            _checks.whole("Sprite._reel", duration, 0)
        _checks.sound(self, "_flash", type(flash) is tuple and len(flash) in (0, 3))
        for tick in flash[1:]:
            _checks.finite("Sprite._flash", tick)


@dataclass(slots=True)
class Tint(Watched):
    """Multiplies the whole view by a color, except where a `Light` shines."""

    color: Loose[Color] = "#2c3468"
    strength: float = 1.0  # from 0, which changes nothing, to 1
    lights: Loose[bool] = field(default=True, kw_only=True)  # whether they shine through it
    z: float = field(default=1000.0, kw_only=True)  # what has a greater one is not tinted

    def __post_init__(self) -> None:
        self.color = plain_color(self.color, "Tint.color")
        self.strength = _checks.share("Tint.strength", self.strength)
        self.z = _checks.finite("Tint.z", self.z)


@dataclass(slots=True)
class Light(Watched):
    """A round glow about the entity's center, which shines through a `Tint`."""

    radius: float = 48.0
    color: Loose[Color] = "#ffe2b0"

    def __post_init__(self) -> None:
        self.radius = _checks.amount("Light.radius", self.radius)
        self.color = plain_color(self.color, "Light.color")


def plain_font(font: Any) -> Any:
    if font is None or isinstance(font, str):
        return font
    if not is_path(font):
        kind = type(font).__name__
        raise TypeError(f"font must be the path of a font file or the name of a font, got a {kind}")
    return os.fsdecode(font)


def plain_path(image: Any, name: str = "Sprite.image") -> Any:
    if image is None or isinstance(image, str):
        return image
    if not is_path(image):
        raise TypeError(
            f"{name} must be the path of an image file, got a {type(image).__name__}: "
            "a component is plain data, and the renderer loads the file"
        )
    return os.fsdecode(image)


def plain_area(area: Any, name: str = "Sprite.area") -> Any:
    if area is None:
        return None
    if not has_length(area, 4, 4):
        raise ValueError(f"{name} must be (x, y, width, height), got {area!r}")
    return tuple([_checks.whole(name, area[index], index // 2) for index in range(4)])


def plain_size(size: Any) -> Any:
    if size is None:
        return None
    width, height = _checks.pair("Sprite.size", size)
    return _checks.positive("Sprite.size", width), _checks.positive("Sprite.size", height)


def plain_offset(offset: Any) -> Any:
    x, y = _checks.pair("Sprite.offset", offset)
    if x == 0 and y == 0:
        return _NO_OFFSET
    return _checks.coordinate("Sprite.offset", x), _checks.coordinate("Sprite.offset", y)


def plain_scale(scale: Any) -> Any:
    """Return a number, or a pair of them."""
    if not hasattr(scale, "__len__"):
        return _checks.amount("Sprite.scale", scale)
    across, down = _checks.pair("Sprite.scale", scale)
    return _checks.amount("Sprite.scale", across), _checks.amount("Sprite.scale", down)


def plain_alpha(alpha: Any) -> float:
    result = _checks.number("Sprite.alpha", alpha)
    if not 0.0 <= result <= 1.0:
        raise ValueError(f"Sprite.alpha must be from 0 (unseen) to 1 (opaque), got {alpha!r}")
    return result


def plain_color(color: Any, name: str = "Sprite.color") -> Any:
    """Return a string or a tuple. Only pygame knows the names, so those are checked when drawn."""
    if isinstance(color, str):
        return color
    if has_length(color, 3, 4):
        channels = [_checks.number(name, channel) for channel in color]
        if all(0.0 <= channel <= 255.0 for channel in channels):
            return tuple([int(channel) for channel in channels])
    raise ValueError(
        f"{name} must be a name, '#rrggbb' or (red, green, blue[, alpha]) from 0 to 255, got {color!r}"
    )


def channels_of(color: str) -> tuple[int, ...] | None:
    """Return the numbers of a color, if it takes no pygame to know them."""
    digits = {"white": "#ffffff", "black": "#000000"}.get(color, color)
    return tuple(bytes.fromhex(digits[1:])) if re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", digits) else None


def has_length(value: Any, least: int, most: int) -> bool:
    return not isinstance(value, str) and hasattr(value, "__len__") and least <= len(value) <= most


def is_path(value: Any) -> bool:
    return isinstance(value, str) or hasattr(value, "__fspath__")
