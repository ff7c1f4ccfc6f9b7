"""`python art/scenes_gif.py` plays a tiny game by script, and writes docs/scenes.gif."""

import os
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame
from PIL import Image

from ecs_platforms import AABB, Character, Position, Sprite, TileMap, World, display

LEVEL = "\n".join(
    ["." * 20] * 7 + ["..........---.......", "." * 20, "######..######./####", "######..############"]
)
FRAME = 0.04  # s
# Each key is held for so many frames.
SCRIPT = [
    *[(None, 25), ("return", 1), (None, 20), ("right", 13), ("space right", 8), ("escape", 1), (None, 25)],
    *[("down", 1), (None, 15), ("return", 1), (None, 8)],
]


def title():
    window.show(display.Menu("PITFALL", {"Play": level, "Quit": window.quit}), fade=0.6)


def level():
    world = World(TileMap.from_text(LEVEL))
    world.spawn(Position(24, 128), AABB(12, 16), Character(), Sprite(color="tomato"))
    window.show(world, menu=display.Menu("Paused", {"Go on": window.pop, "Give up": title}), fade=0.6)


def post(kind, keys):
    for name in (keys or "").split():
        pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name)))


if __name__ == "__main__":
    pictures = []
    with display.Window(resolution=(320, 180)) as window:
        title()
        window.frame(seconds=1)  # past the first fade, for viewers that show only the first picture
        for keys, frames in SCRIPT:
            post(pygame.KEYDOWN, keys)
            for _ in range(frames):
                surface = pygame.transform.scale_by(window.frame(seconds=FRAME).surface, 2)
                pictures.append(Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB")))
            post(pygame.KEYUP, keys)
    path = Path(__file__).parent.parent / "docs" / "scenes.gif"
    pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=FRAME * 1000, loop=0)
