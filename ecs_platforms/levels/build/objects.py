"""A level's objects as a game sees them, and the game's functions that make entities of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from ...components.sprites import Sprite
from ...world import World
from .._errors import within
from .._geometry import bounds, side_lengths
from .._model import Layer, Layout, MapObject, Reference
from ..roles.words import plain, sources
from .art import sprite_of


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


class Hooks:
    """Pairs a layout's objects with the functions that claim them."""

    def __init__(self, layout: Layout, functions: Mapping[str, Hook]) -> None:
        if not isinstance(functions, Mapping):
            raise ValueError(f"objects must map classes or names to functions, got {functions!r}")
        by_key: dict[str, Hook] = {}
        for key, function in functions.items():
            if not (isinstance(key, str) and plain(key) and callable(function)):
                raise ValueError(f"objects must map classes or names to functions, got {key!r}: {function!r}")
            if by_key.setdefault(plain(key), function) != function:
                raise ValueError(f"objects has two keys that both match {key!r}")
        self._layers = {obj: layer for layer, obj in layout.objects()} if by_key else {}
        self._by_id = {obj.id: obj for obj in self._layers}
        self.claimed = {
            obj: hook
            for obj in sorted(self._layers, key=lambda obj: obj.id)
            if (hook := by_key.get(plain(obj.name)) or by_key.get(plain(_class_name(obj))))
        }
        self._objects(dict.fromkeys(layout.layers, 0.0))  # a broken reference is an error when loading

    def call(self, world: World, z: Mapping[Layer, float]) -> None:
        objects = self._objects(z)
        for obj, function in self.claimed.items():
            try:
                function(world, objects[obj])
            except Exception as error:
                error.add_note(f"while building object {obj.id} of layer {self._layers[obj].name!r}")
                raise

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
                    class_name=_class_name(obj),
                    box=bounds(obj.outline),
                    points=obj.outline,
                    properties=MappingProxyType(properties),
                    sprite=sprite_of(
                        obj.placed_tile, side_lengths(obj), z[self._layers[obj]], obj.angle, obj.visible
                    ),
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


def _class_name(obj: MapObject) -> str:
    return next((source.kind for source in sources(obj) if source.kind), "")
