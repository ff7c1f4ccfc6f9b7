"""A thousand people leave a hall by four doors, beside JuPedSim's collision-free speed model."""

import random
import time

import jupedsim
import shapely
from crowd_scenes import TILE, leave_on_arrival, walker
from timing import Row, report

from ecs_platforms import Tile, TileMap, Walk, World

PEOPLE = 1000
CELL = 0.5  # m
HALL, DOOR, PORCH = 60, 6, 4  # cells: the hall's side, a door's width, and how far out people are counted
SPEED, RADIUS = 1.2, 0.2  # m/s and m: JuPedSim's defaults
SECONDS = 20  # that are simulated

SIDE = HALL + 2 * PORCH
MIDDLE = range((SIDE - DOOR) // 2, (SIDE + DOOR) // 2)
INSIDE = range(PORCH, PORCH + HALL)
STARTS = random.Random(0).sample([(x, y) for x in INSIDE for y in INSIDE], PEOPLE)
EXITS = [
    [cell(along) for along in MIDDLE]
    for cell in (lambda a: (0, a), lambda a: (SIDE - 1, a), lambda a: (a, 0), lambda a: (a, SIDE - 1))
]
FLOOR = {
    (x, y)
    for x in range(SIDE)
    for y in range(SIDE)
    if (x in INSIDE and y in INSIDE) or x in MIDDLE or y in MIDDLE
}


def ours():
    """Return a function that simulates one second, and says how many people are left."""
    tiles = TileMap.from_rows(
        [[Tile.EMPTY if (x, y) in FLOOR else Tile.SOLID for x in range(SIDE)] for y in range(SIDE)]
    )
    world, goals = World(tiles, top_down=True), [cell for cells in EXITS for cell in cells]
    for start in STARTS:
        walker(world, start, goals, SPEED / CELL * TILE, side=round(2 * RADIUS / CELL * TILE))
    leave_on_arrival(world)

    def second():
        world.step(60)
        return len(world.query(Walk))

    return second


def theirs():
    def area(cells):
        squares = [shapely.box(x * CELL, y * CELL, (x + 1) * CELL, (y + 1) * CELL) for x, y in cells]
        return shapely.union_all(squares).simplify(0)

    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=area(FLOOR))
    doors = [area(cells) for cells in EXITS]
    stages = [simulation.add_exit_stage(door) for door in doors]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    for x, y in STARTS:
        place = (x + 0.5) * CELL, (y + 0.5) * CELL
        nearest = min(range(len(doors)), key=lambda door: doors[door].distance(shapely.Point(place)))
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                position=place,
                desired_speed=SPEED,
                radius=RADIUS,
                journey_id=journeys[nearest],
                stage_id=stages[nearest],
            )
        )

    def second():
        simulation.iterate(round(1 / simulation.delta_time()))
        return simulation.agent_count()

    return second


def evacuate(second):
    """Return the ms that each simulated second took, and how many people have left."""
    times = []
    for _ in range(SECONDS):
        start = time.perf_counter()
        inside = second()
        times.append((time.perf_counter() - start) * 1000)
    return times, PEOPLE - inside


def rows():
    (we, we_left), (they, they_left) = evacuate(ours()), evacuate(theirs())
    for span in (5, SECONDS):
        what = f"A simulated second of {PEOPLE:,} people leaving, over the first {span}"
        yield Row(what, sum(we[:span]) / span, "JuPedSim", sum(they[:span]) / span, 0.1)
    yield Row(f"How many are out after {SECONDS} s", we_left, "JuPedSim", they_left, unit="people")


if __name__ == "__main__":
    report(rows())
