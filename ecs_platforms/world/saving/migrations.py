"""All that reads what earlier releases stored. Nothing here may change what it gives for an old file.

Saves and recordings of versions 1 and 2 are turned into version 3. Their digests hashed a text, which is
made again here, so that an old recording is checked as it always was.
"""

import base64
import dataclasses
import enum
import itertools
import json
import math
import random
import struct
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from pathlib import PurePath
from typing import Any

from ..._engine.attachments.family import Family
from ..._engine.collision.box import Box, collide, overlaps, swept
from ..._engine.collision.box_states import ADDED, HIDDEN, BoxCopy, copy_of
from ..._engine.collision.space import Space
from ..._engine.state.digests import as_bytes, hash_graph, hash_of
from ..._engine.state.entity_state import whole_items
from ..._engine.state.forms import UNSET, Form, form_of, library_of
from ..._engine.state.rows import MOST_BITS, atom_data
from ..._engine.state.world_state import State
from ...components import _checks
from ...components.tile import Tile
from .._history import History
from .content import Content, reader_of
from .names import Directory, Unfit

Fields = dict[str, list[str]]  # by the name of their class

# Version 1's checksum

# The order in which version 1 wrote keys, in saves and in recordings.
_FIRST_ORDER = (
    *("level", "options", "player", "start", "ticks", "tick", "tick_rate", "gravity", "next_id", "random"),
    *("words", "gaussian", "tiles", "size", "tile_size", "origin", "palette", "runs", "entities", "id"),
    *("components", "box", "events", "is", "class", "value", "maxlen", *HIDDEN),
)


def as_first_written(directory: Directory, data: Any, order: Iterable[str] = _FIRST_ORDER) -> Any:
    """Undo a tool's sorting of the keys, on whose order the checksum of version 1 depends."""
    if isinstance(data, list):
        return [as_first_written(directory, item) for item in data]
    if not isinstance(data, dict):
        return data
    inner = {}
    if order is _FIRST_ORDER and data.get("is") == "object":
        try:
            inner["value"] = form_of(directory.find(data)).fields
        except Unfit:
            inner["value"] = []
    keys = {**dict.fromkeys(key for key in order if key in data), **data}
    return {key: as_first_written(directory, data[key], inner.get(key, _FIRST_ORDER)) for key in keys}


# Saves, in which each value stood in full wherever it was held

_PYTHON = {
    **{"decimal": "Decimal", "fraction": "Fraction", "path": "Path"},
    **{"posix path": "PurePosixPath", "windows path": "PureWindowsPath"},
}
_DEEPEST = 300  # more than any release could save


def migrated_save(content: Content, directory: Directory) -> Content:
    table, tiles = _Table(directory, content), content["tiles"]
    entities = [table.entity(record) for record in sorted(content["entities"], key=lambda one: one["id"])]
    *words, place = content["random"]["words"]
    generator = {"class": "python.Random", "names": ["gauss_next"]}
    words_data = atom_data(struct.pack("<625I", place, *words))
    if tiles is not None:
        palette = _Table(directory, content)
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
    def __init__(self, directory: Directory, old: Content) -> None:
        self.content: Content = {"classes": [], "rows": []}
        self._directory = directory
        self._classes: dict[str, int] = {}
        self._old = {record["id"]: record["components"] for record in old["entities"]}
        self._firsts = {
            (entity, index): (first, place) for entity, index, first, place in old.get("shared", ())
        }
        self._components: dict[tuple[int, int], Any] = {}

    def entity(self, record: Content) -> list[Any]:
        components, box = [], None
        for index, data in enumerate(record["components"]):
            item = self._component(record["id"], index, 0)
            if not isinstance(item, list):  # a bare number or text
                item = self.add({"class": f"python.{type(self._live(item)).__name__}", "names": []}, [item])
            aliased = isinstance(data, dict) and data["is"] == "alias"
            components.append({"is": item, "as": self._class(_named(data, []))} if aliased else item)
        if "box" in record:
            hidden = {**ADDED, **record["box"], "presses": self._live(self.item(record["box"]["presses"]))}
            is_body = any(
                isinstance(one, dict) and one.get("class") == "ecs.Body" for one in record["components"]
            )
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
            return (
                self._component(entity, index, depth + 1)
                if entity in self._old
                else self.item(value, depth + 1)
            )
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
        entry = _named(data, []) if "class" in data else {"class": f"python.{_PYTHON.get(tag, tag)}"}
        if tag in ("object", "SimpleNamespace"):
            unset = [name for name, one in value.items() if isinstance(one, dict) and one["is"] == "unset"]
            order = [*form_of(self._directory.find(entry)).fields, *value]
            fields = {name: value[name] for name in order if name in value and name not in unset}
            return {**entry, "attributes": list(named), "lacks": unset}, {**fields, **named}, []
        if tag == "route":
            return {"class": "ecs.Route"}, {"cost": value[1], "partial": value[2]}, value[0]
        if tag == "enum":  # version 1 went by value
            member = self._directory.find(entry)(self._live(self.item(value)))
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
        kind = self._directory.find(entry)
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
        kind = {"class": f"python.{data}", "names": []} if isinstance(data, str) else _named(data, [])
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
        return reader_of(self.content, self._directory).value(item)


def _named(data: Content, names: list[str]) -> Content:
    return {key: data[key] for key in ("class", "from") if key in data} | {"names": names}


# Recordings


def migrated_recording(content: Content, version: int) -> Content:
    """Its saves stay as they are, since only their classes can migrate them."""
    if version == 1:
        content = {
            **content,
            "players": [content["player"]],
            "ticks": [[digest, [x, y, jump]] for x, y, jump, digest in content["ticks"]],
            "fields": _fields_in(content["start"]),
            "fields_complete": False,
            "keyframes": [],
        }
    first = content["start"]["tick"]
    return {
        **content,
        "start": [2, content["start"]],
        "keyframes": [[one["tick"] - first, 2, one] for one in content["keyframes"]],
        "fields": {},
        "jumps": [],
        "handovers": [],
        "old": {
            "ticks": len(content["ticks"]),
            "fields": content["fields"],
            "complete": content["fields_complete"],
        },
    }


@contextmanager
def old_rules(space: Space) -> Iterator[None]:
    """Run a tick as release 0.2.0 did, in the ways that nearly every recorded run has met.

    A character that slid to a stop was running, each axis of a diagonal stepped by itself, a written
    `Position` was rounded, what floated bobbed, only one of two bodies that met head-on bounced, a walker's
    body stayed out of the crowd and could not be thrown, and most writes of the last system waited for the
    next tick.
    """
    space.old_rules = _OldRules(space)
    try:
        yield
    finally:
        space.old_rules = None


class _OldRules:
    def __init__(self, space: Space) -> None:
        self.space = space

    def is_late(self) -> bool:
        family: Family = self.space.part(Family)
        trespassed = any(map(self._has_trespassed, self.space.agenda.platforms.ordered()))
        return trespassed or family.is_late() or len(family.written.ordered()) > 0

    def _has_trespassed(self, box: Box) -> bool:
        """Whether users' code has moved a platform from under a rider, or put it into or through a body."""
        x, y = box.written_pixel()
        if not max(abs(x), abs(y), box.size.width + box.size.height) <= _checks.LIMIT:
            return False
        dx, dy, one_way = int(x) - box.x, int(y) - box.y, box.kinematic.one_way
        wider, taller = int(box.size.width) - box.width, int(box.size.height) - box.height
        if (dx or dy) and box.riders:
            return True
        if not (dx or dy or box.placed or wider or taller) or (one_way and (box.top_down or not dy)):
            return False
        left, top, right, bottom = swept(box, dx, dy)
        area = left, top, right + wider, bottom + taller
        return any(
            overlaps(body, *area)
            and (collide(box, body) or box.proxy.home is None)
            and (not one_way or (dy > 0) == body.upside_down)
            for body in self.space.broad.bodies_in(*area)
        )


def _fields_in(content: Content) -> Fields:
    found: Fields = {}
    queue = [content["entities"], content["events"]]
    for data in queue:  # grows as it goes
        if isinstance(data, dict) and data.get("is") == "object":
            found[data["class"]] = list({*found.get(data["class"], ()), *data["value"]})
        queue += data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return {name: fields for name, fields in found.items() if not name.startswith("ecs.")}


class OldDigests:
    """Checks the first `ticks` of a recording. Fields that users' classes have since gained do not count."""

    MOST_SUSPECTS = 12

    def __init__(self, ticks: int, fields: Fields, complete: bool) -> None:
        self.ticks, self.complete = int(ticks), bool(complete)  # version 1 saw no attributes but fields
        self.fields = {str(name): list(map(str, names)) for name, names in fields.items()}
        self._texts = [Text(self.fields, self.complete), Text(None, True)]

    def stored(self) -> Content:
        return {"ticks": self.ticks, "fields": self.fields, "complete": self.complete}

    def seen_fields(self) -> Fields:
        """Return those of each class that its keyframes hold and its digests saw."""
        ours = {name: form_of(Directory(()).find({"class": name})).fields for name in _UNHASHED}
        return self.fields | {
            name: [one for one in ours[name] if one not in _UNHASHED[name]] for name in ours
        }

    def match(self, history: History, digest: str, search: bool) -> bool:
        if any(text.digest(history).startswith(digest) for text in self._texts):
            return True
        if self.complete or not search:
            return False
        # Version 1 lists only the classes of its start. Of any other, one or two fields may be new.
        unlisted = {name: fields for name, fields in self._texts[1].met.items() if name not in self.fields}
        suspects = [(name, field) for name, fields in unlisted.items() for field in reversed(fields)]
        for new in itertools.combinations_with_replacement(suspects[: self.MOST_SUSPECTS], 2):
            guess = {name: [one for one in unlisted[name] if (name, one) not in new] for name, _ in new}
            if Text({**self.fields, **guess}, False).digest(history).startswith(digest):
                self.fields.update(guess)
                self._texts[0] = Text(self.fields, False)
                return True
        return False


# The text of old digests

_UNHASHED = {
    "ecs.Contacts": {"hazard"},
    "ecs.Character": {"_left_vy", "_spare", "_nudges"},
    "ecs.Animation": {"_clock"},
    "ecs.Sprite": {"_flash", "_reel"},
}
_LONGEST_RANGE = 1 << 22  # that is written out


class _NotStored(TypeError):
    """Those releases refused such a value in a field, and left out an attribute that held it."""


class Text:
    """In it 1, 1.0 and True are one value, sets and dicts have no order, and a plain default is left out."""

    def __init__(self, known: Fields | None, attributes: bool) -> None:
        self.met: Fields = {}
        self._known = known  # a class that is not here is known whole
        self._attributes = attributes  # whether those of a dataclass that are no fields count
        self._components: dict[tuple[type, bytes], str] = {}  # by their hashes
        self._entities: dict[tuple[Any, Any], str] = {}  # by their last copies

    def digest(self, history: History) -> str:
        try:
            lines = self._lines(history)
        except _NotStored:
            return ""
        words = struct.pack("<625I", *history.random.getstate()[1])
        return blake2b(words + "\n".join(lines).encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()

    def _lines(self, history: History) -> list[str]:
        settings, grid = history.live_globals(), history.space.grid
        numbers = settings.now, settings.gravity, settings.tick_rate, settings.next_id
        head = ",".join(self._value(one) for one in (*numbers, settings.random.gauss_next))
        lines = [f"[{head},[{','.join(map(str, grid.layout()))}],b{grid.content_hash().hex()}]"]
        lines += ["top_down"] * settings.top_down
        try:
            lines += self._copied_entities(history.state())
        except TypeError:  # an attribute cannot be stored, and those releases left it out
            for entity, entry in history.space.changes.in_order().items():
                box = history.space.box_of(entity)
                parts = list(map(self._component, entry.kinds, entry.parts))
                lines.append(self._entity(entity, parts, None if box is None else copy_of(box)))
        lines += [self._component(type(event), event) for event in settings.events]
        if grid.has_own_tiles and self._attributes:
            own = {
                one: Text(None, True)._value(one.tile)
                for one in set(grid.cells)
                if type(one.tile) is not Tile
            }
            lines += [f"{index}={own[shape]}" for index, shape in enumerate(grid.cells) if shape in own]
        return lines

    def _copied_entities(self, state: State) -> list[str]:
        """Quicker, as it knows what has not changed. The world must still be in this state."""
        hash_graph(state.graph)
        if len(self._components) > 64 * len(state.entities) + 1024:
            self._components.clear()
        last, self._entities = self._entities, {}
        for entity, motion in zip(state.entities, state.motions, strict=True):
            layout, line = entity.layout, None if entity.cells else last.get((entity, motion))
            if line is None:
                items = zip(layout.kinds, layout.parts, whole_items(entity, motion), strict=True)
                parts = [self._known_component(*one) for one in items]
                line = self._entity(layout.id, parts, motion.box)
            self._entities[entity, motion] = line
        return list(self._entities.values())

    def _known_component(self, kind: type, part: Any, item: Any) -> str:
        key = kind, as_bytes(hash_of(item))
        if key not in self._components:
            self._components[key] = self._component(kind, part)
        return self._components[key]

    def _entity(self, entity: int, parts: list[str], box: BoxCopy | None) -> str:
        hidden = {} if box is None else box.hidden()
        kept = [f"{name}={self._value(value)}" for name, value in hidden.items() if value]
        return f"{entity}:{','.join(sorted(parts) + kept)}"

    def _component(self, kind: type, part: Any) -> str:
        form, name = form_of(type(part)), type(part).__name__
        if _is_record(form):
            text = self._value(part)
        else:
            text = name + (self._named(part, form, (part,)) if _is_object(form) else self._value(part))
        return text if type(part) is kind or not self._attributes else f"{kind.__name__}={text}"

    def _value(self, value: Any, path: tuple[Any, ...] = ()) -> str:
        kind: Any = type(value)
        if kind is float:
            return _number(value)
        if kind is int or kind is bool:
            return str(int(value)) if value.bit_length() <= MOST_BITS else hex(value)
        if kind is str:
            return f"{len(value)}'{value}"
        if value is None or kind in _LEAVES or isinstance(value, enum.Enum | PurePath):
            return self._leaf(value)
        form = form_of(kind)
        if any(outer is value for outer in path) or (_is_object(form) and not isinstance(value, Mapping)):
            raise _NotStored
        path = (*path, value)
        if library_of(kind) == "numpy":
            return self._array(value, path)
        parts = []
        if _is_record(form):
            for name, usual in _defaults(kind):
                item = getattr(value, name, UNSET)
                if (
                    item is not UNSET
                    and self._counts(form, name)
                    and (text := self._value(item, path)) != usual
                ):
                    parts.append(f"{name}={text}")
            text = f"{kind.__name__}({','.join(parts)})"
        elif isinstance(value, Mapping):
            items = (form.base if form.keyed else kind).items
            for key, item in items(value):
                parts.append(f"{self._value(key, path)}:{self._value(item, path)}")
            text = "{" + ",".join(sorted(parts)) + "}"
        elif form.base in (list, tuple, deque, set, frozenset):
            names = getattr(kind, "_fields", None)
            for index, item in enumerate(form.base.__iter__(value)):
                if names is None or self._counts(form, names[index]):
                    parts.append(self._value(item, path))
            text = f"<{','.join(sorted(parts))}>" if form.unordered else f"[{','.join(parts)}]"
        else:
            text = self._value(form.contents.read(value)[0])  # type: ignore[union-attr]
        extras = (
            self._attributes and not (form.ours or _is_object(form)) and self._named(value, form, path, "")
        )
        return text + (extras or "")

    def _named(self, value: Any, form: Form, path: tuple[Any, ...], empty: str = "{}") -> str:
        """Return the text of the attributes that are no fields."""
        found = {name: getattr(value, name) for name in form.slots if hasattr(value, name)}
        found |= vars(value) if form.has_dict else {}
        parts, stored = [], False
        for name, item in found.items():
            if name not in form.fields and name not in form.ignored:
                try:
                    text = self._value(item, path)
                except _NotStored:
                    continue
                stored = True
                parts += [f"{len(name)}'{name}:{text}"] * self._counts(form, name)
        return "{" + ",".join(sorted(parts)) + "}" if stored else empty

    def _counts(self, form: Form, name: str) -> bool:
        if form.ours:
            return name not in _UNHASHED.get(form.name, ())
        met = self.met.setdefault(form.name, list(form.fields))
        met += [name] * (name not in met)
        return self._known is None or name in self._known.get(form.name, (name,))

    def _array(self, array: Any, path: tuple[Any, ...]) -> str:
        if not hasattr(array, "dtype"):
            raise _NotStored
        if array.dtype.kind in "mM":
            return str(array.dtype.str) + self._value(array.astype("int64"), path)
        if array.dtype.char in "gG":  # `tolist` leaves long doubles as they are
            array = array.astype(float if array.dtype.char == "g" else complex)
        return self._value(array.tolist(), path)

    def _leaf(self, value: Any) -> str:
        if value is None:
            return "None"
        if isinstance(value, enum.Enum):
            name: Any = value.name  # a flag's may be None, which its type hints deny
            nameless = name is None and self._attributes and bool(value.value)
            return f"{type(value).__name__}.{value.value if nameless else name}"
        if isinstance(value, bytes):
            return f"b{value.hex()}"
        if isinstance(value, PurePath):
            return self._value(value.as_posix())
        if isinstance(value, range):
            return repr(value) if value[_LONGEST_RANGE:] else f"[{','.join(map(str, value))}]"
        if isinstance(value, complex):
            return f"{_number(value.real)}+{_number(value.imag)}j"
        if isinstance(value, Decimal):
            return f"d{value}"
        return _number(float(value)) if abs(value) < 1e308 else self._value(value.as_integer_ratio())


_LEAVES = (bytes, complex, Fraction, Decimal, range)


def _is_record(form: Form) -> bool:
    return dataclasses.is_dataclass(form.kind) and form.base is object


def _is_object(form: Form) -> bool:
    """Whether it counted by its attributes, and only as a whole component."""
    return not _is_record(form) and (form.contents is None or form.base is random.Random)


def _number(value: float) -> str:
    return str(int(value)) if math.isfinite(value) and value.is_integer() else value.hex()


@lru_cache(maxsize=1024)
def _defaults(kind: Any) -> list[tuple[str, str | None]]:
    """Return each field, by name, with the text of its default if that is plain."""
    fields = sorted(
        (one for one in dataclasses.fields(kind) if one.name in form_of(kind).fields),
        key=lambda one: one.name,
    )
    plain = (type(None), int, float, str, enum.Enum)
    return [
        (one.name, Text(None, True)._value(one.default))
        if isinstance(one.default, plain) or (type(one.default) is tuple and not one.default)
        else (one.name, None)
        for one in fields
    ]


# Batches


def sweep_text(state: State) -> str:
    """Return a level's world as the text by which release 0.2.0 knew a sweep of it."""
    settings, cells = state.globals, state.globals.cells
    assert cells is not None
    _, words, gaussian = settings.random.live.getstate()
    palette: dict[Any, int] = {}
    runs = []
    for shape, run in itertools.groupby(cells.at(index) for index in range(len(cells.base))):
        runs += [palette.setdefault(shape, len(palette)), len(list(run))]
    entities = []
    for entity, motion in zip(state.entities, state.motions, strict=True):
        record = {"id": entity.layout.id, "components": list(map(_as_version_2, entity.layout.parts))}
        if motion.box is not None:
            record["box"] = {name: _as_version_2(value) for name, value in motion.box.hidden().items()}
            record["unsettled"] = motion.box.unsettled
        entities.append(record)
    layout = {"size": cells.layout[:2], "tile_size": cells.layout[2:4], "origin": cells.layout[4:]}
    content = {
        **{"tick": settings.now - 1, "tick_rate": settings.tick_rate, "gravity": settings.gravity},
        **{"next_id": settings.next_id, "random": {"words": words, "gaussian": gaussian}},
        "tiles": {**layout, "palette": [_as_version_2(shape.tile) for shape in palette], "runs": runs},
        **{"entities": entities, "shared": [], "events": []},
    }
    return json.dumps(content | ({"top_down": True} if settings.top_down else {}))


def _as_version_2(value: Any) -> Any:
    """For the few kinds of value that a level makes."""
    form = form_of(type(value))
    if isinstance(value, enum.Enum):
        return {"is": "member", "class": form.name, "value": value.name}
    if isinstance(value, tuple):
        return {"is": "tuple", "value": list(map(_as_version_2, value))}
    if form.sealed:
        fields = {name: _as_version_2(getattr(value, name)) for name in form.fields}
        return {"is": "object", "class": form.name, "value": fields}
    return {"is": "float", "value": repr(value)} if isinstance(value, float) and math.isinf(value) else value
