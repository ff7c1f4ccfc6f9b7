"""The build compiles all of the engine or none of it, and never without its patches."""

import importlib.machinery
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecs_platforms

ROOT = Path(__file__).parent.parent
# It passes everything but the main library's one source file on to a real compiler.
FUSSY_COMPILER = """#!/bin/sh
case "$*" in *__native__native.c*) echo "out of memory" >&2; exit 1;; esac
exec cc "$@"
"""


@pytest.mark.skipif(not ecs_platforms.COMPILED, reason="it is slow, and the compiled run covers it")
@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("cc"), reason="needs a shell and cc")
def test_a_compiler_that_fails_on_the_main_library_leaves_a_package_that_runs(tmp_path):
    pytest.importorskip("mypyc")
    pytest.importorskip("setuptools", "77")
    source, built, compiler = tmp_path / "source", tmp_path / "built", tmp_path / "cc.sh"
    for folder in "ecs_platforms", "systems", "demos":
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "setup.py", "mypyc.ini", "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    compiler.write_text(FUSSY_COMPILER)
    compiler.chmod(0o755)
    stale = built / "ecs_platforms" / "components" / f"motion{importlib.machinery.EXTENSION_SUFFIXES[0]}"
    stale.parent.mkdir(parents=True)
    stale.write_bytes(b"left by an earlier build")

    environment = {**os.environ, "CC": str(compiler), "PYTHONPATH": ""}
    environment.pop("ECS_PLATFORMS_INTERPRETED", None)
    command = [sys.executable, "setup.py", "build", "--build-lib", built]
    build = subprocess.run(command, cwd=source, env=environment, capture_output=True, text=True, check=True)
    assert "will run interpreted" in build.stderr
    assert list(built.rglob("*.so")) == []
    check = "import ecs_platforms as e; print(e.COMPILED, e.World().step())"
    result = subprocess.run(
        [sys.executable, "-c", check], cwd=built, capture_output=True, text=True, check=True
    )
    assert result.stdout == "False []\n"


def generate_c(folder, engine):
    """Run the build's first half, which writes and patches the C, on a tiny engine."""
    pytest.importorskip("mypyc")
    pytest.importorskip("setuptools", "77")
    (folder / "ecs_platforms" / "_engine").mkdir(parents=True)
    (folder / "ecs_platforms" / "world").mkdir()
    (folder / "ecs_platforms" / "search").mkdir()
    searches = [f"search/{path.name}" for path in (ROOT / "ecs_platforms" / "search").glob("*.py")]
    others = "_engine/other.py", "world/_players.py", *searches
    for name in "__init__.py", "_engine/__init__.py", "world/__init__.py", *others:
        (folder / "ecs_platforms" / name).touch()
    (folder / "ecs_platforms" / "world" / "_everyday.py").write_text(engine)
    for name in "setup.py", "mypyc.ini":
        shutil.copy(ROOT / name, folder)
    environment = {**os.environ, "PYTHONPATH": "", "ECS_PLATFORMS_INTERPRETED": ""}
    command = [sys.executable, "setup.py", "--version"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def test_the_patches_match_what_mypyc_writes(tmp_path):
    result = generate_c(tmp_path, 'class Node:\n    def cut(self) -> None:\n        """Let it go."""\n')
    assert result.returncode == 0, result.stderr
    code = (tmp_path / "build" / "ecs_platforms" / "__native__native.c").read_text()
    assert "CPy_TRASHCAN_BEGIN(self, (PyType_IS_GC" in code
    assert 'optimize("O0")' in code
    assert '"Let it go."' in code


def test_a_patch_that_does_not_match_fails_the_build(tmp_path):
    result = generate_c(tmp_path, "NO_CLASS = 1\n")
    assert result.returncode != 0
    assert "no match for 'CPy_TRASHCAN_BEGIN" in result.stderr
