"""Noting where a body died, since it may respawn within the same tick."""

from typing import Any, Final, final

from ...components.events import Crushed, FellOut, HazardTouched
from ..collision.space import Space
from ..core.stage import Stage
from ..observing.sights import Sight, Sights
from ..simulation import Simulation

DEATHS: Final[Any] = (Crushed, FellOut, HazardTouched)


@final
class Pose:
    """A body's place, velocity and contacts."""

    def __init__(self, sight: Sight) -> None:
        self.x: Final = sight.position.x
        self.y: Final = sight.position.y
        self.vx: Final = sight.velocity.x
        self.vy: Final = sight.velocity.y
        self.left: Final = sight.contacts.left
        self.right: Final = sight.contacts.right
        self.top: Final = sight.contacts.top
        self.bottom: Final = sight.contacts.bottom

    def show(self, sight: Sight) -> None:
        """Write it into the components, and give notice so that queries find the body there."""
        position, velocity, contacts = sight.position, sight.velocity, sight.contacts
        position.x, position.y, velocity.x, velocity.y = self.x, self.y, self.vx, self.vy
        contacts.left, contacts.right = self.left, self.right
        contacts.top, contacts.bottom = self.top, self.bottom
        position._changed()


@final
class DeathWatch(Stage):
    """It joins a world that an environment plays, and runs before each step that can respawn a body."""

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.sights: Final[Sights] = space.part(Sights)
        self.watched: list[int] = []
        self.deaths: Final[dict[int, Pose]] = {}  # each one's first, until this is cleared
        self._poses: Final[dict[int, Pose]] = {}

    def join(self, simulation: Simulation) -> None:
        if self not in simulation.whole_tick.stages:
            for step in (simulation.steps["crush"], simulation.steps["sensor"]):
                simulation.whole_tick.insert(self, step.stages[0])
                step.insert(self, step.stages[0])

    def run(self) -> None:
        for entity in self.watched:
            sight = self.sights.all.get(entity)
            if sight is not None:
                self._poses[entity] = Pose(sight)

    def run_late(self) -> None:
        self.run()

    def teleported(self, entity: int) -> None:
        if entity in self._poses and entity not in self.deaths:
            for event in self.space.events:
                if event.entity == entity and isinstance(event, DEATHS):
                    self.deaths[entity] = self._poses[entity]

    def swap(self, entity: int) -> None:
        """Show a body where it died. The next call puts it back."""
        sight = self.sights.all.get(entity)
        if sight is not None and entity in self.deaths:
            present = Pose(sight)
            self.deaths[entity].show(sight)
            self.deaths[entity] = present
