"""The things that an observer can see, by class of component."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from ...components.bodies import ContactFlags, Contacts
from ...components.motion import AABB, Position, Vector, Velocity
from ...components.platforms import Kinematic
from ..collision.box import NO_VELOCITY, POINT
from ..collision.space import Space
from ..core.roster import Record, Roster
from ..core.stage import Components, Stage

NO_CONTACTS: Final = Contacts()  # never written


@final
class Sight(Record):
    """An entity that has a place. One without a box is a pixel."""

    def __init__(self, entity: i64, components: Components) -> None:
        self.entity = entity
        self.components: Final = components
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB] = components.get(AABB, POINT)
        self.velocity: Final[Vector] = components.get(Velocity, NO_VELOCITY)
        self.contacts: Final[ContactFlags] = components.get(Contacts, NO_CONTACTS)
        self.kinematic: Final[Kinematic | None] = components.get(Kinematic)

    def center(self) -> tuple[float, float]:
        return self.position.x + self.size.width / 2.0, self.position.y + self.size.height / 2.0

    def overlaps(self, left: float, top: float, right: float, bottom: float) -> bool:
        x, y = self.position.x, self.position.y
        return x < right and left < x + self.size.width and y < bottom and top < y + self.size.height


@final
class Sights(Stage):
    """It joins a world at the first observation."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.all: Final[Roster[Sight]] = Roster()
        self._by_kind: Final[dict[Any, Roster[Sight]]] = {}

    def bind(self, entity: int, components: Components) -> None:
        self._drop(entity)
        if Position in components:
            sight = Sight(entity, components)
            self.all.put(sight)
            for kind, roster in self._by_kind.items():
                if kind in components:
                    roster.put(sight)

    def _drop(self, entity: int) -> None:
        if self.all.drop(entity) is not None:
            for roster in self._by_kind.values():
                roster.drop(entity)

    def having(self, kind: Any) -> list[Sight]:
        roster = self._by_kind.get(kind)
        if roster is None:
            roster = self._by_kind[kind] = Roster()
            roster.items.extend([sight for sight in self.all.items if kind in sight.components])
        return roster.items


@final
class Viewer:
    """The entity of one world that an observation is made for."""

    def __init__(self, simulation: Any, entity: int) -> None:
        self.entity: Final = entity
        self._simulation: Final = simulation
        self._sights: Sights = simulation.space.part(Sights)
        self._inbox = self._sights.space.changes.inbox

    @property
    def sights(self) -> Sights:
        if self._inbox.closed:  # a tick was cut short, and the world has a new engine
            self._sights = self._simulation.space.part(Sights)
            self._inbox = self._sights.space.changes.inbox
        return self._sights


class Eye:
    """Fills in one observation for each of some viewers, end to end. It stays 0 for one that is gone."""

    def __init__(self, size: i64) -> None:
        self.size: Final = size

    def look(self, viewers: list[Viewer]) -> Any:
        """Return a buffer of floats or of bytes."""
        raise NotImplementedError


class FloatEye(Eye):
    def look(self, viewers: list[Viewer]) -> Any:
        numbers = vec[float]([0.0] * (self.size * len(viewers)))
        at: i64 = 0
        for viewer in viewers:
            me = viewer.sights.all.get(viewer.entity)
            if me is not None:
                self.fill(numbers, at, viewer.sights, me)
            at += self.size
        return numbers

    def fill(self, numbers: vec[float], at: i64, sights: Sights, me: Sight) -> None:
        raise NotImplementedError


class ByteEye(Eye):
    def look(self, viewers: list[Viewer]) -> Any:
        numbers = vec[u8]([0] * (self.size * len(viewers)))
        at: i64 = 0
        for viewer in viewers:
            self.fill(numbers, at, viewer.sights, viewer.sights.all.get(viewer.entity))
            at += self.size
        return numbers

    def fill(self, numbers: vec[u8], at: i64, sights: Sights, me: Sight | None) -> None:
        raise NotImplementedError
