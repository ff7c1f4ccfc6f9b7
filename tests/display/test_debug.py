"""The debug overlay."""

import pygame
import pytest
from screens import BLACK, extent, pixel, stage

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Character,
    Hazard,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sensor,
    Tile,
    TileMap,
    Walk,
    World,
    Zone,
    circle_path,
)
from ecs_platforms.display import Camera, RenderSystem
from ecs_platforms.display import _debug as overlay


def drawn(world):
    surface = pygame.Surface((64, 64), 0, 32)
    RenderSystem(world, camera=Camera(center=(32, 32), zoom=1), debug=True).draw(surface)
    return surface


def test_the_debug_overlay_shows_boxes_and_paths_without_sprites():
    world, renderer = stage(gravity=900)
    world.spawn(
        Position(10, 60), AABB(20, 10), Kinematic(), PathFollow([PathNode(10, 60), PathNode(1e9, 60)], 10)
    )
    world.spawn(Position(12, 50), AABB(10, 10), Character())
    world.step()
    points = [(90, 65), (10, 68), (17, 55)]
    assert all(pixel(renderer, *point) == BLACK for point in points)
    renderer.debug = True
    assert all(pixel(renderer, *point) != BLACK for point in points)


def test_the_overlay_shows_sensors():
    world, renderer = stage()
    renderer.debug = True
    world.spawn(Position(10, 10), AABB(20, 20), Sensor())
    assert extent(renderer, "#b388ff") == (10, 10, 20, 20)


def test_the_overlay_shows_what_is_left_of_a_route():
    world, renderer = stage(TileMap(6, 1))
    renderer.debug = True
    world.spawn(Position(8, 8), Walk((5, 0), 60))
    world.step(40)
    left, _, width, _ = extent(renderer, pygame.Color("#00ffe1"))
    assert left == 48
    assert 88 <= left + width <= 92


@pytest.mark.parametrize(
    ("make", "color"),
    [
        (Zone, overlay.ZONE),
        (Hazard, overlay.HAZARD),
        (lambda: Body(bounce=1), overlay.BOUNCY),
        (lambda: Kinematic(friction=0.1), overlay.ICE),
        (lambda: Kinematic(spring=9), overlay.SPRING),
    ],
)
def test_each_kind_of_box_has_its_color(make, color):
    world = World()
    world.spawn(Position(8, 8), AABB(20, 20), make())
    assert drawn(world).get_at((8, 15)) == pygame.Color(color)


def test_it_shows_materials_links_and_curves():
    world = World(TileMap(4, 4))
    world.tiles[3, 3] = Tile(solid=Tile.SOLID.solid, friction=3)
    world.spawn(Attach(world.spawn(Position(2, 60), AABB(2, 2)), 30, 0), AABB(2, 2))
    world.spawn(circle_path(30, 26, 20, 9))
    surface = drawn(world)
    assert surface.get_at((48, 56)) == pygame.Color(overlay.MUD)
    assert pygame.Color(overlay.LINK) in [surface.get_at((16, y)) for y in (60, 61)]
    assert pygame.Color(overlay.PATH) in [surface.get_at((44, y)) for y in (39, 40, 41)]
