"""Tint, flash, alpha, scale, mirroring, sorting by y, frames from files, fonts and particles."""

import json
from pathlib import Path

import pygame
import pytest
from screens import BLACK, BLUE, RED, WHITE, extent, pixel, stage

from ecs_platforms import (
    AABB,
    Animation,
    Attach,
    Body,
    Character,
    Clip,
    Elevation,
    Kinematic,
    Position,
    Sprite,
    Text,
    Velocity,
    World,
)
from ecs_platforms.display import Camera, Emitter
from ecs_platforms.display._emitter import particles_of

FONT = Path(pygame.__file__).with_name("freesansbold.ttf")


def picture(path, size, color="red", area=None):
    image = pygame.Surface(size, pygame.SRCALPHA)
    image.fill(color, area)
    pygame.image.save(image, path)
    return str(path)


@pytest.mark.parametrize("image", [False, True])
def test_tint_alpha_and_scale_may_change_between_frames(tmp_path, image):
    world, renderer = stage()
    sprite = Sprite(image=picture(tmp_path / "a.png", (10, 10), "white") if image else None)
    world.spawn(Position(40, 40), AABB(10, 10), sprite)
    world.spawn(Position(0, 0), AABB(10, 10), Sprite(image=sprite.image))
    assert pixel(renderer, 45, 45) == pixel(renderer, 45, 45) == WHITE
    sprite.tint = "red"
    assert (extent(renderer), pixel(renderer, 5, 5)) == ((40, 40, 10, 10), WHITE)
    sprite.scale = (2, 0.5)
    assert extent(renderer) == (35, 45, 20, 5)
    sprite.alpha = 0.5
    assert pixel(renderer, 45, 47) == (128, 0, 0)
    sprite.scale = 0
    assert extent(renderer, (128, 0, 0)) is None


def test_a_flash_keeps_the_shape_ends_in_time_and_rewinds(tmp_path):
    world, renderer = stage()
    sprite = Sprite(image=picture(tmp_path / "a.png", (10, 10), "blue", (0, 0, 4, 10)))
    world.spawn(Position(0, 0), AABB(10, 10), sprite)
    world.step(5)
    before = world.digest()
    sprite.flash("red", 0.05)
    assert (extent(renderer), world.digest() != before) == ((0, 0, 4, 10), True)
    snapshot, colors = world.snapshot(), []
    for _ in range(5):
        world.step()
        colors.append(pixel(renderer, 1, 1))
    assert colors == [RED, RED, BLUE, BLUE, BLUE]
    world.restore(snapshot)
    assert pixel(renderer, 1, 1) == RED


@pytest.mark.parametrize(("zoom", "scale"), [(1, 1), (3, 1), (1, 2)])
def test_an_offset_is_mirrored_with_its_character(tmp_path, zoom, scale):
    world, renderer = stage(size=(300, 300), camera=Camera(zoom=zoom, center=(50, 50)))
    image = picture(tmp_path / "a.png", (32, 16), area=(0, 0, 12, 16))
    character, sprite = Character(), Sprite(image=image, offset=(10, 0), scale=scale)
    world.spawn(Position(44, 40), AABB(12, 16), character, sprite, Animation((32, 16), {"idle": Clip([0])}))
    right = extent(renderer)
    character.facing = -1
    assert extent(renderer) == right
    assert (right[0], right[2]) == (150 - 6 * zoom * scale, 12 * zoom * scale)


def test_an_upside_down_body_is_the_mirror_image(tmp_path):
    world, renderer = stage()
    body, image = Body(), picture(tmp_path / "a.png", (10, 20), area=(0, 0, 4, 3))
    world.spawn(Position(40, 45), AABB(10, 10), body, Sprite(image=image, offset=(0, 2)))
    assert extent(renderer) == extent(renderer) == (40, 37, 4, 3)
    body.upside_down = True
    assert extent(renderer) == (40, 60, 4, 3)


def test_an_attachment_is_the_mirror_image_when_its_parent_turns(tmp_path):
    world, renderer = stage()
    character, body = Character(), Body()
    hero = world.spawn(Position(45, 45), AABB(10, 10), character, body)
    sword = Sprite(image=picture(tmp_path / "a.png", (12, 6), area=(0, 0, 4, 2)), angle=90, offset=(3, 1))
    world.spawn(Attach(hero, 10, 0, mirror=True), AABB(12, 6), sword)
    x, y, width, height = extent(renderer)
    assert extent(renderer) == (65, 43, 2, 4)
    character.facing = -1
    world.step()
    assert extent(renderer) == (100 - x - width, y, width, height)
    body.upside_down = True
    world.step()
    assert extent(renderer) == (100 - x - width, 100 - y - height, width, height)


def test_an_attachment_keeps_to_its_parents_pixels_and_depth():
    world, renderer = stage(camera=Camera(1, zoom=2.5))
    hero = world.spawn(Position(0, 0), AABB(8, 16), Velocity(137, 0), Sprite(color="blue", y_sort=True))
    world.step()
    world.spawn(Attach(hero, 1, 1), AABB(4, 4), Sprite(color="red", y_sort=True))
    seen = set()
    for _ in range(8):
        seen |= {extent(renderer, alpha=alpha) for alpha in (0.1, 0.5, 0.8)}
        world.step()
    assert seen == {(43, 33, 10, 10)}


def test_a_sprite_that_was_at_rest_shows_every_kind_of_write():
    world, renderer = stage(camera=Camera(zoom=1, center=(60, 50)))
    sprite, box = Sprite(color="blue"), AABB(4, 4)
    world.spawn(Position(20, 20), box, sprite)
    for component, field, value, expected in [
        (sprite, "color", "red", (10, 20, 4, 4)),
        (box, "width", 6, (10, 20, 6, 4)),
        (sprite, "parallax", 0, (20, 20, 6, 4)),
        (sprite, "visible", False, None),
        (sprite, "visible", True, (20, 20, 6, 4)),
        (renderer.camera, "zoom", 2, (40, 40, 12, 8)),
    ]:
        renderer.process()
        renderer.process()
        setattr(component, field, value)
        assert extent(renderer) == expected


def test_the_lower_sprite_is_in_front_but_z_comes_first():
    world, renderer = stage()
    tall = Sprite(color="red", y_sort=True)
    world.spawn(Position(0, 0), AABB(10, 30), tall)
    walker = world.spawn(Position(0, 15), AABB(10, 10), Sprite(color="blue", y_sort=True))
    world.spawn(Position(0, 0), AABB(50, 50), Sprite(color="white"))
    assert pixel(renderer, 5, 22) == RED
    world.get(walker, Position).y = 21
    assert pixel(renderer, 5, 22) == BLUE
    world.add(walker, Elevation())
    world.get(walker, Elevation).height = 8
    assert pixel(renderer, 5, 15) == BLUE
    tall.z = 1
    assert pixel(renderer, 5, 15) == RED


def test_a_top_down_world_sorts_by_y_all_but_its_floors():
    world, renderer = stage()
    above = World(top_down=True)
    for one in (world, above):
        one.spawn(Position(0, 5), AABB(10, 10), Sprite(color="red"))
        one.spawn(Position(0, 0), AABB(10, 10), Sprite(color="blue"))
        one.spawn(Position(0, 0), AABB(30, 30), Kinematic(one_way=True), Sprite(color="white"))
    assert pixel(renderer, 5, 7) == pixel(renderer, 5, 7) == WHITE
    world.restore(above.snapshot())
    assert (pixel(renderer, 5, 7), pixel(renderer, 5, 2)) == (RED, BLUE)


def test_frame_files_may_differ_in_size_and_need_no_sprite(tmp_path):
    picture(tmp_path / "grow_1.png", (4, 4))
    picture(tmp_path / "grow_2.png", (200, 8))
    world, renderer = stage()
    world.spawn(Position(-80, 50), Animation.from_folder(tmp_path, fps=10))
    seen = []
    for _ in range(3):
        seen.append(extent(renderer))
        world.step(6)
    assert seen == [None, (0, 46, 20, 8), None]


def test_a_trimmed_frame_keeps_its_place(tmp_path):
    picture(tmp_path / "a.png", (20, 20), area=(5, 5, 2, 3))
    frame = {
        "frame": {"x": 5, "y": 5, "w": 2, "h": 3},
        "spriteSourceSize": {"x": 1, "y": 4, "w": 2, "h": 3},
        "sourceSize": {"w": 16, "h": 16},
        "duration": 100,
    }
    (tmp_path / "a.json").write_text(json.dumps({"frames": [frame], "meta": {"image": "a.png"}}))
    world, renderer = stage()
    sprite = Sprite()
    world.spawn(Position(0, 0), AABB(16, 16), sprite, Animation.from_aseprite(tmp_path / "a.json"))
    assert extent(renderer) == (1, 4, 2, 3)
    sprite.flip_x = True
    assert extent(renderer) == (13, 4, 2, 3)


def test_entities_that_share_an_animation_each_play_it_from_their_start(tmp_path):
    files = [picture(tmp_path / f"{color}.png", (4, 4), color) for color in ("red", "blue")]
    world, renderer = stage()
    burst = Animation(None, {"burst": Clip(files, 10, loop=False)})
    first = world.spawn(Position(10, 10), burst)
    world.step(7)
    world.spawn(Position(30, 10), burst)
    world.step(2)
    assert (pixel(renderer, 10, 10), pixel(renderer, 30, 10)) == (BLUE, RED)
    world.despawn(first)
    world.step(2)
    assert pixel(renderer, 30, 10) == RED
    world.step(2)
    assert pixel(renderer, 30, 10) == BLUE
    burst.restart()
    assert pixel(renderer, 30, 10) == RED


def lettered(text, **options):
    world, renderer = stage()
    world.spawn(Position(0, 0), Text(text, color="red", **options))
    renderer.process()
    return pygame.image.tobytes(renderer.surface, "RGB")


@pytest.mark.parametrize("font", [None, FONT])
def test_characters_of_no_width_are_drawn_as_nothing(font):
    assert lettered("x\n\ufe0f\n\u200d\n\u0301\n\0\n\ud800\n\u200b", font=font) != lettered("", font=font)
    assert lettered("e\u0301\r\nx", font=font) == lettered("é\nx", font=font) != lettered("", font=font)
    if font is None:
        assert lettered("\u2764\ufe0f\u200d x") == lettered("\u2665 x") != lettered("\u2766 x")


def test_a_font_file_is_drawn_at_its_size():
    world, renderer = stage(camera=Camera(zoom=2, center=(25, 25)))
    world.scenery.folder = FONT.parent
    world.spawn(Position(0, 0), Text("H", size=20, color="red", font=FONT.name))
    pygame.font.init()
    expected = pygame.Font(FONT, 40).render("H", True, "red").get_bounding_rect(255)
    assert extent(renderer) == tuple(expected)


@pytest.mark.parametrize("content", [None, b"", b"no font"])
def test_a_bad_font_warns_once_and_the_pixel_font_is_used(tmp_path, content):
    if content is not None:
        (tmp_path / "a.ttf").write_bytes(content)
    with pytest.warns(UserWarning, match=r"a\.ttf") as caught:
        assert [lettered(text, font=tmp_path / "a.ttf") for text in "ab"] == [lettered(text) for text in "ab"]
    assert len(caught) == 1


def speck(**options):
    return Emitter(Sprite(color="red", size=(2, 2)), **{"spread": 0, "fade": False, **options})


def test_a_particle_flies_falls_and_dies():
    world, renderer = stage()
    emitter = speck(speed=60, direction=0, gravity=200, life=0.6)
    emitter.burst(world, 10, 10, 1)
    assert extent(renderer, alpha=0) == (9, 9, 2, 2)
    world.step(30)
    assert extent(renderer) == extent(renderer) == (39, 34, 2, 2)
    world.step(7)
    assert (extent(renderer), emitter.count(world)) == (None, 0)


def test_particles_fade_shrink_and_keep_their_depth():
    world, renderer = stage()
    Emitter(Sprite(color="red", size=(16, 16)), speed=0, life=1, shrink=True).burst(world, 50, 50, 1)
    world.step(30)
    assert extent(renderer) == (46, 46, 8, 8)
    world.step(15)
    assert pixel(renderer, 50, 50) == (128, 0, 0)
    world.spawn(Position(50, 50), Sprite(color="black", z=1))
    assert pixel(renderer, 50, 50) == BLACK


def test_particles_are_no_state_and_a_stream_ends_with_its_entity():
    (world, renderer), twin, emitter = stage(), World(gravity=0), speck(speed=0, life=1)
    for one in (world, twin):
        one.spawn(Position(10, 10), AABB(4, 4), Velocity(30, 0))
    emitter.stream(world, 1, 20)
    assert world.step(30) == twin.step(30)
    assert (emitter.count(world), emitter.count(twin), world.digest()) == (10, 0, twin.digest())
    assert extent(renderer) == (12, 11, 16, 2)
    world.restore(world.snapshot())
    assert extent(renderer) is None
    world.step(3)
    world.despawn(1)
    assert emitter.count(world) == 1
    world.step(80)
    assert particles_of(world).sprays == {}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Sprite(alpha=128), "from 0 .* to 1"),
        (lambda: Sprite(scale=-1), "Sprite.scale"),
        (lambda: Sprite(tint=3), "Sprite.tint"),
        (lambda: Sprite().flash(seconds=-1), "flash's seconds"),
        (lambda: Text("a", font=3), "font must be"),
        (lambda: Emitter("red"), "takes Sprites"),
        (lambda: Emitter(speed=(9, 1)), "speed must be"),
        (lambda: Emitter().burst(World(), 0, 0, 10**6), "at most 100,000"),
        (lambda: Emitter().burst(0, 0, 5), "must be a World"),
    ],
)
def test_bad_values_are_named(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()
