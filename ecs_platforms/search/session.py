"""What the searches of one game share: what has been learnt of it, and what has been found in it."""

import gc
from collections.abc import Callable
from typing import Final, NamedTuple, final

from .._engine.state.world_state import State
from .atlas import Atlas, Spot
from .driver import WIN, Driver, Verdict
from .facts import Facts
from .reading import FactReader
from .tree import Key, SnapshotCache, TreeNode

FEW_COLLECTIONS: Final = 100_000  # new objects between two of them
CELL_BYTES: Final = 3000  # with its nodes, links and places in queues


class Candidate(NamedTuple):
    """A verdict as the search met it, which is yet to be confirmed."""

    verdict: Verdict
    node: TreeNode
    state: State | None
    found_at: int  # ticks into the search


@final
class Session:
    def __init__(self, driver: Driver, megabytes: float, report: Callable[[int], object]) -> None:
        """`report` is told the driver's ticks after each run."""
        self.driver: Final = driver
        self.report: Final = report
        self.facts: Final = Facts(driver.world.tick_rate)
        self.atlas: Final = Atlas()
        self.reader: Final = FactReader(driver, self.facts)
        self.cache: Final = SnapshotCache(driver, megabytes * 1e6 * 0.6)
        self.most_cells: Final = int(megabytes * 1e6 * 0.4 / CELL_BYTES)
        self.candidates: Final[dict[str, Candidate]] = {}  # by signature
        self.first_candidates: Final[dict[str, Candidate]] = {}  # which hidden state has spoilt the least
        self.safe: set[Key] = set()  # the states that are known to have a way out
        self.sources: dict[Key, set[Key]] = {}  # the states from which each of the others has been reached
        self.revision = 0
        self._threshold = 0  # the garbage collector's, to be put back
        self.side_on: Final = driver.side_on()
        self._has_key: Final = driver.game.key is not None
        if not self._has_key:
            self.reader.calibrate()

    def __enter__(self) -> "Session":
        """A search keeps most of what it makes, and the usual collections would take a fifth of its time."""
        if 0 < gc.get_threshold()[0] < FEW_COLLECTIONS:  # or else it is the user's wish, or another search's
            self._threshold = gc.get_threshold()[0]
            gc.set_threshold(FEW_COLLECTIONS)
        return self

    def __exit__(self, *error: object) -> None:
        self.cache.close()
        if self._threshold:
            gc.set_threshold(self._threshold)

    def is_won(self) -> bool:
        return WIN in self.candidates

    def look(self) -> Key:
        """Return the key of the state that the world is in, with its noise."""
        places = self.driver.places()
        if self._has_key:
            return 0, self.atlas.spot(self.driver.own_key(), places)
        return self.reader.read(), self.atlas.spot(places, places)

    def try_look(self) -> Key | None:
        """Return None if the run is over, as it is when the caller's `key` raises."""
        try:
            return None if self.driver.over else self.look()
        except Exception as error:
            if not self._has_key:  # it is no fault of the game's
                raise
            self.driver.fail(error)
            return None

    def note(self, verdict: Verdict, node: TreeNode) -> None:
        """The world is in the state in which the verdict has left it."""
        known = self.candidates.get(verdict.signature)
        if known is None or node.depth < known.node.depth:
            found_at = self.driver.ticks if known is None else known.found_at
            candidate = Candidate(verdict, node, self.driver.state(), found_at)
            self.candidates[verdict.signature] = candidate
            self.first_candidates.setdefault(verdict.signature, candidate)

    def link(self, source: Key, key: Key) -> bool:
        """Note that one state leads to another, and return whether that is safe."""
        if key in self.safe:
            self.make_safe(source)
            return True
        sources = self.sources.get(key)
        if sources is None:
            self.sources[key] = {source}
        else:
            sources.add(source)
        return False

    def make_safe(self, key: Key) -> None:
        stack = [key]
        while stack:
            key = stack.pop()
            if key not in self.safe:
                self.safe.add(key)
                stack.extend(self.sources.pop(key, ()))

    def current(self, key: Key) -> Key:
        return self.facts.current(key[0]), key[1]

    def revise(self) -> None:
        """Stop telling states apart by what has proved to be noise."""
        self.reader.revise()
        self.revision += 1
        known: dict[int, int] = {}

        def current(situation: int, spot: Spot) -> Key:
            if situation not in known:
                known[situation] = self.facts.current(situation)
            return known[situation], spot

        safe, old = self.safe, self.sources
        self.safe, self.sources = set(), {}
        for key, sources in old.items():
            self.sources.setdefault(current(*key), set()).update([current(*one) for one in sources])
        for key in safe:
            self.make_safe(current(*key))
