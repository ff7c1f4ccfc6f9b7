"""One round of a search in another process, and what is sent there and back.

A state travels as the way to it, which is far smaller than a snapshot. A process that is sent more errands
keeps its snapshots between them. That saves replays, and changes no result.
"""

import pickle
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...search.archive import Archive, Entry, Key, Node
from ...search.driver import Incident, Place
from ...search.facts import Fact, Facts
from ...search.search import Search, Session
from ...world import Snapshot
from ...world._snapshots import snapshot_of
from .referee import Game, Referee

NUMBERS_AN_ERRAND = 1 << 32


class Row(NamedTuple):
    """An entry, with its nodes by number."""

    key: Key
    places: tuple[Place, ...]
    node: int
    spare: int
    tries: int
    spare_at: int
    anchors: tuple[Key | None, ...]  # of the two nodes


@dataclass
class Briefing:
    """What an errand is told as a round begins."""

    facts: Facts
    still: list[int]
    first_situation: int
    rows: list[Row]
    tries: dict[tuple[int, Place], int]
    facts_by_place: dict[tuple[int, Place], int]
    topics: set[str]
    entered: set[int]
    drought: int


@dataclass
class Report:
    """What an errand has added to that."""

    facts: list[Fact]
    tallies: set[str]
    chapter: bytes
    rows: list[Row]
    tries: dict[tuple[int, Place], int]
    sources: dict[Key, set[Key]]
    leads: list[tuple[Incident, int, Snapshot | None, int]]
    deaths: Counter[tuple[int, int]]
    entered: set[int]
    ticks: int


class Ledger:
    """The nodes that have numbers. They are passed round in chapters, each of which is read once."""

    def __init__(self, root: Node) -> None:
        self.nodes = {0: root}
        self._unwritten: list[Any] = []
        self._next = 1
        self._read: set[int] = set()

    def begin(self, chapter: int) -> None:
        self._next = chapter * NUMBERS_AN_ERRAND + 1
        self._read.add(chapter)

    def number(self, node: Node) -> int:
        new, known = [], node
        while known.number < 0 and known.parent is not None:
            new.append(known)
            known = known.parent
        for one in reversed(new):
            one.number, self._next = self._next, self._next + 1
            self.nodes[one.number] = one
            self._unwritten.append((one.number, known.number, one.holds, one.depth))
            known = one
        return node.number

    def row(self, entry: Entry, tries: int) -> Row:
        anchors = tuple(
            node.anchor.key if node.anchor else None for node in (entry.node, entry.spare) if entry.airborne
        )
        numbers = self.number(entry.node), self.number(entry.spare)
        return Row(entry.key, entry.places, *numbers, tries, entry.spare_at, anchors)

    def write(self) -> bytes:
        written, self._unwritten = self._unwritten, []
        return pickle.dumps(written)

    def read(self, chapter: int, text: bytes) -> None:
        if chapter not in self._read:
            self._read.add(chapter)
            for number, parent, holds, depth in pickle.loads(text):
                node = self.nodes[number] = Node(self.nodes[parent], holds, depth)
                node.number = number

    def anchor(self, rows: list[Row], archive: Archive) -> None:
        for row in rows:
            for number, key in zip((row.node, row.spare), row.anchors, strict=False):
                self.nodes[number].anchor = None if key is None else archive.entries.get(key)


_AT_REST: dict[str, tuple[Session, Ledger]] = {}  # of the latest exploration, by its name


def run_errand(
    name: str, game: bytes, memory: float, chapters: list[bytes], briefing: bytes, job: tuple[int, str, int]
) -> bytes:
    """`job` is the number of the chapter that it is to write, its seed and its ticks."""
    import cloudpickle

    known: Briefing = cloudpickle.loads(briefing)
    rested = _AT_REST.pop(name, None)
    session, ledger = rested or _open(cloudpickle.loads(game), memory)
    for number, chapter in enumerate(chapters):
        ledger.read(number, chapter)
    ledger.begin(job[0])
    report = _search(session, ledger, known, *job[1:])
    _AT_REST.clear()
    _AT_REST[name] = session, ledger
    return bytes(cloudpickle.dumps(report))


def forget_errands() -> None:
    _AT_REST.clear()


def _open(game: Game, memory: float) -> tuple[Session, Ledger]:
    session = Session(Referee(game), memory, Facts())
    session.may_mute = False  # all errands must agree on that
    return session, Ledger(session.store.root)


def _search(session: Session, ledger: Ledger, known: Briefing, seed: str, ticks: int) -> Report:
    referee, facts, count = session.driver, known.facts, len(known.facts.listed)
    assert isinstance(referee, Referee)
    session.facts = session.reader.facts = facts
    session.reader.still, session.leads, session.sources = known.still, {}, {}
    session.reader.forget()
    referee.ticks, referee.deaths = 0, Counter()
    referee.entered, referee.reported = known.entered, known.topics
    search = Search(session, session.store.root, seed)
    archive = search.archive = Archive(facts, known.first_situation)
    search.last_place = -known.drought
    for row in known.rows:
        entry = Entry(row.key, row.places, ledger.nodes[row.node])
        entry.spare, entry.tries, entry.spare_at = ledger.nodes[row.spare], row.tries, row.spare_at
        archive.add(entry)
    archive.charge(known.tries)
    archive.learn(known.facts_by_place)
    ledger.anchor(known.rows, archive)

    search.run(lambda: referee.ticks >= ticks)

    rows, before = [], {row.key: row for row in known.rows}
    for entry in archive:
        old, now = before.get(entry.key), (entry.node.number, entry.spare.number, entry.tries)
        if old is None or (old.node, old.spare, old.tries) != now:
            rows.append(ledger.row(entry, entry.tries - (old.tries if old else 0)))
    tries = {where: spot.tries - known.tries.get(where, 0) for where, spot in archive.spots.items()}
    leads = [
        (lead.incident, ledger.number(lead.node), lead.state and snapshot_of(lead.state), lead.found_at)
        for lead in session.leads.values()
    ]
    return Report(
        facts.listed[count:],
        facts.tallies,
        ledger.write(),
        rows,
        tries,
        session.sources,
        leads,
        referee.deaths,
        referee.entered,
        referee.ticks,
    )
