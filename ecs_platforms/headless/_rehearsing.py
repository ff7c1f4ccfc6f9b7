"""Trying routes under a world's own systems and handlers, and putting the world back."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from .._engine.episodes.deaths import DEATHS
from ..components.controls import Controls
from ..components.motion import AABB, Position
from ..components.walking import Walk
from ..search.driver import WIN, Driver, Rules
from ..search.goals import Arrival
from ..search.moves import controls_of
from ..search.search import Search, Session
from ..world import World
from ..world._schedule import Run
from ..world._world import internals
from ._onlookers import unwatched
from ._recording import steer

MEMORY = 300  # MB
LULL = 20_000  # ticks without a new state, after which a search has run out of them

Trail = list[tuple[float, float]]


class Rehearsal:
    """Each try gets a fresh build. Without `build`, a world that has rules is itself played, and put back."""

    def __init__(
        self, world: World, build: Callable[[], World] | None, player: int, to: Sequence[float]
    ) -> None:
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
        self._build = build if self.has_rules else None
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
            harmed = any(isinstance(one, DEATHS) and one.entity == player for one in parts.events.queue)
            arrived = self._arrived(world)
            if harmed or arrived:
                parts.events.queue = []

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
        world = self._build() if self._build is not None else self._world or World()
        parts = internals(world)
        code, referee, parts.schedule.referee = parts.schedule.code(), parts.schedule.referee, None
        try:
            if self._world is None:
                parts.history.restore(self._start)
            if world.has(self._player, Walk):
                world.remove(self._player, Walk)
            with unwatched(world):
                yield world
        finally:
            if world is self._world and not parts.entities.closed:
                parts.schedule.referee = referee
                parts.schedule.put_back(code)
                parts.history.restore(self._start)
