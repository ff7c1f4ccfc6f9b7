"""Which fields of a class are numbers, and making a component anew with other values."""

import dataclasses
import enum
import inspect
import numbers
import typing
from functools import lru_cache
from typing import Any, NamedTuple

from ..._engine.core.checks import is_ours
from ...components._types import is_loose

_BY_NAME: dict[str, type] = {"float": float, "int": int, "bool": bool}


class NumberField(NamedTuple):
    name: str
    kind: type  # float, int or bool


def number_fields(kind: type, example: object = None) -> list[NumberField]:
    """Return a class's public number fields, in the order declared.

    A field with no telling annotation goes by its default or, in a class without any, by `example`.
    """
    if not isinstance(kind, type):
        raise TypeError(f"arrays are made of classes of components, such as Position, got {kind!r}")
    declared = _declared(kind)
    if not declared and example is not None:
        names = [*getattr(kind, "__slots__", ()), *getattr(example, "__dict__", ())]
        # Its first value may well be a plain 0, which does not promise that it stays whole.
        found = {name: _number_type(type(getattr(example, name, None))) for name in names}
        declared = {name: (float if one is int else one, None) for name, one in found.items()}
    fields = []
    for name, (hint, default) in declared.items():
        number = _number_type(hint)
        if is_loose(kind, name) and number is not bool:  # an id or a set of bits, which no float holds
            number = None
        elif hint in (Any, object, "Any"):
            number = float if type(default) is int else _number_type(type(default))
        if number is not None and not name.startswith("_"):
            fields.append(NumberField(name, number))
    return fields


@lru_cache(maxsize=256)
def _declared(kind: type) -> dict[str, tuple[Any, Any]]:
    """Return each field's annotation and default."""
    try:
        hints = {} if is_ours(kind) else typing.get_type_hints(kind)
    except (NameError, TypeError):  # they name a class that is local to a function
        hints = {
            name: one for base in kind.__mro__[::-1] for name, one in inspect.get_annotations(base).items()
        }
    if dataclasses.is_dataclass(kind):
        return {one.name: (hints.get(one.name, one.type), one.default) for one in dataclasses.fields(kind)}
    return {name: (hint, getattr(kind, name, None)) for name, hint in hints.items()}


def _number_type(hint: Any) -> type | None:
    if isinstance(hint, str):
        return _BY_NAME.get(hint)
    if hasattr(hint, "__supertype__"):
        return _number_type(hint.__supertype__)
    if set(typing.get_args(hint)) == {int, float} and typing.get_origin(hint) not in (tuple, dict):
        return float
    if not isinstance(hint, type) or issubclass(hint, enum.Enum):
        return None
    if hint.__name__ in ("bool", "bool_"):
        return bool
    if issubclass(hint, numbers.Real):
        return int if issubclass(hint, numbers.Integral) else float
    return None


def is_immutable(kind: type) -> bool:
    return issubclass(kind, tuple) or getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)


def replaced(component: Any, changes: dict[str, Any]) -> Any:
    """Return a component made anew with some changes, which its class checks as it does any new one."""
    if isinstance(component, tuple):
        return component._replace(**changes)  # type: ignore[attr-defined]
    later = [one.name for one in dataclasses.fields(component) if not one.init and one.name in changes]
    result = dataclasses.replace(component, **{name: changes[name] for name in changes if name not in later})
    for name in later:
        (object.__setattr__ if is_immutable(type(result)) else setattr)(result, name, changes[name])
    return result
