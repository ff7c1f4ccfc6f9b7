"""Cutting what is needless out of a route, for as long as it ends the same way."""

from collections.abc import Callable, Sequence

from ...search.driver import Kept, Place
from ...search.moves import IDLE, Hold, Input, Route, length
from .referee import Referee
from .shortcuts import Shortcuts

Arrived = Callable[[], bool]  # is asked after each hold, and after each incident
FEW_HOLDS = 12  # in a route that needs only cutting
SHORTCUT_SHARE = 0.8  # of the ticks that are left
WORTH_REPEATING = 0.9  # the share of a route that is left by shortcuts
SHORT_ENOUGH = 40  # holds, in a route that is worth making plainer too


class Shortener:
    """Works from the front, so that each try need only replay what follows its cut."""

    def __init__(self, referee: Referee, arrived: Arrived, ticks: int, shortcuts: Shortcuts | None) -> None:
        self._shortcuts = shortcuts
        self._referee, self._arrived = referee, arrived
        self._end = referee.ticks + ticks
        self._base: tuple[Route, Kept] = [], referee.start  # a beginning, and the state after it
        self._places: list[tuple[Place, ...]] = []  # after each hold of the best route

    def shorten(self, route: Route) -> Route:
        best = self._try(route, 0)
        if best is None:
            return route
        while self._shortcuts is not None and len(best) > FEW_HOLDS and self._has_time():
            before, left = length(best), self._end - self._referee.ticks
            quicker = self._shortcuts.quicker(best, self._arrived, int(left * SHORTCUT_SHARE))
            best = self._try(quicker, 0) or best
            if length(best) > WORTH_REPEATING * before:
                break
        best = self._without_loops(best)
        size = max(len(best) // 4, 1)
        while size > 0 and self._has_time():
            before = length(best)
            best = self._without_stretches(best, size)
            size = size // 2 if size > 1 or length(best) == before else 1
        return self._plainer(best) if len(best) <= SHORT_ENOUGH else best

    def _has_time(self) -> bool:
        return self._referee.ticks < self._end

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
        for change in (_without_actions, _without_jump, _without_y, _halved, _halved):
            index = 0
            while index < len(best) and self._has_time():
                hold = change(best[index])
                if hold != best[index]:
                    best = self._try([*best[:index], hold, *best[index + 1 :]], index) or best
                index += 1
        return best

    def _try(self, route: Route, same: int) -> Route | None:
        """Return as much of a route as it takes to arrive. Its first `same` holds are the best route's."""
        referee = self._referee
        self._go_through(route[:same])
        played, places = route[:same], self._places[:same]
        referee.reported.clear()
        for move, ticks in route[same:]:
            done = 0
            while done < ticks and not referee.over:
                done += referee.hold(move, ticks - done)
                if self._arrived():
                    self._places = [*places, referee.places()]
                    return [*played, (move, done)]
            if referee.over:
                break
            played.append((move, ticks))
            places.append(referee.places())
        referee.ticks += 1
        return None

    def _go_through(self, beginning: Sequence[Hold]) -> None:
        referee, (known, kept) = self._referee, self._base
        if list(beginning[: len(known)]) != known:
            known, kept = [], referee.start
        referee.go_back(kept)
        if len(beginning) > len(known):
            referee.play(beginning[len(known) :])
            if not referee.over and (now := referee.keep()) is not None:
                self._base = list(beginning), now


def _each(hold: Hold, change: Callable[[Input], Input]) -> Hold:
    return tuple(map(change, hold[0])), hold[1]


def _without_actions(hold: Hold) -> Hold:
    return _each(hold, lambda one: (one[0], one[1], one[2], IDLE[3]))


def _without_jump(hold: Hold) -> Hold:
    return _each(hold, lambda one: (one[0], one[1], False, one[3]))


def _without_y(hold: Hold) -> Hold:
    return _each(hold, lambda one: (one[0], 0.0, one[2], one[3]))


def _halved(hold: Hold) -> Hold:
    return hold[0], (hold[1] + 1) // 2
