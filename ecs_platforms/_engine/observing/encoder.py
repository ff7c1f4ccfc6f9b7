"""What can be observed in a world, and the encoders that turn it into numbers for an agent."""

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
FASTEST: Final = 60.0  # tiles a second that read as 1
OPEN_SIDE: Final = 1024.0  # px that read as 1 in a world without a map


@final
class Observable(Record):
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
class Observables(Stage):
    """It joins a world at the first observation."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.all: Final[Roster[Observable]] = Roster()
        self._by_kind: Final[dict[Any, Roster[Observable]]] = {}

    def bind(self, entity: int, components: Components) -> None:
        if self.all.drop(entity) is not None:
            for roster in self._by_kind.values():
                roster.drop(entity)
        if Position in components:
            one = Observable(entity, components)
            self.all.put(one)
            for kind, roster in self._by_kind.items():
                if kind in components:
                    roster.put(one)

    def having(self, kind: Any) -> list[Observable]:
        roster = self._by_kind.get(kind)
        if roster is None:
            roster = self._by_kind[kind] = Roster()
            roster.items.extend([one for one in self.all.items if kind in one.components])
        return roster.items


@final
class Agent:
    """The entity of one world that an observation is made for."""

    def __init__(self, simulation: Any, entity: int) -> None:
        self.entity: Final = entity
        self._simulation: Final = simulation
        self._observables: Observables = simulation.space.part(Observables)
        self._inbox = self._observables.space.changes.inbox

    @property
    def observables(self) -> Observables:
        if self._inbox.closed:  # a tick was cut short, and the world has a new engine
            self._observables = self._simulation.space.part(Observables)
            self._inbox = self._observables.space.changes.inbox
        return self._observables


class Encoder:
    """Fills in one observation for each of some agents, end to end. It stays 0 for one that is gone."""

    def __init__(self, size: i64) -> None:
        self.size: Final = size

    def encode(self, agents: list[Agent]) -> Any:
        """Return a buffer of floats or of bytes."""
        raise NotImplementedError


class FloatEncoder(Encoder):
    def encode(self, agents: list[Agent]) -> Any:
        numbers = vec[float]([0.0] * (self.size * len(agents)))
        at: i64 = 0
        for agent in agents:
            me = agent.observables.all.get(agent.entity)
            if me is not None:
                self.fill(numbers, at, agent.observables, me)
            at += self.size
        return numbers

    def fill(self, numbers: vec[float], at: i64, observables: Observables, me: Observable) -> None:
        raise NotImplementedError


class ByteEncoder(Encoder):
    def encode(self, agents: list[Agent]) -> Any:
        numbers = vec[u8]([0] * (self.size * len(agents)))
        at: i64 = 0
        for agent in agents:
            self.fill(numbers, at, agent.observables, agent.observables.all.get(agent.entity))
            at += self.size
        return numbers

    def fill(self, numbers: vec[u8], at: i64, observables: Observables, me: Observable | None) -> None:
        raise NotImplementedError


@final
class BodyEncoder(FloatEncoder):
    """An entity's own place, velocity and contacts, each from -1 to 1."""

    def __init__(self) -> None:
        super().__init__(8)

    def fill(self, numbers: vec[float], at: i64, observables: Observables, me: Observable) -> None:
        grid, contacts = observables.space.grid, me.contacts
        width = float(grid.width) if grid.width > 0 else OPEN_SIDE
        height = float(grid.height) if grid.height > 0 else OPEN_SIDE
        numbers[at] = _clipped((me.position.x - float(grid.left)) / width)
        numbers[at + 1] = _clipped((me.position.y - float(grid.top)) / height)
        numbers[at + 2] = _clipped(me.velocity.x / float(grid.tile_width) / FASTEST)
        numbers[at + 3] = _clipped(me.velocity.y / float(grid.tile_height) / FASTEST)
        numbers[at + 4] = 1.0 if contacts.left else 0.0
        numbers[at + 5] = 1.0 if contacts.right else 0.0
        numbers[at + 6] = 1.0 if contacts.top else 0.0
        numbers[at + 7] = 1.0 if contacts.bottom else 0.0


def _clipped(value: float) -> float:
    return max(-1.0, min(value, 1.0))
