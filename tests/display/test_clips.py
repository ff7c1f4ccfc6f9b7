"""Which frame of its clips a sprite shows."""

import json

import pytest
from screens import BLUE, RED, extent, picture, pixel, stage

from ecs_platforms import (
    AABB,
    Animation,
    Character,
    Clip,
    Controls,
    Position,
    Sprite,
    TileMap,
)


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
