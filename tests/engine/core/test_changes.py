"""The change notice: what sleeps is left alone, and any write wakes it."""

import gc
import weakref

import pygame
import pytest
from cast import crate, field, place, platform
from hypothesis import given
from hypothesis import strategies as st
from own_game import Spark

from ecs_platforms import (
    AABB,
    Body,
    Entered,
    Exited,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sensor,
    Sprite,
    Tile,
    Velocity,
    World,
    display,
)
from ecs_platforms._engine.collision.box_parts import BoxState
from ecs_platforms._engine.core.stage import CacheError
from ecs_platforms.testing import strategies
from ecs_platforms.world._world import internals

WRITES = [
    (Position, "x", 30),
    (Position, "y", 40),
    (Velocity, "x", 0),
    (Velocity, "x", -90),
    (AABB, "width", 9),
    (Body, "layer", 2),
    (Body, "mask", 1),
    (Body, "gravity_scale", 0),
    (Kinematic, "one_way", True),
    (Kinematic, "conveyor", 50),
    (PathFollow, "stopped", True),
    (PathFollow, "stopped", False),
    (Sensor, "mask", 2),
    (Sprite, "offset", (-70, 0)),
    (Sprite, "visible", False),
    (Sprite, "visible", True),
]


def dressed(plan):
    world = plan.build()
    for entity, _ in world.query(AABB):
        world.add(entity, Sprite(z=entity % 3))
    world.spawn(Position(30, 50), AABB(30, 22), Sensor(), Sprite(), Spark())
    world.spawn(world.query(Body, Position)[0][1][1], AABB(9, 9), Sensor(), Sprite())
    world.spawn(Position(90, 20), AABB(3, 3), Velocity(-200, 90), Sprite())
    return world


def picture(renderer):
    renderer.process()
    return pygame.image.tobytes(renderer.surface, "RGB")


@given(
    strategies.plans(),
    st.lists(st.tuples(st.sampled_from(WRITES), st.integers(0, 9), st.integers(0, 9)), max_size=6),
)
def test_a_world_that_sleeps_runs_as_one_that_starts_afresh(plan, writes):
    world = dressed(plan)
    renderer = display.RenderSystem(world, pygame.Surface((40, 80)))
    for (kind, name, value), index, wait in writes:
        world.step(wait)
        picture(renderer)
        if found := world.query(kind):
            setattr(found[index % len(found)][1][0], name, value)
        fresh = World()
        fresh.restore(world.snapshot())
        assert world.overlapping(20, 30, 40, 40) == fresh.overlapping(20, 30, 40, 40)
        assert world.step(2) == fresh.step(2)
        assert world.diff(fresh) == []
        assert world.raycast((9, 9), (100, 70)) == fresh.raycast((9, 9), (100, 70))
        assert picture(renderer) == picture(display.RenderSystem(fresh, pygame.Surface((40, 80))))
        internals(world).simulation.validate()


def test_what_rests_falls_asleep_and_the_validator_notices_a_silent_write():
    world = field()
    box = world.spawn(*crate(0, 144), Sprite())
    world.spawn(*crate(40, 0, gravity_scale=0))
    world.spawn(*platform(80, 80))
    world.spawn(AABB(8, 8), Kinematic(), PathFollow([PathNode(0, 0), PathNode(9, 0)], 9, stopped=True))
    world.step(5)
    parts = internals(world)
    assert parts.space.agenda.bodies.ordered() == parts.space.agenda.platforms.ordered() == []
    parts.simulation.validate()
    parts.space.bodies.get(box).x += 1
    with pytest.raises(CacheError, match=f"entity {box}"):
        parts.simulation.validate()


@pytest.mark.parametrize(
    "rouse",
    [
        lambda world: setattr(world, "gravity", -900),
        lambda world: world.tiles.__setitem__((0, 10), Tile.EMPTY),
        lambda world: world.add(1, Velocity(60, 0)),
        lambda world: setattr(world.get(1, Body), "gravity_scale", -1),
    ],
)
def test_a_sleeper_wakes(rouse):
    world = field()
    world.spawn(*crate(0, 144))
    world.step(10)
    rouse(world)
    world.step(10)
    assert place(world, 1) != (0, 144)


def test_a_sleeping_sensor_and_a_sleeping_body_find_each_other():
    world = field()
    box, zone = world.spawn(*crate(0, 144)), world.spawn(Position(100, 140), AABB(20, 20), Sensor())
    for change, expected in [
        (lambda: setattr(world.get(zone, Position), "x", 0), Entered),
        (lambda: setattr(world.get(box, Body), "layer", 0), Exited),
        (lambda: setattr(world.get(box, Body), "layer", 1), Entered),
        (lambda: world.despawn(box), Exited),
    ]:
        assert world.step(10) == []
        change()
        assert world.step() == [expected(zone, box, tick=world.tick)]


def test_a_component_may_serve_many_entities_and_worlds_and_keeps_none_alive():
    size, worlds = AABB(8, 8), [field(), field()]
    for world in worlds:
        for x in (0, 40):
            world.spawn(Position(x, 152), size, Body())
        world.step(5)
    size.height = 16
    for world in worlds:
        world.step()
        assert [place(world, entity)[1] for entity in (1, 2)] == [144, 144]
    tag = Spark()
    worlds[0].spawn(tag)
    reference = weakref.ref(tag)
    del world, worlds, tag
    gc.collect()
    assert reference() is None


def test_a_box_state_copies_every_field():
    source, target = BoxState(1), BoxState(1)
    names = [name for name in dir(source) if name[0] != "_" and name not in ("entity", "awake", "gone")]
    names = [name for name in names if isinstance(getattr(source, name), int | float)]
    for name in names:
        value = getattr(source, name)
        setattr(source, name, not value if isinstance(value, bool) else value + 1)
    target.take(source)
    assert len(names) > 15
    assert [name for name in names if getattr(source, name) != getattr(target, name)] == []


def test_a_tall_stack_neither_recurses_nor_takes_long_to_free():
    world = World()
    world.spawn(*platform(0, 0, vx=60))
    for level in range(1, 3001):
        top = world.spawn(*crate(0, -16 * level))
    world.step(2)
    world.restore(world.snapshot())
    assert place(world, top) == (2, -48000)
