"""Worlds and runs in a notebook."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from ecs_platforms import AABB, Body, Boid, Flock, Landed, Position, Sprite, TileMap, Velocity, World, display


def falling(*more):
    world = World(TileMap.from_text("....\n....\n####"))
    world.spawn(Position(20, 0), AABB(8, 8), Body(), *more)
    return world


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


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


def dots(picture, color):
    """Return the top-left and the bottom-right of the pixels of one color."""
    found = np.argwhere((pixels(picture) == color).all(axis=2))[:, ::-1]
    return found.min(axis=0), found.max(axis=0)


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
