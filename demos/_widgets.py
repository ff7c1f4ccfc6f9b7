"""Controls that demos draw over a frame."""

from dataclasses import dataclass, field

import pygame

from ecs_platforms.display import Frame

LABEL_WIDTH, TRACK_WIDTH, HEIGHT = 130, 160, 20


@dataclass
class Slider:
    """A number that the left mouse button drags from `low` to `high`. Its place is in window pixels."""

    label: str
    low: float
    high: float
    value: float
    x: int
    y: int
    step: float = 1
    held: bool = field(default=False, init=False)

    def update(self, frame: Frame) -> bool:
        """Take in the frame's events, draw, and return whether the value changed."""
        before = self.value
        track = pygame.Rect(self.x + LABEL_WIDTH, self.y, TRACK_WIDTH, HEIGHT)
        for event in frame.events:
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.held = track.inflate(16, 4).collidepoint(event.pos)
            elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
                self.held = False
            if self.held and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
                share = pygame.math.clamp((event.pos[0] - track.left) / track.width, 0, 1)
                self.value = self.low + round(share * (self.high - self.low) / self.step) * self.step
        knob = track.left + round(track.width * (self.value - self.low) / (self.high - self.low))
        frame.write(f"{self.label} {self.value:g}", self.x, self.y + 3)
        frame.surface.fill("#8a86a8", track.inflate(0, 4 - HEIGHT))
        frame.surface.fill("#ffe600" if self.held else "white", (knob - 4, track.top, 8, HEIGHT))
        return self.value != before
