"""Stepping a world while the laws are watched."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import esper

from ..components import _checks
from ..components.character import Controls
from ..components.events import Event
from ..headless._recording import find_player, steer
from ..systems import CrushSystem, MountSystem, PathSystem, PhysicsSystem
from ..world import World
from . import _motion, _overlaps, _timing
from ._failure import LawBroken
from ._rehearsal import describe, rehearse
from ._survey import survey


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
    if isinstance(controls, Controls):
        raise TypeError(
            "controls must be a list with one Controls a tick; to hold one, write [Controls(...)]"
        )
    player = None if controls is None else find_player(world, player)
    coming = iter(() if controls is None else controls)
    events: list[Event] = []
    with watching(world, repeatable):
        for _ in range(ticks):
            if player is not None and (one := next(coming, None)) is not None:
                steer(world, player, one)
            events += world.step()
            if world._closed:
                break
    return events


@contextmanager
def watching(world: World, repeatable: bool = True) -> Iterator[None]:
    """Observe the world's systems. Adding systems of our own would change when it takes in users' writes."""
    referee = _Referee(world, repeatable)
    world._observers.append(referee.observe)
    vars(world)["_run_systems"] = partial(referee.tick, world._run_systems)
    try:
        yield
    finally:
        del vars(world)["_run_systems"]
        world._observers.remove(referee.observe)


Run = Callable[[], None]


class _Referee:
    def __init__(self, world: World, repeatable: bool) -> None:
        self.world, self.repeatable = world, repeatable
        self.rehearsing = False
        self.failures: list[LawBroken] = []
        self.judges: dict[type, Callable[[Run], None]] = {
            PathSystem: self.paths,
            MountSystem: self.platforms,
            CrushSystem: self.crushes,
            PhysicsSystem: self.bodies,
        }

    def tick(self, run_systems: Run) -> None:
        world = self.world
        self.rehearsing = True
        trial = rehearse(world, run_systems) if self.repeatable else None
        self.rehearsing, self.failures = False, []
        run_systems()
        if world._closed:
            return
        if trial is not None and trial[0] != world.digest():
            first, second = trial[1], describe(world)
            differing = sorted(entity for entity in first | second if first.get(entity) != second.get(entity))
            detail = "the tick came out differently when run again; does a system read a clock or `random`?"
            self.failures.append(LawBroken("Repeatable", world.tick, differing, detail))
        self.failures += _overlaps.apart(world)
        if self.failures:
            self.failures[0].world = world
            raise self.failures[0]

    def observe(self, system: esper.Processor, advance: Run) -> None:
        judge = None if self.rehearsing else self.judges.get(type(system))
        if judge is None:
            advance()
        else:
            judge(advance)

    def paths(self, advance: Run) -> None:
        before = _timing.clocks(self.world)
        self.failures += _timing.on_time(self.world, before, self._events_of(advance))

    def platforms(self, advance: Run) -> None:
        before = survey(self.world)
        advance()
        moves = _motion.Moves(self.world, before, bodies_move=False)
        self.failures += [*_motion.platforms_swept(moves), *_motion.carried(moves)]

    def crushes(self, advance: Run) -> None:
        if not self.world._space.pressed:
            advance()
            return
        before = survey(self.world)
        self.failures += _overlaps.crushed(self.world, before, self._events_of(advance))

    def bodies(self, advance: Run) -> None:
        before = survey(self.world)
        advance()
        moves = _motion.Moves(self.world, before, bodies_move=True)
        self.failures += [*_motion.bodies_swept(moves), *_motion.carried(moves)]

    def _events_of(self, advance: Run) -> list[Event]:
        known = len(self.world._space.events)
        advance()
        return self.world._space.events[known:]
