"""The part of a world that asks what is where, and puts things elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .._engine.collision import queries
from .._engine.collision.box import DOWN, LEFT, RIGHT, UP
from .._engine.moving import Mover
from .._engine.simulation import Simulation
from ..components import _checks
from ..components.bodies import Body
from ..components.motion import AABB, Position
from ._entities import Entities, classes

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


class Places:
    def __init__(self, simulation: Simulation, entities: Entities) -> None:
        self._simulation, self._entities = simulation, entities

    def teleport(self, entity: int, x: float, y: float, riders: bool) -> None:
        position = self._entities.get(entity, Position)
        x = _checks.coordinate(f"entity {entity}: x", x)
        y = _checks.coordinate(f"entity {entity}: y", y)
        self._entities.sync()
        box = self._simulation.space.box_of(int(entity))
        if box is None:
            position.x, position.y = x, y
            self._simulation.space.announce_teleport(int(entity))
        elif riders:
            self._simulation.catch_up()
            self._simulation.placing.put_stack(box, x, y)
        else:
            self._simulation.placing.teleport(box, x, y)

    def resize(self, entity: int, width: float, height: float) -> bool:
        size = self._entities.get(entity, AABB)
        self._entities.get(entity, Body)
        width = _checks.whole(f"entity {entity}: width", width, 1)
        height = _checks.whole(f"entity {entity}: height", height, 1)
        self._entities.sync()
        self._simulation.catch_up()
        box = self._simulation.space.bodies.get(int(entity))
        if box is None or not self._simulation.placing.resize(box, width, height, True):
            return False
        size.width, size.height = float(width), float(height)
        return True

    def drop_through(self, entity: int) -> None:
        self._entities.get(entity, Body)
        self._entities.sync()
        box = self._simulation.space.bodies.get(int(entity))
        if box is not None:
            box.wake()
            box.dropping = True

    def wanted(self, mask: Any, having: Any, ignore: Any = ()) -> queries.Wanted:
        """Get ready for a query."""
        self._entities.sync()
        return queries.Wanted(mask, () if having == () else classes("having", having), ignore)

    def raycast(
        self, start: Sequence[float], end: Sequence[float], wanted: queries.Wanted, tiles: bool
    ) -> Hit | None:
        space = self._simulation.space
        found = queries.first_hit(space, queries.ray_between(space, start, end), wanted, bool(tiles))
        return None if found is None else _hit(found)

    def raycast_all(
        self, start: Sequence[float], end: Sequence[float], wanted: queries.Wanted, tiles: bool
    ) -> list[Hit]:
        ray = queries.ray_between(self._simulation.space, start, end)
        return [_hit(found) for found in queries.every_hit(self._simulation.space, ray, wanted, bool(tiles))]

    def sweep(self, entity: int, dx: float, dy: float) -> Hit | None:
        found = queries.sweep(self._simulation.space, self._boxed(entity), dx, dy)
        return None if found is None else _hit(found)

    def touching(self, entity: int, side: str | None) -> list[Hit]:
        if side is not None and side not in SIDES:
            raise ValueError(f'side must be "left", "right", "top" or "bottom", got {side!r}')
        entity = self._boxed(entity)
        ways = SIDES.values() if side is None else [SIDES[side]]
        return [
            _hit(found) for way in ways for found in queries.touching(self._simulation.space, entity, way)
        ]

    def slope_under(self, entity: int) -> float | None:
        flipped = self._entities.has(entity, Body) and self._entities.get(entity, Body).upside_down
        for hit in self.touching(entity, "top" if flipped else "bottom"):
            x, y = hit.true_normal
            return x / y + 0.0
        return None

    def move(self, entity: int, dx: float, dy: float, mid_tick: bool) -> list[Hit]:
        self._entities.get(entity, Body)
        position = self._entities.get(entity, Position)
        for axis, distance in ("x", dx), ("y", dy):
            distance = _checks.coordinate(f"entity {entity}: d{axis}", distance)
            _checks.coordinate(
                f"entity {entity}: Position.{axis} + d{axis}", getattr(position, axis) + distance
            )
        self._entities.sync()
        self._simulation.catch_up()
        box = self._simulation.space.bodies.get(int(entity))
        mover: Mover = self._simulation.space.part(Mover)
        return (
            [] if box is None else [_hit(found) for found in mover.move(box, float(dx), float(dy), mid_tick)]
        )

    def _boxed(self, entity: int) -> int:
        components = self._entities.components(entity)
        if Position not in components or AABB not in components:
            self._entities.get(entity, AABB if Position in components else Position)
        self._entities.sync()
        return int(entity)


def _hit(fields: tuple[Any, ...]) -> Hit:
    hit: Any = _HitDraft()
    hit.x, hit.y, hit.distance, hit.normal, hit.entity, hit.cell, hit.true_normal = fields
    hit.__class__ = Hit
    return hit  # type: ignore[no-any-return]
