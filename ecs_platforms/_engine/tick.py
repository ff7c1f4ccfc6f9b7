"""The one way through a tick: take in users' writes, run each system in turn, and deliver the events."""

from functools import partial
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64, mypyc_attr

from ..components.events import Event
from ..components.flocks import Flock
from ..components.items import Rigid
from .collision.space import Space
from .core.stage import Stage
from .simulation import Pipeline, Simulation


@mypyc_attr(allow_interpreted_subclasses=True)
class StageRunner:
    """The compiled half of a built-in system."""

    stages: ClassVar[tuple[type[Stage], ...]] = ()
    late_stages: ClassVar[tuple[type[Stage], ...]] = ()

    _pipeline: Pipeline | None = None
    _late: Pipeline | None = None
    _overridden: bool = False  # by a user's subclass

    def process(self, dt: object = None) -> None:
        """Run the stages for one tick, whose length is the world's."""
        if self._pipeline is None:
            raise RuntimeError(f"this {type(self).__name__} is in no world: give it to World.add_system")
        self._pipeline.run()


@final
class Ticker:
    """`context`, `entities` and `events` are the parts of a world that have those names."""

    def __init__(self, simulation: Simulation, context: Any, entities: Any, events: Any) -> None:
        # Each is given a system and the call that runs it: to time it, or to judge it.
        self.observers: Final[list[Any]] = []
        self.around_systems: Any = None  # is given the call that runs a tick's systems
        self.after_tick: tuple[Any, ...] = ()  # these look at the world once the handlers have run
        self.mid_tick = False
        self.simulation: Final = simulation
        self._entities: Final = entities
        self._events: Final = events
        self._processors: Final = context.processors
        self._members: Final = context.members
        self._dead: Final[set[int]] = context.dead
        self._touched: Final[set[int]] = context.touched
        self._systems: list[Any] = []  # as the tick began
        self._place: i64 = 0  # among those
        self._after_user = False
        self._any_user = False
        self._all_ours: list[Any] = []  # the systems of the last tick that had none of a user's

    def runs_users_code(self) -> bool:
        """Whether the next tick may. If not, esper need not switch worlds, which is much of a small tick."""
        events = self._events
        if events.handlers or events.queue or self.around_systems is not None:
            return True
        if len(self.observers) + len(self.after_tick) + len(self._dead) + len(self._touched) > 0:
            return True
        # A flock may have rules of the user's own, and pymunk's callbacks would swallow Ctrl-C.
        return Flock in self._members or Rigid in self._members or bool(self._processors != self._all_ours)

    def tick(self, delivered: list[Event]) -> None:
        """Run one tick, and add its events to `delivered`."""
        if self.around_systems is None:
            self.run_systems()
        else:
            self.around_systems(self.run_systems)
        self.deliver(delivered)

    def run_systems(self) -> None:
        self.begin()
        dt: Any = 1.0 / self.simulation.space.tick_rate
        system = self.next_system()
        while system is not None:
            if len(self.observers) == 0:
                system.process(dt)
            else:
                run = partial(system.process, dt)
                for observer in self.observers:
                    run = partial(observer, system, run)
                run()
            system = self.next_system()
        self.end()

    def begin(self) -> None:
        space = self.simulation.space
        if len(self._dead) + len(self._touched) > 0 or len(space.entities) != len(space.changes.entries):
            self._entities.clear_dead()
        self.simulation.begin_tick()
        self._systems, self._place = self._processors.copy(), 0
        self.mid_tick, self._after_user, self._any_user = True, False, False

    def next_system(self) -> Any:
        """Return the next system, or None. Before one of ours, take in what users' have written."""
        while self._place < len(self._systems):
            system = self._systems[self._place]
            self._place += 1
            if (
                self._any_user
                and len(self._processors) != len(self._systems)
                and system not in self._processors
            ):
                continue  # it has just been removed
            is_users = True
            if isinstance(system, StageRunner):
                if self._after_user:
                    self._entities.sync()
                    self.simulation.take_in()
                is_users = _join(system, self.simulation.space)
            self._after_user, self._any_user = is_users, self._any_user or is_users
            return system
        return None

    def end(self) -> None:
        entities, simulation = self._entities, self.simulation
        if not self._any_user:
            self._all_ours = self._systems
        elif not entities.closed and entities.sync_quietly() and simulation.take_in_late_writes():
            for system in self._systems:
                if isinstance(system, StageRunner) and system._late is not None:
                    system._late.run()
        self.mid_tick, self._systems = False, NO_SYSTEMS
        if len(simulation.space.spent) > 0:
            entities.remove_spent()
        if len(simulation.space.events) > 0:
            self._events.take_up()
        simulation.end_tick()

    def deliver(self, delivered: list[Event]) -> None:
        if self._events.queue:
            self._events.deliver(delivered)
        for look in self.after_tick:
            look()


NO_SYSTEMS: Final[list[Any]] = []  # never written


def _join(system: StageRunner, space: Space) -> bool:
    """Give a system the stages of a world's present engine. Return whether it runs users' code too."""
    if system._pipeline is None or system._pipeline.space is not space:
        kind: Any = type(system)
        system._overridden = kind.process is not StageRunner.process
        system._late = Pipeline(space, kind.late_stages)
        system._pipeline = Pipeline(space, kind.stages)
    return system._overridden
