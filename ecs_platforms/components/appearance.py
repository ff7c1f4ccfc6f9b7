"""What to draw."""

import os
from dataclasses import dataclass
from typing import Any

from . import _checks


@dataclass(slots=True, kw_only=True)
class Sprite:
    """An image, or a plain shape in `color`, drawn at the entity. Never a pygame object."""

    image: Any = None  # a file's path
    area: Any = None  # the (x, y, width, height) to take from the image; None for all of it
    size: Any = None  # the (width, height) to draw the image at; None for its own
    flip_x: Any = False
    flip_y: Any = False
    color: Any = "white"  # a name, "#rrggbb" or (red, green, blue[, alpha])
    z: float = 0.0  # greater is in front

    def __post_init__(self) -> None:
        self.image = plain_path(self.image)
        self.area = plain_area(self.area)
        self.size = plain_size(self.size)
        self.color = plain_color(self.color)
        self.z = _checks.finite("Sprite.z", self.z)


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


def plain_color(color: Any) -> Any:
    """Return a string or a tuple. Only pygame knows the names, so those are checked when drawn."""
    if isinstance(color, str):
        return color
    if _has_length(color, 3, 4):
        channels = [_checks.number("Sprite.color", channel) for channel in color]
        if all(0.0 <= channel <= 255.0 for channel in channels):
            return tuple([int(channel) for channel in channels])
    raise ValueError(
        f"Sprite.color must be a name, '#rrggbb' or (red, green, blue[, alpha]) from 0 to 255, got {color!r}"
    )


def _has_length(value: Any, least: int, most: int) -> bool:
    return not isinstance(value, str) and hasattr(value, "__len__") and least <= len(value) <= most
