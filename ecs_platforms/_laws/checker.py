"""Watching the laws while a world is stepped, and what is raised when one is broken."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import esper

from .._engine.collision.space import Space
from .._engine.core.checks import is_ours
from .._engine.laws.survey import Violation, apart, crushed, take_survey
from .._engine.laws.sweeps import Moves, Sweeps
from .._engine.state.world_state import State
from ..components.bodies import Body
from ..components.events import Event
from ..components.flocks import Flock
from ..components.items import Rigid
from ..components.walking import Walk
from ..systems import CrushSystem, MountSystem, PathSystem, PhysicsSystem, WalkSystem
from ..world import World
from ..world._schedule import Run
from ..world._snapshots import MOST_SHOWN, Difference, differences, listed
from ..world._world import internals
from . import timing


class LawBroken(AssertionError):
    """`law` failed for `entities` in tick `tick`. `world` is left as that tick's systems left it."""

    def __init__(self, law: str, tick: int, entities: Iterable[int], detail: str) -> None:
        self.law, self.tick, self.entities = law, tick, tuple(entities)
        self.world: World | None = None
        self.differences: list[Difference] = []  # for Repeatable
        self._detail = detail
        more = f" and {len(self.entities) - MOST_SHOWN:,} more" if len(self.entities) > MOST_SHOWN else ""
        whose = f"entities {list(self.entities[:MOST_SHOWN])}{more}"
        super().__init__(f"{law} is broken at tick {tick} ({whose}): {detail}")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.law, self.tick, self.entities, self._detail)  # a world cannot be pickled

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write a PNG of the world around the first entity, with boxes, contacts and paths."""
        from ..display import save_picture

        if self.world is None:
            raise ValueError("this failure has no world to draw: draw it in the process that raised it")
        save_picture(self.world, path, player=next(iter(self.entities), None), debug=True)


Report = Callable[[LawBroken], None]


def unrepeated(world: World, found: list[Difference], cause: str) -> LawBroken:
    entities = sorted({one.entity for one in found if one.entity is not None})
    failure = LawBroken("Repeatable", world.tick, entities, f"{cause}\n{listed(found)}")
    failure.world, failure.differences = world, found
    return failure


@contextmanager
def watching(world: World, repeatable: bool = True, report: Report | None = None) -> Iterator[None]:
    """Have a tick that breaks a law raise `LawBroken`, or else hand that to `report` and go on.

    It only observes the world's systems. Adding any would change when the world takes in users' writes.
    """
    ticker, checker = internals(world).ticker, _Checker(world, repeatable, report)
    outer, ticker.around_systems = ticker.around_systems, checker.tick
    ticker.observers.append(checker.observe)
    try:
        yield
    finally:
        ticker.around_systems = outer
        ticker.observers.remove(checker.observe)


class _Checker:
    def __init__(self, world: World, repeatable: bool, report: Report | None) -> None:
        self.world, self.repeatable, self.report = world, repeatable, report
        self.parts = internals(world)
        self.sweeps: Sweeps | None = None  # of the tick that is being judged
        self.breaches: list[Violation] = []
        self.judges: dict[type, Callable[[Run, Sweeps], None]] = {
            PathSystem: self.paths,
            WalkSystem: self.walkers,
            MountSystem: self.platforms,
            CrushSystem: self.crushes,
            PhysicsSystem: self.bodies,
        }

    @property
    def space(self) -> Space:
        return self.parts.space

    def tick(self, run_systems: Run) -> None:
        world = self.world
        trial = self._try(run_systems) if self.repeatable else None
        space, self.breaches = self.space, []
        sweeps = self.sweeps = space.move_observer = Sweeps(space)
        try:
            run_systems()
        finally:
            self.sweeps = space.move_observer = None
        if self.parts.entities.closed:
            return
        self.parts.entities.sync_quietly()
        found = [] if self.breaches or trial is None else differences(self.parts.history.state(), trial, True)
        if found:
            raise unrepeated(world, found, "the tick came out differently when it was run again")
        for breach in sweeps.verdict() or self.breaches or self._overlaps():
            failure = LawBroken(breach.law, world.tick, breach.entities, breach.detail)
            failure.world = world
            if self.report is None:
                raise failure
            return self.report(failure)

    def _overlaps(self) -> list[Violation]:
        found = apart(self.space)
        if found:  # a bad value keeps the engine from mending them, and is then the fault to report
            self.parts.entities.sync()
            self.parts.simulation.take_in()
        return found

    def _try(self, run_systems: Run) -> State | None:
        """Return how the coming tick leaves the world, unless it runs any of the user's code."""
        parts, world = self.parts, self.world
        own_rules = any(not is_ours(type(rule)) for _, (flock,) in world.query(Flock) for rule in flock.rules)
        if own_rules or parts.schedule.users_systems() or world.query(Rigid):
            return None  # rigid items move differently after a restore
        before = parts.history.state()
        for box in self.space.bodies.items:
            box.mark_stale()  # what is cached must make no difference
        run_systems()
        after = parts.history.state()
        parts.history.restore(before)
        return after

    def observe(self, system: esper.Processor, advance: Run) -> None:
        judge, sweeps = self.judges.get(type(system)), self.sweeps
        if judge is None or sweeps is None:
            advance()
        else:
            judge(advance, sweeps)
        if sweeps is not None:
            sweeps.excuse_the_crushed()

    def paths(self, advance: Run, sweeps: Sweeps) -> None:
        before = timing.clocks(self.world, False)
        self.breaches += timing.on_time(self.world, before, self._events_of(advance))

    def walkers(self, advance: Run, sweeps: Sweeps) -> None:
        moves = Moves(sweeps, True) if self.world.query(Walk, Body) else None
        advance()
        self.breaches += [] if moves is None else moves.verdict(False)

    def platforms(self, advance: Run, sweeps: Sweeps) -> None:
        moves, clocks = Moves(sweeps, False), timing.clocks(self.world, True)
        self.breaches += timing.on_time(self.world, clocks, self._events_of(advance))
        self.breaches += moves.verdict(True)

    def crushes(self, advance: Run, sweeps: Sweeps) -> None:
        before = take_survey(self.space)
        self.breaches += crushed(self.space, before, self._events_of(advance))

    def bodies(self, advance: Run, sweeps: Sweeps) -> None:
        moves = Moves(sweeps, True)
        advance()
        self.breaches += moves.verdict(True)

    def _events_of(self, advance: Run) -> list[Event]:
        known = len(self.space.events)
        advance()
        return self.space.events[known:]
