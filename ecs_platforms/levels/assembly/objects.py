"""A level's objects as a game sees them, and the functions and dataclasses that make entities of them."""

import dataclasses
import math
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum
from typing import Any

from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...world import World
from .._geometry import in_pixels, middle
from .._model import Layout, MapObject, Reference, plain
from .._values import within
from ..roles.words import kind_of, properties_of
from .art import object_sprite
from .cells import as_plain


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class LevelObject:
    """An object as it was placed in the editor, in world pixels."""

    id: int
    name: str
    class_name: str
    box: tuple[float, float, float, float]  # x, y, width and height, from the top-left
    points: tuple[tuple[float, float], ...]
    properties: Mapping[str, Any] = field(repr=False)  # a reference is a `LevelObject`, or None if unset
    sprite: Sprite | None = field(repr=False)  # a tile object's picture, at its layer's z


Maker = Callable[[World, LevelObject], object] | type | Sequence[type]
Follow = Callable[[Reference, bool], object]  # gives an object's entity or, if asked for a point, its center

_OURS = {"role", "type", "class", "spawn", "playerscale"}  # properties that are for the loader
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SCALARS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


class CustomObjects:
    """Pairs a layout's objects with the functions and the dataclasses that `objects=` gives for them."""

    def __init__(self, layout: Layout, makers: Mapping[str, Maker]) -> None:
        wanted = "objects must map classes or names to functions or dataclasses"
        if not isinstance(makers, Mapping):
            raise ValueError(f"{wanted}, got {makers!r}")
        by_key: dict[str, Any] = {}
        for key, maker in makers.items():
            if not (isinstance(key, str) and plain(key) and (callable(maker) or _classes(maker))):
                raise ValueError(f"{wanted}, got {key!r}: {maker!r}")
            if by_key.setdefault(plain(key), maker) != maker:
                raise ValueError(f"objects has two keys that both match {key!r}")
        objects = layout.objects if by_key else []
        self.classes = [kind for maker in by_key.values() for kind in _classes(maker)]
        self.makers = {
            obj: found
            for obj in sorted(objects, key=lambda obj: obj.id)
            if (found := by_key.get(plain(obj.name)) or by_key.get(plain(obj.class_name)))
        }
        self._by_id = {obj.id: obj for obj in objects}
        self._names = {*(name for obj in objects for name in (obj.name, obj.class_name)), *layout.defined}
        self.unmatched = {key for key in makers if plain(key) not in map(plain, self._names)}
        # A broken reference or a wrong property is an error when loading.
        self._objects()
        entities = {obj: 1 for obj, maker in self.makers.items() if _classes(maker)}
        for obj in entities:
            self._components(obj, entities)

    def warning(self, key: str) -> str:
        advice = "".join(f"; did you mean {near!r}?" for near in get_close_matches(key, self._names, 1))
        return f"objects: {key!r} matches no object's name or class{advice}"

    def build(self, world: World) -> None:
        objects = self._objects()
        entities = {}  # these come first, so that each can refer to any other
        for obj in (obj for obj, maker in self.makers.items() if _classes(maker)):
            x, y, width, height = obj.box
            box = AABB(*in_pixels(width, height)) if width or height else None
            parts = Position(round(x), round(y)), box, objects[obj].sprite
            entities[obj] = world.spawn(*filter(None, parts))
        for obj, maker in self.makers.items():
            try:
                if obj in entities:
                    for component in self._components(obj, entities):
                        world.add(entities[obj], component)
                else:
                    maker(world, objects[obj])
            except Exception as error:
                error.add_note(f"while building object {obj.id} of layer {obj.layer.name!r}")
                raise

    def _components(self, obj: MapObject, entities: Mapping[MapObject, int]) -> list[object]:
        def follow(reference: Reference, as_point: bool) -> object:
            if not reference:
                return None
            target = self._by_id[reference]
            if not as_point and target not in entities:
                raise ValueError(f"it refers to object {reference}, which no dataclass makes an entity of")
            return middle(target.box) if as_point else entities[target]

        kinds = _classes(self.makers[obj])
        with within(f"{obj} ({kind_of(obj)})"):
            own = [name for name in obj.properties if plain(name) not in _OURS and name not in obj.tags]
            _check_fields(kinds, own)
            return [_instance(kind, properties_of(*obj.labels), follow) for kind in kinds]

    def _objects(self) -> dict[MapObject, LevelObject]:
        """Return the matched objects and all that they refer to: new ones, as worlds share no sprites."""
        made: dict[MapObject, LevelObject] = {}
        unfilled: list[tuple[MapObject, dict[str, Any]]] = []  # properties come last, as references may loop

        def make(obj: MapObject) -> LevelObject:
            if obj not in made:
                properties: dict[str, Any] = {}
                unfilled.append((obj, properties))
                made[obj] = LevelObject(
                    id=obj.id,
                    name=obj.name,
                    class_name=obj.class_name,
                    box=obj.box,
                    points=obj.outline,
                    properties=types.MappingProxyType(properties),
                    sprite=object_sprite(obj, obj.visible),
                )
            return made[obj]

        def resolve(name: str, value: object) -> object:
            if isinstance(value, dict):
                return {key: resolve(key, member) for key, member in value.items()}
            if isinstance(value, list):
                return [resolve(name, member) for member in value]
            if not isinstance(value, Reference):
                return value
            if value and value not in self._by_id:
                raise ValueError(f"{name} refers to object {value}, which is not in the level")
            return make(self._by_id[value]) if value else None

        for obj in self.makers:
            make(obj)
        while unfilled:
            obj, properties = unfilled.pop()
            with within(obj):
                for label in reversed(obj.labels):
                    properties.update({key: resolve(key, value) for key, value in label.properties.items()})
        return made


def _classes(maker: Any) -> Sequence[type]:
    kinds = maker if isinstance(maker, tuple | list) else [maker]
    return kinds if all(map(_is_dataclass, kinds)) else ()


def _is_dataclass(kind: object) -> bool:
    return isinstance(kind, type) and dataclasses.is_dataclass(kind)


def _check_fields(kinds: Sequence[Any], names: Sequence[str]) -> None:
    """Refuse a property that no field takes, since it is most often a misspelling."""
    known = {plain(one.name): one.name for kind in kinds for one in dataclasses.fields(kind) if one.init}
    for name in names:
        if plain(name) not in known:
            near, listed = get_close_matches(plain(name), known, 1), ", ".join(known.values()) or "none"
            advice = f"did you mean {known[near[0]]!r}?" if near else f"there are: {listed}"
            owners = " or ".join(kind.__name__ for kind in kinds)
            raise ValueError(f"the property {name!r} is no field of {owners}; {advice}")


def _instance(kind: Any, properties: Mapping[str, object], follow: Follow) -> object:
    """Return a dataclass whose fields are the properties that have their plain names."""
    hints, values = _hints(kind), {}
    for one in (one for one in dataclasses.fields(kind) if one.init):
        name, value = f"{kind.__name__}.{one.name}", properties.get(plain(one.name))
        hint = hints.get(one.name, Any)
        if not _is_unset(value):
            with within(name):
                values[one.name] = _converted(value, hint, follow)
        elif one.default is dataclasses.MISSING is one.default_factory:
            if type(None) not in typing.get_args(hint):
                raise ValueError(f"{name} has no default, so it needs a property of that name")
            values[one.name] = None
    return kind(**values)


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, Reference) and not value)


def _hints(kind: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(kind)
    except (NameError, TypeError):  # such as a class that is named in a string, and local to a function
        scalars, fields = {one.__name__: one for one in _SCALARS}, dataclasses.fields(kind)
        return {f.name: scalars.get(f.type, Any) if isinstance(f.type, str) else f.type for f in fields}


def _converted(value: Any, hint: Any, follow: Follow) -> object:
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return _one_of(value, arguments, follow)
    if isinstance(value, Reference):
        return follow(value, origin is tuple)
    if origin in _SCALARS:
        return _scalar(value, origin)
    if origin is typing.Literal or (isinstance(hint, type) and issubclass(hint, Enum)):
        return _member(value, arguments or list(hint))
    if _is_dataclass(hint):
        if not isinstance(value, dict):
            raise ValueError(f"expected a class with the members of {hint.__name__}, got {value!r:.60}")
        _check_fields([hint], list(value))
        return _instance(hint, {plain(name): one for name, one in value.items()}, follow)
    if origin in (list, tuple, set, frozenset, Sequence):
        return _collection(value, origin, arguments, follow)
    return _collection(value, list, (), follow) if isinstance(value, list) else as_plain(value)


def _one_of(value: object, hints: Sequence[Any], follow: Follow) -> object:
    """The value's own type is tried first. If none fits, the last one says why."""
    if type(None) in hints and _is_unset(value):
        return None
    others = [hint for hint in hints if hint is not type(None)]
    *first, last = sorted(others, key=lambda hint: hint is not type(value))
    for hint in first:
        with suppress(ValueError):
            return _converted(value, hint, follow)
    return _converted(value, last, follow)


def _scalar(value: object, kind: type) -> object:
    """Old editors save every property as text."""
    text = str(value).strip().lower()
    if kind is bool and text in _TRUTHS:
        return _TRUTHS[text]
    if kind in (str, int) and type(value) is kind:
        return value
    if kind in (int, float):
        with suppress(ValueError):
            if math.isfinite(number := float(text)) and (kind is float or number.is_integer()):
                return kind(number)
    raise ValueError(f"expected {_SCALARS[kind]}, got {value!r:.60}")


def _member(value: object, members: Sequence[Any]) -> object:
    for member in members:
        spellings = (member.name, member.value) if isinstance(member, Enum) else (member,)
        texts = [plain(one) for one in spellings if isinstance(one, str)]
        if value in spellings or (isinstance(value, str) and plain(value) in texts):
            return member
    listed = ", ".join(str(getattr(member, "name", member)) for member in members)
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
