"""What the built-in systems share."""

from collections.abc import Callable

import esper

from ecs_platforms._engine.planning.pilots import Pilots
from ecs_platforms._engine.simulation import Simulation


class System(esper.Processor):
    """A thin processor over one stage of the engine."""

    def __init__(self, simulation: Simulation, pilots: Pilots) -> None:
        self.simulation = simulation
        self.pilots = pilots  # apart, because each of them plans in a simulation of its own
        self.catch_up: Callable[[], None] | None = None  # set when a user's processor runs just before

    def process(self, dt: float) -> None:
        if self.catch_up is not None:
            self.catch_up()
        self.advance()

    def advance(self) -> None:
        raise NotImplementedError
