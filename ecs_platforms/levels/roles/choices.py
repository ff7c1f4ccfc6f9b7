"""The roles that options give, and the parts of a level that they name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .._model import CellLayer, ImageLayer, Labeled, Layer, Layout, MapObject, TileKind
from .verdicts import Verdict, Weight
from .words import NONE, SPAWN, called, plain, sources

AN_OPTION = "an option"

_TILE_IDS = re.compile(r"tile:(?:(.+):)?\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?", re.IGNORECASE)
_OBJECT_ID = re.compile(r"object:\s*(\d{1,9})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Choice:
    """One role's names. A name that begins with + adds to the guess, and any other replaces it."""

    role: str
    names: Sequence[str]
    source: str = AN_OPTION
    shared: bool = False  # whether it is for several levels, which need not each have every name


@dataclass(frozen=True, slots=True)
class TileIds:
    tileset: str  # plain, or empty for any
    ids: range

    @staticmethod
    def read(text: str) -> "TileIds | None":
        """Read tile:7, tile:7-9 or tile:TILESET:7."""
        found = _TILE_IDS.fullmatch(text.strip())
        if found is None:
            return None
        return TileIds(plain(found[1] or ""), range(int(found[2]), int(found[3] or found[2]) + 1))

    def __contains__(self, tile: TileKind) -> bool:
        return tile.id is not None and tile.id in self.ids and self.tileset in ("", plain(tile.tileset))


@dataclass(slots=True)
class Chosen:
    """What some choices come to in one layout."""

    replaced: set[str] = field(default_factory=set)  # roles that are no longer guessed
    layers: dict[Layer, Verdict] = field(default_factory=dict)
    labels: dict[Labeled, Verdict] = field(default_factory=dict)  # objects, tiles and IntGrid values
    unmatched: list[tuple[str, str]] = field(default_factory=list)  # sources and names


def match(layout: Layout, choices: Sequence[Choice]) -> Chosen:
    chosen = Chosen()
    layers = [layer for layer in layout.layers if not isinstance(layer, ImageLayer)]
    literal = {layer.name for layer in layers}
    for choice in choices:
        verdict = Verdict(choice.role, f"{choice.source} names it", Weight.CHOICE)
        adds = [name.startswith("+") and name not in literal for name in choice.names]
        if not (adds and all(adds)) and choice.role != NONE:
            chosen.replaced.add(choice.role)
        for name in (name[1:] if add else name for name, add in zip(choice.names, adds, strict=True)):
            if choice.role != SPAWN and (found := _layers_named(layers, name)):
                chosen.layers.update(dict.fromkeys(found, verdict))
            elif labels := _labels_named(layout, name, tiles_too=choice.role != SPAWN):
                chosen.labels.update(dict.fromkeys(labels, verdict))
            elif not choice.shared:
                raise _no_such(choice.role, name, layers)
            elif plain(name) not in map(plain, layout.defined):
                chosen.unmatched.append((choice.source, name))
    return chosen


def _no_such(role: str, name: str, layers: Sequence[Layer]) -> ValueError:
    if role == SPAWN:
        return ValueError(f"spawn must be X,Y in pixels or an object's name or class, got {name!r}")
    option = "decoration" if role == NONE else role
    if TileIds.read(name) or _OBJECT_ID.fullmatch(name):
        return ValueError(f"{option}: the level does not use {name}")
    known = ", ".join(dict.fromkeys(repr(layer.name) for layer in layers))
    return ValueError(f"{option}: no layer is named {name!r}; the layers are {known}")


def _layers_named(layers: Sequence[Layer], name: str) -> list[Layer]:
    if TileIds.read(name) or _OBJECT_ID.fullmatch(name):
        return [layer for layer in layers if layer.name == name]
    key = plain(name)
    found = [layer for layer in layers if any(plain(one.name) == key for one in (layer, *layer.groups))]
    return [layer for layer in found if not layer.derived] or found


def _labels_named(layout: Layout, name: str, tiles_too: bool) -> Sequence[Labeled]:
    objects = layout.objects()
    tiles = [obj.placed_tile.tile for _, obj in objects if obj.placed_tile]
    for layer in layout.layers if tiles_too else ():
        if isinstance(layer, CellLayer):
            tiles += [placed.tile for placed in layer.placed_tiles.values()]
    if ids := TileIds.read(name):
        return [tile for tile in tiles if tile in ids]
    if number := _OBJECT_ID.fullmatch(name):
        return [obj for _, obj in objects if obj.id == int(number[1])]
    if not (key := plain(name)):
        return []
    labels: list[Labeled] = [*(obj for _, obj in objects), *tiles]
    return [label for label in labels if key in (plain(label.name), plain(label.kind))] or [
        *(obj for layer, obj in objects if key in _other_names(layer, obj)),
        *(tile for tile in tiles if key in map(plain, tile.tags)),
        *_values_in_layers(layout, key),
    ]


def _other_names(layer: Layer, obj: MapObject) -> set[str]:
    """Return its `type` property, and the Layer/Name forms that `info` prints."""
    own = {plain(text) for label in sources(obj) for text in (label.name, label.kind, called(obj))} - {""}
    return own | {plain(layer.name) + name for name in own or {str(obj.id)}}


def _values_in_layers(layout: Layout, key: str) -> Mapping[TileKind, None]:
    return {
        placed.tile: None
        for layer in layout.layers
        if isinstance(layer, CellLayer)
        for placed in layer.placed_tiles.values()
        if (own := placed.tile.name or placed.tile.kind) and plain(layer.name + own) == key
    }
