"""Which classes are plain data, and how each is taken apart. Copies, digests and saves all go by this."""

import dataclasses
import enum
import functools
import inspect
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any, Final, final

from mypy_extensions import i64

from ..core.checks import is_ours

# The shapes of data.
UNSTORABLE: Final[i64] = 0
LEAF: Final[i64] = 1  # immutable, with nothing inside to look at
CONSTANT: Final[i64] = 2  # one of our frozen dataclasses
RECORD: Final[i64] = 3  # any other dataclass
OBJECT: Final[i64] = 4  # an instance of a plain class, which counts by its attributes
SEQUENCE: Final[i64] = 5
SET: Final[i64] = 6
DICT: Final[i64] = 7
MAPPING: Final[i64] = 8  # written in Python, so its attributes hold all of it
WRAPPER: Final[i64] = 9  # a bytearray, or a subclass of a number, a string or bytes
ARRAY: Final[i64] = 10
REFERENCE: Final[i64] = 11  # to a live component, from inside another

LEAVES: Final[tuple[type, ...]] = (
    type(None),
    bool,
    int,
    float,
    str,
    bytes,
    complex,
    Fraction,
    Decimal,
    range,
)
BASES: Final[dict[type, int]] = {
    **dict.fromkeys((list, tuple, deque), SEQUENCE),
    **dict.fromkeys((set, frozenset), SET),
    **dict.fromkeys((OrderedDict, defaultdict, dict, types.MappingProxyType), DICT),
    **dict.fromkeys((bytearray, bytes, str, int, float), WRAPPER),
}
UNSET: Final = enum.Enum("Unset", "UNSET").UNSET  # type: ignore[attr-defined]  # a field that has no value yet


@final
class Form:
    """What is known about one class."""

    def __init__(self, kind: Any) -> None:
        self.kind: Final = kind
        self.name: Final[str] = kind.__name__
        self.ours: Final = is_ours(kind)
        self.base: Any = next((base for base in kind.__mro__ if base in BASES), object)
        self.shape: i64 = _shape_of(kind, self.base)
        fields = dataclasses.fields(kind) if self.shape == RECORD or self.shape == CONSTANT else ()
        self.fields: Final[list[str]] = [one.name for one in fields if one.metadata.get("state", True)]
        self.others: Final[list[Any]] = [one for one in fields if one.name not in self.fields]
        # Copied and saved, but left out of digests.
        self.unhashed: Final[list[str]] = [
            one.name for one in fields if self.ours and not one.metadata.get("digest", True)
        ]
        # What is no attribute of its own: fields, and caches that looking would fill.
        self.caches: Final[list[str]] = [
            name
            for base in kind.__mro__
            for name, member in vars(base).items()
            if isinstance(member, functools.cached_property)
        ]
        self.known: Final[set[str]] = {*[one.name for one in fields], *self.caches, "__orig_class__"}
        closed = self.shape == LEAF or self.shape == ARRAY or (self.ours and self.shape == RECORD)
        self.has_dict: Final[bool] = not closed and kind.__dictoffset__ != 0
        self.slots: Final[list[str]] = (
            [] if closed else [name for name in _slots(kind) if name not in self.known]
        )
        frozen = len(fields) > 0 and kind.__dataclass_params__.frozen
        self.immutable: Final[bool] = frozen or self.shape == LEAF or self.base in IMMUTABLE
        self.plain_setattr: Final[bool] = (self.ours and not frozen) or kind.__setattr__ is object.__setattr__
        self.wording: object = None  # what a digest works out about it


IMMUTABLE: Final[tuple[type, ...]] = (tuple, frozenset, types.MappingProxyType, bytes, str, int, float)
_FORMS: Final[dict[type, Form]] = {}


def form_of(kind: type) -> Form:
    form = _FORMS.get(kind)
    if form is None:
        if len(_FORMS) > 4096:  # a program that makes classes as it runs must not fill memory
            _FORMS.clear()
        form = _FORMS[kind] = Form(kind)
    return form


def _shape_of(kind: Any, base: type) -> i64:
    if kind in LEAVES or issubclass(kind, enum.Enum | PurePath):
        return LEAF
    if kind.__module__ == "numpy":
        names = [one.__name__ for one in kind.__mro__]
        return ARRAY if names[0] == "ndarray" or "generic" in names else UNSTORABLE
    if base is not object:
        return UNSTORABLE if dataclasses.is_dataclass(kind) else i64(BASES[base])
    if is_ours(kind) and hasattr(kind, "__dataclass_fields__"):
        return CONSTANT if vars(kind)["__dataclass_params__"].frozen else RECORD
    if not (kind is types.SimpleNamespace or _is_all_attributes(kind)):
        return UNSTORABLE
    return RECORD if dataclasses.is_dataclass(kind) else MAPPING if issubclass(kind, Mapping) else OBJECT


def _is_all_attributes(kind: Any) -> bool:
    """Whether no base class keeps state in C, where it cannot be read."""
    return all(not inspect.isbuiltin(vars(base).get("__new__")) for base in kind.__mro__[:-1])


def _slots(kind: Any) -> list[str]:
    return [
        name
        for base in kind.__mro__
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, types.MemberDescriptorType)
    ]
