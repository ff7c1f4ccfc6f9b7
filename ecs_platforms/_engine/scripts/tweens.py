"""Taking fields of a component from one value to another."""

import dataclasses
import math
from typing import Any, Final, final

from ...components._curve import Curve
from ...components._numbers import rounded
from ...components.actions import COLORS, Action, name_of
from ...components.choices import CURVES
from ...components.interface import Text
from ...components.motion import AABB, Vector
from ...components.sprites import channels_of
from ..core.changes import Entry
from ..core.checks import is_ours

# An easing may overshoot, which of our own fields only these bear on both sides.
SIGNED: Final = {"x", "y", "z", "angle", "offset"}
SHARES: Final = {"alpha", "strength", "bounce", "phase"}
WHOLE: Final[list[Any]] = [int, "int"]
_NAMES: Final[dict[type, str]] = {}


def known_name(kind: type) -> str:
    if kind not in _NAMES:
        if len(_NAMES) > 4096:  # a program that makes classes as it runs must not fill memory
            _NAMES.clear()
        _NAMES[kind] = name_of(kind)
    return _NAMES[kind]


def named_part(parts: Any, name: str) -> Any:
    """Return the component whose class has this name, or None."""
    for part in parts:
        if known_name(type(part)) == name:
            return part
    return None


def origin_for(value: Any, end: Any) -> Any:
    """Return a field's value as a float, or as a tuple that fits `end`. If it is neither, return None."""
    if isinstance(value, (str, bool)):
        return None
    if not hasattr(value, "__len__"):
        if not hasattr(value, "__float__") or not math.isfinite(value):
            return None
        return tuple([float(value)] * len(end)) if type(end) is tuple else float(value)
    parts = [origin_for(part, 0.0) for part in value]
    fits = type(end) is not tuple or len(end) == len(parts)
    return tuple(parts) if fits and all(type(part) is float for part in parts) else None


def value_of(component: Any, name: str, end: Any) -> Any:
    """Return a field's value. One of our colors comes as numbers, as many as its end has."""
    value: Any = getattr(component, name, None)
    if name not in COLORS or type(end) is not tuple or not is_ours(type(component)):
        return value
    value = "white" if value is None and name == "tint" else value
    value = channels_of(value) if isinstance(value, str) else value
    return value if value is None else (*value, 255)[: len(end)]


def origins_of(component: Any, action: Action) -> tuple[Any, ...]:
    """A field that is missing, or no longer a number, begins at its end."""
    origins: list[Any] = []
    for name, end in action.values:
        origin = origin_for(value_of(component, name, end), end)
        origins.append(origin_for(end, end) if origin is None else origin)
    return tuple(origins)


@final
class Span:
    """The way of one number."""

    def __init__(self, component: Any, name: str, start: float, end: float, counts: bool = False) -> None:
        kind, ours = type(component), is_ours(type(component))
        self.name: Final = name
        self.start: Final = start
        self.end: Final = end
        self.is_bounded: Final = ours and name not in SIGNED and min(start, end) >= 0.0
        self.most: Final = 255.0 if name in COLORS else 1.0 if name in SHARES else math.inf
        self.is_int: Final = counts or (ours and name in COLORS) or _is_int_field(kind, name)
        self.is_whole: Final = self.is_int or kind is AABB
        half = min(start, end) / 2.0  # as a size must not reach 0
        self.least: Final = 0.0 if self.most < math.inf else float(math.ceil(half)) if self.is_whole else half
        self.parts: list[Span] | None = None  # if it stands for a tuple
        self.make: Any = tuple

    def at(self, share: float) -> Any:
        if self.parts is not None:
            return self.make([part.at(share) for part in self.parts])
        value = self.end if share == 1.0 else self.start + (self.end - self.start) * share
        if self.is_bounded:
            value = max(self.least, min(value, self.most))
        if not self.is_whole:
            return value
        return int(rounded(value)) if self.is_int else rounded(value)


def _is_int_field(kind: Any, name: str) -> bool:
    field: dataclasses.Field[Any] | None = getattr(kind, "__dataclass_fields__", {}).get(name)
    return field is not None and field.type in WHOLE


def _span(component: Any, name: str, start: Any, end: Any) -> Span:
    if type(start) is not tuple:
        counts = type(component) is Text and name == "text" and type(end) is int  # as a score does
        return Span(component, name, float(start), float(end), counts)
    ends = end if type(end) is tuple else [end] * len(start)
    span = Span(component, name, 0.0, 0.0)
    span.parts = [_span(component, name, one, other) for one, other in zip(start, ends, strict=True)]
    held = type(getattr(component, name))
    if held is list or held.__module__.startswith("pygame"):  # such as a `Vector2`, which stays one
        span.make = held
    return span


@final
class Tween:
    """One that is under way, fitted to the components that its entity has now."""

    def __init__(self, entry: Entry | None, action: Action, origins: Any, tick_rate: float) -> None:
        self.entry: Final = entry
        self.parts: Final[Any] = None if entry is None else entry.parts
        self.ticks: Final[float] = action.seconds * tick_rate
        self.curve: Final[Curve] = CURVES[action.easing]
        component = None if entry is None else named_part(entry.parts, action.kind)
        self.component: Final[Any] = component
        self.is_ours: Final = is_ours(type(component))
        self.vector: Final[Vector | None] = component if isinstance(component, Vector) else None
        self.first: Span | None = None  # most have just one or two, which a list would put further away
        self.second: Span | None = None
        self.others: list[Span] | None = None
        for (name, end), start in zip(action.values, origins, strict=True):
            if hasattr(component, name):
                self._add(_span(component, name, start, end))

    def _add(self, span: Span) -> None:
        if self.vector is not None and span.parts is None:
            if span.name == "x":
                self.first = span
            else:
                self.second = span
        elif self.vector is None and self.first is None:
            self.first = span
        else:
            self.others = [*(self.others or []), span]

    def is_outdated(self) -> bool:
        return self.entry is None or self.entry.parts is not self.parts

    def write(self, time: float) -> None:
        """Give the fields their values at a share of its time."""
        share, vector, first, second = self.curve.at(time), self.vector, self.first, self.second
        if vector is not None:
            if first is not None:
                vector.x = first.end if share == 1.0 else first.start + (first.end - first.start) * share
            if second is not None:
                vector.y = second.end if share == 1.0 else second.start + (second.end - second.start) * share
            vector._changed()
        elif first is not None:
            setattr(self.component, first.name, first.at(share))
        if self.others is not None:
            for span in self.others:
                setattr(self.component, span.name, span.at(share))
