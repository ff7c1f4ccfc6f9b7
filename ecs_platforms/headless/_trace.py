"""Positions and events, streamed to a file."""

import dataclasses
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._files import open_atomically
from ..components.events import Event
from ..components.motion import Position
from ..world import World
from ..world._world import internals
from ._onlookers import is_real
from ._tables import TableFormat, as_data

COLUMNS = ("tick", "kind", "entity", "x", "y", "name", "details")


@contextmanager
def each_tick(world: World, watch: Callable[[int], None]) -> Iterator[None]:
    """Call `watch(tick)` now and at the end of every tick in the block, whoever does the stepping."""

    def watcher() -> None:
        if is_real(world):
            watch(world.tick + 1)

    watch(world.tick)
    world.add_system(watcher)
    try:
        yield
    finally:
        if not internals(world).entities.closed:
            world.remove_system(watcher)


@contextmanager
def trace(world: World, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write every position and event of the block's ticks to a .csv or .jsonl file.

    The file appears when the block ends. If the block raises, an older file is left whole.
    """
    table = TableFormat(path)
    with open_atomically(path) as file:

        def write_positions(tick: int) -> None:
            found = internals(world).arrays.table((Position,))
            ids, places = list(found.ids), list(found.read_vectors(0))
            same = [[value] * len(ids) for value in (tick, "position", None)]
            file.write(table.lines(COLUMNS, [*same[:2], ids, places[::2], places[1::2], same[2], same[2]]))

        def write_event(event: Event) -> None:
            if not is_real(world):
                return
            details = {one.name: as_data(getattr(event, one.name), str) for one in dataclasses.fields(event)}
            row = {name: details.pop(name, None) for name in ("tick", "entity", "name")}
            file.write(table.line(COLUMNS, {**row, "kind": type(event).__name__, "details": details or None}))

        file.write(table.header(COLUMNS))
        world.on(Event, write_event)
        try:
            with each_tick(world, write_positions):
                yield
        finally:
            world.off(Event, write_event)
