"""The course of one exploration: search, look for traps, and confirm."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..._engine.core.checks import is_ours
from ..._engine.state.world_state import State
from ...components.bodies import Body
from ...components.motion import AABB, Position
from ...components.platforms import Kinematic
from ...components.sensors import Sensor
from ...search.archive import Node
from ...search.driver import GONE, WIN, Incident, Place
from ...search.moves import controls_of
from ...search.search import Lead, Search, Session
from .confirming import Confirmer, Replay
from .playthroughs import Source
from .referee import Referee
from .results import Area, Chart, Exploration, Finding, finding_of
from .shortcuts import Shortcuts
from .traps import Trap, TrapFinder, footholds

SEARCH_SHARE = 0.5  # of the budget, after which a game that is won is looked over for traps
SHORTENING_SHARE = 0.1  # of the budget, on top of it, for each win or finding
LEAST_FOR_TRAPS = 0.25  # of the budget, however late the win came
OVERTIME = 0.4  # of the budget, on top of it, to follow up a state that looks like a trap
PIT_SHARE = 1 / 3  # of all the places to stand, at most
LULL = 0.08  # of the budget without a new state, after which a search with nothing left to win ends
MOST_FINDINGS = 10  # besides soft locks


@dataclass(frozen=True)
class Effort:
    seed: int
    budget: int
    escape: int  # ticks without news, for a soft lock
    memory: float
    thorough: bool
    pits: bool = False  # without a win, look for small regions that cannot be left


class Explorer:
    def __init__(
        self, referee: Referee, source: Source, effort: Effort, report: Callable[[int], object]
    ) -> None:
        self._referee, self._source, self._effort = referee, source, effort
        self._shortening = max(int(effort.budget * SHORTENING_SHARE), 2000)
        referee.check_start()
        at_start, over = referee.incidents, referee.over
        referee.over, referee.judge, judge = False, None, referee.judge
        self.session = Session(referee, effort.memory)
        referee.judge, referee.reported = judge, {one.topic for one in at_start}
        self.session.report = lambda: report(referee.ticks)
        self.search = Search(self.session, self.session.store.root, f"{effort.seed}")
        for incident in at_start:
            self.session.note(incident, self.session.store.root)
        self._won_at_start = over
        self._confirmer = Confirmer(referee.game, referee, self._shortening)
        self._confirmer.shortcuts = Shortcuts(self.search, referee)
        self._traps: list[Trap] = []
        self._cut_short = False

    def is_searched(self) -> bool:
        referee, effort = self._referee, self._effort
        won = WIN in self.session.leads
        if self._won_at_start or (won and not effort.thorough) or referee.ticks >= self.limit():
            return True
        lull = referee.ticks - self.search.last_new >= max(LULL * effort.budget, referee.ticks / 3)
        return lull and (won or referee.rules.goal is None)

    def limit(self) -> int:
        """Return the tick at which the search ends, as things stand."""
        return int(
            self._effort.budget * (SEARCH_SHARE if WIN in self.session.leads or self._effort.pits else 1)
        )

    def look_for_traps(self) -> None:
        effort = self._effort
        won = WIN in self.session.leads
        if (won or effort.pits) and effort.thorough and effort.escape and not self._won_at_start:
            roomy = math.inf if won else PIT_SHARE * footholds(self.search)
            finder = TrapFinder(self.search, self._referee, effort.escape, f"{effort.seed}", roomy)
            end = max(effort.budget, self._referee.ticks + int(LEAST_FOR_TRAPS * effort.budget))
            finder.run(end, end + int(OVERTIME * effort.budget), self._shortening)
            self._traps, self._cut_short = finder.traps, finder.cut_short

    def conclude(self) -> Exploration:
        leads, confirmer, referee = self.session.leads, self._confirmer, self._referee
        deaths = {referee.middle(cell): count for cell, count in sorted(referee.deaths.items())}
        win = self._confirm(leads[WIN]) if WIN in leads else None
        for lead in win.others if win else ():
            leads.setdefault(lead.incident.topic, lead)
        findings = []
        for lead in [lead for topic, lead in leads.items() if topic != WIN][:MOST_FINDINGS]:
            if (replay := self._confirm(lead)) is not None and replay.incident is not None:
                findings.append(finding_of(replay.incident, replay, lead.found_at, self._source))
        locks = self.soft_locks()
        deepest = max((entry.node for entry in self.search.archive), key=lambda node: node.depth)
        confirmer.retrace(deepest, self._state_of(deepest))
        if confirmer.hidden_state is None:
            findings += locks
        else:  # what snapshots said of traps is worth nothing then
            findings.insert(0, finding_of(*confirmer.hidden_state, referee.ticks, self._source))
            self._traps = []
        unreached = self._unreached()
        return Exploration(
            solved=win is not None,
            findings=findings,
            ticks=referee.ticks,
            states=len(self.search.archive.entries),
            controls=controls_of(win.route) if win else [],
            solved_at=leads[WIN].found_at if win else None,
            unreached=list(unreached),
            deaths=deaths,
            actions=referee.rules.actions,
            ignored=sorted(facet.removesuffix("#") for facet in self.session.facts.muted),
            _has_goal=referee.rules.goal is not None,
            _cut_short=self._cut_short,
            _route=win.route if win else [],
            _source=self._source,
            _chart=Chart(
                self._areas({place for _, place in self.search.archive.spots}),
                self._areas({place for trap in self._traps for place in trap.places}),
                win.trail if win else [],
                list(unreached.values()),
            ),
        )

    def _confirm(self, lead: Lead) -> Replay | None:
        first = self.session.first_leads.get(lead.incident.topic, lead)
        replay = self._confirmer.confirm(lead)
        return self._confirmer.confirm(first) if replay is None and first.node is not lead.node else replay

    def _state_of(self, node: Node) -> State | None:
        self.session.store.visit(node)
        return self._referee.state()

    def soft_locks(self) -> list[Finding]:
        return [self._soft_lock(trap) for trap in self._traps]

    def _soft_lock(self, trap: Trap) -> Finding:
        cells = len({place[:2] for place in trap.places})
        way = "to the goal" if WIN in self.session.leads else "out"
        message = (
            f"from here, {trap.search.spent:,} ticks of search found no way {way}, nor to a death that"
            f" restarts the player. They got to {cells} cell{'s' * (cells != 1)}."
            " That is evidence of a trap, and not proof"
        )
        replay = self._confirmer.retrace(trap.search.start, self._state_of(trap.search.start))
        return finding_of(Incident("soft_lock", "", message), replay, trap.found_at, self._source)

    def _areas(self, places: set[Place]) -> list[Area]:
        width, height = self._referee.cell_size
        cells = sorted({(column, row) for column, row, support in places if support != GONE})
        return [(column * width, row * height, width, height) for column, row in cells]

    def _unreached(self) -> dict[int, Area]:
        """A pickup without a sensor is any box of the game's own that is not solid. To get near counts."""
        referee, found = self._referee, {}
        referee.go_back(referee.start)
        (width, height), table = referee.cell_size, referee.parts.context.entities
        cells = {place[:2] for _, place in self.search.archive.spots}
        changed = {subject for _, subject, value in self.session.facts.listed if value is False}
        for entity, (place, size) in referee.world.query(Position, AABB, without=(Body, Kinematic)):
            columns = range(int(place.x // width), int((place.x + size.width) // width) + 1)
            rows = range(int(place.y // height), int((place.y + size.height) // height) + 1)
            if Sensor in table[entity]:
                reached = entity in referee.entered
            else:
                ours = entity in referee.players or all(map(is_ours, table[entity]))
                reached = ours or entity in changed or any(x in columns and y in rows for x, y in cells)
            if not reached:
                found[entity] = place.x, place.y, size.width, size.height
        return found
