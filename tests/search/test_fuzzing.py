import json

import esper
import pytest
from click.testing import CliRunner
from make_recording import FIXTURE, scene

from ecs_platforms import (
    AABB,
    Action,
    Character,
    Controls,
    FellOut,
    Hazard,
    HazardTouched,
    Position,
    TileMap,
    World,
)
from ecs_platforms.cli import main
from ecs_platforms.headless import Recording
from ecs_platforms.testing import fuzz


@pytest.mark.parametrize(
    ("text", "kinds"), [("#..#\n#..#\n#..#\n####", []), ("\n".join(["####"] * 5), ["stuck"])]
)
def test_the_fuzzer_tells_a_room_from_a_trap(text, kinds):
    def build():
        world = scene()
        room = World(TileMap.from_text("####\n" + text))
        with world:
            room.spawn(*esper.components_for_entity(2))
        return room

    assert [finding.kind for finding in fuzz(build, runs=2, ticks=60)] == kinds


def test_fuzz_writes_recordings_that_replay(tmp_path):
    level = str(FIXTURE.with_name("hill.tmx"))
    options = ["--spawn", "2,0", "--runs", "4", "--ticks", "80", "--out", str(tmp_path), "--json"]
    result = CliRunner().invoke(main, ["fuzz", level, *options])
    assert result.exit_code == 1
    finding = json.loads(result.stdout)["findings"][0]
    recording = Recording.load(finding["file"])
    assert (len(recording), recording.replay()) == (finding["tick"], None)


def room(floor="############"):
    world = World(TileMap.from_text("#..........#\n" * 5 + floor))
    world.spawn(Position(20, 66), AABB(12, 14), Character())
    return world


def test_a_game_that_is_over_is_no_fault():
    def build():
        world = room()
        world.spawn(Position(100, 70), AABB(10, 10), Hazard())
        world.on(HazardTouched, lambda event: world.despawn(event.entity))
        return world

    assert [finding.kind for finding in fuzz(build, runs=3)] == ["soft_lock"]
    assert fuzz(build, runs=3, lost=lambda world: not world.query(Character)) == []


def test_a_fall_that_ends_the_game_is_no_fault():
    assert [finding.kind for finding in fuzz(lambda: room("###....#####"), runs=3)] == ["fall"]
    assert fuzz(lambda: room("###....#####"), runs=3, lost=FellOut) == []


def test_a_player_in_a_cutscene_is_not_stuck():
    def build():
        world = room()
        world.start(1, [Action.set(Character, locked=True), Action.set(Character, locked=False, before=8)])
        return world

    assert fuzz(build, runs=3) == []


def test_a_player_whom_an_action_holds_still_is_not_stuck():
    def build():
        def kneel():
            if world.get(1, Controls).held:
                world.teleport(1, 20, 66)

        world = room()
        world.add_system(kneel)
        return world

    assert fuzz(build, runs=6, actions=list("abcdefghijkl")) == []
