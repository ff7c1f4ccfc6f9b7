"""Roles from evidence, the choices that mend them, and what is said about both."""

import re
import shlex

import pytest
from click.testing import CliRunner
from maps import tag
from PIL import Image
from sketches import (
    COLORS,
    FLOOR,
    box,
    cells,
    entity,
    pixel,
    properties,
    room,
    things,
    write_map,
    write_project,
)

from ecs_platforms import LevelError, Tile, load_level
from ecs_platforms.cli import main

GROUND = cells("Ground", FLOOR)
SLAB = box(0, 5, 10)
POST = {3: ".....2", 4: ".....2"}
LEDGE = {3: "....111"}
ART = cells("Art", POST | FLOOR)
BARE_ART = cells("Art", FLOOR)
BORDER = tag("object", tag("polygon", points="0,0 160,0 160,80 0,80"), x=0, y=0)
EXIT = things("Ends", box(9, 4, name="exit"))
COLLIDES = tag("tile", properties(collides=True), id=0)
SOLID, EMPTY, ONE_WAY = Tile.SOLID, Tile.EMPTY, Tile.ONE_WAY


@pytest.fixture
def load(tmp_path):
    def load(*layers, tiles="", **options):
        return load_level(write_map(tmp_path / "map.tmx", *layers, tiles=tiles), **options)

    return load


CELLS = {
    "shapes over art": ([ART, things("Ground", SLAB), things("Stumps", box(5, 3, 1, 2))], (5, 4), SOLID),
    "shapes over nothing": ([ART, things("Ground", SLAB), things("Stumps", box(2, 3, 1, 2))], (2, 4), EMPTY),
    "triggers over art": ([ART, things("Ground", SLAB), things("Triggers", box(5, 3, 1, 2))], (5, 4), EMPTY),
    "a named thing over art": (
        [ART, things("Ground", SLAB), things("A", box(5, 3, 1, 2, name="well"))],
        (5, 4),
        EMPTY,
    ),
    "coins in line with bricks": (
        [
            cells("Art", LEDGE | FLOOR),
            things("Ground", SLAB),
            things("Bricks", box(4, 3)),
            things("Coins", box(5, 3)),
        ],
        (5, 3),
        SOLID,
    ),
    "an obstacle on the ground": ([GROUND, things("A", box(5, 4, type="Boulder"))], (5, 4), SOLID),
    "the ground's tile": ([GROUND, things("Loose", box(5, 2, gid=1))], (5, 2), SOLID),
    "another tile": ([GROUND, things("Loose", box(5, 2, gid=2))], (5, 2), EMPTY),
    "the ground's tile as decor": ([GROUND, things("Decor", box(5, 2, gid=1))], (5, 2), EMPTY),
    "a layer of obstacles": ([GROUND, cells("Blocks", LEDGE)], (5, 3), SOLID),
    "outlines with no name": ([ART, things("geom", SLAB)], (5, 4), EMPTY),
    "one named object is not all the ground": ([ART, things("A", box(1, 1, type="wall"))], (0, 5), SOLID),
    "art on colliders": ([cells("Ground", {4: "2" * 10} | FLOOR), things("Collisions", SLAB)], (5, 4), EMPTY),
    "ground beside a fence": ([GROUND, things("Collisions", box(0, 0, 1, 5))], (5, 5), SOLID),
    "walls around the start": (
        [GROUND, cells("Walls", dict.fromkeys((2, 3, 4), "22222")), things("A", box(2, 4, name="player"))],
        (2, 4),
        EMPTY,
    ),
    "distant ground": ([GROUND, cells("Far terrain", LEDGE, parallaxx=0.5)], (5, 3), EMPTY),
    "walls for enemies": ([GROUND, things("Enemy walls", box(5, 4))], (5, 4), EMPTY),
    "platforms beside walls": ([cells("Walls", FLOOR), cells("Platforms", LEDGE)], (5, 3), ONE_WAY),
    "platforms alone": ([cells("Platforms", LEDGE | FLOOR)], (5, 3), SOLID),
    "thick platforms": ([GROUND, cells("Platforms", dict.fromkeys((2, 3, 4), "....111"))], (5, 3), SOLID),
    "platforms that say solid": ([GROUND, cells("Platforms", LEDGE, properties(solid=True))], (5, 3), SOLID),
    "a platform among shapes": ([things("Collisions", SLAB, box(4, 3, 3, type="Platform"))], (5, 3), ONE_WAY),
    "a layer of damage": ([GROUND, cells("Art", POST), things("damage", box(5, 4))], (5, 4), Tile.HAZARD),
    "a hint about spikes": ([GROUND, things("A", box(5, 4, name="spike_hint"))], (5, 4), EMPTY),
    "a text about lava": ([GROUND, things("A", box(5, 4, name="lava", type="Text"))], (5, 4), EMPTY),
    "a trigger among colliders": ([things("Collisions", SLAB, box(5, 4, name="checkpoint"))], (5, 4), EMPTY),
    "a stone on a sloping floor": (
        [
            cells("Art", POST | FLOOR),
            things("Ground", tag("object", tag("polyline", points="0,0 32,0 48,64 160,64"), x=0, y=16)),
            things("Stones", box(5, 3, 1, 2)),
        ],
        (5, 3),
        SOLID,
    ),
    "a thing among the floor's shapes": (
        [BARE_ART, things("geom", SLAB, box(5, 2, name="bob"))],
        (5, 2),
        EMPTY,
    ),
    "an enemy among colliders": ([things("Collisions", SLAB, box(5, 4, name="enemy"))], (5, 4), EMPTY),
    "art over named outlines": ([ART, things("A", box(0, 5, 10, name="blocker"))], (5, 4), EMPTY),
    "a block that its game draws": ([GROUND, things("A", box(5, 1, name="itemblock"))], (5, 1), SOLID),
    "a negated word": ([GROUND, cells("No spikes", LEDGE)], (5, 3), EMPTY),
    "an empty layer of ground": ([cells("Ground", {}), BARE_ART], (5, 5), SOLID),
    "what the start stands on": (
        [cells("Platform", {1: ".......1"}), cells("main", FLOOR), things("A", box(1, 4, name="hero"))],
        (5, 5),
        SOLID,
    ),
    "shapes named as ground": ([ART, things("A", box(0, 5, 10, name="ground2", type="Edge"))], (5, 4), EMPTY),
    "an obstacle of any class": (
        [GROUND, things("A", box(5, 4, name="Boulder", type="Edge"))],
        (5, 4),
        SOLID,
    ),
    "what holds a hazard": ([GROUND, things("A", box(5, 4, type="PigWithBomb"))], (5, 4), EMPTY),
    "ledges beside the art": (
        [cells("main", FLOOR), things("A", box(2, 1, 6, name="platform"))],
        (5, 5),
        SOLID,
    ),
    "a wall among enemies": ([GROUND, things("Enemies", box(5, 4, name="wall"))], (5, 4), EMPTY),
    "a fire": ([GROUND, things("A", box(5, 4, type="Fire"))], (5, 4), Tile.HAZARD),
    "a fire hydrant": ([GROUND, things("A", box(5, 4, type="FireHydrant"))], (5, 4), EMPTY),
    "a border around the start": (
        [things("Walls", BORDER), things("A", box(1, 4, name="hero"))],
        (5, 2),
        EMPTY,
    ),
    "a role beats a word": (
        [GROUND, things("A", box(5, 4, inside=properties(role="solid"), name="sign"))],
        (5, 4),
        SOLID,
    ),
}


@pytest.mark.parametrize("case", CELLS)
def test_evidence_decides_what_a_cell_is(load, case):
    layers, cell, tile = CELLS[case]
    assert load(*layers).build().tiles[cell] == tile


def test_tiles_that_collide_make_art_of_a_layer_that_is_only_named(load):
    level = load(cells("hit walls", FLOOR), cells("platforms", {4: "2" * 10, 5: "2" * 10}), tiles=COLLIDES)
    assert level.describe()["roles"]["solid"] == ["hit walls"]


TAGGED = {  # the second tile has the property
    "an empty tag": ({"spike": ""}, [GROUND, cells("A", POST)], (5, 4), Tile.HAZARD),
    "damage": ({"damage": 2}, [GROUND, cells("A", POST)], (5, 4), Tile.HAZARD),
    "no damage": ({"damage": 0}, [GROUND, cells("A", POST)], (5, 4), EMPTY),
    "an empty flag": ({"blocked": ""}, [ART], (5, 4), SOLID),
    "the tiles without it": ({"solid": True}, [ART], (5, 5), EMPTY),
    "a platform": ({"platform": True}, [cells("Ground", {3: "...222"} | FLOOR)], (5, 3), ONE_WAY),
    "a background": ({"background": True}, [cells("Ground", POST | FLOOR)], (5, 4), EMPTY),
    "a ledge": ({"collides": True}, [GROUND, things("A", box(5, 1, gid=2))], (5, 1), SOLID),
    "a loose thing": ({"collides": True}, [GROUND, things("A", box(5, 4, gid=2))], (5, 4), EMPTY),
}


@pytest.mark.parametrize("case", TAGGED)
def test_a_tiles_properties_are_evidence(load, case):
    stated, layers, cell, tile = TAGGED[case]
    assert load(*layers, tiles=tag("tile", properties(**stated), id=1)).build().tiles[cell] == tile


def test_a_value_that_is_named_as_a_slope_leans_on_the_ground(tmp_path):
    hill = room("A", 0, 0, {4: "..2113"} | FLOOR)
    path = write_project(tmp_path / "p.ldtk", hill, values=("wall", "SlopeLeft", "ramp"))
    tiles = load_level(path).build().tiles
    assert [set(tiles[column, 4].solid[0]) for column in (2, 5)] == [
        set(slope.solid[0]) for slope in (Tile.SLOPE_UP, Tile.SLOPE_DOWN)
    ]


def test_a_door_is_the_goal_of_a_stage_and_not_of_a_room(tmp_path):
    hero = entity("Hero", 1, 4)
    first = room("A", 0, 0, FLOOR, hero, entity("Door", 8, 4))
    for second, goal in (([hero], (128, 64, 16, 16)), ([], None)):
        path = write_project(tmp_path / "p.ldtk", first, room("B", 160, 0, FLOOR, *second))
        assert load_level(path).goal == goal


def test_a_lesser_value_without_a_name_gets_a_warning(tmp_path):
    path = write_project(tmp_path / "p.ldtk", room("A", 0, 0, {4: "....2"} | FLOOR), values=(None, None))
    assert "--hazard +Map/2" in load_level(path).describe()["roles"]["warnings"][0]


LEVER = box(2, 4, inside=properties(opens=("object", 7)), name="lever")
GOALS = {
    "a layer's only object": (things("Flag", box(8, 4)), 128),
    "an end among colliders": (things("Collisions", box(8, 4, name="end")), 128),
    "the only door": (things("A", box(8, 4, type="Door")), 128),
    "a door by its old type": (things("A", box(8, 4, inside=properties(type="door"))), 128),
    "the door that leads on": (
        things("A", box(4, 4, type="Door"), box(8, 4, inside=properties(NextLevel="b"))),
        128,
    ),
    "a lone checkpoint": (things("A", box(1, 4, name="player"), box(8, 4, type="Checkpoint")), 128),
    "a painted flag": (cells("Flag", {4: "........2"}), 128),
    "an exit before a door": (things("A", box(4, 4, type="Door"), box(8, 4, name="exit")), 128),
    "an end among coins": (things("Collectibles", box(4, 4), box(8, 4, name="end")), 128),
    "a trigger's kind": (things("A", box(8, 4, inside=properties(trigger="next_level"))), 128),
    "the name of a map": (things("A", box(8, 4, name="cave.tmx")), 128),
    "an entry among exits": (things("Exits", box(1, 4, name="DoorEntry"), box(8, 4)), 128),
    "a tag": (things("A", box(8, 4, inside=properties(exit="yes"))), 128),
    "a blank field": (things("A", box(8, 4, inside=properties(exit=""), name="well")), None),
    "what opens the exit": (things("A", box(4, 4, name="exit key"), box(8, 4, name="open_exit")), None),
    "two doors": (things("A", box(4, 4, type="Door"), box(8, 4, type="Door")), None),
    "a door with a lever": (things("A", LEVER, box(8, 4, id=7, type="Door")), None),
    "the way in": (things("A", box(1, 4, name="player"), box(1, 4, type="Door")), None),
}


@pytest.mark.parametrize("case", GOALS)
def test_evidence_decides_the_goal(load, case):
    layer, x = GOALS[case]
    assert (load(GROUND, layer).goal or [None])[0] == x


def test_an_enemys_spawn_is_not_the_start(load):
    layers = things("enemy_spawns", box(8, 4, name="Spawn")), things("zones", box(1, 4, name="start_zone"))
    assert load(GROUND, *layers).describe()["roles"]["spawn"]["source"] == "zones/start_zone"


def test_the_start_may_have_an_old_type_or_a_layer_of_its_own(load):
    meteors = things("meteor spawns", box(6, 1), box(8, 1))
    marks = [properties(type="player"), properties(entity_type="player"), properties(player="yes")]
    for start in (things("begin", box(3, 4)), *(things("A", box(3, 4, inside=one)) for one in marks)):
        assert load(GROUND, meteors, start).describe()["roles"]["spawn"]["x"] == 51


def test_an_empty_first_level_is_passed_over(tmp_path):
    path = write_project(tmp_path / "p.ldtk", room("Menu", 0, 0, {}), room("Cave", 900, 0, FLOOR))
    assert load_level(path).name == "Cave"
    assert "--level Cave" in load_level(path, level=0).describe()["roles"]["warnings"][0]


def test_play_names_the_level_that_has_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr("ecs_platforms.display.has_display", lambda: False)
    path = write_project(
        tmp_path / "p.ldtk", room("A", 0, 0, FLOOR), room("B", 160, 0, FLOOR, entity("Hero", 1, 4))
    )
    assert "use --level B." in CliRunner().invoke(main, ["play", str(path), "--ticks", "1"]).stderr


def test_a_hazard_without_art_is_drawn_and_one_with_art_is_not_drawn_over(load):
    world = load(
        GROUND, cells("Art", POST), things("A", box(2, 4, type="Saw"), box(5, 4, type="Saw"))
    ).build()
    assert (pixel(world, 36, 78) != (0, 0, 0), pixel(world, 84, 78)) == (True, COLORS[1])


def test_a_backdrop_is_not_a_hazards_art(load):
    backdrop = cells("Background", dict.fromkeys(range(6), "2342342342"))
    world = load(backdrop, GROUND, things("A", box(2, 4, type="Saw"))).build()
    assert pixel(world, 36, 78) not in COLORS


def test_a_choice_adds_to_the_guess_or_replaces_it(load):
    layers = cells("Layer 1", FLOOR), cells("Layer 2", {3: "....234"})
    assert load(*layers, solid="+layer 2").describe()["roles"]["solid"] == ["Layer 1", "Layer 2"]
    assert load(*layers, solid="layer 2").describe()["roles"]["solid"] == ["Layer 2"]
    tiles = load(*layers, hazard="tile:1", ladder="tile:art:2-3").build().tiles
    assert [tiles[column, 3] for column in (4, 5, 6)] == [Tile.HAZARD, Tile.LADDER, Tile.LADDER]
    assert load(GROUND, cells("Spikes", LEDGE), decoration="Spikes").build().tiles[5, 3] == EMPTY
    with pytest.raises(LevelError, match="does not use tile:9"):
        load(*layers, solid="tile:9")


def test_choices_are_kept_in_a_file_under_the_options(load, tmp_path):
    text = 'one-way = "+A"\nladder = "+Elsewhere"\n[map.tmx]\nhazard = "B"\n[other]\nsolid = "B"\n'
    (tmp_path / "ecs-platforms.toml").write_text(text, encoding="utf-8-sig")
    layers = GROUND, cells("A", {1: "2"}), cells("B", {2: "2"}), EXIT
    roles = load(*layers).describe()["roles"]
    assert (roles["solid"], roles["one_way"], roles["hazard"]) == (["Ground"], ["A"], ["B"])
    assert roles["warnings"] == ["ecs-platforms.toml names 'Elsewhere', which this level does not have."]
    assert load(*layers, hazard=[]).describe()["roles"]["hazard"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("soild = 'A'", "did you mean solid"),
        ("[map.tmx]\nsolid = 3", r"\[map.tmx\]: solid must be a name"),
        ("solid = 3", "a name"),
        ("solid", "line 1|end"),
        ("solid = 'Forêt'", "save the file as UTF-8"),
    ],
)
def test_a_bad_settings_file_is_refused(load, tmp_path, text, cause):
    (tmp_path / "ecs-platforms.toml").write_text(text, "cp1252")
    with pytest.raises(LevelError, match=f"ecs-platforms.toml: .*({cause})"):
        load(GROUND)


WARNINGS = {
    "has no ground": [cells("Background", FLOOR), EXIT],
    "is walled in": [
        cells("Ground", dict.fromkeys(range(6), "111") | FLOOR),
        things("A", box(1, 4, name="hero")),
        EXIT,
    ],
    "no ground under it": [cells("Ground", {5: "111"}), things("A", box(6, 1, name="hero")), EXIT],
    "has no goal": [GROUND, things("A", box(4, 4, id=1, type="Door"), box(8, 4, id=2, type="Door"))],
    "rectangles of the layer": [GROUND, things("Tall things", box(4, 1)), EXIT],
    "was taken as ground": [ART, things("Ground", SLAB), things("Stumps", box(5, 3, 1, 2)), EXIT],
    "is not read": [
        GROUND,
        things("A", box(4, 2, 2, inside=properties(speed=9, range=3), name="Platform")),
        EXIT,
    ],
    "layers have no role": [GROUND, cells("Pinchos", {4: "...2.2"}), EXIT],
    "unlike the other ground": [GROUND, cells("Walls", {4: "...2.2"}), EXIT],
    "If 'chest' is the way out": [GROUND, things("A", tag("object", name="chest", x=130, y=70))],
    "If 'flag' is the way out": [GROUND, cells("flag", {5: "22222222"})],
    "looks like ground": [GROUND, cells("Upper", LEDGE), EXIT],
}


@pytest.mark.parametrize("text", WARNINGS)
def test_play_warns_and_the_flag_that_it_prints_mends_the_level(tmp_path, monkeypatch, text):
    monkeypatch.setattr("ecs_platforms.display.has_display", lambda: False)
    command = ["play", str(write_map(tmp_path / "map.tmx", *WARNINGS[text])), "--ticks", "1"]
    [warning] = CliRunner().invoke(main, command).stderr.splitlines()
    assert text in warning
    flag = re.search(r'--\S+ ("[^"]*"|\S*[^\s.,])', warning)[0]
    mended = CliRunner().invoke(main, [*command, *shlex.split(flag)])
    assert (mended.exit_code, mended.stderr) == (0, "")


def test_a_level_that_is_all_ground_may_be_seen_from_above(load):
    level = load(cells("Ground", dict.fromkeys(range(6), "1" * 10)), EXIT)
    assert "--top-down" in level.describe()["roles"]["warnings"][0]


def test_info_gives_reasons_lists_the_rest_and_draws_the_roles(tmp_path):
    path = write_project(tmp_path / "p.ldtk", room("A", 0, 0, {4: "..34"} | FLOOR, entity("Bat", 6, 1)))
    text = CliRunner().invoke(main, ["info", str(path), "--picture", str(tmp_path / "roles.png")]).stdout
    assert "Map/wall (10) is solid: its name is that of ground" in text
    assert re.search(r"No role\n  Map/Water \(1\): .*\n  Things/Bat \(1\): nothing says", text)
    picture = Image.open(tmp_path / "roles.png")
    (red, _, blue), (hot, _, cold) = (picture.getpixel((160, y))[:3] for y in (370, 262))
    assert (blue > red + 50, hot > cold + 50) == (True, True)
