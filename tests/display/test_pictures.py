"""Pictures and GIFs of a world, as files and in a notebook."""

import base64
import io
import re

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence
from screens import RED, stage

from ecs_platforms import (
    AABB,
    Body,
    Boid,
    Character,
    Flock,
    Landed,
    Position,
    Sprite,
    TileMap,
    Velocity,
    World,
    display,
)
from ecs_platforms.display import Camera, save_animation, save_picture


def falling(*more):
    world = World(TileMap.from_text("....\n....\n####"))
    world.spawn(Position(20, 0), AABB(8, 8), Body(), *more)
    return world


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def dots(picture, color):
    """Return the top-left and the bottom-right of the pixels of one color."""
    found = np.argwhere((pixels(picture) == color).all(axis=2))[:, ::-1]
    return found.min(axis=0), found.max(axis=0)


def test_save_picture_writes_a_png_and_nothing_else(tmp_path):
    world, _ = stage()
    world.spawn(Position(5000, 0), AABB(8, 8), Character(), Sprite(color=RED))
    save_picture(world, tmp_path / "shot.png")
    assert pygame.image.load(tmp_path / "shot.png").get_at((640, 360)) == RED
    assert [path.name for path in tmp_path.iterdir()] == ["shot.png"]


def test_a_gif_shows_the_ticks_at_their_own_pace(tmp_path):
    world, _ = stage()
    world.spawn(Position(0, 0), AABB(2, 2), Velocity(60, 0), Sprite(color="#fe6347"))
    save_animation(world, tmp_path / "a.gif", ticks=58, size=(64, 8), camera=Camera(zoom=1, center=(32, 4)))
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert [picture.getbbox()[0] for picture, _ in frames] == list(range(0, 60, 2))
    assert frames[-1][0].getpixel((58, 0)) == (0xFE, 0x63, 0x47)
    assert (sum(length for _, length in frames), world.tick) == (1000, 58)


def test_a_gif_may_stand_still_for_longer_than_one_frame_can_last(tmp_path):
    save_animation(World(tick_rate=1), tmp_path / "a.gif", ticks=700, size=(8, 8))
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (1, 655_350)


def test_a_world_shows_as_a_picture_and_stays_as_it_was():
    world = falling(Sprite(color=(255, 0, 0)))
    digest = world.digest()
    assert (pixels(world._repr_png_()) == (255, 0, 0)).all(axis=2).any()
    assert world.digest() == digest
    world.close()
    assert world._repr_png_() is None


def test_a_world_without_sprites_shows_its_boxes():
    world = falling()
    before = pixels(world._repr_png_())
    world.despawn(1)
    assert (before != pixels(world._repr_png_())).any()


def test_a_run_shows_as_an_animation(tmp_path):
    world = falling(Sprite())
    movie = display.animate(world, 20, size=(64, 48))
    gif = base64.b64decode(re.search('src="data:image/gif;base64,(.*)"', movie._repr_html_())[1])
    assert Image.open(io.BytesIO(gif)).n_frames > 3
    assert (world.tick, [type(event) for event in movie.events]) == (20, [Landed])
    movie.save(tmp_path / "run.gif")
    assert (tmp_path / "run.gif").read_bytes() == gif


@pytest.mark.parametrize("side", [20, 3000])
def test_a_flock_without_sprites_shows_all_of_its_torus(side):
    world = World()
    flock = world.spawn(Flock(radius=2, max_speed=1, wrap=(side, side)))
    for place in (0.1 * side, 0.9 * side):
        world.spawn(Position(place, place), Velocity(), Boid(flock))
    first, last = dots(world._repr_png_(), (255, 255, 255))
    assert last - first == pytest.approx([0.8 * 360] * 2, abs=5)


@pytest.mark.parametrize("tiles", [lambda: None, lambda: TileMap(130, 130)])
@pytest.mark.parametrize("show", [World._repr_png_, lambda world: display.animate(world, 0).gif])
def test_a_world_without_a_player_shows_whole(tiles, show):
    world = World(tiles())
    for place, color in ((700, "red"), (2000, "blue")):
        world.spawn(Position(place, place), AABB(30, 30), Sprite(color=color))
    picture = show(world)
    assert (dots(picture, (255, 0, 0))[1] < dots(picture, (0, 0, 255))[0]).all()
