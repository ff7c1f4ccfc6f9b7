"""Numbering the facts that tell states apart, and giving up on those that change too freely.

A fact is (facet, subject, value), such as ("Door.open", 7, True). A *situation* is a set of facts, held as
the bits of an integer, so that sets are quick to compare and small to keep.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator

Fact = tuple[str, Hashable, Hashable]

MAJOR_VALUES = 4  # of one subject. A later one is news once, and not again in every place.
MOST_VALUES = 40  # then the facet is a counter or a timer
MOST_RESTLESS_VALUES = 4  # while nobody plays
MOST_FACTS = 1000  # of one facet. Each makes every situation a bit longer.
SHORTEST_TIMING = 3  # ticks. A field may well change by 1 or 2 for other reasons.
PUSHED = "pushed to"  # the facet whose values all count, however many


class Facts:
    def __init__(self) -> None:
        self.bits: dict[Fact, int] = {}
        self.listed: list[Fact] = []
        self.minor = 0
        self.muted: set[str] = set()  # of these facets, only a number's sign counts
        self.noisy: set[str] = set()  # to be muted
        self.most_values = MOST_RESTLESS_VALUES
        self.tallies: set[str] = set()  # facets that count deaths, all of whose facts are minor
        self._timed: dict[str, int] = {}  # the ticks with which a facet has once kept time
        self._sizes = Counter[str]()
        self._values: dict[tuple[str, Hashable], int] = {}

    def bit(self, fact: Fact) -> int:
        bit = self.bits.get(fact)
        if bit is None:
            facet, subject, _ = fact
            if self._sizes[facet] >= MOST_FACTS:
                return 0
            self._sizes[facet] += 1
            bit = self.bits[fact] = 1 << len(self.listed)
            self.listed.append(fact)
            count = self._values[facet, subject] = self._values.get((facet, subject), 0) + 1
            if facet in self.tallies:
                self.minor |= bit
            if facet != PUSHED and facet not in self.muted:
                if count > MAJOR_VALUES:
                    self.minor |= bit
                if count > self.most_values:
                    self.noisy.add(facet)
        return bit

    def rough(self, facet: str, subject: Hashable, value: object) -> int:
        """Whether a timer is running, or any ammunition is left, may matter though its value does not."""
        if isinstance(value, int | float) and not facet.endswith("#"):
            return self.bit((facet, subject, "above 0" if value > 0 else "below 0" if value < 0 else "0"))
        return 0

    def note_time(self, before: int, after: int, ticks: int, tick_rate: float) -> None:
        """A number that twice changes by just the time that has passed is a timer, however short."""
        if ticks < SHORTEST_TIMING:
            return
        old = {(facet, subject): value for facet, subject, value in self.of(before & ~after)}
        for facet, subject, value in self.of(after & ~before):
            was = old.get((facet, subject))
            if "." in facet and isinstance(value, int | float) and isinstance(was, int | float):
                passed = ticks / tick_rate if isinstance(value, float) else ticks
                if _differ_by(was, value, passed) and self._timed.setdefault(facet, ticks) != ticks:
                    self.noisy.add(facet)

    def note_death(self, changes: int) -> None:
        """A level is no new one for having been died in."""
        counters = {facet for facet, _, value in self.of(changes) if type(value) is int and "." in facet}
        self.add_tallies(counters)

    def add_tallies(self, facets: set[str]) -> None:
        if new := facets - self.tallies:
            self.tallies |= new
            self.minor |= sum(bit for fact, bit in self.bits.items() if fact[0] in new)

    def mute(self) -> dict[int, int]:
        """Mute the noisy facets, and return what each of their bits becomes."""
        noisy, self.noisy = self.noisy, set()
        self.muted |= noisy
        for facet in noisy:
            self._sizes[facet] = 0
        return {self.bits[fact]: self.rough(*fact) for fact in list(self.listed) if fact[0] in noisy}

    def of(self, situation: int) -> list[Fact]:
        return [self.listed[bit.bit_length() - 1] for bit in bits_of(situation)]


def _differ_by(one: float, other: float, gap: float) -> bool:
    """An integer may be too large for a float."""
    return max(abs(one), abs(other)) < 1e15 and math.isclose(abs(one - other), gap)


def bits_of(situation: int) -> Iterator[int]:
    while situation:
        lowest = situation & -situation
        yield lowest
        situation ^= lowest


class Translation:
    """Rewrites situations, some of whose bits have other meanings now."""

    def __init__(self, changes: dict[int, int]) -> None:
        self._changes, self._mask = changes, sum(changes)
        self._known: dict[int, int] = {}

    def __call__(self, situation: int) -> int:
        changed = situation & self._mask
        if changed not in self._known:
            new = 0
            for bit in bits_of(changed):
                new |= self._changes[bit]
            self._known[changed] = new
        return situation & ~self._mask | self._known[changed]
