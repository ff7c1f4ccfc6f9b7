"""Tiled's formats, and drawing as Tiled draws."""

import json
import os
import random
import shutil
import subprocess
from collections import Counter

import pygame
import pytest
from maps import FLIP_DIAGONAL, FLIP_X, FLIP_Y, SHEET, csv, layer, objects, packed, tag, tileset, tmx
from PIL import Image, ImageChops

from ecs_platforms import Tile, World, load_level
from ecs_platforms.components.scenery import Scenery
from ecs_platforms.display import Camera, RenderSystem
from ecs_platforms.levels._model import CellLayer, ObjectLayer, Reference
from ecs_platforms.levels.assembly.art import art_layers
from ecs_platforms.levels.tiled.maps import LoneMap, zstd
from ecs_platforms.levels.tiled.records import parse_record

FLIPS = [2 | bits << 29 for bits in range(8)]
ALL_FLIPS, FULL = csv(*FLIPS), csv(1, 2, 3, 4, 5, 6, 1, 2)
GREY = (90, 90, 90)


@pytest.fixture
def save(tmp_path):
    """Write files beside a sheet of noise, in which any misplaced pixel shows."""
    noise = Image.frombytes("RGB", (102, 68), random.Random(0).randbytes(102 * 68 * 3))
    noise.paste((255, 0, 255), (5, 5, 50, 20))
    noise.save(tmp_path / "ground.png")

    def save(text, name="map.tmx"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def read_tiled(path):
    atlas = LoneMap(path, parse_record(path.read_bytes()))
    return atlas.read(atlas.choose(None))


def art_only(path):
    world = World()
    world.scenery = Scenery(path.parent, None, art_layers(read_tiled(path)))
    return world


def draw(renderer, size):
    surface = pygame.Surface(size)
    surface.fill(GREY)
    renderer.draw(surface)
    return Image.frombytes("RGB", size, pygame.image.tobytes(surface, "RGB"))


def difference_from_tiled(path, folder):
    """Return the greatest difference in any channel of any pixel."""
    if not shutil.which("tmxrasterizer"):
        pytest.skip("tmxrasterizer is absent: install Tiled")
    markers = [
        s
        for s in read_tiled(path).layers
        if isinstance(s, ObjectLayer) and not all(t.placed_tile for t in s.objects)
    ]
    hidden = [f"--hide-layer={found.name}" for found in markers]  # the editor outlines them
    command = ["tmxrasterizer", "--no-smoothing", *hidden, path, folder / "tiled.png"]
    subprocess.run(
        command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True, capture_output=True
    )
    theirs = Image.open(folder / "tiled.png").convert("RGBA")
    theirs = Image.alpha_composite(Image.new("RGBA", theirs.size, GREY), theirs).convert("RGB")
    ours = draw(RenderSystem(art_only(path), clear=False), theirs.size)
    return max(high for _, high in ImageChops.difference(ours, theirs).getextrema())


DRAWN = {
    "flips": tmx(tileset(), layer(ALL_FLIPS)),
    "oblong flips": tmx(tileset(tileheight=20, tilecount=9), layer(ALL_FLIPS), tileheight=20),
    "tile offset": tmx(tileset(tag("tileoffset", x=5, y=-7)), layer(ALL_FLIPS)),
    "color key": tmx(tileset(image=SHEET.replace("/>", ' trans="ff00ff"/>')), layer(FULL)),
    "overlap at half opacity": tmx(tileset(), layer(FULL, opacity=0.5), tilewidth=20, tileheight=20),
    "groups": tmx(
        tileset(),
        tag(
            "group", layer(FULL, tintcolor="#80ffc0", offsetx=3), tintcolor="#ff8040", opacity=0.8, offsety=6
        ),
        tag("group", layer(ALL_FLIPS), visible=0),
    ),
    "image layer": tmx(tag("imagelayer", SHEET, offsetx=9, offsety=4, tintcolor="#4080ff")),
    "collection": tmx(
        tileset(tag("tile", SHEET, id=7), image="", columns=0), layer(csv(*[0] * 4, 8, 0, 0, 8))
    ),
    **{
        order: tmx(tileset(), layer(FULL), tilewidth=20, tileheight=20, renderorder=order)
        for order in ("right-down", "right-up", "left-down", "left-up")
    },
    **{
        f"objects held by {alignment}": tmx(
            tileset(tag("tileoffset", x=2, y=3), objectalignment=alignment),
            objects(
                tag("object", id=1, gid=2 | FLIP_X, x=50, y=36, width=32, height=32, rotation=90),
                tag("object", id=2, gid=3 | FLIP_Y, x=60, y=30, width=32, height=32),
            ),
        )
        for alignment in ("unspecified", "topleft", "center", "right", "bottom")
    },
}


@pytest.mark.parametrize("case", DRAWN)
def test_pixels_match_tileds(save, tmp_path, case):
    assert difference_from_tiled(save(DRAWN[case]), tmp_path) <= 3  # rounding, when blending


@pytest.mark.parametrize(
    "name",
    [
        "rs-tiled/tiled_base64_gzip.tmx",
        "rs-tiled/tiled_xml.tmx",
        "phaser-hadley/post-2/assets/tilemaps/platformer.tmx",
        "arcade/tiled_maps/level_1.json",
    ],
)
def test_real_maps_pixels_match_tileds(levels, tmp_path, name):
    assert difference_from_tiled(levels / "tiled" / name, tmp_path) <= 3


def test_cells_and_objects_agree_with_pytiled_parser(levels):
    peer = pytest.importorskip("pytiled_parser")

    def flat(layers):
        for one in layers:
            yield from flat(one.layers or ()) if isinstance(one, peer.LayerGroup) else [one]

    compared = 0
    for name in json.loads((levels / "tiled" / "expected.json").read_text()):
        try:
            theirs = list(flat(peer.parse_map(levels / "tiled" / name).layers))
        except (ValueError, KeyError, AttributeError, TypeError, NotImplementedError):
            continue  # it reads only some
        layers = read_tiled(levels / "tiled" / name).layers
        for other in theirs:
            named = [found for found in layers if found.name == other.name]
            if isinstance(other, peer.TileLayer) and other.data:
                cells = [key for row in other.data for key in row]
                assert cells in [list(s.cells) for s in named if isinstance(s, CellLayer)], name
            elif isinstance(other, peer.ObjectLayer):
                ours = [Counter(t.id for t in s.objects) for s in named if isinstance(s, ObjectLayer)]
                assert Counter(one.id for one in other.tiled_objects) in ours, name
        compared += 1
    assert compared >= 10


def test_zstd_cells(save):
    [found] = read_tiled(save(tmx(tileset(), layer(packed(FLIPS, "zstd", zstd.compress))))).layers
    assert list(found.cells) == FLIPS


def test_an_animation_follows_the_worlds_clock(save):
    frames = tag("frame", tileid=1, duration=100) + tag("frame", tileid=2, duration=200)
    art = tileset(tag("tile", tag("animation", frames), id=0))
    world = art_only(save(tmx(art, layer(csv(1, 2, 3, 0, 0, 0, 0, 0)))))
    renderer, shown = RenderSystem(world), []
    for _ in range(5):
        image = draw(renderer, (96, 32))
        first, *stills = (image.crop((x, 0, x + 32, 32)).tobytes() for x in (0, 32, 64))
        shown.append(stills.index(first))
        world.step(6)
    assert shown == [0, 1, 1, 0, 1]


@pytest.mark.parametrize(("center", "shift"), [((40, 20), 0), ((60, 20), 10)])
def test_layers_line_up_when_the_view_is_centered_on_the_parallax_origin(save, center, shift):
    def seen(**more):
        path = save(tmx(tileset(), layer(FULL, **more), parallaxoriginx=40, parallaxoriginy=20))
        return draw(RenderSystem(art_only(path), camera=Camera(zoom=1, center=center)), (80, 40))

    assert seen(parallaxx=0.5, parallaxy=0.25) == seen(offsetx=shift)


@pytest.mark.parametrize(
    ("fill", "flip", "size", "offset"),
    [
        ("stretch", 0, (64, 16), (0, 0)),
        ("preserve-aspect-fit", 0, (16, 16), (24, 0)),
        ("stretch", FLIP_DIAGONAL, (16, 64), (0, -48)),
    ],
)
def test_a_tile_may_be_fitted_to_the_grid(save, fill, flip, size, offset):
    art = tileset(tilerendersize="grid", fillmode=fill)
    path = save(tmx(art, layer(csv(*[1 | flip] * 8)), tilewidth=64, tileheight=16))
    [picture] = art_only(path).scenery._layers[0].pictures.values()
    assert (picture.size, picture.offset) == (size, offset)


def test_a_huge_tile_object_is_drawn_without_being_enlarged_whole(save, tmp_path):
    world = art_only(save(tmx(tileset(), objects(tag("object", gid=4, y=16384, width=16384, height=16384)))))
    seen = draw(RenderSystem(world, camera=Camera(zoom=8, center=(1024, 512))), (600, 600))
    expected = Image.open(tmp_path / "ground.png").crop((2, 35, 4, 37)).resize((600, 600), Image.NEAREST)
    assert seen == expected


@pytest.mark.parametrize(
    "coins",
    [
        objects(tag("object", gid=2, x=40, y=10, width=32, height=20, rotation=90), name="Coins"),
        objects(tag("object", gid=2 | FLIP_X, x=70, y=10, width=32, height=20, rotation=180), name="Coins"),
        *(layer(csv(*[0] * 6, key, 0), name="Coins") for key in FLIPS),
    ],
    ids=["quarter turn", "half turn", *map(hex, FLIPS)],
)
def test_a_turned_coin_looks_as_it_would_in_the_scenery(save, coins):
    path = save(tmx(tileset(tileheight=20, tilecount=9), coins))
    sprite, scenery = (
        load_level(path, spawn=(-99, 0), solid=[], **more).build() for more in ({}, {"coin": []})
    )
    assert not sprite.scenery._layers
    sprite.scenery.background = scenery.scenery.background = (*GREY, 255)
    assert draw(RenderSystem(sprite), (128, 64)) == draw(RenderSystem(scenery), (128, 64))


def test_a_tile_object_may_keep_its_aspect(save):
    thing = tag("object", gid=1, y=16, width=64, height=16)
    [found] = read_tiled(save(tmx(tileset(fillmode="preserve-aspect-fit"), objects(thing)))).layers
    assert found.objects[0].outline == ((24, 0), (40, 0), (40, 16), (24, 16))


def test_an_instance_overrides_its_template(save):
    def properties(**values):
        return tag(
            "properties", "".join(tag("property", name=k, type="int", value=v) for k, v in values.items())
        )

    save(tileset(), "art.tsx")
    base = tag("object", properties(a=1, b=2), gid=2, type="crate", width=32, height=32)
    save(tag("template", tag("tileset", firstgid=1, source="art.tsx") + base), "crate.tx")
    plain = tag("object", id=1, template="crate.tx")
    changed = tag("object", properties(b=3), id=2, template="crate.tx", gid=12, **{"class": "box"})
    [found] = read_tiled(
        save(tmx(tag("tileset", firstgid=10, source="art.tsx"), objects(plain, changed)))
    ).layers
    assert [(t.kind, t.properties, t.placed_tile.tile.area[0]) for t in found.objects] == [
        ("crate", {"a": 1, "b": 2}, 35),
        ("box", {"a": 1, "b": 3}, 69),
    ]


def test_class_and_list_properties_keep_their_types(save):
    member = tag("properties", tag("property", name="to", type="object", value=4))
    listed = tag("property", tag("item", type="float", value=1.5), name="stops", type="list")
    found = read_tiled(
        save(tmx(tag("properties", tag("property", member, name="door", type="class") + listed)))
    )
    assert found.properties == {"door": {"to": 4}, "stops": [1.5]}
    assert isinstance(found.properties["door"]["to"], Reference)


def test_json_from_tiled_1_0(save):
    art = {"firstgid": 1, "tilewidth": 32, "tileheight": 32, "tiles": {"0": {"image": "ground.png"}}}
    art |= {"tileproperties": {"0": {"solid": "true"}}, "tilepropertytypes": {"0": {"solid": "bool"}}}
    size = {"width": 1, "height": 1}
    layers = [{"type": "tilelayer", "name": "a", "data": [1], **size}]
    path = save(json.dumps({**size, "tilewidth": 32, "tileheight": 32, "tilesets": [art], "layers": layers}))
    tile = read_tiled(path).layers[0].placed_tiles[1].tile
    assert (tile.size, tile.properties) == ((102, 68), {"solid": True})


def test_a_capsule_is_flat_along_its_sides(save):
    capsule = tag("object", "<capsule/>", width=128, height=32)
    tiles = load_level(save(tmx(objects(capsule, name="Ground")))).build().tiles
    assert [tiles[x, 0] == Tile.SOLID for x in range(4)] == [False, True, True, False]
