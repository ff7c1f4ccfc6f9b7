"""Refusing a chain that could not run, as it starts."""

import copy
import dataclasses
from typing import Any

from ...components.actions import COLORS, TWEENED_COLOR, WRITES, Action, actions_in
from ...components.animations import Animation
from ...components.motion import Vector
from ...components.paths import Unpausable
from ..core.checks import is_ours, named
from ..core.stage import Components
from .tweens import named_part, origin_for, value_of


def check_chains(entity: int, components: Components, chains: Any, entities: dict[int, Components]) -> None:
    """Raise if an action names a component or a field that is missing, or gives it a bad value."""
    actions = [action for chain in chains for action in actions_in(chain)]
    added: dict[int, list[Any]] = {}  # as the chains may add what they then write
    written: set[tuple[str, str]] = set()
    latest: dict[int, list[Any]] = {}  # the components as the actions so far leave them, newest first
    for action in actions:
        if action.verb == "add":
            added.setdefault(action.entity or entity, []).append(action.values[0])
    for action in actions:
        if (
            action.verb == "pause"
            and Unpausable not in components
            and Unpausable not in map(type, added.get(entity, []))
        ):
            raise ValueError(named(entity, "Action.pause would stop its own chain; give it Unpausable()"))
        if action.verb not in WRITES and action.verb != "wait_for_clip":
            continue
        target: int = action.entity or entity
        parts = components if target == entity else entities.get(target)
        try:
            if parts is None:
                raise ValueError(f"names entity {target}, which does not exist")
            whose = "it" if target == entity else f"entity {target}"
            earlier = latest.setdefault(target, [])
            after = _check(action, [*earlier, *parts.values(), *added.get(target, [])], whose, written)
            if after is not None:
                latest[target] = [after, *[one for one in earlier if type(one) is not type(after)]]
        except (TypeError, ValueError) as error:
            verb = "wait_for" if action.verb == "wait_for_clip" else action.verb
            is_line = verb == "set" and action.kind == "ecs.Text" and len(action.values) == 1
            verb = "say or Action.set" if is_line and action.values[0][0] == "text" else verb
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(named(entity, f"Action.{verb} {error}")) from None


def _check(action: Action, parts: list[Any], whose: str, written: set[tuple[str, str]]) -> Any:
    """Return the component that the action leaves, if that is known."""
    if action.verb == "add":
        return action.values[0]
    if action.verb == "wait_for_clip":
        if not any(isinstance(part, Animation) for part in parts):
            raise ValueError(f"waits for a clip, but {whose} has no Animation")
    elif action.verb in ("tween", "set"):
        component = named_part(parts, action.kind)
        if component is None:
            raise ValueError(f"writes to {action.kind.removeprefix('ecs.')}, which {whose} does not have")
        return _check_fields(action, component, written)
    elif action.verb == "remove" and named_part(parts, action.kind) is None:
        raise ValueError(f"names {action.kind.removeprefix('ecs.')}, which {whose} does not have")
    return None


def _check_fields(action: Action, component: Any, written: set[tuple[str, str]]) -> Any:
    kind: Any = type(component)
    record = hasattr(kind, "__dataclass_fields__")
    if record and kind.__dataclass_params__.frozen:
        raise ValueError(f"cannot write to {kind.__name__}, which is frozen")
    for name, value in action.values:
        if not hasattr(component, name) or callable(getattr(kind, name, None)):
            names = [one.name for one in dataclasses.fields(kind)] if record else dir(component)
            known = ", ".join([one for one in names if not one.startswith("_")])
            raise ValueError(f"names {kind.__name__}.{name}, which is no field; it has {known or 'none'}")
        now = getattr(component, name)
        if action.verb == "set":
            written.add((action.kind, name))
        elif (
            origin_for(value_of(component, name, value), value) is None and (action.kind, name) not in written
        ):
            hint = f"; begin with {TWEENED_COLOR}" if name in COLORS else ""
            raise ValueError(
                f"cannot take {kind.__name__}.{name} from {now!r:.80} to {value!r} in steps{hint}"
            )
    if is_ours(kind) and not (action.verb == "tween" and isinstance(component, Vector)):
        return _try_on_a_copy(action, component)
    return None


def _try_on_a_copy(action: Action, component: Any) -> Any:
    trial = copy.copy(component) if hasattr(component, "_link") else dataclasses.replace(component)
    try:
        for name, value in action.values:
            setattr(trial, name, value)
        getattr(trial, "__post_init__", int)()
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"gives {type(component).__name__} a bad value: {error}") from None
    return trial
