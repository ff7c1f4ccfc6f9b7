"""Looking for soft locks: states from which a search of their own finds no way out."""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from ...search.archive import Entry, Key, Node
from ...search.driver import AIR, Place
from ...search.moves import length
from ...search.search import EXIT, RUN_TICKS, Search, Session
from .referee import Referee
from .shortcuts import Shortcuts
from .shortening import Shortener

MOST_TRAPS = 5
LONGEST_WAIT = 60.0  # s
FIRST_LOOK = 4  # the share of the effort that comes before a route is shortened
TICKS_A_STATE = 1  # between two surveys, which cost about as much
THOROUGHNESS = 4  # times the ticks a state that the hardest step of the win took
UNHEARD_OF = 8  # the weight of a place or a fact from which no way out has ever been seen


@dataclass
class Trap:
    search: Search  # that found no way out
    found_at: int

    @property
    def places(self) -> set[Place]:
        return _places(self.search)


class Sign:
    """What the states of a trap seem to have in common. It only picks suspects, and convicts none."""

    def __init__(self, search: Search, good_cells: Container[tuple[int, int]], good_facts: int) -> None:
        self._search = search
        grounded = {entry.places[0] for entry in search.archive if not entry.airborne}
        self._places = grounded or _places(search)
        self._dead_ends = {place for place in self._places if place[:2] not in good_cells}
        self._facts = search.archive.first_situation & ~good_facts & ~search.session.facts.minor

    def __call__(self, key: Key, places: tuple[Place, ...]) -> bool:
        if places[0] not in self._places:
            return False
        if self._dead_ends == self._places or key in self._search.archive.entries:
            return True
        return bool(self._facts) and key.situation & self._facts == self._facts


class TrapFinder:
    """A search that is cut short by the budget says nothing. Only one that runs dry is evidence."""

    def __init__(self, search: Search, referee: Referee, escape: int, seed: str, roomy: float) -> None:
        """To get to more footholds than `roomy` is a way out too."""
        self._roomy = roomy
        self._main, self._session, self._referee, self._seed = search, search.session, referee, seed
        self._escape = escape
        self._settled: set[Key] = set()
        self._signs: list[Sign] = []
        self._good: set[Key] = set()
        self._good_facts = 0
        self._distances: dict[tuple[int, int], int] = {}
        self._trials = 0
        self.traps: list[Trap] = []
        self.cut_short = False  # a state looked like a trap, and the ticks ran out

    def run(self, end: int, last_end: int, shortening: int) -> None:
        """Try the likeliest suspects until the referee's ticks come to `end`.

        A state that looks like a trap by then is followed up until `last_end`.
        """
        referee = self._referee
        while len(self.traps) < MOST_TRAPS and referee.ticks < end:
            self._survey()
            suspects, stale = (
                self._suspects(),
                referee.ticks + TICKS_A_STATE * len(self._main.archive.entries),
            )
            if not suspects:
                return
            for suspect in suspects:
                self._settled.add(suspect.key)
                first = self._search_from(suspect.node)
                if self._runs_dry(first, 1 / FIRST_LOOK, end):
                    self._follow_up(first, last_end, shortening)
                    break
                if referee.ticks >= min(stale, end):
                    break

    def _follow_up(self, first: Search, end: int, shortening: int) -> None:
        found_at, sign = self._referee.ticks, Sign(first, self._distances, self._good_facts)
        if self._is_known(first):
            self._signs.append(sign)
            return
        left = end - found_at
        for search in (self._search_from(self._shortest_way_into(first, sign, shortening)), first):
            if left <= 0:
                break
            search.wait(round(LONGEST_WAIT * self._referee.world.tick_rate))
            end = self._referee.ticks + left
            dry = self._runs_dry(search, 1, end)
            left = end - self._referee.ticks
            if dry:
                self._signs.append(sign)
                if not self._is_known(search):
                    self.traps.append(Trap(search, found_at))
                return
        self.cut_short = self.cut_short or (left <= 0 and not first.escaped)

    def _search_from(self, node: Node) -> Search:
        self._trials += 1
        farthest = max(self._distances.values(), default=0)
        search = Search(
            self._session,
            node,
            f"{self._seed} trap {self._trials}",
            lambda place: self._distances.get(place[:2], farthest),
        )
        search.exits = self._good
        return search

    def _patience(self, search: Search) -> float:
        """A game that was hard to win gets longer, though less so for a trap that is a small part of it."""
        main = self._main
        as_thorough = THOROUGHNESS * main.drought_a_state * len(search.archive.entries)
        hard = min(2 * main.longest_drought, as_thorough)
        return max(self._escape, hard, RUN_TICKS * len(search.archive.spots))

    def _runs_dry(self, search: Search, share: float, end: int) -> bool:
        referee = self._referee

        def dry() -> bool:
            return referee.ticks - search.last_news >= share * self._patience(search)

        def roomy() -> bool:
            return len(search.archive.spots) > self._roomy and footholds(search) > self._roomy

        search.run(lambda: dry() or referee.ticks >= end or roomy())
        if search.escaped or roomy():
            self._session.sources.setdefault(EXIT, set()).add(next(iter(search.archive)).key)
            return False
        return dry()

    def _is_known(self, search: Search) -> bool:
        """Two are one if they are sprung at the same place, or leave much the same room."""
        places = _places(search)
        return any(
            _entrance(trap.search) == _entrance(search)
            or 2 * len(places & trap.places) > len(places | trap.places)
            for trap in self.traps
        )

    def _shortest_way_into(self, search: Search, sign: Sign, ticks: int) -> Node:
        session, referee = self._session, self._referee

        def arrived() -> bool:
            found = session.try_key()
            return found is not None and found[0] not in self._good and sign(*found)

        alike = [one for one in self._main.archive if one.key not in self._good and sign(one.key, one.places)]
        alike += [one for one in search.archive if sign(one.key, one.places)]
        soonest = min((entry.node for entry in alike), key=lambda node: node.depth)
        reported = set(referee.reported)
        route = Shortener(referee, arrived, ticks, Shortcuts(self._main, referee)).shorten(soonest.route())
        referee.reported = reported
        return Node(session.store.root, tuple(route), length(route))

    def _survey(self) -> None:
        """Work out which states are known to have a way out, and how far each cell is from one."""
        self._good, self._good_facts, self._distances = {EXIT}, 0, {}
        entries = self._main.archive.entries
        for distance, layer in enumerate(_layers(self._session)):
            self._good |= layer
            for key in layer:
                self._good_facts |= key.situation
                if key in entries:
                    self._distances.setdefault(entries[key].places[0][:2], distance)

    def _suspects(self) -> list[Entry]:
        """Return a state of each group that has shown no way out, starting with the most tried group."""
        good, sources, archive = self._good, self._session.sources, self._main.archive
        landed = set().union(*sources.values())
        suspects = {
            entry.key: entry
            for entry in archive
            if entry.key not in good
            and entry.key not in self._settled
            and not (entry.airborne and (entry.key in landed or entry.tries == 0))
            and not any(sign(entry.key, entry.places) for sign in self._signs)
        }
        group_of = _groups(suspects, lambda key: sources.get(key, ()))
        tries = Counter[int]()
        for key, entry in suspects.items():
            strange = key.situation & ~self._good_facts or entry.places[0][:2] not in self._distances
            tries[group_of[key]] += (1 + entry.tries) * (UNHEARD_OF if strange else 1)
        # A late find lies downstream, so a way out of it is one for much of its group.
        latest = {group_of[key]: entry for key, entry in suspects.items()}
        return [latest[group] for group, _ in tries.most_common()]


def _layers(session: Session) -> Iterator[set[Key]]:
    """Yield the states that are one link from a way out, then two, and so on."""
    seen, layer = {EXIT}, {EXIT}
    while layer := set().union(*(session.sources.get(key, ()) for key in layer)) - seen:
        seen |= layer
        yield layer


def _groups(members: dict[Key, Entry], linked: Callable[[Key], "set[Key] | tuple[()]"]) -> dict[Key, int]:
    """Number the groups of states that are linked in either direction, and alike but for their places."""
    neighbors: dict[Key, list[Key]] = {key: [] for key in members}
    for key in members:
        for other in linked(key):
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


def footholds(search: Search) -> int:
    return sum(support != AIR for _, (_, _, support) in search.archive.spots)


def _entrance(search: Search) -> tuple[Place, ...]:
    return next(iter(search.archive)).places


def _places(search: Search) -> set[Place]:
    return {entry.places[0] for entry in search.archive}
