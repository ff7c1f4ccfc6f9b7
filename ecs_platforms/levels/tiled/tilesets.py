"""Tiled's tilesets, objects and templates.

These are read together because each may hold the other: a template has a tileset, whose tiles have shapes,
which are objects.
"""

import os
import warnings
from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from ...components.scenery import Still
from .._files import ImageFinder, find_moved, locate, read_bytes, use
from .._geometry import Box, Outline, Point, Size, bounds, capsule, corners, in_pixels, oval, placed
from .._model import Form, MapObject, PlacedTile, TileKind
from .._values import (
    MAX_COPIED,
    MAX_FILE_BYTES,
    Quota,
    Record,
    check_picture,
    count_of,
    flag,
    number,
    point_of,
    printable,
    size_of,
    whole,
    within,
)
from .records import PropertyReader, class_of, color_of, expect, parse_record, spend_copies

ID_BITS = (1 << 28) - 1
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_SHAPES = ("polygon", "polyline", "point", "ellipse", "capsule", "text")

Area = tuple[int, int, int, int]


class TiledTileset:
    """One sheet of tiles, or a collection of images. A tile is read when a map first uses it."""

    def __init__(self, record: Record, folder: Path, reader: "ObjectReader") -> None:
        self.name = printable(record.get("name"))
        self.fits_grid = record.get("tilerendersize") == "grid"
        self.keeps_aspect = record.get("fillmode") == "preserve-aspect-fit"
        self._record, self._folder, self._reader, self._images = record, folder, reader, reader.images
        self._entries = _entries(record)
        self._tiles: dict[int, TileKind] = {}

    def tile(self, tile_id: int, first_id: int) -> TileKind:
        index = tile_id - first_id
        if index not in self._tiles:
            with within(f"tile id {tile_id}, tileset {self.name!r}"):
                self._tiles[index] = self._read_tile(index)
        return self._tiles[index]

    def with_id(self, number: int) -> TileKind | None:
        known = 0 <= number < self._sheet_layout[3] if self._sheet else number in self._entries
        return self.tile(number, 0) if known else None

    def classes(self) -> Mapping[int, Collection[str]]:
        return {index: [class_of(entry)] for index, entry in self._entries.items()}

    def _read_tile(self, index: int) -> TileKind:
        entry = self._entries.get(index, {})
        image, area, size = self._picture(index)
        shapes = (entry.get("objectgroup") or {}).get("objects", [])
        return TileKind(
            **self._reader.properties.labels(entry, self._folder, "tile"),
            offset=self._offset,
            anchor=self._anchor,
            image=image,
            area=area,
            size=size,
            tileset=self.name,
            id=index,
            missing=image in self._images.missing,
            # A collision shape is no picture, so a tile cannot come to hold itself.
            shapes=[self._reader.read(shape | {"gid": 0}, self._folder) for shape in shapes],
            color_key=color_of(self._record, "transparentcolor") or color_of(entry, "transparentcolor"),
            animation=self._animation(entry["animation"]) if entry.get("animation") else (),
        )

    def _animation(self, frames: Sequence[Record]) -> tuple[Still, ...]:
        stills = []
        for frame in frames:
            with within(f"animation frame {frame['tileid']!r:.60}"):
                image, area, _ = self._picture(whole("tileid", frame["tileid"], 0))
                if image:
                    stills.append((image, area, count_of(frame, "duration")))
        return tuple(stills)

    def _picture(self, index: int) -> tuple[str | None, Area | None, Size]:
        area = None
        if image := self._sheet:
            area, size = self._area_in_sheet(index), self._tile_size
        elif index not in self._entries and "image" not in self._record:
            if index > max(self._entries, default=0):
                raise ValueError("no such tile")
            message = f"the image of tile {index} has been removed from the tileset {self.name!r}"
            warnings.warn(f"{message}: a placeholder stands in for it", stacklevel=1)
            image, size = f"{self.name} tile {index}", self._tile_size
            self._images.missing.add(image)
        else:
            entry = self._entries.get(index, {})
            image = self._images.find(entry.get("image"), self._folder)
            size = stated_size(entry) or (self._images.size(image) if image else None) or self._tile_size
            if not entry.keys().isdisjoint(("x", "y", "width", "height")):
                size = count_of(entry, "width") or size[0], count_of(entry, "height") or size[1]
                area = count_of(entry, "x"), count_of(entry, "y"), *size
        check_picture(*size)
        return image, area, size

    def _area_in_sheet(self, index: int) -> Area:
        (width, height), (margin, spacing, columns, count) = self._tile_size, self._sheet_layout
        if 0 < count <= index:
            raise ValueError(f"no such tile, as the tileset has only {count}")
        row, column = divmod(index, max(columns, 1))
        return margin + column * (width + spacing), margin + row * (height + spacing), width, height

    @cached_property
    def _offset(self) -> Point:
        return point_of(self._record.get("tileoffset", {}))

    @cached_property
    def _anchor(self) -> Point:
        alignment = self._record.get("objectalignment", "unspecified")
        if alignment == "unspecified":
            return 0.0, 1.0
        x = 0.0 if "left" in alignment else 1.0 if "right" in alignment else 0.5
        return x, 0.0 if "top" in alignment else 1.0 if "bottom" in alignment else 0.5

    @cached_property
    def _tile_size(self) -> Size:
        return size_of(self._record, "tilewidth", "tileheight", 1)

    @cached_property
    def _sheet(self) -> str | None:
        return self._images.find(self._record.get("image"), self._folder)

    @cached_property
    def _sheet_layout(self) -> tuple[int, int, int, int]:
        """The margin, the spacing, the columns and the count. As in Tiled, the image has the last word."""
        record, (width, height) = self._record, self._tile_size
        margin, spacing = count_of(record, "margin"), count_of(record, "spacing")
        columns, count = count_of(record, "columns"), count_of(record, "tilecount")
        real = self._images.size(self._sheet) if self._sheet else None
        if real and real[0] >= margin + width and real[1] >= margin + height:
            columns = (real[0] - margin + spacing) // (width + spacing)
            # A tile that a smaller image has lost is drawn as a placeholder.
            count = max(count, columns * ((real[1] - margin + spacing) // (height + spacing)))
        elif size := stated_size(record) or real:
            columns = columns or (size[0] - margin + spacing) // (width + spacing)
            count = count or columns * ((size[1] - margin + spacing) // (height + spacing))
        return margin, spacing, columns, count


class _MissingTileset(TiledTileset):
    """Stands in for a file that is not there, with a placeholder for any tile."""

    def with_id(self, number: int) -> TileKind | None:
        return self.tile(number, 0)

    def _read_tile(self, index: int) -> TileKind:
        image, size = self._record["source"], self._reader.grid
        return TileKind(image=image, size=size, tileset=self.name, id=index, missing=True)


Tilesets = Sequence[tuple[int, TiledTileset]]  # in order of their first ids


def look_up(key: int, tilesets: Tilesets) -> tuple[PlacedTile, TiledTileset]:
    """Return the tile that a global tile id with its flips stands for."""
    tile_id = key & ID_BITS
    place = bisect_right(tilesets, tile_id, key=itemgetter(0))
    if not place:
        raise ValueError(f"tile id {tile_id} is in no tileset")
    first_id, tileset = tilesets[place - 1]
    flips = bool(key & _FLIP_DIAGONAL), bool(key & _FLIP_X), bool(key & _FLIP_Y)
    return PlacedTile(tileset.tile(tile_id, first_id), *flips), tileset


def stated_size(record: Record) -> Size | None:
    """Return the size that a file gives for an image."""
    size = count_of(record, "imagewidth"), count_of(record, "imageheight")
    return size if min(size) else None


def _entries(tileset: Record) -> dict[int, Record]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict):  # before Tiled 1.2
        tiles = [{**tile, "id": key} for key, tile in tiles.items()]
    entries = {whole("id", tile["id"], 0): tile for tile in tiles}
    for name in ("properties", "propertytypes"):
        for key, value in tileset.get(f"tile{name}", {}).items():
            entries.setdefault(whole("id", key, 0), {})[name] = value
    return entries


class ObjectReader:
    """Reads one map's objects, and each of its tilesets and templates once, by whatever path."""

    def __init__(self, map_folder: Path, images: ImageFinder, grid: Size) -> None:
        self.images, self.grid, self.properties = images, grid, PropertyReader(map_folder, images)
        self._records: dict[object, Record] = {}
        self._tilesets: dict[object, TiledTileset] = {}
        self._templates: dict[tuple[Path, str], tuple[Record, Record, Tilesets]] = {}
        self._bytes = Quota(MAX_FILE_BYTES, "bytes of tilesets and templates")
        self._copied = Quota(MAX_COPIED, "points and properties copied from templates")

    def tileset(self, record: Record, folder: Path) -> tuple[int, TiledTileset]:
        """Return the first id and the tileset that a file in `folder` embeds or links."""
        with within(f"tileset {record.get('source') or record.get('name', '')!r}"):
            first_id = whole("firstgid", record.get("firstgid", 1), 1)
            if not record.get("source"):
                return first_id, TiledTileset(record, folder, self)
            path = use(locate(folder, record["source"]))
            if not os.path.lexists(path):
                path = find_moved(record["source"], folder) or path
            if not os.path.lexists(path):  # Tiled opens such a map too
                message = "placeholders stand in for its tiles, which have no shapes or properties"
                warnings.warn(f"the tileset {printable(path)} is missing: {message}", stacklevel=1)
                stand_in = {"name": path.stem, "source": self.images.path_to(path)}
                return first_id, _MissingTileset(stand_in, folder, self)
            identity, linked = self._linked(path, "tileset")
            if identity not in self._tilesets:
                self._tilesets[identity] = TiledTileset(linked, path.parent, self)
            return first_id, self._tilesets[identity]

    def read(
        self, record: Record, folder: Path, offset: Point = (0, 0), tilesets: Tilesets = ()
    ) -> MapObject:
        with within(f"object {printable(record.get('id', record.get('name')))}"):
            inherited = None
            if record.get("template"):
                base, inherited, base_tilesets = self._template(folder, record["template"])
                self._copied.spend(len(base.get("polygon") or ()) + len(base.get("polyline") or ()))
                spend_copies(self._copied, inherited)
                tilesets = tilesets if "gid" in record else base_tilesets
                record = _overridden(base, record)
            key = int(record.get("gid", 0))
            placed_tile, tileset = look_up(key, tilesets) if key else (None, None)
            tile = placed_tile.tile if placed_tile else None
            form, outline = _outline_of(record, tile, tileset is not None and tileset.keeps_aspect)
            x, y = point_of(record)
            angle = number("rotation", record.get("rotation", 0))
            return MapObject(
                **self.properties.labels(record, folder, "object", tile, inherited),
                id=whole("id", record.get("id", 0)),
                form=form,
                outline=placed(outline, x + offset[0], y + offset[1], angle),
                angle=angle,
                placed_tile=placed_tile,
                visible=flag(record.get("visible", True)),
            )

    def _template(self, folder: Path, reference: str) -> tuple[Record, Record, Tilesets]:
        """Return its object, that object's properties, and its tileset if it has one."""
        if (folder, reference) not in self._templates:
            with within(f"template {reference!r}"):
                path = locate(folder, reference)
                _, record = self._linked(path, "template")
                if record["object"].get("template"):
                    raise ValueError("a template cannot use a template, which could make a cycle")
                tilesets = [self.tileset(record["tileset"], path.parent)] if "tileset" in record else []
                properties = self.properties.own(record["object"], path.parent)
                self._templates[folder, reference] = record["object"], properties, tilesets
        return self._templates[folder, reference]

    def _linked(self, path: Path, kind: str) -> tuple[object, Record]:
        """Return a key that is a file's alone, and what it holds."""
        status = use(path).stat()
        identity = (status.st_dev, status.st_ino or path.resolve())  # some disks have no numbers
        if identity not in self._records:
            self._bytes.spend(status.st_size)
            self._records[identity] = parse_record(read_bytes(path))
        return identity, expect(self._records[identity], kind)


def _overridden(base: Record, record: Record) -> Record:
    """Return a template's object with an instance's changes, and only the instance's properties."""
    replaced = ("properties", *_SHAPES) if any(map(record.get, _SHAPES)) else ("properties",)
    kept = {key: value for key, value in base.items() if key not in replaced}
    return kept | record | {"type": class_of(record) or class_of(base)}


def _outline_of(record: Record, tile: TileKind | None, keep_aspect: bool) -> tuple[Form, Outline]:
    """Return an object's shape about the point that places it."""
    width, height = point_of(record, "width", "height")
    if tile:
        width, height = width or tile.size[0], height or tile.size[1]
        check_picture(width, height)
        x, y, across, down = _scaled(tile, width, height, keep_aspect)
        return "tile", corners((x - width * tile.anchor[0], y - height * tile.anchor[1], across, down))
    if record.get("polygon"):
        return "polygon", tuple(map(point_of, record["polygon"]))
    if record.get("polyline"):
        return "polyline", tuple(map(point_of, record["polyline"]))
    if record.get("point") or not (width or height):
        return "point", ((0.0, 0.0),)
    box = bounds(((0.0, 0.0), (width, height)))
    if record.get("ellipse"):
        return "ellipse", oval(box)
    if record.get("capsule"):
        return "ellipse", capsule(box)
    return "text" if record.get("text") else "rectangle", corners(box)


def fit_to_cell(placed_tile: PlacedTile, cell: Size, keep_aspect: bool) -> PlacedTile:
    """Return a placed tile with the size and the offset at which it fills a cell."""
    tile = placed_tile.tile
    x, y, width, height = _scaled(tile, *cell, keep_aspect)
    across, down = width / tile.size[0], height / tile.size[1]
    spare_x, spare_y = (cell[0] - width) / 2, (cell[1] - height) / 2
    left, below = (spare_y, spare_x) if placed_tile.flip_diagonal else (spare_x, spare_y)
    shapes = [replace(s, outline=tuple((u * across, v * down) for u, v in s.outline)) for s in tile.shapes]
    offset = x - spare_x + left, y - spare_y - below
    fitted = replace(tile, size=in_pixels(width, height), offset=offset, shapes=shapes)
    return replace(placed_tile, tile=fitted)


def _scaled(tile: TileKind, width: float, height: float, keep_aspect: bool) -> Box:
    """Return where a tile lies in a box that it fills. Its offset is scaled with it."""
    across, down = width / tile.size[0], height / tile.size[1]
    wide, tall = width, height
    if keep_aspect:
        across = down = min(across, down)
        wide, tall = tile.size[0] * across, tile.size[1] * down
    x, y = tile.offset
    return (width - wide) / 2 + x * across, (height - tall) / 2 + y * down, wide, tall
