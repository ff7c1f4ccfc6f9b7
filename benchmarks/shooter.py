"""A minute of a shooter with 500 enemies and 300 shots a second: its worst frame, and its drawing."""

import gc
import math
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pygame
from scenes import Health, Shot
from timing import Row, race, report, timed

from ecs_platforms import AABB, Body, Entered, Position, Sensor, Sprite, Velocity, World
from ecs_platforms.display import RenderSystem

SIZE = (1280, 720)
ENEMIES, SHOTS_A_TICK = 500, 5
PICTURES = {"enemy.png": (24, "plum"), "shot.png": (8, "gold")}
MIDDLE = (SIZE[0] / 2, SIZE[1] / 2)


@dataclass
class Hurt:
    ticks_left: int = 6


def spawn_enemy(world):
    angle, reach = world.random.uniform(0, math.tau), world.random.uniform(0.5, 1)
    place = Position(MIDDLE[0] * (1 + reach * math.cos(angle)), MIDDLE[1] * (1 + reach * math.sin(angle)))
    world.spawn(place, AABB(14, 14), Body(), Sprite(image="enemy.png"), Health())


def chase(world):
    for _, (place, velocity, _) in world.query(Position, Velocity, Health):
        dx, dy = MIDDLE[0] - place.x, MIDDLE[1] - place.y
        scale = 40 / (math.hypot(dx, dy) or 1)
        velocity.x, velocity.y = dx * scale, dy * scale


def shoot(world):
    for _ in range(SHOTS_A_TICK):
        angle = world.random.uniform(0, math.tau)
        aim = Velocity(400 * math.cos(angle), 400 * math.sin(angle))
        world.spawn(Position(*MIDDLE), AABB(4, 4), aim, Sensor(), Sprite(image="shot.png"), Shot(60))
    for entity, (shot,) in world.query(Shot):
        shot.ticks_left -= 1
        if not shot.ticks_left:
            world.despawn(entity)


def heal(world):
    for entity, (hurt,) in world.query(Hurt):
        hurt.ticks_left -= 1
        if not hurt.ticks_left:
            world.remove(entity, Hurt)


def game(folder):
    world = World(top_down=True)
    world.scenery.folder = folder

    def hit(event):
        if world.exists(event.entity) and world.has(event.other, Health):
            world.despawn(event.entity)
            health = world.get(event.other, Health)
            health.points -= 1
            world.add(event.other, Hurt())
            world.get(event.other, Sprite).flash("white", 0.1)
            if not health.points:
                world.despawn(event.other)
                spawn_enemy(world)

    for _ in range(ENEMIES):
        spawn_enemy(world)
    for system in chase, shoot, heal:
        world.add_system(system)
    world.on(Entered, hit)
    return world


def paint_pictures(folder):
    images = {}
    for name, (side, color) in PICTURES.items():
        image = images[name] = pygame.Surface((side, side), pygame.SRCALPHA)
        pygame.draw.ellipse(image, color, image.get_rect())
        pygame.image.save(image, folder / name)
    return images


def play(world, renderer, frames):
    """Return each frame's ms on the processor's clock, which other programs do not disturb."""
    times = []
    for _ in range(frames):
        start = time.thread_time()
        world.step()
        renderer.process()
        times.append((time.thread_time() - start) * 1000)
    return times


def rows(folder):
    images, world, surface = paint_pictures(folder), game(folder), pygame.Surface(SIZE, 0, 32)
    renderer, ready = RenderSystem(world, surface, clear=False), []
    play(world, renderer, 120)
    before = sum(generation["collections"] for generation in gc.get_stats())
    times = play(world, renderer, 3600)
    collections = sum(generation["collections"] for generation in gc.get_stats()) - before
    yield Row("The worst frame of a minute", max(times), "its median", statistics.median(times), 2.5)
    yield Row("How often the garbage collector ran", collections, "its frames", len(times), unit="times")

    def tick():
        world.step()
        ready[:] = [(images[look.image], (at.x, at.y)) for _, (at, look) in world.query(Position, Sprite)]

    ours, bare = race(timed(renderer.process, tick), timed(lambda: surface.fblits(ready), tick))
    yield Row("Drawing a frame of it", ours, "`fblits` of a ready list", bare, 1.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        report(rows(Path(folder)))
