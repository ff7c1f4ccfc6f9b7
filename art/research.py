"""`python art/research.py` draws the pictures for the pages on arrays, collecting and environments."""

from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ecs_platforms import AABB, Body, Position, TileMap, World
from ecs_platforms.headless import Collector
from ecs_platforms.headless.gym import GridObserver, LevelEnvV1, LevelGoal, PictureObserver, RayObserver

ROOT = Path(__file__).parents[1]


def pairs(figure):
    world, places = World(), np.random.default_rng(1).random((260, 2)) * (300, 100)
    world.spawn_many((Position, places))
    found, axes = world.pairs(12), figure.subplots()
    lines = np.stack([places[found.first], places[found.second]], axis=1)
    axes.add_collection(LineCollection(lines, colors="silver", linewidths=1, zorder=0))
    axes.scatter(*places.T, s=14, c=found.counts)
    axes.set_aspect("equal")
    axes.set_axis_off()


def collected(figure):
    world = World(TileMap.from_text("........\n" * 7 + "########"))
    for column in range(4):
        world.spawn(Position(32 * column, world.random.uniform(0, 60)), AABB(12, 12), Body())
    with Collector(world, Position) as data:
        world.step(40)
    heights, axes = (
        100 - data.frame().pivot(index="tick", columns="entity", values="Position.y"),
        figure.subplots(),
    )
    axes.plot(heights, color="silver")
    axes.plot(heights.mean(axis=1), label="Mean")
    axes.set(xlabel="Tick", ylabel="Height, in px")
    axes.legend()


def observers(figure):
    env = LevelEnvV1(ROOT / "studies" / "lift.tmx")
    env.reset(seed=0)
    world, player = env.world, env.player
    world.step(60)
    world.teleport(player, 235, 50)
    whole, grid, picture = figure.subplots(1, 3, width_ratios=[1.7, 1, 1])
    whole.imshow(
        PictureObserver((384, 224), area=(0, 0, 384, 224), colors={LevelGoal: "green"})(world, player)
    )
    reach = 110 * RayObserver(24, length=110, components=LevelGoal)(world, player).min(axis=0)
    for angle, length in zip(np.radians(np.arange(0, 360, 15)), reach, strict=True):
        whole.plot(
            [240, 240 + length * np.cos(angle)], [57, 57 + length * np.sin(angle)], "gold", linewidth=0.7
        )
    whole.set(xlim=(0, 384), ylim=(224, 0), title="Rays")
    solid, one_way, _, _, goal = GridObserver(15, 15, components=LevelGoal)(world, player)
    grid.imshow(np.stack([solid * 0.5 + one_way, solid * 0.5 + goal * 0.6, solid * 0.5], axis=2).clip(0, 1))
    grid.set_title("A grid, a color a channel")
    picture.imshow(PictureObserver(view=(240, 240), gray=True)(world, player), cmap="gray")
    picture.set_title("A gray picture")
    for axes in (whole, grid, picture):
        axes.set_axis_off()


if __name__ == "__main__":
    for draw, size in ((pairs, (6, 2.1)), (collected, (6, 2.4)), (observers, (8, 2.5))):
        sheet = Figure(size, layout="constrained")
        draw(sheet)
        sheet.savefig(ROOT / "docs" / f"{draw.__name__}.png")
