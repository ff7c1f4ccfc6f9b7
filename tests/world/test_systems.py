"""Users' systems, handlers and queries are first-class."""

from dataclasses import dataclass

import esper
import pytest
from cast import crate, field, hero, only, place, platform
from hypothesis import given
from hypothesis import strategies as st
from own_game import Label, Ping, Spark

from ecs_platforms import (
    AABB,
    Action,
    Body,
    Boid,
    Crushed,
    Entered,
    Event,
    Flock,
    Kinematic,
    Landed,
    Position,
    Sensor,
    Sprite,
    Velocity,
    World,
    systems,
)
from ecs_platforms.systems import TICK, PhysicsSystem, SensorSystem
from ecs_platforms.testing import check_laws, strategies


def slide(world, entity, dx):
    def sliding():
        world.get(entity, Position).x += dx

    return sliding


@pytest.mark.parametrize(
    "where", [{}, {"after": PhysicsSystem}, {"before": SensorSystem}, {"before": PhysicsSystem}]
)
def test_a_platform_that_a_system_moves_pushes_and_carries_in_the_same_tick(where):
    world = field()
    wall, box = world.spawn(*platform(0, 128, 16, 32)), world.spawn(*crate(20, 144))
    rider = world.spawn(*hero(2, 112))
    world.add_system(slide(world, wall, 3), **where)
    for tick in range(1, 20):
        check_laws(world, 1)
        assert place(world, box)[0] == max(20, 3 * tick + 16)
        assert place(world, rider) == (2 + 3 * tick, 112)


def test_a_late_move_crushes_and_is_swept_past_sensors():
    world = field()
    wall, box = world.spawn(*platform(0, 128, 16, 32)), world.spawn(*crate(20, 144))
    world.spawn(*platform(300, 128, 16, 32))
    gate = world.spawn(Position(100, 140), AABB(2, 20), Sensor())
    world.add_system(slide(world, wall, 140))
    events = check_laws(world, 2)
    assert only(Entered | Crushed, events) == [Entered(gate, box, tick=1), Crushed(box, wall, tick=2)]


@pytest.mark.parametrize("how", ["teleport", "spawn", "grow"])
def test_a_platform_that_a_last_system_puts_on_a_body_does_not_stay_in_it(how):
    world = field()
    wall, box = world.spawn(*platform(0, 128, 16, 32)), world.spawn(*crate(20, 144))
    world.step()
    acts = {
        "teleport": lambda: world.teleport(wall, 8, 128),
        "spawn": lambda: world.spawn(*platform(8, 128, 16, 32)),
        "grow": lambda: world.add(wall, AABB(24, 32)),
    }
    world.add_system(acts[how])
    world.step()
    assert place(world, box) == (24, 144)


@given(strategies.plans(), st.integers(-40, 40), st.integers(-40, 40))
def test_the_laws_hold_under_a_platform_that_the_last_system_moves(plan, dx, dy):
    world = plan.build()
    spot = world.get(world.spawn(Position(40, 30), AABB(20, 8), Kinematic()), Position)

    def shake():
        way = 1 if world.tick % 4 < 2 else -1
        spot.x, spot.y = spot.x + way * dx, spot.y + way * dy

    world.add_system(shake)
    check_laws(world, 8)


def test_functions_are_systems():
    world, log = World(), []

    def both(world, dt):
        log.append((world.tick, dt))

    def only_world(world):
        log.append(world)

    world.add_system(both)
    world.add_system(lambda dt: log.append(dt), before=both)
    world.add_system(only_world, after=both)
    world.add_system(lambda: log.append("last"))
    world.step()
    assert log == [1 / 60, (0, 1 / 60), world, "last"]
    with pytest.raises(ValueError, match="both is in the world already"):
        world.add_system(both)
    with pytest.raises(TypeError, match="takes more"):
        world.add_system(lambda a, b, c: None)
    with pytest.raises(TypeError, match="an instance"):
        world.add_system(esper.Processor)


def test_a_system_can_be_removed_by_instance_class_or_function():
    class Count(esper.Processor):
        def process(self, dt):
            log.append(self)

    def once():
        log.append("once")
        world.remove_system(once)
        world.remove_system(third)

    world, log, (first, second, third) = World(), [], (Count(), Count(), Count())
    for system in (first, once, second, third):
        world.add_system(system)
    world.step()
    world.remove_system(first)
    world.step()
    world.remove_system(Count)
    world.step()
    assert log == [first, "once", second, second]
    with pytest.raises(ValueError, match="once is not one of this world's systems"):
        world.remove_system(once)


def test_every_built_in_system_says_what_it_reads_and_writes():
    assert all("Reads: " in system.__doc__ and "Writes: " in system.__doc__ for system in TICK)


def test_handlers_can_be_limited_and_taken_off():
    world, seen = field(), []
    _, labeled = world.spawn(*hero(0, 143)), world.spawn(*hero(40, 143), Label("me"))
    world.on(Landed, seen.append, having=Label)
    world.on(Ping, lambda event: world.off(Ping, seen.append))
    world.on(Ping, seen.append)
    world.emit(Ping(labeled, "unheard"))
    world.step(5)
    world.off(Ping, seen.append)
    assert seen == [Landed(labeled, tick=2)]


def test_a_restore_ends_the_undone_ticks_events():
    world, seen = World(), []
    checkpoint = world.snapshot()
    world.on(Ping, lambda event: (world.restore(checkpoint), world.emit(Event(9))))
    world.on(Event, seen.append)
    world.emit(Ping(1, "first"))
    world.emit(Ping(2, "undone"))
    assert world.step() == [Ping(1, "first", tick=1), Event(9, tick=0)]
    assert seen == [Event(9, tick=0)]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 6)), max_size=30))
def test_queries_follow_entities_as_they_come_and_go(actions):
    world = World()
    checkpoint = world.snapshot()
    for action, entity in actions:
        with world:
            if action == 0:
                world.spawn(Spark())
            elif action == 1:
                esper.create_entity(Spark(), Label(""))
            elif action == 2:
                esper.delete_entity(entity)
            elif action == 3 and world.exists(entity):
                esper.try_remove_component(entity, Label) or world.add(entity, Label(""))
            elif action == 4:
                checkpoint = world.snapshot()
            elif action == 5:
                world.restore(checkpoint)
            living = [one for one in esper.get_entities() if world.exists(one)]
            expected = [(one, (world.get(one, Spark),)) for one in living if not world.has(one, Label)]
        assert world.query(Spark, without=Label) == world.query(Spark, without=[Body, Label]) == expected


def test_single_finds_the_one():
    world = World()
    with pytest.raises(KeyError, match="no entity has Label"):
        world.single(Label)
    world.spawn(Spark())
    assert world.spawn(Spark(), Label("")) == world.single(Label)
    with pytest.raises(ValueError, match="2 entities have Spark"):
        world.single(Spark)


@pytest.mark.parametrize(
    "slip",
    [
        lambda world: world.despawn(True),
        lambda world: world.get(True, Position),
        lambda world: world.add(True, Sprite()),
        lambda world: world.remove(True, Body),
        lambda world: world.teleport(True, 0, 0),
        lambda world: world.raycast((0, 0), (1, 1), ignore=[True]),
        lambda world: Action.stop(True),
        lambda world: Boid(True),
        lambda world: Flock(1, 1, target=True),
    ],
)
def test_true_is_not_entity_1(slip):
    world = World()
    world.spawn(*hero(0, 0))
    with pytest.raises(TypeError, match="an entity's id, got True"):
        slip(world)
    assert (world.exists(1), world.exists(True), world.has(True, Body)) == (True, False, False)


@pytest.mark.parametrize("kind", [Position, Velocity])
def test_two_movers_cannot_share(kind):
    world = World()
    shared = world.get(world.spawn(*hero(0, 0)), kind)
    parts = {Position: Position(50, 0), Velocity: Velocity(), kind: shared}
    with pytest.raises(ValueError, match=f"entity 2: this {kind.__name__} is entity 1's too"):
        world.spawn(*parts.values())
    follower = world.spawn(world.get(1, Position), Sprite())
    with pytest.raises(ValueError, match="both move"):
        world.add(follower, Velocity())


def test_a_function_may_take_dt_before_the_world():
    world, log = World(), []
    world.add_system(lambda dt, world: log.append((dt, world)))
    world.step()
    assert log == [(1 / 60, world)]


def test_a_function_whose_body_a_call_would_not_run_is_refused():
    async def later(dt):
        pass

    def lazy(dt):
        yield

    for function in (later, lazy):
        with pytest.raises(TypeError, match=f"{function.__name__} is async or has a yield"):
            World().add_system(function)


def test_a_built_in_system_can_be_taken_out_and_a_subclass_put_in_its_place():
    calls = []

    class CountedPhysics(systems.PhysicsSystem):
        def process(self, dt):
            calls.append(dt)
            super().process(dt)

    world, twin = World(), World()
    for each in (world, twin):
        each.spawn(*hero(0, 0))
    world.remove_system(systems.PhysicsSystem)
    world.step(5)
    twin.restore(world.snapshot())
    assert place(world, 1) == (0, 0)
    world.add_system(CountedPhysics(), after=systems.CrushSystem)
    for each in (world, twin):
        each.step(20)
    assert (calls, world.digest()) == ([1 / 60] * 20, twin.digest())


def test_a_subclass_sees_its_own_writes_and_answers_to_its_base():
    class Kicking(systems.PhysicsSystem):
        def process(self, dt):
            world.get(sleeper, Velocity).x = 600 if world.tick == 10 else 0
            super().process(dt)

    world, seen = World(gravity=0), []
    sleeper = world.spawn(*hero(0, 0))
    world.remove_system(systems.PhysicsSystem)
    world.add_system(Kicking(), after=systems.CrushSystem)
    world.add_system(lambda: seen.append(place(world, sleeper)[0]), after=systems.PhysicsSystem)
    world.step(12)
    assert seen[9:] == [0, 10, 10]


def test_a_plain_world_calls_each_processor_in_the_order_of_the_tick(monkeypatch):
    calls = []
    for system in systems.TICK:
        monkeypatch.setattr(system, "process", lambda self, dt: calls.append(type(self)))
    World().step(2)
    assert calls == [*systems.TICK] * 2


def test_a_system_that_is_in_no_world_says_so():
    with pytest.raises(RuntimeError, match="add_system"):
        systems.PhysicsSystem().process(1 / 60)


def test_a_removed_system_does_no_late_work():
    world = World(gravity=0)
    world.spawn(Position(50, 0), AABB(8, 8), Sensor())
    body = world.spawn(*hero(0, 0))
    world.remove_system(systems.SensorSystem)
    world.add_system(lambda: world.teleport(body, 50, 0))
    assert world.step(2) == []


def test_a_system_is_placed_by_the_very_instance_that_is_named():
    order = []

    @dataclass
    class Spawner(esper.Processor):
        rate: int = 1

        def process(self, dt):
            order.append("first" if self is first else "second")

    world, first, second = World(), Spawner(), Spawner()
    world.add_system(first)
    world.add_system(second)
    world.add_system(lambda: order.append("after"), after=second)
    world.step()
    assert order == ["first", "second", "after"]


def test_a_system_may_close_its_world_before_the_others_have_run():
    world = World()
    world.add_system(lambda: world.close(), before=systems.PhysicsSystem)
    assert world.step(3) == []


def test_a_removed_system_is_not_taken_for_an_equal_one_that_stays():
    calls = []

    class Alike(esper.Processor):
        def __eq__(self, other):
            return isinstance(other, Alike)

        def process(self, dt):
            calls.append(self)

    world, kept, removed = World(), Alike(), Alike()
    world.add_system(lambda: world.remove_system(removed), before=systems.PhysicsSystem)
    world.add_system(kept)
    world.add_system(removed)
    world.step()
    assert [call is kept for call in calls] == [True]
