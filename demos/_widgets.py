"""Captions and controls that demos draw over a frame."""

import textwrap
from dataclasses import dataclass, field

import pygame

from ecs_platforms.display import Frame

LABEL_WIDTH, TRACK_WIDTH, HEIGHT = 130, 160, 20
USUAL_KEYS = "F1: boxes   F2: pause   Esc: quit"
LETTER_WIDTH = 0.68  # of the text's size: a little more than the average


def caption(frame: Frame, about: str, keys: str = "") -> None:
    """Say what a demo shows and which keys work, along the bottom of the window."""
    width, height = frame.surface.size
    size = 16 if width >= 900 else 8
    parts = ((about, "#fff4d6"), (f"{keys}   {USUAL_KEYS}".strip(), "#ffd453"))
    letters = max(1, int((width - size) / (size * LETTER_WIDTH)))
    lines = [(line, color) for text, color in parts for line in textwrap.wrap(text, letters)]
    spacing = size * 11 // 8
    band = pygame.Surface((width, len(lines) * spacing + size // 2), pygame.SRCALPHA)
    band.fill((20, 18, 31, 200))
    top = height - band.height
    frame.surface.blit(band, (0, top))
    for number, (line, color) in enumerate(lines):
        frame.write(line, size // 2, top + size // 2 + number * spacing, size=size, color=color)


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
