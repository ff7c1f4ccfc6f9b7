"""Calling stages in turn, cheaply enough for a world of a few entities.

Compiled code checks the class of each item that it takes from a list, which costs more than most stages'
whole call. A chain of typed links needs no check.
"""

from typing import Final, final

from mypy_extensions import i64

from .stage import Stage


@final
class Turn:
    def __init__(self, stage: Stage) -> None:
        self.stage: Final = stage
        self.next: Turn | None = None


@final
class Turns:
    """The stages of a list that define one method. The list may grow, even during a walk along them."""

    def __init__(self, stages: list[Stage], method: str) -> None:
        self._stages: Final = stages
        self._method: Final = method
        self._known: i64 = 0
        self._first: Turn | None = None
        self._last: Turn | None = None

    def first(self) -> Turn | None:
        if self._known != len(self._stages):
            self._grow()
        return self._first

    def after(self, turn: Turn) -> Turn | None:
        if turn.next is None and self._known != len(self._stages):
            self._grow()
        return turn.next

    def _grow(self) -> None:
        for stage in self._stages[self._known :]:
            if getattr(type(stage), self._method) is not getattr(Stage, self._method):
                turn, last = Turn(stage), self._last
                if last is None:
                    self._first = turn
                else:
                    last.next = turn
                self._last = turn
        self._known = len(self._stages)
