"""What a body costs from above: the same rooms as from the side, with bodies that roam all over them."""

import scenes
from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import Velocity


def rows():
    beside, drive_beside = our_rooms(1000)
    world, bodies = scenes.rooms(1000, top_down=True)
    velocities = [world.get(body, Velocity) for body in bodies]
    across, down = scenes.urges(1000), scenes.urges(1000, seed=1)

    def drive():
        for (index, x, _), (_, y, _) in zip(next(across), next(down), strict=True):
            velocities[index].x, velocities[index].y = x, y

    ours, peer = race(timed(world.step, drive), timed(beside.step, drive_beside), calls=200)
    yield Row("1,000 bodies from above", ours, "1,000 bodies from the side", peer)


if __name__ == "__main__":
    report(rows())
