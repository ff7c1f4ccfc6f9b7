"""The player, the coins and the goals that a level's objects become, and how far they may reach."""

import pytest

from ecs_platforms import AABB, Character, Kinematic, LevelError, Position, Sensor, Tile, load_level

MAP = """<map width="8" height="4" tilewidth="16" tileheight="16">
 <objectgroup name="Ground"><object id="1" x="0" y="48" width="128" height="16"/>{}</objectgroup>
 <objectgroup name="Things">{}</objectgroup>
</map>"""


@pytest.fixture
def load(tmp_path):
    def load(things="", ground="", **options):
        (tmp_path / "map.tmx").write_text(MAP.format(ground, things))
        return load_level(tmp_path / "map.tmx", **options)

    return load


def thing(name, x=64, height=16, **properties):
    listed = "".join(f'<property name="{key}" value="{value}"/>' for key, value in properties.items())
    place = f'x="{x}" y="{48 - height}" width="16" height="{height}"'
    return f'<object id="{x}" name="{name}" {place}><properties>{listed}</properties></object>'


def test_coins_and_goals_become_sensors(load):
    level = load(thing("CoinEntity") + thing("level-exit", 96) + thing("exit sign", 32))
    assert [parts[1].x for _, parts in level.build().query(Sensor, Position)] == [64, 96]
    assert level.goal == (96, 32, 16, 16)
    assert level.describe()["roles"]["goals"][0]["source"] == "Things/level-exit"


def test_a_guess_yields_to_an_argument_or_a_property(load):
    things = thing("flag") + thing("door", 96)
    assert load(things).goal[0] == 64
    assert load(things, goal="door").goal[0] == 96
    assert load(things, goal=[]).goal is None
    assert load(thing("flag", role="none") + thing("door", 96, role="Goal")).goal[0] == 96
    assert load(thing("spikes")).build().tiles[4, 2] == Tile.HAZARD
    assert load(thing("spikes", hazard="false")).build().tiles[4, 2] == Tile.EMPTY
    assert load(things, moving_platform="door").build().query(Kinematic)


def test_the_spawn_can_be_named_or_marked(load):
    things = thing("player") + thing("bed", 96)
    assert load(things, spawn="bed").describe()["roles"]["spawn"]["x"] == 99
    assert load(thing("player") + thing("bed", 96, role="spawn")).describe()["roles"]["spawn"]["x"] == 99
    with pytest.raises(LevelError, match="spawn"):
        load(things, spawn="sofa")


def test_a_tall_hero_makes_a_tall_player(load):
    def height(level):
        return level.build().query(Character, AABB)[0][1][1].height

    assert height(load(thing("hero", height=48))) == 28
    assert height(load(thing("hero", height=48), player_scale=1)) == 14
    assert height(load(thing("hero", player_scale=3))) == 42


def test_huge_and_distant_objects_are_cut_off_but_near_ones_are_kept(load):
    huge = '<object id="2" x="-500000000" y="64" width="1000000000" height="900000000"/>'
    distant = '<object id="3" x="900000000" y="-900000000" width="16" height="16"/>'
    near = '<object id="4" x="1600" y="0" width="16" height="16"/>'
    tiles = load(ground=huge + distant + near).build().tiles
    assert tiles.columns * tiles.rows < 10_000
    assert tiles[3, 10] == tiles[100, 0] == Tile.SOLID


def test_too_much_ground_is_refused(load):
    with pytest.raises(LevelError, match=r"layer 'Ground': object 2: .*limit"):
        load(ground='<object id="2" width="9600" height="9600"/>' * 9)
