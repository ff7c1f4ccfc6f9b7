"""Text that wraps, panels, bars, icons, anchors and choices."""

from pathlib import Path

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from screens import BLACK, BLUE, GREEN, RED, WHITE, extent, picture, pixel, stage

from ecs_platforms import (
    AABB,
    Action,
    Anchor,
    Attach,
    Bar,
    Choice,
    Chosen,
    Controls,
    Icon,
    Panel,
    Position,
    Pressed,
    Script,
    Sprite,
    Text,
    Unpausable,
    World,
    display,
)
from ecs_platforms.display import Camera, _interface, measure

FONT = Path(pygame.__file__).with_name("freesansbold.ttf")
LINE = "It is dangerous to go alone"
TICK = 1 / 60


def drawn(*components, **options):
    world, renderer = stage(size=(200, 100), **options)
    world.spawn(*components)
    return renderer


def test_measure_gives_the_box_that_the_letters_fill():
    assert [measure(one) for one in (Text("HH"), Text("HH\nH", size=16), "HH")] == [
        (12, 10),
        (24, 40),
        (12, 10),
    ]
    assert measure(Text("HH HH HH", width=30)) == (28, 20)
    assert extent(drawn(Position(0, 0), Text("HH HH HH", width=30, color="red"))) == (0, 0, 27, 17)


@given(st.text("aWi é\n", max_size=40), st.integers(24, 90), st.sampled_from([None, FONT]))
def test_wrapped_text_keeps_within_its_width_and_loses_no_letter(words, width, font):
    def ink(**options):
        world, renderer = stage(size=(700, 700))
        world.spawn(Position(0, 0), Text(words, font=font, **options))
        renderer.process()
        return pygame.mask.from_threshold(renderer.surface, WHITE, (1, 1, 1)).count()

    assert measure(Text(words, width=width, font=font))[0] <= width
    assert font or ink(width=width) == ink()


@pytest.mark.parametrize(("align", "left"), [("left", 0), ("center", 44), ("right", 88)])
def test_lines_are_aligned_within_the_width(align, left):
    assert extent(drawn(Position(0, 0), Text("HH", width=100, align=align, color="red"))) == (left, 0, 11, 7)


def test_typed_letters_appear_where_they_will_stay():
    world, renderer = stage(size=(200, 100))
    world.spawn(Position(0, 0), text := Text(LINE, width=70, align="center", speed=60))
    masks = []
    while not text.finished:
        world.step()
        renderer.process()
        masks.append(pygame.mask.from_threshold(renderer.surface, WHITE, (1, 1, 1)))
    assert all(one.overlap_area(masks[-1], (0, 0)) == one.count() for one in masks)
    assert len({one.count() for one in masks}) == len(LINE.replace(" ", ""))


@pytest.mark.parametrize(
    ("side", "corner"),
    [
        ("top left", (6, -4)),
        ("top", (86, -4)),
        ("center", (86, 36)),
        ("right", (166, 36)),
        ("bottom right", (166, 76)),
    ],
)
def test_an_anchor_keeps_to_the_views_edge_wherever_the_camera_is(side, corner):
    renderer = drawn(
        Anchor(side),
        Position(3, -2),
        Panel(20, 10, color="red", border=None),
        camera=Camera(zoom=2, center=(900, 900)),
    )
    assert extent(renderer) == tuple(pygame.Rect(corner, (40, 20)).clip(renderer.surface.get_rect()))


def test_a_panel_fits_its_parts_or_wraps_its_text():
    assert extent(drawn(Panel(border="red", padding=5), Text("HH"))) == (0, 0, 22, 20)
    assert extent(drawn(Panel(40, border="red", padding=5), Text("HH HH HH"))) == (0, 0, 40, 30)


def test_a_nine_slice_keeps_its_corners(tmp_path):
    image = pygame.Surface((9, 9))
    image.fill(RED)
    image.fill(GREEN, (3, 0, 3, 9))
    image.fill(GREEN, (0, 3, 9, 3))
    image.fill(BLUE, (3, 3, 3, 3))
    pygame.image.save(image, tmp_path / "frame.png")
    renderer = drawn(Anchor(), Panel(50, 30, image=tmp_path / "frame.png"), camera=Camera(zoom=2))
    assert extent(renderer, BLUE) == (6, 6, 88, 48)
    assert [pixel(renderer, *at) for at in ((5, 5), (6, 5), (94, 54), (93, 54))] == [RED, GREEN, RED, GREEN]


@pytest.mark.parametrize(
    ("value", "filled"), [(-3, 0), (0, 0), (0.01, 1), (5, 20), (9.99, 39), (10, 40), (12, 40)]
)
def test_a_bar_looks_full_or_empty_only_when_it_is(value, filled):
    assert (extent(drawn(Bar(value, 10, width=42, color="red"))) or (0,) * 4)[2] == filled


def test_icons_make_a_row_at_the_left_of_a_text(quarters):
    hearts = Icon(quarters, area=(0, 0, 4, 4), count=2, most=3, empty=(0, 4, 4, 4))
    renderer = drawn(hearts, Text("H", color=GREEN))
    assert [extent(renderer, color)[::2] for color in (RED, BLUE, GREEN)] == [(0, 9), (10, 4), (18, 5)]


def test_attached_parts_go_by_their_parent_on_the_screen_or_in_the_world():
    world, renderer = stage(size=(200, 100), camera=Camera(zoom=1, center=(500, 500)))
    panel = world.spawn(Anchor("bottom right"), Panel(60, 40, z=5))
    world.spawn(Attach(panel, -2, -2), Anchor("bottom right"), Bar(1, width=10, height=2, color="red"))
    slime = world.spawn(Position(480, 490), AABB(20, 10))
    world.spawn(Attach(slime, 0, -5), Anchor("top"), Bar(1, width=10, height=2, color="blue"))
    assert [extent(renderer, color) for color in (RED, BLUE)] == [(188, 96, 10, 2), (85, 35, 10, 2)]


def test_an_interface_is_painted_again_only_when_it_looks_different(monkeypatch):
    world, renderer = stage()
    text, words = Text(1, color="red"), ["H"]
    entity = world.spawn(Anchor(), Panel(), text)
    world.start(entity, Action.tween(Position, 1, x=30))
    painted, paint = [], _interface.WidgetPainter._paint
    monkeypatch.setattr(
        _interface.WidgetPainter, "_paint", lambda *given: (painted.append(world.tick), paint(*given))
    )
    before = world.digest()
    renderer.process()
    assert world.digest() == before
    for value in (1, 1, 1.0, 1.0):
        text.text = value
        world.step()
        renderer.process()
    assert painted == [0, 3]
    text.text = words
    narrow = extent(renderer)
    words.append("H")  # which gives no notice
    assert extent(renderer)[2] > narrow[2]


def test_a_bad_value_names_its_entity_as_it_is_drawn():
    renderer = drawn(Anchor(), bar := Bar(1))
    bar.color = "reddish"
    with pytest.raises(ValueError, match=r"entity 1: Bar\.color must be one of pygame's"):
        renderer.process()
    with pytest.raises(ValueError, match="Anchor cannot go together with Sprite"):
        World().spawn(Anchor(), Sprite())


def test_a_long_choice_scrolls_to_its_mark():
    renderer = drawn(choice := Choice([f"row {number}" for number in range(40)], accent="red"), Panel())
    for selected, top in ((0, 6), (39, 78), (37, 54), (3, 6)):
        choice.selected = selected
        assert extent(renderer)[1] == top


def mouse(kind, pos):
    pygame.event.post(pygame.Event(kind, pos=pos, button=1))


def test_keys_and_the_mouse_work_a_choice_through_the_controls(window, keyboard):
    window.rebind({"attack": "mouse left"})
    world, heard = World(), []
    world.spawn(Controls())
    world.spawn(Position(100, 50), choice := Choice(["Sword", "Shield", "Leave"], disabled=[1]))
    world.on(Chosen, lambda event: heard.append(event.index))
    world.on(Pressed, lambda event: heard.append(event.action))
    window.show(world)
    window.frame(seconds=0)
    keyboard("down", "space")
    window.frame(seconds=3 * TICK)
    mouse(pygame.MOUSEMOTION, (120, 53))
    window.frame(seconds=TICK)
    assert (heard, choice.selected) == ([2], 0)
    for pos in ((120, 65), (120, 77), (10, 10)):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            mouse(kind, pos)
        mouse(pygame.MOUSEMOTION, (120, 53))
        window.frame(seconds=3 * TICK)
    assert heard == [2, 2, "attack"]
    pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, x=0, y=-1))
    window.frame(seconds=TICK)
    assert choice.selected == 2


def test_the_mouse_or_the_right_stick_aims_at_a_world_point(window):
    world = World()
    player = world.spawn(Position(1000, 500), AABB(10, 10), controls := Controls())
    window.show(world, camera=Camera(player, zoom=2))
    window.frame(seconds=TICK)
    assert controls.aim is None
    mouse(pygame.MOUSEMOTION, (200, 70))
    window.frame(seconds=TICK)
    assert controls.aim == (1025, 495)
    for value in (-32767, 0):  # pushed up, and let go
        pygame.event.post(pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=5, axis=3, value=value))
    window.frame(seconds=TICK)
    assert world.direction(player, controls.aim) == (0, -1)


def test_a_slider_follows_keys_and_the_mouse(window, keyboard):
    menu = window.show(
        display.Menu("Options", {"Volume": display.Slider(window.audio, "volume"), "Back": window.pop})
    )
    keyboard("right", "left", "left", "left", "return")
    window.frame(seconds=0)
    assert (window.audio.volume, window.running) == (0.7, True)
    track = menu._tracks[0]
    mouse(pygame.MOUSEBUTTONDOWN, track.center)
    window.frame(seconds=0)
    assert window.audio.volume == 0.5
    for kind, pos in (
        (pygame.MOUSEMOTION, (0, 0)),
        (pygame.MOUSEBUTTONUP, (0, 0)),
        (pygame.MOUSEMOTION, track.center),
    ):
        mouse(kind, pos)
    window.frame(seconds=0)
    assert window.audio.volume == 0


def test_a_menu_has_a_backing_of_its_own_choice(window, tmp_path):
    def behind_title(**options):
        window.show(display.Menu("Title", {"Play": print}, **options))
        return window.frame(seconds=0).surface.get_at((160, 66))

    plain = behind_title(backing=None)
    assert behind_title(backing=Panel(image=picture(tmp_path / "a.png", (6, 6)))) == RED
    assert behind_title() not in (plain, BLACK)


def test_a_panel_that_lets_light_through_does_so_on_a_clear_surface_too():
    renderer = drawn(Anchor(), Panel(100, 80, color=(200, 100, 0, 128), border=None))
    assert pixel(renderer, 50, 40) == (100, 50, 0)
    clear = pygame.Surface((200, 100), pygame.SRCALPHA)
    renderer.clear = False
    renderer.draw(clear)
    assert tuple(clear.get_at((50, 40))) == (200, 100, 0, 128)


def test_half_a_heart_is_half_full(quarters):
    renderer = drawn(Icon(quarters, area=(0, 0, 4, 4), count=1.5, empty=(0, 4, 4, 4)))
    assert [extent(renderer, color)[::2] for color in (RED, BLUE)] == [(0, 7), (7, 2)]


def test_a_click_or_return_goes_on_with_a_dialogue_that_holds_the_game_up(window, keyboard):
    world, heard = World(), []
    world.spawn(Controls())
    chain = [*(Action.say(line) for line in "abc"), Action.add(Choice(["Bye"]))]
    world.spawn(Anchor(), text := Text(""), Unpausable(), Script(chain))
    world.on(Chosen, heard.append)
    window.show(world)
    lines = []
    for paused, by_mouse in ((False, True), (True, True), (True, False), (True, False), (False, False)):
        world.paused = paused
        window.frame(seconds=TICK)
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) if by_mouse else ():
            mouse(kind, (200, 100))
        keyboard(*["return"] * (not by_mouse))
        window.frame(seconds=3 * TICK)
        lines.append(text.text + "!" * len(heard))
    assert lines == ["a", "b", "c", "c", "c!"]
