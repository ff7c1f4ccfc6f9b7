"""Clips as state: their frames, events, saves and files. Nothing here is drawn."""

import json
from dataclasses import dataclass

import pytest
from copies import old_digest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_platforms import (
    AABB,
    Animation,
    Character,
    CharacterState,
    Clip,
    ClipFinished,
    Controls,
    Position,
    Signal,
    Sprite,
    TileMap,
    World,
)
from ecs_platforms.world._world import internals


def playing(clip, **options):
    world, animation = World(), Animation((8, 8), {"one": clip}, **options)
    world.spawn(animation)
    return world, animation


def frames(world, animation, ticks):
    seen = []
    for _ in range(ticks):
        seen.append(animation.frame)
        world.step()
    return seen


def test_each_frame_lasts_its_own_duration():
    world, animation = playing(Clip([4, 5, 6], durations=[1 / 60, 0.05, 2 / 60]))
    assert frames(world, animation, 13) == [0, 1, 1, 1, 2, 2] * 2 + [0]
    assert animation.clips["one"].duration == pytest.approx(0.1)


def test_durations_do_not_drift():
    world, _ = playing(Clip([0, 1, 2], durations=[0.1] * 3), report=True)
    assert [event.tick for event in world.step(1800)] == list(range(18, 1801, 18))


def test_restart_and_speed():
    world, animation = playing(Clip(range(4), 30, loop=False))
    assert frames(world, animation, 7) == [0, 0, 1, 1, 2, 2, 3]
    assert not animation.finished
    world.step()
    assert (animation.finished, animation.frame) == (True, 3)
    animation.restart()
    assert frames(world, animation, 3) == [0, 0, 1]
    animation.speed = 0
    assert frames(world, animation, 3) == [1, 1, 1]
    animation.speed = 2
    assert frames(world, animation, 3) == [1, 2, 3]


def test_only_an_animation_that_asks_has_events():
    assert playing(Clip([0, 1], 30, loop=False))[0].step(20) == []
    world, _ = playing(Clip([0, 1], 30, loop=False, signals={0: "up", 1: "down"}))
    assert world.step(20) == [
        Signal(1, "up", tick=1),
        Signal(1, "down", tick=2),
        ClipFinished(1, "one", tick=4),
    ]


def test_a_fast_clip_misses_no_frame_and_an_absurd_one_reports_one_lap():
    world, animation = playing(Clip(range(4), 180, signals={1: "step"}))
    assert sum(isinstance(event, Signal) for event in world.step(60)) == 45
    animation.clips["one"].fps = 1e12
    assert 2 <= len(world.step()) <= 4


def test_turning_report_on_brings_no_old_events():
    world, animation = playing(Clip([0, 1], 30))
    world.step(9)
    animation.report = True
    assert world.step(4) == [ClipFinished(1, "one", tick=12)]


def test_a_handler_may_replay_a_clip():
    world, animation = playing(Clip([0, 1], 30, loop=False), report=True)
    world.on(ClipFinished, lambda event: animation.play(event.name))
    assert [event.tick for event in world.step(13)] == [4, 8, 12]


@pytest.mark.parametrize("report", [False, True])
def test_the_clock_is_in_the_digest(report):
    (one, restarted), (other, _) = (playing(Clip([0, 1], 1), report=report) for _ in range(2))
    one.step(3)
    restarted.restart()
    one.step(3)
    other.step(6)
    assert one.digest() != other.digest()
    assert {found.field for found in one.diff(other)} == {"_clock", *["_reported"] * report}


def test_the_state_is_that_of_the_first_release():
    world = World(TileMap.from_text("....\n....\n####"))
    clips = {"idle": Clip([0, 1], 2), "jump": Clip([2], loop=False)}
    world.spawn(Position(8, 0), AABB(8, 8), Character(), Sprite(image="a.png"), Animation((8, 8), clips))
    world.step(40)
    assert old_digest(world) == "1530224ad78466f2d0877a98dbad8804"


@pytest.mark.parametrize(
    ("state", "clip"), [("swim", "Fall"), ("knocked", "Fall"), ("dash", "Run"), (CharacterState.HANG, "Idle")]
)
def test_a_state_finds_a_stand_in_among_files_in_any_case(state, clip):
    animation = Animation(None, {name: Clip(["a.png"]) for name in ("Other", "Fall", "Run", "Idle")})
    assert animation._answer(state) == clip


def test_a_used_animation_starts_over_and_one_that_reports_is_copied():
    world, animation = playing(Clip([0, 1], 30, loop=False), report=True)
    world.step(2)
    second = world.spawn(animation)
    assert world.step(9) == [ClipFinished(1, "one", tick=4), ClipFinished(second, "one", tick=6)]
    world.despawn(1)
    third = world.spawn(animation)
    assert world.step(9) == [ClipFinished(third, "one", tick=15)]


def test_another_world_does_not_take_over_an_animation_that_reports():
    world, animation = playing(Clip([0, 1], 30, loop=False), report=True)
    other = World()
    other.spawn(animation)
    assert world.step(9) == other.step(9) == [ClipFinished(1, "one", tick=4)]


def test_a_shared_animation_cannot_begin_to_report():
    world, animation = playing(Clip([0]))
    assert world.get(world.spawn(animation), Animation) is animation
    animation.report = True
    with pytest.raises(ValueError, match=r"entity 1: .*cannot be shared"):
        world.step()


@dataclass
class Hits:
    count: int = 0


def fighter(report):
    world = World(TileMap.from_text("......\n......\n######"))
    strike = Clip([4, 5, 6], durations=[0.03, 0.05, 0.02], loop=False, signals={1: "hit"} if report else None)
    clips = {"idle": Clip([0, 1], 20), "run": Clip([2, 3], 45), "strike": strike}
    world.spawn(Position(40, 0), AABB(8, 8), Character(), Animation((8, 8), clips), Hits())
    return world


def play(world, moves):
    def count(event):
        world.get(1, Hits).count += 1

    world.on(Signal, count)
    log = []
    for move in moves:
        animation = world.get(1, Animation)
        if move == "strike":
            animation.play("strike")
        elif move == "rest":
            animation.playing = None
        elif move == "slow":
            animation.speed = 1.7 - animation.speed
        else:
            world.get(1, Controls).x = move
        log.append((world.step(2), animation.current, animation.frame, animation.finished, world.digest()))
        internals(world).simulation.validate()
    world.off(Signal, count)
    return log


moves = st.lists(st.sampled_from(["strike", "rest", "slow", -1, 0, 1]), min_size=1, max_size=8)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(moves, moves, st.booleans())
def test_a_restored_or_loaded_world_keeps_pace(tmp_path_factory, before, after, report):
    world, file = fighter(report), tmp_path_factory.mktemp("saves") / "save.json"
    play(world, before)
    snapshot = world.snapshot()
    world.save(file)
    expected = play(world, after)
    world.restore(snapshot)
    assert play(world, after) == expected
    assert play(World.load(file, components=[Hits]), after) == expected


def test_a_spoiled_clock_is_refused(tmp_path):
    world, animation = playing(Clip([0]))
    animation._clock = (1, None, "soon", 0.0, 1.0)
    with pytest.raises(TypeError, match="_clock"):  # by the check that a load makes too
        world.save(tmp_path / "save.json")


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_folders_give_frames_in_the_order_of_their_numbers(tmp_path):
    touch(tmp_path / "hero", "run/10.png", "run/2.PNG", "run/._2.png", "run/Thumbs.db", "notes/a.txt")
    touch(tmp_path / "hero", "Idle (2).png", "Idle (1).png", "jump.png", "attack2_01.png", "attack2_00.png")
    animation = Animation.from_folder("hero", 12, root=tmp_path, playing="jump")
    assert {name: clip.frames for name, clip in animation.clips.items()} == {
        "run": ("hero/run/2.PNG", "hero/run/10.png"),
        "Idle": ("hero/Idle (1).png", "hero/Idle (2).png"),
        "jump": ("hero/jump.png",),
        "attack2": ("hero/attack2_00.png", "hero/attack2_01.png"),
    }
    run = tmp_path / "hero" / "run"
    assert Clip.from_folder(run, 5, loop=False) == Clip([run / "2.PNG", run / "10.png"], 5, loop=False)
    with pytest.raises(ValueError, match="notes holds no images"):
        Clip.from_folder(tmp_path / "hero" / "notes")
    with pytest.raises(FileNotFoundError, match="villain"):
        Animation.from_folder(tmp_path / "villain")


def export(folder, *tags, image="hero.png"):
    records = [{"frame": {"x": 8 * n, "y": 0, "w": 8, "h": 8}, "duration": 100 * (n + 1)} for n in range(4)]
    tags = [{"name": "tag", "from": 1, "to": 3, **tag} for tag in tags]
    (folder / "hero.json").write_text(
        json.dumps({"frames": records, "meta": {"image": image, "frameTags": tags}})
    )
    return folder / "hero.json"


@pytest.mark.parametrize(
    ("tag", "order", "loop"),
    [
        ({"direction": "forward"}, [1, 2, 3], True),
        ({"direction": "reverse", "repeat": "2"}, [3, 2, 1, 3, 2, 1], False),
        ({"direction": "pingpong"}, [1, 2, 3, 2], True),
        ({"direction": "pingpong", "to": 2}, [1, 2], True),
        ({"direction": "pingpong", "to": 1}, [1], True),
        ({"direction": "pingpong_reverse", "repeat": "3"}, [3, 2, 1, 2, 3, 2, 1], False),
    ],
)
def test_aseprite_tags_become_clips(tmp_path, tag, order, loop):
    clip = Animation.from_aseprite(export(tmp_path, tag), root=tmp_path).clips["tag"]
    assert clip.frames == tuple(("hero.png", (8 * n, 0, 8, 8)) for n in order)
    assert (clip.durations, clip.loop) == (tuple((n + 1) / 10 for n in order), loop)


def test_aseprite_hash_with_one_name_a_mark_a_foreign_path_and_no_tags(tmp_path):
    frames = ",".join(
        f'"hero": {{"frame": {{"x": {x}, "y": 0, "w": 8, "h": 8}}, "duration": 50}}' for x in (0, 8)
    )
    meta = json.dumps({"image": "C:\\Art\\sheet.png"})
    (tmp_path / "a.json").write_text(f'{{"frames": {{{frames}}}, "meta": {meta}}}', encoding="utf-8-sig")
    clip = Animation.from_aseprite(tmp_path / "a.json").clips["all"]
    assert clip.frames == tuple((str(tmp_path / "sheet.png"), (x, 0, 8, 8)) for x in (0, 8))


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ([{"to": 4}], "has 4 frames"),
        ([{}, {}], "two tags are named 'tag'"),
        ([{"direction": "sideways"}], "unknown direction"),
        ([{"repeat": "999999999"}], "more than 1,048,576 frames"),
    ],
)
def test_bad_tags_are_named(tmp_path, tags, cause):
    with pytest.raises(ValueError, match=f"hero.json: .*{cause}"):
        Animation.from_aseprite(export(tmp_path, *tags))


@pytest.mark.parametrize(
    "text", ["", "[]", '{"frames": [{}]}', '{"frames": 3, "meta": {}}', "[" * 100_000], ids=len
)
def test_other_json_is_refused(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ValueError, match=r"a\.json is not a sprite sheet's JSON"):
        Animation.from_aseprite(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Clip([0, 1], durations=[1]), "each of its 2 frames"),
        (lambda: Clip([0], durations=[0]), "Clip.durations"),
        (lambda: Clip([7], signals={7: "hit"}), "from 0 to 0"),
        (lambda: Clip([0], signals=["hit"]), "Clip.signals"),
        (lambda: Clip([("a.png", (0, 0))]), "Clip.frames"),
        (lambda: Animation(None, {"a": Clip([0])}), "Animation.frame_size"),
        (lambda: Animation(None, {"a": Clip(["a.png"])}, speed=-1), "Animation.speed"),
        (lambda: Animation(None, {"a": Clip(["a.png"])}).play("b"), "one of a, got 'b'"),
        (lambda: Animation.from_aseprite("hero.aseprite"), "Export Sprite Sheet"),
    ],
)
def test_bad_values_are_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
