"""Scenes in which nearly every body touches another, beside Box2D v3: riders, a horde and bouncing balls."""

import math
import random

import pyb2d3 as b2
from box2d import METER, SUBSTEPS, add_box
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Kinematic, PathFollow, PathNode, Position, TileMap, Velocity, World

TILE = 16


def dynamic_box(world, x, y, width, height, **settings):
    center = ((x + width / 2) / METER, (y + height / 2) / METER)
    body = world.create_dynamic_body(position=center, fixed_rotation=True)
    add_box(body, 0, 0, width, height, **settings)
    return body


def step_of(world):
    return lambda: world.step(1 / 60, SUBSTEPS)


def riders(bodies=1000, tall=5, abreast=1, ways=((1, 0), (0, 1), (1, 1)), speed=60):
    """Stacks of boxes on platforms that go to and fro, for 2 s each way."""
    ours, theirs, platforms = World(), b2.World(gravity=(0, 900 / METER)), []
    width = 20 * abreast + 20
    for index in range(bodies // (tall * abreast)):
        left, top = index % 16 * (width + 4 * speed), index // 16 * (14 * tall + 4 * speed)
        across, down = ways[index % len(ways)]
        nodes = [PathNode(left, top), PathNode(left + 2 * speed * across, top + 2 * speed * down)]
        ours.spawn(AABB(width, 8), Kinematic(), PathFollow(nodes, speed=speed * math.hypot(across, down)))
        center = ((left + width / 2) / METER, (top + 4) / METER)
        velocity = (speed * across / METER, speed * down / METER)
        platforms.append(theirs.create_kinematic_body(position=center, linear_velocity=velocity))
        add_box(platforms[-1], 0, 0, width, 8)
        for place in range(tall * abreast):
            x, y = left + 12 + place % abreast * 20, top - 14 - place // abreast * 14
            ours.spawn(Position(x, y), AABB(16, 14), Body())
            dynamic_box(theirs, x, y, 16, 14)
    ticks = iter(range(10**9))

    def turn():
        if next(ticks) % 120 == 119:
            for platform in platforms:
                x, y = platform.linear_velocity
                platform.linear_velocity = (-x, -y)

    return timed(ours.step), timed(step_of(theirs), turn)


def horde(bodies=1500, size=12, speed=60, pace=0.5, pushable=False):
    """Chasers head for a point that circles at `pace` times their speed. Steering them is off the clock."""
    ours, theirs, chance = World(top_down=True), b2.World(gravity=(0, 0)), random.Random(0)
    side = math.isqrt(bodies) + 1
    places = [
        ((index % side - side // 2) * (size + 4), (index // side - side // 2) * (size + 4))
        for index in chance.sample(range(side * side), bodies)
    ]
    for x, y in places:
        ours.spawn(Position(x, y), AABB(size, size), Body(pushable=pushable))
    chasers, boxes = (
        ours.query(Position, Velocity),
        [dynamic_box(theirs, x, y, size, size) for x, y in places],
    )
    ticks = iter(range(10**9))

    def heading(tick, x, y):
        angle = tick / 60 * speed * pace / 100
        dx, dy = 100 * math.cos(angle) - x, 100 * math.sin(angle) - y
        scale = speed / (math.hypot(dx, dy) or 1)
        return dx * scale, dy * scale

    def steer():
        for _, (place, velocity) in chasers:
            velocity.x, velocity.y = heading(ours.tick, place.x, place.y)

    def steer_theirs():
        tick = next(ticks)
        for box in boxes:
            x, y = box.position
            x, y = heading(tick, x * METER, y * METER)
            box.linear_velocity = (x / METER, y / METER)

    return timed(ours.step, steer), timed(step_of(theirs), steer_theirs)


def balls(bodies=1000, size=8, speed=150, spacing=32, top_down=True):
    """Balls that lose no speed, in a walled hall. Both sides gather their hits."""
    side = math.isqrt(bodies) + 1
    cells, chance = side * spacing // TILE + 3, random.Random(0)
    hall = TileMap.from_text(
        "\n".join(["#" * cells, *["#" + "." * (cells - 2) + "#"] * (cells - 2), "#" * cells])
    )
    ours, theirs = World(hall, top_down=top_down), b2.World(gravity=(0, 0 if top_down else 900 / METER))
    walls, length = theirs.create_static_body(position=(0, 0)), cells * TILE
    for edge in (TILE / 2, length - TILE / 2):
        add_box(walls, length / 2, edge, length, TILE)
        add_box(walls, edge, length / 2, TILE, length)
    rubber = b2.surface_material(restitution=1, friction=0)
    for index in range(bodies):
        x, y = 24 + index % side * spacing, 24 + index // side * spacing
        vx, vy = chance.uniform(-speed, speed), chance.uniform(-speed, speed)
        ours.spawn(Position(x, y), AABB(size, size), Body(bounce=1, report=True), Velocity(vx, vy))
        ball = dynamic_box(theirs, x, y, size, size, material=rubber, enable_hit_events=True)
        ball.linear_velocity = (vx / METER, vy / METER)
    return timed(ours.step), timed(step_of(theirs))


SCENES = [
    ("1,000 riders, in stacks of 5", riders, 0.35),
    ("1,000 riders, in piles of 4 by 2, at 150 px/s", lambda: riders(1000, 2, 4, speed=150), 0.35),
    ("1,000 riders, in stacks of 20 on lifts", lambda: riders(1000, 20, ways=[(0, 1)], speed=45), 0.35),
    ("1,500 chasers of 12 px", horde, 0.35),
    ("1,500 chasers of 24 px, at 140 px/s", lambda: horde(1500, 24, 140, 1.5), 0.35),
    ("1,500 chasers that shove each other", lambda: horde(pushable=True), None),
    ("1,000 balls, from above", balls, 0.5),
    ("1,000 balls, from above and crowded", lambda: balls(1000, 12, 200, 24), 0.5),
    ("1,000 balls, under gravity", lambda: balls(spacing=40, top_down=False), 0.5),
]


def rows():
    for name, make, target in SCENES:
        ours, peer = race(*make(), calls=120, rounds=5)
        yield Row(name, ours, "Box2D v3", peer, target)


if __name__ == "__main__":
    report(rows())
