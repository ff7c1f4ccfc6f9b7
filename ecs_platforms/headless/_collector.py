"""Collecting a run's data: entities' fields, measures of the whole world, and events."""

import copy
import dataclasses
import enum
import itertools
import os
import sys
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from .._engine.entities import classes
from .._extras import need
from ..components import _checks
from ..components.events import Event
from ..components.motion import Position
from ..world import World
from ..world._arrays import VECTORS
from ..world._players import is_real
from ..world._world import internals
from ._tables import SCALARS, Columns, TableFile, as_data, as_list, open_table

FileName = str | os.PathLike[str]

HELD_CELLS = 1 << 18  # before a file gets them
HELD_CHUNKS = 1024  # each costs memory of its own
HELD_SECONDS = 2.0  # of a run that is killed, no more than this is lost
TRACE_COLUMNS = ("tick", "kind", "entity", "x", "y", "name", "details")


class TableBuffer:
    """A table that grows by chunks of rows: kept in memory, or passed on to a file."""

    def __init__(self, names: Sequence[str]) -> None:
        for name in names:
            if not isinstance(name, str):
                raise TypeError(f"a column's name must be a string, got {name!r}")
            if names.count(name) > 1:
                raise ValueError(f"two columns are named {name!r}")
        self.names = list(names)
        self.file: TableFile | None = None
        self._chunks: list[Columns] = []
        self._rows: list[list[Any]] = []  # a table has either these or chunks
        self._cells = 0
        self._due = 0.0

    def keep(self, name: str, value: Any) -> Any:
        """Return a copy of a value as it is now. A file refuses here what it cannot hold."""
        if type(value) in SCALARS:
            return value
        if self.file is None:
            return _copied(value)
        try:
            return as_data(value)
        except (RecursionError, TypeError) as error:
            raise TypeError(f"column {name!r}: {error}") from None

    def keep_column(self, np: Any, name: str, values: list[Any]) -> Any:
        kinds = set(map(type, values))
        if kinds == {float}:
            return np.array(values)
        return values if kinds <= SCALARS else [self.keep(name, value) for value in values]

    def add(self, columns: Columns) -> None:
        if len(columns[0]):
            self._chunks.append(columns)
            self._grown(len(columns[0]) * len(columns))

    def add_row(self, row: list[Any]) -> None:
        self._rows.append(row)
        self._grown(16 * len(row))  # a value may be a long list

    def _grown(self, cells: int) -> None:
        self._cells += cells
        full = self._cells >= HELD_CELLS or len(self._chunks) >= HELD_CHUNKS
        if self.file is not None and (full or time.monotonic() >= self._due):
            self.flush()

    def flush(self) -> None:
        if self.file is not None and (self._chunks or self._rows):
            data, write = self.file.encode(self.columns()), self.file.stream.write
            # Just before the write, so that Ctrl-C neither loses nor repeats them.
            self._chunks, self._rows, self._cells = [], [], 0
            write(data)
            self.file.stream.flush()
            self._due = time.monotonic() + HELD_SECONDS

    def columns(self) -> Columns:
        if self._rows:
            return list(map(list, zip(*self._rows, strict=True)))
        return [_joined([chunk[index] for chunk in self._chunks]) for index in range(len(self.names))]


def _joined(pieces: list[Any]) -> Any:
    if pieces and not any(isinstance(piece, list) for piece in pieces):
        return need("numpy", "collecting entities").concatenate(pieces)
    return list(itertools.chain.from_iterable(map(as_list, pieces)))


def _copied(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, set | frozenset):
        return sorted(map(_copied, value), key=repr)
    return value.tolist() if hasattr(value, "tolist") else copy.deepcopy(value)


class Collector:
    """Samples a world now and after every `every` ticks, whoever steps it, until it is closed.

    It fills up to three tables. "entities" has a row for each entity that has all of `fields`: each is a
    class, for its number fields, or a tuple such as `(Character, "state")`. `per_entity` adds columns from
    functions of `(world, entity)`. "measures" has a column for each function of the world in `measures`.
    "events" has a row for every event of the classes in `events`.

    With `out`, a file's name or a dict of them by table, rows are streamed and not kept.
    """

    def __init__(
        self,
        world: World,
        *fields: type | tuple[Any, ...],
        per_entity: Mapping[str, Callable[[World, int], Any]] | None = None,
        without: type | Iterable[type] = (),
        measures: Mapping[str, Callable[[World], Any]] | None = None,
        events: type[Event] | Iterable[type[Event]] = (),
        every: int = 1,
        out: FileName | Mapping[str, FileName] | None = None,
    ) -> None:
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, got a {type(world).__name__}")
        self._world, self._every, self._ticks = world, _checks.whole("every", every, 1), 0
        self._fields = [_chosen_fields(world, one) for one in fields]
        self._without = classes("without", without)
        self._per_entity = _functions("per_entity", per_entity)
        self._measures = _functions("measures", measures)
        self._events = classes("events", events)
        self._event_fields = _fields_of_events(self._events)
        self._tables = self._new_tables()
        try:
            for name, path in self._files(out).items():
                self._tables[name].file = open_table(path, self._tables[name].names)
            self._sample()
        except BaseException:
            self._abandon()
            raise
        # If it is never closed, this runs when its world is freed or the program ends.
        self._finish = weakref.finalize(self, _finish, list(self._tables.values()), None, _last_crash())
        self._stack = ExitStack()
        self._listen(self._stack)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """After Ctrl-C or an error the rows so far are kept too, but not in place of an older file."""
        self._stop(kind is None)

    def close(self) -> None:
        """Stop collecting, and finish the files."""
        self._stop(True)

    def _stop(self, whole: bool) -> None:
        self._stack.close()
        if self._finish.detach():
            _finish(list(self._tables.values()), whole, None)

    def _abandon(self) -> None:
        for table in self._tables.values():
            if table.file is not None:
                table.file.abandon()

    def frame(self, table: str | None = None) -> Any:
        """Return a table so far as a pandas `DataFrame`. With only one, its name may be left out."""
        pandas = need("pandas", "a frame")
        return pandas.DataFrame(self._columns(table))

    def series(self, table: str | None = None) -> dict[str, list[Any]]:
        """Return a table so far as a dict of plain lists, such as a run of a batch may return."""
        return {name: as_list(column) for name, column in self._columns(table).items()}

    def _columns(self, name: str | None) -> dict[str, Any]:
        table = self._tables[self._named(name)]
        if table.file is not None:
            raise ValueError(
                "that table is streamed to a file, and not kept: read the file once it is closed"
            )
        return dict(zip(table.names, table.columns(), strict=True))

    def _named(self, name: str | None) -> str:
        if name is None and len(self._tables) == 1:
            return next(iter(self._tables))
        if name is None or name not in self._tables:
            raise ValueError(f"name one of the tables that are collected, {list(self._tables)}; got {name!r}")
        return name

    def _new_tables(self) -> dict[str, TableBuffer]:
        tables = {}
        if self._fields or self._per_entity:
            self._np = need("numpy", "collecting entities")
            names = [f"{kind.__name__}.{name}" for kind, names in self._fields for name in names]
            tables["entities"] = TableBuffer(["tick", "entity", *names, *self._per_entity])
        if self._measures:
            tables["measures"] = TableBuffer(["tick", *self._measures])
        if self._events:
            tables["events"] = TableBuffer(["tick", "kind", "entity", *self._event_fields, "details"])
        if not tables:
            raise ValueError("there is nothing to collect: give classes of components, measures= or events=")
        return tables

    def _files(self, out: FileName | Mapping[str, FileName] | None) -> dict[str, FileName]:
        if out is None:
            return {}
        if not isinstance(out, Mapping):
            if len(self._tables) > 1:
                raise ValueError(f"out must be a dict that gives a file to each of {list(self._tables)}")
            return {self._named(None): out}
        if len({Path(path).resolve() for path in out.values()}) < len(out):
            raise ValueError("out must give each table a file of its own")
        return {self._named(name): path for name, path in out.items()}

    def _listen(self, stack: ExitStack) -> None:
        ticker = internals(self._world).ticker

        def stop() -> None:
            ticker.after_tick = tuple(one for one in ticker.after_tick if one != self._after_tick)

        ticker.after_tick = (*ticker.after_tick, self._after_tick)
        stack.callback(stop)
        if self._events:
            self._world.on(Event, self._note)
            stack.callback(self._world.off, Event, self._note)

    def _after_tick(self) -> None:
        if not is_real(self._world):
            return
        self._ticks += 1
        if self._ticks % self._every == 0 and not internals(self._world).entities.closed:
            self._sample()

    def _sample(self) -> None:
        world = self._world
        row = [self._tables["measures"].keep(name, one(world)) for name, one in self._measures.items()]
        if "entities" in self._tables:
            self._tables["entities"].add(self._entity_columns())
        if self._measures:
            self._tables["measures"].add_row([world.tick, *row])

    def _entity_columns(self) -> Columns:
        np, world, keep = self._np, self._world, self._tables["entities"].keep_column
        table = internals(world).entities.table(tuple(kind for kind, _ in self._fields), self._without)
        ids = np.frombuffer(table.ids, np.int64)
        columns = [np.broadcast_to(np.int64(world.tick), len(ids)), ids]
        for index, (kind, names) in enumerate(self._fields):
            if kind in VECTORS:
                numbers = np.frombuffer(table.read_vectors(index))
                columns += [numbers["xy".index(name) :: 2] for name in names]
            else:
                parts = table.columns[index]
                columns += [keep(np, name, list(map(attrgetter(name), parts))) for name in names]
        for name, function in self._per_entity.items():
            values = [self._tables["entities"].keep(name, function(world, entity)) for entity in ids.tolist()]
            columns.append(keep(np, name, values))
        return columns

    def _note(self, event: Event) -> None:
        if isinstance(event, self._events) and is_real(self._world):
            keep = self._tables["events"].keep
            rest = {one.name: keep(one.name, getattr(event, one.name)) for one in dataclasses.fields(event)}
            row = [rest.pop("tick"), type(event).__name__, rest.pop("entity")]
            row += [rest.pop(name, None) for name in self._event_fields]
            self._tables["events"].add_row([*row, rest or None])


class _Trace(Collector):
    """A collector of every event, with the positions in the same table. It needs no NumPy."""

    def _new_tables(self) -> dict[str, TableBuffer]:
        return {"events": TableBuffer(TRACE_COLUMNS)}

    def _listen(self, stack: ExitStack) -> None:
        def stop() -> None:
            if not internals(self._world).entities.closed:
                self._world.remove_system(self._after_systems)

        super()._listen(stack)
        self._world.add_system(self._after_systems)  # since a tick's positions come before its events
        stack.callback(stop)

    def _after_systems(self) -> None:
        if is_real(self._world):
            self._sample(1)

    def _after_tick(self) -> None:
        pass

    def _sample(self, ahead: int = 0) -> None:
        found = internals(self._world).entities.table((Position,))
        ids, places = list(found.ids), list(found.read_vectors(0))
        tick, kind, none = ([value] * len(ids) for value in (self._world.tick + ahead, "position", None))
        self._tables["events"].add([tick, kind, ids, places[::2], places[1::2], none, none])

    def _note(self, event: Event) -> None:
        if is_real(self._world):
            details = {one.name: as_data(getattr(event, one.name), str) for one in dataclasses.fields(event)}
            tick, entity, name = (details.pop(name, None) for name in ("tick", "entity", "name"))
            row = tick, type(event).__name__, entity, None, None, name, details or None
            self._tables["events"].add([[value] for value in row])

    def _stop(self, whole: bool) -> None:
        if not whole and self._finish.detach():
            self._abandon()
        super()._stop(whole)


@contextmanager
def trace(world: World, path: FileName) -> Iterator[None]:
    """Write every position and event of the block's ticks to a .csv, .jsonl or .parquet file.

    The file appears when the block ends. If the block raises, an older file is left whole.
    """
    with _Trace(world, events=Event, out=path):
        yield


def _last_crash() -> object:
    return getattr(sys, "last_value", None)


def _finish(tables: list[TableBuffer], whole: bool | None, crash: object) -> None:
    """Unless it is told, it takes a run to be `whole` if no exception has ended the program since `crash`."""
    with ExitStack() as stack:
        for table in tables:
            if table.file is not None:
                stack.callback(table.file.finish, _last_crash() is crash if whole is None else whole)
                stack.callback(table.flush)


def _chosen_fields(world: World, given: Any) -> tuple[type, list[str]]:
    kind, *names = given if isinstance(given, tuple) and given else (given,)
    if not (isinstance(kind, type) and all(isinstance(name, str) for name in names)):
        raise TypeError(f'each of fields is a class, or a tuple such as (Position, "x"), got {given!r:.80}')
    if dataclasses.is_dataclass(kind):
        known = [one.name for one in dataclasses.fields(kind) if not one.name.startswith("_")]
        for name in names:
            if name not in known and not isinstance(getattr(kind, name, None), property):
                raise ValueError(f"{kind.__name__} has no field {name!r}: it has {', '.join(known)}")
    return kind, names or world.columns(kind)


def _functions(option: str, given: Any) -> dict[str, Any]:
    if not (given is None or (isinstance(given, Mapping) and all(map(callable, given.values())))):
        raise TypeError(f"{option} must map names of columns to functions, got {given!r:.80}")
    return dict(given or {})


def _fields_of_events(kinds: tuple[type, ...]) -> list[str]:
    """Those of other subclasses, and those whose names are taken, go into "details"."""
    if not all(issubclass(kind, Event) for kind in kinds):
        raise TypeError(f"events takes Event classes, such as Landed, got {kinds!r}")
    names = dict.fromkeys(one.name for kind in kinds for one in dataclasses.fields(kind))
    return [name for name in names if name not in ("tick", "kind", "entity", "details")]


def series_frame(rows: Iterable[Mapping[str, Any]], name: str) -> Any:
    """Stack the series that each run of a batch returned as `name` into one pandas `DataFrame`.

    Each row also has its run's seed, parameters and single results. Runs that failed have none.
    """
    pandas = need("pandas", "a frame")
    frames, runs = [], list(rows)
    if runs and not any(name in run for run in runs):
        causes = "".join(f"; the first failed with {run['error']}" for run in runs[:1] if run.get("error"))
        raise ValueError(f"no run returned {name!r}{causes}")
    for run in runs:
        series = run.get(name)
        if series is None:
            continue
        if not isinstance(series, list | Mapping):
            raise TypeError(f"{name!r} must be a series: a list, or a dict of lists; got {series!r:.80}")
        frame = pandas.DataFrame({name: series} if isinstance(series, list) else series)
        labels = [key for key, one in run.items() if key != "error" and not isinstance(one, list | dict)]
        for place, key in enumerate(labels):
            frame.insert(place, f"run.{key}" if key in frame else key, run[key])
        frames.append(frame)
    return pandas.concat(frames, ignore_index=True) if frames else pandas.DataFrame()
