"""Stages that no longer do anything."""

from ..collision.space import Space
from ..core.stage import Stage


class Runners(Stage):
    def __init__(self, space: Space) -> None:
        pass


class RunnerStates(Stage):
    def __init__(self, space: Space) -> None:
        pass
