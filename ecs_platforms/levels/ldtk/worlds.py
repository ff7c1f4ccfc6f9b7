"""An LDtk project as a whole: its file, its levels, and how they are laid out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .._atlas import Atlas, Room
from .._errors import LevelError, within
from .._images import Images
from .._limits import MAX_ROOMS, Allowance, Contents
from .._model import Labeled, Layout
from .._values import MAX_FILE_BYTES, Record, decode, locate, parse_json, read_file, whole
from ..roles.words import is_spawn
from .projects import layout_of, size_up

_MOST_ASKED = 2  # neighbors, since each may be a file to read


class _Latest:
    """The project that was read last, so that loading its levels one by one parses it once."""

    kept: tuple[bytes, Record] | None = None


def read_project(path: Path) -> Record | None:
    """Return None for another editor's file. In a .json file, two keys tell that it is a project."""
    if path.suffix.lower() not in (".ldtk", ".json"):
        return None
    data, kept = read_file(path), _Latest.kept
    if kept is not None and kept[0] == data:  # a file's times are too coarse to go by
        return kept[1]
    text = decode(data)
    if path.suffix.lower() == ".json" and not ('"jsonVersion"' in text and '"defs"' in text):
        return None
    project = _parse(text)
    if "defs" not in project:
        raise ValueError("expected an LDtk project, which has 'defs'")
    _Latest.kept = data, project
    return project


def open_ldtk(path: Path) -> "LdtkProject | None":
    if path.suffix.lower() != ".ldtkl":
        project = read_project(path)
        return None if project is None else LdtkProject(project, path.parent)
    folder = path.absolute().parent  # separate level files lie in a folder that is named after their project
    for suffix in (".ldtk", ".json"):
        if (file := locate(folder.parent, folder.name + suffix)).is_file() and (
            project := read_project(file)
        ):
            return LdtkProject(project, file.parent, str(_parse(decode(read_file(path)))["iid"]))
    raise ValueError(f"a level file needs its project, {folder.name}.ldtk, beside its folder")


class LdtkProject(Atlas):
    def __init__(self, project: Record, folder: Path, default: str | None = None) -> None:
        self._project, self._folder, self._default = project, folder, default
        self._images = Images(folder)
        worlds = project.get("worlds") or []
        found = list(_rooms(project, "", None))
        for index, world in enumerate(worlds):
            found += _rooms(world, f"{world['identifier']}/" if len(worlds) > 1 else "", index)
        if not found:
            raise ValueError("the project has no levels")
        self.rooms = [room for room, _ in found]
        self._levels = dict(found)

    def first(self) -> Room:
        """A project often begins with a level that was never drawn, or is only a menu."""
        if self._default is not None:
            return self.choose(self._default)
        return next((room for room in self.rooms[:MAX_ROOMS] if self._is_drawn(room)), self.rooms[0])

    def with_start(self) -> Room | None:
        return next((room for room in self.rooms if self._has_start(room)), None)

    def read(self, room: Room) -> Layout:
        with within(f"level {room.name!r}"):
            layout = layout_of(self._project, self._level(room), self._images)
        near = self.neighbors(room)
        return replace(
            layout,
            name=room.name,
            levels=self.names(),
            neighbors=[other.name for other in near],
            among_stages=all(map(self._has_start, [room, *near[:_MOST_ASKED]])),
        )

    def check_whole(self) -> None:
        Allowance(MAX_ROOMS, "rooms").spend(len(self.rooms))
        size, contents = Allowance(MAX_FILE_BYTES, "bytes in all of a world's levels"), Contents()
        for room in self.rooms:
            with within(f"level {room.name!r}"):
                if file := self._own_file(room):
                    size.spend(file.stat().st_size)
        for room in self.rooms:
            with within(f"level {room.name!r}"):
                size_up(self._project, self._level(room), contents)

    def _has_start(self, room: Room) -> bool:
        try:
            with within(room.name):
                layers = self._level(room)["layerInstances"]
                names = {
                    one["__identifier"] for layer in layers for one in layer.get("entityInstances") or ()
                }
        except LevelError:  # which reading that room reports
            return False
        return any(is_spawn(Labeled(kind=str(name))) for name in names)

    def _is_drawn(self, room: Room) -> bool:
        with within(f"level {room.name!r}"):
            layers = self._level(room)["layerInstances"]
            if not isinstance(layers, list):
                return True  # and reading it says what is wrong
            grids = [layer for layer in layers if layer["__type"] == "IntGrid"]
            filled = any(any(layer.get("intGridCsv") or layer.get("intGrid") or ()) for layer in grids)
            return filled or any(layer.get("gridTiles") for layer in layers)

    def _own_file(self, room: Room) -> Path | None:
        level = self._levels[room]
        is_apart = level.get("layerInstances") is None and level.get("externalRelPath")
        return locate(self._folder, level["externalRelPath"]) if is_apart else None

    def _level(self, room: Room) -> Record:
        if file := self._own_file(room):
            with within(self._levels[room]["externalRelPath"]):
                level = _parse(decode(read_file(file)))
                self._levels[room] = {**level, "layerInstances": level["layerInstances"] or []}
        return self._levels[room]


def _rooms(world: Record, prefix: str, index: int | None) -> Iterator[tuple[Room, Record]]:
    """In a linear layout the file gives no places: each level follows the one before."""
    layout, reached = world.get("worldLayout"), 0
    for level in world.get("levels") or ():
        name, box = str(level["identifier"]), None
        size = level.get("pxWid"), level.get("pxHei")
        if layout in ("LinearHorizontal", "LinearVertical") or "worldX" in level:
            with within(f"level {prefix + name!r}"):
                width, height = whole("pxWid", size[0], 1), whole("pxHei", size[1], 1)
                if layout == "LinearHorizontal":
                    box, reached = (reached, 0, width, height), reached + width
                elif layout == "LinearVertical":
                    box, reached = (0, reached, width, height), reached + height
                else:
                    box = whole("worldX", level["worldX"]), whole("worldY", level["worldY"]), width, height
        aliases = name, str(level.get("iid") or name)
        yield Room(prefix + name, aliases, box, (index, level.get("worldDepth") or 0)), level


def _parse(text: str) -> Record:
    if not text.strip():
        raise ValueError("the file is empty")
    record = parse_json(text)
    if not isinstance(record, dict):
        raise ValueError("expected a JSON object")
    return record
