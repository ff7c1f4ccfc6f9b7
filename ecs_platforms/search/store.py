"""Keeping snapshots within a limit. A state whose snapshot has been dropped is got back by replay."""

import tracemalloc
from collections import OrderedDict

from .archive import Node
from .driver import Driver

WEIGH_EVERY = 64  # snapshots
KEEP_EVERY = 8  # nodes that are replayed
SLACK = 1.5  # for what the allocator wastes, and what it reuses unseen


class Store:
    """What it drops changes how long a search takes, and never what that finds."""

    def __init__(self, driver: Driver, most_bytes: float) -> None:
        self._driver, self._most_bytes = driver, most_bytes
        self._nodes: OrderedDict[Node, None] = OrderedDict()  # the least recently used first
        self._weighed = self._weight = self._count = 0
        self.root = Node(None, (), 0)
        self.root.kept, self.root.number = driver.start, 0

    def keep(self, node: Node) -> None:
        """The world is in this node's state."""
        self._count += 1
        if self._count % WEIGH_EVERY == 1 or self._count <= 8:
            self._weigh(node)
        else:
            node.kept = self._driver.keep()
        self._nodes[node] = None
        while len(self._nodes) * SLACK * self._weight > self._most_bytes * self._weighed:
            self._nodes.popitem(last=False)[0].kept = None

    def visit(self, node: Node) -> None:
        """Put the world in a node's state."""
        driver, missing = self._driver, []
        base: Node | None = node
        while base is not None and base.kept is None:
            missing.append(base)
            base = base.parent
        assert base is not None
        assert base.kept is not None
        driver.go_back(base.kept)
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

    def clear(self) -> None:
        """Free the snapshots now, and not when the garbage collector comes round to the search."""
        while self._nodes:
            self._nodes.popitem()[0].kept = None

    def _weigh(self, node: Node) -> None:
        """Snapshots share what has not changed, so only the allocator knows what one more costs."""
        tracing = tracemalloc.is_tracing()
        if not tracing:
            tracemalloc.start()
        try:
            before = tracemalloc.get_traced_memory()[0]
            node.kept = self._driver.keep()
            self._weight += max(tracemalloc.get_traced_memory()[0] - before, 1000)
            self._weighed += 1
        finally:
            if not tracing:
                tracemalloc.stop()
