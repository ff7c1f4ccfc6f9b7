"""A state as it would be if its classes had only the fields that a recording knows of."""

from typing import Any, Final, final

from .entity_state import entity_of
from .forms import Schema
from .freezing import Cell, Freezer, Node, children_of
from .world_state import Globals, State, follow_cells


def names_of(schema: Schema) -> list[str]:
    """Return the attributes, and a named tuple's fields."""
    return [*schema.names, *(getattr(schema.kind, "_fields", ()) if schema.form.base is tuple else ())]


def hide_fields(state: State, known: dict[str, list[str]]) -> State:
    """A class that is not `known` stays whole. The result can be hashed and compared, but not restored."""
    hider, freezer, old = _Hider(state, known), Freezer(), state.globals
    settings = Globals(old.now, old.gravity, old.tick_rate, old.top_down, old.next_id)
    settings.cells, settings.handlers, settings.random = old.cells, old.handlers, hider.item(old.random)
    settings.events = [hider.item(event) for event in old.events]
    settings.undelivered = [hider.item(event) for event in old.undelivered]
    narrow = State(settings, freezer)
    for entity in state.entities:
        items = [hider.item(item) for item in entity.items]
        narrow.entities.append(entity_of(entity.layout, items, entity.shares, entity.clock))
    narrow.motions.extend(state.motions)
    follow_cells(narrow, freezer)
    return narrow


@final
class _Hider:
    def __init__(self, state: State, known: dict[str, list[str]]) -> None:
        self._known: Final = known
        self._nodes: Final = dict(zip(state.graph.cells, state.graph.nodes, strict=True))
        self._cells: Final[dict[Cell, Cell]] = {}
        for cell, node in self._nodes.items():
            if cell.polled:
                self._cells[cell] = Cell(cell.live, node)
                self._cells[cell].polled, self._cells[cell].linked = False, cell.linked
        for narrow in list(self._cells.values()):
            narrow.node = self._node(narrow.node)

    def item(self, item: Any) -> Any:
        if isinstance(item, Node):
            return self._node(item)
        if not isinstance(item, Cell):
            return item
        if item not in self._cells:  # an immutable value, which may become a constant
            narrow = self._cells[item] = Cell(item.live, self._node(item.node))
            narrow.polled, narrow.constant = False, len(narrow.node.children) == 0
        return self._cells[item]

    def _node(self, node: Node) -> Node:
        schema, names = node.schema, names_of(node.schema)
        known = self._known.get(schema.form.name, names)
        items = []
        for index in range(len(node.items)):  # a comprehension would be one more call for each level
            if index >= len(names) or names[index] in known:
                items.append(self.item(node.items[index]))
        if len(items) < len(node.items):
            schema = schema.form.schema([name for name in schema.names if name in known])
        return Node(schema, items, children_of(schema, items))
