"""Trying routes under a world's own systems and handlers, and leaving no trace of that."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .._engine.episodes.deaths import DEATHS
from ..components.controls import Controls
from ..components.motion import AABB, Position
from ..components.walking import Walk
from ..world import World
from ..world._internals import Internals
from ..world._schedule import Run
from ..world._world import internals
from ._onlookers import unwatched
from ._recording import steer
from ._rewinding import Rewinder
from ._searching.driver import WIN, Driver, Rules
from ._searching.goals import Arrival
from ._searching.moves import controls_of
from ._searching.search import Search, Session

MEMORY = 300  # MB
LULL = 20_000  # ticks without a new state, after which a search has run out of them

Trail = list[tuple[float, float]]


class Rehearsal:
    """Handlers are bound to their world, so a world that has any is itself played, and then put back."""

    def __init__(self, world: World, player: int, to: Sequence[float]) -> None:
        parts = internals(world)
        self._player, self._arrived = player, Arrival(to, player, "to")
        self._start = parts.history.state()
        self.has_rules = bool(parts.events.handlers or parts.schedule.users_systems())
        if self.has_rules and parts.schedule.stepping:
            message = (
                "solve() was called during a tick, so its route is not tried under the world's own rules"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=3)
            self.has_rules = False
        self._world = world if self.has_rules else None
        self.problem = ""  # with the latest route that failed

    def play(self, route: list[Controls]) -> Trail | None:
        """Return the trail as far as the goal, or None if the player comes to harm or falls short."""
        with self._borrowed() as world:
            try:
                return self._follow(world, route)
            except Exception as error:
                if not self.has_rules:
                    raise
                self.problem = f"raised {error!r}"
                return None

    def search(
        self, ticks: int, progress: Callable[[int], object]
    ) -> tuple[list[Controls] | None, int, list[tuple[int, int]]]:
        """Search the game itself. Return a route if there is one, the ticks spent, and where it got to."""
        with self._borrowed() as world:
            driver = Driver(world, Rules(self._arrived, players=(self._player,), mortal=True))
            session = Session(driver, MEMORY)
            session.report = lambda: progress(driver.ticks)
            search = Search(session, session.store.root, "solve")
            search.run(lambda: WIN in session.leads or driver.ticks >= min(ticks, search.last_new + LULL))
        session.store.clear()
        win = session.leads.get(WIN)
        centers = sorted({driver.middle(place) for _, place in search.archive.spots})
        route = None if win is None else controls_of(win.node.route())
        return route, driver.ticks, [(int(x), int(y)) for x, y in centers]

    def _follow(self, world: World, route: list[Controls]) -> Trail | None:
        player, parts, trail = self._player, internals(world), Trail()
        harmed, arrived = False, self._arrived(world)

        def judge(run_systems: Run) -> None:
            """What the game does about a win, such as loading the next level, is no part of the way."""
            nonlocal harmed, arrived
            run_systems()
            harmed = any(isinstance(one, DEATHS) and one.entity == player for one in parts.space.events)
            arrived = self._arrived(world)
            if harmed or arrived:
                parts.space.events = []

        parts.schedule.referee = judge
        for controls in () if arrived else route:
            steer(world, player, controls)
            world.step()
            if harmed or not world.has(player, AABB):
                self.problem = f"came to harm at tick {len(trail) + 1}"
                return None
            place, size = world.get(player, Position), world.get(player, AABB)
            trail.append((place.x + size.width / 2, place.y + size.height / 2))
            if arrived or self._arrived(world):
                return trail
        self.problem = "fell short"
        return trail if arrived else None

    @contextmanager
    def _borrowed(self) -> Iterator[World]:
        world = self._world or World()
        parts, rewinder = internals(world), Rewinder.of(world)
        handlers, systems, referee = (
            parts.events.handlers,
            parts.context.processors.copy(),
            parts.schedule.referee,
        )
        parts.schedule.referee = None
        cast = {entity: dict(components) for entity, components in parts.context.entities.items()}
        try:
            if self._world is None:
                parts.history.restore(self._start)
            if world.has(self._player, Walk):
                world.remove(self._player, Walk)
            with unwatched(world):
                yield world
        finally:
            if self._world is not None and not parts.entities.closed:
                rewinder.rewind()
                parts.events.handlers, parts.schedule.referee = handlers, referee
                parts.schedule.put_back(systems)
                _bring_back(parts, cast)
                parts.history.restore(self._start)


def _bring_back(parts: Internals, cast: dict[int, dict[type, Any]]) -> None:
    """A restore would make new objects for components that are gone, and the caller may hold the old."""
    table = parts.context.entities
    for entity in sorted(table.keys() - cast.keys() | set(parts.context.dead), reverse=True):
        parts.entities.uninstall(entity)
    for entity, components in cast.items():
        live = table.get(entity, {})
        if entity not in table or any(live.get(kind) is not one for kind, one in components.items()):
            parts.entities.install(entity, components)
    parts.context.sort()
