"""The part of a world that asks what is where, and puts things elsewhere."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .._engine.collision.queries import cast_ray, find_overlapping
from .._engine.simulation import Simulation
from ..components import _checks
from ..components.bodies import Body
from ..components.motion import AABB, Position
from ._entities import Entities


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a ray met an `entity` or else a `cell`. `normal` is that of the pixel's face."""

    x: float
    y: float
    distance: float
    normal: tuple[float, float]
    entity: int | None
    cell: tuple[int, int] | None


class _HitDraft:
    """Is filled in, and then made a `Hit`: a frozen class's own constructor takes as long as the ray."""

    __slots__ = Hit.__slots__


class Places:
    def __init__(self, simulation: Simulation, entities: Entities) -> None:
        self._simulation, self._entities, self._space = simulation, entities, simulation.space

    def teleport(self, entity: int, x: float, y: float, riders: bool) -> None:
        position = self._entities.get(entity, Position)
        x = _checks.coordinate(f"entity {entity}: x", x)
        y = _checks.coordinate(f"entity {entity}: y", y)
        self._entities.sync()
        box = self._space.box_of(int(entity))
        if box is None:
            position.x, position.y = x, y
            self._space.announce_teleport(int(entity))
        elif riders:
            self._simulation.catch_up()
            self._simulation.placing.put_stack(box, x, y)
        else:
            self._simulation.placing.put(box, x, y)

    def resize(self, entity: int, width: float, height: float) -> bool:
        size = self._entities.get(entity, AABB)
        self._entities.get(entity, Body)
        width = _checks.whole(f"entity {entity}: width", width, 1)
        height = _checks.whole(f"entity {entity}: height", height, 1)
        self._entities.sync()
        self._simulation.catch_up()
        box = self._space.bodies.get(int(entity))
        if box is None or not self._simulation.placing.resize(box, width, height, True):
            return False
        size.width, size.height = float(width), float(height)
        return True

    def drop_through(self, entity: int) -> None:
        self._entities.get(entity, Body)
        self._entities.sync()
        box = self._space.bodies.get(int(entity))
        if box is not None:
            box.wake()
            box.dropping = True

    def overlapping(self, x: float, y: float, width: float, height: float) -> list[int]:
        self._entities.sync()
        return find_overlapping(self._space, x, y, width, height)

    def raycast(
        self, start: Sequence[float], end: Sequence[float], mask: int, ignore: Iterable[int]
    ) -> Hit | None:
        self._entities.sync()
        found = cast_ray(self._space, start, end, mask, ignore)
        if found is None:
            return None
        hit: Any = _HitDraft()
        hit.x, hit.y, hit.distance, hit.normal, hit.entity, hit.cell = found
        hit.__class__ = Hit
        return hit  # type: ignore[no-any-return]
