"""Checks on the values that users write, quick enough for every tick. Each error names the entity."""

import dataclasses
from typing import Any, Final, Optional

from mypy_extensions import i64

from ...components import _checks
from ...components._checks import LIMIT
from ...components._numbers import floored
from ...components._types import is_loose
from ...components.motion import AABB, Vector

FLOATS: Final[list[Any]] = [float, Optional[float]]  # noqa: UP045 - mypyc has no `|` of types
_FLOAT_FIELDS: Final[dict[type, list[str]]] = {}


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("ecs_platforms.components.")


def float_fields(kind: Any) -> list[str]:
    """Return the fields that hold only floats in the compiled build."""
    if kind in _FLOAT_FIELDS:
        return _FLOAT_FIELDS[kind]
    if not (is_ours(kind) and hasattr(kind, "__dataclass_fields__")):
        return []
    frozen = vars(kind)["__dataclass_params__"].frozen
    names = _FLOAT_FIELDS[kind] = [
        one.name
        for one in dataclasses.fields(kind)
        if one.type in FLOATS and not (frozen or is_loose(kind, one.name))
    ]
    return names


def make_floats(entity: i64, components: dict[type, Any]) -> None:
    """Do what a compiled float field does, or NumPy's narrower numbers would leak into the state."""
    for kind, component in components.items():
        for name in float_fields(kind):
            value = getattr(component, name)
            if type(value) is not float and value is not None:
                setattr(component, name, _checks.number(named(entity, f"{kind.__name__}.{name}"), value))


def named(entity: i64, field: str) -> str:
    return f"entity {entity}: {field}"


def check_named(entity: i64, component: Any) -> None:
    """Have one of our components check its own fields."""
    try:
        component._check()
    except (ValueError, TypeError) as error:
        raise type(error)(named(entity, str(error))) from None


def check_position(entity: i64, position: Vector) -> None:
    if not (abs(position.x) <= LIMIT and abs(position.y) <= LIMIT):
        _checks.coordinate(named(entity, "Position.x"), position.x)
        _checks.coordinate(named(entity, "Position.y"), position.y)


def _is_whole(value: float) -> bool:
    return value == floored(value)


def check_size(entity: i64, size: AABB) -> None:
    width, height = size.width, size.height
    if not (1.0 <= width <= LIMIT and 1.0 <= height <= LIMIT and _is_whole(width) and _is_whole(height)):
        _checks.whole(named(entity, "AABB.width"), size.width, 1)
        _checks.whole(named(entity, "AABB.height"), size.height, 1)


def check_velocity(entity: i64, velocity: Vector, tick_rate: float) -> None:
    fastest = LIMIT * tick_rate
    if not (abs(velocity.x) <= fastest and abs(velocity.y) <= fastest):
        axis, speed = ("y", velocity.y) if abs(velocity.x) <= fastest else ("x", velocity.x)
        fault = f"Velocity.{axis} must move it at most 2**30 px a tick, got {speed!r}"
        raise ValueError(named(entity, fault))
