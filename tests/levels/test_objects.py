"""The objects that a game makes itself, with functions or dataclasses."""

import dataclasses
from dataclasses import dataclass
from enum import Enum

import pytest
from sketches import FLOOR, box, cells, properties, things, write_map

from ecs_platforms import (
    AABB,
    Character,
    Kinematic,
    LevelError,
    Position,
    Respawn,
    Sensor,
    Sprite,
    Tile,
    load_level,
)

pytestmark = pytest.mark.filterwarnings("ignore:the image .* is missing")  # nothing is drawn here

MAP = """<map width="4" height="4" tilewidth="16" tileheight="16">
 <tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="2" columns="2">
  <image source="art.png" width="32" height="16"/>
  <tile id="1" type="Gold Coin"><properties>
   <property name="worth" type="int" value="1"/><property name="shiny" type="bool" value="false"/>
  </properties></tile>
 </tileset>
 <group name="far" parallaxx="0.5"><imagelayer name="sky" parallaxx="0.5" parallaxy="0" repeatx="1">
  <image source="sky.png" width="8" height="8"/></imagelayer></group>
 <layer name="ground" width="4" height="4"><data encoding="csv">0,0,0,0,0,0,0,0,0,0,0,0,1,1,1,1</data></layer>
 <objectgroup name="things" offsetx="2">
  <object id="1" gid="2" x="16" y="32"><properties>
   <property name="worth" type="int" value="5"/></properties></object>
  <object id="2" name="lever" type="switch" x="4" y="6"><point/><properties>
   <property name="opens" type="object" value="3"/><property name="spare" type="object" value="0"/>
  </properties></object>
  <object id="3" name="lift" x="0" y="8"><polyline points="0,0 20,4"/><properties>
   <property name="opener" type="object" value="2"/></properties></object>
  <object id="4" type="spikes" x="46" y="0" width="16" height="16"/>
  <object id="5" name="player" x="22" y="48"><point/></object>
 </objectgroup>
</map>"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "map.tmx").write_text(MAP)
    return tmp_path / "map.tmx"


def build(path, *keys):
    seen = []
    objects = dict.fromkeys(keys, lambda _, obj: seen.append(obj))
    return load_level(path, coin=[], objects=objects).build(), seen  # an unmatched coin stays scenery


def test_a_tile_object_brings_its_tile_s_class_properties_and_picture(path):
    _, [coin] = build(path, "gold_coin")
    assert (coin.id, coin.class_name, coin.box) == (1, "Gold Coin", (18, 16, 16, 16))
    assert coin.properties == {"worth": 5, "shiny": False}
    assert coin.sprite == Sprite(image="art.png", area=(16, 0, 16, 16), size=(16, 16), z=-1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        coin.name = "other"


def test_references_lead_to_objects_even_in_a_loop(path):
    _, [lever] = build(path, "SWITCH")
    assert (lever.box, lever.sprite, lever.properties["spare"]) == ((6, 6, 0, 0), None, None)
    assert lever.properties["opens"].points == ((2, 8), (22, 12))
    assert lever.properties["opens"].properties["opener"] is lever


def test_a_matched_object_is_not_scenery_terrain_or_a_platform(path):
    def traces(world):
        drawn = "things" in [layer.name for layer in world.scenery._layers]
        return drawn, world.tiles[3, 0] != Tile.EMPTY, bool(world.query(Kinematic))

    assert traces(build(path)[0]) == (True, True, True)
    world, seen = build(path, "spikes", "lift", "goldcoin")
    assert traces(world) == (False, False, False)
    assert [obj.id for obj in seen] == [1, 3, 4]


def test_a_name_wins_over_a_class_and_the_player_is_there_first(path):
    calls = []
    objects = {
        "switch": lambda world, obj: calls.append("class"),
        "lever": lambda world, obj: calls.append("name"),
        "player": lambda world, obj: calls.extend(
            parts[1:] for _, parts in world.query(Character, Position, Respawn)
        ),
    }
    load_level(path, objects=objects).build()
    assert calls == ["name", (Position(19, 34), Respawn(19, 34, on_hazard=True))]


def test_builds_share_no_sprite(path):
    sprites = []
    level = load_level(path, objects={"gold coin": lambda _, obj: sprites.append(obj.sprite)})
    level.build()
    level.build()
    assert sprites[0] is not sprites[1]


def test_a_function_s_error_stays_its_own_and_names_the_object(path):
    with pytest.raises(KeyError, match="object 2 of layer 'things'"):
        load_level(path, objects={"lever": lambda _, obj: obj.properties["absent"]}).build()


@pytest.mark.parametrize("objects", [["coin"], {"coin": 3}, {"": print}, {"coin": print, "Coin": repr}])
def test_bad_makers_are_refused(path, objects):
    with pytest.raises(LevelError, match=r"map\.tmx: objects "):
        load_level(path, objects=objects)


def test_a_reference_to_a_deleted_object_matters_only_when_it_is_used(path):
    path.write_text(MAP.replace('value="3"', 'value="9"'))
    load_level(path)
    with pytest.raises(LevelError, match="object 2: opens refers to object 9"):
        load_level(path, objects={"lever": print})


def test_parallax_multiplies_through_groups_and_images_repeat(path):
    sky, ground, _ = build(path)[0].scenery._layers
    assert (sky.parallax, sky.repeat, ground.parallax) == ((0.25, 0), (True, False), (1, 1))


@pytest.fixture
def load(tmp_path):
    def load(layer, **options):
        return load_level(write_map(tmp_path / "map.tmx", cells("Ground", FLOOR), layer), **options)

    return load


class Mood(Enum):
    CALM = "calm"
    VERY_ANGRY = "angry"


@dataclass
class Guard:
    hit_points: int
    mood: Mood = Mood.CALM
    pace: float = 1.0
    gate: int | None = None
    post: tuple[float, float] | None = None


@dataclass
class Gate:
    shut: bool = True


def guard(**values):
    return things(
        "A", box(2, 4, inside=properties(**values), id=1, type="guard"), box(6, 4, id=2, name="gate")
    )


def test_a_class_maps_to_a_dataclass(load):
    layer = guard(
        HitPoints="3", mood="Very angry", pace=2, gate=("object", 2), post=("object", 2), role="none"
    )
    world = load(layer, objects={"Guard": Guard, "gate": (Gate, Sensor)}).build()
    [(_, (made, place, size))] = world.query(Guard, Position, AABB)
    assert made == Guard(3, Mood.VERY_ANGRY, 2.0, world.single(Gate), (104, 72))
    assert (place, size, world.has(made.gate, Sensor)) == (Position(32, 64), AABB(16, 16), True)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({}, "Guard.hit_points has no default"),
        ({"hit_points": 1.5}, "Guard.hit_points: expected a whole number, got 1.5"),
        ({"hit_points": 1, "pase": 2}, "'pase' is no field of Guard; did you mean 'pace'"),
        ({"hit_points": 1, "mood": "sad"}, "expected one of CALM, VERY_ANGRY"),
        ({"hit_points": 1, "gate": ("object", 2)}, "object 2, which no dataclass"),
    ],
)
def test_a_wrong_property_is_refused_when_loading(load, values, cause):
    with pytest.raises(LevelError, match=f"layer 'A': object 1 .*{cause}"):
        load(guard(**values), objects={"guard": Guard})


def test_a_key_that_matches_nothing_gets_a_warning(load):
    with pytest.warns(UserWarning, match="'gaurd' matches no object.*did you mean 'guard'"):
        load(guard(), objects={"gaurd": print})
