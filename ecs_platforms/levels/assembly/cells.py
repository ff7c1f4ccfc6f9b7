"""What a level's cells hold, and changes to their pictures."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from ...components.scenery import CellPictures
from ...world import World
from .._geometry import Cell
from .._model import CellLayer, Layout, PlacedTile, TileKind, plain
from ..roles.options import TileIds
from .art import picture_of


@dataclass(frozen=True, slots=True, kw_only=True)
class LevelCell:
    """What the editor put in one cell. Where layers differ, the upper one's word stands."""

    class_name: str = ""  # its tile's class, or its IntGrid value's name
    value: int | None = None  # in an IntGrid
    tags: frozenset[str] = frozenset()  # its tile's enum tags
    properties: Mapping[str, Any] = field(default_factory=dict)
    tile: str | None = None  # such as "tile:cave:7", as options and `set_picture` take it


def find_cells(layout: Layout, name: str) -> list[Cell]:
    key, ids, layers = plain(name), TileIds.read(name), layout.cell_layers
    found: Mapping[CellLayer, Collection[int]]
    if named := _named(layout, name):
        values = [layer for layer in named if layer.is_int_grid]  # and not the tiles that depict them
        found = {layer: layer.tiles for layer in values or named}
    elif ids:
        found = {layer: {n for n, tile in layer.tiles.items() if tile in ids} for layer in layers}
    else:
        found = {layer: {n for n in layer.tiles if key in _names(layer, n)} for layer in layers}
        if not (any(found.values()) or key in map(plain, _all_names(layout))):
            known = dict.fromkeys([*(layer.name for layer in layers), *_all_names(layout)])
            listed = ", ".join(map(repr, filter(None, known)))[:600]
            raise ValueError(
                f"no tile layer, IntGrid value or tile class is named {name!r}; there are {listed}"
            )
    cells = {(row, column) for layer, keys in found.items() for column, row, _ in layer.places(keys)}
    return [(column, row) for row, column in sorted(cells)]


def read_cell(layout: Layout, column: int, row: int, layer_name: str | None) -> LevelCell:
    facts: dict[str, Any] = {"tags": frozenset()}
    properties: dict[str, object] = {}
    x, y = (column + 0.5) * layout.tile_size[0], (row + 0.5) * layout.tile_size[1]
    for layer in _layers(layout, layer_name):
        own = (column, row) if layer_name else (int(x // layer.cell_size[0]), int(y // layer.cell_size[1]))
        if key := layer.key_at(*own):
            tile = layer.tiles[key]
            properties |= tile.properties
            facts["tags"] |= tile.tags
            if layer.is_int_grid:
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
        drawn = [layer for layer in layout.cell_layers if layer.visible and _drawn_tile(layer, cell)]
        if not drawn:
            raise ValueError(f"no layer has a picture in cell {cell}: say which to draw in, with layer=")
        layer_name = drawn[-1].name
    layers, picture = _layers(layout, layer_name), None
    if tile is not None:
        placed = PlacedTile(_find_tile(layout, tile, layers, cell))
        picture = picture_of(placed, placed.box_in(layers[-1].cell_size))
    if not world.query(CellPictures):  # the first change makes the entity that holds them all
        world.spawn(CellPictures())
    _, (pictures,) = world.query(CellPictures)[0]
    pictures.cells[layers[-1].name, *cell] = picture.as_data() if picture else None


def reset_picture(layout: Layout, world: World, cell: Cell, layer_name: str | None) -> None:
    for layer in _layers(layout, layer_name):
        for _, (pictures,) in world.query(CellPictures):
            pictures.cells.pop((layer.name, *cell), None)


def _find_tile(layout: Layout, wanted: object, layers: Sequence[CellLayer], cell: Cell) -> TileKind:
    """An id alone is of the tileset that the cell, or else its layer, is drawn from."""
    text = (
        wanted.tile if isinstance(wanted, LevelCell) else f"tile:{wanted}" if type(wanted) is int else wanted
    )
    if not isinstance(text, str):
        raise ValueError(
            f"a picture is a tile's class, its id or a LevelCell that has a tile, got {wanted!r}"
        )
    in_cell = {tile.tileset for layer in layers if (tile := _drawn_tile(layer, cell))}
    in_layer = {tile.tileset for layer in layers for tile in layer.tiles.values()}
    ids, key = TileIds.read(text), plain(text)
    for tileset in sorted(
        layout.tilesets, key=lambda one: (one.name not in in_cell, one.name not in in_layer)
    ):
        if ids is None:
            numbers = [n for n, names in tileset.classes().items() if key and key in map(plain, names)]
        else:
            numbers = list(ids.ids[:1]) if ids.tileset in ("", plain(tileset.name)) else []
        if numbers and (tile := tileset.with_id(min(numbers))):
            return tile
    raise ValueError(f"the level's tilesets have no tile {wanted!r}")


def _drawn_tile(layer: CellLayer, cell: Cell) -> TileKind | None:
    tile = layer.tiles.get(layer.key_at(*cell))
    return tile if tile and (tile.image or tile.fill) else None


def _named(layout: Layout, name: str) -> list[CellLayer]:
    exact = [layer for layer in layout.cell_layers if layer.name == name]
    return exact or [layer for layer in layout.cell_layers if plain(name) and layer.is_named(name)]


def _layers(layout: Layout, name: str | None) -> list[CellLayer]:
    """Return all of them for None. An LDtk layer is several: its values, and each level of stacked tiles."""
    if name is None:
        return layout.cell_layers
    if not (found := _named(layout, name)):
        known = ", ".join(dict.fromkeys(repr(layer.name) for layer in layout.cell_layers))
        raise ValueError(f"no tile layer is named {name!r}; they are {known}")
    return found


def _names(layer: CellLayer, key: int) -> set[str]:
    tile = layer.tiles[key]
    own = [tile.name, tile.kind, *tile.tags, *([str(key)] if layer.is_int_grid else ())]
    return {plain(prefix + name) for name in own if plain(name) for prefix in ("", layer.name)}


def _all_names(layout: Layout) -> list[str]:
    """Return the classes and values that the level could have used."""
    classes = (name for tileset in layout.tilesets for names in tileset.classes().values() for name in names)
    used = (tile.name for layer in layout.cell_layers for tile in layer.tiles.values())
    return [name for name in (*used, *layout.defined, *classes) if name]
