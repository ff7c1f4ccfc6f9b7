"""Reading one level of an LDtk project."""

from pathlib import Path
from typing import Any

from .._errors import within
from .._geometry import corners
from .._images import Images
from .._limits import Contents, cell_side, check_cell_count
from .._model import Layer, Layout, MapObject, ObjectLayer, PlacedTile, TileKind
from .._values import Record, color, fraction, locate, number, parse_json, read_text, whole
from ..roles.words import plain
from .entities import Entities, fields_of
from .tiles import Tilesets, cell_counts, tile_layers, value_layer


def is_ldtk(path: Path) -> bool:
    """A project may also be saved as .json, and then two of its keys tell."""
    if path.suffix.lower() in (".ldtk", ".ldtkl"):
        return True
    text = read_text(path) if path.suffix.lower() == ".json" else ""
    return '"jsonVersion"' in text and '"defs"' in text


def read_ldtk(path: Path, wanted: str | int | None) -> Layout:
    """Return the level with that name, "World/Level", iid or index; by default the first."""
    if path.suffix.lower() == ".ldtkl":
        path, wanted = _project_of(path), _read_json(path)["iid"] if wanted is None else wanted
    project = _read_json(path)
    if "defs" not in project:
        raise ValueError("expected an LDtk project, which has 'defs'")
    levels = _levels(project)
    name, level = _choose(levels, wanted)
    with within(f"level {name!r}"):
        if level.get("layerInstances") is None and level.get("externalRelPath"):
            with within(level["externalRelPath"]):
                level = _read_json(locate(path.parent, level["externalRelPath"]))
        return _layout(project, level, path.parent, name, [name for name, _ in levels])


def _project_of(level_file: Path) -> Path:
    """Separate level files lie in a folder that is named after their project."""
    folder = level_file.absolute().parent
    for suffix in (".ldtk", ".json"):
        if (project := locate(folder.parent, folder.name + suffix)).is_file():
            return project
    raise ValueError(f"a level file needs its project, {folder.name}.ldtk, beside its folder")


def _read_json(path: Path) -> Record:
    text = read_text(path)
    if not text.strip():
        raise ValueError("the file is empty")
    record = parse_json(text)
    if not isinstance(record, dict):
        raise ValueError("expected a JSON object")
    return record


def _levels(project: Record) -> list[tuple[str, Record]]:
    worlds = project.get("worlds") or []
    found = [(str(level["identifier"]), level) for level in project.get("levels") or []]
    for world in worlds:
        prefix = f"{world['identifier']}/" if len(worlds) > 1 else ""
        found += [(f"{prefix}{level['identifier']}", level) for level in world["levels"]]
    if not found:
        raise ValueError("the project has no levels")
    return found


def _choose(levels: list[tuple[str, Record]], wanted: str | int | None) -> tuple[str, Record]:
    if wanted is None:
        return levels[0]
    text = str(wanted)
    if isinstance(wanted, str):
        for simplified in (str, plain):
            for name, level in levels:
                if simplified(text) in map(simplified, (name, level["identifier"], level.get("iid") or name)):
                    return name, level
    if text.isdecimal() and int(text) < len(levels):
        return levels[int(text)]
    raise ValueError(f"there is no level {wanted!r}; the levels are {', '.join(name for name, _ in levels)}")


def _layout(project: Record, level: Record, folder: Path, name: str, names: list[str]) -> Layout:
    instances = level["layerInstances"]
    if not isinstance(instances, list):
        raise ValueError("layerInstances must be a list")
    grid = _main_grid(project, instances)
    width, height = whole("pxWid", level["pxWid"], 1), whole("pxHei", level["pxHei"], 1)
    columns, rows = -(-width // grid), -(-height // grid)
    check_cell_count(columns, rows)
    contents, images = _size_up(instances), Images(folder)
    tilesets = Tilesets(project["defs"].get("tilesets") or [], images)
    entities = Entities(project["defs"].get("entities") or [], instances, tilesets)
    definitions = {layer["uid"]: layer for layer in project["defs"]["layers"]}
    layers = _background(level, images)
    for layer in reversed(instances):  # the file lists the top one first
        with within(f"layer {layer['__identifier']!r}"):
            if layer["layerDefUid"] not in definitions:
                raise ValueError(f"the project defines no layer with uid {layer['layerDefUid']!r:.60}")
            layers += _layers(layer, definitions[layer["layerDefUid"]], tilesets, entities, contents)
    background = level.get("__bgColor") or level.get("bgColor") or project.get("defaultLevelBgColor")
    return Layout(
        name=name,
        properties=fields_of(level, lambda kind, value: value),
        columns=columns,
        rows=rows,
        tile_size=(grid, grid),
        bounded=True,
        background=color(background) if background else None,
        layers=layers,
        levels=names,
    )


def _size_up(layers: list[Record]) -> Contents:
    """Hold every layer to the limits before any is read. Tiles spend what is left, once they are stacked."""
    contents = Contents()
    for layer in layers:
        with within(f"layer {layer['__identifier']!r}"):
            contents.layers.spend(1)
            contents.objects.spend(len(layer.get("entityInstances") or ()))
            if layer["__type"] == "IntGrid":
                columns, rows = cell_counts(layer)
                contents.cells.spend(columns * rows)
    return contents


def _main_grid(project: Record, layers: list[Record]) -> int:
    """Return the project's grid size, unless the layers that may be ground all use another."""
    default = project.get("defaultGridSize", 16)
    sizes = [layer["__gridSize"] for layer in layers if layer["__type"] == "IntGrid"]
    sizes = sizes or [layer["__gridSize"] for layer in layers if layer["__type"] != "Entities"]
    return cell_side("the grid size", default if default in sizes or not sizes else sizes[0])


def _layers(
    layer: Record, definition: Record, tilesets: Tilesets, entities: Entities, contents: Contents
) -> list[Layer]:
    grid = cell_side("the grid size", layer["__gridSize"])
    x, y = (number("the offset", layer.get(f"__pxTotalOffset{axis}", 0)) for axis in "XY")
    lag_x, lag_y = (number("parallax", definition.get(f"parallaxFactor{axis}", 0)) for axis in "XY")
    common: dict[str, Any] = {
        "name": str(layer["__identifier"]),
        "properties": dict.fromkeys(map(str, definition.get("uiFilterTags") or ()), True),
        "offset": (x, y),
        "opacity": fraction("__opacity", layer.get("__opacity", 1)),
        "parallax": (1 - lag_x, 1 - lag_y),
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


def _background(level: Record, images: Images) -> list[Layer]:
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
    picture = MapObject(id=-1, form="tile", outline=outline, placed_tile=PlacedTile(tile))
    return [ObjectLayer(name="Background image", objects=[picture], derived=True)]
