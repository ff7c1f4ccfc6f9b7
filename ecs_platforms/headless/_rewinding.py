"""Putting back what users' systems and handlers hold, after ticks that were only a trial."""

import random
import sys
import sysconfig
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from io import IOBase
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from .._engine.core.checks import is_ours
from .._engine.state.forms import form_of
from ..world import World
from ..world._schedule import FunctionSystem
from ..world._world import internals

Undo = Callable[[], object]
GLOBAL_GENERATOR = getattr(random.random, "__self__", None)  # whose use is the very fault to find
LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})


class Irreversible(Exception):
    """A system holds something that cannot be put back, such as a generator."""


class Rewinder:
    """Remembers the counters, logs and the like that systems can reach, to put them back in place."""

    def __init__(self, systems: list[Any], handlers: Sequence[Any] = (), strict: bool = True) -> None:
        """Unless it is `strict`, it passes over what cannot be put back."""
        self._undo: list[Undo] = []
        self._strict = strict
        roots = [system.function if isinstance(system, FunctionSystem) else system for system in systems]
        roots += handlers
        roots += [root.func for root in roots if isinstance(root, partial)]
        self._packages = {_package(root) for root in roots} - {"ecs_platforms", "functools", "builtins"}
        self._queue: list[Any] = [*roots, *(system.process for system in systems)]
        seen = set()
        for value in self._queue:  # grows as it goes
            if id(value) not in seen and not isinstance(value, World | int | float | str):
                seen.add(id(value))
                self._keep(value)

    @classmethod
    def of(cls, world: World) -> "Rewinder":
        """Return one for a world's handlers as well as its systems."""
        parts = internals(world)
        return cls(parts.schedule.users_systems(), [one.call for one in parts.events.handlers], strict=False)

    def functions(self) -> list[FunctionType]:
        """Return the users' functions that it came across."""
        found = {id(one): one for one in self._queue if isinstance(one, FunctionType)}
        return [function for function in found.values() if self._is_users(function)]

    def rewind(self) -> None:
        for undo in self._undo:
            undo()

    def _keep(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            self._keep_function(value)
        elif isinstance(value, MethodType | staticmethod | classmethod):
            self._queue += [value.__func__, getattr(value, "__self__", None)]
        elif isinstance(value, BuiltinMethodType):  # such as a list's `append`
            self._queue.append(value.__self__)
        elif isinstance(value, partial):
            self._queue += [value.func, value.args, *value.keywords.values()]
        elif isinstance(value, CellType):
            with suppress(ValueError):  # not assigned yet
                self._undo.append(partial(setattr, value, "cell_contents", value.cell_contents))
                self._queue.append(value.cell_contents)
        elif isinstance(value, type | ModuleType):
            if self._is_users(value):
                self._keep_names(
                    value, [name for name in vars(value) if not name.startswith("__") or name == "__call__"]
                )
                self._queue += getattr(value, "__bases__", ())
        elif isinstance(value, Iterator) and not isinstance(value, IOBase):
            if self._strict:
                raise Irreversible
        else:
            self._keep_contents(value)
            self._keep_attributes(value)

    def _keep_function(self, function: FunctionType) -> None:
        self._queue += [*(function.__closure__ or ()), function.__defaults__]
        if self._is_users(function):
            space, codes = function.__globals__, [function.__code__]
            for code in codes:  # grows as it goes
                codes += [one for one in code.co_consts if isinstance(one, CodeType)]
                named = {name: space[name] for name in code.co_names if name in space}
                self._undo.append(partial(space.update, named))
                self._queue += named.values()

    def _keep_names(self, owner: Any, names: list[str]) -> None:
        """Of a class or a module. One that may not be written, as an enumeration's, has not changed."""
        values = {name: vars(owner)[name] for name in names}
        self._queue += values.values()
        self._undo.append(partial(_reset, owner, values))

    def _keep_contents(self, value: Any) -> None:
        library = type(value).__module__.partition(".")[0]
        if isinstance(value, dict):
            self._undo += [value.clear, partial(_refill, value, list(value.items()))]
            self._queue += value.values()
        elif isinstance(value, set):
            self._undo.append(partial(_refill_set, value, list(value)))
            self._queue += value
        elif isinstance(value, list | deque):
            self._undo += [value.clear, partial(value.extend, list(value))]
            self._queue += value
        elif isinstance(value, tuple | frozenset):
            self._queue += value
        elif isinstance(value, bytearray | array):
            self._undo.append(partial(value.__setitem__, slice(None), value[:]))
        elif library == "pygame" and hasattr(value, "__setitem__") and hasattr(value, "update"):
            self._undo.append(partial(value.update, tuple(value)))  # a vector, a rectangle or a color
        elif library == "numpy":
            self._keep_numpy(value)
        elif type(value) is random.Random and value is not GLOBAL_GENERATOR:
            self._undo.append(partial(value.setstate, value.getstate()))

    def _keep_numpy(self, value: Any) -> None:
        if hasattr(value, "bit_generator"):
            self._undo.append(partial(setattr, value.bit_generator, "state", value.bit_generator.state))
        elif hasattr(value, "get_state"):
            self._undo.append(partial(value.set_state, value.get_state()))
        elif hasattr(value, "__setitem__") and value.flags.writeable:
            self._undo.append(partial(value.__setitem__, ..., value.copy()))
            self._queue += value.flat if value.dtype.hasobject else ()

    def _keep_attributes(self, value: Any) -> None:
        kind = type(value)
        if kind is SimpleNamespace or self._is_users(kind) or kind.__module__ == "queue":
            self._queue += [kind, getattr(value, "__dict__", None)]
            names = [*form_of(kind).slots, *form_of(kind).known] if hasattr(kind, "__slots__") else []
        else:
            names = form_of(kind).fields if is_ours(kind) and not form_of(kind).immutable else []
        for name in names:
            if hasattr(value, name):
                setter = setattr if is_ours(kind) else object.__setattr__
                self._undo.append(partial(setter, value, name, getattr(value, name)))
                self._queue.append(getattr(value, name))

    def _is_users(self, thing: Any) -> bool:
        """What belongs to a library, such as a logger or a file, is not ours to rewind."""
        module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
        if module.startswith("ecs_platforms."):
            return module.startswith("ecs_platforms.demos")
        return module.partition(".")[0] in self._packages or is_loose(module)


def _package(thing: Any) -> str:
    return str(getattr(thing, "__module__", "")).partition(".")[0]


@cache
def is_loose(module: str) -> bool:
    """Whether a module is a file of the user's project, rather than something installed."""
    file = getattr(sys.modules.get(module), "__file__", None)
    return file is not None and not file.startswith(LIBRARIES) and module != "ecs_platforms"


def _refill(mapping: dict[Any, Any], items: list[tuple[Any, Any]]) -> None:
    for key, item in items:  # `update` would add to a Counter
        mapping[key] = item


def _refill_set(members: set[Any], items: list[Any]) -> None:
    if list(members) != items:  # filling it anew could change its order
        members.clear()
        members.update(items)


def _reset(owner: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if vars(owner).get(name) is not value:
            setattr(owner, name, value)
