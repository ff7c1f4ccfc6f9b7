"""Following the objects that components are made of, and copying each only when it has changed.

A `Handle` stands for one live object, and a `Node` is what that object held at one time. A node's items are
atoms, or else handles, so shared objects and cycles are no special case.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components._notices import Linked
from .contents import Factory, Unstorable
from .forms import UNSET, Form, Schema, form_of, take_apart

MAX_DEPTH: Final[i64] = 256
TOO_DEEP: Final = "is nested more than 256 deep"


@final
@mypyc_attr(acyclic=True)
class Hash:
    def __init__(self, high: i64, low: i64) -> None:
        self.high: Final = high
        self.low: Final = low


@final
class Node:
    """It never changes, so snapshots share it for as long as its object stays the same."""

    def __init__(self, schema: Schema, items: list[Any], children: "list[Handle]") -> None:
        self.schema: Final = schema
        self.items: Final = items  # attributes, and then elements
        self.children: Final = children  # the items that may change, attributes by name first
        # What digests have worked out: for itself alone, and with its children as they last were.
        self.hash: Hash | None = None
        self.deep: list[Any] | None = None


@final
class Handle:
    def __init__(self, live: Any, node: Node) -> None:
        self.live: Final = live
        self.node = node  # the latest
        self.polled = True  # it may change
        self.linked = False  # it is one of our components that give notice
        self.constant = False  # nothing in it may change, so it counts by value and is never read again
        self.depth: i64 = 0  # of the immutable values in it
        self.filed = True  # a freezer finds it by its object
        self.reached: i64 = 0  # the number of the last graph that reached it
        # For the digest under way.
        self.hash: Hash | None = None
        self.place: i64 = 0


NO_HANDLES: Final[list[Handle]] = []  # never written
NO_NODE: Final = Node(Schema(form_of(object), []), [], NO_HANDLES)
Memo = dict[int, Any]  # as in `copy.deepcopy`: what stands in for some objects, by their identity


@final
class ObjectGraph:
    """All the objects that some handles lead to, each with its node. Constants are left out."""

    def __init__(self, handles: list[Handle], nodes: list[Node]) -> None:
        self.handles: Final = handles
        self.nodes: Final = nodes
        self.roots: i64 = 0  # how many handles of entities it begins from
        self.globals = NO_HANDLES  # and which of the world's own
        self.tops: i64 = 0  # how many of its handles are those, and so come first
        self.shares = False  # one is reached in two ways
        self.has_motion = False  # one is a `Position` or the like, which may be an entity's too

    def by_handle(self) -> dict[Handle, Node]:
        return dict(zip(self.handles, self.nodes, strict=False))  # a copy that failed lacks some nodes


@final
class Freezer:
    """A `shallow` one copies only our own components, and takes all else as it is. It refuses nothing."""

    def __init__(self, shallow: bool = False) -> None:
        self.shallow: Final = shallow
        self.identity: Final = object()
        self.schemas: Final[set[Schema]] = set()  # all that it has met
        self._handles: dict[int, Handle] = {}
        self.last: ObjectGraph | None = None  # while its roots are the same, and its nodes the latest
        self._count: i64 = 0  # of the graphs
        self._room: i64 = 0  # how many handles there may be before those out of use are let go

    def handle_of(self, value: Any, depth: i64) -> Handle:
        """An object that may change is not read until a graph reaches it."""
        handle = self._handles.get(id(value))
        if handle is not None:
            return handle
        form = form_of(type(value))
        if self.shallow and (form.immutable or not form.sealed):
            handle = Handle(value, NO_NODE)
            handle.polled, handle.constant = False, True
            return handle
        if not form.storable or (form.keyed and getattr(value, "__dict__", None) is value):
            raise Unstorable(f"holds a {type(value).__name__}")
        handle = Handle(value, NO_NODE)
        handle.linked = form.linked
        if form.immutable:
            if depth >= MAX_DEPTH:
                raise Unstorable(TOO_DEEP)
            node = handle.node = self.read(value, form, NO_NODE, depth + 1)
            handle.polled, handle.constant = False, len(node.children) == 0
            handle.depth = 1
            for item in node.items:
                if isinstance(item, Handle):
                    handle.depth = max(handle.depth, item.depth + 1)
            if handle.depth >= MAX_DEPTH:
                raise Unstorable(TOO_DEEP)
        self._handles[id(value)] = handle
        return handle

    def read(self, value: Any, form: Form, last: Node, depth: i64) -> Node:
        items: list[Any] = []
        schema = take_apart(value, form, items)
        if schema is not last.schema:
            self.schemas.add(schema)
        earlier = last.items
        alike = schema is last.schema and len(items) == len(earlier)  # so far, in all but its atoms
        for index in range(i64(len(items))):
            item = items[index]
            before = earlier[index] if index < len(earlier) else None
            if isinstance(before, Handle) and is_same(item, before, None):
                items[index] = before
            elif is_atom(item):
                alike = alike and not isinstance(before, Handle)
            else:
                alike = False
                try:
                    items[index] = self.handle_of(item, depth)
                except Unstorable as error:
                    if index < schema.count and not error.field:
                        error.field = f"{type(value).__name__}.{schema.names[index]}"
                    raise
        return Node(schema, items, last.children if alike else children_of(schema, items))

    def linked(self, component: Linked, form: Form, last: Node) -> Node:
        """Return the node of one of our components, which remembers it until it is next written."""
        hint = component._frozen
        if hint is last:
            return last
        if isinstance(hint, Node) and len(hint.children) == 0 and hint.schema.form is form:
            self.schemas.add(hint.schema)
            return hint
        node = last if matches(component, last, None) else self.read(component, form, last, 0)
        component._frozen = node
        return node

    def fill_graph(self, graph: ObjectGraph, roots: list[Handle]) -> None:
        """Fill a graph with all that some handles lead to, breadth first."""
        self._count += 1
        self.last = None
        self._reach(roots, graph)
        handles = graph.handles
        index: i64 = 0
        depth: i64 = 0
        level_end: i64 = len(handles)
        graph.tops = level_end
        while index < len(handles):
            if index == level_end:
                depth, level_end = depth + 1, len(handles)
                if depth >= MAX_DEPTH:
                    raise Unstorable(TOO_DEEP)
            handle = handles[index]
            node = self._look(handle)
            graph.nodes.append(node)
            graph.has_motion = graph.has_motion or (handle.linked and not node.schema.form.watched)
            if len(node.children) > 0:
                self._reach(node.children, graph)
            index += 1
        if len(self._handles) > self._room:
            self._keep_only(handles)
            self._room = 2 * len(handles) + 4096
        self.last = graph

    def _reach(self, handles: list[Handle], graph: ObjectGraph) -> None:
        for handle in handles:
            if handle.reached != self._count:
                handle.reached = self._count
                graph.handles.append(handle)
            elif not handle.linked:
                graph.shares = True

    def refreshed(self, last: ObjectGraph) -> ObjectGraph | None:
        """Return the last graph as it is now, or None if an object has come to hold other objects."""
        nodes = last.nodes
        self.last = None
        if len(self._handles) > self._room:  # constants come and go too
            return None
        index: i64 = 0
        for handle in last.handles:
            earlier = handle.node
            node = self._look(handle)
            if node is not earlier:
                if node.children is not earlier.children:
                    return None
                nodes = nodes.copy() if nodes is last.nodes else nodes
                nodes[index] = node
            index += 1  # noqa: SIM113 - `enumerate` would box it
        graph = self.last = ObjectGraph(last.handles, nodes)
        graph.roots, graph.globals, graph.tops = last.roots, last.globals, last.tops
        graph.shares, graph.has_motion = last.shares, last.has_motion
        return graph

    def _look(self, handle: Handle) -> Node:
        node = handle.node
        if not handle.polled:
            return node
        live = handle.live
        if handle.linked and node.schema.form.watched:
            node = handle.node = self.linked(live, node.schema.form, node)
        elif not matches(live, node, None):
            form = node.schema.form if type(live) is node.schema.kind else form_of(type(live))
            node = handle.node = self.read(live, form, node, 0)
        return node

    def go_back(self, graph: ObjectGraph) -> None:
        """Learn that the objects of one of its own graphs are once more as they were."""
        clash, self.last = False, None
        for index in range(i64(len(graph.handles))):
            handle = graph.handles[index]
            handle.node = graph.nodes[index]
            if not handle.filed:
                handle.filed = True
                clash = clash or self._handles.setdefault(id(handle.live), handle) is not handle
        if clash:  # an object that was let go has had a second handle since
            self._keep_only(graph.handles)
        self.last = graph

    def _keep_only(self, handles: list[Handle]) -> None:
        for handle in self._handles.values():
            handle.filed = False
        for handle in handles:
            handle.filed = True
        self._handles = {id(handle.live): handle for handle in handles}


def children_of(schema: Schema, items: list[Any]) -> list[Handle]:
    children = NO_HANDLES
    for index in range(i64(len(items))):
        item = items[schema.by_name[index]] if index < schema.count else items[index]
        if isinstance(item, Handle) and not item.constant:
            if children is NO_HANDLES:
                children = []
            children.append(item)
    return children


def is_atom(value: Any) -> bool:
    kind = type(value)
    return kind is float or kind is int or kind is bool or kind is str or value is None or kind is bytes


def is_same(value: Any, item: Any, memo: Memo | None) -> bool:
    """Whether a live value is just what an item was. `==` would take 1 for True, and 0.0 for -0.0."""
    return (
        value is item
        or (memo is None and isinstance(item, Handle) and item.live is value)
        or _is_like(value, item, memo)
    )


def _is_like(value: Any, item: Any, memo: Memo | None) -> bool:
    if isinstance(item, Handle):
        live = item.live if memo is None else memo.get(id(item.live), item.live)
        return live is value or (
            isinstance(value, Factory) and isinstance(live, Factory) and value.call is live.call
        )
    kind = type(value)
    if kind is not type(item):
        return False
    if kind is float:  # compiled classes make a new object each time that a number is read
        return is_same_float(value, item)
    return (kind is int or kind is str or kind is bytes) and bool(value == item)


def is_same_float(one: float, other: float) -> bool:
    return one == other and (one != 0.0 or math.copysign(1.0, one) == math.copysign(1.0, other))


def matches(value: Any, node: Node, memo: Memo | None) -> bool:
    """Whether taking an object apart would give this node again. It is most of the cost of a copy."""
    schema = node.schema
    if type(value) is not schema.kind:
        return False
    if type(value) is dict:
        return _has_pairs(value, node.items, memo)
    if type(value) is list:
        return _has_elements(value, node.items, 0, memo)
    if schema.has_slots and not _has_slots(value, schema, node.items, memo):
        return False
    if schema.form.has_dict and not _has_attributes(value.__dict__, schema, node.items, memo):
        return False
    contents = schema.form.contents
    return contents is None or _has_elements(contents.read(value), node.items, schema.count, memo)


def _has_slots(value: Any, schema: Schema, items: list[Any], memo: Memo | None) -> bool:
    index: i64 = 0
    for name in schema.slots:
        if not is_same(getattr(value, name, UNSET), items[index], memo):
            return False
        index += 1  # noqa: SIM113 - `enumerate` would box it
    for name in schema.unset:  # noqa: SIM110 - a generator would cost an allocation
        if hasattr(value, name):
            return False
    return True


def _has_attributes(attributes: dict[Any, Any], schema: Schema, items: list[Any], memo: Memo | None) -> bool:
    index: i64 = len(schema.slots)
    left: i64 = len(attributes)
    for key, attribute in attributes.items():
        if schema.has_at(index, key):
            if not is_same(attribute, items[index], memo):
                return False
            index += 1
        elif key not in schema.form.ignored:
            return False
        left -= 1
        if left == 0:  # which spares asking for one more
            break
    return index == schema.count


def _has_pairs(mapping: dict[Any, Any], items: list[Any], memo: Memo | None) -> bool:
    count: i64 = len(items)
    if 2 * i64(len(mapping)) != count:
        return False
    index: i64 = 0
    for key, value in mapping.items():
        if not (is_same(key, items[index], memo) and is_same(value, items[index + 1], memo)):
            return False
        index += 2
        if index == count:
            break
    return True


def _has_elements(elements: list[Any], items: list[Any], index: i64, memo: Memo | None) -> bool:
    if index + len(elements) != i64(len(items)):
        return False
    for element in elements:
        if not is_same(element, items[index], memo):
            return False
        index += 1
    return True
