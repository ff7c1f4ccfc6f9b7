"""Saves as files."""

import gc
import os
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..._documents import SaveError, read_document, write_document
from ..._engine.state.checking import check_state
from ..._engine.state.freezing import Freezer
from ..._engine.state.world_state import State
from .._schedule import CATALOG
from .classes import ClassMismatch, ClassRegistry
from .content import Content, decode, encode
from .migrations.saves import as_first_written, migrated_save

VERSION = 3
_CORRUPT = (
    *(ArithmeticError, AttributeError, LookupError, MemoryError, RecursionError),
    *(SyntaxError, TypeError, ValueError, struct.error),
)


def write_save(path: str | os.PathLike[str], state: State) -> None:
    write_document(path, "save", VERSION, content_of(state))


def read_save(path: str | os.PathLike[str], classes: Iterable[type], freezer: Freezer) -> State:
    registry = ClassRegistry(classes)
    version, content = read_document(path, "save", VERSION, partial(as_first_written, registry))
    with refusing(path):
        return state_from(content, version, registry, freezer)


def content_of(state: State, common: dict[int, int] | None = None) -> Content:
    """The world must still be in this state."""
    check_state(state, CATALOG)  # what a load would refuse must not replace a good file
    return encode(state, None, common)


def state_from(
    content: Any,
    version: int,
    registry: ClassRegistry,
    freezer: Freezer,
    common: dict[int, Any] | None = None,
) -> State:
    if not 1 <= version <= VERSION:
        raise ClassMismatch("it is newer than this release reads; upgrade ecs-platforms")
    content = content if version == VERSION else migrated_save(content, registry)
    state = decode(content, registry, freezer, common)
    check_state(state, CATALOG)
    return state


@contextmanager
def refusing(source: str | os.PathLike[str]) -> Iterator[None]:
    """Turn whatever a bad file causes into a `SaveError` that names it."""
    try:
        yield
    except ClassMismatch as error:
        raise SaveError(f"{source}: {error}") from None
    except _CORRUPT as error:
        raise SaveError(f"{source}: corrupt: {type(error).__name__}: {error!s:.200}") from None


@contextmanager
def without_collecting() -> Iterator[None]:
    """For a job that makes many objects and no garbage. Looking for some would take half its time."""
    was_on = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_on:
            gc.enable()
