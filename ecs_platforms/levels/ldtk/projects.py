"""Reading one level of an LDtk project."""

import math
from typing import Any

from .._errors import within
from .._geometry import corners
from .._images import Images
from .._limits import Contents, cell_side, check_cell_count
from .._model import ImageLayer, Layer, Layout, MapObject, ObjectLayer, PlacedTile, Point, TileKind
from .._values import Record, color, fraction, label, number, whole
from .entities import Entities, fields_of
from .pictures import repeated
from .tiles import Tilesets, cell_counts, tile_layers, value_layer


def layout_of(project: Record, level: Record, images: Images) -> Layout:
    contents, instances, defs = Contents(), level["layerInstances"], project["defs"]
    grid, columns, rows = size_up(project, level, contents)
    tilesets = Tilesets(defs.get("tilesets") or [], images)
    entities = Entities(defs.get("entities") or [], instances, tilesets, contents.copies)
    definitions = {layer["uid"]: layer for layer in defs["layers"]}
    layers = _background(level, images, contents)
    middle = whole("pxWid", level["pxWid"]) / 2, whole("pxHei", level["pxHei"]) / 2
    for layer in reversed(instances):  # the file lists the top one first
        with within(f"layer {layer['__identifier']!r}"):
            if layer["layerDefUid"] not in definitions:
                raise ValueError(f"the project defines no layer with uid {layer['layerDefUid']!r:.60}")
            definition = definitions[layer["layerDefUid"]]
            layers += _layers(layer, definition, _parallax(definition, middle), tilesets, entities, contents)
    background = level.get("__bgColor") or level.get("bgColor") or project.get("defaultLevelBgColor")
    values = [value for layer in defs["layers"] for value in layer.get("intGridValues") or ()]
    return Layout(
        properties=fields_of(level, lambda kind, value: value),
        columns=columns,
        rows=rows,
        tile_size=(grid, grid),
        bounded=True,
        background=color(background) if background else None,
        layers=layers,
        folder=images.folder.absolute(),
        palettes=list(tilesets.by_uid.values()),
        defined=[label(one.get("identifier")) for one in (*values, *(defs.get("entities") or ()))],
    )


def size_up(project: Record, level: Record, contents: Contents) -> tuple[int, int, int]:
    """Return the grid size, the columns and the rows, having held every layer to the limits.

    Tiles spend what is left, once they are stacked.
    """
    layers = level["layerInstances"]
    if not isinstance(layers, list):
        raise ValueError("layerInstances must be a list")
    grid = _main_grid(project, layers)
    columns, rows = (-(-whole(side, level[side], 1) // grid) for side in ("pxWid", "pxHei"))
    check_cell_count(columns, rows)
    contents.area.spend(columns * rows)
    for layer in layers:
        with within(f"layer {layer['__identifier']!r}"):
            contents.layers.spend(1)
            contents.objects.spend(len(layer.get("entityInstances") or ()))
            if layer["__type"] == "IntGrid":
                contents.cells.spend(math.prod(cell_counts(layer)))
    return grid, columns, rows


def _parallax(definition: Record, middle: Point) -> dict[str, Any]:
    """A layer that lags shrinks about the view's center, or else lines up at the level's middle."""
    lag_x, lag_y = (number("parallax", definition.get(f"parallaxFactor{axis}", 0)) for axis in "XY")
    if not (lag_x or lag_y):
        return {}
    shrinks = definition.get("parallaxScaling", True)
    scale = max(0.01, 1 - lag_x) if shrinks else 1.0
    return {
        "parallax": (1 - lag_x, 1 - lag_y),
        "parallax_origin": (0, 0) if shrinks else middle,
        "scale": scale,
    }


def _main_grid(project: Record, layers: list[Record]) -> int:
    """Return the project's grid size, unless the layers that may be ground all use another."""
    default = project.get("defaultGridSize", 16)
    sizes = [layer["__gridSize"] for layer in layers if layer["__type"] == "IntGrid"]
    sizes = sizes or [layer["__gridSize"] for layer in layers if layer["__type"] != "Entities"]
    return cell_side("the grid size", default if default in sizes or not sizes else sizes[0])


def _layers(
    layer: Record,
    definition: Record,
    parallax: dict[str, Any],
    tilesets: Tilesets,
    entities: Entities,
    contents: Contents,
) -> list[Layer]:
    grid = cell_side("the grid size", layer["__gridSize"])
    x, y = (number("the offset", layer.get(f"__pxTotalOffset{axis}", 0)) for axis in "XY")
    common: dict[str, Any] = {
        "name": str(layer["__identifier"]),
        "properties": dict.fromkeys(map(str, definition.get("uiFilterTags") or ()), True),
        "offset": (x, y),
        "opacity": fraction("__opacity", layer.get("__opacity", 1)),
        **parallax,
        "visible": bool(layer.get("visible", True)),
    }
    kind = layer["__type"]
    if kind == "Entities":
        return [ObjectLayer(objects=entities.objects(layer, grid, (x, y)), **common)]
    if kind not in ("IntGrid", "Tiles", "AutoLayer"):
        raise ValueError(f"unknown layer type {kind!r:.60}")
    common["cell_size"] = grid, grid
    values = [value_layer(layer, definition, common)] if kind == "IntGrid" else []
    return [*values, *tile_layers(layer, definition, tilesets, common, contents)]


def _background(level: Record, images: Images, contents: Contents) -> list[Layer]:
    place = level.get("__bgPos")
    if not (level.get("bgRelPath") and place):
        return []
    with within("the background image"):
        left, top, across, down = (max(0, round(number("cropRect", side))) for side in place["cropRect"])
        x, y = (number("topLeftPx", value) for value in place["topLeftPx"])
        scale_x, scale_y = (number("scale", value) for value in place["scale"])
        size = max(across, 1), max(down, 1)
        tile = TileKind(image=images.find(level["bgRelPath"]), area=(left, top, *size), size=size)
        outline = corners((x, y, number("the width", across * scale_x), number("the height", down * scale_y)))
        copies = []
        if level.get("bgPos") == "Repeat":
            pivot = (
                fraction("bgPivotX", level.get("bgPivotX", 0)),
                fraction("bgPivotY", level.get("bgPivotY", 0)),
            )
            copies = repeated(tile, (0, 0, int(level["pxWid"]), int(level["pxHei"])), pivot, contents.copies)
            if not copies:  # too many to cut off at the level's edges
                return [ImageLayer(name="Background image", image=tile.image, size=size, repeat=(True, True))]
    picture = MapObject(id=-1, form="tile", outline=outline, placed_tile=PlacedTile(tile), pictures=copies)
    return [ObjectLayer(name="Background image", objects=[picture], derived=True)]
