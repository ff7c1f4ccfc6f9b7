"""How the renderer shows elevations, hills and routes."""

import pygame
from screens import BLACK, RED, extent, pixel, stage

from ecs_platforms import AABB, Elevation, Position, Sprite, Tile, TileMap, Walk
from ecs_platforms.display import Camera, RenderSystem


def hill():
    tiles = TileMap(6, 6)
    tiles[2, 3] = Tile(height=12)
    return tiles


def test_an_elevation_raises_a_sprite_smoothly():
    tiles = TileMap.from_rows([[Tile(height=8 + 16 * column, ramp=(16, 0)) for column in range(3)]] * 6)
    world, renderer = stage(tiles)
    world.spawn(Position(4, 68), AABB(8, 8), Sprite(color=RED), Elevation(8), Walk((2, 4), 480))
    assert extent(renderer) == (4, 60, 8, 8)
    world.step()
    assert [extent(renderer, alpha=alpha)[:2] for alpha in (0, 0.5, 1)] == [(4, 60), (8, 56), (12, 52)]


def test_the_shadow_comes_and_goes_with_the_elevation():
    world, renderer = stage()
    world.scenery.background = (255, 255, 255, 255)
    entity = world.spawn(Position(40, 40), AABB(20, 20), Sprite(color=RED))
    assert pixel(renderer, 50, 61).r == 255
    world.add(entity, Elevation())
    assert pixel(renderer, 50, 61).r < 200
    world.remove(entity, Elevation)
    assert pixel(renderer, 50, 61).r == 255


def test_a_high_tile_is_raised_above_a_cliff_and_behind_sprites():
    world, renderer = stage(hill())
    plain, top, cliff = (pixel(renderer, 34, y) for y in (20, 44, 57))
    assert top.g > plain.g > plain.r
    assert cliff.r > cliff.g
    world.spawn(Position(32, 40), AABB(8, 8), Sprite(color=RED, z=-5))
    assert extent(renderer) == (32, 40, 8, 8)


def test_edits_to_hills_look_as_if_drawn_afresh():
    world, renderer = stage(TileMap(40, 40), size=(640, 640))
    edits = [Tile(height=40), Tile(height=-9), Tile(height=20, ramp=(8, -8)), Tile.SOLID, Tile.HAZARD]
    for number, tile in enumerate([*edits, *edits, Tile(height=1e9), Tile.EMPTY]):
        renderer.process()
        world.tiles[15 + number % 2, 16 + number % 3] = tile
        renderer.process()
        fresh = RenderSystem(world, pygame.Surface((640, 640)))
        fresh.process()
        assert pygame.image.tobytes(renderer.surface, "RGB") == pygame.image.tobytes(fresh.surface, "RGB")


def test_costs_tint_a_flat_map():
    _, renderer = stage(TileMap.from_rows([[Tile(cost=cost) for cost in (1, 2, 8, float("inf"))]]))
    plain, dear, dearer, blocked = (pixel(renderer, 8 + 16 * column, 8) for column in range(4))
    assert plain == BLACK
    assert 0 < dear.r < dearer.r <= blocked.r


def test_the_camera_reaches_a_hill_on_the_top_row():
    tiles = TileMap(20, 20)
    tiles[0, 0] = Tile(height=30)
    camera = Camera(center=(0, -100), zoom=1)
    stage(tiles, camera=camera)[1].process()
    assert camera.to_screen(0, -30) == (0, 0)


def test_the_overlay_shows_what_is_left_of_a_route():
    world, renderer = stage(TileMap(6, 1))
    renderer.debug = True
    world.spawn(Position(8, 8), Walk((5, 0), 60))
    world.step(40)
    left, _, width, _ = extent(renderer, pygame.Color("#00ffe1"))
    assert left == 48
    assert 88 <= left + width <= 92
