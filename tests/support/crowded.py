"""Seeded scenes in which most bodies touch: piles on platforms that pass close by, hordes, and balls."""

import math
import random

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sensor,
    Tile,
    TileMap,
    Velocity,
    World,
)

SLOPES = [TileMap.from_text(slope)[0, 0] for slope in "/\\"]


def hall(chance, columns, top_down):
    rows = ["#" * columns, *["#" + "." * (columns - 2) + "#"] * (columns - 2), "#" * columns]
    world = World(TileMap.from_text("\n".join(rows)), top_down=top_down, seed=chance.randrange(99))
    for _ in range(chance.randrange(columns // 3)):
        cell = chance.randrange(1, columns - 1), chance.randrange(1, columns - 1)
        world.tiles[cell] = chance.choice([Tile.SOLID, Tile.ONE_WAY, Tile.HAZARD, *SLOPES])
    world.spawn(Position(8 * columns, 8 * columns), AABB(40, 40), Sensor())
    return world


def piles(seed):
    chance = random.Random(seed)
    world = hall(chance, chance.choice((20, 30, 50)), top_down=seed % 8 == 7)
    side, fastest = world.tiles.bounds[2], chance.choice((40, 150, 600))
    for _ in range(chance.randrange(1, 9)):
        x, y, width = (
            chance.randrange(30, side - 90),
            chance.randrange(90, side - 30),
            chance.randrange(20, 70),
        )
        reach = [chance.choice((0, chance.randrange(-90, 90))) for _ in "xy"]
        nodes = [PathNode(x, y), PathNode(x + reach[0] + (reach == [0, 0]), y + reach[1])]
        settings = Kinematic(
            one_way=world.top_down or chance.random() < 0.2,
            halt=chance.random() < 0.1,
            conveyor=chance.choice((0, 0, 0, 20)),
        )
        depth = 50 if world.top_down else 6
        world.spawn(AABB(width, depth), settings, PathFollow(nodes, speed=chance.uniform(5, fastest)))
        size, top = chance.randrange(6, 14), y + depth * world.top_down
        for row in range(1, chance.randrange(2, 6)):
            for left in range(x - 3 + chance.randrange(size), x + width, size + chance.choice((0, 0, 1, 9))):
                body = Body(pushable=chance.random() < 0.3, report=chance.random() < 0.3)
                more = [Character()] if chance.random() < 0.05 else []
                world.spawn(Position(left, top - row * size), AABB(size, size), body, *more)

    def stir(world):
        for _, (_, velocity) in world.query(Body, Velocity):
            if world.random.random() < 0.003:
                velocity.x, velocity.y = world.random.choice((-40, 0, 0, 40)), world.random.choice((0, -200))

    world.add_system(stir)
    return world


def lanes(seed):
    """Loaded platforms close together, most of which move alike."""
    chance, world = random.Random(seed), World()
    ways = [(chance.choice((0, 40, -40)), chance.choice((0, 30, -30)) or 1) for _ in "ab"]
    speed, gap_x, gap_y = chance.uniform(20, 260), chance.randrange(9), chance.randrange(14)
    for index in range(9):
        x, y = index % 3 * (24 + gap_x), index // 3 * (22 + gap_y)
        dx, dy = ways[chance.random() < 0.08]
        path = PathFollow([PathNode(x, y), PathNode(x + dx, y + dy)], speed=speed)
        world.spawn(AABB(24, 6), Kinematic(one_way=chance.random() < 0.2), path)
        for place in range(chance.choice((0, 2, 4, 4))):
            corner = Position(x + place % 2 * 16 + chance.choice((0, 0, 0, 0, 2)), y - 8 - place // 2 * 8)
            world.spawn(corner, AABB(8, 8), Body(report=True, bounce=chance.choice((0, 0, 0.5))))
    return world


def horde(seed):
    chance = random.Random(seed)
    world, size = hall(chance, 24, top_down=seed % 4 != 3), chance.randrange(2, 18)
    speed, pushable = chance.uniform(20, 300), chance.choice((0, 0, 0.2))
    for index in range(80):
        place = Position(30 + index % 9 * 36, 30 + index // 9 * 36)
        body = Body(
            pushable=chance.random() < pushable, report=seed % 2, step_height=chance.choice((4, 4, 0, 9))
        )
        world.spawn(place, AABB(size + chance.randrange(2), size), body)
    if seed % 3 == 0:
        world.spawn(Position(160, 200), AABB(30, 12), Kinematic(), Velocity(chance.choice((0, 9)), 0))

    def chase(world):
        x, y = 190 + abs(world.tick % 120 - 60), 170 + abs(world.tick % 90 - 45)
        for _, (_, place, velocity) in world.query(Body, Position, Velocity):
            scale = speed / (math.sqrt((x - place.x) ** 2 + (y - place.y) ** 2) or 1)
            velocity.x, velocity.y = (x - place.x) * scale, (y - place.y) * scale

    world.add_system(chase)
    return world


def balls(seed):
    chance = random.Random(seed)
    world, fastest = hall(chance, 14, top_down=seed % 2), chance.choice((90, 300, 1500))
    for index in range(40):
        size, body = chance.randrange(3, 16), Body(bounce=chance.choice((1, 1, 0.7)), report=True)
        velocity = Velocity(chance.uniform(-fastest, fastest), chance.uniform(-fastest, fastest))
        world.spawn(Position(20 + index % 7 * 26, 20 + index // 7 * 26), AABB(size, size), body, velocity)
    return world
