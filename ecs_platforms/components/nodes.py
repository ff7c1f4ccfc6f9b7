"""What a path is made of."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Any, Self

from . import _checks


class Repeat(Enum):
    """What a follower does at the end of its path."""

    ONCE = "once"
    PING_PONG = "ping_pong"
    LOOP = "loop"


class Easing(Enum):
    """How a leg's time maps to distance. Plain names start slowly; `_OUT` ones end slowly."""

    LINEAR = "linear"
    COSINE = "cosine"  # slow at both ends
    SMOOTHSTEP = "smoothstep"  # slow at both ends
    SINE = "sine"
    SINE_OUT = "sine_out"
    QUADRATIC = "quadratic"
    QUADRATIC_OUT = "quadratic_out"
    QUADRATIC_IN_OUT = "quadratic_in_out"
    CUBIC = "cubic"
    CUBIC_OUT = "cubic_out"
    CUBIC_IN_OUT = "cubic_in_out"
    QUARTIC = "quartic"
    QUARTIC_OUT = "quartic_out"
    QUARTIC_IN_OUT = "quartic_in_out"
    CIRCULAR = "circular"
    CIRCULAR_OUT = "circular_out"
    CIRCULAR_IN_OUT = "circular_in_out"
    EXPONENTIAL = "exponential"
    EXPONENTIAL_OUT = "exponential_out"
    EXPONENTIAL_IN_OUT = "exponential_in_out"
    BACK = "back"  # these last three families leave the leg or turn round on it
    BACK_OUT = "back_out"
    BACK_IN_OUT = "back_in_out"
    ELASTIC = "elastic"
    ELASTIC_OUT = "elastic_out"
    ELASTIC_IN_OUT = "elastic_in_out"
    BOUNCE = "bounce"
    BOUNCE_OUT = "bounce_out"
    BOUNCE_IN_OUT = "bounce_in_out"


@dataclass(frozen=True, slots=True)
class Action:
    """One link of a node's chain: wait `before` seconds, act, and wait `after` before the next link.

    Make one with `Action.signal`, `start`, `stop`, `reset` or `go_to`.
    """

    verb: str
    _: KW_ONLY
    name: str = ""
    entity: int = 0
    node: int = 0
    before: float = 0.0
    after: float = 0.0

    def __post_init__(self) -> None:
        if self.verb not in ("signal", "start", "stop", "reset", "go_to"):
            raise ValueError(f"Action.verb must be signal, start, stop, reset or go_to, got {self.verb!r}")
        if not isinstance(self.name, str):
            raise TypeError(f"Action.name must be a string, got {self.name!r}")
        _checks.not_a_flag("Action.entity", self.entity)
        for field in ("entity", "node"):
            object.__setattr__(self, field, _checks.whole(f"Action.{field}", getattr(self, field), 0))
        for field in ("before", "after"):
            object.__setattr__(self, field, _checks.not_negative(f"Action.{field}", getattr(self, field)))

    @classmethod
    def signal(cls, name: str, *, before: float = 0.0, after: float = 0.0) -> Self:
        """Report a `Signal` of this name."""
        return cls("signal", name=name, before=before, after=after)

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


@dataclass(frozen=True, slots=True)
class PathNode:
    """A stop on a path: arrive, wait `delay` seconds, leave.

    The node being left gives the leg its easing and its time: length / speed * `duration_scale`.
    """

    x: float
    y: float
    _: KW_ONLY
    delay: float = 0.0  # seconds to wait here
    easing: Easing = Easing.LINEAR  # of the leg that leaves here
    duration_scale: float = 1.0  # multiplies that leg's time
    arc: float = 0.0  # degrees clockwise through which the way to the next node in the list turns
    on_arrive: Sequence[Action] | Sequence[Sequence[Action]] = ()  # one chain, or several side by side
    on_leave: Sequence[Action] | Sequence[Sequence[Action]] = ()

    def __post_init__(self) -> None:
        _checks.coordinate("PathNode.x", self.x)
        _checks.coordinate("PathNode.y", self.y)
        _checks.not_negative("PathNode.delay", self.delay)
        _checks.positive("PathNode.duration_scale", self.duration_scale)
        if not -360.0 < _checks.number("PathNode.arc", self.arc) < 360.0:
            raise ValueError(f"PathNode.arc must be between -360 and 360 degrees, got {self.arc!r}")
        _checks.member("PathNode.easing", self.easing, Easing)
        for field in ("on_arrive", "on_leave"):
            object.__setattr__(self, field, _chains(f"PathNode.{field}", getattr(self, field)))


def _chains(field: str, given: Any) -> tuple[tuple[Action, ...], ...]:
    def is_chain(value: Any) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(link, Action) for link in value)

    chains = [given] if is_chain(given) else given
    if not isinstance(chains, list | tuple) or not all(map(is_chain, chains)):
        raise TypeError(f"{field} must be a list of Action values, or a list of such lists, got {given!r}")
    return tuple(tuple(chain) for chain in chains if chain)
