"""What being a `Character` adds to a body: the same rooms, and the same urges as controls."""

import scenes
from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import Character, Controls


def rows():
    plain, drive_plain = our_rooms(1000)
    world, players = scenes.rooms(1000, lambda: Character(run_speed=90, jump_height=38))
    controls = [world.get(player, Controls) for player in players]
    urges = scenes.urges(1000)

    def drive():
        for index, speed, jump in next(urges):
            controls[index].x, controls[index].jump = speed / 90, jump

    ours, bodies = race(timed(world.step, drive), timed(plain.step, drive_plain), calls=200)
    yield Row("1,000 characters", ours, "1,000 bodies", bodies, 2)


if __name__ == "__main__":
    report(rows())
