"""The moves of the tactics demo: where the scout can go, and the walls that a player builds."""

from dataclasses import dataclass, replace

from ecs_platforms import Position, Sprite, Tile, TileMap, Walk, World, find_path, reachable

Cell = tuple[int, int]

STOREY = 10  # px
MOVE = 6.0  # the cost that one move may have
CLIMB = STOREY / 2  # a ramp, but no cliff
SPEED = 70.0  # px/s


@dataclass(slots=True)
class Scout:
    coins: int = 0
    blasts: int = 0


def board(world: World) -> TileMap:
    assert world.tiles is not None
    return world.tiles


def center(tiles: TileMap, cell: Cell) -> tuple[float, float]:
    return (cell[0] + 0.5) * tiles.tile_width, (cell[1] + 0.5) * tiles.tile_height


def cell_of(world: World, entity: int) -> Cell:
    position = world.get(entity, Position)
    return board(world).cell_at(position.x, position.y)


def move_range(world: World, scout: int) -> dict[Cell, float]:
    return reachable(board(world), cell_of(world, scout), MOVE, max_climb=CLIMB)


def path_to(world: World, scout: int, goal: Cell) -> list[Cell]:
    return list(find_path(board(world), cell_of(world, scout), goal, max_climb=CLIMB) or ())


def send(world: World, scout: int, goal: Cell) -> None:
    world.add(scout, Walk(goal, SPEED, max_climb=CLIMB))


def set_wall(world: World, cell: Cell, standing: bool) -> None:
    """Build or clear a wall. The ground under it keeps its height and cost."""
    if not any(cell_of(world, entity) == cell for entity, _ in world.query(Sprite)):
        tiles = board(world)
        tiles[cell] = replace(tiles[cell], solid=Tile.SOLID.solid if standing else ())
