"""Exact states, as the ways to them, and the snapshots that spare playing those again."""

import tracemalloc
from collections import OrderedDict
from typing import Final, final

from .atlas import Spot
from .driver import Checkpoint, Driver
from .moves import Hold, Route, length

MEMORY: Final = 300  # MB
WEIGH_EVERY: Final = 256  # snapshots
KEEP_EVERY: Final = 8  # nodes that are replayed
SLACK: Final = 1.5  # for what the allocator wastes, and what it reuses unseen

Key = tuple[int, Spot]  # a situation and a spot. States with equal keys count as one.


@final
class TreeNode:
    def __init__(self, parent: "TreeNode | None", holds: tuple[Hold, ...], depth: int) -> None:
        self.parent: Final = parent
        self.holds: Final = holds
        self.depth: Final = depth
        self.checkpoint: Checkpoint | None = None
        self.footing: Key | None = None  # of the latest state on the way in which the player had one
        self.past = 0  # all the facts that there have been since the player last restarted
        self.entered = 0  # the depth at which its situation began

    @staticmethod
    def of(route: Route) -> "TreeNode":
        """Return the node that a whole route from the start leads to."""
        return TreeNode(None, tuple(route), length(route))

    def lineage(self) -> "list[TreeNode]":
        """Return the nodes from the start to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def route(self) -> Route:
        return [hold for node in self.lineage() for hold in node.holds]


@final
class SnapshotCache:
    """Keeps snapshots within a limit. One that it drops is got back by replay, which changes no result."""

    def __init__(self, driver: Driver, most_bytes: float) -> None:
        self._driver, self.most_bytes = driver, most_bytes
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
        while len(self._nodes) * SLACK * self._weight > self.most_bytes * self._weighed:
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
        driver.is_replaying = True
        for count, one in enumerate(reversed(missing), 1):
            driver.play(one.holds)
            if not driver.over and (one is node or count % KEEP_EVERY == 0):
                self.keep(one)
        driver.deaths, driver.is_replaying = deaths, False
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
