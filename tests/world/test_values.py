"""One account of state: what a snapshot, a digest, a save or a pickle takes, all take and give back whole."""

import copy
import enum
import functools
import math
import pickle
import random
import threading
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import MappingProxyType, ModuleType, SimpleNamespace

import esper
import numpy as np
import pygame
import pytest
from copies import COPIES, WALKS, reloaded
from hypothesis import given
from hypothesis import strategies as st
from own_game import Label, Mood, Spot

from ecs_platforms import AABB, Body, Position, SaveError, Sprite, Tile, TileMap, Velocity, World


@dataclass
class Holder:
    thing: object = None


class Layers(enum.Flag, boundary=enum.KEEP):
    SKY = 1
    SEA = 2


class Hand(list):
    pass


class Name(str):
    pass


class Ledger(dict):
    pass


@dataclass(frozen=True)
class Gem:
    worth: int


@dataclass
class Hero:
    most: int = 10
    coins = 0

    def __post_init__(self):
        self.health = self.most

    @functools.cached_property
    def double(self):
        return 2 * self.most


class Slotted:
    __slots__ = ("unused", "value")


class Ice(Tile):
    pass


@dataclass(frozen=True, kw_only=True)
class Mud(Tile):
    depth: int = 1


@dataclass
class Brain:
    turns: int = 0


@dataclass
class Chaser(Brain):
    pass


@dataclass
class Cat:
    class State(enum.Enum):
        ASLEEP = 1

    state: State = State.ASLEEP


@dataclass
class Dog:
    class State(enum.Enum):
        BARKING = 1

    state: State = State.BARKING


CLASSES = [
    Holder,
    Mood,
    Spot,
    Layers,
    Hand,
    Name,
    Ledger,
    Gem,
    Hero,
    Slotted,
    Label,
    Ice,
    Mud,
    Chaser,
    Cat,
    Dog,
]
VALUES = [
    *(range(2, 9, 3), range(10**15), 1 + 2j, Fraction(1, 3), Decimal("1.50"), -(7**6000), -0.0, math.nan),
    *(
        Path("a/b"),
        PurePosixPath("/c"),
        PureWindowsPath("C:/d"),
        bytearray(b"ab"),
        frozenset({1}),
        Spot(1, 2),
    ),
    *(Mood.CROSS, Layers.SKY | Layers.SEA, Layers(0), Layers(9), Counter("aab"), OrderedDict(b=1, a=2)),
    *(defaultdict(list, a=[1]), defaultdict(None), defaultdict(Hand), deque([[1]], 2), {Gem(1): {Gem(2)}}),
    *(Hand([1]), Name("x"), Ledger(a=1), MappingProxyType({1: [2]}), Position(1.0, 2.0), Sprite(), Tile.HALF),
    *(np.arange(6, dtype=">i2").reshape(2, 3).T, np.float32(0.1), np.bool_(True), np.array(3.0), np.str_("")),
    *(
        np.zeros((0, 2)),
        np.array([(1, 2.5)], "i4,f8"),
        np.array([[1], None], object),
        np.datetime64("2020-01-02"),
    ),
    *(pygame.Vector2(0.1, -2), pygame.Vector3(1, 2, 3), pygame.Rect(1, 2, 3, 4), pygame.FRect(0.5, 2, 3, 4)),
    *(pygame.Color(1, 2, 3, 4), SimpleNamespace(inner=SimpleNamespace(a=1))),
]


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_whole(value, copy):
    world = World()
    world.spawn(Holder(value))
    twin = copy(world, CLASSES)
    back = twin.get(1, Holder).thing
    assert type(back) is type(value)
    assert back == value if isinstance(value, int) else repr(back) == repr(value)
    assert (twin.digest(), twin.diff(world)) == (world.digest(), [])


@pytest.mark.parametrize(("version", "count"), [(2, 41), (3, 47)])
def test_stored_values_open_whole(version, count):
    world = World.load(Path(__file__).parents[1] / "data" / f"values-save-{version}.json", components=CLASSES)
    fresh = World()
    for value in VALUES[:count]:
        fresh.spawn(Holder(value))
    assert world.diff(fresh) == []


leaves = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | st.just(Mood.CALM)
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=2) | st.integers(), inner)
        | st.builds(Holder, inner)
        | st.builds(deque, st.lists(inner))
    ),
    max_leaves=8,
)


@given(values, values, st.sampled_from(COPIES))
def test_diff_is_empty_exactly_when_digests_agree(one, other, copy):
    first, second = World(), World()
    first.spawn(Holder(one))
    second.spawn(Holder(other))
    assert (first.diff(second) == []) == (first.digest() == second.digest())
    assert repr(copy(first, CLASSES).get(1, Holder)) == repr(Holder(one))


def nested(depth, wrap):
    value = None
    for _ in range(depth):
        value = wrap(value)
    return value


WRAPS = [lambda one: [one], lambda one: (one,), lambda one: {1: one}, Holder]


@pytest.mark.parametrize("walk", WALKS)
@pytest.mark.parametrize("wrap", WRAPS)
def test_nesting_is_taken_up_to_the_limit_and_refused_by_name_past_it(walk, wrap):
    world = World()
    holder = world.get(world.spawn(Holder(nested(255, wrap))), Holder)
    walk(world)
    assert reloaded(world, CLASSES).digest() == world.digest()
    for depth in (256, 20_000):
        holder.thing = nested(depth, wrap)
        with pytest.raises(TypeError, match=r"entity 1: Holder\.thing is nested more than 256 deep"):
            walk(world)


@pytest.mark.parametrize("walk", WALKS)
@pytest.mark.parametrize(
    "value", [print, threading.Lock(), pygame.Surface((1, 1)), random.SystemRandom(), iter([]), Hero]
)
def test_all_refuse_what_one_does(walk, value):
    world = World()
    world.spawn(Holder([value]))
    with pytest.raises(TypeError, match=r"entity 1: Holder\.thing holds a \w+, which is not plain data"):
        walk(world)


@pytest.mark.skipif(not hasattr(np.dtypes, "StringDType"), reason="NumPy 2 added it")
@pytest.mark.parametrize("walk", WALKS)
def test_an_array_that_would_come_back_with_another_dtype_is_refused(walk):
    world = World()
    world.spawn(Holder(np.array(["a"], np.dtypes.StringDType())))
    with pytest.raises(TypeError, match=r"Holder\.thing holds an array of StringDType"):
        walk(world)


@pytest.mark.parametrize("copy", COPIES)
def test_attributes_that_are_no_fields_are_state(copy):
    world, slotted, hand = World(), Slotted(), Hand([1])
    slotted.value, hand.owner = [3], "me"
    hero = world.get(world.spawn(Hero(), slotted, Holder(hand)), Hero)
    checkpoint, digest = world.snapshot(), world.digest()
    assert (hero.double, world.digest()) == (20, digest)  # looking changes nothing
    hero.health, hero.coins = 3, 50
    assert [(one.field, one.ours, one.theirs) for one in world.diff(checkpoint)] == [
        ("health", 3, 10),
        ("coins", 50, None),
    ]
    twin = copy(world, CLASSES)
    assert (vars(twin.get(1, Hero)), twin.get(1, Slotted).value) == (
        {"most": 10, "health": 3, "coins": 50},
        [3],
    )
    assert twin.get(1, Holder).thing.owner == "me"
    world.restore(checkpoint)
    assert (hero.health, hero.coins, world.digest()) == (10, 0, digest)


@pytest.mark.parametrize("walk", WALKS)
def test_an_attribute_that_is_not_plain_is_refused_by_name(walk):
    hero = Hero()
    hero.sound = print
    for component, name in (hero, r"Hero\.sound"), (Label(Label(threading.Lock())), r"Label\.text"):
        world = World()
        world.spawn(component)
        with pytest.raises(TypeError, match=f"entity 1: {name} holds a"):
            walk(world)


GENERATORS = {
    "random": (lambda: random.Random(1), lambda one: one.gauss()),
    "numpy": (lambda: np.random.default_rng(1), lambda one: one.integers(2**20, dtype="u4")),
    "philox": (lambda: np.random.Generator(np.random.Philox(1)), lambda one: one.random()),
    "legacy": (lambda: np.random.RandomState(1), lambda one: one.normal()),
}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_goes_on_with_the_same_numbers(name, copy):
    (make, draw), world = GENERATORS[name], World()
    generator = make()
    world.spawn(Holder(generator))
    draw(generator)  # which leaves half of a pair in store
    twin, checkpoint, digest = copy(world, CLASSES), world.snapshot(), world.digest()
    numbers = [draw(generator) for _ in range(3)]
    assert world.digest() != digest
    world.restore(checkpoint)
    for one in generator, twin.get(1, Holder).thing:
        assert [draw(one) for _ in range(3)] == numbers


def test_a_mapping_written_in_python_comes_back():
    world = World()
    world.spawn(Holder(ChainMap({"a": 1}, {"b": 2})))
    assert reloaded(world, [Holder, ChainMap]).get(1, Holder).thing.maps == [{"a": 1}, {"b": 2}]


def test_a_defaultdict_keeps_a_factory_that_only_makes_data():
    world, ids = World(), iter(range(9))
    world.spawn(Holder(defaultdict(lambda: defaultdict(lambda: [0, 0]))))
    for _ in range(2):
        world = reloaded(world, [Holder])
    table = world.get(1, Holder).thing
    table["a"]["b"][0] += 1
    assert (table["a"]["b"], table["c"]["b"]) == ([1, 0], [0, 0])
    world.add(1, Holder(defaultdict(lambda: next(ids))))
    with pytest.raises(TypeError, match=r"Holder\.thing.*factory"):
        reloaded(world, [Holder])
    assert next(ids) == 0


BLANK = b"...."
CONSTANT_FACTORIES = [lambda: math.inf, lambda: Mood.CALM, lambda: Spot(0, -math.pi), lambda: BLANK]


@pytest.mark.parametrize("factory", CONSTANT_FACTORIES)
def test_a_factory_may_name_the_constants_of_a_module_or_an_enumeration(factory):
    world = World()
    world.spawn(Holder(defaultdict(factory)))
    assert reloaded(world, CLASSES).get(1, Holder).thing["new"] == factory()
    world.add(1, Holder(defaultdict(lambda: random.random() + 1)))
    with pytest.raises(TypeError, match="factory"):
        reloaded(world, CLASSES)


CALLS = 0


def counts_in_a_global():
    global CALLS
    CALLS += 1
    return CALLS


SETTINGS = ModuleType("settings")
SETTINGS.calls = 0


def counts_in_a_module():
    SETTINGS.calls += 1
    return SETTINGS.calls


def counter():
    calls = 0

    def counts_in_a_closure():
        nonlocal calls
        calls += 1
        return calls

    return counts_in_a_closure


@pytest.mark.parametrize("factory", [counts_in_a_global, counts_in_a_module, counter()])
def test_a_factory_that_counts_is_refused_and_does_not_count_the_save(factory):
    world = World()
    world.spawn(Holder(defaultdict(factory)))
    with pytest.raises(TypeError, match="factory"):
        reloaded(world, [Holder])
    assert world.get(1, Holder).thing["first"] == 1


def test_a_digest_does_not_call_a_fields_factory_that_counts():
    ids = iter(range(9))

    @dataclass
    class Numbered:
        number: int = field(default_factory=lambda: next(ids))

    world = World()
    world.spawn(Holder(defaultdict(lambda: Numbered())))
    world.digest()
    assert next(ids) == 0


@dataclass
class Trie:
    children: dict = field(default_factory=lambda: defaultdict(Trie))


def test_a_factory_may_make_a_class_whose_own_factory_names_it():
    world = World()
    world.spawn(Holder(defaultdict(lambda: Trie())))
    assert reloaded(world, [Holder, Trie]).get(1, Holder).thing["a"].children["b"] == Trie()


def test_enumerations_go_by_name():
    old, new = enum.Enum("Item", "SWORD SHIELD"), enum.Enum("Item", "SWORD BOW SHIELD")
    old_flags, new_flags = enum.Flag("Keys", "RED BLUE"), enum.Flag("Keys", "GOLD BLUE RED")
    world = World()
    world.spawn(Holder([old.SHIELD, old_flags.RED | old_flags.BLUE]))
    loaded = reloaded(world, [Holder, new, new_flags])
    assert loaded.get(1, Holder).thing == [new.SHIELD, new_flags.RED | new_flags.BLUE]
    with pytest.raises(SaveError, match=r"Item\.SHIELD, which the class lacks"):
        reloaded(world, [Holder, enum.Enum("Item", "SWORD BOW"), new_flags])


@pytest.mark.parametrize("copy", COPIES)
def test_classes_may_share_a_name(copy):
    world = World()
    world.spawn(Cat(), Dog())
    assert copy(world, [Cat, Dog]).query(Cat, Dog) == [(1, (Cat(), Dog()))]


@pytest.mark.parametrize("copy", COPIES)
def test_an_alias_survives(copy):
    world, plain = World(), World()
    plain.spawn(Chaser(2))
    with world:
        esper.add_component(esper.create_entity(), Chaser(2), type_alias=Brain)
    twin = copy(world, [Chaser])
    assert (twin.query(Brain), twin.query(Chaser)) == ([(1, (Chaser(2),))], [])
    assert twin.digest() == world.digest() != plain.digest()
    assert world.diff(plain)


@pytest.mark.parametrize("copy", COPIES)
def test_shared_components_and_references_to_components_stay_so(copy):
    world, place, brain = World(), Position(0, 0), Brain()
    world.spawn(Holder([place, brain]))
    world.spawn(place, Sprite(), brain)
    world.spawn(place, AABB(4, 4), Body(), brain)
    twin = copy(world, [Holder, Brain])
    twin.step(10)
    assert twin.get(1, Holder).thing[0] is twin.get(2, Position) is twin.get(3, Position) is not place
    assert twin.get(1, Holder).thing[1] is twin.get(2, Brain) is twin.get(3, Brain)
    assert twin.get(2, Position).y > 0


def test_a_restore_parts_what_has_come_to_be_shared():
    world = World()
    first, second = world.spawn(Brain(1)), world.spawn(Brain(2))
    checkpoint = world.snapshot()
    world.add(second, world.get(first, Brain))
    world.restore(checkpoint)
    assert world.query(Brain) == [(first, (Brain(1),)), (second, (Brain(2),))]


@pytest.mark.parametrize("copy", COPIES)
def test_tiles_of_users_classes_are_kept(copy):
    world = World(TileMap.from_text("i#", legend={"i": Ice(solid=Tile.SOLID.solid)}))
    checkpoint, digest = world.snapshot(), world.digest()
    world.tiles[0, 0], world.tiles[1, 0] = Tile.SOLID, Mud(solid=Tile.SOLID.solid, depth=3)
    assert (world.digest() != digest, len(world.diff(checkpoint))) == (True, 2)
    assert copy(world, CLASSES).tiles[1, 0].depth == 3
    world.restore(checkpoint)
    assert [type(copy(world, CLASSES).tiles[column, 0]) for column in (0, 1)] == [Ice, Tile]


def test_a_field_that_is_not_yet_set_stays_so():
    @dataclass
    class Late:
        value: int = field(init=False)

    world = World()
    late = world.get(world.spawn(Late()), Late)
    checkpoint = world.snapshot()
    assert not hasattr(reloaded(world, [Late]).get(1, Late), "value")
    late.value = 1
    world.restore(checkpoint)
    assert not hasattr(late, "value")


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_of_a_component_belongs_to_no_world(clone):
    world = World()
    speed = world.get(world.spawn(Position(0, 0), Velocity(1, 2)), Velocity)
    assert world.has(world.spawn(Position(0, 0), clone(speed)), Velocity)
    with pytest.raises(AttributeError):
        speed.z = 1
    assert not hasattr(speed, "z")
