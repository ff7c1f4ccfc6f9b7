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

    def follow_user(self, catch_up: Callable[[], None] | None) -> None:
        """Have `catch_up` take in what a user's processor changed, just before this one runs; or not."""
        vars(self).pop("process", None)
        if catch_up is not None:
            process = self.process
            vars(self)["process"] = lambda dt: (catch_up(), process(dt))  # only those worlds pay for it
