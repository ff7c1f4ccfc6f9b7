"""Loading image files, and cutting pictures from them."""

import stat
import warnings
from pathlib import Path
from weakref import WeakValueDictionary

from ..components.scenery import Picture
from ._pygame import pygame
from ._surfaces import PLACEHOLDER_SIZE, check_pixels, placeholder, scaled, transparent

COMMON_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "TGA")

# The next level mostly has the same files, so it borrows them from the last.
_in_use: WeakValueDictionary[object, pygame.Surface] = WeakValueDictionary()


class Images:
    """Reads each file once. It needs no display mode."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._files: dict[str, pygame.Surface | None] = {}
        self._warned: set[str] = set()

    def cut(self, path: str, area: tuple[int, int, int, int] | None) -> pygame.Surface | None:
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
        columns, rows = sheet.width // size[0], sheet.height // size[1]
        if not 0 <= number < columns * rows:
            self._warn(
                path, f"it has {columns * rows} frames of {size[0]} by {size[1]}, so no frame {number}"
            )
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
