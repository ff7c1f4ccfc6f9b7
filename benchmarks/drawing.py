"""A frame of moving sprites beside a bare `fblits`, and what the map and unseen sprites add to a frame."""

import random
import tempfile
from pathlib import Path

import pygame
from timing import Row, race, report, timed

from ecs_platforms import AABB, Position, Sprite, Tile, TileMap, Velocity, World
from ecs_platforms.display import Camera, Emitter, RenderSystem

SIZE = (1280, 720)
SIDE = 8
COLORS = ("tomato", "gold", "skyblue", "white")


def scatter(world, count, left=0, width=SIZE[0], height=SIZE[1], look=lambda color: Sprite(color=color)):
    """Spawn sprites slow enough to stay in their area, and return their places and colors."""
    chance = random.Random(count)
    sprites = []
    for _ in range(count):
        place = left + chance.uniform(30, width - 40), chance.uniform(30, height - 40)
        color = chance.choice(COLORS)
        velocity = Velocity(chance.uniform(-6, 6), chance.uniform(-6, 6))
        world.spawn(Position(*place), AABB(SIDE, SIDE), velocity, look(color))
        sprites.append((place, color))
    return sprites


def crowd(count):
    world, surface = World(), pygame.Surface(SIZE, 0, 32)
    images = {color: pygame.Surface((SIDE, SIDE), 0, 32) for color in COLORS}
    for color, image in images.items():
        image.fill(color)
    ready = [(images[color], (int(x), int(y))) for (x, y), color in scatter(world, count)]
    renderer = RenderSystem(world, surface, clear=False)
    # A tick comes before each, as in a game, so that neither finds the processor's cache warmer.
    return timed(lambda: renderer.process(0.5), world.step), timed(lambda: surface.fblits(ready), world.step)


def frame_of(world):
    renderer = RenderSystem(world, pygame.Surface(SIZE, 0, 32), clear=False)
    renderer.process()  # reads the images
    return timed(lambda: renderer.process(0.5), world.step)


def pictures(count):
    """Return frames of images in four colors: from four files, and from one that is tinted."""
    plain, tinted = World(), World()
    with tempfile.TemporaryDirectory() as folder:
        plain.scenery.folder = tinted.scenery.folder = Path(folder)
        for color in COLORS:
            image = pygame.Surface((SIDE, SIDE), pygame.SRCALPHA)
            pygame.draw.ellipse(image, color, image.get_rect())
            pygame.image.save(image, Path(folder, f"{color}.png"))
        scatter(plain, count, look=lambda color: Sprite(image=f"{color}.png"))
        scatter(tinted, count, look=lambda color: Sprite(image="white.png", tint=color))
        return frame_of(plain), frame_of(tinted)


def particles(count, side, fade):
    """Return a frame of particles that are all in view. Those that fade are half way through it."""
    world = World()
    looks = [Sprite(color=color, size=(side, side)) for color in COLORS]
    emitter = Emitter(*looks, speed=0.1, life=200, area=(SIZE[0] - 70, SIZE[1] - 70), fade=fade)
    emitter.burst(world, SIZE[0] / 2, SIZE[1] / 2, count)
    world.step(150 * 60)
    return frame_of(world)


def level(columns, rows, unseen=0):
    """Return a frame of 200 sprites among tiles, which looks the same whatever lies beyond it."""
    tiles = TileMap.from_text("\n".join(["." * columns] * rows))
    for row in range(3, rows, 4):
        for column in range(columns):
            tiles[column, row] = Tile.SOLID
    world = World(tiles)
    scatter(world, 200, width=SIZE[0] // 2, height=SIZE[1] // 2)
    scatter(world, unseen, left=SIZE[0])
    renderer = RenderSystem(world, pygame.Surface(SIZE, 0, 32), camera=Camera(zoom=2, center=(0, 0)))
    return timed(lambda: renderer.process(0.5), world.step)


def rows():
    ours, bare, solid, fading = race(
        *crowd(10_000), particles(10_000, SIDE, fade=False), particles(10_000, 2, fade=True)
    )
    yield Row("Drawing 10,000 moving sprites", ours, "`fblits` of a ready list", bare, 1.5)
    yield Row("10,000 particles that look like those", solid, "the sprites", ours, 1)
    yield Row("10,000 fading particles of 2 px", fading, "the sprites", ours, 1)
    plain, tinted = race(*pictures(10_000), calls=10)
    yield Row("10,000 tinted images", tinted, "plain ones", plain, 1.2)
    small, large, few, many = race(
        level(40, 24), level(1000, 1000), level(40, 24, 1000), level(40, 24, 10_000)
    )
    yield Row("A frame of a 1,000 x 1,000 map", large, "a 40 x 24 map", small, 1.1)
    yield Row("A frame with 1,000 sprites off screen", few, "none", small, 1.1)
    yield Row("A frame with 10,000 sprites off screen", many, "none", small, 1.1)


if __name__ == "__main__":
    report(rows())
