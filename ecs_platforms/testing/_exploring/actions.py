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
    """Return the strings that are compared with a mention, or are passed to a function that has one."""
    found: set[str] = set()
    functions = Rewinder.of(world).functions()
    helpers = {one.__name__ for one in functions if set(MENTIONS) & set(one.__code__.co_names)}
    for function in functions:
        known = {**function.__globals__, **_closure(function)}
        codes = [function.__code__]
        for code in codes:  # grows as it goes
            codes += [one for one in code.co_consts if isinstance(one, CodeType)]
            found.update(_in_code(code, known, helpers))
    return tuple(sorted(found)[:MOST_ACTIONS])


def _in_code(code: CodeType, known: dict[str, Any], helpers: set[str]) -> Iterator[str]:
    steps = list(dis.get_instructions(code))
    names = {*MENTIONS, *_aliases(steps)}
    lines, calls = _lines_loading(steps, names), _lines_loading(steps, helpers)
    mentioned = not set(MENTIONS).isdisjoint(code.co_names)
    if not (mentioned or calls or names.intersection(code.co_varnames)):
        return
    tests = [_span(step) for step in steps if _is_test(step)]
    tested = calls.union(*(span for span in tests if span & lines))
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
            _line(step) in tested
            or (mentioned and following.opname == "COMPARE_OP" and _is_case(step, steps))
            or (_line(step) in lines and isinstance(value, dict))
        ):
            yield from _names(value)


def _aliases(steps: list[dis.Instruction]) -> Iterator[str]:
    """Yield the variables that are set to a mention, as in `keys = set(controls.held)`."""
    mention = None
    for step in steps:
        if step.opname in ("STORE_FAST", "STORE_DEREF") and mention is not None:
            yield step.argval
        if step.opname == "LOAD_ATTR" and step.argval in MENTIONS:
            mention = step
        elif not step.opname.endswith("CALL"):
            mention = None


def _lines_loading(steps: list[dis.Instruction], names: set[str]) -> set[int | None]:
    loads = (step for step in steps if step.opname.startswith("LOAD_") and step.opname != "LOAD_CONST")
    # Python 3.13 loads two variables in one step.
    return {_line(step) for step in loads if names.intersection(_names(step.argval))}


def _is_test(step: dis.Instruction) -> bool:
    return step.opname in ("COMPARE_OP", "CONTAINS_OP") or (step.opname, step.argrepr) == ("BINARY_OP", "&")


def _span(step: dis.Instruction) -> set[int | None]:
    first, last = _line(step), step.positions and step.positions.end_lineno
    return set(range(first, last + 1)) if first and last else {first}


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
