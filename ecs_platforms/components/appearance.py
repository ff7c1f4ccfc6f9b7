"""What to draw."""

from dataclasses import dataclass
from typing import Any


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
