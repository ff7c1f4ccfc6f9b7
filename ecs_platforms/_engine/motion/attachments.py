"""Who is attached to whom, and the points of a tick at which each is put where its parent says."""

import contextlib
from typing import ClassVar, Final, final

from mypy_extensions import i64

from ...components._notices import is_shared
from ...components._numbers import PI, cosine, nearest, rounded, sign_of, sine
from ...components.bodies import Body, WallFollow
from ...components.characters import Character
from ...components.flocks import Boid
from ...components.items import Rigid
from ...components.motion import AABB, Attach, Position, Vector
from ...components.paths import PathFollow
from ...components.sprites import Sprite
from ...components.walking import Facing, Walk
from ..collision.box import Box, collide, intersect
from ..collision.placing import Placing
from ..collision.reporting import finish_moves
from ..collision.space import Space
from ..collision.syncing import BoxSync
from ..core.checks import check_named, named
from ..core.roster import Record, Roster, Watchlist, sort_by_id
from ..core.stage import NO_COMPONENTS, Components, Feature, Kinds, Stage
from .carrying import Carrying
from .crushing import Crushing
from .halting import Halting
from .platforms import planned_moves

FAR_OUT: Final = 1e15  # px beyond which a place is a bad value, and cannot be rounded
ANGLES: Final = [225.0, 270.0, 315.0, 180.0, 0.0, 0.0, 135.0, 90.0, 45.0]  # of each `Facing`, row by row


@final
class Attachment(Record):
    """One attachment, with what it needs of its parent."""

    def __init__(self, entity: i64, components: Components, box: Box | None, tree: "Hierarchy") -> None:
        self.entity = entity
        self.attach: Final[Attach] = components[Attach]
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB | None] = components.get(AABB)
        self.platform: Final = box
        self.tree: Final = tree
        self.unread = False  # its `Attach` may name another parent
        self.resolved = True  # else it has yet to find its parent's parts, and its root
        self.parent: int = 0  # under which it is filed
        self.root: int = 0  # the end of its chain of parents
        self.mirror = False
        self.turn = False
        self.anchor: Vector = self.position
        self.parent_size: AABB | None = None
        self.parent_box: Box | None = None
        self.character: Character | None = None
        self.facing: Facing | None = None
        self.parent_attach: Attach | None = None
        self.rigid: Rigid | None = None
        self.sprite: Sprite | None = None

    def notice(self) -> None:
        self.tree.written.wake(self)
        if not self.unread:
            self.unread = True
            self.tree.unread.append(self)

    def find(self, parent: Components, box: Box | None) -> None:
        self.anchor, self.parent_size, self.parent_box = parent[Position], parent.get(AABB), box
        self.character, self.facing = parent.get(Character), parent.get(Facing)
        self.parent_attach, self.rigid, self.sprite = (
            parent.get(Attach),
            parent.get(Rigid),
            parent.get(Sprite),
        )

    def wanted_side(self) -> tuple[int, bool]:
        """Return the `facing` that its parent calls for, and whether that is upside down."""
        facing, upside_down = 1, False
        if not self.mirror:
            return facing, upside_down
        if self.character is not None:
            facing = -1 if self.character.facing < 0 else 1
        elif self.facing is not None:
            facing = self.attach.facing if self.facing.x == 0 else -1 if self.facing.x < 0 else 1
        elif self.parent_attach is not None:
            facing, upside_down = self.parent_attach.facing, self.parent_attach._upside_down
        return facing, upside_down or (self.parent_box is not None and self.parent_box.upside_down)

    def turns(self) -> bool:
        """Whether it is due to change sides, or to swing round."""
        facing, upside_down = self.wanted_side()
        same_side = facing == self.attach.facing and upside_down == self.attach._upside_down
        return not same_side or self.wanted_angle() != self.attach.angle

    def wanted_angle(self) -> float:
        if not self.turn:
            return 0.0
        if self.rigid is not None:
            return _within_a_turn(self.rigid.angle)
        facing = self.facing
        if facing is not None:
            across, down = sign_of(facing.x), sign_of(facing.y)
            return self.attach.angle if across == down == 0 else ANGLES[3 * down + across + 4]
        angle = 0.0 if self.sprite is None else self.sprite.angle
        if self.parent_attach is not None:
            angle += self.parent_attach.angle
        turned = angle == 0.0 and self.character is not None and self.character.facing < 0
        return 180.0 if turned else _within_a_turn(angle)

    def take_turn(self) -> None:
        attach, size, angle = self.attach, self.size, self.wanted_angle()
        if size is not None and _is_upright(angle) != _is_upright(attach.angle):
            size.width, size.height = size.height, size.width
        attach.angle = angle
        attach.facing, attach._upside_down = self.wanted_side()

    def place(self) -> tuple[float, float]:
        """Return where it belongs. A platform belongs on a whole pixel."""
        attach, size, whole = self.attach, self.size, self.parent_size
        x, y = attach.x, attach.y
        if attach.facing < 0:
            x = (0.0 if whole is None else whole.width) - (0.0 if size is None else size.width) - x
        if attach._upside_down:
            y = (0.0 if whole is None else whole.height) - (0.0 if size is None else size.height) - y
        if attach.angle != 0.0:
            x, y = self._swung(attach.angle)
        x, y = self.anchor.x + x, self.anchor.y + y
        if self.platform is None or not abs(x) + abs(y) < FAR_OUT:
            return x, y
        return float(nearest(x)), float(nearest(y))

    def _swung(self, angle: float) -> tuple[float, float]:
        """Return its offset once its center has swung round its parent's."""
        width, height = _half_of(self.size, False)
        own_x, own_y = _half_of(self.size, _is_upright(angle))  # as they were before it turned
        pivot_x, pivot_y = _half_of(self.parent_size, False)
        was_x, was_y = _half_of(
            self.parent_size, self.parent_attach is not None and _is_upright(self.parent_attach.angle)
        )
        x, y = self.attach.x + own_x - was_x, self.attach.y + own_y - was_y
        cos, sin = cosine(angle * PI / 180.0), sine(angle * PI / 180.0)
        if angle % 90.0 == 0.0:
            cos, sin = rounded(cos), rounded(sin)
        return pivot_x + x * cos - y * sin - width, pivot_y + x * sin + y * cos - height


def _fit_to_turn(attach: Attach, components: Components, before: Components) -> None:
    """A new `Attach` is turned as the old one was, and a new `AABB` is given as if it were not turned."""
    old: Attach | None = before.get(Attach)
    angle = 0.0 if old is None else old.angle
    if old is not attach and attach.angle != angle:
        attach.angle = angle
    size: AABB | None = components.get(AABB)
    if attach.turn and size is not None and (is_shared(size) or before.get(AABB) is not size):
        x, y = _half_of(size, before.get(AABB) is not size and _is_upright(attach.angle))
        components[AABB] = AABB(2.0 * x, 2.0 * y)  # its own, since turning writes it


def _half_of(size: AABB | None, swapped: bool) -> tuple[float, float]:
    if size is None:
        return 0.0, 0.0
    return (size.height / 2.0, size.width / 2.0) if swapped else (size.width / 2.0, size.height / 2.0)


def _is_upright(angle: float) -> bool:
    """Whether a box that is turned so far has its width and height swapped."""
    return 45.0 < angle % 180.0 < 135.0


def _within_a_turn(angle: float) -> float:
    return angle % 360.0 if abs(angle) < FAR_OUT else 0.0


@final
class Hierarchy(Stage):
    """The tree of parents and children, and putting each child in its place."""

    concerns: ClassVar[Kinds] = (Attach,)
    binds: ClassVar[Kinds] = (Position,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.placing: Final[Placing] = space.part(Placing)
        self.links: Final[Roster[Attachment]] = Roster()
        self.platforms: i64 = 0  # how many of the links are platforms
        self.unread: list[Attachment] = []  # those whose `Attach` may name another parent
        self._unresolved: list[Attachment] = []  # those that are yet to find their parents' parts
        self._children: Final[dict[int, dict[int, Attachment]]] = {}
        self.written: Final[Watchlist[Attachment]] = Watchlist()  # those whose values are yet to be checked
        self._order: list[Attachment] | None = []  # parents first; None once that is to be worked out anew
        self._jumping = False
        self._dirty = False  # since they last followed, one has come, gone, jumped or got another parent

    def has_links(self) -> bool:
        return len(self.links.items) > 0

    def admit(self, entity: int, components: Components) -> None:
        if Position not in components and entity in self._children:
            raise ValueError(named(entity, "others are attached to it, so it needs its Position"))
        link = self.links.get(entity)
        if Attach in components:
            attach: Attach = components[Attach]
            check_named(entity, attach)
            self._check_parent(entity, int(attach.parent))
            if self.space.entities[attach.parent][Position] is components[Position]:
                raise ValueError(named(entity, "it shares its parent's Position; give it its own"))
            if attach.turn and (link is None or link.attach is not attach):
                self._check_heading(entity, self.space.entities[attach.parent])
            _fit_to_turn(attach, components, self.space.entities.get(entity, NO_COMPONENTS))
        elif link is not None and _is_upright(link.attach.angle) and AABB in components:
            size: AABB = components[AABB]
            if size is link.size:  # it lies as it was given again
                components[AABB] = AABB(size.height, size.width)

    def _check_heading(self, entity: int, parent: Components) -> None:
        if self.space.top_down and Character in parent and Facing not in parent:
            raise ValueError(
                named(entity, "it can turn up or down with a Character only if that has a Facing()")
            )

    def _check_parent(self, entity: int, parent: int) -> None:
        entities, chain = self.space.entities, [entity, parent]
        # Only an entity that has children can close a cycle, so building a long chain stays linear.
        while entity in self._children and chain[-1] != entity and len(chain) <= len(entities) + 1:
            above = entities.get(chain[-1], NO_COMPONENTS).get(Attach)
            if above is None:
                break
            chain.append(above.parent)
        if chain[-1] == entity:
            shown = " -> ".join([str(one) for one in chain[:12]])
            raise ValueError(named(entity, f"Attach.parent makes a cycle: {shown}"))
        if Position not in entities.get(parent, NO_COMPONENTS):
            fault = "has no Position" if parent in entities else "does not exist"
            raise ValueError(named(entity, f"Attach.parent is {parent}, which {fault}"))

    def bind(self, entity: int, components: Components) -> None:
        self._drop(entity)
        platform = self.space.platforms.get(entity)
        if Attach not in components:
            self._join_group(platform, entity)
        else:
            link = Attachment(entity, components, platform, self)
            self.links.put(link)
            self.platforms += i64(platform is not None)
            self._file(link)
            self.space.changes.subscribe(entity, link)

    def _drop(self, entity: int) -> None:
        link = self.links.drop(entity)
        if link is not None:
            self._unfile(link)
            self.written.drop(link)
            self.platforms -= i64(link.platform is not None)
            if len(self._unresolved) + len(self.unread) > 4 * len(self.links.items) + 64:
                self.unread = [one for one in self.unread if not one.gone]  # or they pile up between ticks
                self._unresolved = [one for one in self._unresolved if not one.gone]
        if entity in self._children:
            self._unresolve(self._children_of(entity))

    def _unresolve(self, links: list[Attachment]) -> None:
        """Have these find their parents anew, and so all that hang from them."""
        self._order, self._dirty = None, True
        for link in links:  # grows as it goes
            if link.resolved:
                link.resolved = False
                self._unresolved.append(link)
                links += self._children_of(int(link.entity))

    def place_new(self, entity: int) -> None:
        """Put an entity that users' code has just attached in its place, as by a teleport."""
        link = self.links.get(entity)
        if link is not None:
            self._jump(link)
            self.teleported(entity)
            if link.platform is not None:  # a query may come before the next tick
                self._join_group(link.platform, self._root_of(link))

    def _file(self, link: Attachment) -> None:
        parent = link.attach.parent
        link.parent = 0  # which nobody is, until the next tick reports the bad value
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            link.parent = int(parent)
        link.mirror, link.turn = bool(link.attach.mirror), bool(link.attach.turn)
        self._children.setdefault(link.parent, {})[int(link.entity)] = link
        self._unresolve([link])

    def _unfile(self, link: Attachment) -> None:
        siblings = self._children[link.parent]
        del siblings[int(link.entity)]
        if len(siblings) == 0:
            del self._children[link.parent]
        self._order, self._dirty = None, True

    def _read(self) -> None:
        """File anew those whose parent was written."""
        for link in self.unread:
            link.mirror, link.turn, link.unread = bool(link.attach.mirror), bool(link.attach.turn), False
            if not link.gone and link.attach.parent != link.parent:
                self._unfile(link)
                self._file(link)
        self.unread.clear()

    def dependents(self, entity: int) -> list[int]:
        """Return the entities that must go if this one does, the last in each chain first."""
        if not self.has_links():
            return []
        self.space.changes.deliver()
        self._read()
        return [int(link.entity) for link in reversed(self._descendants(entity)) if link.entity != entity]

    def _descendants(self, entity: int) -> list[Attachment]:
        found = self._children_of(entity)
        for link in found:  # grows as it goes
            if link.entity != entity:  # or a cycle that a user has just written would never end
                found += self._children_of(int(link.entity))
        return found

    def _children_of(self, entity: int) -> list[Attachment]:
        children = self._children.get(entity)
        return [] if children is None else [children[one] for one in sorted(children)]

    def teleported(self, entity: int) -> None:
        if not self._jumping and entity in self._children:
            for link in self._descendants(entity):
                self._jump(link)

    def _jump(self, link: Attachment) -> None:
        parent = self.space.entities.get(link.parent, NO_COMPONENTS)
        if Position not in parent or link.attach.parent != link.parent:
            return  # a restore is under way, or a write is yet to be read
        link.find(parent, self.space.box_of(link.parent))
        if link.turns():
            link.take_turn()
        if not abs(link.anchor.x + link.attach.x) + abs(link.anchor.y + link.attach.y) < FAR_OUT:
            return  # the next tick reports it
        x, y = link.place()
        self._jumping = self._dirty = True
        try:
            self.placing.put_entity(link.entity, link.platform, link.position, x, y)
        finally:
            self._jumping = False

    def catch_up(self) -> None:
        written = self.written.ordered()
        if len(written) + len(self._unresolved) == 0:
            return
        self._read()
        for link in written:
            check_named(link.entity, link.attach)
        self._resolve()
        self.written.rest()

    def restored(self) -> None:
        if self.has_links():  # queries go by group, and may come before the next tick
            with contextlib.suppress(ValueError):  # which reports it
                self._read()
                self._resolve()

    def _resolve(self) -> None:
        """Have those that must find their parents, or raise if one has none or is its own ancestor."""
        waiting = [link for link in self._unresolved if not (link.gone or link.resolved)]
        sort_by_id(waiting)
        ready = [link for link in waiting if self._hangs_from_resolved(link)]
        for link in ready:  # grows as it goes
            parent = self.space.entities.get(link.parent, NO_COMPONENTS)
            if Position not in parent:
                self._check_parent(int(link.entity), link.parent)
            link.find(parent, self.space.box_of(link.parent))
            self._join_group(link.platform, self._root_of(link))
            link.resolved = True
            if int(link.entity) in self._children:
                ready += self._children_of(int(link.entity))
        for link in waiting:
            if not link.resolved:
                self._check_parent(int(link.entity), link.parent)
        self._unresolved = []

    def _hangs_from_resolved(self, link: Attachment) -> bool:
        above = self.links.get(link.parent)
        return above is None or above.resolved

    def ordered(self) -> list[Attachment]:
        """Return all, parents first."""
        if self._order is not None:
            return self._order
        self._resolve()
        order = [link for link in self.links.items if link.parent == link.root]
        for link in order:  # grows as it goes
            if int(link.entity) in self._children:
                order += self._children_of(int(link.entity))
        self._order = order
        return order

    def _root_of(self, link: Attachment) -> int:
        """Its parent's must be known. Platforms do not block each other, so those have no group."""
        above = self.links.get(link.parent)
        link.root = link.parent if above is None else above.root
        return link.root if self.space.platforms.get(link.root) is None else int(link.entity)

    def _join_group(self, platform: Box | None, group: int) -> None:
        if platform is not None and platform.collision_group != group:
            platform.collision_group = group
            platform.mark_all_stale()
            self._unsettle_all_in(platform)
            self.space.disturbed = True

    def _unsettle_all_in(self, box: Box) -> bool:
        found = False
        for body in box.near:
            inside = body.is_body and not box.one_way and intersect(body, box)
            if inside and collide(body, box) and not body.is_trapped():
                self.placing.unsettle(body)
                found = True
        return found

    def follow(self, platforms: bool) -> None:
        """Move each to its place. A platform is only aimed there, and only with `platforms`."""
        for link in self.ordered():
            if link.turns():  # a change of sides sweeps nothing
                self._jump(link)
                self.teleported(int(link.entity))
            elif link.platform is None or platforms:
                x, y = link.place()
                position = link.position
                if position.x != x or position.y != y:
                    position.x, position.y = x, y
                    if link.platform is not None:
                        link.platform.wake()
        self._dirty = False

    def unstick_parents(self) -> None:
        """A body rises into the load on its attachment, which may then slip off instead of being lifted."""
        for link in self.ordered():
            parent = None if link.platform is None else self.space.bodies.get(link.root)
            if parent is not None and not parent.is_trapped() and self._unsettle_all_in(parent):
                self.placing.settle()

    def is_late(self) -> bool:
        if not self.has_links():
            return False
        self._read()
        if self._dirty:
            return True
        return any((link.mirror or link.turn) and link.turns() for link in self.ordered()) or self.is_behind(
            False
        )

    def is_behind(self, only_platforms: bool) -> bool:
        for link in self.ordered():
            if link.platform is not None or not only_platforms:
                x, y = link.place()
                if x != link.position.x or y != link.position.y:
                    return True
        return False


@final
class AimingAttachments(Stage):
    """Before the carry: an attached platform moves together with the platform that it is attached to."""

    feature: ClassVar[Feature | None] = Feature(
        components=(Attach,),
        brings={Attach: (Position,)},
        excludes={Attach: (Body, PathFollow, Walk, Boid, Rigid, WallFollow)},
        tags=(Attach,),
        drivers=(Attach,),
    )
    concerns: ClassVar[Kinds] = (Attach,)

    def __init__(self, space: Space) -> None:
        self.hierarchy: Final[Hierarchy] = space.part(Hierarchy)

    def run(self) -> None:
        if self.hierarchy.platforms > 0:
            self.hierarchy.follow(True)


@final
class Attachments(Stage):
    """Before the sensors look: each is where its parent has got to."""

    concerns: ClassVar[Kinds] = (Attach,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.hierarchy: Final[Hierarchy] = space.part(Hierarchy)
        self.box_sync: Final[BoxSync] = space.part(BoxSync)
        self.carrying: Final[Carrying] = space.part(Carrying)
        self.halting: Final[Halting] = space.part(Halting)
        self.crushing: Final[Crushing] = space.part(Crushing)

    def run(self) -> None:
        self.catch_up_with_parents(False)

    def catch_up_with_parents(self, after_items: bool) -> None:
        hierarchy = self.hierarchy
        if not hierarchy.has_links():
            return
        hierarchy.follow(False)
        if hierarchy.platforms == 0:
            return
        if self.space.disturbed:  # a platform has changed sides, perhaps into a body
            self.box_sync.settle()
            hierarchy.follow(False)
        if hierarchy.is_behind(True):  # their parents are bodies or items, or have halted
            hierarchy.follow(True)
            if after_items:
                self.carrying.move_late()
            else:
                self.carrying.dispatch(planned_moves(self.space, True))
            self.halting.run()
            self.crushing.run()
            hierarchy.unstick_parents()
            finish_moves(self.space)
            hierarchy.follow(False)


@final
class LastAttachments(Stage):
    """At the end, for the parents that have respawned or tumbled since, or that a user's system has moved."""

    concerns: ClassVar[Kinds] = (Attach,)

    def __init__(self, space: Space) -> None:
        self.attachments: Final[Attachments] = space.part(Attachments)

    def run(self) -> None:
        self.attachments.catch_up_with_parents(True)
