"""`explore`, and the checks of its arguments."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace

from ...components import _checks
from ...components.controls import action_names
from ...components.events import Event
from ...levels import Level
from ...search.driver import Rules, Test
from ...search.goals import Arrival
from ...world import World
from ...world._players import find_player
from .actions import actions_in
from .crew import Crew, hired
from .exploring import Effort, Explorer
from .playthroughs import Source
from .referee import Game, Referee
from .results import Exploration

BUDGET = 300_000
ESCAPE = 20_000
MEMORY = 300


def explore(
    build: Callable[[], World] | Level,
    *,
    goal: Callable[[World], object] | type[Event] | Sequence[float] | None = None,
    invariant: Callable[[World], object] | None = None,
    key: Callable[[World], Hashable] | None = None,
    seed: int = 0,
    lost: Callable[[World], object] | type[Event] | None = None,
    players: Iterable[int] | None = None,
    actions: Iterable[str] | None = None,
    budget: int = BUDGET,
    escape: int = ESCAPE,
    memory: float = MEMORY,
    thorough: bool = True,
    laws: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool | Callable[[int], object] = True,
) -> Exploration:
    """Search a game, with its own systems and handlers, for a win and for faults.

    `build()` returns a new world. `goal`, `invariant` and `lost` (for a game that is over) are asked of it
    after every tick, and states with an equal `key` count as one. `budget` counts ticks, and `memory`
    megabytes. A state is a soft lock once a search from it has found nothing new for `escape` ticks.
    Without `thorough`, the first win ends the search. docs/exploring.md describes the rest.
    """
    effort = Effort(
        _checks.whole("seed", seed, -sys.maxsize),
        _checks.whole("budget", budget, 1),
        _checks.whole("escape", escape, 0),
        _checks.positive("memory", memory),
        bool(thorough),
    )
    source = source_of(build)
    goal = build.goal if goal is None and isinstance(build, Level) else goal
    referee = Referee(*game_of(source, goal, invariant, key, lost, players, actions, laws))
    workers = None if workers is None else _checks.whole("workers", workers, 0)
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, got {executor!r:.80}")
    with hired(workers, executor) as lanes, _reporting(progress, effort.budget) as report:
        explorer = Explorer(referee, replace(source, players=referee.players), effort, report)
        if lanes:
            crew = Crew(explorer.search, referee, lanes, effort.memory)
            crew.run(effort.seed, explorer.is_searched, explorer.limit)
        else:
            explorer.search.run(explorer.is_searched)
        explorer.look_for_traps()
        result = explorer.conclude()
    explorer.session.store.clear()
    return result


def source_of(build: object) -> Source:
    """Its players are yet to be filled in."""
    if isinstance(build, Source):
        return build
    if isinstance(build, Level):
        return Source(build.build, (), build.path)
    if not callable(build):
        raise TypeError(
            f"build must be a function that returns a new World, or a Level, got a {type(build).__name__}"
        )
    return Source(build, ())


def game_of(
    source: Source,
    goal: Callable[..., object] | Sequence[float] | None = None,
    invariant: Test | None = None,
    key: Callable[[World], Hashable] | None = None,
    lost: Callable[..., object] | None = None,
    players: Iterable[int] | None = None,
    actions: Iterable[str] | None = None,
    laws: bool = True,
) -> tuple[Game, World]:
    """Check what the caller has given, and return it with a first build."""
    for name, given in (("invariant", invariant), ("key", key), ("lost", lost)):
        if given is not None and not callable(given):
            raise TypeError(f"{name} must be a function that takes a world, got {given!r:.80}")
    for name, ending in (("goal", goal), ("lost", lost)):
        if isinstance(ending, type) and not issubclass(ending, Event):
            raise TypeError(f"{name} may be a class of event, but {ending.__name__} is not one")
    if not (goal is None or callable(goal) or hasattr(goal, "__len__")):
        raise TypeError(f"goal must be a function that takes a world, a point or an area, got {goal!r:.80}")
    world = Game(source.build, Rules()).new_world()
    chosen = None if players is None else _players(world, players)
    if actions is None:
        actions = actions_in(world)
    names = action_names("actions", actions if isinstance(actions, str) else tuple(actions))
    test = (
        goal
        if goal is None or callable(goal)
        else Arrival(goal, chosen[0] if chosen else find_player(world), "goal")
    )
    return Game(source.build, Rules(test, lost, key, chosen, names), invariant, bool(laws)), world


def _players(world: World, players: Iterable[int]) -> tuple[int, ...]:
    if not isinstance(players, Iterable):
        raise TypeError(f"players must be a list of entities, got {players!r}")
    chosen = tuple(find_player(world, _checks.entity_id("a player", one)) for one in players)
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"players must list one entity or more, each once, got {list(chosen)}")
    return chosen


@contextmanager
def _reporting(progress: bool | Callable[[int], object], budget: int) -> Iterator[Callable[[int], object]]:
    if callable(progress):
        yield progress
        return
    from tqdm import tqdm

    hidden = None if progress else True  # None leaves it to whether there is a terminal
    with tqdm(total=budget, unit="tick", unit_scale=True, disable=hidden, leave=False) as bar:
        yield lambda ticks: bar.update(min(ticks, budget) - bar.n)
