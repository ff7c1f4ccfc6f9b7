"""The part of a world that reads, writes and spawns many entities in one call."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import numbers
import typing
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from .._engine.core.checks import is_ours
from .._engine.core.neighbor_grid import PairList, find_pairs
from .._engine.simulation import Simulation
from .._engine.state.columns import EntityTable, EntityTables
from .._engine.state.thawing import duplicates
from .._extras import need
from ..components import _checks
from ..components._types import is_loose
from ..components.motion import Position, Velocity
from ._context import Context
from ._entities import Entities, Missing, classes

_BY_NAME: dict[str, type] = {"float": float, "int": int, "bool": bool}


class NumberField(NamedTuple):
    name: str
    kind: type  # float, int or bool


def number_fields(kind: type, example: object = None) -> list[NumberField]:
    """Return a class's public number fields, in the order declared.

    A field with no telling annotation goes by its default or, in a class without any, by `example`.
    """
    if not isinstance(kind, type):
        raise TypeError(f"arrays are made of classes of components, such as Position, got {kind!r}")
    declared = _declared(kind)
    if not declared and example is not None:
        names = [*getattr(kind, "__slots__", ()), *getattr(example, "__dict__", ())]
        # Its first value may well be a plain 0, which does not promise that it stays whole.
        found = {name: _number_type(type(getattr(example, name, None))) for name in names}
        declared = {name: (float if one is int else one, None) for name, one in found.items()}
    fields = []
    for name, (hint, default) in declared.items():
        number = _number_type(hint)
        if is_loose(kind, name) and number is not bool:  # an id or a set of bits, which no float holds
            number = None
        elif hint in (Any, object, "Any"):
            number = float if type(default) is int else _number_type(type(default))
        if number is not None and not name.startswith("_"):
            fields.append(NumberField(name, number))
    return fields


@lru_cache(maxsize=256)
def _declared(kind: type) -> dict[str, tuple[Any, Any]]:
    """Return each field's annotation and default."""
    try:
        hints = {} if is_ours(kind) else typing.get_type_hints(kind)
    except (NameError, TypeError):  # they name a class that is local to a function
        hints = {
            name: one for base in kind.__mro__[::-1] for name, one in inspect.get_annotations(base).items()
        }
    if dataclasses.is_dataclass(kind):
        return {one.name: (hints.get(one.name, one.type), one.default) for one in dataclasses.fields(kind)}
    return {name: (hint, getattr(kind, name, None)) for name, hint in hints.items()}


def _number_type(hint: Any) -> type | None:
    if isinstance(hint, str):
        return _BY_NAME.get(hint)
    if hasattr(hint, "__supertype__"):
        return _number_type(hint.__supertype__)
    if set(typing.get_args(hint)) == {int, float} and typing.get_origin(hint) not in (tuple, dict):
        return float
    if not isinstance(hint, type) or issubclass(hint, enum.Enum):
        return None
    if hint.__name__ in ("bool", "bool_"):
        return bool
    if issubclass(hint, numbers.Real):
        return int if issubclass(hint, numbers.Integral) else float
    return None


def is_immutable(kind: type) -> bool:
    return issubclass(kind, tuple) or getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)


def replaced(component: Any, changes: dict[str, Any]) -> Any:
    """Return a component made anew with some changes, which its class checks as it does any new one."""
    if isinstance(component, tuple):
        return component._replace(**changes)  # type: ignore[attr-defined]
    later = [one.name for one in dataclasses.fields(component) if not one.init and one.name in changes]
    result = dataclasses.replace(component, **{name: changes[name] for name in changes if name not in later})
    for name in later:
        (object.__setattr__ if is_immutable(type(result)) else setattr)(result, name, changes[name])
    return result


if TYPE_CHECKING:
    from numpy import float64, int64
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """Each pair of neighbors, both ways round. `first` and `second` are rows: `ids[first]` are entities."""

    ids: NDArray[int64]
    first: NDArray[int64]
    second: NDArray[int64]
    offsets: NDArray[float64]  # the (x, y) from the first to the second, by the shortest way on a torus

    def __len__(self) -> int:
        return len(self.first)

    @property
    def counts(self) -> NDArray[int64]:
        """How many neighbors each entity has."""
        counts: NDArray[int64] = need("numpy", "Pairs").bincount(self.first, minlength=len(self.ids))
        return counts

    def total(self, values: ArrayLike) -> NDArray[float64]:
        """Add up a value or a row for each pair into one for each entity, that of the pair's first."""
        np = need("numpy", "Pairs")
        rows = np.asarray(values)
        if rows.ndim not in (1, 2) or len(rows) != len(self):
            raise ValueError(f"values must have a row for each of {len(self)} pairs, got shape {rows.shape}")
        totals: NDArray[float64] = np.zeros((len(self.ids), *rows.shape[1:]))
        if len(self):
            # The pairs of one entity stand together.
            starts = np.concatenate([[0], np.flatnonzero(self.first[1:] != self.first[:-1]) + 1])
            totals[self.first[starts]] = np.add.reduceat(rows, starts, dtype=np.float64)
        return totals


def pairs_of(ids: Any, found: PairList) -> Pairs:
    """Return read-only arrays over the engine's own memory."""
    np, count = need("numpy", "Pairs"), found.count
    first, second = np.frombuffer(found.first, np.int64, count), np.frombuffer(found.second, np.int64, count)
    return Pairs(ids, first, second, np.frombuffer(found.offsets, np.float64, 2 * count).reshape(-1, 2))


MAX_SPAWNED = 10_000_000
VECTORS = (Position, Velocity)
_XY = [NumberField("x", float), NumberField("y", float)]


class Arrays:
    def __init__(self, context: Context, simulation: Simulation, entities: Entities) -> None:
        self._context, self._simulation, self._entities = context, simulation, entities

    def table(self, kinds: tuple[type, ...], without: Any = ()) -> EntityTable:
        for kind in kinds:
            if not isinstance(kind, type):
                raise TypeError(f"arrays are made of classes of components, such as Position, got {kind!r}")
        self._entities.sync()
        tables: EntityTables = self._simulation.space.part(EntityTables)
        return tables.table(kinds, classes("without", without))

    def columns(self, kind: type) -> list[str]:
        return [field.name for field in _fields(kind, self.table((kind,)).columns[0])]

    def read(self, kinds: tuple[type, ...], without: Any) -> tuple[Any, ...]:
        np = need("numpy", "world.arrays")
        if not kinds:
            raise TypeError("arrays() takes one or more classes of components, such as Position")
        table = self.table(kinds, without)
        ids = np.frombuffer(table.ids, np.int64).copy()
        return ids, *(_read_column(np, table, index) for index in range(len(kinds)))

    def write(self, ids: Any, kind: type, values: Any) -> None:
        np = need("numpy", "world.assign")
        table, ids = self.table((kind,)), _checked_ids(np, ids)
        rows = table.rows_of(ids)
        places = np.frombuffer(rows, np.int64)
        for entity in ids[places < 0][:1].tolist():
            self._entities.get(entity, kind)  # says which of the two is missing
            raise Missing(f"entity {entity} has no {kind.__name__}")
        parts = table.columns[0]
        fields = _fields(kind, parts)
        values = self._checked_values(np, kind, fields, values, ids)
        if kind in VECTORS:
            table.write_vectors(rows, values.reshape(-1))
            return
        chosen = [parts[row] for row in places.tolist()]
        # Only what differs is written, so that an integer too long for a float comes back whole.
        changed = _numbers_of(np, kind, fields, chosen, ids) != values
        if is_ours(kind) or is_immutable(kind):
            self._write_checked(ids, chosen, fields, values, changed)
            return
        for column, field in enumerate(fields):
            for part, value in compress(
                zip(chosen, values[:, column].tolist(), strict=True), changed[:, column].tolist()
            ):
                setattr(part, field.name, field.kind(value))

    def _write_checked(
        self, ids: Any, parts: list[Any], fields: list[NumberField], values: Any, changed: Any
    ) -> None:
        """Make each component anew before any is written, so that its class checks the values."""
        plans = []
        for row in changed.any(axis=1).nonzero()[0].tolist():
            differing = compress(zip(fields, values[row].tolist(), strict=True), changed[row])
            changes = {field.name: field.kind(value) for field, value in differing}
            with _naming(f"entity {ids[row]}"):
                plans.append((row, changes, replaced(parts[row], changes)))
        for row, changes, new in plans:
            if is_immutable(type(new)):
                self._entities.add(int(ids[row]), new)
            else:
                for name, value in changes.items():
                    setattr(parts[row], name, value)

    def spawn(self, given: tuple[Any, ...], count: Any) -> Any:
        np = need("numpy", "world.spawn_many")
        self._entities.sync()
        if count is None:
            count = next((len(one[1]) for one in given if _is_column(one) and np.ndim(one[1])), None)
        if count is None:
            raise TypeError("spawn_many() takes a count=, or an array, as in spawn_many((Position, places))")
        count = _checks.whole("count", count, 0)
        if count > MAX_SPAWNED:
            raise ValueError(f"spawn_many() makes at most {MAX_SPAWNED:,} entities, got {count:,}")
        ids = np.arange(self._context.ids.coming, self._context.ids.coming + count, dtype=np.int64)
        columns = [self._made(np, one, ids) for one in given]
        rows = [{type(column[row]): column[row] for column in columns} for row in range(count)]
        if rows and len(rows[0]) < len(columns):
            kinds = [type(column[0]) for column in columns]
            raise ValueError(f"an entity holds one {max(kinds, key=kinds.count).__name__}, got two")
        for entity, parts in zip(ids.tolist(), rows, strict=True):
            self._simulation.admit(entity, parts)
        self._context.ids.coming += count
        for entity, parts in zip(ids.tolist(), rows, strict=True):
            self._entities.install(entity, parts)
        return ids

    def _made(self, np: Any, given: Any, ids: Any) -> list[Any]:
        """Return one new component for each entity."""
        if not _is_column(given):
            return self._copies(given, len(ids))
        source, values = given
        kind = source if isinstance(source, type) else type(source)
        fields = _fields(kind, [] if source is kind else [source])
        rows = self._checked_values(np, kind, fields, values, ids).tolist()
        if kind in VECTORS:
            return [kind(x, y) for x, y in rows]
        copies = None if source is kind else self._copies(source, len(rows))
        made = []
        for index, row in enumerate(rows):
            with _naming(f"row {index}"):
                numbers = {one.name: one.kind(value) for one, value in zip(fields, row, strict=True)}
                made.append(_new(kind, numbers) if copies is None else _filled(copies[index], numbers))
        return made

    def _copies(self, component: Any, count: int) -> list[Any]:
        if isinstance(component, type) or component is None or type(component) in (list, tuple):
            raise TypeError(
                f"spawn_many() takes components to copy, or (class, array) pairs, got {component!r:.80}"
            )
        try:
            return duplicates(component, count)
        except TypeError as error:
            raise TypeError(f"entity {self._context.ids.coming}: {error}") from None

    def _checked_values(self, np: Any, kind: type, fields: list[NumberField], given: Any, ids: Any) -> Any:
        values = float_array(np, f"the values for {kind.__name__}", given)
        shape = (len(ids), len(fields))
        if values.shape == shape[:1] and (shape[1] == 1 or shape[0] == 0):
            values = values.reshape(shape)
        if values.shape != shape:
            names = ", ".join(field.name for field in fields) or "it has none"
            raise ValueError(
                f"the values for {kind.__name__} must have the shape {shape}, with a row for each entity and "
                f"a column for each number field ({names}), got {values.shape}"
            )
        limits: dict[type, float] = {
            Position: _checks.LIMIT,
            Velocity: _checks.LIMIT * self._simulation.space.tick_rate,
        }
        limit = limits.get(kind, np.inf)

        def refuse(wrong: Any, wanted: str) -> None:
            for row, column in np.argwhere(wrong)[:1].tolist():
                field = f"{kind.__name__}.{fields[column].name}"
                raise ValueError(
                    f"entity {ids[row]} (row {row}): {field} must be {wanted}, got {values[row, column]}"
                )

        if values.size and not -limit <= values.min() <= values.max() <= limit:
            refuse(np.isnan(values), "a number, and not NaN")
            refuse(np.abs(values) > limit, f"within ±{limit:.0f}")
        if any(field.kind is not float for field in fields):
            whole = np.isfinite(values) & (values == np.floor(values))
            refuse(~whole & [field.kind is int for field in fields], "a whole number")
            refuse((values != 0) & (values != 1) & [field.kind is bool for field in fields], "0 or 1")
        return values

    def pairs(self, radius: Any, kinds: tuple[type, ...], without: Any, wrap: Any) -> Pairs:
        np = need("numpy", "world.pairs")
        radius = _checks.length("radius", radius)
        sides = (
            [0.0, 0.0] if wrap is None else [_checks.length("wrap", s) for s in _checks.pair("wrap", wrap)]
        )
        table = self.table((Position, *kinds), without)
        ids = np.frombuffer(table.ids, np.int64).copy()
        places = self._checked_values(np, Position, _XY, _read_column(np, table, 0), ids)
        return pairs_of(ids, find_pairs(places.reshape(-1), radius, sides[0], sides[1]))


def float_array(np: Any, name: str, given: Any) -> Any:
    """Return numbers as contiguous floats. NumPy by itself would read text, and drop imaginary parts."""
    try:
        values = np.asarray(given)
    except ValueError:
        raise ValueError(f"{name} must be rows of equal length") from None
    if values.dtype.kind not in "fiub":
        raise TypeError(f"{name} must be real numbers, got an array of {values.dtype}")
    if np.ma.is_masked(given):
        raise ValueError(f"{name} must not have masked entries")
    return np.asarray(values, np.float64, order="C")


def _checked_ids(np: Any, given: Any) -> Any:
    ids = np.asarray(given if hasattr(given, "__getitem__") or np.isscalar(given) else list(given))
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise TypeError(f"ids must be a list or an array of entities' ids, got {given!r:.80}")
    ids = np.ascontiguousarray(ids, np.int64)
    if not (ids[1:] > ids[:-1]).all():
        ordered = np.sort(ids)
        for entity in ordered[1:][ordered[1:] == ordered[:-1]][:1]:
            raise ValueError(f"ids holds entity {entity} twice")
    return ids


def _fields(kind: type, parts: list[Any]) -> list[NumberField]:
    return _XY if kind in VECTORS else number_fields(kind, parts[0] if parts else None)


def _read_column(np: Any, table: EntityTable, index: int) -> Any:
    kind, parts = table.kinds[index], table.columns[index]
    if kind in VECTORS:
        return np.frombuffer(table.read_vectors(index)).reshape(-1, 2).copy()
    return _numbers_of(np, kind, _fields(kind, parts), parts, table.ids)


def _numbers_of(np: Any, kind: type, fields: list[NumberField], parts: list[Any], ids: Any) -> Any:
    values = np.empty((len(parts), len(fields)))
    for column, field in enumerate(fields):
        try:
            values[:, column] = np.fromiter(map(attrgetter(field.name), parts), np.float64, len(parts))
        except (TypeError, ValueError):
            for entity, part in zip(ids, parts, strict=True):
                _checks.number(f"entity {entity}: {kind.__name__}.{field.name}", getattr(part, field.name))
            raise
    return values


def _is_column(given: Any) -> bool:
    return type(given) is tuple and len(given) == 2


def _new(kind: Any, numbers: dict[str, Any]) -> Any:
    later = (
        [one.name for one in dataclasses.fields(kind) if not one.init]
        if dataclasses.is_dataclass(kind)
        else []
    )
    component = kind(**{name: value for name, value in numbers.items() if name not in later})
    return _filled(component, {name: numbers[name] for name in later if name in numbers})


def _filled(component: Any, numbers: dict[str, Any]) -> Any:
    if numbers and (is_immutable(type(component)) or is_ours(type(component))):
        return replaced(component, numbers)
    for name, value in numbers.items():
        setattr(component, name, value)
    return component


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None
