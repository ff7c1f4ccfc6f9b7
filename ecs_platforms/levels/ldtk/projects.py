"""An LDtk project: how its levels are laid out, and reading one of them into a `Layout`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._files import ImageFinder, locate, parse_json, read_bytes, use
from .._geometry import corners
from .._model import (
    Atlas,
    ImageLayer,
    Labeled,
    Layout,
    MapLayer,
    MapObject,
    ObjectLayer,
    PlacedTile,
    Room,
    TileKind,
)
from .._values import (
    MAX_FILE_BYTES,
    MAX_ROOMS,
    LevelError,
    Quota,
    Quotas,
    Record,
    cell_count,
    cell_side,
    color,
    fraction,
    number,
    point_of,
    printable,
    size_of,
    whole,
    within,
)
from ..roles.words import is_spawn
from .entities import EntityReader, fields_of, repeated
from .layers import LdtkTileset, LdtkTilesets, tile_layers, value_layer

_MOST_ASKED = 2  # neighbors, since each may be a file to read


class LdtkProject(Atlas):
    def __init__(self, project: Record, folder: Path, default: str | None = None) -> None:
        if "defs" not in project:
            raise ValueError("expected an LDtk project, which has 'defs'")
        self._project, self._images, self._default = project, ImageFinder(folder), default
        worlds = project.get("worlds") or []
        self._levels = dict(_rooms(project, "", None))
        for index, world in enumerate(worlds):
            self._levels.update(_rooms(world, f"{world['identifier']}/" if len(worlds) > 1 else "", index))
        if not self._levels:
            raise ValueError("the project has no levels")
        self.rooms = list(self._levels)

    def choose(self, wanted: str | int | None) -> Room:
        """A project often begins with a level that was never drawn, or is only a menu."""
        if wanted is None and self._default is None:
            return next(filter(self._is_drawn, self.rooms[:MAX_ROOMS]), self.rooms[0])
        return super().choose(self._default if wanted is None else wanted)

    def with_start(self) -> Room | None:
        return next(filter(self._has_start, self.rooms), None)

    def read(self, room: Room) -> Layout:
        with within(f"level {room.name!r}"):
            layout = _layout_of(self._project, self._level(room), self._images)
        near = self._place(layout, room)
        if near and all(map(self._has_start, [room, *near[:_MOST_ASKED]])):
            layout.is_room = False  # they are stages, which only lie side by side
        return layout

    def check_limits(self) -> None:
        Quota(MAX_ROOMS, "rooms").spend(len(self.rooms))
        size, quotas = Quota(MAX_FILE_BYTES, "bytes in all of a world's levels"), Quotas()
        for room in self.rooms:
            with within(f"level {room.name!r}"):
                if file := self._own_file(room):
                    size.spend(file.stat().st_size)
        for room in self.rooms:
            with within(f"level {room.name!r}"):
                _measure(self._project, self._level(room), quotas)

    def _has_start(self, room: Room) -> bool:
        try:
            with within(room.name):
                layers = self._level(room)["layerInstances"]
                names = {one["__identifier"] for s in layers for one in s.get("entityInstances") or ()}
        except LevelError:  # which reading that room reports
            return False
        return any(is_spawn(Labeled(kind=str(name))) for name in names)

    def _is_drawn(self, room: Room) -> bool:
        with within(f"level {room.name!r}"):
            layers = self._level(room)["layerInstances"]
            if not isinstance(layers, list):
                return True  # and reading it says what is wrong
            grids = [layer for layer in layers if layer["__type"] == "IntGrid"]
            filled = any(any(layer.get("intGridCsv") or layer.get("intGrid") or ()) for layer in grids)
            return filled or any(layer.get("gridTiles") for layer in layers)

    def _own_file(self, room: Room) -> Path | None:
        level = self._levels[room]
        is_apart = level.get("layerInstances") is None and level.get("externalRelPath")
        return use(locate(self._images.folder, level["externalRelPath"])) if is_apart else None

    def _level(self, room: Room) -> Record:
        if file := self._own_file(room):
            with within(self._levels[room]["externalRelPath"]):
                level = parse_json(read_bytes(file))
                self._levels[room] = {**level, "layerInstances": level["layerInstances"] or []}
        return self._levels[room]


def _rooms(world: Record, prefix: str, index: int | None) -> Iterator[tuple[Room, Record]]:
    """In a linear layout the file gives no places: each level follows the one before."""
    layout, reached = world.get("worldLayout"), 0
    for level in world.get("levels") or ():
        name = str(level["identifier"])
        aliases = name, str(level.get("iid") or name)
        if layout not in ("LinearHorizontal", "LinearVertical") and "worldX" not in level:
            yield Room(prefix + name, aliases), level
            continue
        with within(f"level {prefix + name!r}"):
            width, height = size_of(level, "pxWid", "pxHei", 1)
            if layout == "LinearHorizontal":
                x, y, reached = reached, 0, reached + width
            elif layout == "LinearVertical":
                x, y, reached = 0, reached, reached + height
            else:
                x, y = whole("worldX", level["worldX"]), whole("worldY", level["worldY"])
        yield Room(prefix + name, aliases, x, y, width, height, (index, level.get("worldDepth") or 0)), level


def _measure(project: Record, level: Record, quotas: Quotas) -> tuple[int, int, int]:
    """Return the grid size, the columns and the rows, having held every layer to the limits.

    Tiles spend what is left, once they are stacked.
    """
    layers = level["layerInstances"]
    if not isinstance(layers, list):
        raise ValueError("layerInstances must be a list")
    # It is the project's grid size, unless the layers that may be ground all use another.
    default = project.get("defaultGridSize", 16)
    sizes = [layer["__gridSize"] for layer in layers if layer["__type"] == "IntGrid"]
    sizes = sizes or [layer["__gridSize"] for layer in layers if layer["__type"] != "Entities"]
    grid = cell_side("the grid size", default if default in sizes or not sizes else sizes[0])
    columns, rows = (-(-side // grid) for side in size_of(level, "pxWid", "pxHei", 1))
    quotas.area.spend(cell_count(columns, rows))
    for layer in layers:
        with within(f"layer {layer['__identifier']!r}"):
            quotas.layers.spend(1)
            quotas.objects.spend(len(layer.get("entityInstances") or ()))
            if layer["__type"] == "IntGrid":
                quotas.cells.spend(cell_count(*size_of(layer, "__cWid", "__cHei")))
    return grid, columns, rows


def _layout_of(project: Record, level: Record, images: ImageFinder) -> Layout:
    quotas, defs = Quotas(), project["defs"]
    grid, columns, rows = _measure(project, level, quotas)
    tilesets = LdtkTilesets({one["uid"]: LdtkTileset(one, images) for one in defs.get("tilesets") or ()})
    layers = [*_background(level, images, quotas), *_layers(defs, level, tilesets, quotas)]
    background = level.get("__bgColor") or level.get("bgColor") or project.get("defaultLevelBgColor")
    values = [value for layer in defs["layers"] for value in layer.get("intGridValues") or ()]
    return Layout(
        properties=fields_of(level, lambda kind, value: value),
        columns=columns,
        rows=rows,
        tile_size=(grid, grid),
        background=color(background) if background else None,
        layers=layers,
        folder=images.folder.absolute(),
        tilesets=list(tilesets.values()),
        defined=[printable(one.get("identifier")) for one in (*values, *(defs.get("entities") or ()))],
    )


def _layers(defs: Record, level: Record, tilesets: LdtkTilesets, quotas: Quotas) -> Iterator[MapLayer]:
    entities = EntityReader(defs, level["layerInstances"], tilesets, quotas.copies)
    definitions = {layer["uid"]: layer for layer in defs["layers"]}
    for layer in reversed(level["layerInstances"]):  # the file lists the top one first
        with within(f"layer {layer['__identifier']!r}"):
            if layer["layerDefUid"] not in definitions:
                raise ValueError(f"the project defines no layer with uid {layer['layerDefUid']!r:.60}")
            definition, kind = definitions[layer["layerDefUid"]], layer["__type"]
            grid, common = cell_side("the grid size", layer["__gridSize"]), _common(level, layer, definition)
            if kind == "Entities":
                yield ObjectLayer(**common, objects=entities.objects(layer, grid, common["offset"]))
                continue
            if kind not in ("IntGrid", "Tiles", "AutoLayer"):
                raise ValueError(f"unknown layer type {kind!r:.60}")
            common |= {"cell_size": (grid, grid), "own_grid": True}
            if kind == "IntGrid":
                yield value_layer(layer, definition, common)
            yield from tile_layers(layer, definition, tilesets, common, quotas)


def _common(level: Record, layer: Record, definition: Record) -> dict[str, Any]:
    """Return what every layer has."""
    common = {
        "name": str(layer["__identifier"]),
        "properties": dict.fromkeys(map(str, definition.get("uiFilterTags") or ()), True),
        "offset": point_of(layer, "__pxTotalOffsetX", "__pxTotalOffsetY"),
        "opacity": fraction("__opacity", layer.get("__opacity", 1)),
        "visible": bool(layer.get("visible", True)),
    }
    lag_x, lag_y = point_of(definition, "parallaxFactorX", "parallaxFactorY")
    if lag_x or lag_y:  # it shrinks about the view's center, or else lines up at the level's middle
        common["parallax"] = 1 - lag_x, 1 - lag_y
        if definition.get("parallaxScaling", True):
            common |= {"parallax_origin": (0, 0), "scale": max(0.01, 1 - lag_x)}
        else:
            common["parallax_origin"] = tuple(side / 2 for side in size_of(level, "pxWid", "pxHei"))
    return common


def _background(level: Record, images: ImageFinder, quotas: Quotas) -> list[MapLayer]:
    place = level.get("__bgPos")
    if not (level.get("bgRelPath") and place):
        return []
    with within("the background image"):
        left, top, across, down = (max(0, round(number("cropRect", side))) for side in place["cropRect"])
        x, y = (number("topLeftPx", value) for value in place["topLeftPx"])
        scale_x, scale_y = (number("scale", value) for value in place["scale"])
        image, size = images.find(level["bgRelPath"], images.folder), (max(across, 1), max(down, 1))
        tile = TileKind(image=image, area=(left, top, *size), size=size)
        outline = corners((x, y, number("the width", across * scale_x), number("the height", down * scale_y)))
        copies = []
        if level.get("bgPos") == "Repeat":
            u, v = (fraction(key, level.get(key, 0)) for key in ("bgPivotX", "bgPivotY"))
            copies = repeated(tile, (0, 0, *size_of(level, "pxWid", "pxHei")), (u, v), quotas.copies)
            if not copies:  # too many to cut off at the level's edges
                return [ImageLayer(name="Background image", image=image, size=size, repeat=(True, True))]
    picture = MapObject(id=-1, form="tile", outline=outline, placed_tile=PlacedTile(tile), pictures=copies)
    return [ObjectLayer(name="Background image", objects=[picture], derived=True)]
