"""What only saves time must change no result: unobstructed moves, pins, sleep and the like."""

import itertools

import crowded
import esper
import pytest
from cast import crate, field, hero, only, place, platform
from hypothesis import given, settings

import ecs_platforms
from ecs_platforms import (
    AABB,
    Body,
    Contacts,
    Entered,
    Kinematic,
    Position,
    Sensor,
    Stuck,
    Tile,
    Velocity,
    World,
)
from ecs_platforms._engine.collision import broad_phase, contacts, placing, space, syncing, unobstructed
from ecs_platforms._engine.collision.push_group import PushGroup
from ecs_platforms._engine.motion import carrying, convoys, gliding, physics
from ecs_platforms.systems import PhysicsSystem
from ecs_platforms.testing import strategies
from ecs_platforms.world._schedule import CATALOG

NEVER_ALIKE = itertools.count()

# For each short cut: what to replace, so that the long way is taken.
LONG_WAYS = {
    "unobstructed moves": [
        (module, "move_unobstructed", lambda *move: False) for module in (physics, carrying, gliding)
    ],
    "plain pushes": [(PushGroup, "_move_plainly", lambda *move: -1)],
    "pins": [(PushGroup, "pin", lambda *pin: None)],
    "sleep": [
        (syncing, "_is_settled", lambda box: False),
        (syncing, "_platform_is_still", lambda box: False),
    ],
    "free rectangles": [(contacts, "find_free_rectangle", lambda grid, box: None)],
    "failed escapes": [(placing, "_hash_surroundings", lambda space, body: next(NEVER_ALIKE))],
    "stages that do not care": [
        (stage, name, ()) for stage in CATALOG.stages for name in ("concerns", "binds")
    ],
    "convoys": [(convoys.Convoys, "move", lambda self, platforms: platforms)],
    "kept contacts": [
        *((module, "changes_contacts", lambda *move: True) for module in (space, unobstructed)),
        (gliding, "_is_jammed", lambda *move: False),
    ],
    "fat bounds": [(broad_phase, "_margin", lambda ahead, slack: 1)],
}


@pytest.mark.skipif(ecs_platforms.COMPILED, reason="compiled calls cannot be replaced")
@pytest.mark.parametrize("name", LONG_WAYS)
@settings(max_examples=settings().max_examples // 2)
@given(strategies.plans())
def test_a_short_cut_ends_as_the_long_way_does(name, plan):
    def run():
        world = plan.build()
        return [(plan.poke(world), world.step(), world.digest()) for _ in range(20)]

    with pytest.MonkeyPatch.context() as patch:
        for replacement in LONG_WAYS[name]:
            patch.setattr(*replacement)
        expected = run()
    assert run() == expected


@pytest.mark.skipif(ecs_platforms.COMPILED, reason="compiled calls cannot be replaced")
@pytest.mark.parametrize(
    ("name", "make", "seed"),
    [
        *(("convoys", crowded.piles, seed) for seed in (0, 3, 7, 30)),
        *(("convoys", crowded.lanes, seed) for seed in range(12)),
        *((name, crowded.horde, 341) for name in ("kept contacts", "fat bounds")),
        ("fat bounds", crowded.piles, 2),
        ("kept contacts", crowded.balls, 2),
    ],
)
def test_a_short_cut_ends_as_the_long_way_does_in_a_crowd(name, make, seed):
    def run():
        world = make(seed)
        return [(world.step(10), world.digest()) for _ in range(7)]

    with pytest.MonkeyPatch.context() as patch:
        for replacement in LONG_WAYS[name]:
            patch.setattr(*replacement)
        expected = run()
    assert run() == expected


@pytest.mark.parametrize("top_down", [False, True])
def test_a_crate_that_a_ball_has_bounced_off_can_be_shoved_in_the_same_tick(top_down, stage):
    def box(x, speed, **options):
        return [Position(x, 0), AABB(8, 8), Body(pushable=True, **options), Velocity(speed, 0)]

    world = World(top_down=top_down, gravity=0)
    row = stage(world, box(0, 180), box(8, 120), box(16, -60, bounce=1))
    world.step()
    assert [place(world, one)[0] for one in row] == [3, 11, 19]


def test_a_jammed_row_on_a_belt_goes_on_together_once_it_is_free(stage):
    world = World()
    crates = [crate(16 * index, 0, pushable=True) for index in range(40)]
    _, gate, *row = stage(world, platform(0, 16, 2000, conveyor=60), platform(645, 0, 8, 15), *crates)
    world.step(20)
    assert [place(world, one) for one in row] == [(16 * index + 5, 0) for index in range(40)]
    world.despawn(gate)
    world.step()
    assert [place(world, one) for one in row] == [(16 * index + 6, 0) for index in range(40)]


@pytest.mark.parametrize("change", ["tile", "platform", "layer"])
def test_a_stuck_body_notices_a_way_out_that_opens_at_a_distance(change):
    world = field(cells={(column, row): Tile.SOLID for column in range(3) for row in range(7, 10)})
    world.tiles[1, 7] = Tile.EMPTY
    lid = world.spawn(*platform(16, 112, 16, 4))
    buried = world.spawn(*crate(16, 128))
    assert world.step(5) == [Stuck(buried, tick=1)]
    if change == "tile":
        world.tiles[2, 8] = Tile.EMPTY
    elif change == "platform":
        world.get(lid, Velocity).y = -600
    else:
        world.get(lid, Kinematic).layer = 0
    world.step(2)
    assert not world.get(buried, Contacts).stuck
    assert place(world, buried) == ((32, 128) if change == "tile" else (16, 112))


@pytest.mark.parametrize(
    ("kind", "name", "value", "expected"),
    [
        (Position, "x", 5, (15, 84)),
        (Velocity, "y", -120, (10, 82)),
        (Kinematic, "conveyor", 180, (13, 84)),
        (AABB, "width", 4, (10, 84)),
    ],
)
def test_a_platform_that_has_long_stood_still_is_still_read(kind, name, value, expected):
    world = World()
    ledge, rider = world.spawn(*platform(0, 100)), world.spawn(*hero(10, 84))
    world.step(10)
    setattr(world.get(ledge, kind), name, value)
    world.step()
    assert place(world, rider) == expected
    assert world.get(rider, Contacts).bottom == (kind is not AABB)


def test_a_worlds_first_sensor_sweeps_from_the_tick_in_which_a_system_makes_it():
    world = World(gravity=0)
    bullet = world.spawn(*hero(0, 0, Velocity(6000, 0)))
    made = []

    class Trapper(esper.Processor):
        def process(self, dt):
            if world.tick == 3:
                made.extend(world.spawn(Position(x, 0), AABB(4, 4), Sensor()) for x in (150, 350))

    world.add_system(Trapper(), before=PhysicsSystem)
    assert only(Entered, world.step(4)) == [Entered(made[1], bullet, tick=4)]
