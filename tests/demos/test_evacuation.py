import pygame

from ecs_platforms import Position, Walk, display
from ecs_platforms.demos import evacuation
from ecs_platforms.demos.evacuation import EXITS, TILE, Tools, fill


def test_nobody_leaves_while_the_exits_are_shut_and_all_do_once_one_opens():
    world = evacuation.build(6)
    tools = Tools(world)
    exits = [(column * TILE, row * TILE) for column, row, _, _ in EXITS]
    for _, (walk,) in world.query(Walk):
        walk.speed = 600
    for door in exits:
        tools.toggle_door_at(*door)
    world.step(200)
    assert len(world.query(Walk)) == 6
    tools.toggle_door_at(*exits[0])
    world.step(200)
    assert world.query(Walk) == []
    fill(world, 10)
    assert len(world.query(Walk)) == 10


def test_a_shut_door_shows_red_and_walls_nobody_in():
    world = evacuation.build(1)
    person, (x, y) = world.single(Walk), (EXITS[0][0] * TILE, EXITS[0][1] * TILE)
    world.teleport(person, x + 1, y + 9)
    Tools(world).toggle_door_at(x, y)
    surface = pygame.Surface((64, 400))
    display.RenderSystem(world).draw(surface)
    assert surface.get_at((x + 4, y + 12)) == pygame.Color("#ff4d5e")
    assert world.get(person, Position).x >= x + TILE
