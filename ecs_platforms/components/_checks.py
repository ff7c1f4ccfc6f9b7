"""Checks on users' values. Each error names the field and the value."""

import operator
from collections.abc import Callable
from typing import Any, Final

LIMIT: Final = 1073741824.0  # 2**30: sums and products of two coordinates stay inside an i64
SMALL: Final = 1 << 60


def number(field: str, value: Any) -> float:
    if type(value) is float:
        return value
    if not hasattr(value, "__float__"):
        raise TypeError(f"{field} must be a number, got {value!r}")
    return float(value)


def coordinate(field: str, value: Any) -> float:
    result = number(field, value)
    if not -LIMIT <= result <= LIMIT:
        raise ValueError(f"{field} must be a number within ±2**30, got {value!r}")
    return result


def finite(field: str, value: Any) -> float:
    result = number(field, value)
    if result - result != 0.0:
        raise ValueError(f"{field} must be finite, got {value!r}")
    return result


def positive(field: str, value: Any) -> float:
    result = finite(field, value)
    if result <= 0.0:
        raise ValueError(f"{field} must be positive, got {value!r}")
    return result


def not_negative(field: str, value: Any) -> float:
    result = finite(field, value)
    if result < 0.0:
        raise ValueError(f"{field} must not be negative, got {value!r}")
    return result


def length(field: str, value: Any) -> float:
    """More than zero, and no more than a coordinate."""
    return coordinate(field, positive(field, value))


def amount(field: str, value: Any) -> float:
    """Zero or more, and no more than a coordinate."""
    return coordinate(field, not_negative(field, value))


def within(field: str, value: Any, least: float, most: float) -> float:
    result = number(field, value)
    if not least <= result <= most:
        raise ValueError(f"{field} must be from {least:g} to {most:g}, got {value!r}")
    return result


def share(field: str, value: Any) -> float:
    return within(field, value, 0.0, 1.0)


def speed_limit(field: str, value: Any) -> float:
    """Zero or more, where infinity means no limit."""
    result = number(field, value)
    if not result >= 0.0:
        raise ValueError(f"{field} must be zero or more, got {value!r}")
    return result


def whole(field: str, value: Any, least: int) -> int:
    result = coordinate(field, value)
    if result < least or result != float(int(result)):
        raise ValueError(f"{field} must be a whole number of at least {least}, got {value!r}")
    return int(result)


def is_flag(value: Any) -> bool:
    """Whether this is Python's or NumPy's True or False."""
    return type(value) is not int and type(value).__name__ in ("bool", "bool_")


def not_a_flag(field: str, entity: Any) -> None:
    """True equals 1, so a flag that is mistaken for an id would name the first entity."""
    if is_flag(entity):
        raise TypeError(f"{field} must be an entity's id, got {entity!r}")


def entity_id(field: str, value: Any, least: int = 1) -> int:
    not_a_flag(field, value)
    return whole(field, value, least)


def bits(field: str, value: Any) -> int:
    """A set of up to 64 collision layers, as a signed 64-bit number."""
    if type(value) is int and -SMALL <= value <= SMALL:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not hasattr(value, "__index__") or not -(1 << 63) <= operator.index(value) < 1 << 64:
        raise ValueError(f"{field} must be an integer of at most 64 bits, got {value!r}")
    result: int = operator.index(value)
    return result - (1 << 64) if result >= 1 << 63 else result


def member(field: str, value: Any, kind: Any) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{field} must be one of {', '.join([str(one) for one in kind])}, got {value!r}")


def one_of(field: str, value: Any, names: Any) -> None:
    if not isinstance(value, str) or value not in names:
        raise ValueError(f"{field} must be one of {', '.join([repr(one) for one in names])}, got {value!r}")


def point(field: str, value: Any) -> tuple[float, float]:
    x, y = pair(field, value)
    return coordinate(field, x), coordinate(field, y)


def instance(field: str, value: Any, kind: Any) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{field} must be a {kind.__name__}, got {value!r:.80}")


def pair(field: str, value: Any) -> tuple[Any, Any]:
    sized = type(value) is tuple or (not isinstance(value, str) and hasattr(value, "__len__"))
    if not sized or len(value) != 2 or not (type(value) is tuple or hasattr(value, "__getitem__")):
        raise ValueError(f"{field} must be a pair of numbers, got {value!r}")
    return value[0], value[1]


def cell(field: str, value: Any) -> tuple[int, int]:
    column, row = pair(field, value)
    if coordinate(field, column) % 1.0 or coordinate(field, row) % 1.0:
        raise ValueError(f"{field} must be a whole (column, row), got {value!r}")
    return int(column), int(row)


def each(check: Callable[[str, Any], object], owner: Any, *names: str) -> None:
    """Apply one check to several fields of a component."""
    for name in names:
        check(f"{type(owner).__name__}.{name}", getattr(owner, name))


def sound(owner: Any, name: str, holds: bool) -> None:
    """Refuse a private field's value, which only a file could have got wrong."""
    if not holds:
        raise ValueError(f"{type(owner).__name__}.{name} cannot be {getattr(owner, name)!r:.80}")
