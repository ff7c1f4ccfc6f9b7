"""Going back to a state that has had few tries, playing on at random, and keeping what is new."""

import itertools
import random
import weakref
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .._engine.state.world_state import State
from .archive import Archive, Entry, Key, Node, no_pull
from .driver import AIR, WIN, Driver, Incident, Place
from .facts import Facts, Translation
from .jumps import Jumps
from .moves import IDLE, LONGEST_HOLD, Hold, RandomPlayer
from .reader import Reader
from .store import Store

RUN_TICKS = 80  # that a run goes on for, after its last novel state
LONGEST_RUN = 900
LONG_EVERY = 71  # runs: something may happen only in time
SOONER = 20  # ticks by which a way to a known state must be quicker, to replace the old
LATER = 60  # ticks by which a spare state may come later, for each try that its entry has had
SPARE_EVERY = 2  # tries of an entry before its spare state is replaced
ENTRY_BYTES = 3000  # with its nodes, links and places in queues
AIR_BLOCK = 4  # cells. A jump that gets a little higher than the others is no news.
EXIT = Key((), -1)  # stands for a win, a restart or a crash: all are ways out of a state


class Lead(NamedTuple):
    """An incident as the search met it, which is yet to be confirmed."""

    incident: Incident
    node: Node
    state: State | None
    found_at: int  # ticks into the search


class Session:
    """What the searches of one game share."""

    def __init__(self, driver: Driver, megabytes: float, facts: Facts | None = None) -> None:
        self.driver, self.facts = driver, facts or Facts()
        self.reader = Reader(driver, self.facts)
        self.store = Store(driver, megabytes * 1e6 * 0.6)
        self.most_entries = int(megabytes * 1e6 * 0.4 / ENTRY_BYTES)
        self.leads: dict[str, Lead] = {}  # by topic
        self.first_leads: dict[str, Lead] = {}  # which hidden state has had the least time to spoil
        self.sources: dict[Key, set[Key]] = {}  # the states from which each has been reached
        self.searches: weakref.WeakSet[Search] = weakref.WeakSet()
        self.may_mute = True
        self.report: Callable[[], object] = lambda: None
        self.side_on = driver.side_on()
        if facts is None and driver.rules.key is None:
            self.reader.calibrate()

    def key(self) -> tuple[Key, tuple[Place, ...]]:
        """Return the key of the state that the world is in, and its players' places."""
        driver = self.driver
        places = driver.places()
        if driver.rules.key is None:
            return Key(places, self.reader.read()), places
        key = Key((), 0, (driver.own_key(),))
        return key, places

    def try_key(self) -> tuple[Key, tuple[Place, ...]] | None:
        """Return None if the run is over, as it is when the caller's `key` raises."""
        try:
            return None if self.driver.over else self.key()
        except Exception as error:
            self.driver.fail(error)
            return None

    def mute(self) -> None:
        """Stop telling states apart by the facets that have proved noisy."""
        translate = Translation(self.facts.mute())
        self.reader.forget()

        def rewritten(key: Key) -> Key:
            return key if key == EXIT else key._replace(situation=translate(key.situation))

        old, self.sources = self.sources, {}
        for key, sources in old.items():
            self.sources.setdefault(rewritten(key), set()).update(map(rewritten, sources))
        for search in self.searches:
            search.archive = search.archive.rewritten(translate)
            search.exits = set(map(rewritten, search.exits))

    def note(self, incident: Incident, node: Node) -> None:
        """The world is in the state in which the incident has left it."""
        known = self.leads.get(incident.topic)
        if known is None or node.depth < known.node.depth:
            self.add_lead(Lead(incident, node, self.driver.state(), self.driver.ticks))

    def add_lead(self, lead: Lead) -> None:
        self.first_leads.setdefault(lead.incident.topic, lead)
        known = self.leads.setdefault(lead.incident.topic, lead)
        sooner = min(known, lead, key=lambda one: one.node.depth)
        self.leads[lead.incident.topic] = sooner._replace(found_at=min(known.found_at, lead.found_at))


class Search:
    def __init__(
        self, session: Session, start: Node, seed: str, pull: Callable[[Place], int] = no_pull
    ) -> None:
        self.session, self.start, self._driver = session, start, session.driver
        self._chance = random.Random(seed)
        self._player = RandomPlayer(self._chance, session.side_on, self._driver.rules.actions)
        self.jumps = Jumps(session.driver, self._chance)
        self.exits: set[Key] = set()  # a search for a way out ends at one of these
        self.escaped = False
        self.runs = self.spent = 0
        self.last_new = self.last_news = self.last_place = self._driver.ticks
        self.longest_drought = 0  # ticks without news, on the way to a win
        self.drought_a_state = 0.0  # the same, for each state that shared those ticks
        self._blocks: set[tuple[int, int]] = set()
        session.store.visit(start)
        key, places = session.key()
        self.archive = Archive(session.facts, key.situation)
        self.archive.pull = pull
        self.archive.add(Entry(key, places, start))
        session.searches.add(self)

    def run(self, done: Callable[[], object]) -> None:
        session, driver = self.session, self._driver
        while not (self.escaped or done()):
            self.runs += 1
            entry = self.archive.choose()
            node = entry.spare if self._chance.random() < 0.4 else entry.node
            session.store.visit(node)
            driver.begin_run(self.runs)
            before = driver.ticks
            planned = self.jumps.plan(entry, self.archive, driver.ticks - self.last_place)
            long = planned or self.runs % LONG_EVERY == 0
            self._play(entry, node, planned or self._player.run(), LONGEST_RUN if long else RUN_TICKS)
            driver.begin_run(0)
            driver.ticks = max(driver.ticks, before + 1)  # even a game that cannot be played uses its budget
            self.spent += driver.ticks - before
            if session.facts.noisy and session.may_mute:
                session.mute()
            session.report()

    def wait(self, ticks: int) -> None:
        """Do nothing for a long time, and then play for as long. Some doors are only slow."""
        entry, before = next(iter(self.archive)), self._driver.ticks
        for holds in (
            itertools.repeat(((IDLE,) * len(self._driver.players), LONGEST_HOLD)),
            self._player.run(),
        ):
            if not self.escaped:
                self.session.store.visit(self.start)
                self._play(entry, self.start, holds, ticks)
        self.spent += self._driver.ticks - before
        self.last_news = self._driver.ticks

    def _play(self, first: Entry, node: Node, holds: Iterable[Hold], ticks: int) -> None:
        """Links join only states with a footing. One cell of air holds both a leap and a fall to doom."""
        session, driver, entries = self.session, self._driver, self.archive.entries
        since: list[Hold] = []
        depth, end, latest_end = node.depth, node.depth + ticks, node.depth + max(ticks, LONGEST_RUN)
        anchor = node.anchor if first.airborne and node is not self.start else first
        origins = {first.key} if anchor is None else {first.key, anchor.key}
        situation, restarted = first.key.situation, False
        for move, wanted in holds:
            began, known = depth, len(session.facts.listed)
            while wanted > 0:
                done = driver.hold(move, wanted)
                since.append((move, done))
                depth, wanted = depth + done, 0 if driver.over else wanted - done
                found, restarted = session.try_key(), restarted or driver.restarted
                for incident in driver.incidents:
                    session.note(incident, Node(node, tuple(since), depth))
                if driver.restarted or (driver.over and driver.incidents):
                    self._link(origins, EXIT)
            if found is None or self.escaped:
                return
            if len(session.facts.listed) > known:
                session.facts.note_time(situation, found[0].situation, depth - began, driver.world.tick_rate)
            if restarted:
                session.facts.note_death(found[0].situation & ~situation)
                end = depth
            situation, entry = found[0].situation, entries.get(found[0])
            if entry is None or _is_worth_keeping(entry, depth):
                reached, is_new = Node(node, tuple(since), depth), entry is None
                entry = self.admit(*found, reached)
                if entry is not None:
                    if is_new and entry.novel:  # few of the others are ever gone back to
                        session.store.keep(reached)
                    reached.anchor = anchor if entry.airborne else entry
                    node, since = reached, []
                    if is_new and entry.novel and not restarted:
                        end = min(max(end, depth + RUN_TICKS), latest_end)
            if entry is not None and entry is not anchor and found[1][0][2] != AIR:
                self._link(origins, entry.key)
                anchor, origins = entry, {entry.key}
            if depth >= end or self.escaped:
                return

    def _link(self, origins: set[Key], key: Key) -> None:
        self.session.sources.setdefault(key, set()).update(origins)
        self.escaped = self.escaped or key in self.exits

    def admit(self, key: Key, places: tuple[Place, ...], node: Node) -> Entry | None:
        """Take in a state, and return its entry. Once memory is full, only novel states are taken."""
        archive, now = self.archive, self._driver.ticks
        entry = archive.entries.get(key)
        if entry is None:
            room = self.session.most_entries - len(archive.entries)
            if room <= 0 or (room < len(archive.entries) and not archive.is_novel(key, places)):
                return None
            entry = Entry(key, places, node)
            if (0, places[0]) not in archive.spots:
                self.last_place = now
            if self._is_news(entry):
                if WIN not in self.session.leads:
                    drought = now - self.last_news
                    self.longest_drought = max(self.longest_drought, drought)
                    self.drought_a_state = max(self.drought_a_state, drought / len(archive.entries))
                self.last_news = now
            archive.add(entry)
            self.last_new = now
        elif node.depth < entry.node.depth:
            entry.node = node
        else:
            entry.spare, entry.spare_at = node, entry.tries
        return entry

    def _is_news(self, entry: Entry) -> bool:
        column, row, _ = entry.places[0]
        block = column // AIR_BLOCK, row // AIR_BLOCK
        nearby = entry.airborne and block in self._blocks and len(entry.places) == 1
        self._blocks.add(block)
        return self.archive.is_news(entry.key, () if nearby else entry.places)


def _is_worth_keeping(entry: Entry, depth: int) -> bool:
    later = depth - entry.node.depth
    return later <= -SOONER or (entry.tries >= entry.spare_at + SPARE_EVERY and later <= LATER * entry.tries)
