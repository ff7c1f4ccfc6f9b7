"""Deciding whether a file of results belongs to the batch that is about to run."""

import dataclasses
import hashlib
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import MethodType
from typing import Any

from .._engine.state.freezing import Freezer
from ..world import World
from ..world._world import internals
from ..world.saving.content import decode
from ..world.saving.migrations.digest_text import Text
from ..world.saving.migrations.sweeps import sweep_text
from ..world.saving.names import Directory
from ._fingerprints import fingerprint
from ._tables import Row

# Runs in this process may fill a cache or a list that their function holds. It is the same batch still.
_BEFORE_ITS_RUNS: dict[str, str] = {}


class BatchIdentity:
    def __init__(self, simulate: Callable[..., object], points: list[Row]) -> None:
        self._simulate, self._points = simulate, points
        self._inputs = _hash(points)
        self.key = self._present_key()

    def claim(self, stored: object) -> bool:
        """Tell whether the key in a journal stands for this batch."""
        if stored == _BEFORE_ITS_RUNS.get(self.key, self.key):
            self.key = str(stored)
        return stored == self.key or stored == self._older_key() or stored in self._keys_by_name()

    def note_changes(self) -> None:
        """Remember what the runs have made of their function, so that this process can resume too."""
        if (present := self._present_key()) != self.key:
            _BEFORE_ITS_RUNS[present] = self.key

    def _present_key(self) -> str:
        return fingerprint((self._simulate, self._inputs))

    def _older_key(self) -> str:
        return fingerprint((self._simulate, self._inputs), _as_released)

    def _keys_by_name(self) -> list[str]:
        """Return the key that release 0.1.0 wrote, unless another function could have had the same one."""
        try:
            return [_hash([_by_name(self._simulate), self._points])]
        except (LookupError, RecursionError):
            return []


def _as_released(value: Any) -> Any:
    """Release 0.2.0 knew a world by another digest, and a level's sweep by a save of version 2."""
    if isinstance(value, World):
        with suppress(TypeError, ValueError):
            return [Text(None, True).digest(internals(value).history)]
    trial = isinstance(value, partial) and getattr(value.func, "__module__", "") == f"{__package__}._trials"
    if trial and isinstance(value.args[0], str):
        state = decode(json.loads(value.args[0]), Directory(()), Freezer())
        return partial(value.func, sweep_text(state), *value.args[1:])
    return value


def _hash(data: object) -> str:
    return hashlib.sha256(json.dumps(data, default=lambda array: array.tolist()).encode()).hexdigest()


def _by_name(value: Any) -> Any:
    """Describe a value by names and reprs, or raise `LookupError` if those do not say all of it."""
    if isinstance(value, partial):
        return _by_name([value.func, value.args, value.keywords])
    if isinstance(value, MethodType):
        return _by_name([value.__func__, value.__self__])
    if isinstance(value, dict):  # JSON takes only some keys
        return _by_name(list(value.items()))
    if isinstance(value, list | tuple):
        return list(map(_by_name, value))
    if isinstance(value, set | frozenset):
        return sorted(map(_whole_repr, value))
    if hasattr(value, "__qualname__"):
        return _whole_name(value)
    if hasattr(value, "tolist"):
        return _by_name(value.tolist())
    return value if isinstance(value, str | float | int) else _whole_repr(value)


def _whole_name(value: Any) -> str:
    name = f"{value.__module__}.{value.__qualname__}"
    named: object = sys.modules.get(value.__module__)
    for part in value.__qualname__.split("."):
        named = getattr(named, part, None)
    if getattr(named, "__func__", named) is not value:  # a lambda, a closure or a wrapper
        raise LookupError(name)
    return name


def _whole_repr(value: Any) -> str:
    if isinstance(value, list | tuple):
        members = list(value)
    elif isinstance(value, dict):
        members = list(value.items())
    elif dataclasses.is_dataclass(value) and all(field.repr for field in dataclasses.fields(value)):
        members = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif value is None or isinstance(value, str | bytes | float | int | range | Enum | PurePath):
        members = []
    else:
        raise LookupError(type(value).__name__)
    for member in members:
        _whole_repr(member)
    return repr(value)
