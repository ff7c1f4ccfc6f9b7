"""Noting where a body died, since it may respawn within the same tick."""

from typing import Any, ClassVar, Final, final

from ...components.episodes import LevelGoal, LevelProgress
from ...components.events import Crushed, FellOut, HazardTouched
from ..collision.box import Box
from ..collision.space import Space
from ..core.stage import Feature, Stage

DEATHS: Final[Any] = (Crushed, FellOut, HazardTouched)


@final
class Pose:
    """A body's place, velocity and contacts."""

    def __init__(self, body: Box) -> None:
        self.x: Final = body.position.x
        self.y: Final = body.position.y
        self.vx: Final = body.velocity.x
        self.vy: Final = body.velocity.y
        self.left: Final = body.contacts.left
        self.right: Final = body.contacts.right
        self.top: Final = body.contacts.top
        self.bottom: Final = body.contacts.bottom

    def show(self, body: Box) -> None:
        """Write it into the components, and give notice so that queries find the body there."""
        position, velocity, contacts = body.position, body.velocity, body.contacts
        position.x, position.y, velocity.x, velocity.y = self.x, self.y, self.vx, self.vy
        contacts.left, contacts.right = self.left, self.right
        contacts.top, contacts.bottom = self.top, self.bottom
        position._changed()


@final
class DeathWatch(Stage):
    """It runs before each stage that can respawn a body, for the bodies that an environment watches."""

    feature: ClassVar[Feature | None] = Feature(components=(LevelProgress, LevelGoal))

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.watched: list[int] = []
        self.deaths: Final[dict[int, Pose]] = {}  # each one's first, until this is cleared
        self._poses: Final[dict[int, Pose]] = {}

    def run(self) -> None:
        for entity in self.watched:
            body = self.space.bodies.get(entity)
            if body is not None:
                self._poses[entity] = Pose(body)

    def teleported(self, entity: int) -> None:
        if entity in self._poses and entity not in self.deaths:
            for event in self.space.events:
                if event.entity == entity and isinstance(event, DEATHS):
                    self.deaths[entity] = self._poses[entity]

    def swap(self, entity: int) -> None:
        """Show a body where it died. The next call puts it back."""
        body = self.space.bodies.get(entity)
        if body is not None and entity in self.deaths:
            present = Pose(body)
            self.deaths[entity].show(body)
            self.deaths[entity] = present
