import json

import pytest
from click.testing import CliRunner
from ldtk_projects import project
from sketches import FLOOR, cells, sheet, write_map

from ecs_platforms import Character, Position, Rooms, Sprite, load_level
from ecs_platforms.cli._info import info
from ecs_platforms.cli._options import open_level
from ecs_platforms.cli._playing import Game
from ecs_platforms.cli._score import Score
from ecs_platforms.cli._watch import Watcher, keep_place
from ecs_platforms.headless import Recording

pytestmark = pytest.mark.filterwarnings("ignore:the image")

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
    text = CliRunner().invoke(info, [str(game), *flags]).stdout
    lines = {line[:18].strip(): line[18:] for line in text.splitlines()}
    assert (lines["level"], lines["player scale"]) == ("Dark_cave", "2")
    assert lines["goal"] == "8 x 8 at 20, 100 (Entities/Coin)"
    assert "Entities/Exit" in lines["spawn"]


def test_a_collected_coin_leaves_the_recording_true_and_a_rewind_returns_it(game):
    world, prizes = load_level(game)._build(0)
    start, recording, score = world.snapshot(), Recording(world), Score(world, prizes)
    for _ in range(5):
        score.step(lambda: recording.record(world))
    assert (score.text(), world.get(min(prizes), Sprite).visible) == ("Coins 1/1", False)
    assert recording.replay() is None
    world.restore(start)
    assert (score.text(), world.get(min(prizes), Sprite).visible) == ("Coins 0/1", True)


def test_the_goal_is_announced(game):
    world, prizes = load_level(game, spawn=(184, 112))._build(0)
    score = Score(world, prizes)
    score.step(world.step)
    assert score.text().endswith("Goal!")


def test_watching_survives_a_half_written_file_and_follows_tilesets(tmp_path):
    path, tileset = tmp_path / "map.tmx", tmp_path / "t.tsx"
    path.write_text(MAP.format("0,0,0"))
    tileset.write_text(TILESET.format("a"))
    watcher = Watcher(path, lambda: open_level(path))

    def settle():
        return watcher.poll() or watcher.poll()

    assert settle() is None
    path.write_text(MAP[:60])
    assert settle() is None
    assert "map.tmx" in watcher.problem
    path.write_text(MAP.format("0,0,1"))
    assert settle().describe()["layers"] == {"Ground": 4}
    tileset.write_text(TILESET.format("longer"))
    assert settle() is not None
    assert settle() is None


def test_a_mistake_in_the_room_being_played_leaves_the_last_good_world(tmp_path):
    for column in (0, 1):
        write_map(tmp_path / f"m{column}_0.tmx", cells("Ground", FLOOR), image="sheet.aseprite")
    path = tmp_path / "all.world"
    path.write_text(json.dumps({"patterns": [{"regexp": r"m(\d)_(\d)", "multiplierX": 160}]}))
    rooms, watcher = Rooms(path), Watcher(path, lambda: Rooms(path))
    rooms.enter("m1_0")
    sheet(tmp_path / "sheet.png")
    assert watcher.poll() or watcher.poll()
    write_map(tmp_path / "m1_0.tmx", cells("Ground", {5: "9"}))
    watcher.poll()
    Game(rooms, None, watcher).play("", 3, None)
    assert ("no such tile" in watcher.problem, rooms.world.tick) == (True, 3)


@pytest.mark.parametrize(("cells", "x"), [("0,0,0", 35), ("0,0,1", 3)])
def test_the_player_keeps_its_place_if_there_is_room(tmp_path, cells, x):
    (tmp_path / "t.tsx").write_text(TILESET.format("a"))
    (tmp_path / "map.tmx").write_text(MAP.format(cells))
    old, new = (load_level(tmp_path / "map.tmx", spawn=(8, 16)).build() for _ in range(2))
    old.query(Character, Position)[0][1][1].x = 35
    keep_place(old, new)
    assert new.query(Character, Position)[0][1][1].x == x
