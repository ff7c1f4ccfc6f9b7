"""Every Python block in the README and the docs runs. The blocks of one page share their names."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

# A window would wait for its user, so each one closes after a few ticks.
RUNNER = """
import functools, sys
from ecs_platforms import display
display.run = functools.partial(display.run, ticks=5)
exec(compile(sys.stdin.buffer.read(), sys.argv[1], "exec"))
"""


def blocks(page, language="python"):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_code_runs(page, tmp_path):
    shutil.copytree(ROOT / "tests" / "data", tmp_path, dirs_exist_ok=True)
    command = [sys.executable, "-c", RUNNER, page.name]
    code = "\n".join(blocks(page)).encode()
    result = subprocess.run(command, input=code, cwd=tmp_path, capture_output=True, timeout=300, check=False)
    assert result.returncode == 0, result.stderr.decode()


def test_the_steps_for_adding_a_feature_work_on_a_copy_of_the_source(tmp_path):
    for folder in ("ecs_platforms", "systems"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "*.so")
        )
    for block in blocks(ROOT / "docs" / "architecture.md", "py"):
        name, code = block.removeprefix("# ").split("\n", 1)
        path = tmp_path / name
        if name.startswith("systems/"):  # the block shows an import, and one new line in a list of stages
            first, _, opening, new, following = code.splitlines(keepends=True)
            code = first + path.read_text(encoding="utf-8").replace(
                opening + following, opening + new + following
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "tests"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert "1 passed" in result.stdout, result.stdout


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
