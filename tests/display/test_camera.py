"""Following, bounds, zoom, smoothing, shake, several targets, and riders that keep still."""

import math

import pytest
from screens import BLUE, RED, extent, stage

from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Easing,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sprite,
    Text,
    Tile,
    TileMap,
    Velocity,
)
from ecs_platforms.display import Camera, RenderSystem


def run(world, renderer, ticks, frames=1):
    """Return the world point in the middle of the last frame."""
    for _ in range(ticks):
        world.step()
        for frame in range(frames):
            renderer.process((frame + 1) / frames)
    renderer.process()
    return renderer.camera.to_world(50, 50)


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


def test_the_camera_reaches_a_hill_on_the_top_row():
    tiles = TileMap(20, 20)
    tiles[0, 0] = Tile(height=30)
    camera = Camera(center=(0, -100), zoom=1)
    stage(tiles, camera=camera)[1].process()
    assert camera.to_screen(0, -30) == (0, 0)


@pytest.mark.parametrize("frames", [1, 3])
def test_smoothing_takes_the_same_time_at_any_frame_rate_and_arrives(frames):
    world, renderer = stage(camera=Camera(1, zoom=1, smoothing=0.1))
    world.spawn(Position(0, 0))
    assert run(world, renderer, 0) == (0, 0)
    world.teleport(1, 1000, 0)
    assert run(world, renderer, 6, frames) == (round(1000 * (1 - 1 / math.e)), 0)
    assert run(world, renderer, 60) == (1000, 0)
    world.teleport(1, 0, 70)
    assert run(world, renderer, 0) == (1000, 0)
    renderer.camera.cut()
    assert run(world, renderer, 0) == (0, 70)


def test_a_camera_cuts_to_another_world():
    camera = Camera(1, zoom=1, smoothing=5)
    for x in (0, 500):
        world, renderer = stage(camera=camera)
        world.spawn(Position(x, 0))
        assert run(world, RenderSystem(world, renderer.surface, camera=camera), 0) == (x, 0)


@pytest.mark.parametrize(("look_ahead", "lead"), [(0.5, (10, 0)), ((0, 0.5), (0, -15)), (60, (33, 0))])
def test_the_view_leads_its_target_and_comes_back(look_ahead, lead):
    world, renderer = stage(camera=Camera(1, zoom=1, look_ahead=look_ahead))
    velocity = Velocity(20, -30)
    world.spawn(Position(0, 0), velocity)
    assert run(world, renderer, 180) == (60 + lead[0], -90 + lead[1])
    velocity.x = velocity.y = 0
    assert run(world, renderer, 150) == (60, -90)


def test_a_shake_dies_away_even_at_the_edges_and_spares_text_on_the_screen():
    world, renderer = stage(camera=Camera(zoom=1, bounds=(0, 0, 100, 100)))
    world.spawn(Position(4, 4), Text("H", color="red", on_screen=True))
    text, random = extent(renderer), world.random.getstate()
    renderer.camera.shake(8, 0.5)
    sizes = []
    for _ in range(32):
        x, y = run(world, renderer, 1)
        sizes.append(max(abs(x - 50), abs(y - 50)))
        assert extent(renderer) == text
    assert (sizes[0], sizes[-2:], world.random.getstate()) == (8, [0, 0], random)
    assert 0 < max(sizes[15:]) <= 4


def test_several_targets_stay_in_view_and_else_the_first():
    camera = Camera([1, 2], zoom=2, min_zoom=0.5, margin=5)
    world, renderer = stage(camera=camera)
    world.spawn(Position(0, 0), AABB(10, 10))
    other = world.spawn(Position(10, 0), AABB(10, 10))
    assert (run(world, renderer, 0), camera._view.zoom) == ((10, 5), 2)
    zooms = set()
    for x in range(10, 181):
        world.teleport(other, x, 0)
        renderer.process()
        zooms.add(camera._view.zoom)
        assert 0 <= camera.to_screen(-4, 0)[0] < camera.to_screen(x + 14, 0)[0] <= 100
    assert (min(zooms), len(zooms)) == (0.5, 33)
    world.teleport(other, 900, -900)
    renderer.process()
    assert all(0 <= side <= 100 for corner in (0, 10) for side in camera.to_screen(corner, corner))
    world.despawn(other)
    assert (run(world, renderer, 0), camera._view.zoom) == ((5, 5), 2)


@pytest.mark.parametrize("zoom", [2.5, 1.3, 3])
@pytest.mark.parametrize("followed", [1, 2, 3])
def test_riders_and_their_platform_keep_their_pixels(zoom, followed):
    world, renderer = stage(size=(160, 120), camera=Camera(followed, zoom=zoom), gravity=900)
    path = PathFollow([PathNode(0, 20, easing=Easing.COSINE), PathNode(40, 5, easing=Easing.COSINE)], 37)
    world.spawn(AABB(24, 4), Kinematic(), path, Sprite(color="blue"))
    world.spawn(Position(7, 13), AABB(7, 7), Body(), Sprite(color="white"))
    world.spawn(Position(8, 8), AABB(5, 5), Body(), Sprite(color="red"))
    world.step(5)
    seen = set()
    for frame in range(12, 120):  # at 144 a second
        ticks, alpha = divmod(frame * 60 / 144, 1)
        world.step(int(ticks) - world.tick)
        seen.add((extent(renderer, alpha=alpha), extent(renderer, BLUE, alpha)))
    assert len(seen) == 1
    assert None not in seen.pop()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"smoothing": -1}, "smoothing"),
        ({"look_ahead": (1, 2, 3)}, "look_ahead"),
        ({"min_zoom": 0}, "min_zoom"),
        ({"target": [1, "two"]}, "list of ids"),
    ],
)
def test_bad_values_are_named(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        Camera(**options)


@pytest.mark.parametrize("speed", [20, 75, -100])
@pytest.mark.parametrize("zoom", [1, 2.5, 3])
@pytest.mark.parametrize(
    "options", [{"smoothing": 0.15}, {"look_ahead": 0.1}, {"smoothing": 0.1, "look_ahead": 0.2}]
)
@pytest.mark.parametrize("frames", [1, 3])
def test_a_target_at_an_even_speed_does_not_shiver(speed, zoom, options, frames):
    camera = Camera(1, zoom=zoom, **options)
    world, renderer = stage(size=(200, 40), camera=camera)
    world.spawn(Position(0, 0), AABB(4, 4), Body(), Velocity(speed, 0), Sprite(color=BLUE))
    run(world, renderer, 150, frames)
    shown = set()
    for _ in range(20):
        world.step()
        shown |= {extent(renderer, BLUE, (frame + 1) / frames)[0] for frame in range(frames)}
    assert max(shown) - min(shown) <= (1 if "look_ahead" in options else 0)
    world.get(1, Velocity).x = 0
    run(world, renderer, 180)
    assert abs(extent(renderer, BLUE)[0] + 2 * zoom - 100) <= 0.5


@pytest.mark.parametrize("kind", [Body, Kinematic])
def test_a_fraction_is_not_drawn_so_what_is_attached_keeps_its_place(kind):
    world, renderer = stage(camera=Camera(center=(10, 0), zoom=3))
    box = world.spawn(Position(0, 0), AABB(4, 4), kind(), Sprite(color="red"))
    world.spawn(Attach(box, 2, 6), AABB(2, 2), Sprite(color=BLUE))
    world.add_system(lambda: setattr(world.get(box, Position), "x", world.tick * 0.25))
    lefts = []
    for _ in range(20):
        world.step()
        for alpha in 0.3, 1:
            lefts.append(extent(renderer, (255, 0, 0), alpha)[0])
            assert extent(renderer, BLUE, alpha)[0] - lefts[-1] == 6
    assert lefts == sorted(lefts)
    assert {(left - lefts[0]) % 3 for left in lefts[1::2]} == {0}
