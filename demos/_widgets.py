"""What the demos share: captions, sliders and clicks, and a pygame that is imported at its first use."""

from __future__ import annotations

import importlib
import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ecs_platforms import World

__all__ = ["Slider", "caption", "clicks", "display", "fit", "pygame", "run"]

if TYPE_CHECKING:
    import pygame

    from ecs_platforms import display
else:

    @dataclass
    class LazyModule:
        """Lets a demo draw in the file that builds its world, and still run headless without pygame."""

        name: str

        def __getattr__(self, attribute: str) -> object:
            return getattr(importlib.import_module(self.name), attribute)

    pygame, display = LazyModule("pygame"), LazyModule("ecs_platforms.display")

LABEL_WIDTH, TRACK_WIDTH, HEIGHT = 130, 160, 20
USUAL_KEYS = "F1: boxes   F2: pause   Esc: quit"
LETTER_WIDTH = 0.68  # of the text's size: a little more than the average


def run(world: World, options: dict[str, Any], **usual: Any) -> None:
    """Play a demo with its usual options, but for those that its caller gave."""
    display.run(world, **usual | options)


def clicks(frame: display.Frame, *, right: bool = False) -> list[tuple[float, float]]:
    """Return the world points at which a mouse button went down."""
    button = pygame.BUTTON_RIGHT if right else pygame.BUTTON_LEFT
    presses = [event for event in frame.events if event.type == pygame.MOUSEBUTTONDOWN]
    return [frame.camera.to_world(*event.pos) for event in presses if event.button == button]


def fit(frame: display.Frame, width: float, height: float) -> None:
    """Zoom so that this much of the world fills the window, whatever its size."""
    frame.camera.zoom = min(frame.surface.width / width, frame.surface.height / height)


def caption(frame: display.Frame, about: str, keys: str = "") -> None:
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

    def update(self, frame: display.Frame) -> bool:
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
