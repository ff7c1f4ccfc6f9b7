"""One entity's state, in two parts: the numbers that change in most ticks, and all the rest."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from ...components._notices import Linked, Watched, is_shared
from ...components.animations import Animation
from ...components.bodies import ContactFlags, Contacts
from ...components.motion import Position, Vector, Velocity
from ...components.paths import PathClock, PathFollow
from ..collision.box import CRUSHED, DOWN, ENTITY, IN_HAZARD, LEFT, RIGHT, STUCK, TILE, UP
from ..collision.box_states import BoxCopy
from ..collision.contacts import show_touch
from .contents import Unstorable
from .forms import Form, form_of
from .freezing import NO_HANDLES, NO_NODE, Freezer, Handle, Hash, Node, is_same_float
from .thawing import explain

STILL_PATH: Final = Form(PathFollow, "_ticks")
POSITION: Final = form_of(Position).schema(["x", "y"])
VELOCITY: Final = form_of(Velocity).schema(["x", "y"])
SHARES_SETTINGS: Final[i64] = 1
SHARES_MOTION: Final[i64] = 2
# Each flag of `Contacts` by its bit of `Box.touch`. The four sides follow from those, unless a user has
# written them: then a higher bit says that one is the opposite.
SIDES: Final[dict[str, int]] = {"right": int(RIGHT), "left": int(LEFT), "bottom": int(DOWN), "top": int(UP)}
OPPOSITE: Final[i64] = 1 << 16
_CONTACTS: Final[dict[int, Node]] = {}  # by those bits


@final
class EntityLayout:
    """Which components an entity has. Its copies share this until it gains or loses one."""

    def __init__(self, entity: Any, kinds: tuple[type, ...], parts: tuple[Any, ...]) -> None:
        self.id: Final = entity
        self.kinds: Final = kinds  # what the components are filed under
        self.parts: Final = parts
        # The places of those that `Motion` has numbers of.
        self.position: i64 = -1
        self.velocity: i64 = -1
        self.contacts: i64 = -1
        self.path: i64 = -1
        self.animation: i64 = -1
        # What digests have worked out.
        self.hash: Hash | None = None
        self.counted: list[int] | None = None


@final
class EntityState:
    """It never changes, so snapshots share it until one of our components is written.

    A component that gives notice of writes has a `Node` among the items, and any other has a `Handle`.
    """

    def __init__(self, layout: EntityLayout, items: list[Any]) -> None:
        self.layout: Final = layout
        self.items: Final = items  # None where `Motion` has it all
        self.handles = NO_HANDLES  # those that the items lead to, and that may change
        self.shares: i64 = 0  # the `SHARES_` bits, for those of ours that another entity has too
        self.clock: Any = None  # its own, if it shares its `Animation` and does not keep that one's
        # What digests have worked out.
        self.hash: Hash | None = None
        self.rest: list[Any] | None = None


@final
@mypyc_attr(acyclic=True)  # there are very many, for the garbage collector to pass over
class Motion:
    """What the engine writes without notice. It too never changes."""

    def __init__(self, x: float, y: float, vx: float, vy: float, ticks: float, touch: i64) -> None:
        self.x: Final = x
        self.y: Final = y
        self.vx: Final = vx
        self.vy: Final = vy
        self.ticks: Final = ticks  # on its path
        self.touch: Final = touch  # as its contacts show it
        self.box: BoxCopy | None = None


def freeze_entity(
    layout: EntityLayout, last: EntityState | None, clock: Any, freezer: Freezer
) -> EntityState:
    """Look at the components that give notice. If they are as `last` has them, return that."""
    known = last if last is not None and last.layout is layout else None
    items: list[Any] = [] if known is None else known.items
    shares, place = i64(0), i64(0)
    for part in layout.parts:
        try:
            if known is None:
                items.append(_first_item(layout, place, freezer))
            elif isinstance(part, Linked):
                node = items[place]
                if isinstance(node, Node) and part._frozen is not node:
                    newer = freezer.linked(part, node.schema.form, node)
                    if newer is not node:
                        items = items.copy() if items is known.items else items
                        items[place] = newer
        except Unstorable as error:
            raise TypeError(f"entity {layout.id}: {explain(error, type(part).__name__)}") from None
        if isinstance(part, Linked) and is_shared(part):
            shares |= SHARES_SETTINGS if isinstance(part, Watched) else SHARES_MOTION
        place += 1
    if known is not None and items is known.items and shares == known.shares and clock is known.clock:
        return known
    return entity_of(layout, items, shares, clock)


def entity_of(layout: EntityLayout, items: list[Any], shares: i64, clock: Any) -> EntityState:
    entity = EntityState(layout, items)
    entity.shares, entity.clock = shares, clock
    handles: list[Handle] = []
    for item in items:
        if isinstance(item, Node):
            if len(item.children) > 0:
                handles += item.children
        elif isinstance(item, Handle) and not item.constant:
            handles.append(item)
    if len(handles) > 0:
        entity.handles = handles
    return entity


def _first_item(layout: EntityLayout, place: i64, freezer: Freezer) -> Any:
    part, kind = layout.parts[place], layout.kinds[place]
    if not isinstance(part, Linked) or type(part) is not kind:
        return freezer.handle_of(part, 0)
    if kind is Position:
        layout.position = place
    elif kind is Velocity:
        layout.velocity = place
    elif kind is Contacts:
        layout.contacts = place
    elif kind is PathFollow:
        layout.path = place
        return freezer.linked(part, STILL_PATH, NO_NODE)
    else:
        if kind is Animation:
            layout.animation = place
        form = form_of(kind)
        return freezer.linked(part, form, NO_NODE) if form.watched else freezer.handle_of(part, 0)
    return None


def motion_of(layout: EntityLayout, box: BoxCopy | None, last: Motion | None) -> Motion:
    parts = layout.parts
    x = y = vx = vy = ticks = 0.0
    touch: i64 = 0
    if layout.position >= 0:
        position: Vector = parts[layout.position]
        x, y = position.x, position.y
    if layout.velocity >= 0:
        velocity: Vector = parts[layout.velocity]
        vx, vy = velocity.x, velocity.y
    if layout.contacts >= 0:
        touch = _touch_of(parts[layout.contacts])
    if layout.path >= 0:
        path: PathClock = parts[layout.path]
        ticks = path._ticks
    if last is not None and box is last.box and touch == last.touch and is_same_float(ticks, last.ticks):
        unmoved = is_same_float(x, last.x) and is_same_float(y, last.y)
        if unmoved and is_same_float(vx, last.vx) and is_same_float(vy, last.vy):
            return last
    motion = Motion(float(x), float(y), float(vx), float(vy), float(ticks), touch)
    motion.box = box
    return motion


def _touch_of(contacts: ContactFlags) -> i64:
    if contacts._shown >= 0:
        return contacts._shown
    touch = i64(bool(contacts.crushed)) * CRUSHED | i64(bool(contacts.stuck)) * STUCK
    touch |= i64(bool(contacts.hazard)) * IN_HAZARD
    for side, way in SIDES.items():
        tile, entity = bool(getattr(contacts, f"{side}_tile")), bool(getattr(contacts, f"{side}_entity"))
        opposite = bool(getattr(contacts, side)) != (tile or entity)
        touch |= (i64(tile) * TILE | i64(entity) * ENTITY | i64(opposite) * OPPOSITE) << i64(way)
    return touch


def write_motion(layout: EntityLayout, motion: Motion, parts: tuple[Any, ...], polled: bool) -> None:
    """With `polled`, the engine reads the entity's `Position` in any case, and needs no notice."""
    if layout.position >= 0:
        position: Vector = parts[layout.position]
        if polled:
            position.x, position.y = motion.x, motion.y
        else:
            _move_to(position, motion.x, motion.y)
    if layout.velocity >= 0:
        _move_to(parts[layout.velocity], motion.vx, motion.vy)
    if layout.contacts >= 0:
        _show(parts[layout.contacts], motion.touch)
    if layout.path >= 0:
        path: PathClock = parts[layout.path]
        path._ticks = motion.ticks


def _move_to(vector: Vector, x: float, y: float) -> None:
    if not (is_same_float(vector.x, x) and is_same_float(vector.y, y)):
        vector.x, vector.y = x, y
        if not vector._polled:
            vector._changed()


def _show(contacts: ContactFlags, touch: i64) -> None:
    show_touch(contacts, touch)
    if touch >= OPPOSITE:
        for side, way in SIDES.items():
            if touch & OPPOSITE << i64(way):
                setattr(contacts, side, not getattr(contacts, side))


def whole_items(entity: EntityState, motion: Motion) -> list[Any]:
    """Return a `Node` or a `Handle` for every component, with the numbers of its motion back in."""
    layout, items = entity.layout, entity.items.copy()
    if layout.position >= 0:
        items[layout.position] = Node(POSITION, [motion.x, motion.y], NO_HANDLES)
    if layout.velocity >= 0:
        items[layout.velocity] = Node(VELOCITY, [motion.vx, motion.vy], NO_HANDLES)
    if layout.contacts >= 0:
        if int(motion.touch) not in _CONTACTS:
            contacts = Contacts()
            _show(contacts, motion.touch)
            _CONTACTS[int(motion.touch)] = Freezer().read(contacts, form_of(Contacts), NO_NODE, 0)
        items[layout.contacts] = _CONTACTS[int(motion.touch)]
    if layout.path >= 0:
        still: Node = items[layout.path]
        schema = form_of(PathFollow).schema([*still.schema.names, "_ticks"])
        items[layout.path] = Node(schema, [*still.items, motion.ticks], still.children)
    if entity.clock is not None:
        items[layout.animation] = with_own_clock(entity)
    return items


def with_own_clock(entity: EntityState) -> Node:
    """Return an entity's `Animation` as it would be if it were the entity's alone."""
    shared: Node = entity.items[entity.layout.animation]
    items = shared.items.copy()
    items[shared.schema.names.index("_clock")] = Freezer().handle_of(entity.clock, 0)
    return Node(shared.schema, items, shared.children)
