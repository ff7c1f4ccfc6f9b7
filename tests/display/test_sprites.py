"""Sprites: their places, looks and order."""

from pathlib import Path

import esper
import pygame
import pytest
from screens import BLACK, BLUE, GREEN, RED, WHITE, extent, picture, pixel, stage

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
    Tile,
    TileMap,
    Velocity,
    Walk,
    World,
    demos,
)
from ecs_platforms.display import Camera, Emitter, RenderSystem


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
def test_bad_clips_and_places_are_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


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
def test_bad_looks_are_named(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()


def test_an_elevation_raises_a_sprite_smoothly():
    tiles = TileMap.from_rows([[Tile(height=8 + 16 * column, ramp=(16, 0)) for column in range(3)]] * 6)
    world, renderer = stage(tiles)
    world.spawn(Position(4, 68), AABB(8, 8), Sprite(color=RED), Elevation(8), Walk((2, 4), 480))
    assert extent(renderer) == (4, 60, 8, 8)
    world.step()
    assert [extent(renderer, alpha=alpha)[:2] for alpha in (0, 0.5, 1)] == [(4, 60), (8, 56), (12, 52)]


def test_the_shadow_comes_and_goes_with_the_elevation():
    world, renderer = stage()
    world.scenery.background = (255, 255, 255, 255)
    entity = world.spawn(Position(40, 40), AABB(20, 20), Sprite(color=RED))
    assert pixel(renderer, 50, 61).r == 255
    world.add(entity, Elevation())
    assert pixel(renderer, 50, 61).r < 200
    world.remove(entity, Elevation)
    assert pixel(renderer, 50, 61).r == 255
