"""Which classes are plain data, and how each is split into attributes and elements, and put together."""

import dataclasses
import enum
import functools
import inspect
import random
import sys
import types
from collections import Counter
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._notices import INTERPRETED, Linked, Watched
from ...components.characters import OPTIONAL_FLOATS, Character
from ...components.events import Event
from ...components.rules import Rule
from ..core.checks import float_fields, is_ours
from .contents import BASES, LEAVES, NUMPY, Contents, Factory

UNSET: Final = object()  # what a slot without a value reads as
IMMUTABLE_TYPE: Final = 1 << 8  # a bit of `__flags__` that only classes written in C have
MOST_KEPT: Final = 4096  # a program that makes classes as it runs must not fill memory
DELETE_ATTRIBUTE: Final[Any] = object.__delattr__  # a user's class may be frozen
RECT: Final[list[str]] = ["x", "y", "w", "h"]
PYGAME: Final[dict[str, list[str]]] = {
    "Vector2": ["x", "y", "epsilon"],
    "Vector3": ["x", "y", "z", "epsilon"],
    "Rect": RECT,
    "FRect": RECT,
    "Color": ["r", "g", "b", "a"],
}
PYTHON: Final[list[Any]] = [
    *BASES,
    *LEAVES,
    *[bool, Counter, types.SimpleNamespace, Path, PurePosixPath, PureWindowsPath],
]


@final
class Form:
    """What is known about one class. `without` names a field that is kept elsewhere."""

    def __init__(self, kind: Any, without: str = "") -> None:
        self.kind: Final = kind
        self.ours: Final = is_ours(kind)
        self.base: Final[Any] = _base_of(kind)  # the class that keeps some of its state in C
        self.contents: Final = _contents_of(self.base)
        self.name: Final = _saved_name(kind, self.base)
        record = hasattr(kind, "__dataclass_fields__") and self.base is not enum.Enum
        fields = list(dataclasses.fields(kind)) if record else []
        self.fields: Final[list[str]] = [one.name for one in fields if one.metadata.get("state", True)]
        self.transient: Final[list[Any]] = [one for one in fields if one.name not in self.fields]
        # Our own dataclasses have nothing but their fields, and are compiled or have slots.
        self.sealed: Final[bool] = self.ours and record and not issubclass(kind, Rule)
        closed = self.sealed or (self.contents is not None and self.contents.closed)
        self.caches: Final[list[str]] = [] if closed else _cached_properties(kind)
        transient = [one.name for one in self.transient]
        self.ignored: Final[set[str]] = {*transient, *self.caches, "__orig_class__"}
        slots = self.fields if self.sealed else [] if closed else _slots(kind, self.base)
        self.slots: Final[list[str]] = [one for one in slots if one not in self.ignored and one != without]
        self.has_dict: Final[bool] = not closed and kind.__dictoffset__ != 0
        self.storable: Final[bool] = self.sealed or closed or _is_readable(kind, self.base, record)
        # It is made from its elements, which never change.
        self.built: Final[bool] = self.contents is not None and self.contents.fill is None
        frozen = record and kind.__dataclass_params__.frozen and kind.__dataclass_params__.eq
        bare = self.built and not (self.has_dict or len(self.slots) > 0)
        self.immutable: Final[bool] = bare or (frozen and self.contents is None)
        self.unordered: Final[bool] = self.base is set or self.base is frozenset
        self.keyed: Final[bool] = self.unordered or issubclass(kind, dict)  # filling it hashes its elements
        self.linked: Final[bool] = self.sealed and issubclass(kind, Linked)
        self.watched: Final[bool] = self.sealed and issubclass(kind, Watched)
        # Those that may hold another kind of number, which a copy must not, or the two builds would differ.
        unchecked = INTERPRETED and self.sealed and not issubclass(kind, Event)
        optional = list(OPTIONAL_FLOATS if kind is Character else ())
        self.floats: Final[list[str]] = float_fields(kind) if unchecked else optional
        owner = self.base if _is_pygame(self.base) else object
        self.set: Final[Any] = setattr if self.sealed and not frozen else owner.__setattr__
        self._schemas: Final[dict[tuple[str, ...], Schema]] = {}
        self.usual: Schema | None = None  # the latest, which the next instance most likely has too

    def schema(self, names: list[str]) -> "Schema":
        key = tuple(names)
        schema = self._schemas.get(key)
        if schema is None:
            if len(self._schemas) > MOST_KEPT:
                self._schemas.clear()
            schema = self._schemas[key] = Schema(self, names)
        self.usual = schema
        return schema


@final
class Schema:
    """A class, and the attributes that some of its instances have: first the slots, and then the others."""

    def __init__(self, form: Form, names: list[str]) -> None:
        self.form: Final = form
        self.kind: Final = form.kind
        self.names: Final = names
        self._names: Final[list[Any]] = [sys.intern(name) for name in names]
        self.count: Final[i64] = len(names)
        self.slots: Final[list[str]] = [name for name in names if name in form.slots]
        self.unset: Final[list[str]] = [name for name in form.slots if name not in names]
        self.has_slots: Final = len(form.slots) > 0
        self.by_name: Final[list[int]] = sorted(range(len(names)), key=names.__getitem__)
        self.key: Final[bytes] = ascii([form.name, *sorted(names)]).encode()  # for digests

    def has_at(self, index: i64, name: Any) -> bool:
        return index < self.count and (name is self._names[index] or bool(name == self._names[index]))


_FORMS: Final[dict[type, Form]] = {}


def form_of(kind: type) -> Form:
    form = _FORMS.get(kind)
    if form is None:
        if len(_FORMS) > MOST_KEPT:
            _FORMS.clear()
        form = _FORMS[kind] = Form(kind)
    return form


def take_apart(value: Any, form: Form, items: list[Any]) -> Schema:
    """Add an object's attributes to `items`, and then its elements."""
    schema = form.usual
    if schema is None or not _take_attributes(value, schema, items):
        names = [name for name in form.slots if hasattr(value, name)]
        names += [name for name in value.__dict__ if name not in form.ignored] if form.has_dict else []
        schema = form.schema(names)
        items.clear()
        _take_attributes(value, schema, items)
    if form.contents is not None:
        items.extend(value if type(value) is list else form.contents.read(value))
    return schema


def _take_attributes(value: Any, schema: Schema, items: list[Any]) -> bool:
    """Return whether they are those that the schema names."""
    form = schema.form
    for name in schema.slots:
        item = getattr(value, name, UNSET)
        if item is UNSET:
            return False
        if len(form.floats) > 0 and name in form.floats and hasattr(item, "__float__"):
            item = float(item)
        items.append(item)
    for name in schema.unset:
        if hasattr(value, name):
            return False
    if form.has_dict:
        attributes: dict[Any, Any] = value.__dict__
        for key, item in attributes.items():
            if schema.has_at(len(items), key):
                items.append(item)
            elif key not in form.ignored:
                return False
    return i64(len(items)) == schema.count


def blank(schema: Schema, items: list[Any]) -> Any:
    """Make an instance without its class's own constructor. One that is `built` gets its elements now."""
    form, kind = schema.form, schema.kind
    if form.contents is not None:
        return form.contents.make(kind, items[schema.count :])
    return kind.__new__(kind) if form.sealed else form.base.__new__(kind)


def can_take(value: Any, schema: Schema, items: list[Any]) -> bool:
    """Whether `put_together` could give an object these items."""
    form = schema.form
    if type(value) is not schema.kind or form.immutable or form.built:
        return False
    contents = form.contents
    return contents is None or contents.fits is None or contents.fits(value, items[schema.count :])


def put_together(value: Any, schema: Schema, items: list[Any]) -> None:
    """Undo `take_apart`. Fields that are no state are left alone."""
    form = schema.form
    index: i64 = 0
    for name in schema.slots:
        form.set(value, name, items[index])
        index += 1
    for name in schema.unset:
        if hasattr(value, name):
            DELETE_ATTRIBUTE(value, name)
    if form.has_dict:
        attributes: dict[str, Any] = value.__dict__
        while index < schema.count:
            attributes[schema.names[index]] = items[index]
            index += 1
        if i64(len(attributes) + len(schema.slots)) != schema.count:
            for name in list(attributes):
                if name not in schema.names and name not in form.ignored:
                    del attributes[name]
    if form.contents is not None and form.contents.fill is not None:
        form.contents.fill(value, items[schema.count :])


def library_of(kind: Any) -> str:
    return str(kind.__module__).partition(".")[0]


def _is_pygame(kind: Any) -> bool:
    return library_of(kind) == "pygame" and kind.__name__ in PYGAME


def _base_of(kind: Any) -> Any:
    for leaf in (enum.Enum, PurePath):
        if issubclass(kind, leaf):
            return leaf
    if library_of(kind) == "numpy":
        return next((base for base in kind.__mro__ if base.__name__ == "generic"), kind)
    if kind in LEAVES:
        return kind
    for base in kind.__mro__:
        if base in BASES or base is types.SimpleNamespace or _is_pygame(base):
            return base
    return object


def _contents_of(base: Any) -> Contents | None:
    if library_of(base) == "numpy":
        return NUMPY.get(base.__name__)
    return BASES.get(base) or LEAVES.get(base)


def _saved_name(kind: Any, base: Any) -> str:
    """A user's class goes by its name alone, so that it may move to another module."""
    if base is PurePath:
        pure = "PureWindowsPath" if issubclass(kind, PureWindowsPath) else "PurePosixPath"
        return f"python.{'Path' if issubclass(kind, Path) else pure}"
    if is_ours(kind) or kind is Factory:
        return f"ecs.{kind.__name__}"
    if library_of(kind) == "numpy" or _is_pygame(kind):
        return f"{library_of(kind)}.{base.__name__}"
    return f"python.{kind.__name__}" if kind in PYTHON else str(kind.__name__)


def _is_readable(kind: Any, base: Any, record: bool) -> bool:
    """Whether all of an instance's state is in its attributes, and in the contents of its base."""
    if library_of(kind) == "numpy":
        return kind.__name__ in NUMPY
    module: str = kind.__module__
    machinery = library_of(kind) == "ecs_platforms" and not module.startswith("ecs_platforms.demos")
    machinery = machinery and not record and base is object
    if machinery or kind is object or issubclass(kind, random.SystemRandom):
        return False
    return not any(_keeps_state_in_c(one) for one in kind.__mro__ if one not in base.__mro__)


def _keeps_state_in_c(kind: Any) -> bool:
    larger = kind.__basicsize__ > object.__basicsize__
    has_attributes = kind.__dictoffset__ != 0 or "__slots__" in vars(kind)
    in_python = has_attributes and not kind.__flags__ & IMMUTABLE_TYPE
    return inspect.isbuiltin(vars(kind).get("__new__")) or (larger and not in_python)


def _cached_properties(kind: Any) -> list[str]:
    members = [pair for base in kind.__mro__ for pair in vars(base).items()]
    return [name for name, member in members if isinstance(member, functools.cached_property)]


def _slots(kind: Any, base: Any) -> list[str]:
    names = [
        name
        for one in reversed(kind.__mro__)
        if "__slots__" in vars(one)
        for name, member in vars(one).items()
        if isinstance(member, types.MemberDescriptorType)
    ]
    return list(dict.fromkeys((PYGAME[base.__name__] if _is_pygame(base) else []) + names))
