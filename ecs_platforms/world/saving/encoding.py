"""Frozen values as JSON. Each value that JSON lacks becomes an object whose "is" says what it stands for."""

import base64
import builtins
import enum
import math
import warnings
from collections import defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path, PurePath, PureWindowsPath
from types import FunctionType
from typing import Any

from ..._engine.core.checks import is_ours
from ..._engine.state.forms import (
    ARRAY,
    CONSTANT,
    DICT,
    MAPPING,
    OBJECT,
    RECORD,
    REFERENCE,
    SET,
    UNSET,
    UNSTORABLE,
    form_of,
)
from ..._engine.state.freezing import NO_HOMES, Freezer, Node, Unstorable, is_atom, opened
from ..._engine.state.thawing import thaw
from ..._engine.state.wording import MOST_BITS
from ...components.route import Route
from .names import BUILT_IN, full_name, name_of


class Fresh:
    """The factory of a loaded defaultdict whose own was a small function: it makes what that made."""

    def __init__(self, frozen: Any) -> None:
        self.frozen = frozen

    def __call__(self) -> Any:
        return thaw(self.frozen, {})


class Encoder:
    def __init__(self) -> None:
        self._mentions: dict[type, list[dict[str, Any]]] = defaultdict(list)

    def classes(self) -> list[type]:
        return [kind for kind in self._mentions if not is_ours(kind)]

    def finish(self) -> None:
        """Say which is meant wherever two classes share a name."""
        by_name = defaultdict(list)
        for kind in self._mentions:
            by_name[name_of(kind)].append(kind)
        for name, kinds in by_name.items():
            if len({full_name(kind) for kind in kinds}) < len(kinds):
                raise TypeError(
                    f"two different classes are named {name}, and a save could not tell them apart"
                )
            for kind in kinds if len(kinds) > 1 else ():
                for data in self._mentions[kind]:
                    data["from"] = full_name(kind)

    def tagged(self, tag: str, kind: type, value: Any) -> dict[str, Any]:
        data = {"is": tag, "class": name_of(kind), "value": value}
        self._mentions[kind].append(data)
        return data

    def value(self, frozen: Any) -> Any:
        node = opened(frozen)
        if not isinstance(node, Node):
            return self._leaf(node)
        form, items, attributes = node.form, [], {}
        for item in node.items:  # a comprehension would be one more call for each level
            items.append(self.value(item))
        for name, item in (node.attributes or {}).items():
            attributes[name] = self.value(item)
        if form.kind is list:
            return items
        if form.shape == REFERENCE:
            return {"is": "component", "of": list(node.extra), "value": items[0]}
        if form.shape == ARRAY:
            return _array(node.extra, items)
        if form.shape == OBJECT:
            plain = form.kind in BUILT_IN.values()
            return (
                {"is": form.name, "value": attributes}
                if plain
                else self.tagged("object", form.kind, attributes)
            )
        if form.kind is Route:
            return {"is": "route", "value": [items, attributes["cost"], attributes["partial"]]}
        data = self._compound(node, items)
        if attributes:
            data["attributes"] = attributes
        return data

    def _compound(self, node: Node, items: list[Any]) -> dict[str, Any]:
        form = node.form
        if form.shape in (RECORD, CONSTANT):
            return self.tagged("object", form.kind, dict(zip(form.fields, items, strict=True)))
        if form.shape in (DICT, MAPPING):
            items = [list(pair) for pair in zip(items[::2], items[1::2], strict=True)]
        elif form.shape == SET:
            items.sort(key=repr)
        if form.kind in BUILT_IN.values():
            data = {"is": form.name, "value": node.items[0].hex() if form.kind is bytearray else items}
        else:
            data = self.tagged("record" if hasattr(form.kind, "_make") else "subclass", form.kind, items)
        if form.base is deque:
            data["maxlen"] = node.extra
        if form.base is defaultdict:
            data["factory"] = self._factory(node.extra)
        return data

    def _leaf(self, value: Any) -> Any:
        if value is UNSET:
            return {"is": "unset", "value": None}
        if isinstance(value, enum.Flag):
            names = [member.name for member in value]
            stray = value.value & ~sum(member.value for member in value)
            return self.tagged("flags", type(value), [*names, stray] if stray else names)
        if isinstance(value, enum.Enum):
            return self.tagged("member", type(value), value.name)
        if isinstance(value, float) and not math.isfinite(value):
            return {"is": "float", "value": repr(value)}
        if isinstance(value, int) and value.bit_length() > MOST_BITS:
            return {"is": "int", "value": hex(value)}
        if isinstance(value, bytes):
            return {"is": "bytes", "value": value.hex()}
        if isinstance(value, PurePath):
            pure = "windows path" if isinstance(value, PureWindowsPath) else "posix path"
            return {"is": "path" if isinstance(value, Path) else pure, "value": value.as_posix()}
        if isinstance(value, Decimal):
            return {"is": "decimal", "value": str(value)}
        if isinstance(value, range):
            return {
                "is": "range",
                "value": [self._leaf(one) for one in (value.start, value.stop, value.step)],
            }
        if isinstance(value, complex):
            return {"is": "complex", "value": [self._leaf(value.real), self._leaf(value.imag)]}
        if isinstance(value, Fraction):
            return {"is": "fraction", "value": [self._leaf(one) for one in value.as_integer_ratio()]}
        return value

    def _factory(self, factory: Any) -> Any:
        if factory is None or factory in BUILT_IN.values():
            return factory and factory.__name__
        if isinstance(factory, type):
            return self.tagged("type", factory, None)
        try:
            if isinstance(factory, Fresh) or _only_makes_data(factory):
                return {"is": "constant", "value": self.value(Freezer(NO_HOMES).value(factory(), None))}
        except Unstorable:
            pass
        message = f"a save holds no code, so it leaves out the factory {factory!r} of a defaultdict"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
        return None


def _only_makes_data(factory: Any) -> bool:
    """Whether calling it is plainly harmless, and gives the same each time, as `lambda: [0, 0]` does."""
    if isinstance(factory, partial):
        return factory.func in BUILT_IN.values()
    if not isinstance(factory, FunctionType):
        return False
    used = [
        factory.__globals__.get(name, vars(builtins).get(name, factory)) for name in factory.__code__.co_names
    ]
    used += [cell.cell_contents for cell in factory.__closure__ or ()]
    return all(
        is_atom(one) or (isinstance(one, type) and form_of(one).shape not in (UNSTORABLE, OBJECT))
        for one in used
    )


def _array(array: Any, objects: list[Any]) -> dict[str, Any]:
    if type(array) is tuple:
        return {"is": "array", "dtype": "object", "shape": list(array), "value": objects}
    from numpy.lib.format import dtype_to_descr

    return {
        "is": "array",
        "dtype": Encoder().value(Freezer(NO_HOMES).value(dtype_to_descr(array.dtype), None)),
        "shape": list(array.shape) if type(array).__name__ == "ndarray" else None,
        "value": base64.b64encode(array.tobytes()).decode("ascii"),
    }
