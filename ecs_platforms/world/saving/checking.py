"""Judging a state as users' own writes are judged, so that a bad file fails at once and never hangs later."""

import dataclasses
import math
import typing
from types import NoneType, UnionType
from typing import Any

from ..._engine.collision.box import HALTED
from ..._engine.collision.box_parts import NOBODY
from ..._engine.collision.box_states import ADDED
from ..._engine.core.checks import is_ours, named
from ..._engine.core.stage import Components
from ..._engine.state.freezing import class_of
from ..._engine.state.thawing import thaw
from ..._engine.state.world_state import State
from ..._engine.tick import ORDER
from ...components import _checks
from ...components._checks import LIMIT
from ...components._notices import INTERPRETED
from ...components.bodies import Body
from ...components.characters import Character
from ...components.events import Event
from ...components.motion import Position, Velocity
from ...components.platforms import Kinematic
from ...components.walking import Walk

ALL_TOUCH_BITS = 2 * HALTED - 1


def check_state(state: State) -> None:
    """What depends on other entities or on gravity is left to the next tick, as it is for a write."""
    entities = {}
    for saved in state.entities:
        ours = {
            kind: thaw(part, {})
            for kind, part in zip(saved.kinds, saved.parts(), strict=True)
            if is_ours(kind)
        }
        _check_components(saved.id, ours, state.tick_rate)
        entities[saved.id] = ours
    _check_boxes(
        {saved.id: saved.box.hidden() for saved in state.entities if saved.box is not None}, entities
    )
    for entity, components in entities.items():
        if Walk in components and components[Walk]._origin:
            _check_origin(entity, components[Walk]._origin, state.tick_rate)
    _check_sharing(state, entities)
    if not all(issubclass(class_of(event), Event) for event in state.events):
        raise TypeError("events holds something else")


def _check_components(entity: int, components: Components, tick_rate: float) -> None:
    try:
        for kind, component in components.items():
            if not isinstance(component, kind):
                raise TypeError(f"its {kind.__name__} is a {type(component).__name__}")
            _check_types(component)
            for method in ("__post_init__", "_check_progress"):
                getattr(component, method, int)()
    except (TypeError, ValueError) as error:
        raise type(error)(named(entity, str(error))) from None
    count = len(components)
    ORDER.catalog.complete(entity, components, tick_rate)
    if len(components) > count:
        raise ValueError(named(entity, f"it lacks its {list(components)[count].__name__}"))


def _check_types(component: Any) -> None:
    """A compiled class has refused a wrong type already; an interpreted one has not."""
    for field in dataclasses.fields(component) if dataclasses.is_dataclass(component) else ():
        value, name = getattr(component, field.name), f"{type(component).__name__}.{field.name}"
        if isinstance(value, float) and math.isnan(value):
            raise ValueError(f"{name} must be a number, got nan")
        options = typing.get_args(field.type) if isinstance(field.type, UnionType) else (field.type,)
        kinds = tuple(typing.get_origin(one) or one for one in options)
        if INTERPRETED and set(kinds) <= {int, bool, tuple, NoneType} and not isinstance(value, kinds):
            raise TypeError(f"{name} cannot be {value!r:.80}")
        if INTERPRETED and float in kinds and not (value is None and NoneType in kinds):
            _checks.number(name, value)


def _check_boxes(boxes: dict[int, dict[str, Any]], entities: dict[int, Components]) -> None:
    grounded = {NOBODY}  # those from which the chain of parents is known to end
    for entity, box in boxes.items():
        _check_box(entity, box)
        if Body not in entities[entity] and (box["parent"] or box["presses"]):
            raise ValueError(named(entity, "a platform neither rides nor is pressed"))
        for platform, way in box["presses"]:
            if Kinematic not in entities.get(platform, ()) or type(way) is not int or way not in range(4):
                raise ValueError(named(entity, f"it cannot be pressed by {platform!r} in the way {way!r}"))
        chain = set()
        while entity in boxes and entity not in grounded:
            if entity in chain:
                raise ValueError(named(entity, "it rides on itself"))
            chain.add(entity)
            entity = boxes[entity]["parent"]
        grounded |= chain


def _check_box(entity: int, box: dict[str, Any]) -> None:
    far, ids = 4 * LIMIT, 1 << 60
    ranges = {
        **dict.fromkeys(("x", "y"), (int, -far, far)),
        **dict.fromkeys(("width", "height"), (int, 1, LIMIT)),
        **dict.fromkeys(("remainder_x", "remainder_y"), (float | int, -1, 1)),
        **dict.fromkeys(("true_vx", "true_vy"), (float | int, -1e300, 1e300)),
        **dict.fromkeys(("layer", "mask"), (int, -(1 << 63), (1 << 63) - 1)),
        **dict.fromkeys(("mounted", "grip", "dropped_from", "parent"), (int, 0, ids)),
        **dict.fromkeys(("one_way", "placed", "dropping", "rising", "upside_down"), (bool, 0, 1)),
        **dict.fromkeys(("belt", "belt_y"), (float | int, -LIMIT, LIMIT)),
        "touch": (int, 0, ALL_TOUCH_BITS),
    }
    for name, (kind, least, most) in typing.cast(dict[str, tuple[Any, float, float]], ranges).items():
        if not (isinstance(box[name], kind) and least <= box[name] <= most):
            raise ValueError(named(entity, f"its box's {name} cannot be {box[name]!r:.80}"))


def _check_origin(walker: int, origin: tuple[Any, ...], tick_rate: float) -> None:
    """A search under way holds a small world of its own."""
    gravity, rows = origin
    _checks.finite(named(walker, "the gravity of its plan"), gravity)
    entities, boxes = {}, {}
    for entity, components, hidden in rows:
        parts = entities[_checks.entity_id("an entity of a plan", entity)] = {
            type(one): one for one in components
        }
        if Body in parts and not hidden:  # a crate, of which only the place matters
            parts |= {kind: kind() for kind in ORDER.catalog.brings[Body]}
        _check_components(entity, parts, tick_rate)
        if hidden:
            boxes[entity] = {**ADDED, **dict(hidden)}
    if Character not in entities.get(walker, ()):
        raise ValueError(named(walker, "it is not in its own plan"))
    _check_boxes(boxes, entities)


def _check_sharing(state: State, entities: dict[int, Components]) -> None:
    saved = {one.id: one for one in state.entities}
    for (entity, index), (first, place) in state.shared.items():
        kind = class_of(saved[entity].parts()[index])
        both_move = kind in (Position, Velocity) and all(
            ORDER.catalog.moves(entities[one]) for one in (entity, first)
        )
        possible = (first, place) < (entity, index) and kind is class_of(saved[first].parts()[place])
        if not possible or both_move or kind in ORDER.catalog.personal:
            raise ValueError(named(entity, f"it cannot share its {kind.__name__} with entity {first}"))
