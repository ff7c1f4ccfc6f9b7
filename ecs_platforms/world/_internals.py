"""The parts that a `World` is composed of. The library's own tools work with these, and users never do."""

from typing import Any

from .._engine.collision.space import Space
from .._engine.dispatch import Dispatcher
from .._engine.entities import Entities
from .._engine.simulation import Simulation
from .._engine.tick import Ticker
from ..components._grid import no_grid
from ..components.tilemap import TileMap
from ._context import Context
from ._history import History
from ._ownership import Ownership
from ._schedule import CATALOG, Schedule


class Internals:
    def __init__(self, world: object, tiles: TileMap | None, gravity: float, tick_rate: float) -> None:
        context = self.context = Context()
        grid = no_grid() if tiles is None else tiles._grid
        simulation = self.simulation = Simulation(context.entities, CATALOG, grid, gravity, tick_rate)
        self.ownership = Ownership(world, context, simulation)
        entities = self.entities = Entities(context, simulation, self.ownership)
        context.members.keeper = entities
        self.events = Dispatcher(entities)
        self.ticker = Ticker(context.processors, entities, self.events)
        self.schedule = Schedule(context, entities, self.events, self.ticker)
        self.history = History(context, entities, self.events, self.schedule, self.ownership)
        self.history.tiles = tiles
        self.drawings: list[tuple[float, Any]] = []  # the user's own, each with its depth
        self.painted: object = None  # what a window keeps of its art, so that it goes when the world does

    @property
    def space(self) -> Space:
        """Keep it no longer than a call: a tick that is cut short leaves the world with a new one."""
        return self.simulation.space
