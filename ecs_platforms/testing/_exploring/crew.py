"""Spreading a search over workers. Between rounds they share what they have found."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager

from ...headless._workers import new_pool
from ...search.archive import Key, Node
from ...search.facts import Translation
from ...search.search import Lead, Search
from ...world._snapshots import state_of
from .errands import NUMBERS_AN_ERRAND, Briefing, Ledger, Report, forget_errands, run_errand
from .referee import Referee

HEAD_START = 8_000  # ticks that are searched here first, in which most noisy facets show
SHORTEST_ROUND = 12_000  # ticks for each worker
TICKS_A_STATE = 12  # in a round, so that sending the states stays a small part of it
ERRANDS = 4  # at a time, on an executor of unknown size


@contextmanager
def hired(workers: int | None, executor: Executor | None) -> Iterator[list[Executor]]:
    """Yield an executor for each errand of a round. Each local worker is a pool, and keeps its snapshots."""
    if executor is not None:
        try:
            yield [executor] * (workers or ERRANDS)
        finally:
            forget_errands()  # its workers may be threads
        return
    pools = [new_pool() for _ in range(workers)] if workers and workers > 1 else []
    try:
        for pool in pools:
            pool.submit(forget_errands)  # which has it start, and import us, during the head start
        yield pools
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


class Crew:
    """Reports are merged in a fixed order, so the result depends only on the seed and on how many work."""

    def __init__(self, search: Search, referee: Referee, lanes: Sequence[Executor], memory: float) -> None:
        import cloudpickle

        self._search, self._session, self._referee, self._lanes = search, search.session, referee, lanes
        self._name, self._memory = uuid.uuid4().hex, memory
        self._ledger, self._chapters = Ledger(search.start), list[bytes]()
        try:
            self._game = cloudpickle.dumps(referee.game)
        except Exception as error:  # a class's own `__reduce__` may raise anything
            raise TypeError(
                f"build, goal and the other functions cannot be sent to workers: {error}"
            ) from None

    def run(self, seed: int, done: Callable[[], bool], limit: Callable[[], int]) -> None:
        import cloudpickle

        referee, lanes, chapters = self._referee, self._lanes, self._chapters
        self._search.run(lambda: done() or referee.ticks >= HEAD_START)
        while not done():
            briefings = [self._briefing(lane) for lane in range(len(lanes))]
            if not chapters:
                chapters += [self._ledger.write()]
                self._ledger.begin(0)
            wanted = max(SHORTEST_ROUND, TICKS_A_STATE * len(briefings[0].rows))
            ticks = min(wanted, (limit() - referee.ticks) // len(lanes) + 1)
            common = self._name, self._game, self._memory, list(chapters)
            futures = [
                lane.submit(run_errand, *common, cloudpickle.dumps(told), (number, f"{seed} {number}", ticks))
                for number, (lane, told) in enumerate(zip(lanes, briefings, strict=True), len(chapters))
            ]
            count, began = len(self._session.facts.listed), referee.ticks
            for number, future in enumerate(futures):
                self._merge(cloudpickle.loads(_result_of(future)), number, count, began)
            if self._session.facts.noisy:
                self._session.mute()
            self._session.report()

    def _lane_of(self, node: Node) -> int:
        """Return who found a state. Those of the head start are dealt out."""
        chapter, index = divmod(self._ledger.number(node), NUMBERS_AN_ERRAND)
        return (chapter - 1 if chapter else index) % len(self._lanes)

    def _briefing(self, lane: int) -> Briefing:
        """Another's state has to be replayed, so only the first of each place and fact is passed on."""
        session, archive = self._session, self._search.archive
        return Briefing(
            session.facts,
            session.reader.still,
            archive.first_situation,
            [
                self._ledger.row(entry, entry.tries)
                for entry in archive
                if entry.first or self._lane_of(entry.node) == lane
            ],
            {where: spot.tries for where, spot in archive.spots.items()},
            {where: spot.facts for where, spot in archive.spots.items()},
            {*self._referee.reported, *session.leads},
            self._referee.entered,
            self._referee.ticks - self._search.last_place,
        )

    def _merge(self, report: Report, lane: int, count: int, began: int) -> None:
        """The report's facts from the `count`th on have numbers of its own."""
        search, session, referee, nodes = self._search, self._session, self._referee, self._ledger.nodes
        session.facts.add_tallies(report.tallies)
        translate = Translation(
            {1 << at: session.facts.bit(one) for at, one in enumerate(report.facts, count)}
        )

        shared = 1 << count

        def ours(key: Key) -> Key:
            return key if key.situation < shared else Key(key.places, translate(key.situation), key.own)

        self._ledger.read(len(self._chapters), report.chapter)
        self._chapters.append(report.chapter)
        referee.ticks += report.ticks
        referee.deaths += report.deaths
        referee.entered |= report.entered
        rows = [
            row._replace(key=ours(row.key), anchors=tuple(key and ours(key) for key in row.anchors))
            for row in report.rows
        ]
        for row in rows:
            entry = search.archive.entries.get(row.key)
            if entry is None or entry.first or self._lane_of(entry.node) == lane:
                entry = search.admit(row.key, row.places, nodes[row.node])
                if entry is not None:
                    entry.spare_at = row.spare_at
                    if self._lane_of(entry.node) == lane:
                        entry.spare = nodes[row.spare]
            if entry is not None:
                entry.tries += row.tries
        self._ledger.anchor(rows, search.archive)
        search.archive.charge(report.tries)
        for key, sources in report.sources.items():
            session.sources.setdefault(ours(key), set()).update(map(ours, sources))
        for incident, number, snapshot, ticks in report.leads:
            found_at = began + ticks * len(self._lanes)
            state = None if snapshot is None else state_of(snapshot)
            session.add_lead(Lead(incident, nodes[number], state, found_at))


def _result_of(future: Future[bytes]) -> bytes:
    try:
        return future.result()
    except Exception as error:
        error.add_note(
            "A worker could not explore. It must be able to import the game, and a script must call explore"
            " under `if __name__ == '__main__':`."
        )
        raise
