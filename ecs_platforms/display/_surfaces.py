"""Making surfaces, and keeping them, in bounded memory."""

import math
import sys
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from ._pygame import pygame

PLACEHOLDER_SIZE = 16
MAX_PIXELS = 1 << 26  # in one surface, and in one cache: 256 MB
MAX_KEPT = 4096  # entries in one cache
LONGEST_SCALED, LONGEST_TURNED = 65535, 32767  # pixels a side, beyond which pygame fails

T = TypeVar("T")


class Cache(Generic[T]):
    """Starts afresh when it is full. A color fade, for one, makes a new picture on every frame."""

    def __init__(self, count_pixels: Callable[[T], int]) -> None:
        self._count_pixels = count_pixels
        self._kept: dict[Hashable, T] = {}
        self._pixels = 0

    def fetch(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self._kept.get(key)
        if value is None:
            value = make()
            pixels = self._count_pixels(value)
            if len(self._kept) >= MAX_KEPT or self._pixels + pixels > MAX_PIXELS:
                self._kept, self._pixels = {}, 0
            self._kept[key] = value
            self._pixels += pixels
        return value


def pixels_in(surface: pygame.Surface) -> int:
    return surface.width * surface.height


def check_pixels(width: int, height: int, *, longest: float = math.inf) -> None:
    if width * height > MAX_PIXELS or max(width, height) > longest:
        raise ValueError(f"a picture of {width:,} by {height:,} pixels is too large to draw")


def transparent(width: int, height: int) -> pygame.Surface:
    check_pixels(width, height)
    return pygame.Surface((width, height), pygame.SRCALPHA, 32)


def used_area(image: pygame.Surface) -> pygame.Rect:
    """Return the box around all that shows on a surface from `transparent`. pygame's way is far slower."""
    from PIL import Image

    order = "RGBA" if sys.byteorder == "little" else "ARGB"  # only the alpha's place matters
    pixels: Any = image.get_buffer()
    box = Image.frombuffer("RGBA", image.size, pixels, "raw", order, 0, 1).getbbox()
    left, top, right, bottom = box or (0, 0, 0, 0)
    return pygame.Rect(left, top, right - left, bottom - top)


def scaled(image: pygame.Surface, width: int, height: int) -> pygame.Surface:
    """Enlarge with hard pixels, and shrink smoothly."""
    check_pixels(width, height, longest=LONGEST_SCALED)
    if width >= image.width and height >= image.height:
        return pygame.transform.scale(image, (width, height))
    small = pygame.transform.smoothscale(image, (width, height))
    if pygame.mask.from_surface(image, 254).count() == pixels_in(image):
        small.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MAX)  # the filter loses a little alpha
    return small


def turned(image: pygame.Surface, degrees: float) -> pygame.Surface:
    """Turn clockwise."""
    if not degrees:
        return image
    sin, cos = abs(math.sin(math.radians(degrees))), abs(math.cos(math.radians(degrees)))
    width, height = image.width * cos + image.height * sin, image.width * sin + image.height * cos
    check_pixels(round(width), round(height), longest=LONGEST_TURNED)
    return pygame.transform.rotate(image, -degrees)


def placeholder(width: int, height: int) -> pygame.Surface:
    checks = transparent(2, 2)
    checks.fill("magenta")
    checks.set_at((1, 0), "black")
    checks.set_at((0, 1), "black")
    return scaled(checks, width, height)


def covering(length: float) -> int:
    """Round up, so that neighbors overlap by a pixel rather than leave a seam."""
    return max(1, math.ceil(length - 1e-6))


def parse_color(color: str | tuple[int, ...], field: str) -> pygame.Color:
    try:
        return pygame.Color(color)
    except (TypeError, ValueError):
        raise ValueError(
            f"{field} must be one of pygame's color names, such as 'tomato', or '#rrggbb', got {color!r}"
        ) from None
