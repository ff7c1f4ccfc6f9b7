"""Marks over a picture of a whole level."""

import pygame
import pytest

from ecs_platforms import TileMap, World
from ecs_platforms.display._overlays import LEGEND_HEIGHT, Overlay

ZOOM = 4


@pytest.fixture
def world():
    world = World(TileMap(20, 4))
    world.scenery.background = (0, 0, 200, 255)
    return world


def saved(overlay, folder, legend=None):
    overlay.save(folder / "level.png", legend)
    return pygame.image.load(folder / "level.png")


def colors(picture, rect=None):
    part = picture.subsurface(rect or picture.get_rect())
    return {tuple(part.get_at((x, y)))[:3] for x in range(part.width) for y in range(part.height)}


def test_a_mark_has_a_black_rim_that_hides_no_other_mark(world, tmp_path):
    overlay = Overlay(world)
    overlay.route([(10, 10), (30, 10)], "red")
    overlay.route([(20, 2), (20, 20)], "white")
    picture = saved(overlay, tmp_path)
    assert colors(picture, (11 * ZOOM, 10 * ZOOM, 18 * ZOOM, 1)) == {(255, 0, 0), (255, 255, 255)}
    assert colors(picture, (12 * ZOOM, 8 * ZOOM, 1, 4 * ZOOM)) == {(255, 0, 0), (0, 0, 0), (0, 0, 200)}


def test_a_teleport_leaves_no_line_and_a_fall_shows_at_the_edge(world, tmp_path):
    overlay = Overlay(world)
    overlay.route([(10, 10), (310, 10)], "white")
    overlay.circles([(50, 9000)], "red", 4)
    picture = saved(overlay, tmp_path)
    assert colors(picture, (0, 10 * ZOOM, picture.width, 1)) == {(0, 0, 200)}
    assert picture.get_at((50 * ZOOM, picture.height - 6)) == pygame.Color("red")


def test_a_tint_lets_the_level_show_and_the_legend_lies_below(world, tmp_path):
    overlay = Overlay(world)
    overlay.tint([(0, 0), (16, 0), (16, 16), (0, 16)], "red", 128)
    picture = saved(overlay, tmp_path, {"lava": "red"})
    assert tuple(picture.get_at((8, 8)))[:3] == pytest.approx((128, 0, 100), abs=1)
    assert picture.size == (320 * ZOOM, 64 * ZOOM + LEGEND_HEIGHT)
    assert colors(picture, (0, 64 * ZOOM, 100, LEGEND_HEIGHT)) == {(0, 0, 0), (255, 0, 0), (255, 255, 255)}
