"""The methods of `World` that ask what is where, and put things elsewhere."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._engine.collision import queries
from .._engine.collision.box import DOWN, LEFT, RIGHT, UP
from .._engine.entities import classes
from .._engine.moving import Mover
from ..components import _checks
from ..components._numbers import length
from ..components._types import Classes, Pair
from ..components.bodies import Body
from ..components.motion import AABB, Position
from ._internals import Internals

SIDES = {"left": LEFT, "right": RIGHT, "top": UP, "bottom": DOWN}


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a ray, or a box's top-left, met an `entity` or else a `cell`.

    `normal` is that of the pixel's face, and `true_normal` that of the slope which the pixels stand for.
    """

    x: float
    y: float
    distance: float
    normal: tuple[float, float]
    entity: int | None
    cell: tuple[int, int] | None
    true_normal: tuple[float, float] = field(default=(0.0, 0.0), kw_only=True, compare=False)


class _HitDraft:
    """Is filled in, and then made a `Hit`: a frozen class's own constructor takes as long as the ray."""

    __slots__ = Hit.__slots__


class PlaceMethods:
    _parts: Internals

    def teleport(self, entity: int, x: float, y: float, *, riders: bool = False) -> None:
        """Put an entity somewhere without sweeping, carrying or pushing. `riders` takes its stack too."""
        entities, simulation = self._parts.entities, self._parts.simulation
        position = entities.get(entity, Position)
        x = _checks.coordinate(f"entity {entity}: x", x)
        y = _checks.coordinate(f"entity {entity}: y", y)
        entities.sync()
        box = simulation.space.box_of(int(entity))
        if box is None:
            position.x, position.y = x, y
            simulation.space.announce_teleport(int(entity))
        elif riders:
            simulation.catch_up()
            simulation.placing.put_stack(box, x, y)
        else:
            simulation.placing.teleport(box, x, y)

    def resize(self, entity: int, width: float, height: float) -> bool:
        """Resize a body about its feet. Where it has no room for that, change nothing and return False."""
        _require(self._parts, entity, AABB, Body)
        width = _checks.whole(f"entity {entity}: width", width, 1)
        height = _checks.whole(f"entity {entity}: height", height, 1)
        simulation = self._parts.simulation
        simulation.catch_up()
        box = simulation.space.bodies.get(int(entity))
        if box is None or not simulation.placing.resize(box, width, height, True):
            return False
        box.size.width, box.size.height = float(width), float(height)
        return True

    def drop_through(self, entity: int) -> None:
        """Let one body fall through the one-way floor that it stands on, at the coming tick."""
        _require(self._parts, entity, Body)
        box = self._parts.space.bodies.get(int(entity))
        if box is not None:
            box.wake()
            box.dropping = True

    def move(self, entity: int, dx: float, dy: float) -> list[Hit]:
        """Move a body now, sliding along what it meets, and return a `Hit` for each axis that was stopped.

        It shoves and carries as in a tick, and its `Velocity` is left alone.
        """
        _require(self._parts, entity, Body)
        simulation, space = self._parts.simulation, self._parts.simulation.space
        position = space.entities[entity][Position]
        for axis, start, distance in ("x", position.x, dx), ("y", position.y, dy):
            distance = _checks.coordinate(f"entity {entity}: d{axis}", distance)
            _checks.coordinate(f"entity {entity}: Position.{axis} + d{axis}", start + distance)
        simulation.catch_up()
        box = space.bodies.get(int(entity))
        mover: Mover = space.part(Mover)
        hits = [] if box is None else mover.move(box, float(dx), float(dy), self._parts.ticker.mid_tick)
        return [_hit(found) for found in hits]

    def center(self, entity: int) -> tuple[float, float]:
        """Return the middle of an entity's `AABB`, or its `Position` if it has none."""
        place, size = (
            self._parts.entities.get(entity, Position),
            self._parts.entities.components(entity).get(AABB),
        )
        return (place.x, place.y) if size is None else (place.x + size.width / 2, place.y + size.height / 2)

    def distance(self, start: int | Pair, end: int | Pair) -> float:
        """Return the px from one entity's center to another's. Either may be a point."""
        return length(*self._way(start, end))

    def direction(self, start: int | Pair, end: int | Pair) -> tuple[float, float]:
        """Return an (x, y) of length 1 from one center or point toward another; (0, 0) if they are one."""
        x, y = self._way(start, end)
        far = length(x, y)
        return (x / far, y / far) if far else (0.0, 0.0)

    def _way(self, *ends: Any) -> tuple[float, float]:
        (x0, y0), (x1, y1) = (
            _checks.point("a point", end) if end is None or hasattr(end, "__len__") else self.center(end)
            for end in ends
        )
        return x1 - x0, y1 - y0

    # Queries. A `mask` picks entities by their layers, and `having` by their components.

    def sweep(self, entity: int, dx: float, dy: float) -> Hit | None:
        """Return the first thing that a box would meet on a straight move, or None. Nothing changes.

        The hit's `x` and `y` are where its top-left would stop.
        """
        _require(self._parts, entity, Position, AABB)
        found = queries.sweep(self._parts.simulation.space, int(entity), dx, dy)
        return None if found is None else _hit(found)

    def touching(self, entity: int, side: str | None = None) -> list[Hit]:
        """Return what a box touches: all, or on its "left", "right", "top" or "bottom"."""
        if side is not None and side not in SIDES:
            raise ValueError(f'side must be "left", "right", "top" or "bottom", got {side!r}')
        _require(self._parts, entity, Position, AABB)
        space, ways = self._parts.simulation.space, SIDES.values() if side is None else [SIDES[side]]
        return [_hit(found) for way in ways for found in queries.touching(space, int(entity), way)]

    def slope_under(self, entity: int) -> float | None:
        """Return the px that the ground under a box rises for each px to the right, or None in the air."""
        body = self._parts.entities.components(entity).get(Body)
        for hit in self.touching(entity, "top" if body is not None and body.upside_down else "bottom"):
            x, y = hit.true_normal
            return x / y + 0.0
        return None

    def overlapping(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        mask: int | None = None,
        having: Classes = (),
    ) -> list[int]:
        """Return, in id order, the entities whose `AABB` overlaps a rectangle. Touching does not count."""
        wanted = _wanted(self._parts, mask, having)
        return queries.overlapping(self._parts.simulation.space, x, y, width, height, wanted)

    def at_point(self, x: float, y: float, *, mask: int | None = None, having: Classes = ()) -> list[int]:
        """Return, in id order, the entities whose `AABB` holds a point."""
        wanted = _wanted(self._parts, mask, having)
        return queries.at_point(self._parts.simulation.space, x, y, wanted)

    def in_circle(
        self, x: float, y: float, radius: float, *, mask: int | None = None, having: Classes = ()
    ) -> list[int]:
        """Return, in id order, those whose `AABB`, or else `Position`, is within `radius` of a point."""
        wanted = _wanted(self._parts, mask, having)
        return queries.in_circle(self._parts.simulation.space, x, y, radius, wanted)

    def nearest(
        self,
        x: float,
        y: float,
        *,
        within: float = math.inf,
        mask: int | None = None,
        having: Classes = (),
        ignore: Iterable[int] = (),
    ) -> int | None:
        """Return the entity whose `AABB`, or else `Position`, is nearest to a point, or None."""
        wanted = _wanted(self._parts, mask, having, ignore)
        return queries.nearest(self._parts.simulation.space, x, y, within, wanted)

    def raycast(
        self,
        start: Sequence[float],
        end: Sequence[float],
        *,
        mask: int = -1,
        ignore: Iterable[int] = (),
        having: Classes = (),
        tiles: bool = True,
    ) -> Hit | None:
        """Return the first tile, platform or body on the line between two points, or None.

        It passes a box that it starts inside, and meets one-way floors only from above. With `having`, it
        meets the boxes that have that component, solid or not, and no others.
        """
        wanted, space = _wanted(self._parts, mask, having, ignore), self._parts.simulation.space
        found = queries.first_hit(space, queries.ray_between(space, start, end), wanted, bool(tiles))
        return None if found is None else _hit(found)

    def raycast_all(
        self,
        start: Sequence[float],
        end: Sequence[float],
        *,
        mask: int = -1,
        ignore: Iterable[int] = (),
        having: Classes = (),
        tiles: bool = True,
    ) -> list[Hit]:
        """Do as `raycast` does, but return a `Hit` for every box and cell on the line, nearest first."""
        wanted, space = _wanted(self._parts, mask, having, ignore), self._parts.simulation.space
        hits = queries.every_hit(space, queries.ray_between(space, start, end), wanted, bool(tiles))
        return [_hit(found) for found in hits]


def _wanted(parts: Internals, mask: Any, having: Any, ignore: Any = ()) -> queries.QueryFilter:
    """Get ready for a query."""
    parts.entities.sync()
    return queries.QueryFilter(mask, () if having == () else classes("having", having), ignore)


def _require(parts: Internals, entity: int, *kinds: type) -> None:
    """Raise unless an entity has these components, and make sure that the engine knows of them."""
    components = parts.entities.components(entity)
    for kind in kinds:
        if kind not in components:
            parts.entities.get(entity, kind)
    parts.entities.sync()


def _hit(fields: tuple[Any, ...]) -> Hit:
    hit: Any = _HitDraft()
    hit.x, hit.y, hit.distance, hit.normal, hit.entity, hit.cell, hit.true_normal = fields
    hit.__class__ = Hit
    return hit  # type: ignore[no-any-return]
