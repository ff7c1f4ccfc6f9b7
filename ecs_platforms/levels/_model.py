"""A level as its author drew it, in no editor's terms. Readers fill it in and give it no meaning."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..components.scenery import Rgba

Point = tuple[float, float]
Outline = tuple[Point, ...]
Box = tuple[float, float, float, float]  # x, y, width, height
Properties = Mapping[str, object]
Form = Literal["rectangle", "ellipse", "polygon", "polyline", "point", "tile", "text"]

MAX_CELLS = 1 << 24


class Reference(int):
    """A property's value that is the id of an object, or 0 for none."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Labeled:
    """Anything that an author can name, class or give properties to."""

    name: str = ""
    kind: str = ""
    properties: Properties = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class TileKind(Labeled):
    """One tile of a tileset."""

    image: str | None  # relative to the level's folder
    area: tuple[int, int, int, int] | None
    size: tuple[int, int]
    offset: Point = (0.0, 0.0)
    anchor: Point = (0.0, 1.0)  # the point of a unit square by which an object holds it
    fits_grid: bool = False  # drawn at the cell's size rather than its own
    shapes: Sequence["Thing"] = ()  # in its own pixels


@dataclass(frozen=True, slots=True)
class Stamp:
    """A tile as it is placed."""

    tile: TileKind
    flip_diagonal: bool = False  # swaps x and y, before the other two
    flip_x: bool = False
    flip_y: bool = False


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Thing(Labeled):
    """A freely placed object, with every offset and rotation already applied."""

    id: int = 0
    form: Form
    outline: Outline  # a rectangle's or a tile's runs clockwise from its own top-left
    angle: float = 0.0  # degrees clockwise
    stamp: Stamp | None = None
    route: Outline = ()  # the stops of its path, each from where it stands
    visible: bool = True


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Sheet(Labeled):
    """A layer, with what it inherits from its groups already applied."""

    groups: Sequence[Labeled] = ()  # innermost first
    derived: bool = False  # art that the editor made, such as from rules, and that has no meaning
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    parallax: Point = (1.0, 1.0)
    visible: bool = True


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class CellSheet(Sheet):
    columns: int
    rows: int
    origin: tuple[int, int]
    cells: Sequence[int]  # in row order: keys of `stamps`, or 0 for nothing
    stamps: Mapping[int, Stamp]
    cell_size: tuple[int, int] | None = None  # None for the level's tile size
    named_values: bool = False  # an IntGrid, whose tiles are names without pictures

    def filled(self) -> Iterator[tuple[int, int, int]]:
        """Yield the column, row and key of each cell that holds a tile."""
        left, top = self.origin
        for index, key in enumerate(self.cells):
            if key:
                row, column = divmod(index, self.columns)
                yield left + column, top + row, key


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ThingSheet(Sheet):
    things: Sequence[Thing]  # in drawing order


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ImageSheet(Sheet):
    image: str | None
    size: tuple[int, int] | None
    repeat: tuple[bool, bool] = (False, False)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layout(Labeled):
    """A whole level."""

    columns: int
    rows: int
    tile_size: tuple[int, int]
    bounded: bool  # whether `columns` and `rows` are its real extent
    background: Rgba | None
    sheets: Sequence[Sheet]  # back to front
    levels: Sequence[str] = ()  # the names of all in its project


def check_cell_count(columns: int, rows: int) -> None:
    if max(columns, 1) * max(rows, 1) > MAX_CELLS:
        raise ValueError(f"{columns} by {rows} cells is more than the limit of {MAX_CELLS:,}")
