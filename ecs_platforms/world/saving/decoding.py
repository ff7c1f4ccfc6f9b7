"""From JSON back to frozen values. No code comes from the file."""

import base64
import dataclasses
import enum
import functools
import operator
from collections import defaultdict, deque
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from ..._engine.state.forms import (
    CONSTANT,
    DICT,
    MAPPING,
    OBJECT,
    RECORD,
    SEQUENCE,
    SET,
    UNSET,
    WRAPPER,
    Form,
    form_of,
)
from ..._engine.state.freezing import NO_HOMES, REFERENCES, Freezer, Node, Unstorable
from ..._engine.state.thawing import thaw
from ...components import _checks
from ...components.route import Route
from .encoding import Fresh
from .names import BUILT_IN, Directory, Unfit

DEEPEST = 1000  # more than any release could save
FROM_TEXT: dict[str, Any] = {
    "float": float,
    "int": functools.partial(int, base=16),
    "bytes": bytes.fromhex,
    "decimal": Decimal,
    "path": Path,
    "posix path": PurePosixPath,
    "windows path": PureWindowsPath,
}
FROM_NUMBERS: dict[str, Any] = {"range": range, "complex": complex, "fraction": Fraction}


class Decoder:
    def __init__(self, classes: Iterable[type]) -> None:
        self.directory = Directory(classes)

    def value(self, data: Any, depth: int = 0) -> Any:
        if type(data) not in (list, dict):
            return data
        if depth > DEEPEST:
            raise ValueError("a value is nested too deep")
        data = {"is": "list", "value": data} if type(data) is list else data
        tag, value = data["is"], data["value"]
        if tag in FROM_TEXT:
            return FROM_TEXT[tag](_typed(value, str))
        if tag in ("member", "flags", "enum"):
            return self._member(tag, self.directory.find(data), value)
        if tag == "unset":
            return UNSET
        if tag == "array" and data["dtype"] != "object":
            return self._array(data)
        if tag in ("object", "SimpleNamespace"):
            named = {}
            for name, item in {**data.get("attributes", {}), **value}.items():  # no comprehension: see below
                named[name] = self.value(item, depth + 1)
            return self._object(BUILT_IN.get(tag) or self.directory.find(data), named, value)
        items = []
        for item in self._items(tag, data, value):  # a comprehension would be one more call for each level
            items.append(self.value(item, depth + 1))
        if tag in FROM_NUMBERS:
            return FROM_NUMBERS[tag](*(item for item in items if _typed(item, int | float) is item))
        node = self._container(tag, data, items)
        if "attributes" in data:
            node.attributes = {name: self.value(item, depth + 1) for name, item in data["attributes"].items()}
        return node

    def _kind(self, tag: str, data: Any) -> Any:
        return self.directory.find(data) if tag in ("subclass", "record") else BUILT_IN.get(tag, list)

    def _items(self, tag: str, data: Any, value: Any) -> list[Any]:
        if tag == "component":
            return [value]
        if tag == "bytearray":
            return [{"is": "bytes", "value": value}]
        if form_of(self._kind(tag, data)).shape in (DICT, MAPPING):
            return [part for key, item in value for part in (key, item)]
        items: list[Any] = _typed(value, list)
        return items

    def _container(self, tag: str, data: Any, items: list[Any]) -> Node:
        if tag == "route":
            node = Node(form_of(Route), _typed(items[0], Node).items)
            node.attributes = {"cost": items[1], "partial": items[2]}
        elif tag == "component":
            node = Node(REFERENCES, [_typed(items[0], Node)])
            entity, index = data["of"]
            node.extra = _checks.whole("an entity", entity, 1), _checks.whole("a component's place", index, 0)
        elif tag == "array":
            node = Node(form_of(_numpy().ndarray), items)
            node.extra = tuple(data["shape"])
        elif tag in BUILT_IN or tag in ("subclass", "record"):
            node = Node(form_of(self._kind(tag, data)), items)
            self._finish_container(node, tag, data)
        else:
            raise ValueError(f"no value is a {tag!r}")
        return node

    def _finish_container(self, node: Node, tag: str, data: Any) -> None:
        form = node.form
        if form.shape not in (SEQUENCE, SET, DICT, MAPPING, WRAPPER):
            raise Unfit(f"its {form.name} is a container, and the class is not")
        if form.shape == WRAPPER:
            _typed(node.items[0], bytes if form.base is bytearray else form.base)
        if tag == "record":
            missing = form.kind._fields[len(node.items) :]
            if (
                len(node.items) > len(form.kind._fields)
                or not set(missing) <= form.kind._field_defaults.keys()
            ):
                raise Unfit(f"its {form.name} has {len(node.items)} fields, which does not fit the class")
            node.items.extend(_frozen(form.kind._field_defaults[name]) for name in missing)
        if form.base is deque:
            node.extra = data["maxlen"]
        elif form.base is defaultdict and (factory := data["factory"]) is not None:
            if isinstance(factory, str):
                node.extra = BUILT_IN[factory]
            else:
                constant = factory["is"] == "constant"
                node.extra = Fresh(self.value(factory["value"])) if constant else self.directory.find(factory)

    def _member(self, tag: str, kind: Any, value: Any) -> Any:
        if not issubclass(kind, enum.Enum):
            raise Unfit(f"its {kind.__name__} is an enumeration, and the class is not")
        if tag == "enum":  # version 1 went by value
            return kind(thaw(self.value(value), {}))
        for name in [value] if tag == "member" else value:
            if isinstance(name, str) and name not in kind.__members__:
                raise Unfit(f"it holds {kind.__name__}.{name:.80}, which the class lacks")
        if tag == "member":
            return kind[value]
        return kind(
            functools.reduce(
                operator.or_, [kind[one].value if isinstance(one, str) else one for one in value], 0
            )
        )

    def _object(self, kind: Any, named: dict[str, Any], saved_fields: Iterable[str]) -> Any:
        """A field that the class has gained since gets its default."""
        form = form_of(kind)
        if form.shape not in (RECORD, CONSTANT, OBJECT, MAPPING):
            raise Unfit(f"its {form.name} has attributes, and the class is of another kind")
        fields = (
            {one.name: one for one in dataclasses.fields(kind)} if form.shape in (RECORD, CONSTANT) else {}
        )
        for name in named:
            unknown = name not in fields and form.shape in (RECORD, CONSTANT) and name in saved_fields
            if unknown or not (name in fields or form.has_dict or name in form.slots):
                raise Unfit(f"its {form.name} has a field {name:.80}, which the class lacks")
        node = Node(
            form, [named[name] if name in named else _default(form, fields[name]) for name in form.fields]
        )
        node.attributes = {name: item for name, item in named.items() if name not in fields} or None
        node.kept = {one.name: thaw(named[one.name], {}) for one in form.others if one.name in named} or None
        if form.ours and any(item is UNSET for item in node.items):
            raise ValueError(f"a field of {form.name} has no value")
        if form.shape != CONSTANT:
            return node
        constant = thaw(node, {})
        constant.__post_init__()
        return constant

    def _array(self, data: dict[str, Any]) -> Node:
        numpy = _numpy()
        dtype = numpy.lib.format.descr_to_dtype(thaw(self.value(data["dtype"]), {}))
        raw = base64.b64decode(data["value"], validate=True)
        flat = (
            numpy.frombuffer(raw, dtype) if dtype.itemsize else numpy.zeros(1, dtype)
        )  # which refuses objects
        array = flat[0] if data["shape"] is None else flat.reshape(data["shape"])
        node = Node(form_of(type(array)), [])
        node.extra = array
        return node


def _typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.80} is of the wrong kind")
    return value


def _frozen(value: Any) -> Any:
    try:
        return Freezer(NO_HOMES).value(value, None)
    except Unstorable as error:
        raise Unfit(f"the default of a field that it lacks {error.problem}") from None


def _default(form: Form, field: Any) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return _frozen(field.default_factory())
    if field.default is dataclasses.MISSING:
        raise Unfit(f"its {form.name} lacks the field {field.name}, which has no default")
    return _frozen(field.default)


def _numpy() -> Any:
    try:
        import numpy
    except ImportError:
        raise Unfit("it holds NumPy values: pip install numpy") from None
    return numpy
