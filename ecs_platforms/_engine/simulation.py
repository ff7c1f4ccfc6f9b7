"""The engine of one world: its stages, and the entities that they know."""

from typing import Any, Final, final

from ..components._grid import Grid
from ..components.bodies import WallFollow
from ..components.character import Character
from ..components.flocks import Boid
from ..components.paths import PathFollow
from ..components.rigid import Rigid
from ..components.triggers import Sensor, Timer
from ..components.walking import Walk
from .actions import Timers
from .carrying import Carrying
from .characters import Characters
from .checking import make_floats
from .convoy import Convoy
from .crushing import Crushing
from .flocking.flocks import Flocks
from .following import Following
from .intake import Intake
from .numbers import INTERPRETED
from .physics import Physics
from .placing import Placing
from .platforms import Platforms
from .sensing import Sensing
from .space import Space
from .walking import Walking

# These hold an entity's running state, so no two may share one. A mere tag, to look at, is copied instead.
TAGS: Final[tuple[type, ...]] = (Sensor, Boid)
PERSONAL: Final[tuple[type, ...]] = (PathFollow, Walk, Character, Timer, WallFollow, Rigid, Sensor, Boid)


@final
class Simulation:
    def __init__(
        self, entities: dict[int, dict[type, Any]], grid: Grid, gravity: float, tick_rate: float
    ) -> None:
        space = Space(grid, gravity, tick_rate)
        convoy = Convoy(space)
        self.space = space
        self.entities: dict[int, dict[type, Any]] = entities  # in a world, this is esper's own table
        self.bound: dict[int, tuple[Any, ...]] = {}  # each entity's components, as the stages know them
        self.owners: dict[int, int] = {}  # of personal components, by their identity
        self.cast: object = None  # what snapshots have worked out from `bound`, until that changes
        self.begun = False  # a tick has taken in what users wrote, and its first system has yet to run
        self.placing = Placing(space)
        self.carrying = Carrying(space, convoy)
        self.intake = Intake(space, self.placing)
        self.characters = Characters(space, convoy)
        self.following = Following(space, self.placing)
        self.platforms = Platforms(space)
        self.crushing = Crushing(space, self.carrying, self.placing)
        self.physics = Physics(space, convoy, self.carrying)
        self.timers = Timers(space)
        self.sensing = Sensing(space, self.crushing)
        self.walking = Walking(space, convoy)
        self.flocks = Flocks(space, entities)
        # The stage for items needs pymunk, so its system says how to make it, and the first `Rigid` does.
        self.make_rigids: Any = None
        self.rigids: Any = None
        # The intake is first, because it makes the boxes that the others look up.
        space.watchers += [self.intake, self.characters, self.following, self.platforms, self.crushing]
        space.watchers += [self.physics, self.timers, self.sensing, self.walking, self.flocks]

    def bind(self, entity: Any) -> None:
        """Tell every stage of an entity that is new in `entities`, or has other components there."""
        components = self.entities[entity]  # as `Any`, the id stays the object that esper holds already
        if self.rigids is None and Rigid in components:
            self.rigids = self.make_rigids(self.space)
            self.space.watchers.append(self.rigids)
        self._disown(entity)
        self.bound[entity] = tuple(components.values())
        for kind in PERSONAL:
            if kind in components:
                self.owners[id(components[kind])] = entity
        self.cast = None
        for watcher in self.space.watchers:
            watcher.bind(entity, components)

    def unbind(self, entity: int) -> None:
        self._disown(entity)
        del self.bound[entity]
        self.cast = None
        for watcher in self.space.watchers:
            watcher.unbind(entity)

    def _disown(self, entity: int) -> None:
        if len(self.owners) > 0:
            for component in self.bound.get(entity, ()):
                self.owners.pop(id(component), None)

    def differing(self) -> list[int]:
        """Return, in id order, the entities that are new, gone or made of other components."""
        found = [entity for entity in self.bound if entity not in self.entities]
        for entity, components in self.entities.items():
            known = self.bound.get(entity)
            if known is None or not _same(known, components):
                found.append(entity)
        return sorted(found)

    def take_in(self) -> None:
        """Check and apply all that users' code has written to components and tiles."""
        if INTERPRETED:
            for entity, components in self.entities.items():
                make_floats(entity, components)
        self.characters.check()
        self.physics.check()
        self.following.check()
        self.timers.check()
        self.walking.check()
        self.flocks.check()
        self.sensing.check()
        if self.rigids is not None:
            self.rigids.check()
        self.intake.run()
        self.sensing.begin()

    def begin_tick(self) -> None:
        for watcher in self.space.watchers:
            watcher.before_tick()
        self.take_in()
        self.begun = True

    def move_platforms(self) -> None:
        moving = self.platforms.departures()
        if len(moving) > 0:
            self.carrying.run(moving)
            self.flocks.make_way()


def _same(known: tuple[Any, ...], components: dict[type, Any]) -> bool:
    if len(known) != len(components):
        return False
    for index, component in enumerate(components.values()):  # noqa: SIM110 - a generator would allocate
        if known[index] is not component:
            return False
    return True
