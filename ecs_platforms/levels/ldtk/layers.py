"""LDtk's tilesets, and its layers of values and of tiles."""

import json
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any

from .._files import ImageFinder
from .._geometry import Cell, Point
from .._model import CellLayer, PlacedTile, TileKind
from .._values import (
    MAX_COORDINATE,
    Quotas,
    Record,
    color,
    count_of,
    fraction,
    point_of,
    printable,
    size_of,
    whole,
)

Stamp = tuple[int, int, float, int]  # a tile's x, y, alpha and key
Planes = dict[tuple[int, float], dict[Cell, int]]  # by height in the stack, and alpha

_MOST_BENEATH = 32  # earlier tiles that a tile is compared with, in each square that it touches


class LdtkTileset:
    """One sheet, and what its author has noted on its tiles."""

    def __init__(self, definition: Record, images: ImageFinder) -> None:
        self.name = printable(definition.get("identifier"))
        self.definition, self._images = definition, images

    @cached_property
    def image(self) -> str | None:
        """The editor's built-in icons have no file."""
        return self._images.find(self.definition.get("relPath"), self._images.folder)

    @cached_property
    def side(self) -> int:
        return whole("tileGridSize", self.definition["tileGridSize"], 1)

    def cut_out(self, rectangle: Record) -> TileKind:
        (left, top), size = size_of(rectangle, "x", "y"), size_of(rectangle, "w", "h", 1)
        missing = self.image in self._images.missing
        return TileKind(image=self.image, area=(left, top, *size), size=size, missing=missing)

    def tile(self, number: int | None, left: int, top: int, offset: Point = (0.0, 0.0)) -> TileKind:
        tags = self._tags.get(number, ())
        return TileKind(
            properties=dict.fromkeys(tags, True) | self._custom_data.get(number, {}),
            tags=frozenset(tags),
            image=self.image,
            area=(left, top, self.side, self.side),
            size=(self.side, self.side),
            offset=offset,
            tileset=self.name,
            id=number,
            missing=self.image in self._images.missing,
        )

    def with_id(self, number: int) -> TileKind | None:
        padding, step = count_of(self.definition, "padding"), self.side + count_of(self.definition, "spacing")
        width, height = size_of(self.definition, "pxWid", "pxHei")
        columns, rows = -((2 * padding - width) // step), -((2 * padding - height) // step)
        if not (self.definition.get("relPath") and columns > 0 and 0 <= number < columns * rows):
            return None
        return self.tile(number, padding + number % columns * step, padding + number // columns * step)

    def classes(self) -> Mapping[int, Collection[str]]:
        return {number: tags for number, tags in self._tags.items() if number is not None}

    @cached_property
    def _tags(self) -> dict[int | None, list[str]]:
        tags: dict[int | None, list[str]] = {}
        for tag in self.definition.get("enumTags") or ():
            for tile in tag["tileIds"]:
                tags.setdefault(tile, []).append(str(tag["enumValueId"]))
        return tags

    @cached_property
    def _custom_data(self) -> dict[int | None, dict[str, object]]:
        entries = self.definition.get("customData") or ()
        return {entry["tileId"]: _custom_data(entry["data"]) for entry in entries}


class LdtkTilesets(dict[int, LdtkTileset]):
    def __missing__(self, uid: int) -> LdtkTileset:
        raise ValueError(f"the project defines no tileset with uid {uid!r:.60}")


def _custom_data(text: str) -> dict[str, object]:
    """It is free text: authors write a JSON object, or a word or `name=value` to a line."""
    try:
        return dict(json.loads(text).items())
    except (ValueError, AttributeError):
        lines = (line.replace(":", "=").partition("=") for line in text.splitlines())
        return {name.strip(): value.strip() if sign else True for name, sign, value in lines}


def value_layer(layer: Record, definition: Record, common: Mapping[str, Any]) -> CellLayer:
    """Return an IntGrid's values as tiles that have names, and colors unless it has auto-tiles."""
    depicted = bool(layer.get("autoLayerTiles"))
    columns, rows = size_of(layer, "__cWid", "__cHei")
    if "intGridCsv" in layer or "intGrid" not in layer:
        cells = layer["intGridCsv"]
    else:  # before LDtk 0.8, only filled cells were listed, and values counted from 0
        cells = [0] * (columns * rows)
        for entry in layer["intGrid"]:
            if 0 <= entry["coordId"] < len(cells):
                cells[entry["coordId"]] = entry["v"] + 1
    if not isinstance(cells, list):
        raise ValueError("intGridCsv must be a list")
    if len(cells) != columns * rows:
        raise ValueError(f"expected {columns * rows} values ({columns} by {rows}), found {len(cells)}")
    groups = {group["uid"]: group.get("identifier") for group in definition.get("intGridValuesGroups") or ()}
    known = {one.get("value", index): one for index, one in enumerate(definition["intGridValues"], 1)}
    placed_tiles = {}
    for value in dict.fromkeys(cells):
        if type(value) is not int or (value and value not in known):
            row, column = divmod(cells.index(value), columns)
            raise ValueError(f"column {column}, row {row}: unknown IntGrid value {value!r:.60}")
        if value:
            name, group = known[value].get("identifier") or value, groups.get(known[value].get("groupUid"))
            fill = None if depicted else color(known[value].get("color") or "#888")
            tile = TileKind(name=str(name), kind=str(group or ""), size=common["cell_size"], fill=fill)
            placed_tiles[value] = PlacedTile(tile)
    return CellLayer(
        **common, columns=columns, rows=rows, cells=cells, placed_tiles=placed_tiles, is_int_grid=True
    )


def tile_layers(
    layer: Record, definition: Record, tilesets: LdtkTilesets, common: dict[str, Any], quotas: Quotas
) -> list[CellLayer]:
    """Return a layer's tiles as several layers, since a cell may hold a stack and each tile has an alpha."""
    common = common | {"derived": layer["__type"] != "Tiles"}
    tiles = layer.get("autoLayerTiles" if common["derived"] else "gridTiles") or []
    uid = layer.get("overrideTilesetUid") or layer.get("__tilesetDefUid")
    if not tiles or uid is None:
        return [] if layer["__type"] == "IntGrid" else [_plane_layer({}, {}, common, quotas)]
    tileset, grid = tilesets[uid], common["cell_size"][0]
    size, sheet = tileset.side, tileset.definition
    shift_x, shift_y = (pivot * (grid - size) for pivot in point_of(definition, "tilePivotX", "tilePivotY"))
    keys: dict[tuple[object, ...], int] = {}
    placed_tiles: dict[int, PlacedTile] = {}
    stamps: list[Stamp] = []
    for tile in tiles:
        x, y = tile["px"]
        if not (type(x) is type(y) is int and abs(x) + abs(y) <= MAX_COORDINATE):
            x, y = whole("px", x), whole("px", y)
        look = (*tile["src"], tile.get("f", 0), x % grid, y % grid)
        if look not in keys:
            left, top = (whole("src", value, 0) for value in tile["src"])
            if left >= sheet["pxWid"] > 0 or top >= sheet["pxHei"] > 0:
                place = f"column {x // grid}, row {y // grid}"
                raise ValueError(f"{place}: the tileset has no tile at ({left}, {top})")
            offset = x % grid + shift_x, y % grid + shift_y + size - grid  # it hangs from the top-left
            flips = whole("f", tile.get("f", 0), 0)
            keys[look] = len(keys) + 1
            kind = tileset.tile(tile.get("t"), left, top, offset)
            placed_tiles[keys[look]] = PlacedTile(kind, False, bool(flips & 1), bool(flips & 2))
        alpha = tile.get("a", 1)
        stamps.append((x, y, 1.0 if alpha == 1 else fraction("a", alpha), keys[look]))
    planes = _stacked(stamps, grid)
    depths = len(planes)
    if size > grid or any(look[-1] or look[-2] for look in keys):
        planes = _stacked_by_overlap(stamps, grid, size)
    quotas.layers.spend(len(planes) - 1)
    layers = []
    for index, (height, alpha) in enumerate(sorted(planes)):
        own = {"opacity": common["opacity"] * alpha, "shares_depth": index >= depths}
        layers.append(_plane_layer(planes[height, alpha], placed_tiles, common | own, quotas))
    return layers


def _stacked(stamps: Sequence[Stamp], grid: int) -> Planes:
    planes: Planes = defaultdict(dict)
    heights: dict[Cell, int] = {}
    for x, y, alpha, key in stamps:
        cell = x // grid, y // grid
        height = heights[cell] = heights.get(cell, -1) + 1
        planes[height, alpha][cell] = key
    return planes


def _stacked_by_overlap(stamps: Sequence[Stamp], grid: int, size: int) -> Planes:
    """Put each tile over all the earlier ones that it overlaps. Within a plane, later cells are on top."""
    planes: Planes = defaultdict(dict)
    heights: dict[Cell, int] = {}
    squares: defaultdict[tuple[int, int], deque[tuple[int, int, float, int]]]
    squares = defaultdict(partial(deque, maxlen=_MOST_BENEATH))
    for x, y, alpha, key in stamps:
        row, column = y // grid, x // grid
        height = heights.get((column, row), -1) + 1
        touched = [squares[one] for one in product({x // size, -(-x // size)}, {y // size, -(-y // size)})]
        for square in touched:
            for u, v, other_alpha, other_height in square:
                if other_height >= height and abs(u - x) < size and abs(v - y) < size:
                    height = other_height + ((other_alpha, v // grid, u // grid) >= (alpha, row, column))
        for square in touched:
            square.append((x, y, alpha, height))
        heights[column, row] = height
        planes[height, alpha][column, row] = key
    return planes


def _plane_layer(
    plane: dict[Cell, int], placed_tiles: Mapping[int, PlacedTile], common: dict[str, Any], quotas: Quotas
) -> CellLayer:
    """Return a layer that is just large enough for its tiles."""
    xs, ys = zip(*plane, strict=True) if plane else ((0,), (0,))
    left, top = min(xs), min(ys)
    columns, rows = (max(xs) - left + 1, max(ys) - top + 1) if plane else (0, 0)
    quotas.cells.spend(columns * rows)
    cells = [0] * (columns * rows)
    for (column, row), key in plane.items():
        cells[(row - top) * columns + column - left] = key
    used = {key: placed_tiles[key] for key in plane.values()}
    return CellLayer(**common, columns=columns, rows=rows, origin=(left, top), cells=cells, placed_tiles=used)
