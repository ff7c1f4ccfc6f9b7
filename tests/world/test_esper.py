"""Plain esper calls beside a `World`, and the undocumented behavior that it relies on."""

import esper
import own_game
import pytest
from cast import field, hero, place, platform
from copies import reloaded
from effort import counts_lines, lines_run_by

from ecs_platforms import Body, Contacts, Controls, Event, Kinematic, Mount, Position, Velocity, World
from ecs_platforms.systems import PhysicsSystem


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


@pytest.mark.parametrize("process", [esper.process, esper.timed_process])
def test_esper_process_runs_one_whole_tick(process):
    world, twin, heard = own_game.build(), own_game.build(), []
    world.on(Event, heard.append)
    for each in (world, twin):
        each.get(2, Controls).x = 1
    with world:
        for _ in range(40):
            process(1 / 60)
    assert (heard, world.tick, world.digest()) == (twin.step(40), 40, twin.digest())


@pytest.mark.parametrize("arguments", [(), (0.017,), ("dt",)])
def test_esper_process_with_another_dt_is_refused_before_anything_moves(arguments):
    world = World()
    faller = world.spawn(*hero(0, 0, Velocity(60, 0)))
    world.step()
    with world, pytest.raises(ValueError, match=r"call world\.step"):
        esper.process(*arguments)
    assert (place(world, faller), world.tick) == ((1, 0), 1)


def test_a_world_goes_on_after_a_system_raises_in_esper_process():
    world = World()
    world.add_system(lambda: 1 / world.tick)
    with world:
        with pytest.raises(ZeroDivisionError):
            esper.process(1 / 60)
        esper.process(1 / 60)
    assert world.snapshot().tick == 2


def test_queries_come_in_id_order_whatever_happened_before():
    world = World()
    for _ in range(40):
        world.spawn(Position(0, 0), Velocity())
    for entity in set(range(1, 41)) - {7, 9, 33}:
        world.despawn(entity)
    checkpoint = world.snapshot()
    world.despawn(7)
    world.restore(checkpoint)
    for each in (world, reloaded(world)):
        with each:
            assert [entity for entity, _ in esper.get_component(Position)] == [7, 9, 33]
            assert [entity for entity, _ in esper.get_components(Velocity, Position)] == [7, 9, 33]
            assert list(esper.get_entities()) == [7, 9, 33]


def test_deferred_deletion_waits_for_the_next_tick():
    world, seen = World(), []
    doomed = world.spawn(*hero(0, 0))

    def look(*_):
        world.spawn()
        world.digest()
        seen.append(esper.try_component(doomed, Body) is not None)

    world.add_system(
        lambda: (esper.delete_entity(doomed), world.emit(Event(0)), look()), before=PhysicsSystem
    )
    world.add_system(look)
    world.on(Event, look)
    world.step(2)
    assert seen == [True] * 3 + [False] * 3


def test_entities_without_components_and_a_cleared_database_are_noticed():
    world = World()
    with world:
        first = esper.create_entity()
        assert world.query() == [(first, ())]
        esper.delete_entity(first, immediate=True)
        assert world.query() == []
        world.spawn(*hero(0, 0))
        esper.clear_database()
        assert (world.query(), world.spawn(), esper.create_entity(*hero(0, 0))) == ([], 1, 2)
    assert world.has(2, Contacts)


class Ear:
    def __init__(self, log, name):
        self.log, self.name = log, name

    def hear(self):
        self.log.append(self.name)


@pytest.mark.filterwarnings("error")
def test_handlers_run_in_order_and_go_quietly_in_whichever_world():
    world, log = World(), []
    ears, outsider = [Ear(log, number) for number in range(20)], Ear(log, "outsider")
    esper.set_handler("coin", outsider.hear)
    with world:
        for index in range(20):
            esper.set_handler("coin", ears[index].hear)
        esper.remove_handler("coin", ears[0].hear)
        del outsider
    del ears[10:]
    esper.dispatch_event("coin")
    with world:
        esper.dispatch_event("coin")
    assert log == list(range(1, 10))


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


class Common:
    pass


class Rare:
    pass


@counts_lines
@pytest.mark.parametrize("call", ["try_remove_component", "create_entity", "delete_entity"])
def test_a_plain_call_for_each_entity_does_not_look_at_all_the_others(call):
    def work(count):
        world = World()
        entities, rare = [world.spawn(Common()) for _ in range(count)], world.spawn(Rare())
        each = {
            "try_remove_component": lambda entity: esper.try_remove_component(entity, Common),
            "create_entity": lambda entity: esper.create_entity(Common()),
            "delete_entity": esper.delete_entity,
        }[call]

        def loop():
            for entity in entities:
                each(entity)
                esper.clear_cache()
                assert [one for one, _ in esper.get_component(Rare)] == [rare]

        with world:
            return lines_run_by(loop)

    assert work(400) < 11 * work(40)


def test_a_worlds_own_method_can_handle_one_of_espers_events():
    world = World()
    first, second = world.spawn(Rare()), world.spawn(Rare())
    with world:
        esper.set_handler("died", world.despawn)
        esper.dispatch_event("died", first)
    assert (world.exists(first), world.exists(second)) == (False, True)
