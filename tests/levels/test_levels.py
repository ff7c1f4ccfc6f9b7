import base64
import gzip
import json
import pickle
import struct
import zlib
from pathlib import Path

import pytest

from ecs_platforms import AABB, Character, Contacts, Controls, Kinematic, PathFollow, Position, Repeat, Tile
from ecs_platforms.levels import LevelError, load_level

pytestmark = pytest.mark.filterwarnings("ignore:the image .* is missing")  # these maps have no art

DATA = Path(__file__).parents[1] / "data"
RAMP = {"objectgroup": {"objects": [{"polygon": [{"x": 0, "y": 16}, {"x": 16, "y": 0}, {"x": 16, "y": 16}]}]}}
TILESET = {
    **{"firstgid": 1, "name": "art", "image": "art.png", "tilewidth": 16, "tileheight": 16},
    **{"columns": 3, "tilecount": 6, "margin": 1, "spacing": 2, "tiles": [{"id": 4, **RAMP}]},
}


def cells(name, data, **more):
    return {"type": "tilelayer", "name": name, "width": 2, "height": 2, "data": data, **more}


def things(name, *objects, **more):
    return {"type": "objectgroup", "name": name, "objects": objects, **more}


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


@pytest.fixture
def load(tmp_path):
    def load(*layers, header=(), **overrides):
        size = {"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16}
        path = tmp_path / "map.tmj"
        path.write_text(json.dumps({**size, "tilesets": [TILESET], "layers": layers, **dict(header)}))
        return load_level(path, **overrides)

    return load


def test_the_player_walks_over_roughly_drawn_slopes_without_leaving_the_ground():
    world = load_level(DATA / "hill.tmx").build()
    [(player, _)] = world.query(Character)
    world.get(player, Controls).x = 1
    for _ in range(120):
        world.step()
        assert world.get(player, Contacts).bottom
    assert world.get(player, Position) == Position(9 * 32 - 20, 128 - 28)


@pytest.mark.parametrize(("method", "pack"), [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress)])
def test_base64_cells(load, method, pack):
    data = base64.b64encode(pack(struct.pack("<4I", 0, 0, 0, 1))).decode()
    tiles = load(cells("Ground", data, encoding="base64", compression=method)).build().tiles
    assert (tiles[0, 1], tiles[1, 1]) == (Tile.EMPTY, Tile.SOLID)


def test_a_flip_turns_the_collision_and_the_picture(load):
    world = load(cells("Ground", [0, 0, 5, 2147483653])).build()
    assert set(world.tiles[0, 1].solid[0]) == set(Tile.SLOPE_UP.solid[0])
    assert set(world.tiles[1, 1].solid[0]) == set(Tile.SLOPE_DOWN.solid[0])
    picture = world.scenery._layers[0].pictures[2147483653]
    assert (picture.area, picture.flip_x) == ((19, 19, 16, 16), True)


@pytest.mark.parametrize(("angle", "solid"), [(0, {(4, 5), (5, 5)}), (90, {(4, 6), (4, 7)})])
def test_a_tile_object_turns_about_its_bottom_left(load, angle, solid):
    block = {"gid": 1, "x": 64, "y": 96, "width": 32, "height": 16, "rotation": angle}
    tiles = load(things("Ground", block)).build().tiles
    assert {(x, y) for x in range(9) for y in range(9) if tiles[x, y] != Tile.EMPTY} == solid


@pytest.mark.parametrize("key", ["name", "type", "class"])
def test_the_spawn_inherits_offsets(load, key):
    layer = things("Things", {key: "Hero", "x": 32, "y": 32, "point": True}, offsety=8)
    world = load({"type": "group", "offsetx": 16, "layers": [layer]}).build()
    [(_, (_, place, box))] = world.query(Character, Position, AABB)
    assert (place.x + box.width / 2, place.y + box.height) == (48, 40)


def test_a_chunk_may_lie_left_of_the_origin(load):
    chunk = {"x": -16, "y": 0, "width": 2, "height": 1, "data": [1, 0]}
    tiles = load(cells("Ground", None, chunks=[chunk]), header={"infinite": True}).build().tiles
    assert (tiles.bounds[0], tiles[-16, 0]) == (-256, Tile.SOLID)


def test_a_large_tile_fills_the_cells_above_and_to_the_right(load):
    header = {"tilesets": [{**TILESET, "tilewidth": 32, "tileheight": 32}]}
    tiles = load(cells("Ground", [0, 0, 1, 0]), header=header).build().tiles
    assert {tiles[x, y] for x in (0, 1) for y in (0, 1)} == {Tile.SOLID}


@pytest.mark.parametrize(
    ("name", "tile"),
    [
        ("WALLS", Tile.SOLID),
        ("Platforms", Tile.ONE_WAY),
        ("one_way", Tile.ONE_WAY),
        ("Ladders", Tile.LADDER),
        ("Don't Touch", Tile.HAZARD),
        ("Background walls", Tile.EMPTY),
    ],
)
def test_a_layers_name_gives_its_role(load, name, tile):
    assert load(cells("Terrain", [0, 0, 1, 1]), cells(name, [1, 0, 0, 0])).build().tiles[0, 0] == tile


def test_overrides_replace_the_guess(load):
    level = load(cells("Ground", [0, 0, 1, 1]), cells("Rock", [1, 0, 0, 0]), solid="rock", spawn=(105, 14))
    roles = level.describe()["roles"]
    assert (roles["solid"], roles["spawn"]) == (["Rock"], {"x": 100, "y": 0, "source": "given"})


@pytest.mark.parametrize(("form", "repeat"), [("polyline", Repeat.PING_PONG), ("polygon", Repeat.LOOP)])
def test_a_line_is_a_platforms_path(load, form, repeat):
    line = {"x": 16, "y": 2, form: points((0, 0), (60, 0), (60, 60)), "properties": {"speed": 60}}
    world = load(things("Moving Platforms", line), spawn=(500, 0)).build()
    world.step(30)
    [(_, (_, place, path))] = world.query(Kinematic, Position, PathFollow)
    assert (place, path.repeat) == (Position(30, 0), repeat)


def test_a_level_can_be_sent_to_another_process():
    level = load_level(DATA / "hill.tmx")
    assert pickle.loads(pickle.dumps(level)).build().digest() == level.build().digest()


def test_worlds_from_one_level_share_nothing():
    level = load_level(DATA / "hill.tmx")
    first = level.build()
    digest = first.digest()
    first.tiles[0, 0] = Tile.SOLID
    assert level.build().digest() == digest


@pytest.mark.parametrize(
    ("layer", "header", "cause"),
    [
        (cells("A", [1]), {}, "layer 'A': expected 4 cells, found 1"),
        (cells("A", [0, 0, 0, 99]), {}, "layer 'A': column 1, row 1: tile id 99"),
        (cells("A", [], width=10**6, height=10**6), {}, "more than the limit"),
        (cells("A", []), {"orientation": "isometric"}, "isometric maps"),
        (things("A", {"id": 7, "x": "left"}), {}, "object 7: x must be a number"),
    ],
)
def test_an_error_gives_the_file_the_place_and_the_cause(load, layer, header, cause):
    with pytest.raises(LevelError, match=f"map.tmj: .*{cause}"):
        load(layer, header=header)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("<map>", "line 1"),
        ('{"a', "line 1"),
        ('<!DOCTYPE m [<!ENTITY a "b">]><map/>', "entities"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, text, cause):
    (tmp_path / "map.tmx").write_text(text)
    with pytest.raises(LevelError, match=cause):
        load_level(tmp_path / "map.tmx")
