"""The methods of `World` that read, write and spawn many entities in one call."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import numbers
import typing
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from .._engine.core.checks import is_ours
from .._engine.core.neighbor_grid import PairList, find_pairs
from .._engine.entities import Entities, Missing
from .._engine.state.columns import EntityTable
from .._engine.state.thawing import duplicates
from .._extras import need
from ..components import _checks
from ..components._types import Classes, is_loose
from ..components.motion import Position, Velocity
from ._internals import Internals
from .saving.files import without_collecting

if TYPE_CHECKING:
    from numpy import float64, int64
    from numpy.typing import ArrayLike, NDArray

MAX_SPAWNED = 10_000_000
VECTORS = (Position, Velocity)
_BY_NAME: dict[str, type] = {"float": float, "int": int, "bool": bool}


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


class ArrayMethods:
    _parts: Internals

    def arrays(self, *kinds: type, without: Classes = ()) -> tuple[NDArray[Any], ...]:
        """Return NumPy arrays of what `query` finds: the ids in order, then one of floats for each class.

        Each is a copy, with a row for each entity and a column for each number field.
        """
        np = need("numpy", "world.arrays")
        if not kinds:
            raise TypeError("arrays() takes one or more classes of components, such as Position")
        table = self._parts.entities.table(kinds, without)
        ids = np.frombuffer(table.ids, np.int64).copy()
        return ids, *(_read_column(np, table, index) for index in range(len(kinds)))

    def columns(self, kind: type) -> list[str]:
        """Return the names of a class's columns in `arrays`."""
        return [field.name for field in _number_fields(kind, self._parts.entities.table((kind,)).columns[0])]

    def assign(self, ids: ArrayLike, kind: type, values: ArrayLike) -> None:
        """Write an array, shaped as `arrays` gives it, into these entities. If it raises, none is written."""
        np, entities = need("numpy", "world.assign"), self._parts.entities
        table, owners = entities.table((kind,)), _checked_ids(np, ids)
        rows = table.rows_of(owners)
        places = np.frombuffer(rows, np.int64)
        for entity in owners[places < 0][:1].tolist():
            entities.get(entity, kind)  # says which of the two is missing
            raise Missing(f"entity {entity} has no {kind.__name__}")
        parts = table.columns[0]
        fields = _number_fields(kind, parts)
        new = _checked_values(np, self._parts.space.tick_rate, kind, fields, values, owners)
        if kind in VECTORS:
            table.write_vectors(rows, new.reshape(-1))
            return
        chosen = [parts[row] for row in places.tolist()]
        # Only what differs is written, so that an integer too long for a float comes back whole.
        changed = _numbers_of(np, kind, fields, chosen, owners) != new
        if is_ours(kind) or _is_immutable(kind):
            _write_checked(entities, owners, chosen, fields, new, changed)
            return
        for column, field in enumerate(fields):
            writes = zip(chosen, new[:, column].tolist(), strict=True)
            for part, value in compress(writes, changed[:, column].tolist()):
                setattr(part, field.name, field.kind(value))

    def spawn_many(self, *components: object, count: int | None = None) -> NDArray[int64]:
        """Spawn an entity for each row of some arrays, or `count` of them, and return an array of their ids.

        Each argument is a pair such as `(Position, array)`, or a component of which each gets a copy.
        """
        np, parts = need("numpy", "world.spawn_many"), self._parts
        parts.entities.sync()
        first, count = parts.context.ids.coming, _count_of(np, components, count)
        ids: NDArray[int64] = np.arange(first, first + count, dtype=np.int64)
        with without_collecting():
            columns = [_made(np, parts.space.tick_rate, one, ids, first) for one in components]
            rows = [{type(column[row]): column[row] for column in columns} for row in range(count)]
            if rows and len(rows[0]) < len(columns):
                kinds = [type(column[0]) for column in columns]
                raise ValueError(f"an entity holds one {max(kinds, key=kinds.count).__name__}, got two")
            for entity, row in enumerate(rows, first):
                parts.simulation.admit(entity, row)
            parts.context.ids.coming += count
            for entity, row in enumerate(rows, first):
                parts.entities.install(entity, row)
        return ids

    def pairs(
        self, radius: float, *kinds: type, without: Classes = (), wrap: Sequence[float] | None = None
    ) -> Pairs:
        """Pair the entities that have all of `kinds`, and whose `Position`s are less than `radius` apart.

        `wrap` is the (width, height) of a torus.
        """
        np = need("numpy", "world.pairs")
        radius = _checks.length("radius", radius)
        sides = [] if wrap is None else [_checks.length("wrap", side) for side in _checks.pair("wrap", wrap)]
        table = self._parts.entities.table((Position, *kinds), without)
        ids = np.frombuffer(table.ids, np.int64).copy()
        places = _read_column(np, table, 0)
        _checked_values(np, self._parts.space.tick_rate, Position, _XY, places, ids)
        return pairs_of(ids, find_pairs(places.reshape(-1), radius, *(sides or (0.0, 0.0))))


def _write_checked(
    entities: Entities, ids: Any, parts: list[Any], fields: list[NumberField], values: Any, changed: Any
) -> None:
    """Make each component anew before any is written, so that its class checks the values."""
    plans = []
    for row in changed.any(axis=1).nonzero()[0].tolist():
        differing = compress(zip(fields, values[row].tolist(), strict=True), changed[row])
        changes = {field.name: field.kind(value) for field, value in differing}
        with _naming(f"entity {ids[row]}"):
            plans.append((row, changes, _replaced(parts[row], changes)))
    for row, changes, new in plans:
        if _is_immutable(type(new)):
            entities.add(int(ids[row]), new)
        else:
            for name, value in changes.items():
                setattr(parts[row], name, value)


def _count_of(np: Any, given: tuple[Any, ...], count: Any) -> int:
    if count is None:
        count = next((len(one[1]) for one in given if _is_column(one) and np.ndim(one[1])), None)
    if count is None:
        raise TypeError("spawn_many() takes a count=, or an array, as in spawn_many((Position, places))")
    if _checks.whole("count", count, 0) > MAX_SPAWNED:
        raise ValueError(f"spawn_many() makes at most {MAX_SPAWNED:,} entities, got {int(count):,}")
    return int(count)


def _made(np: Any, tick_rate: float, given: Any, ids: Any, first: int) -> list[Any]:
    """Return one new component for each entity."""
    if not _is_column(given):
        return _copies(given, len(ids), first)
    source, values = given
    kind = source if isinstance(source, type) else type(source)
    fields = _number_fields(kind, [] if source is kind else [source])
    rows = _checked_values(np, tick_rate, kind, fields, values, ids).tolist()
    if kind in VECTORS:
        return [kind(x, y) for x, y in rows]
    copies = None if source is kind else _copies(source, len(rows), first)
    made = []
    for index, row in enumerate(rows):
        with _naming(f"row {index}"):
            numbers = {one.name: one.kind(value) for one, value in zip(fields, row, strict=True)}
            made.append(_new(kind, numbers) if copies is None else _filled(copies[index], numbers))
    return made


def _copies(component: Any, count: int, first: int) -> list[Any]:
    if isinstance(component, type) or component is None or type(component) in (list, tuple):
        raise TypeError(
            f"spawn_many() takes components to copy, or (class, array) pairs, got {component!r:.80}"
        )
    try:
        return duplicates(component, count)
    except TypeError as error:
        raise TypeError(f"entity {first}: {error}") from None


def _checked_values(
    np: Any, tick_rate: float, kind: type, fields: list[NumberField], given: Any, ids: Any
) -> Any:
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
    limit = _checks.LIMIT * (1.0 if kind is Position else tick_rate if kind is Velocity else np.inf)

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


def _read_column(np: Any, table: EntityTable, index: int) -> Any:
    kind, parts = table.kinds[index], table.columns[index]
    if kind in VECTORS:
        return np.frombuffer(table.read_vectors(index)).reshape(-1, 2).copy()
    return _numbers_of(np, kind, _number_fields(kind, parts), parts, table.ids)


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


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _is_immutable(kind: type) -> bool:
    return issubclass(kind, tuple) or getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)


def _new(kind: Any, numbers: dict[str, Any]) -> Any:
    arguments, later = _split(kind, numbers)
    return _filled(kind(**arguments), later)


def _filled(component: Any, numbers: dict[str, Any]) -> Any:
    if numbers and (_is_immutable(type(component)) or is_ours(type(component))):
        return _replaced(component, numbers)
    for name, value in numbers.items():
        setattr(component, name, value)
    return component


def _replaced(component: Any, numbers: dict[str, Any]) -> Any:
    """Return a component made anew with some changes, which its class checks as it does any new one."""
    if isinstance(component, tuple):
        return component._replace(**numbers)  # type: ignore[attr-defined]
    arguments, later = _split(type(component), numbers)
    result = dataclasses.replace(component, **arguments)
    for name, value in later.items():
        (object.__setattr__ if _is_immutable(type(result)) else setattr)(result, name, value)
    return result


def _split(kind: Any, numbers: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return those that a class's constructor takes, and the others."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    later = {one.name: numbers[one.name] for one in fields if not one.init and one.name in numbers}
    return {name: value for name, value in numbers.items() if name not in later}, later


# Which fields are columns


class NumberField(NamedTuple):
    name: str
    kind: type  # float, int or bool


_XY = [NumberField("x", float), NumberField("y", float)]


def _number_fields(kind: type, examples: list[Any]) -> list[NumberField]:
    """Return a class's public number fields, in the order declared.

    A field with no telling annotation goes by its default or, in a class without any, by the first example.
    """
    if kind in VECTORS:
        return _XY
    declared = _declared(kind)
    if not declared and examples:
        example = examples[0]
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
        hints = dict(pair for base in kind.__mro__[::-1] for pair in inspect.get_annotations(base).items())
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
