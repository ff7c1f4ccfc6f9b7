"""Hypothesis, on a user's own game: states that are deep in it, and a state machine that starts from them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.control import current_build_context
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from ...components import _checks
from ...components.controls import Controls
from ...components.events import Event
from ...headless._recording import steer
from ...levels import Level
from ...search.moves import Hold, Route, input_of, length
from ...search.search import Search, Session
from ...world import World
from .api import MEMORY, game_of, source_of
from .playthroughs import FOLDER
from .referee import Referee

BUDGET = 60_000
LONGEST_HOLD = 40  # ticks
_AXIS = st.sampled_from([0.0, 1.0, -1.0])


class Depths:
    """The ways to the states that one search has found, the shortest first, so that examples shrink."""

    def __init__(
        self, build: Callable[[], World] | Level, budget: int, seed: int, options: dict[str, Any]
    ) -> None:
        source = source_of(build)
        referee = Referee(*game_of(source, laws=False, **options))
        session = Session(referee, MEMORY)
        search = Search(session, session.store.root, f"{seed}")
        search.run(lambda: referee.ticks >= budget)
        nodes = sorted((entry.node for entry in search.archive if entry.novel), key=lambda node: node.depth)
        session.store.clear()
        self.source, self._nodes = replace(source, players=referee.start.players), nodes
        held = (
            st.lists(st.sampled_from(referee.rules.actions), unique=True)
            if referee.rules.actions
            else st.just(())
        )
        self.controls = st.builds(Controls, _AXIS, _AXIS, st.booleans(), held=held)
        # Hypothesis favors small integers, but samples evenly.
        self.numbers = st.sampled_from(range(len(nodes)))

    def route(self, number: int) -> Route:
        return self._nodes[number].route()

    def play(self, world: World, hold: Hold) -> list[Event]:
        events, inputs = [], [Controls(x, y, jump, held=held) for x, y, jump, held in hold[0]]
        for _ in range(hold[1]):
            for player, controls in zip(self.source.players, inputs, strict=True):
                steer(world, player, controls)
            events += world.step()
        return events

    def leave_recording(self, route: Route, crashes: bool = False) -> None:
        """Hypothesis runs a failing example once more when it has shrunk it. Only that run is recorded."""
        if current_build_context().is_final:
            path = self.source.leave(route, "failure", FOLDER, crashes)
            note(f"It is {length(route):,} ticks into the game. Watch it with: {self.source.command(path)}")


def reachable_states(
    build: Callable[[], World] | Level, *, budget: int = BUDGET, seed: int = 0, **options: Any
) -> st.SearchStrategy[World]:
    """Fresh builds of your game, each played to a state that a search of `budget` ticks has found.

    They shrink toward the start. A failing test leaves a recording, and prints the command that shows it.
    `options` are `goal`, `lost`, `key`, `players` and `actions`, as for `explore`.
    """
    budget = _checks.whole("budget", budget, 1)
    _check_options(options)
    source_of(build)

    def searched() -> st.SearchStrategy[World]:
        depths = Depths(build, budget, seed, options)

        def world_after(number: int) -> World:
            route = depths.route(number)
            depths.leave_recording(route)
            world = depths.source.build()
            for hold in route:
                depths.play(world, hold)
            return world

        return depths.numbers.map(world_after)

    return st.deferred(searched)  # so that the search runs with the test, and not as it is collected


class GameMachine(RuleBasedStateMachine):
    """A Hypothesis state machine that plays `self.world` from a deep state. Add your invariants and rules.

    A subclass sets `build`, and may set `budget`, `seed` and `options`, which are as for `reachable_states`.
    """

    build: ClassVar[Any] = None
    budget: ClassVar[int] = BUDGET
    seed: ClassVar[int] = 0
    options: ClassVar[dict[str, Any]] = {}
    _depths: ClassVar[Depths]

    def __init__(self) -> None:
        super().__init__()
        kind = type(self)
        if "_depths" not in vars(kind):
            _check_options(kind.options)
            kind._depths = Depths(
                kind.build, _checks.whole("budget", kind.budget, 1), kind.seed, kind.options
            )
        self.world = self._depths.source.build()
        self.players = self._depths.source.players
        self.events: list[Event] = []  # of the latest `play`
        self._route: Route = []
        self._crashed = False

    def play(self, *controls: Controls, ticks: int = 1) -> None:
        """Hold one `Controls` for each player. A failure's recording has all that is done this way."""
        if len(controls) != len(self.players):
            raise ValueError(f"give one Controls for each of the players {self.players}, got {len(controls)}")
        self.events = self._hold((tuple(map(input_of, controls)), _checks.whole("ticks", ticks, 0)))

    def _hold(self, hold: Hold) -> list[Event]:
        events = []
        for _ in range(hold[1]):
            self._route.append((hold[0], 1))
            self._crashed = True
            events += self._depths.play(self.world, (hold[0], 1))
            self._crashed = False
        return events

    @initialize(data=st.data())
    def go_deep(self, data: st.DataObject) -> None:
        for hold in self._depths.route(data.draw(self._depths.numbers, label="state")):
            self._hold(hold)

    @rule(data=st.data(), ticks=st.integers(1, LONGEST_HOLD))
    def hold(self, data: st.DataObject, ticks: int) -> None:
        self.play(
            *(data.draw(self._depths.controls, label=f"player {one}") for one in self.players), ticks=ticks
        )

    def teardown(self) -> None:
        self._depths.leave_recording(self._route, self._crashed)


def _check_options(options: dict[str, Any]) -> None:
    for name in options.keys() - {"goal", "lost", "key", "players", "actions"}:
        raise TypeError(f"there is no option {name!r}: choose from goal, lost, key, players and actions")
