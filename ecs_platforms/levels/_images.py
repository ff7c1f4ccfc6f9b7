"""Finding a level's images and their sizes, without decoding them."""

import os
import warnings
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from ._files import use
from ._values import label, locate

_OTHER_FORMATS = ("BMP", "GIF", "JPEG", "TGA", "WEBP")
_ASEPRITE = (".aseprite", ".ase")
_ART_FOLDERS = (
    "tilesets",
    "tileset",
    "tiles",
    "images",
    "img",
    "graphics",
    "gfx",
    "sprites",
    "textures",
    "art",
)


def stray(reference: str, *folders: Path) -> Path | None:
    """Look for a file that has moved: by ever shorter ends of its path, and in the usual folders for art."""
    parts = [
        part
        for part in PureWindowsPath(reference).parts[-4:]
        if part != ".." and not PureWindowsPath(part).anchor
    ]
    ends = ["/".join(parts[start:]) for start in range(len(parts))]
    ends += [f"{art}/{name}" for name in parts[-1:] for art in _ART_FOLDERS]
    for folder in dict.fromkeys(folders):
        for end in (*ends, *(f"../{end}" for end in ends if "/" in end)):
            if _is_file(folder / end):
                return folder / end
    return None


def _is_file(path: Path) -> bool:
    return os.path.isfile(use(path))  # noqa: PTH113 (unlike Path's, it takes any name)


class Images:
    """Looks for each image once, and gives its path from the level's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lost: set[str] = set()  # the paths given for those that cannot be drawn
        self._paths: dict[tuple[Path, str], str] = {}
        self._routes: dict[Path, str] = {}
        self._sizes: dict[str, tuple[int, int] | None] = {}

    def find(self, reference: str | None, folder: Path | None = None) -> str | None:
        """Follow a reference from a file in `folder`, by default the level's."""
        if not reference:
            return None
        key = folder or self.folder, reference
        if key not in self._paths:
            self._paths[key] = self._follow(*key)
        return self._paths[key]

    def path_to(self, path: Path) -> str:
        if path.parent not in self._routes:
            self._routes[path.parent] = self._route(path.parent)
        return self._routes[path.parent] + path.name

    def _follow(self, folder: Path, reference: str) -> str:
        is_aseprite = reference.lower().endswith(_ASEPRITE)
        wanted = f"{reference.rpartition('.')[0]}.png" if is_aseprite else reference
        path = locate(folder, wanted)
        if found := path if _is_file(path) else stray(wanted, folder, self.folder):
            return self.path_to(found)
        message = f"the image {label(path)} is missing: a placeholder stands in for it"
        if is_aseprite:
            source = label(locate(folder, reference))
            command = f'aseprite -b "{source}" --save-as "{label(path)}"'
            message += f". Aseprite's own files are not read, so export it as a PNG: {command}"
        warnings.warn(message, stacklevel=1)
        self.lost.add(self.path_to(path))
        return self.path_to(path)

    def size(self, image: str) -> tuple[int, int] | None:
        """Read the size from an image's header."""
        if image not in self._sizes:
            self._sizes[image] = None if image in self.lost else self._read_size(image)
        return self._sizes[image]

    def _read_size(self, image: str) -> tuple[int, int] | None:
        from PIL import Image, PngImagePlugin  # slow to import, and seldom needed

        path = self.folder / image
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
            short = os.path.relpath(folder, self.folder).replace(os.sep, "/")
            if not folder.is_dir() or folder.samefile(self.folder / short):
                return "" if short == "." else f"{short}/"
        # It is on another drive, or past a link that ".." does not undo.
        return f"{folder.absolute().as_posix()}/"
