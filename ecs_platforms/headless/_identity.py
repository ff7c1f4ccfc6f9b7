"""What a batch is known by: a hash of its function's source, and of the values that it was made with.

A pickle would not do: it holds a function by name alone, and a set in the order of one process.
"""

import ast
import copyreg
import hashlib
import inspect
import re
import symtable
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from tokenize import TokenError
from types import BuiltinFunctionType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from ..world import World

_PACKAGE = __name__.partition(".")[0]
_GENERATORS = "random.", "numpy.random."  # their state differs at each start, until a run seeds them
_SORT_KEY = 256  # tokens of a set's member that decide its place in the order
_DEEPEST_SORT = 2  # sets within sets, which may hold each other


class Identity:
    """Another `key` is another batch. Other `files` may be one, and they are None if nobody can tell."""

    def __init__(self, value: object) -> None:
        self._trees: dict[str, ast.Module] = {}  # of the user's modules, by name
        self._sources: dict[object, list[str]] = {}
        self._globals: dict[str, object] = {}  # the values that those sources name, as they are now
        self._unsure = False
        hashes = {"": _hash(self._tokens(value, 0))}
        while names := sorted(self._globals.keys() - hashes.keys()):  # a function among them names more
            hashes |= {name: _hash(self._tokens(self._globals[name], 0)) for name in names}
        self.key = _hash(chain.from_iterable(sorted(hashes.items())))
        self.files = None if self._unsure else _hash(sorted(map(ast.unparse, self._trees.values())))

    def _tokens(self, root: object, sorts: int) -> Iterator[str]:
        """Walk without recursion, as data may be deep, and may loop. `sorts` counts the sets being sorted."""
        waiting: list[Any] = [root]
        seen: dict[int, tuple[int, object]] = {}  # holds each value, so that its id is not used again
        while waiting:
            value = waiting.pop()
            kind = type(value)
            if value is None or kind in (bool, int, float, complex, str, bytes):
                yield hex(value) if kind is int else ascii(value)  # decimal has a limit on digits
            elif id(value) in seen:
                yield f"again {seen[id(value)][0]}"
            else:
                if kind not in (tuple, frozenset):  # whether equal ones are one object is chance
                    seen[id(value)] = len(seen), value
                parts = self._parts(value, sorts)
                yield f"{kind.__qualname__} of {len(parts)}"
                waiting += reversed(parts)

    def _parts(self, value: Any, sorts: int) -> list[Any]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(chain.from_iterable(value.items()))
        if isinstance(value, set | frozenset):
            if sorts == _DEEPEST_SORT:
                return [len(value)]
            members = sorted(value, key=lambda one: list(islice(self._tokens(one, sorts + 1), _SORT_KEY)))
            return [*members, getattr(value, "__dict__", None)]
        if isinstance(value, FunctionType):
            held = value.__defaults__, value.__kwdefaults__, _closure_of(value), vars(value)
            return [value.__module__, value.__qualname__, self._source(value), *held]
        if isinstance(value, type):
            if sorts or not _is_users(value.__module__):  # its members would fill the whole sort key
                return [value.__module__, value.__qualname__]
            return [value.__qualname__, self._source(value), value.__bases__, _members_of(value)]
        if isinstance(value, World):  # its insides hold caches, and a name that depends on earlier worlds
            with suppress(TypeError, ValueError):
                return [value.digest()]
        return _state_of(value)

    def _source(self, code: FunctionType | type) -> list[str]:
        """Return the text of a user's function or class, and of what it names at the top of its file."""
        if code not in self._sources and _is_users(code.__module__):
            texts = self._sources[code] = [self._text(code)]
            statements = list(self._tree(code.__module__).body)
            for text in texts:  # which grows
                names = _globals_in(text)
                self._note_globals(code.__module__, names, set(re.findall(r"\.(\w+)", text)))
                named = [one for one in statements if names & _names_bound(one)]
                statements = [one for one in statements if one not in named]
                texts += map(ast.unparse, named)
        return self._sources.get(code, [])

    def _note_globals(self, module: str, names: set[str], attributes: set[str]) -> None:
        scope = getattr(sys.modules.get(module), "__dict__", {})
        for name in names & scope.keys():
            value = scope[name]
            if isinstance(value, ModuleType):
                if _file_of(value.__name__) and _is_users(value.__name__):  # as in `config.speed`
                    self._tree(value.__name__)
                    self._note_globals(value.__name__, attributes, attributes - {name})
            elif not f"{type(value).__module__}.".startswith(_GENERATORS):
                self._globals[f"{module}.{name}"] = value

    def _text(self, code: FunctionType | type) -> str:
        try:
            text = inspect.getsource(code)
        except (OSError, TypeError, SyntaxError, TokenError):  # its file may be in the middle of an edit
            self._unsure |= isinstance(code, FunctionType)  # a class may come from a call in its file
            return ""
        with suppress(SyntaxError):  # a lambda comes with the rest of its line
            text = ast.unparse(ast.parse(textwrap.dedent(text)))  # which drops comments and layout
        self._unsure |= code.__name__ == "<lambda>" and len(re.findall(r"\blambda[ :*]", text)) > 1
        return text

    def _tree(self, name: str) -> ast.Module:
        if name not in self._trees:
            try:
                self._trees[name] = ast.parse(Path(_file_of(name)).read_bytes())
            except (OSError, SyntaxError, ValueError):  # a notebook, a prompt or a frozen program
                self._trees[name], self._unsure = ast.Module([], []), True
        return self._trees[name]


def _hash(tokens: Iterable[str]) -> str:
    hasher = hashlib.sha256()
    for token in tokens:
        hasher.update(f"{len(token)}:{token}".encode(errors="surrogatepass"))
    return hasher.hexdigest()


def _file_of(module: str) -> str:
    return getattr(sys.modules.get(module), "__file__", None) or ""


def _is_users(module: str) -> bool:
    """Tell whether a module is the user's own, rather than Python's, an installed one or ours."""
    installed = {"site-packages", "dist-packages"} & set(Path(_file_of(module)).parts)
    package = str(module).partition(".")[0]
    return not (installed or package == _PACKAGE or package in sys.stdlib_module_names)


def _names_bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return {one.id for target in targets for one in ast.walk(target) if isinstance(one, ast.Name)}
    return set()


def _globals_in(text: str) -> set[str]:
    try:
        tables = [symtable.symtable(text, "", "exec")]
    except SyntaxError:  # it is part of a line, so any word may be one
        return set(re.findall(r"(?<![.\w])\w+", text))
    for table in tables:  # which grows
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced()}


def _closure_of(function: FunctionType) -> dict[int, object]:
    values = {}
    for place, cell in enumerate(function.__closure__ or ()):
        with suppress(ValueError):  # it has no value yet
            values[place] = cell.cell_contents
    return values


def _members_of(kind: type) -> dict[str, object]:
    """Leave out what Python, `enum` and `abc` keep in a class."""
    return {
        name: member
        for name, member in vars(kind).items()
        if name == "__call__" or not (name.startswith("_") and name.endswith(("_", "_abc_impl")))
    }


def _state_of(value: Any) -> list[Any]:
    """Ask an object for its state as pickle does, since a repr may leave some out."""
    kind = type(value)
    if isinstance(value, ModuleType):
        return [value.__name__]
    if isinstance(value, MethodType | BuiltinFunctionType):
        # `random.choice` and its like are methods of a hidden object, whose state differs in each process.
        module, name = type(value.__self__).__module__, value.__name__
        if not _is_users(module) and getattr(sys.modules.get(module), name, None) is value:
            return [module, name]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    try:
        reducer = copyreg.dispatch_table.get(kind)
        reduced: Any = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # a lock, a file, or whatever a user's class refuses with
        return [kind, re.sub(r" at 0x\w+", "", repr(value)), getattr(value, "__dict__", None)]
    if isinstance(reduced, str):  # a name in its module, such as that of a cached function
        return [kind, getattr(value, "__module__", None), reduced, getattr(value, "__wrapped__", None)]
    return [kind, *reduced[:3], *(list(items or ()) for items in reduced[3:5])]
