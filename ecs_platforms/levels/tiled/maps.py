"""Reading a Tiled map and its layers into a `Layout`."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from .._errors import within
from .._geometry import placed
from .._images import Images
from .._limits import MAX_NESTING, Contents, cell_side, check_cell_count, check_picture
from .._model import CellLayer, ImageLayer, Layer, Layout, ObjectLayer, PlacedTile, Size
from .._values import Record, flag, fraction, label, number, whole
from .cells import cells_needed, read_cells
from .files import read_record
from .objects import ObjectReader
from .projects import Project
from .records import color_of, image_size_of, point_of
from .shapes import fitted
from .tilesets import ID_BITS, placed_tile_of

_NO_GROUP = Layer()


def read_tiled(path: Path) -> Layout:
    return layout_of(read_record(path, "map"), path, Images(path.parent))


def layout_of(record: Record, path: Path, images: Images) -> Layout:
    size_up(record, Contents())
    infinite = flag(record.get("infinite"))
    grid = cell_side("tilewidth", record["tilewidth"]), cell_side("tileheight", record["tileheight"])
    order = record.get("renderorder") or "right-down"
    reader = _LayerReader(record, path.parent, images, infinite, grid)
    return Layout(
        **reader.project.labels(record, path.parent, "map"),
        columns=whole("width", record["width"], 0),
        rows=whole("height", record["height"], 0),
        tile_size=grid,
        bounded=not infinite,
        background=color_of(record, "backgroundcolor"),
        layers=list(reader.layers(record, _NO_GROUP)),
        parallax_origin=point_of(record, "parallaxoriginx", "parallaxoriginy"),
        backward=(order.startswith("left"), order.endswith("up")),
        folder=images.folder.absolute(),
        palettes=[tileset for _, tileset in reader.tilesets],
        defined=reader.project.names(),
    )


def size_up(record: Record, contents: Contents) -> None:
    """Refuse a map that is of another kind, or past the limits, before any layer is read."""
    orientation = label(record.get("orientation") or "orthogonal").strip().lower()
    if orientation != "orthogonal":
        raise ValueError(f"{orientation:.60} maps are not supported, only orthogonal ones")
    if "layers" not in record:
        raise ValueError("not a Tiled map: it has no layers")
    infinite = flag(record.get("infinite"))
    columns, rows = whole("width", record["width"], 0), whole("height", record["height"], 0)
    if not infinite:
        check_cell_count(columns, rows)
        contents.area.spend(columns * rows)
    _size_up(record, infinite, contents)


def _size_up(parent: Record, infinite: bool, contents: Contents, depth: int = 0) -> None:
    for record in parent.get("layers", []):
        contents.layers.spend(1)
        if record.get("type") == "group":
            if depth == MAX_NESTING:
                raise ValueError(f"group {record.get('name', '')!r} is nested more than {MAX_NESTING} deep")
            _size_up(record, infinite, contents, depth + 1)
            continue
        with within(f"layer {record.get('name', '')!r}"):
            contents.objects.spend(len(record.get("objects", ())))
            if record.get("type") == "tilelayer":
                contents.cells.spend(cells_needed(record, infinite))


class _LayerReader:
    def __init__(self, record: Record, folder: Path, images: Images, infinite: bool, grid: Size) -> None:
        self._folder, self._infinite, self._grid = folder, infinite, grid
        self._images, self.project = images, Project(folder, images)
        self._objects = ObjectReader(images, self.project, grid)
        tilesets = [self._objects.tileset(entry, folder) for entry in record.get("tilesets", [])]
        self.tilesets = sorted(tilesets, key=itemgetter(0))
        self._placed_tiles: dict[int, PlacedTile] = {}

    def layers(self, parent: Record, group: Layer) -> Iterator[Layer]:
        for record in parent.get("layers", []):
            with within(f"layer {record.get('name', '')!r}"):
                common = self.project.labels(record, self._folder, "layer") | _inherited(record, group)
                if record["type"] == "group":
                    yield from self.layers(record, Layer(**common))
                elif record["type"] == "tilelayer":
                    yield self._cell_layer(record, common)
                elif record["type"] == "objectgroup":
                    yield self._object_layer(record, common)
                elif record["type"] == "imagelayer":
                    yield self._image_layer(record, common)

    def _cell_layer(self, record: Record, common: dict[str, Any]) -> CellLayer:
        origin, columns, rows, cells = read_cells(record, self._infinite)
        placed_tiles, keys = {}, set(cells) - {0}
        if blanks := {key for key in keys if not key & ID_BITS}:  # flips of no tile
            cells = [0 if key in blanks else key for key in cells]
        for key in sorted(keys - blanks):
            try:
                placed_tiles[key] = self._cell_placed_tile(key)
            except ValueError as error:
                row, column = divmod(cells.index(key), columns)
                raise ValueError(f"column {origin[0] + column}, row {origin[1] + row}: {error}") from None
        return CellLayer(
            **common, columns=columns, rows=rows, origin=origin, cells=cells, placed_tiles=placed_tiles
        )

    def _cell_placed_tile(self, key: int) -> PlacedTile:
        if key not in self._placed_tiles:
            placed_tile, tileset = placed_tile_of(key, self.tilesets)
            self._placed_tiles[key] = (
                fitted(placed_tile, self._grid, tileset.keeps_aspect) if tileset.fits_grid else placed_tile
            )
        return self._placed_tiles[key]

    def _object_layer(self, record: Record, common: dict[str, Any]) -> ObjectLayer:
        entries = record.get("objects", [])
        objects = [self._objects.read(one, self._folder, common["offset"], self.tilesets) for one in entries]
        if record.get("draworder", "topdown") == "topdown":
            order = sorted(range(len(objects)), key=lambda index: float(entries[index].get("y", 0)))
            objects = [objects[index] for index in order]
        return ObjectLayer(**common, objects=objects)

    def _image_layer(self, record: Record, common: dict[str, Any]) -> ImageLayer:
        image, size = self._images.find(record.get("image"), self._folder), None
        if image:
            stated = image_size_of(record)
            size = self._images.size(image) or (stated if min(stated) else self._grid)
            check_picture(*size)
        if "offsetx" not in record and "offsety" not in record:  # as early maps place an image
            common["offset"] = placed((common["offset"],), *point_of(record))[0]
        repeat = flag(record.get("repeatx")), flag(record.get("repeaty"))
        key = color_of(record, "transparentcolor")
        return ImageLayer(**common, image=image, size=size, repeat=repeat, color_key=key)


def _inherited(record: Record, group: Layer) -> dict[str, Any]:
    """Return what every layer has, combined with its group's."""
    x, y = point_of(record, "offsetx", "offsety")
    across, down = (
        number("parallaxx", record.get("parallaxx", 1)),
        number("parallaxy", record.get("parallaxy", 1)),
    )
    tint = color_of(record, "tintcolor")
    return {
        "groups": () if group is _NO_GROUP else (group, *group.groups),
        "offset": (group.offset[0] + x, group.offset[1] + y),
        "opacity": group.opacity * fraction("opacity", record.get("opacity", 1)),
        "parallax": (
            number("parallax", group.parallax[0] * across),
            number("parallax", group.parallax[1] * down),
        ),
        "tint": tuple(round(a * b / 255) for a, b in zip(group.tint, tint, strict=True))
        if tint
        else group.tint,
        "visible": group.visible and flag(record.get("visible", True)),
    }
