"""Finding a quicker way along a route that wanders.

To cut a detour out of exact controls spoils every jump that follows it. So the route serves as a guide
instead: it says how far each of its places is from the end, and a best-first search follows that.
"""

import heapq
import itertools
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ...search.archive import Node
from ...search.facts import PUSHED, bits_of
from ...search.moves import Hold, RandomPlayer, Route, length
from ...search.search import Search
from .referee import Referee

GREED = 10.0  # the weight of the ticks still to go, against those spent
STALENESS = 80  # ticks charged for each earlier try from as far along
RUN_HOLDS = 7


class Mark(NamedTuple):
    """A point along the route."""

    where: Hashable
    facts: int  # that have changed since the start
    hold: int  # the index of the one that comes next


class Shortcuts:
    def __init__(self, search: Search, referee: Referee) -> None:
        self._search, self._session, self._referee = search, search.session, referee

    def quicker(self, route: Route, arrived: Callable[[], bool], ticks: int) -> Route:
        """First try without the changes, such as coins, that no place on the route seems to call for."""
        end = self._referee.ticks + ticks
        marks = self._marks(route)
        needed = self._needed(marks)
        plain = [mark._replace(facts=mark.facts & needed) for mark in marks]
        if plain != marks and (found := self._follow(route, plain, arrived, end - ticks // 3)):
            return found
        return self._follow(route, marks, arrived, end) or route

    def _look(self, index: int = 0) -> Mark | None:
        found = self._session.try_key()
        if found is None:
            return None
        return Mark(
            (found[1], found[0].own), found[0].situation & ~self._search.archive.first_situation, index
        )

    def _marks(self, route: Route) -> list[Mark]:
        """A fact that comes and goes, such as the way that a guard faces, is left out."""
        self._referee.go_back(self._referee.start)
        marks, arrivals, before = [], Counter[int](), 0
        for index, hold in enumerate(route):
            if (mark := self._look(index)) is not None:
                marks.append(mark)
                arrivals.update(bits_of(mark.facts & ~before))
                before = mark.facts
            self._referee.play([hold])
        passing = self._session.facts.minor | sum(bit for bit, count in arrivals.items() if count > 1)
        return [mark._replace(facts=mark.facts & ~passing) for mark in marks]

    def _needed(self, marks: list[Mark]) -> int:
        """Return the facts without which one of the route's places has never been reached."""
        always: dict[Hashable, int] = {}
        for entry in self._search.archive:
            where = entry.places, entry.key.own
            always[where] = always.get(where, -1) & entry.key.situation
        gates = {mark.where: always.get(mark.where, 0) for mark in marks}
        counts = Counter(
            bit for facts in gates.values() for bit in bits_of(facts & ~self._search.archive.first_situation)
        )
        pushes = sum(bit for fact, bit in self._session.facts.bits.items() if fact[0] == PUSHED)
        return pushes | sum(bit for bit, count in counts.items() if count > 2)  # not a coin's own cells

    def _follow(self, route: Route, marks: list[Mark], arrived: Callable[[], bool], end: int) -> Route | None:
        referee, store, guide, longest = (
            self._referee,
            self._session.store,
            _Guide(route, marks),
            length(route),
        )
        chance, order, tries = random.Random(longest), itertools.count(), Counter[int]()
        player = RandomPlayer(chance, self._session.side_on, referee.rules.actions)
        queue = [(0.0, next(order), guide.start[0], 0, store.root)]
        while referee.ticks < end:
            score, _, to_go, index, node = queue[0]
            due = node.depth + GREED * to_go + STALENESS * tries[index]
            if score < due:
                heapq.heapreplace(queue, (due, next(order), to_go, index, node))
                continue
            tries[index] += 1
            store.visit(node)
            referee.reported.clear()
            referee.ticks += 1
            since: Route = []
            copying = tries[index] == 1 or chance.random() < 0.4
            for move, ticks in itertools.islice(guide.holds(index) if copying else player.run(), RUN_HOLDS):
                since.append((move, referee.hold(move, ticks)))
                depth = node.depth + length(since)
                if arrived():
                    return node.route() + since
                if referee.over or depth >= longest:
                    break
                mark = self._look()
                left = None if mark is None else guide.nearest(mark)
                if left is not None and (left[0] < to_go or (len(since) > 2 and left[0] == to_go)):
                    node, since, to_go = Node(node, tuple(since), depth), [], left[0]
                    store.keep(node)
                    heapq.heappush(queue, (depth + GREED * to_go, next(order), *left, node))
        return None


class _Guide:
    """How many ticks the route takes from each mark to its end, if its loops are left out."""

    def __init__(self, route: Route, marks: list[Mark]) -> None:
        self._route = route
        self._known: dict[Hashable, list[tuple[int, int, int]]] = {}  # ticks to go, a hold's index, facts
        self._skips: dict[int, int] = {}
        self.start, following = (0, len(route)), len(route)
        for mark in reversed(marks):
            onward = self.start[0] + length(route[mark.hold : following]), mark.hold
            following = mark.hold
            self.start = min(onward, self.nearest(mark) or onward)
            self._skips[mark.hold] = self.start[1]
            self._known.setdefault(mark.where, []).append((*self.start, mark.facts))

    def nearest(self, mark: Mark) -> tuple[int, int] | None:
        """Return the ticks to go, and the hold that the route plays next."""
        fitting = (
            (ticks, index)
            for ticks, index, facts in self._known.get(mark.where, ())
            if not facts & ~mark.facts
        )
        return min(fitting, default=None)

    def holds(self, index: int) -> Iterator[Hold]:
        while index < len(self._route):
            index = self._skips.get(index, index)
            yield self._route[index]
            index += 1
