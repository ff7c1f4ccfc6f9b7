"""Go-Explore: go back to a state that has had few tries, play on at random, and keep what is new."""

import itertools
import random
import weakref
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .._engine.state.world_state import State
from .archive import Archive, Bucket, Key, SnapshotCache, TreeNode, no_pull
from .driver import WIN, Driver, Verdict
from .facts import FactReader, Facts
from .jumps import JumpPlanner
from .moves import IDLE, LONGEST_HOLD, Hold, RandomPlayer
from .places import AIR, Place

RUN_TICKS = 80  # that a run goes on for, after its last novel state
LONGEST_RUN = 900
LONG_EVERY = 71  # runs: something may happen only in time
STRICT_EVERY = 97  # runs. Watching every law makes a tick ten times as dear.
SOONER = 20  # ticks by which a way to a known state must be quicker, to replace the old
LATER = 60  # ticks by which a spare state may come later, for each try that its bucket has had
SPARE_EVERY = 2  # tries of a bucket before its spare state is replaced
BUCKET_BYTES = 3000  # with its nodes, links and places in queues
AIR_BLOCK = 4  # cells. A jump that gets a little higher than the others is no news.
EXIT = Key((), -1)  # stands for a win, a restart or a crash: all are ways out of a state


class Candidate(NamedTuple):
    """A verdict as the search met it, which is yet to be confirmed."""

    verdict: Verdict
    node: TreeNode
    state: State | None
    found_at: int  # ticks into the search


class Session:
    """What the searches of one game share."""

    def __init__(self, driver: Driver, megabytes: float, report: Callable[[int], object]) -> None:
        """`report` is told the driver's ticks after each run."""
        self.driver, self.facts, self.report = driver, Facts(), report
        self.reader = FactReader(driver, self.facts)
        self.cache = SnapshotCache(driver, megabytes * 1e6 * 0.6)
        self.most_buckets = int(megabytes * 1e6 * 0.4 / BUCKET_BYTES)
        self.candidates: dict[str, Candidate] = {}  # by signature
        self.first_candidates: dict[str, Candidate] = {}  # which hidden state has had the least time to spoil
        self.sources: dict[Key, set[Key]] = {}  # the states from which each has been reached
        self.searches: weakref.WeakSet[GoExplore] = weakref.WeakSet()
        self.side_on = driver.side_on()
        if driver.game.key is None:
            self.reader.calibrate()

    def is_won(self) -> bool:
        return WIN in self.candidates

    def key(self) -> tuple[Key, tuple[Place, ...]]:
        """Return the key of the state that the world is in, and its players' places."""
        driver = self.driver
        places = driver.places()
        if driver.game.key is None:
            return Key(places, self.reader.read()), places
        return Key((), 0, (driver.own_key(),)), places

    def try_key(self) -> tuple[Key, tuple[Place, ...]] | None:
        """Return None if the run is over, as it is when the caller's `key` raises."""
        try:
            return None if self.driver.over else self.key()
        except Exception as error:
            self.driver.fail(error)
            return None

    def mute(self) -> None:
        """Stop telling states apart by the facets that have proved noisy."""
        translate = self.facts.mute()
        self.reader.forget()

        def rewritten(key: Key) -> Key:
            return key if key == EXIT else key._replace(situation=translate(key.situation))

        old, self.sources = self.sources, {}
        for key, sources in old.items():
            self.sources.setdefault(rewritten(key), set()).update(map(rewritten, sources))
        for search in self.searches:
            search.archive = search.archive.rewritten(translate)
            search.exits = set(map(rewritten, search.exits))

    def note(self, verdict: Verdict, node: TreeNode) -> None:
        """The world is in the state in which the verdict has left it."""
        known = self.candidates.get(verdict.signature)
        if known is None or node.depth < known.node.depth:
            found_at = self.driver.ticks if known is None else known.found_at
            candidate = Candidate(verdict, node, self.driver.state(), found_at)
            self.candidates[verdict.signature] = candidate
            self.first_candidates.setdefault(verdict.signature, candidate)


class GoExplore:
    """A search from one state. A state is *news* if it has a place or a fact that is new altogether."""

    def __init__(
        self, session: Session, start: TreeNode, seed: str, pull: Callable[[Place], int] = no_pull
    ) -> None:
        self.session, self.start, self._driver = session, start, session.driver
        self._chance = random.Random(seed)
        self._player = RandomPlayer(self._chance, session.side_on, self._driver.game.actions)
        self._jumps = JumpPlanner(session.driver, self._chance)
        self.exits: set[Key] = set()  # a search for a way out ends at one of these
        self.escaped = False
        self._runs = self.spent = 0
        self.last_new = self.last_news = self._last_place = self._driver.ticks
        self.longest_stall = 0  # ticks without news, on the way to a win
        self.stall_a_state = 0.0  # the same, for each state that shared those ticks
        self._blocks: set[tuple[int, int]] = set()
        session.cache.visit(start)
        key, places = session.key()
        self.archive = Archive(session.facts, key.situation, pull)
        self.archive.add(Bucket(key, places, start))
        session.searches.add(self)

    def run(self, done: Callable[[], object]) -> None:
        session, driver = self.session, self._driver
        while not (self.escaped or done()):
            self._runs += 1
            bucket = self.archive.choose()
            node = bucket.spare if self._chance.random() < 0.4 else bucket.node
            session.cache.visit(node)
            driver.be_strict(self._runs % STRICT_EVERY == 3)
            before = driver.ticks
            planned = self._jumps.plan(bucket, self.archive, driver.ticks - self._last_place)
            long = planned or self._runs % LONG_EVERY == 0
            self._play(bucket, node, planned or self._player.run(), LONGEST_RUN if long else RUN_TICKS)
            driver.end_run()
            driver.ticks = max(driver.ticks, before + 1)  # even a game that cannot be played uses its budget
            self.spent += driver.ticks - before
            if session.facts.noisy:
                session.mute()
            session.report(driver.ticks)

    def wait(self, ticks: int) -> None:
        """Do nothing for a long time, and then play for as long. Some doors are only slow."""
        bucket, before = next(iter(self.archive)), self._driver.ticks
        for holds in (
            itertools.repeat(((IDLE,) * len(self._driver.players.current), LONGEST_HOLD)),
            self._player.run(),
        ):
            if not self.escaped:
                self.session.cache.visit(self.start)
                self._play(bucket, self.start, holds, ticks)
        self.spent += self._driver.ticks - before
        self.last_news = self._driver.ticks

    def _play(self, first: Bucket, node: TreeNode, holds: Iterable[Hold], ticks: int) -> None:
        """Links join only states with a footing. One cell of air holds both a leap and a fall to doom."""
        session, driver, buckets = self.session, self._driver, self.archive.buckets
        since: list[Hold] = []
        depth, end, latest_end = node.depth, node.depth + ticks, node.depth + max(ticks, LONGEST_RUN)
        anchor = node.anchor if first.airborne and node is not self.start else first
        origins = {first.key} if anchor is None else {first.key, anchor.key}
        situation, restarted = first.key.situation, False
        for hold in holds:
            began, known = depth, len(session.facts.listed)
            found = None
            for played in driver.along([hold]):
                since.append(played)
                depth += played[1]
                found, restarted = session.try_key(), restarted or driver.restarted
                for verdict in driver.verdicts:
                    session.note(verdict, TreeNode(node, tuple(since), depth))
                if driver.restarted or (driver.over and driver.verdicts):
                    self._link(origins, EXIT)
            if found is None or self.escaped:
                return
            if len(session.facts.listed) > known:
                session.facts.note_time(situation, found[0].situation, depth - began, driver.world.tick_rate)
            if restarted:
                session.facts.note_death(found[0].situation & ~situation)
                end = depth
            situation, bucket = found[0].situation, buckets.get(found[0])
            if bucket is None or _is_worth_keeping(bucket, depth):
                reached, is_new = TreeNode(node, tuple(since), depth), bucket is None
                bucket = self._admit(*found, reached)
                if bucket is not None:
                    if is_new and bucket.novel:  # few of the others are ever gone back to
                        session.cache.keep(reached)
                    reached.anchor = anchor if bucket.airborne else bucket
                    node, since = reached, []
                    if is_new and bucket.novel and not restarted:
                        end = min(max(end, depth + RUN_TICKS), latest_end)
            if bucket is not None and bucket is not anchor and found[1][0][2] != AIR:
                self._link(origins, bucket.key)
                anchor, origins = bucket, {bucket.key}
            if depth >= end or self.escaped:
                return

    def _link(self, origins: set[Key], key: Key) -> None:
        self.session.sources.setdefault(key, set()).update(origins)
        self.escaped = self.escaped or key in self.exits

    def _admit(self, key: Key, places: tuple[Place, ...], node: TreeNode) -> Bucket | None:
        """Take in a state, and return its bucket. Once memory is full, only novel states are taken."""
        archive, now = self.archive, self._driver.ticks
        bucket = archive.buckets.get(key)
        if bucket is None:
            room = self.session.most_buckets - len(archive.buckets)
            if room <= 0 or (room < len(archive.buckets) and not archive.is_novel(key, places)):
                return None
            bucket = Bucket(key, places, node)
            if (0, places[0]) not in archive.spots:
                self._last_place = now
            if self._is_news(bucket):
                if not self.session.is_won():
                    stall = now - self.last_news
                    self.longest_stall = max(self.longest_stall, stall)
                    self.stall_a_state = max(self.stall_a_state, stall / len(archive.buckets))
                self.last_news = now
            archive.add(bucket)
            self.last_new = now
        elif node.depth < bucket.node.depth:
            bucket.node = node
        else:
            bucket.spare, bucket.spare_at = node, bucket.tries
        return bucket

    def _is_news(self, bucket: Bucket) -> bool:
        column, row, _ = bucket.places[0]
        block = column // AIR_BLOCK, row // AIR_BLOCK
        nearby = bucket.airborne and block in self._blocks and len(bucket.places) == 1
        self._blocks.add(block)
        return self.archive.is_news(bucket.key, () if nearby else bucket.places)


def _is_worth_keeping(bucket: Bucket, depth: int) -> bool:
    later = depth - bucket.node.depth
    spare_is_stale = bucket.tries >= bucket.spare_at + SPARE_EVERY
    return later <= -SOONER or (spare_is_stale and later <= LATER * bucket.tries)
