"""`python art/window_pictures.py` draws the pictures of the pages on the window, input and sound."""

import os
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame

from ecs_platforms import AABB, Character, Position, Sprite, TileMap, World, display

DOCS = Path(__file__).parent.parent / "docs"
PAPER, KEY = "#1d1530", "#454069"
PLAYERS = ("tomato", "gold", "#5cb060", "#6fb1ff")
# For each player: up; left, down and right; and jump.
KEYS = ("W A S D Space", "^ < v > Return", "I J K L U", "8 4 5 6 0")


def pixel_art(window):
    world = World(TileMap.from_text("..........\n....---...\n..........\n......./##\n##########"))
    world.spawn(Position(24, 48), AABB(12, 16), Character(), Sprite(color="tomato"))
    window.show(world, on_frame=lambda frame: frame.write("160 x 80, three times", 4, 4, size=8))
    window.play(ticks=0)


def keys(frame):
    for index, (color, names) in enumerate(zip(PLAYERS, KEYS, strict=True)):
        left = 20 + 150 * index
        frame.write(f"Player {index + 1}", left, 14, color=color)
        boxes = [(40, 44, 36, 36), (0, 84, 36, 36), (40, 84, 36, 36), (80, 84, 36, 36), (0, 128, 116, 36)]
        for name, box in zip(names.split(), boxes, strict=True):
            key = pygame.Rect(box).move(left, 0)
            pygame.draw.rect(frame.surface, KEY, key, border_radius=5)
            frame.write(name, key.centerx - 6 * len(name) + 1, key.centery - 7, color=color)


def ears(frame):
    frame.surface.fill(KEY, (250, 40, 120, 110))
    frame.write("screen", 276, 156)
    for color, name, left, side in (
        (PLAYERS[0], "left speaker", 70, 1),
        (PLAYERS[3], "right speaker", 410, -1),
    ):
        shares = [(-180, 0), (-60, 1), (0, 1), (60, 0.3), (180, 0)]
        pygame.draw.lines(
            frame.surface, color, False, [(310 + side * x, 150 - 100 * y) for x, y in shares], 3
        )
        frame.write(name, left, 14, color=color)


if __name__ == "__main__":
    with display.Window(size=(620, 280), resolution=(160, 80)) as window:
        pixel_art(window)
        pygame.image.save(pygame.display.get_surface(), DOCS / "window.png")
    with display.Window(size=(620, 180)) as window:
        for name, draw in (("input", keys), ("sound", ears)):
            frame = window.frame(seconds=0)
            frame.surface.fill(PAPER)
            draw(frame)
            pygame.image.save(frame.surface, DOCS / f"{name}.png")
