"""The states that a search has found, and the choice of which to go on from.

The idea is Go-Explore's (Ecoffet and others, 2021). A state is *novel*, as in width-based planning
(Lipovetzky and Geffner, 2012), if it brings a fact to a place for the first time. There are far fewer of
those than combinations of facts, so twenty coins do not make a million rooms to search. While a game has
shown only a few combinations, each is novel too: a second task may need nothing but old facts.
"""

import heapq
import tracemalloc
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from .driver import Checkpoint, Driver
from .facts import Facts
from .moves import Hold, Route, length
from .places import AIR, Place

FACT_WORTH = 150  # ticks. Of states with equal tries the soonest reached goes first, so routes are short.
AIR_COST = 3  # tries that one from the air counts as, since little can be decided there
FEW_SITUATIONS = 32
MEMORY = 300  # MB
WEIGH_EVERY = 64  # snapshots
KEEP_EVERY = 8  # nodes that are replayed
SLACK = 1.5  # for what the allocator wastes, and what it reuses unseen


class Key(NamedTuple):
    """States with equal keys count as one."""

    places: tuple[Place, ...]
    situation: int
    own: Hashable = None  # the caller's key, beside which the others are empty


class TreeNode:
    """An exact state, as the way to it."""

    __slots__ = ("anchor", "checkpoint", "depth", "holds", "parent")

    def __init__(self, parent: "TreeNode | None", holds: tuple[Hold, ...], depth: int) -> None:
        self.parent, self.holds, self.depth = parent, holds, depth
        self.checkpoint: Checkpoint | None = None
        self.anchor: Bucket | None = None  # the latest state on the way in which the player had a footing

    @classmethod
    def of(cls, route: Route) -> "TreeNode":
        """Return the node that a whole route from the start leads to."""
        return cls(None, tuple(route), length(route))

    def lineage(self) -> "list[TreeNode]":
        """Return the nodes from the start to this one."""
        nodes = [self]
        while nodes[-1].parent is not None:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def route(self) -> Route:
        return [hold for node in self.lineage() for hold in node.holds]


class Bucket:
    """One key's states: the soonest reached, and a recent one in case that is doomed or badly timed."""

    __slots__ = ("key", "node", "novel", "places", "spare", "spare_at", "tries")

    def __init__(self, key: Key, places: tuple[Place, ...], node: TreeNode) -> None:
        self.key, self.places, self.node, self.spare = key, places, node, node
        self.novel = False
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


Queue = list[tuple[int, int, int, Bucket]]  # tries, lateness, order of arrival


def no_pull(place: Place) -> int:
    return 0


class Archive:
    def __init__(self, facts: Facts, first_situation: int, pull: Callable[[Place], int] = no_pull) -> None:
        """`pull` gives each place a handicap in tries, for a search with an aim."""
        self.buckets: dict[Key, Bucket] = {}
        self.spots: dict[tuple[int, Place], Spot] = {}  # by which player is there
        self.first_situation = first_situation
        self._facts, self._pull = facts, pull
        self._earlier_tries: dict[tuple[int, Place], int] = {}  # by place, in the archive that this replaces
        self._seen = 0
        self._situations: dict[int, Spot] = {}  # up to one more than a few
        self._order = 0
        self._all: Queue = []
        self._novel: Queue = []
        self._places: list[tuple[int, int, int, Spot]] = []
        self._turn = 0

    def __iter__(self) -> Iterator[Bucket]:
        return iter(self.buckets.values())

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

    def add(self, bucket: Bucket) -> None:
        key = bucket.key
        self.buckets[key] = bucket
        bucket.novel = self.is_novel(key, bucket.places)
        new_there = self._is_new_there(key, bucket.places)
        self._seen |= key.situation
        major, few = key.situation & ~self._facts.minor, len(self._situations) <= FEW_SITUATIONS
        self._order -= 1  # the latest first
        progress = (major & ~self.first_situation).bit_count()
        item = bucket.tries, bucket.node.depth - FACT_WORTH * progress, self._order, bucket
        heapq.heappush(self._all, item)
        if few:
            alike = self._situations.setdefault(major, Spot())
            alike.tries += bucket.tries
            heapq.heappush(alike.queue, item)
        if bucket.novel:
            heapq.heappush(self._novel, item)
        for where in enumerate(bucket.places) if new_there else ():
            spot = self.spots.get(where)
            if spot is None:
                spot = self.spots[where] = Spot()
                spot.tries = self._earlier_tries.get(where, 0)
                cost, handicap = AIR_COST if where[1][2] == AIR else 1, self._pull(where[1])
                heapq.heappush(self._places, (handicap + spot.tries, -len(self.spots), cost, spot))
            spot.facts |= key.situation
            if few:
                spot.situations.add(major)
            heapq.heappush(spot.queue, item)

    def choose(self) -> Bucket:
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
        archive = Archive(self._facts, translate(self.first_situation), self._pull)
        archive._earlier_tries = {where: spot.tries for where, spot in self.spots.items()}
        for bucket in self:
            bucket.key = bucket.key._replace(situation=translate(bucket.key.situation))
            known = archive.buckets.get(bucket.key)
            if known is None:
                archive.add(bucket)
            else:
                known.tries += bucket.tries
        return archive


def _least_tried(queue: Queue) -> Bucket:
    while queue[0][0] != (bucket := queue[0][3]).tries:  # it has been tried by way of another queue
        heapq.heapreplace(queue, (bucket.tries, *queue[0][1:]))
    bucket.tries += AIR_COST if bucket.airborne else 1
    return bucket


class SnapshotCache:
    """Keeps snapshots within a limit. One that it drops is got back by replay, which changes no result."""

    def __init__(self, driver: Driver, most_bytes: float) -> None:
        self._driver, self._most_bytes = driver, most_bytes
        self._nodes: OrderedDict[TreeNode, None] = OrderedDict()  # the least recently used first
        self._weighed = self._weight = self._count = 0
        self.root = TreeNode(None, (), 0)
        self.root.checkpoint = driver.start

    def keep(self, node: TreeNode) -> None:
        """The world is in this node's state."""
        self._count += 1
        if self._count % WEIGH_EVERY == 1 or self._count <= 8:
            self._weigh(node)
        else:
            node.checkpoint = self._driver.checkpoint()
        self._nodes[node] = None
        while len(self._nodes) * SLACK * self._weight > self._most_bytes * self._weighed:
            self._nodes.popitem(last=False)[0].checkpoint = None

    def visit(self, node: TreeNode) -> None:
        """Put the world in a node's state."""
        driver, base, missing = self._driver, node, []
        while base.checkpoint is None:
            missing.append(base)
            base = base.parent or self.root
        driver.go_back(base.checkpoint)
        if base in self._nodes:
            self._nodes.move_to_end(base)
        if not missing:
            return
        ticks, deaths = driver.ticks, driver.deaths.copy()
        for count, one in enumerate(reversed(missing), 1):
            driver.play(one.holds)
            if not driver.over and (one is node or count % KEEP_EVERY == 0):
                self.keep(one)
        driver.deaths = deaths
        if not driver.has_rigid():  # for which this is the only way back, and so most of the work
            driver.ticks = ticks

    def close(self) -> None:
        """Free the snapshots now, and not when the garbage collector comes round to the search."""
        while self._nodes:
            self._nodes.popitem()[0].checkpoint = None

    def _weigh(self, node: TreeNode) -> None:
        """Snapshots share what has not changed, so only the allocator knows what one more costs."""
        tracing = tracemalloc.is_tracing()
        if not tracing:
            tracemalloc.start()
        try:
            before = tracemalloc.get_traced_memory()[0]
            node.checkpoint = self._driver.checkpoint()
            self._weight += max(tracemalloc.get_traced_memory()[0] - before, 1000)
            self._weighed += 1
        finally:
            if not tracing:
                tracemalloc.stop()
