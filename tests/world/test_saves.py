"""Stored files: old ones open whole, and bad ones are refused at the door."""

import copy
import dataclasses
import gzip
import json
import math
import random
import signal
from dataclasses import field, make_dataclass
from pathlib import Path

import own_game
import pytest
import scenes
from click.testing import CliRunner
from copies import edit_row, old_digest, reloaded
from make_recording import CONTROLS, scene
from own_game import Label, Mood, Ping, Purse, Spark, Spot

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Position,
    Rigid,
    SaveError,
    TileMap,
    Walk,
    World,
    _documents,
)
from ecs_platforms._engine.collision import box, box_states
from ecs_platforms.cli import main
from ecs_platforms.headless import Recording
from ecs_platforms.world._schedule import CATALOG
from ecs_platforms.world.saving.classes import name_of

DATA = Path(__file__).parent.parent / "data"


def sorted_copy(path, folder):
    (folder / path.name).write_text(json.dumps(json.loads(path.read_text()), sort_keys=True, indent=2))
    return folder / path.name


@pytest.mark.parametrize("sort", [False, True])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_version_of_a_save_opens_whole(version, sort, tmp_path):
    path = DATA / f"own-save-{version}.json"
    assert json.loads(path.read_text())["version"] == version
    world = World.load(sorted_copy(path, tmp_path) if sort else path, components=own_game.CLASSES)
    assert (world.get(2, Purse).mood, world.get(2, Purse).finds) == (Mood.CROSS, [Spot(9, 3)])
    assert old_digest(world) == "42b1fa59e92897ab3e18481d94da0f0f"
    assert Ping(2, "later", tick=61) in own_game.wired(world).step(30)
    assert old_digest(world) == "def192d0fd7426fb92c193d227b09ca7"


def test_sorted_files_of_version_1_open(tmp_path):
    assert World.load(sorted_copy(DATA / "save-1.json", tmp_path)).tick == 137
    assert Recording.load(sorted_copy(DATA / "recording-1.json", tmp_path)).replay() is None


def widened(kind):
    more = [("keys", list, field(default_factory=list)), ("size", tuple, field(default=(1, 2)))]
    return make_dataclass(kind.__name__, more, bases=(kind,))


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("wider", [False, True])
def test_a_recording_replays_after_its_classes_gain_fields(version, wider):
    purse, spark = (
        (widened(Purse), widened(Spark)) if wider else (Purse, Spark)
    )  # the first spark comes later
    recording = Recording.load(DATA / f"own-recording-{version}.json")
    world = own_game.wired(recording.build(components=[purse, spark, Label]), purse, spark)
    assert recording.replay(world) is None
    assert len(world.query(spark)) == 1


def test_a_replay_says_what_differs():
    recording = Recording.load(DATA / "own-recording-2.json")
    world = own_game.wired(recording.build(components=own_game.CLASSES))
    world.add_system(lambda: world.tick == 44 and setattr(world.get(2, Purse), "misc", 7))
    assert recording.replay(world) == 45
    assert [(one.entity, one.component, one.field, one.ours) for one in recording.differences] == [
        (2, "Purse", "misc", 7)
    ]


def test_the_replay_command_prints_what_differs(tmp_path):
    world = scene()
    world.add_system(lambda: setattr(world.get(2, Character), "run_speed", 99))  # which the command lacks
    Recording(world, CONTROLS[:5]).save(tmp_path / "run.json")
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "run.json")])
    assert result.exit_code == 1
    assert "entity 2: Character.run_speed is 120.0, against 99" in result.stderr


def test_the_names_that_saves_hold_are_pinned():
    """A name may be added to the table. None may change, or stored files would not open."""
    table = {
        name_of(kind): [one.name for one in dataclasses.fields(kind)]
        if dataclasses.is_dataclass(kind)
        else list(getattr(kind, "__members__", getattr(kind, "_fields", ())))
        for kind in CATALOG.classes
    }
    table["box"] = list(box_states.HIDDEN)
    bits = (
        "RIGHT",
        "LEFT",
        "DOWN",
        "UP",
        "TILE",
        "ENTITY",
        "CRUSHED",
        "STUCK",
        "IN_HAZARD",
        "BELOW_MAP",
        "FELL",
        "HALTED",
    )
    table["touch"] = [f"{name}={getattr(box, name)}" for name in bits]
    pinned = dict(line.split(":") for line in (DATA / "save-names.txt").read_text().splitlines())
    assert table == {name: fields.split() for name, fields in pinned.items()}


def leaves(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            if key not in ("names", "runs"):  # which would be most of them
                yield from leaves(data[key], (*path, key))
    yield path


EDITS = 60
NASTY = [1e308, -1e308, 2**70, -5, 0, 7, 0.5, None, "x", [], [3], True, {"float": "nan"}, {"a": 1}]


@pytest.mark.skipif(not hasattr(signal, "alarm"), reason="a hang is ended by an alarm")
@pytest.mark.parametrize("seed", range(4))
def test_an_edited_save_is_refused_or_runs(seed, tmp_path):
    """Whatever is wrong is a `SaveError`, or else is named by the next tick as a bad write would be."""
    world, chance, path = scenes.mixed(seed, bodies=4), random.Random(seed), tmp_path / "slot"
    world.step(40)
    world.spawn(Position(100, 40), AABB(12, 12), Rigid())
    world.add(world.query(Character)[0][0], Walk((20, 8), 1))
    world.step(2)
    world.save(path)
    good, refused = json.loads(path.read_text())["content"], 0
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("it hangs"))
    for *route, last in chance.sample([one for one in leaves(good) if one], EDITS):
        content = inner = copy.deepcopy(good)
        for key in route:
            inner = inner[key]
        inner[last] = chance.choice(NASTY)
        _documents.write_document(path, "save", 3, content)
        signal.alarm(30)
        try:
            World.load(path).step(3)
        except SaveError:
            refused += 1
        except ValueError as error:
            assert str(error).startswith("entity "), (route, last, inner[last])  # noqa: PT017
        finally:
            signal.alarm(0)
    assert EDITS / 2 < refused < EDITS


def edit_box(content, **values):
    for name, value in values.items():
        content["entities"][1][1][content["box"].index(name)] = value


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda content: edit_row(content, "ecs.PathFollow", _ticks=1e308), "PathFollow._ticks"),
        (lambda content: edit_row(content, "ecs.PathFollow", _left_over=-1e9), "PathFollow._ticks"),
        (lambda content: edit_row(content, "ecs.PathNode", easing=1), "easing"),
        (lambda content: edit_box(content, parent=2), "rides on itself"),
        (lambda content: edit_box(content, remainder_x=1e17), "remainder_x"),
        (lambda content: edit_box(content, presses=[[2, 0]]), "pressed"),
        (lambda content: content["entities"][1].pop(), "lacks"),
    ],
)
def test_a_bad_value_is_named_at_load(edit, message, tmp_path):
    world, path = scene(), tmp_path / "slot"
    world.step(5)
    world.save(path)
    content = json.loads(path.read_text())["content"]
    edit(content)
    _documents.write_document(path, "save", 3, content)
    with pytest.raises(SaveError, match=message):
        World.load(path)


@pytest.mark.parametrize("kind", [Body, Rigid])
@pytest.mark.parametrize("gravity", [9e9, -9e9])
def test_a_fall_ends_where_coordinates_do(kind, gravity):
    world = World(TileMap(2, 2), gravity=gravity)
    faller = world.spawn(Position(100, 0), AABB(8, 8), kind())
    world.step(60)
    assert reloaded(world).get(faller, Position).y == math.copysign(2**30, gravity)


def test_an_old_recording_of_each_way_of_walking_replays(tmp_path):
    """It starts in the middle of a given path, a platform's walk, a crowd, and two characters' searches."""
    (tmp_path / "walks.json").write_bytes(gzip.decompress((DATA / "walk-recording-2.json.gz").read_bytes()))
    recording = Recording.load(tmp_path / "walks.json")
    assert len(recording.build().query(Walk)) == 8
    assert recording.replay() is None


def test_an_old_recording_of_walkers_that_cannot_pass_replays(tmp_path):
    (tmp_path / "run.json").write_bytes(gzip.decompress((DATA / "corridor-recording-2.json.gz").read_bytes()))
    assert Recording.load(tmp_path / "run.json").replay() is None
