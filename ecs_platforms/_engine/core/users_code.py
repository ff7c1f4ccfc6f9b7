"""Whether a world's ticks can stay inside the engine. An environment asks this of each copy at each step."""

from typing import Any, Final, final

from ...components.flocks import Flock
from ...components.items import Rigid


@final
class UsersCode:
    def __init__(self, context: Any, events: Any, built_in: Any) -> None:
        self._events: Final = events
        self._built_in: Final = built_in
        self._processors: Final = context.processors
        self._members: Final = context.members
        self._dead: Final = context.dead
        self._touched: Final = context.touched

    def takes_part(self, schedule: Any) -> bool:
        events = self._events
        if events.handlers or events.queue or schedule.observers or schedule.after_tick or schedule.referee:
            return True
        # A flock may have rules of the user's own, and pymunk's callbacks would swallow Ctrl-C.
        if self._dead or self._touched or Flock in self._members or Rigid in self._members:
            return True
        return bool(self._processors != self._built_in)
