"""What the built-in systems share."""

from typing import ClassVar

import esper

from ecs_platforms._engine.simulation import Step


class System(esper.Processor):
    """Runs one step of the tick, and is given nothing else of the engine."""

    _step: ClassVar[str]  # its name in _engine/tick.py

    def __init__(self, step: Step) -> None:
        self._join(step)

    def _join(self, step: Step) -> None:
        self._run = step.run

    def process(self, dt: float, *_: object, **__: object) -> None:
        self._run()
