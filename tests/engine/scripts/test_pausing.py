import dataclasses
from dataclasses import dataclass

import esper
import pytest
import scenes
from cast import crate, field, hero, only, place, platform
from copies import reloaded
from hypothesis import given
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Action,
    Animation,
    Body,
    Character,
    Clip,
    Controls,
    Entered,
    Flock,
    PathFollow,
    PathNode,
    Position,
    Pressed,
    Rigid,
    Script,
    Sensor,
    Signal,
    TileMap,
    Timer,
    TimerFinished,
    Unpausable,
    Velocity,
    Walk,
    World,
    systems,
)
from ecs_platforms.testing import check_laws, strategies
from ecs_platforms.world._world import internals


@dataclass
class Glow:
    level: float = 0.0


def but_for_the_pause(world):
    """Return how a world differs from another, apart from the ticks that it has counted."""
    return lambda other: [
        one for one in world.diff(other) if one.field not in ("tick", "paused_ticks", "_pushed")
    ]


def without_ticks(events):
    return [dataclasses.replace(event, tick=0) for event in events]


@given(strategies.plans() | strategies.plans(top_down=True), st.integers(1, 20), st.integers(1, 3))
def test_a_pause_changes_nothing_that_follows(plan, start, length):
    plan._scripts = [(*script[:-1], False) for script in plan._scripts]
    plan._pokes = [poke for poke in plan._pokes[:1] if poke[0] != "pause"]  # one does not go by the tick
    plan._systems = ()  # these do
    plain, paused = (plan.add_systems(plan.build()) for _ in range(2))
    for tick in range(start + 12):
        if tick == start:
            paused.paused = True
            assert check_laws(paused, length) == []
            paused.paused = False
        plan.poke(plain)
        plan.poke(paused)
        assert without_ticks(paused.step()) == without_ticks(plain.step())
    assert (paused.tick, but_for_the_pause(paused)(plain)) == (plain.tick + length, [])


@pytest.mark.parametrize("top_down", [False, True])
def test_boids_items_and_walkers_wait_too(top_down):
    plain, paused = (scenes.mixed(5, bodies=8, top_down=top_down) for _ in range(2))
    for world in (plain, paused):
        world.spawn(Position(100, 40), AABB(12, 12), Rigid(angle=20), Velocity(30, 0))
        world.step(20)
    paused.pause(0.5)
    paused.step(30)
    assert without_ticks(paused.step(60)) == without_ticks(plain.step(60))
    assert but_for_the_pause(paused)(plain) == []


def test_presses_are_reported_and_only_marked_systems_run():
    world, calls = World(), []
    player = world.spawn(Controls())

    class Marked(esper.Processor):
        pausable = False

        def process(self, dt):
            calls.append("class")

    world.add_system(lambda: calls.append("plain"), before=systems.PhysicsSystem)
    world.add_system(lambda: calls.append("option"), pausable=False)
    world.add_system(Marked())
    world.paused = True
    world.get(player, Controls).held = ("use",)
    assert world.step() == [Pressed(player, "use", tick=1)]
    with world:
        esper.process(1 / 60)
    assert (calls, world.tick) == (["option", "class"] * 2, 2)


def test_a_pause_that_a_system_asks_for_begins_with_the_next_tick():
    world = World()
    ball = world.spawn(Position(0, 0), Velocity(60, 0))
    world.add_system(lambda: world.tick == 2 and world.pause(0.05), before=systems.ControlSystem)
    assert [(world.step(), place(world, ball)[0])[1] for _ in range(8)] == [1, 2, 3, 3, 3, 3, 4, 5]


def test_a_moments_pause_never_cuts_a_longer_one_short():
    world = World()
    world.pause(1)
    world.pause(0.1)
    world.step(59)
    assert world.paused
    world.step()
    assert not world.paused
    world.paused = True
    world.pause(0.1)
    world.step(60)
    assert world.paused


def test_a_script_pauses_the_world_and_lets_it_go_on():
    world = World()
    world.spawn(Timer(1))
    world.spawn(Script([Action.pause(before=0.5), Action.unpause(before=2)]), Unpausable())
    assert world.step(200) == [TimerFinished(1, tick=180)]


def test_a_pause_is_state():
    world = World()
    world.spawn(Timer(1))
    running = world.snapshot()
    world.pause(0.5)
    assert [str(one) for one in world.diff(running)] == ["World.paused is 30, against False"]
    world.step(10)
    twin = reloaded(world)
    assert twin.paused
    assert twin.step(80) == world.step(80) == [TimerFinished(1, tick=90)]
    world.paused = True
    world.restore(running)
    assert not world.paused


MOVERS = {
    "drifter": lambda: [Position(40, 40), Velocity(60, 0)],
    "follower": lambda: [PathFollow([PathNode(40, 40), PathNode(400, 40)], 60)],
    "platform": lambda: platform(40, 40, 8, 8, 60),
    "body": lambda: crate(40, 40, Velocity(60, 0)),
    "character": lambda: [Position(40, 40), AABB(8, 8), Character(), Controls(x=1)],
    "walker": lambda: [Position(40, 40), Walk((20, 2), 60)],
    "one of a crowd": lambda: [Position(36, 36), AABB(8, 8), Body(), Walk((20, 2), 60, avoid=True)],
    "tween": lambda: [Position(40, 40), Script([Action.tween(Position, 2, x=160)])],
}


@pytest.mark.parametrize("mover", MOVERS)
def test_what_is_marked_moves_as_if_there_were_no_pause(mover):
    plain, paused, waiting = (World(TileMap(30, 6), top_down=True) for _ in range(3))
    for world in (plain, paused, waiting):
        world.spawn(*MOVERS[mover](), *[Unpausable()] * (world is paused))
        world.step(10)
    start = place(waiting, 1)
    paused.paused = waiting.paused = True
    for world in (plain, paused, waiting):
        check_laws(world, 30)
    assert place(waiting, 1) == start != place(plain, 1) == place(paused, 1)
    twin = reloaded(paused)
    for world in (plain, paused, twin):
        world.paused = False
        world.step(30)
        internals(world).simulation.validate()
    rejoining = 16 if mover == "one of a crowd" else 0  # it first gets back onto a cell
    assert place(paused, 1) == pytest.approx(place(plain, 1), abs=rejoining)
    assert twin.digest() == paused.digest()


def test_a_marked_body_meets_what_waits_and_is_sensed():
    world = field()
    waiting = world.spawn(*crate(100, -60))
    sensor = world.spawn(Position(60, 144), AABB(8, 16), Sensor())
    runner = world.spawn(*hero(20, 144, Character(), Controls(x=1), Unpausable()))
    world.paused = True
    assert [(one.entity, one.other) for one in only(Entered, check_laws(world, 40))] == [(sensor, runner)]
    assert place(world, waiting) == (100, -60)


def test_marked_timers_clips_and_scripts_go_on_and_the_mark_may_come_and_go():
    world = World()
    parts = Timer(1), Animation((8, 8), {"a": Clip(range(100), 60)}), Glow()
    entity = world.spawn(*parts, Script([Action.tween(Glow, 1, level=60)], [Action.signal("up", before=1)]))
    timer, animation, glow = parts
    for paused, marked, ticks in [(0, 0, 10), (1, 0, 10), (1, 1, 20), (1, 0, 20), (0, 1, 30), (0, 0, 40)]:
        world.paused = paused
        if marked != world.has(entity, Unpausable):
            world.add(entity, Unpausable()) if marked else world.remove(entity, Unpausable)
        world.step(10)
        assert (timer.time * 60, animation.frame, glow.level) == pytest.approx((ticks,) * 3)
    assert only(Signal, world.step(30)) == [Signal(entity, "up", tick=80)]


def test_what_cannot_go_on_alone_is_refused():
    for component in (Flock(32, 80), Rigid()):
        with pytest.raises(
            ValueError, match=f"Unpausable cannot go together with {type(component).__name__}"
        ):
            World().spawn(Position(0, 0), AABB(4, 4), component, Unpausable())


@pytest.mark.parametrize("top_down", [False, True])
def test_a_locked_character_stops_and_a_press_in_the_lock_is_no_jump(top_down):
    world = field(top_down=top_down)
    player = world.spawn(*hero(20, 144, Character(), Controls(x=1)))
    character = world.get(player, Character)
    world.step(20)
    character.locked = True
    world.step(10)
    stopped = place(world, player)
    world.add(player, Controls(x=-1, jump=True, held=["talk"]))
    assert only(Pressed, world.step(20)) == [Pressed(player, "talk", tick=31)]
    assert (place(world, player), character.state, character.facing) == (stopped, "idle", 1)
    character.locked = False
    world.step(5)
    assert (place(world, player)[0] < stopped[0], place(world, player)[1]) == (True, stopped[1])


def test_a_locked_character_still_follows_a_walk():
    world = World(TileMap.from_text("........\n########"))
    player = world.spawn(Position(2, 0), AABB(12, 16), Character(locked=True), Walk((6, 0), 1))
    world.step(200)
    assert world.tiles.cell_at(*world.center(player)) == (6, 0)


def test_a_chain_that_starts_in_a_pause_hears_what_happens_in_it():
    world = World()
    world.paused = True
    entity = world.spawn(Script([Action.wait_for("go"), Action.despawn()]))
    check_laws(world, 2)
    for one in (reloaded(world), world):
        one.emit(Signal(entity, "go"))
        check_laws(one, 2)
        assert one.exists(entity)
        one.paused = False
        one.step()
        assert not one.exists(entity)


@pytest.mark.parametrize("is_brief", [True, False])
def test_a_jump_that_is_tapped_in_a_hit_stop_happens_after_it(is_brief):
    world = field()
    player = world.spawn(Position(40, 100), AABB(8, 8), Character())
    world.step(60)
    world.pause(0.25) if is_brief else setattr(world, "paused", True)
    for jump in (True, False, False):
        world.add(player, Controls(jump=jump))
        world.step(5)
    world.paused = False
    world.step()
    assert (world.get(player, Character).state == "jump") == is_brief
