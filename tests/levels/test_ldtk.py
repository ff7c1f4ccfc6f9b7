"""LDtk's projects, layers and entities."""

import json
import random

import pygame
import pytest
from ldtk_projects import layer, level, project
from sketches import COLORS, FLOOR, entity, pixel, room, sheet, write_project

from ecs_platforms import AABB, Character, Contacts, Kinematic, LevelError, Position, Sprite, Tile, load_level
from ecs_platforms.display import RenderSystem

RED, GREEN, BLUE, YELLOW = COLORS
BLACK = 0, 0, 0
ART = {"uid": 9, "relPath": "art.png", "pxWid": 64, "pxHei": 16, "tileGridSize": 16}

pytestmark = pytest.mark.filterwarnings("ignore:.*(art.png|image)")


@pytest.fixture
def save(tmp_path):
    def save(data, name="game.ldtk"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(data))
        return tmp_path / name

    return save


def layers(data):
    return data["levels"][0]["layerInstances"]


def test_values_take_roles_from_their_names(save):
    loaded = load_level(save(project()))
    world = loaded.build()
    assert world.tiles[0, 7] == Tile.SOLID
    assert world.tiles[8, 6].ladder
    assert (world.tiles[9, 6], world.tiles[10, 6]) == (Tile.HAZARD, Tile.EMPTY)
    assert loaded.describe()["layers"] == {"Collisions": 15, "Fine_walls": 1}
    assert loaded.goal == (176, 80, 16, 32)
    world.step(5)
    assert world.query(Character, Contacts)[0][1][1].bottom


def test_a_value_can_be_given_a_role(save):
    tiles = load_level(save(project()), hazard="water").build().tiles
    assert (tiles[9, 6], tiles[10, 6]) == (Tile.EMPTY, Tile.HAZARD)


def test_a_finer_grid_fills_part_of_a_cell(save):
    [shape] = load_level(save(project())).build().tiles[0, 0].solid
    assert set(shape) == {(0.5, 0), (1, 0), (1, 0.5), (0.5, 0.5)}


def test_a_grid_without_auto_tiles_is_drawn_in_its_colors_beside_other_art(save):
    data = project()
    data["defs"]["layers"][2]["intGridValues"][0]["color"] = "#c08040"
    surface = pygame.Surface((192, 128))
    RenderSystem(load_level(save(data)).build()).draw(surface)
    assert surface.get_at((12, 4)) == pygame.Color("#c08040")
    assert surface.get_at((4, 4)) == surface.get_at((40, 120)) == pygame.Color("#102030")
    del layers(data)[2]["autoLayerTiles"]
    assert load_level(save(data)).build().scenery._layers == []


def test_stacked_tiles_are_drawn_in_order(save):
    drawn = load_level(save(project())).build().scenery._layers
    pictures = [picture for layer in drawn for picture in layer.pictures.values() if picture.path]
    assert [(one.area[0], one.flip_x) for one in pictures] == [(0, False), (16, True)]


@pytest.mark.parametrize("offset", [0, 4])
def test_a_platform_is_placed_by_its_pivot_and_moves_by_whole_cells(save, offset):
    data = project()
    layers(data)[0].update({"__pxTotalOffsetX": offset, "__pxTotalOffsetY": offset})
    world = load_level(save(data)).build()
    [(_, (_, place, box))] = world.query(Kinematic, Position, AABB)
    assert (place.x, place.y, box.width, box.height) == (48 + offset, 80 + offset, 48, 16)
    seen = [(world.step(), place.x, place.y)[1:] for _ in range(200)]
    assert max(seen) == (pytest.approx(128 + offset), 80 + offset)


def test_a_tiles_tags_and_custom_data_are_its_properties(save):
    data = project()
    notes = [{"tileId": 1, "data": '{"ladder": true}'}, {"tileId": 2, "data": "worth: 3\nrole=solid"}]
    data["defs"]["tilesets"][0] |= {
        "enumTags": [{"enumValueId": "Spikes", "tileIds": [0]}],
        "customData": notes,
    }
    painted = [{"px": [16 * n, 32], "src": [n, 0], "t": n} for n in range(3)]
    layers(data).append(layer("Things", "Tiles", 1, gridTiles=painted, __tilesetDefUid=9))
    tiles = load_level(save(data)).build().tiles
    assert [tiles[n, 2] for n in range(3)] == [Tile.HAZARD, Tile.LADDER, Tile.SOLID]


def test_the_background_and_an_entitys_tile_are_drawn(save):
    data = project()
    place = {"cropRect": [0, 0, 32, 16], "topLeftPx": [4, 8], "scale": [2, 3]}
    data["levels"][0] |= {"bgRelPath": "art.png", "__bgPos": place}
    layers(data)[0]["entityInstances"][2]["__tile"] = {"tilesetUid": 9, "x": 16, "y": 0, "w": 16, "h": 16}
    world = load_level(save(data)).build()
    [decal] = world.scenery._layers[0].decals
    assert (decal.x, decal.y, decal.picture.size) == (4, 8, (64, 48))
    assert [one.area for _, (one,) in world.query(Sprite) if one.image] == [(16, 0, 16, 16)]


def test_the_start_may_be_painted(save):
    data = project()
    del layers(data)[0]
    data["defs"]["layers"][1]["intGridValues"][3]["identifier"] = "start"
    assert load_level(save(data)).describe()["roles"]["spawn"] == {"x": 163, "y": 98, "source": "Collisions"}


def test_fields_reach_a_hook(save):
    seen = []
    load_level(save(project()), objects={"player": lambda _, obj: seen.append(obj)}).build()
    assert seen[0].properties["friend"][0].class_name == "Exit"


@pytest.mark.parametrize("wanted", ["dark cave", "iid-Dark_cave", 1, "1"])
def test_a_level_is_chosen(save, wanted):
    assert load_level(save(project()), level=wanted).describe()["level"] == "Dark_cave"


def test_worlds_and_separate_files(save):
    data = project()
    stub = {"identifier": "First", "iid": "iid-First", "externalRelPath": "GAME\\first.ldtkl"}
    worlds = [{"identifier": "A", "levels": [level("Other")]}, {"identifier": "B", "levels": [stub]}]
    path = save({**data, "levels": [], "worlds": worlds})
    with pytest.raises(LevelError, match=r"game\.ldtk: level 'B/First': .*first\.ldtkl"):
        load_level(path, level="B/First")
    with pytest.raises(LevelError, match="no level 'C'; the levels are A/Other, B/First"):
        load_level(path, level="C")
    separate = save(level("First"), "game/First.ldtkl")
    assert load_level(separate).describe() == load_level(path, level="first").describe()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_the_order_of_keys_and_a_json_suffix_make_no_difference(save, tmp_path, encoding):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(project(), sort_keys=True, indent=4), encoding)
    assert load_level(path).describe() == load_level(save(project())).describe()


def test_values_from_before_ldtk_0_8(save):
    data = project()
    grid = layers(data)[2]
    grid["intGrid"] = [{"coordId": i, "v": v - 1} for i, v in enumerate(grid.pop("intGridCsv")) if v]
    assert load_level(save(data)).build().digest() == load_level(save(project())).build().digest()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"intGridCsv": [1]}, "expected 96 values"),
        ({"intGridCsv": [0] * 95 + [7]}, "column 11, row 7: unknown IntGrid value 7"),
        ({"__tilesetDefUid": 5}, "no tileset with uid 5"),
        ({"__cWid": 10**5, "__cHei": 10**5}, "limit"),
        ({"__cWid": 4096, "__cHei": 4096}, "cells in all layers"),
        ({"entityInstances": [{}] * 100_000}, "100,000 objects"),
        ({"autoLayerTiles": [{"px": [0, 0], "src": [0, 0]}] * 10_000}, "10,000 layers"),
        ({"autoLayerTiles": [{"px": [n, n], "src": [0, 0]} for n in (0, 10**8)]}, "limit"),
    ],
)
def test_bad_layers_are_named(save, change, message):
    data = project()
    layers(data)[2].update(change)
    with pytest.raises(LevelError, match=rf"game\.ldtk: level 'First': layer 'Collisions': .*{message}"):
        load_level(save(data))


def slots(value):
    for key in value if isinstance(value, dict) else range(min(len(value), 4)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def test_only_level_errors_escape_from_mutated_projects(save):
    chance, refused = random.Random(1), 0
    odd = [None, -1, 0, 3, 0.5, 10**9, 10**40, float("nan"), "", "x", "\0", [], [[]], {}, {"a": 1}, True]
    for _ in range(800):
        data = project()
        del data["levels"][1]
        holder, key = chance.choice(list(slots(data)))
        holder[key] = chance.choice(odd)
        if chance.random() < 0.15:
            del holder[key]
        path = save(data)
        if chance.random() < 0.05:
            path.write_bytes(path.read_bytes()[: chance.randrange(3000)])
        try:
            loaded = load_level(path)
            json.dumps(loaded.describe())
            loaded.build().step(2)
        except LevelError:
            refused += 1
    assert 160 < refused < 750


def test_a_missing_image_warns_at_load_and_one_in_another_case_is_found(save, tmp_path, recwarn):
    path = save(project())
    with pytest.warns(UserWarning, match=r"art\.png is missing"):
        load_level(path)
    (tmp_path / "Art.PNG").touch()
    recwarn.clear()
    [picture] = load_level(path).build().scenery._layers[0].pictures.values()
    assert (tmp_path / picture.path).is_file()
    assert not recwarn


def test_a_project_is_read_as_unicode_or_refused(tmp_path):
    data, path = project(), tmp_path / "game.ldtk"
    data["levels"][0]["identifier"] = "Forêt"
    path.write_text(json.dumps(data, ensure_ascii=False), "utf-16")
    assert load_level(path).describe()["level"] == "Forêt"
    path.write_text(json.dumps(data, ensure_ascii=False), "cp1252")
    with pytest.raises(LevelError, match=r"game\.ldtk: byte \d+ is not valid UTF-8: save the file as UTF-8"):
        load_level(path)


@pytest.mark.parametrize(("part", "most", "what"), [("[", 2**21, "elements"), ("0,", 2**24, "values")])
def test_too_much_json_is_refused_before_parsing(tmp_path, part, most, what):
    (tmp_path / "game.ldtk").write_text(part * (most + 1))
    with pytest.raises(LevelError, match=f"more {what} than the limit"):
        load_level(tmp_path / "game.ldtk")


@pytest.mark.parametrize(
    ("mode", "top", "bottom"),
    [
        ("Stretch", RED, GREEN),
        ("FitInside", RED, BLACK),
        ("Repeat", RED, GREEN),
        ("FullSizeCropped", RED, BLACK),
    ],
)
def test_an_entitys_picture_fits_its_box_as_in_ldtk(tmp_path, mode, top, bottom):
    sheet(tmp_path / "art.png")
    sign = entity("Banner", 4, 0, 4, 4, defUid=5, __tile={"tilesetUid": 9, "x": 0, "y": 0, "w": 32, "h": 16})
    kinds = [{"uid": 5, "tileRenderMode": mode}]
    path = write_project(
        tmp_path / "p.ldtk", room("A", 0, 0, FLOOR, sign, __bgColor="#000"), tilesets=[ART], entities=kinds
    )
    world = load_level(path).build()
    assert (pixel(world, 66, 2), pixel(world, 126, 62)) == (top, bottom)
    assert pixel(world, 88, 2) == (RED if mode in ("Stretch", "FitInside") else GREEN)


def test_tiles_that_a_rule_has_nudged_keep_their_order(tmp_path):
    sheet(tmp_path / "art.png")
    cave = room("A", 0, 0, FLOOR)
    tiles = [{"px": [x, 16], "src": [16 * index, 0]} for index, x in enumerate((64, 56, 46, 70))]
    cave["layerInstances"][1] |= {"__tilesetDefUid": 9, "autoLayerTiles": tiles}
    world = load_level(write_project(tmp_path / "p.ldtk", cave, tilesets=[ART])).build()
    assert [pixel(world, x, 20) for x in (58, 66, 71)] == [BLUE, GREEN, YELLOW]
