"""Asking the planner for the jumps that random play does not find."""

import random

from .._engine.planning.heuristic import Goal
from .._engine.planning.origins import capture
from .._engine.planning.rollout import PlanningSimulation, press
from .._engine.planning.search import FOUND, BestFirstSearch
from ..components.bodies import Sensor
from ..components.characters import Controls
from ..components.motion import AABB, Position
from ..world._players import Input
from .archive import Archive, Bucket
from .driver import Driver
from .moves import IDLE, Route, route_of
from .places import AIR, GONE

PATIENCE = 3000  # ticks without a new place before the planner is asked
STEPS = 12_000  # of the planner's, for one try
STEPS_A_TICK = 4  # that cost about as much
SHARE = 0.25  # of all ticks, at most
REACH = 14  # cells
MOST_TRIES = 3  # for one target in one situation


class JumpPlanner:
    """The planner knows nothing of a game's rules, so its routes are only proposals, to be played."""

    def __init__(self, driver: Driver, chance: random.Random) -> None:
        self._driver, self._chance = driver, chance
        self._able = driver.side_on()[0] and driver.world.tiles is not None
        self._began, self._spent = driver.ticks, 0
        self._tries: dict[tuple[tuple[int, int], int], int] = {}

    def plan(self, bucket: Bucket, archive: Archive, stall: int) -> Route:
        """Return a route from the present state to somewhere near that no player has been, or nothing."""
        driver = self._driver
        if not self._able or stall < PATIENCE or self._spent > SHARE * (driver.ticks - self._began):
            return []
        column, row, support = bucket.places[0]
        if support in (AIR, GONE) or not driver.side_on()[0]:
            return []
        situation = bucket.key.situation
        targets = [
            (cell, goal)
            for cell, goal in self._targets(column, row, archive)
            if self._tries.get((cell, situation), 0) < MOST_TRIES
        ]
        self._spent += 100  # looking takes time too
        if not targets:
            return []
        cell, goal = self._chance.choice(targets)
        self._tries[cell, situation] = self._tries.get((cell, situation), 0) + 1
        space, player = driver.parts.space, driver.players.current[0]
        driver.parts.entities.sync()
        rollouts = PlanningSimulation(space, space.gravity, capture(space, player), player)
        search = BestFirstSearch(rollouts, goal)
        found = search.run(STEPS) == FOUND
        self._spent += rollouts.steps // STEPS_A_TICK
        driver.ticks += rollouts.steps // STEPS_A_TICK
        others = (IDLE,) * (len(driver.players.current) - 1)
        return route_of((planned_input(move), *others) for move in search.take_route() if found)

    def _targets(self, column: int, row: int, archive: Archive) -> list[tuple[tuple[int, int], Goal]]:
        driver, grid = self._driver, self._driver.parts.space.grid
        width, height = map(int, driver.locator.cell_size)
        targets = []
        for y in range(row - REACH // 2, row + REACH // 2):
            for x in range(column - REACH, column + REACH + 1):
                if (0, (x, y, 0)) not in archive.spots and self._is_floor(x * width, (y + 1) * height - 1):
                    middle = x * width + width // 2
                    targets.append(((x, y), Goal(middle, y * height, middle + 1, (y + 1) * height, True)))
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
        grid = self._driver.parts.space.grid
        column, row = (x - grid.left) // grid.tile_width, (y - grid.top) // grid.tile_height
        if not (0 <= column < grid.columns and 0 <= row < grid.rows - 1):
            return False
        here, below = (grid.cells[one * grid.columns + column].tile for one in (row, row + 1))
        return not (here.solid or here.hazard) and bool(below.solid or below.one_way)


def planned_input(move: int) -> Input:
    """Return one of the planner's moves as an input."""
    controls = Controls()
    press(controls, move)
    return Input.of(controls)
