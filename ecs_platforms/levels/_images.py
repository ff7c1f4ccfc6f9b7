"""Finding a level's images and their sizes, without decoding them."""

import os
import warnings
from contextlib import suppress
from pathlib import Path

from ._values import label, locate

_OTHER_FORMATS = ("BMP", "GIF", "JPEG", "TGA", "WEBP")


class Images:
    """Looks for each image once, and gives its path from the level's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: dict[tuple[Path, str], str] = {}
        self._routes: dict[str, str] = {}

    def find(self, reference: str | None, folder: Path | None = None) -> str | None:
        """Follow a reference from a file in `folder`, by default the level's."""
        if not reference:
            return None
        key = folder or self._folder, reference
        if key not in self._paths:
            path = locate(*key)
            if not os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it takes any name)
                message = f"the image {label(path)} is missing: a placeholder stands in for it"
                warnings.warn(message, stacklevel=1)
            parent, name = os.path.split(path)
            if parent not in self._routes:
                self._routes[parent] = self._route(path.parent)
            self._paths[key] = self._routes[parent] + name
        return self._paths[key]

    def size(self, image: str) -> tuple[int, int] | None:
        """Read the size from an image's header, for files that do not record it."""
        from PIL import Image, PngImagePlugin  # slow to import, and seldom needed

        path = self._folder / image
        # Nothing is decoded here, so Pillow's warnings do not apply. Drawing a bad image gives ours.
        with (
            suppress(OSError, ValueError, Image.DecompressionBombError),
            warnings.catch_warnings(action="ignore"),
        ):
            if not path.is_file():
                return None
            # `Image.open` takes a PNG for a bomb at a size that a level's own limits allow.
            with suppress(SyntaxError), PngImagePlugin.PngImageFile(path) as png:
                return png.size
            with Image.open(path, formats=_OTHER_FORMATS) as other:
                return other.size
        return None

    def _route(self, folder: Path) -> str:
        """Return what goes before the name of an image in `folder`."""
        with suppress(OSError, ValueError):
            short = os.path.relpath(folder, self._folder).replace(os.sep, "/")
            if not folder.is_dir() or folder.samefile(self._folder / short):
                return "" if short == "." else f"{short}/"
        # It is on another drive, or past a link that ".." does not undo.
        return f"{folder.absolute().as_posix()}/"
