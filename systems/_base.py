"""What the built-in systems share."""

import esper

from ecs_platforms._engine.tick import StageRunner


class System(StageRunner, esper.Processor):
    """An esper processor that runs its `stages` in order.

    If users' systems have moved or changed a box after the built-in ones dealt with it, every system
    runs its `late_stages` before the tick ends, so that the laws still hold.
    """
