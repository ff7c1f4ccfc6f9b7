"""Items tumble."""

from ecs_platforms._engine.planning.pilots import Pilots
from ecs_platforms._engine.roster import Watcher
from ecs_platforms._engine.simulation import Simulation
from ecs_platforms._engine.space import Space

from ._base import System


class RigidSystem(System):
    """Moves each `Rigid`: first the pile, and then what is held."""

    def __init__(self, simulation: Simulation, pilots: Pilots) -> None:
        super().__init__(simulation, pilots)
        simulation.make_rigids = _make_rigids

    def process(self, dt: float) -> None:
        if self._simulation.rigids is not None:
            self._simulation.rigids.run()


def _make_rigids(space: Space) -> Watcher:
    from ecs_platforms._rigid.stage import Rigids  # only a world with items loads pymunk

    return Rigids(space)
