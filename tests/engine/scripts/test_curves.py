import itertools
import math

import pytest
from cast import crate, only, place

from ecs_platforms import (
    AABB,
    Kinematic,
    NodeArrived,
    PathFollow,
    PathNode,
    Repeat,
    World,
    circle_path,
    pendulum_path,
)
from ecs_platforms.testing import check_laws

NODES = [PathNode(0, 0), PathNode(100, 20), PathNode(110, 90), PathNode(-40, 60)]


def trace(path, ticks):
    world = World()
    point = world.spawn(path)
    return [place(world, point)] + [
        (check_laws(world, 1, repeatable=False), place(world, point))[1] for _ in range(ticks)
    ]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_circle_is_round_and_even(reverse):
    for tick, point in enumerate(trace(circle_path(10, 20, 50, 120, reverse=reverse, phase=0.125), 200)):
        angle = (math.tau / 8 + tick * 2 / 50) * (-1 if reverse else 1)
        assert point == pytest.approx((10 + 50 * math.cos(angle), 20 + 50 * math.sin(angle)), abs=1e-9)


def test_a_pendulum_swings_below_its_pivot():
    for tick, point in enumerate(trace(pendulum_path(0, 0, 80, 50, 2), 250)):
        angle = -math.radians(50) * math.cos(math.tau * tick / 120)
        assert point == pytest.approx((80 * math.sin(angle), 80 * math.cos(angle)), abs=1e-6)


@pytest.mark.parametrize("repeat", [Repeat.LOOP, Repeat.ONCE])
@pytest.mark.parametrize("reverse", [False, True])
def test_a_smooth_path_passes_its_nodes_at_an_even_speed_with_no_corner(repeat, reverse):
    points = trace(PathFollow(NODES, 60, repeat, smooth=True, reverse=reverse), 320)
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(points)]
    assert [math.hypot(*step) for step in steps] == pytest.approx([1] * 320, abs=0.005)
    assert max(math.dist(a, b) for a, b in itertools.pairwise(steps)) < 0.35
    assert min(math.dist((NODES[2].x, NODES[2].y), point) for point in points) <= 0.51


@pytest.mark.parametrize("repeat", list(Repeat))
def test_a_phase_is_a_head_start(repeat):
    nodes = [PathNode(0, 0, delay=0.5), PathNode(60, 0, delay=0.25, duration_scale=2)]
    cycle = {Repeat.ONCE: 90, Repeat.LOOP: 225, Repeat.PING_PONG: 225}[repeat]
    ahead, plain = (
        trace(PathFollow(nodes, 60, repeat, phase=0.4), 40),
        trace(PathFollow(nodes, 60, repeat), 130),
    )
    assert [x for x, _ in ahead] == pytest.approx([x for x, _ in plain[int(cycle * 0.4) :][:41]])


def test_a_rider_goes_round_a_wheel():
    world = World()
    world.spawn(AABB(32, 8), Kinematic(), circle_path(0, 0, 60, math.tau * 30))
    rider = world.spawn(*crate(68, -16))
    assert len(only(NodeArrived, check_laws(world, 120))) == 4
    assert place(world, rider) == (68, -16)


def test_a_leg_that_takes_for_ever_does_not_hang():
    world = World()
    point = world.spawn(PathFollow(NODES, 60))
    world.step(5)
    world.get(point, PathFollow).speed = 1e-320
    world.step(5)
    assert place(world, point) == pytest.approx((4.9, 0.98), abs=0.01)


def test_bad_curves_are_refused():
    with pytest.raises(ValueError, match=r"PathNode\.arc"):
        PathNode(0, 0, arc=360)
    with pytest.raises(ValueError, match=r"PathFollow\.phase"):
        PathFollow(NODES, 60, phase=-0.1)
    with pytest.raises(ValueError, match="angle"):
        pendulum_path(0, 0, 10, 0, 1)
