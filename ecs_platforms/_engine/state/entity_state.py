"""One entity's state. Only what was written since the last copy is looked at again."""

from typing import Any, Final, cast, final

from mypy_extensions import i64, mypyc_attr

from ...components._notices import INTERPRETED, Linked, is_shared
from ...components.bodies import ContactFlags, Contacts
from ...components.motion import Position, Vector, Velocity
from ..collision.box import Box
from ..collision.box_states import BoxCopy, copy_of
from ..collision.contacts import show_touch
from ..core.changes import Entry
from ..core.checks import make_floats
from ..core.stage import Components
from .freezing import NO_HOMES, Freezer, Pair, is_same_pair
from .thawing import move_to, restore_into, thaw


@final
class Makeup:
    """An entity's frozen components, but for those that the engine writes all the time."""

    def __init__(self, kinds: tuple[type, ...], frozen: list[Any]) -> None:
        self.kinds: Final = kinds  # what the components are filed under
        self.frozen: Final = frozen
        self.position_at: i64 = -1  # where one is left out
        self.velocity_at: i64 = -1
        self.contacts_at: i64 = -1
        self.polled: list[int] | None = None  # the places of those that give no notice; None if not known
        self.watched = False  # all give notice, so the two lists need not even be fetched


@mypyc_attr(acyclic=True)  # there are very many, for the garbage collector to pass over
class EntityState:
    """It never changes, so snapshots share it for as long as its entity stays the same."""

    def __init__(self, entity: Any, makeup: Makeup, box: BoxCopy | None) -> None:
        self.id: Final = entity
        self.makeup: Final = makeup
        self.kinds: Final = makeup.kinds
        self.box: Final = box
        self.x = 0.0
        self.y = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.touch: i64 = 0  # as its contacts show it
        self.line: str | None = None  # for digests

    def parts(self) -> list[Any]:
        """Return all its components, frozen."""
        makeup = self.makeup
        parts = makeup.frozen.copy()
        if makeup.position_at >= 0:
            parts[makeup.position_at] = Pair(Position, self.x, self.y)
        if makeup.velocity_at >= 0:
            parts[makeup.velocity_at] = Pair(Velocity, self.vx, self.vy)
        if makeup.contacts_at >= 0:
            parts[makeup.contacts_at] = _frozen_contacts(int(self.touch))
        return parts

    def is_made_from(self, entry: Entry) -> bool:
        """Whether it was copied from the very components that an entity has now."""
        return self.kinds is entry.kinds and len(self.kinds) > 0


@final
class ReferringEntityState(EntityState):
    """One that refers to a user's object, which may refer back to the world, so the collector must see it."""


_CONTACTS: Final[dict[int, Any]] = {}


def _frozen_contacts(touch: int) -> Any:
    if touch not in _CONTACTS:
        contacts = Contacts()
        show_touch(contacts, touch)
        _CONTACTS[touch] = Freezer(NO_HOMES).component(contacts, None)
    return _CONTACTS[touch]


def capture_entity(entry: Entry, freezer: Freezer) -> EntityState:
    copy = entry.copy
    last = copy if isinstance(copy, EntityState) and copy.is_made_from(entry) else None
    freezer.entity, freezer.holds_references = entry.id, False
    if INTERPRETED and entry.link.dirty:
        make_floats(entry.id, {type(part): part for part in entry.parts})
    if last is not None and last.makeup.watched and not entry.link.dirty:
        makeup = last.makeup
    else:
        makeup = _makeup(entry, None if last is None else last.makeup, freezer)
        entry.link.dirty = False
    x = y = vx = vy = 0.0
    if makeup.position_at >= 0:
        position: Vector = entry.parts[makeup.position_at]
        x, y = position.x, position.y
    if makeup.velocity_at >= 0:
        velocity: Vector = entry.parts[makeup.velocity_at]
        vx, vy = velocity.x, velocity.y
    touch: i64 = 0
    if makeup.contacts_at >= 0:
        contacts: ContactFlags = entry.parts[makeup.contacts_at]
        touch = contacts._shown
    box = None if entry.box is None else _capture_box(cast(Box, entry.box))
    if last is not None and makeup is last.makeup and box is last.box and touch == last.touch:
        unmoved = is_same_pair(x, y, last.x, last.y)
        if unmoved and is_same_pair(vx, vy, last.vx, last.vy):
            return last
    if freezer.holds_references:
        state: EntityState = ReferringEntityState(entry.id, makeup, box)
    else:
        state = EntityState(entry.id, makeup, box)
    state.x, state.y, state.vx, state.vy, state.touch = x, y, vx, vy, touch
    entry.copy = state
    return state


def _makeup(entry: Entry, last: Makeup | None, freezer: Freezer) -> Makeup:
    if last is not None and last.polled is not None and not entry.link.dirty:
        frozen = last.frozen
        for index in last.polled:
            part = freezer.component(entry.parts[index], last.frozen[index])
            if part is not last.frozen[index]:
                if frozen is last.frozen:
                    frozen = frozen.copy()
                frozen[index] = part
        if frozen is last.frozen:
            return last
        makeup = Makeup(entry.kinds, frozen)
        makeup.position_at, makeup.velocity_at = last.position_at, last.velocity_at
        makeup.contacts_at, makeup.polled = last.contacts_at, last.polled
        return makeup
    makeup, polled, same = Makeup(entry.kinds, []), [], last is not None
    for live in entry.parts:
        place: i64 = len(makeup.frozen)
        part = None
        if type(live) is Position and makeup.position_at < 0:
            makeup.position_at = place
        elif type(live) is Velocity and makeup.velocity_at < 0:
            makeup.velocity_at = place
        elif isinstance(live, Contacts) and live._shown >= 0 and makeup.contacts_at < 0:
            makeup.contacts_at = place
        else:
            part = freezer.component(live, None if last is None else last.frozen[place])
            if not (isinstance(live, Linked) and live._frozen is part):
                polled.append(int(place))
        same = same and last is not None and part is last.frozen[place]
        makeup.frozen.append(part)
    makeup.polled, makeup.watched = polled, len(polled) == 0
    return last if same and last is not None and last.polled == polled else makeup


def _capture_box(box: Box) -> BoxCopy:
    if box.copy is not None:
        return cast(BoxCopy, box.copy)
    copy = copy_of(box)
    if not box.awake:
        box.copy = copy
    return copy


def write_entity(
    saved: EntityState, entry: Entry, entities: dict[int, Components], immutable: list[tuple[int, type, Any]]
) -> None:
    """Write into components of the same classes, and list those that must be replaced instead."""
    makeup, copy, box = saved.makeup, entry.copy, entry.box
    untouched = isinstance(copy, EntityState) and copy.makeup is makeup and not entry.link.dirty
    if makeup.position_at >= 0:
        position: Vector = entry.parts[makeup.position_at]
        if box is not None and box.awake and not is_shared(position):  # it is read in any case
            position.x, position.y = saved.x, saved.y
        else:
            move_to(position, saved.x, saved.y)
    if makeup.velocity_at >= 0:
        move_to(entry.parts[makeup.velocity_at], saved.vx, saved.vy)
    if makeup.contacts_at >= 0:
        show_touch(entry.parts[makeup.contacts_at], saved.touch)
    if untouched and makeup.watched:
        return
    polled = makeup.polled
    for index in range(i64(len(polled) if untouched and polled is not None else len(makeup.frozen))):
        place = i64(polled[index]) if untouched and polled is not None else index
        frozen = makeup.frozen[place]
        if frozen is not None and not restore_into(entry.parts[place], frozen, entities):
            immutable.append((entry.id, saved.kinds[place], thaw(frozen, entities)))
