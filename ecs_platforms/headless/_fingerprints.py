"""A hash of a function and of all that it is bound to, which is the same in every process.

A pickle would not do: it holds a function by name alone, and a set in the order of one process.
"""

import copyreg
import dis
import hashlib
import os
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from itertools import chain, islice
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any

from ..world import World

_PACKAGE = __name__.partition(".")[0]
_GLANCE = 256  # parts of a set's member that decide its place in the order
_DEEPEST_GLANCE = 2  # sets within sets, which may hold each other
_METHODS = (FunctionType, staticmethod, classmethod, property, cached_property)


def fingerprint(value: object, stand_in: Callable[[Any], Any] = lambda value: value) -> str:
    """`stand_in` may put something else in the place of each object."""
    hasher = hashlib.sha256()
    for word in _words(value, stand_in):
        hasher.update(b"%d:%b" % (len(word), word))
    return hasher.hexdigest()


def _words(root: object, stand_in: Callable[[Any], Any], glances: int = 0) -> Iterator[bytes]:
    """Walk without recursion, as a user's data may be deep, and may loop.

    `glances` counts the sets that are being put in order around this walk.
    """
    waiting: list[Any] = [root]
    seen: dict[int, tuple[int, object]] = {}  # holds each value, so that its id is not used again
    while waiting:
        value = waiting.pop()
        kind = type(value)
        if value is None or kind in (bool, float, complex, str, bytes):
            yield ascii(value).encode()
        elif kind is int:
            yield hex(value).encode()  # decimal has a limit on digits
        elif id(value) in seen:
            yield b"again %d" % seen[id(value)][0]
        else:
            if kind not in (tuple, frozenset):  # whether equal ones are one object is chance
                seen[id(value)] = len(seen), value
            if isinstance(value, set | frozenset):
                parts = _set_parts(value, stand_in, glances)
            elif glances and isinstance(value, type):  # its code would fill the whole glance
                parts = [value.__qualname__]
            else:
                parts = _parts(stand_in(value))
            yield f"{kind.__qualname__} of {len(parts)}".encode()
            waiting += reversed(parts)


def _set_parts(members: set[Any] | frozenset[Any], stand_in: Callable[[Any], Any], glances: int) -> list[Any]:
    if glances == _DEEPEST_GLANCE:
        return [len(members)]
    ordered = sorted(members, key=lambda member: list(islice(_words(member, stand_in, glances + 1), _GLANCE)))
    return [*ordered, getattr(members, "__dict__", None)]


def _parts(value: Any) -> list[Any]:
    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return list(chain.from_iterable(value.items()))
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, CodeType):
        return _code_parts(value)
    if isinstance(value, type):
        return _class_parts(value)
    if isinstance(value, ModuleType):
        return [value.__name__]
    if isinstance(value, MethodType | BuiltinFunctionType) and _is_module_function(value):
        return [type(value.__self__), value.__name__]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, World):  # its insides hold caches, and a name that depends on earlier worlds
        with suppress(TypeError, ValueError):
            return [value.digest()]
    return _object_parts(value)


def _function_parts(function: FunctionType) -> list[Any]:
    name = [function.__module__, function.__qualname__]
    own = is_users(function.__globals__)
    if not (own or function.__closure__ or "<" in function.__qualname__):
        return name
    code, cells = function.__code__, {}
    for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            cells[variable] = cell.cell_contents
    parts = [*name, code, function.__defaults__, function.__kwdefaults__, cells, vars(function)]
    return [*parts, _globals_read(function, list(cells.values()))] if own else parts


def _globals_read(function: FunctionType, cells: list[Any]) -> list[tuple[str, Any]]:
    """Return the globals that a function names, and what it may take from the user's other modules."""
    steps = list(_instructions(function.__code__))
    names = dict.fromkeys(step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    attributes = dict.fromkeys(step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD"))
    found = [(name, function.__globals__[name]) for name in names if name in function.__globals__]
    modules = set()
    for value in chain(cells, (value for _, value in found)):  # `found` grows, for packages
        if isinstance(value, ModuleType) and value not in modules and is_users(vars(value)):
            modules.add(value)
            found += [(name, vars(value)[name]) for name in attributes if name in vars(value)]
    return [(name, type(value) if _is_tool(value) else value) for name, value in found]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _code_parts(code: CodeType) -> list[Any]:
    """Leave out the file and the lines, so that moving code or commenting on it changes nothing."""
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames
    return [code.co_code, code.co_consts, code.co_names, code.co_exceptiontable, code.co_flags, arguments]


def _class_parts(kind: type) -> list[Any]:
    name = [kind.__module__, kind.__qualname__]
    if not _is_users_class(kind):
        return name
    members = {
        key: member
        for key, member in vars(kind).items()
        if isinstance(member, _METHODS) or not (key.startswith("_") and key.endswith(("_", "_abc_impl")))
    }
    return [*name, kind.__bases__, members]


def _object_parts(value: Any) -> list[Any]:
    """Ask an object for its state as pickle does, since a repr may leave some out."""
    kind = type(value)
    try:
        reducer = copyreg.dispatch_table.get(kind)
        reduced: Any = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # a lock, a file, or whatever a user's class refuses with
        return [kind, re.sub(r" at 0x\w+", "", repr(value)), getattr(value, "__dict__", None)]
    if isinstance(reduced, str):  # a name in its module, such as that of a cached function
        return [kind, getattr(value, "__module__", None), reduced, getattr(value, "__wrapped__", None)]
    return [kind, *reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def _is_module_function(method: Any) -> bool:
    """`random.choice` and its like are methods of a hidden object, whose state differs in each process."""
    module = sys.modules.get(type(method.__self__).__module__)
    return not _is_users_class(type(method.__self__)) and getattr(module, method.__name__, None) is method


def _is_tool(value: Any) -> bool:
    """Tell a library's log, connection or random generator from data: it is equal only to itself."""
    kind = type(value)
    if value is None or callable(value) or isinstance(value, ModuleType | Enum) or _is_users_class(kind):
        return False
    compares = any("__eq__" in vars(base) for base in kind.__mro__[:-1])
    return not compares and kind.__module__.partition(".")[0] != _PACKAGE


def _is_users_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return module is None or is_users(vars(module))


def is_users(namespace: dict[str, Any]) -> bool:
    """Tell whether a module is the user's own, rather than Python's, an installed one or ours."""
    package, file = str(namespace.get("__name__")).partition(".")[0], namespace.get("__file__")
    if package == _PACKAGE:
        return False
    if not isinstance(file, str):
        return package not in sys.stdlib_module_names  # a notebook has no file either
    return not file.startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    return tuple(folder + os.sep for folder in (*folders, site.getusersitepackages()))
