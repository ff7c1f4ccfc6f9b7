import esper
import pytest
from cast import crate, field, hero, only, place, platform
from effort import counts_lines, lines_run_by

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Character,
    Controls,
    Entered,
    Hazard,
    HazardTouched,
    Kinematic,
    Position,
    Respawn,
    Rigid,
    Sensor,
    Velocity,
    World,
)
from ecs_platforms.testing import check_laws


def test_a_chain_keeps_its_offsets_whatever_the_order_of_ids():
    world = field()
    tip, middle = world.spawn(Position(0, 0)), world.spawn(Position(0, 0))
    root = world.spawn(*crate(0, 100, Velocity(133, 0)))
    world.add(tip, Attach(middle, 1, 2))
    world.add(middle, Attach(root, 10, -5))
    assert place(world, tip) == (11, 97)
    for _ in range(30):
        check_laws(world, 1)
        x, y = place(world, root)
        assert place(world, tip) == (x + 11, y - 3)


@pytest.mark.parametrize("mover", ["system", "item", "respawn"])
def test_it_is_in_place_at_the_end_of_each_tick(mover):
    world = field()
    parts = {"system": [Position(0, 0)], "item": [Position(0, 0), AABB(8, 8), Rigid()]}
    root = world.spawn(*parts.get(mover, crate(-50, 150, Respawn(-50, 150))))
    child = world.spawn(Attach(root, 3, 4))
    if mover == "system":
        world.add_system(lambda: setattr(world.get(root, Position), "x", world.tick * 1.5))
    for _ in range(40):
        world.step()
        x, y = place(world, root)
        assert place(world, child) == (x + 3, y + 4)


def test_a_sword_changes_sides_without_cutting_its_owner_or_what_is_between():
    world = field()
    knight = world.spawn(*hero(100, 144, Character(time_to_run=9)))
    sword = world.spawn(Attach(knight, 30, 4, mirror=True), AABB(10, 4), Sensor(), Hazard())
    tip = world.spawn(Attach(sword, 10, 0, mirror=True), AABB(2, 2))
    world.spawn(*crate(113, 144))
    foe = world.spawn(*crate(60, 144))
    assert check_laws(world, 2) == []
    world.get(knight, Controls).x = -1
    assert check_laws(world, 1) == [Entered(sword, foe, tick=3), HazardTouched(foe, tick=3, by=sword)]
    assert (place(world, sword), place(world, tip)) == ((72, 148), (70, 148))


@pytest.mark.parametrize("how", ["teleport", "write", "move"])
def test_only_a_parents_moves_are_swept(how):
    world = World(gravity=0)
    root = world.spawn(*crate(0, 0))
    world.spawn(Attach(root, 0, 30), AABB(8, 8), Sensor())
    world.spawn(*crate(50, 30))
    world.step()
    if how == "teleport":
        world.teleport(root, 100, 0)
    elif how == "write":
        world.get(root, Position).x = 100
    else:
        world.get(root, Velocity).x = 6000
    assert len(only(Entered, world.step())) == (how == "move")


@pytest.mark.parametrize("parent", ["platform", "body"])
def test_an_attached_platform_carries_its_riders(parent):
    world = World()
    root = world.spawn(
        *(
            platform(0, 0, 8, 8, 90, -30)
            if parent == "platform"
            else crate(0, 0, Velocity(90, -30), gravity_scale=0)
        )
    )
    world.spawn(Attach(root, 40, 0), AABB(32, 4), Kinematic())
    rider = world.spawn(*hero(44, -16))
    assert check_laws(world, 20) == []
    assert place(world, rider) == (74, -26)


@pytest.mark.parametrize("how", ["despawn", "esper", "deferred"])
def test_it_goes_with_its_parent_and_comes_back_with_a_restore(how):
    world = World()
    chain = [world.spawn(Position(0, 0), Velocity(60, 0))]
    for _ in range(1200):
        chain.append(world.spawn(Attach(chain[-1], 1)))
    snapshot = world.snapshot()
    if how == "despawn":
        world.despawn(chain[1])
    else:
        with world:
            esper.delete_entity(chain[1], immediate=how == "esper")
    world.step()
    assert [entity for entity, _ in world.query(Position)] == chain[:1]
    world.restore(snapshot)
    world.step()
    assert place(world, chain[-1]) == (1201, 0)


def test_a_new_parent_is_the_one_that_counts(tmp_path):
    world = World()
    old, new = world.spawn(Position(0, 0)), world.spawn(Position(9, 9))
    child = world.spawn(Attach(old))
    world.get(child, Attach).parent = new
    world.despawn(old)
    world.save(tmp_path / "save.json")
    for one in world, World.load(tmp_path / "save.json"):
        one.step()
        assert place(one, child) == (9, 9)


def test_cycles_and_other_mistakes_are_errors():
    world = World()
    first = world.spawn(Position(0, 0))
    second = world.spawn(Attach(first))
    third = world.spawn(Attach(second))
    with pytest.raises(ValueError, match=r"entity 1: Attach\.parent makes a cycle: 1 -> 3 -> 2 -> 1"):
        world.add(first, Attach(third))
    with pytest.raises(ValueError, match="99, which does not exist"):
        world.spawn(Attach(99))
    with pytest.raises(ValueError, match="Attach cannot go together with Body"):
        world.spawn(Attach(first), AABB(1, 1), Body())
    for parent, message in (third, "cycle"), (99, "does not exist"), (None, "Attach.parent"):
        world.get(second, Attach).parent = parent
        with pytest.raises((ValueError, TypeError), match=message):
            world.step()
    world.get(second, Attach).parent = first
    assert world.step() == []


@counts_lines
@pytest.mark.parametrize("call", ["move", "despawn", "add"])
def test_a_call_about_one_parent_does_not_look_at_every_attachment(call):
    def work(count):
        world = World(top_down=True)

        def build():
            for index in range(count):
                parent = world.spawn(Position(24 * index, 0), AABB(8, 8), Body())
                world.spawn(Attach(parent, 0, 0), AABB(4, 4), Sensor())
                if call == "despawn":
                    world.despawn(world.spawn(Position(0, 0)))
                    continue
                if call == "add":
                    world.add(parent, Body())
                world.move(parent, 1, 0)

        return lines_run_by(build)

    assert work(300) < 12 * work(30)


def test_a_parent_without_a_velocity_keeps_its_position_too():
    world = World()
    parent = world.spawn(Position(0, 0), AABB(4, 4))
    world.spawn(Attach(parent))
    with pytest.raises(ValueError, match="others are attached to it"):
        world.remove(parent, Position)
