"""`explore`: search, look for traps, and confirm what was found."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from .._engine.core.checks import is_ours
from .._engine.state.world_state import State
from .._workers import run_jobs
from ..components import _checks
from ..components.bodies import Body, Kinematic, Sensor
from ..components.events import Event
from ..components.motion import AABB, Position
from ..levels import Level
from ..world import World
from .driver import WIN, Driver, Verdict
from .game import Builder, Game, goal_of
from .go_explore import GoExplore
from .places import GONE, Area, Place
from .replays import Replay, Verifier
from .results import Exploration, Finding, finding_of, merged
from .session import Candidate, Session
from .shrinking import Shortcuts
from .traps import THOROUGHNESS, Trap, TrapFinder
from .tree import MEMORY, TreeNode

BUDGET = 300_000
LONGEST = 1_000_000  # ticks for a win, if the caller sets no budget
ESCAPE = 20_000
SEEDS = 4  # on an executor of unknown size
SEARCH_SHARE = 0.5  # of the budget, after which a game that is won is looked over for traps
SHRINKING_SHARE = 0.1  # of the budget, on top of it, for each win or finding
LEAST_SHRINKING = 6000  # ticks
LEAST_FOR_TRAPS = 0.25  # of the budget, however late the win came
OVERTIME = 2  # times the budget, on top of it, to follow up a state that looks like a trap
LULL = 0.08  # of the budget without a new state, after which a search with nothing left to win ends
SHORTEST_LULL = 5000  # ticks
MOST_FINDINGS = 10  # besides soft locks

Progress = Callable[[int], object]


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
    budget: int | None = None,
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
    after every tick, and states with an equal `key` count as one. `budget` counts ticks, by default
    300,000, or up to a million until it has won. `memory` counts megabytes. A state is a soft lock if a
    thorough search from it finds no way out, and at last nothing new for `escape` ticks.
    Without `thorough`, the first win ends the search. docs/exploring.md describes the rest.
    """
    goal = goal_of(build, goal)
    effort = Effort(
        _checks.whole("seed", seed, -sys.maxsize),
        BUDGET if budget is None else _checks.whole("budget", budget, 1),
        _checks.whole("escape", escape, 0),
        _checks.positive("memory", memory),
        bool(thorough),
        longest=LONGEST if budget is None and goal is not None else 0,
    )
    count = 0 if workers is None else _checks.whole("workers", workers, 0)
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, got {executor!r:.80}")
    game = Game.of(
        build, goal=goal, lost=lost, invariant=invariant, key=key, players=players, actions=actions, laws=laws
    )
    if executor is None and count <= 1:
        with progress_bar(progress, effort.budget) as report:
            return Explorer(game, effort, report).run()
    with progress_bar(progress, effort.budget * (count or SEEDS)) as report:
        return _explore_seeds(game, effort, count or SEEDS, executor, report)


@dataclass(frozen=True)
class Effort:
    seed: int
    budget: int
    escape: int  # ticks without news, for a soft lock
    memory: float = MEMORY
    thorough: bool = True
    longest: int = 0  # ticks that it may go on for beyond the budget, until it has won
    pits: bool = False  # look only for small regions that cannot be left


class Explorer:
    """The course of one search, from one seed."""

    def __init__(self, game: Game, effort: Effort, report: Progress = lambda ticks: None) -> None:
        driver = self._driver = Driver(game)
        self._game, self._effort = game, effort
        self._shrinking = max(int(effort.budget * SHRINKING_SHARE), LEAST_SHRINKING)
        self._session = Session(driver, effort.memory, report)
        self._search = GoExplore(self._session, self._session.cache.root, f"{effort.seed}")
        driver.check_start()
        for verdict in driver.verdicts:
            self._session.note(verdict, self._session.cache.root)
        self._won_at_start = driver.over
        self._verifier = Verifier(driver, self._shrinking, Shortcuts(self._search))
        self._cut_short = False

    def run(self) -> Exploration:
        with self._session:
            self._search.run(self._is_searched)
            self._game.actions.check()
            return self._conclude(self._find_traps())

    def soft_locks(self) -> list[Finding]:
        """Search, and report nothing else."""
        with self._session:
            self._search.run(self._is_searched)
            return [self._soft_lock(trap) for trap in self._find_traps()]

    def _is_searched(self) -> bool:
        ticks, effort, won = self._driver.ticks, self._effort, self._session.is_won()
        limit = effort.budget * SEARCH_SHARE if won or effort.pits else max(effort.budget, effort.longest)
        if self._won_at_start or (won and not effort.thorough) or ticks >= limit:
            return True
        lull = ticks - self._search.last_new >= max(LULL * effort.budget, ticks / 3, SHORTEST_LULL)
        return lull and (won or self._game.goal is None)

    def _find_traps(self) -> list[Trap]:
        effort, win = self._effort, self._session.candidates.get(WIN)
        if not (effort.thorough and effort.escape) or self._won_at_start:
            return []
        finder = TrapFinder(self._search, effort.escape, f"{effort.seed}", effort.pits)
        end = max(effort.budget, self._driver.ticks + int(LEAST_FOR_TRAPS * effort.budget))
        overtime = OVERTIME * effort.budget + (0 if win is None else THOROUGHNESS * win.found_at)
        finder.run(end, overtime, self._shrinking)
        self._cut_short = finder.cut_short
        return finder.traps

    def _conclude(self, traps: list[Trap]) -> Exploration:
        driver, game, archive, verifier = self._driver, self._game, self._search.archive, self._verifier
        deaths = {driver.locator.middle(cell): count for cell, count in sorted(driver.deaths.items())}
        candidates = dict(self._session.candidates)
        best = candidates.pop(WIN, None)
        win = best and self._confirm(best)
        for verdict, route in win.others if win else ():
            candidates.setdefault(
                verdict.signature, Candidate(verdict, TreeNode.of(route), None, driver.ticks)
            )
        faults = list(candidates.values())[:MOST_FINDINGS]
        findings = [finding_of(replay, one.found_at) for one in faults if (replay := self._confirm(one))]
        locks = [self._soft_lock(trap) for trap in traps]
        deepest = max((cell.soonest for cell in archive.cells), key=lambda node: node.depth)
        latest = max(archive.cells, key=lambda cell: cell.spare_at).spare  # after the most restores
        for node in (latest, deepest) if self._effort.thorough or win is None else ():
            verifier.retrace(node, self._state_of(node))
        if verifier.hidden_state is None:
            findings += locks
        else:  # what snapshots said of traps is worth nothing then
            findings.insert(0, finding_of(verifier.hidden_state, driver.ticks))
        unreached = self._unreached()
        return Exploration(
            solved=win is not None,
            findings=findings,
            ticks=driver.ticks,
            states=len(archive.cells),
            controls=win.controls_of(game.players[0]) if win else [],
            solved_at=best.found_at if best and win else None,
            unreached=list(unreached),
            deaths=deaths,
            actions=game.actions.names,
            ignored=self._session.facts.ignored(),
            _has_goal=game.goal is not None,
            _cut_short=self._cut_short,
            _visited=self._areas(archive.reached),
            _areas=unreached,
            _names={entity: _name_of(driver.table[entity]) for entity in unreached},
            _replay=win or Replay(game.build, game.players),
        )

    def _confirm(self, candidate: Candidate) -> Replay | None:
        first = self._session.first_candidates.get(candidate.verdict.signature, candidate)
        replay = self._verifier.confirm(candidate)
        return self._verifier.confirm(first) if replay is None and first is not candidate else replay

    def _state_of(self, node: TreeNode) -> State | None:
        self._session.cache.visit(node)
        return self._driver.state()

    def _soft_lock(self, trap: Trap) -> Finding:
        cells, way = len({place[:2] for place in trap.places}), "to the goal" if trap.is_of_goal else "out"
        if trap.lost is not None:
            x, y = self._driver.locator.middle(trap.lost.places[0])
            way = f"to {x:.0f}, {y:.0f}, where other play has got to"
        is_gone = all(place[2] == GONE for place in trap.places)
        sentences: list[object] = [
            f"from here, {trap.search.spent:,} ticks of search found no way {way}",
            trap.cause and f"Since the last state that is known to be sound: {'; '.join(trap.cause)}",
            f"The player could get to {cells} cell{'s' * (cells != 1)}",
            "That is evidence of a trap, and not proof",
            is_gone and "If the game is over there, say so with `lost`",
            self._game.goal is None and "If the game is won there, say so with `goal`",
        ]
        message = ". ".join(str(one) for one in sentences if one)
        replay = self._verifier.retrace(trap.search.start, self._state_of(trap.search.start))
        replay.verdict = Verdict("soft_lock", "soft_lock", message)
        return finding_of(replay, trap.found_at, self._areas(trap.places))

    def _areas(self, places: Iterable[Place]) -> frozenset[Area]:
        return frozenset(self._driver.locator.area(place) for place in places if place[2] != GONE)

    def _unreached(self) -> dict[int, Area]:
        """A pickup without a sensor is any box of the game's own that is not solid. To get near counts."""
        driver, found = self._driver, {}
        driver.go_back(driver.start)
        (width, height), table = driver.locator.cell_size, driver.parts.context.entities
        cells = {place[:2] for place in self._search.archive.reached}
        changed = {fact.variable.subject for fact in self._session.facts.listed if fact.value is False}
        for entity, (place, size) in driver.world.query(Position, AABB, without=(Body, Kinematic)):
            columns = range(int(place.x // width), int((place.x + size.width) // width) + 1)
            rows = range(int(place.y // height), int((place.y + size.height) // height) + 1)
            if Sensor in table[entity]:
                reached = entity in driver.entered
            else:
                ours = entity in self._game.players or all(map(is_ours, table[entity]))
                reached = ours or entity in changed or any(x in columns and y in rows for x, y in cells)
            if not reached:
                found[entity] = place.x, place.y, size.width, size.height
        return found


def _name_of(kinds: Iterable[type]) -> str:
    return ", ".join(sorted(kind.__name__ for kind in kinds if not is_ours(kind))) or "Sensor"


def _explore_seeds(
    game: Game, effort: Effort, count: int, executor: Executor | None, report: Progress
) -> Exploration:
    """Each worker searches on its own, from the next seed, so the result does not depend on their timing."""
    import cloudpickle

    try:
        sent = cloudpickle.dumps(game)
    except Exception as error:  # a class's own `__reduce__` may raise anything
        raise TypeError(f"build, goal and the other functions cannot be sent to workers: {error}") from None
    seeds = range(effort.seed, effort.seed + count)
    jobs = {seed: partial(_explore_in_worker, sent, replace(effort, seed=seed)) for seed in seeds}
    results: dict[int, Exploration] = {}
    with closing(run_jobs(jobs, executor, count)) as outcomes:
        for seed, result in outcomes:
            if result is None:
                raise RuntimeError(f"the process that explored with seed {seed} ended abruptly")
            results[seed] = _built_by(cloudpickle.loads(result), game.build)
            report(len(results) * effort.budget)
    return merged([results[seed] for seed in seeds])


def _explore_in_worker(game: bytes, effort: Effort) -> bytes:
    import cloudpickle

    result = Explorer(cloudpickle.loads(game), effort).run()
    return bytes(cloudpickle.dumps(_built_by(result, Builder(World))))  # the caller has the real function


def _built_by(result: Exploration, build: Builder) -> Exploration:
    for replay in (result._replay, *(finding._replay for finding in result.findings)):
        replay.build = build
    return result


@contextmanager
def progress_bar(progress: bool | Progress, budget: int) -> Iterator[Progress]:
    """Yield what is to be told the ticks done: the caller's own function, or else a bar's."""
    if callable(progress):
        yield progress
        return
    from tqdm import tqdm

    hidden = None if progress else True  # None leaves it to whether there is a terminal
    with tqdm(total=budget, unit="tick", unit_scale=True, disable=hidden, leave=False) as bar:
        yield lambda ticks: bar.update(min(ticks, budget) - bar.n)
