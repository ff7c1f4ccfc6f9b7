"""A whole tick of walking, jumping boxes, beside pymunk's bare `Space.step` on the same rooms."""

import pymunk
import scenes
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Contacts, Position, Velocity

JUMP = -260.0


def our_rooms(bodies):
    """Return a world, and a function that tells some of its boxes where to go next."""
    world, boxes = scenes.rooms(bodies)
    parts = [(world.get(box, Velocity), world.get(box, Contacts)) for box in boxes]
    urges = scenes.urges(bodies)

    def drive():
        for index, speed, jump in next(urges):
            velocity, contacts = parts[index]
            velocity.x = speed
            if jump and contacts.bottom:
                velocity.y = JUMP

    return world, drive


def pymunk_rooms(bodies):
    space = pymunk.Space()
    space.gravity = (0, 900)
    space.use_spatial_hash(32, max(1000, bodies * 10))
    boxes, platforms = [], []
    width, height, tile = scenes.ROOM_WIDTH, scenes.ROOM_HEIGHT, scenes.TILE
    for left, top in scenes.room_corners(bodies):
        walls = [
            (0, 0, width, tile),
            (0, height - tile, width, height),
            (0, 0, tile, height),
            (width - tile, 0, width, height),
        ]
        for x0, y0, x1, y1 in walls:
            space.add(
                pymunk.Poly.create_box_bb(
                    space.static_body, pymunk.BB(left + x0, top + y0, left + x1, top + y1)
                )
            )
        platform = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        start, end = scenes.platform_track(left, top)
        platform.position, platform.velocity = (start[0] + 24, start[1] + 4), (60, 0)
        space.add(platform, pymunk.Poly.create_box(platform, scenes.PLATFORM))
        platforms.append(platform)
        for x, y in scenes.box_places(left, top):
            box = pymunk.Body(1, float("inf"))
            box.position = (x + 7, y + 12)
            space.add(box, pymunk.Poly.create_box(box, scenes.BOX))
            boxes.append(box)
    urges = enumerate(scenes.urges(bodies), 1)

    def drive():
        tick, changes = next(urges)
        for index, speed, jump in changes:
            fall = boxes[index].velocity.y
            boxes[index].velocity = (speed, JUMP if jump and abs(fall) < 1 else fall)
        if tick % (end[0] - start[0]) == 0:
            for platform in platforms:
                platform.velocity = -platform.velocity

    return timed(lambda: space.step(1 / 60), drive)


def churning_rooms(bodies):
    world, drive = our_rooms(bodies)
    newest = [0]

    def churn():
        world.despawn(newest[0])
        newest[0] = world.spawn(Position(20, 17), AABB(8, 8), Body())
        world.step()

    return timed(churn, drive)


def rows():
    for bodies, target in ((10, 0.5), (1_000, 0.25), (10_000, 0.15)):
        world, drive = our_rooms(bodies)
        contenders = timed(world.step, drive), pymunk_rooms(bodies), churning_rooms(bodies)
        ours, peer, churn = race(*contenders, calls=30 if bodies > 1000 else 200)
        yield Row(f"A tick, {bodies:,} bodies", ours, "pymunk", peer, target)
        yield Row(f"With a spawn and a despawn, {bodies:,} bodies", churn, "the steady tick", ours, 1.5)


if __name__ == "__main__":
    report(rows())
