"""The one walk over live values. It makes a frozen tree, from which copies, digests and saves are made.

A frozen value is a `Node`, a `Pair`, or a value that can never change, which stands for itself.
"""

import math
import warnings
from collections import defaultdict, deque
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components._notices import Linked
from ...components.bodies import ContactFlags
from ...components.motion import Vector
from ...components.paths import PathClock
from .forms import (
    ARRAY,
    CONSTANT,
    DICT,
    LEAF,
    MAPPING,
    OBJECT,
    RECORD,
    REFERENCE,
    SEQUENCE,
    SET,
    UNSET,
    UNSTORABLE,
    WRAPPER,
    Form,
    form_of,
)

MAX_DEPTH: Final = 256  # JSON and the interpreted build both recurse, a few calls for each level
MAX_CONTAINERS: Final = 4_000_000  # in one component: a list that is shared at every level doubles at each


@final
class Node:
    def __init__(self, form: Form, items: list[Any]) -> None:
        self.form: Final = form
        self.items: Final = items  # fields, elements, or keys and values in turn
        self.extra: Any = (
            None  # a deque's length, a defaultdict's factory, an array, or where a reference leads
        )
        self.attributes: dict[str, Any] | None = None  # those that are no fields
        self.kept: dict[str, Any] | None = None  # what is no state, by reference
        self.flat = False  # all that it holds are fields that stand for themselves
        self.text: str | None = None  # for digests


@final
@mypyc_attr(acyclic=True)
class Pair:
    """Stands for the node of a `Position` or a `Velocity`, and is quicker to make."""

    def __init__(self, kind: Any, x: float, y: float) -> None:
        self.kind: Final = kind
        self.x: Final = x
        self.y: Final = y


class Unstorable(Exception):
    """A value that is not plain data. The innermost field that holds it is added as the error rises."""

    def __init__(self, problem: str, tangled: bool = False) -> None:
        super().__init__(problem)
        self.problem = problem
        self.tangled = tangled  # a cycle, or too much nesting
        self.field = ""


REFERENCES: Final = Form(object)
REFERENCES.shape = REFERENCE


class Homes:
    """Says which entity a component belongs to."""

    def home_of(self, value: Any) -> tuple[int, int] | None:
        """Return the entity, and the component's place among that entity's."""
        return None


NO_HOMES: Final = Homes()


@final
class Freezer:
    def __init__(self, homes: Homes) -> None:
        self.entity: Any = 0  # for messages
        self._homes: Final = homes
        self._path: Final[list[Any]] = []
        self._containers: i64 = 0
        self.holds_references = False  # set once a node has kept something that is no state
        self._tentative = False  # inside an attribute that will be left out if it fails

    def component(self, component: Any, last: Any) -> Any:
        """Freeze a component or an event. If it is as `last` was, return that."""
        if isinstance(component, Linked):
            if component._frozen is not None:
                return component._frozen
            if isinstance(component, PathClock) and (caught_up := catch_up_clock(component)) is not None:
                return caught_up
        elif isinstance(last, Node) and last.flat and is_unchanged(component, last):
            return last
        self._containers = 0
        try:
            form = form_of(type(component))
            if form.shape == OBJECT:
                return self._node(component, form, last)
            return self.value(component, last)
        except Unstorable as error:
            self._path.clear()
            raise TypeError(_explain(self.entity, component, error)) from None

    def value(self, value: Any, last: Any) -> Any:
        if is_atom(value):
            return value
        form = form_of(type(value))
        if form.shape == LEAF or form.shape == CONSTANT:
            return value
        if form.shape == UNSTORABLE or form.shape == OBJECT:
            raise Unstorable(f"holds a {form.name}")
        if isinstance(value, Linked) and isinstance(value._frozen, Node):
            node: Node = value._frozen
        else:
            referred = isinstance(last, Node) and last.form is REFERENCES
            node = self._node(value, form, last.items[0] if referred else last)
        home = None if form.immutable or len(self._path) == 0 else self._homes.home_of(value)
        if home is not None:
            node = Node(REFERENCES, [node])
            node.extra = home
        elif form.kind is tuple and node.flat:
            return value
        return node

    def _node(self, value: Any, form: Form, last: Any) -> Node:
        self._enter(value)
        before: list[Any] = last.items if isinstance(last, Node) and last.form is form else NOTHING_BEFORE
        node = Node(form, [])
        parts = _parts_of(value, node)
        items, flat, same = node.items, True, len(before) == len(parts) and before is not NOTHING_BEFORE
        index: i64 = 0
        try:
            for part in parts:
                earlier = before[index] if index < len(before) else None
                # Our private tuples hold nothing that is ever changed, and a walker's may be long.
                sealed = (
                    form.ours
                    and type(part) is tuple
                    and form.shape == RECORD
                    and form.fields[index][0] == "_"
                )
                item = part if sealed or is_atom(part) else self.value(part, earlier)
                items.append(item)
                flat = flat and item is part
                same = same and is_same(item, earlier)
                index += 1
        except Unstorable as error:
            if len(form.fields) > 0 and (error.tangled or not error.field):
                error.field = f"{form.name}.{form.fields[index]}"
            raise
        if form.has_dict or len(form.slots) > 0 or len(form.others) > 0:
            self._add_attributes(value, node)
        self._path.pop()
        plain = node.attributes is None and node.extra is None
        if node.kept is not None or (form.base is defaultdict and not plain):
            self.holds_references = True
        node.flat = flat and plain
        if same and plain and node.kept is None and last.attributes is last.extra is last.kept is None:
            node = last
        return remember(value, node)

    def _enter(self, value: Any) -> None:
        for outer in self._path:
            if outer is value:
                raise Unstorable("contains itself", True)
        if len(self._path) >= MAX_DEPTH:
            raise Unstorable(f"is nested more than {MAX_DEPTH} deep", True)
        self._containers += 1
        if self._containers > MAX_CONTAINERS:
            raise Unstorable(f"holds more than {MAX_CONTAINERS:,} containers", True)
        self._path.append(value)

    def _add_attributes(self, value: Any, node: Node) -> None:
        form, depth, tentative = node.form, len(self._path), self._tentative
        kept = {one.name: getattr(value, one.name) for one in form.others if hasattr(value, one.name)}
        attributes: dict[str, Any] = {}
        for name, attribute in attributes_of(value, form).items():
            # A plain class has nothing but attributes, so a tangle there is as bad as in a field.
            self._tentative = tentative or form.shape != OBJECT
            try:
                attributes[name] = self.value(attribute, None)
            except Unstorable as error:
                if form.shape == MAPPING or (error.tangled and (tentative or form.shape == OBJECT)):
                    error.field = f"{form.name}.{name}"
                    raise
                del self._path[depth:]
                kept[name] = attribute
                message = f"{form.name}.{name} {error.problem}, so snapshots, digests and saves leave it out"
                warnings.warn(message, RuntimeWarning, stacklevel=2)
            finally:
                self._tentative = tentative
        node.attributes, node.kept = attributes or None, kept or None


NOTHING_BEFORE: Final[list[Any]] = []


def is_atom(value: Any) -> bool:
    kind = type(value)
    return kind is float or kind is int or kind is bool or kind is str or value is None


def is_same(one: Any, other: Any) -> bool:
    """Compiled classes make a new object each time that a number is read."""
    if one is other:
        return True
    kind = type(one)
    if kind is not type(other):
        return False
    return _is_same_float(one, other) if kind is float else kind is int and bool(one == other)


def is_same_pair(x: float, y: float, other_x: float, other_y: float) -> bool:
    return _is_same_float(x, other_x) and _is_same_float(y, other_y)


def _is_same_float(one: float, other: float) -> bool:
    return one == other and (one != 0.0 or math.copysign(1.0, one) == math.copysign(1.0, other))


def is_unchanged(value: Any, flat: Node) -> bool:
    """Whether a dataclass is just as it was. It saves building a node, and decides nothing else."""
    form = flat.form
    if type(value) is not form.kind or form.shape != RECORD or flat.kept is not None or len(form.slots) > 0:
        return False
    index: i64 = 0
    if not form.has_dict:
        for name in form.fields:
            if not is_same(getattr(value, name, UNSET), flat.items[index]):
                return False
            index += 1
        return True
    attributes: dict[Any, Any] = value.__dict__
    if len(attributes) != len(form.fields):
        return False
    for key, attribute in attributes.items():
        if key is not form.fields[index] or not is_same(attribute, flat.items[index]):
            return False
        index += 1
    return True


def attributes_of(value: Any, form: Form) -> dict[str, Any]:
    """Return those that are no fields."""
    found = {name: getattr(value, name) for name in form.slots if hasattr(value, name)}
    if form.has_dict:
        attributes: dict[str, Any] = value.__dict__
        for name, attribute in attributes.items():
            if name not in form.known:
                found[name] = attribute
    return found


def opened(frozen: Any) -> Any:
    """Return a frozen value as a leaf or a `Node`, where it was something that only stood for one."""
    if isinstance(frozen, Pair):
        return Node(form_of(frozen.kind), [frozen.x, frozen.y])
    if isinstance(frozen, Node) or is_atom(frozen):
        return frozen
    form = form_of(type(frozen))
    if form.shape == LEAF:
        return frozen
    return Freezer(NO_HOMES)._node(frozen, form, None)


def _parts_of(value: Any, node: Node) -> list[Any]:
    form = node.form
    shape, base = form.shape, form.base
    if shape in (RECORD, CONSTANT):
        return [getattr(value, name, UNSET) for name in form.fields]
    if shape in (SEQUENCE, SET):
        node.extra = value.maxlen if base is deque else None
        return list(base.__iter__(value))
    if shape in (DICT, MAPPING):
        node.extra = value.default_factory if base is defaultdict else None
        return [part for pair in (base.items(value) if shape == DICT else value.items()) for part in pair]
    if shape == WRAPPER:
        return [
            str.__str__(value)
            if base is str
            else bytes(value)
            if base is bytearray
            else _unwrapped(value, base)
        ]
    if shape == ARRAY:
        if value.dtype.hasobject and value.dtype.kind != "O":  # it would come back as plain objects
            raise Unstorable(f"holds an array of {value.dtype}")
        node.extra = value.shape if value.dtype.hasobject else value.copy()
        return list(value.flat) if value.dtype.hasobject else []
    return []


def _unwrapped(value: Any, base: Any) -> Any:
    return base.__getnewargs__(value)[0]


def remember(value: Any, node: Node) -> Node:
    # The engine writes vectors and contacts silently, so theirs would go out of date.
    if node.flat and isinstance(value, Linked) and not isinstance(value, (Vector, ContactFlags)):
        value._frozen = node
    return node


def catch_up_clock(clock: PathClock) -> Node | None:
    """Freeze a follower of which only the clock has run, as is so for most in most ticks."""
    earlier = clock._earlier
    if not isinstance(earlier, Node):
        return None
    node = Node(earlier.form, earlier.items.copy())
    node.items[earlier.form.fields.index("_ticks")], node.flat = clock._ticks, True
    clock._frozen = node
    return node


def _explain(entity: Any, component: Any, error: Unstorable) -> str:
    field = error.field or type(component).__name__
    if error.tangled:
        return f"entity {entity}: {field} {error.problem}. Refer to other things by their entities' ids"
    return (
        f"entity {entity}: {field} {error.problem}, which is not plain data. "
        'Leave such a field out with field(metadata={"state": False})'
    )


def class_of(frozen: Any) -> type:
    kind: type = (
        frozen.kind
        if isinstance(frozen, Pair)
        else frozen.form.kind
        if isinstance(frozen, Node)
        else type(frozen)
    )
    return kind
