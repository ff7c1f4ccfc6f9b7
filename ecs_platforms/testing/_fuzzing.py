"""Playing a game at random from its start, and shortening the inputs that go wrong."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ..components import _checks
from ..components.bodies import Contacts
from ..components.events import Event, FellOut
from ..components.motion import AABB, Position
from ..levels import Level
from ..search.archive import Node
from ..search.driver import Incident, Kept
from ..search.moves import LEANS, Move, RandomPlayer, Route, length
from ..search.search import Lead
from ..world import World
from ._exploring.api import game_of, source_of
from ._exploring.confirming import Confirmer
from ._exploring.pits import find_pits
from ._exploring.referee import Game, Referee
from ._exploring.results import Finding, finding_of

PATIENCE = 300  # ticks of every kind of input without moving a pixel
SHORTENING = 30_000  # ticks for each finding
PIT_TICKS = 8  # spent on looking for pits, for each tick of random play


def fuzz(
    build: Callable[[], World] | Level,
    *,
    runs: int = 20,
    ticks: int = 600,
    seed: int = 0,
    allow_falls: bool = False,
    invariant: Callable[[World], object] | None = None,
    goal: Callable[[World], object] | type[Event] | Sequence[float] | None = None,
    players: Iterable[int] | None = None,
    actions: Iterable[str] | None = None,
) -> list[Finding]:
    """Play random games from the start with every law watched, and return one example of each fault.

    It then looks for pits that cannot be left. `allow_falls` is for a level that players are meant to fall
    out of. The other options are those of `explore`, which gets much further into a game.
    """
    runs, ticks = _checks.whole("runs", runs, 1), _checks.whole("ticks", ticks, 1)
    source = source_of(build)
    goal = build.goal if goal is None and isinstance(build, Level) else goal
    game, world = game_of(source, goal, invariant, players=players, actions=actions)

    def watchman(game: Game, world: World | None = None) -> Referee:
        return _Watchman(game, world, allow_falls)

    referee = watchman(game, world)
    source, leads = replace(source, players=referee.players), dict[str, Lead]()
    referee.check_start()
    for incident in referee.incidents:
        leads[incident.topic] = Lead(incident, Node(None, (), 0), None, 0)
    for run in range(runs):
        for lead in _play(referee, random.Random(f"{seed} {run}"), LEANS[run % len(LEANS)], ticks):
            leads.setdefault(lead.incident.topic, lead)
    confirmer, findings = Confirmer(game, referee, SHORTENING, watchman), []
    for lead in leads.values():
        replay = None if lead.incident.kind == "win" else confirmer.confirm(lead)
        if replay is not None and replay.incident is not None:
            findings.append(finding_of(replay.incident, replay, lead.found_at, source))
    if confirmer.hidden_state is not None:
        return [finding_of(*confirmer.hidden_state, referee.ticks, source), *findings]
    if any(finding.kind == "stuck" for finding in findings):
        return findings  # that is the trap which a search would find
    return findings + find_pits(game, source, seed, runs * ticks * PIT_TICKS)


def _play(referee: Referee, chance: random.Random, lean: tuple[float, float], ticks: int) -> Iterator[Lead]:
    referee.go_back(referee.start)
    referee.be_strict(True)
    played: Route = []
    holds = RandomPlayer(chance, referee.side_on(), referee.rules.actions).run(lean)
    while (left := ticks - length(played)) > 0 and not referee.over:
        move, wanted = next(holds)
        played.append((move, referee.hold(move, min(wanted, left))))
        for incident in referee.incidents:
            yield Lead(incident, Node(None, tuple(played), length(played)), referee.state(), referee.ticks)
    referee.be_strict(False)


class _Watchman(Referee):
    """Also reports a player who cannot move, or who leaves the map."""

    def __init__(self, game: Game, world: World | None, allow_falls: bool) -> None:
        super().__init__(game, world)
        self.judge, self._allow_falls = self._look, allow_falls
        self._move: Move = ()
        self._idle: list[Move] = []  # since the player last moved
        self._was = self.center()

    def hold(self, move: Move, ticks: int) -> int:
        self._move, self._was = move, self.center()
        return super().hold(move, ticks)

    def go_back(self, kept: Kept) -> None:
        super().go_back(kept)
        self._idle = []

    def _look(self) -> None:
        self.check_invariant()
        world, player = self.world, self.players[0]
        if not world.has(player, AABB):
            return
        was, self._was = self._was, self.center()
        if was == self._was:
            self._idle.append(self._move)
        else:
            self._idle = []
        x, width = world.get(player, Position).x, world.get(player, AABB).width
        left, _, across, _ = world.tiles.bounds if world.tiles else (x, 0, width, 0)
        if (world.has(player, Contacts) and world.get(player, Contacts).stuck) or self._has_tried_all():
            kind, what = "stuck", "cannot move"
        elif not world.top_down and (x + width <= left or x >= left + across):
            kind, what = "escape", f"left the map on the {'left' if x < left else 'right'}"
        elif not self._allow_falls and FellOut(player, tick=world.tick) in self.events:
            kind, what = "fall", "fell out of the map"
        else:
            return
        message = f"the player {what} at tick {world.tick}, near {was[0]:.0f}, {was[1]:.0f}"
        self.incidents.append(Incident(kind, what, message))
        self.over = True

    def _has_tried_all(self) -> bool:
        if len(self._idle) < PATIENCE:
            return False
        inputs = [move[0] for move in self._idle]
        wanted = {(-1, True), (1, True)} if self.side_on()[0] else {(-1, False), (1, False)}
        return wanted <= {(x, jump) for x, _, jump, _ in inputs} and {-1, 1} <= {y for _, y, _, _ in inputs}
