"""A pile of 500 items, beside the same steps in bare pymunk."""

import math
import random

import pymunk
from timing import Row, race, report, timed

from ecs_platforms import AABB, Grab, Position, Rigid, TileMap, World

COLUMNS, ROWS, ITEMS = 62, 24, 500
FLOOR, RIGHT = (ROWS - 1) * 16, (COLUMNS - 1) * 16


def starts():
    rng = random.Random(0)
    return [
        (36 + 18.5 * (i % 50) + rng.random(), FLOOR - 12 - 20 * (i // 50), rng.uniform(-8, 8))
        for i in range(ITEMS)
    ]


def our_pile():
    world = World(TileMap.from_text(("#" + "." * (COLUMNS - 2) + "#\n") * (ROWS - 1) + "#" * COLUMNS))
    for x, y, angle in starts():
        world.spawn(Position(x - 8, y - 8), AABB(16, 16), Rigid(angle=angle))
    return world


def bare_pile():
    space = pymunk.Space()
    space.gravity, space.iterations = (0, 900), 20
    for box in ((0, FLOOR, RIGHT + 16, FLOOR + 16), (0, 0, 16, FLOOR), (RIGHT, 0, RIGHT + 16, FLOOR)):
        wall = pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(*box))
        wall.friction = 1
        space.add(wall)
    for x, y, angle in starts():
        body = pymunk.Body()
        body.position, body.angle = (x, y), math.radians(angle)
        shape = pymunk.Poly.create_box(body, (16, 16))
        shape.density, shape.friction = 1, 0.8
        space.add(body, shape)

    def step():
        for _ in range(4):
            space.step(1 / 240)

    return step


def rows():
    loose, holding, bare = our_pile(), our_pile(), bare_pile()
    grab = Grab(500, FLOOR)
    holding.spawn(Position(500, 0), AABB(16, 16), Rigid(shape="circle"), grab)

    def drag():  # to and fro, pressed on the pile
        grab.x = 500 + 400 * math.sin(holding.tick / 40)

    for phase, calls in (("settling", 10), ("settled", 20)):
        ours, held, peer = race(timed(loose.step), timed(holding.step, drag), timed(bare), calls=calls)
        yield Row(f"500 items, {phase}", ours, "bare pymunk", peer, 1.5)
        yield Row(f"500 items, {phase}, and one held", held, "bare pymunk", peer, 2.5)


if __name__ == "__main__":
    report(rows())
