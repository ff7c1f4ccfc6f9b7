"""Print the lowest version that pyproject.toml allows of all that the package and its tests need."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["test"]:
    print(re.sub(r">=([\d.]+)[^;]*", r"==\1", requirement))
