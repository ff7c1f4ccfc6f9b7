"""From frozen values back to live ones."""

import dataclasses
import importlib
import types
from collections import defaultdict, deque
from typing import Any, Final

from mypy_extensions import i64

from ...components._notices import Linked
from ...components.motion import Vector
from ...components.paths import PathClock
from ..core.stage import Components
from .forms import ARRAY, DICT, REFERENCE, SET, UNSET, WRAPPER, Form
from .freezing import (
    NO_HOMES,
    Freezer,
    Node,
    Pair,
    Unstorable,
    attributes_of,
    catch_up_clock,
    is_same,
    is_same_pair,
    is_unchanged,
    remember,
)

SET_ATTRIBUTE: Final[Any] = object.__setattr__  # a user's class may be frozen
DELETE_ATTRIBUTE: Final[Any] = object.__delattr__
ALLOCATE_OBJECT: Final[Any] = object.__new__
NO_ENTITIES: Final[dict[int, Components]] = {}


def thaw(frozen: Any, entities: dict[int, Components]) -> Any:
    """Return a new live value. A reference leads to the component in `entities`, if that is there."""
    if isinstance(frozen, Pair):
        return frozen.kind(frozen.x, frozen.y)
    if not isinstance(frozen, Node):
        return frozen
    form = frozen.form
    if form.shape == REFERENCE:
        entity, index = frozen.extra
        parts = list(entities[entity].values()) if entity in entities else []
        found = index < len(parts) and type(parts[index]) is frozen.items[0].form.kind
        return parts[index] if found else thaw(frozen.items[0], entities)
    items = frozen.items if frozen.flat else _thaw_all(frozen.items, entities)
    if form.shape == ARRAY:
        return _array(frozen, items)
    value = _blank(frozen, items)
    if not form.immutable or form.base is object:
        _fill(value, frozen, items)
    _set_attributes(value, frozen, entities)
    for field in form.others:
        if frozen.kept is None or field.name not in frozen.kept:
            _set(value, form, field.name, _default(field))
    if frozen.kept is not None:
        for name, kept in frozen.kept.items():
            _set(value, form, name, kept)
    return value


def restore_into(live: Any, frozen: Any, entities: dict[int, Components]) -> bool:
    """Give a component a frozen state in place, so that references to it stay good. False if it cannot."""
    if isinstance(frozen, Pair):
        move_to(live, frozen.x, frozen.y)
        return True
    if not isinstance(frozen, Node):
        return live is frozen
    form = frozen.form
    if isinstance(live, Linked):
        if live._frozen is None and isinstance(live, PathClock):
            catch_up_clock(live)
        if live._frozen is frozen:
            return True
        if frozen.flat and isinstance(live._frozen, Node):
            _write_changes(live, live._frozen, frozen)
            return True
    elif frozen.flat and is_unchanged(live, frozen):
        return True
    if form.immutable or form.shape == ARRAY or (form.base is deque and live.maxlen != frozen.extra):
        return False
    _fill(live, frozen, frozen.items if frozen.flat else _thaw_all(frozen.items, entities))
    if form.has_dict or len(form.slots) > 0:
        _drop_attributes(live, frozen)
        _set_attributes(live, frozen, entities)
    remember(live, frozen)
    return True


def move_to(vector: Vector, x: float, y: float) -> None:
    if not is_same_pair(vector.x, vector.y, x, y):
        vector.x, vector.y = x, y
        if not vector._polled:
            vector._changed()


def duplicate(component: Any) -> Any:
    """Return a copy of a component that shares nothing mutable with it."""
    return thaw(Freezer(NO_HOMES).component(component, None), NO_ENTITIES)


def overwrite(live: Any, source: Any) -> None:
    restore_into(live, Freezer(NO_HOMES).component(source, None), NO_ENTITIES)


def _write_changes(live: Linked, present: Node, wanted: Node) -> None:
    index: i64 = 0
    for name in wanted.form.fields:
        if not is_same(present.items[index], wanted.items[index]):
            setattr(live, name, wanted.items[index])
        index += 1  # noqa: SIM113 - `enumerate` would box it
    live._frozen = wanted


def _thaw_all(items: list[Any], entities: dict[int, Components]) -> list[Any]:
    values = []
    for item in items:  # a comprehension would be one more call for each level
        values.append(thaw(item, entities))
    return values


def _blank(node: Node, items: list[Any]) -> Any:
    """Make an instance without its class's own constructor, which may want other arguments."""
    kind, base = node.form.kind, node.form.base
    if base is object:
        return (
            kind.__new__(kind) if node.form.ours or kind is types.SimpleNamespace else ALLOCATE_OBJECT(kind)
        )
    if base is types.MappingProxyType:
        return kind(dict(zip(items[::2], items[1::2], strict=True)))
    if node.form.immutable:
        return base.__new__(kind, items[0] if node.form.shape == WRAPPER else items)
    value = base.__new__(kind)
    if base is deque:
        base.__init__(value, (), node.extra)
    return value


def _fill(value: Any, node: Node, items: list[Any]) -> None:
    form = node.form
    base = form.base
    if base is object:
        index: i64 = 0
        for name in form.fields:
            if items[index] is not UNSET:
                _set(value, form, name, items[index])
            elif hasattr(value, name):
                DELETE_ATTRIBUTE(value, name)
            index += 1  # noqa: SIM113 - `enumerate` would box it
        return
    base.clear(value)
    if form.shape == DICT:
        for place in range(0, len(items), 2):
            base.__setitem__(value, items[place], items[place + 1])
        if base is defaultdict:
            value.default_factory = node.extra
    elif form.shape == SET:
        base.update(value, items)
    else:
        base.extend(value, items[0] if form.shape == WRAPPER else items)


def _set(value: Any, form: Form, name: str, item: Any) -> None:
    if form.plain_setattr:
        setattr(value, name, item)
    else:
        SET_ATTRIBUTE(value, name, item)


def _set_attributes(value: Any, node: Node, entities: dict[int, Components]) -> None:
    if node.attributes is not None:
        for name, item in node.attributes.items():
            if name in node.form.slots:
                SET_ATTRIBUTE(value, name, thaw(item, entities))
            else:
                value.__dict__[name] = thaw(item, entities)


def _drop_attributes(live: Any, node: Node) -> None:
    """Take away what was set since the copy. What is not plain data is no state, and stays."""
    form = node.form
    for name in form.caches:
        live.__dict__.pop(name, None)
    for name, attribute in attributes_of(live, form).items():
        listed = (node.attributes is not None and name in node.attributes) or (
            node.kept is not None and name in node.kept
        )
        if not listed and _is_plain(attribute):
            DELETE_ATTRIBUTE(live, name)


def _is_plain(value: Any) -> bool:
    try:
        Freezer(NO_HOMES).value(value, None)
    except Unstorable:
        return False
    return True


def _default(field: Any) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return None if field.default is dataclasses.MISSING else field.default


def _array(node: Node, items: list[Any]) -> Any:
    if type(node.extra) is not tuple:
        return node.extra.copy()
    array = importlib.import_module("numpy").empty(len(items), object)
    for index, item in enumerate(items):
        array[index] = item
    return array.reshape(node.extra)
