"""What can be observed in a world, and the encoders that turn it into an agent's numbers, grid or rays."""

from typing import Any, ClassVar, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from ...components._grid import Grid
from ...components._numbers import MISS, PI, cosine, entry_time, floored, sine
from ...components._shapes import Part
from ...components.bodies import ContactFlags, Contacts, Hazard, Kinematic
from ...components.motion import AABB, Position, Vector, Velocity
from ..collision.box import NO_VELOCITY, POINT
from ..collision.space import Space
from ..core.checks import check_position
from ..core.roster import Record, Roster
from ..core.stage import Components, Kinds, Stage

NO_CONTACTS: Final = Contacts()  # never written
FASTEST: Final = 60.0  # tiles a second that read as 1
OPEN_SIDE: Final = 1024.0  # px that read as 1 in a world without a map

# A grid's channels.
SOLID: Final[i64] = 0
ONE_WAY: Final[i64] = 1
LADDER: Final[i64] = 2
HAZARD: Final[i64] = 3
TILE_CHANNELS: Final[i64] = 4

FIXED_CHANNELS: Final[i64] = 2  # of a ray: solids and hazards
SKIN: Final = 1e-6  # px by which each rectangle is grown, so that no ray slips between two corners


@final
class Observable(Record):
    """An entity that has a place. One without a box is a pixel."""

    def __init__(self, entity: i64, components: Components) -> None:
        self.entity = entity
        self.components: Final = components
        self.position: Final[Vector] = components[Position]
        self.size: Final[AABB] = components.get(AABB, POINT)
        self.velocity: Final[Vector] = components.get(Velocity, NO_VELOCITY)
        self.contacts: Final[ContactFlags] = components.get(Contacts, NO_CONTACTS)
        self.kinematic: Final[Kinematic | None] = components.get(Kinematic)

    def center(self) -> tuple[float, float]:
        return self.position.x + self.size.width / 2.0, self.position.y + self.size.height / 2.0

    def overlaps(self, left: float, top: float, right: float, bottom: float) -> bool:
        x, y = self.position.x, self.position.y
        return x < right and left < x + self.size.width and y < bottom and top < y + self.size.height


@final
class Observables(Stage):
    """It joins a world at the first observation."""

    binds: ClassVar[Kinds] = (object,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.all: Final[Roster[Observable]] = Roster()
        self._by_kind: Final[dict[Any, Roster[Observable]]] = {}

    def bind(self, entity: int, components: Components) -> None:
        if self.all.drop(entity) is not None:
            for roster in self._by_kind.values():
                roster.drop(entity)
        if Position in components:
            one = Observable(entity, components)
            self.all.put(one)
            for kind, roster in self._by_kind.items():
                if kind in components:
                    roster.put(one)

    def having(self, kind: Any) -> list[Observable]:
        roster = self._by_kind.get(kind)
        if roster is None:
            roster = self._by_kind[kind] = Roster()
            roster.items.extend([one for one in self.all.items if kind in one.components])
        return roster.items


@final
class Agent:
    """The entity of one world that an observation is made for."""

    def __init__(self, simulation: Any, entity: int) -> None:
        self.entity: Final = entity
        self._simulation: Final = simulation
        self._observables: Observables = simulation.space.part(Observables)
        self._inbox = self._observables.space.changes.inbox

    @property
    def observables(self) -> Observables:
        if self._inbox.closed:  # a tick was cut short, and the world has a new engine
            self._observables = self._simulation.space.part(Observables)
            self._inbox = self._observables.space.changes.inbox
        return self._observables


class Encoder:
    """Fills in one observation for each of some agents, end to end. It stays 0 for one that is gone."""

    def __init__(self, size: i64) -> None:
        self.size: Final = size

    def encode(self, agents: list[Agent]) -> Any:
        """Return a buffer of floats or of bytes."""
        raise NotImplementedError


class FloatEncoder(Encoder):
    def encode(self, agents: list[Agent]) -> Any:
        numbers = vec[float]([0.0] * (self.size * len(agents)))
        at: i64 = 0
        for agent in agents:
            me = agent.observables.all.get(agent.entity)
            if me is not None:
                self.fill(numbers, at, agent.observables, me)
            at += self.size
        return numbers

    def fill(self, numbers: vec[float], at: i64, observables: Observables, me: Observable) -> None:
        raise NotImplementedError


class ByteEncoder(Encoder):
    def encode(self, agents: list[Agent]) -> Any:
        numbers = vec[u8]([0] * (self.size * len(agents)))
        at: i64 = 0
        for agent in agents:
            self.fill(numbers, at, agent.observables, agent.observables.all.get(agent.entity))
            at += self.size
        return numbers

    def fill(self, numbers: vec[u8], at: i64, observables: Observables, me: Observable | None) -> None:
        raise NotImplementedError


@final
class BodyEncoder(FloatEncoder):
    """An entity's own place, velocity and contacts, each from -1 to 1."""

    def __init__(self) -> None:
        super().__init__(8)

    def fill(self, numbers: vec[float], at: i64, observables: Observables, me: Observable) -> None:
        grid, contacts = observables.space.grid, me.contacts
        width = float(grid.width) if grid.width > 0 else OPEN_SIDE
        height = float(grid.height) if grid.height > 0 else OPEN_SIDE
        numbers[at] = _clipped((me.position.x - float(grid.left)) / width)
        numbers[at + 1] = _clipped((me.position.y - float(grid.top)) / height)
        numbers[at + 2] = _clipped(me.velocity.x / float(grid.tile_width) / FASTEST)
        numbers[at + 3] = _clipped(me.velocity.y / float(grid.tile_height) / FASTEST)
        numbers[at + 4] = 1.0 if contacts.left else 0.0
        numbers[at + 5] = 1.0 if contacts.right else 0.0
        numbers[at + 6] = 1.0 if contacts.top else 0.0
        numbers[at + 7] = 1.0 if contacts.bottom else 0.0


def _clipped(value: float) -> float:
    return max(-1.0, min(value, 1.0))


@final
class GridEncoder(ByteEncoder):
    """The cells round an entity, with a channel for each kind of tile and each chosen class."""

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


@final
class Beam:
    """One ray, and the shares of its length at which it has met a solid and a hazard.

    It needs only distances, and sees hazards too, so it walks the cells itself and makes no hits.
    """

    def __init__(self, x: float, y: float, dx: float, dy: float, floors: bool) -> None:
        # A ray along a grid line belongs to the pixels right of or below it.
        self.x: Final = x + 2.0 * SKIN if dx == 0.0 else x
        self.y: Final = y + 2.0 * SKIN if dy == 0.0 else y
        self.dx: Final = dx
        self.dy: Final = dy
        self.floors: Final = floors and dy > 0.0  # one-way floors are met only from above
        self.wall = 1.0
        self.hazard = MISS

    def walk(self, grid: Grid) -> None:
        """Visit the cells under the ray, column by column, until it has met a solid."""
        width, height = float(grid.tile_width), float(grid.tile_height)
        x, y = self.x - float(grid.left), self.y - float(grid.top)
        first, last = _cells(x, x + self.dx, width, grid.columns)
        for count in range(last - first + 1):
            column = last - count if self.dx < 0.0 else first + count
            enter, leave = 0.0, self.wall
            if self.dx != 0.0:
                one, other = (float(column) * width - x) / self.dx, (float(column + 1) * width - x) / self.dx
                enter, leave = max(min(one, other), 0.0), min(max(one, other), self.wall)
            if enter > self.wall:
                return
            top, bottom = _cells(y + self.dy * enter, y + self.dy * leave, height, grid.rows)
            for row in range(top, bottom + 1):
                shape = grid.cells[row * grid.columns + column]
                if shape is not grid.empty:
                    left, up = grid.left + column * grid.tile_width, grid.top + row * grid.tile_height
                    self.wall = min(self.wall, self._to_parts(shape.solid, left, up, False))
                    self.wall = min(self.wall, self._to_parts(shape.one_way, left, up, True))
                    self.hazard = min(self.hazard, self._to_parts(shape.hazard, left, up, False))

    def to_nearest(self, observables: list[Observable], as_platforms: bool) -> float:
        nearest = MISS
        for entity in observables:
            x, y, size, kinematic = entity.position.x, entity.position.y, entity.size, entity.kinematic
            one_way = as_platforms and kinematic is not None and bool(kinematic.one_way)
            nearest = min(nearest, self._to_box(x, y, x + size.width, y + size.height, one_way))
        return nearest

    def unless_hidden(self, time: float) -> float:
        return time if time <= self.wall else 1.0

    def _to_parts(self, parts: list[Part], x: i64, y: i64, one_way: bool) -> float:
        nearest = MISS
        for part in parts:
            left, top = float(x + part.left), float(y + part.top)
            time = self._to_box(left, top, float(x + part.right), float(y + part.bottom), one_way)
            nearest = min(nearest, time)
        return nearest

    def _to_box(self, left: float, top: float, right: float, bottom: float, one_way: bool) -> float:
        top -= SKIN
        time = entry_time(self.x, self.y, self.dx, self.dy, left - SKIN, top, right + SKIN, bottom + SKIN)
        return MISS if one_way and not (self.floors and (top - self.y) / self.dy == time) else time


@final
class RayEncoder(FloatEncoder):
    """A fan of rays from an entity's center, with a channel for solids, hazards and each chosen class."""

    def __init__(self, degrees: list[float], length: float, kinds: list[Any]) -> None:
        super().__init__(len(degrees) * (FIXED_CHANNELS + len(kinds)))
        self.length: Final = length
        self.kinds: Final = kinds
        self.across: Final = vec[float]([_clean(cosine(one * PI / 180.0)) * length for one in degrees])
        self.down: Final = vec[float]([_clean(sine(one * PI / 180.0)) * length for one in degrees])

    def fill(self, numbers: vec[float], at: i64, observables: Observables, me: Observable) -> None:
        check_position(me.entity, me.position)
        space, count = observables.space, i64(len(self.across))
        x, y = me.center()
        platforms = self._in_reach(observables.having(Kinematic), me)
        hazards = self._in_reach(observables.having(Hazard), me)
        others = [self._in_reach(observables.having(kind), me) for kind in self.kinds]
        for index in range(count):
            line = Beam(x, y, self.across[index], self.down[index], not space.top_down)
            line.wall = min(line.to_nearest(platforms, True), 1.0)
            line.walk(space.grid)
            place = at + index
            numbers[place] = line.wall
            numbers[place + count] = line.unless_hidden(min(line.hazard, line.to_nearest(hazards, False)))
            place += FIXED_CHANNELS * count
            for group in others:
                numbers[place] = line.unless_hidden(line.to_nearest(group, False))
                place += count

    def _in_reach(self, observables: list[Observable], me: Observable) -> list[Observable]:
        x, y = me.center()
        far = self.length + 1.0
        return [
            one for one in observables if one.overlaps(x - far, y - far, x + far, y + far) and one is not me
        ]


def _cells(one: float, other: float, size: float, count: i64) -> tuple[i64, i64]:
    """Return the first and the last of the map's cells that a span touches."""
    first, last = floored((min(one, other) - SKIN) / size), floored((max(one, other) + SKIN) / size)
    return i64(max(first, 0.0)), i64(min(last, float(count - 1)))


def _clean(value: float) -> float:
    """A ray along an axis must lie exactly on it."""
    return 0.0 if abs(value) < 1e-12 else value
