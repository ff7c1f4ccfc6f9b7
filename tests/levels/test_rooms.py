"""Worlds of rooms."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from copies import old_digest
from interrupts import ctrl_c_at
from sketches import FLOOR, box, cells, entity, room, things, write_map, write_project

from ecs_platforms import (
    AABB,
    COMPILED,
    Action,
    Attach,
    Body,
    Character,
    Contacts,
    Controls,
    Entered,
    Exited,
    FellOut,
    LevelError,
    Position,
    Rooms,
    SaveError,
    Sensor,
    Signal,
    Tile,
    Unpausable,
    Velocity,
    load_level,
)
from ecs_platforms.cli import main

HERO = entity("Player", 7, 4)
PIT = {5: "111..11111"}


@dataclass
class Purse:
    coins: int = 0


@pytest.fixture
def game(tmp_path):
    rooms = (
        room("Hall", 0, 0, PIT, HERO),
        room("Yard", 160, 0, FLOOR, entity("Coin", 3, 4)),
        room("Cellar", 0, 96, FLOOR),
        room("Corner", -160, 96, FLOOR),
        room("Attic", 0, 0, FLOOR, worldDepth=1),
        room("Rock", -160, 0, dict.fromkeys(range(6), "1" * 10)),
    )
    return write_project(tmp_path / "game.ldtk", *rooms)


def run(rooms, ticks, **controls):
    for name, value in controls.items():
        setattr(rooms.world.get(rooms.player, Controls), name, value)
    return rooms.step(ticks)


def test_neighbors_share_an_edge_at_one_depth(game):
    assert load_level(game).neighbors == ["Yard", "Cellar", "Rock"]
    assert load_level(game, level="Attic").neighbors == []


def test_a_linear_layout_puts_each_level_after_the_last(tmp_path):
    path = write_project(
        tmp_path / "p.ldtk", *(room(n, -1, -1, FLOOR) for n in "ABC"), layout="LinearHorizontal"
    )
    assert [load_level(path, level=name).neighbors for name in "ABC"] == [["B"], ["A", "C"], ["B"]]


def test_a_project_is_parsed_once_until_it_changes(game, monkeypatch):
    parsed, parse = [], json.loads
    monkeypatch.setattr(json, "loads", lambda data, **more: parsed.append(1) or parse(data, **more))
    game.write_text(game.read_text().replace("Rock", "Crag"))
    for name in load_level(game).neighbors:
        load_level(game, level=name)
    game.write_text(game.read_text().replace("Crag", "Peak"))
    assert ("Peak" in load_level(game).neighbors, len(parsed)) == (True, 2)


@pytest.mark.parametrize("jump_at", range(8, 24, 3))
def test_the_player_moves_through_an_edge_as_if_there_were_none(game, tmp_path, jump_at):
    wide = cells("Ground", {5: PIT[5] + FLOOR[5]}, width=20), things("A", box(7, 4, name="Player"))
    whole, rooms = load_level(write_map(tmp_path / "wide.tmx", *wide, width=20)).build(), Rooms(game)
    hero = whole.single(Character)
    for tick in range(70):
        controls = whole.get(hero, Controls)
        controls.x, controls.jump = 1, jump_at <= tick < jump_at + 9
        whole.step()
        run(rooms, 1, x=1, jump=controls.jump)
        here, there = rooms.world.get(rooms.player, Position), whole.get(hero, Position)
        assert (here.x + 160 * (rooms.name == "Yard"), here.y) == pytest.approx((there.x, there.y)), tick
    assert rooms.name == "Yard"


@pytest.mark.parametrize("speed", [0, 480, 3000])
def test_a_fall_goes_into_the_room_below_however_fast(game, speed):
    rooms = Rooms(game, spawn=(64, 40))
    rooms.world.get(rooms.player, Body).max_fall_speed = 3000
    rooms.world.get(rooms.player, Velocity).y = speed
    assert not any(isinstance(event, FellOut) for event in rooms.step(60))
    assert (rooms.name, rooms.world.get(rooms.player, Position).y) == ("Cellar", 66)


def test_a_wall_beyond_the_edge_stops_the_player(game):
    rooms = Rooms(game, spawn=(24, 80))
    run(rooms, 40, x=-1)
    assert (rooms.name, rooms.world.get(rooms.player, Position).x) == ("Hall", 0)


def test_the_player_stands_on_the_top_of_the_room_below(tmp_path):
    rooms = Rooms(
        write_project(
            tmp_path / "p.ldtk", room("Up", 0, 0, {0: "1"}, HERO), room("Down", 0, 96, {0: "1" * 10})
        )
    )
    rooms.step(40)
    assert (rooms.name, rooms.world.get(rooms.player, Contacts).bottom) == ("Up", True)
    run(rooms, 10, jump=True)
    assert (rooms.name, rooms.world.get(rooms.player, Character).state) == ("Up", "jump")


@pytest.fixture
def storeys(tmp_path):
    up, down = room("Up", 0, 0, {5: "1"}, HERO), room("Down", 0, 96, {0: "11..111111", 5: "1" * 10})
    return write_project(tmp_path / "p.ldtk", up, down)


@pytest.mark.parametrize("speed", [0, 900, 6000])
def test_a_floor_below_stops_any_fall_and_a_hole_in_it_leads_down(storeys, speed):
    rooms = Rooms(storeys, spawn=(120, 20))
    rooms.world.get(rooms.player, Body).max_fall_speed = 1e9
    rooms.world.get(rooms.player, Velocity).y = speed
    assert {rooms.step() is None or rooms.name for _ in range(40)} == {"Up"}
    run(rooms, 80, x=-1)
    assert rooms.name == "Down"


@pytest.mark.parametrize("speed", [0, 900, 6000])
def test_upside_down_the_player_stands_on_the_room_above_and_falls_into_it(tmp_path, speed):
    up, down = room("Up", 0, 0, {0: "1" * 10, 5: "11..111111"}), room("Down", 0, 96, {0: "1"} | FLOOR, HERO)
    rooms = Rooms(write_project(tmp_path / "p.ldtk", down, up))
    rooms.world.add(rooms.player, Body(upside_down=True, max_fall_speed=1e9))
    rooms.world.add(rooms.player, Velocity(0, -speed))
    assert {rooms.step() is None or rooms.name for _ in range(40)} == {"Down"}
    run(rooms, 10, jump=True)
    assert (rooms.name, rooms.world.get(rooms.player, Character).state) == ("Down", "jump")
    events = run(rooms, 30) + run(rooms, 42, x=-1) + run(rooms, 60, x=0)
    assert not any(isinstance(event, FellOut) for event in events)
    assert (rooms.name, rooms.world.get(rooms.player, Position).y) == ("Up", 16)


def test_a_fast_fall_upward_goes_into_the_room_above(tmp_path):
    up, down = room("Up", 0, 0, {0: "1" * 10}), room("Down", 0, 96, FLOOR, HERO)
    rooms = Rooms(write_project(tmp_path / "p.ldtk", down, up))
    rooms.world.add(rooms.player, Body(upside_down=True, max_fall_speed=1e9))
    rooms.world.add(rooms.player, Velocity(0, -2000))
    assert not any(isinstance(event, FellOut) for event in rooms.step(20))
    assert (rooms.name, rooms.world.get(rooms.player, Position).y) == ("Up", 16)


def test_a_floor_below_holds_a_crate_follows_its_tiles_and_is_saved(storeys, tmp_path):
    rooms = Rooms(storeys)
    box = rooms.world.spawn(Position(80, 0), AABB(8, 8), Body())
    rooms.step(40)
    assert rooms.world.get(box, Position).y == 88
    rooms.save(tmp_path / "slot.json")
    twin = Rooms(storeys)
    twin.load(tmp_path / "slot.json")
    assert (twin.step(5), twin.digest()) == (rooms.step(5), rooms.digest())
    rooms.enter("Down", at=(80, 80))
    rooms.world.tiles[5, 0] = Tile.EMPTY
    rooms.enter("Up")
    rooms.step(20)
    assert rooms.world.get(box, Position).y > 96


def test_the_top_of_a_ladder_in_the_room_below_is_a_floor_too(tmp_path):
    shaft = dict.fromkeys(range(1, 5), ".......2") | {0: "1111111211"} | FLOOR
    rooms = Rooms(
        write_project(tmp_path / "p.ldtk", room("Up", 0, 0, {0: "1"}, HERO), room("Down", 0, 96, shaft))
    )
    for down, names in (0, ["Up"]), (1, ["Up", "Down"]), (-1, ["Down", "Up"]):
        seen = [run(rooms, 1, y=down) is None or rooms.name for _ in range(100)]
        assert [name for name, _ in itertools.groupby(seen)] == names
        assert rooms.world.get(rooms.player, Contacts).bottom


def test_a_ladder_leads_up_into_the_next_room(tmp_path):
    shaft = dict.fromkeys(range(5), ".......2")
    levels = room("Down", 0, 96, shaft | FLOOR, HERO), room("Up", 0, 0, shaft | {5: "1111111211"})
    rooms = Rooms(write_project(tmp_path / "p.ldtk", *levels))
    run(rooms, 110, y=-1)
    assert (rooms.name, rooms.world.get(rooms.player, Character).state) == ("Up", "climb")


def test_upside_down_a_ladder_ends_at_a_rooms_edge_as_it_does_upright(tmp_path):
    def climb(upside_down, y, *levels):
        rooms = Rooms(write_project(tmp_path / "p.ldtk", *levels))
        rooms.world.add(rooms.player, Body(upside_down=upside_down))
        rooms.world.teleport(rooms.player, 115, y)
        return [run(rooms, 1, y=-1) is None or rooms.name for _ in range(100)]

    shaft, roof = dict.fromkeys(range(6), ".......2"), {0: "1" * 10}
    upright = climb(False, 66, room("A", 0, 96, shaft | FLOOR, HERO), room("B", 0, 0, roof))
    assert climb(True, 16, room("A", 0, 0, shaft | roof, HERO), room("B", 0, 96, FLOOR)) == upright
    assert upright[-1] == "B"


def collect(world, level):
    player = world.single(Character)  # which stays its id here

    def take(event):
        world.get(player, Purse).coins += 1
        world.despawn(event.entity)

    world.on(Entered, take)


def test_rooms_keep_their_state_and_a_save_holds_them_all(game, tmp_path):
    seen = []
    rooms = Rooms(game, setup=collect, on_enter=lambda rooms: seen.append(rooms.name))
    rooms.world.add(rooms.player, purse := Purse())
    rooms.world.tiles[0, 0] = Tile.SOLID
    start, digest = rooms.snapshot(), rooms.digest()
    run(rooms, 60, x=1)
    run(rooms, 50, x=-1)
    assert (seen, rooms.world.get(rooms.player, Purse), rooms.world.tiles[0, 0]) == (
        ["Yard", "Hall"],
        Purse(1),
        Tile.SOLID,
    )
    assert rooms.world.get(rooms.player, Purse) is purse
    rooms.save(tmp_path / "slot")
    other = Rooms(game, setup=collect)
    with pytest.raises(SaveError, match="Purse"):
        other.load(tmp_path / "slot")
    other.load(tmp_path / "slot", components=[Purse])
    for _ in range(70):
        assert run(other, 1, x=1) == run(rooms, 1, x=1)
        assert other.digest() == rooms.digest()
    assert (other.name, other.world.query(Sensor), other.worlds["Hall"].query(Character)) == ("Yard", [], [])
    rooms.restore(start)
    assert (rooms.digest(), list(rooms.worlds)) == (digest, ["Hall"])
    run(rooms, 60, x=1)
    assert rooms.world.get(rooms.player, Purse) == Purse(1)


def test_what_is_attached_to_the_player_goes_with_it(game):
    rooms = Rooms(game)
    sword = rooms.world.spawn(Attach(rooms.player, 10, 2))
    rooms.world.spawn(Attach(sword, 5, 0), Purse(7))
    for heading, name in ((1, "Yard"), (-1, "Hall")):
        run(rooms, 40, x=heading)
        [(_, (purse, place))], hero = (
            rooms.world.query(Purse, Position),
            rooms.world.get(rooms.player, Position),
        )
        assert (rooms.name, purse, place) == (name, Purse(7), Position(hero.x + 15, hero.y + 2))
    assert rooms.worlds["Yard"].query(Attach) == []


def test_the_players_scripts_go_on_in_the_next_room_without_those_who_stay_behind(game, tmp_path):
    rooms = Rooms(game)
    world, player = rooms.world, rooms.player
    stayer, purse = world.spawn(Purse()), world.spawn(Attach(player, 10, 2, turn=True), Purse())
    pay = Action.repeat([Action.set(Purse, coins=7, entity=one) for one in (stayer, purse)], 1)
    world.start(player, [Action.wait(1), Action.signal("on time")])
    world.start(player, [Action.wait_for("never", entity=stayer), pay, Action.signal("went on")])
    assert not any(isinstance(one, Signal) for one in run(rooms, 5, x=1))
    events = run(rooms, 35)
    rooms.save(tmp_path / "game.json")
    rooms.load(tmp_path / "game.json", components=[Purse])
    events += run(rooms, 19, x=0)
    assert [one.name for one in events if isinstance(one, Signal)] == ["went on"]
    assert [one.name for one in run(rooms, 1) if isinstance(one, Signal)] == ["on time"]
    assert (rooms.name, [one for _, (one,) in rooms.world.query(Purse)]) == ("Yard", [Purse(7)])
    assert rooms.worlds["Hall"].get(stayer, Purse) == Purse(0)


def test_a_script_takes_its_pause_and_the_ids_in_its_actions_through_a_door(game):
    rooms = Rooms(game)
    hall, player = rooms.world, rooms.player
    for _ in range(5):
        hall.spawn(Purse())
    hand, ring = hall.spawn(Attach(player), Purse(1)), hall.spawn(Attach(player), Purse(2))
    put_on = Action.add(Attach(hand), entity=ring, before=0.1)
    hall.add(player, Unpausable())
    hall.start(player, [Action.pause(), put_on, Action.emit(Signal(hand, "worn")), Action.unpause()])
    rooms.step(2)
    rooms.enter("Yard")
    assert (hall.paused, rooms.world.paused) == (False, True)
    [worn] = [one for one in rooms.step(9) if isinstance(one, Signal)]
    parents = {purse.coins: attach.parent for _, (purse, attach) in rooms.world.query(Purse, Attach)}
    assert (rooms.world.get(worn.entity, Purse), parents[2], rooms.world.paused) == (
        Purse(1),
        worn.entity,
        False,
    )


def test_a_save_of_another_world_changes_nothing(game, tmp_path):
    Rooms(write_project(tmp_path / "other.ldtk", room("Moon", 0, 0, FLOOR))).save(tmp_path / "slot")
    rooms = Rooms(game)
    with pytest.raises(SaveError, match="the room 'Moon'"):
        rooms.load(tmp_path / "slot")
    assert rooms.name == "Hall"


def test_a_save_decides_the_random_numbers_of_rooms_that_are_yet_to_be_entered(game, tmp_path):
    rooms, other = Rooms(game, seed=4), Rooms(game, level="Cellar")
    rooms.save(tmp_path / "slot")
    other.load(tmp_path / "slot")
    for one in (rooms, other):
        one.enter("Yard")
    assert other.digest() == rooms.digest()


def test_arguments_of_the_wrong_kind_are_named(game):
    with pytest.raises(TypeError, match="seed must"):
        Rooms(game, seed="4")
    with pytest.raises(LevelError, match="top_down must be true or false"):
        Rooms(game, top_down="no")
    with pytest.raises(TypeError, match="a room's name"):
        Rooms(game).enter(None)


def test_a_handler_can_send_the_player_through_a_door(game):
    rooms = Rooms(game, level="Yard", spawn=(56, 80))
    rooms.world.on(Entered, lambda _: rooms.enter("attic", at=(40, 80)))
    rooms.step(2)
    assert (rooms.name, rooms.world.get(rooms.player, Position)) == ("Attic", Position(35, 66))


def test_a_save_at_a_door_goes_through_it(game, tmp_path):
    rooms = Rooms(game, level="Yard", spawn=(56, 80))
    rooms.world.on(Entered, lambda _: (rooms.enter("attic", at=(40, 80)), rooms.save(tmp_path / "slot")))
    rooms.step(3)
    loaded = Rooms(game)
    loaded.load(tmp_path / "slot")
    loaded.step(2)
    assert (loaded.name, loaded.digest()) == ("Attic", rooms.digest())


@pytest.mark.parametrize(("reach", "expected"), [(20, [Entered]), (70, [])])
def test_a_sensor_carries_no_ids_into_the_next_room(game, reach, expected):
    def setup(world, level):
        place, distance = world.get(world.single(Character), Position), distances.pop(0)
        world.spawn(Position(place.x - distance, place.y), AABB(8, 8), Body())

    distances = [20, reach]
    rooms = Rooms(game, setup=setup)
    rooms.world.spawn(Attach(rooms.player, -24, 0), AABB(20, 14), Sensor())
    assert Entered in map(type, rooms.step(2))
    rooms.enter("Attic", at=(120, 80))
    assert [type(one) for one in rooms.step(2) if isinstance(one, Entered | Exited)] == expected


def test_ctrl_c_at_any_point_of_a_crossing_loses_nobody(game, tmp_path):
    rooms, stopped = Rooms(game), 0
    rooms.world.spawn(Attach(rooms.player, 10, 2), Purse(7))
    rooms.enter("Yard")
    rooms.enter("Hall", at=(158, 80))
    rooms.world.get(rooms.player, Velocity).x = 600
    start = rooms.snapshot()
    for line in itertools.count(0, 7 if COMPILED else 41):
        rooms.restore(start)
        try:
            with ctrl_c_at(line):
                rooms.step()
            break
        except KeyboardInterrupt:
            stopped += 1
        rooms.save(tmp_path / "slot")
        rooms.step(2)
        found = [(len(world.query(Character)), len(world.query(Purse))) for world in rooms.worlds.values()]
        assert (sorted(found), rooms.world.has(rooms.player, Character)) == ([(0, 0), (1, 1)], True)
    assert (rooms.name, stopped > 30) == ("Yard", True)


@pytest.mark.parametrize("how", ["load", "restore"])
def test_what_two_rooms_share_stays_shared(game, tmp_path, how):
    rooms, other, flags = Rooms(game), Rooms(game), []
    rooms.world.add(rooms.player, Purse(flags))
    gate = rooms.world.spawn(Purse(flags))
    rooms.enter("Yard")
    rooms.save(tmp_path / "slot")
    other.load(tmp_path / "slot", components=[Purse]) if how == "load" else other.restore(rooms.snapshot())
    other.world.get(other.player, Purse).coins.append("key")
    assert (other.worlds["Hall"].get(gate, Purse), flags) == (Purse(["key"]), [])


def test_an_option_may_name_what_only_another_room_has(game):
    rooms = Rooms(game, goal="Coin")
    rooms.enter("Yard")
    assert rooms.level.goal == (48, 64, 16, 16)
    with pytest.raises(LevelError, match="any room is named 'Cion'"):
        Rooms(game, goal="Cion")


@pytest.mark.parametrize(
    "world",
    [
        {"maps": [{"fileName": "maps/m0_0.tmx", "x": 0, "y": 0}, {"fileName": "m1_0.tmx", "x": 160, "y": 0}]},
        {"patterns": [{"regexp": r"m(\d+)_(\d+)\.tmx", "multiplierX": 160, "multiplierY": 96}]},
    ],
)
def test_a_tiled_world_lays_its_maps_out(tmp_path, world):
    (tmp_path / "maps").mkdir()
    for name in ("maps/m0_0.tmx", "m0_0.tmx", "m1_0.tmx"):
        write_map(tmp_path / name, cells("Ground", FLOOR))
    (tmp_path / "a.world").write_text(json.dumps(world))
    assert load_level(tmp_path / "a.world", level="m0_0").neighbors == ["m1_0.tmx"]
    rooms = Rooms(tmp_path / "a.world")
    [picture] = rooms.world.scenery._layers[0].pictures.values()
    assert picture.path == ("maps/art.png" if "maps" in world else "art.png")
    run(rooms, 100, x=1)
    assert rooms.name == "m1_0.tmx"


def test_the_limits_hold_for_a_whole_world(tmp_path):
    huge = [room(f"R{n}", 64_000 * n, 0, FLOOR, pxWid=64_000, pxHei=64_000) for n in range(2)]
    with pytest.raises(LevelError, match=r"level 'R1': .*cells in all rooms"):
        Rooms(write_project(tmp_path / "p.ldtk", *huge))
    for name in "ab":
        write_map(tmp_path / name, width=4000, height=4000)
    for content, cause in (
        ({"maps": [{"fileName": "a"}, {"fileName": "b"}]}, "map 'b': .*cells in all rooms"),
        ({"maps": [{}] * 10_001}, "10,000 rooms"),
        ({"maps": [{"fileName": "a.world"}]}, "not a Tiled map"),
        ({"patterns": [{"regexp": "(a+)+(b)"}]}, "repeats"),
    ):
        (tmp_path / "a.world").write_text(json.dumps(content))
        with pytest.raises(LevelError, match=cause):
            load_level(tmp_path / "a.world")


@pytest.mark.parametrize("windowed", [False, True])
def test_play_goes_from_room_to_room(game, monkeypatch, windowed):
    monkeypatch.setattr("ecs_platforms.display.has_display", lambda: windowed)
    result = CliRunner().invoke(main, ["play", str(game), "--spawn", "64,80", "--ticks", "25"])
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Entered Cellar")


def test_gridvania_is_one_world(levels):
    rooms = Rooms(levels / "ldtk/ldtk-samples/WorldMap_GridVania_layout.ldtk")
    assert sorted(rooms.level.neighbors) == ["Cross_roads", "Garden", "Water_supply"]
    for name in rooms.names:
        rooms.enter(name)
        rooms.step(2)
        assert not rooms.world.get(rooms.player, Contacts).stuck, name


@pytest.mark.parametrize("version", [1, 2])
def test_every_version_of_a_save_opens_and_runs_on(version):
    data = Path(__file__).parents[1] / "data"
    rooms = Rooms(data / "rooms.ldtk")
    rooms.load(data / f"rooms-{version}.json")
    assert (rooms.name, rooms.world.get(rooms.player, Position)) == ("Yard", Position(5, 66))
    for _ in range(20):
        rooms.step()
    assert old_digest(rooms.world) == "cc9ee6bd8a3e6607fe181132cfa1cb92"
    rooms.enter("Hall")
    assert rooms.world.tick == 38
