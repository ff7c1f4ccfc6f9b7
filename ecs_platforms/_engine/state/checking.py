"""Judging a state as users' own writes are judged, so that a bad file fails at once and never hangs later."""

import dataclasses
import math
import typing
from types import NoneType, UnionType
from typing import Any, Final

from mypy_extensions import i64

from ...components import _checks
from ...components._checks import LIMIT
from ...components._notices import INTERPRETED
from ...components._types import is_loose
from ...components.animations import Animation
from ...components.bodies import Body, Kinematic
from ...components.characters import Character
from ...components.events import Event
from ...components.motion import Position, Velocity
from ...components.walking import Progress, Walk
from ..collision.box import WEIGHTLESS
from ..collision.box_parts import NOBODY
from ..collision.box_states import BoxCopy, copy_from_hidden
from ..core.catalog import Catalog
from ..core.checks import named
from ..core.stage import Components
from .digests import hash_graph, hash_of
from .forms import form_of
from .freezing import Handle, Node
from .thawing import duplicate, duplicates
from .world_state import State

FAR: Final[i64] = 1 << 32
MOST_IDS: Final[i64] = 1 << 60


def check_state(state: State, catalog: Catalog) -> None:
    """The state's objects must be as it has them.

    What depends on other entities or on gravity is left to the next tick, as it is for a write.
    """
    hash_graph(state.graph)
    checked: dict[tuple[int, int], Any] = {}  # a copy of each distinct component, since a check may tidy it
    entities: dict[int, Components] = {}
    boxes: dict[int, BoxCopy] = {}
    for index in range(i64(len(state.entities))):
        saved, box = state.entities[index], state.motions[index].box
        layout = saved.layout
        entity: int = layout.id
        ours: Components = {}
        for place in range(i64(len(layout.parts))):
            kind, part, item = layout.kinds[place], layout.parts[place], saved.items[place]
            if not form_of(kind).ours:
                continue
            if type(part) is not kind:
                _check_component(entity, kind, part)
            elif item is not None and place != layout.path:
                found = hash_of(item)
                key = (int(found.high), int(found.low))
                if key not in checked:
                    checked[key] = _check_component(entity, kind, _copy_of(part, item))
                part = checked[key]
            elif item is not None or INTERPRETED:
                part = _check_component(entity, kind, duplicate(part))
            ours[kind] = part
        _check_whole(entity, ours, catalog, state.globals.tick_rate)
        entities[entity] = ours
        if (box is not None) != (Body in ours or Kinematic in ours):
            raise ValueError(named(entity, "a body or a platform has a box, and nothing else does"))
        if box is not None:
            boxes[entity] = box
        if saved.clock is not None:
            animation = duplicate(ours[Animation])
            animation._clock = saved.clock
            _check_component(entity, Animation, animation)
    _check_boxes(boxes, entities)
    for entity, components in entities.items():
        plan = components[Walk]._plan if Walk in components else None
        if plan is not None and plan.origin:
            _check_origin(entity, plan.origin, catalog, state.globals.tick_rate)
    _check_sharing(state, entities, catalog)
    if not all(isinstance(handle.live, Event) for handle in state.globals.events + state.globals.undelivered):
        raise TypeError("events holds something else")


def _copy_of(part: Any, item: Any) -> Any:
    node: Node = item.node if isinstance(item, Handle) else item
    return duplicates(part, 1)[0] if len(node.children) > 0 and type(part) is not Walk else duplicate(part)


def _check_component(entity: int, kind: type, component: Any) -> Any:
    try:
        if not isinstance(component, kind):
            raise TypeError(f"its {kind.__name__} is a {type(component).__name__}")
        _check_types(component)
        for method in ("__post_init__", "_check_progress"):
            getattr(component, method, int)()
    except (TypeError, ValueError) as error:
        raise type(error)(named(entity, str(error))) from None
    return component


def _check_whole(entity: int, components: Components, catalog: Catalog, tick_rate: float) -> None:
    count = len(components)
    catalog.recipe_for(components).complete(entity, components, tick_rate)
    if len(components) > count:
        raise ValueError(named(entity, f"it lacks its {list(components)[count].__name__}"))


def _check_types(component: Any) -> None:
    """A compiled class has refused a wrong type already; an interpreted one has not."""
    for field in dataclasses.fields(component) if dataclasses.is_dataclass(component) else ():
        value, name = getattr(component, field.name), f"{type(component).__name__}.{field.name}"
        if isinstance(value, float) and math.isnan(value):
            raise ValueError(f"{name} must be a number, got nan")
        if is_loose(type(component), field.name):
            continue
        options = typing.get_args(field.type) if isinstance(field.type, UnionType) else (field.type,)
        kinds = tuple(typing.get_origin(one) or one for one in options)
        if INTERPRETED and set(kinds) <= {int, bool, tuple, NoneType} and not isinstance(value, kinds):
            raise TypeError(f"{name} cannot be {value!r:.80}")
        if INTERPRETED and float in kinds and not (value is None and NoneType in kinds):
            _checks.number(name, value)
        if isinstance(value, Progress):
            _check_types(value)
            value._check_progress()


def _check_boxes(boxes: dict[int, BoxCopy], entities: dict[int, Components]) -> None:
    grounded = {int(NOBODY)}  # those from which the chain of parents is known to end
    for entity, box in boxes.items():
        if INTERPRETED:
            _check_box_types(box)
        _check_box(box)
        if Body not in entities[entity] and (box.parent != NOBODY or len(box.presses) > 0):
            raise ValueError(named(entity, "a platform neither rides nor is pressed"))
        for platform, way in box.presses:
            if Kinematic not in entities.get(platform, {}) or type(way) is not int or way not in range(4):
                raise ValueError(named(entity, f"it cannot be pressed by {platform!r} in the way {way!r}"))
        chain: set[int] = set()
        while box.parent != NOBODY and entity in boxes and entity not in grounded:
            if entity in chain:
                raise ValueError(named(entity, "it rides on itself"))
            chain.add(entity)
            entity = int(boxes[entity].parent)
        grounded.update(chain)


def _check_box_types(box: BoxCopy) -> None:
    """As a compiled box does when it is written."""
    for name, usual in vars(BoxCopy(0)).items():
        kinds = (int, float) if type(usual) is float else type(usual)
        _require(box, name, isinstance(getattr(box, name), kinds))
    _require(box, "layer", box.layer == _checks.bits("layer", box.layer))
    _require(box, "mask", box.mask == _checks.bits("mask", box.mask))


def _check_box(box: BoxCopy) -> None:
    _require(box, "x", -FAR <= box.x <= FAR)
    _require(box, "y", -FAR <= box.y <= FAR)
    _require(box, "width", 1 <= box.width <= i64(LIMIT))
    _require(box, "height", 1 <= box.height <= i64(LIMIT))
    _require(box, "remainder_x", abs(box.remainder_x) <= 1.0)
    _require(box, "remainder_y", abs(box.remainder_y) <= 1.0)
    _require(box, "true_vx", abs(box.true_vx) <= 1e300)
    _require(box, "true_vy", abs(box.true_vy) <= 1e300)
    _require(box, "belt", abs(box.belt) <= LIMIT)
    _require(box, "belt_y", abs(box.belt_y) <= LIMIT)
    _require(box, "mounted", 0 <= box.mounted <= MOST_IDS)
    _require(box, "grip", 0 <= box.grip <= MOST_IDS)
    _require(box, "dropped_from", 0 <= box.dropped_from <= MOST_IDS)
    _require(box, "parent", 0 <= box.parent <= MOST_IDS)
    _require(box, "touch", 0 <= box.touch < 2 * WEIGHTLESS)


def _require(box: BoxCopy, name: str, holds: bool) -> None:
    if not holds:
        raise ValueError(named(box.entity, f"its box's {name} cannot be {getattr(box, name)!r:.80}"))


def _check_origin(walker: int, origin: tuple[Any, ...], catalog: Catalog, tick_rate: float) -> None:
    """A search under way holds a small world of its own."""
    gravity, rows = origin
    _checks.finite(named(walker, "the gravity of its plan"), gravity)
    entities: dict[int, Components] = {}
    boxes: dict[int, BoxCopy] = {}
    for number, components, hidden in rows:
        entity = _checks.entity_id("an entity of a plan", number)
        if type(components) is not tuple or type(hidden) is not tuple:
            raise TypeError(named(walker, f"entity {entity} of its plan is not made of tuples"))
        parts = entities[entity] = {type(one): _check_component(entity, type(one), one) for one in components}
        if Body in parts and not hidden:  # a crate, of which only the place matters
            for brought in catalog.brings[Body]:
                parts[brought] = brought()
        _check_whole(entity, parts, catalog, tick_rate)
        if hidden:
            boxes[entity] = copy_from_hidden(entity, Body in parts, dict(hidden))
    if Character not in entities.get(walker, {}):
        raise ValueError(named(walker, "it is not in its own plan"))
    _check_boxes(boxes, entities)


def _check_sharing(state: State, entities: dict[int, Components], catalog: Catalog) -> None:
    personal = set(catalog.personal)
    owners: dict[int, int] = {}  # of the components that only one entity may have, or only one that moves
    for saved in state.entities:
        layout = saved.layout
        entity: int = layout.id
        for place in range(i64(len(layout.parts))):
            kind = layout.kinds[place]
            moving = (kind is Position or kind is Velocity) and catalog.moves(entities[entity])
            if moving or kind in personal:
                first = owners.setdefault(id(layout.parts[place]), entity)
                if first != entity:
                    problem = f"it cannot share its {kind.__name__} with entity {first}"
                    raise ValueError(named(entity, problem))
