"""The states that a search has found, and the choice of which to go on from.

The idea is Go-Explore's (Ecoffet and others, 2021). A state is *novel*, as in width-based planning
(Lipovetzky and Geffner, 2012), if it brings a fact to a place for the first time. There are far fewer of
those than combinations of facts, so twenty coins do not make a million rooms to search. While a game has
shown only a few combinations, each is novel too: a second errand may need nothing but old facts.
"""

import heapq
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from .driver import AIR, Kept, Place
from .facts import Facts
from .moves import Hold, Route

FACT_WORTH = 150  # ticks. Of states with equal tries the soonest reached goes first, so routes are short.
AIR_COST = 3  # tries that one from the air counts as, since little can be decided there
FEW_SITUATIONS = 32


class Key(NamedTuple):
    """States with equal keys count as one."""

    places: tuple[Place, ...]
    situation: int
    own: Hashable = None  # the caller's key, beside which the others are empty


class Node:
    """An exact state, as the way to it."""

    __slots__ = ("anchor", "depth", "holds", "kept", "number", "parent")

    def __init__(self, parent: "Node | None", holds: tuple[Hold, ...], depth: int) -> None:
        self.parent, self.holds, self.depth = parent, holds, depth
        self.kept: Kept | None = None
        self.anchor: Entry | None = None  # the latest state on the way in which the player had a footing
        self.number = -1  # by which processes name it to each other

    def lineage(self) -> "list[Node]":
        """Return the nodes from the start to this one."""
        nodes = [self]
        while nodes[-1].parent is not None:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def route(self) -> Route:
        return [hold for node in self.lineage() for hold in node.holds]


class Entry:
    """One key's states: the soonest reached, and a recent one in case that is doomed or badly timed."""

    __slots__ = ("first", "key", "node", "novel", "places", "spare", "spare_at", "tries")

    def __init__(self, key: Key, places: tuple[Place, ...], node: Node) -> None:
        self.key, self.places, self.node, self.spare = key, places, node, node
        self.novel = False
        self.first = False  # in its place, or with one of its facts
        self.tries = self.spare_at = 0

    @property
    def airborne(self) -> bool:
        return self.places[0][2] == AIR


class Spot:
    """All that is known of one place, or of one situation."""

    __slots__ = ("facts", "queue", "situations", "tries")

    def __init__(self) -> None:
        self.facts = self.tries = 0
        self.situations: set[int] = set()  # while there are few
        self.queue: Queue = []


Queue = list[tuple[int, int, int, Entry]]  # tries, lateness, order of arrival


def no_pull(place: Place) -> int:
    return 0


class Archive:
    def __init__(self, facts: Facts, first_situation: int) -> None:
        self.entries: dict[Key, Entry] = {}
        self.spots: dict[tuple[int, Place], Spot] = {}  # by which player is there
        self.first_situation = first_situation
        self.pull: Callable[[Place], int] = no_pull  # a handicap in tries, for a search with an aim
        self._facts = facts
        self._seen = 0
        self._situations: dict[int, Spot] = {}  # up to one more than a few
        self._order = 0
        self._all: Queue = []
        self._novel: Queue = []
        self._places: list[tuple[int, int, int, Spot]] = []
        self._turn = 0

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries.values())

    def is_novel(self, key: Key, places: tuple[Place, ...]) -> bool:
        return bool(key.situation & ~self._seen) or self._is_new_there(key, places)

    def is_news(self, key: Key, places: tuple[Place, ...]) -> bool:
        """Whether it has a place or a fact that is new altogether."""
        strange = any(where not in self.spots for where in enumerate(places))
        return strange or key.own is not None or bool(key.situation & ~self._seen)

    def _is_new_there(self, key: Key, places: tuple[Place, ...]) -> bool:
        if key.own is not None:
            return True
        major = key.situation & ~self._facts.minor
        few = len(self._situations) <= FEW_SITUATIONS
        for where in enumerate(places):
            spot = self.spots.get(where)
            if spot is None or major & ~spot.facts:
                return True
            if few and where[1][2] != AIR and major not in spot.situations:
                return True
        return False

    def add(self, entry: Entry) -> None:
        key = entry.key
        self.entries[key] = entry
        entry.novel = self.is_novel(key, entry.places)
        entry.first = self.is_news(key._replace(own=None) if key.own else key, entry.places)
        new_there = self._is_new_there(key, entry.places)
        self._seen |= key.situation
        major, few = key.situation & ~self._facts.minor, len(self._situations) <= FEW_SITUATIONS
        self._order -= 1  # the latest first
        progress = (major & ~self.first_situation).bit_count()
        item = entry.tries, entry.node.depth - FACT_WORTH * progress, self._order, entry
        heapq.heappush(self._all, item)
        if few:
            alike = self._situations.setdefault(major, Spot())
            alike.tries += entry.tries
            heapq.heappush(alike.queue, item)
        if entry.novel:
            heapq.heappush(self._novel, item)
        for where in enumerate(entry.places) if new_there else ():
            spot = self.spots.get(where)
            if spot is None:
                spot = self.spots[where] = Spot()
                cost = AIR_COST if where[1][2] == AIR else 1
                heapq.heappush(self._places, (self.pull(where[1]), -len(self.spots), cost, spot))
            spot.facts |= key.situation
            if few:
                spot.situations.add(major)
            heapq.heappush(spot.queue, item)

    def choose(self) -> Entry:
        """Return the least tried state: by turns of the least tried place, of the novel, and of all.

        While situations are few they take turns too, or a new one would get a try only as often as any state.
        """
        self._turn += 1
        if self._turn % 5 >= 3 and 1 < len(self._situations) <= FEW_SITUATIONS:
            spot = min(self._situations.values(), key=lambda one: one.tries)
            spot.tries += 1
            return _least_tried(spot.queue)
        if self._turn % 5 in (0, 2):
            tries, order, cost, spot = self._places[0]
            heapq.heapreplace(self._places, (tries + cost, order, cost, spot))
            spot.tries += cost
            return _least_tried(spot.queue)
        return _least_tried(self._all if self._turn % 5 == 4 else self._novel)

    def rewritten(self, translate: Callable[[int], int]) -> "Archive":
        """Return the archive after a change in what counts. States that are now alike merge."""
        archive = Archive(self._facts, translate(self.first_situation))
        archive.pull = self.pull
        for entry in self:
            entry.key = entry.key._replace(situation=translate(entry.key.situation))
            known = archive.entries.get(entry.key)
            if known is None:
                archive.add(entry)
            else:
                known.tries += entry.tries
        archive.charge({where: spot.tries for where, spot in self.spots.items()})
        return archive

    def learn(self, facts: dict[tuple[int, Place], int]) -> None:
        """Take in which facts have been brought to each place elsewhere."""
        for where, spot in self.spots.items():
            spot.facts |= facts.get(where, 0)

    def charge(self, tries: dict[tuple[int, Place], int]) -> None:
        """Count tries of places that were made elsewhere."""
        extra = {id(self.spots[where]): count for where, count in tries.items() if where in self.spots}
        for _, _, _, spot in self._places:
            spot.tries += extra.get(id(spot), 0)
        self._places = [(one[0] + extra.get(id(one[3]), 0), *one[1:]) for one in self._places]
        heapq.heapify(self._places)


def _least_tried(queue: Queue) -> Entry:
    while queue[0][0] != (entry := queue[0][3]).tries:  # it has been tried by way of another queue
        heapq.heapreplace(queue, (entry.tries, *queue[0][1:]))
    entry.tries += AIR_COST if entry.airborne else 1
    return entry
