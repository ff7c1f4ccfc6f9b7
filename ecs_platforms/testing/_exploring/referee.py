"""A driver that also checks an invariant and the laws."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from ..._engine.laws.overlaps import apart
from ...components.events import Event
from ...search.driver import WIN, Driver, Incident, Rules, Test, incident_of
from ...world import World
from ...world._schedule import Run
from .._checking import watching
from .._failure import LawBroken

STRICT_EVERY = 97  # runs. Watching every law makes a tick ten times as dear.


@dataclass(frozen=True)
class Game:
    """All that a process needs to play it."""

    build: Callable[[], World]
    rules: Rules
    invariant: Test | None = None
    laws: bool = True

    def new_world(self) -> World:
        world = self.build()
        if not isinstance(world, World):
            raise TypeError(f"build must return a World, got {world!r:.80}")
        return world


class Referee(Driver):
    """A broken invariant or law is reported once, and play goes on: more may lie behind it."""

    def __init__(self, game: Game, world: World | None = None) -> None:
        super().__init__(world or game.new_world(), game.rules)
        self.game = game
        self.reported: set[str] = set()
        self.judge = None if game.invariant is None else self.check_invariant
        self._strict: ExitStack | None = None

    def check_start(self) -> None:
        """A function of the caller's that raises before any tick is a mistake in the call, and no finding."""
        self.incidents = []
        self.check_invariant()
        if self.lost is not None:
            self.lost(self.world)
        if self.goal is not None and self.goal(self.world):
            self.incidents.append(Incident(WIN, WIN))
            self.over = True

    def check_key(self) -> None:
        try:
            self.own_key()
        except Exception as error:
            self.fail(error)

    def check_invariant(self) -> None:
        """One that is written with `assert` returns None."""
        if self.game.invariant is None:
            return
        try:
            holds = self.game.invariant(self.world)
        except AssertionError as error:
            line, trace = 0, error.__traceback__
            while trace is not None:
                line, trace = trace.tb_lineno, trace.tb_next
            if f"invariant {line}" not in self.reported:
                told = incident_of("invariant", error)
                message = f"the invariant is broken: {error}".removesuffix(": ")
                self._report(told._replace(topic=f"invariant {line}", message=message))
        else:
            if holds is not None and not holds:
                self._report(Incident("invariant", "invariant", "the invariant is broken"))

    def careful_step(self) -> list[Event]:
        schedule = self.parts.schedule
        if schedule.referee is not None or not self.game.laws:
            return schedule.step(1)
        schedule.referee = self._keep_apart
        try:
            return schedule.step(1)
        finally:
            schedule.referee = None

    def begin_run(self, number: int) -> None:
        self.be_strict(number % STRICT_EVERY == 3)

    def be_strict(self, strict: bool) -> None:
        """Watch every law in every tick. Otherwise only Apart is judged, as a hold begins and ends."""
        if self._strict is not None:
            self._strict.close()
            self._strict = None
        if strict and self.game.laws:
            self._strict = ExitStack()
            self._strict.enter_context(watching(self.world, repeatable=False))
            judge_tick = self.parts.schedule.referee
            assert judge_tick is not None
            self.parts.schedule.referee = lambda run_systems: self._noting(judge_tick, run_systems)

    def _noting(self, judge_tick: Callable[[Run], None], run_systems: Run) -> None:
        try:
            judge_tick(run_systems)
        except LawBroken as broken:
            self._report(Incident("law", broken.law, str(broken)))

    def _keep_apart(self, run_systems: Run) -> None:
        run_systems()
        if not self.parts.entities.closed and self.parts.entities.sync_quietly():
            for breach in apart(self.parts.space):
                broken = LawBroken(breach.law, self.world.tick, breach.entities, breach.detail)
                self._report(Incident("law", breach.law, str(broken)))

    def _report(self, incident: Incident) -> None:
        if incident.topic not in self.reported:
            self.reported.add(incident.topic)
            self.incidents.append(incident)
