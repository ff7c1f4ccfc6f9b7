"""Reading a Tiled map, with its tilesets and templates, into a `Layout`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._errors import within
from ._geometry import bounds, corners, oval, placed
from ._model import (
    CellSheet,
    Form,
    ImageSheet,
    Layout,
    Outline,
    Point,
    Sheet,
    Stamp,
    Thing,
    ThingSheet,
    TileKind,
)
from ._tiled_cells import read_cells
from ._tiled_files import Record, properties_of, read_record
from ._values import color, flag, locate, number, png_size, whole

_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_ID_BITS = (1 << 28) - 1
_MAX_GROUP_DEPTH = 64


def read_tiled(path: Path) -> Layout:
    record = read_record(path, "map")
    if (orientation := record.get("orientation", "orthogonal")) != "orthogonal":
        raise ValueError(f"{orientation} maps are not supported, only orthogonal ones")
    if "layers" not in record:
        raise ValueError("not a Tiled map: it has no layers")
    reader = _Reader(path.parent, flag(record.get("infinite")))
    tilesets = [reader.tileset(entry, path.parent) for entry in record.get("tilesets", [])]
    return Layout(
        **_labels(record, "class"),
        columns=whole("width", record["width"], 0),
        rows=whole("height", record["height"], 0),
        tile_size=_tile_size(record),
        bounded=not reader.infinite,
        background=color(record["backgroundcolor"]) if record.get("backgroundcolor") else None,
        sheets=list(reader.sheets(record, Sheet(), tilesets)),
    )


@dataclass(slots=True)
class _Tileset:
    first_id: int
    record: Record
    folder: Path
    entries: dict[int, Record]
    kinds: dict[int, TileKind] = field(default_factory=dict)  # read on first use


class _Reader:
    def __init__(self, folder: Path, infinite: bool) -> None:
        self.folder = folder
        self.infinite = infinite
        self._templates: dict[str, tuple[Record, list[_Tileset]]] = {}
        self._images: dict[tuple[Path, str], str] = {}

    def tileset(self, record: Record, folder: Path) -> _Tileset:
        with within(f"tileset {record.get('source') or record.get('name', '')!r}"):
            first_id = whole("firstgid", record.get("firstgid", 1), 1)
            if record.get("source"):
                path = locate(folder, record["source"])
                record, folder = read_record(path, "tileset"), path.parent
            tiles = record.get("tiles", [])
            if isinstance(tiles, dict):  # before Tiled 1.2
                tiles = [{**tile, "id": key} for key, tile in tiles.items()]
            entries = {whole("id", tile["id"], 0): tile for tile in tiles}
            for key, properties in record.get("tileproperties", {}).items():
                entries.setdefault(whole("id", key, 0), {})["properties"] = properties
            return _Tileset(first_id, record, folder, entries)

    def sheets(
        self, parent: Record, group: Sheet, tilesets: list[_Tileset], depth: int = 0
    ) -> Iterator[Sheet]:
        if depth > _MAX_GROUP_DEPTH:
            raise ValueError(f"groups are nested more than {_MAX_GROUP_DEPTH} deep")
        for record in parent.get("layers", []):
            with within(f"layer {record.get('name', '')!r}"):
                x, y = _point(record, "offsetx", "offsety")
                across, down = (number(key, record.get(key, 1)) for key in ("parallaxx", "parallaxy"))
                common: dict[str, Any] = {
                    **_labels(record, "class"),
                    "groups": (group, *group.groups) if depth else (),
                    "offset": (group.offset[0] + x, group.offset[1] + y),
                    "opacity": group.opacity * number("opacity", record.get("opacity", 1)),
                    "parallax": (group.parallax[0] * across, group.parallax[1] * down),
                    "visible": group.visible and flag(record.get("visible", True)),
                }
                if record["type"] == "group":
                    yield from self.sheets(record, Sheet(**common), tilesets, depth + 1)
                elif record["type"] == "tilelayer":
                    yield self._cell_sheet(record, common, tilesets)
                elif record["type"] == "objectgroup":
                    things = [
                        self._thing(one, common["offset"], tilesets) for one in record.get("objects", [])
                    ]
                    if record.get("draworder", "topdown") == "topdown":
                        things.sort(key=lambda thing: max(y for _, y in thing.outline))
                    yield ThingSheet(**common, things=things)
                elif record["type"] == "imagelayer":
                    image = self._image(record, self.folder)
                    repeat = flag(record.get("repeatx")), flag(record.get("repeaty"))
                    yield ImageSheet(
                        **common, image=image, size=self._image_size(record, image), repeat=repeat
                    )

    def _cell_sheet(self, record: Record, common: dict[str, Any], tilesets: list[_Tileset]) -> CellSheet:
        origin, columns, rows, cells = read_cells(record, self.infinite)
        stamps = {}
        for key in sorted(set(cells) - {0}):
            try:
                stamps[key] = self._stamp(key, tilesets)
            except ValueError as error:
                row, column = divmod(cells.index(key), columns)
                raise ValueError(f"column {origin[0] + column}, row {origin[1] + row}: {error}") from None
        return CellSheet(**common, columns=columns, rows=rows, origin=origin, cells=cells, stamps=stamps)

    def _stamp(self, key: int, tilesets: list[_Tileset]) -> Stamp:
        tile_id = key & _ID_BITS
        tileset = max((t for t in tilesets if t.first_id <= tile_id), key=lambda t: t.first_id, default=None)
        if tileset is None:
            raise ValueError(f"tile id {tile_id} is in no tileset")
        index = tile_id - tileset.first_id
        if index not in tileset.kinds:
            with within(f"tile id {tile_id}, tileset {tileset.record.get('name', '')!r}"):
                tileset.kinds[index] = self._tile_kind(tileset, index)
        return Stamp(
            tileset.kinds[index], bool(key & _FLIP_DIAGONAL), bool(key & _FLIP_X), bool(key & _FLIP_Y)
        )

    def _tile_kind(self, tileset: _Tileset, index: int) -> TileKind:
        record, entry = tileset.record, tileset.entries.get(index, {})
        size, area = _tile_size(record), None
        if image := self._image(record, tileset.folder):
            area = _area_in_sheet(record, index, self._image_size(record, image))
        elif index not in tileset.entries and "image" not in record:
            raise ValueError("no such tile")
        else:
            image = self._image(entry, tileset.folder)
            size = self._image_size(entry, image) or size
            if entry.get("width") and entry.get("height"):
                size = whole("width", entry["width"], 1), whole("height", entry["height"], 1)
                area = (whole("x", entry.get("x", 0), 0), whole("y", entry.get("y", 0), 0), *size)
        shapes = entry.get("objectgroup", {}).get("objects", [])
        return TileKind(
            **_labels(entry, "type"),
            image=image,
            area=area,
            size=size,
            offset=_point(record.get("tileoffset", {})),
            anchor=_anchor(record.get("objectalignment", "unspecified")),
            fits_grid=record.get("tilerendersize") == "grid",
            shapes=[self._thing(shape, (0.0, 0.0), []) for shape in shapes],
        )

    def _thing(self, record: Record, offset: Point, tilesets: list[_Tileset]) -> Thing:
        with within(f"object {record.get('id', record.get('name', ''))}"):
            if record.get("template"):
                base, base_tilesets = self._template(record["template"])
                tilesets = tilesets if "gid" in record else base_tilesets
                record = {**base, **record, "properties": properties_of(base) | properties_of(record)}
            key = int(record.get("gid", 0))
            stamp = self._stamp(key, tilesets) if key else None
            form, outline = _outline(record, stamp)
            x, y = _point(record)
            angle = number("rotation", record.get("rotation", 0))
            return Thing(
                **_labels(record, "type"),
                id=whole("id", record.get("id", 0)),
                form=form,
                outline=placed(outline, x + offset[0], y + offset[1], angle),
                angle=angle,
                stamp=stamp,
                visible=flag(record.get("visible", True)),
            )

    def _template(self, reference: str) -> tuple[Record, list[_Tileset]]:
        if reference not in self._templates:
            with within(f"template {reference!r}"):
                path = locate(self.folder, reference)
                record = read_record(path, "template")
                tilesets = [self.tileset(record["tileset"], path.parent)] if "tileset" in record else []
                self._templates[reference] = record["object"], tilesets
        return self._templates[reference]

    def _image(self, record: Record, folder: Path) -> str | None:
        if not record.get("image"):
            return None
        key = folder, record["image"]
        if key not in self._images:
            self._images[key] = Path(os.path.relpath(locate(*key), self.folder)).as_posix()
        return self._images[key]

    def _image_size(self, record: Record, image: str | None) -> tuple[int, int] | None:
        if record.get("imagewidth") and record.get("imageheight"):
            return whole("image width", record["imagewidth"], 0), whole(
                "image height", record["imageheight"], 0
            )
        return png_size(self.folder / image) if image else None


def _labels(record: Record, class_key: str) -> dict[str, Any]:
    kind = record.get(class_key) or record.get("class") or ""  # Tiled 1.9 alone calls every type a class
    return {"name": str(record.get("name", "")), "kind": str(kind), "properties": properties_of(record)}


def _point(record: Record, x: str = "x", y: str = "y") -> Point:
    return number(x, record.get(x, 0)), number(y, record.get(y, 0))


def _tile_size(record: Record) -> tuple[int, int]:
    return whole("tilewidth", record["tilewidth"], 1), whole("tileheight", record["tileheight"], 1)


def _anchor(alignment: str) -> Point:
    if alignment == "unspecified":
        return 0.0, 1.0
    x = 0.0 if "left" in alignment else 1.0 if "right" in alignment else 0.5
    return x, 0.0 if "top" in alignment else 1.0 if "bottom" in alignment else 0.5


def _area_in_sheet(
    record: Record, index: int, image_size: tuple[int, int] | None
) -> tuple[int, int, int, int]:
    width, height = _tile_size(record)
    margin, spacing = (
        whole("margin", record.get("margin", 0), 0),
        whole("spacing", record.get("spacing", 0), 0),
    )
    columns, count = (
        whole("columns", record.get("columns", 0), 0),
        whole("tilecount", record.get("tilecount", 0), 0),
    )
    if image_size:
        columns = columns or (image_size[0] - margin + spacing) // (width + spacing)
        count = count or columns * ((image_size[1] - margin + spacing) // (height + spacing))
    if 0 < count <= index:
        raise ValueError(f"no such tile, as the tileset has only {count}")
    row, column = divmod(index, max(columns, 1))
    return margin + column * (width + spacing), margin + row * (height + spacing), width, height


def _outline(record: Record, stamp: Stamp | None) -> tuple[Form, Outline]:
    """Return an object's shape about the point that places it."""
    width, height = _point(record, "width", "height")
    if stamp:
        tile = stamp.tile
        width, height = width or tile.size[0], height or tile.size[1]
        x = width * (tile.offset[0] / max(tile.size[0], 1) - tile.anchor[0])
        y = height * (tile.offset[1] / max(tile.size[1], 1) - tile.anchor[1])
        return "tile", corners((x, y, width, height))
    if record.get("polygon"):
        return "polygon", tuple(map(_point, record["polygon"]))
    if record.get("polyline"):
        return "polyline", tuple(map(_point, record["polyline"]))
    if record.get("point") or not (width or height):
        return "point", ((0.0, 0.0),)
    box = bounds(((0.0, 0.0), (width, height)))
    if record.get("ellipse"):
        return "ellipse", oval(box)
    return "text" if record.get("text") else "rectangle", corners(box)
