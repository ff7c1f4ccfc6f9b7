"""LDtk's tilesets, and its layers of values and of tiles."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from .._images import Images
from .._limits import Contents, check_cell_count
from .._model import CellLayer, PlacedTile, Size, TileKind
from .._values import Record, color, fraction, number, whole

Cells = dict[tuple[int, int], int]


class Tilesets:
    """A project's tilesets, and what its author has noted on their tiles."""

    def __init__(self, definitions: list[Record], images: Images) -> None:
        self._definitions = {definition["uid"]: definition for definition in definitions}
        self._images = images
        self._notes: dict[int, dict[int, dict[str, object]]] = {}

    def image(self, uid: int) -> str | None:
        """The editor's built-in icons have no file."""
        return self._images.find(self.definition(uid).get("relPath"))

    def definition(self, uid: int) -> Record:
        if uid not in self._definitions:
            raise ValueError(f"the project defines no tileset with uid {uid!r:.60}")
        return self._definitions[uid]

    def cut_out(self, rectangle: Record) -> TileKind:
        x, y = whole("x", rectangle["x"], 0), whole("y", rectangle["y"], 0)
        size = whole("w", rectangle["w"], 1), whole("h", rectangle["h"], 1)
        return TileKind(image=self.image(rectangle["tilesetUid"]), area=(x, y, *size), size=size)

    def notes(self, uid: int) -> dict[int, dict[str, object]]:
        """Return each tile's enum tags and custom data, as properties."""
        if uid not in self._notes:
            notes = self._notes[uid] = {}
            for tag in self.definition(uid).get("enumTags") or ():
                for tile in tag["tileIds"]:
                    notes.setdefault(tile, {})[str(tag["enumValueId"])] = True
            for entry in self.definition(uid).get("customData") or ():
                notes.setdefault(entry["tileId"], {}).update(_custom_data(entry["data"]))
        return self._notes[uid]


def _custom_data(text: str) -> dict[str, object]:
    """It is free text: authors write a JSON object, or a word or `name=value` to a line."""
    try:
        return dict(json.loads(text).items())
    except (ValueError, AttributeError):
        lines = (line.replace(":", "=").partition("=") for line in text.splitlines())
        return {name.strip(): value.strip() if sign else True for name, sign, value in lines}


def cell_counts(layer: Record) -> Size:
    """Return an IntGrid's columns and rows."""
    columns, rows = whole("__cWid", layer["__cWid"], 0), whole("__cHei", layer["__cHei"], 0)
    check_cell_count(columns, rows)
    return columns, rows


def value_layer(layer: Record, definition: Record, common: Mapping[str, Any]) -> CellLayer:
    """Return an IntGrid's values as tiles that have names, and colors unless it has auto-tiles."""
    depicted = bool(layer.get("autoLayerTiles"))
    columns, rows = cell_counts(layer)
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
            name, group = known[value].get("identifier"), groups.get(known[value].get("groupUid"))
            size, fill = common["cell_size"], None if depicted else color(known[value].get("color") or "#888")
            tile = TileKind(
                name=str(name or value), kind=str(group or ""), image=None, area=None, size=size, fill=fill
            )
            placed_tiles[value] = PlacedTile(tile)
    return CellLayer(
        columns=columns,
        rows=rows,
        origin=(0, 0),
        cells=cells,
        placed_tiles=placed_tiles,
        named_values=True,
        **common,
    )


def tile_layers(
    layer: Record, definition: Record, tilesets: Tilesets, common: Mapping[str, Any], contents: Contents
) -> list[CellLayer]:
    """Return a layer's tiles as several layers, since a cell may hold a stack and each tile has an alpha."""
    derived = layer["__type"] != "Tiles"
    tiles = layer.get("autoLayerTiles" if derived else "gridTiles") or []
    uid = layer.get("overrideTilesetUid") or layer.get("__tilesetDefUid")
    if not tiles or uid is None:
        return [] if layer["__type"] == "IntGrid" else [_layer({}, {}, derived, common)]
    tileset, grid = tilesets.definition(uid), common["cell_size"][0]
    image, size = tilesets.image(uid), whole("tileGridSize", tileset["tileGridSize"], 1)
    shift_x, shift_y = (number("tilePivot", definition.get(f"tilePivot{a}", 0)) * (grid - size) for a in "XY")
    keys: dict[tuple[object, ...], int] = {}
    placed_tiles: dict[int, PlacedTile] = {}
    heights: Counter[tuple[int, int]] = Counter()
    planes: dict[tuple[int, float], Cells] = {}
    for tile in tiles:
        x, y = tile["px"]
        (column, right), (row, down) = divmod(whole("px", x), grid), divmod(whole("px", y), grid)
        look = (*tile["src"], tile.get("f", 0), right, down)
        if look not in keys:
            left, top = (whole("src", value, 0) for value in tile["src"])
            if left >= tileset["pxWid"] > 0 or top >= tileset["pxHei"] > 0:
                raise ValueError(f"column {column}, row {row}: the tileset has no tile at ({left}, {top})")
            kind = TileKind(
                properties=tilesets.notes(uid).get(tile.get("t"), {}),
                image=image,
                area=(left, top, size, size),
                size=(size, size),
                offset=(right + shift_x, down + shift_y + size - grid),  # it hangs from the top-left
            )
            flips = whole("f", tile.get("f", 0), 0)
            keys[look] = len(keys) + 1
            placed_tiles[keys[look]] = PlacedTile(kind, False, bool(flips & 1), bool(flips & 2))
        alpha = fraction("a", tile.get("a", 1))
        planes.setdefault((heights[column, row], alpha), {})[column, row] = keys[look]
        heights[column, row] += 1
    contents.layers.spend(len(planes) - 1)
    for cells in planes.values():
        _, _, columns, rows = _extent(cells)
        contents.cells.spend(columns * rows)
    return [
        _layer(planes[height, alpha], placed_tiles, derived, {**common, "opacity": common["opacity"] * alpha})
        for height, alpha in sorted(planes)
    ]


def _extent(cells: Cells) -> tuple[int, int, int, int]:
    if not cells:
        return 0, 0, 0, 0
    xs, ys = zip(*cells, strict=True)
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def _layer(
    filled: Cells, placed_tiles: Mapping[int, PlacedTile], derived: bool, common: Mapping[str, Any]
) -> CellLayer:
    left, top, columns, rows = _extent(filled)
    cells = [0] * (columns * rows)
    for (column, row), key in filled.items():
        cells[(row - top) * columns + column - left] = key
    used = {key: placed_tiles[key] for key in filled.values()}
    return CellLayer(
        columns=columns,
        rows=rows,
        origin=(left, top),
        cells=cells,
        placed_tiles=used,
        derived=derived,
        **common,
    )
