"""The building that the evacuation empties: its walls, its doors and its people."""

import math
from dataclasses import dataclass

from ecs_platforms import (
    AABB,
    COMPILED,
    Blocked,
    Body,
    Position,
    Sprite,
    Tile,
    TileMap,
    Walk,
    World,
)

TILE, COLUMNS, ROWS = 8, 124, 82
STREET = 4  # cells round the building
PEOPLE = 3000 if COMPILED else 100
WALLS_ACROSS, WALLS_DOWN = (4, 36, 45, 77), (4, 33, 62, 90, 119)  # their rows, and their columns
# Each door's column, row, width and height.
EXITS = ((4, 38, 1, 6), (119, 38, 1, 6), (46, 4, 4, 1), (74, 77, 4, 1), (103, 4, 3, 1), (17, 77, 3, 1))
INNER_DOORS = (
    *((column, row, 3, 1) for column in (17, 46, 74, 103) for row in (36, 45)),
    *((column, row, 1, 2) for column in (33, 62, 90) for row in (19, 60)),
)
PACES = ((34, "#ff9d6b"), (42, "#ffe08a"), (50, "#8be0c8"), (58, "#7dc8ff"))  # px/s, and who has it


@dataclass
class Door:
    is_open: bool = True


def cells_of(column: int, row: int, width: int, height: int) -> list[tuple[int, int]]:
    return [(x, y) for x in range(column, column + width) for y in range(row, row + height)]


def beyond(cell: tuple[int, int]) -> tuple[int, int]:
    """Return the cell at the edge of the map that is straight out from an exit's."""
    x, y = cell
    columns, rows = {STREET: 0, WALLS_DOWN[-1]: COLUMNS - 1}, {STREET: 0, WALLS_ACROSS[-1]: ROWS - 1}
    return columns.get(x, x), rows.get(y, y)


OUTSIDE = [beyond(cell) for door in EXITS for cell in cells_of(*door)]


def floor_plan() -> TileMap:
    tiles = TileMap(COLUMNS, ROWS, TILE)
    for x, y in cells_of(STREET, STREET, COLUMNS - 2 * STREET, ROWS - 2 * STREET):
        in_hall = WALLS_ACROSS[1] < y < WALLS_ACROSS[2] and STREET < x < WALLS_DOWN[-1]
        if (y in WALLS_ACROSS or x in WALLS_DOWN) and not in_hall:
            tiles[x, y] = Tile.SOLID
    return tiles


def set_door(world: World, door: int, is_open: bool) -> None:
    place, size = world.get(door, Position), world.get(door, AABB)
    assert world.tiles is not None
    for cell in cells_of(*(int(length) // TILE for length in (place.x, place.y, size.width, size.height))):
        world.tiles[cell] = Tile.EMPTY if is_open else Tile.SOLID
    world.get(door, Door).is_open = is_open
    world.get(door, Sprite).color = "#2f9e5b" if is_open else "#ff4d5e"
    caught = [] if is_open else world.overlapping(place.x, place.y, size.width, size.height, having=Walk)
    if caught:  # they would be walled in until it opens
        nearest = sorted(free_places(world), key=lambda free: math.dist(free, (place.x, place.y)))
        for person, (x, y) in zip(caught, nearest, strict=False):
            world.teleport(person, x, y)


def free_places(world: World) -> list[tuple[int, int]]:
    """Return a person's top-left in each of the building's cells that is empty."""
    assert world.tiles is not None
    rooms = cells_of(STREET + 1, STREET + 1, COLUMNS - 2 * STREET - 2, ROWS - 2 * STREET - 2)
    places = [at for _, (_, at) in world.query(Walk, Position)]
    taken = {((at.x + x) // TILE, (at.y + y) // TILE) for at in places for x in (0, 5) for y in (0, 5)}
    return [
        (x * TILE + 1, y * TILE + 1) for x, y in rooms if (x, y) not in taken and not world.tiles[x, y].solid
    ]


def fill(world: World, people: int = PEOPLE) -> None:
    """Bring the building up to that many people."""
    for x, y in world.random.sample(free_places(world), max(people - len(world.query(Walk)), 0)):
        speed, color = world.random.choice(PACES)
        walk = Walk(OUTSIDE, speed, avoid=True, when_blocked=Blocked.WAIT, patience=math.inf)
        world.spawn(Position(x, y), AABB(6, 6), Body(), walk, Sprite(color=color))
