"""Reading, writing and spawning many entities at once."""

import enum
import subprocess
import sys
from dataclasses import dataclass, field
from typing import NamedTuple

import esper
import numpy as np
import pytest
import scenes

from ecs_platforms import (
    AABB,
    Body,
    Boid,
    Character,
    Contacts,
    Controls,
    Flock,
    Position,
    Sprite,
    Velocity,
    World,
)
from ecs_platforms.world._world import internals


class Mood(enum.IntEnum):
    CALM = 1


@dataclass
class Animal:
    energy: float = 1.0
    name: str = "fox"
    age: "int" = 0
    awake: bool = True
    mood: Mood = Mood.CALM
    meals: list = field(default_factory=list)
    _secret: float = 0.0


@dataclass(frozen=True)
class Genes:
    size: float


class Spot(NamedTuple):
    row: int


class Plain:
    def __init__(self, heat=0):
        self.heat, self.label = heat, "warm"


class Tag:
    pass


def herd():
    world = World()
    for index in range(4):
        parts = Position(index, 2 * index), Velocity(), AABB(2, 2), Animal(index / 2, age=index)
        world.spawn(*parts, Genes(index), Spot(index), Plain(index), *[Tag()] * (index % 2))
    return world


def test_arrays_have_a_row_an_entity_and_a_column_a_number_field():
    world = herd()
    ids, places, animals, tags = world.arrays(Position, Animal, Tag)
    assert ids.tolist() == [2, 4]
    assert places.tolist() == [[1, 2], [3, 6]]
    assert (animals.dtype, animals.tolist(), tags.shape) == (float, [[0.5, 1, 1], [1.5, 3, 1]], (2, 0))
    assert world.columns(Animal) == ["energy", "age", "awake"]
    assert world.arrays(Position, without=Tag)[0].tolist() == [1, 3]
    assert [one.shape for one in World().arrays(Position, Animal)] == [(0,), (0, 2), (0, 3)]
    places += 1
    assert world.get(2, Position).x == 1


def test_our_own_classes_have_the_same_columns_in_both_builds():
    assert World().columns(Controls) == ["x", "y", "jump"]
    assert World().columns(Body)[:4] == ["gravity_scale", "max_fall_speed", "step_height", "pushable"]
    assert "layer" not in World().columns(Body)
    assert "time_to_peak" not in World().columns(Character)


def test_arrays_follow_spawns_removals_restores_and_plain_esper_calls():
    world = herd()
    before = world.snapshot()
    steps = [
        lambda: world.despawn(2),
        lambda: world.add(1, Position(9, 9)),
        lambda: world.remove(3, Animal),
        lambda: esper.create_entity(Position(5, 5), Animal()),
        lambda: esper.delete_entity(4),
        lambda: world.restore(before),
    ]
    for step in steps:
        world.arrays(Position, Animal)
        with world:
            step()
        ids, places, _ = world.arrays(Position, Animal)
        expected = [[entity, place.x, place.y] for entity, (place, _) in world.query(Position, Animal)]
        assert np.column_stack([ids, places]).tolist() == expected
        internals(world).simulation.validate()


def test_assign_keeps_each_fields_type_in_any_kind_of_class():
    world = herd()
    animal = world.get(3, Animal)
    world.assign([3, 1], Animal, [[7, 8, 0], [1, 2, 1]])
    for kind in (Genes, Spot):
        world.assign([3], kind, [9])
    world.assign([3], Plain, [[0.5]])
    assert repr((animal.energy, animal.age, animal.awake)) == "(7.0, 8, False)"
    assert (world.get(3, Genes), world.get(3, Spot), world.get(3, Plain).heat) == (Genes(9), Spot(9), 0.5)


def test_writing_back_what_was_read_changes_nothing():
    world = scenes.mixed(1, bodies=6)
    world.spawn(Animal(age=2**60 + 1))
    world.step(20)
    digest = world.digest()
    for kind in {kind for parts in internals(world).context.entities.values() for kind in parts}:
        ids, values = world.arrays(kind)
        world.assign(ids, kind, values)
    assert world.digest() == digest


@pytest.mark.parametrize("kind", [Position, Velocity])
def test_assign_is_the_same_as_writing_each_component(kind):
    """Sleeping bodies wake, and queries and snapshots see the write."""
    worlds = [scenes.mixed(2, bodies=6) for _ in range(2)]
    for world in worlds:
        world.spawn(Position(0, 0), Velocity())
        world.spawn(Position(500, 500), AABB(4, 4))
        world.assign([], kind, [])
        world.overlapping(0, 0, 1, 1)
        world.step(60)
        world.snapshot()
    ids, values = worlds[0].arrays(kind)
    values += (21, -30)
    worlds[0].assign(ids[::-1], kind, values[::-1])
    for entity, (x, y) in zip(ids.tolist(), values.tolist(), strict=True):
        worlds[1].get(entity, kind).x, worlds[1].get(entity, kind).y = x, y
    for _ in range(5):
        assert worlds[0].diff(worlds[1]) == []
        assert worlds[0].overlapping(515, 465, 10, 10) == worlds[1].overlapping(515, 465, 10, 10)
        assert worlds[0].step() == worlds[1].step()
        internals(worlds[0]).simulation.validate()


@pytest.mark.parametrize(
    ("ids", "kind", "values", "error", "message"),
    [
        ([1, 2], Position, [[7, 7]], ValueError, r"shape \(2, 2\).*\(x, y\), got \(1, 2\)"),
        ([1, 2], Position, [7, 7], ValueError, "shape"),
        ([1, 2], Position, [[7, 7], [7]], ValueError, "equal length"),
        ([1, 2], Velocity, [[7, 7], [7, np.nan]], ValueError, "entity 2.*Velocity.y.*NaN"),
        ([1, 2], Position, [[7, 7], [np.inf, 7]], ValueError, "entity 2.*Position.x"),
        ([1, 2], Animal, [[7, 7, 0], [np.nan, 7, 0]], ValueError, "Animal.energy.*NaN"),
        ([1, 2], Animal, [[7, 7, 0], [7, 7.5, 0]], ValueError, "entity 2.*Animal.age must be a whole"),
        ([1, 2], AABB, [[7, 7], [0, 7]], ValueError, "entity 2: AABB.width"),
        ([1, 9], Position, [[7, 7], [7, 7]], KeyError, "entity 9 does not exist"),
        ([2, 1], Tag, [[], []], KeyError, "entity 1 has no Tag"),
        ([1, 1], Position, [[7, 7], [7, 7]], ValueError, "entity 1 twice"),
        ([True], Position, [[7, 7]], TypeError, "ids"),
        ([1], Position, [["7", "7"]], TypeError, "real numbers"),
        ([1], Position(0, 0), [[7, 7]], TypeError, "classes"),
    ],
)
def test_a_bad_assignment_is_refused_before_anything_is_written(ids, kind, values, error, message):
    world = herd()
    digest = world.digest()
    with pytest.raises(error, match=message):
        world.assign(ids, kind, values)
    assert world.digest() == digest


def test_spawn_many_is_the_same_as_spawning_each():
    many, single = World(), World()
    for world in (many, single):
        world.spawn(Flock(10, 10))
    places = [[1, 2], [3, 4]]
    animals = (Animal(name="hare"), [[1, 2, 0], [3, 4, 1]])
    ids = many.spawn_many((Position, places), (Genes, [5, 6]), animals, Boid(1), Sprite(color="red"))
    for (x, y), size, awake in zip(places, (5.0, 6.0), (False, True), strict=True):
        animal = Animal(float(x), "hare", y, awake)
        single.spawn(Position(x, y), Genes(size), animal, Boid(1), Sprite(color="red"))
    assert ids.tolist() == [2, 3]
    assert many.diff(single) == []
    assert many.get(2, Animal).meals is not many.get(3, Animal).meals
    assert many.has(many.spawn_many(Position(0, 0), AABB(2, 2), Body(), count=2)[1], Contacts)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([(Position, [[0, 0], [0, np.nan]])], "NaN"),
        ([(Position, [[0, 0]]), (Velocity, [[0, 0], [0, 0]])], "shape"),
        ([(AABB, [[1, 1], [1, 0]])], "row 1: AABB.height"),
        ([(Position, [[0, 0]]), Position(0, 0)], "one Position"),
        ([(Position, [[0, 0]]), Body()], "needs AABB"),
        ([(Position, [[0, 0]]), Velocity], "components to copy"),
        ([Position(0, 0)], "count"),
    ],
)
def test_a_bad_spawn_makes_no_entity(parts, message):
    world = World()
    with pytest.raises((ValueError, TypeError), match=message):
        world.spawn_many(*parts)
    assert world.digest() == World().digest()


@pytest.mark.parametrize("wrap", [None, (40, 25), (9, 300), (1e6, 1e6)])
@pytest.mark.parametrize("radius", [0.5, 5, 30])
def test_pairs_are_those_that_trying_every_pair_finds(radius, wrap):
    places = np.random.default_rng(1).integers(-80, 80, (70, 2)) / 4
    places[:2] = (1e8, 0), places[2]
    world = World()
    world.spawn(Position(0, 0))
    ids = world.spawn_many((Position, places), Tag())
    offsets = places[None] - places[:, None]
    if wrap:
        offsets -= np.round(offsets / wrap) * wrap
    near = ((offsets**2).sum(axis=2) < radius**2) & ~np.eye(70, dtype=bool)
    pairs = world.pairs(radius, Tag, wrap=wrap)
    assert pairs.ids.tolist() == ids.tolist()
    assert sorted(np.column_stack([pairs.first, pairs.second]).tolist()) == np.argwhere(near).tolist()
    assert (abs(pairs.offsets) == abs(offsets[pairs.first, pairs.second])).all()
    assert wrap or (pairs.offsets == offsets[pairs.first, pairs.second]).all()
    assert (pairs.counts == near.sum(axis=1)).all()
    assert (pairs.total(places[pairs.second]) == near @ places).all()


def test_an_empty_world_has_no_pairs():
    pairs = World().pairs(5)
    assert (len(pairs), pairs.total(pairs.offsets).shape) == (0, (0, 2))


def test_without_numpy_a_world_runs_and_arrays_say_what_to_install():
    code = (
        "import sys; sys.modules['numpy'] = None\n"
        "import ecs_platforms, ecs_platforms.headless\n"
        "world = ecs_platforms.World(); world.step(); world.arrays(ecs_platforms.Position)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert result.stderr.endswith("world.arrays needs numpy: pip install 'ecs-platforms[arrays]'\n")
