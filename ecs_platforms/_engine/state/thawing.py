"""From nodes back to live objects, and copying single values that way."""

import dataclasses
from typing import Any, Final, final

from mypy_extensions import i64

from ...components.walking import Progress
from .contents import Unstorable
from .forms import UNSET, blank, form_of, put_together
from .freezing import MAX_DEPTH, TOO_DEEP, Freezer, Handle, Memo, Node, ObjectGraph, is_atom, is_same

MISSING: Final = object()  # the target of an object that must be made anew


@final
class Thawer:
    """Writes nodes into their handles' objects or, where the memo has other targets for those, into these."""

    def __init__(self, memo: Memo) -> None:
        self.memo: Final = memo
        self._pending: Final[dict[Handle, Node]] = {}
        self._depth: i64 = 0

    def live(self, item: Any) -> Any:
        """Return the live value that an item stands for."""
        if not isinstance(item, Handle):
            return item
        if len(self.memo) == 0:
            return item.live
        node = self._pending.get(item)
        if node is not None and (node.schema.form.immutable or node.schema.form.built):
            self._finish(item)
        target = self.memo.get(id(item.live), item.live)
        if target is MISSING:
            raise ValueError("an immutable value contains itself")
        return target

    def write_all(self, handles: list[Handle], nodes: list[Node]) -> None:
        remapped = len(self.memo) > 0
        for index in range(i64(len(handles) if remapped else 0)):
            handle, node = handles[index], nodes[index]
            self._pending[handle] = node
            if self.memo.get(id(handle.live)) is MISSING and not node.schema.form.built:
                self.memo[id(handle.live)] = _new_object(node, node.items, handle.live)
        for turn in range(i64(2)):  # a key's hash may depend on its attributes, so dicts and sets go last
            for index in range(i64(len(handles))):
                if i64(nodes[index].schema.form.keyed) != turn:
                    continue
                if remapped:
                    self._finish(handles[index])
                else:
                    self.write(handles[index].live, nodes[index])

    def write(self, value: Any, node: Node) -> None:
        schema = node.schema
        if not schema.form.linked:
            put_together(value, schema, self._live_items(node))
            return
        memo = self.memo if len(self.memo) > 0 else None
        index: i64 = 0
        for name in schema.names:  # each write gives notice, so one that changes nothing is left out
            item = node.items[index]
            if not is_same(getattr(value, name, UNSET), item, memo):
                setattr(value, name, self.live(item))
            index += 1  # noqa: SIM113 - `enumerate` would box it

    def copy(self, node: Node) -> Any:
        """Return a new object that holds what a node does."""
        items = self._live_items(node)
        value = _new_object(node, items, None)
        put_together(value, node.schema, items)
        return value

    def _live_items(self, node: Node) -> list[Any]:
        items = node.items
        for index in range(i64(len(items))):  # a comprehension would be one more call for each level
            item = items[index]
            if isinstance(item, Handle):
                items = items.copy() if items is node.items else items
                items[index] = self.live(item)
        return items

    def _finish(self, handle: Handle) -> None:
        node = self._pending.pop(handle, None)
        if node is None:
            return
        self._depth += 1
        if self._depth > MAX_DEPTH + 1:
            raise ValueError(f"a value {TOO_DEEP}")
        if node.schema.form.base is frozenset:
            for member in node.children:
                self._finish(member)
        items, target = self._live_items(node), self.memo.get(id(handle.live), handle.live)
        if target is MISSING:
            target = self.memo[id(handle.live)] = _new_object(node, items, handle.live)
        put_together(target, node.schema, items)
        self._depth -= 1


def _new_object(node: Node, items: list[Any], original: Any) -> Any:
    """A field that is no state is as the original has it or, without one, gets its default."""
    value, form = blank(node.schema, items), node.schema.form
    for field in form.transient:
        kept = getattr(original, field.name, UNSET) if type(original) is form.kind else UNSET
        form.set(value, field.name, default_of(field, None) if kept is UNSET else kept)
    return value


def default_of(field: Any, otherwise: Any) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return otherwise if field.default is dataclasses.MISSING else field.default


def thawer_of(graph: ObjectGraph) -> Thawer:
    """Make a copy of every object of a graph, and return what finds those."""
    thawer = Thawer({id(handle.live): MISSING for handle in graph.handles})
    thawer.write_all(graph.handles, graph.nodes)
    return thawer


def freeze(value: Any) -> tuple[Any, ObjectGraph]:
    """Return the item that stands for one value, and all that it leads to."""
    freezer, graph = Freezer(), ObjectGraph([], [])
    item = value if is_atom(value) else freezer.handle_of(value, 0)
    freezer.fill_graph(graph, [item] if isinstance(item, Handle) and not item.constant else [])
    return item, graph


def duplicates(component: Any, count: int) -> list[Any]:
    """Return copies of a component that share nothing mutable with it, or with each other."""
    try:
        item, graph = freeze(component)
    except Unstorable as error:
        raise TypeError(explain(error, type(component).__name__)) from None
    return [thawer_of(graph).live(item) for _ in range(count)]


def overwrite(component: Any, source: Any) -> Any:
    """Give one of our components the fields of another, and return it. Only progress is not shared."""
    for name in form_of(type(source)).slots:
        value = getattr(source, name)
        if isinstance(value, Progress):
            setattr(component, name, duplicate(value))
        elif not is_same(getattr(component, name, UNSET), value, None):
            setattr(component, name, value)
    return component


def duplicate(component: Any) -> Any:
    """Return a shallow copy of one of our components."""
    kind: Any = type(component)
    return overwrite(kind.__new__(kind), component)


def explain(error: Unstorable, field: str) -> str:
    """`field` leads to the value, and is named if the error knows of none nearer to it."""
    if error.problem == TOO_DEEP:
        return f"{error.field or field} {TOO_DEEP}. Refer to other things by their entities' ids"
    return (
        f"{error.field or field} {error.problem}, which is not plain data. "
        'If it is no state, make it a dataclass field with field(metadata={"state": False})'
    )
