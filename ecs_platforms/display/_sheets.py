"""Pictures that code has given to a map's tiles, from a sheet."""

from collections import Counter, defaultdict
from typing import Any

from ..components.scenery import Picture, SheetLayer, TileLayer
from ..components.tile import Tile
from ._chunks import MapEdits
from ._images import Images


class SheetCells:
    """Stands for a `TileLayer`'s cells, and follows the map's edits."""

    def __init__(self, sheet: SheetLayer, edits: MapEdits) -> None:
        grid = self._grid = edits.grid
        self._sheet, self._edited = sheet, edits.cells
        self.origin = grid.first_column, grid.first_row
        self.columns = max([grid.columns, *map(len, sheet.lines)])
        self.rows = max(grid.rows, len(sheet.lines))
        self._keys = {what: key for key, what in enumerate(sheet.pictures, 1)}
        # An edited cell shows what most other cells with its tile do.
        counts: defaultdict[Tile, Counter[int]] = defaultdict(Counter)
        for row, line in enumerate(sheet.lines):
            for column, mark in enumerate(line):
                if (self.origin[0] + column, self.origin[1] + row) not in self._edited:
                    counts[self._tile(column, row)][self._keys.get(mark, 0)] += 1
        self._usual = {tile: keys.most_common(1)[0][0] for tile, keys in counts.items()}

    def __getitem__(self, index: int) -> int:
        row, column = divmod(index, self.columns)
        lines, tile = self._sheet.lines, self._tile(column, row)
        if (self.origin[0] + column, self.origin[1] + row) in self._edited:
            return self._keys.get(tile) or self._usual.get(tile, 0)
        mark = lines[row][column : column + 1] if row < len(lines) else ""
        return self._keys.get(mark) or self._keys.get(tile, 0)

    def covers(self, column: int, row: int) -> bool:
        return self[(row - self.origin[1]) * self.columns + column - self.origin[0]] != 0

    def _tile(self, column: int, row: int) -> Tile:
        index = self._grid.index_of(self.origin[0] + column, self.origin[1] + row)
        return self._grid.cells[index].tile if index >= 0 else Tile.EMPTY


def tile_layer_of(sheet: SheetLayer, cells: SheetCells, edits: MapEdits, images: Images) -> TileLayer:
    grid, image = edits.grid, images.cut(sheet.path, None)
    size = (int(grid.tile_width), int(grid.tile_height)) if grid.columns else sheet.tile_size or (16, 16)
    width, height = sheet.tile_size or size
    across = max(1, (0 if image is None else image.width) // width)
    pictures = {}
    for key, numbers in enumerate(sheet.pictures.values(), 1):
        areas = [(number % across * width, number // across * height, width, height) for number in numbers]
        stills = tuple((sheet.path, area, max(1, round(1000 / sheet.fps))) for area in areas)
        pictures[key] = Picture(sheet.path, areas[0], size, animation=stills if len(areas) > 1 else ())
    layout: dict[str, Any] = {
        "columns": cells.columns,
        "rows": cells.rows,
        "origin": cells.origin,
        "cells": cells,
    }
    return TileLayer(name="", z=sheet.z, tile_size=size, pictures=pictures, follows_edits=True, **layout)
