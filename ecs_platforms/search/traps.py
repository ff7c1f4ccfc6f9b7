"""Looking for soft locks: states from which a search of their own finds no way out."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass

from .archive import Bucket, Key, TreeNode
from .go_explore import EXIT, RUN_TICKS, GoExplore, Session
from .places import AIR, Place
from .shrinking import Shortcuts, Shrinker

MOST_TRAPS = 5
LONGEST_WAIT = 60.0  # s
FIRST_LOOK = 4  # the share of the effort that comes before a route is shortened
TICKS_A_STATE = 1  # between two surveys, which cost about as much
THOROUGHNESS = 4  # times the ticks a state that the hardest step of the win took
UNHEARD_OF = 8  # the weight of a place or a fact from which no way out has ever been seen


@dataclass
class Trap:
    search: GoExplore  # that found no way out
    found_at: int

    @property
    def places(self) -> set[Place]:
        return _places(self.search)


class Pattern:
    """What the states of a trap seem to have in common. It only picks suspects, and proves nothing."""

    def __init__(self, search: GoExplore, good_cells: Container[tuple[int, int]], good_facts: int) -> None:
        self._search = search
        grounded = {bucket.places[0] for bucket in search.archive if not bucket.airborne}
        self._places = grounded or _places(search)
        self._dead_ends = {place for place in self._places if place[:2] not in good_cells}
        self._facts = search.archive.first_situation & ~good_facts & ~search.session.facts.minor

    def __call__(self, key: Key, places: tuple[Place, ...]) -> bool:
        if places[0] not in self._places:
            return False
        if self._dead_ends == self._places or key in self._search.archive.buckets:
            return True
        return bool(self._facts) and key.situation & self._facts == self._facts


class TrapFinder:
    """A search that is cut short by the budget says nothing. Only one that runs dry is evidence."""

    def __init__(self, search: GoExplore, escape: int, seed: str, roomy: float) -> None:
        """To get to more footholds than `roomy` is a way out too."""
        self._main, self._session, self._driver = search, search.session, search.session.driver
        self._escape, self._seed, self._roomy = escape, seed, roomy
        self._settled: set[Key] = set()
        self._patterns: list[Pattern] = []
        self._good: set[Key] = set()
        self._good_facts = 0
        self._distances: dict[tuple[int, int], int] = {}
        self._trials = 0
        self.traps: list[Trap] = []
        self.cut_short = False  # a state looked like a trap, and the ticks ran out

    def run(self, end: int, last_end: int, shrinking: int) -> None:
        """Try the likeliest suspects until the driver's ticks come to `end`.

        A state that looks like a trap by then is followed up until `last_end`.
        """
        driver = self._driver
        while len(self.traps) < MOST_TRAPS and driver.ticks < end:
            self._survey()
            suspects = self._suspects()
            stale = driver.ticks + TICKS_A_STATE * len(self._main.archive.buckets)
            if not suspects:
                return
            for suspect in suspects:
                self._settled.add(suspect.key)
                first = self._search_from(suspect.node)
                if self._runs_dry(first, 1 / FIRST_LOOK, end):
                    self._follow_up(first, last_end, shrinking)
                    break
                if driver.ticks >= min(stale, end):
                    break

    def _follow_up(self, first: GoExplore, end: int, shrinking: int) -> None:
        found_at, pattern = self._driver.ticks, Pattern(first, self._distances, self._good_facts)
        if self._is_known(first):
            self._patterns.append(pattern)
            return
        left = end - found_at
        for search in (self._search_from(self._shortest_way_into(first, pattern, shrinking)), first):
            if left <= 0:
                break
            search.wait(round(LONGEST_WAIT * self._driver.world.tick_rate))
            end = self._driver.ticks + left
            dry = self._runs_dry(search, 1, end)
            left = end - self._driver.ticks
            if dry:
                self._patterns.append(pattern)
                if not self._is_known(search):
                    self.traps.append(Trap(search, found_at))
                return
        self.cut_short = self.cut_short or (left <= 0 and not first.escaped)

    def _search_from(self, node: TreeNode) -> GoExplore:
        self._trials += 1
        farthest = max(self._distances.values(), default=0)
        search = GoExplore(
            self._session,
            node,
            f"{self._seed} trap {self._trials}",
            lambda place: self._distances.get(place[:2], farthest),
        )
        search.exits = self._good
        return search

    def _patience(self, search: GoExplore) -> float:
        """A game that was hard to win gets longer, though less so for a trap that is a small part of it."""
        main = self._main
        as_thorough = THOROUGHNESS * main.stall_a_state * len(search.archive.buckets)
        hard = min(2 * main.longest_stall, as_thorough)
        return max(self._escape, hard, RUN_TICKS * len(search.archive.spots))

    def _runs_dry(self, search: GoExplore, share: float, end: int) -> bool:
        driver = self._driver

        def dry() -> bool:
            return driver.ticks - search.last_news >= share * self._patience(search)

        def roomy() -> bool:
            return len(search.archive.spots) > self._roomy and footholds(search) > self._roomy

        search.run(lambda: dry() or driver.ticks >= end or roomy())
        if search.escaped or roomy():
            self._session.sources.setdefault(EXIT, set()).add(next(iter(search.archive)).key)
            return False
        return dry()

    def _is_known(self, search: GoExplore) -> bool:
        """Two are one if they are sprung at the same place, or leave much the same room."""
        places = _places(search)
        return any(
            _entrance(trap.search) == _entrance(search)
            or 2 * len(places & trap.places) > len(places | trap.places)
            for trap in self.traps
        )

    def _shortest_way_into(self, search: GoExplore, pattern: Pattern, ticks: int) -> TreeNode:
        session, driver = self._session, self._driver

        def arrived() -> bool:
            found = session.try_key()
            return found is not None and found[0] not in self._good and pattern(*found)

        alike = [
            one for one in self._main.archive if one.key not in self._good and pattern(one.key, one.places)
        ]
        alike += [one for one in search.archive if pattern(one.key, one.places)]
        soonest = min((bucket.node for bucket in alike), key=lambda node: node.depth)
        reported = set(driver.reported)
        route = Shrinker(driver, arrived, ticks, Shortcuts(self._main)).shrink(soonest.route())
        driver.reported = reported
        return TreeNode.of(route)

    def _survey(self) -> None:
        """Work out which states are known to have a way out, and how far each cell is from one."""
        self._good, self._good_facts, self._distances = {EXIT}, 0, {}
        buckets = self._main.archive.buckets
        for distance, layer in enumerate(_layers(self._session)):
            self._good |= layer
            for key in layer:
                self._good_facts |= key.situation
                if key in buckets:
                    self._distances.setdefault(buckets[key].places[0][:2], distance)

    def _suspects(self) -> list[Bucket]:
        """Return a state of each group that has shown no way out, starting with the most tried group."""
        good, sources, archive = self._good, self._session.sources, self._main.archive
        landed = set().union(*sources.values())
        suspects = {
            bucket.key: bucket
            for bucket in archive
            if bucket.key not in good
            and bucket.key not in self._settled
            and not (bucket.airborne and (bucket.key in landed or bucket.tries == 0))
            and not any(pattern(bucket.key, bucket.places) for pattern in self._patterns)
        }
        group_of = _groups(suspects, sources)
        tries = Counter[int]()
        for key, bucket in suspects.items():
            strange = key.situation & ~self._good_facts or bucket.places[0][:2] not in self._distances
            tries[group_of[key]] += (1 + bucket.tries) * (UNHEARD_OF if strange else 1)
        # A late find lies downstream, so a way out of it is one for much of its group.
        latest = {group_of[key]: bucket for key, bucket in suspects.items()}
        return [latest[group] for group, _ in tries.most_common()]


def _layers(session: Session) -> Iterator[set[Key]]:
    """Yield the states that are one link from a way out, then two, and so on."""
    seen, layer = {EXIT}, {EXIT}
    while layer := set().union(*(session.sources.get(key, ()) for key in layer)) - seen:
        seen |= layer
        yield layer


def _groups(members: dict[Key, Bucket], sources: dict[Key, set[Key]]) -> dict[Key, int]:
    """Number the groups of states that are linked in either direction, and alike but for their places."""
    neighbors: dict[Key, list[Key]] = {key: [] for key in members}
    for key in members:
        for other in sources.get(key, ()):
            if other in members and other.situation == key.situation:
                neighbors[key].append(other)
                neighbors[other].append(key)
    group_of: dict[Key, int] = {}
    for number, first in enumerate(members):
        queue = [first]
        for key in queue:  # grows as it goes
            if key not in group_of:
                group_of[key] = number
                queue += neighbors[key]
    return group_of


def footholds(search: GoExplore) -> int:
    return sum(support != AIR for _, (_, _, support) in search.archive.spots)


def _entrance(search: GoExplore) -> tuple[Place, ...]:
    return next(iter(search.archive)).places


def _places(search: GoExplore) -> set[Place]:
    return {bucket.places[0] for bucket in search.archive}
