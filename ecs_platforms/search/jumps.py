"""Asking the planner for the jumps that random play does not find."""

import random
from collections import Counter

from .._engine.planning.heuristic import Goal
from .._engine.planning.origins import capture
from .._engine.planning.rollout import PlanningSimulation, press
from .._engine.planning.search import FOUND, BestFirstSearch
from ..components.bodies import Sensor
from ..components.characters import Character, Controls
from ..components.motion import AABB, Position
from ..world._players import Input
from .atlas import Spot
from .driver import Driver
from .moves import IDLE, Route, route_of
from .places import AIR, GONE, Place

STEPS = 2000  # of the planner's, for a first try at a target
MOST_STEPS = 16_000
STEPS_A_TICK = 4  # that cost about as much
LOOK_TICKS = 100  # that a look for targets counts as
SHARE = 0.12  # of all ticks, at most, for each of its two uses
REACH = 14  # cells


class JumpPlanner:
    """The planner knows nothing of a game's rules, so its routes are only proposals, to be played."""

    def __init__(self, driver: Driver, chance: random.Random) -> None:
        self._driver, self._chance = driver, chance
        self._began = driver.ticks
        self._spent = [0, 0]  # on new places, and on known ones
        self._failures = Counter[tuple[int, int]]()  # by target

    def is_able(self, start: Spot, is_known: bool) -> bool:
        driver = self._driver
        if self._spent[is_known] > SHARE * (driver.ticks - self._began) or start.places[0][2] in (AIR, GONE):
            return False
        is_planned_for = driver.side_on()[0] and driver.world.has(driver.players.current[0], Character)
        return is_planned_for and driver.world.tiles is not None and not driver.is_halted()

    def to_spot(self, spot: Spot) -> Route:
        """Return a route from the present state to a foothold, or nothing."""
        return self._route((spot.column, spot.row), self._floor(spot.column, spot.row), True)

    def to_somewhere_new(self, start: Spot, reached: set[Place]) -> Route:
        """Return a route from the present state to somewhere near that no player has been, or nothing."""
        self._spent[False] += LOOK_TICKS
        targets = self._targets(start.column, start.row, reached)
        self._chance.shuffle(targets)
        return self._route(*min(targets, key=lambda one: self._failures[one[0]]), False) if targets else []

    def _route(self, target: tuple[int, int], goal: Goal, is_known: bool) -> Route:
        driver = self._driver
        space, player = driver.space, driver.players.current[0]
        try:
            driver.entities.sync()
            rollouts = PlanningSimulation(space, space.gravity, capture(space, player), player)
            search = BestFirstSearch(rollouts, goal)
            found = search.run(min(STEPS * (1 + self._failures[target]), MOST_STEPS)) == FOUND
        except (
            OverflowError,
            TypeError,
            ValueError,
        ):  # a bad value of the game's, which its next tick reports
            return []
        self._failures[target] += 1  # or else it is no target again, unless the rules undo the route
        self._spent[is_known] += LOOK_TICKS + rollouts.steps // STEPS_A_TICK
        driver.ticks += rollouts.steps // STEPS_A_TICK
        others = (IDLE,) * (len(driver.players.current) - 1)
        return route_of((planned_input(move), *others) for move in search.take_route() if found)

    def _floor(self, column: int, row: int) -> Goal:
        width, height = map(int, self._driver.locator.cell_size)
        middle = column * width + width // 2
        return Goal(middle, row * height, middle + 1, (row + 1) * height, True)

    def _targets(self, column: int, row: int, reached: set[Place]) -> list[tuple[tuple[int, int], Goal]]:
        driver, grid = self._driver, self._driver.space.grid
        width, height = map(int, driver.locator.cell_size)
        targets = [
            ((x, y), self._floor(x, y))
            for y in range(row - REACH // 2, row + REACH // 2)
            for x in range(column - REACH, column + REACH + 1)
            if (x, y, 0) not in reached and self._is_floor(x * width, (y + 1) * height - 1)
        ]
        left, top = (column - REACH) * width, (row - REACH) * height
        for entity in driver.world.overlapping(left, top, 2 * REACH * width, 2 * REACH * height):
            if driver.world.has(entity, Sensor) and entity not in driver.entered:
                place, size = driver.world.get(entity, Position), driver.world.get(entity, AABB)
                x, y = round(place.x), round(place.y)
                goal = Goal(x, y, x + round(size.width), y + round(size.height), False)
                targets += [((x // grid.tile_width, -entity), goal)] * 4
        return targets

    def _is_floor(self, x: int, y: int) -> bool:
        """Whether the tile at a pixel is clear, and the one below it can be stood on."""
        grid = self._driver.space.grid
        column, row = (x - grid.left) // grid.tile_width, (y - grid.top) // grid.tile_height
        if not (0 <= column < grid.columns and 0 <= row < grid.rows - 1):
            return False
        index = row * grid.columns + column
        here, below = grid.cells[index].tile, grid.cells[index + grid.columns].tile
        return not (here.solid or here.hazard) and bool(below.solid or below.one_way)


def planned_input(move: int) -> Input:
    """Return one of the planner's moves as an input."""
    controls = Controls()
    press(controls, move)
    return Input.of(controls)
