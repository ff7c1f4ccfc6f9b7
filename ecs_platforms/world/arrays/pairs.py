"""Pairs of neighbors, as arrays."""

from dataclasses import dataclass
from typing import Any

from ..._engine.arrays.pairs import PairList
from ..._extras import need


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """Each pair of neighbors, both ways round. `first` and `second` are rows: `ids[first]` are entities."""

    ids: Any
    first: Any
    second: Any
    offsets: Any  # the (x, y) from the first to the second, by the shortest way on a torus

    def __len__(self) -> int:
        return len(self.first)

    @property
    def counts(self) -> Any:
        """How many neighbors each entity has."""
        return need("numpy", "Pairs").bincount(self.first, minlength=len(self.ids))

    def total(self, values: Any) -> Any:
        """Add up a value or a row for each pair into one for each entity, that of the pair's first."""
        np = need("numpy", "Pairs")
        values = np.asarray(values)
        if values.ndim not in (1, 2) or len(values) != len(self):
            raise ValueError(
                f"values must have a row for each of {len(self)} pairs, got shape {values.shape}"
            )
        totals = np.zeros((len(self.ids), *values.shape[1:]))
        if len(self):
            # The pairs of one entity stand together.
            starts = np.concatenate([[0], np.flatnonzero(self.first[1:] != self.first[:-1]) + 1])
            totals[self.first[starts]] = np.add.reduceat(values, starts, dtype=np.float64)
        return totals


def pairs_of(ids: Any, found: PairList) -> Pairs:
    """Return read-only arrays over the engine's own memory."""
    np, count = need("numpy", "Pairs"), found.count
    first, second = np.frombuffer(found.first, np.int64, count), np.frombuffer(found.second, np.int64, count)
    return Pairs(ids, first, second, np.frombuffer(found.offsets, np.float64, 2 * count).reshape(-1, 2))
