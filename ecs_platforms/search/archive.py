"""The states that a search has found, and the choice of which to go on from.

The idea is Go-Explore's (Ecoffet and others, 2021), on two levels: first a situation, then a place in it.
A situation is *novel*, as in best-first width search (Lipovetzky and Geffner, 2017), if it has a fact that
none as far along has had.
"""

import heapq
from collections.abc import Hashable
from typing import Any, Final, final

from .atlas import Spot
from .facts import Facts
from .places import Place
from .tree import TreeNode

# The ways of choosing, which take turns: none is best in every game.
BY_PLACE: Final = 0
BY_PROGRESS: Final = 1
BY_FAMILY: Final = 2

AIR_COST: Final = 3  # tries that one from the air counts as, since little can be decided there
TICKS_A_POINT: Final = 1500.0  # of fruitless search, that cancel one point of progress
STALE_POINTS: Final = 2.0  # the handicap of a situation that is not novel
FIRST_TICKS: Final = 200.0  # that a family counts as having had from the start
STALE_FAMILY: Final = 4.0  # the handicap of a family that is not novel, as a factor
TRIES_A_POINT: Final = 4.0  # of a cell, that cancel one point of progress
USUAL_SITES: Final = 160
HALTED_COST: Final = 6  # of a tick in a dialogue, which has few ways on
FIRST_WAIT: Final = 300  # ticks
WAIT_SHARE: Final = 12  # a wait with no sign of anything to come is at most this part of a situation's ticks


class Ranked:
    """Something that takes turns. Its rank may grow without notice, and is looked at when it comes up."""

    def rank(self) -> float:
        raise NotImplementedError


@final
class Turns:
    """Of those with the lowest rank, the latest to come goes first."""

    def __init__(self) -> None:
        self._heap: Final[list[tuple[float, int, Ranked]]] = []

    def add(self, item: Ranked) -> None:
        heapq.heappush(self._heap, (item.rank(), -len(self._heap), item))

    def first(self) -> Any:
        while True:
            rank, order, item = self._heap[0]
            if item.rank() <= rank:
                return item
            heapq.heapreplace(self._heap, (item.rank(), order, item))


@final
class Cell(Ranked):
    """One key's states: the soonest reached, the best supplied, and a recent one in case those are doomed."""

    def __init__(self, situation: "Situation", spot: Spot, node: TreeNode, merit: float) -> None:
        self.situation = situation
        self.spot: Final = spot
        self.soonest = node
        self.best = node
        self.spare = node
        self.merit = merit  # the best one's
        self.tries = 0
        self.spare_at = 0  # tries
        self.cost = AIR_COST if spot.airborne else 1
        self.is_left = False  # a try from it has come to a foothold, or to an end

    def rank(self) -> float:
        points = self.situation.progress - self.situation.roamed // (2.0 * TICKS_A_POINT)
        return (self.tries + 0.5) * self.cost - TRIES_A_POINT * points


@final
class Situation(Ranked):
    def __init__(self, facts: int, progress: float, is_novel: bool, family: "Family") -> None:
        self.facts: Final = facts
        self.progress: Final = progress
        self.is_novel: Final = is_novel
        self.family: Final = family
        self.cells: Final[dict[Spot, Cell]] = {}
        self.turns: Final = Turns()
        self.places: Final[set[Hashable]] = set()  # of each of several players
        self.spent = 0  # ticks, when it was chosen
        self.roamed = 0  # and when a place in it was
        self.is_fleeting = False  # it ends by itself, so the whole way through it must be quick
        self.is_halted = False  # by a pause or a cutscene
        self.waited = 0  # the longest, in ticks
        self.targets: list[Any] | None = None

    def entrance(self) -> Cell:
        return next(iter(self.cells.values()))

    def charge(self, ticks: int, way: int, sites: int) -> None:
        """A dialogue, or a level with few `sites`, has soon shown all that it has."""
        is_dialogue = self.is_halted and len(self.cells) < 8
        cost = ticks * (HALTED_COST if is_dialogue else min(max(USUAL_SITES // sites, 1), 4))
        if way == BY_PLACE:
            self.roamed += cost
        else:
            self.spent += cost
            self.family.spent += ticks

    def patience(self, is_pending: bool) -> int:
        """Return how long to wait here, if a wait is due. Each is twice as long as the last."""
        ticks = max(FIRST_WAIT, 2 * self.waited)
        if self.spent < (4 * self.waited if is_pending else WAIT_SHARE * ticks):
            return 0
        self.waited = ticks
        return ticks

    def odds(self, spot: Spot) -> float:
        """Return the chance that an errand sets out from a spot, and not from further back."""
        cell = self.cells.get(spot)
        return 0.0 if cell is None else 0.1 if self.is_fleeting else max(0.1, 2.0 / (3.0 + cell.tries))

    def rank(self) -> float:
        return self.spent / TICKS_A_POINT - self.progress + (0.0 if self.is_novel else STALE_POINTS)


@final
class Family(Ranked):
    """The situations with one gist. They share their turns, so twenty coins do not make a million rooms."""

    def __init__(self, gist: int, handicap: float) -> None:
        self.gist: Final = gist
        self.handicap: Final = handicap
        self.turns: Final = Turns()
        self.spent = 0
        self.squandered = 0  # how many of the actions have been pressed in it over and over

    def rank(self) -> float:
        return (self.spent + FIRST_TICKS) * self.handicap


@final
class Site(Ranked):
    """One player's place, in all situations."""

    def __init__(self, cost: int) -> None:
        self.cost: Final = cost
        self.turns: Final = Turns()
        self.tries = 0

    def rank(self) -> float:
        return (self.tries + 0.5) * self.cost


@final
class Archive:
    def __init__(self, facts: Facts, first: int) -> None:
        self.first: Final = first  # situation
        self.situations: Final[dict[int, Situation]] = {}
        self.families: Final[dict[int, Family]] = {}
        self.sites: Final[dict[Hashable, Site]] = {}
        self.cells: Final[list[Cell]] = []
        self.reached: Final[set[Place]] = set()
        self.seen = 0  # all the facts
        self._facts: Final = facts
        self._seen_at: Final[dict[int, int]] = {}  # by progress
        self._turns: Final = [Turns(), Turns(), Turns()]

    def cell(self, situation: int, spot: Spot) -> Cell | None:
        known = self.situations.get(situation)
        return None if known is None else known.cells.get(spot)

    def add(self, facts: int, spot: Spot, node: TreeNode, merit: float) -> Cell:
        situation = self.situations.get(facts) or self._add_situation(facts)
        cell = situation.cells[spot] = Cell(situation, spot, node, merit)
        self.cells.append(cell)
        names = site_names(spot)
        if len(names) > 1:  # a new pairing of old places is seldom worth much
            cell.cost *= AIR_COST if situation.places.issuperset(names) else 1
            situation.places.update(names)
        situation.turns.add(cell)
        for name in names:
            site = self.sites.get(name)
            if site is None:
                site = self.sites[name] = Site(AIR_COST if spot.airborne else 1)
                self._turns[BY_PLACE].add(site)
                self.reached.update(spot.places)
            site.turns.add(cell)
        return cell

    def _add_situation(self, bits: int) -> Situation:
        facts = self._facts
        progress, gist = facts.progress(bits, self.first), facts.gist(bits) & ~facts.statuses
        level = round(2.0 * facts.progress(gist, facts.gist(self.first) & ~facts.statuses))
        seen = self._seen_at.get(level, 0)
        self._seen_at[level] = seen | bits
        self.seen |= bits
        family = self.families.get(gist)
        if family is None:
            handicap = 1.0 if gist & ~seen else STALE_FAMILY
            family = self.families[gist] = Family(gist, handicap)
            self._turns[BY_FAMILY].add(family)
        is_novel = bits & ~seen != 0 and not bits & facts.aftermath()
        situation = self.situations[bits] = Situation(bits, progress, is_novel, family)
        situation.is_fleeting = bool(bits & facts.fleeting & ~facts.cheap & ~self.first)
        family.turns.add(situation)
        self._turns[BY_PROGRESS].add(situation)
        return situation

    def choose_by_place(self) -> Cell:
        """Return a state at the least tried place, in a situation that is far along."""
        site: Site = self._turns[BY_PLACE].first()
        site.tries += 1
        cell: Cell = site.turns.first()
        return cell

    def choose_situation(self, way: int) -> Situation:
        """Return the furthest along that still yields, or else one of the family that has had the least."""
        turns = self._turns[way] if way == BY_PROGRESS else self._turns[way].first().turns
        situation: Situation = turns.first()
        return situation

    def revised(self) -> "Archive":
        """Return the archive after a change in what counts. States that are now alike merge."""
        archive = Archive(self._facts, self._facts.current(self.first))
        for old in self.situations.values():
            facts = self._facts.current(old.facts)
            for spot, cell in old.cells.items():
                new = archive.cell(facts, spot)
                if new is None:
                    new = archive.add(facts, spot, cell.soonest, cell.merit)
                    new.best, new.spare = cell.best, cell.spare
                elif cell.soonest.depth < new.soonest.depth:
                    new.soonest = cell.soonest
                new.tries, new.is_left = new.tries + cell.tries, new.is_left or cell.is_left
            situation = archive.situations[facts]
            situation.spent += old.spent
            situation.roamed += old.roamed
            situation.family.spent += old.spent
            situation.is_halted = old.is_halted
            situation.waited = max(situation.waited, old.waited)
            situation.targets = situation.targets or old.targets
        for name, site in self.sites.items():
            archive.sites[name].tries = site.tries
        return archive


def site_names(spot: Spot) -> list[Hashable]:
    return [spot] if len(spot.places) == 1 else list(enumerate(spot.places))
