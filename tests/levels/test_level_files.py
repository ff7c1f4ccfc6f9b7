"""Finding and reading a level's files: their encodings, their paths, and those that have moved or changed."""

import json
import os
import shutil
from pathlib import Path

import pytest
from maps import SHEET, csv, layer, objects, tag, tileset, tmx
from PIL import Image
from sketches import COLORS, FLOOR, cells, pixel, write_map

from ecs_platforms import LevelError, Tile, load_level
from ecs_platforms.levels._files import files_used
from ecs_platforms.levels.tiled.records import parse_record

RED, GREEN, BLUE, YELLOW = COLORS
DATA = Path(__file__).parents[1] / "data"
CELLS = csv(0, 0, 0, 0, 1, 1, 1, 1)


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


@pytest.fixture
def load(tmp_path):
    shutil.copy(DATA / "ground.png", tmp_path)

    def load(content):
        (tmp_path / "map.tmx").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_level(tmp_path / "map.tmx")

    return load


def named(name, form, declared=None):
    """Return a map with a layer of that name."""
    text = tmx(tileset(), layer(CELLS, name=name))
    if form == "json":
        return json.dumps(parse_record(text.encode()), ensure_ascii=False)
    return f'<?xml version="1.0" encoding="{declared}"?>\r\n{text}' if declared else text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("form", ["xml", "json"])
def test_any_form_of_unicode_is_read(load, encoding, form):
    name = "Forêt ★█🌲" * 300
    assert load(f"\r\n{named(name, form)}\r\n".encode(encoding)).describe()["layers"] == {name: 4}


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("UTF-8", "crème"),
        ("UTF-16", "地面"),
        ("ISO-8859-15", "€"),
        ("windows-1250", "Łódź"),
        ("windows-1251", "Земля"),
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(load, encoding, name):
    assert load(named(name, "xml", encoding).encode(encoding)).describe()["layers"] == {name: 4}


@pytest.mark.parametrize(
    ("name", "form", "declared", "actual"),
    [
        ("Земля", "json", None, "cp1251"),
        ("crème", "json", None, "cp1252"),
        ("Земля", "xml", None, "cp1251"),
        ("Niño €", "xml", "UTF-8", "cp1252"),
        ("crème", "xml", "UTF-8", "utf-16"),
        ("crème", "xml", None, "utf-32"),
        ("地面", "xml", "Shift_JIS", "shift_jis"),
        ("Forêt", "xml", "runes", "cp1252"),
    ],
)
def test_another_encoding_is_refused_and_never_guessed(load, name, form, declared, actual):
    with pytest.raises(LevelError, match=r"map\.tmx: .*save (it|the file) as UTF-8"):
        load(named(name, form, declared).encode(actual))


def test_a_byte_order_mark_counts_for_more_than_a_stale_declaration(load):
    assert load(named("crème", "xml", "ISO-8859-1").encode("utf-8-sig")).describe()["layers"] == {"crème": 4}


def test_a_blank_line_may_come_before_the_declaration(load):
    assert load(f"\n  {named('crème', 'xml', 'UTF-8')}".encode()).describe()["layers"] == {"crème": 4}


def backdrop_size(load, source):
    level = load(tmx(tag("imagelayer", tag("image", source=source, width=7, height=7))))
    return tuple(level.build().scenery._layers[0].decals[0].picture.size)


@pytest.mark.parametrize("suffix", ["png", "bmp", "gif", "jpg", "tga", "webp"])
def test_an_image_gives_its_own_size(load, tmp_path, suffix):
    Image.new("RGB", (30, 20)).save(tmp_path / f"sky.{suffix}")
    assert backdrop_size(load, f"sky.{suffix}") == (30, 20)
    (tmp_path / f"sky.{suffix}").write_bytes((tmp_path / f"sky.{suffix}").read_bytes()[:10])
    assert backdrop_size(load, f"sky.{suffix}") == (7, 7)


@pytest.mark.filterwarnings("error")
def test_our_limit_on_an_image_holds_and_not_pillows(load, tmp_path, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10_000)  # it warns above this, and refuses twice as many
    for name, size in (("sky.png", (16_384, 2)), ("sky.bmp", (16_384, 1))):
        Image.new("1", size).save(tmp_path / name)
        assert backdrop_size(load, name) == size
    Image.new("1", (16_385, 2)).save(tmp_path / "sky.png")
    with pytest.raises(LevelError, match="past the limit of 16,384 px"):
        backdrop_size(load, "sky.png")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source", ["SETS\\Été.TSX", "sets/e\u0301te\u0301.tsx", "C:\\Users\\me\\ground.tsx"])
def test_paths_are_followed_as_on_the_authors_computer(load, tmp_path, source):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "été.tsx").write_text(tileset(image=SHEET.replace("ground", "..\\GROUND")))
    shutil.copy(DATA / "ground.tsx", tmp_path)
    world = load(tmx(tag("tileset", firstgid=1, source=source), layer(CELLS))).build()
    assert world.scenery._layers[0].pictures[1].path == "ground.png"


def test_a_missing_image_is_one_warning_and_keeps_its_place(load):
    with pytest.warns(UserWarning, match=r"lost\.png is missing") as caught:
        level = load(tmx(tileset(image=tag("image", source="lost.png")), layer(CELLS)))
    assert (len(caught), level.build().scenery._layers[0].pictures[1].path) == (1, "lost.png")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_never_opened(load, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for user in (tag("tileset", source="pipe"), objects(tag("object", template="pipe"))):
        with pytest.raises(LevelError, match="'pipe': not a regular file"):
            load(tmx(user))
    with pytest.warns(UserWarning, match="pipe is missing"):
        load(tmx(tag("imagelayer", tag("image", source="pipe"))))


def test_an_image_is_found_past_a_link(load, tmp_path):
    (tmp_path / "far" / "sets").mkdir(parents=True)
    (tmp_path / "far" / "sets" / "a.tsx").write_text(tileset(image=SHEET.replace("ground", "../art")))
    shutil.copy(DATA / "ground.png", tmp_path / "far" / "art.png")
    (tmp_path / "link").symlink_to(tmp_path / "far" / "sets")
    scenery = load(tmx(tag("tileset", firstgid=1, source="link/a.tsx"), layer(CELLS))).build().scenery
    assert (scenery.folder / scenery._layers[0].pictures[1].path).samefile(tmp_path / "far" / "art.png")


def test_the_files_that_a_level_uses_are_noted_even_if_they_are_missing_or_bad(load, tmp_path):
    shutil.copy(DATA / "ground.tsx", tmp_path)
    (tmp_path / "unused.tsx").touch()
    (tmp_path / "a.tiled-project").write_text("{}")
    art = tag("tileset", firstgid=1, source="ground.tsx") + layer(CELLS)
    with files_used() as paths, pytest.raises(LevelError, match=r"gone\.tx"):
        load(tmx(art, objects(tag("object", template="gone.tx"))))
    names = {"map.tmx", "ground.tsx", "ground.png", "gone.tx", "a.tiled-project", "ecs-platforms.toml"}
    assert {path.name for path in paths} == names
    load_level(DATA / "hill.tmx")
    assert len(paths) == len(names)
