"""What reports, bounces, sweeps and attachments cost, beside plain bodies and rays."""

import random

from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import AABB, Attach, Body, Position


def rows():
    (plain, drive), (lively, drive_lively) = our_rooms(1000), our_rooms(1000)
    for _, (body,) in lively.query(Body):
        body.report, body.bounce = True, 0.8
    ours, peer = race(timed(lively.step, drive_lively), timed(plain.step, drive), calls=100)
    yield Row("A tick of 1,000 bodies that report and bounce", ours, "plain ones", peer, 1.5)

    world, drive = our_rooms(10_000)
    chance, asked = random.Random(0), []
    for entity, (_, place) in chance.sample(world.query(Body, Position), 1000):
        dx, dy = chance.choice([(150, 0), (-150, 0), (106, -106), (-120, 90)])
        asked.append((entity, dx, dy, (place.x + 7, place.y + 12), (place.x + 7 + dx, place.y + 12 + dy)))
    ours, peer = race(
        timed(lambda: [world.sweep(entity, dx, dy) for entity, dx, dy, _, _ in asked]),
        timed(lambda: [world.raycast(start, end) for *_, start, end in asked]),
        calls=3,
    )
    yield Row("A 150 px `sweep` among 10,000 bodies", ours, "a ray from its center", peer, 2, "µs")

    carrier, drive_carrier = our_rooms(100)
    for entity, _ in carrier.query(Body):
        for index in range(100):
            carrier.spawn(Attach(entity, index, -4), AABB(4, 4))
    ours, peer = race(timed(carrier.step, drive_carrier), timed(world.step, drive), calls=15)
    yield Row("A tick of 10,000 attachments on 100 bodies", ours, "10,000 bodies", peer, 1)


if __name__ == "__main__":
    report(rows())
