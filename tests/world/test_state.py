"""Snapshots and saves."""

import enum
import json
import math
import os
import subprocess
import sys
from collections import Counter, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import cast
import esper
import pygame
import pytest
import scenes
from copies import edit_row, old_digest, reloaded, restored_elsewhere
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Crushed,
    Event,
    Grab,
    Kinematic,
    Landed,
    PathFollow,
    Position,
    Rigid,
    SaveError,
    Sensor,
    Tile,
    TileMap,
    Velocity,
    Walk,
    World,
    _documents,
    display,
    find_path,
)
from ecs_platforms.world._world import internals

ROOT = Path(__file__).parents[2]


class Mood(enum.Enum):
    CALM = 1


class Spot(NamedTuple):
    x: int


@dataclass(frozen=True)
class Item:
    mood: Mood
    spot: Spot


@dataclass
class Bag:
    items: list[Item]
    misc: object = None
    cache: object = field(default=None, metadata={"state": False})


@dataclass
class Ping(Event):
    note: str


def run(world, ticks):
    trace = []
    for _ in range(ticks):
        scenes.stir(world)
        trace.append((world.step(), world.digest()))
    return trace


class Timelines(RuleBasedStateMachine):
    """Whatever was done since a snapshot, doing it again from there gives the same run."""

    @initialize(seed=st.integers(0, 3))
    def begin(self, seed):
        self.world = scenes.mixed(seed, bodies=8)
        self.mark = None
        self.history = []

    def do(self, action):
        self.history.append((action, action(self.world), self.world.digest()))
        internals(self.world).simulation.validate()

    @staticmethod
    def pick(world, kind, index):
        found = world.query(kind, Position)
        return found[index % len(found)][0] if found else None

    @rule(ticks=st.integers(1, 25))
    def step(self, ticks):
        self.do(lambda world: [(scenes.stir(world), world.step()) for _ in range(ticks)])

    @rule(
        x=st.floats(0, 380),
        y=st.floats(0, 160),
        kind=st.sampled_from([Body, Character, Kinematic, Sensor]),
        plain=st.booleans(),
    )
    def spawn(self, x, y, kind, plain):
        def action(world):
            with world:
                return (esper.create_entity if plain else world.spawn)(
                    Position(x, y), AABB(11, 9), kind(), Bag([])
                )

        self.do(action)

    @rule(kind=st.sampled_from([Body, Kinematic, Sensor, Walk, Velocity]), index=st.integers(0, 20))
    def despawn(self, kind, index):
        self.do(lambda world: world.despawn(self.pick(world, kind, index)))

    @rule(
        edit=st.sampled_from(
            [
                (Velocity, "y", -200),
                (Velocity, "x", 333.3),
                (Position, "x", 290.5),
                (Position, "y", 120),
                (AABB, "height", 20),
                (Body, "mask", 2),
                (Body, "step_height", 0),
                (Kinematic, "one_way", True),
                (Kinematic, "conveyor", 40),
                (PathFollow, "speed", 210),
                (Walk, "goal", (3, 8)),
                (Walk, "size", 2),
                (Bag, "misc", {1: [2]}),
            ]
        ),
        index=st.integers(0, 20),
    )
    def edit(self, edit, index):
        def action(world):
            kind, name, value = edit
            if (entity := self.pick(world, kind, index)) is not None:
                setattr(world.get(entity, kind), name, value)

        self.do(action)

    @rule(
        cell=st.tuples(st.integers(1, 22), st.integers(5, 9)),
        tile=st.sampled_from([Tile.EMPTY, Tile.SOLID, Tile.ONE_WAY]),
    )
    def paint(self, cell, tile):
        self.do(lambda world: world.tiles.__setitem__(cell, tile))

    @rule()
    def emit(self):
        self.do(lambda world: world.emit(Ping(0, "later")))

    @rule()
    def snapshot(self):
        self.mark = self.world.snapshot(), self.world.digest()
        self.history = []

    @precondition(lambda self: self.mark)
    @rule(how=st.sampled_from(["here", "elsewhere", "file"]))
    def restore_and_redo(self, how):
        self.step(3)
        snapshot, digest = self.mark
        world = World() if how == "elsewhere" else self.world
        world.restore(snapshot)
        self.world = reloaded(world, [Bag, Ping]) if how == "file" else world
        assert self.world.digest() == digest
        for action, result, digest in self.history:
            assert action(self.world) == result
            assert self.world.digest() == digest


TestTimelines = Timelines.TestCase
TestTimelines.settings = settings(max_examples=settings().max_examples // 6, stateful_step_count=14)


def test_a_save_goes_on_alike_in_another_process_and_the_interpreted_build(tmp_path):
    world = scenes.mixed()
    run(world, 137)
    world.save(tmp_path / "save")
    code = f"""
import ecs_platforms
from world import test_state
assert not ecs_platforms.COMPILED
print(*(digest for _, digest in test_state.run(ecs_platforms.World.load({str(tmp_path / "save")!r}), 200)))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", code], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": "7"}, text=True
    )
    assert output.split() == [digest for _, digest in run(world, 200)]


def test_a_version_1_save_still_opens():
    world = World.load(ROOT / "tests" / "data" / "save-1.json")
    assert (world.tick, old_digest(world)) == (137, "1b1723a8a895f4832158b56a1d2e11a8")
    assert len(world.step(60)) > 0


@pytest.mark.parametrize("copy", [restored_elsewhere, lambda world: reloaded(world, [Bag])])
def test_users_components_come_back_as_they_were(copy):
    misc = [
        (1, "é\ud800"),
        {(1, 2): {3}},
        -math.inf,
        b"\0",
        deque([1], 4),
        Counter("aab"),
        Path("a/b"),
        2**80,
        Tile.HALF,
    ]
    world = World()
    world.spawn(Bag([Item(Mood.CALM, Spot(3))], misc), "a tag")
    twin = copy(world)
    assert repr(twin.get(1, Bag)) == repr(world.get(1, Bag))
    world.get(1, Bag).misc[1][1, 2].add(4)
    assert (twin.get(1, Bag).misc[1], twin.get(1, str)) == ({(1, 2): {3}}, "a tag")


def test_a_restore_keeps_references_handlers_and_fields_that_are_not_state():
    world = cast.field()
    bag = Bag([], cache=print)
    faller = world.spawn(*cast.hero(0, 100), bag)
    position, snapshot, landings = world.get(faller, Position), world.snapshot(), []
    world.on(
        Landed, lambda event: (landings.append(event.tick), bag.items.append(0), world.restore(snapshot))
    )
    world.step(57)
    assert (landings, position.y, bag) == ([19] * 3, 100, Bag([], cache=print))
    world.despawn(faller)
    world.restore(snapshot)
    assert world.get(faller, Bag).cache is print


def test_a_crush_is_not_reported_again_after_a_load():
    world = cast.field()
    world.spawn(*cast.platform(0, 126, 48, 16, 0, 60))
    world.spawn(*cast.hero(0, 144))
    assert cast.only(Crushed, world.step(5))
    assert reloaded(world).step(5) == world.step(5) == []


@pytest.mark.parametrize("action", [World.snapshot, reloaded])
def test_a_field_that_cannot_be_stored_is_named(action):
    world = World()
    world.spawn(Bag([], misc=[print]))
    with pytest.raises(TypeError, match=r'entity 1: Bag\.misc holds a builtin.*"state": False'):
        action(world)


def resealed(change):
    def damage(path):
        content = json.loads(path.read_text())["content"]
        change(content)
        _documents.write_document(path, "save", 3, content)

    return damage


def rewritten(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (rewritten(lambda data: data[: len(data) // 2]), "cut short"),
        (rewritten(lambda data: b""), "cut short"),
        (rewritten(lambda data: data.replace(b'"tick":0', b'"tick":1')), "checksum"),
        (rewritten(lambda data: data.replace(b'"version":3', b'"version":4')), "version 4 is newer"),
        (rewritten(lambda data: b"\x80\x04K\x01."), "not an ecs-platforms save"),
        (rewritten(lambda data: b"[" * 100_000), "not an ecs-platforms save"),
        (lambda path: os.truncate(path, 2**28), "too large"),
        (
            resealed(lambda content: content["classes"][0].update({"class": "os.system"})),
            "pass that class",
        ),
        (resealed(lambda content: content["tiles"].update(runs=[0, 10**15])), "cells, not"),
        (
            resealed(lambda content: edit_row(content, "ecs.AABB", width=0)),
            "AABB.width",
        ),
        (resealed(lambda content: content.pop("random")), "corrupt"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, damage, message):
    world = World(TileMap(2, 2))
    world.spawn(*cast.hero(0, 0))
    world.save(tmp_path / "slot")
    damage(tmp_path / "slot")
    with pytest.raises(SaveError, match=f"slot: .*{message}"):
        World.load(tmp_path / "slot")


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    world = cast.field()
    world.save(tmp_path / "slot")
    world.step()

    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        world.save(tmp_path / "slot")
    assert (World.load(tmp_path / "slot").tick, [path.name for path in tmp_path.iterdir()]) == (0, ["slot"])


@pytest.mark.parametrize("copy", [restored_elsewhere, reloaded])
def test_a_pile_goes_on_alike(copy):
    world = cast.field()
    for index in range(8):
        world.spawn(Position(40 + 3 * index, 130 - 18 * index), AABB(16, 16), Rigid(angle=5 * index))
    world.spawn(Position(120, 60), AABB(12, 12), Rigid(shape="circle"), Grab(50, 150))
    world.step(37)
    twin = copy(world)
    for _ in range(100):
        assert (twin.step(), twin.digest()) == (world.step(), world.digest())


def test_a_save_that_would_not_load_replaces_nothing(tmp_path):
    world = World()
    label = world.spawn(Position(0, 0))
    world.save(tmp_path / "slot")
    world.get(label, Position).x = float("nan")
    with pytest.raises(ValueError, match=r"entity 1: Position\.x"):
        world.save(tmp_path / "slot")
    assert World.load(tmp_path / "slot").get(label, Position).x == 0


def test_a_route_can_be_kept_in_a_component(tmp_path):
    @dataclass
    class Errand:
        route: list

    world = World(TileMap(4, 1))
    courier = world.spawn(Errand(find_path(world.tiles, (0, 0), (2, 0))))
    snapshot = world.snapshot()
    world.save(tmp_path / "slot")
    world.get(courier, Errand).route.pop()
    world.restore(snapshot)
    for one in (world, World.load(tmp_path / "slot", components=[Errand])):
        route = one.get(courier, Errand).route
        assert (route, route.cost, route.partial) == ([(0, 0), (1, 0), (2, 0)], 2, False)


def test_a_restore_changes_no_map_but_the_one_that_the_snapshot_is_of():
    one, two, twin = (TileMap.from_text(text) for text in ("..\n##", "#.#\n###", "..\n##"))
    first = World(one)
    unchanged = first.snapshot()
    one[0, 0] = Tile.HALF
    checkpoint = first.snapshot()
    for tiles in (two, twin):
        world, before = World(tiles), World(tiles).digest()
        world.restore(checkpoint)
        assert (world.digest(), World(tiles).digest()) == (first.digest(), before)
        own = world.tiles
        world.restore(unchanged)
        assert (world.tiles is own, own[0, 0], one[0, 0]) == (True, Tile.EMPTY, Tile.HALF)
    first.restore(unchanged)
    assert (first.tiles is one, one[0, 0]) == (True, Tile.EMPTY)


def test_a_world_runs_and_is_drawn_on_the_map_that_a_restore_brings():
    world, other = scenes.mixed(1), cast.field()
    renderer = display.RenderSystem(other, pygame.Surface((64, 64)))
    other.spawn(*cast.hero(0, 0))
    run(other, 40)
    renderer.process()
    other.restore(world.snapshot())
    assert run(other, 60) == run(world, 60)
    renderer.process()
    expected = display.RenderSystem(world, pygame.Surface((64, 64)))
    expected.process()
    assert renderer.surface.get_buffer().raw == expected.surface.get_buffer().raw


def test_diff_names_the_entity_and_the_field():
    world = cast.field()
    world.spawn(*cast.hero(0, 0), Bag([]))
    gone, checkpoint = world.spawn(Position(1, 1)), world.snapshot()
    world.get(1, Position).x = 5
    world.get(1, Bag).items.append(1)
    world.despawn(gone)
    world.tiles[2, 3], world.gravity = Tile.HALF, 10
    assert [str(one) for one in world.diff(checkpoint)] == [
        "entity 1: Position.x is 5.0, against 0.0",
        "entity 1: Bag.items is [1], against []",
        "entity 2: Position is None, against Position(x=1.0, y=1.0)",
        "TileMap.tiles[2, 3] is Tile.HALF, against Tile.EMPTY",
        "World.gravity is 10.0, against 900.0",
    ]
    world.restore(checkpoint)
    world.drop_through(1)
    assert [(one.entity, one.component, one.field) for one in world.diff(checkpoint)] == [
        (1, "Body", "_dropping")
    ]


@pytest.mark.parametrize("how", ["restore", "load"])
def test_the_same_body_gives_way_in_a_copy_of_the_world(how, tmp_path):
    world = World(TileMap.from_text("....\n....\n####"))
    older = world.spawn(Position(16, 16), AABB(16, 16), Body(mask=0))
    newer = world.spawn(Position(20, 16), AABB(16, 16), Body())
    world.step()
    world.get(older, Body).mask = -1
    world.save(tmp_path / "save.json")
    twin = World.load(tmp_path / "save.json") if how == "load" else World()
    if how == "restore":
        twin.restore(world.snapshot())
    assert twin.step() == world.step()
    assert twin.diff(world) == []
    assert world.get(newer, Position) == Position(20, 16)
