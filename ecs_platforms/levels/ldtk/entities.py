"""LDtk's entities, with their pivots, fields and paths."""

from collections.abc import Callable
from itertools import count
from typing import Any

from .._errors import within
from .._geometry import corners
from .._limits import Allowance
from .._model import MapObject, Outline, PlacedTile, Point, Reference
from .._values import Record, number, whole
from .pictures import fitted
from .tiles import Tilesets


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


class Entities:
    """Numbers a level's entities from 1, back to front, so that fields can refer to them."""

    def __init__(
        self, definitions: list[Record], layers: list[Record], tilesets: Tilesets, copies: Allowance
    ) -> None:
        self._definitions = {definition["uid"]: definition for definition in definitions}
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
        sized = {**definition, **entity}  # old files give the size only in the definition
        width, height = whole("width", sized["width"], 0), whole("height", sized["height"], 0)
        x, y = (number("px", value) for value in entity["px"])
        pivot = entity.get("__pivot") or [definition.get(f"pivot{axis}", 0) for axis in "XY"]
        across, down = (number("__pivot", value) for value in pivot)
        left, top = number("x", offset[0] + x - across * width), number("y", offset[1] + y - down * height)
        tags = dict.fromkeys(map(str, entity.get("__tags") or definition.get("tags") or ()), True)
        picture = entity.get("__tile")
        tile = (
            self._tilesets[picture["tilesetUid"]].cut_out(picture)
            if picture and "w" in picture and width and height
            else None
        )
        placed_tile = PlacedTile(tile) if tile and tile.image else None
        box = left, top, width, height
        return MapObject(
            id=index,
            kind=str(entity["__identifier"]),
            properties={**tags, **fields_of(entity, convert)},
            form="tile" if placed_tile else "rectangle",
            outline=corners(box),
            tags=frozenset(tags),
            pictures=fitted(placed_tile.tile, box, (across, down), definition, self._copies)
            if placed_tile
            else (),
            placed_tile=placed_tile,
            route=_route(entity, entity.get("__grid") or (x // grid, y // grid), grid),
        )


def _instances(layer: Record) -> list[Record]:
    return list(layer["entityInstances"]) if layer["__type"] == "Entities" else []


def _cell(point: Record) -> tuple[int, int]:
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
