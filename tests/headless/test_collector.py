"""Collecting fields, measures and events."""

import csv
import json
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass, field

import esper
import numpy as np
import pandas as pd
import pytest
from batch_jobs import drift

from ecs_platforms import AABB, Character, Event, Landed, Position, TileMap, Velocity, World
from ecs_platforms.headless import Collector, _collector, run_batch, series_frame

READERS = {
    "csv": pd.read_csv,
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True),
}


@dataclass
class Purse:
    coins: int = 0
    owner: str = "=Ann"
    finds: list = field(default_factory=list)


@dataclass
class Paid(Event):
    amount: int


def market():
    world = World(tick_rate=1)
    for speed in (1, 2):
        world.spawn(Position(0, 0), Velocity(speed, 0), Purse())
    world.spawn(Position(9, 9))

    def earn(event):
        world.get(event.entity, Purse).coins += event.amount
        world.get(event.entity, Purse).finds.append(event.tick)

    world.add_system(lambda: world.emit(Paid(1, 5)))
    world.on(Paid, earn)
    return world


def test_it_samples_now_and_then_every_so_many_ticks_after_the_handlers():
    world = market()
    with Collector(
        world,
        (Position, "x"),
        Purse,
        (Purse, "finds"),
        per_entity={"fast": lambda world, entity: world.get(entity, Velocity).x > 1},
        measures={"mean": lambda world: world.arrays(Velocity)[1].mean()},
        events=Paid,
        every=2,
    ) as data:
        world.step(2)
        world.despawn(2)
        with world:
            esper.process(1)
            esper.process(1)
    world.step(2)
    assert data.series("entities") == {
        "tick": [0, 0, 2, 2, 4],
        "entity": [1, 2, 1, 2, 1],
        "Position.x": [0, 0, 2, 4, 4],
        "Purse.coins": [0, 0, 10, 0, 20],
        "Purse.finds": [[], [], [1, 2], [], [1, 2, 3, 4]],
        "fast": [False, True, False, True, False],
    }
    assert data.frame("measures").to_dict("list") == {"tick": [0, 2, 4], "mean": [0.75, 0.75, 0.5]}
    assert data.frame("events").to_numpy().tolist() == [[tick, "Paid", 1, 5, None] for tick in (1, 2, 3, 4)]
    assert data.frame("entities")["Purse.coins"].dtype == np.int64


def test_collecting_changes_no_result_and_names_states_and_other_events():
    worlds = [World(TileMap.from_text("..\n..\n##")) for _ in range(2)]
    for world in worlds:
        world.spawn(Position(0, 0), AABB(8, 8), Character())
        world.emit(Paid(1, 3))
    data = Collector(worlds[0], (Character, "state"), events=[Event, Landed], every=30)
    assert worlds[0].step(30) == worlds[1].step(30)
    assert worlds[0].diff(worlds[1]) == []
    assert data.series("entities")["Character.state"] == ["IDLE", "IDLE"]
    assert data.series("events")["kind"] == ["Paid", "Landed"]
    assert data.series("events")["details"] == [{"amount": 3}, None]


@pytest.mark.parametrize("suffix", READERS)
def test_a_file_holds_what_a_frame_does(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(_collector, "HELD_CELLS", 16)
    world, out = market(), {name: tmp_path / f"{name}.{suffix}" for name in ("entities", "measures")}
    values = [None, None, 1, 2, 2.5, None, 3]  # its type shows only late
    measures = {"late": lambda world: values[world.tick]}
    with (
        Collector(world, Position, Purse, measures=measures) as kept,
        Collector(world, Position, Purse, measures=measures, out=out) as streamed,
    ):
        world.step(6)
        assert not out["entities"].exists()
    for name, path in out.items():
        pd.testing.assert_frame_equal(READERS[suffix](path), kept.frame(name), check_dtype=False)
    assert sorted(tmp_path.iterdir()) == list(out.values())
    with pytest.raises(ValueError, match="streamed"):
        streamed.frame("entities")


def test_text_stays_text_and_lists_become_json(tmp_path):
    for suffix, owner in (("csv", "'=Ann"), ("parquet", "=Ann")):
        world, path = market(), tmp_path / f"run.{suffix}"
        with Collector(world, (Purse, "owner", "finds"), out=path):
            world.step()
        _, _, name, finds = READERS[suffix](path).iloc[2]
        assert (name, json.loads(finds)) == (owner, [1])


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_streaming_holds_no_more_for_a_longer_run(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(_collector, "HELD_CELLS", 2000)
    world, peaks = World(), []
    world.spawn_many(Position(0, 0), Purse(), count=100)
    for ticks in (10, 20, 200):
        tracemalloc.start()
        with Collector(world, Position, Purse, out=tmp_path / f"run.{suffix}"):
            world.step(ticks)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]
    assert len(READERS[suffix](tmp_path / f"run.{suffix}")) == 201 * 100


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_an_error_leaves_the_older_file_and_an_empty_table_has_its_columns(suffix, tmp_path):
    world, path = market(), tmp_path / f"run.{suffix}"
    Collector(world, Character, out=path).close()
    older = path.read_bytes()
    assert list(READERS[suffix](path))[:3] == ["tick", "entity", "Character.run_speed"]
    measures = {"share": lambda world: 1 / (2 - world.tick)}
    kept = pytest.warns(UserWarning, match="left as it was")
    with kept, pytest.raises(ZeroDivisionError), Collector(world, measures=measures, out=path):
        world.step(3)
    assert path.read_bytes() == older
    assert len(READERS[suffix](tmp_path / f"run.partial.{suffix}")) == 2


@pytest.mark.parametrize(
    ("fields", "options", "message"),
    [
        ([], {}, "nothing to collect"),
        ([(Position, "z")], {}, "no field 'z': it has x, y"),
        (["x"], {}, "is a class"),
        ([], {"measures": {"tick": len}}, "two columns are named 'tick'"),
        ([], {"measures": {"count": 3}}, "functions"),
        ([], {"events": Position}, "Event classes"),
        ([Position], {"every": 0}, "every"),
        ([Position], {"out": "run.xlsx"}, "must end in"),
        ([Position], {"events": Paid, "out": "run.csv"}, "a file to each"),
        ([Position], {"out": {"events": "run.csv"}}, "name one of"),
    ],
)
def test_a_mistake_is_named(fields, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Collector(market(), *fields, **options)


def test_a_missing_library_gives_the_command_to_install_it(tmp_path, monkeypatch):
    for name in ("pandas", "pyarrow"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match=r"pandas: pip install 'ecs-platforms\[data\]'"):
        Collector(market(), Position).frame()
    with pytest.raises(ImportError, match=r"pyarrow: pip install 'ecs-platforms\[data\]'"):
        Collector(market(), Position, out=tmp_path / "run.parquet")


def test_a_batch_returns_series_here_from_its_journal_and_from_dask(tmp_path):
    from distributed import Client, LocalCluster

    batch = {"seeds": [0, 1], "grid": {"speed": [2, 0]}}
    rows = run_batch(drift, **batch, workers=0, out=tmp_path / "rows.csv")
    assert rows == run_batch(drift, **batch, workers=0, out=tmp_path / "rows.csv")
    private = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "scheduler_kwargs": private}
    with LocalCluster(n_workers=1, processes=False, **local) as cluster, Client(cluster) as client:
        assert rows == run_batch(drift, **batch, executor=client.get_executor(pure=False))
    assert rows[0]["track"] == rows[0]["frame"]
    assert series_frame(rows, "track").to_dict("list") == {
        "seed": [0, 0, 1, 1],
        "speed": [2, 2, 2, 2],
        "lap": [0.5] * 4,
        "tick": [0, 1, 0, 1],
        "entity": [1] * 4,
        "Position.x": [0, 2, 1, 3],
    }


def test_a_run_that_returns_a_collector_of_several_tables_is_told_to_name_one():
    def simulate(seed):
        return {"data": Collector(World(), Position, events=Landed)}

    assert "name one of the tables" in run_batch(simulate, workers=0)[0]["error"]


@pytest.mark.parametrize("ending", ["pass", "raise KeyboardInterrupt", "del data, world"])
@pytest.mark.parametrize("suffix", READERS)
def test_rows_are_kept_by_a_program_that_never_closes_it(suffix, ending, tmp_path):
    code = f"""
from ecs_platforms import Position, World
from ecs_platforms.headless import Collector
world = World()
world.spawn(Position(0, 0))
data = Collector(world, Position, out="run.{suffix}")
world.step(100)
{ending}
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=False)
    assert list(READERS[suffix](tmp_path / f"run.{suffix}")["tick"]) == list(range(101))


@pytest.mark.parametrize("suffix", READERS)
def test_numpy_values_and_any_plain_keys_are_written_whole(suffix, tmp_path):
    value = {"x": np.arange(2000), np.int64(3): [np.float32(0.5), np.bool_(True)], (1, 2): None}
    Collector(World(), measures={"it": lambda world: value}, out=tmp_path / f"run.{suffix}").close()
    [cell] = READERS[suffix](tmp_path / f"run.{suffix}")["it"]
    found = json.loads(cell) if isinstance(cell, str) else cell
    assert found == {"x": list(range(2000)), "3": [0.5, True], "[1, 2]": None}


@pytest.mark.parametrize("value", [[print], {"deep": {object(): 1}}])
def test_what_a_file_cannot_hold_is_refused_at_the_first_row(value, tmp_path):
    with pytest.raises(TypeError, match="column 'it'"):
        Collector(World(), measures={"it": lambda world: value}, out=tmp_path / "run.jsonl")
    assert list(tmp_path.iterdir()) == []


def test_keys_that_json_would_merge_are_written_as_pairs(tmp_path):
    Collector(World(), measures={"it": lambda world: {1: "a", "1": "b"}}, out=tmp_path / "run.jsonl").close()
    assert json.loads((tmp_path / "run.jsonl").read_text())["it"] == [[1, "a"], ["1", "b"]]


def test_a_reader_can_undo_the_guard_against_formulas(tmp_path):
    world, texts = World(), ["=x", "'=x", "-5", "-5+A1", "'", "plain"]
    for text in texts:
        world.spawn(Purse(owner=text))
    Collector(world, (Purse, "owner"), out=tmp_path / "run.csv").close()
    cells = [row["Purse.owner"] for row in csv.DictReader((tmp_path / "run.csv").read_text().splitlines())]
    assert cells == ["'=x", "''=x", "-5", "'-5+A1", "''", "plain"]


def test_values_of_pandas_keep_their_labels(tmp_path):
    value = [pd.Series(list("abb")).value_counts(), pd.DataFrame({"x": [1, 2], "y": [3, 4]})]
    Collector(World(), measures={"it": lambda world: value}, out=tmp_path / "run.jsonl").close()
    assert json.loads((tmp_path / "run.jsonl").read_text())["it"] == [
        {"b": 2, "a": 1},
        {"x": [1, 2], "y": [3, 4]},
    ]
