"""What the built-in systems share."""

from collections.abc import Callable

import esper

from ecs_platforms._engine.simulation import Simulation


class System(esper.Processor):
    """A thin processor over one stage of the engine."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.catch_up: Callable[[], None] | None = None  # set when a user's processor runs just before

    def process(self, dt: float) -> None:
        if self.catch_up is not None:
            self.catch_up()
        self.advance()

    def advance(self) -> None:
        raise NotImplementedError
