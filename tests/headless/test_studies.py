"""Tiny versions of the two studies."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest

from ecs_platforms import Position, Velocity


def load(name):
    spec = importlib.util.spec_from_file_location(name, Path(__file__).parents[2] / "studies" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_a_tick_is_the_vicsek_rule():
    vicsek = load("vicsek")
    world = vicsek.build(0, 100, noise=0)
    world.step()
    _, places, velocities = world.arrays(Position, Velocity)
    world.step()
    places += velocities
    offsets = (places[:, None] - places + 2.5) % 5 - 2.5
    sums = (np.linalg.norm(offsets, axis=2) < 1) @ velocities
    np.testing.assert_allclose(world.arrays(Velocity)[1], 0.03 * sums / np.linalg.norm(sums, axis=1)[:, None])


def test_order_falls_with_noise(tmp_path):
    vicsek = load("vicsek")
    table = vicsek.study(counts=[40], noises=[1.0, 4.9], ticks=240, seeds=1, workers=0)
    assert table[40].tolist() == pytest.approx([vicsek.PUBLISHED[40][1], vicsek.PUBLISHED[40][-1]], abs=0.1)
    vicsek.plot(table, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").stat().st_size


def test_a_short_lesson_changes_its_values_and_can_be_shown(tmp_path):
    lift = load("lift")
    values, history = lift.learn(steps=40, copies=2)
    assert (values != lift.HOPE).any()
    lift.plot(history, 2, tmp_path / "plot.png")
    lift.film(np.broadcast_to(np.eye(6)[4], values.shape), tmp_path / "run.gif")  # straight into the pit
    assert len(list(tmp_path.iterdir())) == 2
