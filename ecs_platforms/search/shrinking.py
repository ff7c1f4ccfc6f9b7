"""Cutting what is needless out of a route, for as long as it ends the same way."""

import heapq
import itertools
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from .driver import Checkpoint, Driver
from .facts import PLACED
from .go_explore import GoExplore
from .moves import Hold, Route, length, moves_of, route_of
from .pilot import Pilot
from .places import Place
from .tree import TreeNode

Arrived = Callable[[], bool]  # is asked after each hold, and after each verdict
FEW_HOLDS = 12  # in a route that needs only cutting
SHORTCUT_SHARE = 0.8  # of the ticks that are left
WORTH_REPEATING = 0.9  # the share of a route that is left by shortcuts
SHORT_ENOUGH = 40  # holds, in a route that is worth making plainer too
GREED = 10.0  # the weight of the ticks still to go, against those spent
STALENESS = 80  # ticks charged for each earlier try from as far along
RUN_HOLDS = 7


class Shrinker:
    """Works from the front, so that each try need only replay what follows its cut."""

    def __init__(self, driver: Driver, arrived: Arrived, ticks: int, shortcuts: "Shortcuts | None") -> None:
        self._shortcuts = shortcuts
        self._driver, self._arrived = driver, arrived
        self._end = driver.ticks + ticks
        self._base: tuple[Route, Checkpoint] = [], driver.start  # a beginning, and the state after it
        self._places: list[tuple[Place, ...]] = []  # after each hold of the best route

    def shrink(self, route: Route) -> Route:
        best = self._try(route_of(moves_of(route)), 0)
        if best is None:
            return route
        for count in 1, 4:  # a waste may need nothing of what came before
            best = (len(best) > count and self._try(best[-count:], 0)) or best
        end = self._driver.ticks + int((self._end - self._driver.ticks) * SHORTCUT_SHARE)
        while self._shortcuts is not None and len(best) > FEW_HOLDS and self._driver.ticks < end:
            before = length(best)
            quicker = self._shortcuts.quicker(best, self._arrived, end - self._driver.ticks)
            best = self._try(quicker, 0) or best
            if length(best) > WORTH_REPEATING * before:
                break
        if any(one.aim for move, _ in best for one in move):
            best = self._try([_without(aim=None)(hold) for hold in best], 0) or best
        best = self._without_loops(best)
        size = max(len(best) // 4, 1)
        while size > 0 and self._has_time():
            before = length(best)
            best = self._without_stretches(best, size)
            size = size // 2 if size > 1 or length(best) == before else 1
        return self._plainer(best) if len(best) <= SHORT_ENOUGH else best

    def _has_time(self) -> bool:
        return self._driver.ticks < self._end

    def _without_loops(self, best: Route) -> Route:
        """Where the player comes back to a place, try leaving out what lies between."""
        index = 0
        while index < len(best) and self._has_time():
            here = self._places[index]
            returns = [later for later in range(len(best) - 2, index + 1, -1) if self._places[later] == here]
            for later in returns[:2]:
                if (shorter := self._try(best[: index + 1] + best[later + 1 :], index + 1)) is not None:
                    best = shorter
                    break
            index += 1
        return best

    def _without_stretches(self, best: Route, size: int) -> Route:
        index = 0
        while index < len(best) and self._has_time():
            shorter = self._try(best[:index] + best[index + size :], index)
            if shorter is None:
                index += size
            else:
                best = shorter
        return best

    def _plainer(self, best: Route) -> Route:
        """Let go of the keys that make no difference, and of the others sooner."""
        for change in (
            _without(held=()),
            _without(aim=None),
            _without(jump=False),
            _without(y=0.0),
            _halved,
            _halved,
        ):
            index = 0
            while index < len(best) and self._has_time():
                hold = change(best[index])
                if hold != best[index]:
                    best = self._try([*best[:index], hold, *best[index + 1 :]], index) or best
                index += 1
        return best

    def _try(self, route: Route, same: int) -> Route | None:
        """Return as much of a route as it takes to arrive. Its first `same` holds are the best route's."""
        driver = self._driver
        self._go_through(route[:same])
        played, places = route[:same], self._places[:same]
        driver.reported.clear()
        for move, ticks in route[same:]:
            done = 0
            for _, more in driver.along([(move, ticks)]):
                done += more
                if self._arrived():
                    self._places = [*places, driver.places()]
                    return [*played, (move, done)]
            if driver.over:
                break
            played.append((move, ticks))
            places.append(driver.places())
        driver.ticks += 1
        return None

    def _go_through(self, beginning: Sequence[Hold]) -> None:
        driver, (known, checkpoint) = self._driver, self._base
        if list(beginning[: len(known)]) != known:
            known, checkpoint = [], driver.start
        driver.go_back(checkpoint)
        if len(beginning) > len(known):
            driver.play(beginning[len(known) :])
            if not driver.over and (now := driver.checkpoint()) is not None:
                self._base = list(beginning), now


def _without(**released: Any) -> Callable[[Hold], Hold]:
    return lambda hold: (tuple(one._replace(**released) for one in hold[0]), hold[1])


def _halved(hold: Hold) -> Hold:
    return hold[0], (hold[1] + 1) // 2


class Mark(NamedTuple):
    """A point along the route."""

    where: Hashable
    facts: int  # that have changed since the start
    hold: int  # the index of the one that comes next


class Shortcuts:
    """Finds a quicker way along a route that wanders.

    To cut a detour out of exact controls spoils every jump that follows it. So the route serves as a guide
    instead: it says how far each of its places is from the end, and a best-first search follows that.
    """

    def __init__(self, search: GoExplore) -> None:
        self._search, self._session, self._driver = search, search.session, search.session.driver

    def quicker(self, route: Route, arrived: Arrived, ticks: int) -> Route:
        """First try without the changes, such as coins, that no place on the route seems to call for."""
        end = self._driver.ticks + ticks
        marks = self._marks(route)
        needed = self._needed(marks)
        plain = [mark._replace(facts=mark.facts & needed) for mark in marks]
        if plain != marks and (found := self._follow(route, plain, arrived, end - ticks // 3)):
            return found
        return self._follow(route, marks, arrived, end) or route

    def _look(self, index: int = 0) -> Mark | None:
        found = self._session.try_look()
        if found is None:
            return None
        return Mark(found[1], found[0] & ~self._session.facts.noise & ~self._search.archive.first, index)

    def _marks(self, route: Route) -> list[Mark]:
        """A fact that comes and goes, such as the way that a guard faces, is left out."""
        self._driver.go_back(self._driver.start)
        facts, marks, arrivals, before = self._session.facts, [], Counter[int](), 0
        for index, hold in enumerate(route):
            if (mark := self._look(index)) is not None:
                marks.append(mark)
                arrivals.update(fact.bit for fact in facts.of(mark.facts & ~before))
                before = mark.facts
            self._driver.play([hold])
        passing = facts.minor | facts.cheap | sum(bit for bit, count in arrivals.items() if count > 1)
        return [mark._replace(facts=mark.facts & ~passing) for mark in marks]

    def _needed(self, marks: list[Mark]) -> int:
        """Return the facts without which one of the route's places has never been reached."""
        facts, archive, always = self._session.facts, self._search.archive, dict[Hashable, int]()
        for cell in archive.cells:
            always[cell.spot] = always.get(cell.spot, ~archive.first) & cell.situation.facts
        gates = {mark.where: always.get(mark.where, 0) for mark in marks}
        counts = Counter(fact.bit for bits in gates.values() for fact in facts.of(bits))
        pushes = sum(fact.bit for fact in facts.listed if fact.variable.role == PLACED)
        return pushes | sum(bit for bit, count in counts.items() if count > 2)  # not a coin's own cells

    def _follow(self, route: Route, marks: list[Mark], arrived: Arrived, end: int) -> Route | None:
        driver, cache, guide, longest = self._driver, self._session.cache, _Guide(route, marks), length(route)
        chance, order, tries = random.Random(longest), itertools.count(), Counter[int]()
        player = Pilot(self._session, chance).player
        queue = [(0.0, next(order), guide.start[0], 0, cache.root)]
        while driver.ticks < end:
            score, _, to_go, index, node = queue[0]
            due = node.depth + GREED * to_go + STALENESS * tries[index]
            if score < due:
                heapq.heapreplace(queue, (due, next(order), to_go, index, node))
                continue
            tries[index] += 1
            cache.visit(node)
            driver.reported.clear()
            driver.ticks += 1
            since: Route = []
            copying = tries[index] == 1 or chance.random() < 0.4
            holds = guide.holds(index) if copying else player.run(acting=0.0)
            for move, ticks in itertools.islice(holds, RUN_HOLDS):
                since.append((move, driver.hold(move, ticks)))
                depth = node.depth + length(since)
                if arrived():
                    return node.route() + since
                if driver.over or depth >= longest:
                    break
                mark = self._look()
                left = None if mark is None else guide.nearest(mark)
                if left is not None and (left[0] < to_go or (len(since) > 2 and left[0] == to_go)):
                    node, since, to_go = TreeNode(node, tuple(since), depth), [], left[0]
                    cache.keep(node)
                    heapq.heappush(queue, (depth + GREED * to_go, next(order), *left, node))
        return None


class _Guide:
    """How many ticks the route takes from each mark to its end, if its loops are left out."""

    def __init__(self, route: Route, marks: list[Mark]) -> None:
        self._route = route
        self._known: dict[Hashable, list[tuple[int, int, int]]] = {}  # ticks to go, a hold's index, facts
        self._skips: dict[int, int] = {}
        self.start, following = (0, len(route)), len(route)
        for mark in reversed(marks):
            onward = self.start[0] + length(route[mark.hold : following]), mark.hold
            following = mark.hold
            self.start = min(onward, self.nearest(mark) or onward)
            self._skips[mark.hold] = self.start[1]
            self._known.setdefault(mark.where, []).append((*self.start, mark.facts))

    def nearest(self, mark: Mark) -> tuple[int, int] | None:
        """Return the ticks to go, and the hold that the route plays next."""
        fitting = (
            (ticks, index)
            for ticks, index, facts in self._known.get(mark.where, ())
            if not facts & ~mark.facts
        )
        return min(fitting, default=None)

    def holds(self, index: int) -> Iterator[Hold]:
        while index < len(self._route):
            index = self._skips.get(index, index)
            yield self._route[index]
            index += 1
