"""The text that the digests of versions 1 and 2 hashed."""

import dataclasses
import enum
import math
import random
import struct
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from pathlib import PurePath
from typing import Any

from ...._engine.collision.box_states import BoxCopy, copy_of
from ...._engine.state.digests import as_bytes, hash_graph, hash_of
from ...._engine.state.entity_state import whole_items
from ...._engine.state.forms import UNSET, Form, form_of, library_of
from ...._engine.state.rows import MOST_BITS
from ...._engine.state.world_state import State
from ....components.tile import Tile
from ....components.walking import Walk
from ..._history import History
from .saves import ADDED, RENAMED, WALK_FIELDS

Fields = dict[str, list[str]]  # by the name of their class

UNHASHED = {
    "ecs.Controls": {"_down", "_pushed"},
    "ecs.Contacts": {"hazard"},
    "ecs.Character": {"_left_vy", "_spare", "_nudges"},
    "ecs.Animation": {"_clock"},
    "ecs.Sprite": {"_flash", "_reel"},
}
_LONGEST_RANGE = 1 << 22  # that is written out
_LEAVES = (bytes, complex, Fraction, Decimal, range)


class _NotStored(TypeError):
    """Those releases refused such a value in a field, and left out an attribute that held it."""


class DigestText:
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
        words = struct.pack("<625I", *history.ownership.generator.getstate()[1])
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
                parts = list(map(self._component, entry.archetype.kinds, entry.parts))
                lines.append(self._entity(entity, parts, None if box is None else copy_of(box)))
        lines += [self._component(type(event), event) for event in settings.events]
        if grid.has_own_tiles and self._attributes:
            shapes = {shape for shape in grid.cells if type(shape.tile) is not Tile}
            own = {shape: DigestText(None, True)._value(shape.tile) for shape in shapes}
            lines += [f"{index}={own[shape]}" for index, shape in enumerate(grid.cells) if shape in own]
        return lines

    def _copied_entities(self, state: State) -> list[str]:
        """Quicker, as it knows what has not changed. The world must still be in this state."""
        hash_graph(state.graph)
        if len(self._components) > 64 * len(state.entities) + 1024:
            self._components.clear()
        last, self._entities = self._entities, {}
        for entity, motion in zip(state.entities, state.motions, strict=True):
            layout, line = entity.layout, None if entity.handles else last.get((entity, motion))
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
            for name, item, usual in _walk_fields(value) if kind is Walk else _fields(value):
                counts = item is not UNSET and self._counts(form, name)
                if counts and (text := self._value(item, path)) != usual:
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
        has_extras = self._attributes and not (form.ours or _is_object(form))
        return text + self._named(value, form, path, "") if has_extras else text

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
            return name not in UNHASHED.get(form.name, ())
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


def _is_record(form: Form) -> bool:
    return dataclasses.is_dataclass(form.kind) and form.base is object


def _is_object(form: Form) -> bool:
    """Whether it counted by its attributes, and only as a whole component."""
    return not _is_record(form) and (form.contents is None or form.base is random.Random)


def _number(value: float) -> str:
    return str(int(value)) if math.isfinite(value) and value.is_integer() else value.hex()


def _fields(record: Any) -> list[tuple[str, Any, str | None]]:
    """Return each field's name and value, and the text of its default."""
    return [(name, getattr(record, name, UNSET), usual) for name, usual in _defaults(record.__class__)]


def _walk_fields(walk: Walk) -> list[tuple[str, Any, str | None]]:
    """Do the same for a `Walk`, with its progress in fields of its own."""
    found = {field[0]: field for field in _fields(walk) if field[0] not in WALK_FIELDS}
    for part, names in WALK_FIELDS.items():
        if getattr(walk, part) is not None:
            fields = {name: (item, usual) for name, item, usual in _fields(getattr(walk, part))}
            found |= {f"_{name}": (f"_{name}", *fields[RENAMED.get(name, name)]) for name in names}
    if walk._plan is not None and walk._plan.origin:
        gravity, rows = walk._plan.origin
        rows = [(*row, [pair for pair in box if pair[1] or pair[0] not in ADDED]) for *row, box in rows]
        found["_origin"] = "_origin", (gravity, rows), None
    return [found[name] for name in sorted(found)]


@lru_cache(maxsize=1024)
def _defaults(kind: Any) -> list[tuple[str, str | None]]:
    """Return each field, by name, with the text of its default if that is plain."""
    found = []
    for name in sorted(form_of(kind).fields):
        default = kind.__dataclass_fields__[name].default
        empty = type(default) is tuple and not default
        plain = empty or isinstance(default, int | float | str | enum.Enum | None)
        found.append((name, DigestText(None, True)._value(default) if plain else None))
    return found
