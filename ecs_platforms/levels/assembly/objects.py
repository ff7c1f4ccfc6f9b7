"""A level's objects as a game sees them, and the game's functions that make entities of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from types import MappingProxyType
from typing import Any

from ...components.motion import AABB, Position
from ...components.sprites import Sprite
from ...world import World
from .._errors import within
from .._geometry import bounds, in_pixels
from .._model import Layer, Layout, MapObject, Reference
from ..roles.words import called, class_of, plain, sources
from .art import object_sprite
from .filling import check_names, filled, is_component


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


Hook = Callable[[World, LevelObject], object]
Maker = Hook | type | Sequence[type]

_OURS = {"role", "type", "class", "spawn", "playerscale"}  # properties that are for the loader


class Hooks:
    """Pairs a layout's objects with the functions and the dataclasses that claim them."""

    def __init__(self, layout: Layout, makers: Mapping[str, Maker]) -> None:
        if not isinstance(makers, Mapping):
            raise ValueError(f"objects must map classes or names to functions or dataclasses, got {makers!r}")
        by_key: dict[str, Any] = {}
        for key, maker in makers.items():
            if not (isinstance(key, str) and plain(key) and (callable(maker) or _classes(maker))):
                raise ValueError(
                    f"objects must map classes or names to functions or dataclasses, got {key!r}: {maker!r}"
                )
            if by_key.setdefault(plain(key), maker) != maker:
                raise ValueError(f"objects has two keys that both match {key!r}")
        self.classes = [kind for maker in by_key.values() for kind in _classes(maker)]
        self._layers = {obj: layer for layer, obj in layout.objects()} if by_key else {}
        self._by_id = {obj.id: obj for obj in self._layers}
        self.claimed = {
            obj: hook
            for obj in sorted(self._layers, key=lambda obj: obj.id)
            if (hook := by_key.get(plain(obj.name)) or by_key.get(plain(class_of(obj))))
        }
        self._known = [*(name for obj in self._layers for name in (obj.name, class_of(obj))), *layout.defined]
        self.unmatched = {key for key in makers if plain(key) not in set(map(plain, self._known))}
        # A broken reference or a wrong property is an error when loading.
        self._objects(dict.fromkeys(layout.layers, 0.0))
        entities = {obj: 1 for obj, maker in self.claimed.items() if _classes(maker)}
        for obj in entities:
            self._components(obj, entities)

    def warning(self, key: str) -> str:
        near = get_close_matches(key, set(self._known), 1)
        return f"objects: {key!r} matches no object's name or class" + (
            f"; did you mean {near[0]!r}?" if near else ""
        )

    def call(self, world: World, z: Mapping[Layer, float]) -> None:
        objects = self._objects(z)
        entities = {}  # these come first, so that each can refer to any other
        for obj in (obj for obj, maker in self.claimed.items() if _classes(maker)):
            made = objects[obj]
            x, y, width, height = made.box
            box = AABB(*in_pixels(width, height)) if width or height else None
            entities[obj] = world.spawn(Position(round(x), round(y)), *filter(None, (box, made.sprite)))
        for obj, maker in self.claimed.items():
            try:
                if obj not in entities:
                    maker(world, objects[obj])
                for component in self._components(obj, entities) if obj in entities else ():
                    world.add(entities[obj], component)
            except Exception as error:
                error.add_note(f"while building object {obj.id} of layer {self._layers[obj].name!r}")
                raise

    def _components(self, obj: MapObject, entities: Mapping[MapObject, int]) -> list[object]:
        def follow(reference: Reference, as_point: bool) -> object:
            if not reference:
                return None
            target = self._by_id[reference]
            x, y, width, height = bounds(target.outline)
            if not as_point and target not in entities:
                raise ValueError(f"it refers to object {reference}, which no dataclass makes an entity of")
            return (x + width / 2, y + height / 2) if as_point else entities[target]

        kinds = _classes(self.claimed[obj])
        with within(f"layer {self._layers[obj].name!r}: object {obj.id} ({called(obj)})"):
            check_names(
                kinds, [name for name in obj.properties if plain(name) not in _OURS and name not in obj.tags]
            )
            properties = {
                name: one for source in reversed(sources(obj)) for name, one in source.properties.items()
            }
            return [filled(kind, properties, follow) for kind in kinds]

    def _objects(self, z: Mapping[Layer, float]) -> dict[MapObject, LevelObject]:
        """Return the claimed objects and all that they refer to: new ones, as worlds share no sprites."""
        made: dict[MapObject, LevelObject] = {}
        unfilled: list[tuple[MapObject, dict[str, Any]]] = []  # properties come last, as references may loop

        def make(obj: MapObject) -> LevelObject:
            if obj not in made:
                properties: dict[str, Any] = {}
                unfilled.append((obj, properties))
                made[obj] = LevelObject(
                    id=obj.id,
                    name=obj.name,
                    class_name=class_of(obj),
                    box=bounds(obj.outline),
                    points=obj.outline,
                    properties=MappingProxyType(properties),
                    sprite=object_sprite(self._layers[obj], obj, z[self._layers[obj]], obj.visible),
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

        for obj in self.claimed:
            make(obj)
        while unfilled:
            obj, properties = unfilled.pop()
            with within(f"layer {self._layers[obj].name!r}: object {obj.id}"):
                for source in reversed(sources(obj)):
                    properties.update({key: resolve(key, value) for key, value in source.properties.items()})
        return made


def _classes(maker: Any) -> Sequence[type]:
    kinds = maker if isinstance(maker, tuple | list) else [maker]
    return kinds if all(map(is_component, kinds)) else ()
