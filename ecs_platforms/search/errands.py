"""Choosing where to go in a situation: to a thing, to a wall, or to do again what has been done before."""

import math
import random
from collections.abc import Hashable
from typing import Any, Final, final

from .archive import Cell, Situation
from .atlas import Spot, Way
from .driver import WIN
from .facts import PLACED, SPAWNED, STOCK, TILE, Facet, Fact, Facts
from .places import GROUND, Point
from .session import Session

MOST_THINGS: Final = 24  # that one situation has errands to: the nearest
MOST_TILES: Final = 3  # that have changed, and are gone to
ROAMING: Final = 0.15  # the share of errands that have no target
NEARBY: Final = 10.0  # cells within which distance hardly counts
PUSHES: Final[list[Point]] = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]


@final
class Target:
    def __init__(self, deed: Hashable, distance: float, point: Point | None = None, entity: int = 0) -> None:
        self.deed: Final = deed
        self.distance: Final = distance  # in cells, or below 0 for what is to be tried most
        self.point: Final = point
        self.entity: Final = entity
        self.push: Point | None = None  # the way to push a crate
        self.tries = 0


@final
class Errand:
    def __init__(self, target: Target, start: Cell, way: Way) -> None:
        self.target: Final = target
        self.start: Final = start
        self.way: Final = way
        self.arrived = False
        self.retries = 0

    def ahead(self) -> Spot | None:
        """Return the firm ground after the first few leaps of the way."""
        spot, leaps = self.start.spot, 0
        found: Spot | None = None
        while (leg := self.way.legs.get(spot)) is not None and leg.end.places and leaps < 3:
            spot, leaps = leg.end, leaps + (0 if leg.is_walk else 1)
            found = spot if leaps and spot.places[0][2] == GROUND else found
        return found


def deeds_of(facts: Facts, before: int, after: int) -> list[Hashable]:
    """Name what was done in a change, so that it can be done again. A thing says more than what it gave."""
    things: list[Hashable] = []
    gains: list[Hashable] = []
    for fact in facts.of(after & ~before & ~facts.noise & ~facts.cheap):
        variable = fact.variable
        if variable.role == STOCK:
            if _is_gain(fact, facts.of(before & variable.bits)):
                gains.append(variable.facet)
        elif variable.role < PLACED and variable.subject != SPAWNED:
            things.append((TILE, variable.subject) if variable.facet.name == TILE else variable.subject)
    return list(dict.fromkeys(things or gains))


def _is_gain(fact: Fact, before: list[Fact]) -> bool:
    return fact.worth > 0.0 and (not before or fact.worth > before[0].worth)


@final
class Errands:
    def __init__(self, session: Session, chance: random.Random) -> None:
        self._session: Final = session
        self._atlas: Final = session.atlas
        self._locator: Final = session.driver.locator
        self._chance: Final = chance

    def choose(self, situation: Situation) -> Errand | None:
        """Choose a target that is near or has had few tries, and find the way to it."""
        atlas, chance = self._atlas, self._chance
        if situation.targets is None:
            situation.targets = self._targets(situation.entrance())
        best: Target | None = None
        least = math.inf
        for one in situation.targets:
            target: Target = one
            cost = (target.distance + NEARBY) * (1 + 3 * target.tries) * (1.0 + chance.random())
            if cost < least:
                best, least = target, cost
        if best is not None and chance.random() >= ROAMING:
            best.tries += 1
            return self._to(situation, best, self._end_for(best))
        spots = atlas.walls if atlas.walls and chance.random() < 0.6 else atlas.footholds
        return self._to(situation, Target(None, 0.0), chance.choice(spots) if spots else None)

    def again(self, errand: Errand, situation: Situation) -> Errand | None:
        """Return an errand that has fallen short, from as far as it got."""
        new = self._to(situation, errand.target, errand.way.end)
        if new is not None:
            new.retries = errand.retries + (1 if new.start.tries else 0)
        return new

    def _end_for(self, target: Target) -> Spot | None:
        point, push, chance = target.point, target.push, self._chance
        deed = self._atlas.deeds.get(target.deed)
        if point is None or (deed is not None and chance.random() < 0.7):
            return deed
        column, row = self._locator.cell(point[0], point[1])
        if push is not None:
            return self._atlas.nearest(column - push[0], row - push[1])
        spread = min(target.tries - 0.5, 6.0)  # the nearest foothold may be on the wrong side of a wall
        return self._atlas.nearest(chance.gauss(column, spread), chance.gauss(row, spread))

    def _to(self, situation: Situation, target: Target, end: Spot | None) -> Errand | None:
        if end is None:
            return None
        crate: Spot | None = None
        if target.point is not None and target.push is not None:
            column, row = self._locator.cell(target.point[0], target.point[1])
            crate = self._atlas.nearest(float(column), float(row))
        way = Way(end)
        start = way.search(situation.odds, crate, self._chance)
        return None if start is None else Errand(target, situation.cells[start], way)

    def _targets(self, entrance: Cell) -> list[Any]:
        session, driver = self._session, self._session.driver
        session.cache.visit(entrance.soonest)
        targets = sorted(self._things(), key=lambda one: one.distance)[:MOST_THINGS]
        changes = [fact.variable for fact in session.facts.of(entrance.situation.facts & session.facts.gates)]
        tiles = [variable.subject for variable in changes if variable.facet.name == TILE]
        for index in tiles[:MOST_TILES]:
            targets.append(Target(None, NEARBY / 2.0, self._locator.tile_middle(index)))
        for deed in list(self._atlas.deeds)[-MOST_THINGS:]:
            if isinstance(deed, Facet) and not deed.tally:
                targets.append(Target(deed, 0.0))
            elif isinstance(deed, tuple) and deed[1] not in tiles:
                targets.append(Target(deed, 0.0, self._locator.tile_middle(deed[1])))
        if session.is_won() or driver.goal_point is not None:
            targets.append(Target(WIN, -0.6 * NEARBY if session.is_won() else 0.0, driver.goal_point))
        return targets

    def _things(self) -> list[Target]:
        session, reader, targets = self._session, self._session.reader, []
        here, size = session.driver.center(), max(self._locator.cell_size)
        for entity in reader.things():
            point = session.driver.middle(entity)
            if point is None:
                continue
            distance = math.dist(here, point) / size
            if not reader.movables.is_crate(entity):
                targets.append(Target(entity, distance, point, entity))
                continue
            for push in PUSHES[: 2 if session.side_on[0] else 4]:
                targets.append(Target(None, distance / 4.0, point, entity))
                targets[-1].push = push
        return targets
