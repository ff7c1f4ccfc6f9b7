"""One window for many worlds: its loop, its stack of scenes, and menus."""

import asyncio
import gc
import weakref
from pathlib import Path

import pygame
import pytest

from ecs_platforms import AABB, Body, Controls, Position, Pressed, Sprite, TileMap, Velocity, World, display
from ecs_platforms.display import Menu, Scene
from ecs_platforms.display._plain_tiles import TilePainter
from ecs_platforms.display._window import unattended
from ecs_platforms.world._world import internals

TICK = 1 / 60


def plain(color=(200, 100, 0)):
    world = World()
    world.scenery.background = (*color, 255)
    world.spawn(Controls())
    return world


def racing():
    world = World(gravity=0)
    world.spawn(Position(20, 50), AABB(12, 16), Body(), Velocity(480, 0), Sprite(color="tomato"))
    return world


def pixels(frame):
    return pygame.image.tobytes(frame.surface, "RGB")


def corner(frame):
    return tuple(frame.surface.get_at((0, 0)))[:3]


def mouse(kind, pos):
    pygame.event.post(pygame.Event(kind, pos=pos, button=1))


def test_the_window_and_its_held_keys_outlast_a_world(window, keyboard, monkeypatch):
    monkeypatch.setattr(pygame.display, "set_mode", None)
    first, second = plain(), plain((0, 0, 90))
    window.show(first)
    keyboard("+right", "+x")
    window.frame(seconds=TICK)
    window.show(second)
    assert corner(window.frame(seconds=TICK)) == (0, 0, 90)
    assert (first.tick, second.tick, window.world, window.size) == (1, 1, second, (320, 180))
    assert second.get(1, Controls) == Controls(1, held=["attack"])


def test_a_handler_changes_the_world_within_the_frame(window, keyboard):
    first, second = plain(), plain((0, 0, 90))
    first.on(Pressed, lambda event: (first.close(), window.show(second)))
    window.show(first)
    keyboard("x")
    assert corner(window.frame(seconds=10 * TICK)) == (0, 0, 90)
    assert (first.tick, window.running) == (1, True)


def test_frames_fit_in_an_async_loop(window):
    async def game():
        while window.world.tick < 3:
            window.frame(wait=False)
            await asyncio.sleep(0.005)

    window.show(plain())
    asyncio.run(asyncio.wait_for(game(), 30))
    assert window.world.tick >= 3


def test_quitting_can_be_undone_and_closing_cannot(window, keyboard):
    world = window.show(plain()).world
    keyboard("escape")
    window.frame(seconds=TICK)
    assert (window.running, world.tick) == (False, 0)
    window.running = True
    window.frame(seconds=TICK).quit()
    assert (window.running, world.tick) == (False, 1)
    window.close()
    with pytest.raises(display.DisplayError, match="closed"):
        window.frame()


def test_a_step_that_runs_no_tick_gives_a_still_picture(window):
    world = racing()
    window.show(world, step=lambda: world.step(int(world.tick < 5)))
    window.frame(seconds=6 * TICK)
    assert len({pixels(window.frame(seconds=TICK / 3)) for _ in range(6)}) == 1


@pytest.mark.parametrize("rows", [2, 8])
def test_a_restore_may_bring_a_map_of_another_size(window, rows):
    world, other = (World(TileMap.from_text("....\n" * count + "#" * 4)) for count in (4, rows))
    expected = window.show(other) and pixels(window.frame(seconds=0))
    window.show(world)
    window.frame(seconds=0)
    world.restore(other.snapshot())
    assert pixels(window.frame(seconds=0)) == expected


def test_a_pause_menu_lies_over_a_still_picture_with_its_score(window, keyboard):
    world, pause = racing(), Menu("Paused", {"Go on": window.pop})
    level = window.show(world, menu=pause, on_frame=lambda frame: frame.surface.set_at((0, 0), (255, 0, 0)))
    window.frame(seconds=2.5 * TICK)
    before = pixels(window.frame(seconds=0))
    keyboard("escape")
    assert corner(window.frame(seconds=1)) == (110, 0, 0)
    assert len({pixels(window.frame(seconds=TICK / 3)) for _ in range(6)}) == 1
    assert (window.scene, window.world, world.tick) == (pause, world, 2)
    keyboard("escape")
    assert pixels(window.frame(seconds=0)) == before
    assert (window.scene, window.running) == (level, True)


def test_a_second_menu_hides_the_first(window):
    options = Menu("Options", {"Back": window.pop})
    window.show(racing())
    window.push(options)
    alone = pixels(window.frame(seconds=0))
    window.pop()
    window.push(Menu("A much longer title", {"Options": print, "Quit": print}))
    window.frame(seconds=0)
    window.push(options)
    assert pixels(window.frame(seconds=0)) == alone


def test_the_key_that_leaves_a_menu_is_no_jump(window, keyboard):
    world = window.show(plain()).world
    window.push(Menu("Paused", {"Go on": window.pop}))
    keyboard("x", "+right", "+space")
    window.frame(seconds=TICK)
    assert (world.tick, world.get(1, Controls)) == (1, Controls(1))
    keyboard("-space", "+space")
    window.frame(seconds=TICK)
    assert world.get(1, Controls).jump


def test_one_key_opens_and_closes_a_scene_of_ones_own(window, keyboard):
    level = window.show(plain())
    bag = Scene(on_frame=lambda frame: "attack" in frame.pressed and window.pop())
    level.world.on(Pressed, lambda event: window.push(bag))
    for strokes, top in (("x", bag), ("+x", level), ("-x +x", bag), ("escape", level)):
        keyboard(*strokes.split())
        for _ in range(3):
            window.frame(seconds=TICK)
        assert (window.scene, window.running) == (top, True)


def test_the_tools_are_drawn_at_the_windows_own_resolution(keyboard):
    with display.Window(size=(640, 360), resolution=(64, 36)) as window:
        window.show(plain())
        before = pixels(window.frame(seconds=0))
        keyboard("f5")
        assert pixels(window.frame(seconds=0)) == before
        window.frame(seconds=0)
        shown = pygame.display.get_surface()
        assert shown.get_at((639, 0)) != shown.get_at((0, 0)) == (200, 100, 0)


def test_a_menu_works_by_keys_pad_and_mouse(window, keyboard):
    chosen = []
    window.rebind({"jump": "up"})
    menu = window.show(Menu("Title", {name: lambda name=name: chosen.append(name) for name in "abc"}))
    keyboard("up", "return", "s", "space")
    for button in (pygame.CONTROLLER_BUTTON_DPAD_DOWN, pygame.CONTROLLER_BUTTON_A):
        pygame.event.post(pygame.Event(pygame.CONTROLLERBUTTONDOWN, instance_id=5, button=button))
    for value in (30000, 32000):
        pygame.event.post(pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=5, axis=1, value=value))
    window.frame(seconds=0)
    assert (chosen, menu.selected) == (["c", "a", "b"], 2)
    mouse(pygame.MOUSEMOTION, (160, 104))
    mouse(pygame.MOUSEBUTTONDOWN, (3, 3))
    window.frame(seconds=0)
    assert (len(chosen), menu.selected) == (3, 1)
    mouse(pygame.MOUSEBUTTONDOWN, (160, 90))
    keyboard("escape")
    window.frame(seconds=0)
    assert (chosen[3:], window.running) == (["a"], False)


def test_a_long_menu_scrolls_to_its_selection(window, keyboard):
    chosen = []
    window.show(Menu("Levels", [(lambda n=n: f"Level {n}", lambda n=n: chosen.append(n)) for n in range(50)]))
    keyboard("up")
    window.frame(seconds=0)
    mouse(pygame.MOUSEBUTTONDOWN, (160, 165))
    window.frame(seconds=0)
    assert chosen == [49]


def test_the_wheel_moves_in_a_menu_and_stops_at_its_ends(window):
    menu = window.show(Menu("Levels", {str(number): print for number in range(30)}))
    for notches, selected in ((-20, 20), (-20, 29), (1, 28), (40, 0)):
        pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, x=0, y=notches))
        window.frame(seconds=0)
        assert menu.selected == selected


def test_a_mouse_button_that_jumps_chooses_only_what_it_points_at(window):
    chosen = []
    window.rebind({"jump": "mouse left"})
    window.show(Menu("Title", {name: lambda name=name: chosen.append(name) for name in "abc"}))
    window.frame(seconds=0)
    for place in ((3, 3), (160, 104)):
        mouse(pygame.MOUSEBUTTONDOWN, place)
        mouse(pygame.MOUSEBUTTONUP, place)
    window.frame(seconds=0)
    assert chosen == ["b"]


def test_the_frame_in_which_the_window_closes_can_still_be_read(window, keyboard):
    window.show(Menu("Title", {"Close": window.close}))
    keyboard("return")
    assert window.frame(seconds=0).mouse == (0, 0)


def test_a_window_that_pygame_has_closed_says_so(window):
    pygame.display.quit()
    with pytest.raises(display.DisplayError, match="closed by pygame"):
        window.frame()


def test_a_closed_world_still_leaves_a_gif(window, tmp_path):
    window.show(plain()).world.close()
    window.play(screenshot=tmp_path / "a.gif")
    assert pygame.image.load(tmp_path / "a.gif").size == (320, 180)


def test_a_top_down_world_needs_no_map_to_be_seen_from_above(window):
    world, above = World(), World(top_down=True)
    hero = above.spawn(Position(0, 0), AABB(8, 8), Body(), Velocity(0, 100))
    camera = window.show(world, camera=display.Camera(hero, look_ahead=0.5)).camera
    sky = corner(window.frame(seconds=0))
    world.restore(above.snapshot())
    assert all(corner(window.frame(seconds=0.25)) != sky for _ in range(8))
    assert camera.to_screen(0, world.get(hero, Position).y)[1] < 50


def test_a_world_runs_behind_a_menu_without_its_keys(window, keyboard):
    world = window.show(Menu("Title", {"Close": window.close}, world=plain())).world
    keyboard("+right")
    window.frame(seconds=3 * TICK)
    assert (world.tick, world.get(1, Controls).x) == (3, 0)
    keyboard("return", "return")
    window.play()
    assert not window.running


def test_a_fade_goes_through_black_and_the_new_world_waits_for_it(window, keyboard):
    old, new = plain((200, 0, 0)), plain((0, 200, 0))
    window.show(old)
    window.frame(seconds=0)
    window.show(new, fade=1)
    keyboard("x")
    new.on(Pressed, pytest.fail)
    seen = [(corner(window.frame(seconds=0.25)), new.tick) for _ in range(4)]
    assert seen == [((100, 0, 0), 0), ((0, 0, 0), 0), ((0, 100, 0), 15), ((0, 200, 0), 30)]
    assert old.tick == 0


@pytest.mark.parametrize(("size", "place"), [((100, 70), (2, 8, 96, 54)), ((16, 16), (0, 3, 16, 9))])
def test_a_fixed_resolution_is_enlarged_by_whole_numbers(size, place):
    with display.Window(size=size, resolution=(32, 18)) as window:
        window.show(plain())
        mouse(pygame.MOUSEMOTION, pygame.Rect(place).center)
        frame = window.frame(seconds=0)
        window.frame(seconds=0)
        lit = pygame.mask.from_threshold(pygame.display.get_surface(), (200, 100, 0), (1, 1, 1))
        assert (frame.surface.size, lit.get_bounding_rects()) == ((32, 18), [place])
        [(x, y)] = [event.pos for event in frame.events if event.type == pygame.MOUSEMOTION]
        assert (x, abs(y - 9) <= 1) == (16, True)


def test_the_camera_frames_every_player(window):
    world = World()
    players = [world.spawn(Position(x, 0), AABB(8, 8), Controls()) for x in (1000, 1400)]
    window.show(world, players=players)
    camera = window.frame(seconds=0).camera
    assert 0 <= camera.to_screen(1000, 0)[0] < camera.to_screen(1408, 0)[0] <= 320


def test_a_menu_and_a_frame_write_in_a_chosen_font(window):
    font = Path(pygame.__file__).with_name(pygame.font.get_default_font())
    pictures = set()
    for in_menu, on_frame in ((None, None), (font, None), (None, font)):
        window.show(Menu("Title", {"Play": print}, font=in_menu))
        frame = window.frame(seconds=0)
        frame.write("Score", 0, 0, font=on_frame)
        pictures.add(pixels(frame))
    assert len(pictures) == 3


def test_worlds_that_were_shown_are_let_go(window, keyboard):
    worlds = []
    keyboard("f5")
    for _ in range(3):
        world = window.show(racing(), fade=0.01, rewind=True).world
        window.frame(seconds=TICK)
        window.push(Menu("Paused", {"Go on": window.pop}))
        window.frame(seconds=TICK)
        worlds.append(weakref.ref(world))
    assert internals(world).ticker.observers == []
    gc.collect()
    assert [one() for one in worlds] == [None, None, world]


def test_art_is_kept_for_recent_worlds_and_for_scenes_that_are_held(window, monkeypatch):
    painted, paint = [], TilePainter._paint
    monkeypatch.setattr(TilePainter, "_paint", lambda *given: painted.append(1) or paint(*given))

    def paints(world):
        painted.clear()
        window.show(world)
        window.frame(seconds=0)
        return bool(painted)

    ready, *worlds = (World(TileMap.from_text("..\n##")) for _ in range(6))
    ready = window.prepare(ready)
    assert [paints(world) for world in worlds] == [True] * 5
    assert [paints(one) for one in (worlds[1], ready, worlds[0])] == [False, False, True]


def test_the_next_world_borrows_images_unless_they_were_edited(window, tmp_path, monkeypatch):
    loads, load, seen = [], pygame.image.load, []
    monkeypatch.setattr(pygame.image, "load", lambda file: loads.append(file) or load(file))
    for color, side in (("red", 8), (None, 0), ("blue", 40)):
        if color:
            image = pygame.Surface((side, side))
            image.fill(color)
            pygame.image.save(image, tmp_path / "a.png")
        world = World()
        world.spawn(Position(0, 0), Sprite(image=str(tmp_path / "a.png")))
        window.show(world)
        seen.append((corner(window.frame(seconds=0)), len(loads), world))
    assert [one[:2] for one in seen] == [((255, 0, 0), 1), ((255, 0, 0), 1), ((0, 0, 255), 2)]


def test_an_unattended_menu_ends_and_leaves_a_picture(tmp_path):
    with unattended(), display.Window(size=(64, 36)) as window:
        window.show(Menu("T", {"Play": print}), fade=0.5)
        window.play(ticks=60, screenshot=tmp_path / "a.png")
    assert pygame.image.load(tmp_path / "a.png").get_at((0, 0)) != pygame.Color("black")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda window: window.show("level.tmx"), "got a str"),
        (lambda window: window.show(plain(), players=[1, 1]), "each once"),
        (lambda window: window.show(plain(), players=[2]), "never had an entity 2"),
        (lambda window: window.show(plain(), fade=-1), "fade"),
        (lambda window: window.show(Scene(plain()), rewind=True), "give rewind to the scene"),
        (lambda window: window.show(Menu("T", {"Play": None})), "a function to call"),
        (lambda window: window.show(Menu("T", {})), "at least one"),
        (lambda window: window.push(window.scene), "already"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(window, mistake, message):
    scene = window.show(plain())
    with pytest.raises((TypeError, ValueError), match=message):
        mistake(window)
    assert window.scene is scene
