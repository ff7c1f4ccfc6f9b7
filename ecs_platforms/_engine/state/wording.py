"""Frozen values as the text that a digest hashes. Recordings hold digests, so none of it may change.

Equal data gives equal text: 1, 1.0 and True are one value, and sets and dicts have no order. A field that
has a plain default is left out, so that a new one changes no old digest.
"""

import dataclasses
import enum
import math
from decimal import Decimal
from pathlib import PurePath
from typing import Any, Final, final

from mypy_extensions import i64

from ...components.motion import Position
from ...components.nodes import PathNode
from .forms import ARRAY, CONSTANT, DICT, MAPPING, OBJECT, RECORD, SEQUENCE, SET, UNSET, Form, form_of
from .freezing import NO_HOMES, Freezer, Node, Pair, opened
from .thawing import NO_ENTITIES, thaw

LONGEST_RANGE: Final = 1 << 22  # that is written out
MOST_BITS: Final = 14_000  # Python refuses to write a longer integer in decimal


@final
class FieldWording:
    def __init__(self, field: Any, index: i64) -> None:
        self.name: Final[str] = field.name
        self.prefix: Final = f"{field.name}="
        self.index: Final = index
        default = field.default
        plain = default is None or isinstance(default, (int, float, str, enum.Enum))
        plain = plain or (type(default) is tuple and len(default) == 0)
        self.default: Final[Any] = default if plain else UNSET
        self.usual: Final = WHOLE_TRUTH.text(Freezer(NO_HOMES).value(default, None)) if plain else None


@final
class Wording:
    """Writes all of the state or, for a recording, only what its digests could see."""

    def __init__(self, known_fields: dict[str, list[str]] | None = None, attributes: bool = True) -> None:
        self.known_fields: Final = known_fields  # by class; a class that is not here is known whole
        self.attributes: Final = attributes  # whether those of a dataclass that are no fields count
        self.whole: Final[bool] = known_fields is None and attributes

    def component(self, kind: type, frozen: Any) -> str:
        """Return the text of a component that is filed under `kind`."""
        text = self.text(frozen)
        if isinstance(frozen, Pair):
            actual = frozen.kind
        elif isinstance(frozen, Node):
            actual = frozen.form.kind
            if frozen.form.shape == MAPPING:
                text = self._attributes(frozen)
            if frozen.form.shape != RECORD and frozen.form.shape != CONSTANT:
                text = frozen.form.name + text
        else:
            actual = type(frozen)
            text = text if form_of(actual).shape == CONSTANT else actual.__name__ + text
        return text if actual is kind or not self.attributes else f"{kind.__name__}={text}"

    def text(self, frozen: Any) -> str:
        kind = type(frozen)
        if kind is float:
            return number(frozen)
        if kind is int or kind is bool:
            whole: int = int(frozen)
            return str(whole) if whole.bit_length() <= MOST_BITS else hex(whole)
        if kind is str:
            return f"{len(frozen)}'{frozen}"
        if isinstance(frozen, Pair) and frozen.kind is Position:
            return f"Position(x={number(frozen.x)},y={number(frozen.y)})"
        if kind is PathNode:  # whose text would be made anew each time that its follower moves
            return _path_node_text(frozen)
        node = opened(frozen)
        if not isinstance(node, Node):
            return self._leaf(node)
        if not self.whole:
            return self._node(node)
        if node.text is None:
            node.text = self._node(node)
        return node.text

    def knows(self, form: Form, field: str) -> bool:
        known = None if self.known_fields is None or form.ours else self.known_fields.get(form.name)
        return (known is None or field in known) and field not in form.unhashed

    def _node(self, node: Node) -> str:
        form, parts = node.form, []
        shape = form.shape
        if shape in (RECORD, CONSTANT):
            for field in _fields_of(form):
                item = node.items[field.index]
                if (
                    item is not field.default
                    and item is not UNSET
                    and (self.whole or self.knows(form, field.name))
                ):
                    text = self.text(item)
                    if text != field.usual:
                        parts.append(field.prefix + text)
            text = f"{form.name}({','.join(parts)})"
        elif shape == OBJECT:
            return self._attributes(node)
        elif shape == ARRAY:
            text = self._array(node)
        else:
            names = None if self.whole else getattr(form.kind, "_fields", None)
            for index, item in enumerate(node.items):
                if names is None or self.knows(form, names[index]):
                    parts.append(self.text(item))
            text = _enclosed(shape, parts)
        extras = node.attributes is not None and self.attributes and shape != MAPPING and not form.ours
        return text + self._attributes(node) if extras else text

    def _attributes(self, node: Node) -> str:
        parts = []
        if node.attributes is not None:
            for name, item in node.attributes.items():
                if self.whole or self.knows(node.form, name):
                    parts.append(f"{len(name)}'{name}:{self.text(item)}")
        return "{" + ",".join(sorted(parts)) + "}"

    def _array(self, node: Node) -> str:
        array = thaw(node, NO_ENTITIES)
        if array.dtype.kind in "mM":
            return f"{array.dtype.str}{self.text(Freezer(NO_HOMES).value(array.astype('int64'), None))}"
        if array.dtype.char in "gG":  # `tolist` leaves long doubles as they are
            array = array.astype(float if array.dtype.char == "g" else complex)
        return self.text(Freezer(NO_HOMES).value(array.tolist(), None))

    def _leaf(self, value: Any) -> str:
        if value is None:
            return "None"
        member: Any = value  # a flag's name may be None, which its type hints deny
        if isinstance(value, enum.Enum):
            nameless = member.name is None and self.attributes and bool(member.value)  # a flag's stray bits
            return f"{type(value).__name__}.{member.value if nameless else member.name}"
        if isinstance(value, bytes):
            return f"b{value.hex()}"
        if isinstance(value, PurePath):
            return self.text(value.as_posix())
        if isinstance(value, range):
            return repr(value) if value[LONGEST_RANGE:] else f"[{','.join([str(one) for one in value])}]"
        if isinstance(value, complex):
            return f"{number(value.real)}+{number(value.imag)}j"
        if isinstance(value, Decimal):
            return f"d{value}"
        return number(float(value)) if abs(value) < 1e308 else self.text(value.as_integer_ratio())


WHOLE_TRUTH: Final = Wording()


_PATH_NODES: Final[dict[int, tuple[PathNode, str]]] = {}  # by identity; holding the node keeps that its own


def _path_node_text(node: PathNode) -> str:
    if id(node) not in _PATH_NODES:
        if len(_PATH_NODES) > 1024:
            _PATH_NODES.clear()
        _PATH_NODES[id(node)] = (node, WHOLE_TRUTH.text(opened(node)))
    return _PATH_NODES[id(node)][1]


def number(value: float) -> str:
    if -1e15 < value < 1e15 and value == float(i64(value)):
        return str(int(i64(value)))
    return str(int(value)) if math.isfinite(value) and value.is_integer() else value.hex()


def _enclosed(shape: i64, parts: list[str]) -> str:
    if shape == SEQUENCE:
        return f"[{','.join(parts)}]"
    if shape == SET:
        return f"<{','.join(sorted(parts))}>"
    if shape in (DICT, MAPPING):
        return (
            "{" + ",".join(sorted([f"{parts[at]}:{parts[at + 1]}" for at in range(0, len(parts), 2)])) + "}"
        )
    return parts[0]


def _fields_of(form: Form) -> list[FieldWording]:
    fields: Any = form.wording
    if fields is None:
        by_name = {field.name: field for field in dataclasses.fields(form.kind)}
        fields = form.wording = [
            FieldWording(by_name[name], form.fields.index(name))
            for name in sorted(form.fields)
            if name not in form.unhashed
        ]
    result: list[FieldWording] = fields
    return result
