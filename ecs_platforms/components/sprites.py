"""What to draw."""

import os
from dataclasses import dataclass, field
from typing import Any

from . import _checks
from ._notices import Watched

_NO_OFFSET: Any = (0.0, 0.0)  # shared, so that a frame has one object less to fetch for each sprite


@dataclass(slots=True, kw_only=True)
class Sprite(Watched):
    """An image, or a plain shape in `color`, drawn at the entity. Never a pygame object."""

    image: Any = None  # a file's path
    area: Any = None  # the (x, y, width, height) to take from the image; None for all of it
    size: Any = None  # the (width, height) to draw the image at; None for its own
    flip_x: Any = False
    flip_y: Any = False
    color: Any = "white"  # a name, "#rrggbb" or (red, green, blue[, alpha])
    z: float = 0.0  # greater is in front
    angle: float = 0.0  # degrees clockwise, about the picture's center
    offset: Any = (0.0, 0.0)  # world pixels to shift the picture by
    parallax: float = 1.0  # the share of the camera's scrolling that it follows
    visible: Any = True

    def __post_init__(self) -> None:
        self.image = plain_path(self.image)
        self.area = plain_area(self.area)
        self.size = plain_size(self.size)
        self.color = plain_color(self.color)
        self.z = _checks.finite("Sprite.z", self.z)
        self.angle = _checks.finite("Sprite.angle", self.angle)
        self.offset = plain_offset(self.offset)
        self.parallax = _checks.finite("Sprite.parallax", self.parallax)


@dataclass(slots=True)
class Clip(Watched):
    """Frames of a sheet, numbered from 0 in row order. Without `loop` it stays on the last."""

    frames: Any
    fps: float = 8.0
    loop: Any = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        if isinstance(self.frames, str) or not hasattr(self.frames, "__len__") or not len(self.frames):
            raise ValueError(f"Clip.frames must list one or more frame numbers, got {self.frames!r}")
        self.frames = tuple([_checks.whole("Clip.frames", frame, 0) for frame in self.frames])
        self.fps = _checks.positive("Clip.fps", self.fps)


@dataclass(slots=True)
class Animation(Watched):
    """Shows the `Sprite`'s image, a sheet, one frame at a time."""

    frame_size: Any  # (width, height)
    clips: Any  # each name's Clip
    playing: Any = field(default=None, kw_only=True)  # None: the Character's state, or else the first clip

    def __post_init__(self) -> None:
        self.frame_size = plain_frame_size(self.frame_size)
        clips = self.clips
        if not (hasattr(clips, "items") and clips and all(isinstance(one, Clip) for one in clips.values())):
            raise ValueError(f"Animation.clips must map one or more names to Clips, got {clips!r}")
        self.clips = {str(name): clip for name, clip in clips.items()}
        if self.playing is not None:
            self._clip(self.playing)

    def _clip(self, name: Any) -> Clip:
        clip: Clip | None = self.clips.get(name)
        if clip is None:
            raise ValueError(f"Animation.playing must be one of {', '.join(self.clips)}, got {name!r}")
        return clip


@dataclass(slots=True)
class Text(Watched):
    """Lines of text, with their top-left at the entity's `Position`."""

    text: Any  # shown as `str` gives it, so a score may stay a number
    size: float = field(default=8.0, kw_only=True)  # a letter's height, in world pixels
    color: Any = field(default="white", kw_only=True)
    z: float = field(default=0.0, kw_only=True)
    on_screen: Any = field(default=False, kw_only=True)  # placed from the view's top-left, over all else

    def __post_init__(self) -> None:
        self.size = _checks.positive("Text.size", self.size)
        self.color = plain_color(self.color, "Text.color")
        self.z = _checks.finite("Text.z", self.z)


def plain_path(image: Any) -> Any:
    if image is None or isinstance(image, str):
        return image
    if not hasattr(image, "__fspath__"):
        raise TypeError(
            f"Sprite.image must be the path of an image file, got a {type(image).__name__}: "
            "a sprite is plain data, and the renderer loads the file"
        )
    return os.fsdecode(image)


def plain_area(area: Any) -> Any:
    if area is None:
        return None
    if not _has_length(area, 4, 4):
        raise ValueError(f"Sprite.area must be (x, y, width, height), got {area!r}")
    return tuple([_checks.whole("Sprite.area", area[index], index // 2) for index in range(4)])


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


def plain_frame_size(size: Any) -> Any:
    width, height = _checks.pair("Animation.frame_size", size)
    return _checks.whole("Animation.frame_size", width, 1), _checks.whole("Animation.frame_size", height, 1)


def plain_color(color: Any, name: str = "Sprite.color") -> Any:
    """Return a string or a tuple. Only pygame knows the names, so those are checked when drawn."""
    if isinstance(color, str):
        return color
    if _has_length(color, 3, 4):
        channels = [_checks.number(name, channel) for channel in color]
        if all(0.0 <= channel <= 255.0 for channel in channels):
            return tuple([int(channel) for channel in channels])
    raise ValueError(
        f"{name} must be a name, '#rrggbb' or (red, green, blue[, alpha]) from 0 to 255, got {color!r}"
    )


def _has_length(value: Any, least: int, most: int) -> bool:
    return not isinstance(value, str) and hasattr(value, "__len__") and least <= len(value) <= most
