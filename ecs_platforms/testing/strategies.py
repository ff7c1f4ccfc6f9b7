"""Hypothesis strategies: for your own game, and for one walled room of 14 by 10 tiles of 8 px."""

from collections.abc import Callable, Sequence
from itertools import islice, repeat
from typing import Any, ClassVar

try:
    from hypothesis import note
    from hypothesis import strategies as st
    from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
except ModuleNotFoundError as error:
    raise ImportError("strategies need Hypothesis: pip install 'ecs-platforms[testing]'") from error

from .. import Controls, Event, PathFollow, Repeat, Tile, TileMap, World
from ..components import _checks
from ..levels import Level
from ..search.driver import Driver, Verdict
from ..search.game import Builder, Game
from ..search.go_explore import GoExplore
from ..search.moves import LEANS, Route, length, moves_of, route_of
from ..search.replays import FOLDER, Replay
from ..search.session import Session
from ..search.tree import MEMORY, TreeNode
from ..world._players import Input, Players, play
from . import _plans
from ._plans import Plan

__all__ = [
    "GameMachine",
    "Plan",
    "bodies",
    "control_sequences",
    "paths",
    "plans",
    "reachable_states",
    "tile_maps",
    "worlds",
]

_BUDGET = 60_000
_HOLD_TICKS = st.integers(1, 40)


def tile_maps(*, tiles: Sequence[Tile] = tuple(_plans.ALL_TILES)) -> st.SearchStrategy[TileMap]:
    """The room, with up to 16 of `tiles` in it."""
    return _plans.cells(tiles).map(_plans.room)


def paths() -> st.SearchStrategy[PathFollow]:
    return st.builds(PathFollow, _plans.routes, _plans.path_speeds, st.sampled_from(Repeat))


def bodies() -> st.SearchStrategy[list[object]]:
    """The components of a body, for `world.spawn(*body)`."""
    return _plans.bodies.map(_plans.body_components)


def plans(*, top_down: bool = False) -> st.SearchStrategy[Plan]:
    """Worlds as plain data, which `plan.build()` makes as often as you like."""
    return _plans.top_down_plans if top_down else _plans.plans


@st.composite
def worlds(draw: st.DrawFn, *, top_down: bool = False) -> World:
    """The room, with bodies, platforms, walkers, and maybe systems. A failure prints its plan."""
    plan = draw(plans(top_down=top_down))
    note(repr(plan))
    return plan.add_systems(plan.build())


def control_sequences(*, max_ticks: int = 120) -> st.SearchStrategy[list[Controls]]:
    """Controls for each tick, held for a while as a player would."""
    holds = st.lists(st.tuples(st.tuples(_inputs(())), _HOLD_TICKS), max_size=max_ticks)
    return holds.map(lambda route: [one.controls() for (one,) in moves_of(route)][:max_ticks])


def _inputs(actions: Sequence[str]) -> st.SearchStrategy[Input]:
    axis = st.sampled_from([0.0, 1.0, -1.0])
    held = st.lists(st.sampled_from(actions), unique=True).map(tuple) if actions else st.just(())
    return st.builds(Input, axis, axis, st.booleans(), held, aim=st.none(), row=st.none())


def reachable_states(
    build: Callable[[], World] | Level, *, budget: int = _BUDGET, seed: int = 0, **options: Any
) -> st.SearchStrategy[World]:
    """Fresh builds of your game, each played to a state that a search of `budget` ticks has found.

    They shrink toward the start. A failing test leaves a recording, and prints the command that shows it.
    `options` are `goal`, `lost`, `key`, `players` and `actions`, as for `explore`.
    """
    _check_options(build, budget, options)

    def searched() -> st.SearchStrategy[World]:
        found = _FoundStates(build, budget, seed, options)

        def world_after(way: _Way) -> World:
            run = _Run(found.game)
            try:
                run.play(run.world, way.route())
            finally:
                note(run)
            return run.world

        return found.ways.map(world_after)

    return st.deferred(searched)  # so that the search runs with the test, and not as it is collected


class GameMachine(RuleBasedStateMachine):
    """A Hypothesis state machine that plays `self.world` from a deep state. Add your invariants and rules.

    A subclass sets `build`, and may set `budget`, `seed` and `options`, which are as for `reachable_states`.
    """

    build: ClassVar[Any] = None
    budget: ClassVar[int] = _BUDGET
    seed: ClassVar[int] = 0
    options: ClassVar[dict[str, Any]] = {}
    _found: ClassVar["_FoundStates"]

    def __init__(self) -> None:
        super().__init__()
        kind = type(self)
        if "_found" not in vars(kind):
            _check_options(kind.build, kind.budget, kind.options)
            kind._found = _FoundStates(kind.build, kind.budget, kind.seed, kind.options)
        self._run = _Run(self._found.game)
        self.world, self.players = self._run.world, self._found.game.players
        self.events: list[Event] = []  # of the latest `play`

    def play(self, *controls: Controls, ticks: int = 1) -> None:
        """Hold one `Controls` for each player. A failure's recording has all that is done this way."""
        if len(controls) != len(self.players):
            raise ValueError(f"give one Controls for each of the players {self.players}, got {len(controls)}")
        hold = tuple(map(Input.of, controls)), _checks.whole("ticks", ticks, 0)
        self.events = self._run.play(self.world, [hold])

    @initialize(data=st.data())
    def go_deep(self, data: st.DataObject) -> None:
        self._run.play(self.world, data.draw(self._found.ways, label="going deep").route())

    @rule(data=st.data(), ticks=_HOLD_TICKS)
    def hold(self, data: st.DataObject, ticks: int) -> None:
        controls = _inputs(self._found.game.actions.names).map(Input.controls)
        self.play(*(data.draw(controls, label=f"player {one}") for one in self.players), ticks=ticks)

    def teardown(self) -> None:
        note(self._run)


class _FoundStates:
    """The ways to the states that one search has found, the shortest first, so that examples shrink."""

    def __init__(
        self, build: Callable[[], World] | Level, budget: int, seed: int, options: dict[str, Any]
    ) -> None:
        self.game = Game.of(build, **options)
        session = Session(Driver(self.game), MEMORY, lambda ticks: None)
        with session:
            search = GoExplore(session, session.cache.root, f"{seed}")
            for x, y in LEANS:  # plain ways out of the start, for examples to shrink to
                search.play(repeat(((Input(x, y),) * len(self.game.players), 8)), 32)
            search.run(lambda: session.driver.ticks >= budget)
        self.game.actions.check()
        nodes = [cell.soonest for cell in search.archive.cells if cell.situation.is_novel]
        self.ways = _ways(sorted(nodes, key=lambda node: node.depth))


class _Way:
    """Hypothesis prints what it has drawn, and any other number there would be taken for ticks."""

    def __init__(self, node: TreeNode, ticks: int) -> None:
        self._node, self._ticks = node, min(ticks, node.depth)

    def route(self) -> Route:
        return route_of(islice(moves_of(self._node.route()), self._ticks))

    def __repr__(self) -> str:
        return f"{self._ticks:,} ticks"


@st.composite
def _ways(draw: st.DrawFn, nodes: list[TreeNode]) -> _Way:
    """Most go the whole way, and a failure shrinks to the very tick. `integers` would favor small numbers."""
    node = nodes[draw(st.sampled_from(range(len(nodes))))]
    return _Way(node, draw(st.sampled_from(range(8 * nodes[-1].depth + 1))))


class _Run:
    """A fresh build, and all that has been played in it."""

    def __init__(self, game: Game) -> None:
        self.world, self._replay = game.build(), Replay(game.build, game.players)
        self._players, self._first_tick = Players(self.world, game.players), self.world.tick

    def play(self, world: World, route: Route) -> list[Event]:
        events: list[Event] = []
        for move in moves_of(route):
            self._replay.route.append((move, 1))
            try:
                events += next(play(world, self._players, [move]))
            except Exception:
                self._replay.verdict = Verdict("error", "")
                raise
        return events

    def __repr__(self) -> str:
        """Hypothesis asks for the text of a note only once it has shrunk a failure, so only that is saved."""
        path = self._replay.save_in(FOLDER, "failure")
        played, ticks = length(self._replay.route), self.world.tick - self._first_tick
        short = f", of which the recording has the {played:,} that `play` ran" if ticks > played else ""
        return f"It is {max(ticks, played):,} ticks into the game{short}. {self._replay.how_to_watch(path)}"


def _check_options(build: Callable[[], World] | Level, budget: int, options: dict[str, Any]) -> None:
    Builder.of(build)
    _checks.whole("budget", budget, 1)
    for name in options.keys() - {"goal", "lost", "key", "players", "actions"}:
        raise TypeError(f"there is no option {name!r}: choose from goal, lost, key, players and actions")
