"""The rooms in Box2D v3, through pyb2d3: a tick, a ray and a rectangle."""

import random

import pyb2d3 as b2
import scenes
from rooms import JUMP, our_rooms
from timing import Row, race, report, timed

METER = 16  # px: Box2D is tuned for things of about a meter
SUBSTEPS = 4  # its manual's advice
QUERIES = 1000


def add_box(body, x, y, width, height, **settings):
    shape = b2.box(width / 2 / METER, height / 2 / METER, center=(x / METER, y / METER))
    body.create_shape(b2.shape_def(**settings), shape)


def box2d_rooms(bodies):
    """Return a world like `our_rooms`, and a function that drives it."""
    world, boxes, platforms = b2.World(gravity=(0, 900 / METER)), [], []
    width, height, tile = scenes.ROOM_WIDTH, scenes.ROOM_HEIGHT, scenes.TILE
    for left, top in scenes.room_corners(bodies):
        walls = world.create_static_body(position=(left / METER, top / METER))
        for y in (tile / 2, height - tile / 2):
            add_box(walls, width / 2, y, width, tile)
        for x in (tile / 2, width - tile / 2):
            add_box(walls, x, height / 2, tile, height)
        start, end = scenes.platform_track(left, top)
        place = ((start[0] + 24) / METER, (start[1] + 4) / METER)
        platforms.append(world.create_kinematic_body(position=place, linear_velocity=(60 / METER, 0)))
        add_box(platforms[-1], 0, 0, *scenes.PLATFORM)
        for x, y in scenes.box_places(left, top):
            place = ((x + 7) / METER, (y + 12) / METER)
            boxes.append(world.create_dynamic_body(position=place, fixed_rotation=True))
            add_box(boxes[-1], 0, 0, *scenes.BOX)
    urges = enumerate(scenes.urges(bodies), 1)

    def drive():
        tick, changes = next(urges)
        for index, speed, jump in changes:
            fall = boxes[index].linear_velocity[1]
            boxes[index].linear_velocity = (speed / METER, JUMP / METER if jump and abs(fall) < 0.1 else fall)
        if tick % (end[0] - start[0]) == 0:
            for platform in platforms:
                platform.linear_velocity = (-platform.linear_velocity[0], 0)

    return world, drive


def queries(ours, theirs):
    """Return contenders for slanting rays of 150 px from open space, and for squares of 64 px."""
    chance, (_, _, width, height) = random.Random(0), ours.tiles.bounds
    points = []
    while len(points) < QUERIES:
        x, y = chance.uniform(0, width), chance.uniform(0, height)
        if not ours.tiles[ours.tiles.cell_at(x, y)].solid:
            points.append((x, y))
    rays = [((x, y), (x + 120, y + 90 * chance.choice((-1, 1)))) for x, y in points]
    scaled = [((x / METER, y / METER), ((u - x) / METER, (v - y) / METER)) for (x, y), (u, v) in rays]
    corners = [((x / METER, y / METER), ((x + 64) / METER, (y + 64) / METER)) for x, y in points]
    everything = b2.QueryFilter()

    def shapes_in(low, high):
        found = []
        theirs.overlap_aabb(b2.aabb(low, high), lambda shape: found.append(shape) or True, everything, False)
        return found

    return (
        timed(lambda: [ours.raycast(start, end) for start, end in rays]),
        timed(lambda: [theirs.cast_ray_closest(start, way) for start, way in scaled]),
        timed(lambda: [ours.overlapping(x, y, 64, 64) for x, y in points]),
        timed(lambda: [shapes_in(low, high) for low, high in corners]),
    )


def rows():
    for bodies, target in (10, 0.5), (1_000, 0.25), (10_000, 0.2):
        (ours, drive), (theirs, drive_theirs) = our_rooms(bodies), box2d_rooms(bodies)
        hasty, drive_hasty = box2d_rooms(bodies)
        tick, step, one_step = race(
            timed(ours.step, drive),
            timed(lambda theirs=theirs: theirs.step(1 / 60, SUBSTEPS), drive_theirs),
            timed(lambda hasty=hasty: hasty.step(1 / 60, 1), drive_hasty),
            calls=30 if bodies > 1000 else 200,
        )
        yield Row(f"A tick, {bodies:,} bodies", tick, "Box2D v3", step, target)
        yield Row(f"A tick, {bodies:,} bodies", tick, "Box2D v3, one substep", one_step)
    ray, their_ray, square, their_square = race(*queries(ours, theirs), calls=5)  # ms for 1,000 is µs for one
    yield Row("A 150 px ray among 10,000 bodies", ray, "Box2D v3", their_ray, 2, "µs")
    yield Row("What overlaps a 64 px square among them", square, "Box2D v3", their_square, 1, "µs")


if __name__ == "__main__":
    report(rows())
