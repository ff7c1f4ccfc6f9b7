"""The places that players have been to, and the controls that have led from one to the next.

It is shared by all situations, so a way that was hard to find need not be found again after each key.
"""

import heapq
import random
from collections.abc import Callable, Hashable
from typing import Final, final

from .moves import Route, length, released
from .places import AIR, Place, Point

PRESS_COST: Final = 100  # ticks. A press may use something up, so a way without one is better.
FAILURE_COST: Final = 20  # ticks, besides those of the leg
MOST_FAILURES: Final = 8
MOST_EXPANSIONS: Final = 600
SPARE_EXPANSIONS: Final = 8  # beyond the start, for a run that slips back


@final
class Spot:
    """Where all the players are. One without places stands for a deed, such as taking a key or winning."""

    def __init__(self, places: tuple[Place, ...]) -> None:
        self.places: Final = places
        self.airborne: Final = len(places) > 0 and places[0][2] == AIR
        self.column: Final = places[0][0] if places else 0
        self.row: Final = places[0][1] if places else 0
        self.wall = 0.0  # the side on which there is one
        self.legs: Final[dict[Spot, Leg]] = {}  # that end here, by where they begin


@final
class Foothold:
    def __init__(self, spot: Spot, point: Point, heading: float) -> None:
        self.spot: Final = spot
        self.point: Final = point  # of the first player
        self.heading: Final = heading  # the way that it was running, or 0


@final
class Leg:
    """Controls that have led from one foothold to another. They may not again, from a pixel further on."""

    def __init__(self, start: Foothold, end: Spot, holds: Route, ticks: int) -> None:
        self.start: Final = start
        self.end: Final = end
        self.holds = holds
        self.ticks = ticks
        self.failures = 0  # since it last worked
        self.is_proven = False
        self._failures_unpressed = 0
        first, is_level = holds[0][0][0], len(end.places) > 0 and abs(end.row - start.spot.row) < 2
        self.is_walk: Final = is_level and len(holds) == 1 and not (first.jump or first.held)

    def cost(self) -> int:
        doubt = 0 if self.is_walk or self.is_proven else 1
        return self.ticks + (self.ticks + FAILURE_COST) * (doubt + 2 * min(self.failures, MOST_FAILURES))

    def attempt(self) -> Route:
        """Return controls to try. Presses are left out until it has twice failed without them."""
        if self._failures_unpressed >= 2 or not self.end.places or self.ticks == length(self.holds):
            return self.holds
        return [(released(move), ticks) for move, ticks in self.holds]

    def note(self, holds: Route, worked: bool, wasted: bool) -> None:
        self.failures = 0 if worked and not wasted else self.failures + 1
        if wasted:
            self._failures_unpressed, self.is_proven = 0, False
        elif worked:
            self.holds, self.ticks, self.is_proven = holds, _cost_of(holds), True
        elif holds is not self.holds:
            self._failures_unpressed += 1


@final
class Atlas:
    def __init__(self) -> None:
        self.footholds: Final[list[Spot]] = []
        self.walls: Final[list[Spot]] = []  # the footholds at which a player has been stopped
        self.deeds: Final[dict[Hashable, Spot]] = {}  # by an entity, a tile, a field or the win
        self._spots: Final[dict[Hashable, Spot]] = {}

    def spot(self, key: Hashable, places: tuple[Place, ...]) -> Spot:
        spot = self._spots.get(key)
        if spot is None:
            spot = self._spots[key] = Spot(places)
            if not spot.airborne:
                self.footholds.append(spot)
        return spot

    def deed(self, key: Hashable) -> Spot:
        spot = self.deeds.get(key)
        if spot is None:
            spot = self.deeds[key] = Spot(())
        return spot

    def note(self, start: Foothold, end: Spot, holds: Route) -> None:
        ticks = _cost_of(holds)
        known = end.legs.get(start.spot)
        if known is None or (known.failures > 1 or ticks < known.ticks * (0.7 if known.is_proven else 1.0)):
            end.legs[start.spot] = Leg(start, end, holds.copy(), ticks)

    def note_wall(self, spot: Spot, heading: float) -> None:
        if not spot.wall:
            spot.wall = heading
            self.walls.append(spot)

    def nearest(self, column: float, row: float) -> Spot | None:
        best, least = None, 1e18
        for spot in self.footholds:
            across, down = spot.column - column, spot.row - row
            if across * across + down * down < least:
                best, least = spot, across * across + down * down
        return best


@final
class Way:
    """The legs that lead to one spot from those round it, by Dijkstra's search backward."""

    def __init__(self, end: Spot) -> None:
        self.end: Final = end
        self.legs: Final[dict[Spot, Leg]] = {}  # the first from each spot
        self.costs: Final = {end: 0}

    def search(
        self, odds: Callable[[Spot], float], shunned: Spot | None, chance: random.Random
    ) -> Spot | None:
        """Return a spot to set out from. Each is taken with its `odds`, the nearest first."""
        start: Spot | None = None
        queue: list[tuple[int, int, Spot]] = [(0, 0, self.end)]
        order, left, is_chosen = 0, MOST_EXPANSIONS, False
        while queue and left > 0:
            cost, _, spot = heapq.heappop(queue)
            if cost > self.costs[spot]:
                continue
            left -= 1
            if not is_chosen and (share := odds(spot)) > 0.0:
                start, is_chosen = spot, chance.random() < share
                left = SPARE_EXPANSIONS if is_chosen else left
            for leg in spot.legs.values():
                before, total = leg.start.spot, cost + leg.cost()
                if total < self.costs.get(before, total + 1) and before is not shunned:
                    self.costs[before], self.legs[before], order = total, leg, order + 1
                    heapq.heappush(queue, (total, order, before))
        return start


def _cost_of(holds: Route) -> int:
    cost = 0
    for move, ticks in holds:
        cost += ticks + (PRESS_COST if move[0].held else 0)
    return cost
