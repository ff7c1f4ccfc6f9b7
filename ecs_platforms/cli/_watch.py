"""Noticing that a level was saved, and loading it again."""

import html
import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import click

from .. import AABB, Character, Position, World
from ..levels._options import CHOICES_FILE
from ..levels._values import locate, read_text
from ..levels.assembly.footing import Footing
from ._errors import Refusal

_DOCUMENTS = "tmx|tmj|tsx|tsj|tx|tj|json|xml|ldtkl"
_MENTION = re.compile(
    rf'"([^"\n]{{1,300}}\.(?:({_DOCUMENTS})|png|jpe?g|gif|bmp|webp|tga|ase|aseprite))"', re.IGNORECASE
)

T = TypeVar("T")
Stamps = dict[Path, tuple[int, int] | None]


class Watcher(Generic[T]):
    """Watches a level and the files that it mentions, whether or not they exist or can be parsed."""

    def __init__(self, path: Path, load: Callable[[], T]) -> None:
        self.problem = ""
        self._path, self._load = path, load
        self._loaded = self._seen = _stamps(_files_of(path))

    def poll(self) -> T | None:
        """Return the new level once its files have changed, have stopped changing, and can be used."""
        before, self._seen = self._seen, _stamps(set(self._seen))
        if self._seen != before or self._seen == self._loaded:
            return None
        self._loaded = self._seen = _stamps(_files_of(self._path))
        try:
            level = self._load()
        except Refusal as error:
            self.refuse(error.message)
            return None
        self.problem = ""
        return level

    def refuse(self, problem: str) -> None:
        self.problem = problem
        click.echo(f"Not reloaded: {problem}", err=True)


def keep_place(old: World, new: World) -> None:
    """Put the new world's player where the old one's is, if there is room."""
    [(_, (_, was))] = old.query(Character, Position)
    [(_, (_, place, box))] = new.query(Character, Position, AABB)
    size = int(box.width), int(box.height)
    if new.tiles is not None and Footing(new.tiles, size).has_room(round(was.x), round(was.y)):
        place.x, place.y = round(was.x), round(was.y)


def _files_of(level: Path) -> set[Path]:
    unread = [level]
    if level.suffix.lower() == ".ldtkl":
        unread.append(Path(f"{level.absolute().parent}.ldtk"))
    choices = unread[-1].parent / CHOICES_FILE
    if level.suffix.lower() == ".world":  # whose patterns mention no map by name
        unread += level.parent.glob("*.tm[xj]")
    found = {*unread, choices, *level.parent.glob("*.tiled-project")}
    while unread:
        path = unread.pop()
        with suppress(OSError, ValueError, RuntimeError):
            text = read_text(path)
            is_xml = text.lstrip().startswith("<")
            for written, is_document in set(_MENTION.findall(text)):
                name = html.unescape(written) if is_xml else json.loads(f'"{written}"', strict=False)
                name = re.sub(r"(?i)\.ase(prite)?$", ".png", name)
                if (file := locate(path.parent, name).resolve()) not in found:
                    found.add(file)
                    unread += [file] if is_document else []
    return found


def _stamps(files: set[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(files)
    for file in files:
        with suppress(OSError, ValueError):
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size
    return stamps
