"""Animation, text, rotation, parallax, the camera's dead zone and bounds, and GIFs."""

import pygame
import pytest
from PIL import Image, ImageSequence
from screens import extent, pixel, stage

from ecs_platforms import (
    AABB,
    Animation,
    Character,
    Clip,
    Controls,
    Position,
    Sensor,
    Sprite,
    Text,
    TileMap,
    Velocity,
    World,
)
from ecs_platforms.components.scenery import Decal, DecalLayer, Picture
from ecs_platforms.display import Camera, save_animation


@pytest.fixture
def sheet(tmp_path):
    """Three by two frames of 8 px. Green tells the number, and blue marks the right half."""
    image = pygame.Surface((24, 16))
    for number in range(6):
        x, y = number % 3 * 8, number // 3 * 8
        image.fill((255, number, 0), (x, y, 4, 8))
        image.fill((255, number, 255), (x + 4, y, 4, 8))
    pygame.image.save(image, tmp_path / "sheet.png")
    return str(tmp_path / "sheet.png")


def shown(world, renderer, entity):
    """Return the frame's number, and whether it is mirrored."""
    renderer.process()
    place = world.get(entity, Position)
    color = renderer.surface.get_at((int(place.x) + 1, int(place.y) + 1))
    return color.g, color.b == 255


def test_a_clip_loops_or_holds_and_starts_over_when_chosen(sheet):
    world, renderer = stage()
    animation = Animation((8, 8), {"spin": Clip([1, 5], 30), "pop": Clip([2, 3, 4], 30, loop=False)})
    coin = world.spawn(Position(0, 0), AABB(8, 8), Sprite(image=sheet), animation)
    frames = []
    for turn in range(7):
        animation.playing = "pop" if turn >= 3 else None
        before = world.digest()
        frames.append(shown(world, renderer, coin)[0])
        assert world.digest() == before
        world.step(2)
    assert frames == [1, 5, 1, 2, 3, 4, 4]


def test_a_character_picks_its_clip_and_facing(sheet):
    world, renderer = stage(TileMap.from_text("......\n......\n######"), gravity=900)
    clips = {"run": Clip([1]), "idle": Clip([2]), "jump": Clip([3])}
    hero = world.spawn(
        Position(60, 4), AABB(8, 8), Character(), Sprite(image=sheet), Animation((8, 8), clips)
    )
    world.step(5)
    assert shown(world, renderer, hero) == (3, False)  # falling, for which there is no clip
    world.step(30)
    assert shown(world, renderer, hero) == (2, False)
    world.get(hero, Controls).x = -1
    world.step(10)
    assert shown(world, renderer, hero) == (1, True)


def test_a_missing_frame_warns_and_an_unknown_clip_is_named(sheet):
    world, renderer = stage()
    animation = Animation((8, 8), {"spin": Clip([6])})
    world.spawn(Position(0, 0), Sprite(image=sheet), animation)
    with pytest.warns(UserWarning, match="no frame 6"):
        renderer.process()
    animation.playing = "spn"
    with pytest.raises(ValueError, match=r"spin.*'spn'"):
        renderer.process()


def test_angle_offset_and_visible_may_change_between_frames():
    world, renderer = stage()
    sprite = Sprite(color="red")
    world.spawn(Position(40, 40), AABB(20, 4), sprite)
    assert extent(renderer) == (40, 40, 20, 4)
    sprite.angle = 90
    assert extent(renderer) == (48, 32, 4, 20)
    sprite.offset = (3, -2)
    assert extent(renderer) == (51, 30, 4, 20)
    sprite.visible = 0
    assert extent(renderer) is None


def test_rotation_is_clockwise(sheet):
    world, renderer = stage()
    world.spawn(Position(0, 0), AABB(8, 8), Sprite(image=sheet, area=(0, 0, 8, 8), angle=90))
    assert extent(renderer) == (0, 0, 8, 4)  # the left half went to the top


def test_a_far_sprite_scrolls_less():
    world, renderer = stage(camera=Camera(zoom=1, center=(90, 50)))
    world.spawn(Position(60, 10), AABB(4, 4), Sprite(color="red", parallax=0.5))
    assert extent(renderer) == (40, 10, 4, 4)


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


def test_text_is_in_the_world_or_on_the_screen_and_keeps_its_depth():
    world, renderer = stage(camera=Camera(zoom=2, center=(35, 25)))
    text = Text("H", color="red")
    sign = world.spawn(Position(20, 5), text)
    assert extent(renderer) == (20, 10, 10, 14)
    cover = Sprite(color="blue")
    world.spawn(Position(0, 0), AABB(90, 90), cover)
    assert extent(renderer) is not None
    cover.z = 1
    assert extent(renderer) is None
    text.on_screen, text.text = True, "H\nHé"
    assert extent(renderer)[:2] == (40, 10)
    world.despawn(sign)
    assert extent(renderer) is None


def test_the_camera_waits_for_the_edge_of_its_dead_zone_and_keeps_in_bounds():
    camera = Camera(zoom=1, dead_zone=(40, 0), bounds=(-500, -500, 650, 1000))
    world, renderer = stage(camera=camera)
    camera.target = world.spawn(Position(0, 0))
    lefts = []
    for x in (0, 20, 30, -10, -15, 400):
        world.teleport(camera.target, x, 0)
        renderer.process()
        lefts.append(camera.to_world(0, 0)[0])
    assert lefts == [-50, -50, -40, -40, -45, 50]


def test_the_overlay_shows_sensors():
    world, renderer = stage()
    renderer.debug = True
    world.spawn(Position(10, 10), AABB(20, 20), Sensor())
    assert extent(renderer, "#b388ff") == (10, 10, 20, 20)


def test_a_gif_shows_the_ticks_at_their_own_pace(tmp_path):
    world, _ = stage()
    world.spawn(Position(0, 0), AABB(2, 2), Velocity(60, 0), Sprite(color="#fe6347"))
    save_animation(world, tmp_path / "a.gif", ticks=58, size=(64, 8), camera=Camera(zoom=1, center=(32, 4)))
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert [picture.getbbox()[0] for picture, _ in frames] == list(range(0, 60, 2))
    assert frames[-1][0].getpixel((58, 0)) == (0xFE, 0x63, 0x47)
    assert (sum(length for _, length in frames), world.tick) == (1000, 58)


def test_a_gif_may_stand_still_for_longer_than_one_frame_can_last(tmp_path):
    save_animation(World(tick_rate=1), tmp_path / "a.gif", ticks=700, size=(8, 8))
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (1, 655_350)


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


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Clip([]), "Clip.frames"),
        (lambda: Clip([0], 0), "Clip.fps"),
        (lambda: Animation(8, {"a": Clip([0])}), "Animation.frame_size"),
        (lambda: Animation((8, 8), {"a": [0]}), "Animation.clips"),
        (lambda: Text("a", color=5), "Text.color"),
        (lambda: Sprite(offset=3), "Sprite.offset"),
        (lambda: Camera(dead_zone=(-1, 0)), "Camera.dead_zone"),
        (lambda: Camera(bounds=(0, 0, 0, 9)), "Camera.bounds"),
    ],
)
def test_bad_values_are_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
