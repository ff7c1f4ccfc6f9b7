"""LDtk's entities, with their pivots, fields and paths, and how their pictures fit their boxes."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import count, product
from typing import Any

from .._geometry import Box, Cell, Outline, Point, corners
from .._model import MapObject, PlacedTile, Reference, TileKind
from .._values import Quota, Record, number, size_of, whole, within
from .layers import LdtkTilesets

Pictures = list[tuple[PlacedTile, Box]]
Run = tuple[int, int, float, float]  # along one axis: the first pixel, the pixels, the start and the length

_MOST_COPIES = 4096  # of one picture


def fields_of(record: Record, convert: Callable[[str, Any], object]) -> dict[str, object]:
    """Return the fields that are set. `convert` is given each value, or each member of an array."""
    fields: dict[str, object] = {}
    for field in record.get("fieldInstances") or ():
        name, kind, value = str(field["__identifier"]), field["__type"], field["__value"]
        with within(f"field {name!r}"):
            if value is not None and kind.startswith("Array<"):
                fields[name] = [None if one is None else convert(kind[6:-1], one) for one in value]
            elif value is not None:
                fields[name] = convert(kind, value)
    return fields


class EntityReader:
    """Numbers a level's entities from 1, back to front, so that fields can refer to them."""

    def __init__(self, defs: Record, layers: list[Record], tilesets: LdtkTilesets, copies: Quota) -> None:
        self._definitions = {definition["uid"]: definition for definition in defs.get("entities") or ()}
        self._tilesets, self._copies = tilesets, copies
        placed = (entity for layer in reversed(layers) for entity in _instances(layer))
        self._ids = {entity.get("iid"): index for index, entity in enumerate(placed, 1)}
        self._next_id = count(1)

    def objects(self, layer: Record, grid: int, offset: Point) -> list[MapObject]:
        objects = []
        for entity in _instances(layer):
            index = next(self._next_id)
            with within(f"entity {index} ({entity['__identifier']})"):
                objects.append(self._map_object(index, entity, grid, offset))
        return objects

    def _map_object(self, index: int, entity: Record, grid: int, offset: Point) -> MapObject:
        def convert(kind: str, value: Any) -> object:
            if kind == "Point":
                column, row = _cell(value)
                return offset[0] + (column + 0.5) * grid, offset[1] + (row + 0.5) * grid
            if kind == "EntityRef":  # one to another level stays an iid
                iid = value["entityIid"]
                return Reference(self._ids[iid]) if iid in self._ids else iid
            return value

        definition = self._definitions.get(entity.get("defUid"), {})
        width, height = size_of(definition | entity)  # old files give the size only in the definition
        x, y = (number("px", value) for value in entity["px"])
        pivot = entity.get("__pivot") or [definition.get(f"pivot{axis}", 0) for axis in "XY"]
        across, down = (number("__pivot", value) for value in pivot)
        left, top = number("x", offset[0] + x - across * width), number("y", offset[1] + y - down * height)
        tags = dict.fromkeys(map(str, entity.get("__tags") or definition.get("tags") or ()), True)
        box, picture = (left, top, width, height), entity.get("__tile")
        obj = MapObject(
            id=index,
            kind=str(entity["__identifier"]),
            properties={**tags, **fields_of(entity, convert)},
            tags=frozenset(tags),
            form="rectangle",
            outline=corners(box),
            route=_route(entity, entity.get("__grid") or (x // grid, y // grid), grid),
        )
        if picture and "w" in picture and width and height:
            tile = self._tilesets[picture["tilesetUid"]].cut_out(picture)
            if tile.image:
                obj.form, obj.placed_tile = "tile", PlacedTile(tile)
                obj.pictures = _fitted(tile, box, (across, down), definition, self._copies)
        return obj


def _instances(layer: Record) -> list[Record]:
    return list(layer["entityInstances"]) if layer["__type"] == "Entities" else []


def _cell(point: Record) -> Cell:
    return whole("cx", point["cx"]), whole("cy", point["cy"])


def _route(entity: Record, home: Any, grid: int) -> Outline:
    """Points are cells, while the entity is in pixels: it moves by whole cells from its own."""
    column, row = (whole("__grid", value) for value in home)
    for kind in ("Array<Point>", "Point"):
        for field in entity.get("fieldInstances") or ():
            if field["__type"] == kind and field["__value"]:
                points = [field["__value"]] if kind == "Point" else field["__value"]
                cells = [_cell(point) for point in points if point is not None]
                return tuple(((x - column) * grid, (y - row) * grid) for x, y in cells)
    return ()


def _fitted(tile: TileKind, box: Box, pivot: Point, definition: Record, copies: Quota) -> Pictures:
    """Return what is drawn for an entity, or nothing if its tile is just stretched over it."""
    mode, (x, y, width, height) = definition.get("tileRenderMode"), box
    if (width, height) == tile.size:
        return []
    if mode == "Repeat":
        return repeated(tile, box, (0.0, 0.0), copies)
    if mode == "NineSlice" and isinstance(borders := definition.get("nineSliceBorders"), list) and borders:
        up, right, down, left = map(int, borders)
        columns = _sliced(tile.size[0], x, width, left, right)
        return _parts(tile, columns, _sliced(tile.size[1], y, height, up, down))
    factors = width / tile.size[0], height / tile.size[1]
    scales = {"FitInside": min(factors), "Cover": max(factors), "FullSizeCropped": 1, "FullSizeUncropped": 1}
    if not isinstance(mode, str) or mode not in scales:
        return []
    runs = []
    for pixels, start, room, share in zip(tile.size, (x, y), (width, height), pivot, strict=True):
        scaled = pixels * scales[mode]
        length = scaled if mode == "FullSizeUncropped" else min(scaled, room)
        shown = max(1, round(length / scales[mode]))
        first = max(0, round((pixels - shown) * share))
        runs.append([(first, shown, start + (room - length) * share, length)])
    return _parts(tile, *runs)


def repeated(tile: TileKind, box: Box, pivot: Point, copies: Quota) -> Pictures:
    """Return copies that fill a box, or nothing if they would be too many."""
    count = math.ceil(box[2] / tile.size[0] + 1) * math.ceil(box[3] / tile.size[1] + 1)
    if count > min(_MOST_COPIES, copies.left):
        return []
    copies.spend(count)
    runs = []
    for pixels, start, room, share in zip(tile.size, box[:2], map(round, box[2:]), pivot, strict=True):
        edges = range(round((room - pixels) * share) % -pixels, room, pixels)
        spans = ((edge, max(edge, 0), min(edge + pixels, room)) for edge in edges)
        runs.append([(low - edge, high - low, start + low, float(high - low)) for edge, low, high in spans])
    return _parts(tile, *runs)


def _sliced(pixels: int, start: float, room: float, near: int, far: int) -> list[Run]:
    """The borders keep their size, and the middle takes up the rest."""
    if min(near, far) < 0 or near + far >= min(pixels, room):
        return [(0, pixels, start, room)]
    middle = near, pixels - near - far, start + near, room - near - far
    runs = (0, near, start, near), middle, (pixels - far, far, start + room - far, far)
    return [run for run in runs if run[1]]


def _parts(tile: TileKind, columns: list[Run], rows: list[Run]) -> Pictures:
    left, top = tile.area[:2] if tile.area else (0, 0)
    parts: Pictures = []
    for (v, down, y, height), (u, across, x, width) in product(rows, columns):
        part = replace(tile, area=(left + u, top + v, across, down), size=(across, down))
        parts.append((PlacedTile(part), (x, y, width, height)))
    return parts
