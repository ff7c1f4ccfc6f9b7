import gc
import itertools
import math
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from corridors import DOOR, FLAT, PIT, Pocket, after, empty_handed, locked, pit, pocket, won
from distributed import Client
from PIL import Image

from ecs_platforms import (
    AABB,
    Character,
    Contacts,
    Controls,
    Entered,
    Position,
    Sensor,
    Tile,
    TileMap,
    Timer,
    TimerFinished,
    World,
    testing,
)
from ecs_platforms.headless import Recording, solve
from ecs_platforms.search.driver import Driver
from ecs_platforms.search.game import Game
from ecs_platforms.search.go_explore import GoExplore
from ecs_platforms.search.session import Session
from ecs_platforms.systems import ControlSystem

explore = partial(testing.explore, budget=3000, escape=600)
win = partial(explore, goal=won, thorough=False, budget=20_000)


def kinds(result):
    return [finding.kind for finding in result.findings]


@pytest.fixture(scope="module")
def trapped():
    def build():
        world = pit()
        world.spawn(Position(100, 100), AABB(8, 8), Sensor())  # in the rock
        return world

    return explore(build, goal=won, budget=8000)


def test_a_fair_game_is_won_the_same_way_for_a_seed_and_has_no_finding():
    result = explore(locked, goal=won)
    assert (result.solved, result.findings, result.unreached) == (True, [], [])
    assert won(after(locked(), result.controls))
    assert not won(after(locked(), result.controls[:-1]))
    assert len(result.controls) < 120  # the quickest way takes 77
    assert explore(locked, goal=won) == result
    result.check()


def test_a_goal_that_is_not_reached_is_no_win(tmp_path):
    spent = []
    result = explore(locked, goal=(500, 20), budget=1000, progress=spent.append)
    assert (result.solved, result.controls, result.findings) == (False, [], [])
    assert spent == sorted(spent)
    assert 1000 <= spent[-1] < 2000
    with pytest.raises(AssertionError, match="not reached"):
        result.check()
    with pytest.raises(ValueError, match="no win"):
        result.save(tmp_path / "win.json")


def test_a_broken_invariant_is_shortened_and_hides_nothing_behind_it():
    result = win(locked, invariant=empty_handed)
    assert (result.solved, kinds(result)) == (True, ["invariant"])
    controls = result.findings[0].controls
    assert len(controls) < 20
    assert (empty_handed(after(locked(), controls[:-1])), empty_handed(after(locked(), controls))) == (
        True,
        False,
    )


def test_each_assertion_of_an_invariant_is_a_finding():
    def sound(world):
        assert world.get(1, Position).x < 80, "too far"
        assert world.tick > 0, "at the start"

    found = {one.message.split(": ")[1].split("\n")[0]: one for one in win(locked, invariant=sound).findings}
    assert found.keys() == {"too far", "at the start"}
    assert found["at the start"].controls == []


def test_an_error_comes_with_its_traceback_and_its_recording_meets_it_again(tmp_path):
    build = partial(locked, on_key=lambda world: {}["lamp"])
    [finding] = explore(build, budget=1000).findings
    assert (finding.kind, finding.message) == ("error", "KeyError: 'lamp'")
    assert "test_exploring.py" in finding.details
    finding.save(tmp_path / "error.json")
    finding.save(tmp_path / "error.gif")
    with pytest.raises(KeyError, match="lamp"):
        Recording.load(tmp_path / "error.json").replay(build())


def test_a_system_that_breaks_a_law_behind_the_door_is_found():
    def build():
        world = locked()

        def bury():
            if world.get(1, Position).x > 130:
                world.teleport(1, 140, 32)
                world.tiles[8, 1] = world.tiles[9, 1] = world.tiles[7, 1] = Tile.SOLID

        def deny():
            world.get(1, Contacts).stuck = False

        world.add_system(bury, before=ControlSystem)
        world.add_system(deny)
        return world

    [finding] = win(build).findings
    with pytest.raises(testing.LawBroken, match="Apart"):
        testing.check_laws(build(), len(finding.controls), controls=finding.controls)
    assert win(build, laws=False).findings == []


def test_a_pit_is_a_soft_lock_and_is_worded_as_evidence(trapped):
    assert (trapped.solved, kinds(trapped)) == (True, ["soft_lock"])
    assert after(pit(), trapped.findings[0].controls).get(1, Position).y == 114
    assert "not proof" in trapped.findings[0].message


def test_a_likely_trap_that_the_budget_leaves_open_is_mentioned(trapped):
    result = explore(pit, goal=won, budget=8000, escape=20_000)
    assert (result.findings, "larger budget" in str(result)) == ([], True)
    assert "larger budget" not in str(trapped)


def test_the_picture_shows_the_trap_the_win_and_what_was_never_reached(trapped, tmp_path):
    assert trapped.unreached == [3]
    trapped.draw(tmp_path / "chart.png")
    picture = Image.open(tmp_path / "chart.png").convert("RGB")
    level = picture.crop((0, 0, picture.width, picture.height - 28))  # without the legend
    assert {(255, 0, 255), (255, 215, 0)} <= {color for _, color in level.getcolors(1 << 24)}
    (red, _, blue), (open_red, _, open_blue) = (
        level.getpixel((4 * 66, 4 * 90)),
        level.getpixel((4 * 100, 4 * 18)),
    )
    assert red > blue
    assert open_blue > open_red


def test_the_report_names_the_actions_and_what_was_never_reached(trapped):
    assert "It tried no action of the game's own" in str(trapped)
    assert "It never reached entity 3 (Sensor) at 100, 100." in str(trapped)
    assert "It tried the actions 'hop', 'skip'." in str(explore(locked, actions=["hop", "skip"], budget=50))


def test_without_a_budget_it_goes_on_until_it_has_won(monkeypatch):
    monkeypatch.setattr("ecs_platforms.search.exploring.BUDGET", 200)
    monkeypatch.setattr("ecs_platforms.search.exploring.LONGEST", 3000)
    assert 3000 <= testing.explore(locked, goal=(500, 20), escape=0).ticks < 6000
    assert testing.explore(locked, escape=0).ticks < 1000


def test_an_invariant_may_do_all_that_can_be_done_between_steps():
    def can_be_copied(world):
        assert world.tick % 50 or solve(pit, (20, 40), budget=3000).solved
        world.restore(world.snapshot())
        world.step(0)

    result = win(locked, invariant=can_be_copied)
    assert (result.solved, result.findings) == (True, [])


def test_a_failed_check_leaves_a_recording_and_names_the_command(trapped, tmp_path):
    with pytest.raises(AssertionError, match=r"Watch it with: ecs-platforms replay \S+soft_lock\S+ --game"):
        trapped.check(folder=tmp_path)
    [path] = tmp_path.iterdir()
    assert Recording.load(path).controls == trapped.findings[0].controls


def keeping_the_key_in_a_closure():
    world, keys = World(TileMap.from_text(FLAT)), []
    world.spawn(Position(40, 18), AABB(12, 14), Character(), Pocket())
    world.spawn(Position(18, 20), AABB(4, 8), Sensor())
    world.on(Entered, keys.append)
    world.add_system(lambda: setattr(pocket(world), "keys", len(keys)))
    return world


def drawing_from_the_global_generator():
    world = locked()
    world.add_system(lambda: setattr(pocket(world), "ticks", random.random()))
    return world


@pytest.mark.parametrize(
    ("build", "field"), [(keeping_the_key_in_a_closure, "keys"), (drawing_from_the_global_generator, "ticks")]
)
def test_hidden_state_is_reported_with_what_differs(build, field):
    [finding] = explore(build, budget=1500).findings
    assert (finding.kind, finding.differences[0].component, finding.differences[0].field) == (
        "law",
        "Pocket",
        field,
    )


def test_a_win_that_only_hidden_state_allowed_is_no_win():
    result = win(keeping_the_key_in_a_closure, goal=lambda world: pocket(world).keys > 3 and world.tick < 30)
    assert (result.solved, kinds(result)) == (False, ["law"])


def test_a_win_that_is_noted_outside_the_world_is_still_found():
    noted = []

    def build():
        noted.clear()
        return locked(on_key=noted.append)

    result = explore(build, goal=lambda world: noted, budget=1000)
    assert (result.solved, kinds(result)) == (True, ["law"])
    assert pocket(after(locked(), result.controls)).keys == 1


def test_an_event_can_be_the_goal():
    assert pocket(after(locked(), win(locked, goal=Entered).controls)).keys == 1


@dataclass
class Spark:
    size: float


def test_counters_timers_and_particles_do_not_drown_it():
    def build():
        world = locked()

        def fuss():
            pocket(world).ticks += 1
            if world.random.random() < 0.1:
                world.spawn(Spark(world.random.random()), Timer(0.2))

        world.add_system(fuss)
        world.on(TimerFinished, lambda event: world.despawn(event.entity))
        return world

    result = explore(build, goal=won)
    assert (result.solved, result.findings) == (True, [])
    assert {"Pocket.ticks", "Spark.size"} <= set(result.ignored)
    assert result.states < 200


@pytest.mark.parametrize(("full", "step"), [(30, 1), (0.5, 1 / 60)], ids=["ticks", "seconds"])
def test_a_short_timer_that_the_player_starts_is_ignored(full, step):
    def build():
        world = locked()

        def cool_down():
            left = pocket(world).ticks
            pocket(world).ticks = full if left <= 0 and world.get(1, Controls).jump else max(left - step, 0)

        world.add_system(cool_down)
        return world

    assert explore(build, budget=1500).ignored == ["Pocket.ticks"]


def test_a_key_decides_what_is_a_new_state():
    assert explore(locked, key=lambda world: pocket(world).keys, budget=1000).states == 2


def test_a_stream_of_new_states_does_not_outrun_the_budget():
    def build():
        world = locked()
        world.add_system(lambda: setattr(pocket(world), "ticks", {f"enemy {world.tick}": 1}))
        return world

    assert explore(locked, key=lambda world: world.tick // 30, budget=1000, escape=0).ticks < 8000
    assert explore(build, budget=1000, escape=0).ticks < 8000


@pytest.mark.parametrize("seed", range(3))
def test_a_bad_value_that_the_planner_meets_is_a_finding(seed):
    build = partial(locked, PIT, lambda world: setattr(world.get(1, Character), "run_speed", math.nan))
    assert kinds(explore(build, seed=seed, escape=0)) == ["error"]


def test_numpys_integers_name_entities():
    assert win(locked, players=np.array([1])).solved
    assert solve(locked, (20, 24), player=np.int64(1)).solved
    assert len(Recording(locked(), player=np.int64(1))) == 0


def test_a_field_may_have_the_name_of_one_of_ours():
    @dataclass
    class Stats:
        _runs: list

    result = win(partial(locked, on_key=lambda world: world.add(1, Stats([3]))))
    assert (result.solved, result.findings) == (True, [])


def test_an_interrupted_search_leaves_the_interpreter_as_it_was():
    def interrupt(world):
        if world.tick > 130:
            raise KeyboardInterrupt

    before = gc.get_threshold(), sys.unraisablehook
    with pytest.raises(KeyboardInterrupt):
        explore(locked, goal=interrupt)
    assert (gc.get_threshold(), sys.unraisablehook) == before


def test_a_game_that_closes_its_world_is_refused():
    with pytest.raises(RuntimeError, match="closed its world"):
        explore(partial(locked, on_key=World.close))


def test_two_players_help_each_other(tmp_path):
    def build():
        world = World(TileMap.from_text("###########\n#...#...#.#\n###########"))
        for x in (100, 40):
            world.spawn(Position(x, 18), AABB(12, 14), Character())
        plate = world.spawn(Position(18, 20), AABB(4, 8), Sensor())

        def hold_the_door():
            if world.get(plate, Sensor).inside:
                world.tiles[DOOR, 1] = Tile.EMPTY

        world.add_system(hold_the_door)
        return world

    assert not win(build, budget=500).solved
    result = win(build, players=[1, 2])
    assert any(controls.x < 0 for controls in result.controls_of(2))
    result.save(tmp_path / "win.json")
    world = build()
    assert Recording.load(tmp_path / "win.json").replay(world) is None
    assert won(world)


def test_dropping_snapshots_changes_no_result():
    def explored(memory):
        game = Game.of(locked, goal=won)
        session = Session(Driver(game), 300, lambda ticks: None)
        session.cache.most_bytes = memory
        search = GoExplore(session, session.cache.root, "")
        search.run(lambda: session.driver.ticks > 3000)
        kept = sum(cell.soonest.checkpoint is not None for cell in search.archive.cells)
        return kept, [cell.soonest.route() for cell in search.archive.cells]

    (few, routes), (many, same) = explored(8000.0), explored(1e9)
    assert (few < 6 < many, routes) == (True, same)


def test_workers_search_a_seed_each_and_find_the_same_on_any_executor(monkeypatch, tmp_path):
    search = partial(explore, pit, goal=won, invariant=empty_handed, budget=4000, escape=0)
    alone = [search(seed=seed) for seed in (5, 6)]
    with ThreadPoolExecutor(1) as threads:
        result = search(seed=5, workers=2, executor=threads)
    assert (result.solved, kinds(result)) == (True, ["invariant"])
    assert result.controls == min((one.controls for one in alone), key=len)
    assert result.ticks == sum(one.ticks for one in alone)
    assert search(seed=5, workers=2) == result
    result.findings[0].save(tmp_path / "finding.json")
    assert Recording.load(tmp_path / "finding.json").replay(pit()) is None


def test_a_trap_that_two_seeds_find_is_reported_once(monkeypatch):
    monkeypatch.setattr("ecs_platforms.search.traps.LONGEST_WAIT", 1)
    with ThreadPoolExecutor(1) as threads:
        assert kinds(explore(pit, goal=won, budget=4000, workers=2, executor=threads)) == ["soft_lock"]


def test_a_place_is_reached_by_a_player_that_was_reborn():
    def build():
        world = World(TileMap.from_text(FLAT))
        world.spawn(Position(40, 18), AABB(12, 14), Character())
        world.spawn(Position(60, 16), AABB(4, 16), Sensor())

        def restart(event):
            world.despawn(event.entity)
            world.despawn(event.other)
            world.spawn(Position(40, 18), AABB(12, 14), Character())

        world.on(Entered, restart)
        return world

    assert win(build, goal=(120, 24)).solved


def test_it_spreads_over_a_dask_cluster():
    private = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with Client(processes=False, n_workers=1, threads_per_worker=2, **private) as client:
        result = win(locked, executor=client.get_executor(), workers=2)
    assert won(after(locked(), result.controls))


def test_a_bad_position_is_an_error_that_can_be_drawn(tmp_path):
    result = explore(
        partial(locked, on_key=lambda world: setattr(world.get(1, Position), "x", math.nan)), budget=500
    )
    assert kinds(result) == ["error"]
    result.draw(tmp_path / "chart.png")


@pytest.mark.parametrize(
    ("build", "options", "error", "cause"),
    [
        (locked(), {}, TypeError, "function that returns a new World"),
        (dict, {}, TypeError, "must return a World"),
        (itertools.repeat(locked()).__next__, {}, TypeError, "a new World each time"),
        (World, {}, ValueError, "no entity has Controls"),
        (locked, {"goal": True}, TypeError, "goal must be"),
        (locked, {"goal": Pocket}, TypeError, "Pocket is not one"),
        (locked, {"lost": lambda: False}, TypeError, "0 positional arguments"),
        (locked, {"invariant": True}, TypeError, "invariant must be"),
        (locked, {"key": lambda world: []}, TypeError, "key must return"),
        (locked, {"budget": 0}, ValueError, "budget"),
        (locked, {"players": [2]}, ValueError, "entity 2 has no Controls"),
        (locked, {"actions": "fire"}, TypeError, "actions must be"),
        (locked, {"executor": 4}, TypeError, "executor must be"),
    ],
)
def test_bad_arguments_are_refused(build, options, error, cause):
    with pytest.raises(error, match=cause):
        explore(build, **{"budget": 50, **options})
