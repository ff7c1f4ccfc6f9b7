import ast
import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest
from surface import MODULES, public_names

from ecs_platforms import Body, Controls, Crushed, Mount, Position, Respawn, Stuck, demos, display


@pytest.mark.filterwarnings("error:drawing a placeholder")
@pytest.mark.parametrize("name", demos.NAMES)
def test_a_demo_plays_as_it_runs_headless(name, tmp_path):
    demo = demos.load(name)
    played, headless = demo.build(), demo.build()
    demo.play(played, ticks=5, screenshot=tmp_path / "shot.png")
    headless.step(5)
    assert played.digest() == headless.digest()
    assert (tmp_path / "shot.png").read_bytes().startswith(b"\x89PNG")
    assert demo.__doc__


@pytest.mark.parametrize("name", demos.NAMES)
def test_building_a_demo_loads_no_pygame(name):
    code = f"import sys; from ecs_platforms import demos; demos.load({name!r}).build(); print(*sys.modules)"
    assert "pygame" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize(
    "file", sorted(Path(demos.__file__).parent.rglob("*.py")), ids=lambda file: file.name
)
def test_a_demo_uses_public_names_only(file):
    public = {*MODULES, *(f"{module}.{name}" for module, name in public_names())}
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert getattr(node, "level", 0) <= 1
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = {start + alias.name for alias in node.names}
            assert {name for name in names if name.startswith("ecs_platforms")} <= public
        elif isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr):
            assert ast.unparse(node.value) == "self"


@pytest.mark.parametrize("name", [name for name in demos.NAMES if name not in ("quest", "village")])
def test_a_demo_says_what_it_shows_and_which_keys_work(name, monkeypatch):
    written, write = [], display.Frame.write

    def spy(frame, text, *place, **options):
        written.append(text)
        return write(frame, text, *place, **options)

    monkeypatch.setattr(display.Frame, "write", spy)
    demo = demos.load(name)
    demo.play(demo.build(), ticks=0)
    about, keys = next(pair for pair in itertools.pairwise(written) if "Esc: quit" in pair[1])
    assert about.endswith(".")
    assert "F2: pause" in keys


def test_an_unknown_name_lists_the_demos():
    with pytest.raises(ValueError, match=r"'nope'.*platforms"):
        demos.load("nope")


def test_the_crates_ride_for_a_minute_unharmed():
    world = demos.load("platforms").build()
    world.step()
    riders = {entity: mount.parent for entity, (_, mount) in world.query(Body, Mount) if mount.parent}
    events = world.step(3600)
    assert len(riders) == 3
    assert riders == {entity: world.get(entity, Mount).parent for entity in riders}
    assert not [event for event in events if isinstance(event, Crushed | Stuck)]


def test_the_crusher_sends_the_player_back_to_the_start():
    world = demos.load("platforms").build()
    [(player, (_, position, respawn))] = world.query(Controls, Position, Respawn)
    world.teleport(player, 190, 288)
    assert [event.entity for event in world.step(180) if isinstance(event, Crushed)] == [player]
    assert (position.x, position.y) == (respawn.x, respawn.y)
