"""`fuzz`: playing a game at random from its start, with every law watched."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ..components import _checks
from ..components.bodies import Contacts
from ..components.events import Event, FellOut
from ..components.motion import AABB, Position
from ..levels import Level
from ..world import World
from ..world._players import Move
from .driver import WIN, Driver, Verdict
from .exploring import Effort, Explorer
from .game import Game, goal_of
from .moves import LEANS, RandomPlayer, Route, length, somewhere_round
from .replays import Verifier
from .results import Finding, finding_of
from .session import Candidate
from .tree import TreeNode

PATIENCE = 300  # ticks of every kind of input without moving a pixel
SHRINKING = 30_000  # ticks for each finding
PIT_TICKS = 8  # spent on looking for pits, for each tick of random play
LEAST_FOR_PITS = 12_000  # ticks
ESCAPE_SHARE = 0.1  # of those


def fuzz(
    build: Callable[[], World] | Level,
    *,
    runs: int = 20,
    ticks: int = 600,
    seed: int = 0,
    allow_falls: bool = False,
    invariant: Callable[[World], object] | None = None,
    goal: Callable[[World], object] | type[Event] | Sequence[float] | None = None,
    lost: Callable[[World], object] | type[Event] | None = None,
    players: Iterable[int] | None = None,
    actions: Iterable[str] | None = None,
) -> list[Finding]:
    """Play random games from the start with every law watched, and return one example of each fault.

    It then looks for pits that cannot be left. `allow_falls` is for a level that players are meant to fall
    out of. The other options are those of `explore`, which gets much further into a game.
    """
    runs, ticks = _checks.whole("runs", runs, 1), _checks.whole("ticks", ticks, 1)
    goal = goal_of(build, goal)
    game = Game.of(
        build, goal=goal, lost=lost, invariant=invariant, players=players, actions=actions, laws=True
    )
    if game.actions.learning:
        _learn_actions(Driver(replace(game, invariant=None, laws=False)), runs, ticks, seed)
    driver = Driver(replace(game, watcher=partial(_Watcher, allow_falls)))
    candidates: dict[str, Candidate] = {}
    for candidate in _random_runs(driver, runs, ticks, seed):
        if candidate.verdict.kind != WIN:
            candidates.setdefault(candidate.verdict.signature, candidate)
    game.actions.check()
    verifier = Verifier(driver, SHRINKING)
    findings = [
        finding_of(replay, one.found_at) for one in candidates.values() if (replay := verifier.confirm(one))
    ]
    if verifier.hidden_state is not None:
        return [finding_of(verifier.hidden_state, driver.ticks), *findings]
    if any(finding.kind == "stuck" for finding in findings):
        return findings  # that is the trap which a search would find
    budget = max(runs * ticks * PIT_TICKS, LEAST_FOR_PITS)
    bare = replace(
        game, lost=(*game.lost, FellOut), invariant=None, laws=False
    )  # the rest has been looked for
    return findings + Explorer(bare, Effort(seed, budget, int(budget * ESCAPE_SHARE), pits=True)).soft_locks()


def _random_runs(driver: Driver, runs: int, ticks: int, seed: int) -> Iterator[Candidate]:
    driver.check_start()
    for verdict in driver.verdicts:
        yield Candidate(verdict, TreeNode.of([]), None, 0)
    for run in range(runs):
        driver.go_back(driver.start)
        driver.be_strict(True)
        for played in _random_run(driver, run, ticks, seed):
            for verdict in driver.verdicts:
                yield Candidate(verdict, TreeNode.of(played), driver.state(), driver.ticks)
        driver.be_strict(False)


def _learn_actions(driver: Driver, runs: int, ticks: int, seed: int) -> None:
    """An action may count only in one place, and a probe spoils a run, so these runs are not judged."""
    for run in range(runs):
        driver.go_back(driver.start)
        for _ in _random_run(driver, run, ticks, seed):
            driver.game.actions.probe(driver.world, driver.players.current)


def _random_run(driver: Driver, run: int, ticks: int, seed: int) -> Iterator[Route]:
    """Yield the route so far after each hold."""
    chance, size = random.Random(f"{seed} {run}"), max(driver.locator.cell_size)
    player = RandomPlayer(
        chance,
        driver.side_on(),
        driver.game.actions,
        lambda: somewhere_round(driver.center(), size, chance.random),
    )
    holds, played = player.run(LEANS[run % len(LEANS)]), Route()
    while (left := ticks - length(played)) > 0 and not driver.over:
        move, wanted = next(holds)
        played.append((move, driver.hold(move, min(wanted, left))))
        yield played


class _Watcher:
    """Reports a player who cannot move, or who leaves the map."""

    def __init__(self, allow_falls: bool, driver: Driver) -> None:
        self._allow_falls, self._driver = allow_falls, driver
        self._idle: list[Move] = []  # since the player last moved
        self._was, self._restores = driver.center(), driver.restores

    def __call__(self) -> None:
        driver = self._driver
        world, player = driver.world, driver.players.current[0]
        if driver.over or not world.has(player, AABB):
            return
        was, self._was = self._was, driver.center()
        if was == self._was and self._restores == driver.restores and not driver.is_halted():
            self._idle += [] if driver.move[0].held else [driver.move]  # an action may well hold it still
        else:
            self._idle, self._restores = [], driver.restores
        x, width = world.get(player, Position).x, world.get(player, AABB).width
        left, _, across, _ = world.tiles.bounds if world.tiles else (x, 0, width, 0)
        if (world.has(player, Contacts) and world.get(player, Contacts).stuck) or self._has_tried_all():
            kind, what = "stuck", "cannot move"
        elif not world.top_down and (x + width <= left or x >= left + across):
            kind, what = "escape", f"left the map on the {'left' if x < left else 'right'}"
        elif not self._allow_falls and FellOut(player, tick=world.tick) in driver.events:
            kind, what = "fall", "fell out of the map"
        else:
            return
        message = f"the player {what} at tick {world.tick}, near {self._was[0]:.0f}, {self._was[1]:.0f}"
        driver.end(Verdict(kind, what, message))

    def _has_tried_all(self) -> bool:
        if len(self._idle) < PATIENCE:
            return False
        inputs = [move[0] for move in self._idle]
        wanted = {(-1, True), (1, True)} if self._driver.side_on()[0] else {(-1, False), (1, False)}
        return wanted <= {(one.x, one.jump) for one in inputs} and {-1, 1} <= {one.y for one in inputs}
