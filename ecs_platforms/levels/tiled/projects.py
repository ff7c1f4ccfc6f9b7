"""The classes of a Tiled project, whose defaults its maps leave out; and the paths in properties."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._errors import LevelError, within
from .._images import Images
from .._limits import MAX_COPIED, MAX_NESTING, Allowance
from .._model import Members, Properties
from .._values import Record, label, locate, parse_json, read_text
from .records import FilePath, labels_of, typed

_FOLDERS_UP = 4  # in which a map's project is looked for


class Project:
    """Completes properties as the editor shows them."""

    def __init__(self, map_folder: Path, images: Images) -> None:
        self._images = images
        self._copied = Allowance(MAX_COPIED, "properties copied from classes")
        self._folder, self._classes = _find_classes(map_folder)
        self._defaults: dict[str, dict[str, object]] = {}

    def names(self) -> list[str]:
        return list(self._classes)

    def labels(self, record: Record, folder: Path, use: str, tile: Any = None) -> dict[str, Any]:
        """Return the fields of a `Labeled` that a file in `folder` holds. `tile` is a tile object's."""
        labels = labels_of(record, "type" if use in ("object", "tile") else "class")
        own = self.rebased(labels["properties"], folder) if labels["properties"] else {}
        kind = labels["kind"]
        if kind in self._classes and use in self._classes[kind].get("useAs", (use,)):
            filled = self._filled(kind, own, 0) if own else self._of(kind, 0)
            if tile is not None and not tile.properties.keys().isdisjoint(filled):  # its values beat defaults
                filled = {key: one for key, one in filled.items() if key in own or key not in tile.properties}
            own = filled
        return labels | {"properties": own}

    def rebased(self, properties: Properties, folder: Path, depth: int = 0) -> dict[str, object]:
        """Lead each path from the level's folder, and fill in the members of classes."""
        return {name: self._value(value, folder, depth) for name, value in properties.items()}

    def _value(self, value: object, folder: Path, depth: int) -> object:
        if isinstance(value, FilePath):
            return self._images.path_to(locate(folder, value)) if value else ""
        if isinstance(value, list):
            return [self._value(item, folder, depth + 1) for item in value]
        if not isinstance(value, Members):
            return value
        members = self._members(value.kind)
        retyped = {
            name: _typed_as(members[name], one) if name in members and not value.has_types else one
            for name, one in value.items()
        }
        own = self.rebased(retyped, folder, depth + 1)
        result = Members(self._filled(value.kind, own, depth + 1) if members else own)
        result.kind, result.bare, result.has_types = value.kind, value.bare, True
        return result

    def _members(self, kind: str) -> dict[str, Record]:
        return {label(one["name"]): one for one in self._classes.get(kind, {}).get("members") or ()}

    def _of(self, kind: str, depth: int) -> dict[str, object]:
        if depth > MAX_NESTING:
            raise ValueError(f"the class {kind!r} holds itself, or is nested more than {MAX_NESTING} deep")
        if kind not in self._defaults:
            members = self._members(kind).items()
            stated = {name: _typed_as(member, member.get("value", "")) for name, member in members}
            self._defaults[kind] = self.rebased(stated, self._folder, depth + 1)
        return self._defaults[kind]

    def _filled(self, kind: str, own: Mapping[str, object], depth: int) -> dict[str, object]:
        defaults = self._of(kind, depth)
        self._copied.spend(_count(defaults.values(), self._copied.left))
        return {**defaults, **own}


def _count(values: Iterable[object], most: int) -> int:
    """Count members at any depth, as far as `most`: classes in classes can double at each step."""
    listed = list(values)
    for value in listed:  # grows as it goes
        if isinstance(value, dict) and len(listed) <= most:
            listed += value.values()
    return len(listed)


def _typed_as(member: Record, value: object) -> object:
    """JSON gives no types within a class's value, but the class does."""
    if isinstance(value, list) and not any(isinstance(item, dict) and "value" in item for item in value):
        return value
    if isinstance(value, Members) and value.kind:
        return value
    return typed(
        member.get("type"), value, class_name=member.get("propertyType") or member.get("propertytype")
    )


def _find_classes(map_folder: Path) -> tuple[Path, dict[str, Record]]:
    """Take the nearest project that is beside the map, or lists a folder that holds it."""
    here = map_folder.resolve()
    for folder in [here, *here.parents][:_FOLDERS_UP]:
        with suppress(OSError):
            for path in sorted(folder.glob("*.tiled-project")):
                try:
                    with within(path):
                        project = parse_json(read_text(path))
                        held = (locate(folder, one).resolve() for one in project.get("folders") or ["."])
                        if folder == here or any(map(here.is_relative_to, held)):
                            types = project.get("propertyTypes") or ()
                            return folder, {
                                label(one["name"]): one for one in types if one["type"] == "class"
                            }
                except LevelError as error:
                    warnings.warn(f"the defaults of classes are left out: {error}", stacklevel=1)
    return here, {}
