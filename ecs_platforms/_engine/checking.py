"""Checks on the values that users write, quick enough for every tick. Each error names the entity."""

from typing import Any

from mypy_extensions import i64

from ..components import _checks
from ..components._checks import LIMIT
from ..components.motion import AABB, Position, Velocity
from .copying import float_fields


def make_floats(entity: i64, components: dict[type, Any]) -> None:
    """Do what a compiled float field does, or NumPy's narrower numbers would leak into the state."""
    for kind, component in components.items():
        for name in float_fields(kind):
            value = getattr(component, name)
            if type(value) is not float and value is not None:
                setattr(component, name, _checks.number(named(entity, f"{kind.__name__}.{name}"), value))


def named(entity: i64, field: str) -> str:
    return f"entity {entity}: {field}"


def check_position(entity: i64, position: Position) -> None:
    if not (abs(position.x) <= LIMIT and abs(position.y) <= LIMIT):
        _checks.coordinate(named(entity, "Position.x"), position.x)
        _checks.coordinate(named(entity, "Position.y"), position.y)


def check_size(entity: i64, size: AABB) -> None:
    width, height = size.width, size.height
    if not (1.0 <= width <= LIMIT and 1.0 <= height <= LIMIT and width % 1.0 == 0.0 and height % 1.0 == 0.0):
        _checks.whole(named(entity, "AABB.width"), size.width, 1)
        _checks.whole(named(entity, "AABB.height"), size.height, 1)


def check_velocity(entity: i64, velocity: Velocity, tick_rate: float) -> None:
    fastest = LIMIT * tick_rate
    if not abs(velocity.x) <= fastest:
        raise ValueError(
            f"{named(entity, 'Velocity.x')} must move it at most 2**30 px a tick, got {velocity.x!r}"
        )
    if not abs(velocity.y) <= fastest:
        raise ValueError(
            f"{named(entity, 'Velocity.y')} must move it at most 2**30 px a tick, got {velocity.y!r}"
        )
