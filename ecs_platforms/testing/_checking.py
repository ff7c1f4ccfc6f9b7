"""Stepping a world while the laws are watched."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import esper

from .._engine.laws.motion import Moves, bodies_swept, carried, platforms_swept
from .._engine.laws.overlaps import apart, crushed
from .._engine.laws.survey import Breach, take_survey
from .._engine.state.world_state import State
from ..components import _checks
from ..components.characters import Controls
from ..components.events import Event
from ..components.items import Rigid
from ..headless._onlookers import unwatched
from ..headless._recording import find_player, steer
from ..headless._rewinding import Irreversible, Rewinder
from ..systems import CrushSystem, MountSystem, PathSystem, PhysicsSystem
from ..world import World
from ..world._differences import differences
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

    `controls` steer `player`, one a tick, and the last stays held. To judge Repeatable, each tick's
    systems first run once on trial; `repeatable=False` leaves that out.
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
        self.space = self.parts.space
        self.on_trial = False
        self.breaches: list[Breach] = []
        self.judges: dict[type, Callable[[Run], None]] = {
            PathSystem: self.paths,
            MountSystem: self.platforms,
            CrushSystem: self.crushes,
            PhysicsSystem: self.bodies,
        }

    def tick(self, run_systems: Run) -> None:
        world = self.world
        self.on_trial = True
        trial = self._try(run_systems) if self.repeatable else None
        self.on_trial, self.breaches = False, []
        run_systems()
        if self.parts.entities.closed:
            return
        self.parts.entities.sync_quietly()
        if not self.breaches and trial is not None and trial[0] != world.digest():
            cause = "the tick came out differently when run again; does a system read a clock or `random`?"
            raise unrepeated(world, differences(self.parts.history.state(), trial[1]), cause)
        for breach in self.breaches or apart(self.space):
            failure = LawBroken(breach.law, world.tick, breach.entities, breach.detail)
            failure.world = world
            raise failure

    def _try(self, run_systems: Run) -> tuple[str, State] | None:
        """Return how the coming tick's systems leave the world, unless running them twice would show."""
        parts = self.parts
        if self.world.query(Rigid):  # to which a snapshot is an input
            return None
        try:
            rewinder = Rewinder(parts.schedule.users_systems())
        except Irreversible:
            return None
        before, handlers, systems = (
            parts.history.state(),
            parts.events.handlers,
            parts.context.processors.copy(),
        )
        for box in self.space.bodies.items:
            box.mark_stale()  # what is cached must make no difference
        try:
            with unwatched(self.world):
                run_systems()
            if parts.entities.closed:
                return None
            state = parts.history.state()
            return parts.history.digest(state), state
        finally:
            if not parts.entities.closed:
                rewinder.rewind()
                parts.events.handlers = handlers
                parts.schedule.put_back(systems)
                parts.history.restore(before)

    def observe(self, system: esper.Processor, advance: Run) -> None:
        judge = None if self.on_trial else self.judges.get(type(system))
        if judge is None:
            advance()
        else:
            judge(advance)

    def paths(self, advance: Run) -> None:
        before = _timing.clocks(self.world, False)
        self.breaches += _timing.on_time(self.world, before, self._events_of(advance))

    def platforms(self, advance: Run) -> None:
        before, clocks = take_survey(self.space), _timing.clocks(self.world, True)
        self.breaches += _timing.on_time(self.world, clocks, self._events_of(advance))
        moves = Moves(self.space, before, False)
        self.breaches += platforms_swept(moves) + carried(moves)

    def crushes(self, advance: Run) -> None:
        before = take_survey(self.space)
        self.breaches += crushed(self.space, before, self._events_of(advance))

    def bodies(self, advance: Run) -> None:
        before = take_survey(self.space)
        advance()
        moves = Moves(self.space, before, True)
        self.breaches += bodies_swept(moves) + carried(moves)

    def _events_of(self, advance: Run) -> list[Event]:
        known = len(self.space.events)
        advance()
        return self.space.events[known:]
