import pygame
import pytest

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Hazard,
    Kinematic,
    Position,
    Tile,
    TileMap,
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
