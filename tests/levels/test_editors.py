"""Files that have drifted, and what Tiled and LDtk make of them."""

import json

import pytest
from maps import tag
from sketches import (
    COLORS,
    FLOOR,
    box,
    cells,
    entity,
    pixel,
    properties,
    room,
    sheet,
    things,
    write_map,
    write_project,
)

from ecs_platforms import LevelError, Tile, load_level

RED, GREEN, BLUE, YELLOW = COLORS
BLACK = 0, 0, 0
ART = {"uid": 9, "relPath": "art.png", "pxWid": 64, "pxHei": 16, "tileGridSize": 16}


def properties_of(path, key):
    seen = []
    load_level(path, objects={key: lambda _, obj: seen.append(obj.properties)}).build()
    return seen


def test_a_sheet_that_has_grown_offers_its_new_tiles(tmp_path):
    world = load_level(write_map(tmp_path / "m.tmx", cells("Ground", {5: "14"}), count=2)).build()
    assert pixel(world, 24, 88) == YELLOW


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("image", ["../../old/art.png", "art.aseprite", "gone/art.ase"])
def test_an_image_is_found_beside_the_map(tmp_path, image):
    assert (
        pixel(load_level(write_map(tmp_path / "m.tmx", cells("Ground", FLOOR), image=image)).build(), 8, 88)
        == RED
    )


def test_an_aseprite_sheet_without_a_png_says_how_to_export_one(tmp_path):
    with pytest.warns(UserWarning, match=r'aseprite -b ".*cave.aseprite" --save-as ".*cave.png"'):
        load_level(write_map(tmp_path / "m.tmx", cells("Ground", FLOOR), image="cave.aseprite"))


@pytest.mark.filterwarnings("ignore:drawing a placeholder")
def test_a_missing_tileset_is_a_warning_and_its_ground_stands_out(tmp_path):
    lost = tag("tileset", firstgid=5, source="gone.tsx")
    layers = cells("Sky", dict.fromkeys(range(6), "6" * 10)), cells("Ground", {5: "15"})
    with pytest.warns(UserWarning, match="gone.tsx is missing"):
        world = load_level(write_map(tmp_path / "m.tmx", lost, *layers)).build()
    assert (world.tiles[1, 5], pixel(world, 8, 88)) == (Tile.SOLID, RED)
    assert sum(pixel(world, 18, 82)) > 3 * sum(pixel(world, 18, 18))


def test_colors_and_files_are_as_a_sprite_takes_them(tmp_path):
    (tmp_path / "kinds").mkdir()
    own = properties(glow=("color", "#80ff0000"), skin=("color", "#ff00ff00"), image=("file", "../art.png"))
    (tmp_path / "kinds" / "lamp.tx").write_text(tag("template", tag("object", own, name="lamp")))
    path = write_map(tmp_path / "m.tmx", things("A", tag("object", template="kinds/lamp.tx")))
    [found] = properties_of(path, "lamp")
    assert found == {"glow": "#ff000080", "skin": "#00ff00", "image": "art.png"}
    assert set(map(type, found.values())) == {str}


def write_classes(path, **classes):
    kinds = [{"type": "class", "name": name, "members": members} for name, members in classes.items()]
    path.write_text(json.dumps({"folders": ["maps"], "propertyTypes": kinds}))


def test_a_project_gives_its_classes_defaults_in_either_format(tmp_path):
    gun = [
        {"name": "shots", "type": "int", "value": 6},
        {"name": "flash", "type": "color", "value": "#ffffffff"},
    ]
    bat = [
        {"name": "hp", "type": "int", "value": 2},
        {"name": "cry", "type": "file", "value": "cry.wav"},
        {"name": "gun", "type": "class", "propertyType": "Gun", "value": {"shots": 1}},
    ]
    write_classes(tmp_path / "game.tiled-project", Gun=gun, Bat=bat)
    (tmp_path / "maps").mkdir()
    own = tag(
        "property", properties(flash=("color", "#80ff0000")), name="gun", type="class", propertytype="Gun"
    )
    layer = things(
        "A", box(1, 1, id=1, type="Bat"), box(2, 1, inside=tag("properties", own), id=2, type="Bat")
    )
    usual, armed = properties_of(write_map(tmp_path / "maps" / "m.tmx", layer), "bat")
    assert usual == {"hp": 2, "cry": "../cry.wav", "gun": {"shots": 1, "flash": "#ffffff"}}
    assert armed == usual | {"gun": {"shots": 6, "flash": "#ff000080"}}
    listed = [{"name": "gun", "type": "class", "propertytype": "Gun", "value": {"flash": "#80ff0000"}}]
    layers = [{"type": "objectgroup", "objects": [{"type": "Bat", "properties": listed}]}]
    size = {"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16}
    (tmp_path / "maps" / "m.tmj").write_text(json.dumps(size | {"layers": layers}))
    assert properties_of(tmp_path / "maps" / "m.tmj", "bat") == [armed]


@pytest.mark.parametrize(("last", "cause"), [("C0", "holds itself"), ("Nothing", "limit")])
def test_classes_that_never_end_are_refused(tmp_path, last, cause):
    def holding(kind):
        return [{"name": name, "type": "class", "propertyType": kind, "value": {}} for name in "ab"]

    write_classes(
        tmp_path / "a.tiled-project", **{f"C{n}": holding(f"C{n + 1}") for n in range(19)}, C19=holding(last)
    )
    with pytest.raises(LevelError, match=cause):
        load_level(write_map(tmp_path / "m.tmx", things("A", box(1, 1, type="C0"))))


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
