import re

import pytest
from corridors import after, empty_handed, locked, pocket
from hypothesis import Phase, given, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from ecs_platforms import Position
from ecs_platforms.headless import Recording
from ecs_platforms.testing.strategies import GameMachine, reachable_states

pytestmark = pytest.mark.filterwarnings("error::hypothesis.errors.HypothesisDeprecationWarning")
QUICK = settings(max_examples=40, stateful_step_count=3, deadline=None, database=None, derandomize=True)
QUICK = settings(QUICK, phases=[Phase.generate, Phase.shrink])


def left_behind(error, folder):
    [path] = (folder / "findings").iterdir()
    command = f"ecs-platforms replay findings/{path.name} --game "
    assert any(command in note and "corridors.py:locked" in note for note in error.__notes__)
    return after(locked(), Recording.load(path).controls)


def test_a_state_behind_the_door_is_drawn_shrunk_and_recorded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    @QUICK
    @given(reachable_states(locked, budget=1500))
    def never_passes_the_door(world):
        assert world.get(1, Position).x < 122

    with pytest.raises(AssertionError) as failure:
        never_passes_the_door()
    world = left_behind(failure.value, tmp_path)
    assert (pocket(world).keys, 122 <= world.get(1, Position).x < 138) == (1, True)
    notes = "\n".join(failure.value.__notes__)
    assert re.findall(r"(\d+)(?: ticks|\))", notes) == [str(world.tick)] * 2


def test_a_state_machine_shrinks_and_records_only_a_failure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    class Sound(GameMachine):
        build, budget = locked, 300

    class Flawed(Sound):
        @invariant()
        def has_no_key(self):
            assert empty_handed(self.world)

    run_state_machine_as_test(Sound, settings=settings(QUICK, max_examples=5))
    assert list(tmp_path.glob("findings")) == []
    with pytest.raises(AssertionError) as failure:
        run_state_machine_as_test(Flawed, settings=QUICK)
    world = left_behind(failure.value, tmp_path)
    assert (pocket(world).keys, world.tick < 30) == (1, True)


def test_ticks_that_a_machine_runs_by_itself_are_counted_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    class Playing(GameMachine):
        build, budget = locked, 300

        @invariant()
        def fails_a_little_later(self):
            self.world.step(5)
            raise AssertionError

    with pytest.raises(AssertionError) as failure:
        run_state_machine_as_test(Playing, settings=QUICK)
    ticks = left_behind(failure.value, tmp_path).tick
    count = f"It is {ticks + 5} ticks into the game, of which the recording has the {ticks} "
    assert any(count in note for note in failure.value.__notes__)


def test_an_unknown_option_is_refused():
    with pytest.raises(TypeError, match="no option 'gaol'"):
        reachable_states(locked, gaol=None)
