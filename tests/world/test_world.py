import copy
import gc
import inspect
import math
import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import cast
import esper
import pytest
import scenes
from cast import hero, place, platform
from copies import old_digest

from ecs_platforms import (
    AABB,
    Body,
    Boid,
    Character,
    Contacts,
    Controls,
    Entered,
    Event,
    Flock,
    Kinematic,
    Landed,
    Mount,
    PathFollow,
    PathNode,
    Position,
    Sensor,
    Tile,
    TileMap,
    Velocity,
    World,
)
from ecs_platforms.systems import MountSystem, PathSystem, PhysicsSystem

BUSY_DIGEST = "e67ef5af687e86df642dc75a5d69ddea"
OLD_BUSY_DIGEST = "9cabfad9e18052c41a2f4db4b6e45d2d"


@dataclass
class Boom(Event):
    power: int


@dataclass
class Pocket:
    things: object
    cache: object = field(default=None, metadata={"state": False})


class Call(esper.Processor):
    def __init__(self, function):
        self.function = function

    def process(self, dt):
        self.function(dt)


def busy_digest(seed=0, ticks=400, digest=World.digest):
    world = scenes.busy(seed)
    for _ in range(ticks):
        scenes.stir(world)
        world.step()
    return digest(world)


def test_the_busy_scene_has_its_pinned_digest():
    assert (busy_digest(), busy_digest(digest=old_digest)) == (BUSY_DIGEST, OLD_BUSY_DIGEST)


def test_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(busy_digest, range(3), [40] * 3)) == [busy_digest(seed, 40) for seed in range(3)]


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.random.random(),
        lambda world: world.tiles.__setitem__((3, 3), Tile.HALF),
        lambda world: world.get(1, Pocket).things.append(0),
        lambda world: world.despawn(world.spawn()),
        lambda world: world.emit(Boom(1, 2)),
        lambda world: world.drop_through(1),
        lambda world: world.teleport(1, 0.25, 0),
    ],
)
def test_the_digest_sees_all_state(change):
    world = cast.field()
    world.spawn(*hero(0, 0), Pocket([1]))
    before, checkpoint = world.digest(), world.snapshot()
    change(world)
    assert world.digest() != before
    assert world.diff(checkpoint)


def test_the_digest_goes_by_value_and_names_what_it_cannot_read():
    first, second = World(), World()
    first.spawn(Position(1, 2), Pocket({"b": 1, "a": {2, 1}}, cache=print))
    second.spawn(Pocket({"b": 1, "a": {1, 2}}), Position(1.0, 2.0))
    assert first.digest() == second.digest()
    first.get(1, Pocket).things = [print]
    with pytest.raises(TypeError, match=r"entity 1: Pocket\.things holds a builtin"):
        first.digest()


def test_components_bring_what_they_need():
    world = World()
    player = world.spawn(Position(0, 0), AABB(8, 8), Character())
    assert all(world.has(player, kind) for kind in (Body, Velocity, Contacts, Mount, Controls))
    with pytest.raises(ValueError, match="need Velocity"):
        world.remove(player, Velocity)


def test_a_body_can_become_a_platform_and_a_point():
    world = World()
    thing = world.spawn(*hero(0, 0))
    world.step(10)
    fallen = place(world, thing)
    world.remove(thing, Body)
    world.add(thing, Velocity(60, 0))
    world.add(thing, Kinematic())
    world.step(10)
    world.remove(thing, Kinematic)
    world.add(thing, Velocity(15, 0))
    world.step(2)
    assert place(world, thing) == (10.5, fallen[1])


def test_queries_are_new_lists_in_id_order():
    world = World()
    entities = [world.spawn(Position(index, 0), Velocity()) for index in range(300)]
    world.spawn(Velocity(), Pocket(0))
    for entity in entities[::2]:
        world.despawn(entity)
    world.query(Position).clear()
    assert [entity for entity, _ in world.query(Position)] == entities[1::2]
    assert world.query(Position, Velocity, Pocket) == []


def test_users_systems_run_where_they_are_placed():
    world = World()
    lift, rider = world.spawn(*platform(0, 160)), world.spawn(*hero(16, 144))
    seen = []
    world.add_system(Call(lambda dt: seen.append(("last", dt))))
    world.add_system(
        Call(lambda dt: setattr(esper.component_for_entity(lift, Position), "x", 9)), after=PathSystem
    )
    world.add_system(Call(lambda dt: seen.append(("before", place(world, rider)[0]))), before=MountSystem)
    world.add_system(Call(lambda dt: seen.append(("after", place(world, rider)[0]))), after=MountSystem)
    world.add_system(Call(lambda dt: world.add(rider, Velocity(60, 0))), before=PhysicsSystem)
    world.step()
    assert seen == [("before", 16), ("after", 25), ("last", 1 / 60)]
    assert place(world, rider)[0] == 26


def test_handlers_run_in_order_and_may_emit():
    world = cast.field()
    faller = world.spawn(*hero(0, 143))
    seen = []
    world.on(Landed, lambda event: world.emit(Boom(event.entity, power=3)))
    world.on(Event, lambda event: seen.append((event, world.tick)))
    gc.collect()
    expected = [Landed(faller, tick=2), Boom(faller, 3, tick=2)]
    assert world.step(9) == expected
    assert seen == [(event, 2) for event in expected]


def test_a_handler_that_raises_loses_nothing():
    world = World()
    seen = []
    world.on(Boom, lambda event: 1 / event.power)
    world.on(Boom, lambda event: seen.append(event.power))
    for power in (0, 1):
        world.emit(Boom(0, power))
    with pytest.raises(ZeroDivisionError):
        world.step(5)
    assert (seen, world.tick, world.step(), esper.current_world) == ([0, 1], 1, [], "default")


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Position, "x", math.nan),
        (Position, "y", 2.0**31),
        (Velocity, "x", math.inf),
        (Velocity, "y", 1e12),
        (AABB, "width", 0),
        (AABB, "height", 2.5),
        (Body, "gravity_scale", math.nan),
        (Body, "step_height", -1),
        (Body, "layer", "red"),
        (Controls, "x", math.nan),
        (Character, "jump_height", -5),
    ],
)
def test_a_bad_value_is_named_and_leaves_the_world_usable(kind, name, value):
    world, twin = cast.field(), cast.field()
    for each in (world, twin):
        each.spawn(AABB(8, 8), Kinematic(), PathFollow([PathNode(99, 0), PathNode(200, 0)], 50))
        player = each.spawn(*hero(0, 100), Character())
        each.step(3)
    good = getattr(world.get(player, kind), name)
    setattr(world.get(player, kind), name, value)
    with pytest.raises(ValueError, match=rf"entity {player}: {kind.__name__}\.{name} .* got"):
        world.step()
    setattr(world.get(player, kind), name, good)
    assert world.step(30) == twin.step(30)
    assert world.digest() == twin.digest()


def test_a_refused_spawn_leaves_no_trace():
    world = World()
    before = world.digest()
    for components, message in [
        (hero(0, 0, Kinematic()), "Body cannot go together with Kinematic"),
        (hero(0, 0, PathFollow([PathNode(0, 0), PathNode(1, 0)], 1)), "PathFollow"),
        (hero(math.nan, 0), "Position.x"),
        ([Position(0, 0), Body()], "needs AABB"),
        ([Position(0, 0), Position(1, 1)], "got two"),
    ]:
        with pytest.raises(ValueError, match=message):
            world.spawn(*components)
    assert world.digest() == before


def test_what_is_missing_is_named():
    world = World()
    with pytest.raises(KeyError, match="entity 1 has no Velocity"):
        world.get(world.spawn(Position(0, 0)), Velocity)
    with pytest.raises(KeyError, match="entity 7 does not exist"):
        world.add(7, Velocity())


def test_a_world_is_freed_even_if_its_systems_refer_to_it():
    world = World()
    world.add_system(Call(lambda dt, world=world: world.tick))
    world.step()
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert (reference(), esper.list_worlds()) == (None, ["default"])


def test_a_closed_world_says_so():
    world = World()
    world.close()
    world.close()
    with pytest.raises(RuntimeError, match="closed"):
        world.step()


def test_a_headless_run_loads_neither_pygame_nor_pymunk():
    code = "import sys, ecs_platforms as e; e.World().step(); print({'pygame', 'pymunk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_running_component_belongs_to_one_entity():
    world = World()
    follow = PathFollow([PathNode(0, 0), PathNode(99, 0)], 60)
    first = world.spawn(follow)
    with pytest.raises(ValueError, match="entity 2: this PathFollow is entity 1's"):
        world.spawn(follow)
    world.despawn(first)
    assert world.has(world.spawn(follow), PathFollow)


def test_a_shared_sensor_or_boid_is_copied():
    world = World(gravity=0)
    sensor, boid = Sensor(mask=1), Boid(world.spawn(Flock(20, 50)))
    visitor = world.spawn(*hero(0, 0))
    near, far = (world.spawn(Position(x, 0), AABB(8, 8), sensor) for x in (0, 90))
    first, second = (world.spawn(Position(x, 500), boid) for x in (0, 5))
    assert world.step(3) == [Entered(near, visitor, tick=1)]
    assert world.get(far, Sensor) == Sensor(mask=1)
    assert world.get(first, Boid) is boid is not world.get(second, Boid)


def test_handlers_that_emit_for_ever_are_stopped():
    world = World()
    for _ in range(2):
        world.on(Event, lambda event: world.emit(Event(1)))
    world.emit(Event(1))
    with pytest.raises(RuntimeError, match="does a handler of Event emit another"):
        world.step()
    assert (world.step(), world.tick) == ([], 2)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda world: world.step(1 / 60), "a count, not seconds"),
        (lambda world: world.spawn(None), "cannot be None"),
        (lambda world: world.raycast((0, 0), (9, 9), ignore=3), r"such as \[3\]"),
        (lambda world: world.add_system(esper.Processor(), before="PhysicsSystem"), "take a class"),
        (lambda world: TileMap.from_text(["..", "##"]), "one string"),
        (lambda world: Tile(solid=True), "Tile.solid must be a list of polygons"),
        (copy.copy, "cannot be copied"),
        (pickle.dumps, "cannot be copied"),
    ],
)
def test_a_likely_slip_is_explained(slip, message):
    with pytest.raises((TypeError, ValueError), match=message):
        slip(World())


def test_numpy_numbers_run_as_the_same_floats_would():
    numpy = pytest.importorskip("numpy")
    digests = []
    for number in (numpy.float32, lambda value: float(numpy.float32(value))):
        world = cast.field()
        player = world.spawn(
            *hero(number(1.3), 144, Character(jump_height=number(40.1), run_speed=number(99.9)))
        )
        world.get(player, Controls).x, world.get(player, Controls).jump = number(0.3), numpy.True_
        lift = world.spawn(AABB(8, 8), Kinematic(), PathFollow([PathNode(99, 0), PathNode(300, 70)], 50))
        world.step(20)
        world.get(player, Character).run_speed = world.get(lift, PathFollow).speed = number(77.7)
        world.step(20)
        digests.append(world.digest())
    assert digests[0] == digests[1]


def test_a_tile_map_can_be_copied_and_pickled():
    tiles = cast.field().tiles
    twin = pickle.loads(pickle.dumps(tiles))
    twin[0, 0] = Tile.HALF
    assert (tiles[0, 0], twin[0, 0], twin[0, 10], twin.bounds) == (
        Tile.EMPTY,
        Tile.HALF,
        Tile.SOLID,
        tiles.bounds,
    )


def test_a_list_of_components_is_refused():
    with pytest.raises(TypeError, match=r"spawn\(\*components\)"):
        World().spawn(hero(0, 0))


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda world, e: world.get(e, Position(0, 0)), "by its class"),
        (lambda world, e: world.has(e, Position(0, 0)), "by its class"),
        (lambda world, e: world.remove(e, world.get(e, Position)), "by its class"),
        (lambda world, e: world.query([Position, Velocity]), "by its class"),
        (lambda world, e: world.despawn(world.query(Position)[0]), "must be an entity's id"),
        (lambda world, e: world.get(Landed(e), Position), "must be an entity's id"),
        (lambda world, e: World.load("none.json", components=Position), r"components=\[Position\]"),
    ],
)
def test_something_else_in_place_of_a_class_or_an_id_is_explained(slip, message):
    world = World()
    with pytest.raises(TypeError, match=message):
        slip(world, world.spawn(Position(0, 0)))


def test_a_set_is_no_cell():
    with pytest.raises(ValueError, match="cell must be a pair"):
        TileMap(3, 3)[{1, 2}]


def test_a_position_has_no_default_in_either_build():
    with pytest.raises(TypeError, match="missing 1 required positional argument: 'y'"):
        Position(1)


def test_a_handler_with_having_takes_an_event_about_an_id_from_an_array():
    world, heard = World(), []
    [entity] = world.spawn_many(Velocity(), count=1)
    world.on(Event, heard.append, having=Velocity)
    world.emit(Event(entity))
    assert world.step() == heard != []


def test_the_compiled_methods_keep_their_help():
    assert World.get.__doc__.startswith("Return the live component")
    assert list(inspect.signature(World.add).parameters) == ["self", "entity", "component"]
