"""A hash of a state, which is the same in every process and build.

Each node is hashed once. Values are hashed apart from which objects are shared, since a loaded world no
longer shares a program's constants, and a replay must match all the same.
"""

import math
from typing import Any, Final

from librt.strings import BytesWriter, read_i64_le, write_f64_le, write_i64_le
from mypy_extensions import i64
from xxhash import xxh3_128_digest

from ...components._grid import Grid
from ...components._notices import Linked, Watched
from ...components.tile import Tile
from ..collision.box_states import BoxCopy
from .entity_state import SHARES_MOTION, EntityState, Motion, with_own_clock
from .freezing import Handle, Hash, Node, ObjectGraph, children_of
from .thawing import freeze
from .world_state import State

XXH3: Final[Any] = xxh3_128_digest
VALUE_DIGITS: Final = 8  # at the start of a digest, which leave out what is shared
SMALL: Final = 1 << 30
UNKNOWN: Final = Hash(0, 0)  # of an object that is being hashed, or that leads into a cycle


def digest(state: State, grid: Grid) -> str:
    """`grid` holds the state's cells."""
    tiles = b"" if state.globals.cells is None else _tiles_hash(grid)
    values: bytes = XXH3(values_of(state) + tiles)
    whole: bytes = XXH3(values + repr(sharing(state, [])).encode())
    return values.hex()[:VALUE_DIGITS] + whole.hex()[VALUE_DIGITS:]


def values_of(state: State) -> bytes:
    """Return what two states have alike if, but for their maps, they hold the same values."""
    settings, out = state.globals, BytesWriter()
    cyclic = hash_graph(state.graph)
    for count in (settings.now, settings.next_id, int(settings.top_down), len(state.entities), len(cyclic)):
        write_i64_le(out, count)
    _write_float(out, settings.gravity)
    _write_float(out, settings.tick_rate)
    out.write(b"".join(cyclic))
    for index in range(i64(len(state.entities))):
        _write_entity(out, state.entities[index], state.motions[index])
    for handle in state.global_handles():
        _write_hash(out, hash_of(handle))
    _write_item(out, len(settings.undelivered))
    for name in settings.handlers:
        _write_item(out, name)
    if settings.pause != 0 or settings.paused_ticks != 0:
        write_i64_le(out, settings.pause)
        write_i64_le(out, settings.paused_ticks)
    return out.getvalue()


# Entities


def values_by_entity(state: State) -> dict[int, bytes]:
    """Return each entity's part of `values_of`."""
    hash_graph(state.graph)
    found: dict[int, bytes] = {}
    for index in range(i64(len(state.entities))):
        out = BytesWriter()
        _write_entity(out, state.entities[index], state.motions[index])
        found[state.entities[index].layout.id] = out.getvalue()
    return found


def _write_entity(out: BytesWriter, entity: EntityState, motion: Motion) -> None:
    """Its components are combined by exclusive or, so their order does not count."""
    fixed, rest = entity.hash, entity.rest
    if fixed is None or rest is None:
        fixed, rest = _fixed_part(entity)
    high, low = fixed.high, fixed.low
    for item in rest:
        part = hash_of(item)
        high, low = high ^ part.high, low ^ part.low
    write_i64_le(out, high)
    write_i64_le(out, low)
    _write_float(out, motion.x)
    _write_float(out, motion.y)
    _write_float(out, motion.vx)
    _write_float(out, motion.vy)
    _write_float(out, motion.ticks)
    write_i64_le(out, motion.touch)
    if motion.box is not None:
        _write_box(out, motion.box)


def _fixed_part(entity: EntityState) -> tuple[Hash, list[Any]]:
    """Combine, once, the hashes that cannot change. Return those, and the items that are left."""
    layout = entity.layout
    fixed = layout.hash
    if fixed is None:
        out = BytesWriter()
        write_i64_le(out, layout.id)
        present = i64(layout.position >= 0) | i64(layout.velocity >= 0) << 1 | i64(layout.contacts >= 0) << 2
        write_i64_le(out, present)
        aliases = [
            f"{kind.__name__}={type(part).__name__}"
            for kind, part in zip(layout.kinds, layout.parts)  # noqa: B905
            if kind is not type(part)
        ]
        for alias in sorted(aliases):
            _write_item(out, alias)
        fixed = layout.hash = _finish(out)
    high, low = fixed.high, fixed.low
    rest: list[Any] = []
    for place in range(i64(len(entity.items))):
        own_clock = place == layout.animation and entity.clock is not None
        item = with_own_clock(entity) if own_clock else entity.items[place]
        if isinstance(item, Node) and len(item.children) == 0:
            part = _own_hash(item)
            high, low = high ^ part.high, low ^ part.low
        elif item is not None:
            rest.append(item)
    entity.hash, entity.rest = Hash(high, low), rest
    return Hash(high, low), rest


def _write_box(out: BytesWriter, box: BoxCopy) -> None:
    """All that `hidden` gives. mypyc has no quick way to loop over fields, so a test checks this list."""
    write_i64_le(out, box.x)
    write_i64_le(out, box.y)
    write_i64_le(out, box.width)
    write_i64_le(out, box.height)
    _write_float(out, box.remainder_x)
    _write_float(out, box.remainder_y)
    _write_float(out, box.true_vx)
    _write_float(out, box.true_vy)
    _write_float(out, box.belt)
    _write_float(out, box.belt_y)
    write_i64_le(out, box.layer)
    write_i64_le(out, box.mask)
    write_i64_le(out, box.touch)
    write_i64_le(out, box.mounted)
    write_i64_le(out, box.grip)
    write_i64_le(out, box.dropped_from)
    write_i64_le(out, box.parent)
    flags = i64(box.one_way) | i64(box.placed) << 1 | i64(box.dropping) << 2 | i64(box.rising) << 3
    presses: tuple[Any, ...] = box.presses
    write_i64_le(out, flags | i64(box.upside_down) << 4 | i64(box.unsettled) << 5 | i64(len(presses)) << 6)
    for platform, reference in presses:
        write_i64_le(out, 4 * platform + reference)


def _tiles_hash(grid: Grid) -> bytes:
    cells = grid.copy_cells()
    if cells.hash is None:
        parts = [repr(cells.layout).encode(), grid.content_hash()]
        if grid.has_own_tiles:
            own = {shape: value_hash(shape.tile) for shape in set(grid.cells) if type(shape.tile) is not Tile}
            parts += [b"%d%b" % (index, own[shape]) for index, shape in enumerate(grid.cells) if shape in own]
        cells.hash = XXH3(b"".join(parts))
    return cells.hash or b""


def value_hash(value: Any) -> bytes:
    """Hash one value that is no part of a state."""
    item, graph = freeze(value)
    hash_graph(graph)
    return as_bytes(hash_of(item)) if isinstance(item, Handle) else atom_bytes(item)


# Objects


def hash_graph(graph: ObjectGraph) -> list[bytes]:
    """Give each handle the hash of all that it leads to, for `hash_of` to find until another is hashed.

    An object that leads into a cycle has no such hash, and gets one that looks two steps ahead. Each of
    those counts by itself too, so they are returned.
    """
    inner: list[Handle] = []
    for index in range(i64(len(graph.handles))):
        handle, node = graph.handles[index], graph.nodes[index]
        if len(node.children) == 0:
            handle.hash = _own_hash(node)
        else:
            handle.hash, handle.place = None, index
            inner.append(handle)
    cyclic: list[Handle] = []
    for first in reversed(inner):  # children mostly come after their parents
        if first.hash is None and not _hash_if_ready(first, graph, cyclic):
            _hash_depth_first(first, graph, cyclic)
    for _ in range(2 if len(cyclic) > 0 else 0):
        hashes = [_deep_hash(graph.nodes[handle.place]) for handle in cyclic]
        for handle, found in zip(cyclic, hashes):  # noqa: B905
            handle.hash = found
    return sorted({as_bytes(hash_of(handle)) for handle in cyclic})


def _hash_if_ready(handle: Handle, graph: ObjectGraph, cyclic: list[Handle]) -> bool:
    node, in_cycle = graph.nodes[handle.place], False
    known = _known_deep_hash(node)
    if known is not None:
        handle.hash = known
        return True
    for child in node.children:
        if child.hash is None:
            return False
        in_cycle = in_cycle or child.hash is UNKNOWN
    handle.hash = UNKNOWN if in_cycle else _deep_hash(node)
    if in_cycle:
        cyclic.append(handle)
    return True


def _hash_depth_first(first: Handle, graph: ObjectGraph, cyclic: list[Handle]) -> None:
    """Without recursion, as a chain of objects may be as long as there are entities."""
    opened: list[Handle] = []  # the way from `first` to the top of the stack
    stack = [first]
    while len(stack) > 0:
        handle = stack[-1]
        if handle.hash is None:
            handle.hash = UNKNOWN
            opened.append(handle)
            stack += [child for child in graph.nodes[handle.place].children if child.hash is None]
        else:
            stack.pop()
            if len(opened) > 0 and opened[-1] is handle:
                _hash_if_ready(opened.pop(), graph, cyclic)


def hash_of(item: Any) -> Hash:
    """Return the hash of a node, or of a handle of the graph that was hashed last."""
    if isinstance(item, Handle):
        known = item.hash
        return _own_hash(item.node) if item.constant or known is None else known
    node: Node = item
    return _own_hash(node) if len(node.children) == 0 else _deep_hash(node)


def _known_deep_hash(node: Node) -> Hash | None:
    """Return the last one, if the children's are still those that it was made of."""
    known = node.deep
    if known is None:
        return None
    count: i64 = len(node.children)
    for index in range(count):
        if node.children[index].hash is not known[index]:
            return None
    found: Hash = known[count]
    return found


def _deep_hash(node: Node) -> Hash:
    known = _known_deep_hash(node)
    if known is not None:
        return known
    hashes = [hash_of(child) for child in node.children]
    out = BytesWriter()
    _write_hash(out, _own_hash(node))
    if node.schema.form.unordered:
        named = len(children_of(node.schema, node.items[: node.schema.count]))
        parts = [as_bytes(one) for one in hashes]
        out.write(b"".join(parts[:named] + sorted(parts[named:])))
    else:
        for one in hashes:
            _write_hash(out, one)
    hashes.append(_finish(out))
    if UNKNOWN not in hashes:
        node.deep = hashes
    return hashes[-1]


def _own_hash(node: Node) -> Hash:
    """Hash all but the node's children. Attributes count by name, and a set's members in no order."""
    known = node.hash
    if known is not None:
        return known
    schema, items, out = node.schema, node.items, BytesWriter()
    out.write(schema.key)
    for place in schema.by_name:
        _write_item(out, items[place])
    if schema.form.unordered:
        out.write(b"".join(sorted([atom_bytes(item) for item in items[schema.count :]])))
    else:
        for index in range(schema.count, i64(len(items))):
            _write_item(out, items[index])
    known = node.hash = _finish(out)
    return known


def atom_bytes(item: Any) -> bytes:
    out = BytesWriter()
    _write_item(out, item)
    return out.getvalue()


def _write_item(out: BytesWriter, item: Any) -> None:
    """The first byte tells the kinds apart, so 1, 1.0 and True all differ."""
    if isinstance(item, float):
        out.append(0)
        _write_float(out, item)
    elif item is None or item is True or item is False:
        out.append(1 if item is None else 2 if item else 3)
    elif isinstance(item, int) and -SMALL < item < SMALL:
        out.append(4)
        write_i64_le(out, item)
    elif isinstance(item, Handle):
        out.append(5 if item.constant else 6)
        if item.constant:
            _write_hash(out, _own_hash(item.node))
    else:
        out.append(7 if isinstance(item, str) else 8 if isinstance(item, int) else 9)
        text = hex(item) if isinstance(item, int) else item
        data: bytes = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
        write_i64_le(out, len(data))
        out.write(data)


def _write_float(out: BytesWriter, value: float) -> None:
    write_f64_le(out, value if value == value else math.nan)  # a NaN's bits vary with the processor


def _write_hash(out: BytesWriter, value: Hash) -> None:
    write_i64_le(out, value.high)
    write_i64_le(out, value.low)


def as_bytes(value: Hash) -> bytes:
    out = BytesWriter()
    _write_hash(out, value)
    return out.getvalue()


def _finish(out: BytesWriter) -> Hash:
    data: bytes = XXH3(out.getvalue())
    return Hash(read_i64_le(data, 0), read_i64_le(data, 8))


# Sharing


def sharing(state: State, references: list[Any]) -> list[int]:
    """List in `references` every reference to an object, breadth first, and pair later ones with the first.

    The graph must be the one that was hashed last. Our components that give notice, such as a `Sprite` or a
    `Clip`, count by value alone: programs keep those as constants, and give them to many entities.
    """
    graph = state.graph
    in_motion = graph.has_motion or _shares_motion(state)
    if not (graph.shares or in_motion):
        return []
    for number in range(i64(len(graph.handles))):
        graph.handles[number].place = -1 - number  # until a reference has led to it
    for entity in state.entities:
        for place in _counted_places(entity):
            item = entity.items[place]
            references.append(item if isinstance(item, Handle) else entity.layout.parts[place])
    references += state.global_handles()
    pairs: list[int] = []
    firsts: dict[int, int] = {}  # of the components that give notice
    index: i64 = 0
    for reference in references:  # grows as it goes
        live = reference.live if isinstance(reference, Handle) else reference
        first: i64 = index
        if isinstance(live, Linked):
            if in_motion and not isinstance(live, Watched):
                first = firsts.setdefault(id(live), int(index))
        elif isinstance(reference, Handle) and reference.place >= 0:
            first = reference.place
        elif isinstance(reference, Handle):
            node = graph.nodes[-1 - reference.place]
            if len(node.items) > 0 or node.schema.form.contents is not None:  # else it is a mere tag
                reference.place = index
            if len(node.children) > 0 and not node.schema.form.sealed:
                references += (
                    sorted(node.children, key=_set_order) if node.schema.form.unordered else node.children
                )
        if first != index:
            pairs += [int(index), int(first)]
        index += 1  # noqa: SIM113 - `enumerate` would box it
    return pairs


def _shares_motion(state: State) -> bool:
    for entity in state.entities:  # noqa: SIM110 - a generator would cost an allocation
        if entity.shares & SHARES_MOTION:
            return True
    return False


def _counted_places(entity: EntityState) -> list[int]:
    layout = entity.layout
    places = layout.counted
    if places is None:
        named = [
            (layout.kinds[place].__name__, place)
            for place, item in enumerate(entity.items)
            if not (isinstance(layout.parts[place], Watched) or (isinstance(item, Handle) and item.constant))
        ]
        places = layout.counted = [place for _, place in sorted(named)]
    return places


def _set_order(handle: Handle) -> tuple[bytes, int]:
    return as_bytes(hash_of(handle)), int(max(handle.place, i64(-1)))
