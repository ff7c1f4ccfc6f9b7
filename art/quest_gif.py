"""`python art/quest_gif.py` plays a moment of each level of Three Lights, and writes docs/game.gif."""

import os
import sys
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"
sys.path.append(
    str(Path(__file__).parent.parent / "tests" / "support")
)  # for the walkthrough that wins the game

import pygame
from PIL import Image
from quest_walkthrough import Pilot, walkthrough

from ecs_platforms import display
from ecs_platforms.demos import quest
from ecs_platforms.demos.quest import effects
from ecs_platforms.demos.quest.scenes import WINDOW
from ecs_platforms.systems import ControlSystem

FRAME = 0.04  # s
# A GIF stores only what changes, so the camera rests. A shot has a level, the point in the middle of
# the view, the column at which it begins, and its seconds.
SHOTS = [(0, (700, 200), 31, 3.7), (1, (330, 200), 10, 3.8), (2, (1500, 200), 84, 7.0)]


def film(window, level, center, column, seconds):
    world = quest.build(level)
    moves, pilot = walkthrough(world), Pilot(world)
    world.add_system(lambda dt: next(moves, None), before=ControlSystem)
    while pilot.column < column:
        world.step()
    effects.add_particles(world, display.Camera())  # not the one below: a shake changes every pixel
    effects.add_hud(world)
    window.show(world, players=[], camera=display.Camera(center=center))
    for _ in range(round(seconds / FRAME)):
        surface = window.frame(seconds=FRAME).surface
        yield Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def in_one_palette(pictures):
    """Pixels that stay the same must keep their color, or each frame would store them again."""
    colors = sorted({color for picture in pictures[::8] for _, color in picture.getcolors(1 << 16)})
    swatch = Image.new("RGB", (len(colors), 1))
    swatch.putdata(colors)
    palette = swatch.quantize(255, Image.Quantize.MAXCOVERAGE)
    return [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]


if __name__ == "__main__":
    with display.Window(**WINDOW) as window:
        pictures = [picture for shot in SHOTS for picture in in_one_palette(list(film(window, *shot)))]
    first, *rest = (picture.resize((852, 480), Image.Resampling.NEAREST) for picture in pictures)
    path = Path(__file__).parent.parent / "docs" / "game.gif"
    first.save(path, save_all=True, append_images=rest, duration=FRAME * 1000, loop=0, optimize=True)
