"""Plain esper calls beside a `World`, and the undocumented behavior that it relies on."""

import esper
import pytest
from cast import field, hero, place, platform

from ecs_platforms import Body, Contacts, Kinematic, Mount, Position, Velocity, World


def test_esper_returns_the_identical_list_until_something_changes():
    with World():
        first = esper.get_component(int)
        assert esper.get_component(int) is first
        esper.create_entity("anything")
        assert esper.get_component(int) is not first


def test_plain_calls_work_on_the_world():
    world = field()
    with world:
        faller = esper.create_entity(*hero(0, 0))
    assert world.has(faller, Contacts)
    world.step(90)
    with world:
        esper.add_component(faller, Velocity(60, 0))
    world.step(10)
    with world:
        esper.remove_component(faller, Body)
        esper.add_component(faller, Velocity(0, 60))
    world.step(10)
    assert place(world, faller) == (10, 154)


@pytest.mark.parametrize("immediate", [False, True])
def test_plain_deletion_takes_effect_at_once(stage, immediate):
    world = World()
    lift, rider = stage(world, platform(0, 160, vx=180), hero(16, 144))
    world.step(10)
    with world:
        esper.delete_entity(lift, immediate)
    assert (world.exists(lift), world.query(Kinematic)) == (False, [])
    world.step()
    assert world.get(rider, Mount).parent is None


def test_esper_process_is_refused_before_anything_moves():
    world = World()
    faller = world.spawn(*hero(0, 0, Velocity(60, 0)))
    world.step()
    with world, pytest.raises(RuntimeError, match=r"call world\.step"):
        esper.process(1 / 60)
    assert place(world, faller) == (1, 0)


def test_a_faulty_plain_entity_can_be_mended():
    world = World()
    with world:
        both = esper.create_entity(*hero(0, 0), Kinematic())
    with pytest.raises(ValueError, match=f"entity {both}"):
        world.step()
    world.remove(both, Kinematic)
    world.step(10)
    assert place(world, both)[1] > 0


def test_worlds_disturb_neither_each_other_nor_the_callers():
    mine = esper.create_entity(Position(1, 1))
    first, second = World(), World()
    with first:
        second.spawn(Position(2, 2))
        second.step()
        assert esper.get_component(Position) == []
    assert esper.get_component(Position) == [(mine, Position(1, 1))]
    esper.delete_entity(mine, immediate=True)
