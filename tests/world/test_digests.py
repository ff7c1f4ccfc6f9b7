"""Equal digests mean equal futures: no field is left out, and nothing but state has a say."""

import dataclasses
import enum
import functools
import math
import random

import pytest
import scenes
import soak
from copies import COPIES
from hypothesis import given, settings
from hypothesis import strategies as st
from own_game import Purse

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Character,
    Entered,
    Event,
    Position,
    Sensor,
    Tile,
    TileMap,
    World,
)
from ecs_platforms._engine.collision.box_states import HIDDEN
from ecs_platforms._engine.state.digests import values_of
from ecs_platforms.components.walking import CrowdProgress, PlanProgress, Progress, RouteProgress
from ecs_platforms.testing import strategies
from ecs_platforms.world._schedule import CATALOG
from ecs_platforms.world._world import internals

MUTABLE = [
    kind
    for kind in CATALOG.classes
    if dataclasses.is_dataclass(kind) and not kind.__dataclass_params__.frozen and not issubclass(kind, Event)
]


PROGRESS = {"_route": RouteProgress(), "_crowd": CrowdProgress(), "_plan": PlanProgress()}


def altered(value, number):
    """Return another value of the same kind."""
    if isinstance(value, enum.Enum):
        return next(one for one in type(value) if one is not value)
    if isinstance(value, Progress):
        return dataclasses.replace(value, **{dataclasses.fields(value)[-1].name: number})
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + number if math.isfinite(value) else float(number)
    if isinstance(value, dict):
        return {**value, "more": number}
    if isinstance(value, str):
        return value + str(number)
    return (*value, number) if isinstance(value, tuple | list) else number


@functools.cache
def places_of_components():
    """Return a snapshot and an entity for each class that the benchmarks' games hold."""
    games = [scenes.mixed(), scenes.dungeon(), scenes.shooter()]
    for seed in range(150):
        soak.meddle(games[0], random.Random(seed), plans=False)
    found = {}
    for world in games:
        world.step(3)
        snapshot = world.snapshot()
        for entity, components in internals(world).space.entities.items():
            found |= {kind: (snapshot, entity) for kind in components if kind not in found}
    return found


def world_with(kind):
    world = World()
    if kind in places_of_components():
        snapshot, entity = places_of_components()[kind]
        world.restore(snapshot)
        return world, world.get(entity, kind)
    needed = [one for one in dataclasses.fields(kind) if one.default is one.default_factory]
    part = kind.__new__(kind)
    for one in dataclasses.fields(kind):
        default = (
            1 if one in needed else one.default_factory() if callable(one.default_factory) else one.default
        )
        setattr(part, one.name, default)
    world.spawn(Purse(misc=part))
    return world, part


@pytest.mark.parametrize("kind", [*MUTABLE, scenes.Health, scenes.Loot], ids=lambda kind: kind.__name__)
@settings(max_examples=settings().max_examples // 50)
@given(number=st.integers(1, 9))
def test_any_one_field_changes_the_digest_and_is_named_by_diff(kind, number):
    world, part = world_with(kind)
    for name in [one.name for one in dataclasses.fields(kind)]:
        checkpoint, before, value = world.snapshot(), world.digest(), getattr(part, name)
        setattr(part, name, altered(PROGRESS.get(name, value), number))
        assert world.digest() != before, name
        assert any(name in str(one) or one.field == "misc" for one in world.diff(checkpoint)), name
        world.restore(checkpoint)
        assert world.digest() == before, name


@pytest.mark.parametrize("name", [*HIDDEN, "unsettled"])
def test_all_that_the_engine_keeps_of_a_box_is_hashed(name):
    world = World()
    world.spawn(Position(0, 0), AABB(8, 8), Body())
    state = internals(world).history.state()
    before, box = values_of(state), state.motions[0].box
    setattr(box, name, ((1, 0),) if name == "presses" else altered(getattr(box, name), 1))
    assert values_of(state) != before


@pytest.mark.parametrize(
    ("one", "other"),
    [({"x": 1, "y": 2}, {"y": 2, "x": 1}), (1, 1.0), (1, True), (0.0, -0.0), ([1], (1,)), ("a", b"a")],
)
def test_what_a_program_can_tell_apart_differs(one, other):
    first, second = World(), World()
    first.spawn(Purse(misc=one))
    second.spawn(Purse(misc=other))
    assert first.digest() != second.digest()
    assert [found.field for found in first.diff(second)] == ["misc"]


def test_a_whole_number_in_a_float_field_is_a_float_in_both_builds():
    digests = set()
    for number in (40, 40.0):
        world, character = World(), Character()
        world.spawn(Position(0, 0), AABB(8, 8), character)
        character.run_speed = character.time_to_peak = number
        character.wall_slide_speed = character.swim_speed = number
        digests.add(world.digest())
    assert len(digests) == 1


@given(strategies.plans(), st.integers(0, 99))
def test_needless_notices_change_no_result(plan, seed):
    def run(restless):
        world = plan.build()
        first, *_, last = [entity for entity, _ in world.query(Body)] * 2
        world.spawn(Attach(first, 9, 0), AABB(12, 12), Sensor())
        world.add(last, soak.Memory([], chance=random.Random(seed)))
        world.add_system(lambda: world.tick % 3 or world.teleport(last, 20 + world.tick, 30))
        soak.wired(world, seed, restless)
        return [(plan.poke(world), world.step(), world.digest()) for _ in range(15)]

    assert run(restless=True) == run(restless=False)


@pytest.mark.parametrize("copy", COPIES)
def test_a_late_teleport_is_sensed_in_the_same_tick_by_a_copy(copy):
    def wired(world):
        world.add_system(
            lambda: (world.overlapping(0, 0, 50, 50), world.tick == 3 and world.teleport(3, 200, 32))
        )
        return world

    world = wired(World(TileMap.from_text("................\n" * 3 + "#" * 16)))
    world.spawn(Attach(world.spawn(Position(8, 32), AABB(12, 16), Body()), 12, 4), AABB(8, 4), Sensor())
    world.spawn(Position(160, 32), AABB(12, 16), Body())
    coin = world.spawn(Position(200, 32), AABB(8, 8), Sensor())
    world.step(3)
    assert wired(copy(world)).step(3) == world.step(3) == [Entered(coin, 3, tick=4)]


@pytest.mark.parametrize("copy", COPIES)
def test_a_ramp_that_is_gone_has_no_say_in_a_move(copy):
    world = World(TileMap(8, 8))
    world.tiles[7, 7] = Tile(one_way=Tile.SLOPE_UP.solid)
    world.tiles[7, 7] = Tile.EMPTY
    world.tiles[0, 1] = Tile.SOLID
    mover = world.spawn(Position(14, 4), AABB(12, 12), Body())
    twin = copy(world)
    assert (twin.move(mover, 20, 45), twin.digest()) == (world.move(mover, 20, 45), world.digest())
