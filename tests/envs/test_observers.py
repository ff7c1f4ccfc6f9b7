"""The compiled observers."""

from dataclasses import dataclass

import numpy as np
import pytest
import scenes

from ecs_platforms import AABB, Body, Character, Hazard, Kinematic, Position, Sprite, TileMap, World
from ecs_platforms.headless.gym import BodyObserver, GridObserver, PictureObserver, RayObserver


@dataclass
class Enemy:
    pass


def room():
    """The player's center is (40, 24), in the middle of the map."""
    world = World(TileMap.from_text("H...#\n^...#\n##-##"), gravity=0)
    return world, world.spawn(Position(36, 20), AABB(8, 8), Body())


def cells(channel):
    return ["".join(".#"[int(value)] for value in row) for row in channel]


def test_a_grid_has_channels_for_tiles_platforms_and_chosen_components():
    world, player = room()
    world.spawn(Position(16, 0), AABB(32, 4), Kinematic(one_way=True))
    enemy = world.spawn(Position(44, 18), AABB(8, 8), Body(), Enemy())
    world.spawn(Position(-16, 0), Enemy())
    observer = GridObserver(7, 3, components=[Enemy, Body])
    assert [cells(channel) for channel in observer(world, player)] == [
        [".....#.", ".....#.", ".##.##."],
        ["..##...", ".......", "...#..."],
        [".#.....", ".......", "......."],
        [".......", ".#.....", "......."],
        ["#......", "...##..", "......."],
        [".......", "...##..", "......."],
    ]
    before = world.snapshot()
    world.despawn(enemy)
    assert observer(world, player)[4:].sum() == 1
    world.restore(before)
    assert observer(world, player)[4:].sum() == 5


def test_rays_measure_solids_hazards_and_chosen_components_but_not_through_walls():
    world, player = room()
    for x, y in ((50, 20), (90, 20), (36, 4), (36, 50)):
        world.spawn(Position(x, y), AABB(8, 8), Enemy())
    right, down, left, up = RayObserver(4, length=100, components=Enemy)(world, player).T.round(3) * 100
    np.testing.assert_allclose([right, down], [[24, 100, 10], [8, 100, 100]], atol=1e-3)
    np.testing.assert_allclose([left, up], [[100, 24, 100], [100, 100, 12]], atol=1e-3)


def test_a_hazard_entity_is_seen_as_a_hazard_tile_is():
    world, player = room()
    world.spawn(Position(48, 16), AABB(16, 16), Hazard())
    assert cells(GridObserver(5, 1)(world, player)[3]) == ["#..#."]
    assert RayObserver(2, length=100)(world, player)[1].tolist() == pytest.approx([0.08, 0.24])
    row = PictureObserver((5, 1), view=(80, 16))(world, player)[0].tolist()
    assert row[0] == row[3] != row[1]


def test_no_ray_slips_through_a_diagonal_wall():
    world = World(TileMap.from_text("....\n..#.\n.#..\n...."))
    player = world.spawn(Position(20, 20), AABB(8, 8))
    assert RayObserver(1, length=100, direction=45)(world, player)[0, 0] == pytest.approx(0.08 * 2**0.5)


def test_rays_meet_the_solids_that_raycast_does():
    world = scenes.mixed(1, bodies=4)
    world.step(30)
    player, (_, place, size) = world.query(Character, Position, AABB)[0]
    start = np.array([place.x + size.width / 2, place.y + size.height / 2])
    bodies = [entity for entity, _ in world.query(Body)]
    seen = RayObserver(21, length=150, arc=300, direction=7)(world, player)[0]
    for angle, share in zip(np.radians(np.linspace(-143, 157, 21)), seen, strict=True):
        hit = world.raycast(start, start + 150 * np.array([np.cos(angle), np.sin(angle)]), ignore=bodies)
        assert share * 150 == pytest.approx(hit.distance if hit else 150, abs=1e-3)
    assert (seen < 1).sum() > 0


def test_a_picture_shows_tiles_sprites_and_chosen_colors_at_any_size():
    world, player = room()
    world.spawn(Position(16, 0), AABB(8, 8), Sprite(color="blue"))
    world.spawn(Position(48, 0), Enemy())
    picture = PictureObserver((40, 24), view=(80, 48), colors={Enemy: "red"})(world, player)
    assert picture.shape == (24, 40, 3)
    for color, box in {
        (255, 255, 255): (10, 18, 13, 21),
        (0, 0, 255): (0, 8, 3, 11),
        (255, 0, 0): (0, 24, 0, 24),
    }.items():
        found = np.argwhere((picture == color).all(axis=2))
        assert (*found.min(axis=0), *found.max(axis=0)) == box
    assert picture[:, 32:].all()
    assert not picture[4:10, 8:32].any()
    gray = PictureObserver((40, 24), area=(0, 0, 80, 48), gray=True)(world)
    assert (gray[1:] > 0).tolist() == picture[1:].any(axis=2).tolist()
    assert PictureObserver((1, 301))(world, player).shape == (301, 1, 3)


@pytest.mark.parametrize("observer", [BodyObserver(), GridObserver(), RayObserver(), PictureObserver((9, 7))])
@pytest.mark.parametrize("tiles", [None, TileMap(0, 0), TileMap(3, 3, origin=(-9, -9))])
def test_any_world_and_place_can_be_observed_and_stays_as_it_was(observer, tiles):
    world = World(tiles)
    players = [world.spawn(Position(x, x), AABB(4, 4), Body()) for x in (-130, 2**30)]
    digest = world.digest()
    assert all(observer(world, player) in observer.space for player in players)
    assert world.digest() == digest


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: GridObserver(0), "columns"),
        (lambda: GridObserver(components=[Enemy()]), "classes"),
        (lambda: RayObserver(arc=400), "arc"),
        (lambda: PictureObserver((10**5, 10**5)), "at most"),
        (lambda: PictureObserver(colors={Enemy: "blurple"}), "not a color"),
    ],
)
def test_a_bad_setting_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
