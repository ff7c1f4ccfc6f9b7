"""A world's state as users hold it, and saying how two states differ, by the hashes of their digests."""

import dataclasses
import json
import reprlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from .._engine.state.digests import (
    as_bytes,
    atom_bytes,
    hash_graph,
    hash_of,
    sharing,
    value_hash,
    values_by_entity,
    values_of,
)
from .._engine.state.entity_state import whole_items
from .._engine.state.freezing import Freezer, Handle, Node
from .._engine.state.thawing import Thawer, thawer_of
from .._engine.state.world_state import Origin, State, describe, origins
from ..components._grid import Cells
from ..components.bodies import Body
from ..components.tile import Tile
from .saving.classes import ClassRegistry
from .saving.content import decode, encode

MOST_SHOWN = 8
_SHORT = reprlib.Repr()
_SHORT.maxother = _SHORT.maxstring = 100


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """A world's state, in memory. It can be restored many times, into any world, and can be pickled."""

    tick: int
    _state: State = dataclasses.field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """As the text of a save, which nests no deeper for pickle however deep the data."""
        classes: list[type] = []
        return _unpickled, (json.dumps(encode(self._state, classes)), classes)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def snapshot_of(state: State) -> Snapshot:
    return Snapshot(state.globals.now - 1, state)


def state_of(snapshot: Snapshot) -> State:
    return snapshot._state


def _unpickled(text: str, classes: list[type]) -> Snapshot:
    return snapshot_of(decode(json.loads(text), ClassRegistry(classes), Freezer()))


@dataclass(frozen=True, slots=True)
class Difference:
    """One value that two worlds disagree on.

    `field` is None where only one has the component, and `entity` where it is the world's own or its map's.
    """

    entity: int | None
    component: str
    field: str | None
    ours: Any
    theirs: Any

    def __str__(self) -> str:
        where = self.component if self.field is None else f"{self.component}.{self.field}"
        whose = "" if self.entity is None else f"entity {self.entity}: "
        return f"{whose}{where} is {_SHORT.repr(self.ours)}, against {_SHORT.repr(self.theirs)}"


def listed(found: Sequence[Difference]) -> str:
    """Return the first few, a line each."""
    more = [f"and {len(found) - MOST_SHOWN} more"] if len(found) > MOST_SHOWN else []
    return "\n".join(f"  {line}" for line in [*found[:MOST_SHOWN], *more])


def differences(ours: State, theirs: State, by_value: bool = False) -> list[Difference]:
    """`by_value` leaves out which objects are shared, as the start of a digest does."""
    found = list(_of_tiles(ours.globals.cells, theirs.globals.cells))
    if values_of(ours) != values_of(theirs):
        unlike = {entity for entity, _ in values_by_entity(ours).items() ^ values_by_entity(theirs).items()}
        mine, others = _Side(ours, unlike), _Side(theirs, unlike)
        values = [one for entity in sorted(unlike) for one in _of_entity(entity, mine, others)]
        own = list(_of_world(mine, others))
        return [*values, *found, *own] if values or own else [*_of_cycles(mine, others), *found]
    return found if by_value else [*_of_sharing(ours, theirs), *found]


class _Side:
    """One state's hashes, which are read at once, since two states may have handles in common."""

    def __init__(self, state: State, wanted: set[int]) -> None:
        self.state, self.cyclic = state, set(hash_graph(state.graph))
        self.nodes = state.graph.by_handle()
        self.hashes = {handle: as_bytes(hash_of(handle)) for handle in self.nodes}
        self.entities: dict[int, dict[tuple[str, int], tuple[bytes, Any]]] = {}  # by class, and a count
        self.boxes: dict[int, dict[str, Any]] = {}
        for entity, motion in zip(state.entities, state.motions, strict=True):
            if entity.layout.id not in wanted:
                continue
            layout, counts = entity.layout, Counter[str]()
            found = self.entities[layout.id] = {}
            for kind, part, item in zip(layout.kinds, layout.parts, whole_items(entity, motion), strict=True):
                counts[name := type(part).__name__] += 1
                found[name, counts[name]] = kind.__name__.encode() + as_bytes(hash_of(item)), item
            if motion.box is not None:
                self.boxes[layout.id] = {**motion.box.hidden(), "unsettled": motion.box.unsettled}

    def key(self, item: Any) -> bytes:
        return self.hashes[item] if isinstance(item, Handle) and item in self.hashes else atom_bytes(item)

    def attributes(self, item: Any) -> dict[str, Any]:
        node = self.nodes.get(item, item.node) if isinstance(item, Handle) else item
        return dict(zip(node.schema.names, node.items, strict=False))

    def lone_cycles(self, other: "_Side") -> dict[Origin, Handle]:
        """Return the objects that lead into a cycle, and that the other side has no equal of."""
        lone, places = self.cyclic - other.cyclic, origins(self.state)
        return {origin: handle for handle, origin in places.items() if self.hashes.get(handle) in lone}

    @cached_property
    def _thawer(self) -> Thawer:
        return thawer_of(self.state.graph)

    def value(self, item: Any) -> Any:
        """Return a copy of what an item held."""
        return self._thawer.copy(item) if isinstance(item, Node) else self._thawer.live(item)


def _of_entity(entity: int, ours: _Side, theirs: _Side) -> list[Difference]:
    mine, others = ours.entities.get(entity, {}), theirs.entities.get(entity, {})
    found = []
    for key in {**mine, **others}:
        (hashed, one), (other_hashed, other) = mine.get(key, (b"", None)), others.get(key, (b"", None))
        if hashed != other_hashed:
            in_both = one is not None and other is not None
            fields = list(_of_fields(entity, key[0], one, other, ours, theirs)) if in_both else []
            found += fields or [Difference(entity, key[0], None, ours.value(one), theirs.value(other))]
    exists = entity in ours.entities
    if exists != (entity in theirs.entities):
        return found or [Difference(entity, "World", "exists", exists, not exists)]
    if found or entity not in ours.boxes:  # else these would only echo the above
        return found
    name, hidden = "Body" if (Body.__name__, 1) in mine else "Kinematic", theirs.boxes[entity]
    return [
        Difference(entity, name, f"_{field}", value, hidden[field])
        for field, value in ours.boxes[entity].items()
        if value != hidden[field] or (isinstance(value, float) and repr(value) != repr(float(hidden[field])))
    ]


def _of_fields(
    entity: int, kind: str, one: Any, other: Any, ours: _Side, theirs: _Side
) -> Iterator[Difference]:
    mine, others = ours.attributes(one), theirs.attributes(other)
    for name in {**mine, **others}:
        if name not in mine or name not in others or ours.key(mine[name]) != theirs.key(others[name]):
            yield Difference(entity, kind, name, ours.value(mine.get(name)), theirs.value(others.get(name)))


def _of_cycles(ours: _Side, theirs: _Side) -> Iterator[Difference]:
    """What lies deep inside a cycle shows in no field's hash."""
    mine, others = ours.lone_cycles(theirs), theirs.lone_cycles(ours)
    for origin in {**mine, **others}:
        (entity, kind, field), one, other = origin, mine.get(origin), others.get(origin)
        yield Difference(entity, kind, field or None, ours.value(one), theirs.value(other))


def _of_sharing(ours: State, theirs: State) -> Iterator[Difference]:
    mine, others = _shared_objects(ours), _shared_objects(theirs)
    if mine[0] != others[0]:
        yield Difference(None, "World", "shared", mine[1], others[1])


def _shared_objects(state: State) -> tuple[list[int], list[str]]:
    """Return what a digest sees of them, and for each the place where it first stands."""
    hash_graph(state.graph)
    references: list[Any] = []
    pairs = sharing(state, references)
    places = {id(handle.live): origin for handle, origin in origins(state).items()} if pairs else {}
    for entity in reversed(state.entities) if pairs else ():
        places |= {id(part): (entity.layout.id, type(part).__name__, "") for part in entity.layout.parts}
    firsts = [references[first] for first in pairs[1::2]]
    return pairs, [describe(places[id(getattr(one, "live", one))]) for one in firsts]


def _of_tiles(ours: Cells | None, theirs: Cells | None) -> Iterator[Difference]:
    if ours is None or theirs is None or ours.layout != theirs.layout:
        if ours is not theirs:
            yield Difference(None, "TileMap", "layout", ours and ours.layout, theirs and theirs.layout)
        return
    if ours.hash is not None and ours.hash == theirs.hash:
        return
    columns, _, _, _, first_column, first_row = ours.layout
    for index in ours.suspects(theirs.base, theirs.edits):
        one, other = ours.at(index), theirs.at(index)
        if one is not other and not (one.key == other.key and _are_alike(one.tile, other.tile)):
            cell = f"{index % columns + first_column}, {index // columns + first_row}"
            yield Difference(None, "TileMap", f"tiles[{cell}]", one.tile, other.tile)


def _are_alike(one: Tile, other: Tile) -> bool:
    """Whether two tiles with the same settings agree in what users' subclasses add."""
    return type(one) is Tile is type(other) or value_hash(one) == value_hash(other)


def _of_world(ours: _Side, theirs: _Side) -> Iterator[Difference]:
    mine, others = ours.state.globals, theirs.state.globals
    if mine.now != others.now:
        yield Difference(None, "World", "tick", mine.now - 1, others.now - 1)
    if mine.pause != others.pause:
        yield Difference(
            None,
            "World",
            "paused",
            *({-1: True, 0: False}.get(one.pause, one.pause) for one in (mine, others)),
        )
    for field in ("gravity", "paused_ticks", "top_down", "tick_rate", "next_id", "handlers"):
        if repr(getattr(mine, field)) != repr(getattr(others, field)):
            yield Difference(None, "World", field, getattr(mine, field), getattr(others, field))
    if ours.key(mine.random) != theirs.key(others.random):
        yield Difference(None, "World", "random", ours.value(mine.random), theirs.value(others.random))
    for field in ("undelivered", "events"):
        one, other = getattr(mine, field), getattr(others, field)
        if list(map(ours.key, one)) != list(map(theirs.key, other)):
            yield Difference(None, "World", field, list(map(ours.value, one)), list(map(theirs.value, other)))
