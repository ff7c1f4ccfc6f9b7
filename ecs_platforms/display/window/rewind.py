"""Going back in time, a tick at a time."""

from collections import deque

from ...world import World
from ...world._snapshots import Snapshot
from ...world._world import internals

MAX_TICKS = 1800
MAX_ENTITY_COPIES = 200_000  # so a crowded world goes back less far


class Past:
    def __init__(self, world: World) -> None:
        self._world = world
        self._snapshots: deque[Snapshot] = deque()

    def remember(self) -> None:
        self._snapshots.append(self._world.snapshot())
        most = min(MAX_TICKS, MAX_ENTITY_COPIES // (len(internals(self._world).context.entities) + 1) + 1)
        while len(self._snapshots) > most:
            self._snapshots.popleft()

    def go_back(self) -> bool:
        """Undo a tick, unless none is remembered."""
        if not self._snapshots:
            return False
        self._world.restore(self._snapshots.pop())
        return True
