import itertools
import json
import os

import pygame
import pytest
from click.testing import CliRunner
from make_recording import CONTROLS, FIXTURE, scene
from own_game import Label, Purse

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Controls,
    HazardTouched,
    Landed,
    Position,
    SaveError,
    TileMap,
    World,
    display,
)
from ecs_platforms._documents import read_document, write_document
from ecs_platforms.cli import main
from ecs_platforms.display._window import unattended
from ecs_platforms.headless import Recording

HILL = FIXTURE.with_name("hill.tmx")


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def edited(folder, change):
    _, content = read_document(FIXTURE, "recording", 1)
    change(content)
    write_document(folder / "edited.json", "recording", 1, content)
    return folder / "edited.json"


def test_version_1_opens_and_replays():
    recording = Recording.load(FIXTURE)
    assert recording.controls == CONTROLS
    assert recording.replay() is None


def test_replay_reports_the_first_tick_that_differs(tmp_path):
    path = edited(tmp_path, lambda content: content["ticks"][9].__setitem__(0, -1))
    assert Recording.load(path).replay() == 10
    result = cli("replay", path, "--json")
    assert (result.exit_code, json.loads(result.stdout)["differs_at"]) == (1, 10)


@pytest.mark.parametrize(
    "bad", [{"ticks": [[1]]}, {"ticks": [["a", 0, True, ""]]}, {"start": {}}, {"player": None}, {"level": 3}]
)
def test_bad_content_is_refused(bad, tmp_path):
    path = edited(tmp_path, lambda content: content.update(bad))
    with pytest.raises(SaveError, match="corrupt"):
        Recording.load(path)
    assert cli("replay", path).exit_code == 2


def test_options_cannot_spoil_a_save(tmp_path):
    Recording(scene(), options={"solid": ["Rock"], "objects": {"coin": print}}).save(tmp_path / "a.json")
    assert Recording.load(tmp_path / "a.json").options == {"solid": ["Rock"]}
    with pytest.raises(TypeError, match="options must hold"):
        Recording(scene(), options={"solid": {"Rock"}})


@pytest.mark.skipif(os.name != "posix", reason="needs permissions and named pipes")
def test_saving_keeps_a_file_private_and_a_pipe_a_pipe(tmp_path):
    recording, file, pipe = Recording(scene()), tmp_path / "a.json", tmp_path / "pipe"
    file.touch(0o600)
    recording.save(file)
    assert file.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        recording.save(pipe)
        assert (pipe.is_fifo(), reader.read()) == (True, file.read_bytes())


def test_a_crash_is_recorded_with_its_tick():
    world = scene()
    world.on(Landed, lambda event: 1 / 0)
    recording = Recording(world)
    with pytest.raises(ZeroDivisionError):
        [recording.record(world, Controls()) for _ in range(60)]
    assert len(recording) == world.tick > 0


def test_play_records_what_run_reports(tmp_path):
    assert cli("play", HILL, "--ticks", 20, "--record", tmp_path / "a.json").exit_code == 0
    ran = json.loads(cli("run", HILL, "--ticks", 20, "--json").stdout)
    assert json.loads(cli("replay", tmp_path / "a.json", "--json").stdout) == ran | {"differs_at": None}


def test_ctrl_c_in_the_window_keeps_the_recording(tmp_path, monkeypatch):
    frame = display.Window.frame

    def interrupted(window):
        frame(window, seconds=1 / 60)
        raise KeyboardInterrupt

    monkeypatch.setattr(display, "has_display", lambda: True)
    monkeypatch.setattr(display.Window, "frame", interrupted)
    cli("play", HILL, "--record", tmp_path / "a.json")
    assert len(Recording.load(tmp_path / "a.json")) == 1


def test_replay_in_a_window(monkeypatch):
    monkeypatch.setattr(display, "has_display", lambda: True)
    with unattended():
        assert cli("replay", FIXTURE, "--window", "--json").stdout == cli("replay", FIXTURE, "--json").stdout


def test_a_rewound_recording_stays_valid():
    world, seen = scene(), []
    recording = Recording(world)

    def step():
        recording.record(world, Controls(1 if len(seen) < 5 else -1))
        seen.append(world.tick)
        if len(seen) == 5:
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, key=pygame.K_BACKSPACE))

    display.run(world, ticks=40, size=(160, 90), rewind=True, step=step)
    assert len(seen) > len(recording) == world.tick == 40
    again = recording.build()
    assert recording.replay(again) is None
    assert again.digest() == world.digest()


def be_reborn(world):
    def die(event):
        world.despawn(event.entity)
        world.spawn(Position(0, 0), AABB(12, 16), Character())

    world.on(HazardTouched, die)
    return world


def be_reborn_late_among_enemies(world):
    def run():
        if world.tick % 9 == 0:
            world.spawn(Position(100, 0), AABB(4, 4), Character(), Body(mask=0))
        if world.tick % 11 == 0 and not world.query(Purse):
            world.spawn(Position(0, 0), AABB(12, 16), Character(), Purse())

    world.on(HazardTouched, lambda event: world.despawn(event.entity))
    world.add_system(run)
    return world


def test_an_enemy_is_not_taken_for_the_reborn_player():
    world = be_reborn_late_among_enemies(World(TileMap.from_text("...^....\n########")))
    world.spawn(Position(0, 0), AABB(12, 16), Character(), Purse())
    recording = Recording(world)
    for _ in range(80):
        for _, (controls, _) in world.query(Controls, Purse):
            controls.x = 1
        recording.record(world)
    assert not world.exists(1)
    assert recording.replay(be_reborn_late_among_enemies(recording.build(components=[Purse]))) is None


def test_an_old_recording_replays_though_it_left_an_attribute_out():
    def wired(world, text):
        world.on(Landed, lambda event: world.spawn(label := Label(text)) and setattr(label, "sound", print))
        return world

    recording = Recording.load(FIXTURE.with_name("label-recording-2.json"))
    assert recording.replay(wired(recording.build(), "landed")) is None
    assert recording.replay(wired(recording.build(), "another")) is not None


def test_an_old_recording_replays_though_balls_meet_and_a_walker_is_knocked_back():
    recording = Recording.load(FIXTURE.with_name("motion-recording-2.json"))
    assert len(recording) == 20
    assert recording.replay() is None


def go_back(world):
    checkpoint = world.snapshot()
    world.on(HazardTouched, lambda event: world.restore(checkpoint))
    return world


@pytest.mark.parametrize("wire", [be_reborn, go_back])
def test_every_life_of_a_player_is_kept(wire, tmp_path):
    world = World(TileMap.from_text("...^....\n########"))
    world.spawn(Position(0, 0), AABB(12, 16), Character())
    recording, places = Recording(wire(world)), []
    for _ in range(70):
        world.get(world.single(Controls), Controls).x = 1
        recording.record(world)
        places.append(world.get(world.single(Controls), Position).x)
    assert sum(now < last for last, now in itertools.pairwise(places)) >= 2
    recording.save(tmp_path / "run.json")
    recording = Recording.load(tmp_path / "run.json")
    again = wire(recording.build())
    assert (len(recording), recording.replay(again), again.digest()) == (70, None, world.digest())
