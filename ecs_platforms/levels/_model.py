"""A level as its author drew it, in no editor's terms. Readers fill it in and give it no meaning."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from pathlib import Path
from typing import Literal, Protocol

from ..components.scenery import Rgba, Still

Point = tuple[float, float]
Size = tuple[int, int]
Outline = tuple[Point, ...]
Box = tuple[float, float, float, float]  # x, y, width, height
Properties = Mapping[str, object]
Form = Literal["rectangle", "ellipse", "polygon", "polyline", "point", "tile", "text"]


class Reference(int):
    """A property's value that is the id of an object, or 0 for none."""


class Members(dict[str, object]):
    """A property's value that is of a class."""

    kind = ""
    bare = False  # whether the author set no member, and so uses it as a tag
    has_types = False  # whether its members have theirs yet, which JSON leaves to the project


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Labeled:
    """Anything that an author can name, class or give properties to."""

    name: str = ""
    kind: str = ""
    properties: Properties = field(default_factory=dict)
    tags: frozenset[str] = frozenset()  # LDtk's, which are true properties too


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class TileKind(Labeled):
    """One tile of a tileset."""

    image: str | None  # relative to the level's folder
    area: tuple[int, int, int, int] | None
    size: Size
    offset: Point = (0.0, 0.0)
    anchor: Point = (0.0, 1.0)  # the point of a unit square by which an object holds it
    shapes: Sequence["MapObject"] = ()  # in its own pixels
    color_key: Rgba | None = None
    animation: tuple[Still, ...] = ()
    fill: Rgba | None = None  # the editor's color for a value that no tiles depict
    tileset: str = ""
    id: int | None = None  # within its tileset, as the editor shows it
    lost: bool = False  # whether its image is missing


@dataclass(frozen=True, slots=True)
class PlacedTile:
    """A tile as it is placed."""

    tile: TileKind
    flip_diagonal: bool = False  # swaps x and y, before the other two
    flip_x: bool = False
    flip_y: bool = False


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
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


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layer(Labeled):
    """A layer, with what it inherits from its groups already applied."""

    groups: Sequence[Labeled] = ()  # innermost first
    derived: bool = False  # art that the editor made, such as from rules, and that has no meaning
    shares_depth: bool = False  # with the layer before it
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    parallax: Point = (1.0, 1.0)
    parallax_origin: Point | None = None  # in place of the level's
    scale: float = 1.0  # of its art, about the level's top-left
    tint: Rgba = (255, 255, 255, 255)
    visible: bool = True


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class CellLayer(Layer):
    columns: int
    rows: int
    origin: tuple[int, int]
    cells: Sequence[int]  # in row order: keys of `placed_tiles`, or 0 for nothing
    placed_tiles: Mapping[int, PlacedTile]
    cell_size: Size | None = None  # None for the level's tile size
    named_values: bool = False  # an IntGrid, whose tiles are names without pictures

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


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ObjectLayer(Layer):
    objects: Sequence[MapObject]  # in drawing order


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ImageLayer(Layer):
    image: str | None
    size: Size | None
    repeat: tuple[bool, bool] = (False, False)
    color_key: Rgba | None = None


class Palette(Protocol):
    """A tileset, with the tiles that the level does not place too."""

    name: str

    def with_id(self, number: int) -> TileKind | None: ...

    def classes(self) -> Mapping[int, Collection[str]]:
        """Return each tile's class or enum tags, by its id."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layout(Labeled):
    """A whole level."""

    columns: int
    rows: int
    tile_size: Size
    bounded: bool  # whether `columns` and `rows` are its real extent
    background: Rgba | None
    layers: Sequence[Layer]  # back to front
    parallax_origin: Point | None = None  # where the view's center is when layers line up
    backward: tuple[bool, bool] = (False, False)  # whether cells are drawn from the right, and the bottom
    levels: Sequence[str] = ()  # the names of all in its project
    folder: Path = Path()  # where its images' paths start
    palettes: Sequence[Palette] = ()
    defined: Collection[str] = ()  # the classes and values that its project has, used here or not
    neighbors: Sequence[str] = ()
    among_stages: bool = False  # whether its neighbors have starts of their own, as it has

    @property
    def is_room(self) -> bool:
        """Whether it is a part of one larger place, and so needs no goal of its own."""
        return bool(self.neighbors) and not self.among_stages

    def grid_of(self, layer: CellLayer) -> Size:
        return layer.cell_size or self.tile_size

    def objects(self) -> list[tuple[ObjectLayer, MapObject]]:
        return [
            (layer, obj) for layer in self.layers if isinstance(layer, ObjectLayer) for obj in layer.objects
        ]


def place_of(layer: Layer, obj: MapObject | None) -> str:
    """Say where something is in the editor."""
    return f"{layer.name}/{obj.name or obj.kind or obj.id}" if obj else layer.name
