"""Turning what was given as `observe=` into a space, and into observations of one world or of many."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from .._engine.observing.sights import Viewer
from .observers import Observer

_LARGEST = float(np.finfo(np.float32).max)


class Audience(NamedTuple):
    """Those who observe: as the engine knows each, and as the arguments of a user's function."""

    viewers: list[Viewer]
    arguments: list[tuple[Any, ...]]


class Observation:
    space: Any
    needs_player = False

    def many(self, audience: Audience) -> Any:
        raise NotImplementedError

    def one(self, audience: Audience) -> Any:
        return self.many(audience)[0]


class Compiled(Observation):
    def __init__(self, observer: Observer) -> None:
        self.space, self.needs_player = observer.space, observer._needs_player
        self._observer, self._look = observer, observer._eye().look
        self._shape, self._buffer_type = (-1, *self.space.shape), observer._buffer_type

    def __reduce__(self) -> tuple[Any, ...]:
        return Compiled, (self._observer,)

    def rows(self, audience: Audience) -> Any:
        return np.frombuffer(self._look(audience.viewers), self._buffer_type)

    def many(self, audience: Audience) -> Any:
        return self.rows(audience).astype(self.space.dtype).reshape(self._shape)


class Function(Observation):
    """A user's function. Without a space, a first observation shows its shape."""

    def __init__(self, function: Callable[..., Any], space: Any, example: Callable[[], Audience]) -> None:
        self._function = function
        if space is None:
            first = np.asarray(function(*example().arguments[0]))
            if first.dtype.kind not in "fiub":
                raise TypeError(
                    f"observe must return numbers, or come with an observation_space, got {first!r:.80}"
                )
            if first.dtype == np.uint8:
                space = spaces.Box(0, 255, first.shape or (1,), np.uint8)
            else:
                space = spaces.Box(-_LARGEST, _LARGEST, first.shape or (1,), np.float32)
        self.space = space

    def rows(self, audience: Audience) -> Any:
        return self.many(audience).reshape(-1)

    def many(self, audience: Audience) -> Any:
        return np.stack([self._call(arguments) for arguments in audience.arguments])

    def one(self, audience: Audience) -> Any:
        return self._call(audience.arguments[0])

    def _call(self, arguments: tuple[Any, ...]) -> Any:
        result = self._function(*arguments)
        if not isinstance(self.space, spaces.Box):
            return result
        array = np.array(result, self.space.dtype, ndmin=min(len(self.space.shape), 1))
        if array.shape != self.space.shape:
            raise ValueError(f"observe must always return the shape {self.space.shape}, got {array.shape}")
        return array


class Flat(Observation):
    """Several, end to end in one row of floats."""

    def __init__(self, parts: list[Compiled | Function]) -> None:
        self._parts, self.needs_player = parts, any(part.needs_player for part in parts)
        low = np.concatenate([part.space.low.ravel() for part in parts], dtype=np.float32)
        high = np.concatenate([part.space.high.ravel() for part in parts], dtype=np.float32)
        self.space = spaces.Box(low, high)

    def many(self, audience: Audience) -> Any:
        rows = [part.rows(audience).reshape(len(audience.viewers), -1) for part in self._parts]
        return np.concatenate(rows, axis=1, dtype=np.float32)

    def one(self, audience: Audience) -> Any:
        return np.concatenate([part.rows(audience) for part in self._parts], dtype=np.float32)


class Named(Observation):
    def __init__(self, parts: dict[str, Observation]) -> None:
        self._parts, self.needs_player = parts, any(part.needs_player for part in parts.values())
        self.space = spaces.Dict({name: part.space for name, part in parts.items()})

    def many(self, audience: Audience) -> Any:
        return {name: part.many(audience) for name, part in self._parts.items()}

    def one(self, audience: Audience) -> Any:
        return {name: part.one(audience) for name, part in self._parts.items()}


def observation_of(observe: Any, example: Callable[[], Audience], space: Any = None) -> Observation:
    if space is not None:
        if isinstance(observe, Observer) or not callable(observe):
            raise ValueError("observation_space goes with a function as observe=; an observer has its own")
        if not isinstance(space, spaces.Space):
            raise TypeError(f"observation_space must be a Gymnasium space, got {space!r}")
        return Function(observe, space, example)
    if isinstance(observe, Mapping) and observe:
        return Named({name: observation_of(part, example) for name, part in observe.items()})
    if isinstance(observe, list | tuple) and observe:
        return Flat([_single(part, example) for part in observe])
    return _single(observe, example)


def _single(observe: Any, example: Callable[[], Audience]) -> Compiled | Function:
    if isinstance(observe, Observer):
        return Compiled(observe)
    if isinstance(observe, type) or not callable(observe):
        raise TypeError(
            "observe takes an observer such as GridObserver(), a function, or a list or a dict of them, "
            f"got {observe!r:.80}"
        )
    return Function(observe, None, example)
