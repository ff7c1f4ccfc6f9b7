import enum

import esper
import pytest

from ecs_platforms import AABB, Character, Controls, Position, Pressed, Released, World
from ecs_platforms.systems import ControlSystem


def said(events):
    return [(type(one), one.entity, one.action) for one in events]


@pytest.mark.parametrize("kind", [tuple, list, set, frozenset])
@pytest.mark.parametrize("others", [lambda: [Controls()], lambda: [Position(0, 0), AABB(8, 8), Character()]])
def test_changes_are_reported_once_and_in_order(kind, others):
    world = World()
    hero = world.spawn(*others())
    world.get(hero, Controls).held = kind(["use", "attack", "use"])
    assert world.step(3) == [Pressed(hero, "attack", tick=1), Pressed(hero, "use", tick=1)]
    world.get(hero, Controls).held = kind(["attack", "aim"])
    assert world.step(3) == [Released(hero, "use", tick=4), Pressed(hero, "aim", tick=4)]


def test_a_set_may_be_changed_in_place():
    world = World()
    hero = world.spawn(Controls())
    held = world.get(hero, Controls).held = set()
    world.step()
    held.add("attack")
    assert said(world.step(2)) == [(Pressed, hero, "attack")]


@pytest.mark.parametrize("plain_esper", [False, True])
def test_replacing_the_component_is_the_same_as_writing_it(plain_esper):
    world, events = World(), []
    hero, attack = world.spawn(Controls()), Controls(held=["attack"])
    for controls in (attack, Controls(held=["attack"]), Controls(), attack, attack):
        with world:
            (esper.add_component if plain_esper else world.add)(hero, controls)
        events += world.step()
    assert [(type(one), one.tick) for one in events] == [(Pressed, 1), (Released, 3), (Pressed, 4)]


def test_entities_that_share_their_controls_all_report():
    world, controls = World(), Controls(held=["fire"])
    one, two, late = world.spawn(controls), world.spawn(controls), world.spawn(Controls())
    assert said(world.step(2)) == [(Pressed, one, "fire"), (Pressed, two, "fire")]
    world.add(late, controls)
    assert world.step() == []


def test_a_system_can_press_in_the_same_tick():
    world = World()
    hero = world.spawn(Controls())
    world.add_system(lambda: setattr(world.get(hero, Controls), "held", ["a"]), before=ControlSystem)
    assert world.step(2) == [Pressed(hero, "a", tick=1)]


@pytest.mark.parametrize("reported", [False, True])
def test_a_restore_and_a_save_remember_what_was_reported(reported, tmp_path):
    world = World()
    hero = world.spawn(Controls(held=["attack"]))
    world.step(int(reported))
    snapshot, digest = world.snapshot(), world.digest()
    world.save(tmp_path / "a.json")
    world.step()
    world.add(hero, Controls(held=["other"]))
    world.step()
    world.restore(snapshot)
    for copy in (world, World.load(tmp_path / "a.json")):
        assert copy.digest() == digest
        assert said(copy.step()) == ([] if reported else [(Pressed, hero, "attack")])


def test_released_actions_leave_no_trace_in_the_digest():
    used, plain = World(), World()
    used.spawn(Controls(1, held=["attack"]))
    plain.spawn(Controls(1))
    used.step()
    used.get(1, Controls).held = ()
    used.step()
    plain.step(2)
    assert used.digest() == plain.digest()


def test_the_order_and_the_class_of_names_do_not_matter():
    Move = enum.StrEnum("Move", ["DASH"])
    assert Controls(held={Move.DASH, "aim"}) == Controls(held=("dash", "aim", "dash"))
    assert [type(one) for one in Controls(held=[Move.DASH]).held] == [str]


@pytest.mark.parametrize("bad", ["attack", None, 3, [3], {"attack": False}])
def test_bad_actions_are_refused_before_anything_moves(bad):
    with pytest.raises(TypeError, match=r"Controls\.held must"):
        Controls(held=bad)
    world = World()
    world.get(world.spawn(Controls()), Controls).held = bad
    with pytest.raises(TypeError, match=r"entity 1: Controls\.held must"):
        world.step()
    assert world.tick == 0
