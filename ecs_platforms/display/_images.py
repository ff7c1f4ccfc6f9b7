"""Making surfaces, loading them from files, and keeping them in bounded memory."""

import math
import stat
import sys
import warnings
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from ..components.scenery import Picture
from ._pygame import pygame

PLACEHOLDER_SIZE = 16
MAX_PIXELS = 1 << 26  # in one surface, and in one cache: 256 MB
MAX_KEPT = 4096  # entries in one cache
LONGEST_SCALED, LONGEST_TURNED = 65535, 32767  # pixels a side, beyond which pygame fails
COMMON_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "TGA")

# The next level mostly has the same files, so it borrows them from the last.
_in_use: WeakValueDictionary[object, pygame.Surface] = WeakValueDictionary()

T = TypeVar("T")


class Cache(Generic[T]):
    """Drops what has been unused for longest. A color fade, for one, makes a new picture on every frame."""

    def __init__(self, count_pixels: Callable[[T], int], most: int = MAX_PIXELS) -> None:
        self._count_pixels, self._room = count_pixels, most
        self._kept: OrderedDict[Hashable, T] = OrderedDict()

    def fetch(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self._kept.get(key)
        if value is not None:
            self._kept.move_to_end(key)
            return value
        value = self._kept[key] = make()
        self._room -= self._count_pixels(value)
        while len(self._kept) > (1 if self._room < 0 else MAX_KEPT):
            self._room += self._count_pixels(self._kept.popitem(last=False)[1])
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


def parse_color(color: Any, field: str) -> pygame.Color:
    try:
        return pygame.Color(color)
    except (TypeError, ValueError):
        raise ValueError(
            f"{field} must be one of pygame's color names, such as 'tomato', or '#rrggbb', got {color!r}"
        ) from None


def draw_line(
    surface: pygame.Surface, color: str, start: Sequence[float], end: Sequence[float], width: int = 1
) -> None:
    """Clip it first, because pygame walks a line's whole length, on the surface or not."""
    if visible := pygame.FRect(surface.get_rect()).clipline(start, end):
        pygame.draw.line(surface, color, visible[0], visible[1], width)


class Images:
    """Reads each file once. It needs no display mode."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._files: dict[str, pygame.Surface | None] = {}
        self._warned: set[str] = set()
        self.unscaled = Cache(pixels_in)  # large pictures, flipped and so on, for every zoom

    def cut(self, path: str, area: Any) -> pygame.Surface | None:
        """Return an image or a part of it; or, after one warning for the file, None."""
        if path not in self._files:
            self._files[path] = self._load(path)
        image = self._files[path]
        if image is None or area is None:
            return image
        if image.get_rect().contains(area):
            return image.subsurface(area)
        if not image.get_rect().colliderect(area):
            self._warn(path, f"the area {area} is outside its {image.width} by {image.height} pixels")
            return None
        part = transparent(area[2], area[3])
        part.blit(image, (0, 0), area)
        return part

    def frame(
        self, path: str, sheet: pygame.Surface, size: tuple[int, int], number: int
    ) -> pygame.Surface | None:
        """Return a sheet's frame, counted in row order; or, after one warning for the file, None."""
        columns = sheet.width // size[0]
        count = columns * (sheet.height // size[1])
        if not 0 <= number < count:
            self._warn(path, f"it has {count} frames of {size[0]} by {size[1]}, so no frame {number}")
            return None
        row, column = divmod(number, columns)
        return sheet.subsurface((column * size[0], row * size[1]), size)

    def render(self, picture: Picture, size: tuple[int, int] | None) -> pygame.Surface:
        """Return a new image of a picture, at this size or else at the file's own."""
        if picture.fill is not None:
            plain = transparent(*size or (1, 1))
            plain.fill(picture.fill)
            return plain
        image = self.cut(picture.path, picture.area)
        if image is None:
            return placeholder(*size or (PLACEHOLDER_SIZE, PLACEHOLDER_SIZE))
        if picture.color_key is not None:
            keyed = pygame.mask.from_threshold(image, picture.color_key, (1, 1, 1, 255))
            image = keyed.to_surface(image.copy(), setcolor=(0, 0, 0, 0), unsetcolor=None)
        if picture.flip_diagonal:
            image = pygame.transform.flip(pygame.transform.rotate(image, 90), False, True)
        image = pygame.transform.flip(image, picture.flip_x, picture.flip_y)
        return scaled(image, *size) if size else image

    def _load(self, path: str) -> pygame.Surface | None:
        try:
            return _read(Path(self.folder or "", path))
        except FileNotFoundError:
            self._warn(path, "there is no such file")
        except (OSError, ValueError, pygame.error) as error:
            self._warn(path, str(error))
        return None

    def _warn(self, path: str, reason: str) -> None:
        if path not in self._warned:
            self._warned.add(path)
            file = Path(self.folder or "", path)
            warnings.warn(f"drawing a placeholder for the image {file}: {reason}", stacklevel=1)


def _read(file: Path) -> pygame.Surface:
    status = file.stat()
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
        raise ValueError("it is not a regular file")
    version = file.absolute(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    if (known := _in_use.get(version)) is not None:
        return known
    _check_header(file)
    loaded = pygame.image.load(file)
    image = transparent(*loaded.size)  # one pixel format, whatever the file's
    image.blit(loaded, (0, 0))
    _in_use[version] = image
    return image


def _check_header(file: Path) -> None:
    """A small file may unpack to gigabytes, and pygame tells an image's size only once it has."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=COMMON_FORMATS) as image:
            size = image.size
    except Image.DecompressionBombError:
        raise ValueError("it is too large to draw") from None
    except (OSError, ValueError):
        return  # pygame reads more formats, and says what is wrong with a broken file
    check_pixels(*size)
