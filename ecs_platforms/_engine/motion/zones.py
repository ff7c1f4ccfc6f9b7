"""Finding the bodies that are in zones as a tick begins, and acting on them for that tick."""

import math
from typing import ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._numbers import floored
from ...components.bodies import Zone
from ...components.motion import AABB, Position, Vector
from ..collision.box import WEIGHTLESS, Box
from ..collision.box_parts import Medium
from ..collision.contacts import update_contacts
from ..collision.space import Space
from ..collision.spatial_hash import pixel
from ..core.checks import check_named, check_position, check_size
from ..core.roster import Record, Roster
from ..core.stage import Components, Feature, Kinds, Stage

STILL: Final = 0.01  # px/s below which drag stops a body, rather than slowing it for ever
SHALLOWS: Final = 6.0  # px under a surface, within which what floats settles instead of bobbing


@final
class Region(Record):
    def __init__(self, entity: i64, components: Components) -> None:
        self.entity = entity
        self.zone: Final[Zone] = components[Zone]
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB] = components[AABB]
        self.mask: i64 = 0
        self.written = True

    def notice(self) -> None:
        self.written = True

    def holds(self, x: float, y: float) -> bool:
        return 0.0 <= x - self.position.x < self.size.width and 0.0 <= y - self.position.y < self.size.height

    def share_of(self, x: float, y: float) -> float:
        """Return how much of a point is inside: half on an edge, so that no side differs from another."""
        return _share(x - self.position.x, self.size.width) * _share(y - self.position.y, self.size.height)


@final
class Zones(Stage):
    """Gives each body that is in a zone its `Medium`."""

    feature: ClassVar[Feature | None] = Feature(components=(Zone,), needs={Zone: (Position, AABB)})
    # It is never dormant: a save may hold bodies that are still weightless from a zone that has gone.
    binds: ClassVar[Kinds] = (Zone,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.regions: Final[Roster[Region]] = Roster()
        self.occupants: Final[list[Box]] = []
        self._weightless: list[Box] = []

    def bind(self, entity: int, components: Components) -> None:
        if Zone in components:
            region = Region(entity, components)
            self.regions.put(region)
            self.space.changes.subscribe(entity, region)
        else:
            self.regions.drop(entity)

    def check(self) -> None:
        for region in self.regions.items:
            if region.written:
                check_position(region.entity, region.position)
                check_size(region.entity, region.size)
                check_named(region.entity, region.zone)
                region.mask, region.written = _checks.bits("mask", region.zone.mask), False

    def run(self) -> None:
        if len(self.occupants) > 0:
            for body in self.occupants:
                body.move.medium, body.own_gravity = None, math.nan
            self.occupants.clear()
        for region in self.regions.items:
            left, top = pixel(region.position.x) - 2, pixel(region.position.y) - 2
            right, bottom = left + pixel(region.size.width) + 4, top + pixel(region.size.height) + 4
            for body in self.space.broad.bodies_in(left, top, right, bottom):
                if body.layer & region.mask != 0 and body.entity != region.entity:
                    self._immerse(body, region)
        if len(self.occupants) + len(self._weightless) > 0 and self.space.old_rules is None:
            self._weigh()

    def restored(self) -> None:
        self._weightless = [body for body in self.space.agenda.bodies.ordered() if body.touch & WEIGHTLESS]

    def _weigh(self) -> None:
        """Mark those that have no weight here, and so ride nothing."""
        changed = False
        for body in self._weightless + self.occupants:
            medium = body.move.medium
            weightless = medium is not None and medium.gravity_scale == 0.0
            if weightless != (body.touch & WEIGHTLESS != 0) and not body.gone:
                body.mark_stale()
                body.touch, changed = body.touch ^ WEIGHTLESS, True
        self._weightless = [body for body in self.occupants if body.touch & WEIGHTLESS]
        if changed:
            update_contacts(self.space)

    def above(self, body: Box, depth: float) -> Medium:
        """Return what a body would be in, a pixel past the surface that is `depth` above it."""
        medium, (x, y) = Medium(), _center(body)
        for region in self.regions.items:
            acts = body.layer & region.mask != 0 and body.entity != region.entity
            if acts and region.holds(x, y - (depth + 1.0) * body.sign):
                _add(medium, region.zone)
        return medium

    def _immerse(self, body: Box, region: Region) -> None:
        zone, (x, y) = region.zone, _center(body)
        if body.top_down:
            self._cover(body, zone, region.share_of(x, body.synced_y + float(body.height) / 2.0))
            return
        inside = region.holds(x, y)
        submerged = bool(zone.swim) and region.holds(x, y - float(body.height) / 2.0 * body.sign)
        if not (inside or submerged):
            return
        medium = self._medium_of(body)
        medium.submerged = medium.submerged or submerged
        if inside:
            _add(medium, zone)
            top = region.position.y + (region.size.height if body.upside_down else 0.0)
            depth = floored((y - top) * body.sign)
            if depth < min(medium.depth, SHALLOWS + float(body.height)) and self.space.old_rules is None:
                medium.depth = depth
                medium.air_above = body.steered and not self.above(body, depth).swim

    def _cover(self, body: Box, zone: Zone, share: float) -> None:
        if share > 0.0:
            medium = self._medium_of(body)
            medium.drag += zone.drag * share
            medium.push_x += zone.push_x * share
            medium.push_y += zone.push_y * share
            medium.swim = medium.swim or bool(zone.swim)

    def _medium_of(self, body: Box) -> Medium:
        medium = body.move.medium
        if medium is None:
            medium = body.move.medium = Medium()
            self.occupants.append(body)
        return medium


@final
class Forces(Stage):
    """Applies each medium's gravity, push and drag."""

    concerns: ClassVar[Kinds] = (Zone,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.zones: Final[Zones] = space.part(Zones)

    def run(self) -> None:
        rate = self.space.tick_rate
        for body in self.zones.occupants:
            medium = body.move.medium
            if medium is not None and not (body.gone or body.is_trapped() or self.space.waits(body.entity)):
                body.wake()
                body.active = True
                gravity = self.space.gravity if math.isnan(body.own_gravity) else body.own_gravity
                body.own_gravity = gravity * medium.gravity_scale
                body.velocity.x = _driven(body.velocity.x, medium.push_x / rate, medium.drag / rate)
                if not (medium.depth < SHALLOWS and self._settles(body, medium, gravity)):
                    body.velocity.y = _driven(body.velocity.y, medium.push_y / rate, medium.drag / rate)

    def _settles(self, body: Box, medium: Medium, gravity: float) -> bool:
        """Ease a slow body to the top of a zone that lifts it, or it would cross that edge for ever."""
        lift, speed, rate = -_pull(body, medium, gravity), body.fall_speed(), self.space.tick_rate
        if speed * speed >= 2.0 * lift * SHALLOWS:
            return False
        if _pull(body, self.zones.above(body, medium.depth), gravity or self.space.gravity) <= 0.0:
            return False  # it goes on rising there
        stiffness = min(lift / SHALLOWS, rate * rate)  # of a critically damped spring
        drag = max(medium.drag, 2.0 * math.sqrt(stiffness))
        speed = _driven(speed, -stiffness * medium.depth / rate, drag / rate)
        body.velocity.y, body.own_gravity = speed * body.sign + 0.0, 0.0
        return True


def _share(offset: float, size: float) -> float:
    return 1.0 if 0.0 < offset < size else 0.5 if offset in (0.0, size) else 0.0


def _center(body: Box) -> tuple[float, float]:
    """A hair toward the feet, so that on a seam a body is in one zone, and its mirror image in the other."""
    y = body.synced_y + float(body.height) / 2.0
    return body.synced_x + float(body.width) / 2.0, y + body.sign / 1024.0


def _add(medium: Medium, zone: Zone) -> None:
    medium.gravity_scale *= zone.gravity_scale
    medium.drag += zone.drag
    medium.push_x += zone.push_x
    medium.push_y += zone.push_y
    medium.swim = medium.swim or bool(zone.swim)


def _pull(body: Box, medium: Medium, gravity: float) -> float:
    """Return a body's acceleration toward its feet."""
    return gravity * medium.gravity_scale * body.body.gravity_scale + medium.push_y * body.sign


def _driven(speed: float, gain: float, drag: float) -> float:
    if drag > 0.0 and gain == 0.0 and abs(speed) < STILL:
        return 0.0
    return (speed + gain) / (1.0 + drag)
