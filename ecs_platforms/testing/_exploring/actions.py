"""Working out the names of a game's own actions from the code of its systems and handlers."""

import dis
import enum
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

from ...headless._rewinding import Rewinder
from ...world import World

MENTIONS = ("held", "action")  # as in `controls.held` and `event.action`
MOST_ACTIONS = 12


def actions_in(world: World) -> tuple[str, ...]:
    """Return the strings that stand on a line with a mention, or that a `match` on one compares."""
    found: set[str] = set()
    for function in Rewinder.of(world).functions():
        known = {**function.__globals__, **_closure(function)}
        codes = [function.__code__]
        for code in codes:  # grows as it goes
            codes += [one for one in code.co_consts if isinstance(one, CodeType)]
            found.update(_in_code(code, known))
    return tuple(sorted(found)[:MOST_ACTIONS])


def _in_code(code: CodeType, known: dict[str, Any]) -> Iterator[str]:
    steps = list(dis.get_instructions(code))
    lines = {_line(step) for step in steps if step.opname == "LOAD_ATTR" and step.argval in MENTIONS}
    if not lines:
        return
    lines |= {_line(step) for step in steps if step.opname.startswith("LOAD_") and step.argval in MENTIONS}
    tests = {_line(step) for step in steps if step.opname in _TESTS}
    value: Any = None
    for step, following in pairwise(steps):
        if step.opname == "LOAD_CONST":
            value = step.argval
        elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            value = known.get(step.argval)
        elif step.opname == "LOAD_ATTR" and isinstance(value, type):
            value = getattr(value, step.argval, None)
        else:
            value = None
        if following.opname == "LOAD_ATTR" and isinstance(value, type):
            continue
        if (
            _line(step) in lines & tests
            or (following.opname == "COMPARE_OP" and _is_case(step, steps))
            or (_line(step) in lines and isinstance(value, dict))
        ):
            yield from _names(value)


_TESTS = ("COMPARE_OP", "CONTAINS_OP")


def _is_case(step: dis.Instruction, steps: list[dis.Instruction]) -> bool:
    """A `case` loads nothing on its line but what it compares with."""
    loads = ("LOAD_FAST", "LOAD_DEREF")
    return not any(one.opname.startswith(loads) for one in steps if _line(one) == _line(step))


def _names(value: object) -> Iterator[str]:
    many = isinstance(value, tuple | list | set | frozenset | dict | enum.EnumType)
    for one in value if many else [value]:  # type: ignore[attr-defined]
        if isinstance(one, str) and one:
            yield str.__str__(one)


def _line(step: dis.Instruction) -> int | None:
    return step.positions and step.positions.lineno


def _closure(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # not assigned yet
            continue
    return values
