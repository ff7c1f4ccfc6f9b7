"""Running chains of actions: those of each `Script`, and those that a path's nodes have set off."""

import math
from heapq import heapify, heappop, heappush
from typing import Any, ClassVar, Final, final

from ...components._numbers import TOLERANCE
from ...components.actions import ALWAYS, COMMANDS, WRITES, Action, Script, new_run
from ...components.characters import Character
from ...components.choices import Easing
from ...components.events import Event, Signal
from ...components.motion import Attach
from ...components.paths import PathFollow, Unpausable
from ..collision.space import Space
from ..core.checks import is_ours
from ..core.roster import Watchlist
from ..core.stage import NO_COMPONENTS, Components, Feature, Kinds, Stage, require
from ..drawing.playback import Animating
from .admission import check_chains
from .listening import Listeners, is_press
from .runs import Run, Runner
from .tweens import Tween, named_part, origins_of

MOST_ACTIONS: Final = (
    10_000  # of one chain in a tick; the rest wait for the next, or it would look like a hang
)


@final
class Scripting(Stage):
    """A script that only waits is on no list that a tick walks: it has an alarm, or it listens."""

    feature: ClassVar[Feature | None] = Feature(
        components=(Script,), events=(Signal,), values=(Action, Easing)
    )
    concerns: ClassVar[Kinds] = (Script, PathFollow)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.keeper: Any = None  # the world's `Entities`; a planner's engine has none
        self.has_written = False  # to one of our components, so the stages must take that in
        self.listeners: Final = Listeners(space)
        self.chained: Final[
            dict[Runner, None]
        ] = {}  # of the paths that have moved in this tick, and have chains
        self.paths_wait = False  # a halting platform's clock has yet to run
        self._scripts: Final[dict[int, Runner]] = {}
        self._paths: Final[dict[int, Runner]] = {}
        self._awake: Final[Watchlist[Runner]] = Watchlist()
        self._alarms: Final[dict[int, dict[Runner, None]]] = {}  # by the time on the world's clock
        self._commands: list[Action] = []
        self._has_changed = False  # the state of the runner that is advancing

    def admit(self, entity: int, components: Components) -> None:
        entities = self.space.entities
        script, follow = components.get(Script), components.get(PathFollow)
        if script is not None and not _is_held(self._scripts, entity, script):
            if script._used:
                script = components[Script] = Script(*script.chains)
            check_chains(entity, components, script.chains, entities)
        if follow is not None and not (follow._started or _is_held(self._paths, entity, follow)):
            chains = [chain for node in follow.nodes for chain in (*node.on_arrive, *node.on_leave)]
            if len(chains) > 0:
                check_chains(entity, components, chains, entities)

    def bind(self, entity: int, components: Components) -> None:
        script, follow = components.get(Script), components.get(PathFollow)
        if not _is_held(self._scripts, entity, script):
            self._drop(self._scripts.pop(entity, None))
            if script is not None:
                script._used = True
                self._scripts[entity] = Runner(entity, script)
                self._reread(self._scripts[entity])
        if not _is_held(self._paths, entity, follow):
            self._drop(self._paths.pop(entity, None))
            if follow is not None and len(follow._pending) > 0:
                self._reread(self._path_of(entity, follow))

    def _drop(self, runner: Runner | None) -> None:
        if runner is not None:
            self._set_alarm(runner, 0)
            self.listeners.forget(runner)
            self._awake.drop(runner)

    def enlist(self, entity: int, follow: PathFollow) -> Runner:
        """Have a path's chains run in this tick."""
        runner = self._path_of(entity, follow)
        self.chained[runner] = None
        return runner

    def _path_of(self, entity: int, follow: PathFollow) -> Runner:
        if entity not in self._paths:
            self._paths[entity] = Runner(entity, follow)
        return self._paths[entity]

    def restored(self) -> None:
        self.chained.clear()
        self._commands = []
        self.listeners.restored()
        for entity in self.space.changes.select((PathFollow,), ()).ids if not self.dormant else []:
            follow: PathFollow = self.space.entities[entity][PathFollow]
            if len(follow._pending) > 0:
                self._reread(self._path_of(entity, follow))
        for runner in self._scripts.values():
            if runner.awake:
                runner.known = None  # its tweens go by the tick rate
            self._reread(runner)

    def _reread(self, runner: Runner) -> None:
        if runner.read():
            self.listeners.file(runner)
            self._wake(runner)

    def _wake(self, runner: Runner) -> None:
        if isinstance(runner.holder, Script):
            runner.is_busy, runner.next_step = True, -math.inf
            self._awake.wake(runner)

    def validate(self) -> None:
        for runner in self._scripts.values():
            require(runner.known is runner.holder._runs, runner.entity, "its script changed unnoticed")
            for run in [] if runner.awake else runner.runs:
                alarmed = self.space.clock() <= runner.alarm <= math.ceil(run.due)
                is_safe = len(runner.keys) > 0 if run.listens() else alarmed
                require(is_safe, runner.entity, "its script sleeps, and nothing will wake it")

    # What users' code asks for

    def start(self, entity: int, chain: tuple[Action, ...], name: str) -> None:
        runner = self._scripts[entity]
        self._reread(runner)
        if name:
            self.cancel(entity, name)
        if len(chain) > 0:
            runner.append(new_run(chain, name))
            self._wake(runner)

    def cancel(self, entity: int, name: Any) -> None:
        runner = self._scripts.get(entity)
        if runner is not None and self.is_running(entity, name):
            for run in runner.runs:
                run.is_over = name is None or run.name == name
                if run.is_over and run.action.name == ALWAYS and run.action.verb == "set":
                    self._perform(run.action, run.action.entity or entity)
            runner.write()
            self.listeners.file(runner)
            self._wake(runner)

    def is_running(self, entity: int, name: Any) -> bool:
        runner = self._scripts.get(entity)
        return runner is not None and any(name is None or run.name == name for run in runner.runs)

    # The tick

    def run(self) -> None:
        space = self.space
        if space.paused:
            self._run_unpausable()
        elif len(self._scripts) > 0:
            self._run_scripts(space.clock())
        if len(self.chained) > 0:
            for runner in self.chained:
                runner.read()
                self._tween_all(runner, 0.0)
                self.advance(runner, 0.0, True)
        if not self.paths_wait:
            self.finish()

    def _run_scripts(self, clock: int) -> None:
        if clock in self._alarms:
            for runner in self._alarms.pop(clock):
                runner.alarm = 0
                self._wake(runner)
        now, due = float(clock), list[Runner]()
        for runner in self._awake.ordered():
            self._tween_all(runner, now)
            if runner.next_step <= now:
                due.append(runner)
        idle = False
        for runner in due:  # apart from that list, which changes as entities come and go
            self.advance(runner, now, True)
            idle = idle or not runner.is_busy
        if idle:
            self._awake.rest()

    def _tween_all(self, runner: Runner, now: float) -> None:
        for run in runner.runs:
            if run.is_tweening():
                self._tween(run, now, runner)

    def _run_unpausable(self) -> None:
        """The world's clock stands, so their times come to meet it."""
        for entity in self.space.changes.select((Script, Unpausable), ()).ids.copy():
            runner = self._scripts.get(entity)
            if runner is not None and len(runner.runs) > 0:
                runner.count_down()
                self._tween_all(runner, float(self.space.clock()))
                self.advance(runner, float(self.space.clock()), True)
                self._wake(runner)  # it sets its alarm once the clock runs again
        for runner in self._awake.ordered():  # the others hear what happens meanwhile
            if runner.next_step == -math.inf and any([run.listen_early() for run in runner.runs]):  # noqa: C419
                runner.write()
                self.listeners.file(runner)

    def finish(self) -> None:
        """Command the followers, after all have moved, so that the order of ids is no matter."""
        if len(self.chained) > 0:
            for runner in self.chained:
                if not runner.gone:
                    runner.count_down()
            self.chained.clear()
        if len(self._commands) > 0:
            commands, self._commands = self._commands, []
            for action in commands:
                _command(action, self.space.entities.get(action.entity, NO_COMPONENTS).get(PathFollow))

    def advance(self, runner: Runner, now: float, may_write: bool) -> None:
        """Do all that is due. Without `may_write`, a chain stops short of that until the next tick."""
        if runner.gone:
            return
        runner.read()
        self._has_changed = False
        for run in runner.runs:
            if run.is_new:
                run.is_new, run.due, self._has_changed = False, now - 1.0, True
        try:
            self._go(runner, now, may_write)
        finally:  # so that an action which fails is not tried for ever
            if self._has_changed:
                runner.write()
        if not runner.gone:
            self.listeners.file(runner)
            if isinstance(runner.holder, Script):
                self._plan(runner, now)

    def _plan(self, runner: Runner, now: float) -> None:
        """Decide when a script is next looked at."""
        soonest, tweening, rate = math.inf, False, self.space.tick_rate
        for run in runner.runs:
            if not run.listens():
                seconds: float = run.action.seconds if run.is_tweening() else 0.0
                soonest = min(soonest, run.due + seconds * rate - TOLERANCE * rate)
                tweening = tweening or run.is_tweening()
        runner.next_step, runner.is_busy = soonest, tweening or soonest <= now + 1.0
        self._set_alarm(runner, 0 if runner.is_busy or soonest > 1e18 else math.ceil(soonest))

    def _set_alarm(self, runner: Runner, time: int) -> None:
        if runner.alarm != 0:
            others = self._alarms[runner.alarm]
            del others[runner]
            if len(others) == 0:
                del self._alarms[runner.alarm]
        runner.alarm = time
        if time != 0:
            self._alarms.setdefault(time, {})[runner] = None

    def _go(self, runner: Runner, now: float, may_write: bool) -> None:
        """Take the chains as far as they can go, in the order of their actions' times."""
        runs = runner.runs
        if len(runs) == 1:
            for _ in range(MOST_ACTIONS):
                if not self._step(runner, runs[0], now, may_write):
                    return
            return
        queue = [(run.due, index, 1) for index, run in enumerate(runs) if run.due < now + 1.0]
        heapify(queue)
        while len(queue) > 0:
            _, index, steps = heappop(queue)
            if self._step(runner, runs[index], now, may_write) and steps < MOST_ACTIONS:
                heappush(queue, (runs[index].due, index, steps + 1))

    def _step(self, runner: Runner, run: Run, now: float, may_write: bool) -> bool:
        """Do a chain's next action if it is due, and return whether that has ended."""
        action, rate = run.action, self.space.tick_rate
        verb: str = action.verb
        if (
            run.is_over
            or runner.gone
            or run.due > now + TOLERANCE * rate
            or (not may_write and verb in WRITES)
        ):
            return False
        entity: int = action.entity or int(runner.entity)
        if verb == "tween":
            if run.origins is None:
                self._has_changed = True
                self._tween(run, now, runner)
            end: float = run.due + action.seconds * rate
            if end - TOLERANCE * rate > now:
                return False
            run.go_on(end, rate)
        elif verb == "wait_for" or (verb == "wait_for_clip" and not self._clip_has_ended(entity, run, now)):
            self._has_changed, run.origins = self._has_changed or run.origins is None, ()
            return False
        elif verb == "repeat" and action.times > 0.0:
            run.rest = (action.values, 0, action.times, run.rest)
            run.go_on(run.due, rate)
        else:
            run.go_on(now if verb == "wait_for_clip" else run.due, rate)
            self._has_changed = True
            self._perform(action, entity)
        self._has_changed = True
        return True

    def _tween(self, run: Run, now: float, runner: Runner) -> None:
        tween, rate = run.tween, self.space.tick_rate
        if tween is None or tween.is_outdated():
            entry = self.space.changes.entries.get(run.action.entity or int(runner.entity))
            if run.origins is None:
                component = None if entry is None else named_part(entry.parts, run.action.kind)
                run.origins = origins_of(component, run.action)
            tween = run.tween = Tween(entry, run.action, run.origins, rate)
        has_ended = run.due + tween.ticks - TOLERANCE * rate <= now
        tween.write(1.0 if has_ended else (now - run.due) / max(tween.ticks, TOLERANCE))
        self.has_written |= tween.is_ours

    def _clip_has_ended(self, entity: int, run: Run, now: float) -> bool:
        """Within a repeat, each end counts once."""
        animating: Animating = self.space.part(Animating)
        playback = animating.playbacks.get(entity)
        if playback is None:
            return run.due < now
        clock = self.space.clock()
        ends_now = run.due < now and playback.laps_by(clock) > playback.laps_by(clock - 1)
        return ends_now or (not run.is_repeated() and playback.is_over_by(clock))

    def _perform(self, action: Action, entity: int) -> None:
        verb: str = action.verb
        if verb == "signal":
            self.space.emit(Signal, entity).name = action.name
        elif verb == "emit" and self.keeper is not None:
            event: Any = self.keeper.copy_of(action.values[0])
            event.entity, event.tick = event.entity or entity, self.space.now
            self.space.events.append(event)
        elif verb in ("pause", "unpause") and self.keeper is not None:
            self.space.pause = -1 if verb == "pause" else 0
        elif verb in COMMANDS:
            self._commands.append(action)
        elif verb in WRITES and self.keeper is not None and entity in self.space.entities:
            self._write(action, entity, named_part(self.space.entities[entity].values(), action.kind))

    def _write(self, action: Action, entity: int, component: Any) -> None:
        """What has gone since the chain started is skipped."""
        self.has_written |= action.verb != "set" or is_ours(type(component))
        if action.verb == "despawn":
            self.keeper.despawn(entity)
        elif action.verb == "add":
            given = action.values[0]
            if type(given) is not Attach or given.parent in self.space.entities:
                self.keeper.add(entity, self.keeper.copy_of(given))
        elif component is not None and action.verb == "remove":
            self.keeper.remove(entity, type(component))
        elif component is not None:
            for name, value in action.values:
                setattr(component, name, self.keeper.copy_of(value))

    # Between the systems and the handlers, and as handlers emit

    def hear(self, events: list[Event], tick_is_over: bool) -> None:
        """Let the chains that wait for these events go on, from the next tick."""
        if not self.listeners.any():
            return
        clock = float(self.space.clock() - int(tick_is_over))
        for runner, run, source in self.listeners.hearing(events, not tick_is_over):
            if source != 0 and is_press(run.action) and not self._take_press(runner, run, source):
                continue
            run.go_on(clock if isinstance(runner.holder, Script) else -1.0, self.space.tick_rate)
            runner.write()
            self.listeners.file(runner)
            self._wake(runner)

    def _take_press(self, runner: Runner, run: Run, player: int) -> bool:
        """Return whether a press ends a wait. While its line is being typed, it ends that."""
        character: Character | None = self.space.entities.get(player, NO_COMPONENTS).get(Character)
        if character is not None and run.action.name == "jump":
            character._jump_held = True  # or it would jump as a pause ends
        text = self.listeners.line_of(runner, run)
        if text is None or text.finished:
            return True
        text.finish()
        return False


def _is_held(runners: dict[int, Runner], entity: int, holder: object) -> bool:
    return entity in runners and runners[entity].holder is holder


def _command(action: Action, target: PathFollow | None) -> None:
    if target is None:
        return  # it may have been despawned since
    if action.verb == "reset":
        target.reset()
    elif action.verb != "go_to":
        target.stopped = action.verb == "stop"
    elif action.node < len(target.nodes):
        target.go_to(action.node)
