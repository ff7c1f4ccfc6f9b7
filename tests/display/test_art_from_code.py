"""Tiles from a sheet, the user's own drawings, tints and lights, and filling the window."""

import sys

import pygame
import pytest
from cast import place
from screens import BLACK, BLUE, GREEN, RED, WHITE, extent, pixel, stage

from ecs_platforms import (
    AABB,
    Anchor,
    Attach,
    Bar,
    Light,
    Position,
    Sprite,
    Tile,
    TileMap,
    Timer,
    TimerFinished,
    Tint,
    World,
    display,
)
from ecs_platforms.display import Camera

MAP = "#.T\n..#"


def cells(renderer):
    return [[pixel(renderer, 16 * column + 8, 16 * row + 8) for column in range(3)] for row in range(2)]


def mapped():
    return stage(TileMap.from_text(MAP, legend={"T": Tile.SOLID}), top_down=True)


def test_characters_get_pictures_and_an_edited_cell_that_of_its_kind(quarters):
    world, renderer = mapped()
    world.scenery.add_tiles(quarters, {"#": 0, ".": 1, "T": 2}, MAP, tile_size=4)
    assert cells(renderer) == [[RED, GREEN, BLUE], [GREEN, GREEN, RED]]
    before = world.snapshot()
    world.tiles[2, 0], world.tiles[0, 1] = Tile.EMPTY, Tile.SOLID
    assert cells(renderer) == [[RED, GREEN, GREEN], [RED, GREEN, RED]]
    world.restore(before)
    assert cells(renderer) == [[RED, GREEN, BLUE], [GREEN, GREEN, RED]]


def test_tiles_get_pictures_that_may_be_animated_and_wait_in_a_pause(quarters):
    world, renderer = mapped()
    world.scenery.add_tiles(quarters, {Tile.SOLID: [0, 3]}, tile_size=4, fps=10)
    assert cells(renderer)[0] == [RED, BLACK, RED]
    world.step(6)
    world.paused = True
    world.step(6)
    assert cells(renderer)[0] == [WHITE, BLACK, WHITE]


def test_a_tile_without_art_keeps_its_shape_until_shapes_are_hidden(quarters):
    world, renderer = mapped()
    stone = pixel(renderer, 8, 8)
    world.scenery.add_tiles(quarters, {Tile.SOLID: 1, Tile.EMPTY: 1}, tile_size=4, z=-1)
    world.scenery.add_tiles(quarters, {"T": 2}, MAP, tile_size=4)
    assert cells(renderer)[0] == [stone, GREEN, BLUE]
    world.scenery.show_shapes = False
    assert cells(renderer)[0] == [GREEN, GREEN, BLUE]


def test_pictures_need_something_to_go_to():
    with pytest.raises(TypeError, match="or to a character of the text that you give; got '#'"):
        World().scenery.add_tiles("a.png", {"#": 1})


def test_a_drawing_lies_between_the_sprites():
    world, renderer = stage(camera=Camera(zoom=2, center=(25, 25)))
    for z, color, side in ((0, RED, 30), (1, BLUE, 10)):
        world.spawn(Position(0, 0), AABB(side, side), Sprite(color=color, z=z))

    def draw(frame):
        frame.surface.fill(GREEN, (frame.camera.to_screen(0, 0), frame.camera.to_screen(20, 20)))

    display.add_drawing(world, draw)
    assert [pixel(renderer, at, at) for at in (10, 30, 50)] == [BLUE, GREEN, RED]
    display.remove_drawing(world, draw)
    assert extent(renderer, GREEN) is None


def test_a_tint_darkens_all_but_lights_and_the_interface():
    world, renderer = stage()
    world.scenery.background = (200, 200, 200, 255)
    world.spawn(night := Tint((0, 0, 128)))
    world.spawn(Position(60, 60), AABB(20, 20), light := Light(20, "white"))
    world.spawn(Anchor(), Bar(1, height=2, color="red"))
    assert [pixel(renderer, *at)[:3] for at in ((1, 1), (30, 30), (70, 70))] == [
        (255, 0, 0),
        (0, 0, 100),
        (200,) * 3,
    ]
    assert 0 < pixel(renderer, 84, 70).r == pytest.approx(pixel(renderer, 70, 55).r, abs=12)
    light.radius = 1e6
    assert pixel(renderer, 30, 30)[:3] == (200,) * 3
    night.lights, night.strength = False, 0.5
    assert pixel(renderer, 70, 70)[:3] == pytest.approx((100, 100, 150), abs=1)


def test_a_picture_can_fill_the_window_at_any_factor():
    with display.Window(size=(192, 120), resolution=(128, 72), scaling="fit") as window:
        window.show(World(), on_frame=lambda frame: frame.surface.fill("white"))
        window.frame(seconds=0)
        window.frame(seconds=0)
        lit = pygame.mask.from_threshold(pygame.display.get_surface(), WHITE, (1, 1, 1))
        assert lit.get_bounding_rects() == [(0, 6, 192, 108)]
    with pytest.raises(ValueError, match="scaling must be one of 'whole', 'fit'"):
        display.Window(scaling="stretch")


def test_write_returns_the_whole_box_wherever_it_is(window):
    frame = window.frame(seconds=0)
    assert [frame.write("HH", x, y) for x, y in ((0, 0), (310, 0), (-99, -99))] == [
        (0, 0, 24, 20),
        (310, 0, 24, 20),
        (-99, -99, 24, 20),
    ]


@pytest.mark.parametrize(("keys", "ticks"), [(None, 6), ({"pause": "f2"}, 0)])
def test_a_frozen_game_has_only_the_debug_keys_that_it_binds(monkeypatch, keyboard, keys, ticks):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with display.Window(size=(64, 64), keys=keys) as window:
        world = window.show(World()).world
        keyboard("f2", "f4")
        window.frame(seconds=0.1)
    assert world.tick == ticks


def test_the_costs_count_handlers_and_the_users_drawing(window, keyboard, monkeypatch):
    now = [0.0]
    for name in ("_debug.time.perf_counter", "_window.perf_counter", "_renderer.perf_counter"):
        monkeypatch.setattr(f"ecs_platforms.display.{name}", lambda: now[0])

    def spend(seconds):
        return lambda _: now.append(now.pop() + seconds)

    world = World()
    world.spawn(Timer(0))
    world.on(TimerFinished, spend(1))
    display.add_drawing(world, spend(2))
    window.show(world, on_frame=spend(4))
    keyboard("f5")
    window.frame(seconds=1 / 60)
    assert {name: cost for name, cost in window._tools._costs.items() if cost} == {
        "handlers": 1,
        "whole tick": 1,
        "your drawing": 6,
    }


def test_an_attachment_follows_a_sprites_angle_and_its_picture_turns(quarters):
    world, renderer = stage(top_down=True)
    ship = world.spawn(Position(50, 50), hull := Sprite(visible=False))
    gun = world.spawn(Attach(ship, 20, 0, turn=True), Sprite(image=quarters))
    assert pixel(renderer, 68, 48) == RED
    hull.angle = 90
    world.step()
    assert (place(world, gun), pixel(renderer, 48, 68)) == ((50, 70), BLUE)
    hull.angle = 30
    world.step()
    assert place(world, gun) == pytest.approx((50 + 20 * 3**0.5 / 2, 60))
