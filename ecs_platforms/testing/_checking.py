"""Stepping a world while the laws are watched."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import esper

from .._engine.collision.space import Space
from .._engine.core.checks import is_ours
from .._engine.laws.motion import Moves
from .._engine.laws.overlaps import apart, crushed
from .._engine.laws.survey import Breach, take_survey
from .._engine.laws.sweeps import Sweeps
from .._engine.state.world_state import State
from ..components import _checks
from ..components.bodies import Body
from ..components.characters import Controls
from ..components.events import Event
from ..components.flocks import Flock
from ..components.items import Rigid
from ..components.walking import Walk
from ..headless._recording import steer
from ..systems import CrushSystem, MountSystem, PathSystem, PhysicsSystem, WalkSystem
from ..world import World
from ..world._differences import differences
from ..world._players import find_player
from ..world._schedule import Run
from ..world._world import internals
from . import _timing
from ._failure import LawBroken, unrepeated


def check_laws(
    world: World,
    ticks: int,
    *,
    controls: Iterable[Controls] | None = None,
    player: int | None = None,
    repeatable: bool = True,
) -> list[Event]:
    """Do as `world.step(ticks)` does, but raise `LawBroken` at the first tick that breaks a law.

    `controls` steer `player`, one a tick, and the last stays held. Your own code runs once, as in `step`. If
    none takes part in a tick, that is first run on trial to judge Repeatable; `repeatable=False` saves that.
    """
    if not isinstance(world, World):
        raise TypeError(f"check_laws() takes a World, got a {type(world).__name__}")
    ticks = _checks.whole("ticks", ticks, 0)
    steer_once = steering(world, controls, player)
    events: list[Event] = []
    with watching(world, repeatable):
        for _ in range(ticks):
            steer_once()
            events += world.step()
            if internals(world).entities.closed:
                break
    return events


def steering(world: World, controls: Iterable[Controls] | None, player: int | None, done: int = 0) -> Run:
    """Return a call that gives the player its controls for one more tick."""
    if isinstance(controls, Controls):
        raise TypeError(
            "controls must be a list with one Controls a tick; to hold one, write [Controls(...)]"
        )
    if controls is None:
        return lambda: None
    entity, coming = find_player(world, player), itertools.islice(controls, done, None)

    def steer_once() -> None:
        if (one := next(coming, None)) is not None:
            steer(world, entity, one)

    return steer_once


@contextmanager
def watching(world: World, repeatable: bool = True) -> Iterator[None]:
    """Observe the world's systems. Adding systems of our own would change when it takes in users' writes."""
    schedule, referee = internals(world).schedule, _Referee(world, repeatable)
    outer, schedule.referee = schedule.referee, referee.tick
    schedule.observers.append(referee.observe)
    try:
        yield
    finally:
        schedule.referee = outer
        schedule.observers.remove(referee.observe)


class _Referee:
    def __init__(self, world: World, repeatable: bool) -> None:
        self.world, self.repeatable = world, repeatable
        self.parts = internals(world)
        self.sweeps: Sweeps | None = None  # of the tick that is being judged
        self.breaches: list[Breach] = []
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
        sweeps = self.sweeps = space.witness = Sweeps(space)
        try:
            run_systems()
        finally:
            self.sweeps = space.witness = None
        if self.parts.entities.closed:
            return
        self.parts.entities.sync_quietly()
        if (
            not self.breaches
            and trial is not None
            and (found := differences(self.parts.history.state(), trial, True))
        ):
            raise unrepeated(world, found, "the tick came out differently when it was run again")
        for breach in sweeps.verdict() or self.breaches or self._overlaps():
            failure = LawBroken(breach.law, world.tick, breach.entities, breach.detail)
            failure.world = world
            raise failure

    def _overlaps(self) -> list[Breach]:
        found = apart(self.space)
        if found:  # a bad value keeps the engine from mending them, and is then the fault to report
            self.parts.entities.sync()
            self.parts.simulation.take_in()
        return found

    def _try(self, run_systems: Run) -> State | None:
        """Return how the coming tick leaves the world, unless it runs any of the user's code."""
        parts, world = self.parts, self.world
        own_rules = any(not is_ours(type(rule)) for _, (flock,) in world.query(Flock) for rule in flock.rules)
        if (
            own_rules or parts.schedule.users_systems() or world.query(Rigid)
        ):  # to items a snapshot is an input
            return None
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
        before = _timing.clocks(self.world, False)
        self.breaches += _timing.on_time(self.world, before, self._events_of(advance))

    def walkers(self, advance: Run, sweeps: Sweeps) -> None:
        moves = Moves(sweeps, True) if self.world.query(Walk, Body) else None
        advance()
        self.breaches += [] if moves is None else moves.verdict(False)

    def platforms(self, advance: Run, sweeps: Sweeps) -> None:
        moves, clocks = Moves(sweeps, False), _timing.clocks(self.world, True)
        self.breaches += _timing.on_time(self.world, clocks, self._events_of(advance))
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
