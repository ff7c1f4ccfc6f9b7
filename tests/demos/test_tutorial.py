"""The game that the tutorial builds."""

import re
from pathlib import Path

import pytest
from quest_walkthrough import Pilot

import ecs_platforms
from ecs_platforms import Text

ROOT = Path(__file__).parents[2]


def test_the_tutorial_s_game_fits_in_40_lines_and_can_be_won():
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    code = re.search(r"## The whole game.*?```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(code.splitlines()) <= 40
    names = {"__name__": "game"}
    exec(code, names)
    world = names["build"]()
    pilot = Pilot(world)

    def moves():
        yield from pilot.run(4.5)
        yield from pilot.jump(5.8)
        yield from pilot.run(7.8)
        yield from pilot.hold(lambda: pilot.contacts.bottom and pilot.row > 2, x=1)
        yield from pilot.run(12.2)
        yield from pilot.run(15)
        yield from pilot.await_platform(16, node=1)
        yield from pilot.await_platform(16, node=0)
        yield from pilot.run(17)
        yield from pilot.await_platform(16, node=1)
        yield from pilot.run(27.2)
        yield from pilot.hold(lambda: pilot.row <= 1, y=-1)
        yield from pilot.run(24)

    for _ in moves():
        world.step()
    assert [text.text for _, (text,) in world.query(Text)] == ["You win!"]


@pytest.mark.skipif(not ecs_platforms.COMPILED, reason="the search takes most of a minute when interpreted")
def test_the_tutorial_s_own_tests_pass(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8").partition("## The whole game")[2]
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "game"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    names["test_running_without_jumping_ends_on_the_spikes"]()
    names["test_the_game_can_be_won"]()
    assert (tmp_path / "win.gif").read_bytes().startswith(b"GIF")
