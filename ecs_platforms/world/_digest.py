"""A hash of a world's state that is the same in every process and build."""

import dataclasses
import enum
import functools
import hashlib
import numbers
import random
import struct
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from .._engine.simulation import Simulation
from .._engine.state import hidden_state


class Unstorable(TypeError):
    """A value that is not plain data. Callers add the path to it as the error rises."""


def digest(simulation: Simulation, next_id: int, generator: random.Random) -> str:
    space = simulation.space
    grid = space.grid
    _, words, gaussian = generator.getstate()
    hasher = hashlib.blake2b(struct.pack(f"<{len(words)}I", *words), digest_size=16)
    layout = (grid.columns, grid.rows, grid.tile_width, grid.tile_height, grid.first_column, grid.first_row)
    header = (
        space.now,
        space.gravity,
        space.tick_rate,
        next_id,
        gaussian,
        layout,
        grid.content_hash(),
        space.events,
    )
    lines = [canonical(header)]
    for entity in sorted(simulation.bound):
        try:
            parts = sorted(map(_canonical_component, simulation.bound[entity].values()))
        except Unstorable as error:
            raise TypeError(
                f"entity {entity}: {error}, which is not plain data. "
                'Leave such a field out with field(metadata={"state": False})'
            ) from None
        except RecursionError:
            raise TypeError(f"entity {entity}: a component contains itself") from None
        box = space.box_of(entity)
        lines.append(f"{entity}:{''.join(parts)}{'' if box is None else canonical(hidden_state(box))}")
    hasher.update("\n".join(lines).encode("utf-8", "surrogatepass"))
    return hasher.hexdigest()


def _canonical_component(component: Any) -> str:
    """esper takes any object as a component; one that is no dataclass counts by its attributes."""
    kind = type(component)
    if dataclasses.is_dataclass(component):
        return _canonical_fields(component)
    try:
        plain = hasattr(component, "__dict__") and not isinstance(component, enum.Enum | tuple | dict | list)
        return kind.__name__ + canonical(vars(component) if plain else component)
    except Unstorable as error:
        raise Unstorable(f"{kind.__name__} {error}") from None


def canonical(value: Any) -> str:
    """Return text that is equal for equal data: 1, 1.0 and True are one value, and sets have no order."""
    kind = type(value)
    if kind is float:
        return str(int(value)) if value.is_integer() else value.hex()
    if kind is int or kind is bool:
        return str(int(value))
    if value is None:
        return "None"
    if isinstance(value, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    if isinstance(value, str):
        return f"{len(value)}'{value}"
    if isinstance(value, tuple | list):
        return f"[{','.join(map(canonical, value))}]"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _canonical_fields(value)
    if isinstance(value, Mapping):
        return f"{{{','.join(sorted(f'{canonical(k)}:{canonical(v)}' for k, v in value.items()))}}}"
    if isinstance(value, set | frozenset):
        return f"<{','.join(sorted(map(canonical, value)))}>"
    if isinstance(value, bytes | bytearray):
        return f"b{value.hex()}"
    if isinstance(value, PurePath):
        return canonical(value.as_posix())
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return canonical(value.tolist())
    if isinstance(value, numbers.Real):
        return canonical(float(value))
    raise Unstorable(f"holds a {kind.__name__}")


def _canonical_fields(value: Any) -> str:
    kind: Any = type(value)
    parts = []
    for name in state_fields(kind):
        try:
            parts.append(canonical(getattr(value, name)))
        except Unstorable as error:
            raise Unstorable(f"{kind.__name__}.{name} {error}") from None
    return f"{kind.__name__}({','.join(parts)})"


@functools.lru_cache(maxsize=1024)
def state_fields(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind) if field.metadata.get("state", True))
