"""`Level-v1`, alone and in its vector environment."""

import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from maps import tmx
from skills import hill_with_goal

from ecs_platforms import AABB, Body, Character, Controls, Landed, Position, Velocity, Walk, World, load_level
from ecs_platforms.components.episodes import LevelProgress
from ecs_platforms.headless.gym import (
    BodyObserver,
    LevelEnvV1,
    LevelVectorEnv,
    PictureObserver,
    RayObserver,
    WorldEnv,
)
from ecs_platforms.world._world import internals

LIFT = Path(__file__).parents[2] / "studies" / "lift.tmx"
DATA = Path(__file__).parents[1] / "data"
NAME = "ecs_platforms/Level-v1"
RIGHT = [2, 1, 0]


def actions(*shape):
    """They lean to the right, and so into the pit."""
    chosen = np.random.default_rng(0).integers(0, [6, 3, 2], (*shape, 3))
    return np.minimum(chosen, 2)


def haunted():
    """The goal is replaced by an enemy that the seed places, with a system of its own."""

    def ghost(world, obj):
        enemy = world.spawn(Position(world.random.randrange(60, 100), 170), AABB(8, 8), Body())
        world.add_system(lambda: setattr(world.get(enemy, Velocity), "x", world.random.uniform(-30, 0)))

    return load_level(LIFT, objects={"Goal": ghost})


@pytest.mark.filterwarnings("error::UserWarning:gymnasium")
def test_it_passes_check_env():
    check_env(gymnasium.make(NAME, level=LIFT, sticky=0.25, render_mode="rgb_array").unwrapped)


def test_it_plays_as_a_world_env_does_and_rewards_the_tiles_gained():
    plain = WorldEnv(load_level(LIFT).build, observe=BodyObserver(), sticky=0.3)
    env = LevelEnvV1(LIFT, sticky=0.3)
    plain.reset(seed=0), env.reset(seed=0)
    place = plain.world.get(plain.player, Position)
    rightmost = place.x
    for action in actions(200):
        expected, (seen, reward, ended, _, _) = plain.step(action)[0], env.step(action)
        if ended:
            break
        assert (seen[:8].tolist(), reward) == (expected.tolist(), max(0, place.x - rightmost) / 16)
        rightmost = max(rightmost, place.x)
    assert ended
    assert reward < 0
    assert seen[1] >= 1  # below the map


def test_a_fall_costs_one_and_ends_the_episode():
    env = LevelEnvV1(DATA / "hill.tmx")
    env.reset()
    env.world.teleport(env.player, 0, 400)
    assert env.step([1, 1, 0])[1:3] == (-1, True)


def test_a_companion_that_was_spawned_before_the_hero_is_not_played():
    def escort(world, obj):
        world.add(world.single(Character), Walk((60, 170), 60))
        world.spawn(Position(20, 150), AABB(12, 16), Character())

    envs = LevelVectorEnv(1, load_level(LIFT, objects={"Goal": escort}))
    envs.reset()
    envs.step([[1, 2, 0]])
    [world] = envs.worlds
    [(hero, (controls,))] = world.query(Controls, without=Walk)
    assert hero > world.single(Walk)
    assert controls.y == 1


def test_it_runs_in_other_processes_too():
    results = []
    for mode in ("sync", "async"):
        envs = gymnasium.make_vec(NAME, 2, vectorization_mode=mode, level=LIFT, max_ticks=20)
        envs.reset(seed=1)
        results.append([envs.step([RIGHT, [1, 1, 1]])[:4] for _ in range(8)])
        envs.close()
    assert data_equivalence(*results, exact=True)
    assert results[0][4][3].all()  # truncated


def test_a_level_without_cells_can_be_observed(tmp_path):
    (tmp_path / "new.tmx").write_text(tmx(infinite=1))
    env = LevelEnvV1(tmp_path / "new.tmx")
    assert env.reset()[0] in env.observation_space


def test_the_reward_after_a_restore_of_its_world_is_the_same_again():
    env = LevelEnvV1(LIFT)
    env.reset()
    start = env.world.snapshot()
    first = [env.step(RIGHT)[1] for _ in range(3)]
    assert min(first) > 0
    env.world.restore(start)
    assert [env.step(RIGHT)[1] for _ in range(3)] == first


@pytest.mark.parametrize(("name", "rightmost"), [("level-v0-save-2.json", 14), ("level-v1-save-2.json", 35)])
def test_a_save_of_an_older_environments_world_opens(name, rightmost):
    world = World.load(DATA / name)
    assert world.get(world.single(Character), LevelProgress).rightmost == rightmost
    world.step()


def test_a_goal_is_seen_rewarded_and_reported(tmp_path):
    env = LevelEnvV1(hill_with_goal(tmp_path, x=60))
    assert env.reset()[0][-81:].any()
    ended = False
    while not ended:
        _, reward, ended, _, info = env.step(RIGHT)
    assert reward > 100
    assert info["finished"]


def test_the_engines_own_loop_gives_what_world_step_does():
    direct, usual, landings = LevelEnvV1(LIFT), LevelEnvV1(LIFT), []
    direct.reset(seed=1), usual.reset(seed=1)
    usual.world.on(Landed, landings.append)
    for action in actions(40):
        assert data_equivalence(direct.step(action), usual.step(action), exact=True)
        assert direct.world.diff(usual.world) == []
        internals(direct.world).simulation.validate()
    assert landings


def test_a_reset_by_restore_is_a_new_world():
    used, new = LevelEnvV1(LIFT, sticky=0.5), LevelEnvV1(LIFT, sticky=0.5)
    used.reset(seed=1)
    world = used.world
    for action in actions(20):
        used.step(action)
    world.spawn(Position(0, 0))
    assert data_equivalence(used.reset(seed=2), new.reset(seed=2), exact=True)
    assert used.world is world
    assert world.diff(new.world) == []


def test_sticky_actions_repeat_about_as_often_as_asked():
    env, repeats = LevelEnvV1(LIFT, sticky=0.25, ticks_per_step=1), 0
    env.reset(seed=0)
    controls = env.world.get(env.player, Controls)
    for _ in range(400):
        before = controls.y
        env.step([1, 0 if before > 0 else 2, 0])
        repeats += controls.y == before
    assert 70 < repeats < 130


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("level", [lambda: LIFT, haunted], ids=["plain", "with a user's enemy"])
def test_the_vector_environment_gives_what_single_ones_do(mode, level):
    observe = {"flat": [BodyObserver(), RayObserver(3, components=Body)], "picture": PictureObserver((8, 6))}
    options = {"level": level(), "observe": observe, "max_ticks": 110, "ticks_per_step": 6, "sticky": 0.2}
    own = gymnasium.make_vec(NAME, 3, autoreset_mode=mode, **options)
    sync = gymnasium.make_vec(NAME, 3, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert isinstance(own, LevelVectorEnv)
    assert (own.observation_space, own.action_space) == (sync.observation_space, sync.action_space)
    assert data_equivalence(own.reset(seed=5), sync.reset(seed=5), exact=True)
    endings = np.zeros(2)
    for action in actions(45, 3):
        ours, theirs = own.step(action), sync.step(action)
        assert data_equivalence(ours, theirs, exact=True)
        endings += ours[2].sum(), ours[3].sum()
        if mode is AutoresetMode.DISABLED and (ended := ours[2] | ours[3]).any():
            resets = [envs.reset(options={"reset_mask": ended}) for envs in (own, sync)]
            assert data_equivalence(*resets, exact=True)
    assert endings.all()


@pytest.mark.parametrize("count", [None, 2])
def test_a_snapshot_a_copy_and_a_pickle_all_go_on_alike(count):
    options = {"level": LIFT, "sticky": 0.5, "max_ticks": 12}
    env, other = (LevelVectorEnv(count, **options) if count else LevelEnvV1(**options) for _ in range(2))
    moves = actions(8, count) if count else actions(8)

    def play(env):
        return [env.step(action) for action in moves], env.reset(), env.step(moves[0])

    env.reset(seed=3)
    for action in moves[:3]:
        env.step(action)
    snapshot, copies = env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = play(env)
    env.restore(snapshot)
    other.restore(pickle.loads(pickle.dumps(snapshot)))
    for one in (env, other, *copies):
        assert data_equivalence(play(one), expected, exact=True)


def test_its_world_is_saved_like_any_other(tmp_path):
    env = LevelEnvV1(LIFT)
    env.reset(seed=1)
    env.step(RIGHT)
    env.world.save(tmp_path / "slot")
    assert World.load(tmp_path / "slot").diff(env.world) == []


@pytest.mark.parametrize("action", [[3, 0, 0], [-1, 0, 0], [1, 1], [0.5, 0, 0], None])
def test_a_bad_action_is_refused(action):
    env, envs = LevelEnvV1(LIFT), LevelVectorEnv(1, LIFT)
    for one, given in ((env, action), (envs, [action])):
        one.reset()
        with pytest.raises(ValueError, match="three integers"):
            one.step(given)


def test_it_asks_for_a_reset_first():
    for env, action in ((LevelEnvV1(LIFT), RIGHT), (LevelVectorEnv(1, LIFT), [RIGHT])):
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(action)
    with pytest.raises(gymnasium.error.ResetNeeded):
        LevelEnvV1(LIFT, render_mode="rgb_array").render()


def test_a_copy_that_has_ended_must_be_reset_if_autoreset_is_off():
    envs = LevelVectorEnv(2, LIFT, max_ticks=4, autoreset_mode=AutoresetMode.DISABLED)
    envs.reset()
    envs.step([RIGHT, RIGHT])
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(gymnasium.error.ResetNeeded, match="copy 1 has ended"):
        envs.step([RIGHT, RIGHT])
