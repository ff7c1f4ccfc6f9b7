"""Repeatable: running a tick's systems on trial, and undoing that."""

import random
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from ..components.rigid import Rigid
from ..systems import TICK
from ..world import World
from ..world._digest import _canonical_component


def rehearse(world: World, run_systems: Callable[[], None]) -> tuple[str, dict[int, list[str]]] | None:
    """Return how the coming tick's systems leave the world, or None where a snapshot would alter the run."""
    if world.query(Rigid):
        return None
    snapshot, handlers = world.snapshot(), world._handlers
    undo = _keep([one for one in world._context.processors if not isinstance(one, TICK)])
    for box in world._space.bodies.items:
        box.stale = True  # what is cached must make no difference
    try:
        run_systems()
        return None if world._closed else (world.digest(), describe(world))
    finally:
        if not world._closed:
            for one in undo:
                one()
            world._handlers = handlers
            world.restore(snapshot)


def describe(world: World) -> dict[int, list[str]]:
    return {
        e: sorted(map(_canonical_component, one.values())) for e, one in world._simulation.entities.items()
    }


def _keep(systems: list[Any]) -> list[Callable[[], object]]:
    """Return calls that put back, in place, what users' systems hold: their counters, logs and the like."""
    undo: list[Callable[[], object]] = []
    queue, seen = [*systems, *(system.process for system in systems)], set()
    for value in queue:  # grows as it goes
        if id(value) in seen or isinstance(value, World | type | ModuleType | int | float | str):
            continue
        seen.add(id(value))
        if isinstance(value, dict | set):
            undo += [
                value.clear,
                partial(value.update, dict(value) if isinstance(value, dict) else set(value)),
            ]
            queue += value.values() if isinstance(value, dict) else ()
        elif isinstance(value, list | deque):
            undo += [value.clear, partial(value.extend, list(value))]
            queue += value
        elif isinstance(value, tuple):
            queue += value
        elif type(value) is random.Random:
            if value is not getattr(random.random, "__self__", None):
                undo.append(partial(value.setstate, value.getstate()))
        elif isinstance(value, MethodType):
            queue += [value.__func__, value.__self__]
        elif isinstance(value, FunctionType):
            queue += value.__closure__ or ()
            named = [value.__globals__.get(name) for name in value.__code__.co_names]
            queue += [one for one in named if isinstance(one, list | dict | set | deque)]
        elif isinstance(value, CellType):
            with suppress(ValueError):  # not assigned yet
                undo.append(partial(setattr, value, "cell_contents", value.cell_contents))
                queue.append(value.cell_contents)
        elif type(value).__module__.partition(".")[0] in _own_packages(systems):
            queue.append(getattr(value, "__dict__", None))
            for name in getattr(value, "__slots__", ()):
                if hasattr(value, name) and not name.startswith("__"):
                    undo.append(partial(object.__setattr__, value, name, getattr(value, name)))
                    queue.append(getattr(value, name))
    return undo


def _own_packages(systems: list[Any]) -> set[str]:
    """Objects of other packages, such as loggers and files, are not ours to rewind."""
    return {type(system).__module__.partition(".")[0] for system in systems}
