"""The one way through a tick: take in users' writes, run each system in turn, and deliver the events."""

from functools import partial
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64, mypyc_attr

from ..components.events import Event
from ..components.flocks import Flock
from ..components.items import Rigid
from .collision.space import Space
from .core.stage import Stage
from .dispatch import Dispatcher
from .entities import Entities
from .simulation import Pipeline, Simulation


@mypyc_attr(allow_interpreted_subclasses=True)
class StageRunner:
    """The compiled half of a built-in system."""

    stages: ClassVar[tuple[type[Stage], ...]] = ()
    late_stages: ClassVar[tuple[type[Stage], ...]] = ()

    _turn: "Turn | None" = None

    def process(self, dt: object = None) -> None:
        """Run the stages for one tick, whose length is the world's."""
        turn = self._turn
        if turn is None or turn.pipeline is None:
            raise RuntimeError(f"this {type(self).__name__} is in no world: give it to World.add_system")
        if turn.is_users:
            turn.take_in()
        turn.pipeline.run()


@final
class Turn:
    """One system's place in a tick."""

    def __init__(
        self, system: Any, simulation: Simulation, entities: Entities, following: "Turn | None"
    ) -> None:
        self._simulation: Final = simulation
        self._entities: Final = entities
        self.system: Final = system
        self.next: Final = following
        self.runner: StageRunner | None = None
        self.pipeline: Pipeline | None = None
        self.late: Pipeline | None = None
        self.is_users = True
        self.pausable: bool = getattr(system, "pausable", True) and not isinstance(system, StageRunner)
        if isinstance(system, StageRunner):
            kind: Any = type(system)
            self.runner = system
            self.pipeline, self.late = simulation.pipeline(kind.stages), simulation.pipeline(kind.late_stages)
            self.is_users = kind.process is not StageRunner.process  # a subclass may do anything

    def take_in(self) -> None:
        self._entities.sync()
        self._simulation.take_in()


@final
class Ticker:
    def __init__(self, processors: list[Any], entities: Entities, events: Dispatcher) -> None:
        # Each is given a system and the call that runs it: to time it, or to judge it.
        self.observers: Final[list[Any]] = []
        self.around_systems: Any = None  # is given the call that runs a tick's systems
        self.after_tick: tuple[Any, ...] = ()  # these look at the world once the handlers have run
        self.mid_tick = False
        self.simulation: Final = entities.simulation
        self._entities: Final = entities
        self._events: Final = events
        self._processors: Final = processors
        # The turns, and what they were made for.
        self._first: Turn | None = None
        self._systems: list[Any] = []
        self._space: Space | None = None
        self._has_users = False
        self._coming: Turn | None = None  # in the tick under way
        self._after_user = False

    def runs_users_code(self) -> bool:
        """Whether the next tick may. If not, esper need not switch worlds, which is much of a small tick."""
        events = self._events
        if events.handlers or events.queue or self.around_systems is not None:
            return True
        if self._has_users or len(self.observers) + len(self.after_tick) > 0:
            return True
        if self._entities.closed or self._entities.recovery is not None or not self._entities.is_synced():
            return True
        # A flock may have rules of the user's own, and pymunk's callbacks would swallow Ctrl-C.
        met = self.simulation.space.met
        return Flock in met or Rigid in met or not self._is_planned()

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
        turn = self._next_turn()
        while turn is not None:
            if len(self.observers) > 0:
                run = partial(turn.system.process, dt)
                for observer in self.observers:
                    run = partial(observer, turn.system, run)
                run()
            elif turn.is_users or turn.runner is None:
                turn.system.process(dt)
            else:
                StageRunner.process(turn.runner, dt)  # looking it up would double an empty tick
            turn = self._next_turn()
        self.end()

    def begin(self) -> None:
        if not self._entities.is_synced():
            self._entities.clear_dead()
        self.simulation.begin_tick()
        if not self._is_planned():
            self._plan()
        self.mid_tick, self._coming, self._after_user = True, self._first, False

    def next_system(self) -> Any:
        turn = self._next_turn()
        return None if turn is None else turn.system

    def _next_turn(self) -> Turn | None:
        """Before one of our systems, take in what users' systems and scripts have written."""
        turn = self._coming
        if self._has_users:
            paused, edited = self.simulation.space.paused, len(self._processors) != len(self._systems)
            while turn is not None and (
                (paused and turn.pausable) or (edited and self._is_removed(turn.system))
            ):
                turn = turn.next
        if self.simulation.scripting.has_written:
            self.simulation.scripting.has_written, self._after_user = False, True
        if turn is not None:
            if turn.runner is not None:
                turn.runner._turn = turn  # one instance may be in several worlds
                if self._after_user:
                    turn.take_in()
            self._coming, self._after_user = turn.next, turn.is_users
        return turn

    def _is_removed(self, system: object) -> bool:
        # A copy, since a loop over the list itself is taken for `esper.process`.
        return not any(other is system for other in self._processors.copy())

    def end(self) -> None:
        entities, simulation = self._entities, self.simulation
        if (
            self._has_users
            and not entities.closed
            and entities.sync_quietly()
            and simulation.take_in_late_writes()
        ):
            turn = self._first
            while turn is not None:
                if turn.late is not None:
                    turn.late.run()
                turn = turn.next
        self.mid_tick = False
        simulation.scripting.hear(simulation.space.events, False)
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

    def forget_systems(self) -> None:
        self._first, self._coming, self._systems, self._space = None, None, [], None

    def _is_planned(self) -> bool:
        if self._space is not self.simulation.space or len(self._processors) != len(self._systems):
            return False
        if not self._has_users:  # a user's systems may be equal, yet not the same
            return self._processors == self._systems
        for index in range(i64(len(self._systems))):
            if self._processors[index] is not self._systems[index]:
                return False
        return True

    def _plan(self) -> None:
        self.forget_systems()
        systems: list[Any] = self._processors.copy()
        self._has_users = False
        for system in systems[::-1]:
            turn = self._first = Turn(system, self.simulation, self._entities, self._first)
            self._has_users = self._has_users or turn.is_users
        self._systems, self._space = systems, self.simulation.space
