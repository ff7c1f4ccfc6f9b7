"""Rules that steer a whole flock in one call."""

from dataclasses import dataclass

import numpy as np
import pytest
from copies import COPIES

from ecs_platforms import Flock, Position, Velocity, World, spawn_boids, steering


@dataclass
class Gather(steering.Rule):
    def steer(self, boid, neighbors):
        pulls = [(one.x - boid.x + one.vx, one.y - boid.y + one.vy) for one in neighbors]
        return np.sum([(0, 0), *pulls], axis=0) / 200


@dataclass
class GatherAll(steering.ArrayRule):
    def steer_all(self, flock):
        pairs = flock.pairs
        assert (pairs.counts == flock.counts).all()
        assert np.allclose(pairs.total(pairs.offsets), flock.mean_offsets * flock.counts[:, None])
        headings = flock.velocities / np.linalg.norm(flock.velocities, axis=1, keepdims=True)
        sums = flock.mean_headings * flock.counts[:, None]
        assert np.allclose(pairs.total(headings[pairs.second]), sums, atol=1e-4)
        return pairs.total(pairs.offsets + flock.velocities[pairs.second]) / 200


def flying(rule, **settings):
    world = World(seed=3)
    flock = world.spawn(Flock(20, 60, rules=[steering.Separation(), rule], **settings))
    spawn_boids(world, flock, 40, area=(0, 0, 130, 110))
    return world


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"wrap": (130, 110)},
        {"wrap": (45, 30)},
        {"field_of_view": 200},
        {"partitions": 3},
        {"max_crowd": 1},
    ],
    ids=str,
)
def test_it_steers_as_the_same_rule_does_boid_by_boid(settings):
    whole, single = flying(GatherAll(0.7), **settings), flying(Gather(0.7), **settings)
    for world in (whole, single):
        world.step(4)
    np.testing.assert_allclose(whole.arrays(Velocity)[1], single.arrays(Velocity)[1], atol=1e-3)


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_keeps_pace(copy):
    world = flying(GatherAll())
    world.step(3)
    other = copy(world, [GatherAll])
    for one in (world, other):
        one.step(3)
    assert world.diff(other) == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.zeros((40, 3)), r"shape \(40, 2\)"),
        (np.full((40, 2), np.nan), "entity 2: what Bad"),
        (None, "numbers"),
    ],
)
def test_a_bad_answer_is_named_and_moves_no_boid(answer, message):
    class Bad(steering.ArrayRule):
        def steer_all(self, flock):
            return answer

    world = flying(Bad())
    places = world.arrays(Position)[1]
    with pytest.raises((ValueError, TypeError), match=message):
        world.step()
    assert (world.arrays(Position)[1] == places).all()


def test_its_arrays_are_of_one_tick():
    kept = []

    class Keep(steering.ArrayRule):
        def steer_all(self, flock):
            kept.append(flock)
            return 0 * flock.positions

    world = flying(Keep())
    places = world.arrays(Position)[1]
    world.step(2)
    assert (kept[0].tick, kept[0].positions.tolist()) == (1, places.tolist())
    with pytest.raises(RuntimeError, match="within steer_all"):
        kept[0].velocities.sum()
