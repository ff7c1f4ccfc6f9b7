"""Tiled's objects, and the files that they draw on.

These are read together because each may hold the other: a template has a tileset, whose tiles have shapes,
which are objects.
"""

import os
import warnings
from pathlib import Path

from .._errors import within
from .._geometry import placed
from .._images import Images, stray
from .._limits import MAX_COPIED, Allowance
from .._model import MapObject, Point, Size
from .._values import Record, flag, label, locate, number, whole
from .files import LinkedFiles
from .projects import Project
from .records import class_of, point_of, properties_of
from .shapes import SHAPES, outline_of
from .tilesets import LostTileset, Tileset, Tilesets, placed_tile_of


class ObjectReader:
    def __init__(self, images: Images, project: Project, grid: Size) -> None:
        self._images, self._project, self._grid = images, project, grid
        self._files = LinkedFiles()
        self._tilesets: dict[int, Tileset] = {}  # by the number of the file
        self._templates: dict[tuple[Path, str], tuple[Record, Tilesets]] = {}
        self._copied = Allowance(MAX_COPIED, "points and properties copied from templates")

    def tileset(self, record: Record, folder: Path) -> tuple[int, Tileset]:
        """Return the first id and the tileset that a file in `folder` embeds or links."""
        with within(f"tileset {record.get('source') or record.get('name', '')!r}"):
            first_id = whole("firstgid", record.get("firstgid", 1), 1)
            if not record.get("source"):
                return first_id, Tileset(record, folder, self._images, self._project, self._shape)
            path = locate(folder, record["source"])
            if not os.path.lexists(path):
                path = stray(record["source"], folder) or path
            if not os.path.lexists(path):  # Tiled opens such a map too
                message = "placeholders stand in for its tiles, which have no shapes or properties"
                warnings.warn(f"the tileset {label(path)} is missing: {message}", stacklevel=1)
                return first_id, LostTileset(path, self._images, self._grid)
            serial, linked = self._files.read(path, "tileset")
            if serial not in self._tilesets:
                self._tilesets[serial] = Tileset(
                    linked, path.parent, self._images, self._project, self._shape
                )
            return first_id, self._tilesets[serial]

    def read(self, record: Record, folder: Path, offset: Point, tilesets: Tilesets) -> MapObject:
        with within(f"object {label(record.get('id', record.get('name')))}"):
            if record.get("template"):
                base, base_tilesets = self._template(folder, record["template"])
                self._copied.spend(sum(len(base.get(k) or ()) for k in ("polygon", "polyline", "properties")))
                tilesets = tilesets if "gid" in record else base_tilesets
                record = _overridden(base, record)
            key = int(record.get("gid", 0))
            placed_tile, tileset = placed_tile_of(key, tilesets) if key else (None, None)
            form, outline = outline_of(record, placed_tile, tileset is not None and tileset.keeps_aspect)
            x, y = point_of(record)
            angle = number("rotation", record.get("rotation", 0))
            return MapObject(
                **self._project.labels(record, folder, "object", placed_tile and placed_tile.tile),
                id=whole("id", record.get("id", 0)),
                form=form,
                outline=placed(outline, x + offset[0], y + offset[1], angle),
                angle=angle,
                placed_tile=placed_tile,
                visible=flag(record.get("visible", True)),
            )

    def _shape(self, record: Record, folder: Path) -> MapObject:
        """A collision shape is no picture, so a tile cannot come to hold itself."""
        return self.read({**record, "gid": 0}, folder, (0.0, 0.0), ())

    def _template(self, folder: Path, reference: str) -> tuple[Record, Tilesets]:
        if (folder, reference) not in self._templates:
            with within(f"template {reference!r}"):
                path = locate(folder, reference)
                _, record = self._files.read(path, "template")
                if record["object"].get("template"):
                    raise ValueError("a template cannot use a template, which could make a cycle")
                tilesets = [self.tileset(record["tileset"], path.parent)] if "tileset" in record else []
                properties = self._project.rebased(properties_of(record["object"]), path.parent)
                self._templates[folder, reference] = {**record["object"], "properties": properties}, tilesets
        return self._templates[folder, reference]


def _overridden(base: Record, record: Record) -> Record:
    """Return a template's object with an instance's changes."""
    replaced = SHAPES if any(map(record.get, SHAPES)) else ()
    return {
        **{key: value for key, value in base.items() if key not in replaced},
        **record,
        "type": class_of(record, "type") or class_of(base, "type"),
        "properties": properties_of(base) | properties_of(record),
    }
