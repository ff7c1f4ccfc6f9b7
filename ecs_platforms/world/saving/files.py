"""Saves as files, of this version and of the earlier ones."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..._documents import SaveError, read_document, write_document
from ..._engine.collision.box_states import HIDDEN
from ..._engine.state.world_state import State
from .checking import check_state
from .content import decode, encode
from .decoding import Decoder
from .encoding import Encoder
from .names import Directory, Unfit

VERSION = 2
# The order in which version 1 wrote keys, in saves and in recordings.
FIRST_ORDER = (
    *("level", "options", "player", "start", "ticks", "tick", "tick_rate", "gravity", "next_id", "random"),
    *("words", "gaussian", "tiles", "size", "tile_size", "origin", "palette", "runs", "entities", "id"),
    *("components", "box", "events", "is", "class", "value", "maxlen", *HIDDEN),
)


def write_save(path: str | os.PathLike[str], state: State) -> None:
    write_document(path, "save", VERSION, content_of(state))


def read_save(path: str | os.PathLike[str], classes: Iterable[type]) -> State:
    decoder = Decoder(classes)
    version, content = read_document(path, "save", VERSION, partial(as_first_written, decoder.directory))
    with refusing(path):
        return state_from(migrated(content, version), decoder)


def content_of(state: State) -> dict[str, Any]:
    check_state(state)  # what a load would refuse must not replace a good file
    return encode(state, Encoder())


def state_from(content: Any, decoder: Decoder) -> State:
    state = decode(content, decoder)
    check_state(state)
    return state


def migrated(content: Any, version: int) -> Any:
    """Return the content of a save of any version as this one has it.

    Version 1's enumerations stay as they are: only their classes can turn their values into names.
    """
    return {**content, "shared": []} if version == 1 else content


@contextmanager
def refusing(source: str | os.PathLike[str]) -> Iterator[None]:
    """Turn whatever a bad file causes into a `SaveError` that names it."""
    try:
        yield
    except Unfit as error:
        raise SaveError(f"{source}: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise SaveError(f"{source}: corrupt: {type(error).__name__}: {error!s:.200}") from None


def as_first_written(directory: Directory, data: Any, order: Iterable[str] = FIRST_ORDER) -> Any:
    """Undo a tool's sorting of the keys of version 1."""
    if isinstance(data, list):
        return [as_first_written(directory, item) for item in data]
    if not isinstance(data, dict):
        return data
    is_object = order is FIRST_ORDER and data.get("is") == "object"
    inner = {"value": directory.fields(data["class"])} if is_object else {}
    keys = {**dict.fromkeys(key for key in order if key in data), **data}
    return {key: as_first_written(directory, data[key], inner.get(key, FIRST_ORDER)) for key in keys}
