"""Tiled files that are damaged, or past the limits."""

import json
import os
import random
import re
import shutil
import tracemalloc
import zlib
from pathlib import Path

import pytest
from maps import SHEET, csv, layer, objects, packed, tag, tileset, tmx

from ecs_platforms import LevelError, load_level
from ecs_platforms.levels.tiled.maps import zstd
from ecs_platforms.levels.tiled.records import parse_record

DATA = Path(__file__).parents[1] / "data"
FLOOR = csv(0, 0, 0, 0, 1, 1, 1, 1)
SIZES = {"width": 4, "height": 2, "tilewidth": 32, "tileheight": 32}
ENTITY = '<!DOCTYPE map [<!ENTITY a "b">]>' + tmx()


@pytest.fixture
def load(tmp_path):
    shutil.copy(DATA / "ground.png", tmp_path)

    def load(content):
        (tmp_path / "map.tmx").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_level(tmp_path / "map.tmx")

    return load


def test_a_color_is_read_in_full_or_refused(load):
    assert load(tmx(backgroundcolor="#123")).build().scenery.background == (0x11, 0x22, 0x33, 255)
    with pytest.raises(LevelError, match="a color must look like"):
        load(tmx(backgroundcolor="#1234"))


def test_a_template_cycle_is_refused(load, tmp_path):
    (tmp_path / "a.tx").write_text(tag("template", tag("object", template="a.tx")))
    with pytest.raises(LevelError, match=r"template 'a\.tx': .*cycle"):
        load(tmx(objects(tag("object", template="a.tx"))))


def sparse(distance):
    return layer(tag("data", "".join(tag("chunk", "1", x=n, y=n, width=1, height=1) for n in (0, distance))))


def bomb(method, pack):
    return tmx(tileset(), layer(packed([], method, lambda _: pack(bytes(1 << 26)))))


def solid(**size):
    return tmx(tileset(), objects(tag("object", **size), name="Ground"))


def filled(side, **more):
    size = {"width": side, "height": side}
    return tmx(tileset(), layer(packed([1] * side**2, "zlib", zlib.compress), **size, **more), **size)


def zigzag(points, rows):
    line = tag("polygon", points=" ".join(f"{n / 1000},{n % 2 * rows * 32}" for n in range(points)))
    return tmx(objects(tag("object", line), name="Ground"), height=rows)


REFUSED = {
    "wide map": (lambda: tmx(width=10**6, height=10**6), "limit"),
    "sparse map": (lambda: tmx(tileset(), sparse(10**6), infinite=1), "limit"),
    "many sparse layers": (lambda: tmx(tileset(), sparse(4000) * 50, infinite=1), "in all"),
    "many layers": (lambda: tmx("<objectgroup/>" * 10_001), "10,000 layers"),
    "many objects": (lambda: tmx(objects("<object/>" * 100_001)), "100,000 objects"),
    "many objects in JSON": (
        lambda: json.dumps(SIZES | {"layers": [{"type": "objectgroup", "objects": [{}] * 50_001}] * 2}),
        "100,000 objects",
    ),
    "many coins": (lambda: filled(320, name="Coins"), "layer 'Coins': .*100,000 coins"),
    "much ground off the grid": (lambda: filled(1100, offsetx=3, offsety=3), "off the grid"),
    "a long zigzag": (lambda: zigzag(20_001, 100_000), "cuts"),
    "huge cells": (lambda: tmx(tilewidth=10**6), "limit"),
    "huge tiles": (lambda: tmx(tileset(tilewidth=10**6), layer(FLOOR)), "limit"),
    "large tiles on a fine grid": (
        lambda: tmx(tileset(tilewidth=2000, tileheight=2000), layer(FLOOR), tilewidth=1, tileheight=1),
        "cells covered",
    ),
    "huge tile object": (lambda: solid(gid=1, width=10**6, height=8), "limit"),
    "zlib bomb": (lambda: bomb("zlib", zlib.compress), "expected 8 cells, found more"),
    "zstd bomb": (lambda: bomb("zstd", zstd.compress), "expected 8 cells, found more"),
    "cut zlib": (
        lambda: tmx(layer(packed([0] * 8, "zlib", lambda raw: zlib.compress(raw)[:-3]))),
        "cut short",
    ),
    "deep groups": (lambda: tmx("<group>" * 65, "</group>" * 65), "nested more than 64"),
    "deep XML": (lambda: "<map>" + "<a>" * 10**6, "nested too deeply"),
    "deep JSON": (lambda: '{"a":' + "[" * 10**6, "nested too deeply"),
    "many elements": (lambda: tmx("<a/>" * 3_000_000), "limit"),
    "entity in UTF-16": (lambda: ENTITY.encode("utf-16"), "entities"),
    "entity in UTF-32": (lambda: ENTITY.encode("utf-32-be"), "invalid XML"),
    "negative cell": (lambda: tmx(layer(csv(*[-1] * 8))), "whole numbers"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause_and_takes_little_memory(load, case):
    make, cause = REFUSED[case]
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(LevelError, match=rf"map\.tmx: .*{cause}"):
            load(content)
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("box", [(0, 0, 10**8, 10**8), (10**8, 10**8, 8, 8)])
def test_a_huge_or_distant_object_makes_no_huge_map(load, box):
    tiles = load(solid(**dict(zip(("x", "y", "width", "height"), box, strict=True)))).build().tiles
    assert tiles.columns * tiles.rows < 10_000


ODD = ["", "0", "-1", "0.5", "1e-320", "nan", "inf", "1e9", "4294967295", "9" * 400, "x", "..", "true", "é"]
ODD_JSON = [*ODD, None, True, 0, -1, 1e300, 10**400, [], {}, [[]], [None], {"x": {}}, "\ud800", "a\0"]


def sample():
    frames = tag("animation", tag("frame", tileid=1, duration=100))
    slope = tag("object", tag("polygon", points="0,32 32,0 32,32"), x=0, y=0)
    speed = tag("properties", tag("property", name="speed", type="float", value=30))
    return tmx(
        tileset(
            tag("tileoffset", x=0, y=0) + tag("tile", frames + objects(slope), id=0), tilerendersize="grid"
        ),
        tag("tileset", firstgid=7, source="ground.tsx"),
        tag("group", layer(FLOOR, opacity=1, parallaxx=1), offsetx=0, tintcolor="#ffffff"),
        layer(packed([0, 11] * 4, "zlib", zlib.compress), name="Ladders"),
        layer(tag("data", tag("chunk", "1,0", x=-2, y=0, width=2, height=1), encoding="csv"), name="Spikes"),
        tag("imagelayer", SHEET, repeatx=1),
        objects(tag("object", speed + tag("polyline", points="0,0 9,9"), id=1, x=3, y=3), name="Moving"),
        objects(tag("object", id=2, gid=1, x=9, y=40, width=32, height=16, rotation=30), name="Walls"),
        objects(
            tag("object", "<point/>", id=3, name="Player", x=9, y=9), tag("object", id=4, template="a.tx")
        ),
    )


def mutated_text(text, chance):
    if chance.random() < 0.8:
        start, end = chance.choice([found.span(1) for found in re.finditer(r'="([^"]*)"', text)])
        return text[:start] + chance.choice(ODD) + text[end:]
    start = chance.randrange(len(text))
    return text[:start] + text[start + chance.choice([1, 9, -9, len(text)]) :]


def mutated_json(text, chance):
    def places(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    root = json.loads(text)
    node, key = chance.choice(list(places(root)))
    if chance.random() < 0.2:
        del node[key]
    else:
        node[key] = chance.choice(ODD_JSON)
    return json.dumps(root)


@pytest.mark.filterwarnings("ignore:the image", "ignore:the tileset")
@pytest.mark.parametrize("name", ["map.tmx", "map.tmj", "ground.tsx", "a.tx"])
def test_only_level_errors_escape_from_mutated_files(load, tmp_path, name):
    shutil.copy(DATA / "ground.tsx", tmp_path)
    crate = tag("object", gid=5, type="solid", width=32, height=32)
    (tmp_path / "a.tx").write_text(tag("template", tag("tileset", firstgid=1, source="ground.tsx") + crate))
    load(sample())
    (tmp_path / "map.tmj").write_text(json.dumps(parse_record((tmp_path / "map.tmx").read_bytes())))
    original, chance, outcomes = (tmp_path / name).read_text(), random.Random(name), set()
    mutate = mutated_json if name == "map.tmj" else mutated_text
    for _ in range(4000 if os.environ.get("HYPOTHESIS_PROFILE") == "thorough" else 300):
        (tmp_path / name).write_text(mutate(original, chance), encoding="utf-8")
        try:
            level = load_level(tmp_path / (name if name.startswith("map") else "map.tmx"))
            level.build()
            json.dumps(level.describe(), allow_nan=False, ensure_ascii=False).encode()
            outcomes.add("loaded")
        except LevelError:
            outcomes.add("refused")
    assert outcomes == {"loaded", "refused"}
