"""What an agent observes: ready observers that the engine fills in, functions, and mixes of them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces

from .._engine.entities import classes
from .._engine.episodes.encoders import (
    FIXED_CHANNELS,
    TILE_CHANNELS,
    Agent,
    BodyEncoder,
    Encoder,
    GridEncoder,
    RayEncoder,
)
from .._engine.episodes.picture import PictureEncoder
from ..components import _checks
from ..components.motion import Position
from ..components.rules import check_area
from ..components.sprites import plain_color
from ..world import World
from ..world._world import internals

MAX_NUMBERS = 1 << 24  # in one observation
MAX_RAY_LENGTH = 65536.0  # px
_LARGEST = float(np.finfo(np.float32).max)

# An observer or another function, or a list or a dict of them.
Observe: TypeAlias = Callable[..., object] | Sequence[Callable[..., object]] | Mapping[str, "Observe"]


class Observer:
    """Holds only its settings, so that it can be shared, copied and sent to another process."""

    space: spaces.Box
    _buffer_type: type = np.float64
    _needs_player = True

    def __call__(self, world: World, entity: int | None = None) -> Any:
        """Return what an entity observes now."""
        if self._needs_player:
            if entity is None:
                raise TypeError(f"a {type(self).__name__} needs the entity that observes")
            world.get(entity, Position)
        internals(world).entities.sync()
        buffer = self._encoder().encode([Agent(internals(world).simulation, int(entity or 0))])
        return np.frombuffer(buffer, self._buffer_type).astype(self.space.dtype).reshape(self.space.shape)

    def _encoder(self) -> Encoder:
        raise NotImplementedError

    def _set_space(self, low: int, high: int, shape: tuple[int, ...], dtype: Any = np.float32) -> None:
        if math.prod(shape) > MAX_NUMBERS:
            raise ValueError(f"an observation holds at most {MAX_NUMBERS:,} numbers, got the shape {shape}")
        self.space = spaces.Box(low, high, shape, dtype)


class BodyObserver(Observer):
    """Eight numbers: its place in the map, its velocity, and its contacts left, right, above and below."""

    def __init__(self) -> None:
        self._set_space(-1, 1, (8,))

    def _encoder(self) -> Encoder:
        return BodyEncoder()


class GridObserver(Observer):
    """The cells round it, as (channel, row, column): 1 where something is, and else 0.

    The channels are solids, one-way floors, ladders and hazards, and then the other entities that have
    each of `components`.
    """

    _buffer_type = np.uint8

    def __init__(self, columns: int = 9, rows: int = 9, *, components: type | Iterable[type] = ()) -> None:
        self._columns, self._rows = _checks.whole("columns", columns, 1), _checks.whole("rows", rows, 1)
        self._kinds = classes("components", components)
        self._set_space(0, 1, (TILE_CHANNELS + len(self._kinds), self._rows, self._columns))

    def _encoder(self) -> Encoder:
        return GridEncoder(self._columns, self._rows, list(self._kinds))


class RayObserver(Observer):
    """A fan of rays, as (channel, ray): the share of `length` at which each meets something, or else 1.

    The channels are solids and hazards, and then the other entities that have each of `components`.
    Solids hide what is behind them. The rays spread over `arc` degrees about `direction`, where 0 is
    right and 90 is down.
    """

    def __init__(
        self,
        count: int = 16,
        *,
        length: float = 128.0,
        arc: float = 360.0,
        direction: float = 0.0,
        components: type | Iterable[type] = (),
    ) -> None:
        count, self._length = _checks.whole("count", count, 1), _checks.positive("length", length)
        arc, direction = _checks.not_negative("arc", arc), _checks.finite("direction", direction) % 360
        if arc > 360 or self._length > MAX_RAY_LENGTH:
            raise ValueError(
                f"arc must be at most 360 and length {MAX_RAY_LENGTH:.0f}, got {arc} and {length}"
            )
        self._kinds = classes("components", components)
        self._set_space(0, 1, (FIXED_CHANNELS + len(self._kinds), count))
        if arc == 360 or count == 1:
            self._degrees = [direction + 360 * index / count for index in range(count)]
        else:
            self._degrees = [direction - arc / 2 + arc * index / (count - 1) for index in range(count)]

    def _encoder(self) -> Encoder:
        return RayEncoder(self._degrees, self._length, list(self._kinds))


class PictureObserver(Observer):
    """A picture of `size` (width, height) in flat colors, as bytes (row, column, color) or, in `gray`, two.

    It shows `view`, a (width, height) of the world round the entity, or else the fixed `area`, an
    (x, y, width, height). `colors` gives the entities that have some class a color.
    """

    _buffer_type = np.uint8

    def __init__(
        self,
        size: Sequence[int] = (84, 84),
        *,
        view: Sequence[float] | None = None,
        area: Sequence[float] | None = None,
        gray: bool = False,
        colors: Mapping[type, Any] | None = None,
    ) -> None:
        if view is not None and area is not None:
            raise ValueError("give either view or area, not both")
        width, height = (_checks.whole("size", side, 1) for side in _checks.pair("size", size))
        self._needs_player, self._area = area is None, (0.0, 0.0, 0.0, 0.0)
        if view is not None:
            across, down = (_checks.length("view", side) for side in _checks.pair("view", view))
            self._area = (0.0, 0.0, across, down)
        elif area is not None:
            self._area = check_area("area", area)
        if not isinstance(colors, Mapping | None):
            raise TypeError(f"colors must map classes to colors, as in {{Enemy: 'red'}}, got {colors!r}")
        colors = colors or {}
        self._colors = [
            (kind, _packed(plain_color(colors[kind], "colors"))) for kind in classes("colors", colors)
        ]
        self._set_space(0, 255, (height, width) if gray else (height, width, 3), np.uint8)

    def _encoder(self) -> Encoder:
        height, width, *color = self.space.shape
        encoder = PictureEncoder(width, height, not color, self._colors, _sprite_color)
        encoder.follows = self._needs_player
        encoder.left, encoder.top, encoder.view_width, encoder.view_height = self._area
        return encoder


def _sprite_color(color: Any) -> int:
    return _packed(color if type(color) in (str, tuple) else plain_color(color))


@lru_cache(maxsize=1024)
def _packed(color: Any) -> int:
    from ..display._pygame import pygame

    try:
        return int(pygame.Color(plain_color(color))) >> 8
    except ValueError:
        raise ValueError(f"{color!r} is not a color: give a name, '#rrggbb' or (red, green, blue)") from None


class AgentBatch(NamedTuple):
    """Those who observe: as the engine knows each, and as the arguments of a user's function."""

    agents: list[Agent]
    arguments: list[tuple[Any, ...]]


class Observation:
    """What was given as `observe=`, as a space and as observations of one world or of many."""

    space: Any
    needs_player = False

    def many(self, batch: AgentBatch) -> Any:
        raise NotImplementedError

    def one(self, batch: AgentBatch) -> Any:
        return self.many(batch)[0]


class EncodedObservation(Observation):
    def __init__(self, observer: Observer) -> None:
        self.space, self.needs_player = observer.space, observer._needs_player
        self._observer, self._encode = observer, observer._encoder().encode
        self._shape, self._buffer_type = (-1, *self.space.shape), observer._buffer_type

    def __reduce__(self) -> tuple[Any, ...]:
        return EncodedObservation, (self._observer,)

    def rows(self, batch: AgentBatch) -> Any:
        return np.frombuffer(self._encode(batch.agents), self._buffer_type)

    def many(self, batch: AgentBatch) -> Any:
        return self.rows(batch).astype(self.space.dtype).reshape(self._shape)


class FunctionObservation(Observation):
    """A user's function. Without a space, a first observation shows its shape."""

    def __init__(self, function: Callable[..., Any], space: Any, example: AgentBatch) -> None:
        self._function = function
        if space is None:
            first = np.asarray(function(*example.arguments[0]))
            if first.dtype.kind not in "fiub":
                raise TypeError(
                    f"observe must return numbers, or come with an observation_space, got {first!r:.80}"
                )
            if first.dtype == np.uint8:
                space = spaces.Box(0, 255, first.shape or (1,), np.uint8)
            else:
                space = spaces.Box(-_LARGEST, _LARGEST, first.shape or (1,), np.float32)
        self.space = space

    def rows(self, batch: AgentBatch) -> Any:
        return self.many(batch).reshape(-1)

    def many(self, batch: AgentBatch) -> Any:
        return np.stack([self._call(arguments) for arguments in batch.arguments])

    def one(self, batch: AgentBatch) -> Any:
        return self._call(batch.arguments[0])

    def _call(self, arguments: tuple[Any, ...]) -> Any:
        result = self._function(*arguments)
        if not isinstance(self.space, spaces.Box):
            return result
        array = np.array(result, self.space.dtype, ndmin=min(len(self.space.shape), 1))
        if array.shape != self.space.shape:
            raise ValueError(f"observe must always return the shape {self.space.shape}, got {array.shape}")
        return array


class FlatObservation(Observation):
    """Several, end to end in one row of floats."""

    def __init__(self, parts: list[EncodedObservation | FunctionObservation]) -> None:
        self._parts, self.needs_player = parts, any(part.needs_player for part in parts)
        low = np.concatenate([part.space.low.ravel() for part in parts], dtype=np.float32)
        high = np.concatenate([part.space.high.ravel() for part in parts], dtype=np.float32)
        self.space = spaces.Box(low, high)

    def many(self, batch: AgentBatch) -> Any:
        rows = [part.rows(batch).reshape(len(batch.agents), -1) for part in self._parts]
        return np.concatenate(rows, axis=1, dtype=np.float32)

    def one(self, batch: AgentBatch) -> Any:
        return np.concatenate([part.rows(batch) for part in self._parts], dtype=np.float32)


class DictObservation(Observation):
    def __init__(self, parts: dict[str, Observation]) -> None:
        self._parts, self.needs_player = parts, any(part.needs_player for part in parts.values())
        self.space = spaces.Dict({name: part.space for name, part in parts.items()})

    def many(self, batch: AgentBatch) -> Any:
        return {name: part.many(batch) for name, part in self._parts.items()}

    def one(self, batch: AgentBatch) -> Any:
        return {name: part.one(batch) for name, part in self._parts.items()}


def observation_of(observe: Observe | None, example: AgentBatch, space: Any = None) -> Observation:
    if space is not None:
        if isinstance(observe, Observer) or not callable(observe):
            raise ValueError("observation_space goes with a function as observe=; an observer has its own")
        if not isinstance(space, spaces.Space):
            raise TypeError(f"observation_space must be a Gymnasium space, got {space!r}")
        return FunctionObservation(observe, space, example)
    if isinstance(observe, Mapping) and observe:
        return DictObservation({name: observation_of(part, example) for name, part in observe.items()})
    if isinstance(observe, list | tuple) and observe:
        return FlatObservation([_single(part, example) for part in observe])
    return _single(observe, example)


def _single(observe: Any, example: AgentBatch) -> EncodedObservation | FunctionObservation:
    if isinstance(observe, Observer):
        return EncodedObservation(observe)
    if isinstance(observe, type) or not callable(observe):
        raise TypeError(
            "observe takes an observer such as GridObserver(), a function, or a list or a dict of them, "
            f"got {observe!r:.80}"
        )
    return FunctionObservation(observe, None, example)
