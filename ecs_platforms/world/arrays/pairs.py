"""Pairs of neighbors, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..._engine.arrays.pairs import PairList
from ..._extras import need

if TYPE_CHECKING:
    from numpy import float64, int64
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """Each pair of neighbors, both ways round. `first` and `second` are rows: `ids[first]` are entities."""

    ids: NDArray[int64]
    first: NDArray[int64]
    second: NDArray[int64]
    offsets: NDArray[float64]  # the (x, y) from the first to the second, by the shortest way on a torus

    def __len__(self) -> int:
        return len(self.first)

    @property
    def counts(self) -> NDArray[int64]:
        """How many neighbors each entity has."""
        counts: NDArray[int64] = need("numpy", "Pairs").bincount(self.first, minlength=len(self.ids))
        return counts

    def total(self, values: ArrayLike) -> NDArray[float64]:
        """Add up a value or a row for each pair into one for each entity, that of the pair's first."""
        np = need("numpy", "Pairs")
        rows = np.asarray(values)
        if rows.ndim not in (1, 2) or len(rows) != len(self):
            raise ValueError(f"values must have a row for each of {len(self)} pairs, got shape {rows.shape}")
        totals: NDArray[float64] = np.zeros((len(self.ids), *rows.shape[1:]))
        if len(self):
            # The pairs of one entity stand together.
            starts = np.concatenate([[0], np.flatnonzero(self.first[1:] != self.first[:-1]) + 1])
            totals[self.first[starts]] = np.add.reduceat(rows, starts, dtype=np.float64)
        return totals


def pairs_of(ids: Any, found: PairList) -> Pairs:
    """Return read-only arrays over the engine's own memory."""
    np, count = need("numpy", "Pairs"), found.count
    first, second = np.frombuffer(found.first, np.int64, count), np.frombuffer(found.second, np.int64, count)
    return Pairs(ids, first, second, np.frombuffer(found.offsets, np.float64, 2 * count).reshape(-1, 2))
