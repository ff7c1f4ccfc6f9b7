import shutil

import pytest
from make_recording import FIXTURE, scene

from ecs_platforms import AABB, Character, Controls, Position, Pressed, Released, SaveError
from ecs_platforms._documents import read_document, write_document
from ecs_platforms.headless import Recording

ONE = [Controls(1, held=["attack"] * (3 <= tick < 6)) for tick in range(10)]
TWO = [Controls(-1, 0, tick > 4, held=["dash", "use"] * (tick >= 8)) for tick in range(10)]


def pair():
    world = scene()
    return world, [2, world.spawn(Position(60, 30), AABB(10, 14), Character())]


def test_every_player_and_action_replays(tmp_path):
    world, players = pair()
    Recording(world, zip(ONE, TWO, strict=True), players=players).save(tmp_path / "a.json")
    recording, seen = Recording.load(tmp_path / "a.json"), []
    assert (recording.players, recording.controls, recording.controls_of(3)) == ((2, 3), ONE, TWO)
    again = recording.build()
    again.on(Pressed, seen.append)
    again.on(Released, seen.append)
    assert recording.replay(again) is None
    assert again.digest() == world.digest()
    assert seen == [
        Pressed(2, "attack", tick=4),
        Released(2, "attack", tick=7),
        Pressed(3, "dash", tick=9),
        Pressed(3, "use", tick=9),
    ]


def test_live_controls_are_recorded_and_a_player_may_leave():
    world, players = pair()
    recording = Recording(world, players=players)
    world.get(3, Controls).held = {"use"}
    recording.record(world)
    world.despawn(3)
    recording.record(world)
    assert recording.controls_of(3) == [Controls(held=["use"]), Controls()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": []}, "one entity or more"),
        ({"players": [2, 2]}, "each once"),
        ({"players": [2, 1]}, "entity 1 has no Controls"),
        ({"players": 2}, "a list of entities"),
        ({"players": [2], "player": 2}, "not both"),
        ({"players": [2, 3], "controls": [Controls()]}, "one Controls for each"),
    ],
)
def test_bad_players_are_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Recording(pair()[0], **options)


@pytest.mark.parametrize("tick", [["", [0, 0, False]], ["", [0, 0, False], [0, 0, False, 7]], ["", [], []]])
def test_a_bad_tick_is_refused(tick, tmp_path):
    world, players = pair()
    Recording(world, players=players).save(tmp_path / "a.json")
    content = read_document(tmp_path / "a.json", "recording", 3)[1]
    write_document(tmp_path / "a.json", "recording", 3, {**content, "ticks": [tick]})
    with pytest.raises(SaveError, match="corrupt"):
        Recording.load(tmp_path / "a.json")


def test_a_recording_moves_together_with_its_level(tmp_path):
    (tmp_path / "old" / "runs").mkdir(parents=True)
    level = shutil.copy(FIXTURE.with_name("hill.tmx"), tmp_path / "old")
    Recording(scene(), level=level).save(tmp_path / "old" / "runs" / "a.json")
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert read_document(moved / "runs" / "a.json", "recording", 3)[1]["level"] == "../hill.tmx"
    assert Recording.load(moved / "runs" / "a.json").level.samefile(moved / "hill.tmx")
