"""Believing nothing that a search saw until a fresh build has done the same, and keeping that run."""

import os
import shlex
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from .._engine.state.world_state import State
from .._recording import Recording
from ..components.characters import Controls
from ..world import Difference
from ..world._players import Players, play
from ..world._snapshots import differences, listed
from .driver import WIN, Driver, Verdict
from .game import Builder
from .moves import Route, length, moves_of
from .places import Point
from .session import Candidate
from .shrinking import Shortcuts, Shrinker
from .tree import TreeNode

FOLDER = "findings"
MOST_COMPARISONS = 12  # along one route, since each reads the whole map
LONG_ROUTE = 1000  # ticks
STRICT_COST = 4  # of a tick in which every law is watched
_HIDDEN_STATE = (
    "Repeatable is broken: the game has state that snapshots do not hold. A fresh build that is given the"
    " same controls {}. Keep all state in components, and draw all randomness from world.random"
)


@dataclass
class Replay:
    """A run from a game's start, which can be recorded and filmed."""

    build: Builder
    players: tuple[int, ...]
    route: Route = field(default_factory=list)
    trail: list[Point] = field(default_factory=list)  # the first player's middle, at the start and each tick
    verdict: Verdict | None = None  # the one that was looked for, with which it ended
    others: list[tuple[Verdict, Route]] = field(default_factory=list)  # that it met on the way
    differences: list[Difference] = field(default_factory=list)  # from the search, where it ended

    @property
    def crashes(self) -> bool:
        return self.verdict is not None and self.verdict.kind == "error"

    def controls_of(self, player: int) -> list[Controls]:
        if player not in self.players:
            raise ValueError(f"entity {player!r} is not one of the players, {self.players}")
        index = self.players.index(player)
        return [move[index].controls() for move in moves_of(self.route)]

    def recording(self) -> Recording:
        """If the last tick raises, a replay of the recording meets the same error."""
        world = self.build()
        recording = Recording(world, players=self.players, level=self.build.level, options=self.build.options)
        moves = list(moves_of(self.route))
        for done, move in enumerate(moves, 1):
            with suppress(Exception) if self.crashes and done == len(moves) else nullcontext():
                recording.record(world, [one.controls() for one in move])
        return recording

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a recording or, to a .gif, an animation."""
        if Path(path).suffix.lower() != ".gif":
            return self.recording().save(path)
        from ..display._pictures import save_replay

        world = self.build()
        ticks = play(world, Players(world, self.players), moves_of(self.route))
        save_replay(world, path, self.players[0], max(length(self.route) - self.crashes, 0), ticks.__next__)

    def save_in(self, folder: str | os.PathLike[str], kind: str) -> Path:
        """Write a recording that is named by how it goes, so that another run never replaces it."""
        recording = self.recording()
        digest = next((step.digest for step in reversed(recording._steps) if step.digest), "start")
        path = Path(folder) / f"{self.build.stem}-{kind}-{digest}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        recording.save(path)
        return path

    def how_to_watch(self, path: Path) -> str:
        command = ["ecs-platforms", "replay", str(path), *self.build.flags, "--window"]
        return f"Watch it with: {shlex.join(command)}"


class Verifier:
    def __init__(self, driver: Driver, shrinking: int, shortcuts: Shortcuts | None = None) -> None:
        """`driver` is the search's, and `shrinking` the ticks to spend on each candidate."""
        self._driver, self._shrinking, self._shortcuts = driver, shrinking, shortcuts
        self.hidden_state: Replay | None = None  # the best evidence of any

    def confirm(self, candidate: Candidate) -> Replay | None:
        """Return the shortest replay that comes to the same verdict, or None if none does."""
        driver, (kind, signature, message, _) = self._driver, candidate.verdict
        depth = candidate.node.depth
        is_direct = (
            kind == WIN and depth > LONG_ROUTE and candidate.found_at < 1.5 * depth
        )  # so hardly to be cut
        first = self.retrace(candidate.node, candidate.state, signature, strict=kind == "law" or is_direct)
        if first.verdict is None:
            self._suspect(first, "does not win" if kind == WIN else f"does not find that {message}")
            return None
        if is_direct:
            return first
        driver.be_strict(kind == "law")
        ticks = self._shrinking // (STRICT_COST if kind == "law" else 1)
        shrinker = Shrinker(
            driver, lambda: any(one.signature == signature for one in driver.verdicts), ticks, self._shortcuts
        )
        route = shrinker.shrink(first.route)
        driver.be_strict(False)
        second = self._replay([(route, None)], signature, strict=kind in ("law", WIN))
        return first if second.verdict is None else second

    def retrace(self, node: TreeNode, end: State | None, signature: str = "", strict: bool = False) -> Replay:
        """Replay the way to a node, and compare it with some of the snapshots that the search took on it."""
        nodes = node.lineage()
        kept = [(one, one.checkpoint.state) for one in nodes if one.checkpoint is not None]
        states = dict(kept[:: len(kept) // MOST_COMPARISONS + 1]) | ({} if end is None else {node: end})
        return self._replay([(list(one.holds), states.get(one)) for one in nodes], signature, strict)

    def _replay(self, legs: list[tuple[Route, State | None]], signature: str, strict: bool) -> Replay:
        """Play until the verdict with this signature. Each leg may have the state that it should end in."""
        game = self._driver.game
        driver, replay, alike = Driver(game), Replay(game.build, game.players), True
        if driver.world is self._driver.world:
            raise TypeError("build must return a new World each time")
        driver.be_strict(strict)
        driver.check_start()
        replay.trail.append(driver.center())
        driver.after_tick.insert(0, lambda: replay.trail.append(driver.center()))
        _take_verdicts(driver, replay, signature)
        for holds, expected in legs:
            for hold in driver.along(holds):
                replay.route.append(hold)
                driver.check_key()
                _take_verdicts(driver, replay, signature)
            if alike and expected is not None and expected.globals.now == driver.world.tick + 1:
                state = driver.state()
                if state is not None and (found := differences(state, expected, by_value=True)):
                    alike = False
                    self._suspect(replay, f"differs from the search by tick {length(replay.route)}", found)
        self._driver.ticks += driver.ticks
        return replay

    def _suspect(self, replay: Replay, how: str, found: list[Difference] | None = None) -> None:
        if self.hidden_state is None or (found and not self.hidden_state.differences):
            details = f"The fresh build's value comes first:\n{listed(found)}" if found else ""
            verdict = Verdict("law", "Repeatable", _HIDDEN_STATE.format(how), details)
            route, trail = list(replay.route), list(replay.trail)
            self.hidden_state = replace(
                replay, route=route, trail=trail, verdict=verdict, differences=found or []
            )


def _take_verdicts(driver: Driver, replay: Replay, signature: str) -> None:
    for verdict in driver.verdicts:
        if verdict.signature == signature:
            replay.verdict, driver.over = verdict, True
        else:
            replay.others.append((verdict, list(replay.route)))
