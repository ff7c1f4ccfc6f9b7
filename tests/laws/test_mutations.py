"""Each law's property must fail on a copy of the source in which its mechanism is broken."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecs_platforms

ROOT = Path(__file__).parents[2]

MUTATIONS = [
    (
        "test_apart",
        "collision/placing",
        "return shift is not None",
        "return True",
    ),
    (
        "test_swept_bodies_stop_where_the_oracle_does",
        "collision/broad_phase",
        "self.cover(box, left, top, right, bottom)",
        "pass",
    ),
    (
        "test_swept_holds_along_a_diagonal_whichever_moves",
        "collision/space",
        "if minor <= SLICE:",
        "if minor >= 0:",
    ),
    ("test_carried", "collision/push_group", "self.add_carry(box, way, limit)", "pass"),
    (
        "test_carried_adds_to_a_riders_own_move",
        "motion/carrying",
        "self.group.add_carry(rider, way, distance)",
        "pass",
    ),
    (
        "test_carried_adds_to_a_riders_own_move",
        "motion/convoys",
        "for box in self.members:",
        "for box in self.members[:1]:",
    ),
    ("test_crushed", "motion/carrying", "depth, PRESS) == depth", "depth, PRESS) >= depth - 1"),
    ("test_on_time", "scripts/journey", "follow._left_over = excess", "follow._left_over = 0.0"),
    (
        "test_repeatable",
        "collision/box",
        "        other.mark_stale()",
        "        pass",
    ),
]

# The kit must notice these on its own scenes.
KIT_ONLY = [
    ("scripts/curves", "self.x + self.dx * cos", "self.x + self.dx / 2.0 * cos"),
    ("scripts/curves", "self.first_x: Final = x0 * self.length", "self.first_x: Final = 0.0"),
    ("../components/_curve", "return t * t * t\n", "return t * t\n"),
    (
        "collision/unobstructed",
        "if overlaps(other, left, top, right, bottom):",
        "if overlaps(other, right - 1, top, right, bottom):",
    ),
    (
        "collision/fractions",
        "rounded(exact_x), rounded(exact_y)",
        "rounded(exact_x := min(exact_x, 40.0)), rounded(exact_y)",
    ),
    ("simulation", "if not self._is_late():", "if True:"),
]

# These take the oracle, or a second world, to see.
ORACLE_ONLY = [
    (
        "test_crushed_never_under_open_sky",
        "collision/push_group",
        "if rise == 0 and force == PRESS and box.move.shoved:",
        "if False:",
    ),
    (
        "test_any_creation_order_gives_the_same_places[shoves]",
        "collision/space",
        "if rank > best:",
        "if best < 0:",
    ),
    (
        "test_repeatable_in_a_new_world_from_any_tick",
        "motion/crushing",
        "if body.touch & CRUSHED and not body.gone]",
        "if not body.gone]",
    ),
]


@pytest.mark.skipif(
    ecs_platforms.COMPILED, reason="mutants are interpreted, so the interpreted run covers this"
)
@pytest.mark.parametrize(
    ("law", "module", "right", "wrong"), MUTATIONS + ORACLE_ONLY, ids=lambda name: name[:40]
)
def test_property_notices(law, module, right, wrong, tmp_path):
    assert "AssertionError" in failure_of(law, module, right, wrong, tmp_path)


@pytest.mark.skipif(ecs_platforms.COMPILED, reason="mutants are interpreted")
@pytest.mark.parametrize(("law", "module", "right", "wrong"), MUTATIONS, ids=[one[0] for one in MUTATIONS])
def test_check_laws_notices(law, module, right, wrong, tmp_path):
    """The kit alone, on the same scenes but one, where the oracle judges moves that the kit cannot."""
    law = "test_the_kit_watches_a_bullet_meet_a_wall" if "swept_bodies" in law else law
    output = failure_of(law, module, right, wrong, tmp_path, "-p", "refereed")
    assert "LawBroken" in output


@pytest.mark.skipif(ecs_platforms.COMPILED, reason="mutants are interpreted")
@pytest.mark.parametrize(("module", "right", "wrong"), KIT_ONLY, ids=[one[0] for one in KIT_ONLY])
def test_check_laws_notices_by_itself(module, right, wrong, tmp_path):
    law = "test_the_kit_watches_curves" if "curve" in module else "test_the_kit_watches_a_firing_range"
    assert "LawBroken" in failure_of(law, module, right, wrong, tmp_path)


def failure_of(law, module, right, wrong, tmp_path, *options):
    for folder in ("ecs_platforms", "systems", "tests"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "*.so")
        )
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    source = tmp_path / "ecs_platforms" / "_engine" / f"{module}.py"
    text = source.read_text(encoding="utf-8")
    assert text.count(right) == 1
    source.write_text(text.replace(right, wrong), encoding="utf-8")

    command = [sys.executable, "-m", "pytest", "-q", *options, f"tests/laws/test_laws.py::{law}"]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(tmp_path / "tests" / "support")]),
        "HYPOTHESIS_PROFILE": "find",
    }
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 1, result.stdout
    assert f"FAILED tests/laws/test_laws.py::{law}" in result.stdout
    return result.stdout
