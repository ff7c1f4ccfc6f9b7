"""What cells mean to game code: their names, pictures and materials."""

import pickle

import pytest
from maps import tag
from sketches import (
    COLORS,
    FLOOR,
    box,
    cells,
    pixel,
    properties,
    room,
    sheet,
    things,
    write_map,
    write_project,
)

from ecs_platforms import AABB, Character, LevelError, Position, Tile, World, Zone, load_level
from ecs_platforms.display import RenderSystem

RED, GREEN, BLUE, YELLOW = COLORS
CLASSES = tag("tile", properties(coins=3), id=1, type="Question Block") + tag("tile", id=2, type="Used")
GROUND = cells("Ground", {2: "...2.2"} | FLOOR)


@pytest.fixture
def load(tmp_path):
    def load(*layers, tiles=CLASSES, **options):
        return load_level(write_map(tmp_path / "map.tmx", *layers, tiles=tiles), **options)

    return load


def test_cells_are_found_by_layer_class_or_id(load):
    level = load(GROUND)
    assert level.cells("question_block") == level.cells("tile:1") == [(3, 2), (5, 2)]
    assert (len(level.cells("GROUND")), level.cells("used")) == (12, [])
    cell = level.cell(3, 2)
    assert (cell.class_name, cell.properties, cell.tile) == ("Question Block", {"coins": 3}, "tile:art:1")
    assert level.cell(99, 0).tile is None
    with pytest.raises(LevelError, match=r"'lava'.*'Ground', 'Question Block', 'Used'"):
        level.cells("lava")


def test_an_ldtk_cell_has_its_value_and_the_tags_of_its_art(tmp_path):
    sheet(tmp_path / "art.png")
    art = {"uid": 9, "identifier": "Art", "relPath": "art.png", "pxWid": 64, "pxHei": 16, "tileGridSize": 16}
    art["enumTags"] = [{"enumValueId": "Wet", "tileIds": [1]}]
    cave = room("Cave", 0, 0, {4: "..44"} | FLOOR)
    tiles = [{"px": [32, 64], "src": [16 * index, 0], "t": index} for index in (0, 1)]
    cave["layerInstances"][1] |= {"__tilesetDefUid": 9, "autoLayerTiles": tiles}
    level = load_level(write_project(tmp_path / "p.ldtk", cave, tilesets=[art]))
    assert (level.cells("water"), level.cells("wet"), level.cells("ladder")) == (
        [(2, 4), (3, 4)],
        [(2, 4)],
        [],
    )
    assert (level.cell(2, 4).value, level.cell(2, 4).class_name, level.cell(2, 4).tags) == (
        4,
        "Water",
        {"Wet"},
    )
    world = level.build()
    level.set_picture(world, (2, 4), 3)
    assert pixel(world, 40, 72) == YELLOW


def test_a_changed_picture_is_state(load, tmp_path):
    level = load(GROUND)
    world = level.build()
    renderer, before = RenderSystem(world), world.snapshot()
    assert pixel(renderer, 56, 40) == GREEN
    level.set_picture(world, (3, 2), "used")
    level.set_picture(world, (5, 2), None)
    assert (pixel(renderer, 56, 40), pixel(renderer, 88, 40), world.tiles[3, 2]) == (
        BLUE,
        (0, 0, 0),
        Tile.SOLID,
    )
    world.save(tmp_path / "slot")
    loaded, after = World.load(tmp_path / "slot"), world.snapshot()
    loaded.scenery = pickle.loads(pickle.dumps(level)).build().scenery
    assert (pixel(loaded, 56, 40), loaded.digest()) == (BLUE, world.digest())
    world.restore(before)
    assert (pixel(renderer, 56, 40), pixel(renderer, 88, 40)) == (GREEN, GREEN)
    assert world.digest() != loaded.digest()
    world.restore(after)
    level.reset_picture(world, (5, 2))
    assert (pixel(renderer, 56, 40), pixel(renderer, 88, 40)) == (BLUE, GREEN)


def test_a_new_block_shows_its_picture_and_not_a_plain_shape(load):
    level = load(GROUND)
    world = level.build()
    world.tiles[8, 1] = Tile.SOLID
    with pytest.raises(LevelError, match="layer="):
        level.set_picture(world, (8, 1), level.cell(0, 5))
    with pytest.raises(LevelError, match="no tile 'gold'"):
        level.set_picture(world, (3, 2), "gold")
    level.set_picture(world, (8, 1), level.cell(0, 5), layer="ground")
    assert pixel(world, 136, 24) == RED


def test_materials_are_an_option(load):
    layers = (
        cells("Ground", {3: "......44", 4: "......44", 5: "1231111111"}),
        things("A", box(4, 4, type="Trampoline"), box(9, 4, name="ice spikes")),
    )
    tiles = (
        tag("tile", id=1, type="Ice")
        + tag("tile", properties(bounce=0.5), id=2)
        + tag("tile", id=3, type="water")
    )
    plain, world = (load(*layers, tiles=tiles, materials=wanted).build() for wanted in (None, True))
    assert (plain.tiles[1, 5], plain.query(Zone)) == (Tile.SOLID, [])
    assert (world.tiles[0, 5], world.tiles[6, 4], world.tiles[9, 4]) == (Tile.SOLID, Tile.EMPTY, Tile.HAZARD)
    assert (world.tiles[1, 5].friction, world.tiles[2, 5].bounce) == (0.1, 0.5)
    [(_, (zone, place, size))] = world.query(Zone, Position, AABB)
    assert (zone.swim, place, size) == (True, Position(96, 48), AABB(32, 32))
    player = world.single(Character)
    world.teleport(player, 67, 48)
    world.step(30)
    assert world.get(player, Position).y < 0  # thrown by the spring


def test_an_entity_keeps_its_tiles_animation_and_its_layers_tint(load):
    frames = tag("animation", tag("frame", tileid=0, duration=100) + tag("frame", tileid=3, duration=50))
    layer = things("A", box(4, 1, gid=1, name="coin"), box(6, 1, gid=1, name="torch"), tintcolor="#00ffff")

    def torch(world, obj):
        world.spawn(Position(*obj.box[:2]), AABB(16, 16), obj.sprite)

    world = load(GROUND, layer, tiles=tag("tile", frames, id=0), objects={"torch": torch}).build()
    renderer, seen = RenderSystem(world), []
    for ticks in (0, 7, 3):
        world.step(ticks)
        seen.append({pixel(renderer, 72, 24), pixel(renderer, 104, 24)})
    assert seen == [{(0, 0, 0)}, {GREEN}, {(0, 0, 0)}]
