"""A level as its author drew it, in no editor's terms. Readers fill it in and give it no meaning."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, count
from pathlib import Path
from typing import Literal, Protocol

from ..components.scenery import Rgba, Still
from ._geometry import Box, Cell, Outline, Point, Size, bounds

Form = Literal["rectangle", "ellipse", "polygon", "polyline", "point", "tile", "text"]


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Drop case, accents and punctuation, which count for nothing when names are compared."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))


class Reference(int):
    """A property's value that is the id of an object, or 0 for none."""


class ClassValue(dict[str, object]):
    """A property's value that is of a class."""

    is_tag = False  # whether the author set no member


@dataclass(slots=True, kw_only=True, eq=False)
class Labeled:
    """Anything that an author can name, class or give properties to."""

    name: str = ""
    kind: str = ""
    properties: Mapping[str, object] = field(default_factory=dict)
    tags: frozenset[str] = frozenset()  # LDtk's, which are true properties too


@dataclass(slots=True, kw_only=True, eq=False)
class TileKind(Labeled):
    """One tile of a tileset."""

    size: Size
    image: str | None = None  # relative to the level's folder
    area: tuple[int, int, int, int] | None = None
    offset: Point = (0.0, 0.0)
    anchor: Point = (0.0, 1.0)  # the point of a unit square by which an object holds it
    shapes: Sequence["MapObject"] = ()  # in its own pixels
    color_key: Rgba | None = None
    animation: tuple[Still, ...] = ()
    fill: Rgba | None = None  # the editor's color for a value that no tiles depict
    tileset: str = ""
    id: int | None = None  # within its tileset, as the editor shows it
    missing: bool = False  # whether its image is


@dataclass(frozen=True, slots=True)
class PlacedTile:
    """A tile as it is placed."""

    tile: TileKind
    flip_diagonal: bool = False  # swaps x and y, before the other two
    flip_x: bool = False
    flip_y: bool = False

    def flipped(self, unit: Outline) -> Outline:
        swapped = ((v, u) if self.flip_diagonal else (u, v) for u, v in unit)
        return tuple((1 - u if self.flip_x else u, 1 - v if self.flip_y else v) for u, v in swapped)

    def box_in(self, cell: Size) -> Box:
        """Return where it lies, from its cell's top-left: one of another size stands on the bottom-left."""
        width, height = self.tile.size[::-1] if self.flip_diagonal else self.tile.size
        return self.tile.offset[0], self.tile.offset[1] + cell[1] - height, width, height


@dataclass(slots=True, kw_only=True, eq=False)
class MapLayer(Labeled):
    """A layer or a group, with what it inherits from its groups already applied."""

    groups: Sequence[Labeled] = ()  # innermost first
    objects: Sequence["MapObject"] = ()  # in drawing order
    derived: bool = False  # art that the editor made, such as from rules, and that has no meaning
    shares_depth: bool = False  # with the layer before it
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    parallax: Point = (1.0, 1.0)
    parallax_origin: Point | None = None  # where the view's center is when layers line up
    scale: float = 1.0  # of its art, about the level's top-left
    tint: Rgba = (255, 255, 255, 255)
    visible: bool = True
    z: float = 0.0  # which is set once it is known what is ground

    @property
    def labels(self) -> list[Labeled]:
        return [self, *self.groups]

    @property
    def has_parallax(self) -> bool:
        return self.parallax != (1, 1)

    @property
    def is_empty(self) -> bool:
        return not self.objects

    def is_named(self, name: str) -> bool:
        """Whether it, or a group that it is in, has a name."""
        return any(plain(label.name) == plain(name) for label in self.labels)


NO_LAYER = MapLayer()


@dataclass(slots=True, kw_only=True, eq=False)
class MapObject(Labeled):
    """A freely placed object, with every offset and rotation already applied."""

    id: int = 0
    form: Form
    outline: Outline  # a rectangle's or a tile's runs clockwise from its own top-left
    angle: float = 0.0  # degrees clockwise
    placed_tile: PlacedTile | None = None
    route: Outline = ()  # the stops of its path, each from where it stands
    visible: bool = True
    pictures: Sequence[tuple[PlacedTile, Box]] = ()  # what is drawn, unless its tile is stretched over it
    layer: MapLayer = field(default=NO_LAYER, repr=False)  # which its layout sets

    @property
    def box(self) -> Box:
        return bounds(self.outline)

    @property
    def tile(self) -> TileKind | None:
        return self.placed_tile.tile if self.placed_tile else None

    @property
    def labels(self) -> list[Labeled]:
        """A tile object inherits its tile's class and properties."""
        return [self, self.placed_tile.tile] if self.placed_tile else [self]

    @property
    def class_name(self) -> str:
        return self.kind or (self.placed_tile.tile.kind if self.placed_tile else "")

    @property
    def path(self) -> str:
        """Where it is in the editor."""
        return f"{self.layer.name}/{self.name or self.kind or self.id}"

    def __str__(self) -> str:
        return f"layer {self.layer.name!r}: object {self.id}"


@dataclass(slots=True, kw_only=True, eq=False)
class ObjectLayer(MapLayer):
    """A layer of objects, even if it has none."""


@dataclass(slots=True, kw_only=True, eq=False)
class CellLayer(MapLayer):
    columns: int
    rows: int
    origin: Cell = (0, 0)
    cells: Sequence[int]  # in row order: keys of `placed_tiles`, or 0 for nothing
    placed_tiles: Mapping[int, PlacedTile]
    cell_size: Size
    own_grid: bool = False  # as in LDtk, where a layer need not have the level's cells, nor all of them
    is_int_grid: bool = False  # whose tiles are names without pictures
    tiles: Mapping[int, TileKind] = field(init=False)  # by the same keys

    def __post_init__(self) -> None:
        self.tiles = {key: placed.tile for key, placed in self.placed_tiles.items()}

    @property
    def is_empty(self) -> bool:
        return not self.tiles

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count(0)

    def places(self, keys: Collection[int]) -> Iterator[tuple[int, int, int]]:
        """Yield the column, row and key of each cell that holds one of these keys."""
        left, top = self.origin
        for index in compress(count(), map(keys.__contains__, self.cells)) if keys else ():
            row, column = divmod(index, self.columns)
            yield left + column, top + row, self.cells[index]

    def key_at(self, column: int, row: int) -> int:
        across, down = column - self.origin[0], row - self.origin[1]
        inside = 0 <= across < self.columns and 0 <= down < self.rows
        return self.cells[down * self.columns + across] if inside else 0

    def key_under(self, x: float, y: float) -> int:
        width, height = self.cell_size
        return self.key_at(int((x - self.offset[0]) // width), int((y - self.offset[1]) // height))

    def point(self, column: float, row: float) -> Point:
        """Return a place in the level's pixels. Whole numbers give a cell's top-left."""
        return self.offset[0] + column * self.cell_size[0], self.offset[1] + row * self.cell_size[1]

    def center(self, column: int, row: int) -> Point:
        return self.point(column + 0.5, row + 0.5)


@dataclass(slots=True, kw_only=True, eq=False)
class ImageLayer(MapLayer):
    image: str | None
    size: Size | None
    repeat: tuple[bool, bool] = (False, False)
    color_key: Rgba | None = None


class Tileset(Protocol):
    """It has the tiles that the level does not place too."""

    name: str

    def with_id(self, number: int) -> TileKind | None: ...

    def classes(self) -> Mapping[int, Collection[str]]:
        """Return each tile's class or enum tags, by its id."""


@dataclass(slots=True, kw_only=True, eq=False)
class Layout(Labeled):
    """A whole level."""

    columns: int
    rows: int
    tile_size: Size
    background: Rgba | None
    layers: Sequence[MapLayer]  # back to front
    folder: Path  # where its images' paths start
    tilesets: Sequence[Tileset]
    defined: Collection[str]  # the classes and values that its project has, used here or not
    bounded: bool = True  # whether `columns` and `rows` are its real extent
    backward: tuple[bool, bool] = (False, False)  # whether cells are drawn from the right, and the bottom
    levels: Sequence[str] = ()  # the names of all in its project
    neighbors: Sequence[str] = ()
    is_room: bool = False  # whether it is a part of one larger place, and so needs no goal of its own
    cell_layers: list[CellLayer] = field(init=False)
    objects: list[MapObject] = field(init=False)

    def __post_init__(self) -> None:
        self.cell_layers = [layer for layer in self.layers if isinstance(layer, CellLayer)]
        self.objects = [obj for layer in self.layers for obj in layer.objects]
        for layer in self.layers:
            for obj in layer.objects:
                obj.layer = layer

    @property
    def width(self) -> int:
        return self.columns * self.tile_size[0]

    @property
    def height(self) -> int:
        return self.rows * self.tile_size[1]


@dataclass(frozen=True, slots=True, eq=False)
class Room:
    """A level's place among the others of its file."""

    name: str
    aliases: tuple[str, ...] = ()
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    plane: object = None  # only rooms of one world and one depth can meet; None if it has no place

    def touches(self, other: "Room") -> bool:
        """Whether the two share a corner, or more."""
        return min(self._shared(other)) >= 0

    def adjoins(self, other: "Room") -> bool:
        """Whether the two share an edge, or more."""
        return self.touches(other) and max(self._shared(other)) > 0

    def overlaps(self, other: "Room") -> bool:
        return min(self._shared(other)) > 0

    def _shared(self, other: "Room") -> tuple[int, int]:
        """Return the width and the height that they have in common. A gap is negative."""
        if other is self or self.plane is None or self.plane != other.plane:
            return -1, -1
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return right - max(self.x, other.x), bottom - max(self.y, other.y)


class Atlas(ABC):
    """The levels of one file: an LDtk project, a Tiled world, or a Tiled map that stands alone."""

    rooms: Sequence[Room]

    @abstractmethod
    def read(self, room: Room) -> Layout: ...

    def check_limits(self) -> None:  # noqa: B027
        """Hold all of the rooms together to the limits of one level, unless opening the file did that."""

    def with_start(self) -> Room | None:
        """Return a room that marks the player's start, if that can be told without reading them all."""
        return None

    def choose(self, wanted: str | int | None) -> Room:
        """Return the room with that name, alias or index, or by default the first."""
        text = str(0 if wanted is None else wanted)
        for simplified in (str, plain) if isinstance(wanted, str) else ():
            for room in self.rooms:
                if simplified(text) in map(simplified, (room.name, *room.aliases)):
                    return room
        if text.isdecimal() and int(text) < len(self.rooms):
            return self.rooms[int(text)]
        raise ValueError(f"there is no level {wanted!r}; the levels are {', '.join(self.names())}")

    def names(self) -> list[str]:
        return [room.name for room in self.rooms]

    def _place(self, layout: Layout, room: Room) -> list[Room]:
        """Tell a layout which room it is, and return its neighbors."""
        near = [other for other in self.rooms if room.adjoins(other)]
        layout.name, layout.levels = room.name, self.names()
        layout.neighbors, layout.is_room = [other.name for other in near], bool(near)
        return near
