"""The facts about things that move only when something is done, such as crates, doors and lifts."""

import heapq
import math
from typing import Any, Final, final

from .._engine.core.checks import is_ours
from ..components.bodies import Body, Kinematic, Sensor
from ..components.motion import Position
from ..components.paths import PathFollow
from .driver import Driver
from .facts import PLACE_OF, PLACED, THING, Facts, Variable

NEAR: Final = 3  # cells from a player, within which it may have moved a thing
MOST_STRAYS: Final = 12  # cells that a thing gets to by itself, before its place stops counting
MOST_CELLS: Final = 150  # of a thing that is no crate, such as one that follows the player
MOST_PLATES: Final = 6  # things that a crate's cell is measured against
PLATE_WORTH: Final = 2.0
WALL_WORTH: Final = 0.75  # a crate can hardly be got away from a wall, and never out of a corner


@final
class Movables:
    def __init__(self, driver: Driver, facts: Facts, things: list[int]) -> None:
        self._driver: Final = driver
        self._facts: Final = facts
        self._table: Final = driver.table
        self._plates: Final = [  # what a crate may belong on, and what each of those is made of
            (cell, frozenset(self._table[one]))
            for one in things
            if not is_solid(self._table[one]) and (cell := self._cell(one)) is not None
        ]
        self._seen: Final[dict[int, set[object]]] = {  # where each has been while nobody played
            entity: set()
            for entity, parts in self._table.items()
            if entity not in driver.players.current and _may_be_moved(parts)
        }
        self._still: Final[dict[int, Variable]] = {}

    def look_idly(self) -> None:
        for entity, places in self._seen.items():
            places.add(self._driver.middle(entity))

    def settle(self) -> None:
        """From now on, read those that have kept still."""
        for entity, places in self._seen.items():
            if len(places) <= 1:
                self._still[entity] = self._facts.variable(f"{PLACE_OF} {entity}", entity, PLACED)
                if entity in self._table and not self.is_crate(entity):
                    self._facts.take_as_read(self._still[entity], self._cell(entity))

    def is_crate(self, entity: int) -> bool:
        """Whether a player can move a thing by walking into it, or has been seen to move it."""
        variable = self._still.get(entity)
        has_been_moved = variable is not None and len(variable.facts) > 2 and variable.strays <= 1
        return has_been_moved or _is_pushable(self._table[entity])

    def read(self) -> int:
        facts, bits = self._facts, 0
        for entity, variable in self._still.items():
            parts = self._table.get(entity)
            if parts is None or variable.facet.muted:
                continue
            if PathFollow in parts:
                follow: PathFollow = parts[PathFollow]
                where = f"at node {follow.node}" if follow.stopped else "under way"
                bits |= facts.bit(facts.variable("PathFollow", entity, THING, 1.0), where)
            elif (cell := self._cell(entity)) is not None:
                is_new = cell not in variable.facts
                bits |= facts.bit(variable, cell)
                if is_new and cell in variable.facts:
                    self._judge(variable, cell, parts)
        return bits

    def _cell(self, entity: int) -> Any:
        middle = self._driver.middle(entity)
        return None if middle is None else self._driver.locator.cell(middle[0], middle[1])

    def _judge(self, variable: Variable, cell: Any, parts: dict[Any, Any]) -> None:
        """Say what a new cell is worth, and whether the thing has proved to move by itself."""
        driver, fact, kinds = self._driver, variable.facts[cell], frozenset(parts)
        plates = [(math.dist(cell, plate), plate) for plate, others in self._plates if others != kinds]
        nearest = heapq.nsmallest(MOST_PLATES, plates)
        fact.near = [(plate, PLATE_WORTH / (1.0 + 0.3 * far)) for far, plate in nearest]
        if not driver.side_on()[0] and not (nearest and nearest[0][0] == 0.0):
            fact.worth = -WALL_WORTH * driver.locator.walls_at(cell) ** 2
        column, row, _ = driver.places()[0]
        variable.strays += 1 if max(abs(cell[0] - column), abs(cell[1] - row)) > NEAR else 0
        if not _is_pushable(parts) and (variable.strays > MOST_STRAYS or len(variable.facts) > MOST_CELLS):
            self._facts.mute(variable.facet, True)


def is_solid(parts: dict[Any, Any]) -> bool:
    return Body in parts or Kinematic in parts


def _is_pushable(parts: dict[Any, Any]) -> bool:
    return Body in parts and bool(parts[Body].pushable)


def _may_be_moved(parts: dict[Any, Any]) -> bool:
    """A pickup with a sensor is left out, as there may be thousands."""
    is_own = Sensor not in parts and not all(is_ours(kind) for kind in parts)
    return Position in parts and (is_solid(parts) or is_own)
