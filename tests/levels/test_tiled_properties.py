"""The properties in Tiled's files, and the defaults that a project gives them."""

import json

import pytest
from maps import tag
from sketches import box, properties, things, write_map

from ecs_platforms import LevelError, load_level


def properties_of(path, key):
    seen = []
    load_level(path, objects={key: lambda _, obj: seen.append(obj.properties)}).build()
    return seen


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


def test_what_templates_copy_is_limited_at_any_depth(tmp_path):
    members = properties(**{f"m{n}": n for n in range(600)})
    own = tag("properties", tag("property", members, name="stats", type="class"))
    (tmp_path / "bat.tx").write_text(tag("template", tag("object", own)))
    with pytest.raises(LevelError, match="copied from templates"):
        load_level(write_map(tmp_path / "m.tmx", things("A", tag("object", template="bat.tx") * 600)))
