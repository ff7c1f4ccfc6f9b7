"""Sequences as data: the links of a chain, and the component that runs chains."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from . import _checks
from .choices import Easing
from .events import ClipFinished, Event, Pressed, Signal
from .interface import Text
from .sprites import Sprite, channels_of

COMMANDS = ("start", "stop", "reset", "go_to")
WRITES = ("tween", "set", "add", "remove", "despawn")
WAITS = ("wait_for", "wait_for_clip")
COLORS = {"color", "tint", "back", "border", "accent", "shadow"}  # the fields that hold one
TWEENED_COLOR = "a color as (red, green, blue) or '#rrggbb'"
ALWAYS = "always"  # the name of a write that is done even if its chain is cancelled while that is next
VERBS = ("wait", "signal", "emit", "repeat", "pause", "unpause", *WAITS, *WRITES, *COMMANDS)


def name_of(kind: type) -> str:
    """A class is no plain data, so an action holds its name."""
    ours = kind.__module__.startswith("ecs_platforms.components.")
    return f"ecs.{kind.__name__}" if ours else kind.__name__


@dataclass(frozen=True, slots=True)
class Action:
    """One link of a chain: wait `before` seconds, act, and wait `after` before the next link.

    Make one with a method such as `Action.tween`. Its `entity` is by default the one that runs the chain.
    """

    verb: str
    _: KW_ONLY
    name: str = ""
    entity: int = 0
    node: int = 0
    before: float = 0.0
    after: float = 0.0
    kind: str = ""  # the name of a class of components or events
    values: tuple[Any, ...] = ()  # (field, value) pairs, the actions to repeat, an event or a component
    seconds: float = 0.0  # that a tween takes
    easing: Easing = Easing.LINEAR
    times: float = 1.0  # to repeat

    def __post_init__(self) -> None:
        if self.verb not in VERBS:
            raise ValueError(f"Action.verb must be one of {', '.join(VERBS)}, got {self.verb!r}")
        for name, kind in (("name", str), ("kind", str), ("values", tuple)):
            _checks.instance(f"Action.{name}", getattr(self, name), kind)
        _checks.not_a_flag("Action.entity", self.entity)
        for name in ("entity", "node"):
            object.__setattr__(self, name, _checks.whole(f"Action.{name}", getattr(self, name), 0))
        for name in ("before", "after", "seconds"):
            object.__setattr__(self, name, _checks.not_negative(f"Action.{name}", getattr(self, name)))
        _checks.member("Action.easing", self.easing, Easing)
        if self.times != math.inf:
            object.__setattr__(self, "times", float(_checks.whole("Action.times", self.times, 0)))
        self._check_values()

    def _check_values(self) -> None:
        if self.verb in ("tween", "set"):
            if not self.values:
                raise TypeError(f"Action.{self.verb} needs the fields to write, such as x=10")
            for name, value in self.values:
                _checks.instance("a field's name", name, str)
                for part in (value if type(value) is tuple else [value]) if self.verb == "tween" else ():
                    _checks.finite(f"Action.tween's {name}", part)
        elif self.verb == "repeat":
            _chain("Action.repeat's chain", self.values)
            if self.times == math.inf and not any(one._takes_time() for one in self.values):
                raise ValueError("a chain that repeats for ever must take time: give it an Action.wait")
        elif self.verb in ("emit", "add"):
            [thing] = self.values
            if isinstance(thing, type) or not isinstance(thing, Event if self.verb == "emit" else object):
                what = "an instance of an Event subclass" if self.verb == "emit" else "a component"
                raise TypeError(f"Action.{self.verb} takes {what}, got {thing!r:.80}")

    def _takes_time(self) -> bool:
        inner = self.verb == "repeat" and self.times > 0 and any(one._takes_time() for one in self.values)
        return inner or self.verb in WAITS or self.before + self.seconds + self.after > 0

    @classmethod
    def wait(cls, seconds: float) -> Self:
        """Let time pass."""
        return cls("wait", before=_checks.not_negative("Action.wait's seconds", seconds))

    @classmethod
    def wait_for(cls, what: str | type[Event], *, entity: int = 0, after: float = 0.0) -> Self:
        """Wait for a `Signal` of this name, or for an event of this class. `entity` says whose."""
        if isinstance(what, str):
            return cls("wait_for", kind=name_of(Signal), name=what, entity=entity, after=after)
        if not (isinstance(what, type) and issubclass(what, Event)):
            raise TypeError(f"Action.wait_for takes a signal's name or an Event class, got {what!r:.80}")
        verb = "wait_for_clip" if what is ClipFinished else "wait_for"
        return cls(verb, kind=name_of(what), entity=entity, after=after)

    @classmethod
    def wait_for_press(cls, action: str = "jump", *, entity: int = 0, after: float = 0.0) -> Self:
        """Wait until a player presses "jump", "up", "down" or an action of your own. `entity` says who."""
        if action in ("left", "right"):
            raise ValueError(f"{action!r} makes no press: bind its key to an action of your own as well")
        return cls("wait_for", kind=name_of(Pressed), name=action, entity=entity, after=after)

    @classmethod
    def tween(
        cls,
        kind: type,
        /,
        seconds: float,
        *,
        easing: Easing = Easing.LINEAR,
        entity: int = 0,
        before: float = 0.0,
        after: float = 0.0,
        **fields: float | Sequence[float] | str,
    ) -> Self:
        """Take fields of a component from their present values to these: numbers, tuples or colors."""
        ends = tuple((name, _end_of(name, end)) for name, end in fields.items())
        timing: dict[str, Any] = {"seconds": seconds, "easing": easing, "before": before, "after": after}
        return cls("tween", kind=_class_name("tween", kind), values=ends, entity=entity, **timing)

    @classmethod
    def set(
        cls, kind: type, /, *, entity: int = 0, before: float = 0.0, after: float = 0.0, **fields: object
    ) -> Self:
        """Write fields of a component."""
        name, values = _class_name("set", kind), tuple(fields.items())
        return cls("set", kind=name, values=values, entity=entity, before=before, after=after)

    @classmethod
    def add(cls, component: object, *, entity: int = 0, before: float = 0.0, after: float = 0.0) -> Self:
        """Give an entity a copy of a component."""
        name = name_of(type(component))
        return cls("add", kind=name, values=(component,), entity=entity, before=before, after=after)

    @classmethod
    def remove(cls, kind: type, *, entity: int = 0, before: float = 0.0, after: float = 0.0) -> Self:
        """Take a component from an entity."""
        return cls("remove", kind=_class_name("remove", kind), entity=entity, before=before, after=after)

    @classmethod
    def despawn(cls, *, entity: int = 0, before: float = 0.0, after: float = 0.0) -> Self:
        """Remove an entity, which ends its chains."""
        return cls("despawn", entity=entity, before=before, after=after)

    @classmethod
    def signal(cls, name: str, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Report a `Signal` of this name."""
        return cls("signal", name=name, before=before, after=after)

    @classmethod
    def emit(cls, event: Event, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Report a copy of an event. If its `entity` is 0, the copy has the one that runs the chain."""
        return cls("emit", values=(event,), before=before, after=after)

    @classmethod
    def pause(cls, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Pause the world from the next tick. The entity must be `Unpausable`, or its chain would stop."""
        return cls("pause", before=before, after=after)

    @classmethod
    def unpause(cls, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Let the world go on from the next tick."""
        return cls("unpause", before=before, after=after)

    @classmethod
    def repeat(cls, chain: "Sequence[Action]", times: float = math.inf) -> Self:
        """Run a chain so many times, or for ever."""
        return cls("repeat", values=_chain("Action.repeat's chain", chain), times=times)

    @classmethod
    def blink(cls, seconds: float, *, period: float = 0.2, entity: int = 0) -> Self:
        """Hide and show a `Sprite` for so long, about once in each `period`. It ends up visible."""
        seconds = _checks.amount("Action.blink's seconds", seconds)
        times = max(1, round(seconds / _checks.positive("Action.blink's period", period)))
        half = seconds / times / 2
        hide, show = (cls.set(Sprite, visible=shown, entity=entity, after=half) for shown in (False, True))
        return cls.repeat([hide, replace(show, name=ALWAYS)], times)

    @classmethod
    def say(cls, text: str, *, press: str = "jump", entity: int = 0) -> Self:
        """Show a line in the entity's `Text`, and wait for a press."""
        return cls.repeat([cls.set(Text, text=text, entity=entity), cls.wait_for_press(press)], 1)

    @classmethod
    def start(cls, entity: int, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Resume a follower."""
        return cls("start", entity=entity, before=before, after=after)

    @classmethod
    def stop(cls, entity: int, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Pause a follower."""
        return cls("stop", entity=entity, before=before, after=after)

    @classmethod
    def reset(cls, entity: int, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Put a follower back on its starting node."""
        return cls("reset", entity=entity, before=before, after=after)

    @classmethod
    def go_to(cls, entity: int, node: int, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Send a follower to one of its nodes."""
        return cls("go_to", entity=entity, node=node, before=before, after=after)


Chain = Sequence[Action] | Action
NOTHING = Action.wait(0)


@dataclass(slots=True, init=False)
class Script:
    """Runs chains of actions side by side, from the coming tick. An entity that reuses one gets a new one."""

    chains: tuple[tuple[Action, ...], ...]  # those that it began with

    _runs: tuple[Any, ...] = field(default=(), repr=False)  # see _engine/scripts/runs.py
    _used: bool = field(default=False, repr=False, compare=False)

    def __init__(self, *chains: Chain) -> None:
        if sum(isinstance(one, Action) for one in chains) > 1:
            raise TypeError(
                "write Script([a, b]) for one action after another, or Script([a], [b]) for both at once"
            )
        self.chains = tuple(chain_of("a Script's chain", one) for one in chains)
        self._runs, self._used = tuple(new_run(one) for one in self.chains if one), False

    @property
    def running(self) -> bool:
        """Whether any chain has yet to end."""
        return len(self._runs) > 0

    def _check_progress(self) -> None:
        for chain in self.chains:
            _chain("a Script's chain", chain)
        check_runs("Script._runs", self._runs)


def new_run(chain: tuple[Action, ...], name: str = "", due: float | None = None) -> tuple[Any, ...]:
    """Return the state of a chain that begins at the time `due`, or else with the coming tick."""
    return due, NOTHING, (chain, 0, 1.0, None), name, None


def actions_in(chain: Sequence[Action]) -> Iterator[Action]:
    """Yield a chain's actions, and those that they repeat."""
    for action in chain:
        yield action
        yield from actions_in(action.values) if action.verb == "repeat" else ()


def actions_of_run(run: tuple[Any, ...]) -> Iterator[Action]:
    yield from actions_in([run[1]])
    rest = run[2] if len(run) > 2 else None
    while rest is not None:
        chain, index, laps, rest = rest
        _checks.whole("a place in a chain", index, 0)
        _checks.speed_limit("a chain's laps", laps)
        yield from actions_in(_chain("a chain", chain))


def rewritten(run: tuple[Any, ...], change: Callable[[Action], Action]) -> tuple[Any, ...]:
    """Return a run in which each action is changed, also within those that repeat."""

    def one(action: Action) -> Action:
        return (
            replace(action, values=tuple(map(one, action.values)))
            if action.verb == "repeat"
            else change(action)
        )

    def outward(rest: Any) -> Any:
        return rest and (tuple(map(one, rest[0])), *rest[1:3], outward(rest[3]))

    return run[0], one(run[1]), outward(run[2]), *run[3:]


def check_runs(name: str, runs: tuple[Any, ...]) -> None:
    """Check what only a file could have got wrong."""
    for run in runs:
        if type(run) is not tuple or len(run) not in (2, 5):
            raise ValueError(f"{name} cannot hold {run!r:.80}")
        whole: Any = (*run, None, "", None)
        due, action, _, label, origins = whole[:5]
        _checks.instance(f"each action of {name}", action, Action)
        _checks.instance(f"each name of {name}", label, str)
        _checks.speed_limit(name, abs(0.0 if due is None else due))
        for one in actions_of_run(run):
            one.__post_init__()
        if origins:
            Action("tween", values=tuple(zip((one for one, _ in action.values), origins, strict=True)))


def chain_of(name: str, given: Any) -> tuple[Action, ...]:
    return _chain(name, [given] if isinstance(given, Action) else given)


def chains_of(name: str, given: Any) -> tuple[tuple[Action, ...], ...]:
    """Take one chain, or a list of them."""
    chains = [given] if _is_chain(given) else given
    if not isinstance(chains, list | tuple) or not all(map(_is_chain, chains)):
        raise TypeError(f"{name} must be a list of Action values, or a list of such lists, got {given!r}")
    return tuple(tuple(chain) for chain in chains if chain)


def _chain(name: str, given: Any) -> tuple[Action, ...]:
    if not _is_chain(given):
        for link in given if isinstance(given, list | tuple) else [given]:
            if getattr(link, "__self__", None) is Action:
                raise TypeError(f"{name} holds Action.{link.__name__} without its ()")
        raise TypeError(f"{name} must be a list of Action values, got {given!r:.200}")
    return tuple(given)


def _is_chain(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(link, Action) for link in value)


def _end_of(name: str, end: Any) -> Any:
    if isinstance(end, str) and name in COLORS:
        if (channels := channels_of(end)) is None:
            raise ValueError(f"Action.tween's {name} must be {TWEENED_COLOR}, got {end!r}")
        return channels
    return tuple(end) if hasattr(end, "__len__") and not isinstance(end, str) else end


def _class_name(verb: str, kind: object) -> str:
    if not isinstance(kind, type):
        raise TypeError(f"Action.{verb} takes a component's class, such as Position, got {kind!r:.80}")
    return name_of(kind)
