"""Tiled and LDtk levels that are seen from above."""

import json

import pytest
from click.testing import CliRunner
from ldtk_projects import entity, project
from ldtk_projects import layer as ldtk_layer
from maps import csv, layer, objects, tag, tileset, tmx

from ecs_platforms import AABB, Character, Controls, Facing, LevelError, Position, Rooms, Tile, load_level
from ecs_platforms.cli import main
from ecs_platforms.headless import Recording
from ecs_platforms.testing import check_laws

pytestmark = pytest.mark.filterwarnings("ignore:the image")

ROOM = [2] * 5 + [2, 0, 0, 0, 2] * 3 + [2] * 5
SIZE = {"width": 5, "height": 5}
SHAPE = tag("tile", objects(tag("object", id=1, x=0, y=0, width=32, height=32)), id=1)
COLLIDES = tag("tile", tag("properties", tag("property", name="collides", type="bool", value="true")), id=1)


def tiled(tmp_path, *layers, tiles="", things=""):
    parts = [layer(csv(*cells), name=name, **SIZE) for name, cells in layers]
    (tmp_path / "room.tmx").write_text(tmx(tileset(tiles), *parts, things, **SIZE))
    return tmp_path / "room.tmx"


def walls(world):
    return [2 * bool(world.tiles[column, row].solid) for row in range(5) for column in range(5)]


PATCHY = [0, 1] * 12 + [1]
WAYS_TO_DRAW_A_ROOM = {
    "named": ([("Ground", [1] * 25), ("Walls", ROOM)], ""),
    "a floor that ends at the walls": (
        [("Floor", [int(not wall) for wall in ROOM]), ("Collision", ROOM)],
        "",
    ),
    "shapes": ([("Ground", [wall or 1 for wall in ROOM])], SHAPE),
    "a property": ([("Terrain", [1] * 25), ("World", [wall or 1 for wall in ROOM])], COLLIDES),
}


@pytest.mark.parametrize(("layers", "tiles"), WAYS_TO_DRAW_A_ROOM.values(), ids=WAYS_TO_DRAW_A_ROOM)
def test_ground_is_floor_and_the_player_starts_in_the_open(tmp_path, layers, tiles):
    world = load_level(tiled(tmp_path, *layers, tiles=tiles), top_down=True).build()
    assert walls(world) == ROOM
    player = world.single(Character)
    assert (world.get(player, Position), world.get(player, AABB)) == (Position(70, 70), AABB(20, 20))
    assert check_laws(world, 30, controls=[Controls(-1, -1)]) == []
    assert (world.get(player, Position), world.get(player, Facing)) == (Position(32, 32), Facing(-1, -1))


def test_a_field_has_no_walls_unless_they_are_named(tmp_path):
    path = tiled(tmp_path, ("Ground", PATCHY))
    level = load_level(path, top_down=True)
    assert not any(walls(level.build()))
    assert "has no walls" in level.describe()["roles"]["warnings"][0]
    assert walls(load_level(path, top_down=True, solid="Ground").build()) == [2 * one for one in PATCHY]


def test_a_start_in_a_wall_moves_to_the_nearest_floor(tmp_path):
    start = objects(tag("object", tag("point"), id=1, name="Player", x=80, y=30))
    world = load_level(tiled(tmp_path, ("Walls", ROOM), things=start), top_down=True).build()
    assert world.get(world.single(Character), Position) == Position(70, 38)


def test_the_flag_and_the_file_of_choices(tmp_path):
    path = tiled(tmp_path, ("Ground", [1] * 25), ("Walls", ROOM))
    out = tmp_path / "route.json"
    result = CliRunner().invoke(main, ["solve", str(path), "--top-down", "--to", "40,120", "--out", str(out)])
    assert result.exit_code == 0, result.output
    assert Recording.load(out).build().top_down
    assert "open floor" in CliRunner().invoke(main, ["info", str(path), "--top-down"]).stdout
    (tmp_path / "ecs-platforms.toml").write_text("top-down = true")
    assert load_level(path).build().top_down
    assert not load_level(path, top_down=False).build().top_down
    (tmp_path / "ecs-platforms.toml").write_text('top_down = "no"')
    with pytest.raises(LevelError, match="top_down must be true or false"):
        load_level(path)


@pytest.mark.parametrize(("x", "y"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_ldtk_rooms_lead_into_each_other_on_every_side(tmp_path, x, y):
    game = project() | {"worldLayout": "Free"}
    game["defs"]["layers"][1]["intGridValues"][1]["identifier"] = "wall"
    for index, level in enumerate(game["levels"]):
        level |= {"worldX": 192 * x * index, "worldY": 128 * y * index}
        level["layerInstances"] = [
            ldtk_layer("Entities", "Entities", 1, entityInstances=[entity("Player", (96, 69), (16, 16))]),
            ldtk_layer("Map", "IntGrid", 2, intGridCsv=[2] + [1] * 95),
        ]
    (tmp_path / "game.ldtk").write_text(json.dumps(game))
    rooms = Rooms(tmp_path / "game.ldtk", top_down=True)
    assert (rooms.world.tiles[0, 0], rooms.world.tiles[1, 0]) == (Tile.SOLID, Tile.EMPTY)
    rooms.world.get(rooms.player, Character).time_to_run = 0
    rooms.world.add(rooms.player, Controls(x, y))
    assert rooms.step(60) == []
    assert rooms.name == "Dark_cave"
    assert rooms.world.get(rooms.player, Position) == Position(91 - 72 * x, 59 - 8 * y)
