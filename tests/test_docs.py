"""Every Python block in the README and the docs runs. The blocks of one page share their names."""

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


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_code_runs(page, tmp_path):
    shutil.copytree(ROOT / "tests" / "data", tmp_path, dirs_exist_ok=True)
    command = [sys.executable, "-c", RUNNER, page.name]
    code = "\n".join(blocks(page)).encode()
    result = subprocess.run(command, input=code, cwd=tmp_path, capture_output=True, timeout=300, check=False)
    assert result.returncode == 0, result.stderr.decode()


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
