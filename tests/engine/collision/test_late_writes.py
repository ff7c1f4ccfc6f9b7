"""Users' systems write at any point of a tick, and it still ends with the laws kept and `Contacts` true."""

import math

import pytest
from cast import crate, field, only, place, platform

from ecs_platforms import (
    AABB,
    Contacts,
    Hazard,
    HazardTouched,
    Kinematic,
    Mount,
    PathFollow,
    PathNode,
    Position,
    Tile,
    Velocity,
)
from ecs_platforms.systems import TICK, WalkSystem
from ecs_platforms.testing import check_laws

pytestmark = pytest.mark.parametrize("before", [*TICK, None])


def once(world, action, before):
    world.step(2)
    world.add_system(lambda: world.tick == 2 and action(), before=before)
    return check_laws(world, 1)


@pytest.mark.parametrize("how", ["teleport", "write", "spawn"])
def test_a_body_that_is_put_in_another_is_out_by_the_end(how, before):
    world = field()
    first, second = world.spawn(*crate(40, 144)), world.spawn(*crate(200, 144))
    actions = {
        "teleport": lambda: world.teleport(second, 50, 144),
        "write": lambda: setattr(world.get(second, Position), "x", 50),
        "spawn": lambda: world.spawn(*crate(50, 144)),
    }
    once(world, actions[how], before)
    newcomer = second + (how == "spawn")
    assert (place(world, first), place(world, newcomer)) == ((40, 144), (56, 144))
    assert (world.get(first, Contacts).right, world.get(newcomer, Contacts).left) == (True, True)


@pytest.mark.parametrize("how", ["teleport", "write", "spawn", "tile"])
def test_what_comes_up_against_a_body_is_in_its_contacts(how, before):
    world = field()
    body, wall = world.spawn(*crate(48, 144)), world.spawn(*platform(100, 140, 8, 20))
    actions = {
        "teleport": lambda: world.teleport(wall, 64, 140),
        "write": lambda: setattr(world.get(wall, Position), "x", 64),
        "spawn": lambda: world.spawn(*platform(64, 140, 8, 20)),
        "tile": lambda: world.tiles.__setitem__((4, 9), Tile.SOLID),
    }
    once(world, actions[how], before)
    assert world.get(body, Contacts).right


def test_a_rider_whose_platform_is_despawned_is_in_the_air(before):
    world = field()
    lift, rider = world.spawn(*platform(0, 100)), world.spawn(*crate(8, 84))
    once(world, lambda: world.despawn(lift), before)
    assert (world.get(rider, Contacts).bottom, world.get(rider, Mount).parent) == (False, None)


@pytest.mark.parametrize("how", ["body comes", "hazard comes", "hazard is spawned"])
def test_a_hazard_is_felt_in_the_same_tick(how, before):
    world = field()
    body, spikes = world.spawn(*crate(40, 144)), world.spawn(Position(200, 150), AABB(8, 8), Hazard())
    actions = {
        "body comes": lambda: world.teleport(body, 198, 144),
        "hazard comes": lambda: setattr(world.get(spikes, Position), "x", 44),
        "hazard is spawned": lambda: world.spawn(Position(44, 150), AABB(8, 8), Hazard()),
    }
    assert len(only(HazardTouched, once(world, actions[how], before))) == 1
    assert world.get(body, Contacts).hazard


def test_a_halting_platform_that_gets_a_component_keeps_its_time(before):
    world = field()
    lift = world.spawn(AABB(16, 4), Kinematic(halt=True), PathFollow([PathNode(0, 0), PathNode(100, 0)], 60))
    once(world, lambda: world.add(lift, AABB(20, 4)), before or WalkSystem)
    world.step()
    assert place(world, lift) == (4, 0)


def test_a_bad_value_is_named_before_anything_else_moves(before):
    world = field()
    body, faller = world.spawn(*crate(40, 144)), world.spawn(*crate(80, 0, Velocity(60, 0)))
    world.add_system(
        lambda: world.tick == 0 and setattr(world.get(body, Position), "x", math.nan), before=before
    )
    with pytest.raises(ValueError, match=f"entity {body}: Position.x"):
        world.step(2)
    assert place(world, faller)[0] <= 81
