"""Text and fonts."""

from pathlib import Path

import pygame
import pytest
from screens import extent, stage

from ecs_platforms import AABB, Position, Sprite, Text
from ecs_platforms.display import Camera

FONT = Path(pygame.__file__).with_name("freesansbold.ttf")


def lettered(text, **options):
    world, renderer = stage()
    world.spawn(Position(0, 0), Text(text, color="red", **options))
    renderer.process()
    return pygame.image.tobytes(renderer.surface, "RGB")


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
