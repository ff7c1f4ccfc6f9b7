"""The one spatial index, and the queries on it, in any unit of length."""

import math
import random

import pytest
from effort import counts_lines, lines_run_by

from ecs_platforms import AABB, Body, Position, World
from ecs_platforms._engine.collision.spatial_hash import Proxy, SpatialHash
from ecs_platforms._engine.core.roster import Record


class Rare:
    pass


@pytest.mark.parametrize("spread", [8, 300, 10**6, 10**12])
def test_it_finds_each_overlap_once_as_things_of_all_sizes_come_move_and_go(spread):
    chance, index, proxies = random.Random(spread), SpatialHash(), [Proxy(Record(one)) for one in range(150)]

    def rectangle():
        left, top = chance.randrange(-spread, spread), chance.randrange(-spread, spread)
        width, height = (int(spread * chance.random() ** 8 * 3) for _ in "xy")
        return left, top, left + width, top + height

    for _ in range(3000):
        proxy, area, found = chance.choice(proxies), rectangle(), []
        if chance.random() < 0.2:
            proxy.leave()
        else:
            index.put(proxy, *rectangle())
        index.collect(*area, found)
        expected = [one for one in proxies if one.home is index and one.meets(*area)]
        assert sorted(found, key=lambda one: one.owner.entity) == expected


def scatter(count, side):
    world, chance = World(top_down=True), random.Random(1)
    points = [(chance.uniform(0, side), chance.uniform(0, side)) for _ in range(count)]
    return world, {world.spawn(Position(*point)): point for point in points}


@pytest.mark.parametrize("side", [0.001, 1, 50, 6400, 10**9])
def test_queries_are_right_in_any_unit(side):
    world, points = scatter(200, side)
    rare = list(points)[::50]
    for entity in rare:
        world.add(entity, Rare())
    for entity, here in points.items():
        distance = {other: math.dist(here, there) for other, there in points.items()}
        others = [other for other in points if other != entity]
        assert world.in_circle(*here, side / 9) == [one for one in points if distance[one] <= side / 9]
        assert world.in_circle(*here, side / 3, having=Rare) == [
            one for one in rare if distance[one] <= side / 3
        ]
        assert world.nearest(*here, ignore=[entity]) == min(others, key=distance.get)
        assert world.nearest(*here, having=Rare) == min(rare, key=distance.get)
        close = [one for one in others if distance[one] <= side / 30]
        assert world.nearest(*here, within=side / 30, ignore=[entity]) == min(
            close, key=distance.get, default=None
        )


@counts_lines
@pytest.mark.parametrize("side", [1, 25, 10**6])
def test_queries_take_as_little_work_in_any_unit(side):
    def work(side):
        world, points = scatter(600, side)

        def ask():
            for entity, (x, y) in points.items():
                world.in_circle(x, y, side / 50)
                world.nearest(x, y, ignore=[entity])

        ask()
        return lines_run_by(ask)

    assert work(side) < 1.5 * work(3200)


def test_bodies_of_one_cell_have_few_neighbors():
    world = World(top_down=True)
    for index in range(900):
        world.spawn(Position(index % 30 * 2, index // 30 * 2), AABB(1, 1), Body())
    world.step(3)
    assert max(len(box.near) for box in world._parts.space.bodies.items) <= 80
