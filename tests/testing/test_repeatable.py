"""Helping users keep Repeatable."""

import itertools
from array import array
from dataclasses import dataclass, field
from types import SimpleNamespace

import esper
import numpy as np
import own_game
import pygame
import pytest
from make_recording import CONTROLS, scene
from own_game import Spark

from ecs_platforms import AABB, Position, Rigid, Tile, World
from ecs_platforms.testing import LawBroken, check_laws, check_repeatable

CALLS = 0


def test_a_game_with_all_its_state_in_its_world_passes():
    def build():
        world = own_game.build()
        world.spawn(Position(60, 4), AABB(8, 8), Rigid(angle=20))
        tiles = world.tiles
        world.add_system(
            lambda: tiles.__setitem__((1 + world.tick % 3, 0), [Tile.HALF, Tile.EMPTY][world.tick % 2])
        )
        return world

    check_repeatable(build, 40, controls=iter(CONTROLS))


def test_a_counter_in_a_system_is_named_at_its_first_effect():
    """Its twentieth call is in tick 10, when every tick is run twice."""

    def build():
        world, count = scene(), itertools.count(1)
        spark = world.get(world.spawn(Spark()), Spark)
        world.add_system(lambda: setattr(spark, "age", spark.age + (next(count) % 20 == 0)))
        return world

    check_laws(build(), 80)
    with pytest.raises(LawBroken, match=r"entity 3: Spark\.age is 1, against 0") as caught:
        check_repeatable(build, 80)
    assert (caught.value.law, caught.value.tick, caught.value.entities) == ("Repeatable", 10, (3,))


def test_the_order_of_a_set_is_named():
    @dataclass
    class Crowd:
        members: set = field(default_factory=lambda: set(range(40)))
        first: int = 0

    def thin_out(world):
        crowd = world.get(1, Crowd)
        for member in set(range(40)) - {7, 9}:
            crowd.members.discard(member)
        crowd.first = next(iter(crowd.members))

    def build():
        world = World()
        world.spawn(Crowd())
        world.add_system(thin_out)
        return world

    with pytest.raises(LawBroken, match=r"(?s)order of the set in Crowd\.members.*Crowd\.first"):
        check_repeatable(build, 6)


@pytest.mark.parametrize("members", [{1, 2, 3}, {0, 8}, {1, 9, 17}, {"fire", "ice"}])
@pytest.mark.parametrize("kind", [set, frozenset])
def test_a_loop_over_a_set_is_found_unless_it_is_sorted(kind, members):
    def build(order):
        world, purse = World(), own_game.Purse(misc=kind(members))
        world.spawn(purse)
        world.add_system(lambda: setattr(purse, "finds", order(purse.misc)))
        return world

    check_repeatable(lambda: build(sorted), 5)
    with pytest.raises(LawBroken, match=r"order of the set in Purse\.misc"):
        check_repeatable(lambda: build(list), 5)


def test_a_short_sequence_in_a_generator_is_found():
    def build():
        world, scripts = World(), []
        spark = world.get(world.spawn(Spark()), Spark)

        def blink():
            spark.age = 1
            yield from range(1, 4)
            spark.age = 0

        def run():
            scripts.extend([blink()] if world.tick == 33 else [])
            scripts[:] = [script for script in scripts if next(script, None)]

        world.add_system(run)
        return world

    with pytest.raises(LawBroken, match=r"(?s)rolling back one tick.*Spark\.age") as caught:
        check_repeatable(build, 100)
    assert 34 <= caught.value.tick <= 37


def test_a_failure_names_a_few_of_many_entities():
    def build():
        world, count = World(), itertools.count()
        sparks = [world.get(world.spawn(Spark()), Spark) for _ in range(400)]
        world.add_system(lambda: [setattr(spark, "age", next(count)) for spark in sparks])
        return world

    with pytest.raises(LawBroken) as caught:
        check_repeatable(build, 3)
    assert len(str(caught.value).splitlines()[0]) < 300
    assert len(caught.value.entities) == 400


def test_build_must_build():
    world = World()
    with pytest.raises(TypeError, match="a new World each time"):
        check_repeatable(lambda: world, 3)
    with pytest.raises(TypeError, match="must be a function"):
        check_repeatable(world, 3)


def test_check_laws_runs_a_users_system_once_in_each_tick():
    class Tally(esper.Processor):
        total = 0

        def __init__(self):
            self.arrays = np.zeros(1), array("i", [0]), bytearray(1), pygame.Vector2()
            self.notes, self.dice = SimpleNamespace(count=0), np.random.default_rng(1)

        def process(self, dt):
            global CALLS
            CALLS += 1
            Tally.total += 1
            self.notes.count += 1
            self.roll = self.dice.random()
            for numbers in self.arrays:
                numbers[0] += 1

    world, tally, before = World(), Tally(), CALLS
    world.add_system(tally)
    check_laws(world, 10)
    assert [CALLS - before, Tally.total, tally.notes.count, *(one[0] for one in tally.arrays)] == [10] * 7
    assert tally.roll == np.random.default_rng(1).random(10)[-1]


def test_check_laws_does_not_draw_twice_from_a_generator():
    world, script = World(), iter(range(99))
    world.add_system(lambda: next(script))
    check_laws(world, 10)
    assert next(script) == 10
