"""How far each chain has got, for a `Script` and for a path's nodes alike.

As state, a run is `(due, action, rest, name, origins)`:

- `due` is the time of `action`, in ticks, or None until the coming tick sets it off.
- `rest` is `(chain, index of the next action, laps to go, the rest of the chain around it)`, or None.
- `origins` is None until the action has begun. Then it has a tween's first values, and is empty in a wait.

A bare `(due, action)` is an action with nothing after it.
"""

import math
from typing import Any, Final, final

from mypy_extensions import i64

from ...components.actions import NOTHING, Action, Script
from ...components.paths import PathFollow
from ..core.roster import Record
from .tweens import Tween

Key = tuple[str, str, int]  # what a run listens for: a class of events, a name or "", and an entity or 0
NO_KEYS: Final[list[Key]] = []  # never written


@final
class Run:
    def __init__(self, state: Any) -> None:
        self.is_new = state[0] is None
        self.due = 0.0 if self.is_new else float(state[0])
        self.tween: Tween | None = None
        self.is_over = False
        self.action: Action = state[1]
        self.is_bare: Final = len(state) == 2
        self.rest: Any = None if self.is_bare else state[2]
        self.name: Final[str] = "" if self.is_bare else state[3]
        self.origins: Any = None if self.is_bare else state[4]

    def state(self) -> Any:
        if self.is_bare and self.origins is None and self.rest is None:
            return self.due, self.action
        return None if self.is_new else self.due, self.action, self.rest, self.name, self.origins

    def is_tweening(self) -> bool:
        return self.tween is not None or (self.origins is not None and self.action.verb == "tween")

    def listens(self) -> bool:
        return self.origins is not None and self.action.verb == "wait_for"

    def is_repeated(self) -> bool:
        return self.rest is not None and self.rest[3] is not None

    def speaker(self) -> int:
        """Return the entity whose `Text` the action before has written, if it names one."""
        before: Any = NOTHING if self.rest is None or self.rest[1] < 2 else self.rest[0][self.rest[1] - 2]
        return int(before.entity) if before.kind == "ecs.Text" else 0

    def listen_early(self) -> bool:
        """Begin a new chain if all that it does is to listen, and return whether that is so."""
        first: Any = self.rest[0][0] if self.is_new and self.rest and self.rest[0] else NOTHING
        if first.verb != "wait_for" or first.before > 0.0:
            return False
        self.go_on(0.0, 1.0)
        self.is_new, self.origins = False, ()
        return True

    def go_on(self, time: float, tick_rate: float) -> None:
        """Take up the next action, as the present one has ended at this time."""
        pause: float = 0.0 if self.is_bare else self.action.after
        self.origins = self.tween = None
        while self.rest is not None:
            chain, index, laps, outer = self.rest
            if index < len(chain):
                self.action, self.rest = chain[index], (chain, index + 1, laps, outer)
                self.due = time + (pause + float(self.action.before)) * tick_rate
                return
            self.rest = (chain, 0, laps - 1.0, outer) if laps > 1.0 and len(chain) > 0 else outer
        self.action, self.due, self.is_over = NOTHING, time + pause * tick_rate, pause == 0.0


@final
class Runner(Record):
    """The runs of one `Script`, which go by the world's clock, or of one path, on which it is always 0."""

    def __init__(self, entity: i64, holder: Script | PathFollow) -> None:
        self.entity = entity
        self.next_step = -math.inf  # until this time it has nothing to do but go on with its tweens
        self.holder: Final[Any] = holder
        self.field: Final = "_runs" if isinstance(holder, Script) else "_pending"
        self.runs: list[Run] = []
        self.known: Any = None  # the state that those stand for
        self.alarm = 0  # the tick at which it is to wake; 0 for none
        self.keys = NO_KEYS
        self.is_busy = False  # it has work in every tick

    def is_idle(self) -> bool:
        return not self.is_busy

    def read(self) -> bool:
        """Take in the component's state, and return whether that had changed."""
        state = getattr(self.holder, self.field)
        if state is self.known:
            return False
        self.known, self.runs, self.next_step = state, [Run(one) for one in state], -math.inf
        return True

    def append(self, state: Any) -> None:
        """Add a run, without reading the others anew."""
        self.runs.append(Run(state))
        self.known += (state,)
        setattr(self.holder, self.field, self.known)

    def write(self) -> None:
        self.runs = [run for run in self.runs if not run.is_over]
        self.next_step = -math.inf
        self.known = tuple([run.state() for run in self.runs])
        setattr(self.holder, self.field, self.known)

    def count_down(self) -> None:
        """Bring all a tick nearer."""
        self.read()
        for run in self.runs:
            run.due -= 1.0
        if len(self.runs) > 0:
            self.write()
