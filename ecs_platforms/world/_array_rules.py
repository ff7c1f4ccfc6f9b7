"""A rule that steers a whole flock in one NumPy call."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .._engine.flocks.whole_flock import FlockColumns
from .._extras import need
from ..components._checks import LIMIT
from ..components.rules import Rule
from ._arrays import Pairs, float_array, pairs_of

if TYPE_CHECKING:
    from numpy import float64, int64
    from numpy.typing import ArrayLike, NDArray


class FlockArrays:
    """A flock as the tick began, in read-only arrays with a row for each boid, in id order.

    Each is made when it is first read, which must be within the call that was given this.
    """

    def __init__(self, columns: FlockColumns) -> None:
        self._np = need("numpy", "an ArrayRule")
        self._floats: Callable[[Any], NDArray[float64]] = self._np.frombuffer
        self._columns: FlockColumns | None = columns
        self._count = columns.count
        self.tick: int = columns.now

    def __len__(self) -> int:
        return self._count

    @cached_property
    def ids(self) -> NDArray[int64]:
        ids: NDArray[int64] = self._np.frombuffer(self._source().ids(), self._np.int64)
        return ids

    @cached_property
    def positions(self) -> NDArray[float64]:
        """Their centers."""
        return self._floats(self._source().vectors(False)).reshape(-1, 2)

    @cached_property
    def velocities(self) -> NDArray[float64]:
        return self._floats(self._source().vectors(True)).reshape(-1, 2)

    @property
    def counts(self) -> NDArray[float64]:
        """How many neighbors each has."""
        return self._sums[:, 0]

    @property
    def mean_offsets(self) -> NDArray[float64]:
        """From each boid to the middle of its neighbors, or (0, 0) without any."""
        return self._sums[:, 1:3]

    @property
    def mean_headings(self) -> NDArray[float64]:
        """The mean of its neighbors' directions, each of length 1."""
        return self._sums[:, 3:]

    @cached_property
    def pairs(self) -> Pairs:
        """Each boid with each neighbor that it notices."""
        return pairs_of(self.ids, self._source().pairs())

    @cached_property
    def _sums(self) -> NDArray[float64]:
        return self._floats(self._source().sums()).reshape(-1, 5)

    def _source(self) -> FlockColumns:
        if self._columns is None:
            raise RuntimeError("this flock has moved on: read its arrays within steer_all")
        return self._columns


@dataclass
class ArrayRule(Rule):
    """Subclass this as a dataclass, and write `steer_all`, for a rule that steers every boid at once."""

    def steer_all(self, flock: FlockArrays) -> ArrayLike:
        """Return an (x, y) for each boid. A length of 1 or more counts with the whole weight."""
        raise NotImplementedError(f"{type(self).__name__} must define steer_all(flock)")

    def _steer_columns(self, columns: FlockColumns) -> Any:
        flock, name = FlockArrays(columns), f"what {type(self).__name__}.steer_all returns"
        np = flock._np
        try:
            answer = float_array(np, name, self.steer_all(flock))
            if answer.shape != (len(flock), 2):
                raise ValueError(f"{name} must have the shape {(len(flock), 2)}, got {answer.shape}")
            if not -LIMIT <= answer.min() <= answer.max() <= LIMIT:
                row = np.argwhere(~(np.abs(answer) <= LIMIT))[0, 0]
                problem = f"must be numbers within ±2**30, got {answer[row].tolist()}"
                raise ValueError(f"entity {flock.ids[row]}: {name} {problem}")
        finally:
            flock._columns = None
        return answer.reshape(-1)
