import json

import pytest
from click.testing import CliRunner
from ldtk_projects import project
from sketches import FLOOR, cells, sheet, write_map

from ecs_platforms import Position, Rooms, Sprite, load_level
from ecs_platforms.cli import main
from ecs_platforms.cli._play import Playing, Score, Watcher
from ecs_platforms.display import Window
from ecs_platforms.headless import Recording
from ecs_platforms.levels._files import files_used

pytestmark = pytest.mark.filterwarnings("ignore:the image", "ignore:drawing a placeholder")

MAP = """<map width="3" height="2" tilewidth="16" tileheight="16"><tileset firstgid="1" source="t.tsx"/>
<layer name="Ground" width="3" height="2"><data encoding="csv">{},1,1,1</data></layer></map>"""
TILESET = """<tileset name="{}" tilewidth="16" tileheight="16" tilecount="1" columns="1">
<image source="t.png" width="16" height="16"/></tileset>"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.ldtk").write_text(json.dumps(project()))
    return tmp_path / "game.ldtk"


def test_flags_choose_the_level_and_replace_guesses(game):
    flags = ["--level", "dark cave", "--goal", "Coin", "--spawn", "Exit", "--player-scale", "2"]
    text = CliRunner().invoke(main, ["info", str(game), *flags]).stdout
    lines = {line[:18].strip(): line[18:] for line in text.splitlines()}
    assert (lines["level"], lines["player scale"]) == ("Dark_cave", "2")
    assert lines["goal"] == "8 x 8 at 20, 100 (Entities/Coin)"
    assert "Entities/Exit" in lines["spawn"]


def test_a_collected_coin_leaves_the_recording_true_and_a_rewind_returns_it(game):
    world, pickups = load_level(game)._build(0)
    start, recording, score = world.snapshot(), Recording(world), Score(world, pickups)
    for _ in range(5):
        score.step(lambda: recording.record(world))
    assert (score.text(), world.get(min(pickups), Sprite).visible) == ("Coins 1/1", False)
    assert recording.replay() is None
    world.restore(start)
    assert (score.text(), world.get(min(pickups), Sprite).visible) == ("Coins 0/1", True)


def test_the_goal_is_announced(game):
    world, pickups = load_level(game, spawn=(184, 112))._build(0)
    score = Score(world, pickups)
    score.step(world.step)
    assert score.text().endswith("Goal!")


@pytest.fixture
def watch():
    """Return a function that opens a level, and returns its rooms and their watcher."""
    with files_used() as files:
        yield lambda path, **options: (Rooms(path, **options), Watcher(files, lambda: Rooms(path, **options)))


def settle(watcher, rooms):
    return watcher.poll(rooms) or watcher.poll(rooms)


def play(rooms, watcher):
    with Window() as window:
        Playing(rooms, None, watcher).show(window)
        window.play(ticks=3)


@pytest.fixture
def two_rooms(tmp_path):
    for column in (0, 1):
        write_map(tmp_path / f"m{column}_0.tmx", cells("Ground", FLOOR), image="sheet.aseprite")
    path = tmp_path / "all.world"
    path.write_text(json.dumps({"patterns": [{"regexp": r"m(\d)_(\d)", "multiplierX": 160}]}))
    return path


def test_watching_survives_a_half_written_file_and_follows_tilesets(tmp_path, watch):
    path, tileset = tmp_path / "map.tmx", tmp_path / "t.tsx"
    path.write_text(MAP.format("0,0,0"))
    tileset.write_text(TILESET.format("a"))
    rooms, watcher = watch(path)
    assert settle(watcher, rooms) is None
    path.write_text(MAP[:60])
    assert settle(watcher, rooms) is None
    assert "map.tmx" in watcher.problem
    path.write_text(MAP.format("0,0,1"))
    assert settle(watcher, rooms).level.describe()["layers"] == {"Ground": 4}
    tileset.write_text(TILESET.format("longer"))
    assert settle(watcher, rooms) is not None
    assert settle(watcher, rooms) is None


def test_a_mistake_in_the_room_being_played_leaves_the_last_good_world(tmp_path, two_rooms, watch):
    rooms, watcher = watch(two_rooms)
    rooms.enter("m1_0")
    assert settle(watcher, rooms) is None  # to read another room is no change
    sheet(tmp_path / "sheet.png")
    assert settle(watcher, rooms)
    write_map(tmp_path / "m1_0.tmx", cells("Ground", {5: "9"}))
    watcher.poll(rooms)
    play(rooms, watcher)
    assert ("no such tile" in watcher.problem, rooms.world.tick) == (True, 3)


def test_a_reload_keeps_the_player_in_its_room(two_rooms, capsys):
    with files_used() as files:
        rooms, reloaded = Rooms(two_rooms), Rooms(two_rooms)
    rooms.enter("m1_0", at=(120, 80))
    watcher = Watcher(files, lambda: reloaded)
    two_rooms.write_text(two_rooms.read_text() + " ")
    watcher.poll(rooms)
    play(rooms, watcher)
    assert (reloaded.name, reloaded.world.get(reloaded.player, Position).x) == ("m1_0.tmx", 115)
    assert (reloaded.world.tick, "Reloaded" in capsys.readouterr().out) == (3, True)


@pytest.mark.parametrize(("cells", "x"), [("0,0,0", 35), ("0,0,1", 3)])
def test_the_player_keeps_its_place_if_there_is_room(tmp_path, watch, cells, x):
    (tmp_path / "t.tsx").write_text(TILESET.format("a"))
    (tmp_path / "map.tmx").write_text(MAP.format(cells))
    old, watcher = watch(tmp_path / "map.tmx", spawn=(8, 16))
    old.world.get(old.player, Position).x = 35
    (tmp_path / "t.tsx").write_text(TILESET.format("longer"))
    new = settle(watcher, old)
    assert new.world.get(new.player, Position).x == x
