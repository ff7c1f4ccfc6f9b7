"""Nodes as the rows of a save, and rows back to live objects. docs/saving.md describes the format."""

import base64
import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i64

from ...components._notices import Linked
from ..collision.box_states import HIDDEN, BoxCopy
from ..core.stage import Components
from .contents import Factory, Unstorable
from .digests import hash_of
from .entity_state import POSITION, VELOCITY, EntityState, Motion, whole_items
from .forms import Schema, form_of
from .freezing import NO_HANDLES, NO_NODE, Freezer, Handle, Node, ObjectGraph, children_of
from .thawing import MISSING, Thawer, freeze
from .world_state import DetachedEntity, State

BOX: Final[list[str]] = [*HIDDEN, "unsettled"]
READ_BOX: Final[Any] = attrgetter(*BOX)
MOST_BITS: Final = 14_000  # Python refuses to write a longer integer in decimal


class HoldsCode(Unstorable):
    def __init__(self, handle: Handle) -> None:
        super().__init__(f"holds a defaultdict whose factory is {handle.live.call!r}")
        self.handle = handle


@final
class Writer:
    """An object that may change has a row of its own. Equal values share one."""

    def __init__(self) -> None:
        self.schemas: Final[dict[Schema, int]] = {}  # with their numbers
        self.rows: Final[list[Any]] = []
        self._handles: Final[dict[Handle, int]] = {}
        self._values: Final[dict[Any, int]] = {}
        self._linked: Final[dict[int, int]] = {}  # the rows of our components that several have or refer to

    def add_graph(self, graph: ObjectGraph) -> None:
        first = len(self.rows)
        for handle in graph.handles:
            self._handles[handle] = len(self.rows)
            if isinstance(handle.live, Linked):
                self._linked[id(handle.live)] = len(self.rows)
            self.rows.append(None)
        for node in graph.nodes:
            self.rows[first] = self._row(node)
            first += 1

    def value(self, live: Any) -> Any:
        """Return the item for a value that nothing else refers to."""
        item, graph = freeze(live)
        self.add_graph(graph)
        return self.item(item)

    def item(self, item: Any) -> Any:
        if not isinstance(item, Handle):
            return atom_data(item)
        if item not in self._handles:
            row = self._row(item.node)
            if isinstance(item.live, Factory):
                self._handles[item] = self._append([*row[:2], self._class_made_by(item)])
            else:
                self._handles[item] = self._value(item.node, row)
        return [self._handles[item]]

    def entities(self, state: State) -> list[Any]:
        seen: set[int] = set()
        for entity in state.entities:
            for part in entity.layout.parts if entity.shares != 0 else ():
                if id(part) in seen and isinstance(part, Linked):
                    self._linked.setdefault(id(part), -1)
                seen.add(id(part))
        return [self._entity(state.entities[at], state.motions[at]) for at in range(len(state.entities))]

    def _entity(self, entity: EntityState, motion: Motion) -> list[Any]:
        layout = entity.layout
        record: list[Any] = [layout.id, None if motion.box is None else list(READ_BOX(motion.box))]
        items = whole_items(entity, motion)
        for place in range(i64(len(items))):
            item, part, kind = items[place], layout.parts[place], layout.kinds[place]
            data: Any
            if isinstance(item, Handle):
                data = self.item(item)
            elif len(self._linked) == 0 or id(part) not in self._linked:
                data = self._value(item, self._row(item))
            elif place == layout.animation and entity.clock is not None:
                data = {"is": self._shared(part, entity.items[place]), "clock": self.value(entity.clock)}
            else:
                data = self._shared(part, item)
            record.append(data if kind is type(part) else {"is": data, "as": self.class_number(kind)})
        return record

    def rows_of(self, keys: dict[int, int]) -> list[list[int]]:
        """Pair the row of each of these objects, which are known by identity, with its key."""
        return [
            [row, keys[id(handle.live)]] for handle, row in self._handles.items() if id(handle.live) in keys
        ]

    def class_number(self, kind: type) -> int:
        return self.schemas.setdefault(form_of(kind).schema([]), len(self.schemas))

    def _shared(self, part: Any, node: Node) -> list[int]:
        if self._linked[id(part)] < 0:
            self._linked[id(part)] = self._append(self._row(node))
        return [self._linked[id(part)]]

    def _class_made_by(self, factory: Handle) -> Any:
        if factory.node.items[0] == "code":
            raise HoldsCode(factory)
        made = factory.node.items[1]
        return self.item(made) if factory.node.items[0] == "makes" else self.class_number(factory.live.call)

    def _value(self, node: Node, row: list[Any]) -> int:
        if len(node.children) > 0 or node.schema is POSITION or node.schema is VELOCITY:
            return self._append(row)
        found = hash_of(node)
        inner = [item for item in row if isinstance(item, list)]  # two classes of one name hash alike
        key = (row[0], int(found.high), int(found.low), repr(inner) if inner else None)
        if key not in self._values:
            self._values[key] = self._append(row)
        return self._values[key]

    def _append(self, row: list[Any]) -> int:
        self.rows.append(row)
        return len(self.rows) - 1

    def _row(self, node: Node) -> list[Any]:
        row: list[Any] = [self.schemas.setdefault(node.schema, len(self.schemas))]
        for item in node.items:  # a comprehension would be one more call for each level
            row.append(self.item(item))
        if node.schema.form.unordered:  # so that equal worlds mostly give equal files
            row[1 + node.schema.count :] = sorted(row[1 + node.schema.count :], key=repr)
        return row


def atom_data(atom: Any) -> Any:
    if isinstance(atom, float):
        return atom if math.isfinite(atom) else {"float": repr(atom)}
    if isinstance(atom, bytes):
        return {"bytes": base64.b64encode(atom).decode("ascii")}
    return {"int": hex(atom)} if type(atom) is int and atom.bit_length() > MOST_BITS else atom


def _atom(data: dict[str, Any]) -> Any:
    [(tag, text)] = data.items()
    if tag not in ("float", "int", "bytes") or type(text) is not str:
        raise ValueError(f"no value is {data!r:.80}")
    if tag == "bytes":
        return base64.b64decode(text, validate=True)
    return float(text) if tag == "float" else int(text, 16)


@final
class SavedClass:
    """`adapt` turns a row's items into those of `schema`, if the class has changed or needs a check."""

    def __init__(self, schema: Schema, adapt: Callable[[list[Any]], list[Any]] | None) -> None:
        self.schema: Final = schema
        self.adapt: Final = adapt


@final
class Reader:
    """Each row has a handle, whose target is the object that is made of it."""

    def __init__(self, rows: list[Any], class_of: Callable[[int], SavedClass]) -> None:
        self._rows: Final = rows
        self._class_of: Final = class_of
        self._classes: Final[dict[int, SavedClass]] = {}
        self._handles: Final[dict[int, Handle]] = {}
        self._waiting: list[Handle] = []
        self._thawer: Final = Thawer({0: None})  # with an empty memo it would take the handles' own objects
        self._values: Final[dict[int, Node]] = {}

    def value(self, data: Any) -> Any:
        item = self._item(data)
        self._make_waiting()
        return self._thawer.live(item)

    def adopt(self, row: int, live: Any) -> None:
        """Have an object that is made already stand for a row."""
        self._handles[row] = as_item(live)

    def entity(
        self, record: list[Any], box_names: list[str], kind_of: Callable[[int], type], freezer: Freezer
    ) -> DetachedEntity:
        components: Components = {}
        clock = None
        for data in record[2:]:
            kind = None
            if isinstance(data, dict):
                kind = kind_of(data["as"]) if "as" in data else None
                clock = self.value(data["clock"]) if "clock" in data else clock
                data = data["is"]
            if type(data) is not int and type(data) is not list:
                raise TypeError(f"entity {record[0]} has something that is no component")
            part = self._own_copy(data, freezer) if type(data) is int else self.value(data)
            components[kind or type(part)] = part
        if type(record[0]) is not int or not 0 < record[0] < 1 << 60:
            raise ValueError(f"id is {record[0]!r:.80}")
        box = None if record[1] is None else _box(record[0], box_names, record[1])
        return DetachedEntity(record[0], components, box, clock)

    def _own_copy(self, number: int, freezer: Freezer) -> Any:
        node = self._values.get(number)
        if node is None:
            node = self._node(self._row(number))
            self._make_waiting()
        part = self._thawer.copy(node)
        if isinstance(part, Linked) and node.schema.form.watched:
            if number not in self._values:  # so that the other copies need not be read again
                node = freezer.linked(part, node.schema.form, NO_NODE)
            if len(node.children) == 0:
                self._values[number] = part._frozen = node
        return part

    def _row(self, number: Any) -> list[Any]:
        if type(number) is not int or not 0 <= number < len(self._rows):
            raise ValueError(f"there is no row {number!r:.80}")
        row: list[Any] = self._rows[number]
        return row

    def _item(self, data: Any) -> Any:
        if isinstance(data, dict):
            return _atom(data)
        if not isinstance(data, list):
            return data
        [number] = data
        handle = self._handles.get(number)
        if handle is None:
            handle = self._handles[number] = Handle(self._row(number), NO_NODE)
            self._thawer.memo[id(handle.live)] = MISSING
            self._waiting.append(handle)
        return handle

    def _node(self, row: list[Any]) -> Node:
        saved = self._classes.get(row[0])
        if saved is None:
            saved = self._classes[row[0]] = self._class_of(row[0])
        items = [self._item(row[index]) for index in range(1, len(row))]
        if saved.adapt is not None:
            items = saved.adapt(items)
        schema, count = saved.schema, i64(len(items))
        if count < schema.count or (count > schema.count and schema.form.contents is None):
            raise ValueError(f"a {schema.form.name} has {len(items)} values, for {schema.names}")
        return Node(
            schema, items, children_of(schema, items) if schema.form.base is frozenset else NO_HANDLES
        )

    def _make_waiting(self) -> None:
        handles = self._waiting
        if len(handles) == 0:
            return
        nodes: list[Node] = []
        while len(nodes) < len(handles):  # which grow as it goes
            nodes.append(self._node(handles[len(nodes)].live))
        self._waiting = []
        self._thawer.write_all(handles, nodes)
        for handle, node in zip(handles, nodes):  # noqa: B905 - with `strict` it is a generic call
            if node.schema.form.sealed and node.schema.form.immutable:
                self._thawer.live(handle).__post_init__()


def as_item(live: Any) -> Handle:
    """Return what stands, among a row's items, for a value that the file lacks."""
    return Handle(live, NO_NODE)


def _box(entity: int, names: list[str], data: list[Any]) -> BoxCopy:
    """What a save leaves out is work to be done, and doing it once more changes nothing."""
    box = BoxCopy(entity)
    for name, value in zip(names, data, strict=True):
        setattr(box, name, value)
    box.presses, box.stale = tuple([tuple(press) for press in box.presses]), True
    return box
