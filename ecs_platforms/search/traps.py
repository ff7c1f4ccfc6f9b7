"""Looking for soft locks: states from which a search of their own finds no way out."""

import itertools
import random
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from .archive import Archive, Cell, Situation
from .atlas import Spot
from .driver import WIN
from .go_explore import GoExplore
from .moves import Route, length
from .places import AIR, GONE, Place
from .run import RUN_TICKS
from .shrinking import Shortcuts, Shrinker
from .tree import Key, TreeNode

MOST_TRAPS = 5
LONGEST_WAIT = 60.0  # s
FIRST_LOOK = 0.25  # the share of the patience that comes before a route is shortened
TICKS_A_CELL = 4  # between two surveys, which cost about as much
THOROUGHNESS = 4  # times the ticks that the win took
LEAST_EFFORT = 10  # times `escape`, since the win may have been a lucky one
MOST_TICKS_A_CELL = 2000  # of a place that nobody has left, which is enough however hard the win was
MOST_REPLAYS = 4  # of parts of the win
PIT_SHARE = 1 / 3  # of all the places to stand, at most


@dataclass
class Trap:
    search: GoExplore  # that found no way out
    found_at: int
    is_of_goal: bool  # the game has been won
    lost: Spot | None  # the place that it cuts off, in a game that has not been won
    cause: list[str]

    @property
    def places(self) -> set[Place]:
        return self.search.archive.reached


class TrapFinder:
    """A search that is cut short by the budget says nothing. Only one that runs dry is evidence.

    Without a win, nothing shows where the game is meant to go. A state is then a trap only if it is a small
    and empty pit, or if it can no longer open the furthest way that has been opened.
    """

    def __init__(self, search: GoExplore, escape: int, seed: str, pits_only: bool) -> None:
        self._main, self._session, self._driver = search, search.session, search.session.driver
        self._escape, self._seed, self._pits_only = escape, seed, pits_only
        self._chance = random.Random(seed)
        self._roomy = PIT_SHARE * len(_footholds(search.archive))
        self._furthest: Spot | None = None
        self._gates = 0  # the facts without which it has never been reached
        self._settled: set[Hashable] = set()  # what needs no further look, as a pattern
        self._safe_spots: set[Spot] = set()
        self._safe_gists: set[Key] = set()
        self._hardest = 0  # the most ticks that an escape has taken
        self._trials = 0
        self.traps: list[Trap] = []
        self.cut_short = False  # a state looked like a trap, and the ticks ran out

    def run(self, end: int, overtime: int, shrinking: int) -> None:
        """Try the likeliest suspects until the driver's ticks come to `end`.

        The suspect of that moment is followed up for as long as that takes, within `overtime`.
        """
        driver, last_end = self._driver, end + overtime
        if not (self._session.is_won() or self._pits_only):
            self._find_furthest()
        while len(self.traps) < MOST_TRAPS and driver.ticks < end and (suspects := self._suspects()):
            stale = driver.ticks + TICKS_A_CELL * len(self._main.archive.cells)
            for suspect in suspects:
                if self._is_open(key := self._session.current((suspect.situation.facts, suspect.spot))):
                    self._settled.add(key)
                    first = self._search_from(suspect.soonest)
                    if self._runs_dry(first, FIRST_LOOK, last_end):
                        began = driver.ticks
                        if not self._follow_up(first, last_end, shrinking):  # the others keep their turns
                            end = min(end + driver.ticks - began, last_end)
                        break
                if driver.ticks >= min(stale, end):
                    break
        # A later search may have come upon a way out after all.
        self.traps = [trap for trap in self.traps if _start_of(trap.search) not in self._session.safe]

    def _find_furthest(self) -> None:
        """Let the place behind the most gates stand in for the goal."""
        archive, gates, soonest = self._main.archive, dict[Spot, int](), dict[Spot, int]()
        for cell in archive.cells:
            if cell.spot.places[0][2] not in (AIR, GONE):
                gates[cell.spot] = gates.get(cell.spot, self._session.facts.gates) & cell.situation.facts
                soonest[cell.spot] = min(soonest.get(cell.spot, cell.soonest.depth), cell.soonest.depth)
        furthest = max(gates, key=lambda spot: (gates[spot].bit_count(), soonest[spot]), default=None)
        if furthest is not None and gates[furthest]:
            self._furthest, self._gates = furthest, gates[furthest]
            for cell in archive.cells:
                if cell.situation.facts & self._gates == self._gates and cell.spot is furthest:
                    self._session.make_safe((cell.situation.facts, furthest))

    # Suspects

    def _fits(self, key: Key, pattern: set[Hashable]) -> bool:
        gist = self._session.facts.gist(key[0])
        return key not in self._session.safe and not pattern.isdisjoint((key, (key[1], gist), key[1], gist))

    def _is_open(self, key: Key) -> bool:
        return key not in self._session.safe and not self._fits(key, self._settled)

    def _suspects(self) -> list[Cell]:
        """Return a state of each group that has shown no way out, with the likeliest groups first.

        By turns, those are places that nobody has left, what has had the most tries in vain, and what has
        the least in hand, as after a waste.
        """
        facts, groups = self._session.facts, defaultdict[Hashable, list[Cell]](list)
        gists = {bits: facts.gist(bits) for bits in {bits for bits, _ in self._session.safe}}
        self._safe_gists = {(gists[bits], spot) for bits, spot in self._session.safe}
        self._safe_spots = {spot for _, spot in self._safe_gists}
        gists |= {bits: facts.gist(bits) for bits in self._main.archive.situations}
        others = []
        for cell in self._main.archive.cells:
            spot, bits, gist = cell.spot, cell.situation.facts, gists[cell.situation.facts]
            if (spot.airborne and (cell.is_left or cell.tries < 2)) or not self._is_open((bits, spot)):
                continue
            if spot not in self._safe_spots:
                groups[spot].append(cell)
            elif (gist, spot) not in self._safe_gists and not bits & facts.aftermath():
                groups[gist].append(cell)
            else:
                others.append(cell)
        tries = {name: sum(1 + cell.tries for cell in group) for name, group in groups.items()}
        chosen = {name: self._chance.choice(group) for name, group in groups.items()}
        most_tried = sorted(groups, key=tries.__getitem__, reverse=True)
        places = [name for name in most_tried if isinstance(name, Spot)]
        families = [name for name in most_tried if not isinstance(name, Spot)]
        means = {bits: facts.means(bits) for bits in self._main.archive.situations}
        poorest = [min(groups[name], key=lambda cell: means[cell.situation.facts]) for name in families]
        poorest.sort(key=lambda cell: means[cell.situation.facts])
        turns = itertools.zip_longest(poorest, map(chosen.get, places), map(chosen.get, families))
        self._chance.shuffle(others)
        return [cell for turn in turns for cell in turn if cell is not None] + others

    # Evidence

    def _search_from(self, node: TreeNode) -> GoExplore:
        self._trials += 1
        return GoExplore(self._session, node, f"{self._seed} trap {self._trials}", seeks_safety=True)

    def _runs_dry(self, search: GoExplore, share: float, end: int, least: int = 0) -> bool:
        driver, is_blind = self._driver, self._furthest is None and not self._session.is_won()

        is_apart = least > 0 and self._safe_spots.isdisjoint(_footholds(search.archive))

        def dry() -> bool:
            sites = len(search.archive.sites)
            patience = share * max(self._escape, RUN_TICKS * sites)
            most = MOST_TICKS_A_CELL * len(search.archive.cells) if is_apart else least
            return driver.ticks - search.last_news >= patience and search.spent >= min(least, most)

        def is_free() -> bool:
            archive = search.archive
            return is_blind and len(archive.sites) > self._roomy and len(_footholds(archive)) > self._roomy

        search.run(lambda: dry() or driver.ticks >= end or is_free())
        if search.escaped or is_free():
            self._session.make_safe(_start_of(search))
            self._hardest = max(self._hardest, search.spent)
            return False
        return dry()

    def _follow_up(self, first: GoExplore, end: int, shrinking: int) -> bool:
        """Return whether the suspect is settled, as a trap or as not worth reporting."""
        driver, found_at = self._driver, self._driver.ticks
        if self._is_known(first) or not self._is_trap(first):
            self._settle(first)
            return True
        left, worst = end - driver.ticks, self._worst_of(first)
        for start in (self._shortest_way_into(worst, self._pattern(first), shrinking), worst.soonest):
            search = self._search_from(start)
            if left <= 0:
                break
            self._try_the_win(search)
            search.wait(round(LONGEST_WAIT * driver.world.tick_rate))
            end = driver.ticks + left  # shortening and waiting take as long with any budget
            win = self._session.candidates.get(WIN)
            effort = THOROUGHNESS * (self._main.longest_stall if win is None else win.found_at)
            least = LEAST_EFFORT * self._escape * (2 if self._is_no_worse(_start_of(search)) else 1)
            if self._runs_dry(search, 1, end, max(effort, 2 * self._hardest, least)):
                if not self._is_known(search) and self._is_trap(search):
                    is_cut_off = not (self._session.is_won() or self._is_pit(search))
                    lost, cause = self._furthest if is_cut_off else None, self._cause(start.route())
                    self.traps.append(Trap(search, found_at, self._session.is_won(), lost, cause))
                self._settle(first)
                self._settle(search)
                return True
            left = end - driver.ticks
        self.cut_short = self.cut_short or not search.escaped
        return False

    def _is_no_worse(self, key: Key) -> bool:
        """Whether a state has as much in hand as a safe one at its spot, and the same gates open."""
        facts = self._session.facts
        alike = {
            bits for bits, spot in self._session.safe if spot is key[1] and not (bits ^ key[0]) & facts.gates
        }
        return any(facts.supplies(bits) <= facts.supplies(key[0]) for bits in alike)

    def _try_the_win(self, search: GoExplore) -> None:
        """Play the winning controls from here: all of them, and the rest from where they pass this spot."""
        win = self._session.candidates.get(WIN)
        nodes, spot = [] if win is None else win.node.lineage(), _start_of(search)[1]
        passes = [index for index, node in enumerate(nodes) if node.footing and node.footing[1] is spot]
        for index in [-1, *passes[-MOST_REPLAYS:]] if nodes else []:
            rest = [hold for node in nodes[index + 1 :] for hold in node.holds]
            search.play(iter(rest), length(rest))

    def _is_trap(self, search: GoExplore) -> bool:
        kept = ~self._session.facts.trifles()
        safe = {(bits & kept, spot) for bits, spot in self._session.safe}
        if any((cell.situation.facts & kept, cell.spot) in safe for cell in search.archive.cells):
            return False  # it differs from a safe state only by some coins, so the way on is merely hard
        if self._session.is_won() or self._is_pit(search):
            return True
        leads_nowhere = self._safe_spots.issuperset(_footholds(search.archive))
        return leads_nowhere and bool(self._gates & ~search.archive.seen)

    def _is_pit(self, search: GoExplore) -> bool:
        """A room with something left in it, or a player who is held still, may be how the game ends."""
        archive, reader = search.archive, self._session.reader
        if len(_footholds(archive)) > self._roomy:
            return False
        if self._pits_only:
            return True
        if self._furthest in _footholds(archive):
            return False
        self._session.cache.visit(max(archive.cells, key=lambda cell: cell.situation.progress).soonest)
        points = [self._driver.goal_point, *map(self._driver.middle, reader.things())]
        cells = {self._driver.locator.cell(*point) for point in points if point}
        return len(archive.sites) > 1 and cells.isdisjoint(place[:2] for place in archive.reached)

    def _is_known(self, search: GoExplore) -> bool:
        """Two are one if they are sprung at the same place, or leave much the same room."""
        places = search.archive.reached
        return any(
            _start_of(trap.search)[1] is _start_of(search)[1]
            or 2 * len(places & trap.places) > len(places | trap.places)
            for trap in self.traps
        )

    def _settle(self, search: GoExplore) -> None:
        self._settled |= self._pattern(search)

    def _pattern(self, search: GoExplore) -> set[Hashable]:
        """Return what the states of a trap seem to have in common. It proves nothing of another state.

        That is spots, or gists, or the two together, or else whole keys.
        """
        cells = [cell for cell in search.archive.cells if not cell.spot.airborne] or search.archive.cells
        if self._safe_spots.isdisjoint(cell.spot for cell in cells):
            return {cell.spot for cell in cells}
        pattern, safe = set[Hashable](), {gist for gist, _ in self._safe_gists}
        for cell in cells:
            gist = self._session.facts.gist(cell.situation.facts)
            if (gist, cell.spot) in self._safe_gists:
                pattern.add((cell.situation.facts, cell.spot))
            else:
                pattern.add((cell.spot, gist) if gist in safe else gist)
        return pattern

    # The way in

    def _worst_of(self, search: GoExplore) -> Cell:
        """Return the poorest state that has settled. One that may yet be saved by a feat is no finding."""
        facts, archive = self._session.facts, search.archive
        passing = (facts.fleeting | facts.pending) & ~self._main.archive.first

        def rank(situation: Situation) -> tuple[int, float]:
            return (situation.facts & passing).bit_count(), round(facts.supplies(situation.facts), 6)

        cells = min(archive.situations.values(), key=rank).cells.values()
        return min(cells, key=lambda cell: (cell.spot.airborne, cell.soonest.depth))

    def _shortest_way_into(self, worst: Cell, pattern: set[Hashable], ticks: int) -> TreeNode:
        session, driver, facts = self._session, self._driver, self._session.facts
        is_pit = worst.spot in pattern  # so that nothing but the place matters

        def fits(key: Key) -> bool:
            is_alike = is_pit or facts.gist(key[0]) == facts.gist(worst.situation.facts)
            return is_alike and self._fits(key, pattern) and (worst.spot.airborne or not key[1].airborne)

        def arrived() -> bool:
            found = session.try_look()
            return found is not None and fits(session.current(found))

        alike = [cell.soonest for cell in self._main.archive.cells if fits((cell.situation.facts, cell.spot))]
        soonest = min([worst.soonest, *alike], key=lambda node: node.depth)
        reported = set(driver.reported)
        route = Shrinker(driver, arrived, ticks, Shortcuts(self._main)).shrink(soonest.route())
        driver.reported = reported
        return TreeNode.of(route)

    def _cause(self, route: Route) -> list[str]:
        """Return what has changed on a route since its last state that is known to have a way out."""
        session, driver = self._session, self._driver
        driver.go_back(driver.start)
        safe = now = self._main.archive.first
        for _ in driver.along(route):
            if (found := session.try_look()) is not None:
                now, spot = session.current(found)
                safe = now if (now, spot) in session.safe else safe
        return session.facts.describe(safe, now)


def _footholds(archive: Archive) -> set[Spot]:
    return {cell.spot for cell in archive.cells if not cell.spot.airborne}


def _start_of(search: GoExplore) -> Key:
    return search.archive.first, search.archive.cells[0].spot
