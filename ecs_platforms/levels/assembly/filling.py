"""Filling a user's dataclass from an object's properties."""

import dataclasses
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from enum import Enum
from typing import Any

from .._errors import within
from .._model import Reference
from ..roles.words import plain
from .cells import as_plain

Follow = Callable[[Reference, bool], object]  # gives an object's entity or, if asked for a point, its center

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NEEDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


def is_component(kind: object) -> bool:
    return isinstance(kind, type) and dataclasses.is_dataclass(kind)


def check_names(kinds: Sequence[Any], names: Sequence[str]) -> None:
    """Refuse a property that no field takes, since it is most often a misspelling."""
    known = {plain(one.name): one.name for kind in kinds for one in dataclasses.fields(kind) if one.init}
    for name in names:
        if plain(name) not in known:
            near = get_close_matches(plain(name), known, 1)
            advice = (
                f"did you mean {known[near[0]]!r}?"
                if near
                else f"there are: {', '.join(known.values()) or 'none'}"
            )
            owners = " or ".join(kind.__name__ for kind in kinds)
            raise ValueError(f"the property {name!r} is no field of {owners}; {advice}")


def filled(kind: Any, properties: Mapping[str, object], follow: Follow) -> object:
    given, hints, values = {plain(name): one for name, one in properties.items()}, _hints(kind), {}
    for one in dataclasses.fields(kind):
        value, hint = given.get(plain(one.name)), hints.get(one.name, Any)
        is_unset = value is None or (isinstance(value, Reference) and not value)
        if one.init and not is_unset:
            with within(f"{kind.__name__}.{one.name}"):
                values[one.name] = _converted(value, hint, follow)
        elif one.init and one.default is dataclasses.MISSING is one.default_factory:
            if type(None) not in typing.get_args(hint):
                raise ValueError(
                    f"{kind.__name__}.{one.name} has no default, so it needs a property of that name"
                )
            values[one.name] = None
    return kind(**values)


def _hints(kind: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(kind)
    except (NameError, TypeError):  # such as a class that is named in a string, and local to a function
        simple = {one.__name__: one for one in _NEEDS}
        return {
            one.name: simple.get(one.type, Any) if isinstance(one.type, str) else one.type
            for one in dataclasses.fields(kind)
        }


def _converted(value: Any, hint: Any, follow: Follow) -> object:
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return _one_of(value, arguments, follow)
    if isinstance(value, Reference):
        return follow(value, origin is tuple)
    if origin in _NEEDS:
        return _simple(value, origin)
    if origin is typing.Literal or (isinstance(hint, type) and issubclass(hint, Enum)):
        return _choice(value, arguments or list(hint))
    if is_component(hint):
        if not isinstance(value, dict):
            raise ValueError(f"expected a class with the members of {hint.__name__}, got {value!r:.60}")
        check_names([hint], list(value))
        return filled(hint, value, follow)
    if origin in (list, tuple, set, frozenset, Sequence):
        return _collection(value, origin, arguments, follow)
    if isinstance(value, list):
        return [_converted(item, Any, follow) for item in value]
    return as_plain(value)


def _one_of(value: object, hints: Sequence[Any], follow: Follow) -> object:
    if type(None) in hints and (value is None or (isinstance(value, Reference) and not value)):
        return None
    first, *others = sorted(
        (one for one in hints if one is not type(None)), key=lambda one: one is not type(value)
    )
    try:
        return _converted(value, first, follow)
    except ValueError:
        if not others:
            raise
        return _one_of(value, others, follow)


def _simple(value: object, kind: type) -> object:
    """Old editors save every property as text."""
    text = str(value).strip().lower()
    if kind is str and isinstance(value, str):
        return str(value)
    if kind is bool and text in _TRUTHS:
        return _TRUTHS[text]
    if kind is int and type(value) is int:
        return value
    if kind in (int, float):
        try:
            number = float(text)
        except ValueError:
            number = float("nan")
        if number - number == 0 and (kind is float or number.is_integer()):
            return kind(number)
    raise ValueError(f"expected {_NEEDS[kind]}, got {value!r:.60}")


def _choice(value: object, choices: Sequence[Any]) -> object:
    for choice in choices:
        spellings = (choice.name, choice.value) if isinstance(choice, Enum) else (choice,)
        if value in spellings or (
            isinstance(value, str)
            and plain(value) in (plain(one) for one in spellings if isinstance(one, str))
        ):
            return choice
    listed = ", ".join(str(getattr(choice, "name", choice)) for choice in choices)
    raise ValueError(f"expected one of {listed}, got {value!r:.60}")


def _collection(value: object, kind: Any, hints: Sequence[Any], follow: Follow) -> object:
    if not isinstance(value, list | tuple):
        raise ValueError(f"expected a list, got {value!r:.60}")
    if kind is not tuple or not hints or hints[-1] is ...:
        hints = [hints[0] if hints else Any] * len(value)
    if len(hints) != len(value):
        raise ValueError(f"expected {len(hints)} values, got {value!r:.60}")
    items = (_converted(item, hint, follow) for item, hint in zip(value, hints, strict=True))
    return (tuple if kind is Sequence else kind)(items)
