"""What a level's cells hold, and changes to their pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from ...components.scenery import CellPictures
from ...world import World
from .._geometry import cell_box
from .._model import CellLayer, Layout, PlacedTile, TileKind
from ..roles.choices import TileIds
from ..roles.words import plain
from .art import picture_of

Cell = tuple[int, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class LevelCell:
    """What the editor put in one cell. Where layers differ, the upper one's word stands."""

    class_name: str = ""  # its tile's class, or its IntGrid value's name
    value: int | None = None  # in an IntGrid
    tags: frozenset[str] = frozenset()  # its tile's enum tags
    properties: Mapping[str, Any] = field(default_factory=dict)
    tile: str | None = None  # such as "tile:cave:7", as options and `set_picture` take it


def find_cells(layout: Layout, name: str) -> list[Cell]:
    key, ids = plain(name), TileIds.read(name)
    layers = _cell_layers(layout)
    if named := _named(layers, name):
        values = [layer for layer in named if layer.named_values]  # and not the tiles that depict them
        found = [(layer, set(layer.placed_tiles)) for layer in values or named]
    else:
        found = [
            (s, {n for n, one in s.placed_tiles.items() if (one.tile in ids if ids else key in _names(s, n))})
            for s in layers
        ]
        if not (ids or any(keys for _, keys in found) or key in map(plain, _all_names(layout))):
            known = dict.fromkeys([*(layer.name for layer in layers), *_all_names(layout)])
            listed = ", ".join(map(repr, filter(None, known)))
            raise ValueError(
                f"no tile layer, IntGrid value or tile class is named {name!r}; there are {listed:.600}"
            )
    cells = {(row, column) for layer, keys in found for column, row, _ in layer.places(keys)}
    return [(column, row) for row, column in sorted(cells)]


def read_cell(layout: Layout, column: int, row: int, layer_name: str | None) -> LevelCell:
    facts: dict[str, Any] = {"tags": frozenset()}
    properties: dict[str, object] = {}
    layers = _cell_layers(layout) if layer_name is None else _layer(layout, layer_name)
    for layer in layers:
        (width, height), (across, down) = layout.tile_size, layout.grid_of(layer)
        own = (
            (column, row)
            if layer_name
            else (int((column + 0.5) * width // across), int((row + 0.5) * height // down))
        )
        if key := layer.key_at(*own):
            tile = layer.placed_tiles[key].tile
            properties |= tile.properties
            facts["tags"] |= tile.tags
            if layer.named_values:
                facts |= {"value": key, "class_name": tile.name}
            elif tile.kind:
                facts["class_name"] = tile.kind
            if tile.id is not None:
                facts["tile"] = f"tile:{tile.tileset}:{tile.id}" if tile.tileset else f"tile:{tile.id}"
    return LevelCell(**facts, properties=MappingProxyType({k: as_plain(v) for k, v in properties.items()}))


def as_plain(value: object) -> object:
    """Return a copy of a property's value in built-in types, which a component may keep."""
    if isinstance(value, dict):
        return {name: as_plain(member) for name, member in value.items()}
    if isinstance(value, list):
        return list(map(as_plain, value))
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value


def set_picture(layout: Layout, world: World, cell: Cell, tile: object, layer_name: str | None) -> None:
    if layer_name is None:
        drawn = [s for s in _cell_layers(layout) if s.visible and _tile_at(s, cell)]
        if not drawn:
            raise ValueError(f"no layer has a picture in cell {cell}: say which to draw in, with layer=")
        layer_name = drawn[-1].name
    layers = _layer(layout, layer_name)
    originals = [placed for layer in layers if (placed := _tile_at(layer, cell))]
    picture = None
    if tile is not None:
        placed = PlacedTile(_find_tile(layout, tile, [one.tile.tileset for one in originals], layers))
        found = picture_of(placed, cell_box(placed, layout.grid_of(layers[-1])))
        picture = found.as_data() if found else None
    _pictures_of(world).cells[layers[-1].name, *cell] = picture


def reset_picture(layout: Layout, world: World, cell: Cell, layer_name: str | None) -> None:
    names = [
        layer.name for layer in (_cell_layers(layout) if layer_name is None else _layer(layout, layer_name))
    ]
    for _, (pictures,) in world.query(CellPictures):
        for name in names:
            pictures.cells.pop((name, *cell), None)


def _pictures_of(world: World) -> CellPictures:
    """The first change makes the entity that holds them all."""
    if not world.query(CellPictures):
        world.spawn(CellPictures())
    return world.query(CellPictures)[0][1][0]


def _find_tile(
    layout: Layout, wanted: object, tilesets: Sequence[str], layers: Sequence[CellLayer]
) -> TileKind:
    """An id alone is of the tileset that the cell, or else its layer, is drawn from."""
    text = (
        wanted.tile if isinstance(wanted, LevelCell) else f"tile:{wanted}" if type(wanted) is int else wanted
    )
    if not isinstance(text, str):
        raise ValueError(
            f"a picture is a tile's class, its id or a LevelCell that has a tile, got {wanted!r}"
        )
    in_layer = {placed.tile.tileset for layer in layers for placed in layer.placed_tiles.values()}
    ids, key = TileIds.read(text), plain(text)
    for palette in sorted(
        layout.palettes, key=lambda one: (one.name not in tilesets, one.name not in in_layer)
    ):
        if ids is None:
            numbers = [
                n for n, names in sorted(palette.classes().items()) if key and key in map(plain, names)
            ]
        else:
            numbers = list(ids.ids[:1]) if ids.tileset in ("", plain(palette.name)) else []
        if numbers and (tile := palette.with_id(numbers[0])):
            return tile
    raise ValueError(f"the level's tilesets have no tile {wanted!r}")


def _tile_at(layer: CellLayer, cell: Cell) -> PlacedTile | None:
    placed = layer.placed_tiles.get(layer.key_at(*cell))
    return placed if placed and (placed.tile.image or placed.tile.fill) else None


def _cell_layers(layout: Layout) -> list[CellLayer]:
    return [layer for layer in layout.layers if isinstance(layer, CellLayer)]


def _named(layers: Sequence[CellLayer], name: str) -> list[CellLayer]:
    exact = [layer for layer in layers if layer.name == name]
    return exact or [
        s for s in layers if plain(name) and plain(name) in (plain(one.name) for one in (s, *s.groups))
    ]


def _layer(layout: Layout, name: str) -> list[CellLayer]:
    """An LDtk layer is several here: its values, and each level of its stacked tiles."""
    if not (found := _named(_cell_layers(layout), name)):
        known = ", ".join(dict.fromkeys(repr(layer.name) for layer in _cell_layers(layout)))
        raise ValueError(f"no tile layer is named {name!r}; they are {known}")
    return found


def _names(layer: CellLayer, key: int) -> set[str]:
    tile = layer.placed_tiles[key].tile
    own = [tile.name, tile.kind, *tile.tags, *([str(key)] if layer.named_values else ())]
    return {plain(prefix + name) for name in own if plain(name) for prefix in ("", layer.name)}


def _all_names(layout: Layout) -> list[str]:
    """Return the classes and values that the level could have used."""
    classes = (name for palette in layout.palettes for names in palette.classes().values() for name in names)
    used = (placed.tile.name for layer in _cell_layers(layout) for placed in layer.placed_tiles.values())
    return [name for name in (*used, *layout.defined, *classes) if name]
