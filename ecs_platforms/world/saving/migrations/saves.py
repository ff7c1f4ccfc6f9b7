"""Saves of versions 1 and 2, turned into version 3."""

import base64
import itertools
import struct
from collections.abc import Iterable
from typing import Any

from ...._engine.collision.box_states import HIDDEN
from ...._engine.state.forms import form_of
from ...._engine.state.rows import atom_data
from ..classes import ClassMismatch, ClassRegistry
from ..content import Content, reader_of

# Version 1's checksum

# The order in which version 1 wrote keys, in saves and in recordings.
_FIRST_ORDER = (
    *("level", "options", "player", "start", "ticks", "tick", "tick_rate", "gravity", "next_id", "random"),
    *("words", "gaussian", "tiles", "size", "tile_size", "origin", "palette", "runs", "entities", "id"),
    *("components", "box", "events", "is", "class", "value", "maxlen", *HIDDEN),
)


def as_first_written(registry: ClassRegistry, data: Any, order: Iterable[str] = _FIRST_ORDER) -> Any:
    """Undo a tool's sorting of the keys, on whose order the checksum of version 1 depends."""
    if isinstance(data, list):
        return [as_first_written(registry, item) for item in data]
    if not isinstance(data, dict):
        return data
    inner = {}
    if order is _FIRST_ORDER and data.get("is") == "object":
        try:
            inner["value"] = form_of(registry.find(data)).fields
        except ClassMismatch:
            inner["value"] = []
        if data["class"] == "ecs.Walk":
            own = [f"_{name}" for part in ("_route", "_plan", "_crowd") for name in WALK_FIELDS[part]]
            inner["value"] = [*inner["value"], *own]
    keys = {**dict.fromkeys(key for key in order if key in data), **data}
    return {key: as_first_written(registry, data[key], inner.get(key, _FIRST_ORDER)) for key in keys}


# Saves, in which each value stood in full wherever it was held

_PYTHON = {
    **{"decimal": "Decimal", "fraction": "Fraction", "path": "Path"},
    **{"posix path": "PurePosixPath", "windows path": "PureWindowsPath"},
}
ADDED = {"upside_down": False, "belt_y": 0.0}  # to a box, since version 1
# A Walk had the fields of all three kinds of progress itself, each with a "_" before it.
WALK_FIELDS: dict[str, tuple[str, ...]] = {
    "_route": ("given", "planned", "cells", "next", "open", "from_x", "from_y", "along", "x", "y"),
    "_crowd": (
        *("stance", "guide", "span", "seen", "rank", "left", "best"),
        *("hope", "idle", "shut", "waited", "met", "demoted"),
    ),
    "_plan": ("planned", "cells", "next", "moves", "origin", "lead", "steps", "tiles", "given_up"),
}
RENAMED = {"planned": "goal", "hope": "progressed", "shut": "enclosed", "met": "opposed"}
_DEEPEST = 300  # more than any release could save


def migrated_save(content: Content, registry: ClassRegistry) -> Content:
    table, tiles = _Table(registry, content), content["tiles"]
    entities = [table.entity(record) for record in sorted(content["entities"], key=lambda one: one["id"])]
    *words, place = content["random"]["words"]
    generator = {"class": "python.Random", "names": ["gauss_next"]}
    words_data = atom_data(struct.pack("<625I", place, *words))
    if tiles is not None:
        palette = _Table(registry, content)
        tiles = {**tiles, "palette": [palette.item(tile) for tile in tiles["palette"]], **palette.content}
    return {
        **{key: content[key] for key in ("tick", "tick_rate", "gravity", "next_id")},
        "top_down": content.get("top_down", False),
        "random": table.add(generator, [content["random"]["gaussian"], words_data]),
        "box": [*HIDDEN, "unsettled"],
        "entities": entities,
        "events": [table.item(event) for event in content["events"]],
        "undelivered": [],
        "handlers": [],
        "tiles": tiles,
        **table.content,
    }


class _Table:
    def __init__(self, registry: ClassRegistry, old: Content) -> None:
        self.content: Content = {"classes": [], "rows": []}
        self._registry = registry
        self._classes: dict[str, int] = {}
        self._old = {record["id"]: record["components"] for record in old["entities"]}
        shared = old.get("shared", ())
        self._firsts = {(entity, index): (first, place) for entity, index, first, place in shared}
        self._components: dict[tuple[int, int], Any] = {}

    def entity(self, record: Content) -> list[Any]:
        components, box = [], None
        for index, data in enumerate(record["components"]):
            item = self._component(record["id"], index, 0)
            if not isinstance(item, list):  # a bare number or text
                item = self.add({"class": f"python.{type(self._live(item)).__name__}", "names": []}, [item])
            aliased = isinstance(data, dict) and data["is"] == "alias"
            components.append({"is": item, "as": self._class(_entry(data))} if aliased else item)
        if "box" in record:
            hidden = {**ADDED, **record["box"], "presses": self._live(self.item(record["box"]["presses"]))}
            is_body = "ecs.Body" in [
                one.get("class") for one in record["components"] if isinstance(one, dict)
            ]
            box = [*(hidden[name] for name in HIDDEN), is_body and bool(record.get("unsettled", True))]
        return [record["id"], box, *components]

    def _component(self, entity: int, index: int, depth: int) -> Any:
        home = self._firsts.get((entity, index), (entity, index))
        if home not in self._components:
            data = self._old[home[0]][home[1]]
            aliased = isinstance(data, dict) and data["is"] == "alias"
            self._components[home] = self.item(data["value"] if aliased else data, depth)
        return self._components[home]

    def item(self, data: Any, depth: int = 0) -> Any:
        if type(data) not in (list, dict):
            return data
        if depth > _DEEPEST:
            raise ValueError("a value is nested too deep")
        data = {"is": "list", "value": data} if type(data) is list else data
        tag, value = data["is"], data["value"]
        if tag in ("float", "int"):
            return {tag: value}
        if tag == "bytes":
            return atom_data(bytes.fromhex(value))
        if tag == "component":
            entity, index = data["of"]
            if entity not in self._old:
                return self.item(value, depth + 1)
            return self._component(entity, index, depth + 1)
        entry, named, elements = self._parts(tag, data, value)
        items = []
        for one in (*named.values(), *elements):  # a comprehension would be one more call for each level
            items.append(self.item(one, depth + 1))
        if "factory" in data:
            items.insert(len(named), self._factory(data["factory"]))
        return self.add({**entry, "names": list(named)}, items)

    def _parts(self, tag: str, data: Content, value: Any) -> tuple[Content, Content, list[Any]]:
        """Return an entry for a value's class, its attributes, and its elements."""
        named = data.get("attributes", {})
        entry = _entry(data) if "class" in data else {"class": f"python.{_PYTHON.get(tag, tag)}"}
        if tag in ("object", "SimpleNamespace"):
            value = _split_walk(value) if entry["class"] == "ecs.Walk" else value
            unset = [name for name, one in value.items() if isinstance(one, dict) and one["is"] == "unset"]
            order = [*form_of(self._registry.find(entry)).fields, *value]
            fields = {name: value[name] for name in order if name in value and name not in unset}
            return {**entry, "attributes": list(named), "lacks": unset}, {**fields, **named}, []
        if tag == "route":
            return {"class": "ecs.Route"}, {"cost": value[1], "partial": value[2]}, value[0]
        if tag == "enum":  # version 1 went by value
            member = self._registry.find(entry)(self._live(self.item(value)))
            return entry, {}, form_of(type(member)).contents.read(member)  # type: ignore[union-attr]
        if tag == "array":
            dtype = "|O" if data["dtype"] == "object" else self._live(self.item(data["dtype"]))
            held = value if dtype == "|O" else [{"is": "bytes", "value": base64.b64decode(value).hex()}]
            kind = "generic" if data["shape"] is None else "ndarray"
            return {"class": f"numpy.{kind}"}, {}, [repr(dtype), repr(tuple(data["shape"] or ())), *held]
        if tag == "bytearray":
            return entry, named, [{"is": "bytes", "value": value}]
        if tag == "mappingproxy":
            return entry, {}, [{"is": "dict", "value": value}]
        if not isinstance(value, list):
            return entry, named, [value]
        kind = self._registry.find(entry)
        if form_of(kind).contents is None:  # a mapping that is written in Python has it all in attributes
            return entry, named, []
        elements = list(itertools.chain.from_iterable(value)) if issubclass(kind, dict) else value
        return entry, named, [data["maxlen"], *elements] if "maxlen" in data else elements

    def _factory(self, data: Any) -> Any:
        if data is None:
            return None
        entry = {"class": "ecs.Factory", "names": []}
        if isinstance(data, dict) and data["is"] == "constant":
            return self.add(entry, ["makes", self.item(data["value"])])
        kind = {"class": f"python.{data}", "names": []} if isinstance(data, str) else _entry(data)
        return self.add(entry, ["class", self._class(kind)])

    def add(self, entry: Content, items: list[Any]) -> list[int]:
        self.content["rows"].append([self._class(entry), *items])
        return [len(self.content["rows"]) - 1]

    def _class(self, entry: Content) -> int:
        key = repr(entry)
        if key not in self._classes:
            self._classes[key] = len(self._classes)
            self.content["classes"].append({**entry, "migrated": True})
        return self._classes[key]

    def _live(self, item: Any) -> Any:
        return reader_of(self.content, self._registry).value(item)


def _split_walk(old: Content) -> Content:
    walk = {name: value for name, value in old.items() if not name.startswith("_")}
    parts = {"_route": WALK_FIELDS["_route"]}
    # Only a character's plan knows its map, or has a cell before it has a goal.
    if old.get("_tiles") is not None or (old["_planned"] is None and old["_cells"]["value"]):
        parts = {"_route": ("given",), "_plan": WALK_FIELDS["_plan"]}
    if any(old.get(f"_{name}") for name in WALK_FIELDS["_crowd"]):
        parts["_crowd"] = WALK_FIELDS["_crowd"]
    for part, names in parts.items():
        fields = {RENAMED.get(name, name): old[f"_{name}"] for name in names if f"_{name}" in old}
        walk[part] = {"is": "object", "class": f"ecs.{part[1:].title()}Progress", "value": fields}
    return walk


def _entry(data: Content) -> Content:
    return {key: data[key] for key in ("class", "from") if key in data} | {"names": []}
