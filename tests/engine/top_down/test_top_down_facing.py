"""Clips and attachments that follow a `Facing`, and the ways between entities."""

import pygame
import pytest
from cast import only, place
from copies import reloaded
from screens import extent, picture, stage

from ecs_platforms import (
    AABB,
    Animation,
    Attach,
    Body,
    Character,
    Clip,
    ClipFinished,
    Controls,
    Entered,
    Facing,
    Position,
    Sensor,
    TileMap,
    Velocity,
    Walk,
    World,
)

WAYS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]


def shown(tmp_path, names, ways, **options):
    """Return the clip that shows after a run along each way, with a ! if it is mirrored."""
    world, renderer = stage(top_down=True)
    nose = picture(tmp_path / "nose.png", (8, 8), area=(4, 0, 4, 8))
    animation = Animation(None, {name: Clip([nose]) for name in names.split()}, **options)
    hero, seen = world.spawn(Position(40, 40), AABB(8, 8), Character(), animation), []
    for way in ways:
        world.add(hero, Controls(*way))
        world.step(2)
        seen.append(animation.current + "!" * (extent(renderer)[0] == place(world, hero)[0]))
    return " ".join(seen)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("left right up down", "right right down left left left up right"),
        (
            "idle run_right run_up run_down",
            "run_right run_right run_down run_right! run_right! run_right! run_up run_right",
        ),
        (
            "Walk_Side Walk_Up Walk_Down",
            "Walk_Side Walk_Side Walk_Down Walk_Side! Walk_Side! Walk_Side! Walk_Up Walk_Side",
        ),
        ("run run_up run_down_right", "run run_down_right run run_down_right! run! run! run_up run"),
        ("east southeast south southwest west northwest north northeast",) * 2,
    ],
)
def test_clips_follow_the_facing_and_only_a_missing_side_is_mirrored(tmp_path, names, expected):
    assert shown(tmp_path, names, WAYS) == expected


def test_a_clip_that_is_named_keeps_its_own_direction(tmp_path):
    assert shown(tmp_path, "left right up down", [(-1, 0), (0, 1)], playing="left") == "left left"
    assert shown(tmp_path, "run_right", [(-1, 0)], playing="run_right") == "run_right!"
    assert shown(tmp_path, "idle_left idle_up", [(0, -1), (0, 0), (1, 0)]) == "idle_up idle_up idle_left!"


def test_a_turn_does_not_restart_a_clip():
    world = World(top_down=True)
    clips = {f"attack_{way}": Clip([0, 1], 4, loop=False) for way in ("right", "up")}
    hero = world.spawn(
        Position(0, 0), AABB(8, 8), Character(), animation := Animation((8, 8), clips, report=True)
    )
    animation.play("attack")
    world.step(20)
    world.add(hero, Controls(y=-1))
    assert only(ClipFinished, reloaded(world).step(20)) == [ClipFinished(hero, "attack", tick=30)]


def test_a_walkers_clips_follow_its_facing():
    world = World(TileMap(4, 4), top_down=True)
    animation = Animation((8, 8), {f"fly_{way}": Clip([0]) for way in ("left", "down")})
    world.spawn(Position(8, 8), Facing(), Walk((0, 3), 60), animation)
    world.step(5)
    assert animation.current == "fly_down"


def test_an_attachment_swings_round_its_parent_and_its_box_turns():
    world, blade = World(top_down=True), AABB(14, 4)
    hero = world.spawn(Position(0, 0), AABB(10, 10), facing := Facing())
    sword, other = (world.spawn(Attach(hero, 10, 3, turn=True), blade, Sensor()) for _ in range(2))
    target = world.spawn(Position(4, -14), AABB(2, 2), Body())
    boxes, hits = [], []
    for facing.x, facing.y in [(0, 1), (-1, 0), (0, -1), (1, 0)]:
        hits.append([event.entity for event in only(Entered, world.step()) if event.other == target])
        twin = reloaded(world)
        boxes.append((*place(twin, sword), twin.get(sword, AABB).width))
    assert boxes == [(3, 10, 4), (-14, 3, 14), (3, -14, 4), (10, 3, 14)]
    assert hits == [[], [], [sword, other], []]


def test_centers_distances_and_directions():
    world = World()
    box, point = world.spawn(Position(0, 0), AABB(10, 20)), world.spawn(Position(35, 50))
    assert (world.center(box), world.center(point)) == ((5, 10), (35, 50))
    assert (
        world.distance(box, point) == world.distance(pygame.Vector2(5, 10), world.get(point, Position)) == 50
    )
    assert (world.direction(point, box), world.direction(box, (5, 10))) == ((-0.6, -0.8), (0, 0))
    with pytest.raises(ValueError, match="a point must be a pair of numbers, got None"):
        world.direction(box, Controls().aim)


@pytest.mark.parametrize("kind", [Position, Velocity])
def test_a_position_is_a_pair_to_python_and_to_pygame(kind):
    vector = held = kind(3, 4)
    x, y = vector
    assert (x, y, vector[-1], vector.xy, pygame.Vector2(vector).length()) == (3, 4, 4, (3, 4), 5)
    assert (vector + pygame.Vector2(1, 1), pygame.Vector2(1, 1) - vector) == ((4, 5), (-2, -3))
    assert pygame.Rect(vector, (1, 1)).topleft == (3, 4)
    vector += pygame.Vector2(2, 2)
    vector -= (1, 0)
    assert vector is held
    assert vector == kind(4, 6)


def test_writing_a_pair_wakes_a_body():
    world = World(top_down=True)
    body = world.spawn(position := Position(0, 0), AABB(4, 4), Body(), velocity := Velocity())
    world.step(9)
    position += (100, 0)
    world.step()
    assert world.at_point(101, 1) == [body]
    world.step(9)
    velocity.xy = pygame.Vector2(0, 60)
    world.step(5)
    assert place(world, body) == (100, 5)


def test_a_motion_may_have_only_up_and_down_and_any_letter_case(tmp_path):
    assert shown(tmp_path, "run_down run_up", [(0, -1), (0, 1)]) == "run_up run_down"
    assert shown(tmp_path, "Run_Right run_up", [(0, -1), (1, 0)]) == "run_up Run_Right"


def test_other_clips_of_the_same_number_are_looked_at_anew():
    world = World(top_down=True)
    animation = Animation((8, 8), {"idle_left": Clip([0]), "idle_right": Clip([1])}, report=True)
    world.spawn(Position(0, 0), AABB(8, 8), Character(), animation)
    world.step()
    animation.clips = {"idle": Clip([2]), "run": Clip([3])}
    world.step()
    assert animation.current == "idle"


def test_a_clip_finishes_under_the_name_that_was_played():
    world = World(top_down=True)
    animation = Animation(
        (8, 8), {way: Clip([0], loop=False) for way in ("cut_up", "cut_right")}, report=True
    )
    world.spawn(Facing(0, -1), animation)
    animation.play("cut")
    assert ([one.name for one in only(ClipFinished, world.step(9))], animation.current) == (["cut"], "cut_up")


def test_a_sword_that_is_dropped_and_picked_up_keeps_its_shape():
    world = World(top_down=True)
    parent = world.spawn(Position(0, 0), AABB(8, 8), Facing(0, 1))
    sword = world.spawn(Attach(parent, 8, 2, turn=True), AABB(12, 4))
    world.step()
    attach = world.remove(sword, Attach)
    assert world.get(sword, AABB) == AABB(12, 4)
    world.add(sword, attach)
    world.step()
    assert world.get(sword, AABB) == AABB(4, 12)


def test_turning_with_a_character_that_has_no_facing_is_refused():
    world = World(top_down=True)
    parent = world.spawn(Position(0, 0), AABB(8, 8), Character())
    with pytest.raises(ValueError, match=r"has a Facing\(\)"):
        world.spawn(Attach(parent, turn=True))
