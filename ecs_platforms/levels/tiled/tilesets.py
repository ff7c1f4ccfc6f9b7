"""Tiled's tilesets. A tile is read when a map first uses it."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...components.scenery import Still
from .._errors import within
from .._images import Images
from .._limits import check_picture
from .._model import MapObject, PlacedTile, Size, TileKind
from .._values import Record, label, whole
from .projects import Project
from .records import class_of, color_of, count_of, image_size_of, point_of
from .shapes import anchor_of

ID_BITS = (1 << 28) - 1
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29

Area = tuple[int, int, int, int]


class Tileset:
    """One sheet of tiles, or a collection of images."""

    def __init__(
        self,
        record: Record,
        folder: Path,
        images: Images,
        project: Project,
        read_shape: Callable[[Record, Path], MapObject],
    ) -> None:
        self.name, self._project = label(record.get("name")), project
        self.fits_grid = record.get("tilerendersize") == "grid"
        self.keeps_aspect = record.get("fillmode") == "preserve-aspect-fit"
        self._record, self._folder, self._images, self._read_shape = record, folder, images, read_shape
        self._entries = _entries(record)
        self._tiles: dict[int, TileKind] = {}

    def tile(self, tile_id: int, first_id: int) -> TileKind:
        index = tile_id - first_id
        if index not in self._tiles:
            with within(f"tile id {tile_id}, tileset {self._record.get('name', '')!r}"):
                self._tiles[index] = self._read_tile(index)
        return self._tiles[index]

    def with_id(self, number: int) -> TileKind | None:
        known = 0 <= number < self._sheet_layout[3] if self._sheet else number in self._entries
        return self.tile(number, 0) if known else None

    def classes(self) -> Mapping[int, Collection[str]]:
        return {index: [class_of(entry, "type")] for index, entry in self._entries.items()}

    def _read_tile(self, index: int) -> TileKind:
        entry = self._entries.get(index, {})
        image, area, size = self._picture(index)
        shapes = (entry.get("objectgroup") or {}).get("objects", [])
        return TileKind(
            **self._project.labels(entry, self._folder, "tile"),
            **self._placing,
            image=image,
            area=area,
            size=size,
            tileset=self.name,
            id=index,
            lost=image in self._images.lost,
            shapes=[self._read_shape(shape, self._folder) for shape in shapes],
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
            self._images.lost.add(image)
        else:
            entry = self._entries.get(index, {})
            image = self._images.find(entry.get("image"), self._folder)
            size = self._image_size(entry, image) or self._tile_size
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

    def _image_size(self, record: Record, image: str | None) -> Size | None:
        stated = image_size_of(record)
        size = self._images.size(image) if image and not min(stated) else stated
        return size if size and min(size) else None

    @cached_property
    def _placing(self) -> dict[str, Any]:
        alignment = self._record.get("objectalignment", "unspecified")
        return {"offset": point_of(self._record.get("tileoffset", {})), "anchor": anchor_of(alignment)}

    @cached_property
    def _tile_size(self) -> Size:
        record = self._record
        return whole("tilewidth", record["tilewidth"], 1), whole("tileheight", record["tileheight"], 1)

    @cached_property
    def _sheet(self) -> str | None:
        return self._images.find(self._record.get("image"), self._folder)

    @cached_property
    def _sheet_layout(self) -> tuple[int, int, int, int]:
        """The margin, the spacing, the columns and the count. As in Tiled, the image has the last word."""
        record, (width, height) = self._record, self._tile_size
        margin, spacing, columns, count = (
            count_of(record, key) for key in ("margin", "spacing", "columns", "tilecount")
        )
        real = self._images.size(self._sheet) if self._sheet else None
        if real and real[0] >= margin + width and real[1] >= margin + height:
            columns = (real[0] - margin + spacing) // (width + spacing)
            # A tile that a smaller image has lost is drawn as a placeholder.
            count = max(count, columns * ((real[1] - margin + spacing) // (height + spacing)))
        elif size := self._image_size(record, self._sheet):
            columns = columns or (size[0] - margin + spacing) // (width + spacing)
            count = count or columns * ((size[1] - margin + spacing) // (height + spacing))
        return margin, spacing, columns, count


class LostTileset(Tileset):
    """Stands in for a file that is not there, with a placeholder for any tile."""

    def __init__(self, path: Path, images: Images, size: Size) -> None:
        self.name, self.fits_grid, self.keeps_aspect = label(path.stem), False, False
        self._image, self._size = images.path_to(path), size
        self._record, self._entries, self._tiles = {}, {}, {}

    def with_id(self, number: int) -> TileKind | None:
        return self.tile(number, 0)

    def _read_tile(self, index: int) -> TileKind:
        return TileKind(image=self._image, area=None, size=self._size, tileset=self.name, id=index, lost=True)


Tilesets = Sequence[tuple[int, Tileset]]  # in order of their first ids


def placed_tile_of(key: int, tilesets: Tilesets) -> tuple[PlacedTile, Tileset]:
    """Look up a global tile id with its flips."""
    tile_id = key & ID_BITS
    place = bisect_right(tilesets, tile_id, key=itemgetter(0))
    if not place:
        raise ValueError(f"tile id {tile_id} is in no tileset")
    first_id, tileset = tilesets[place - 1]
    flips = bool(key & _FLIP_DIAGONAL), bool(key & _FLIP_X), bool(key & _FLIP_Y)
    return PlacedTile(tileset.tile(tile_id, first_id), *flips), tileset


def _entries(tileset: Record) -> dict[int, Record]:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict):  # before Tiled 1.2
        tiles = [{**tile, "id": key} for key, tile in tiles.items()]
    entries = {whole("id", tile["id"], 0): tile for tile in tiles}
    for name in ("properties", "propertytypes"):
        for key, value in tileset.get(f"tile{name}", {}).items():
            entries.setdefault(whole("id", key, 0), {})[name] = value
    return entries
