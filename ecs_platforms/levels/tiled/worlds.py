"""Tiled's .world files, which lay maps out side by side, and maps that stand alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from .._atlas import Atlas, Room
from .._errors import within
from .._images import Images
from .._limits import MAX_ROOMS, Allowance, Contents
from .._model import Layout
from .._values import MAX_FILE_BYTES, Record, label, locate, parse_json, read_text, whole
from .files import read_record
from .maps import layout_of, read_tiled, size_up

_REPEATED_GROUP = re.compile(r"(?<!\\)\)[*+{]")  # which can take for ever to fail


class LoneMap(Atlas):
    def __init__(self, path: Path) -> None:
        self._path = path
        self.rooms = [Room(path.name)]

    def choose(self, wanted: str | int | None) -> Room:
        if wanted not in (None, self._path.name):
            raise ValueError(
                f"level={wanted!r} chooses from a project or a world, but a Tiled map is one level"
            )
        return self.rooms[0]

    def read(self, room: Room) -> Layout:
        return read_tiled(self._path)

    def check_whole(self) -> None:
        """Reading its one map does that."""


class TiledWorld(Atlas):
    """Every map is parsed at once, because only a map knows its true size."""

    def __init__(self, path: Path) -> None:
        self._folder, self._images = path.parent, Images(path.parent)
        world = parse_json(read_text(path))
        if not isinstance(world, dict):
            raise ValueError("expected a Tiled world, which is a JSON object")
        count, places = Allowance(MAX_ROOMS, "rooms"), {}
        count.spend(len(world.get("maps") or ()))
        for entry in world.get("maps") or ():
            name = label(entry["fileName"]).replace("\\", "/")
            places[name] = whole("x", entry.get("x", 0)), whole("y", entry.get("y", 0))
        for name, place in _by_patterns(world.get("patterns") or [], self._folder):
            count.spend(name not in places)
            places.setdefault(name, place)
        if not places:
            raise ValueError("the world has no maps, and no file beside it fits its patterns")
        self._maps = self._read_maps({name: locate(self._folder, name) for name in places})
        self.rooms = [self._room(name, *place) for name, place in places.items()]

    def read(self, room: Room) -> Layout:
        path, record = self._maps[room.name]
        with within(f"map {room.name!r}"):
            layout = layout_of(record, path, self._images)
        neighbors = [other.name for other in self.neighbors(room)]
        return replace(layout, name=room.name, levels=self.names(), neighbors=neighbors)

    def check_whole(self) -> None:
        """Opening it has done that."""

    def _read_maps(self, paths: dict[str, Path]) -> dict[str, tuple[Path, Record]]:
        size, contents, maps = Allowance(MAX_FILE_BYTES, "bytes in all of a world's maps"), Contents(), {}
        for name, path in paths.items():
            with within(f"map {name!r}"):
                size.spend(path.stat().st_size)
        for name, path in paths.items():
            with within(f"map {name!r}"):
                maps[name] = path, read_record(path, "map")
                size_up(maps[name][1], contents)
        return maps

    def _room(self, name: str, x: int, y: int) -> Room:
        record, file = self._maps[name][1], PurePosixPath(name)
        with within(f"map {name!r}"):
            width, height = (
                whole(side, record[side], 0) * whole(f"tile{side}", record[f"tile{side}"], 1)
                for side in ("width", "height")
            )
        return Room(name, (file.name, file.stem), (x, y, width, height))


def _by_patterns(patterns: list[Record], folder: Path) -> Iterator[tuple[str, tuple[int, int]]]:
    """Yield the files whose names hold their column and row, in reading order."""
    names = sorted(path.name for path in folder.iterdir() if path.is_file()) if patterns else []
    Allowance(64, "patterns").spend(len(patterns))
    for pattern in patterns:
        with within(f"pattern {pattern['regexp']!r:.60}"):
            found = []
            for match in filter(None, map(_compiled(pattern["regexp"]).search, names)):
                x, y = (
                    whole(axis, text) * whole(f"multiplier{axis}", pattern.get(f"multiplier{axis}", 1))
                    + whole(f"offset{axis}", pattern.get(f"offset{axis}", 0))
                    for axis, text in zip("XY", match.groups(), strict=True)
                )
                found.append((y, x, match.string))
        yield from ((name, (x, y)) for y, x, name in sorted(found))


def _compiled(text: str) -> re.Pattern[str]:
    try:
        expression = re.compile(text)
    except re.error as error:
        raise ValueError(f"invalid regular expression ({error})") from None
    if expression.groups != 2:
        raise ValueError(f"it must capture two numbers, x and y, but has {expression.groups} groups")
    if _REPEATED_GROUP.search(text) or len(re.findall(r"[*+{]", text)) > 4:
        raise ValueError("it may have at most four repeats, and none of a whole group")
    return expression
