"""The part of a `World` that asks what is where, and puts things elsewhere."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .._engine.numbers import length
from .._engine.queries import Areas, Ray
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


class Places(Entities):
    def teleport(self, entity: int, x: float, y: float, *, riders: bool = False) -> None:
        """Put an entity somewhere without sweeping, carrying or pushing. `riders` takes its stack too."""
        position = self.get(entity, Position)
        x = _checks.coordinate(f"entity {entity}: x", x)
        y = _checks.coordinate(f"entity {entity}: y", y)
        self._refresh()
        simulation = self._simulation
        box = simulation.space.box_of(int(entity))
        if box is None:
            position.x, position.y = x, y
            simulation.space.announce_teleport(int(entity))
        elif riders:
            simulation.take_in()
            simulation.placing.put_stack(box, x, y)
        else:
            simulation.placing.put(box, x, y)

    def resize(self, entity: int, width: float, height: float) -> bool:
        """Resize a body about its feet. Where it has no room for that, change nothing and return False."""
        size = self.get(entity, AABB)
        self.get(entity, Body)
        width = _checks.whole(f"entity {entity}: width", width, 1)
        height = _checks.whole(f"entity {entity}: height", height, 1)
        self._refresh()
        self._simulation.take_in()
        box = self._simulation.space.bodies.get(int(entity))
        if box is None or not self._simulation.placing.resize(box, width, height, True):
            return False
        size.width, size.height = float(width), float(height)
        return True

    def drop_through(self, entity: int) -> None:
        """Let one body fall through the one-way floor that it stands on, at the coming tick."""
        self.get(entity, Body)
        self._refresh()
        box = self._simulation.space.bodies.get(int(entity))
        if box is not None:
            box.dropping = True

    def overlapping(self, x: float, y: float, width: float, height: float) -> list[int]:
        """Return, in id order, the entities whose `AABB` overlaps a rectangle. Touching does not count."""
        x, y = _checks.finite("x", x), _checks.finite("y", y)
        width, height = _checks.not_negative("width", width), _checks.not_negative("height", height)
        self._refresh()
        return self._watch(Areas()).overlapping(x, y, x + width, y + height)

    def raycast(
        self, start: Sequence[float], end: Sequence[float], *, mask: int = -1, ignore: Iterable[int] = ()
    ) -> Hit | None:
        """Return the first tile, platform or body on the line between two points, or None.

        It meets the boxes whose layer is in `mask`, but not one that it starts inside, and meets
        one-way floors only from above.
        """
        x, y = (_checks.coordinate("start", part) for part in _checks.pair("start", start))
        to_x, to_y = (_checks.coordinate("end", part) for part in _checks.pair("end", end))
        if not isinstance(ignore, Iterable):
            raise TypeError(f"ignore takes a list of entities, such as [{ignore!r}]")
        self._refresh()
        space = self._simulation.space
        ray = Ray(x, y, to_x - x, to_y - y)
        ray.cast_at_tiles(space.grid)
        ray.cast_at_boxes(space, _checks.bits("mask", mask), set(map(int, ignore)))
        if ray.entity is None and ray.cell is None:
            return None
        dx, dy = ray.dx * ray.time, ray.dy * ray.time
        return Hit(x + dx, y + dy, length(dx, dy), (ray.normal_x, ray.normal_y), ray.entity, ray.cell)
