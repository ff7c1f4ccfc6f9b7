"""What the built-in systems share."""

import esper

from ecs_platforms._engine.planning.pilots import Pilots
from ecs_platforms._engine.simulation import Simulation


class System(esper.Processor):
    """A thin processor over one stage of the engine."""

    def __init__(self, simulation: Simulation, pilots: Pilots) -> None:
        self._simulation = simulation
        self._pilots = pilots  # apart, because each of them plans in a simulation of its own
