"""Which calls of `run_batch` count as the same batch."""

import functools
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from batch_jobs import moody
from click.testing import CliRunner

from ecs_platforms import Position, World
from ecs_platforms.cli import main
from ecs_platforms.headless import run_batch

HILL = Path(__file__).parents[1] / "data" / "hill.tmx"


@pytest.fixture
def batch(tmp_path):
    return lambda simulate: run_batch(simulate, workers=0, out=tmp_path / "a.csv")


class Holder:
    def __init__(self, value):
        self.value = value

    def __call__(self, seed):
        return {}

    def __repr__(self):
        return "Holder()"


class Slotted:
    __slots__ = ("lock", "value")

    def __init__(self, value):
        self.lock, self.value = threading.Lock(), value

    def run(self, seed):
        return {}


def holding(value):
    return lambda seed: {"held": value is not None}


def written(source):
    namespace = {"__name__": "script"}
    exec(source, namespace)
    return namespace["simulate"]


def with_class(number):
    class Local:
        gravity = number

        def __call__(self, seed):
            return {}

    return Local()


def looped(number):
    loop = [number]
    loop.append(loop)
    return loop


def world_with(x):
    world = World()
    world.spawn(Position(x, 0))
    return world


MAKERS = {
    "cell": holding,
    "type of a cell": lambda n: holding((1, 1.0)[n]),
    "function in a cell": lambda n: holding(holding(n)),
    "cached function": lambda n: functools.cache(holding(n)),
    "set": lambda n: holding({"a", Holder(n)}),
    "loop": lambda n: holding(looped(n)),
    "deep list": lambda n: holding(functools.reduce(lambda inner, _: [inner], range(5000), n)),
    "generator of numbers": lambda n: holding(random.Random(n)),
    "world": lambda n: holding(world_with(n)),
    "lambdas in one scope": lambda n: (lambda seed: {"a": seed + 1}, lambda seed: {"a": seed - 1})[n],
    "default": lambda n: lambda seed, gravity=n: {},
    "keyword default": lambda n: lambda seed, *, gravity=n: {},
    "attribute": Holder,
    "slot": lambda n: Slotted(n).run,
    "class attribute": with_class,
    "argument of a partial": lambda n: functools.partial(lambda held, seed: {}, Holder(n)),
    "body": lambda n: written(f"def simulate(seed): return {{'a': {n}}}"),
    "inner code": lambda n: written(f"def simulate(seed): return {{k: {n} for k in 'a'}}"),
    "global": lambda n: written(f"G = [{n}]\ndef simulate(seed): return {{k: G for k in 'a'}}"),
    "helper": lambda n: written(f"def helper(): return {n}\ndef simulate(seed): return {{'a': helper()}}"),
    "method": lambda n: written(f"class S:\n def __call__(s, seed): return {{'a': {n}}}\nsimulate = S()"),
    "other module": lambda n: written(
        f"import types\nm = types.ModuleType('m')\nm.G = {n}\ndef simulate(seed): return {{'a': m.G}}"
    ),
}


@pytest.mark.parametrize("difference", MAKERS)
def test_another_function_is_refused_and_an_equal_one_resumes(batch, tmp_path, difference):
    make = MAKERS[difference]
    rows = batch(make(0))
    before = [path.read_bytes() for path in sorted(tmp_path.iterdir())]
    with pytest.raises(ValueError, match="different sweep"):
        batch(make(1))
    assert rows[0]["error"] is None
    assert batch(make(0)) == rows
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == before


def test_comments_and_unused_globals_make_no_difference(batch):
    rows = batch(written("A = 1\ndef simulate(seed): return {'a': 1}"))
    assert batch(written("A = 2\n\n# Why.\ndef simulate(seed):\n    return {'a': 1}  # So.")) == rows


def test_a_function_that_changes_what_it_holds_resumes(batch):
    calls = []

    def simulate(seed):
        calls.append(seed)
        return {}

    assert batch(simulate) == batch(simulate) == batch(simulate)
    assert calls == [0]


SCRIPT = """
import dataclasses, enum, functools, logging, os, random, re, sys
from random import choice, random as chance
from ecs_platforms import load_level
from ecs_platforms.headless import run_batch

LEVEL, DICE, LOG = load_level(sys.argv[1]), random.Random(), logging.getLogger("runs")
Mood = enum.Enum("Mood", "CALM WILD")

@dataclasses.dataclass(frozen=True)
class Rule:
    name: str
    mood: Mood = Mood.CALM
    tags: frozenset = dataclasses.field(default_factory=lambda: frozenset("abcdef"))

@functools.cache
def known(name):
    return name in {"ice", "mud", "tar", "fog"} and re.match("i", name) is not None

PAIRS = {frozenset(pair) for pair in ("ab", "cd", "ef", "gh")}

def make(rules, world):
    def simulate(seed):
        LOG.debug("", LEVEL.build().tick, world.tick, DICE.random(), chance(), choice("ab"), Rule("a"), PAIRS)
        return {"known": sum(known(rule.name) for rule in rules), "process": os.getpid()}
    return simulate

print(run_batch(make({Rule(name) for name in ("ice", "mud", "sand")}, LEVEL.build()), workers=0, out="a.csv"))
"""


def test_the_same_call_resumes_in_a_new_process(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    first, second = (
        subprocess.check_output(
            [sys.executable, "script.py", HILL], cwd=tmp_path, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert b"'known': 1" in first
    assert second == first


def leave_first_release_file(folder, description):
    key = hashlib.sha256(json.dumps([description, [{"seed": 0}]]).encode()).hexdigest()
    lines = {"format": "ecs-platforms batch", "version": 1, "batch": key}, [0, {"seed": 0, "value": "old"}]
    (folder / "a.csv.journal").write_text("".join(f"{json.dumps(line)}\n" for line in lines) + "[1, {")
    (folder / "a.csv").touch()


@pytest.mark.parametrize(
    ("simulate", "description"),
    [
        (moody, "batch_jobs.moody"),
        (functools.partial(moody, scale=2), ["batch_jobs.moody", [], [["scale", 2]]]),
    ],
)
def test_a_file_of_the_first_release_resumes(batch, tmp_path, monkeypatch, simulate, description):
    leave_first_release_file(tmp_path, description)
    assert batch(simulate) == batch(simulate) == [{"seed": 0, "value": "old", "error": None}]
    monkeypatch.setattr(moody, "__defaults__", (5,))
    with pytest.raises(ValueError, match="different sweep"):  # from then on, an edit is noticed
        batch(simulate)


@pytest.mark.parametrize(
    ("simulate", "description"),
    [(holding(1), f"{__name__}.holding.<locals>.<lambda>"), (Holder(1), "Holder()")],
    ids=["closure", "object"],
)
def test_a_file_of_the_first_release_is_refused_if_it_could_be_anothers(
    batch, tmp_path, simulate, description
):
    leave_first_release_file(tmp_path, description)
    with pytest.raises(ValueError, match="different sweep"):
        batch(simulate)


def test_a_sweep_of_a_level_by_the_second_release_resumes(tmp_path):
    for name in ("sweep-1.csv", "sweep-1.csv.journal"):
        shutil.copy(HILL.with_name(name), tmp_path)
    arguments = ["--seeds", "2", "--ticks", "30", "--set", "run_speed=90,100", "--workers", "1"]
    result = CliRunner().invoke(
        main, ["sweep", str(HILL), *arguments, "--out", str(tmp_path / "sweep-1.csv")]
    )
    assert result.exit_code == 0, result.output
    assert (tmp_path / "sweep-1.csv").read_text() == HILL.with_name("sweep-1.csv").read_text()
