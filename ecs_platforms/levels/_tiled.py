"""Reading a Tiled map, with its tilesets and templates, into a `Layout`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..components.scenery import Rgba
from ._errors import within
from ._geometry import placed
from ._model import (
    MAX_CELLS,
    CellSheet,
    ImageSheet,
    Layout,
    Point,
    Sheet,
    Stamp,
    Thing,
    ThingSheet,
    TileKind,
    check_cell_count,
)
from ._tiled_cells import cells_needed, read_cells
from ._tiled_files import MAX_NESTING, Record, properties_of, read_record
from ._tiled_shapes import SHAPES, anchor_of, check_picture, fitted, outline_of, point_of
from ._values import MAX_FILE_BYTES, color, find_image, flag, image_size, label, locate, number, whole

_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_ID_BITS = (1 << 28) - 1
_MAX_GRID_SIDE = 1 << 12  # pixels
_MAX_COPIED = 1 << 18  # points and properties: a template repeats them at no cost in bytes

Area = tuple[int, int, int, int]


def read_tiled(path: Path) -> Layout:
    record = read_record(path, "map")
    orientation = label(record.get("orientation") or "orthogonal").strip().lower()
    if orientation != "orthogonal":
        raise ValueError(f"{orientation:.60} maps are not supported, only orthogonal ones")
    if "layers" not in record:
        raise ValueError("not a Tiled map: it has no layers")
    infinite, grid = flag(record.get("infinite")), _tile_size(record)
    columns, rows = whole("width", record["width"], 0), whole("height", record["height"], 0)
    if not infinite:
        check_cell_count(columns, rows)
    if max(grid) > _MAX_GRID_SIDE:
        raise ValueError(f"cells of {grid[0]} by {grid[1]} are past the limit of {_MAX_GRID_SIDE:,} px")
    if (count := _count_cells(record, infinite)) > MAX_CELLS:
        raise ValueError(f"the layers have {count:,} cells in all, more than the limit of {MAX_CELLS:,}")
    reader = _Reader(path.parent, infinite, grid)
    tilesets = [reader.tileset(entry, path.parent) for entry in record.get("tilesets", [])]
    tilesets.sort(key=lambda pair: pair[0])
    order = record.get("renderorder") or "right-down"
    return Layout(
        **_labels(record),
        columns=columns,
        rows=rows,
        tile_size=grid,
        bounded=not infinite,
        background=_color(record, "backgroundcolor"),
        sheets=list(reader.sheets(record, None, tilesets)),
        parallax_origin=point_of(record, "parallaxoriginx", "parallaxoriginy"),
        backward=(order.startswith("left"), order.endswith("up")),
    )


def _count_cells(parent: Record, infinite: bool, depth: int = 0) -> int:
    """Size up every layer before any is decoded."""
    count = 0
    for record in parent.get("layers", []):
        if record.get("type") == "group":
            if depth == MAX_NESTING:
                raise ValueError(f"group {record.get('name', '')!r} is nested more than {MAX_NESTING} deep")
            count += _count_cells(record, infinite, depth + 1)
        elif record.get("type") == "tilelayer":
            with within(f"layer {record.get('name', '')!r}"):
                count += cells_needed(record, infinite)
    return count


@dataclass(slots=True)
class _Tileset:
    record: Record
    folder: Path
    entries: dict[int, Record]
    kinds: dict[int, TileKind] = field(default_factory=dict)  # read on first use

    @property
    def keeps_aspect(self) -> bool:
        return self.record.get("fillmode") == "preserve-aspect-fit"


_Tilesets = Sequence[tuple[int, _Tileset]]  # in order of their first ids


class _Reader:
    def __init__(self, folder: Path, infinite: bool, grid: tuple[int, int]) -> None:
        self.folder = folder
        self.infinite = infinite
        self.grid = grid
        self._templates: dict[str, tuple[Record, _Tilesets]] = {}
        self._records: dict[tuple[Path, str], Record] = {}
        self._tilesets: dict[Path, _Tileset] = {}
        self._images: dict[tuple[Path, str], str] = {}
        self._bytes = 0
        self._copied = 0
        self._cell_stamps: dict[int, Stamp] = {}

    def tileset(self, record: Record, folder: Path) -> tuple[int, _Tileset]:
        with within(f"tileset {record.get('source') or record.get('name', '')!r}"):
            first_id = whole("firstgid", record.get("firstgid", 1), 1)
            if not record.get("source"):
                return first_id, _Tileset(record, folder, _entries(record))
            path = locate(folder, record["source"])
            record, key = self._read(path, "tileset"), path.resolve()
            if key not in self._tilesets:
                self._tilesets[key] = _Tileset(record, path.parent, _entries(record))
            return first_id, self._tilesets[key]

    def sheets(self, parent: Record, group: Sheet | None, tilesets: _Tilesets) -> Iterator[Sheet]:
        for record in parent.get("layers", []):
            with within(f"layer {record.get('name', '')!r}"):
                common = _inherited(record, group)
                if record["type"] == "group":
                    yield from self.sheets(record, Sheet(**common), tilesets)
                elif record["type"] == "tilelayer":
                    yield self._cell_sheet(record, common, tilesets)
                elif record["type"] == "objectgroup":
                    objects = record.get("objects", [])
                    things = [self._thing(one, common["offset"], tilesets) for one in objects]
                    if record.get("draworder", "topdown") == "topdown":
                        order = sorted(range(len(things)), key=lambda i: float(objects[i].get("y", 0)))
                        things = [things[index] for index in order]
                    yield ThingSheet(**common, things=things)
                elif record["type"] == "imagelayer":
                    yield self._image_sheet(record, common)

    def _read(self, path: Path, expected: str) -> Record:
        size = path.stat().st_size
        key = path.resolve(), expected
        if key not in self._records:
            self._bytes += size
            if self._bytes > MAX_FILE_BYTES:
                raise ValueError(f"tilesets and templates are past the limit of {MAX_FILE_BYTES >> 20} MB")
            self._records[key] = read_record(path, expected)
        return self._records[key]

    def _image_sheet(self, record: Record, common: dict[str, Any]) -> ImageSheet:
        image, size = self._image(record, self.folder), None
        if image:
            size = image_size(self.folder / image) or self._image_size(record, image) or self.grid
            check_picture(*size)
        if "offsetx" not in record and "offsety" not in record:  # as early maps place an image
            common["offset"] = placed((common["offset"],), *point_of(record))[0]
        repeat = flag(record.get("repeatx")), flag(record.get("repeaty"))
        key = _color(record, "transparentcolor")
        return ImageSheet(**common, image=image, size=size, repeat=repeat, color_key=key)

    def _cell_sheet(self, record: Record, common: dict[str, Any], tilesets: _Tilesets) -> CellSheet:
        origin, columns, rows, cells = read_cells(record, self.infinite)
        stamps, keys = {}, set(cells) - {0}
        if blanks := {key for key in keys if not key & _ID_BITS}:  # flips of no tile
            cells = [0 if key in blanks else key for key in cells]
        for key in sorted(keys - blanks):
            try:
                stamps[key] = self._cell_stamp(key, tilesets)
            except ValueError as error:
                row, column = divmod(cells.index(key), columns)
                raise ValueError(f"column {origin[0] + column}, row {origin[1] + row}: {error}") from None
        return CellSheet(**common, columns=columns, rows=rows, origin=origin, cells=cells, stamps=stamps)

    def _cell_stamp(self, key: int, tilesets: _Tilesets) -> Stamp:
        if key not in self._cell_stamps:
            stamp, tileset = self._stamp(key, tilesets)
            fits = tileset.record.get("tilerendersize") == "grid"
            self._cell_stamps[key] = fitted(stamp, self.grid, tileset.keeps_aspect) if fits else stamp
        return self._cell_stamps[key]

    def _stamp(self, key: int, tilesets: _Tilesets) -> tuple[Stamp, _Tileset]:
        tile_id = key & _ID_BITS
        place = bisect_right(tilesets, tile_id, key=lambda pair: pair[0])
        if not place:
            raise ValueError(f"tile id {tile_id} is in no tileset")
        first_id, tileset = tilesets[place - 1]
        index = tile_id - first_id
        if index not in tileset.kinds:
            with within(f"tile id {tile_id}, tileset {tileset.record.get('name', '')!r}"):
                tileset.kinds[index] = self._tile_kind(tileset, index)
        flips = bool(key & _FLIP_DIAGONAL), bool(key & _FLIP_X), bool(key & _FLIP_Y)
        return Stamp(tileset.kinds[index], *flips), tileset

    def _tile_kind(self, tileset: _Tileset, index: int) -> TileKind:
        record, entry = tileset.record, tileset.entries.get(index, {})
        image, area, size = self._picture(tileset, index)
        animation = []
        for frame in entry.get("animation") or ():
            with within(f"animation frame {frame['tileid']!r:.60}"):
                path, part, _ = self._picture(tileset, whole("tileid", frame["tileid"], 0))
                if path:
                    animation.append((path, part, whole("duration", frame.get("duration", 0), 0)))
        shapes = (entry.get("objectgroup") or {}).get("objects", [])
        return TileKind(
            **_labels(entry, "type"),
            image=image,
            area=area,
            size=size,
            offset=point_of(record.get("tileoffset", {})),
            anchor=anchor_of(record.get("objectalignment", "unspecified")),
            # A shape is no picture, so a tile cannot come to hold itself.
            shapes=[self._thing({**s, "gid": 0}, (0.0, 0.0), (), tileset.folder) for s in shapes],
            color_key=_color(record, "transparentcolor") or _color(entry, "transparentcolor"),
            animation=tuple(animation),
        )

    def _picture(self, tileset: _Tileset, index: int) -> tuple[str | None, Area | None, tuple[int, int]]:
        record, entry = tileset.record, tileset.entries.get(index, {})
        area = None
        if image := self._image(record, tileset.folder):
            size, area = _tile_size(record), _area_in_sheet(record, index, self._image_size(record, image))
        elif index not in tileset.entries and "image" not in record:
            raise ValueError("no such tile")
        else:
            image = self._image(entry, tileset.folder)
            size = self._image_size(entry, image) or _tile_size(record)
            if any(key in entry for key in ("x", "y", "width", "height")):
                x, y = whole("x", entry.get("x", 0), 0), whole("y", entry.get("y", 0), 0)
                width = whole("width", entry.get("width", 0), 0) or size[0]
                size = width, whole("height", entry.get("height", 0), 0) or size[1]
                area = x, y, *size
        check_picture(*size)
        return image, area, size

    def _thing(self, record: Record, offset: Point, tilesets: _Tilesets, folder: Path | None = None) -> Thing:
        with within(f"object {label(record.get('id', record.get('name')))}"):
            if record.get("template"):
                base, base_tilesets = self._template(folder or self.folder, record["template"])
                tilesets = tilesets if "gid" in record else base_tilesets
                self._copied += sum(len(base.get(key) or ()) for key in ("polygon", "polyline", "properties"))
                if self._copied > _MAX_COPIED:
                    raise ValueError(f"templates repeat more than {_MAX_COPIED:,} points and properties")
                record = _overridden(base, record)
            key = int(record.get("gid", 0))
            stamp, tileset = self._stamp(key, tilesets) if key else (None, None)
            form, outline = outline_of(record, stamp, tileset is not None and tileset.keeps_aspect)
            x, y = point_of(record)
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

    def _template(self, folder: Path, reference: str) -> tuple[Record, _Tilesets]:
        key = f"{folder}/{reference}"
        if key not in self._templates:
            with within(f"template {reference!r}"):
                path = locate(folder, reference)
                record = self._read(path, "template")
                if record["object"].get("template"):
                    raise ValueError("a template cannot use a template, which could make a cycle")
                tilesets = [self.tileset(record["tileset"], path.parent)] if "tileset" in record else []
                self._templates[key] = record["object"], tilesets
        return self._templates[key]

    def _image(self, record: Record, folder: Path) -> str | None:
        if not record.get("image"):
            return None
        key = folder, record["image"]
        if key not in self._images:
            self._images[key] = find_image(self.folder, *key)
        return self._images[key]

    def _image_size(self, record: Record, image: str | None) -> tuple[int, int] | None:
        width, height = (whole(key, record.get(key) or 0, 0) for key in ("imagewidth", "imageheight"))
        size = (width, height) if width and height else image_size(self.folder / image) if image else None
        return size if size and min(size) else None


def _entries(tileset: Record) -> dict[int, Record]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict):  # before Tiled 1.2
        tiles = [{**tile, "id": key} for key, tile in tiles.items()]
    entries = {whole("id", tile["id"], 0): tile for tile in tiles}
    for name in ("properties", "propertytypes"):
        for key, value in tileset.get(f"tile{name}", {}).items():
            entries.setdefault(whole("id", key, 0), {})[name] = value
    return entries


def _inherited(record: Record, parent: Sheet | None) -> dict[str, Any]:
    """Return what every layer has, combined with its group's."""
    group = parent or Sheet()
    x, y = point_of(record, "offsetx", "offsety")
    across, down = (number(key, record.get(key, 1)) for key in ("parallaxx", "parallaxy"))
    tint = _color(record, "tintcolor") or (255, 255, 255, 255)
    return {
        **_labels(record),
        "groups": (parent, *parent.groups) if parent else (),
        "offset": (group.offset[0] + x, group.offset[1] + y),
        "opacity": group.opacity * max(0.0, min(number("opacity", record.get("opacity", 1)), 1.0)),
        "parallax": tuple(
            number("parallax", a * b) for a, b in zip(group.parallax, (across, down), strict=True)
        ),
        "tint": tuple(round(a * b / 255) for a, b in zip(group.tint, tint, strict=True)),
        "visible": group.visible and flag(record.get("visible", True)),
    }


def _overridden(base: Record, record: Record) -> Record:
    """Return a template's object with an instance's changes."""
    replaced = SHAPES if any(record.get(shape) for shape in SHAPES) else ()
    return {
        **{key: value for key, value in base.items() if key not in replaced},
        **record,
        "type": _kind(record, "type") or _kind(base, "type"),
        "properties": properties_of(base) | properties_of(record),
    }


def _kind(record: Record, key: str) -> str:
    return label(record.get(key) or record.get("class"))  # Tiled 1.9 alone calls every type a class


def _labels(record: Record, class_key: str = "class") -> dict[str, Any]:
    name = label(record.get("name"))
    return {"name": name, "kind": _kind(record, class_key), "properties": properties_of(record)}


def _color(record: Record, key: str) -> Rgba | None:
    return color(record[key]) if record.get(key) else None


def _tile_size(record: Record) -> tuple[int, int]:
    return whole("tilewidth", record["tilewidth"], 1), whole("tileheight", record["tileheight"], 1)


def _area_in_sheet(record: Record, index: int, sheet: tuple[int, int] | None) -> Area:
    width, height = _tile_size(record)
    margin, spacing = (
        whole("margin", record.get("margin", 0), 0),
        whole("spacing", record.get("spacing", 0), 0),
    )
    columns, count = (
        whole("columns", record.get("columns", 0), 0),
        whole("tilecount", record.get("tilecount", 0), 0),
    )
    if sheet:
        columns = columns or (sheet[0] - margin + spacing) // (width + spacing)
        count = count or columns * ((sheet[1] - margin + spacing) // (height + spacing))
    if 0 < count <= index:
        raise ValueError(f"no such tile, as the tileset has only {count}")
    row, column = divmod(index, max(columns, 1))
    return margin + column * (width + spacing), margin + row * (height + spacing), width, height
