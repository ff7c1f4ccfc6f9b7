"""The hero, the crate and the platform that most tests stage, with 16 px tiles at 60 ticks a second."""

from ecs_platforms import AABB, Body, Kinematic, Position, Tile, TileMap, Velocity, World


def hero(x, y, *extras, **options):
    return [Position(x, y), AABB(12, 16), Body(max_fall_speed=300, **options), *extras]


def crate(x, y, *extras, **options):
    return [Position(x, y), AABB(16, 16), Body(max_fall_speed=300, **options), *extras]


def platform(x, y, width=48, height=8, vx=0, vy=0, *extras, **options):
    return [Position(x, y), AABB(width, height), Kinematic(**options), Velocity(vx, vy), *extras]


def field(columns=40, cells=(), **options):
    """Return a world whose floor is at y = 160."""
    tiles = TileMap.from_rows([[Tile.EMPTY]] * 10 + [[Tile.SOLID] * columns])
    for cell, tile in dict(cells).items():
        tiles[cell] = tile
    return World(tiles, **options)


def place(world, entity):
    position = world.get(entity, Position)
    return position.x, position.y


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]
