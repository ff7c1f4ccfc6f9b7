"""Items tumble."""

from ecs_platforms._engine.collision.space import Space
from ecs_platforms._engine.items.tumbling import Items
from ecs_platforms._engine.simulation import Step

from ._base import System


class RigidSystem(System):
    """Moves each `Rigid`: first the pile, and then what is held.

    Reads: Rigid, Grab, Zone, the platforms and the tiles.
    Writes: Rigid, Position, Velocity.
    """

    _step = "rigid"

    def _join(self, step: Step) -> None:
        super()._join(step)
        for stage in step.stages:
            if isinstance(stage, Items):
                stage.make_solver = _make_solver


def _make_solver(space: Space) -> object:
    from ecs_platforms._rigid.solver import Solver  # only a world with items loads pymunk

    return Solver(space)
