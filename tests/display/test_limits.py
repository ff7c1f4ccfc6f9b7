"""Pictures that are too large, and too many of them."""

import struct
import weakref
import zlib

import pygame
import pytest
from screens import BLUE, RED, extent, pixel, stage

from ecs_platforms import AABB, Position, Rigid, Sprite, Text, TileMap, World
from ecs_platforms.components.scenery import Decal, DecalLayer, Picture
from ecs_platforms.display import Camera, Frame, RenderSystem, _sprites

HUGE = 1_000_000


@pytest.fixture(autouse=True)
def halves(tmp_path, monkeypatch):
    """Have halves.png be a red pixel beside a blue one."""
    image = pygame.Surface((2, 1))
    image.fill(RED)
    image.set_at((1, 0), BLUE)
    monkeypatch.chdir(tmp_path)
    pygame.image.save(image, "halves.png")


@pytest.mark.parametrize(
    "parts",
    [
        [Sprite(image="halves.png", size=(HUGE, HUGE), angle=10)],
        [Sprite(image="halves.png", area=(0, 0, HUGE, HUGE))],
        [Sprite(size=(HUGE, HUGE), angle=10)],
        [Sprite(size=(30_000, 1), angle=45)],
        [Sprite(size=(40_000, 4), angle=180)],
        [Sprite(), AABB(HUGE, HUGE), Rigid()],
        [Sprite(), AABB(HUGE, HUGE), Rigid(shape="circle")],
        [Text("wide" * HUGE)],
        [Text("é" * 100_000, size=80)],
    ],
)
def test_a_picture_that_is_too_large_names_its_entity(parts):
    world, renderer = stage()
    entity = world.spawn(Position(0, 0), *parts)
    with pytest.raises(ValueError, match=f"entity {entity}: .* pixels is too large"):
        renderer.process()
    world.despawn(entity)
    world.spawn(Position(0, 0), AABB(4, 4), Sprite(color=RED))
    assert extent(renderer) == (0, 0, 4, 4)


def test_a_size_beyond_all_coordinates_is_named():
    world, renderer = stage()
    world.get(world.spawn(Position(0, 0), Sprite()), Sprite).size = 1e308, 1
    with pytest.raises(ValueError, match=r"Sprite\.size"):
        renderer.process()


def test_huge_tiles_and_letters_are_refused():
    _, renderer = stage(TileMap.from_text("#", 4096), camera=Camera(zoom=64))
    with pytest.raises(ValueError, match="too large"):
        renderer.process()
    with pytest.raises(ValueError, match="too large"):
        Frame(renderer.surface, renderer.camera, []).write("é", 0, 0, size=HUGE)


@pytest.mark.parametrize("size", [(HUGE, HUGE), (HUGE, 10), (6000, 6000)])
def test_huge_scenery_is_drawn_unless_it_is_turned(size):
    world, renderer = stage()
    picture = Picture("halves.png", None, size)
    world.scenery._layers = [DecalLayer(name="", z=0, decals=[Decal(picture, 50 - size[0] / 2, 0)])]
    assert (pixel(renderer, 49, 5), pixel(renderer, 50, 5)) == (RED, BLUE)
    world.scenery._layers = [DecalLayer(name="", z=0, decals=[Decal(picture, 0, 0, 45)])]
    with pytest.raises(ValueError, match=r"halves\.png: .* too large"):
        renderer.process()


@pytest.mark.parametrize("side", [10_000, 20_000])
def test_a_file_of_too_many_pixels_is_never_unpacked(tmp_path, side):
    data = bytearray((tmp_path / "halves.png").read_bytes())
    data[16:24] = struct.pack(">II", side, side)  # only the header says so: unpacking would fail otherwise
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "vast.png").write_bytes(data)
    world, renderer = stage()
    world.spawn(Position(0, 0), AABB(8, 8), Sprite(image="vast.png"))
    with pytest.warns(UserWarning, match=r"vast\.png.*too large"):
        assert pixel(renderer, 0, 0) == pygame.Color("magenta")


def test_a_fade_keeps_a_bounded_number_of_pixels(monkeypatch):
    monkeypatch.setattr(_sprites, "MAX_COLORED", 5 * 100 * 100)
    world, renderer = stage()
    curtain = Sprite()
    world.spawn(Position(0, 0), AABB(100, 100), curtain)
    drawn = []
    for red in range(40):
        curtain.color = red, 0, 0
        assert pixel(renderer, 5, 5).r == red
        drawn.append(weakref.ref(renderer._drawables().shortlist.sprites[0].art.surface))
    assert sum(surface() is not None for surface in drawn) <= 5


@pytest.mark.parametrize("size", [(HUGE, HUGE), (HUGE, 10), (6000, 6000)])
@pytest.mark.parametrize("flipped", [False, True])
def test_a_huge_sprite_is_drawn_flipped_and_tinted(size, flipped):
    world, renderer = stage()
    world.spawn(Position(50, 5), Sprite(image="halves.png", size=size, flip_x=flipped, tint=(255, 255, 128)))
    expected = [tuple(pygame.Color(RED))[:3], (0, 0, 128)][:: -1 if flipped else 1]
    assert [tuple(pixel(renderer, x, 5))[:3] for x in (49, 50)] == expected


@pytest.mark.parametrize("as_scenery", [False, True])
@pytest.mark.parametrize("zoom", [0.9, 1, 1.02, 2, 3, 40])
def test_only_the_part_of_a_large_picture_that_shows_is_scaled(zoom, as_scenery, monkeypatch):
    ground = pygame.Surface((2000, 1600))
    ground.fill(RED)
    ground.fill(BLUE, (1000, 0, 1000, 1600))
    pygame.image.save(ground, "ground.bmp")
    world = World(top_down=True)
    if as_scenery:
        decal = Decal(Picture("ground.bmp", None, ground.size), 0, 0)
        world.scenery._layers = [DecalLayer(name="", z=0, decals=[decal])]
    else:
        world.spawn(Position(1000, 800), Sprite(image="ground.bmp"))
    made = []
    for name in "scale", "smoothscale":
        real = getattr(pygame.transform, name)
        monkeypatch.setattr(
            pygame.transform, name, lambda image, size, real=real: made.append(size) or real(image, size)
        )
    surface = pygame.Surface((600, 400))
    RenderSystem(world, surface, camera=Camera(center=(1000, 800), zoom=zoom)).process()
    assert 0 < sum(width * height for width, height in made) < 4 * 600 * 400
    for color, left in (RED, 0), (BLUE, 302):  # with no seams between the parts
        half = surface.subsurface(left, 0, 298, 400)
        assert pygame.mask.from_threshold(half, color, (8, 8, 8)).count() == 298 * 400


def test_a_fade_does_not_crowd_out_the_pictures_that_are_not_tinted(monkeypatch):
    monkeypatch.setattr(_sprites, "MAX_COLORED", 2000)
    world, renderer = stage()
    sprite = Sprite(image="halves.png")
    world.spawn(Position(5, 5), sprite)
    shown = []
    for sprite.alpha in (1, *(step / 50 for step in range(1, 50)), 1):
        renderer.process()
        shown.append(renderer._drawables().shortlist.sprites[0].art)
    assert shown[0] is shown[-1]
