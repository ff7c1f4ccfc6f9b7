"""Writing a state back into a world, and sparing the objects that other worlds hold.

A world's own snapshot goes back into the very objects that it was taken of. For any other object the memo has
a target: one that the world has in its place, or else a new one. Nothing that another world holds is written.
"""

import enum
import gc
from collections.abc import Iterable
from typing import Any, Final, cast, final

from mypy_extensions import i64, mypyc_attr

from ...components._notices import Linked, is_in_other_world, is_shared
from ...components.animations import Animation
from ..collision.box import Box
from ..collision.box_states import write_box
from ..core.changes import Entry
from ..core.stage import Components
from ..drawing.playback import Animating
from ..simulation import Simulation
from .entity_state import SHARES_MOTION, EntityLayout, EntityState, Motion, write_motion
from .forms import can_take, form_of
from .freezing import NO_HANDLES, Freezer, Handle, Memo, Node, is_atom, matches
from .thawing import MISSING, Thawer, duplicate
from .world_state import State

HOLDERS: Final[dict[int, int]] = {}  # how many worlds may hold each object, by its identity


@mypyc_attr(allow_interpreted_subclasses=True)
class HeldObjects:
    """One world's part of `HOLDERS`. By itself it knows of no other world, and `Ownership` adds that."""

    def __init__(self) -> None:
        self.counting = False
        self.room = 0  # how many objects there may be before those that it has lost are let go
        self.counted: set[int] = set()  # which outlives the world for a while
        self.memo: Memo = {}  # from the last restore that needed one
        self.memo_state: State | None = None  # which keeps those identities in use
        self._objects: list[Any] = []  # likewise

    def hold(self, components: Iterable[Any]) -> None:
        """Our components that give notice know their own worlds, and few hold anything that changes."""
        queue = [one for one in components if not isinstance(one, Linked) or type(one) is Animation]
        for value in queue:  # grows as it goes
            if is_atom(value):
                continue
            form, key = form_of(type(value)), id(value)
            if form.storable and key not in self.counted and (gc.is_tracked(value) or not form.immutable):
                HOLDERS[key] = HOLDERS.get(key, 0) + 1
                self.counted.add(key)
                self._objects.append(value)
                if form.base is not enum.Enum:
                    queue += gc.get_referents(value)

    def add(self, components: Iterable[Any]) -> None:
        self.hold(components)
        if len(self.counted) > self.room:
            self.recount()

    def recount(self) -> None:
        """Count this world's objects anew."""

    def let_go(self) -> None:
        uncount(self.counted)
        self._objects.clear()

    def is_held_elsewhere(self, value: Any) -> bool:
        """Whether another world really has an object, or a map's grid. It is slow to find out."""
        return False

    def recount_others(self) -> None:
        """Count anew for the worlds in whose containers users' code may have put anything."""


def uncount(counted: set[int]) -> None:
    while len(counted) > 0:
        key = counted.pop()
        others = HOLDERS.pop(key, 1) - 1
        if others > 0:
            HOLDERS[key] = others


@final
class Restorer:
    def __init__(self, state: State, simulation: Simulation, freezer: Freezer, held: HeldObjects) -> None:
        self.state: Final = state
        self.simulation: Final = simulation
        self.entries: Final = simulation.space.changes.entries
        self.freezer: Final = freezer
        self.held: Final = held
        self.own: Final[bool] = state.freezer is freezer.identity
        self.memo: Final[Memo] = {}
        self.thawer: Final = Thawer(self.memo)
        self._remapped = False  # the memo is not empty
        self._taken: Final[set[int]] = set()  # as targets
        self._elsewhere: Final[dict[int, bool]] = {}  # what `is_held_elsewhere` has answered
        # For each entity of another world's state: its components that give notice need no targets.
        self._in_place: Final[list[bool]] = []

    def write_components(self, touched: set[int]) -> list[tuple[int, Components]]:
        """Give all objects their values. Return the entities that are to get other components.

        `touched` are those that plain esper calls may have changed.
        """
        state = self.state
        entries = self._entries_of(state)
        if not self.own:
            self._match_targets(entries)
        for index in range(i64(len(entries))):
            entity = state.entities[index]
            if self.own or len(entity.handles) > 0 or not self._in_place[index]:
                self._choose_linked(entity, entries[index], not self.own and self._in_place[index])
        self._write_objects(True)
        self._remapped = len(self.memo) > 0
        if self._remapped:
            self.held.memo, self.held.memo_state = self.memo, state
        changed: list[tuple[int, Components]] = []
        any_touched = len(touched) > 0
        for index in range(i64(len(entries))):
            entity, entry = state.entities[index], entries[index]
            layout = entity.layout
            parts = layout.parts
            if self._remapped:
                parts = self._target_parts(entity, None if self.own or not self._in_place[index] else entry)
            if entry is None or not _has(entry, layout, parts) or (any_touched and layout.id in touched):
                entry = None
                components = {layout.kinds[place]: parts[place] for place in range(len(parts))}
                changed.append((layout.id, components))
            self._write_entity(entity, state.motions[index], parts, entry)
        return changed

    def _entries_of(self, state: State) -> list[Entry | None]:
        """Return what the world has of each entity. Mostly they stand in the same places."""
        present: list[Any] = list(self.entries.values())
        found: list[Entry | None] = []
        for entity in state.entities:
            entry: Entry | None = present[len(found)] if len(found) < len(present) else None
            known = entry is not None and entry.id is entity.layout.id
            found.append(entry if known else self.entries.get(entity.layout.id))
        return found

    def write_again(self) -> None:
        """Binding an entity places and starts things, and unbinding one lets go of them."""
        self._write_objects(False)
        index: i64 = 0
        for entry in self.simulation.space.changes.in_order().values():
            self._write_entity(self.state.entities[index], self.state.motions[index], entry.parts, entry)
            index += 1  # noqa: SIM113 - `enumerate` would box it

    def write_boxes(self) -> None:
        """Finish, once all components are in place."""
        state, space = self.state, self.simulation.space
        space.changes.deliver()
        exact, disturbed = self.own and not self._remapped, state.disturbed
        index: i64 = 0
        for entry in space.changes.in_order().values():
            entity, motion = state.entities[index], state.motions[index]
            index += 1  # noqa: SIM113 - `enumerate` would box it
            copy = motion.box
            if copy is not None:
                box = cast(Box, entry.box)
                if box.copy is not copy:  # writing one box may wake another, whose state is then as it was
                    write_box(box, copy, space)
                    if copy.behind or box.steered:  # a setting that is yet unread may bear on its contacts
                        box.mark_stale()
                        disturbed = True
                    if copy.behind and not box.written:
                        box.position._changed()
            if entity.clock is not None:
                animating: Animating = space.part(Animating)
                animating.set_own_clock(entry.id, entity.clock)
            if exact and not _is_clean(entry, entity):
                entry.copy, entry.parts, entry.link.dirty = entity, entity.layout.parts, False
            if entry.motion is not motion:
                entry.motion = motion
        if exact:
            self.freezer.go_back(state.graph)
        space.events = self.live(state.globals.events)
        space.disturbed = disturbed
        self.simulation.restored(state.tiles_unread)

    def live(self, handles: list[Any]) -> list[Any]:
        return [self.thawer.live(handle) for handle in handles]

    # Choosing the objects

    def keep_generator(self, generator: Any) -> None:
        """The world's own is to take another world's state."""
        if not self.own:
            self._offer(self.state.globals.random.live, generator)

    def use_memo(self, common: Memo) -> None:
        """Take the objects that the worlds which were restored before this one have for the same ones."""
        for handle in NO_HANDLES if self.own else self.state.graph.handles:
            self._offer(handle.live, common.get(id(handle.live)))

    def share_memo(self, common: Memo) -> None:
        for handle in self.state.graph.handles:
            if not handle.linked:
                common[id(handle.live)] = self.thawer.live(handle)

    def _match_targets(self, entries: list[Entry | None]) -> None:
        """A component takes the place of the one that the entity has now, and so stays the same object."""
        referred = {type(handle.live) for handle in self.state.graph.handles if handle.linked}
        for entity in self.state.entities:
            in_place = _stands_alone(entity, entries[len(self._in_place)], referred)
            self._in_place.append(in_place)
            if in_place and len(entity.handles) == 0:
                continue
            layout, present = entity.layout, self.simulation.space.entities.get(entity.layout.id)
            for place in range(i64(len(entity.items))):
                item = entity.items[place]
                part = None if present is None else present.get(layout.kinds[place])
                if isinstance(item, Handle):
                    if not item.constant:
                        self._offer(item.live, part)
                elif not in_place:
                    self._offer(layout.parts[place], part)
                    self.memo.setdefault(id(layout.parts[place]), MISSING)
        for handle in self.state.graph.handles:
            key = id(handle.live)
            self._offer(handle.live, handle.live if key in self.held.counted else self.held.memo.get(key))
            self.memo.setdefault(key, MISSING)

    def _offer(self, original: Any, target: Any) -> None:
        if type(target) is type(original) and id(original) not in self.memo and id(target) not in self._taken:
            self.memo[id(original)] = target
            self._taken.add(id(target))

    def _choose_linked(self, entity: EntityState, entry: Entry | None, in_place: bool) -> None:
        """Give up those of an entity's components that another world has, unless they need no change."""
        layout = entity.layout
        if self.own and _is_clean(entry, entity) and entity.shares & SHARES_MOTION == 0:
            return
        inbox = self.simulation.space.changes.inbox
        for place in range(i64(len(layout.parts))):
            original, item = layout.parts[place], entity.items[place]
            if in_place and not isinstance(item, Handle):
                continue
            part = original if len(self.memo) == 0 else self.memo.get(id(original), original)
            kept = entry is not None and place < len(entry.parts) and entry.parts[place] is part
            if isinstance(item, Handle):
                if not (kept or item.constant or part is MISSING) and self._is_elsewhere(part):
                    self.memo[id(original)] = MISSING
            elif isinstance(part, Linked) and is_in_other_world(part, inbox):
                as_it_was = isinstance(item, Node) and matches(part, item, self.memo) and place != layout.path
                if not (as_it_was and (kept or entity.shares != 0)) and self._is_elsewhere(part):
                    self.memo[id(original)] = MISSING

    def _is_elsewhere(self, value: Any) -> bool:
        key = id(value)
        linked = isinstance(value, Linked) and is_in_other_world(value, self.simulation.space.changes.inbox)
        if not linked and HOLDERS.get(key, 0) <= int(key in self.held.counted):
            return False
        if key not in self._elsewhere:
            self._elsewhere[key] = self.held.is_held_elsewhere(value)
        return self._elsewhere[key]

    def _target_parts(self, entity: EntityState, in_place: Entry | None) -> tuple[Any, ...]:
        parts = list(entity.layout.parts)
        for place in range(i64(len(parts))):
            if in_place is None or isinstance(entity.items[place], Handle):
                parts[place] = self.memo.get(id(parts[place]), parts[place])
            else:
                parts[place] = in_place.parts[place]
        return tuple(parts)

    # Writing

    def _write_objects(self, first: bool) -> None:
        """The `first` time, objects that cannot be written are given up. After that only ours can differ."""
        graph, memo = self.state.graph, self.memo
        looked = False  # at what other worlds have put in their containers
        handles: list[Handle] = []
        nodes: list[Node] = []
        given_up = True
        while given_up:  # whatever holds an object that is given up must change too
            given_up, handles, nodes = False, [], []
            lookup = memo if len(memo) > 0 else None
            index: i64 = len(graph.handles)
            while index > 0:
                index -= 1
                handle, node = graph.handles[index], graph.nodes[index]
                form = node.schema.form
                if not (first or form.sealed):
                    continue
                live = handle.live if lookup is None else lookup.get(id(handle.live), handle.live)
                if len(form.caches) > 0 and live is not MISSING:
                    for name in form.caches:
                        live.__dict__.pop(name, None)
                if lookup is None and _is_unwritten(handle, node):
                    continue
                if not matches(live, node, lookup):
                    handles.append(handle)
                    nodes.append(node)
                    if first and live is not MISSING:
                        if index >= graph.tops and not looked:
                            looked = True
                            self.held.recount_others()
                        elsewhere = (len(HOLDERS) > 0 or handle.linked) and self._is_elsewhere(live)
                        if elsewhere or not can_take(live, node.schema, node.items):
                            memo[id(handle.live)], given_up = MISSING, True
        if first and len(memo) > 0:
            self._make_linked()
        self.thawer.write_all(handles, nodes)

    def _make_linked(self) -> None:
        for index in range(i64(len(self.state.entities))):
            entity = self.state.entities[index]
            if not self.own and self._in_place[index]:
                continue
            for place in range(i64(len(entity.items))):
                original = entity.layout.parts[place]
                if not isinstance(entity.items[place], Handle) and self.memo.get(id(original)) is MISSING:
                    self.memo[id(original)] = duplicate(original)

    def _write_entity(
        self, entity: EntityState, motion: Motion, parts: tuple[Any, ...], entry: Entry | None
    ) -> None:
        """`entry` is None unless the entity has these components already."""
        box = None if entry is None else entry.box
        polled = box is not None and box.awake and entity.shares & SHARES_MOTION == 0
        write_motion(entity.layout, motion, parts, polled)
        if _is_clean(entry, entity) and not self._remapped:
            return
        for place in range(i64(len(entity.items))):
            node = entity.items[place]
            if isinstance(node, Node):
                part: Linked = parts[place]
                as_is = not self._remapped or len(node.children) == 0
                if part._frozen is not node or not as_is:
                    self.thawer.write(part, node)
                    if as_is:
                        part._frozen = node


def extra_entities(state: State, tables: list[dict[Any, Any]]) -> list[int]:
    """Return the entities of some tables that a state lacks, the newest first."""
    ids = [entity.layout.id for entity in state.entities]
    found: set[int] = set()
    for table in tables:
        place: i64 = 0
        for entity in sorted(table):
            while place < len(ids) and ids[place] is not entity and ids[place] < entity:
                place += 1
            if place == len(ids) or (ids[place] is not entity and ids[place] != entity):
                found.add(entity)
            else:
                place += 1
    return sorted(found, reverse=True)


def _stands_alone(entity: EntityState, entry: Entry | None, referred: set[Any]) -> bool:
    """Whether both sides have the same classes, and nothing else leads to those that give notice."""
    layout = entity.layout
    if entry is None or entity.shares != 0 or len(entry.parts) != len(layout.parts):
        return False
    for place in range(i64(len(layout.parts))):
        part, kind = entry.parts[place], layout.kinds[place]
        if entry.archetype.kinds[place] is not kind or type(part) is not type(layout.parts[place]):
            return False
        noticing = not isinstance(entity.items[place], Handle)
        if noticing and (is_shared(part) or (len(referred) > 0 and kind in referred)):
            return False
    return True


def _is_unwritten(handle: Handle, node: Node) -> bool:
    return not handle.polled or (handle.linked and cast(Linked, handle.live)._frozen is node)


def _is_clean(entry: Entry | None, entity: EntityState) -> bool:
    """Whether none of the components that give notice has been written since this very copy."""
    return entry is not None and entry.copy is entity and not entry.link.dirty


def _has(entry: Entry, layout: EntityLayout, parts: tuple[Any, ...]) -> bool:
    if entry.parts is parts:
        return True
    if len(entry.parts) != len(parts):
        return False
    for place in range(i64(len(parts))):
        if entry.parts[place] is not parts[place] or entry.archetype.kinds[place] is not layout.kinds[place]:
            return False
    return True
