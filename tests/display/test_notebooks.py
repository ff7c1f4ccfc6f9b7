"""Worlds and runs in a notebook."""

import base64
import io
import re

import numpy as np
from PIL import Image

from ecs_platforms import AABB, Body, Landed, Position, Sprite, TileMap, World, display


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
