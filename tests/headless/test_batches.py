import csv
import itertools
import json
import math
import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pytest
from batch_jobs import fatal, moody, slow
from click.testing import CliRunner
from interrupts import ctrl_c_at
from PIL import Image

from ecs_platforms import Position, Signal, World, demos
from ecs_platforms.cli import main
from ecs_platforms.display._overlays import Trails
from ecs_platforms.headless import run_batch, trace
from ecs_platforms.levels import load_level

HILL = Path(__file__).parents[1] / "data" / "hill.tmx"
SWEEP = ["--seeds", "2", "--ticks", "90", "--set", "gravity=900,2000"]


def cli(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def wait_for_rows(path, count):
    deadline = time.monotonic() + 60
    while not path.exists() or len(table(path)) < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_every_executor_gives_the_serial_rows(tmp_path):
    plan = {"seeds": range(3), "grid": {"scale": [1, -2]}}
    rows = run_batch(moody, **plan, workers=0)
    assert [row["value"] for row in rows] == [0, 1, None, 0, -2, None]
    assert rows[2]["error"] == "ValueError: two"
    assert run_batch(moody, **plan, out=tmp_path / "a.csv") == rows
    assert [table(tmp_path / "a.csv")[4][name] for name in ("value", "note")] == ["-2", "'=1+1"]
    with ThreadPoolExecutor(2) as threads:
        assert run_batch(moody, **plan, executor=threads) == rows


def test_only_the_run_that_kills_its_worker_fails():
    rows = run_batch(fatal, seeds=range(4), workers=2)
    assert [bool(row["error"]) for row in rows] == [False, True, False, False]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool, pytest.warns(UserWarning, match="broke"):
        assert run_batch(fatal, seeds=range(4), executor=pool) == rows


def test_a_function_that_workers_cannot_load_is_refused():
    with pytest.raises(TypeError, match="top of a module"):
        run_batch(lambda seed: {})


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_stopped_batch_resumes(tmp_path, how):
    out = tmp_path / "a.csv"
    code = "import signal, batch_jobs; from ecs_platforms.headless import run_batch\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += f"run_batch(batch_jobs.slow, seeds=range(10), workers=1, out={str(out)!r})"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as process:
        wait_for_rows(out, 2)
        process.send_signal(getattr(signal, how))
    journal = tmp_path / "a.csv.journal"
    before = journal.read_text()
    assert 2 <= len(table(out)) < 10
    for path in (out, journal):
        path.write_text(path.read_text() + '[9, {"se')
    assert [row["value"] for row in run_batch(slow, seeds=range(10), workers=0, out=out)] == list(range(10))
    assert journal.read_text().startswith(before)
    assert len(journal.read_text().splitlines()) == 1 + len(table(out)) == 11


@pytest.mark.parametrize("file", ["_batch.py", "_files.py"])
def test_a_batch_resumes_after_ctrl_c_at_any_line(tmp_path, file):
    run = partial(run_batch, moody, seeds=[1, 2], workers=0)
    rows = run(out=tmp_path / "whole.csv")
    for line in itertools.count():
        out = tmp_path / f"{line}.csv"
        try:
            with ctrl_c_at(line, file):
                run(out=out)
            break
        except KeyboardInterrupt:
            assert run(out=out) == rows
            assert table(out) == table(tmp_path / "whole.csv")
    assert line > 20


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_busy_worker_ends_with_its_batch(tmp_path, how):
    os.mkfifo(pipe := tmp_path / "pipe")
    code = "import signal, batch_jobs; from ecs_platforms.headless import run_batch\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += f"run_batch(batch_jobs.endless, grid={{'pipe': [{str(pipe)!r}]}}, workers=1)"
    with (
        subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as process,
        pipe.open() as worker,
    ):
        assert worker.readline() == "running\n"
        process.send_signal(getattr(signal, how))
        assert select.select([worker], [], [], 20)[0]
        assert worker.read() == ""


def test_no_thread_outlives_a_batch_to_be_cut_off_when_the_program_ends(monkeypatch):
    run, started = threading.Thread.run, []

    def linger(thread):
        started.append(thread)
        run(thread)
        time.sleep(0.1)

    monkeypatch.setattr(threading.Thread, "run", linger)
    run_batch(moody, workers=1)
    assert {thread.is_alive() for thread in started} == {False}


def test_a_script_runs_with_globals_that_cannot_be_sent(tmp_path):
    (tmp_path / "script.py").write_text(
        "import threading\n"
        "from ecs_platforms.headless import run_batch\n"
        "LOCK = threading.Lock()\n"
        "def simulate(seed): return {'held': LOCK.locked()}\n"
        "if __name__ == '__main__': print(run_batch(simulate))\n"
    )
    output = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert output == "[{'seed': 0, 'held': False, 'error': None}]\n"


def test_another_sweeps_file_is_left_alone(tmp_path):
    out = tmp_path / "a.csv"
    assert cli("sweep", HILL, *SWEEP, "--workers", 0, "--out", out).stderr.startswith("4 runs, 0 failed")
    before = out.read_bytes()
    assert len({(row["x"], row["y"], row["min_y"]) for row in table(out)}) > 2
    for change in (["--ticks", 5], ["--seeds", 3], ["--spawn", "40,60"]):
        assert "different sweep" in cli("sweep", HILL, *SWEEP, *change, "--out", out).stderr
    (tmp_path / "a.csv.journal").unlink()
    assert cli("sweep", HILL, *SWEEP, "--out", out).exit_code == 2
    assert out.read_bytes() == before


@dataclass
class Scaled:
    scale: int

    def run(self, seed, table=None):
        return {"value": seed * self.scale, "bounds": [0.0, math.inf]}


def test_a_batch_is_known_by_all_that_its_function_is_bound_to(tmp_path):
    def batch(scale, cell):
        simulate = partial(Scaled(scale).run, table={cell: "door"})
        return run_batch(simulate, seeds=[1], workers=0, out=tmp_path / "a.csv")

    assert batch(2, (0, 0)) == batch(2, (0, 0))
    for other in ((3, (0, 0)), (2, (0, 1))):
        with pytest.raises(ValueError, match="different sweep"):
            batch(*other)


def test_json_lines_hold_no_bare_infinity(tmp_path):
    run_batch(Scaled(1).run, workers=0, out=tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text())["bounds"] == [0.0, "inf"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seeds": 3}, "seeds must be integers"),
        ({"seeds": range(10**12)}, "more than 2,000,000 runs"),
        ({"seeds": range(2000), "grid": {"scale": range(2000)}}, "more than 2,000,000 runs"),
        ({"grid": {"seed": [1]}}, "cannot be named 'seed'"),
        ({"grid": {"scale": "12"}}, "must be a list"),
        ({"grid": {"scale": []}}, "no values"),
        ({"grid": {"scale": [print]}}, "must hold numbers"),
        ({"out": "a.xlsx"}, "must end in"),
    ],
)
def test_a_bad_batch_is_refused_before_it_runs(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        run_batch(moody, workers=0, **arguments)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "ecs-platforms[cluster]" in cli("sweep", HILL, "--scheduler", "unused").stderr


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    private = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            protocol="tcp",
            dashboard_address=None,
            scheduler_kwargs={**private, "allowed_failures": 1},
        ) as local,
        distributed.Client(local) as client,
    ):
        yield client


def test_a_cluster_needs_none_of_the_callers_files(cluster, tmp_path, monkeypatch):
    shutil.copytree(HILL.parent, tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine")  # the workers are elsewhere
    result = cli("sweep", "hill.tmx", *SWEEP, "--scheduler", cluster.scheduler.address)
    assert result.exit_code == 0
    assert result.stdout == cli("sweep", "hill.tmx", *SWEEP, "--workers", 0).stdout


def test_a_cluster_survives_a_killed_worker(cluster, tmp_path):
    victim, out = next(iter(cluster.run(os.getpid).values())), tmp_path / "a.csv"
    with ThreadPoolExecutor(1) as thread:
        batch = thread.submit(
            run_batch, slow, seeds=range(16), executor=cluster.get_executor(pure=False), out=out
        )
        wait_for_rows(out, 2)
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert not batch.done()
        assert batch.result() == [{"seed": seed, "value": seed, "error": None} for seed in range(16)]


def test_on_a_cluster_only_the_run_that_kills_workers_fails(cluster):
    rows = run_batch(fatal, seeds=range(4), executor=cluster.get_executor(pure=False))
    assert [bool(row["error"]) for row in rows] == [False, True, False, False]


def test_a_trace_keeps_text_as_text_and_outlives_a_failure(tmp_path):
    world, path = World(), tmp_path / "t.csv"
    entity = world.spawn(Position(-1, 2))
    with trace(world, path):
        world.emit(Signal(entity, "=A1"))
        world.step()
    expected = [("0", "position", ""), ("1", "position", ""), ("1", "Signal", "'=A1")]
    with pytest.raises(KeyError), trace(world, path):
        raise KeyError
    world.emit(Signal(entity, "later"))
    world.step()
    assert [(row["tick"], row["kind"], row["name"]) for row in table(path)] == expected
    assert list(tmp_path.iterdir()) == [path]


def test_a_trace_has_each_ticks_positions_from_before_its_handlers(tmp_path):
    world, path = World(), tmp_path / "t.jsonl"
    entity = world.spawn(Position(1, 2))
    world.on(Signal, lambda event: world.despawn(entity))
    world.emit(Signal(entity, "gone"))
    with trace(world, path):
        world.step(2)
    rows = [list(json.loads(line).values()) for line in path.read_text().splitlines()]
    assert rows == [
        [0, "position", 1, 1, 2, None, None],
        [1, "position", 1, 1, 2, None, None],
        [1, "Signal", 1, None, None, "gone", None],
    ]


def test_tracing_does_not_change_the_run(tmp_path):
    words = ["run", HILL, "--json", "--ticks", 30, "--spawn", "16,40"]
    result = cli(*words, "--trace", tmp_path / "t.jsonl", "--trails", tmp_path / "t.png")
    assert result.stdout == cli(*words).stdout
    last = json.loads((tmp_path / "t.jsonl").read_text().splitlines()[-1])
    assert (last["tick"], last["y"]) == (30, json.loads(result.stdout)["player"]["y"])
    Trails(load_level(HILL).build()).save(tmp_path / "bare.png")
    for name, drawn in (("t.png", True), ("bare.png", False)):
        colors = Image.open(tmp_path / name).convert("RGB").getcolors(1 << 20)
        assert any(color == (255, 215, 0) for _, color in colors) == drawn


def test_a_run_that_draws_nothing_loads_no_pygame(tmp_path):
    for words in (["run", "--trace", "t.csv"], ["sweep", "--workers", "0", "--seeds", "1"]):
        command = [sys.executable, "-X", "importtime", "-m", "ecs_platforms", *words, HILL, "--ticks", "2"]
        assert (
            "pygame"
            not in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
        )


def test_the_demo_finds_the_jump_that_clears_the_wall():
    assert {row["jump_height"] for row in demos.load("tuning").compare() if row["cleared"]} == {56}
