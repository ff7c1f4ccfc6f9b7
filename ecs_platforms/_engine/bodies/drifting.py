"""Moving the points that have a velocity, and collide with nothing."""

from typing import Final, final

from mypy_extensions import i64

from ...components.bodies import Body
from ...components.motion import Position, Vector, Velocity
from ...components.platforms import Kinematic
from ..collision.space import Space
from ..core.checks import check_position, check_velocity
from ..core.roster import Record, Roster, Watchlist
from ..core.stage import Components, Stage, require


@final
class Drifter(Record):
    def __init__(self, entity: i64, components: Components, moving: "Watchlist[Drifter]") -> None:
        self.entity = entity
        self.position: Final[Vector] = components[Position]
        self.velocity: Final[Vector] = components[Velocity]
        self.moving: Final = moving

    def notice(self) -> None:
        self.moving.wake(self)

    def is_still(self) -> bool:
        return self.velocity.x == 0.0 and self.velocity.y == 0.0


@final
class Drifting(Stage):
    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.drifters: Final[Roster[Drifter]] = Roster()
        self.moving: Final[Watchlist[Drifter]] = Watchlist()

    def bind(self, entity: int, components: Components) -> None:
        self.moving.drop(self.drifters.drop(entity))
        boxed = Body in components or Kinematic in components
        free = Position in components and Velocity in components and not boxed
        if free and not self.space.catalog.is_driven(components):
            drifter = Drifter(entity, components, self.moving)
            self.drifters.put(drifter)
            self.space.changes.subscribe(entity, drifter).drift = drifter.velocity

    def check(self) -> None:
        drifters, stopped = self.moving.ordered(), False
        for drifter in drifters:
            check_position(drifter.entity, drifter.position)
            check_velocity(drifter.entity, drifter.velocity, self.space.tick_rate)
            stopped = stopped or drifter.is_still()
        if stopped:
            for drifter in drifters:
                drifter.awake = not drifter.is_still()
            self.moving.keep([drifter for drifter in drifters if drifter.awake])

    def run(self) -> None:
        rate = self.space.tick_rate
        for drifter in self.moving.ordered():
            drifter.position.x += drifter.velocity.x / rate
            drifter.position.y += drifter.velocity.y / rate

    def validate(self) -> None:
        for drifter in self.drifters.items:
            require(drifter.awake or drifter.is_still(), drifter.entity, "it sleeps, but has a velocity")
