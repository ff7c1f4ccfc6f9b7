"""Plain tiles, scenery and heights, and edits to them."""

import dataclasses

import pygame
import pytest
from screens import BLACK, BLUE, GREEN, RED, extent, pixel, stage

from ecs_platforms import AABB, Position, Sprite, Tile, TileMap, World
from ecs_platforms.components.scenery import Decal, DecalLayer, Picture, TileLayer
from ecs_platforms.display import Camera, RenderSystem


def tile_layer(cells, columns, picture, z=0):
    rows = len(cells) // columns
    return TileLayer(
        name="",
        z=z,
        columns=columns,
        rows=rows,
        origin=(0, 0),
        tile_size=(8, 8),
        cells=cells,
        pictures={1: picture},
    )


def hill():
    tiles = TileMap(6, 6)
    tiles[2, 3] = Tile(height=12)
    return tiles


def test_only_a_top_down_map_has_neither_grass_nor_sky():
    def looks(world):
        renderer = RenderSystem(world, pygame.Surface((32, 32)))
        top = pixel(renderer, 8, 2)
        return top.g > max(top.r, top.b), pixel(renderer, 24, 0) != pixel(renderer, 24, 31)

    assert looks(World(TileMap.from_text("#.\n.."))) == (True, True)
    assert looks(World(TileMap.from_text("#.\n.."), gravity=0)) == (True, True)
    assert looks(World(TileMap.from_text("#.\n.."), top_down=True)) == (False, False)


@pytest.mark.parametrize("top_down", [False, True])
def test_plain_tiles_have_their_shapes(top_down):
    _, renderer = stage(TileMap.from_text("/-H^"), top_down=top_down)
    painted = [(14, 14), (24, 1), (34, 8), (52, 14)]
    bare = [(2, 2), (24, 12), (32, 8), (48, 0)]
    assert [pixel(renderer, *point) != BLACK for point in painted + bare] == [True] * 4 + [False] * 4


@pytest.mark.parametrize("other_edits", [0, 3000])
def test_an_edit_to_the_map_shows_at_once(other_edits):
    world, renderer = stage(TileMap.from_text("#.."))
    assert pixel(renderer, 8, 8) != BLACK
    world.tiles[0, 0], world.tiles[1, 0] = Tile.EMPTY, Tile.SOLID
    for count in range(other_edits):
        world.tiles[2, 0] = Tile.HALF if count % 2 else Tile.SOLID
    assert pixel(renderer, 8, 8) == BLACK != pixel(renderer, 24, 8)


def test_an_edit_replaces_the_walls_art_and_leaves_the_backdrop(quarters):
    world, renderer = stage(TileMap.from_text("#..", 8))
    world.scenery._layers += [
        tile_layer([1, 1, 1], 3, Picture(quarters, (0, 4, 4, 4), (8, 8)), z=-2),
        tile_layer([1, 0, 0], 3, Picture(quarters, (0, 0, 4, 4), (8, 8)), z=-1),
    ]
    assert (pixel(renderer, 4, 4), pixel(renderer, 12, 4)) == (RED, BLUE)
    world.tiles[0, 0], world.tiles[1, 0] = Tile.EMPTY, Tile.SOLID
    assert pixel(renderer, 4, 4) == BLUE != pixel(renderer, 12, 4)
    world.tiles[0, 0] = Tile.SOLID
    assert pixel(renderer, 4, 4) == RED


@pytest.mark.parametrize(
    ("flips", "green"),
    [
        ({}, (4, 0)),
        ({"flip_x": True}, (0, 0)),
        ({"flip_y": True}, (4, 4)),
        ({"flip_diagonal": True}, (0, 4)),
        ({"flip_diagonal": True, "flip_x": True}, (4, 4)),
    ],
)
def test_tile_images_flip(quarters, flips, green):
    world, renderer = stage()
    world.scenery._layers.append(tile_layer([1], 1, Picture(quarters, None, (8, 8), **flips)))
    assert extent(renderer, GREEN) == (*green, 4, 4)


def test_a_picture_may_reach_far_out_of_its_cell(quarters):
    world, renderer = stage(size=(600, 20))
    world.scenery._layers.append(tile_layer([1], 1, Picture(quarters, (0, 0, 4, 4), (500, 8), (30, 2))))
    assert extent(renderer) == (30, 2, 500, 8)


def test_decals_turn_clockwise_and_layers_fade(quarters):
    world, renderer = stage()
    layer = DecalLayer(name="", z=0, decals=[Decal(Picture(quarters, None, (8, 8)), 50, 50, 90)])
    world.scenery._layers.append(layer)
    assert extent(renderer) == (46, 50, 4, 4)
    world.scenery._layers[0] = dataclasses.replace(layer, opacity=0.5)
    assert pixel(renderer, 47, 51).r == pytest.approx(128, abs=2)


@pytest.mark.parametrize("zoom", [0.37, 1.3, 3])
def test_tiles_leave_no_seams_at_any_zoom(quarters, zoom):
    world, renderer = stage(size=(300, 300), camera=Camera(zoom=zoom, center=(500, 500)))
    world.scenery._layers.append(tile_layer([1] * 40_000, 200, Picture(quarters, (0, 0, 4, 4), (8, 8))))
    renderer.process()
    assert pygame.mask.from_threshold(renderer.surface, RED, (9, 9, 9, 255)).count() == 300 * 300


def test_a_frame_reads_only_the_cells_near_the_view(quarters):
    class Counted(list):
        reads = 0

        def __getitem__(self, index):
            self.reads += 1
            return super().__getitem__(index)

    world, renderer = stage()
    cells = Counted([1] * 1_000_000)
    world.scenery._layers.append(tile_layer(cells, 1000, Picture(quarters, None, (8, 8))))
    for _ in range(3):
        renderer.process()
    assert 0 < cells.reads < 2000


def test_a_far_layer_repeats_without_end(sheet):
    world, renderer = stage(camera=Camera(zoom=1, center=(50 - 8004, 50)))
    decal = Decal(Picture(sheet, (0, 0, 8, 8), (8, 8)), 0, 20)
    world.scenery._layers = [
        DecalLayer(name="far", z=-1, decals=[decal], parallax=(0.5, 1), repeat=(True, False))
    ]
    assert extent(renderer) == (2, 20, 98, 8)
    assert [renderer.surface.get_at((x, 20)).b for x in range(100)] == [
        255 * ((x - 2) % 8 >= 4) for x in range(100)
    ]


def test_an_animated_picture_plays_by_the_worlds_clock(sheet):
    world, renderer = stage()
    stills = tuple((sheet, (8 * number, 0, 8, 8), 100) for number in range(3))
    picture = Picture(sheet, None, (8, 8), animation=stills)
    world.scenery._layers = [DecalLayer(name="", z=0, decals=[Decal(picture, 0, 0)])]
    frames = []
    for _ in range(4):
        frames.append(pixel(renderer, 1, 1).g)
        world.step(6)
    assert frames == [0, 1, 2, 0]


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
