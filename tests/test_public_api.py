"""Public names are permanent, and each is in the reference."""

import difflib
import importlib
import re
from pathlib import Path

import surface

REFERENCE = Path(__file__).parent.parent / "docs" / "reference.md"


def test_the_surface_is_the_recorded_one():
    recorded = surface.RECORD.read_text(encoding="utf-8").splitlines()
    changes = "\n".join(difflib.unified_diff(recorded, surface.listing(), "recorded", "now", lineterm=""))
    assert not changes, f"{changes}\nIf this is meant, run: PYTHONPATH=. python tests/support/surface.py"


def test_every_public_name_can_be_imported():
    names = surface.public_names()
    assert [pair for pair in names if not hasattr(importlib.import_module(pair[0]), pair[1])] == []


def test_the_reference_has_every_public_name_and_no_other():
    listed, module = set(), None
    for line in REFERENCE.read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"## `(.+)`", line):
            module = heading[1]
        elif row := re.match(r"\| \[?`(\w+)`", line):
            listed.add((module, row[1]))
    assert listed == set(surface.public_names())
