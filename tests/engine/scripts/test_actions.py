import pytest
from cast import hero, only, place

from ecs_platforms import (
    AABB,
    Action,
    Kinematic,
    NodeArrived,
    PathFollow,
    PathNode,
    Repeat,
    Signal,
    Timer,
    TimerFinished,
    World,
)

FLOORS = [PathNode(0, -60 * floor, delay=1) for floor in range(4)]


def test_chains_keep_their_own_time_and_hold_nothing_up():
    world = World()
    bells = [Action.signal("ding", before=0.1, after=1), Action.signal("dong", before=0.5)]
    nodes = [
        PathNode(0, 0, on_leave=[Action.signal("off")]),
        PathNode(100, 0, on_arrive=[bells, [Action.signal("here")]]),
    ]
    lift = world.spawn(PathFollow(nodes, 70))
    events = world.step(190)
    # It arrives at 85.71 ticks, and is back at 171.43.
    expected = [("off", 1), ("here", 86), ("ding", 92), ("off", 172), ("dong", 182)]
    assert only(Signal, events) == [Signal(lift, name, tick=tick) for name, tick in expected]
    assert [event.tick for event in only(NodeArrived, events)] == [86, 172]


def test_actions_command_other_followers_whatever_their_ids(stage):
    world = World()
    door, switch = stage(world, [PathFollow([PathNode(0, 0), PathNode(600, 0)], 60, stopped=True)], [])
    chain = [
        Action.start(door, after=0.5),
        Action.stop(door, after=0.5),
        Action.reset(door),
        Action.start(999),
    ]
    world.add(switch, PathFollow([PathNode(0, 0), PathNode(10, 0, on_arrive=chain)], 60, Repeat.ONCE))
    for ticks, x in [(10, 0), (30, 30), (30, 30), (1, 0)]:
        world.step(ticks)
        assert place(world, door) == (x, 0)


@pytest.mark.parametrize("repeat", [Repeat.ONCE, Repeat.PING_PONG])
def test_a_lift_goes_to_the_floor_that_it_is_sent_to(repeat):
    world = World()
    follow = PathFollow(FLOORS, 60, repeat, stopped=True)
    lift = world.spawn(AABB(32, 8), Kinematic(), follow)
    for floor, passed in [(3, [1, 2, 3]), (1, [2, 1]), (1, []), (2, [2])]:
        follow.go_to(floor)
        assert [event.index for event in only(NodeArrived, world.step(400))] == passed
        assert place(world, lift) == (0, -60 * floor)
    with pytest.raises(ValueError, match="below 4"):
        follow.go_to(4)


def test_a_platform_starts_when_it_is_ridden():
    world = World()
    lift = world.spawn(
        AABB(32, 8), Kinematic(), PathFollow([PathNode(0, 0), PathNode(99, 0)], 60, start_when_ridden=True)
    )
    world.step(60)
    assert place(world, lift) == (0, 0)
    rider = world.spawn(*hero(0, -16))
    world.step(30)
    assert (place(world, lift), place(world, rider)) == ((30, 0), (30, -16))


@pytest.mark.parametrize(("down", "time", "ratio"), [(False, 0.5, 0.25), (True, 1.5, 0.75)])
def test_timers(down, time, ratio):
    world = World()
    timer = Timer(2, down=down)
    entity = world.spawn(timer)
    world.step(30)
    timer.running = False
    world.step(10)
    assert (timer.time, timer.ratio) == (time, ratio)
    timer.running = True
    assert world.step(200) == [TimerFinished(entity, tick=130)]
    assert (timer.running, timer.ratio) == (False, 1 - down)
    timer.reset()
    assert len(world.step(120)) == 1


def test_bad_actions_are_refused():
    with pytest.raises(ValueError, match="before must not be negative"):
        Action.signal("early", before=-1)
    with pytest.raises(TypeError, match="on_arrive must be a list of Action"):
        PathNode(0, 0, on_arrive=[print])
