"""The part of a world that reads, writes and spawns many entities in one call."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress
from operator import attrgetter
from typing import Any

from ..._engine.arrays.columns import EntityTable, EntityTables
from ..._engine.arrays.pairs import find_pairs
from ..._engine.core.checks import is_ours
from ..._engine.simulation import Simulation
from ..._engine.state.thawing import duplicates
from ..._extras import need
from ...components import _checks
from ...components.motion import Position, Velocity
from .._context import Context
from .._entities import Entities, Missing, classes
from .fields import NumberField, is_immutable, number_fields, replaced
from .pairs import Pairs, pairs_of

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
