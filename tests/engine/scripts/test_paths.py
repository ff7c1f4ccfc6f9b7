import math

import pytest
from cast import hero, only, place

from ecs_platforms import (
    AABB,
    Easing,
    Kinematic,
    NodeArrived,
    NodeLeft,
    PathFinished,
    PathFollow,
    PathNode,
    Repeat,
    Velocity,
    World,
)

SQUARE = [PathNode(0, 0), PathNode(60, 0), PathNode(60, 60), PathNode(0, 60)]


def line(length=60, **first):
    return [PathNode(0, 0, **first), PathNode(length, 0)]


def test_loops_never_drift():
    world = World()
    followers = [world.spawn(PathFollow(line(length), 70)) for length in (100, 50)]
    arrivals = only(NodeArrived, world.step(36_000))
    assert [place(world, one) for one in followers] == [pytest.approx((0, 0), abs=1e-9)] * 2
    assert len(arrivals) == 420 + 840


def test_a_repeated_node_keeps_its_events_and_its_wait():
    world = World()
    point = world.spawn(
        PathFollow([PathNode(0, 0), PathNode(0, 0, delay=0.5), PathNode(60, 0, delay=9)], 60, Repeat.ONCE)
    )
    assert world.step(200) == [
        NodeLeft(point, 0, tick=1),
        NodeArrived(point, 1, tick=1),
        NodeLeft(point, 1, tick=30),
        NodeArrived(point, 2, tick=90),
        PathFinished(point, tick=90),
    ]


def test_a_loop_that_repeats_its_first_node_never_stalls():
    world = World()
    point = world.spawn(PathFollow([*SQUARE, SQUARE[0]], 60, Repeat.LOOP))
    world.step(2410)
    assert place(world, point) == (10, 0)


@pytest.mark.parametrize(
    ("repeat", "reverse", "arrivals"),
    [
        (Repeat.ONCE, False, [1, 2, 3]),
        (Repeat.ONCE, True, [2, 1, 0]),
        (Repeat.LOOP, False, [1, 2, 3, 0, 1]),
        (Repeat.LOOP, True, [3, 2, 1, 0, 3]),
        (Repeat.PING_PONG, True, [1, 2, 3, 2, 1]),
    ],
)
def test_order_of_nodes(repeat, reverse, arrivals):
    world = World()
    world.spawn(PathFollow(SQUARE, 60, repeat, reverse=reverse))
    assert [event.index for event in only(NodeArrived, world.step(300))] == arrivals


@pytest.mark.parametrize("easing", Easing)
def test_every_easing_is_continuous_and_on_time(easing):
    world = World()
    point = world.spawn(PathFollow(line(100, easing=easing), 10, Repeat.ONCE))
    last = 0
    for _ in range(600):
        events = world.step()
        assert abs(place(world, point)[0] - last) < 6
        last = place(world, point)[0]
    assert (last, len(only(PathFinished, events))) == (100, 1)


@pytest.mark.parametrize(
    ("easing", "share"),
    [
        (Easing.SINE_OUT, math.sin(math.pi / 8)),
        (Easing.CUBIC_IN_OUT, 1 / 16),
        (Easing.EXPONENTIAL, (2**2.5 - 1) / 1023),
    ],
)
def test_easings_at_a_quarter_of_the_time(easing, share):
    world = World()
    point = world.spawn(PathFollow(line(easing=easing), 60))
    world.step(15)
    assert place(world, point)[0] == pytest.approx(60 * share, abs=1e-12)


def test_stop_resume_new_speed_and_reset():
    world = World()
    lift = world.spawn(AABB(48, 8), Kinematic(), Velocity(999, 0), PathFollow(line(600), 60))
    rider = world.spawn(*hero(0, -16))
    follow = world.get(lift, PathFollow)
    for change, expected in [
        ({}, 30),
        ({"stopped": True}, 30),
        ({"speed": 120}, 30),
        ({"stopped": False}, 90),
    ]:
        for name, value in change.items():
            setattr(follow, name, value)
        world.step(30)
        assert place(world, lift)[0] == place(world, rider)[0] == expected
    follow.reset()
    world.step()
    assert (place(world, lift)[0], place(world, rider)[0]) == (2, 90)


def test_a_platform_rounds_alike_in_both_directions():
    world = World()
    left, right = (world.spawn(AABB(8, 8), Kinematic(), PathFollow(line(length), 30)) for length in (-33, 33))
    for _ in range(200):
        world.step()
        assert place(world, left)[0] == -place(world, right)[0]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: PathFollow(line(), 0), "speed must be positive, got 0"),
        (lambda: PathFollow(line(), math.nan), "speed must be finite, got nan"),
        (lambda: PathFollow(line()[:1], 60), "at least two nodes, got 1"),
        (lambda: PathFollow(line(0), 60, Repeat.LOOP), "cycle takes no time"),
        (lambda: PathFollow(line(), 1e300), "next to no time"),
        (lambda: PathNode(0, 0, delay=-1), "delay must not be negative, got -1"),
        (lambda: PathNode(math.nan, 0), "PathNode.x .* nan"),
    ],
)
def test_bad_paths_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        World().spawn(make())
