"""Plain data to JSON and back. A file can name only our own classes and those that the caller lists."""

import dataclasses
import enum
import importlib
import math
import typing
from collections import Counter, OrderedDict, deque
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from .._engine.copying import Unstorable, blank, has_attributes, is_ours, layout_of
from ..components.route import Route

_OUR_MODULES = (
    "appearance bodies character choices events flocks motion nodes paths rigid rules tile triggers walking"
)
_SEQUENCES: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, Any] = {"dict": dict, "OrderedDict": OrderedDict, "Counter": Counter}


class UnknownClass(ValueError):
    pass


def _name(kind: type) -> str:
    return f"ecs.{kind.__name__}" if is_ours(kind) else kind.__name__


class Encoder:
    """Each value that JSON lacks becomes an object whose "is" says what it stands for."""

    def __init__(self) -> None:
        self._classes: dict[str, type] = {}
        self._lenient = False  # in our own components an array is only a pair, and need not come back as one

    def component(self, component: Any) -> Any:
        kind = type(component)
        if layout_of(kind) is None and has_attributes(component):
            return self._fields(component, list(vars(component)))
        return self.value(component)

    def value(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
            return value
        if kind is list:
            return [self.value(item) for item in value]
        layout = layout_of(kind)
        if layout is not None:
            return self._fields(value, layout.state)
        if isinstance(value, enum.Enum):
            return {"is": "enum", "class": self._class(kind), "value": self.value(value.value)}
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else {"is": "float", "value": repr(float(value))}
        if kind in _SEQUENCES.values():
            items = [self.value(item) for item in value]
            return {"is": kind.__name__, "value": items if kind is tuple else sorted(items, key=repr)}
        if kind in _MAPPINGS.values():
            return {
                "is": kind.__name__,
                "value": [[self.value(key), self.value(item)] for key, item in value.items()],
            }
        if kind is Route:
            return {"is": "route", "value": self.value([list(value), value.cost, value.partial])}
        if kind is deque:
            return {"is": "deque", "value": self.value(list(value)), "maxlen": value.maxlen}
        if isinstance(value, tuple) and hasattr(kind, "_make"):
            return {"is": "record", "class": self._class(kind), "value": self.value(list(value))}
        if kind in (bytes, bytearray):
            return {"is": kind.__name__, "value": value.hex()}
        if isinstance(value, PurePath):
            return {"is": "path", "value": value.as_posix()}
        if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
            return self.value(value.item())
        if kind.__module__ == "numpy" and self._lenient:
            return self.value(value.tolist())
        raise Unstorable(f"holds a {kind.__name__}")

    def _fields(self, value: Any, names: list[str]) -> Any:
        kind = type(value)
        fields = {}
        for name in names:
            self._lenient = is_ours(kind)
            try:
                fields[name] = self.value(getattr(value, name))
            except Unstorable as error:
                raise Unstorable(f"{kind.__name__}.{name} {error}") from None
        return {"is": "object", "class": self._class(kind), "value": fields}

    def _class(self, kind: type) -> str:
        if self._classes.setdefault(_name(kind), kind) is not kind:
            raise TypeError(
                f"two different classes are named {kind.__name__}, and a save could not tell them apart"
            )
        return _name(kind)


class Decoder:
    def __init__(self, classes: Iterable[type]) -> None:
        self._classes: dict[str, Any] = {}
        for module in _OUR_MODULES.split():
            members = vars(importlib.import_module(f"ecs_platforms.components.{module}")).values()
            self._classes |= {
                _name(kind): kind for kind in members if isinstance(kind, type) and is_ours(kind)
            }
        for kind in classes:
            if not isinstance(kind, type):
                raise TypeError(f"components must be a list of classes, got {kind!r}")
            self._admit(kind)

    def _admit(self, hint: Any) -> None:
        """Allow a class, and the dataclasses and enumerations that its annotations name."""
        if isinstance(hint, type) and _name(hint) not in self._classes:
            self._classes[_name(hint)] = hint
            try:
                inner = list(typing.get_type_hints(hint).values())
            except (NameError, TypeError):
                inner = []
        else:
            inner = list(typing.get_args(hint))
        for one in inner:
            plain = dataclasses.is_dataclass(one) or hasattr(one, "_make") or isinstance(one, enum.EnumType)
            if plain or not isinstance(one, type):
                self._admit(one)

    def value(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self.value(item) for item in data]
        if not isinstance(data, dict):
            return data
        tag, value = data["is"], data["value"]
        if tag == "object":
            return self._object(self._class(data), value)
        if tag == "enum" and issubclass(self._class(data), enum.Enum):
            return self._class(data)(self.value(value))
        if tag == "record":
            return self._class(data)._make(self.value(value))
        if tag in _SEQUENCES:
            return _SEQUENCES[tag](self.value(value))
        if tag in _MAPPINGS:
            return _MAPPINGS[tag](dict(self.value(value)))
        if tag == "route":
            return Route._of(*self.value(value))
        if tag == "deque":
            return deque(self.value(value), data["maxlen"])
        simple: dict[str, Any] = {
            "float": float,
            "path": Path,
            "bytes": bytes.fromhex,
            "bytearray": bytearray.fromhex,
        }
        return simple[tag](value)

    def _class(self, data: dict[str, Any]) -> Any:
        name = data["class"]
        if name not in self._classes:
            raise UnknownClass(f"it holds a {name!s:.80}: pass that class in components=[...]")
        return self._classes[name]

    def _object(self, kind: Any, values: dict[str, Any]) -> Any:
        """Fill in a blank, as `__init__` would not take private fields. A new field gets its default."""
        result = blank(kind)
        if layout_of(kind) is None:
            vars(result).update({name: self.value(value) for name, value in values.items()})
            return result
        fields = {field.name: field for field in dataclasses.fields(kind)}
        for name in sorted(values.keys() - fields.keys()):
            raise UnknownClass(f"its {kind.__name__} has a field {name!s:.80}, which the class lacks")
        for name, field in fields.items():
            if name in values:
                value = self.value(values[name])
            elif field.default_factory is not dataclasses.MISSING:
                value = field.default_factory()
            elif field.default is not dataclasses.MISSING:
                value = field.default
            elif field.metadata.get("state", True):
                raise UnknownClass(f"its {kind.__name__} lacks the field {name}, which has no default")
            else:
                value = None
            (setattr if is_ours(kind) and not kind.__dataclass_params__.frozen else object.__setattr__)(
                result, name, value
            )
        return result
