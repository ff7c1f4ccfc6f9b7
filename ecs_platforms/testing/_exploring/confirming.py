"""Believing nothing that a search saw until a fresh build has done the same."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..._engine.state.world_state import State
from ...search.archive import Node
from ...search.driver import WIN, Incident
from ...search.moves import Route, length
from ...search.search import Lead
from ...world import Difference
from ...world._differences import differences, listed
from .referee import Game, Referee
from .shortcuts import Shortcuts
from .shortening import Shortener

MOST_COMPARISONS = 12  # along one route, since each reads the whole map
STRICT_COST = 4  # of a tick in which every law is watched
HIDDEN_STATE = "Repeatable"
_CAUSE = (
    "the game has state that snapshots do not hold. A fresh build that is given the same controls {}."
    " Keep all state in components, and draw all randomness from world.random"
)


@dataclass
class Replay:
    """What happened in a fresh build."""

    route: Route = field(default_factory=list)  # as far as it went
    incident: Incident | None = None  # the one that was looked for, with which it ended
    others: list[Lead] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)  # from the search, at the first sign of any
    differs_after: Route = field(default_factory=list)
    trail: list[tuple[float, float]] = field(default_factory=list)  # the first player's middle, at each tick


class Confirmer:
    def __init__(
        self, game: Game, searcher: Referee, shortening: int, make: Callable[[Game], Referee] = Referee
    ) -> None:
        """`shortening` is the ticks to spend on each incident. `make` returns a referee for a fresh build."""
        self._make = make
        self.shortcuts: Shortcuts | None = None
        self._game, self._searcher, self._shortening = game, searcher, shortening
        self.hidden_state: tuple[Incident, Replay] | None = None

    def confirm(self, lead: Lead) -> Replay | None:
        """Return the shortest replay that shows an incident, or None if none does."""
        kind, topic = lead.incident.kind, lead.incident.topic
        first = self.retrace(lead.node, lead.state, topic, strict=kind == "law")
        if first.incident is None:
            self._suspect(
                first, "does not win" if kind == WIN else f"does not find that {lead.incident.message}"
            )
            return None
        searcher = self._searcher
        searcher.be_strict(kind == "law")
        ticks = self._shortening // (STRICT_COST if kind == "law" else 1)
        shortener = Shortener(
            searcher, lambda: any(one.topic == topic for one in searcher.incidents), ticks, self.shortcuts
        )
        route = shortener.shorten(first.route)
        searcher.be_strict(False)
        second = self._replay([(route, None)], topic, strict=kind in ("law", WIN))
        return first if second.incident is None else second

    def retrace(
        self, node: Node, end: State | None, topic: str | None = None, strict: bool = False
    ) -> Replay:
        """Replay the way to a node, and compare it with the snapshots that the search took on that way."""
        legs = [(list(one.holds), one.kept and one.kept.state) for one in node.lineage()]
        kept = [index for index, (_, state) in enumerate(legs) if state is not None]
        for index in set(kept) - set(kept[:: len(kept) // MOST_COMPARISONS + 1]):
            legs[index] = legs[index][0], None
        legs[-1] = legs[-1][0], end or legs[-1][1]
        replay = self._replay(legs, topic, strict)
        if replay.differences:
            self._suspect(replay, f"differs from the search by tick {length(replay.differs_after)}")
        return replay

    def _suspect(self, replay: Replay, how: str) -> None:
        if self.hidden_state is None or (replay.differences and not self.hidden_state[1].differences):
            message = f"{HIDDEN_STATE} is broken: {_CAUSE.format(how)}"
            details = f"The fresh build's value comes first:\n{listed(replay.differences)}"
            evidence = Replay(replay.differs_after if replay.differences else replay.route)
            evidence.differences, evidence.trail = (
                replay.differences,
                replay.trail[: length(evidence.route) + 1],
            )
            self.hidden_state = (
                Incident("law", HIDDEN_STATE, message, details * bool(replay.differences)),
                evidence,
            )

    def _replay(self, legs: list[tuple[Route, State | None]], topic: str | None, strict: bool) -> Replay:
        referee, replay = self._make(self._game), Replay()
        if referee.world is self._searcher.world:
            raise TypeError("build must return a new World each time")
        referee.be_strict(strict)
        referee.check_start()
        replay.trail, judge = [referee.center()], referee.judge

        def follow() -> None:
            replay.trail.append(referee.center())
            if judge is not None:
                judge()

        referee.judge = follow
        self._look(referee, replay, topic)
        for holds, expected in legs:
            for move, ticks in holds:
                while ticks > 0 and not referee.over and replay.incident is None:
                    done = referee.hold(move, ticks)
                    ticks -= done
                    replay.route.append((move, done))
                    if self._game.rules.key is not None and not referee.over:
                        referee.check_key()
                    self._look(referee, replay, topic)
            if (
                expected is not None
                and not replay.differences
                and expected.globals.now == referee.world.tick + 1
            ):
                state = referee.state()
                replay.differences = [] if state is None else differences(state, expected, by_value=True)
                replay.differs_after = list(replay.route)
        self._searcher.ticks += referee.ticks
        return replay

    def _look(self, referee: Referee, replay: Replay, topic: str | None) -> None:
        for incident in referee.incidents:
            if incident.topic == topic:
                replay.incident = incident
            else:
                node = Node(None, tuple(replay.route), length(replay.route))
                replay.others.append(Lead(incident, node, None, self._searcher.ticks))
