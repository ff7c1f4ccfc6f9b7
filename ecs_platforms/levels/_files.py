"""Finding and reading a level's files. Images are only measured, and never decoded."""

import json
import os
import stat
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path, PureWindowsPath

from ._values import MAX_ELEMENTS, MAX_FILE_BYTES, MAX_JSON_VALUES, Record, printable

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

_used: ContextVar[set[Path] | None] = ContextVar("used", default=None)


@contextmanager
def files_used() -> Iterator[set[Path]]:
    """Yield a set that gains each file that is read or looked for inside, whether loading fails or not."""
    paths: set[Path] = set()
    token = _used.set(paths)
    try:
        yield paths
    finally:
        _used.reset(token)


def use(path: Path) -> Path:
    """Note that the level depends on a file, which need not exist."""
    if (paths := _used.get()) is not None:
        paths.add(path)
    return path


def read_bytes(path: Path) -> bytes:
    status = use(path).stat()
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
        raise ValueError("not a regular file")
    if status.st_size > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    with path.open("rb") as file:
        return file.read(status.st_size)


def parse_json(data: bytes) -> Record:
    if not data or data.isspace():
        raise ValueError("the file is empty")
    check_element_count(data.count(b"{") + data.count(b"["))
    if data.count(b",") > MAX_JSON_VALUES:
        raise ValueError(f"more values than the limit of {MAX_JSON_VALUES:,}")
    try:
        record = json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: invalid JSON ({error.msg})") from None
    if not isinstance(record, dict):
        raise ValueError("expected a JSON object")
    return record


def check_element_count(count: int) -> None:
    if count > MAX_ELEMENTS:
        raise ValueError(f"more elements than the limit of {MAX_ELEMENTS:,}")


def locate(folder: Path, reference: str) -> Path:
    """Follow a path as its author's system would, whatever its slashes, letter case and form of accents."""
    if os.path.lexists(path := folder / reference.replace("\\", "/")):
        return path
    written, path = PureWindowsPath(reference), folder
    for part in Path(reference.replace("\\", "/")).parts:
        if not os.path.lexists(path / part):
            with suppress(OSError, ValueError):
                wanted = _folded(part)
                part = min((one.name for one in path.iterdir() if _folded(one.name) == wanted), default=part)
        path /= part
    if written.anchor and written.name and not os.path.lexists(path):  # a place on the author's computer
        beside = locate(folder, written.name) if not PureWindowsPath(written.name).anchor else path
        return beside if os.path.lexists(beside) else path
    return path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def find_moved(reference: str, *folders: Path) -> Path | None:
    """Look for a file that has moved: by ever shorter ends of its path, and in the usual folders for art."""
    last = PureWindowsPath(reference).parts[-4:]
    parts = [part for part in last if part != ".." and not PureWindowsPath(part).anchor]
    ends = ["/".join(parts[start:]) for start in range(len(parts))]
    ends += [f"{art}/{name}" for name in parts[-1:] for art in _ART_FOLDERS]
    ends += [f"../{end}" for end in ends if "/" in end]
    return next(filter(_is_file, (folder / end for folder in dict.fromkeys(folders) for end in ends)), None)


def _is_file(path: Path) -> bool:
    return os.path.isfile(use(path))  # noqa: PTH113 (unlike Path's, it takes any name)


class ImageFinder:
    """Looks for each image once, and gives its path from the level's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.missing: set[str] = set()  # the paths given for those that cannot be drawn
        self._paths: dict[tuple[Path, str], str] = {}
        self._prefixes: dict[Path, str] = {}
        self._sizes: dict[str, tuple[int, int] | None] = {}

    def find(self, reference: str | None, folder: Path) -> str | None:
        """Follow a reference from a file in `folder`."""
        if not reference:
            return None
        if (folder, reference) not in self._paths:
            self._paths[folder, reference] = self._follow(folder, reference)
        return self._paths[folder, reference]

    def path_to(self, path: Path) -> str:
        if path.parent not in self._prefixes:
            self._prefixes[path.parent] = self._prefix(path.parent)
        return self._prefixes[path.parent] + path.name

    def size(self, image: str) -> tuple[int, int] | None:
        """Read the size from an image's header."""
        if image not in self._sizes:
            self._sizes[image] = None if image in self.missing else _read_size(self.folder / image)
        return self._sizes[image]

    def _follow(self, folder: Path, reference: str) -> str:
        is_aseprite = reference.lower().endswith(_ASEPRITE)
        wanted = f"{reference.rpartition('.')[0]}.png" if is_aseprite else reference
        path = locate(folder, wanted)
        if found := path if _is_file(path) else find_moved(wanted, folder, self.folder):
            return self.path_to(found)
        message = f"the image {printable(path)} is missing: a placeholder stands in for it"
        if is_aseprite:
            command = f'aseprite -b "{printable(locate(folder, reference))}" --save-as "{printable(path)}"'
            message += f". Aseprite's own files are not read, so export it as a PNG: {command}"
        warnings.warn(message, stacklevel=1)
        self.missing.add(self.path_to(path))
        return self.path_to(path)

    def _prefix(self, folder: Path) -> str:
        """Return what goes before the name of an image in `folder`."""
        with suppress(OSError, ValueError):
            short = os.path.relpath(folder, self.folder).replace(os.sep, "/")
            if not folder.is_dir() or folder.samefile(self.folder / short):
                return "" if short == "." else f"{short}/"
        # It is on another drive, or past a link that ".." does not undo.
        return f"{folder.absolute().as_posix()}/"


def _read_size(path: Path) -> tuple[int, int] | None:
    from PIL import Image, PngImagePlugin  # slow to import, and seldom needed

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
