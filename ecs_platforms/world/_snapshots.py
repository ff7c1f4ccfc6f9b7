"""A world's state, as users hold it."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from .._engine.state.freezing import Freezer
from .._engine.state.world_state import State
from .saving.content import decode, encode
from .saving.names import Directory


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """A world's state, in memory. It can be restored many times, into any world, and can be pickled."""

    tick: int
    _state: State = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """As the text of a save, which nests no deeper for pickle however deep the data."""
        classes: list[type] = []
        return _unpickled, (json.dumps(encode(self._state, classes)), classes)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def snapshot_of(state: State) -> Snapshot:
    return Snapshot(state.globals.now - 1, state)


def state_of(snapshot: Snapshot) -> State:
    return snapshot._state


def _unpickled(text: str, classes: list[type]) -> Snapshot:
    return snapshot_of(decode(json.loads(text), Directory(classes), Freezer()))
