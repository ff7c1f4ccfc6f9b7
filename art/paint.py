"""The palette and the few brushes that all of the game's art shares."""

from collections.abc import Sequence
from pathlib import Path

import pygame
from pygame import Surface

ASSETS = Path(__file__).parent.parent / "demos" / "assets"

INK, CREAM = "#1d1530", "#fff4d6"
# Each ramp runs from dark to light.
EARTH = ("#2b1d38", "#402744", "#5c3549", "#804b50")
GRASS = ("#1f4f52", "#2f7d5b", "#5cb060", "#b4e070")
STONE = ("#2a2545", "#454069", "#5d5885", "#837ca6", "#b9aecb")
WOOD = ("#4f2b38", "#85483c", "#bd7548", "#eab070")
GOLD = ("#b8582f", "#f09a36", "#ffd453", CREAM)
RED = ("#7a2148", "#c9364c", "#ff6b5c")
SEA = ("#232a63", "#2f4486", "#4a73b0", "#bfe3ef")


def canvas(width: int, height: int) -> Surface:
    return Surface((width, height), pygame.SRCALPHA)


def boxes(surface: Surface, color: str, *areas: tuple[int, int, int, int]) -> None:
    for area in areas:
        surface.fill(color, pygame.Rect(area).clip(surface.get_rect()))


def from_text(text: str, colors: dict[str, str]) -> Surface:
    rows = text.split()
    surface = canvas(max(map(len, rows)), len(rows))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                surface.set_at((x, y), colors[letter])
    return surface


def outlined(surface: Surface) -> Surface:
    shadow = pygame.mask.from_surface(surface).to_surface(setcolor=INK, unsetcolor=(0, 0, 0, 0))
    result = canvas(*surface.size)
    result.fblits([(shadow, (-1, 0)), (shadow, (1, 0)), (shadow, (0, -1)), (shadow, (0, 1))])
    result.blit(surface)
    return result


def glow(surface: Surface, center: tuple[int, int], radius: int) -> None:
    for share, alpha in ((1.0, 26), (0.72, 52), (0.46, 92)):
        pygame.draw.circle(surface, (255, 205, 110, alpha), center, radius * share)


def save(name: str, frames: Sequence[Surface], columns: int | None = None) -> None:
    width, height = frames[0].size
    columns = columns or len(frames)
    sheet = canvas(width * columns, height * -(-len(frames) // columns))
    for index, frame in enumerate(frames):
        sheet.blit(frame, (index % columns * width, index // columns * height))
    pygame.image.save(sheet, ASSETS / f"{name}.png")
