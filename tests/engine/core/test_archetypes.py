"""What is remembered for each list of classes must never show."""

import random

import esper
import pytest
import scenes
from cast import crate
from effort import counts_lines, lines_run_by

from ecs_platforms import Body, Contacts, Mount, Position, Sprite, Velocity, World
from ecs_platforms._engine.core.archetypes import MAX_ARCHETYPES, MAX_SELECTIONS

TAGS = [type(f"Tag{number}", (), {}) for number in range(12)]


def test_queries_follow_tags_that_come_and_go_in_any_order_by_either_kind_of_call():
    chance, world = random.Random(0), World(top_down=True)
    held = {world.spawn(*crate(32 * index, 0)): {} for index in range(8)}
    for turn in range(3 * MAX_ARCHETYPES):
        entity, kind = chance.choice(list(held)), chance.choice([*TAGS, Sprite])
        add, remove = (
            (esper.add_component, esper.remove_component) if turn % 7 == 0 else (world.add, world.remove)
        )
        with world:
            if kind in held[entity] and chance.random() < 0.6:
                assert remove(entity, kind) is held[entity].pop(kind)
            else:
                held[entity][kind] = kind()
                add(entity, held[entity][kind])
            wanted, unwanted = chance.sample(TAGS[:5], 2)
            having = [(one, tags[wanted]) for one, tags in held.items() if wanted in tags]
            assert esper.get_component(wanted) == having
        expected = [(one, (tag,)) for one, tag in having if unwanted not in held[one]]
        assert world.query(wanted, without=unwanted) == expected
        if turn % 200 == 0:
            assert world.overlapping(0, 0, 999, 16, having=wanted) == [one for one, _ in having]
            assert world.arrays(Position, without=wanted)[0].tolist() == sorted(held.keys() - dict(having))
            world.restore(world.snapshot())
            world._parts.simulation.validate()
    assert len(world._parts.space.changes.archetypes._known) <= MAX_ARCHETYPES + 2


def test_a_query_is_right_after_more_others_than_are_kept():
    world = World()
    first = world.spawn(TAGS[0]())
    assert len(world.query(TAGS[0])) == 1
    for _ in range(MAX_SELECTIONS):
        world.query(type("Other", (), {}))
    second = world.spawn(TAGS[0]())
    world.despawn(first)
    assert [entity for entity, _ in world.query(TAGS[0])] == [second]


def test_a_snapshot_sees_a_tag_come_and_go():
    world = World()
    entity = world.spawn(*crate(0, 0))
    before, digest = world.snapshot(), world.digest()
    world.add(entity, TAGS[0]())
    tagged = world.snapshot()
    assert world.digest() != digest
    world.remove(entity, TAGS[0])
    assert world.digest() == digest
    for snapshot, has in (tagged, True), (before, False):
        world.restore(snapshot)
        assert world.has(entity, TAGS[0]) == bool(world.query(TAGS[0])) == has


def test_a_users_tag_leaves_a_body_asleep():
    world = World(top_down=True)
    entity = world.spawn(*crate(0, 0))
    world.step(5)
    world.add(entity, TAGS[0]())
    world._parts.simulation.catch_up()
    assert not world._parts.space.box_of(entity).awake


@counts_lines
def test_users_own_entities_cost_no_more_in_a_world_that_uses_many_features():
    def work(world):
        world.despawn(world.spawn(TAGS[0]()))
        return lines_run_by(lambda: world.despawn(world.spawn(TAGS[0]())))

    assert work(scenes.mixed()) < 2 * work(World())


@pytest.mark.parametrize("kind", [Velocity, Contacts, Mount])
def test_what_a_body_brings_along_is_as_if_made_by_hand(kind):
    world = World()
    assert world.get(world.spawn(*crate(0, 0)[:2], Body()), kind) == kind()
