"""The whole of a world's state: copying it out, saying where its objects are held, and hiding fields."""

import sys
from typing import Any, Final, cast, final

from mypy_extensions import i64

from ...components._grid import Cells
from ...components._notices import INTERPRETED
from ..collision.box import Box
from ..collision.box_states import BoxCopy, copy_of
from ..core.changes import Entry
from ..core.checks import make_floats
from ..core.stage import Components
from ..drawing.playback import Animating
from ..simulation import Simulation
from .contents import NUMPY, Unstorable
from .entity_state import EntityLayout, EntityState, Motion, entity_of, freeze_entity, motion_of
from .forms import Schema
from .freezing import NO_HANDLES, Freezer, Handle, Node, ObjectGraph, children_of
from .thawing import explain

NO_GRAPH: Final = ObjectGraph([], [])  # never written
Origin = tuple[Any, str, str]  # where an object is held: an entity or None, a class, and its field or ""


@final
class Globals:
    """The state that is no entity's. In a `State`, the generator and the events are handles."""

    def __init__(self, now: int, gravity: float, tick_rate: float, top_down: bool, next_id: int) -> None:
        self.now: Final = now
        self.gravity: Final = gravity
        self.tick_rate: Final = tick_rate
        self.top_down: Final = top_down
        self.next_id: Final = next_id
        self.pause = 0  # as `Space` has these two
        self.paused_ticks = 0
        self.cells: Cells | None = None  # None in a world without a map
        self.random: Any = None
        self.events: list[Any] = []  # for the coming tick
        self.undelivered: list[Any] = []  # of the last tick, if its handlers were still running
        self.handlers: list[str] = []  # the names of those that have yet to get the first of these; or none
        self.served: Any = ()  # the handlers that have had it, which only a snapshot can hold


@final
class DetachedEntity:
    """An entity that is in no world: its components, and what the engine is to remember of it."""

    def __init__(self, entity: int, components: Components, box: BoxCopy | None, clock: Any) -> None:
        self.id: Final = entity
        self.components: Final = components
        self.box: Final = box
        self.clock: Final = clock


@final
class State:
    def __init__(self, settings: Globals, freezer: Freezer) -> None:
        self.globals: Final = settings
        self.freezer: Final = freezer.identity  # tells a world's own snapshots from the others
        self.graph = NO_GRAPH
        self.entities: Final[list[EntityState]] = []  # in id order
        self.motions: Final[list[Motion]] = []
        self.disturbed = True
        self.tiles_unread = True

    def global_handles(self) -> list[Handle]:
        """Return the handles that are no entity's."""
        return [self.globals.random, *self.globals.undelivered, *self.globals.events]


def capture_state(simulation: Simulation, settings: Globals, freezer: Freezer) -> State:
    """Only what was written since the last copy is looked at again, and what gives no notice."""
    space = simulation.space
    space.changes.deliver()  # which wakes the boxes that were written
    state = State(settings, freezer)
    state.disturbed = space.disturbed
    state.tiles_unread = simulation.box_sync.grid_version != space.grid.version
    roots: i64 = 0
    for entry in space.changes.in_order().values():
        entity = entry.copy
        if entry.link.dirty or not isinstance(entity, EntityState):
            entity = _capture_entity(entry, simulation, freezer)
        last = entry.motion
        box = None if entry.box is None else _capture_box(cast(Box, entry.box))
        motion = motion_of(entity.layout, box, last if isinstance(last, Motion) else None)
        if motion is not last:
            entry.motion = motion
        state.entities.append(entity)
        state.motions.append(motion)
        roots += len(entity.handles)
    if freezer.last is not None and freezer.last.roots != roots:  # one is gone
        freezer.last = None
    return _complete(state, freezer)


def _capture_entity(entry: Entry, simulation: Simulation, freezer: Freezer) -> EntityState:
    if INTERPRETED:
        make_floats(entry.id, {type(part): part for part in entry.parts})
    last = entry.copy if isinstance(entry.copy, EntityState) else None
    if last is not None and last.layout.parts is entry.parts:
        layout = last.layout
    else:
        layout = EntityLayout(entry.id, entry.archetype.kinds, entry.parts)
    clock = None
    if last is None or layout is not last.layout or layout.animation >= 0:
        animating: Animating = simulation.space.part(Animating)
        clock = animating.own_clock_of(entry.id)
    entity = freeze_entity(layout, last, clock, freezer)
    if entity.handles != (NO_HANDLES if last is None else last.handles):
        freezer.last = None
    entry.copy, entry.link.dirty = entity, False
    return entity


def _capture_box(box: Box) -> BoxCopy:
    if box.copy is not None:
        return cast(BoxCopy, box.copy)
    copy = copy_of(box)
    if not box.awake:
        box.copy = copy
    return copy


def capture_detached(settings: Globals, entities: list[DetachedEntity], freezer: Freezer) -> State:
    """Copy entities that no engine knows. The state can be restored as a world's own, by that `freezer`."""
    state = State(settings, freezer)
    for one in entities:
        layout = EntityLayout(one.id, tuple(one.components), tuple(one.components.values()))
        state.entities.append(freeze_entity(layout, None, one.clock, freezer))
        state.motions.append(motion_of(layout, one.box, None))
    freezer.last = None
    return _complete(state, freezer)


def _complete(state: State, freezer: Freezer) -> State:
    """Finish a state that has all its entities."""
    settings, last = state.globals, freezer.last
    try:
        settings.random = freezer.handle_of(settings.random, 0)
        settings.undelivered = [freezer.handle_of(event, 0) for event in settings.undelivered]
        settings.events = [freezer.handle_of(event, 0) for event in settings.events]
    except Unstorable as error:
        raise TypeError(explain(error, "World.random or an event")) from None
    try:
        same_roots = last is not None and last.globals == state.global_handles()
        graph = freezer.refreshed(cast(ObjectGraph, last)) if same_roots else None
    except Unstorable:
        graph = None  # the long way finds where it is
    if graph is None:
        _follow_handles(state, freezer)
    else:
        state.graph = graph
    return state


def _follow_handles(state: State, freezer: Freezer) -> None:
    """Give a state the graph of all that its entities and events lead to."""
    roots = [handle for entity in state.entities for handle in entity.handles]
    graph = state.graph = ObjectGraph([], [])
    graph.roots, graph.globals = len(roots), state.global_handles()
    try:
        freezer.fill_graph(graph, roots + graph.globals)
    except Unstorable as error:
        entity, kind, field = origins(state)[graph.handles[len(graph.nodes)]]
        whose = "" if entity is None else f"entity {entity}: "
        raise TypeError(whose + explain(error, f"{kind}.{field}" if field else kind)) from None


def origins(state: State) -> dict[Handle, Origin]:
    """Return, for each object, the entity and the nearest field that first lead to it."""
    nodes = state.graph.by_handle()
    found: dict[Handle, Origin] = {}
    queue: list[tuple[Node, Origin]] = []
    for entity in state.entities:
        for item, part in zip(entity.items, entity.layout.parts, strict=True):
            origin = (entity.layout.id, type(part).__name__, "")
            if isinstance(item, Node):
                queue.append((item, origin))
            elif isinstance(item, Handle):
                found.setdefault(item, origin)
    for handle in state.global_handles():
        found.setdefault(handle, (getattr(handle.live, "entity", None), type(handle.live).__name__, ""))
    queue += [(nodes[handle], origin) for handle, origin in found.items() if handle in nodes]
    for node, outer in queue:  # grows as it goes
        kind, names = node.schema.kind.__name__, node.schema.names
        for index, inner in enumerate(node.items):
            if isinstance(inner, Handle) and inner not in found:
                found[inner] = (outer[0], kind, names[index]) if index < len(names) else outer
                if inner in nodes:
                    queue.append((nodes[inner], found[inner]))
    return found


def describe(origin: Origin) -> str:
    return "entity {}: {}.{}".format(*origin).removesuffix(".")


def refuse_views(state: State) -> None:
    """A world's own restore writes into the same arrays, so only other copies need this."""
    numpy: Any = sys.modules.get("numpy")
    if numpy is None:
        return
    kind = NUMPY["ndarray"]
    arrays = [one for one in state.graph.handles if one.node.schema.form.contents is kind and one.live.size]
    bounds = {one: _byte_bounds(one.live) for one in arrays}
    reaching: list[Handle] = []
    for array in sorted(arrays, key=bounds.__getitem__):
        reaching = [one for one in reaching if bounds[one][1] > bounds[array][0]]
        for one in reaching:
            if numpy.shares_memory(one.live, array.live):
                places = origins(state)
                first, second = sorted([describe(places[one]), describe(places[array])])
                raise TypeError(
                    f"{first} and {second} hold views of the same memory, which a copy cannot keep. "
                    "Store one array, and slice it where you use it"
                )
        reaching.append(array)


def _byte_bounds(array: Any) -> list[int]:
    steps = [(length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True)]
    low = array.__array_interface__["data"][0] + sum([min(step, 0) for step in steps])
    return [low, low + sum([abs(step) for step in steps]) + array.itemsize]


def names_of(schema: Schema) -> list[str]:
    """Return the attributes, and a named tuple's fields."""
    return [*schema.names, *(getattr(schema.kind, "_fields", ()) if schema.form.base is tuple else ())]


def hide_fields(state: State, known: dict[str, list[str]]) -> State:
    """A class that is not `known` stays whole. The result can be hashed and compared, but not restored."""
    hider, freezer, old = _Hider(state, known), Freezer(), state.globals
    settings = Globals(old.now, old.gravity, old.tick_rate, old.top_down, old.next_id)
    settings.cells, settings.handlers, settings.random = old.cells, old.handlers, hider.item(old.random)
    settings.pause, settings.paused_ticks = old.pause, old.paused_ticks
    settings.events = [hider.item(event) for event in old.events]
    settings.undelivered = [hider.item(event) for event in old.undelivered]
    narrow = State(settings, freezer)
    for entity in state.entities:
        items = [hider.item(item) for item in entity.items]
        narrow.entities.append(entity_of(entity.layout, items, entity.shares, entity.clock))
    narrow.motions.extend(state.motions)
    _follow_handles(narrow, freezer)
    return narrow


@final
class _Hider:
    def __init__(self, state: State, known: dict[str, list[str]]) -> None:
        self._known: Final = known
        self._nodes: Final = state.graph.by_handle()
        self._handles: Final[dict[Handle, Handle]] = {}
        for handle, node in self._nodes.items():
            if handle.polled:
                self._handles[handle] = Handle(handle.live, node)
                self._handles[handle].polled, self._handles[handle].linked = False, handle.linked
        for narrow in list(self._handles.values()):
            narrow.node = self._node(narrow.node)

    def item(self, item: Any) -> Any:
        if isinstance(item, Node):
            return self._node(item)
        if not isinstance(item, Handle):
            return item
        if item not in self._handles:  # an immutable value, which may become a constant
            narrow = self._handles[item] = Handle(item.live, self._node(item.node))
            narrow.polled, narrow.constant = False, len(narrow.node.children) == 0
        return self._handles[item]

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
