"""Telling the companion where to go."""

from ecs_platforms import Tile, TileMap, Walk, World

Cell = tuple[int, int]


def perch(tiles: TileMap, x: float, y: float) -> Cell:
    """Return the cell nearest to a point in which one can stand, so that a click need not be exact."""
    cells = [
        (column, row)
        for column in range(tiles.columns)
        for row in range(tiles.rows - 1)
        if tiles[column, row] in (Tile.EMPTY, Tile.LADDER)
        and tiles[column, row + 1] in (Tile.SOLID, Tile.ONE_WAY)
    ]
    return min(cells, key=lambda cell: (16 * cell[0] + 8 - x) ** 2 + (16 * cell[1] + 8 - y) ** 2)


def send(world: World, companion: int, goal: Cell) -> None:
    if world.has(companion, Walk):
        world.get(companion, Walk).goal = goal  # it keeps to the old plan until it has the new one
    else:
        world.add(companion, Walk(goal, speed=1))
