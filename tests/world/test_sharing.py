"""Objects that several places hold: they stay shared in a copy, and a restore changes no other world."""

from dataclasses import dataclass

import numpy as np
import pytest
from copies import COPIES, reloaded
from hypothesis import given
from hypothesis import strategies as st
from make_recording import CONTROLS, scene
from own_game import Label

from ecs_platforms import Animation, Clip, Position, SaveError, Sprite, Tile, TileMap, World
from ecs_platforms.headless import Recording


@dataclass(eq=False)
class Bag:
    items: object


CLASSES = [Bag, Label]


def tangle(makers, links):
    """Return objects that hold one another as `links` say, in cycles too."""
    objects = [make([]) for make in makers]
    for source, target in links:
        held_by(objects[source % len(objects)]).append(objects[target % len(objects)])
    return objects


def held_by(one):
    return one if type(one) is list else one["in"] if type(one) is dict else next(iter(vars(one).values()))


def shape_of(world):
    """Number each object as it is first met, and say what each holds."""
    met = [bag.items for _, (bag,) in world.query(Bag)]
    numbers, shape = {}, []
    for one in met:
        shape.append((type(one), numbers.get(id(one))))
        if id(one) not in numbers:
            numbers[id(one)] = len(numbers)
            met += held_by(one)
            shape.append(len(held_by(one)))
    return shape


def world_of(objects):
    world = World()
    for one in objects[:2]:
        world.spawn(Bag(one))
    return world


links = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=8)
makers = st.lists(st.sampled_from([list, Bag, Label, lambda held: {"in": held}]), min_size=1, max_size=5)


@given(makers, links, st.sampled_from(COPIES))
def test_a_copy_has_the_same_shape_and_none_of_the_objects(makers, links, copy):
    world = world_of(objects := tangle(makers, links))
    twin = copy(world, CLASSES)
    assert (shape_of(twin), twin.digest(), twin.diff(world)) == (shape_of(world), world.digest(), [])
    assert not any(twin.get(1, Bag).items is one for one in objects)


@given(makers, links, links)
def test_the_digest_follows_the_shape_and_a_restore_brings_it_back(makers, links, others):
    world, other = world_of(objects := tangle(makers, links)), world_of(tangle(makers, others))
    alike = shape_of(world) == shape_of(other)
    assert (world.digest() == other.digest(), world.diff(other) == []) == (alike, alike)
    shape, checkpoint = shape_of(world), world.snapshot()
    for source, target in others:
        held_by(objects[source % len(objects)])[:1] = [objects[target % len(objects)]]
    world.restore(checkpoint)
    assert shape_of(world) == shape
    assert world.get(1, Bag).items is objects[0]


@pytest.mark.parametrize("copy", COPIES)
def test_a_chain_of_components_may_be_as_long_as_the_world_is_large(copy):
    world, last = World(), None
    for _ in range(2000):
        world.spawn(last := Bag(last))
    twin = copy(world, CLASSES)
    assert twin.get(2000, Bag).items is twin.get(1999, Bag)
    assert twin.digest() == world.digest()


def test_a_list_that_the_program_holds_too_is_restored_in_place():
    world, party = World(), ["rope"]
    world.spawn(Bag(party))
    checkpoint = world.snapshot()
    party.append("key")
    world.get(1, Bag).items = []
    world.restore(checkpoint)
    assert world.get(1, Bag).items is party
    assert party == ["rope"]


def test_a_restore_leaves_a_map_that_another_world_has():
    tiles = TileMap(4, 4)
    one, other = World(tiles), World(tiles)
    start, digest = one.snapshot(), one.digest()
    other.tiles[1, 1] = Tile.SOLID
    one.restore(start)
    assert (one.digest(), other.tiles[1, 1], other.tiles is tiles) == (digest, Tile.SOLID, True)


@pytest.mark.parametrize(
    ("make", "wrap", "change"),
    [
        (lambda: Position(0, 0), lambda part: part, lambda part: setattr(part, "x", 9)),
        (Sprite, lambda part: part, lambda part: setattr(part, "visible", False)),
        (lambda: Bag(0), lambda part: part, lambda part: setattr(part, "items", 9)),
        (list, Bag, lambda part: part.append(9)),
        (list, lambda part: Label({"deep": [part]}), lambda part: part.append(9)),
    ],
)
def test_a_restore_leaves_an_object_that_another_world_has(make, wrap, change):
    one, other, part = World(), World(), make()
    one.spawn(wrap(part))
    start, before = one.snapshot(), one.digest()
    other.spawn(wrap(part))
    change(part)
    after = other.digest()
    one.restore(start)
    assert (one.digest(), other.digest()) == (before, after)
    assert before != after


@pytest.mark.parametrize("copy", COPIES)
def test_entities_that_share_an_animation_keep_their_own_clocks(copy):
    world, animation = World(), Animation((8, 8), {"one": Clip([0, 1], 10, loop=False)}, report=True)
    for _ in range(2):
        world.spawn(animation)
        world.step(4)
    twin = copy(world)
    assert (twin.step(20), twin.digest()) == (world.step(20), world.digest())


def test_a_replay_matches_though_it_no_longer_shares_the_programs_constants(tmp_path):
    drops = ["coin"]

    def wired(world):
        world.add_system(lambda: world.tick % 10 or world.spawn(Bag(drops)))
        return world

    world = wired(scene())
    world.step(5)
    Recording(world, CONTROLS).save(tmp_path / "run.json")
    recording = Recording.load(tmp_path / "run.json")
    assert recording.replay(wired(recording.build(components=[Bag]))) is None


def test_a_plain_class_that_gains_an_attribute_never_lacks_it_in_silence():
    class Hero:
        def __init__(self):
            self.health = 3

    world = World()
    world.spawn(Hero())
    world.get(1, Hero).health = 1

    class Hero:
        def __init__(self):
            self.health, self.mana = 3, 5

    assert vars(reloaded(world, [Hero]).get(1, Hero)) == {"health": 1, "mana": 5}

    class Hero:
        def __init__(self, mana):
            self.health, self.mana = 3, mana

    with pytest.raises(SaveError, match=r"Hero.*mana"):
        reloaded(world, [Hero])


@pytest.mark.parametrize("take", [list.pop, lambda items: items[0]], ids=["handed over", "shared"])
def test_a_restore_leaves_what_another_world_has_since_put_in_a_container(take):
    town, arena, sword = World(), World(), Label(0)
    town.spawn(Bag([sword]))
    arena.spawn(Bag([]))
    checkpoint = town.snapshot()
    town.restore(checkpoint)
    arena.get(1, Bag).items.append(take(town.get(1, Bag).items))
    sword.text = 7
    town.restore(checkpoint)
    assert [world.get(1, Bag).items[0].text for world in (town, arena)] == [0, 7]


@pytest.mark.parametrize("copy", COPIES)
def test_views_of_one_array_are_refused_by_a_copy_that_would_part_them(copy):
    world, table = World(), np.zeros((3, 2))
    world.spawn(Bag(table[:, 0]), Label(table[::-1, 1]))
    assert copy(world, CLASSES).digest() == world.digest()  # they share no element
    world.spawn(Bag(table[1]))
    with pytest.raises(TypeError, match=r"entity 1: \w+\.\w+ and entity 2: Bag\.items hold views"):
        copy(world, CLASSES)
    checkpoint = world.snapshot()
    table += 1
    world.restore(checkpoint)
    assert not table.any()
