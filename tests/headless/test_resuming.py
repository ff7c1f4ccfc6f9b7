"""Which calls of `run_batch` count as the same batch."""

import functools
import hashlib
import importlib.util
import json
import os
import random
import shutil
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import pytest
from batch_jobs import marked, moody
from click.testing import CliRunner

from ecs_platforms import Position, World
from ecs_platforms.cli import main
from ecs_platforms.headless import run_batch

HILL = Path(__file__).parents[1] / "data" / "hill.tmx"
OLD = HILL.with_name("batches")

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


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


@pytest.fixture
def written(tmp_path_factory, monkeypatch):
    """Import some source, as a new run of a script would, and return its `simulate`."""

    def load(source, name="script"):
        path = tmp_path_factory.mktemp("source") / f"{name}.py"
        path.write_text(source)
        spec = importlib.util.spec_from_file_location(name, path)
        monkeypatch.setitem(sys.modules, name, importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules[name])
        return getattr(sys.modules[name], "simulate", None)

    return load


def typed(source):
    namespace = {"__name__": "prompt"}
    exec(source, namespace)
    return namespace["simulate"]


def one_of_two(number):
    first = lambda seed: {"a": seed + 1}  # noqa: E731
    second = lambda seed: {"a": seed - 1}  # noqa: E731
    return (first, second)[number]


def with_default(number):
    return lambda seed, gravity=number: {}


def with_keyword_default(number):
    return lambda seed, *, gravity=number: {}


def ignoring(held, seed):
    return {}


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
    "lambdas in one scope": one_of_two,
    "default": with_default,
    "keyword default": with_keyword_default,
    "attribute": Holder,
    "slot": lambda n: Slotted(n).run,
    "class attribute": with_class,
    "argument of a partial": lambda n: functools.partial(ignoring, Holder(n)),
}
SOURCES = {
    "body": "def simulate(seed): return {'a': N}",
    "inner code": "def simulate(seed): return {k: N for k in 'a'}",
    "lambda": "simulate = lambda seed: {'a': N}",
    "constant": "G = [N]\ndef simulate(seed): return {k: G for k in 'a'}",
    "helper": "def inner(): return N\ndef outer(): return inner()\ndef simulate(seed): return {'a': outer()}",
    "method": "class S:\n def __call__(s, seed): return {'a': N}\nsimulate = S()",
}


def check_told_apart(batch, folder, make):
    rows = batch(make(0))
    before = [path.read_bytes() for path in sorted(folder.iterdir())]
    with pytest.raises(ValueError, match="different sweep"):
        batch(make(1))
    assert rows[0]["error"] is None
    assert batch(make(0)) == rows
    assert [path.read_bytes() for path in sorted(folder.iterdir())] == before


@pytest.mark.parametrize("difference", MAKERS)
def test_a_function_made_with_other_values_is_refused_and_an_equal_one_resumes(batch, tmp_path, difference):
    check_told_apart(batch, tmp_path, MAKERS[difference])


@pytest.mark.parametrize("difference", SOURCES)
def test_changed_code_is_refused_and_the_same_code_resumes(batch, tmp_path, written, difference):
    check_told_apart(batch, tmp_path, lambda number: written(SOURCES[difference].replace("N", str(number))))


def test_comments_and_layout_make_no_difference(batch, written):
    rows = batch(written("def simulate(seed): return {'a': 1}"))
    assert batch(written('\n# Why.\ndef simulate(seed):\n    return {"a": 1}  # So.')) == rows


def test_another_edit_to_its_file_resumes_with_a_warning(batch, written):
    source = "import random\nrandom.seed(N)\ndef simulate(seed): return {'a': random.random()}"
    rows = batch(written(source.replace("N", "1")))
    with pytest.warns(UserWarning, match="other code has changed") as caught:
        assert batch(written(source.replace("N", "2"))) == rows
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "line",
    ["import model; G = model.G", "from model import G", "try: from model import G\nexcept OSError: pass"],
)
def test_an_edit_to_a_module_that_it_imports_is_refused(batch, tmp_path, written, line):
    def script(number):
        written(f"G = {number}", "model")
        return written(f"{line}\ndef simulate(seed): return {{'a': G}}")

    check_told_apart(batch, tmp_path, script)


@pytest.mark.parametrize(
    "setting",
    ["V", "argparse.Namespace(g=V)", "pathlib.Path(V)", "numpy.array([int(V)])", "type('C', (), {'g': V})"],
)
def test_another_value_of_a_global_is_refused(batch, tmp_path, written, monkeypatch, setting):
    def script(value):
        monkeypatch.setenv("G", str(value))
        head = "import argparse, numpy, os, pathlib\nV = os.environ['G']"
        return written(f"{head}\nG = {setting}\ndel V\ndef simulate(seed): return {{'a': str(G)}}")

    check_told_apart(batch, tmp_path, script)


@pytest.mark.parametrize("reading", ["config.G", "config.read()", "read()"])
def test_another_value_in_another_module_is_refused(batch, tmp_path, written, monkeypatch, reading):
    def script(value):
        monkeypatch.setenv("G", str(value))
        written("import os\nG = os.environ['G']\ndef read(): return G", "config")
        return written(
            f"import config\nfrom config import read\ndef simulate(seed): return dict(a={reading})"
        )

    check_told_apart(batch, tmp_path, script)


def test_an_edit_to_a_module_that_is_handed_on_whole_resumes_with_a_warning(batch, written):
    def script(number):
        written(f"G = {number}", "config")
        return written("import config\ndef simulate(seed): return {'a': vars(config)['G']}")

    rows = batch(script(1))
    with pytest.warns(UserWarning, match="other code has changed"):
        assert batch(script(2)) == rows


def test_a_module_whose_name_begins_with_random_holds_no_generators(batch, tmp_path, written, monkeypatch):
    def script(value):
        monkeypatch.setenv("G", str(value))
        head = "import os\nclass Steps(list): pass\nG = Steps(os.environ['G'])"
        return written(f"{head}\ndef simulate(seed): return {{'a': G[0]}}", "random_walk")

    check_told_apart(batch, tmp_path, script)


def test_a_global_that_only_shares_a_word_with_it_is_no_reason_to_refuse(batch, written):
    source = "def simulate(seed):\n 'plot shows it'\n x = 1\n return {'a': x}\n"
    rows = batch(written(source))
    with pytest.warns(UserWarning, match="other code has changed"):
        assert batch(written(f"{source}x = a = 2\ndef plot(): pass")) == rows


def test_an_edit_that_is_saved_half_typed_does_not_end_a_batch(batch, written):
    source = "class S:\n def __call__(s, seed):\n  with open(__file__, 'a') as f: return {'a': f.write('(')}"
    assert batch(written(f"{source}\nsimulate = S()\n"))[0]["a"] == 1


def test_a_function_without_a_file_resumes_with_a_warning_unless_its_values_differ(batch):
    rows = batch(typed("def simulate(seed, a=1): return {'a': a}"))
    with pytest.warns(UserWarning, match="it has no file"):
        assert batch(typed("def simulate(seed, a=1): return {'a': -a}")) == rows
    with pytest.raises(ValueError, match="different sweep"):
        batch(typed("def simulate(seed, a=2): return {'a': a}"))


def test_lambdas_of_one_line_are_not_mixed_in_silence(batch):
    first, second = lambda seed: {"a": 1}, lambda seed: {"a": 2}
    batch(first)
    with pytest.warns(UserWarning, match="one of a line's lambdas"):
        batch(second)


def test_a_builtin_is_known_by_its_name(batch, tmp_path):
    makers = [functools.partial(one, "x") for one in (dict.fromkeys, os.path.join)]
    check_told_apart(batch, tmp_path, makers.__getitem__)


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

def make(rules, world, level, choice):
    def simulate(seed):
        LOG.debug("", level.build().tick, world.tick, DICE.random(), chance(), choice("ab"), Rule("a"), PAIRS)
        return {"known": sum(known(rule.name) for rule in rules), "process": os.getpid()}
    return simulate

rules = {Rule(name) for name in ("ice", "mud", "sand")}
print(run_batch(make(rules, LEVEL.build(), LEVEL, choice), workers=0, out="a.csv"))
"""


def test_the_same_call_resumes_in_a_new_process(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    first, second = (
        subprocess.check_output(
            [sys.executable, "-Werror::UserWarning", "script.py", HILL],
            cwd=tmp_path,
            env={**os.environ, "PYTHONHASHSEED": seed},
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


def test_a_file_of_the_first_release_resumes(batch, tmp_path):
    leave_first_release_file(tmp_path, "batch_jobs.moody")
    with pytest.warns(UserWarning, match="older release"):
        assert batch(moody) == [{"seed": 0, "value": "old", "error": None}]


def stored(name, folder, rows=4):
    """Copy a file that a release wrote, as if it had been stopped after some rows."""
    lines = (OLD / f"{name}.journal").read_text().splitlines(keepends=True)[: 1 + rows]
    (folder / f"{name}.journal").write_text("".join(lines))
    return Path(shutil.copy(OLD / name, folder)), [json.loads(line)[1] for line in lines[1:]]


GRID = {"seeds": range(2), "grid": {"scale": [1, 2]}}
SECOND_RELEASE = {
    "function-1.csv": (marked, GRID),
    "partial-1.jsonl": (functools.partial(marked, scale=3), {"seeds": range(4)}),
    "lambda-1.csv": (lambda seed, scale: marked(seed, scale), GRID),
}


@pytest.mark.parametrize("name", SECOND_RELEASE)
def test_a_finished_file_of_the_second_release_is_read_and_left_as_it_is(tmp_path, name):
    (out, old), (simulate, plan) = stored(name, tmp_path), SECOND_RELEASE[name]
    with pytest.warns(UserWarning, match="older release"):
        assert run_batch(simulate, **plan, workers=0, out=out) == old
    for path in tmp_path.iterdir():
        assert path.read_text() == (OLD / path.name).read_text()


@pytest.mark.parametrize("name", SECOND_RELEASE)
def test_a_file_of_the_second_release_resumes_and_then_knows_its_function(tmp_path, name):
    (out, old), (simulate, plan) = stored(name, tmp_path, 3), SECOND_RELEASE[name]
    with pytest.raises(ValueError, match="different sweep"):
        run_batch(simulate, **{**plan, "seeds": range(1, 5)}, workers=0, out=out)
    with pytest.warns(UserWarning, match="older release"):
        rows = run_batch(simulate, **plan, workers=0, out=out)
    assert (rows[:3], rows[3]["process"]) == (old, os.getpid())
    assert run_batch(simulate, **plan, workers=0, out=out) == rows
    with pytest.raises(ValueError, match="different sweep"):
        run_batch(moody, **plan, workers=0, out=out)


def sweep(*words):
    return CliRunner().invoke(main, ["sweep", "--workers", "0", *map(str, words)])


def test_a_sweep_of_a_level_by_the_second_release_resumes_only_with_the_same_options(tmp_path):
    out, _ = stored("sweep-1.csv", tmp_path, 3)
    words = HILL, "--seeds", 2, "--set", "run_speed=90,100", "--out", out
    assert "different sweep" in sweep(*words, "--ticks", 31).stderr
    assert sweep(*words, "--ticks", 30).stderr.startswith("4 runs, 0 failed")
    assert out.read_text().splitlines()[:4] == (OLD / out.name).read_text().splitlines()[:4]


GAME = """
from ecs_platforms import *

def build():
    world = World(TileMap.from_text("......\\n######"))
    world.spawn(Position(20, 0), AABB(12, 16), Character())
    return world
"""


def test_a_sweep_of_a_game_by_the_second_release_resumes(tmp_path, monkeypatch):
    warnings.simplefilter("always")  # as in a terminal
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "swept_game.py").write_text(GAME)
    out, _ = stored("game-1.csv", tmp_path, 3)
    words = f"{tmp_path / 'swept_game.py'}:build", "--seeds", 4, "--ticks", 30, "--out", out
    warning, summary = sweep(*words).stderr.splitlines()
    assert "older release" in warning
    assert summary.startswith("4 runs, 0 failed")
    assert out.read_text().splitlines()[:4] == (OLD / out.name).read_text().splitlines()[:4]
    assert sweep(*words).stderr.splitlines() == [summary]


def test_a_stored_journal_of_the_present_version_resumes(tmp_path, written):
    out, old = stored("function-2.csv", tmp_path)
    simulate = written("import os\ndef simulate(seed, scale=1): return {'process': os.getpid()}")
    assert run_batch(simulate, **GRID, workers=0, out=out) == old


@pytest.mark.parametrize("header", ['{"format": "ecs-platforms batch", "version": 3}\n', "3\n", ""])
def test_a_journal_that_cannot_be_read_is_refused_and_kept(batch, tmp_path, header):
    (tmp_path / "a.csv").write_text("mine")
    (tmp_path / "a.csv.journal").write_text(header)
    with pytest.raises(ValueError, match="not a journal that this release can read"):
        batch(moody)
    assert (tmp_path / "a.csv").read_text() == "mine"
