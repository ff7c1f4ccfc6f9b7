"""A world is whole wherever it is stopped: in a handler, by an error, or by Ctrl-C."""

import gc
import itertools
import random
import signal
import sys

import esper
import pytest
import scenes
import soak
from copies import COPIES, reloaded
from interrupts import PACKAGE, ctrl_c_at
from own_game import Ping

import ecs_platforms
from ecs_platforms import (
    AABB,
    Kinematic,
    Landed,
    PathFollow,
    PathNode,
    Position,
    Rigid,
    TileMap,
    Timer,
    TimerFinished,
    Velocity,
    Walk,
    World,
    systems,
)
from ecs_platforms.world._world import internals

needs_an_alarm = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="an alarm stands in for Ctrl-C")


def wired(world):
    world.add_system(lambda: world.tick % 3 or soak.meddle(world, random.Random(world.tick), False))
    world.add_system(scenes.stir, before=systems.PhysicsSystem)
    world.on(Landed, lambda event: world.spawn(Position(5, 5), Timer(0.1)))
    world.on(TimerFinished, lambda event: world.remove(event.entity, Timer))
    return world


def check_whole(world, wire=wired):
    assert esper.current_world == "default"
    twin = wire(reloaded(world, [soak.Row]))
    internals(world).simulation.validate()
    for _ in range(3):
        assert twin.step() == world.step()
        assert twin.diff(world) == []


@pytest.mark.parametrize("seed", range(6))
def test_ctrl_c_at_any_line_leaves_a_world_that_keeps_pace_with_its_save(seed):
    world, rng = wired(scenes.mixed(seed, bodies=4, top_down=seed % 3 == 2)), random.Random(seed)
    for _ in range(8):
        with (
            pytest.raises(KeyboardInterrupt),
            ctrl_c_at(rng.randrange(400 if ecs_platforms.COMPILED else 12_000)),
        ):
            world.step(1000)
        check_whole(world)


def fast_lift():
    world = World()
    world.spawn(AABB(8, 8), Kinematic(), PathFollow([PathNode(0, 0), PathNode(2, 0), PathNode(30, 0)], 600))
    return world


def rerouted_walker():
    world = World(TileMap.from_text("." * 12), top_down=True)
    walker = world.spawn(Position(0, 0), Walk((11, 0), speed=300))
    world.step(20)
    world.get(walker, Walk).goal = 5, 0
    return world


@pytest.mark.skipif(ecs_platforms.COMPILED, reason="Ctrl-C cannot land in compiled code")
@pytest.mark.parametrize(("build", "file"), [(fast_lift, "journey.py"), (rerouted_walker, "routing.py")])
def test_ctrl_c_between_fields_that_change_together(build, file):
    for line in itertools.count():
        world = build()
        try:
            with ctrl_c_at(line, file):
                world.step()
            break
        except KeyboardInterrupt:
            check_whole(world, lambda world: world)
    assert line > 20


@pytest.fixture
def ctrl_c_after():
    def interrupt(*_):
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


@needs_an_alarm
@pytest.mark.parametrize("wire", [wired, lambda world: world], ids=["with users' code", "alone"])
def test_a_real_signal_does_too(wire, ctrl_c_after):
    world = wire(scenes.mixed(bodies=4))
    for trial in range(20):
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            ctrl_c_after(0.001 + trial / 7000)
            world.step(10**6)
        check_whole(world, wire)


@needs_an_alarm
def test_ctrl_c_is_not_swallowed_among_rigid_items(ctrl_c_after):
    world = World(TileMap.from_text("#" + "." * 38 + "#\n" + "#" * 40))
    for index in range(20):
        world.spawn(Position(20 + 28 * index, 8), AABB(8, 8), Rigid(friction=0, bounce=1), Velocity(40, 0))
    for trial in range(20):
        world.step(2)
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            ctrl_c_after(0.003 + trial / 3000)
            world.step(20_000)


@pytest.mark.parametrize("place", systems.TICK)
def test_an_error_between_any_two_systems_does_too(place):
    def fail():
        world.remove_system(fail)
        raise LookupError("a fault in the game")

    world = wired(scenes.mixed(bodies=4))
    world.step(20)
    world.add_system(fail, after=place)
    with pytest.raises(LookupError):
        world.step()
    check_whole(world)


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_made_in_a_handler_delivers_the_rest_of_the_tick_once(copy):
    def hearing(world, heard):
        def first(event):
            heard.append(("first", event.note))

        def checkpoint(event):
            if event.note == "b":
                twins.append(copy(world, [Ping]))

        def last(event):
            heard.append(("last", event.note))

        for handler in (first, checkpoint, last):
            world.on(Ping, handler)
        return world

    twins, heard, heard_later = [], [], []
    world = hearing(World(), heard)
    for note in "abc":
        world.emit(Ping(0, note))
    world.step(2)
    twin = hearing(twins.pop(), heard_later)
    twin.step()
    assert heard_later == heard[3:] == [("last", "b"), ("first", "c"), ("last", "c")]
    assert (twins, twin.digest()) == ([], world.digest())


def test_a_lambda_that_has_had_an_event_does_not_get_it_again():
    world, heard, kept = World(), [], []

    def hearing(note):
        return lambda event: (heard.append(note), note == "paid" and kept.append(world.snapshot()))

    world.on(Ping, hearing("paid"))
    world.on(Ping, hint := hearing("hint"))
    world.emit(Ping(0, ""))
    world.step()
    world.off(Ping, hint)
    world.restore(kept[0])
    world.step()
    assert heard == ["paid", "hint"]


@pytest.mark.parametrize("with_sound", [False, True])
def test_a_save_tells_one_lambda_from_another(with_sound):
    def game(world, sound):
        world.on(Ping, lambda event: saves.append(reloaded(world, [Ping])))
        world.on(Ping, lambda event: world.spawn(Position(0, 0)))
        if sound:
            world.on(Ping, lambda event: event.note)
        return world

    saves = []
    world = game(World(), not with_sound)
    world.emit(Ping(0, ""))
    world.step()
    loaded = game(saves.pop(), with_sound)
    loaded.step()
    assert (len(loaded.query(Position)), saves) == (1, [])


def test_no_code_runs_as_a_world_is_freed():
    """Python would swallow a Ctrl-C that landed there."""
    gc.collect()
    world, calls = scenes.mixed(bodies=2), []
    World().restore(world.snapshot())
    before = sys.getprofile()
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_filename))
    try:
        del world
        gc.collect()
    finally:
        sys.setprofile(before)
    assert [name for name in calls if name.startswith(PACKAGE) or "weakref" in name] == []


def test_a_ctrl_c_in_a_finalizer_ends_its_own_step_even_if_that_fails_too():
    class Interrupted:
        def __del__(self):
            raise KeyboardInterrupt

    def failing():
        Interrupted()
        raise LookupError

    world = World()
    world.add_system(failing)
    with pytest.raises(KeyboardInterrupt) as caught:
        world.step()
    assert isinstance(caught.value.__context__, LookupError)
    world.remove_system(failing)
    world.step(5)
    assert world.tick == 6
