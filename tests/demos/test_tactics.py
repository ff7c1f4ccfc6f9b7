"""The tactics demo, played with scripted clicks."""

import pygame
import pytest

from ecs_platforms import Elevation, TileVisited, Walk, WalkFinished
from ecs_platforms.demos import tactics
from ecs_platforms.demos.tactics import Board, outline, pick
from ecs_platforms.display import Camera, Frame, RenderSystem


class Table:
    def __init__(self):
        self.world = tactics.build()
        [(self.scout, (self.score,))] = self.world.query(tactics.Scout)
        self.camera, self.surface = Camera(zoom=2), pygame.Surface((800, 640))
        self.renderer = RenderSystem(self.world, self.surface, camera=self.camera)
        self.board = Board(self.world)
        self.show()

    def show(self, *events):
        self.renderer.process()
        self.board.update(Frame(self.surface, self.camera, list(events)))

    def pixel_of(self, cell):
        return self.camera.to_screen(*top_of(self.world.tiles, cell))

    def click(self, cell, button=pygame.BUTTON_LEFT):
        kinds = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
        self.show(*(pygame.Event(kind, pos=self.pixel_of(cell), button=button) for kind in kinds))

    def finish(self):
        events = self.world.step(300)
        assert not self.world.has(self.scout, Walk)
        return [event.cell for event in events if isinstance(event, TileVisited)]


def top_of(tiles, cell):
    """A point near the far edge of a cell's top, which no hill on this board hides."""
    (left, far_left), (right, far_right), *_ = outline(tiles, cell, 0.1)
    return (left + right) / 2, (far_left + far_right) / 2


@pytest.fixture
def table():
    table = Table()
    table.click(tactics.START)
    return table


def test_picking_allows_for_heights():
    tiles = tactics.build().tiles
    assert tiles.cell_at(*top_of(tiles, (5, 2))) == (5, 0)
    for cell in [(5, 2), (5, 0), (1, 4), (5, 5), (13, 4), (15, 9), (3, 7)]:
        assert pick(tiles, *top_of(tiles, cell)) == cell
    assert pick(tiles, -1, 50) is pick(tiles, 50, -50) is pick(tiles, 50, 500) is None


def test_clicking_the_scout_shows_its_range():
    table = Table()
    near, far = table.pixel_of((4, 7)), table.pixel_of((15, 4))
    before = table.surface.copy()
    table.click(tactics.START)
    assert table.surface.get_at(near).b > before.get_at(near).b + 40
    assert table.surface.get_at(far) == before.get_at(far)


def test_a_click_out_of_range_moves_nobody(table):
    table.click((15, 4))
    assert table.finish() == []


def test_the_scout_takes_the_ramp_up_the_hill(table):
    table.click((5, 4))
    visited = table.finish()
    assert (5, 5) in visited
    assert visited[-1] == (5, 4)
    assert table.world.get(table.scout, Elevation).height == tactics.STOREY


def test_a_hidden_mine_ends_the_move_and_goes_off_once(table):
    table.click((9, 8))
    assert table.finish()[-1] == tactics.cell_of(table.world, table.scout) == (8, 8)
    assert table.world.tiles[8, 8].cost == tactics.CRATER_COST
    for cell in [(7, 8), (8, 8)]:
        table.click(cell)
        assert table.finish() == [cell]
    assert table.score.blasts == 1


def test_a_wall_painted_during_a_walk_is_walked_around(table):
    finished = []
    table.world.on(WalkFinished, finished.append)
    table.click((6, 6))
    table.world.step(5)
    assert (5, 6) in table.world.get(table.scout, Walk).route
    table.click((5, 6), pygame.BUTTON_RIGHT)
    visited = table.finish()
    assert (5, 6) not in visited
    assert visited[-1] == (6, 6)
    assert [event.reached for event in finished] == [True]


def test_a_cleared_wall_leaves_the_ground_as_it_was(table):
    tiles, ground = table.world.tiles, table.world.tiles[8, 1]
    table.click((8, 1), pygame.BUTTON_RIGHT)
    assert tiles[8, 1].solid
    table.click((8, 1), pygame.BUTTON_RIGHT)
    assert tiles[8, 1] == ground


def test_every_coin_can_be_collected(table):
    for coin in tactics.COINS:
        for _ in range(len(tactics.MINES) + 1):
            tactics.send(table.world, table.scout, coin)
            table.world.step(600)
    assert table.score.coins == len(tactics.COINS)
