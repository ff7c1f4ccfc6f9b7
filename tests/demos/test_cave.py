import math

import pygame
import pytest

from ecs_platforms import Boid, Flock, Position, Sprite, Velocity, World, display
from ecs_platforms.demos import cave


def painted(renderer):
    surface = pygame.Surface((120, 120), pygame.SRCALPHA)
    renderer.draw(surface)
    return pygame.mask.from_surface(surface)


@pytest.mark.parametrize("degrees", [0, 45, 90, 180, 225, 270, 359])
def test_a_plain_boid_points_along_its_velocity_until_it_is_no_boid(degrees):
    world, velocity = World(), Velocity(0, 5)
    boid = world.spawn(Position(0, 0), velocity, Boid(world.spawn(Flock(10, 50))), Sprite())
    renderer = display.RenderSystem(world, camera=display.Camera(center=(0, 0), zoom=10), clear=False)
    painted(renderer)
    way = pygame.Vector2(1, 0).rotate(degrees)
    velocity.x, velocity.y = way
    nose, tail = way * 25 + (60, 60), way * -25 + (60, 60)
    assert (painted(renderer).get_at(nose), painted(renderer).get_at(tail)) == (1, 0)
    world.remove(boid, Boid)
    assert painted(renderer).get_at(tail)


def test_the_boids_stay_in_the_cave_and_off_the_predator():
    world = cave.build(80)
    [(_, (flock,))] = world.query(Flock)
    _, (_, first) = world.query(Boid, Position)[0]
    predator = first.x + 1, first.y
    world.teleport(flock.target, *predator)
    world.step(60)
    for _, (_, place) in world.query(Boid, Position):
        assert not world.tiles[world.tiles.cell_at(place.x, place.y)].solid
        assert math.dist(predator, (place.x, place.y)) > 30


def test_the_cave_has_no_way_out():
    tiles = cave.carve()
    rim = [(column, row) for column in (0, tiles.columns - 1) for row in range(tiles.rows)]
    rim += [(column, row) for row in (0, tiles.rows - 1) for column in range(tiles.columns)]
    assert all(tiles[cell].solid for cell in rim)
