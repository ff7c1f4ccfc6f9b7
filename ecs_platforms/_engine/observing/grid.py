"""The cells round an entity, with a channel for each kind of tile and each chosen class."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from ...components._grid import Grid
from ...components.platforms import Kinematic
from ...components.sensors import Hazard
from ..core.checks import check_position
from ..core.numbers import floored
from .encoder import ByteEncoder, Observable, Observables

SOLID: Final[i64] = 0
ONE_WAY: Final[i64] = 1
LADDER: Final[i64] = 2
HAZARD: Final[i64] = 3
TILE_CHANNELS: Final[i64] = 4


@final
class GridEncoder(ByteEncoder):
    def __init__(self, columns: i64, rows: i64, kinds: list[Any]) -> None:
        super().__init__(columns * rows * (TILE_CHANNELS + len(kinds)))
        self.columns: Final = columns
        self.rows: Final = rows
        self.kinds: Final = kinds

    def fill(self, numbers: vec[u8], at: i64, observables: Observables, me: Observable | None) -> None:
        if me is None:
            return
        check_position(me.entity, me.position)
        grid, plane = observables.space.grid, self.columns * self.rows
        width, height = float(grid.tile_width), float(grid.tile_height)
        x, y = me.center()
        column = floored(x / width) - float(self.columns >> 1)
        row = floored(y / height) - float(self.rows >> 1)
        self._mark_tiles(numbers, at, grid, i64(column) - grid.first_column, i64(row) - grid.first_row)
        left, top = column * width, row * height
        right, bottom = left + float(self.columns) * width, top + float(self.rows) * height
        for entity in observables.having(Kinematic):
            kinematic = entity.kinematic
            if entity.overlaps(left, top, right, bottom) and entity is not me and kinematic is not None:
                channel = ONE_WAY if kinematic.one_way else SOLID
                self._mark(numbers, at + channel * plane, entity, left, top, width, height)
        for entity in observables.having(Hazard):
            if entity.overlaps(left, top, right, bottom) and entity is not me:
                self._mark(numbers, at + HAZARD * plane, entity, left, top, width, height)
        at += TILE_CHANNELS * plane
        for kind in self.kinds:
            for entity in observables.having(kind):
                if entity.overlaps(left, top, right, bottom) and entity is not me:
                    self._mark(numbers, at, entity, left, top, width, height)
            at += plane

    def _mark_tiles(self, numbers: vec[u8], at: i64, grid: Grid, left: i64, top: i64) -> None:
        plane, cells, empty = self.columns * self.rows, grid.cells, grid.empty
        for row in range(max(top, i64(0)), min(top + self.rows, grid.rows)):
            for column in range(max(left, i64(0)), min(left + self.columns, grid.columns)):
                shape = cells[row * grid.columns + column]
                if shape is empty:
                    continue
                place = at + (row - top) * self.columns + column - left
                if shape.blocks:
                    numbers[place + SOLID * plane] = 1
                if len(shape.one_way) > 0:
                    numbers[place + ONE_WAY * plane] = 1
                if shape.ladder:
                    numbers[place + LADDER * plane] = 1
                if len(shape.hazard) > 0:
                    numbers[place + HAZARD * plane] = 1

    def _mark(
        self,
        numbers: vec[u8],
        at: i64,
        entity: Observable,
        left: float,
        top: float,
        width: float,
        height: float,
    ) -> None:
        """Mark each cell that a box overlaps."""
        x, y = entity.position.x - left, entity.position.y - top
        first_column, first_row = i64(max(x / width, 0.0)), i64(max(y / height, 0.0))
        end_column = i64(min(-floored(-(x + entity.size.width) / width), float(self.columns)))
        end_row = i64(min(-floored(-(y + entity.size.height) / height), float(self.rows)))
        for row in range(first_row, end_row):
            for column in range(first_column, end_column):
                numbers[at + row * self.columns + column] = 1
