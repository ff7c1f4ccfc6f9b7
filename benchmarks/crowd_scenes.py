"""Crowds that the tests, the benchmarks and the manual's pictures share."""

import math
import random

from ecs_platforms import (
    AABB,
    Blocked,
    Body,
    Facing,
    Position,
    Tile,
    TileMap,
    Velocity,
    Walk,
    WalkFinished,
    World,
    reachable,
)

TILE = 16
SIDES = ("east", "south", "west", "north")


def top_down(tiles):
    return World(tiles, top_down=True)


def walker(world, cell, goal, speed=60, *, side=12, body=True, extras=(), **options):
    """Spawn a walker that avoids others, in the middle of the cells that it needs."""
    inset = (math.ceil(side / TILE) * TILE - side) // 2
    place = Position(cell[0] * TILE + inset, cell[1] * TILE + inset)
    walk = Walk(goal, speed, **{"avoid": True, **options})
    return world.spawn(place, AABB(side, side), walk, *[Body()] * body, *extras)


def leave_on_arrival(world):
    world.on(WalkFinished, lambda event: event.reached and world.despawn(event.entity))


def finish(world, ticks):
    """Step until no walk is left, and return how each ended, by entity."""
    ends, last = {}, world.tick + ticks
    while world.tick < last and world.query(Walk):
        ends |= {event.entity: event for event in world.step(20) if isinstance(event, WalkFinished)}
    return ends


def turned(cell, side, size):
    """Return where a cell of a square map lies once its east has been turned to `side`."""
    for _ in range(SIDES.index(side)):
        cell = size - 1 - cell[1], cell[0]
    return cell


def room_with_a_door(walkers, width, side="east", *, room=16, seed=0, make=top_down, **options):
    """Return a world whose walkers fill a square room, and leave the world a little beyond its one door."""
    size, rng = room + 6, random.Random(seed)
    tiles, first = TileMap(size, size), 1 + (room - width) // 2
    for along in range(room + 2):
        for cell in ((along, 0), (along, room + 1), (0, along), (room + 1, along)):
            if not (cell[0] == room + 1 and first <= cell[1] < first + width):
                tiles[turned(cell, side, size)] = Tile.SOLID
    world = make(tiles)
    street = [turned((size - 1, row), side, size) for row in range(size)]
    inside = [(column, row) for column in range(1, room + 1) for row in range(1, room + 1)]
    for cell in rng.sample(inside, walkers):
        walker(world, turned(cell, side, size), street, **options)
    leave_on_arrival(world)
    return world


def random_rooms(rng, across=3, down=2, door=1):
    """Return a map of rooms that doors join, by a random tree and a few more, with some pillars."""
    side = rng.randrange(3, 6) + door
    tiles = TileMap(across * side + 1, down * side + 1)
    for column in range(tiles.columns):
        for row in range(tiles.rows):
            if column % side == 0 or row % side == 0 or (door == 1 and rng.random() < 0.04):
                tiles[column, row] = Tile.SOLID
    walls = [((x, y), (x + 1, y)) for x in range(across - 1) for y in range(down)]
    walls += [((x, y), (x, y + 1)) for x in range(across) for y in range(down - 1)]
    rng.shuffle(walls)
    joined = {room: {room} for wall in walls for room in wall}
    for a, b in walls:
        if b not in joined[a] or rng.random() < 0.2:
            both = joined[a] | joined[b]
            joined |= dict.fromkeys(both, both)
            start = rng.randrange(1, side - door + 1)
            for along in range(start, start + door):
                x, y = (0, along) if a[1] == b[1] else (along, 0)
                tiles[b[0] * side + x, b[1] * side + y] = Tile.EMPTY
    return tiles


def largest_area(tiles, size=1):
    """Return the cells of the largest connected part of a map, in order."""
    seen, best = set(), {}
    for cell in [(column, row) for row in range(tiles.rows) for column in range(tiles.columns)]:
        if cell not in seen:
            area = reachable(tiles, cell, math.inf, size=size)
            seen.update(area)
            best = max(best, area, key=len)
    return sorted(best)


def random_crowd(seed, share=0.25, *, large=False, make=top_down):
    """Return random rooms with walkers of mixed speeds, sizes and kinds, which leave on arrival."""
    rng = random.Random(seed)
    tiles = random_rooms(rng, door=2 if large else 1)
    world = make(tiles)
    cells, taken = largest_area(tiles), set()
    if large:
        roomy = largest_area(tiles, 2)
        for x, y in rng.sample(roomy, 4):
            square = {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}
            if not square & taken:
                taken |= square
                walker(world, (x, y), rng.choice(roomy), rng.uniform(60, 200), side=rng.randrange(17, 33))
    goals = rng.sample(cells, rng.choice([1, 2, 3, len(cells)]))
    diagonal = rng.random() < 0.8
    for cell in rng.sample([cell for cell in cells if cell not in taken], int(len(cells) * share)):
        speed, side = rng.uniform(60, 240), rng.randrange(4, 17)
        options = {"body": rng.random() < 0.5, "diagonal": diagonal, "any_angle": rng.random() < 0.2}
        walker(world, cell, rng.choice(goals), speed, side=side, **options)
    leave_on_arrival(world)
    return world


def meddle(world, rng):
    """Do one of the things that a game might do to a crowd."""
    cell = rng.randrange(world.tiles.columns), rng.randrange(world.tiles.rows)
    entity, (walk,) = rng.choice(world.query(Walk))
    match rng.randrange(9):
        case 0 | 1:
            world.tiles[cell] = rng.choice([Tile.EMPTY, Tile.SOLID, Tile(cost=2.3)])
        case 2:
            world.teleport(entity, cell[0] * 16 + rng.randrange(16), cell[1] * 16 + rng.randrange(16))
        case 3:
            walk.goal = rng.choice([cell, [cell, (1, 1)], rng.choice(world.query(Walk))[0]])
        case 4:
            velocity = Velocity(rng.uniform(-60, 60), rng.uniform(-60, 60))
            world.spawn(Position(cell[0] * 16 + 5, cell[1] * 16), AABB(10, 10), Body(), velocity)
        case 5:
            walk.avoid, walk.any_angle = rng.random() < 0.7, rng.random() < 0.5
        case 6:
            walk.when_blocked, walk.nearest = rng.choice(list(Blocked)), rng.random() < 0.3
        case 7:
            world.add(entity, Facing())
        case 8 if world.has(entity, Body):
            world.resize(entity, rng.randrange(4, 24), rng.randrange(4, 17))
