"""Thousands of boids in a cave with moving platforms. They flee the predator on the mouse.

Sliders change the rules' weights, and the right button shows what one boid senses.
"""

from __future__ import annotations

import itertools
import math
from typing import Any, cast

from ecs_platforms import (
    AABB,
    COMPILED,
    Boid,
    Easing,
    Flock,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Repeat,
    Sprite,
    TileMap,
    World,
    spawn_boids,
    steering,
)

from ._widgets import Slider, caption, clicks, display, fit, pygame, run

WIDTH, HEIGHT, TILE = 1280, 720, 8
BOIDS = 3000 if COMPILED else 120
BOID_COLORS = ("#7df9ff", "#5cc8ff", "#8be0c8", "#7df9ff", "#b9a7ff", "#5cc8ff", "#ffe9a8")
# Stalactites and stalagmites: x, half the width and length.
HANGING = ((400, 44, 170), (470, 26, 80), (760, 30, 90), (850, 56, 210), (1120, 34, 110))
STANDING = ((190, 46, 130), (600, 60, 150), (680, 28, 60), (1050, 44, 140))
BOULDERS = ((250, 340, 76, 34), (650, 290, 64, 42), (1060, 360, 70, 30))  # middle and radii
TRACKS = (((380, 330), (420, 540)), ((720, 420), (900, 500)), ((930, 240), (1090, 250)))
ABOUT = "A flock steers round rock and moving platforms, and flees the bat. The sliders weigh its rules."
LABELS = {"Cohesion": "Cohere", "Alignment": "Align", "Separation": "Separate", "AvoidObstacles": "Avoid"}
PANEL = (8, 6, 310, 146)
BAT = ((0, -3), (4, -9), (5, -2), (14, -9), (24, 2), (16, 0), (13, 6), (7, 4), (0, 11))  # its right half


def spikes(x: float, places: tuple[tuple[int, int, int], ...]) -> float:
    return max(length * math.pow(max(0, 1 - abs(x - at) / half), 1.4) for at, half, length in places)


def span(x: float) -> tuple[float, float]:
    """Return the roof's and the floor's y."""
    closing = 420 * (2 * x / WIDTH - 1) ** 16
    roof = 56 + 20 * math.sin(x / 90) + 8 * math.sin(x / 31) + spikes(x, HANGING)
    roof += 130 / (1 + math.exp((x - 350) / 14))  # rock behind the sliders
    floor = HEIGHT - 64 + 22 * math.sin(x / 120 + 1) + 6 * math.sin(x / 37) - spikes(x, STANDING)
    return roof + closing, floor - closing


def is_rock(x: float, y: float) -> bool:
    roof, floor = span(x)
    lumps = 1 + 0.2 * math.sin(x / 13)
    return not roof < y < floor or any(
        math.hypot((x - at_x) / across, (y - at_y) / (down * lumps if y > at_y else down * 0.6)) < 1
        for at_x, at_y, across, down in BOULDERS
    )


def carve() -> TileMap:
    columns, rows = range(TILE // 2, WIDTH, TILE), range(TILE // 2, HEIGHT, TILE)
    lines = ["".join("#" if is_rock(x, y) else "." for x in columns) for y in rows]
    return TileMap.from_text("\n".join(lines), tile_size=TILE)


def decorate(world: World) -> None:
    world.scenery.background = (11, 14, 32, 255)
    for x, width in ((130, 70), (330, 44), (540, 90), (790, 50), (960, 80), (1180, 56)):
        for share, color in ((1.0, "#10142b"), (0.55, "#141933")):
            world.spawn(Position(x, HEIGHT / 2), Sprite(color=color, size=(width * share, HEIGHT), z=-3))
    for x, color in zip((110, 300, 490, 770, 930, 1150), itertools.cycle(("#ff7ad9", "#b48cff"))):
        for shift, length in ((-9, 30), (9, 36), (0, 52)):
            crystal = Sprite(color=color, size=(6, length), angle=shift * 3, z=-2)
            world.spawn(Position(x + shift, span(x)[1]), crystal)


def build(boids: int = BOIDS) -> World:
    world = World(carve(), seed=1)
    decorate(world)
    for track in TRACKS:
        nodes = [PathNode(x, y, delay=0.5, easing=Easing.COSINE) for x, y in track]
        path = PathFollow(nodes, speed=50, repeat=Repeat.PING_PONG)
        world.spawn(Position(*track[0]), AABB(88, 14), Kinematic(), path, Sprite(color="#e2b276"))
    predator = world.spawn(Position(540, 400))
    rules = [
        steering.Cohesion(),
        steering.Alignment(),
        steering.Separation(),
        steering.AvoidObstacles(),
        steering.Wander(0.5),
        steering.Flee(4, radius=90),
    ]
    flock = world.spawn(Flock(radius=20, max_speed=110, rules=rules, target=predator))
    colors = itertools.cycle(BOID_COLORS)
    spawn_boids(world, flock, boids, components=lambda: [Sprite(color=next(colors), z=-1)])
    return world


class Tools:
    """The predator, the sliders and the view of one boid's senses."""

    def __init__(self, world: World) -> None:
        self.world = world
        [(_, (self.flock,))] = world.query(Flock)
        self.predator = cast(int, self.flock.target)
        self.sliders = []
        for index, rule in enumerate(self.flock.rules):
            name = type(rule).__name__
            top = PANEL[1] + 5 + 23 * index
            self.sliders.append(Slider(LABELS.get(name, name), 0, 8, rule.weight, 14, top, step=0.5))
        self.watched: int | None = None

    def update(self, frame: display.Frame) -> None:
        if any(event.type == pygame.MOUSEMOTION for event in frame.events):
            self.world.teleport(self.predator, *frame.mouse)
        for point in clicks(frame, right=True):
            self.watched = self._nearest(point) if self.watched is None else None
        self._draw_predator(frame)
        if self.watched is not None:
            self._draw_senses(frame, self.watched)
        pygame.draw.rect(frame.surface, "#1c1828", PANEL, border_radius=6)
        for slider, rule in zip(self.sliders, self.flock.rules, strict=True):
            if slider.update(frame):
                rule.weight = slider.value
        hint = "watch the nearest boid" if self.watched is None else "stop watching"
        caption(frame, ABOUT, f"Mouse: move the bat   Right button: {hint}")
        fit(frame, WIDTH, HEIGHT)

    def _nearest(self, point: tuple[float, float]) -> int | None:
        boids = self.world.query(Boid, Position)
        distances = {boid: math.dist(point, (place.x, place.y)) for boid, (_, place) in boids}
        return min(distances, key=distances.__getitem__, default=None)

    def _on_screen(self, frame: display.Frame, entity: int) -> tuple[int, int]:
        place = self.world.get(entity, Position)
        return frame.camera.to_screen(place.x, place.y)

    def _draw_predator(self, frame: display.Frame) -> None:
        x, y = self._on_screen(frame, self.predator)
        zoom, flap = frame.camera.zoom or 1, 0.35 * math.sin(self.world.tick / 4)
        for side in (-1, 1):
            half = [(x + side * dx * zoom, y + (dy + flap * max(dx - 5, 0)) * zoom) for dx, dy in BAT]
            pygame.draw.polygon(frame.surface, "#ff4d5e", half)
            pygame.draw.circle(frame.surface, "#fff3b0", (x + side * 3 * zoom, y + zoom), 1.5 * zoom)

    def _draw_senses(self, frame: display.Frame, boid: int) -> None:
        surface, middle = frame.surface, self._on_screen(frame, boid)
        senses = steering.senses(self.world, boid)
        pygame.draw.aacircle(surface, "#ffe600", middle, self.flock.radius * (frame.camera.zoom or 1), 1)
        for neighbor in senses.neighbors:
            pygame.draw.aaline(surface, "white", middle, self._on_screen(frame, neighbor))
        for x, y, hit in senses.casts:
            color, end = "#ff4d5e" if hit else "#6dff7a", frame.camera.to_screen(x, y)
            pygame.draw.line(surface, color, middle, end, 2)
            pygame.draw.circle(surface, color, end, 3)
        pygame.draw.circle(surface, "#ffe600", middle, 4)


def play(world: World, **options: Any) -> None:
    camera = display.Camera(center=(WIDTH / 2, HEIGHT / 2), zoom=1)
    run(world, options, title="Cave", camera=camera, on_frame=Tools(world).update)
