"""`python art/level_pictures.py` makes the pictures of the pages on levels, in docs/."""

import shutil
import tempfile
import warnings
from pathlib import Path

import pygame
from PIL import Image

from ecs_platforms import Character, Controls, Rooms, display, load_level
from ecs_platforms.display._overlays import save_roles

ROOT = Path(__file__).parent.parent
ASSETS, DOCS = ROOT / "demos" / "assets", ROOT / "docs"
SIZE = 480, 288
POOL = """<map width="10" height="6" tilewidth="16" tileheight="16" backgroundcolor="#27335c">
<tileset firstgid="1" source="{tileset}"/>
<layer name="Ground" width="10" height="6"><data encoding="csv">{cells}</data></layer>
<objectgroup><object name="water" x="96" y="52" width="48" height="28"/>
<object name="player" x="40" y="80"/></objectgroup></map>"""
ROWS = ("..........", "..#.......", "..........", ".....#...#", ".....#...#", "##########")


def frame_of(world):
    surface = pygame.Surface(SIZE, 0, 32)
    display.RenderSystem(world, camera=display.Camera(zoom=3)).draw(surface)
    return Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))


def save_gif(name, frames):
    frames[0].save(DOCS / name, save_all=True, append_images=frames[1:], duration=50, loop=0)


def write_pool(folder, tileset):
    cells = ",".join("1" if mark == "#" else "0" for row in ROWS for mark in row)
    (folder / "pool.tmx").write_text(POOL.format(tileset=tileset, cells=cells))
    return folder / "pool.tmx"


def cells(folder):
    for name in ("tiles.tsx", "tiles.png"):
        shutil.copy(ASSETS / name, folder)
    level = load_level(write_pool(folder, "tiles.tsx"), materials=True)
    world, frames = level.build(), []
    controls = world.get(world.single(Character), Controls)
    for tick in range(0, 150, 3):
        controls.jump, controls.x = 9 <= tick < 27 or 54 <= tick < 78, float(45 <= tick < 90)
        if tick == 21:
            level.set_picture(world, (2, 1), 15)
        world.step(3)
        frames.append(frame_of(world))
    save_gif("cells.gif", frames)


def rooms():
    game, frames = Rooms(ROOT / "tests" / "data" / "rooms.ldtk"), []
    controls = game.world.get(game.player, Controls)
    for tick in range(0, 120, 3):
        controls.x, controls.jump = float(tick > 12), 42 <= tick < 60
        game.step(3)
        frames.append(frame_of(game.world))
    save_gif("rooms.gif", frames)


if __name__ == "__main__":
    game = load_level(ROOT / "benchmarks" / "assets" / "lamplighter.tmx")
    display.save_picture(game.build(), DOCS / "level.png", size=(640, 360))
    save_roles(game.build(), DOCS / "roles.png", game._marks())
    rooms()
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        cells(Path(name))
        frame_of(load_level(write_pool(Path(name), "gone.tsx")).build()).save(DOCS / "level-missing.png")
