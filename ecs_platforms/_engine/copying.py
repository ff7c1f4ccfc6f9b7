"""Copying components, ours and users' alike, by their fields."""

import copy
import dataclasses
import enum
from collections import deque
from fractions import Fraction
from pathlib import PurePath
from typing import Any, Final, Optional, final

from ..components.route import Route

ATOMS: Final[set[type]] = {type(None), bool, int, float, str, bytes, complex, Fraction, range}
FLOATS: Final[list[Any]] = [float, Optional[float]]  # noqa: UP045 - mypyc has no `|` of types


class Unstorable(Exception):
    """A value that is not plain data. The path to it is added as the error rises."""


@final
class Layout:
    """The fields of one dataclass."""

    def __init__(self, kind: Any) -> None:
        fields = dataclasses.fields(kind)
        self.state: list[str] = [field.name for field in fields if field.metadata.get("state", True)]
        self.others: list[str] = [field.name for field in fields if field.name not in self.state]
        self.ours = is_ours(kind)
        self.floats: list[str] = [one.name for one in fields if self.ours and one.type in FLOATS]
        self.constant: bool = self.ours and kind.__dataclass_params__.frozen


_LAYOUTS: Final[dict[type, Layout | None]] = {}


def layout_of(kind: type) -> Layout | None:
    """Return None for a class that is no dataclass."""
    if kind not in _LAYOUTS:
        if len(_LAYOUTS) > 4096:  # a program that makes classes as it runs must not fill memory
            _LAYOUTS.clear()
        _LAYOUTS[kind] = Layout(kind) if dataclasses.is_dataclass(kind) else None
    return _LAYOUTS[kind]


def float_fields(kind: type) -> list[str]:
    layout = layout_of(kind)
    return [] if layout is None or layout.constant else layout.floats


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("ecs_platforms.components.")


def has_attributes(component: Any) -> bool:
    """Whether a component that is no dataclass counts by its attributes. esper takes any object."""
    return hasattr(component, "__dict__") and not isinstance(
        component, (enum.Enum, tuple, dict, list, set, str)
    )


def blank(kind: Any) -> Any:
    return kind.__new__(kind)


def duplicate(component: Any) -> Any:
    """Return a copy of a component that shares nothing mutable with it."""
    kind = type(component)
    if layout_of(kind) is not None or not has_attributes(component):
        return copy_value(component)
    twin = blank(kind)
    try:
        vars(twin).update(copy_value(vars(component)))
    except Unstorable as error:
        raise Unstorable(f"{kind.__name__} {error}") from None
    return twin


def overwrite(live: Any, source: Any) -> bool:
    """Give a component the state of another, so that references to it stay good. False if it is immutable."""
    layout = layout_of(type(live))
    if layout is not None and not live.__dataclass_params__.frozen:
        _copy_fields(layout, source, live)
        return True
    if layout is None and has_attributes(live):
        attributes = copy_value(vars(source))
        vars(live).clear()
        vars(live).update(attributes)
        return True
    return False


def _copy_fields(layout: Layout, source: Any, target: Any) -> None:
    for name in layout.state:
        value = getattr(source, name)
        # Our private tuples hold nothing mutable, and a walker's may be long.
        if type(value) not in ATOMS and not (layout.ours and type(value) is tuple and name.startswith("_")):
            try:
                value = copy_value(value)
            except Unstorable as error:
                raise Unstorable(f"{type(source).__name__}.{name} {error}") from None
        if layout.ours:
            setattr(target, name, value)
        else:
            SET(target, name, value)


SET: Final[Any] = object.__setattr__  # a user's dataclass may be frozen


def copy_value(value: Any) -> Any:
    kind: Any = type(value)
    if kind in ATOMS:
        return value
    if kind is tuple:
        items = [copy_value(item) for item in value]
        for index in range(len(items)):
            if items[index] is not value[index]:
                return tuple(items)
        return value
    if kind is list:
        return [copy_value(item) for item in value]
    layout = layout_of(kind)
    if layout is not None:
        if layout.constant:
            return value
        twin = blank(kind)
        _copy_fields(layout, value, twin)
        for name in layout.others:
            if hasattr(value, name):
                SET(twin, name, getattr(value, name))
        return twin
    return _copy_rare(value, kind)


def _copy_rare(value: Any, kind: Any) -> Any:
    if isinstance(value, (enum.Enum, PurePath, str, int, float)):
        return value
    if isinstance(value, dict):
        twin: Any = copy.copy(value)  # keeps a subclass, and a defaultdict's factory
        twin.clear()
        for key, item in value.items():
            twin[copy_value(key)] = copy_value(item)
        return twin
    if kind is set or kind is frozenset:
        return kind([copy_value(item) for item in value])
    if kind is Route:
        return Route._of([copy_value(cell) for cell in value], value.cost, value.partial)
    if kind is deque:
        return deque([copy_value(item) for item in value], value.maxlen)
    if isinstance(value, tuple) and hasattr(kind, "_make"):
        return kind._make([copy_value(item) for item in value])
    if kind is bytearray or (
        kind.__module__ == "numpy" and hasattr(value, "dtype") and not value.dtype.hasobject
    ):
        return value.copy()
    raise Unstorable(f"holds a {kind.__name__}")


def explain(entity: object, error: BaseException) -> TypeError:
    if isinstance(error, RecursionError):
        return TypeError(f"entity {entity}: a component contains itself")
    return TypeError(
        f"entity {entity}: {error}, which is not plain data. "
        'Leave such a field out with field(metadata={"state": False})'
    )
