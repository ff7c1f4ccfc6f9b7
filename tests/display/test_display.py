"""What the renderer puts on a surface."""

import dataclasses
from pathlib import Path

import esper
import pygame
import pytest
from screens import BLACK, BLUE, GREEN, RED, WHITE, extent, pixel, stage

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sprite,
    Tile,
    TileMap,
    Velocity,
    World,
    demos,
)
from ecs_platforms.components.scenery import Decal, DecalLayer, Picture, TileLayer
from ecs_platforms.display import Camera, RenderSystem, save_picture


@pytest.fixture
def quarters(tmp_path):
    """An 8 by 8 image: red and green above blue and white."""
    image = pygame.Surface((8, 8))
    for color, corner in ((RED, (0, 0)), (GREEN, (4, 0)), (BLUE, (0, 4)), (WHITE, (4, 4))):
        image.fill(color, (corner, (4, 4)))
    pygame.image.save(image, tmp_path / "quarters.png")
    return str(tmp_path / "quarters.png")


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


def test_a_plain_shape_fills_its_box_and_follows_changes():
    world, renderer = stage()
    entity = world.spawn(Position(10, 20), AABB(30, 5), Sprite(color="red"))
    assert extent(renderer) == (10, 20, 30, 5)
    world.get(entity, AABB).height = 9
    world.get(entity, Sprite).color = color = [0, 255, 0]
    assert extent(renderer, GREEN) == (10, 20, 30, 9)
    color[1:] = 0, 255
    assert extent(renderer, BLUE) == (10, 20, 30, 9)
    world.despawn(entity)
    assert extent(renderer, BLUE) is None


def test_a_plain_shape_follows_the_loss_and_gain_of_its_box():
    world, renderer = stage()
    entity = world.spawn(Position(10, 20), AABB(30, 5), Sprite(color="red"))
    assert extent(renderer) == (10, 20, 30, 5)
    world.remove(entity, AABB)
    assert extent(renderer) == (7, 17, 6, 6)
    world.add(entity, AABB(2, 3))
    assert extent(renderer) == (10, 20, 2, 3)


def test_a_position_in_single_precision_is_drawn_in_its_place():
    single = pytest.importorskip("numpy").float32
    world, renderer = stage()
    entity = world.spawn(Position(0, 20), AABB(3, 4), Sprite(color="red"))
    world.get(entity, Position).x = single(10)
    assert extent(renderer) == (10, 20, 3, 4)


def test_a_shape_far_larger_than_the_view_ends_where_its_box_does():
    world, renderer = stage()
    world.spawn(Position(-999_960, -999_930), AABB(1_000_000, 1_000_000), Sprite(color="red"))
    assert extent(renderer) == (0, 0, 40, 70)


def test_entities_made_by_plain_esper_calls_are_drawn():
    world, renderer = stage()
    with world:
        esper.create_entity(Position(1, 2), AABB(3, 4), Sprite(color="red"))
    assert extent(renderer) == (1, 2, 3, 4)


def test_sprites_are_drawn_by_z_and_then_by_id():
    world, renderer = stage(TileMap.from_text("#"))
    red = world.spawn(Position(0, 0), AABB(9, 9), Sprite(color=RED, z=1))
    green = world.spawn(Position(0, 0), AABB(9, 9), Sprite(color=GREEN))
    assert pixel(renderer, 4, 4) == RED
    world.get(red, Sprite).z = 0
    assert pixel(renderer, 4, 4) == GREEN
    world.remove(green, Sprite)
    assert pixel(renderer, 4, 4) == RED
    world.get(red, Sprite).z = -1
    assert pixel(renderer, 4, 4) not in (RED, BLACK)


def test_an_image_stands_on_its_box_or_is_centered_on_its_point(quarters):
    world, renderer = stage()
    entity = world.spawn(Position(10, 10), AABB(20, 20), Sprite(image=quarters))
    assert extent(renderer) == (16, 22, 4, 4)
    world.remove(entity, AABB)
    assert extent(renderer) == (6, 6, 4, 4)
    world.get(entity, Sprite).flip_x = True
    assert extent(renderer) == (10, 6, 4, 4)
    world.add(entity, Sprite(image=quarters, area=pygame.Rect(0, 0, 4, 4), size=(10, 6)))
    assert extent(renderer) == (5, 7, 10, 6)


def test_a_missing_image_is_one_warning_and_a_placeholder():
    world, renderer = stage()
    world.spawn(Position(0, 0), AABB(8, 8), Sprite(image="absent.png"))
    world.spawn(Position(20, 0), AABB(9, 9), Sprite(image="absent.png"))
    with pytest.warns(UserWarning, match="absent.png") as caught:
        colors = [pixel(renderer, 0, 0), pixel(renderer, 20, 0)]
    assert len(caught) == 1
    assert colors == [pygame.Color("magenta")] * 2


def test_a_sprite_holds_plain_data():
    sprite = Sprite(image=Path("hero.png"), color=pygame.Color(1, 2, 3))
    assert (sprite.image, sprite.color) == ("hero.png", (1, 2, 3, 255))
    with pytest.raises(TypeError, match=r"Sprite\.image.*Surface"):
        Sprite(image=pygame.Surface((1, 1)))


@pytest.mark.parametrize("color", ["tomatoe", "#12", (300, 0, 0), (1, 2), None])
def test_a_bad_color_is_named(color):
    world, renderer = stage()
    world.get(world.spawn(Position(0, 0), Sprite()), Sprite).color = color
    with pytest.raises(ValueError, match=r"Sprite\.color") as error:
        renderer.process()
    assert repr(color) in str(error.value)


@pytest.mark.parametrize("kind", [[], [Body], [Kinematic]])
def test_drawing_interpolates_between_ticks(kind):
    world, renderer = stage()
    world.spawn(Position(0, 0), AABB(4, 4), Velocity(1200, 0), Sprite(color=RED), *(one() for one in kind))
    world.step(2)
    assert [extent(renderer, alpha=alpha)[0] for alpha in (0, 0.25, 1)] == [20, 25, 40]


def test_a_platform_moved_by_hand_is_interpolated_like_its_rider():
    world, renderer = stage(gravity=900)
    platform = world.spawn(Position(0, 50), AABB(20, 4), Kinematic(), Sprite(color=RED))
    world.spawn(Position(0, 46), AABB(4, 4), Body(), Sprite(color=GREEN))
    world.step()
    world.get(platform, Position).x = 40
    world.step()
    assert extent(renderer, RED, 0.5)[0] == extent(renderer, GREEN, 0.5)[0] == 20


def test_a_teleport_is_not_interpolated():
    world, renderer = stage()
    entity = world.spawn(Position(0, 0), AABB(4, 4), Body(), Sprite(color=RED))
    world.step()
    world.teleport(entity, 40, 0)
    assert extent(renderer, alpha=0.5)[0] == 40
    world.step()
    world.get(entity, Position).x = 80
    assert extent(renderer, alpha=0.5)[0] == 80
    world.step()
    assert extent(renderer, alpha=0.5)[0] == 80


def test_drawing_changes_no_state():
    drawn, undrawn = (demos.load("platforms").build() for _ in range(2))
    renderer = RenderSystem(drawn, pygame.Surface((320, 180)), camera=Camera(), debug=True)
    for _ in range(100):
        drawn.step(3)
        undrawn.step(3)
        renderer.process(0.5)
        assert drawn.digest() == undrawn.digest()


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


def test_the_camera_follows_and_stays_in_the_map():
    camera = Camera(zoom=2)
    world, renderer = stage(TileMap(100, 100), camera=camera)
    camera.target = world.spawn(Position(500, 500), AABB(10, 10), Sprite(color=RED))
    assert extent(renderer) == (40, 40, 20, 20)
    assert camera.to_world(40, 40) == (500, 500)
    world.teleport(camera.target, 0, 1590)
    assert extent(renderer) == (0, 80, 20, 20)
    world.despawn(camera.target)
    renderer.process()
    assert camera.to_screen(0, 1590) == (0, 80)


@pytest.mark.parametrize(("top_down", "top"), [(False, 68), (True, 34)])
def test_a_small_map_stands_on_the_bottom_or_lies_in_the_middle(top_down, top):
    _, renderer = stage(TileMap(2, 2), camera=Camera(zoom=1), top_down=top_down)
    renderer.process()
    assert renderer.camera.to_screen(0, 0) == (34, top)


@pytest.mark.parametrize("tile_size", [8, 16, 32, 70, 128])
def test_the_camera_shows_a_similar_number_of_tiles_of_any_size(tile_size):
    _, renderer = stage(TileMap(200, 200, tile_size), (1280, 720), Camera())
    renderer.process()
    top, bottom = (renderer.camera.to_world(0, y)[1] for y in (0, 720))
    assert 12 <= (bottom - top) / tile_size <= 24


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


def test_save_picture_writes_a_png_and_nothing_else(tmp_path):
    world, _ = stage()
    world.spawn(Position(5000, 0), AABB(8, 8), Character(), Sprite(color=RED))
    save_picture(world, tmp_path / "shot.png")
    assert pygame.image.load(tmp_path / "shot.png").get_at((640, 360)) == RED
    assert [path.name for path in tmp_path.iterdir()] == ["shot.png"]
