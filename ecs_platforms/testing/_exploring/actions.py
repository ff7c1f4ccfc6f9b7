"""Working out the names of a game's own actions from the code of its systems and handlers."""

import dis
import enum
import gc
import sys
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ...headless._fingerprints import is_users
from ...world import World
from ...world._world import internals

MENTIONS = ("held", "action")  # as in `controls.held` and `event.action`
MOST_ACTIONS = 12
_WRAPPERS = (list, tuple, set, dict, partial, MethodType, staticmethod, classmethod)


def actions_in(world: World) -> tuple[str, ...]:
    """Return the strings that are compared with a mention, or are passed to a function that has one."""
    found: set[str] = set()
    functions = _functions_of(world)
    helpers = {one.__name__ for one in functions if set(MENTIONS) & set(one.__code__.co_names)}
    for function in functions:
        known = {**function.__globals__, **_closure(function)}
        codes = [function.__code__]
        for code in codes:  # grows as it goes
            codes += [one for one in code.co_consts if isinstance(one, CodeType)]
            found.update(_in_code(code, known, helpers))
    return tuple(sorted(found)[:MOST_ACTIONS])


def is_loose(module: str) -> bool:
    """Whether a module is a file of the user's project, rather than something installed."""
    return is_users(vars(sys.modules[module])) if module in sys.modules else True


def _functions_of(world: World) -> list[FunctionType]:
    """Return the game's own functions that its systems and handlers lead to."""
    schedule = internals(world).schedule
    queue: list[Any] = [getattr(system, "function", system) for system in schedule.users_systems()]
    queue += [handler.call for handler in schedule.code().handlers]
    modules = [getattr(getattr(root, "func", root), "__module__", None) or "" for root in queue]
    packages = {module.partition(".")[0] for module in modules} - {"ecs_platforms", "builtins"}

    def is_own(module: str) -> bool:
        return (
            module.partition(".")[0] in packages
            or module.startswith("ecs_platforms.demos")
            or is_loose(module)
        )

    found: dict[int, Any] = {}
    for value in queue:  # grows as it goes
        if id(value) in found:
            continue
        found[id(value)] = value
        if isinstance(value, FunctionType):
            queue += [*_closure(value).values(), value.__defaults__]
            codes = [value.__code__] if is_own(value.__module__ or "") else []
            for code in codes:  # grows as it goes
                codes += [one for one in code.co_consts if isinstance(one, CodeType)]
                queue += [value.__globals__.get(name) for name in code.co_names]
        elif isinstance(value, type | ModuleType):
            own = is_own(value.__module__ if isinstance(value, type) else value.__name__)
            members = [one for name, one in vars(value).items() if name == "__call__" or name[:2] != "__"]
            queue += [*members, *getattr(value, "__bases__", ())] if own else []
        elif isinstance(value, _WRAPPERS) or is_own(type(value).__module__):
            queue += gc.get_referents(value)
    return [one for one in found.values() if isinstance(one, FunctionType) and is_own(one.__module__ or "")]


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
