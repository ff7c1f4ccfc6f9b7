"""The cave's predator, sliders and view of one boid's senses."""

import math

import pygame

from ecs_platforms import Boid, Flock, Position, World, steering
from ecs_platforms.display import Frame

from ._widgets import Slider, caption

ABOUT = "A flock steers round rock and moving platforms, and flees the bat. The sliders weigh its rules."
LABELS = {"Cohesion": "Cohere", "Alignment": "Align", "Separation": "Separate", "AvoidObstacles": "Avoid"}
PANEL = pygame.Rect(8, 6, 310, 146)
BAT = ((0, -3), (4, -9), (5, -2), (14, -9), (24, 2), (16, 0), (13, 6), (7, 4), (0, 11))  # its right half


class Tools:
    def __init__(self, world: World, size: tuple[int, int]) -> None:
        self.world = world
        self.width, self.height = size  # of the cave
        [(_, (self.flock,))] = world.query(Flock)
        self.sliders = []
        for index, rule in enumerate(self.flock.rules):
            name = type(rule).__name__
            top = PANEL.top + 5 + 23 * index
            self.sliders.append(Slider(LABELS.get(name, name), 0, 8, rule.weight, 14, top, step=0.5))
        self.watched: int | None = None

    def update(self, frame: Frame) -> None:
        for event in frame.events:
            if event.type == pygame.MOUSEMOTION:
                self.world.teleport(self.flock.target, *frame.mouse)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
                self.watched = self._nearest(frame.mouse) if self.watched is None else None
        self._draw_predator(frame)
        if self.watched is not None:
            self._draw_senses(frame, self.watched)
        pygame.draw.rect(frame.surface, "#1c1828", PANEL, border_radius=6)
        for slider, rule in zip(self.sliders, self.flock.rules, strict=True):
            if slider.update(frame):
                rule.weight = slider.value
        hint = "watch the nearest boid" if self.watched is None else "stop watching"
        caption(frame, ABOUT, f"Mouse: move the bat   Right button: {hint}")
        frame.camera.zoom = min(frame.surface.width / self.width, frame.surface.height / self.height)

    def _nearest(self, point: tuple[float, float]) -> int | None:
        boids = self.world.query(Boid, Position)
        distances = {boid: math.dist(point, (place.x, place.y)) for boid, (_, place) in boids}
        return min(distances, key=distances.__getitem__, default=None)

    def _on_screen(self, frame: Frame, entity: int) -> tuple[int, int]:
        place = self.world.get(entity, Position)
        return frame.camera.to_screen(place.x, place.y)

    def _draw_predator(self, frame: Frame) -> None:
        x, y = self._on_screen(frame, self.flock.target)
        zoom, flap = frame.camera.zoom or 1, 0.35 * math.sin(self.world.tick / 4)
        for side in (-1, 1):
            half = [(x + side * dx * zoom, y + (dy + flap * max(dx - 5, 0)) * zoom) for dx, dy in BAT]
            pygame.draw.polygon(frame.surface, "#ff4d5e", half)
            pygame.draw.circle(frame.surface, "#fff3b0", (x + side * 3 * zoom, y + zoom), 1.5 * zoom)

    def _draw_senses(self, frame: Frame, boid: int) -> None:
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
